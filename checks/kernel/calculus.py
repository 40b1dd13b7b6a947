"""The rules that give an integral or a series a value: by a primitive F, by comparison, or in balls.

Each takes the statement that the term exists, and most take F as a function.
"""

from fractions import Fraction

from ...theory.terms.binders import fresh, is_infinite, value_at
from ...theory.terms.functions import is_whole
from ...theory.terms.tree import INFINITY, PI, Expr, call
from .budget import tally
from .goals import Goal, Premises, Rejected, Step, require
from .oracle import consult
from .segments import Segment, SideConditions
from .theorems.forms import limits, throughout

_BITS = 36  # of an enclosure


def _read(goal: Goal, step: Step, count: int) -> tuple[SideConditions, Expr, Expr, Expr]:
    """That the parts of the term are defined; the term; a new variable; and F at it."""
    require(len(step.terms) == count and step.terms[0].op == "finite", "it takes a statement and a primitive")
    require(
        (node := step.terms[0].args[0]).op == "integral" and limits(node), "it takes a sum or an integral"
    )
    x = fresh("x", goal.variables.union(*(term.variables for term in step.terms)))
    return [*goal.defining(step.terms[0])], node, x, value_at(step.terms[1], x)


def _between(goal: Goal, x: Expr, term: Expr, lo: Expr, hi: Expr, brackets: str) -> Segment:
    """A term on an interval, whose brackets say which ends count."""
    require(lo != INFINITY and hi != -INFINITY, "it runs backwards")
    ends = ("ge" if "[" in brackets else "gt", lo), ("le" if "]" in brackets else "lt", hi)
    bounds = [call(op, x, end) for op, end in ends if not is_infinite(end)]
    return Segment.of(Goal(goal.context.assume(*bounds), call("ge", term, 0)), Step("", (x, *bounds)))


def _in_order(goal: Goal, lo: Expr, hi: Expr) -> SideConditions:
    return [] if is_infinite(lo) or is_infinite(hi) else [goal.towards(call("lt", lo, hi))]


def antiderivative(goal: Goal, step: Step) -> Premises:
    """The integral of F' is the change in F. Between two finite, closed ends it may run either way."""
    side, node, x, primitive = _read(goal, step, 2)
    require(node.args[0].op == "lebesgue", "it takes an integral")
    a, b = limits(node)
    either_way = step.text == "[]" and not is_infinite(a) and not is_infinite(b)
    segment = _between(goal, x, primitive, a, b, step.text)
    ways = [segment, _between(goal, x, primitive, b, a, "[]")] if either_way else [segment]
    for way in (way for way in ways if not way.inside.absurd):
        smooth, slope = way.slope(1)
        side += [*smooth, Goal(way.inside, call("eq", value_at(node.args[1], x), slope))]
    start, end = (segment.at_end(lower)[1] for lower in (True, False))
    side += [*goal.defining(end - start), *([] if either_way else _in_order(goal, a, b))]
    return side, [goal.given(call("eq", node, end - start))]


def telescoping_series(goal: Goal, step: Step) -> Premises:
    """The sum of F(k + 1) - F(k) from lo on is the limit of F, less F(lo)."""
    side, node, x, primitive = _read(goal, step, 2)
    lo, hi = limits(node)
    require(node.args[0].op == "counting" and hi == INFINITY, "it takes a series")
    segment = _between(goal, x, primitive, lo, hi, "[)")
    value = segment.at_end(lower=False)[1] - primitive.replace({x: lo})
    each = call("eq", value_at(node.args[1], x), primitive.replace({x: x + 1}) - primitive)
    side += [*segment.slope(0)[0], *goal.defining(value)]
    return side, [goal.towards(throughout(node, x, each)), goal.given(call("eq", node, value))]


