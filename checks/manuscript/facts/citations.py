"""What a link's margin and its sentence refer to."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from ....theory.caching import cached_property
from ..chains.groups import spelled
from ..document import Block, Inline, Reference, Row, Word
from ..prose.assertions import Mood, Reason
from .statements import SUPPOSING, Harvest, Statement, Task

_MOST_FROM_A_PROOF = 3


@dataclass(eq=False)
class Citations:
    harvest: Harvest
    by_formula: dict[object, list[Task]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for task in self.harvest.tasks:
            self.by_formula.setdefault(task.link.formula, []).append(task)

    @cached_property
    def _by_name(self) -> dict[str, Block | Row]:
        """For references that are typed out, such as "Lemma 3" and "(2)"."""
        targets = self.harvest.by_target
        return {
            (each.name.lower() if isinstance(each, Block) else f"({each.number})"): each for each in targets
        }

    def reasons(self, task: Task) -> list[Reason]:
        return [reason for reason in task.statement.reasons if self._is_for(reason, task)]

    def statements(self, task: Task) -> list[Statement]:
        """Those that it cites, its own margin's first."""
        reasons = self.reasons(task)
        references = [piece for piece in task.link.reason if isinstance(piece, Reference)]
        references += [each for reason in reasons for each in reason.references]
        placed = {each for reason in task.statement.reasons for each in reason.references}
        references += [each for each in task.statement.sentence.references if each not in placed]
        targets = [self.harvest.document.labels.get(each.label) for each in references if not each.external]
        if task.statement.is_conclusion:  # it rests on what its proof cites
            labels = self.harvest.cites.get(task.statement.place.results[0], [])
            targets += map(self.harvest.document.labels.get, labels[: -_MOST_FROM_A_PROOF - 1 : -1])
        targets += [self._by_name.get(name) for reason in reasons for name in reason.names if name]
        found = [each for target in dict.fromkeys(targets) if target for each in self._said_by(target, task)]
        return list(dict.fromkeys(found))

    def _said_by(self, target: Block | Row, task: Task) -> Iterator[Statement]:
        said = self.harvest.by_target.get(target, [])
        if isinstance(target, Block):
            is_own = target in task.statement.place.results
            return (
                each
                for each in said
                if each.mood is Mood.CLAIMED or is_own or each.mood is not Mood.SUPPOSED or each.is_standing
            )
        # The number on a chain's last row stands for the whole chain.
        ends = [each for each in said if each.mood in SUPPOSING or each.links[-1].row is target]
        return iter([each for each in ends if not each.is_inner or len(each.links) > 1] or ends)

    def _is_for(self, reason: Reason, task: Task) -> bool:
        link = task.link
        if reason.mark:
            notes = (
                piece.text if isinstance(piece, Word) else spelled(piece.tokens)
                for piece in link.reason
                if isinstance(piece, Word | Inline)
            )
            return reason.mark in (
                *(note.strip("()") for note in notes),
                *(link.row.labels if link.row else ()),
            )
        if reason.ordinal is None:
            return True
        links = [each.link for each in self.by_formula[link.formula]]
        counted = [
            each
            for each in links
            if reason.among in ("", "equality" if each.relation == "=" else "inequality")
        ]
        place = reason.ordinal - 1 if reason.ordinal > 0 else len(counted) + reason.ordinal
        return link in counted and counted.index(link) == place
