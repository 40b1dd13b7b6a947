"""Where the extremum of a formula lies, for the kernel to check."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

import numpy as np

from ....theory.terms.binders import bind
from ....theory.terms.logic import INEQUALITIES, conjuncts, gap
from ....theory.terms.sorts import NUMBER, vector
from ....theory.terms.tree import TRUE, Expr, call, num, var
from ...kernel.goals import require
from ...kernel.models.arithmetic import ONE, ZERO
from ...kernel.models.slopes import slope
from ...kernel.normal_form.context import Context
from ...kernel.normal_form.polynomials import GIVES_UP
from ..solving import roots
from .floats.evaluation import Evaluator
from .floats.grids import largest
from .points import closed_forms, rounded


def places(best: str, variables: Sequence[Expr], test: Expr, body: Expr) -> list[Expr]:
    """A slack, and the coordinates of points, at one of which the body is within that of its best."""
    names = {x.name for x in variables}
    if (test.variables | body.variables) - names:
        require(len(variables) == 1, "an extremum over vectors depends on other variables")
        return [ZERO, *_critical(variables[0], test, body)]
    signed = body if best == "max" else -body
    with np.errstate(all="ignore"):
        top, found = _maximiser(variables, test, signed)
        for point in _near(variables, found, test, body):
            floats = _at(variables, point)
            if floats.value(test) > 0 and floats.value(signed) >= top - 1e-11 * (1 + abs(top)):
                return [ZERO, *point]
        for digits in (3, 4, 6, 9):
            point = [num(rounded(Fraction(x), digits, Fraction(1))) for x in found]
            floats = _at(variables, point)
            if floats.value(test) > 1e-9 and floats.value(signed) >= top - 1e-3 * (0.1 + abs(top)):
                return [num(rounded(Fraction(3e-3 * (0.1 + abs(top))), 0)), *point]
    raise ArithmeticError("no extremum was found")


def solutions(variables: Sequence[Expr], formula: Expr) -> Iterator[list[Expr]]:
    """Simple points at which a formula seems to be true."""
    with np.errstate(all="ignore"):
        for point in _near(variables, _maximiser(variables, TRUE, formula)[1], TRUE, ZERO):
            if _at(variables, point).value(formula) > 0:
                yield point


def _at(variables: Sequence[Expr], point: list[Expr]) -> Evaluator:
    return Evaluator({x.name: value for x, value in zip(variables, point, strict=True)})


def _maximiser(variables: Sequence[Expr], test: Expr, body: Expr) -> tuple[float, list[float]]:
    x = variables[0]
    if len(variables) > 1:
        x = var("x", vector())
        parts = {
            z.name: call("inner", x, Expr("basis", num(i), sort=x.sort)) for i, z in enumerate(variables, 1)
        }
        test, body = test.substitute(parts), body.substitute(parts)
    floats = Evaluator({"dim": num(len(variables))}, {}, fineness=4)
    tests = Expr("and", test, *[body] * body.is_formula)
    if x.sort == NUMBER and call("floor", x) in set(tests.nodes()):
        points, member, function = (
            np.arange(-200.0, 201),
            floats.value(bind(x, test)),
            floats.value(bind(x, body)),
        )
        values = np.where(member(points) > 0, function(points), -np.inf) + 0 * points
        top, point = values.max(), points[np.lexsort((abs(points), -values))[0]]
    else:
        top, point = largest(floats, bind(x, test), x.sort, floats.value(bind(x, body)), ())
    floats.tally()
    require(np.isfinite(top).all(), "no extremum was found")
    return float(np.ravel(top)[0]), [*map(float, np.ravel(point))]


def _near(variables: Sequence[Expr], found: list[float], test: Expr, body: Expr) -> Iterator[list[Expr]]:
    """Exact points at which the extremum may be attained."""
    for digits in (0, 1, 2, 3):
        yield [num(rounded(Fraction(x), digits, Fraction(1))) for x in found]
    if len(variables) == 1:
        yield from ([point] for point in _critical(variables[0], test, body))
    yield [next(closed_forms(Fraction(x)), ZERO) for x in found]


def _critical(x: Expr, test: Expr, body: Expr) -> list[Expr]:
    """The ends of an interval, and the kinks and stationary points of a formula, moved into the interval."""
    context, lower, upper = Context(), [], []
    for bound in (each for each in conjuncts(test) if each.op in INEQUALITIES and x.name in each.variables):
        for root, sense in roots(context, context.form(gap(bound)), x.name):
            (lower if (sense > 0) == (bound.op[0] == "g") else upper).append(root.expr)
    vanishing = [
        node.args[0] if node.op == "abs" else node.args[0] - node.args[-1]
        for node in body.nodes()
        if node.op in ("abs", "max", "min")
    ]
    with suppress(*GIVES_UP):
        rate = slope(body, {x.name: ONE})[0]
        vanishing += [rate] * all(node.op != "piecewise" for node in rate.nodes())
    inner = []
    for term in vanishing:
        with suppress(*GIVES_UP):
            inner += [root.expr for root, _ in roots(context, context.form(term), x.name)]
    for op, ends in (("max", lower), ("min", upper)):
        inner = [call(op, point, *ends) if ends else point for point in inner]
    return [*dict.fromkeys([*lower, *upper, *inner])] or [ZERO]
