"""What a conditional expectation is guessed to know, since manuscripts hardly ever say."""

from __future__ import annotations

from collections.abc import Iterator

from ....theory.terms.binders import value_at
from ....theory.terms.sorts import OUTCOME
from ....theory.terms.tree import Expr
from ..prose.assertions import Mood
from ..steps import Fact, Role
from .library import View
from .quantifiers import shifted, subscripts, variables_in


def known_iterates(view: View, facts: list[Fact]) -> Iterator[Fact]:
    """An iterate ``x_t`` is made before step t, so both ``E_t`` and ``E_{t-1}`` know it."""
    claim, reader = view.reading.term, view.reader
    given = (node.args[0] for node in claim.nodes(under_binders=True) if node.op == "conditional")
    for known in dict.fromkeys(each for each in given if each.op == "apply" and not each.loose):
        time, lag = shifted(known.args[1]) or (None, 0)
        for sequence in variables_in(claim, *(fact.formula for fact in facts if fact.formula)).values():
            if (
                time
                and lag in (0, -1)
                and sequence.sort.name == "sequence"
                and sequence.sort.parts[1].parts[:1] == (OUTCOME,)
                and _is_iterate(view, sequence)
            ):
                formula = Expr("coarser", Expr("generated", value_at(sequence, time)), known)
                letter, index = (
                    reader.table.spellings.get(each.name, each.name) for each in (sequence, time)
                )
                quote = f"the iterate ${{{letter}}}_{{{index}}}$ is known to the conditional expectation"
                yield Fact(Role.STATEMENT, quote, view.task.link.token, formula.variables, formula)


def _is_iterate(view: View, sequence: Expr) -> bool:
    """Whether it is defined at ``t + 1``."""
    reader = view.reader
    definitions = (each for each in view.here.about(reader.stem(sequence.name)) if each.mood is Mood.DEFINED)
    terms = (term for each in definitions for term in reader.symbols(each))
    return any(each == sequence and shift == 1 for term in terms for each, _, shift in subscripts(term))
