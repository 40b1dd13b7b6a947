"""Monotonicity and concavity in one variable, which reduce a claim to a face or a curve.

A Taylor remainder at an exact zero is this method repeated, and so is a dominant term at infinity.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from ...numerics.enclosure.balls import fraction, precision
from ...numerics.enclosure.exact import simplest_between
from ...theory.errors import InputError
from ...theory.notation.tree import Expr, call, num, var
from ..certificates.calculus import derivative
from ..certificates.context import Context
from ..certificates.formulas import oriented
from ..certificates.polynomials import ONE, Atom, Poly, bits, factored, product
from ..certificates.ranges import NEGATIVE, NOUGHT, POSITIVE
from .attempt import Attempt, Plan, Plans, by
from .counterexample import closed_forms, descend
from .sampling import BITS, NO_VALUE, TIE
from .solving import atoms_in, bounds_from, collect, direction, roots

_INVERSES = ("log", "atan", "asin", "erf")
_BOTH = NEGATIVE | POSITIVE
_TREND = {"g": "rises", "l": "falls"}  # away from a lower bound, and from an upper one
_HIGHEST_ORDER = 14
_LAST = 1000  # the cost of a view whose divisor changes its sign


@dataclass(frozen=True)
class View:
    """The margin over some divisor, and its slope in one variable."""

    name: str
    margin: Poly
    divisor: Poly
    slope: Poly
    seen: int
    """The signs of the slope on the samples."""
    cost: float


def _is_transcendental(atom: Atom, name: str) -> bool:
    return any(
        a.op not in ("var", "base") and name in a.expr.variables for a in atoms_in(Poly([(((atom, 1),), 1)]))
    )


def _difficulty(context: Context, slope: Poly, name: str) -> float:
    """A guess at how hard its sign is to prove."""
    hard = [f for f, k in factored(slope)[1] if k % 2 and context.signs(f) & _BOTH == _BOTH]
    groups = sum(len(collect(f, lambda atom: _is_transcendental(atom, name))) - 1 for f in hard)
    atoms = [atom for atom in atoms_in(*hard) if atom.expr.variables]
    return (
        3 * groups + sum(3 if atom.op != "var" else 1 for atom in atoms) + sum(len(f.terms) for f in hard) / 6
    )


def views(attempt: Attempt) -> list[View]:
    """For each variable: the margin, and its quotients in which differentiation removes a term."""
    if (known := attempt.notes.get(views)) is not None:
        return known
    context, core, found = attempt.context, attempt.core, []
    for name in sorted(core.expr.variables):
        options = [(attempt.margin, ONE), (core, ONE)]
        groups = collect(core, lambda atom, name=name: _is_transcendental(atom, name))
        if len(groups) == 1 and len(core.terms) > 1:
            groups = collect(core, lambda atom, name=name: name in atom.expr.variables)
        for key, coefficient in list(groups.items())[:5]:
            moving = [f**k for f, k in factored(coefficient)[1] if name in f.expr.variables]
            outer = Poly([(tuple((a, e) for a, e in key if a.op not in _INVERSES), 1)])
            options.append((core, product([outer, *moving])))
        for margin, divisor in dict.fromkeys(options):
            with suppress(ArithmeticError):
                signed = divisor * (-1 if attempt.cloud.sign(divisor.expr) & _BOTH == NEGATIVE else 1)
                margin = margin * context.power(signed, -1)
                slope = derivative(context, margin, name)
                attempt.shop.spend(0.4 + len(slope.terms) / 8)
                cost = (
                    _difficulty(context, slope, name)
                    + 4 * (direction(context, signed) <= 0)
                    + _LAST * bool(attempt.cloud.sign(signed.expr) & NEGATIVE)
                    + len(found) / 100
                )
                found.append(View(name, margin, signed, slope, attempt.cloud.sign(slope.expr), cost))
    attempt.notes[views] = found = sorted(found, key=lambda view: view.cost)
    return found


def _bounds(attempt: Attempt, name: str, sense: str) -> list[Expr]:
    """The variable's lower ("g") or upper ("l") bounds, without those that others plainly imply."""
    context, x = attempt.context, var(name)
    found = [b for fact in attempt.facts if name in fact.variables for b in bounds_from(context, fact, name)]
    lo, hi, lo_open, hi_open = context.range(context.form(x))
    end, is_open = (lo, lo_open) if sense == "g" else (hi, hi_open)
    if not isinstance(end, float) and bits(end) < 40:
        found.append(call(sense + "et"[is_open], x, end))
    kept: list[Expr] = []

    def implies(a: Expr, b: Expr) -> bool:
        return bool(
            context.truth(
                Expr(sense + ("t" if (a.op[1], b.op[1]) == ("e", "t") else "e"), a.args[1], b.args[1])
            )
        )

    plain = [b for b in found if b in attempt.facts or not context.unmet(b)]
    for bound in (bound for bound in plain if bound.op[0] == sense):
        if not any(implies(other, bound) for other in kept):
            kept = [*(other for other in kept if not implies(bound, other)), bound]
    return kept


