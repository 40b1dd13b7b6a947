"""The rules of calculus, which move one variable along a segment while the others stay fixed."""

from __future__ import annotations

from dataclasses import dataclass

from ...theory.caching import cached_property
from ...theory.terms.logic import INEQUALITIES, STRICT, at_least_zero, oriented
from ...theory.terms.tree import Expr, call, var
from .derivatives import derivative, is_continuous, smoothness
from .goals import Definedness, Goal, Premises, Step, definedness, require
from .limits import Limits
from .normal_form.context import Context

SideConditions = list[Goal | Definedness]


@dataclass(frozen=True)
class Segment:
    """The values that x may take between some bounds. A step names x, and then bounds such as x >= a."""

    goal: Goal
    x: Expr
    bounds: tuple[Expr, ...]

    @staticmethod
    def of(goal: Goal, step: Step) -> Segment:
        require(step.terms and step.terms[0] == var(step.terms[0].name), "it names no variable")
        x, *bounds = step.terms
        for bound in bounds:
            require(bound.op in INEQUALITIES and bound.args[0] == x, "a bound is malformed")
            require(x.name not in bound.args[1].variables, "a bound mentions its variable")
        require(is_continuous(oriented(goal.claim)[0], x.name), "the claim may be discontinuous")
        return Segment(goal, x, tuple(bounds))

    def side(self, lower: bool) -> list[Expr]:
        """The lower bounds, or the upper ones."""
        return [bound for bound in self.bounds if (bound.op in ("gt", "ge")) == lower]

    @cached_property
    def outside(self) -> Context:
        """What is known of the other variables: the facts without x, and that the ends exist, in order."""
        order = [
            call("le" if (low.op, high.op) == ("ge", "le") else "lt", low.args[1], high.args[1])
            for low in self.side(lower=True)
            for high in self.side(lower=False)
        ]
        kept = [fact for fact in self.goal.context.facts if self.x.name not in fact.variables]
        defined = [call("eq", bound.args[1], bound.args[1]) for bound in self.bounds if bound.args[1].args]
        return Context(self.goal.context.integers - {self.x.name}).assume(*kept, *defined, *order)

    @cached_property
    def inside(self) -> Context:
        """The open segment, on which x is real."""
        return self.outside.assume(*(Expr(STRICT[bound.op], *bound.args) for bound in self.bounds))

    def slope(self, order: int) -> tuple[SideConditions, Expr]:
        """A derivative of the margin, if x obeys its bounds, and the margin is defined and smooth inside."""
        margin, side = oriented(self.goal.claim)[0], []
        for bound in self.bounds:
            side += [*self.goal.defining(bound), self.goal.towards(bound)]
        side += definedness(self.inside, margin)
        poly = self.inside.form(margin)
        side += [Goal(self.inside, need) for need in smoothness(poly, self.x.name)]
        for _ in range(order):
            poly = derivative(self.inside, poly, self.x.name)
        return side, poly.expr

    def at_end(self, lower: bool) -> tuple[list[Definedness], Expr, bool]:
        """The margin's value or limit at one end, if that is defined; and whether x can reach the end."""
        margin, x, bounds = oriented(self.goal.claim)[0], self.x, self.side(lower)
        require(len(bounds) <= 1, "the end is ambiguous")
        if bounds and bounds[0].op in ("le", "ge"):
            value = margin.replace({x: bounds[0].args[1]})
            return definedness(self.outside, value), value, True
        # From here on x is the distance to a finite end, or the reciprocal of the way to an infinite one.
        near = bounds[0].args[1] + (x if lower else -x) if bounds else (-1 if lower else 1) / x
        within = [Expr(STRICT[bound.op], near, bound.args[1]) for bound in self.side(not lower)]
        context = self.outside.assume(call("gt", x, 0), *within)
        value = Limits(context, x).limit(context.form(margin.replace({x: near}))).expr
        return definedness(self.outside, value), value, False


def monotone(goal: Goal, step: Step) -> Premises:
    """The margin does not fall as x leaves one end, and is not negative there: so it is nowhere negative.

    A strict claim needs a positive margin at the end, or else a strict trend from an end that x never
    reaches.
    """
    trend, _, strictly = step.text.partition(" ")
    require(trend in ("rises", "falls") and strictly in ("", "strictly"), "the trend is unknown")
    segment, strict = Segment.of(goal, step), oriented(goal.claim)[1]
    side, slope = segment.slope(1)
    defined, value, reached = segment.at_end(lower=trend == "rises")
    start = at_least_zero(value, strict and (reached or not strictly))
    away = at_least_zero(slope if trend == "rises" else -slope, bool(strictly))
    return [*side, *defined], [Goal(segment.inside, away), Goal(segment.outside, start)]


def concave(goal: Goal, step: Step) -> Premises:
    """The margin is concave, and is not negative at either end: so it is nowhere negative."""
    segment, strict, strictly = Segment.of(goal, step), oriented(goal.claim)[1], bool(step.text)
    side, curvature = segment.slope(2)
    goals = [Goal(segment.inside, at_least_zero(-curvature, strictly))]
    for defined, value, reached in map(segment.at_end, (True, False)):
        side += defined
        goals.append(Goal(segment.outside, at_least_zero(value, strict and (reached or not strictly))))
    return side, goals
