"""Monotonicity and concavity in one variable, which reduce a claim to a face or a curve."""

from __future__ import annotations

from contextlib import suppress

from ....theory.terms.logic import NEGATIVE, POSITIVE, oriented
from ....theory.terms.tree import Expr, call, var
from ...kernel.derivatives import derivative
from ...kernel.normal_form.polynomials import factored
from ..attempt import Attempt, Plan, Plans, by
from ..slopes import BOTH, LAST, TREND, View, bounds_of, is_inside, vanishes, views, zeros
from ..solving import bounds_from, direction, roots


def _with(attempt: Attempt, view: View, plan: Plan) -> Plan:
    """Apply a plan to the view's margin, once the divisor is known to be positive."""
    if view.divisor.constant == 1 and view.margin == attempt.margin:
        return plan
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
    anchors, others = bounds_of(attempt, view.name, near), bounds_of(attempt, view.name, far)
    for anchor in sorted(anchors, key=lambda end: not vanishes(attempt, view.name, end.args[1])) or [None]:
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


def throughout(attempt: Attempt) -> Plans:
    """Move a variable to the end of its range where the margin is least, or to a critical point."""
    if not attempt.is_inequality or not len(attempt.cloud):
        return
    moves: list[tuple[float, Plans]] = []
    for view in (view for view in views(attempt) if view.cost < LAST or attempt.state.effort):
        cost = view.cost + _entanglement(attempt, view.name)
        if view.seen & BOTH != BOTH:
            trends = {POSITIVE: ["rises"], NEGATIVE: ["falls"], 0: ["rises", "falls"]}[view.seen & BOTH]
            moves += [(cost, _along(attempt, view, trend)) for trend in trends]
        else:
            moves.append((cost / 2 + 1, _at_turns(attempt, view, zeros(attempt, view.name))))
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
    factors = [f for f, k in factored(view.slope)[1] if k % 2 and attempt.cloud.sign(f.expr) & BOTH == BOTH]
    moving = [factor for factor in factors if view.name in factor.expr.variables]
    places = [root.expr for factor in moving for root, _ in roots(attempt.context, factor, view.name)]
    places = [place for place in places if place.size < 22 * (1 + attempt.state.effort)]
    yield from _at_turns(attempt, view, places)
    if len(factors) > 1 or not moving:
        if factors and len(places) >= len(moving):
            yield by("cases", call("ge", min(factors, key=lambda f: (f in moving, f.expr.size)).expr, 0))
    elif len(places) > 1:
        yield from (
            by("cases", call("ge", var(view.name), place))
            for place in places
            if is_inside(attempt, view.name, place)
        )


def _at_turns(attempt: Attempt, view: View, places: list[Expr]) -> Plans:
    """Cases on the one place where the slope changes its sign."""
    x, slopes = var(view.name), attempt.cloud.signs(view.slope.expr)
    for place in (place for place in places if is_inside(attempt, view.name, place)):
        pairs = zip(attempt.cloud.signs(x - place), slopes, strict=True)
        pattern = {side == slope for side, slope in pairs if not (side | slope) & ~BOTH}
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
        or (attempt.strict and vanishes(attempt, view.name, place))
    ):
        return None
    others = bounds_of(attempt, view.name, "l" if sense == "g" else "g")
    return _with(attempt, view, by("monotone", x, Expr(sense + "e", x, place), *others, text=TREND[sense]))


def _concave(attempt: Attempt, view: View) -> Plans:
    bend = derivative(attempt.context, view.slope, view.name)
    attempt.state.spend(len(bend.terms) / 8)
    if not attempt.cloud.sign(bend.expr) & POSITIVE:
        bounds = [bound for sense in "gl" for bound in bounds_of(attempt, view.name, sense)[-1:]]
        for text in ("strictly", "") if attempt.strict else ("",):
            yield _with(attempt, view, by("concave", var(view.name), *bounds, text=text))