def _with(attempt: Attempt, view: View, plan: Plan) -> Plan:
    """Apply a plan to the view's margin, once the divisor is known to be positive."""
    if attempt.cloud.sign(view.divisor.expr) & NEGATIVE:
        return by("cases", call("gt", view.divisor.expr, 0))
    plan = by("have", attempt.asserting(view.margin), then=(plan,))
    return (
        plan
        if direction(attempt.context, view.divisor) > 0
        else attempt.settling(view.divisor, plan, strictly=True)
    )


def _along(attempt: Attempt, view: View, trend: str) -> Plans:
    x, near, far = var(view.name), *("gl" if trend == "rises" else "lg")
    anchors, others = _bounds(attempt, view.name, near), _bounds(attempt, view.name, far)
    ends = [_with_ties(attempt, view, anchor) for anchor in anchors]
    for anchor, _ in sorted(zip(anchors, ends, strict=True), key=lambda pair: not pair[1]) or [(None, False)]:
        bounds = [*([anchor] if anchor else []), *others]
        if any(attempt.context.form(oriented(bound)[0]) == attempt.margin for bound in bounds):
            continue
        plain = _with(attempt, view, by("monotone", x, *bounds, text=trend))
        if anchor is None or anchor.op[1] == "t":
            if anchor is not None and not attempt.strict:  # substituting is simpler than a limit
                closed = Expr(near + "e", *anchor.args)
                if not attempt.context.unmet(view.margin.expr.replace({x: anchor.args[1]})):
                    plain = _with(attempt, view, by("monotone", x, closed, *others, text=trend))
            if attempt.strict:
                yield _with(attempt, view, by("monotone", x, *bounds, text=f"{trend} strictly"))
        elif direction(attempt.context, view.divisor) <= 0 or attempt.context.unmet(
            view.margin.expr.replace({x: anchor.args[1]})
        ):
            opened = Expr(near + "t", *anchor.args)
            text = f"{trend} strictly" if attempt.strict else trend
            plain = by(
                "cases", opened, then=(_with(attempt, view, by("monotone", x, opened, *others, text=text)),)
            )
        yield plain
    if len(anchors) > 1:
        yield by("cases", call("ge", anchors[0].args[1], anchors[1].args[1]))


def _with_ties(attempt: Attempt, view: View, anchor: Expr) -> bool:
    return _vanishes(attempt, view.name, anchor.args[1])


def _vanishes(attempt: Attempt, name: str, place: Expr) -> bool:
    """Whether the core is 0 on all the samples when the variable is moved to a place."""
    signs = set(attempt.cloud.signs(attempt.core.expr.substitute({name: place})))
    return bool(signs & {NOUGHT, TIE}) and not signs & {NEGATIVE, POSITIVE}


def throughout(attempt: Attempt) -> Plans:
    """Move a variable to the end of its range where the margin is least, or to a critical point."""
    if not attempt.is_inequality or not len(attempt.cloud):
        return
    moves: list[tuple[float, Plans]] = []
    for view in (view for view in views(attempt) if view.cost < _LAST or attempt.shop.effort):
        cost = view.cost + _entanglement(attempt, view.name)
        if view.seen & _BOTH != _BOTH:
            trends = {POSITIVE: ["rises"], NEGATIVE: ["falls"], 0: ["rises", "falls"]}[view.seen & _BOTH]
            moves += [(cost, _along(attempt, view, trend)) for trend in trends]
        else:
            moves.append((cost / 2 + 1, _at_turns(attempt, view, _zeros(attempt, view.name))))
            moves += [(cost + 2, _at_roots(attempt, view)), (cost + 3, _concave(attempt, view))]
    for _, plans in sorted(moves, key=lambda move: move[0]):
        with suppress(ArithmeticError):
            yield from plans


def _entanglement(attempt: Attempt, name: str) -> int:
    """The cost of the facts that do not give a plain bound on a variable."""
    facts = [fact for fact in attempt.forms if name in fact.variables and var(name) not in fact.args]
    return sum(2 if bounds_from(attempt.context, fact, name) else 6 for fact in facts)


