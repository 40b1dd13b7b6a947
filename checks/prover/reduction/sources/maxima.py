"""The mean of a maximum, through a bound on the exponential moments of its terms."""

from __future__ import annotations

from collections.abc import Iterator

from .....theory.terms.binders import contains, fresh, is_finite_range, over, parameter_of, value_at
from .....theory.terms.tree import Expr, call, num
from ....kernel.goals import Step
from ....kernel.normal_form.context import Context
from ....kernel.normal_form.polynomials import canonical
from ....kernel.theorems.forms import mass, with_body
from ..derivation import Candidate, applying
from ..optima import stationary_points
from ..scene import Scene
from ..shapes import has_structure, is_expectation


def soft_maxima(scene: Scene) -> Iterator[Candidate]:
    """A maximum is at most log(sum exp(r u_k)) / r, which lies below its tangent at a bound on the sum."""
    for average in scene.averages() if scene.outer is None else ():
        for mean in filter(is_expectation, list(average.integrals)):
            peak = average.body(mean)
            if peak.op not in ("maximum", "sup") or not is_finite_range(where := peak.args[0]):
                continue
            k = average.scene.new_variable(peak.args[1])
            u, count = (
                value_at(peak.args[1], k),
                mass(over("integral", k, call("counting", where), num(1)))[1],
            )
            context = average.scene.context.assume(contains(where, k))
            for fact in (each for each in scene.facts("forall") if scene.is_new("soft", mean, each.formula)):
                for rate, bound in _moments(context, fact.formula, average.x, k, u, count):
                    moments = with_body(mean, average.x, call("exp", rate * u))
                    scene.mention(total := over("integral", k, call("counting", where), moments))
                    swapped, size = applying("swap", total), context.form(count * bound).expr
                    line = (call("log", size) - 1) / rate, num(-1), mean, 1 / (rate * size)
                    y, inside = fresh("y", context.variables | size.variables), swapped.formula.args[1]
                    below = call("le", y, line[0] + line[-1] * call("exp", rate * y))
                    steps = (*swapped.steps, Step("have", (over("forall", y, None, below),)))
                    tangent = Candidate(swapped.formula, steps).then("average", *line, inside)
                    yield tangent.giving(call("le", mean, line[0] + line[-1] * total))
                    yield applying("average", bound, num(-1), total)


def _moments(
    context: Context, fact: Expr, outcome: Expr, k: Expr, u: Expr, count: Expr
) -> Iterator[tuple[Expr, Expr]]:
    """The r and B of a fact that E exp(r u_k) <= B. If it is for every r, the best."""
    free = []
    while fact.op == "forall":
        x = parameter_of(fact.args[1], context.variables | u.variables | {y.name for y in free})
        if fact.args[0].op == "range" and k.name not in fact.variables:
            x = k
        else:
            free.append(x)
        fact = value_at(fact.args[1], x)
    if (
        fact.op != "le"
        or not is_expectation(fact.args[0])
        or has_structure(bound := fact.args[1])
        or len(free) > 1
    ):
        return
    if (moment := value_at(fact.args[0].args[1], outcome)).op not in (
        "exp",
        "pow",
    ) or k.name in bound.variables:
        return
    rate = canonical(context.form(call("log", moment)) * context.power(context.form(u), -1)).expr
    if has_structure(rate) or k.name in rate.variables:
        return
    if not free:
        yield rate, bound
    for x in free:
        positive = context.assume(call("gt", x, 0))
        for best in stationary_points(positive, x, positive.form(call("log", count * bound) / rate)):
            if context.truth(call("lt", best, 0)) is not True:
                yield rate.replace({x: best}), bound.replace({x: best})
