"""Showing that a series or an integral has a value, or that it has none."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from .....theory.terms.binders import bind, is_infinite
from .....theory.terms.logic import NEGATIVE, POSITIVE
from .....theory.terms.sorts import ADJECTIVES
from .....theory.terms.tree import INFINITY, Expr, call, num
from ....kernel.calculus import weighted_limit
from ....kernel.derivatives import is_continuous
from ....kernel.goals import Goal, Step
from ....kernel.normal_form.polynomials import GIVES_UP
from ..derivation import Candidate, applying
from .bounds import by_enclosure, by_ratio, simpler_bodies
from .estimates import after, by_rule, existence
from .integrand import Integrand
from .primitives import slope
from .values import value_of

_CLOSE = Fraction(1, 1000)


def convergence(f: Integrand) -> Iterator[Candidate]:
    """Ways in which an explicit series or integral may be shown to exist."""
    statement, majorant = existence(f.node), _majorant(f, f.body)
    if f.is_bounded and is_continuous(majorant, f.x.name) and not _is_singular(f, majorant):
        yield applying("continuous_bound", statement, bind(f.x, majorant))
    if value := value_of(f):
        yield value.giving(statement)
    for method in (_by_powers, _by_integral, _by_bounds, _by_domination):
        with suppress(*GIVES_UP):
            yield from method(f, f.with_body(majorant))


def on_an_interval(f: Integrand) -> Iterator[Candidate]:
    """An integral of unknown functions exists between finite ends if they are continuous, or monotone."""
    facts = [
        fact
        for fact in f.context.facts
        if fact.op in ADJECTIVES and fact.args[0].variables <= f.node.variables
    ]
    with suppress(ArithmeticError):
        continuous = [
            fact for fact in facts if fact.op in ("continuous", "differentiable", "lipschitz", "smooth")
        ]
        yield applying("continuous_bound", existence(f.node), f.node.args[1], *continuous)
    monotone = [fact.args[0] for fact in facts if fact.op in ("increasing", "decreasing")]
    values = [node for node in f.moving_nodes() if node.op == "apply" and node.args[0] in monotone]
    if f.is_bounded and len(values) == 1:
        sizes = (abs(f.body.replace({values[0]: f.at(end, values[0])})) for end in (f.lo, f.hi))
        with suppress(ArithmeticError):
            yield applying("continuous_bound", existence(f.node), bind(f.x, Expr("add", *sizes)))


def _is_singular(f: Integrand, term: Expr) -> bool:
    return any(f.context.assume(call("defined", f.at(end, term))).absurd for end in (f.lo, f.hi))


def _majorant(f: Integrand, term: Expr) -> Expr:
    """A term that is no smaller in size, without the factors that oscillate or jump."""
    if f.x.name not in term.variables:
        return term
    if term.op in ("sin", "cos") or (term.op == "pow" and term.args[0] in (num(-1), -num(1))):
        return num(1)
    if term.op == "piecewise":
        return abs(_majorant(f, term.args[1])) + abs(_majorant(f, term.args[2]))
    if term.op == "floor" or term.op == "ceil":
        return abs(term.args[0]) + 1
    kept = {"mul": 0, "neg": 0, "abs": 0, "div": 1}.get(term.op)
    if term.op == "pow" and term.args[1].op == "num" and term.args[1].number > 0:
        kept = 1
    if kept is None:
        return term
    cut = len(term.args) - kept
    return term.with_args([*(_majorant(f, arg) for arg in term.args[:cut]), *term.args[cut:]])


def _by_powers(f: Integrand, majorant: Integrand) -> Iterator[Candidate]:
    """The limit comparison with a power, at each end."""
    for size in dict.fromkeys([f.body, majorant.body, *_parts_of_minima(majorant)]):
        with suppress(*GIVES_UP):
            g = f.with_body(size)
            smooth = g.written(g.form)
            powers = [
                num(0) if f.is_sum and lower else _power_at(g, smooth, lower) for lower in (True, False)
            ]
            if (low := powers[0]) is not None and (high := powers[1]) is not None:
                yield by_rule(f, Step("convergence", (existence(f.node), bind(f.x, smooth), low, high)))


def _parts_of_minima(f: Integrand) -> list[Expr]:
    return [f.body.replace({node: arg}) for node in f.moving_nodes() if node.op == "min" for arg in node.args]


def _power_at(f: Integrand, size: Expr, lower: bool) -> Expr | None:
    """A power of the distance to an end that keeps a term bounded, and whose reciprocal has an integral."""
    end, goal = f.lo if lower else f.hi, Goal(f.context, Expr("and"))
    far = is_infinite(end)

    def powers() -> Iterator[Expr]:
        yield from (num(2), num(1 + _CLOSE)) if far else (num(0), num(1 - _CLOSE))
        rate = slope(f, f.algebra.log(f.algebra.apply("abs", f.form))).expr
        own = -weighted_limit(goal, f.node, f.x, rate, num(1), lower=lower) * (1 if lower != far else -1)
        if f.seen(own - 1) == (POSITIVE if far else NEGATIVE):
            yield from (own, (own + 1) / 2)

    for power in powers():
        with suppress(ArithmeticError):
            weighted_limit(goal, f.node, f.x, size, power, lower=lower)
            return power
    return None


def _by_integral(f: Integrand, majorant: Integrand) -> Iterator[Candidate]:
    """The integral test, from a few terms on."""
    if f.is_sum and f.hi == INFINITY and not is_infinite(f.lo):
        integral = majorant.between(f.lo, INFINITY, is_sum=False)
        if integral.trend == NEGATIVE and (value := value_of(integral)):
            yield after(value.steps, applying("integral_test", existence(f.node), integral.node))


def _by_bounds(f: Integrand, _: Integrand) -> Iterator[Candidate]:
    for bound in itertools.chain(by_ratio(f), itertools.islice(by_enclosure(f), not f.node.variables)):
        yield bound.giving(existence(f.node))


def _by_domination(f: Integrand, majorant: Integrand) -> Iterator[Candidate]:
    for body in (majorant.body, *simpler_bodies(majorant)):
        if (
            body != f.body
            and f.seen(body - abs(f.body)) & NEGATIVE == 0
            and (value := value_of(larger := f.with_body(body)))
        ):
            yield after(value.steps, applying("domination", existence(f.node), num(0), num(1), larger.node))
