"""Bounds on a sum or an integral that has no closed form."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from .....numerics.enclosure.number import binary_size
from .....theory.terms.binders import is_infinite
from .....theory.terms.logic import NEGATIVE, NOUGHT, POSITIVE
from .....theory.terms.tree import INFINITY, Expr, call, joined, num
from ....kernel.calculus import enclosed
from ....kernel.goals import Step
from ....kernel.normal_form.polynomials import GIVES_UP, canonical
from ...solving import collect
from ..derivation import Candidate, applying
from .estimates import COST, by_linearity, chained, estimate_of, existence, seems_at_most
from .integrand import Integrand, remembered
from .primitives import antiderivative, slope
from .values import by_antidifference, simplified, value_of

_MOST_BODIES, _MOST_TERMS = 18, 3
_FAST = ("exp", "pow", "gamma", "factorial", "binomial")


@remembered
def bounds_of(f: Integrand) -> list[Candidate]:
    """A sum against its integral, and against a longer sum; the enclosure of a constant."""
    found: list[Candidate] = []
    for method in (_of_simpler, _by_integrals, _by_longer_sum, by_enclosure, by_ratio):
        with suppress(*GIVES_UP):
            found.extend(method(f))
    return found


def estimates_of(f: Integrand, op: str) -> list[Candidate]:
    """Its value, or else its bounds on one side."""
    return [value] if (value := value_of(f)) else [each for each in bounds_of(f) if each.formula.op == op]


def _of_simpler(f: Integrand) -> Iterator[Candidate]:
    for bound in bounds_of(f.with_body(body)) if (body := simplified(f)) else ():
        yield by_linearity(f, [(num(1), bound)], bound.formula.op)


def by_ratio(f: Integrand) -> Iterator[Candidate]:
    """Terms that fall at least as fast as the first two do."""
    if f.is_sum and not is_infinite(f.lo) and any(node.op in _FAST for node in f.moving_nodes()):
        ratio = f.context.form(abs(f.at(f.lo + 1) / f.at(f.lo))).expr
        if f.seen(1 - ratio) == POSITIVE and not f.seen(abs(f.at(f.x + 1) / f.body) - ratio) & POSITIVE:
            found = applying("ratio_test", existence(f.node), ratio, cost=COST)
            yield found.giving(call("le", f.node, estimate_of(found)))


def by_enclosure(f: Integrand) -> Iterator[Candidate]:
    """For a multiple of a constant, which an integral from 0 may become once its variable is scaled."""
    if not f.node.variables:
        with suppress(ArithmeticError):
            least, most = enclosed(f.node)
            lo, hi = _shortened(least, most - least, -1), _shortened(most, most - least, 1)
            step = Step("enclosure", (existence(f.node), lo, hi))
            yield from (
                Candidate(call(op, f.node, end), (step,), COST) for op, end in (("le", hi), ("ge", lo))
            )
    elif not f.lo.variables and not f.hi.variables:
        scale = next(iter(collect(f.form, f.moves).values()))
        rest = f.with_body(f.written(canonical(f.form * f.algebra.power(scale, -1))))
        if not rest.node.variables and not f.seen(c := f.written(scale)) & NEGATIVE:
            yield from (by_linearity(f, [(c, bound)], bound.formula.op) for bound in by_enclosure(rest))
    elif not f.is_sum and f.lo == num(0) and f.context.truth(call("gt", f.hi, 0)):
        unit = f.with_body(f.at(f.hi * f.x)).between(num(0), num(1))
        back = applying("substitution", f.node, f.hi, num(0))
        for bound in by_enclosure(unit):
            yield chained(bound.formula.op, f.node, f.hi * estimate_of(bound), (f.hi, bound), (1, back))


def _shortened(end: Fraction, width: Fraction, way: int) -> Expr:
    """A short decimal a little further out, since a replay may find ends that differ by a sliver."""
    unit = Fraction(10) ** (binary_size(width + abs(end) / 10**8) * 3 // 10)
    return num(way * (math.ceil(way * end / unit) + 1) * unit)


def _by_integrals(f: Integrand) -> Iterator[Candidate]:
    """Each term against the unit interval before it, or after. Those at an end may be left as they are."""
    if not f.is_sum or is_infinite(f.lo):
        return
    yield from (*_against_integral(f, -1), *(later := list(_against_integral(f, 0))))
    if f.is_bounded and not seems_at_most(f, f.lo, f.hi):
        return
    yield from _without_first(f, _MOST_TERMS if not f.is_bounded and not later else 1, -1)
    if f.is_bounded and not later:  # the terms may only settle into a trend after the first few
        yield from _without_first(f, 3, 0)
    if f.is_bounded:
        last = applying("last_term", f.node)
        rest, term = estimate_of(last).args
        for bound in _against_integral(f.of(rest), 0):
            yield chained(bound.formula.op, f.node, estimate_of(bound) + term, (1, last), (1, bound))


def _without_first(f: Integrand, most: int, shift: int) -> Iterator[Candidate]:
    first = applying("first_term", f.node)
    term, rest = estimate_of(first).args
    bounds = list(_against_integral(f.of(rest), shift))
    for bound in bounds or (_without_first(f.of(rest), most - 1, shift) if most > 1 else ()):
        yield chained(bound.formula.op, f.node, term + estimate_of(bound), (1, first), (1, bound))


def _against_integral(f: Integrand, shift: int, *, rough: bool = False) -> Iterator[Candidate]:
    integral = _integral(f, shift)
    if _may_have_values(integral, integral.body) and (trend := integral.trend) in (NEGATIVE, POSITIVE):
        op, sign = ("le", 1) if (trend == NEGATIVE) == (shift < 0) else ("ge", -1)
        value, compared = (
            value_of(integral),
            applying("sum_against_integral", f.node, integral.node, num(sign)),
        )
        found = [] if rough == bool(value) else [value] if value else further_bounds_of(integral)
        for each in (each for each in found if each.formula.op in (op, "eq")):
            yield chained(op, f.node, estimate_of(each), (1, each), (sign, compared))


def _integral(f: Integrand, shift: int) -> Integrand:
    ends = f.lo + shift, f.hi if f.hi == INFINITY else f.hi + 1 + shift
    return f.between(*(end if end == INFINITY else f.context.form(end).expr for end in ends), is_sum=False)


def _by_quadrature(f: Integrand) -> Iterator[Candidate]:
    """The trapezoidal and the midpoint rule, which bound convex or concave terms from both sides."""
    if (found := antiderivative(integral := _integral(f, 0))) is None:
        return
    primitive = integral.at(f.x, found.expr)
    for rule in (primitive - f.body / 2, f.at(f.x - Fraction(1, 2), primitive)):
        steps = f.with_body(f.at(f.x + 1, rule) - rule)
        if _may_have_values(f, steps.body) and (op := _relation(f, steps.body)):
            yield by_linearity(f, [(num(1), by_antidifference(steps, rule))], op)


def _relation(f: Integrand, body: Expr) -> str | None:
    """How the body seems to compare with another throughout."""
    return {POSITIVE: "le", NEGATIVE: "ge"}.get(f.seen(body - f.body) & ~NOUGHT)


def _by_longer_sum(f: Integrand) -> Iterator[Candidate]:
    """Terms that are positive may be added: up to the top of a binomial, or without end."""
    tops = [
        node.args[0]
        for node in f.moving_nodes()
        if node.op == "binomial" and f.x.name not in node.args[0].variables
    ]
    longer = f.between(f.lo, tops[0] if tops else INFINITY)
    if not f.is_sum or not f.is_bounded or longer.hi == f.hi or longer.seen(longer.body) & NEGATIVE:
        return
    for whole in [value] if (value := value_of(longer)) else itertools.islice(by_enclosure(longer), 1):
        split = applying("split_range", longer.node, f.hi + 1)
        tail = applying("average", num(0), num(1), estimate_of(split).args[1])
        yield chained("le", f.node, estimate_of(whole), (1, whole), (-1, split), (-1, tail))


@remembered
def further_bounds_of(f: Integrand) -> list[Candidate]:
    """The bounds that take longer to find: by quadrature, and from simpler bodies on one side of this one."""
    found: list[Candidate] = []
    if f.is_sum and not is_infinite(f.lo):
        for bounds in (_against_integral(f, -1, rough=True), _by_quadrature(f)):
            with suppress(*GIVES_UP):
                found.extend(bounds)
    for body in itertools.islice(simpler_bodies(f), _MOST_BODIES):
        with suppress(*GIVES_UP):
            if op := _relation(f, body):
                found += [
                    by_linearity(f, [(num(1), each)], op) for each in estimates_of(f.with_body(body), op)[:2]
                ]
    return sorted(found, key=lambda each: len(each.steps))


def simpler_bodies(f: Integrand) -> Iterator[Expr]:
    """The body with one factor held at an end, or with one part replaced by a familiar bound."""
    parts, seen = list(f.moving_nodes())[::-1], {f.body}
    ends = [end for end in (f.hi, f.lo) if not is_infinite(end)]
    changes = [(f.body, f.at(end)) for end in ends]
    for part in parts:
        for index, arg in enumerate(part.args if part.op in ("mul", "div") else ()):
            held = ([*part.args[:index], f.at(end, arg), *part.args[index + 1 :]] for end in ends)
            changes += [(part, part.with_args(args)) for args in held]
        changes += [(part, bound) for bound in _familiar(f, part)]
    for old, new in changes:
        if (body := f.body.replace({old: new})) not in seen and _may_have_values(f, body):
            seen.add(body)
            yield body


def _may_have_values(f: Integrand, body: Expr) -> bool:
    return all(f.inside.truth(needed) is not False for *_, needed in f.inside.unmet(body))


def _familiar(f: Integrand, part: Expr) -> list[Expr]:
    args = list(part.args)
    match part.op:
        case "min" | "max":
            return args
        case "add":
            dropped = [joined("add", args[:i] + args[i + 1 :]) for i in range(len(args))]
            return [*dropped, Expr("max", *args), len(args) * Expr("max", *args)]
        case "binomial" if f.is_bounded and args[1] == f.x:  # as in Chernoff's bound
            return [part * (args[0] / f.hi) ** (f.hi - f.x), args[0] ** f.x / call("factorial", f.x)]
        case "exp" if not is_infinite(f.lo):  # by the tangent of its exponent at the start
            with suppress(ArithmeticError):
                rate = f.at(f.lo, slope(f, f.algebra.form(args[0])).expr)
                return [num(1), Expr("exp", f.at(f.lo, args[0]) + rate * (f.x - f.lo))]
        case "sqrt":
            return [args[0], (1 + args[0]) / 2]
        case "log":
            return [args[0] - 1]
        case "floor" | "ceil":
            return [args[0], args[0] + (1 if part.op == "ceil" else -1)]
        case "sin" | "cos" | "tanh" | "piecewise" | "exp":
            return [
                num(1),
                *args[:1] * (part.op in ("sin", "tanh")),
                *[num(-1)] * (part.op in ("sin", "cos")),
            ]
        case "pow" if args[0].op in ("add", "sub") and num(1) in args[0].args:
            return [Expr("exp", args[1] * (args[0] - 1)), call("max", 0, 1 + args[1] * (args[0] - 1))]
    return []
