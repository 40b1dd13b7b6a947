"""Cutting a range into pieces: near an exact zero, near an infinite end, and the rest for boxes."""

from __future__ import annotations

import itertools
from contextlib import suppress
from fractions import Fraction

from ....numerics.enclosure.algebra.rationals import simplest_between
from ....numerics.enclosure.arithmetic.balls import fraction, precision
from ....theory.errors import InputError
from ....theory.terms.logic import NEGATIVE, POSITIVE
from ....theory.terms.tree import Expr, call, num, var
from ...kernel.derivatives import derivative
from ..attempt import Attempt, Plans, by
from ..sampling import BITS
from ..slopes import BOTH, TREND, bounds_of, is_inside, vanishes, views, zeros
from ..witnesses.points import closed_forms, descend
from .substitution import naming

_HIGHEST_ORDER = 14


def by_taylor(attempt: Attempt) -> Plans:
    """At a zero of high order, differentiate until the derivative keeps away from 0 on a short segment."""
    context, core = attempt.context, attempt.core
    if not attempt.is_inequality or len(core.expr.variables) != 1:
        return
    (name,) = core.expr.variables
    circular = any(atom.op in ("sin", "cos") for atom in core.atoms)  # which no quotient simplifies
    for near, far in ("gl", "lg"):
        for anchor in bounds_of(attempt, name, near)[:1]:
            x, end, slope, order = var(name), anchor.args[1], core, 0
            while order < _HIGHEST_ORDER and not context.unmet(there := slope.expr.replace({x: end})):
                if attempt.cloud.sign(there) & BOTH or len(slope.terms) > 150:
                    break
                slope, order = derivative(context, slope, name) * (1 if near == "g" else -1), order + 1
                attempt.state.spend(len(slope.terms) / 8)
            else:
                continue
            if order < max(
                1, 3 + (not bounds_of(attempt, name, far)) - 2 * (attempt.state.effort + circular)
            ):
                continue
            turns = attempt.cloud.sign(slope.expr) & NEGATIVE
            cut = _end_of_sign(attempt, name, slope.expr, near) if turns else None
            bounds = [call(far + "e", x, cut)] if cut is not None else bounds_of(attempt, name, far)
            start, text = (anchor, " strictly") if attempt.strict else (Expr(near + "e", x, end), "")
            chain = None
            for _ in range(order):
                chain = by("monotone", x, start, *bounds, text=TREND[near] + text, then=(chain,))
            chain = by("have", attempt.asserting(core), then=(chain,))
            yield chain if cut is None else by("cases", bounds[0], then=(chain,))


def in_pieces(attempt: Attempt) -> Plans:
    """Cut the range where the sides touch, or cut off a monotone piece at an end that boxes cannot reach."""
    if not attempt.is_inequality or not len(attempt.cloud):
        return
    names = sorted(attempt.core.expr.variables)
    for name in names:
        for find in (zeros, _touching)[: 1 + (len(names) <= 2 + attempt.state.effort)]:
            places = [place for place in find(attempt, name) if is_inside(attempt, name, place)]
            yield from (by("cases", call("ge", var(name), place)) for place in places[:2])
    cuts = []
    for view in views(attempt):
        for sense in "gl" if view.seen & BOTH == BOTH else "":
            ends = bounds_of(attempt, view.name, sense)
            hard = not ends or any(
                vanishes(attempt, view.name, end.args[1])
                or attempt.context.unmet(attempt.claim.substitute({view.name: end.args[1]}))
                for end in ends
            )
            if hard and (cut := _end_of_sign(attempt, view.name, view.slope.expr, sense)) is not None:
                cuts.append(call("le" if sense == "g" else "ge", var(view.name), cut))
    yield from (by("cases", cut) for cut in dict.fromkeys(cuts))


def beyond_oscillation(attempt: Attempt) -> Plans:
    """Far enough out, only the ranges of the sines, cosines and fractional parts matter."""
    core, cloud = attempt.core, attempt.cloud
    oscillating = [atom for atom in core.atoms if atom.op in ("sin", "cos", "floor") and atom.expr.variables]
    if not attempt.is_inequality or not 0 < len(oscillating) <= 3 or len(core.expr.variables) != 1:
        return
    (name,), claim = core.expr.variables, attempt.asserting(core)
    extremes = [
        (a.args[0].expr, a.args[0].expr - 1) if a.op == "floor" else map(num, (-1, 0, 1)) for a in oscillating
    ]
    worst = [
        dict(zip((a.expr for a in oscillating), values, strict=True))
        for values in itertools.product(*extremes)
    ]
    margins = [core.expr.replace(values) for values in worst]
    envelope = call("min", *margins)
    for sense in (
        sense for sense in "gl" if not bounds_of(attempt, name, sense) and cloud.sign(envelope) & POSITIVE
    ):
        plan = None
        for atom, fresh in zip(oscillating, attempt.names(), strict=False):
            plan = naming(attempt, atom.expr, fresh, then=plan)
        plan = by("have", claim, then=(plan,))
        if not cloud.sign(envelope) & NEGATIVE:
            yield plan
        elif (cut := _end_of_sign(attempt, name, envelope, sense)) is not None:
            yield by("cases", call("le" if sense == "g" else "ge", var(name), cut), then=(plan,))


def _touching(attempt: Attempt, name: str) -> list[Expr]:
    """The exact values of a variable at which the least margins seem to be 0."""
    if (lowest := attempt.notes.get(_touching)) is None:
        attempt.state.spend(15 + attempt.core.expr.size / 2)
        claim = attempt.asserting(attempt.core)
        lowest = attempt.notes[_touching] = descend(attempt.survey[0], claim, attempt.state.rng, 24)
        attempt.state.leads.append((attempt.survey[0], lowest))
    with suppress(InputError), precision(BITS):
        pairs = zip(lowest.values(var(name)), lowest.values(attempt.core.expr), strict=True)
        near = [fraction(x.mid()) for x, margin in pairs if abs(margin) < 1e-9 and abs(x) < 1000]
        several = len(attempt.core.expr.variables) > 1
        places = [place for x in near for place in closed_forms(x)]
        return [
            p
            for p in dict.fromkeys(places)
            if vanishes(attempt, name, p) or (several and places.count(p) > 1)
        ]
    return []


def _end_of_sign(attempt: Attempt, name: str, term: Expr, sense: str) -> Fraction | None:
    """A simple value such that a term keeps one sign between it and the lower ("g") or the upper end."""
    cloud, turn = attempt.cloud, 1 if sense == "g" else -1
    with suppress(InputError), precision(BITS):
        pairs = zip(cloud.values(var(name)), cloud.signs(term), strict=True)
        ordered = sorted(
            (turn * fraction(x.mid()), sign) for x, sign in pairs if sign in (NEGATIVE, POSITIVE)
        )
        count = next((index for index, (_, sign) in enumerate(ordered) if sign != ordered[0][1]), 0)
        if count >= 2 and (last := ordered[count - 1][0]) > ordered[0][0]:
            room = min(last - ordered[0][0], abs(last) + 1)
            return turn * simplest_between(last - room / 2, last - room / 8)
    return None