def _at_roots(attempt: Attempt, view: View) -> Plans:
    """Cases on where a factor of the slope changes its sign."""
    factors = [f for f, k in factored(view.slope)[1] if k % 2 and attempt.cloud.sign(f.expr) & _BOTH == _BOTH]
    moving = [factor for factor in factors if view.name in factor.expr.variables]
    places = [root.expr for factor in moving for root, _ in roots(attempt.context, factor, view.name)]
    places = [place for place in places if place.size < 22 * (1 + attempt.shop.effort)]
    yield from _at_turns(attempt, view, places)
    if len(factors) > 1 or not moving:
        if len(places) >= len(moving):
            yield by("cases", call("ge", min(factors, key=lambda f: (f in moving, f.expr.size)).expr, 0))
    elif len(places) > 1:
        yield from (
            by("cases", call("ge", var(view.name), place))
            for place in places
            if _is_inside(attempt, view.name, place)
        )


def _is_inside(attempt: Attempt, name: str, place: Expr) -> bool:
    signs = attempt.cloud.signs(var(name) - place)
    return (
        NEGATIVE in signs and POSITIVE in signs and not (NO_VALUE in signs and attempt.context.unmet(place))
    )


def _at_turns(attempt: Attempt, view: View, places: list[Expr]) -> Plans:
    """Cases on the one place where the slope changes its sign."""
    x, slopes = var(view.name), attempt.cloud.signs(view.slope.expr)
    for place in (place for place in places if _is_inside(attempt, view.name, place)):
        pairs = zip(attempt.cloud.signs(x - place), slopes, strict=True)
        pattern = {side == slope for side, slope in pairs if not (side | slope) & ~_BOTH}
        if pattern == {True} and direction(attempt.context, view.divisor) > 0:
            halves = tuple(_from_place(attempt, view, place, sense) for sense in "gl")
            yield by("cases", call("ge", x, place), then=halves)
        elif len(pattern) == 1:
            yield by("cases", call("ge", x, place))


def _from_place(attempt: Attempt, view: View, place: Expr, sense: str) -> Plan | None:
    """The margin grows as the variable leaves its minimum, on one side."""
    x, value = var(view.name), view.margin.expr.substitute({view.name: place})
    if (
        attempt.cloud.sign(value) & NEGATIVE
        or attempt.context.unmet(value)
        or (attempt.strict and _vanishes(attempt, view.name, place))
    ):
        return None
    others = _bounds(attempt, view.name, "l" if sense == "g" else "g")
    return _with(attempt, view, by("monotone", x, Expr(sense + "e", x, place), *others, text=_TREND[sense]))


def by_taylor(attempt: Attempt) -> Plans:
    """At a zero of high order, differentiate until the derivative keeps away from 0 on a short segment."""
    context, core = attempt.context, attempt.core
    if not attempt.is_inequality or len(core.expr.variables) != 1:
        return
    (name,) = core.expr.variables
    circular = any(atom.op in ("sin", "cos") for atom in core.atoms)  # which no quotient simplifies
    for near, far in ("gl", "lg"):
        for anchor in _bounds(attempt, name, near)[:1]:
            x, end, slope, order = var(name), anchor.args[1], core, 0
            while order < _HIGHEST_ORDER and not context.unmet(there := slope.expr.replace({x: end})):
                if attempt.cloud.sign(there) & _BOTH or len(slope.terms) > 150:
                    break
                slope, order = derivative(context, slope, name) * (1 if near == "g" else -1), order + 1
                attempt.shop.spend(len(slope.terms) / 8)
            else:
                continue
            if order < max(1, 3 + (not _bounds(attempt, name, far)) - 2 * (attempt.shop.effort + circular)):
                continue
            view = View(name, core, ONE, slope, attempt.cloud.sign(slope.expr), 0)
            cut = _monotone_end(attempt, view, near) if view.seen & NEGATIVE else None
            bounds = [call(far + "e", x, cut)] if cut is not None else _bounds(attempt, name, far)
            start, text = (anchor, " strictly") if attempt.strict else (Expr(near + "e", x, end), "")
            chain = None
            for _ in range(order):
                chain = by("monotone", x, start, *bounds, text=_TREND[near] + text, then=(chain,))
            chain = by("have", attempt.asserting(core), then=(chain,))
            yield chain if cut is None else by("cases", bounds[0], then=(chain,))


