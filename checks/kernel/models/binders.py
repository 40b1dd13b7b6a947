"""Sums, integrals, extrema and quantifiers in a model.

A set is cut into points, at which the body is computed, and parts on which it is opened at new variables.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil, floor
from typing import Any, NamedTuple

from ....theory.terms.binders import bind, contains, has_a_point, is_infinite, over
from ....theory.terms.definedness import requirements
from ....theory.terms.functions import is_whole
from ....theory.terms.logic import conjuncts
from ....theory.terms.sorts import NUMBER, OUTCOME, Sort
from ....theory.terms.tree import FALSE, INFINITY, TRUE, Expr, call, num
from ..calculus import diverges
from ..goals import require
from ..normal_form.laws import is_scalar
from .arithmetic import ONE, ZERO, add, cases, connective, implication, mul, power, scalar, sub
from .matrices import built, entrywise, flat, times
from .scope import Divergent, Function, Scope

_MOST_POINTS = 3000


@dataclass(frozen=True)
class Integers:
    """The set of the integers from one end to another."""

    scope: Scope
    lo: Expr
    hi: Expr

    def __call__(self, x: Expr) -> Expr:
        ends = [
            self.scope.compare(op, x, end)
            for op, end in (("ge", self.lo), ("le", self.hi))
            if not is_infinite(end)
        ]
        return connective("and", [self.scope.compare("eq", scalar("floor", x), x), *ends])


class Part(NamedTuple):
    """A point of a set, or with variables, a part of it."""

    value: Any
    """The body there."""
    test: Expr
    """That the point is in the set."""
    variables: tuple[Expr, ...] = ()
    span: Expr | None = None
    """The part as a range, if it is one."""

    @property
    def where(self) -> Expr:
        require(len(self.variables) == 1, "only a set of numbers is summed over")
        return self.span or bind(self.variables[0], self.test)


def parts(scope: Scope, where: Function, sort: Sort, body: Function) -> Iterator[Part]:
    """The body throughout a set. The parts do not overlap."""
    points, spans = _cut(scope, where, sort)
    for point in points:
        if (test := where(point)) != FALSE:
            with scope.given(test):
                value = body(point)
            yield Part(value, test)
    for span in spans:
        x = scope.unknown(sort)
        within = TRUE if span is None else contains(span, x)
        with scope.given(within, opens=True):
            if (test := where(x)) == FALSE:
                continue
            with scope.given(test):
                value = body(x)
        yield Part(value, connective("and", [within, test]), tuple(flat(x)), span if test == TRUE else None)


def _cut(scope: Scope, where: Function, sort: Sort) -> tuple[list[Any], list[Expr | None]]:
    """Distinct points, and ranges of other integers, that cover a set. None is the whole space."""
    if sort == OUTCOME:
        return [*range(len(scope.weights))], []
    if isinstance(where, Integers):
        return _cut_range(scope, where.lo, where.hi)
    x = scope.unknown(sort)
    with scope.given(TRUE, opens=True):
        test = where(x)
    if test == FALSE:
        return [], []
    for fact in conjuncts(test):
        options = [_pinned(each, flat(x)) for each in (fact.args if fact.op == "or" else [fact])]
        if all(options):
            points: list[Any] = []
            for option in options:
                point = entrywise(option.__getitem__, x)
                points += [] if any(scope.same(point, other) for other in points) else [point]
            return points, []
    if sort == NUMBER and is_whole(x) in conjuncts(test):
        context = scope.context.assume(test)
        known = context.range(context.form(x))
        lo = -INFINITY if isinstance(known.lo, float) else num(floor(known.lo))
        return _cut_range(scope, lo, INFINITY if isinstance(known.hi, float) else num(ceil(known.hi)))
    return [], [None]


def _pinned(formula: Expr, variables: list[Expr]) -> dict[Expr, Expr]:
    """The values that a formula gives to all of some variables, if it does."""
    names = {x.name for x in variables}
    equations = [each.args for each in conjuncts(formula) if each.op == "eq"]
    values = {x: value for x, value in equations if x in variables and names.isdisjoint(value.variables)}
    return values if len(values) == len(variables) else {}


def _cut_range(scope: Scope, lo: Expr, hi: Expr) -> tuple[list[Any], list[Expr | None]]:
    if lo.op == hi.op == "num" and hi.number - lo.number < _MOST_POINTS:
        return [*map(num, range(int(lo.number), int(hi.number) + 1))], []
    if scope.window is not None:
        margin = 1 if scope.guards else 3
        first = lo if lo.op == "num" else num(scope.window[0] - margin)
        last = hi if hi.op == "num" else num(scope.window[1] + margin)
        if (
            0 <= last.number - first.number < _MOST_POINTS
            and (is_infinite(lo) or scope.compare("le", lo, first) == TRUE)
            and (is_infinite(hi) or scope.compare("le", last, hi) == TRUE)
        ):
            ends = [(lo, sub(first, ONE))] * (lo != first) + [(add([last, ONE]), hi)] * (hi != last)
            return _cut_range(scope, first, last)[0], [call("range", *each) for each in ends]
    return [], [call("range", lo, hi)]


def quantified(scope: Scope, op: str, where: Function, sort: Sort, body: Function) -> Expr:
    found, count = [], len(scope.facts)
    for part in parts(scope, where, sort, body):
        names = {x.name for x in part.variables}
        known = connective("and", [part.test, *(f for f in scope.facts[count:] if f.variables & names)])
        formula = implication(known, part.value) if op == "forall" else connective("and", [known, part.value])
        for x in reversed(part.variables) if formula not in (TRUE, FALSE) else ():
            formula = over(op, x, None, formula)
        found.append(formula)
    return connective("and" if op == "forall" else "or", found)


def _existing(scope: Scope, term: Expr) -> Expr:
    """A term that is left as it is, and whose body has values."""
    where = term.args[0].args[0] if term.args[0].op == "counting" else term.args[0]
    if where.op != "range" or any(map(is_infinite, where.args)):
        if scope.is_explicit and not scope.guards and diverges(term):
            raise Divergent(term)
        scope.need(call("finite", term))
    return term


def _folded(scope: Scope, op: str, part: Part, body: Expr) -> Expr:
    """The sum or the product of a number over a part."""
    neutral = ZERO if op == "integral" else ONE
    if not part.variables or body == neutral:
        return cases(part.test, body, neutral)
    x, where = part.variables[0], part.where
    if x.name not in body.variables and where.op == "range" and not any(map(is_infinite, where.args)):
        count = scalar("max", add([sub(where.args[1], where.args[0]), ONE]), ZERO)
        return mul([count, body]) if op == "integral" else power(body, count)
    return _existing(scope, over(op, x, call("counting", where) if op == "integral" else where, body))


def product(scope: Scope, where: Function, sort: Sort, body: Function) -> Expr:
    return mul([_folded(scope, "product", part, part.value) for part in parts(scope, where, sort, body)])


def integral(scope: Scope, measure: tuple[Any, ...], sort: Sort, body: Function) -> Any:
    """A measure is its operation and that operation's arguments, or "weights" and one for each outcome."""
    argument, result = sort.parts
    if measure[0] == "weights":
        terms = [times(weight, body(outcome)) for outcome, weight in enumerate(measure[1])]
    elif measure[0] == "counting":
        terms = [
            entrywise(lambda x, part=part: _folded(scope, "integral", part, x), part.value)
            for part in parts(scope, measure[1], argument, body)
        ]
    else:
        x, line = scope.variable(), call("lebesgue", *measure[1:])
        with scope.given(_between(scope, x, *measure[1:]), opens=True):
            value = body(x)
        terms = [
            entrywise(lambda y: y if y == ZERO else _existing(scope, over("integral", x, line, y)), value)
        ]
    zero = built(*scope.size(result), lambda *_: ZERO) if result.shape else ZERO
    return entrywise(lambda *each: add(each), zero, *terms)


