"""Bounds on a sum or an integral that has no closed form."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress

from .....theory.terms.binders import is_infinite
from .....theory.terms.logic import NEGATIVE, POSITIVE
from .....theory.terms.tree import INFINITY, Expr, joined, num
from ....kernel.normal_form.polynomials import GIVES_UP
from ..derivation import Candidate, applying
from .estimates import by_linearity, chained, estimate_of, seems_at_most
from .integrand import Integrand, remembered
from .primitives import slope
from .values import value_of

_MOST_BODIES, _MOST_TERMS = 14, 3


@remembered
def bounds_of(f: Integrand) -> list[Candidate]:
    """A sum of monotone terms against its integral, and against its series."""
    found: list[Candidate] = []
    for method in (_by_integrals, _by_series) if f.is_sum and not is_infinite(f.lo) else ():
        with suppress(*GIVES_UP):
            found.extend(method(f))
    return found


def _by_integrals(f: Integrand) -> Iterator[Candidate]:
    """Each term against the unit interval before it, or after. Those at an end may be left as they are."""
    yield from (*_against_integral(f, -1), *(later := list(_against_integral(f, 0))))
    if f.is_bounded and not seems_at_most(f, f.lo, f.hi):
        return
    yield from _without_first(f, _MOST_TERMS if not f.is_bounded and not later else 1)
    if f.is_bounded:
        last = applying("last_term", f.node)
        rest, term = estimate_of(last).args
        for bound in _against_integral(f.of(rest), 0):
            yield chained(bound.formula.op, f.node, estimate_of(bound) + term, (1, last), (1, bound))


def _without_first(f: Integrand, most: int) -> Iterator[Candidate]:
    first = applying("first_term", f.node)
    term, rest = estimate_of(first).args
    bounds = list(_against_integral(f.of(rest), -1))
    for bound in bounds or (_without_first(f.of(rest), most - 1) if most > 1 else ()):
        yield chained(bound.formula.op, f.node, term + estimate_of(bound), (1, first), (1, bound))


def _against_integral(f: Integrand, shift: int) -> Iterator[Candidate]:
    ends = (f.lo + shift, f.hi if f.hi == INFINITY else f.hi + 1 + shift)
    integral = f.between(
        *(end if end == INFINITY else f.context.form(end).expr for end in ends), is_sum=False
    )
    if any(integral.inside.truth(needed) is False for *_, needed in integral.inside.unmet(integral.body)):
        return
    trend = integral.seen(slope(integral, integral.form).expr)
    if trend in (NEGATIVE, POSITIVE) and (value := value_of(integral)):
        sign = 1 if (trend == NEGATIVE) == (shift < 0) else -1
        compared = applying("sum_against_integral", f.node, integral.node, num(sign))
        yield chained("le" if sign > 0 else "ge", f.node, estimate_of(value), (1, value), (sign, compared))


def _by_series(f: Integrand) -> Iterator[Candidate]:
    """Terms that are positive may be added."""
    series = f.between(f.lo, INFINITY)
    if f.is_bounded and series.seen(series.body) == POSITIVE and (value := value_of(series)):
        split = applying("split_range", series.node, f.hi + 1)
        tail = applying("average", num(0), num(1), estimate_of(split).args[1])
        yield chained("le", f.node, estimate_of(value), (1, value), (-1, split), (-1, tail))


@remembered
def rough_bounds_of(f: Integrand) -> list[Candidate]:
    """From simpler bodies that seem to lie on one side of this one."""
    found = []
    for body in itertools.islice(simpler_bodies(f), _MOST_BODIES):
        with suppress(*GIVES_UP):
            if (side := f.seen(body - f.body)) in (NEGATIVE, POSITIVE):
                op, simpler = "le" if side == POSITIVE else "ge", f.with_body(body)
                estimates = [value] if (value := value_of(simpler)) else bounds_of(simpler)
                usable = [each for each in estimates if each.formula.op in (op, "eq")]
                found += [by_linearity(f, [(num(1), each)], op) for each in usable[:2]]
    return found


def simpler_bodies(f: Integrand) -> Iterator[Expr]:
    """The body with one part held at an end, or replaced by a familiar bound."""
    seen = {f.body}
    for part in reversed(list(f.moving_nodes())):
        for index, arg in enumerate(part.args):
            if f.x.name in arg.variables and part.op in ("mul", "div"):
                for end in (end for end in (f.hi, f.lo) if not is_infinite(end)):
                    held = part.with_args([*part.args[:index], f.at(end, arg), *part.args[index + 1 :]])
                    yield from _if_new(f, seen, part, held)
        for bound in _familiar(part):
            yield from _if_new(f, seen, part, bound)


def _if_new(f: Integrand, seen: set[Expr], old: Expr, new: Expr) -> Iterator[Expr]:
    if (body := f.body.replace({old: new})) not in seen and not f.inside.assume(Expr("defined", body)).absurd:
        seen.add(body)
        yield body


def _familiar(part: Expr) -> list[Expr]:
    args = list(part.args)
    match part.op:
        case "min" | "max":
            return args
        case "add":
            return [joined("add", args[:i] + args[i + 1 :]) for i in range(len(args))]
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
            return [Expr("exp", args[1] * (args[0] - 1))]
    return []
