"""Formulas under guards and quantifiers, in the shapes that the prover knows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ....theory.terms.binders import OMEGA, as_set, is_finite_range, over
from ....theory.terms.definedness import requirement
from ....theory.terms.domains import Domain
from ....theory.terms.functions import is_whole
from ....theory.terms.logic import INEQUALITIES, negation
from ....theory.terms.rationals import rational_value
from ....theory.terms.sorts import NUMBER
from ....theory.terms.tree import Expr, joined
from ...prover.reduction.shapes import spine


def parts_of(formula: Expr) -> list[Expr]:
    """What an "and" joins."""
    return [part for arg in formula.args for part in parts_of(arg)] if formula.op == "and" else [formula]


def variables_in(*terms: Expr) -> dict[str, Expr]:
    nodes = (node for term in terms for node in term.nodes(under_binders=True))
    return {node.name: node for node in nodes if node.op == "var"}


def at_every_outcome(formula: Expr) -> Expr:
    return over("forall", OMEGA, None, formula) if OMEGA.name in formula.variables else formula


def for_all(variables: Sequence[Expr], tests: Iterable[Expr], body: Expr) -> Expr:
    """The body wherever the tests hold. A test stands as far out as it can, and a bound becomes a range."""
    pending = list(dict.fromkeys(tests))
    for x in reversed(variables):
        own = [test for test in pending if x.name in test.variables]
        pending = [test for test in pending if test not in own]
        domain, own = _range(x, own)
        if x.name not in body.variables and not own and None in (domain.lo, domain.hi):
            continue  # it has some value, and which does not matter
        where = None if domain == Domain() else as_set(domain)
        body = over("forall", x, where, joined("or", [*map(negation, own), body]))
    return joined("or", [*map(negation, pending), body])


def _range(x: Expr, tests: list[Expr]) -> tuple[Domain, list[Expr]]:
    """A domain, and the tests that it does not express."""
    domain, others = Domain(integer=x.sort == NUMBER and is_whole(x) in tests), []
    for test in tests:
        side, end, is_strict = bound_on(x, test) or ("", None, False)
        if side == "lo" and domain.lo is None:
            domain = replace(domain, lo=end, lo_open=is_strict)
        elif side == "hi" and domain.hi is None:
            domain = replace(domain, hi=end, hi_open=is_strict)
        elif not domain.integer or test != is_whole(x):
            others.append(test)
    return domain, others


def bound_on(x: Expr, test: Expr) -> tuple[str, Expr, bool] | None:
    """Which end of its range a test gives a variable, that end, and whether it is strict."""
    if test.op not in INEQUALITIES or x not in test.args:
        return None
    end = test.args[test.args[0] == x]
    is_lower = (test.op[0] == "g") == (test.args[0] == x)
    return None if x.name in end.variables else ("lo" if is_lower else "hi", end, test.op[1] == "t")


def has_start(index: Expr, tests: Iterable[Expr]) -> bool:
    """Whether the tests say more of an index than that it is whole, and bounded above."""
    own = (test for test in tests if index.name in test.variables and test != is_whole(index))
    return any((bound_on(index, test) or ("lo",))[0] == "lo" for test in own)


def shifted(index: Expr) -> tuple[Expr, int] | None:
    """The variable and the shift of ``k``, ``k + 1`` or ``k - 1``."""
    if index.op in ("add", "sub") and len(index.args) == 2 and index.args[0].op == "var":
        shift = rational_value(index.args[1])
        return None if shift is None else (index.args[0], int(shift if index.op == "add" else -shift))
    return (index, 0) if index.op == "var" and index != OMEGA else None


def subscripts(formula: Expr) -> Iterator[tuple[Expr, Expr, int]]:
    """Each sequence with a free index: the sequence, the index and its shift."""
    for node in formula.nodes(under_binders=True):
        if node.op == "apply" and node.args[0].sort.name == "sequence" and (found := shifted(node.args[1])):
            yield spine(node)[0], *found


def usual_range(index: Expr, formula: Expr, supposed: Iterable[Expr]) -> tuple[Expr, ...]:
    """The ends of the first finite range over which a hypothesis on the same sequences runs that letter."""
    sequences = {sequence.name for sequence, x, _ in subscripts(formula) if x == index}
    quantifiers = (
        node for part in supposed for node in part.nodes(under_binders=True) if node.op == "forall"
    )
    for where, body in (node.args for node in quantifiers):
        is_alike = body.op == "lambda" and body.args[0].name == index.name and sequences & body.variables
        if is_alike and is_finite_range(where) and not where.loose and index.name not in where.variables:
            return Domain(where.args[0], where.args[1]).conditions(index)
    return ()


def is_partial_in(index: Expr, formula: Expr) -> bool:
    """Whether it divides by the index, or the like, outside every subscript."""
    for node in formula.nodes(under_binders=True):
        if node.op in ("div", "log", "pow") and (needed := requirement(node)) is not None:
            risky = node.args[0] if node.op == "pow" else needed
            if index.name in risky.variables and all(x != index for _, x, _ in subscripts(risky)):
                return True
    return False
