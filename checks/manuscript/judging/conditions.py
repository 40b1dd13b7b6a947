"""Plain conditions: the signs and the bounds of 1 that authors leave unsaid."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from ....theory.terms.domains import Domain
from ....theory.terms.kinds import Kind
from ....theory.terms.logic import INEQUALITIES
from ....theory.terms.sorts import NUMBER, Sort, dimensions, is_random
from ....theory.terms.tree import COMPARISONS, Expr, num
from ...kernel.checker import obligations
from ...kernel.goals import Goal
from ...kernel.normal_form.polynomials import GIVES_UP
from ...prover.reduction.shapes import head_of
from .cases import Case, Premise, declaration, sorts_in
from .definitions import definition_in
from .frames import Frame

POSITIVE, AT_LEAST_1, BELOW_1 = Domain(num(0), None, True), Domain(num(1)), Domain(None, num(1), hi_open=True)
_COUNT, _SMALL = re.compile("[dkmnKMNT]"), re.compile(r"(var)?(delta|epsilon)")


def _range(name: str, sort: Sort, domain: Domain) -> Premise:
    return declaration(name, domain if sort == NUMBER else Kind(sort, values=domain))


def _is_numerical(sort: Sort) -> bool:
    return _is_numerical(sort.parts[1]) if sort.is_function else sort == NUMBER


def _heads(terms: Iterator[Expr]) -> set[str]:
    return {head.name for head in map(head_of, terms) if head.op == "var"}


def _factors(term: Expr) -> Iterator[Expr]:
    if term.op in ("mul", "div", "neg", "pow"):
        for arg in term.args[: 1 if term.op == "pow" else None]:
            yield from _factors(arg)
    else:
        yield term


def scaling(formulas: list[Expr]) -> set[str]:
    """The symbols that are a factor of a product with other unknowns."""
    products = (
        node for each in formulas for node in each.nodes(under_binders=True) if node.op in ("mul", "div")
    )
    unknown = ([x for x in _factors(node) if x.variables or x.loose] for node in products)
    return _heads(x for factors in unknown if len(factors) > 1 for x in factors) | _needing_sign(formulas)


def _needing_sign(formulas: list[Expr]) -> set[str]:
    """The symbols that are a divisor, or stand under a root or a logarithm."""

    def restricted(node: Expr) -> tuple[Expr, ...]:
        is_root = node.op == "pow" and any(x.op == "div" or x.number % 1 for x in node.args[1].nodes())
        if node.op == "div":
            return node.args[1:]
        return node.args[:1] if is_root or node.op in ("log", "sqrt") else ()

    nodes = (node for each in formulas for node in each.nodes(under_binders=True))
    return _heads(x for node in nodes for arg in restricted(node) for x in _factors(arg))


def signs(case: Case, frame: Frame, *, of_terms: bool = False) -> list[Premise]:
    """That each symbol is positive whose sign the manuscript leaves open, unless it seems to take both.

    A function or a sequence must be a factor, unless ``of_terms``.
    """
    formulas = [frame.claim, *(each.formula for each in frame.premises if each.is_stated)]
    sorts = {name: sort for each in formulas for name, sort in sorts_in(each).items() if _is_numerical(sort)}
    stated = [each for each in case.premises if each.where is not None]
    bounded = {each.name for each in stated if _has_lower_end(each.where)}
    bounded |= {label for each in formulas for sort in sorts_in(each).values() for label in dimensions(sort)}
    real = {each.name for each in stated if each.where == Domain()}
    everywhere = [case.claim, *(each.formula for each in case.premises)]
    nodes = (node for each in everywhere for node in each.nodes(under_binders=True) if node.op == "abs")
    real |= _heads(node.args[0] for node in nodes) | {name for name in sorts if is_random(sorts[name])}
    sorts = {name: sorts[name] for name in set().union(*map(_quantities, formulas)) & sorts.keys()}
    restricted, factors = _needing_sign(formulas), scaling(formulas)
    return [
        _range(name, sort, POSITIVE)
        for name, sort in sorted(sorts.items())
        if name not in bounded
        and name not in frame.written.values
        and (name not in real or (name in restricted and sort != NUMBER))
        and (sort == NUMBER or of_terms or name in (factors if sort.name == "sequence" else restricted))
    ]


@lru_cache(maxsize=1 << 12)
def _quantities(term: Expr) -> set[str]:
    """Its symbols, other than those that only stand for a point at which a function is taken."""
    if term.op == "apply" and term.args[0].sort.name == "function" and term.args[1].op == "var":
        return _quantities(term.args[0])
    return {term.name} if term.op == "var" else set().union(*map(_quantities, term.args))


def _has_lower_end(where: Domain | Kind | None) -> bool:
    domain = where.values if isinstance(where, Kind) else where
    return domain is not None and domain.lo is not None


def bounds_of_1(frame: Frame) -> list[Premise]:
    """Those that a term such as log T or 1 - q suggests, or the name of a symbol that has no stated range."""
    formulas = (frame.claim, *(each.formula for each in frame.premises))
    nodes = [node for each in formulas for node in each.nodes(under_binders=True)]
    logged = [node.args[0] for node in nodes if node.op == "log"]
    large = _heads(x for term in logged for x in _factors(term.args[0] if term.op == "div" else term))
    large |= _heads(node.args[0] for node in nodes if node.op == "sub" and node.args[1] == num(1))
    small = _heads(node.args[1] for node in nodes if node.op == "sub" and node.args[0] == num(1))
    small |= _heads(term.args[1] for term in logged if term.op == "div")
    ranged = {each.name for each in frame.premises if each.is_stated and _has_lower_end(each.where)}
    sorts = {name: sort for name, sort in sorts_in(frame.written.claim).items() if _is_numerical(sort)}
    large |= set(filter(_COUNT.fullmatch, sorts)) - ranged
    small |= set(filter(_SMALL.fullmatch, sorts)) - ranged
    return [
        _range(name, sorts[name], domain)
        for names, domain in ((large, AT_LEAST_1), (small - frame.integers, BELOW_1))
        for name in sorted(names & sorts.keys())
    ]


def is_restated(claim: Expr, condition: Premise) -> bool:
    """Whether a claim only bounds the condition's symbol, so that the condition begs the question."""
    sides = [side for side in claim.args if side.variables] if claim.op in COMPARISONS else []
    return len(sides) == 1 and sides[0].size < 6 and condition.name in sides[0].variables


def leaves_room(case: Case, condition: Premise) -> bool:
    """Whether no fact, used or not, evidently contradicts a condition or pins its symbol with it."""
    scalar = [
        each
        for each in case.premises
        if each.where is not None or each.formula.op in COMPARISONS or definition_in(each.formula)
    ]
    near = [each for each in scalar if condition.name in each.formula.variables]
    names = frozenset().union(*(each.formula.variables for each in near))
    near += [each for each in scalar if each.name in names]
    with suppress(*GIVES_UP):
        goal = obligations(Frame(strictly(condition.formula), tuple(dict.fromkeys(near))).problem)[-1]
        assert isinstance(goal, Goal)
        return goal.context.absurd or not goal.context.assume(goal.claim).absurd
    return True


def strictly(formula: Expr) -> Expr:
    if formula.op == "and":
        return formula.with_args([*map(strictly, formula.args)])
    return Expr(formula.op[0] + "t", *formula.args) if formula.op in INEQUALITIES else formula
