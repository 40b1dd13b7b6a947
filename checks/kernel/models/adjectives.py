"""Conditions that are enough for a formula to be what an adjective says. kinds.py has their meanings.

The set is an interval or the whole space, or for a sequence the integers.
"""

from collections.abc import Callable
from typing import Any

from ....theory.terms.logic import INEQUALITIES, STRICT, conjuncts
from ....theory.terms.sorts import NUMBER, OUTCOME, Sort
from ....theory.terms.tree import INFINITY, TRUE, Expr, call, num
from ..derivatives import is_continuous
from ..goals import require
from .arithmetic import ONE, ZERO, add, connective, div, mul, power, scalar, sub
from .binders import Integers, parts, quantified
from .matrices import entrywise, flat, pairing
from .scope import Function, Scope
from .slopes import slope

_BOUND, _TWO = num(10**6), num(2)


def establish(scope: Scope, op: str, sort: Sort, f: Function, where: Function, constant: Expr = ZERO) -> None:
    """Leave to be proved what shows that a function of this sort has an adjective."""
    argument, result = sort.parts
    if result.is_function and op == "bounded":  # with one bound for all of its values
        further = Integers(scope, -INFINITY, INFINITY) if result.name == "sequence" else lambda _: TRUE
        list(parts(scope, where, argument, lambda x: establish(scope, op, result, f(x), further)))
        return
    require(result == NUMBER or result.name == "vector", "an adjective is of numbers or vectors")

    def is_small(x: Any) -> Expr:
        return connective("and", [scope.compare("le", scalar("abs", y), _BOUND) for y in flat(f(x))])

    def steps_well(k: Expr) -> Expr:
        return _ordered(scope, op, constant, f(k), f(add([k, ONE])), ONE)

    if op == "bounded":
        scope.need(quantified(scope, "forall", where, argument, is_small))
    elif sort.name == "sequence":
        scope.need(quantified(scope, "forall", Integers(scope, -INFINITY, INFINITY), NUMBER, steps_well))
    else:
        require(argument != OUTCOME and argument.name != "matrix", "an adjective is of numbers or vectors")
        require(argument == NUMBER or op not in ("increasing", "decreasing"), "only numbers are in order")
        require(result == NUMBER or op in ("continuous", "lipschitz"), "an adjective is of a real function")
        _of_function(scope, op, argument, f, where, constant)


def _difference(u: Any, v: Any) -> Any:
    return entrywise(sub, u, v)


def _within(scope: Scope, change: Any, constant: Expr, step: Any) -> Expr:
    """That |change| <= constant * |step|."""
    if len(flat(change)) == len(flat(step)) == 1:
        sides = scalar("abs", *flat(change)), mul([constant, scalar("abs", *flat(step))])
    else:
        sides = pairing(change, change), mul([power(constant, _TWO), pairing(step, step)])
    return connective("and", [scope.compare("ge", constant, ZERO), scope.compare("le", *sides)])


def _ordered(scope: Scope, op: str, constant: Expr, before: Any, after: Any, step: Any) -> Expr:
    """What it asks of two values to be Lipschitz, or, if the step is forwards, to be monotone."""
    if op == "lipschitz":
        return _within(scope, _difference(after, before), constant, step)
    require(isinstance(before, Expr), "only numbers are in order")
    return scope.compare("le" if op == "increasing" else "ge", before, after)


def _curved(scope: Scope, op: str, constant: Expr, curvature: Expr, step: Any) -> Expr:
    """What it asks of a second derivative along a step to be convex, concave or smooth."""
    bound = mul([constant, pairing(step, step)])
    if op == "smooth":
        return connective(
            "and", [scope.compare("le", curvature, bound), scope.compare("ge", curvature, sub(ZERO, bound))]
        )
    return scope.compare("ge" if op == "convex" else "le", curvature, bound)


def _of_function(scope: Scope, op: str, sort: Sort, f: Function, where: Function, constant: Expr) -> None:
    x, y = scope.unknown(sort), scope.unknown(sort)
    names = [each.name for each in flat(x)]
    with scope.given(TRUE, opens=True):
        inside = where(x)
    ends = conjuncts(inside)
    is_interval = (
        end.op in INEQUALITIES and end.args[0] == x and x.name not in end.args[1].variables for end in ends
    )
    require(all(is_interval), "an adjective holds on an interval")
    with scope.given(inside, opens=True):
        value = f(x)
        continuous = all(is_continuous(each, name) for each in flat(value) for name in names)
        require(continuous or op in ("increasing", "decreasing"), "the function may not be continuous")
        if op == "continuous":
            return
        if op in ("differentiable", "smooth"):
            scope.need(connective("and", slope(value, dict.fromkeys(names, ONE))[1]))
        if op == "differentiable":
            return
        step = y if len(names) > 1 else entrywise(lambda _: ONE, x)
        criterion = _by_derivatives(
            scope, op, constant, value, dict(zip(names, flat(step), strict=True)), step
        )
        if criterion is not None and continuous:
            with scope.given(Expr("and", *(Expr(STRICT[end.op], *end.args) for end in ends))):
                scope.need(criterion)
            return
        with scope.given(connective("and", [where(y), *([call("le", x, y)] if sort == NUMBER else [])])):
            scope.need(_by_values(scope, op, constant, f, x, y))


def _by_derivatives(
    scope: Scope, op: str, constant: Expr, value: Any, direction: dict[str, Expr], step: Any
) -> Expr | None:
    """What suffices in the interior, for a continuous formula with no kink."""
    if not isinstance(value, Expr) or any(
        node.op in ("abs", "max", "min", "piecewise") for node in value.nodes()
    ):
        return None
    first, conditions = slope(value, direction)
    if op in ("increasing", "decreasing", "lipschitz"):
        return connective("and", [*conditions, _ordered(scope, op, constant, ZERO, first, step)])
    second, further = slope(first, direction)
    return connective("and", [*conditions, *further, _curved(scope, op, constant, second, step)])


def _by_values(scope: Scope, op: str, constant: Expr, f: Callable[[Any], Any], x: Any, y: Any) -> Expr:
    """The definition. For a continuous function, the midpoints are enough to show convexity."""
    step = _difference(y, x)
    if op in ("increasing", "decreasing", "lipschitz"):
        return _ordered(scope, op, constant, f(x), f(y), step)
    if op == "smooth":
        gradients = [entrywise(lambda z, at=at: slope(f(at), {z.name: ONE})[0], at) for at in (x, y)]
        return _within(scope, _difference(*gradients), constant, step)
    middle = f(entrywise(lambda a, b: div(add([a, b]), _TWO), x, y))
    return _curved(scope, op, constant, mul([num(4), sub(add([f(x), f(y)]), mul([_TWO, middle]))]), step)