def change_of_variable(goal: Goal, step: Step) -> Premises:
    """The integral of h(F) F' is that of h, if F is strictly monotone and takes ends to ends.

    The step names the integral of h last.
    """
    side, node, x, inner = _read(goal, step, 3)
    other = step.terms[2]
    require(
        other.op == "integral" and node.args[0].op == other.args[0].op == "lebesgue", "it takes integrals"
    )
    (a, b), falls = limits(node), step.text == "falls"
    smooth, slope = (segment := _between(goal, x, inner, a, b, "()")).slope(1)
    side += [*goal.defining(other), *smooth, *_in_order(goal, a, b)]
    for lower, end in zip((True, False), limits(other)[:: -1 if falls else 1], strict=True):
        bounded = call("atan", inner) if is_infinite(end) else inner
        value = PI / 2 if end == INFINITY else -PI / 2 if end == -INFINITY else end
        reached = call("eq", _between(goal, x, bounded, a, b, "()").at_end(lower)[1], value)
        side += [*goal.defining(reached), goal.towards(reached)]
    size = -slope if falls else slope
    each = call("eq", value_at(node.args[1], x), value_at(other.args[1], inner) * size)
    goals = [Goal(segment.inside, call("gt", size, 0)), Goal(segment.inside, each)]
    return side, [*goals, goal.given(call("eq", node, other))]


def weighted_limit(goal: Goal, node: Expr, x: Expr, term: Expr, power: Expr, *, lower: bool) -> Expr:
    """The limit at one end of a term times a power of the distance to that end, or to 0 if it is infinite."""
    lo, hi = limits(node)
    end = lo if lower else hi
    distance = (-x if lower else x) if is_infinite(end) else x - end if lower else end - x
    return _between(goal, x, term * distance**power, lo, hi, "()").at_end(lower)[1]


def convergence(goal: Goal, step: Step) -> Premises:
    """There is a value if the body is no larger than a continuous F, which a power bounds at each end.

    The step names the two powers. One at an infinite end is above 1, and one at a finite end below. The
    start of a series asks nothing.
    """
    side, node, x, size = _read(goal, step, 4)
    (lo, hi), is_series = limits(node), node.args[0].op == "counting"
    require(not is_series or hi == INFINITY, "it takes a series or an integral")
    segment = _between(goal, x, size, lo, hi, "()")
    side += [*segment.slope(0)[0], *_in_order(goal, lo, hi)]
    for end, power, lower in ((lo, step.terms[2], True), (hi, step.terms[3], False)):
        if is_infinite(end) or not is_series:
            side += [*goal.defining(power), goal.towards(call("gt" if is_infinite(end) else "lt", power, 1))]
            side += goal.defining(weighted_limit(goal, node, x, size, power, lower=lower))
    inside = segment.inside.assume(*[is_whole(x)] * is_series)
    return side, [
        Goal(inside, call("le", abs(value_at(node.args[1], x)), abs(size))),
        goal.given(step.terms[0]),
    ]


def is_constant(node: Expr) -> bool:
    """Whether it is a sum or an integral of a formula with no parameters."""
    binders = sum(part.op == "lambda" for part in node.nodes(under_binders=True))
    return node.op == "integral" and not node.variables and binders == 1


def enclosed(node: Expr) -> tuple[Fraction, Fraction]:
    """Bounds on such a constant."""
    require(is_constant(node), "it takes a sum or an integral of a formula with no parameters")
    tally(50)
    if not isinstance(found := consult(node, _BITS), tuple):
        raise Rejected(f"it cannot be enclosed: {found or 'it diverges'}")
    return found


def diverges(node: Expr) -> bool:
    """Whether it is such a constant, and certainly has no value."""
    tally(5)
    return is_constant(node) and consult(node, 2) is None


def enclosure(goal: Goal, step: Step) -> Premises:
    """A sum or an integral of a formula with no parameters lies between two rationals, says the oracle."""
    require(len(step.terms) == 3 and step.terms[0].op == "finite", "it takes a statement and two bounds")
    (node,), (lo, hi) = step.terms[0].args, step.terms[1:]
    require(lo.op == hi.op == "num", "the bounds must be rationals")
    least, most = enclosed(node)
    require(lo.number <= least and most <= hi.number, "the bounds were not confirmed")
    return [*goal.defining(step.terms[0])], [
        goal.given(call("and", call("ge", node, lo), call("le", node, hi)))
    ]
