"""The steps of a document."""

from __future__ import annotations

from functools import partial

from ..document import Document
from ..steps import Step
from .harvest import harvest_of
from .library import Library
from .settings import setting_of


def steps_of(document: Document) -> list[Step]:
    """Each displayed link, and each inline link that a proof or a result claims, in the document's order."""
    library = Library(harvest_of(document))
    return [
        Step(
            task.link,
            task.statement.place.block,
            partial(setting_of, library, task),
            task.purpose,
            task.before,
        )
        for task in library.harvest.tasks
    ]
