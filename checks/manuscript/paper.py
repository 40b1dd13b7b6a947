"""A manuscript as a paper, with a claim for each link of each chain."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from ...theory.errors import InputError
from ...theory.notation.tex.tokens import Token
from ..claims.claim import Claim, Paper
from .document import Block, Document
from .names import citation_of, ids_of, part_of, slug
from .steps import Step
from .writing import link_latex, text_of


@dataclass(eq=False, repr=False)
class StepClaim(Claim):
    """The claim that one link of a manuscript holds, given the facts that stand there."""

    step: Step = field(kw_only=True)

    @property
    def machine_checked(self) -> bool:
        """Always."""
        return True

    @property
    def token(self) -> Token:
        """Its relation sign."""
        return self.step.link.token

    @property
    def part(self) -> Block:
        """The result or section under which it is counted."""
        return part_of(self.step.block)

    def erratum(self, kind: str, **fields: Any) -> Claim:
        """As for any claim, but the witness is always the one that judging finds."""
        if fields.get("witness") is not None:
            raise InputError(f"{self.id} is a manuscript's step, so it takes no witness: give it under why=")
        return super().erratum(kind, **fields)

    def variant(self, **changes: Any) -> Claim:
        """A claim of the usual kind, which needs its own statement and takes no fact from the manuscript."""
        return Claim(self.name, ref=self.ref, paper=self.paper).variant(**changes)


class Manuscript(Paper):
    """A paper whose claims were read from its LaTeX source, and are listed in the order of the source."""

    def __init__(self, key: str, document: Document, steps: Sequence[Step]) -> None:
        super().__init__(key, title=text_of(document.title, document))
        self.document = document
        steps = [replace(step, setting=cache(step.setting)) for step in steps]  # the reports ask again
        self.steps = {
            step: StepClaim(name, step=step, text=f"${link_latex(step.link, document)}$", ref=_ref(step))
            for step, name in zip(steps, ids_of(steps), strict=True)
        }
        for claim in self.steps.values():
            self.add(claim)

    def __iter__(self) -> Iterator[Claim]:
        return iter(self._claims.values())

    def place(self, file: str, line: int) -> str:
        """``FILE:LINE``, as an editor opens it from the working folder."""
        return f"{(self.document.folder or Path()) / file}:{line}"

    def matching(self, name: str) -> list[Claim]:
        """The steps that an id or its beginning, an equation's label or a ``FILE:LINE`` names."""
        return [claim for claim in self.steps.values() if name in self.names(claim)]

    def names(self, claim: StepClaim) -> Iterator[str]:
        """All that selects a step."""
        part, _, link = claim.name.partition("/")
        formula, file, line = link.rpartition(".")[0] or link, claim.token.file.name, claim.token.line
        for name in (claim.name, part, f"{part}/{formula}"):
            yield from (name, f"{self.key}/{name}")
        yield from (formula, link, f"{file}:{line}", self.place(file, line))
        yield from claim.step.link.row.labels if claim.step.link.row else ()


def _ref(step: Step) -> str:
    token = step.link.token
    return ", ".join(filter(None, [f"{token.file.name}:{token.line}", citation_of(step)]))


def manuscripts_of(claims: Iterable[Claim]) -> list[Manuscript]:
    """Those to which the claims belong, each once."""
    return list(dict.fromkeys(claim.paper for claim in claims if isinstance(claim.paper, Manuscript)))


def read_manuscript(path: str | os.PathLike[str], *, key: str | None = None) -> Manuscript:
    """The paper in a LaTeX file, a folder or an archive. It has a claim for each link of each chain.

    ``key`` starts each claim's id, and is the root file's name unless given. Nothing is decided until the
    paper goes to :func:`check`.
    """
    from .facts.steps import steps_of  # a paper that is declared in Python does without these imports
    from .sources.reading import read_document

    document = read_document(Path(path))
    return Manuscript(key or slug(Path(document.name).stem), document, steps_of(document))