def _concave(attempt: Attempt, view: View) -> Plans:
    bend = derivative(attempt.context, view.slope, view.name)
    attempt.shop.spend(len(bend.terms) / 8)
    if not attempt.cloud.sign(bend.expr) & POSITIVE:
        bounds = [bound for sense in "gl" for bound in _bounds(attempt, view.name, sense)[-1:]]
        for text in ("strictly", "") if attempt.strict else ("",):
            yield _with(attempt, view, by("concave", var(view.name), *bounds, text=text))


def _zeros(attempt: Attempt, name: str) -> list[Expr]:
    """Simple places, perhaps curves, at which the margin seems to vanish."""
    if (known := attempt.notes.get((_zeros, name))) is not None:
        return known
    context, others = attempt.context, [var(other) for other in sorted(attempt.core.expr.variables - {name})]
    places = [num(0), num(1), *others, *(place for y in others[:3] for place in (-y, 1 - y, 1 / y))]
    inner = [atom for atom in atoms_in(attempt.core) if atom.args and name in atom.expr.variables][:5]
    pieces = [atom.args[0] - (1 if atom.op in ("log", "base") else 0) for atom in inner]
    logs = [Poly.power(atom) for atom in atoms_in(attempt.core) if atom.op == "log"][:4]
    pieces += [a - b for a in logs for b in logs if a != b and name in a.expr.variables]
    places += [root.expr for piece in pieces for root, _ in roots(context, piece, name)]
    attempt.shop.spend(len(places) * (0.1 + attempt.core.expr.size / 80))
    attempt.notes[_zeros, name] = found = [p for p in dict.fromkeys(places) if _vanishes(attempt, name, p)]
    return found


def in_pieces(attempt: Attempt) -> Plans:
    """Cut the range where the sides touch, or cut off a monotone piece at an end that boxes cannot reach."""
    if not attempt.is_inequality or not len(attempt.cloud):
        return
    names = sorted(attempt.core.expr.variables)
    for name in names:
        for find in (_zeros, _touching)[: 1 + (len(names) <= 2 + attempt.shop.effort)]:
            places = [place for place in find(attempt, name) if _is_inside(attempt, name, place)]
            yield from (by("cases", call("ge", var(name), place)) for place in places[:2])
    cuts = []
    for view in views(attempt):
        for sense in "gl" if view.seen & _BOTH == _BOTH else "":
            ends = _bounds(attempt, view.name, sense)
            hard = not ends or any(
                _vanishes(attempt, view.name, end.args[1])
                or attempt.context.unmet(attempt.claim.substitute({view.name: end.args[1]}))
                for end in ends
            )
            if hard and (cut := _monotone_end(attempt, view, sense)) is not None:
                cuts.append(call("le" if sense == "g" else "ge", var(view.name), cut))
    yield from (by("cases", cut) for cut in dict.fromkeys(cuts))


def _touching(attempt: Attempt, name: str) -> list[Expr]:
    """The exact values of a variable at which the least margins seem to be 0."""
    if (lowest := attempt.notes.get(_touching)) is None:
        attempt.shop.spend(15 + attempt.core.expr.size / 2)
        claim = attempt.asserting(attempt.core)
        lowest = attempt.notes[_touching] = descend(attempt.survey[0], claim, attempt.shop.rng, 24)
        attempt.shop.leads.append((attempt.survey[0], lowest))
    with suppress(InputError), precision(BITS):
        pairs = zip(lowest.values(var(name)), lowest.values(attempt.core.expr), strict=True)
        near = [fraction(x.mid()) for x, margin in pairs if abs(margin) < 1e-9 and abs(x) < 1000]
        several = len(attempt.core.expr.variables) > 1
        places = [place for x in near for place in closed_forms(x)]
        return [
            p
            for p in dict.fromkeys(places)
            if _vanishes(attempt, name, p) or (several and places.count(p) > 1)
        ]
    return []


def _monotone_end(attempt: Attempt, view: View, sense: str) -> Fraction | None:
    """A simple value such that the slope keeps one sign between it and the lower ("g") or the upper end."""
    cloud, turn = attempt.cloud, 1 if sense == "g" else -1
    with suppress(InputError), precision(BITS):
        pairs = zip(cloud.values(var(view.name)), cloud.signs(view.slope.expr), strict=True)
        ordered = sorted(
            (turn * fraction(x.mid()), sign) for x, sign in pairs if sign in (NEGATIVE, POSITIVE)
        )
        count = next((index for index, (_, sign) in enumerate(ordered) if sign != ordered[0][1]), 0)
        if count >= 2 and (last := ordered[count - 1][0]) > ordered[0][0]:
            room = min(last - ordered[0][0], abs(last) + 1)
            return turn * simplest_between(last - room / 2, last - room / 8)
    return None
