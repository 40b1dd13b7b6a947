"""What the declarations say of single values: that the terms of a sequence are positive, and the like."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from ....theory.terms.binders import contains
from ....theory.terms.sorts import NUMBER
from ....theory.terms.tree import COMPARISONS, Expr
from ...kernel.normal_form.context import Context
from .derivation import Candidate
from .shapes import has_structure, head_of, structured_nodes


@lru_cache(maxsize=1 << 10)
def _subject(fact: Expr) -> tuple[Expr, int] | None:
    """The function, and its number of arguments, if a fact only bounds all of its values by scalars."""
    count = 0
    while fact.op == "forall":
        fact, count = fact.args[1].args[1], count + 1
    parts = fact.args if fact.op == "and" else (fact,)
    if not count or not all(part.op in COMPARISONS and part.args[0].sort == NUMBER for part in parts):
        return None
    values = {side for part in parts for side in part.args if has_structure(side)}
    if len(values) != 1 or (value := values.pop()).op != "apply" or head_of(value).op != "var":
        return None
    indices = [int(x.number) if x.op == "bound" else None for x in _arguments(value)]
    return (head_of(value), count) if indices == list(reversed(range(count))) else None


def is_declaration(fact: Expr) -> bool:
    return _subject(fact) is not None


def _arguments(term: Expr) -> list[Expr]:
    return [*_arguments(term.args[0]), term.args[1]] if term.op == "apply" else []


def ranges_of(context: Context, term: Expr) -> Iterator[Candidate]:
    """The instances of such facts for the values in a term, where they evidently apply."""
    facts = [(fact, subject) for fact in context.facts if fact.op == "forall" and (subject := _subject(fact))]
    for node in structured_nodes(term) if facts else ():
        for fact in (fact for fact, subject in facts if subject == (head_of(node), len(_arguments(node)))):
            found = Candidate(fact, cost=0.3)
            for x in _arguments(node):
                if x.sort != found.formula.args[1].args[0].sort or not context.truth(
                    contains(found.formula.args[0], x)
                ):
                    break
                found = found.then("instance", found.formula, x)
            else:
                if not context.truth(found.formula):
                    yield found