def _between(scope: Scope, x: Expr, a: Expr, b: Expr) -> Expr:
    options = [
        Expr("and", *(call(op, x, end) for op, end in (("gt", lo), ("lt", hi)) if not is_infinite(end)))
        for lo, hi in ((a, b), (b, a))
        if lo != INFINITY and hi != -INFINITY
        if is_infinite(lo) or is_infinite(hi) or scope.compare("lt", lo, hi) != FALSE
    ]
    return connective("or", options)


def extremum(scope: Scope, node: Expr, where: Function, body: Function) -> Expr:
    """On a part with variables, the certificate gives a slack and some points of the set.

    The extremum is within that slack of the best value at those points. A maximum is only sure to be attained
    if there is no slack.
    """
    sort, upwards = node.args[1].sort.parts[0], node.op in ("sup", "maximum")
    best, within = ("max", "le") if upwards else ("min", "ge")
    found, values = list(parts(scope, where, sort, body)), []
    is_interval = isinstance(where, Integers) or (not node.args[0].loose and has_a_point(node.args[0]))
    require(found or is_interval, "an extremum is over an empty set")
    scope.defined_if(TRUE if found else FALSE, node)
    for part in found:
        if not part.variables:
            scope.need(part.test)
            values.append(part.value)
            continue
        slack, points = _chosen(scope, best, part, sort)
        for point in points:
            scope.need(where(point))
        value = bound = _best(best, [*map(body, points)])
        if slack != ZERO:
            require(node.op in ("sup", "inf") and not scope.guards, "this extremum must be attained")
            reached, value = value, scope.variable()
            bound = add([reached, slack]) if upwards else sub(reached, slack)
            scope.facts += [call(within, reached, value), call(within, value, bound)]
        with scope.given(part.test, opens=True):
            scope.need(scope.compare(within, part.value, bound))
        values.append(value)
    return _best(best, values)


def _best(op: str, values: list[Expr]) -> Expr:
    return scalar(op, *values) if len(values) > 1 else values[0]


def _chosen(scope: Scope, best: str, part: Part, sort: Sort) -> tuple[Expr, list[Any]]:
    """A slack, and points from their coordinates. Those may depend on the variables around the extremum."""
    slack, *coordinates = scope.choose(best, part.variables, part.test, part.value)
    around = (part.test.variables | part.value.variables) - {x.name for x in part.variables}
    size = len(part.variables)
    require(slack.op == "num" and slack.number >= 0, "a slack is a rational that is not negative")
    require(coordinates and len(coordinates) % size == 0, "an extremum needs whole points")
    for x in coordinates:
        require(x.variables <= around and all(map(is_scalar, x.nodes())), "a point is not a closed form")
        for _, _, needed in requirements(x):
            scope.need(needed)
    if sort == NUMBER:
        return slack, coordinates
    rows, columns = scope.size(sort)
    starts = range(0, len(coordinates), size)
    return slack, [
        built(rows, columns, lambda i, j, at=at: coordinates[at + i * columns + j]) for at in starts
    ]
