"""Sums of independent variables or of martingale differences: their squares and their exponentials."""

from __future__ import annotations

from collections.abc import Iterator

from .....theory.terms.binders import (
    bind,
    indicator,
    is_finite_range,
    parameter_of,
    region,
    value_at,
)
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import Expr, call, joined, num
from ....kernel.normal_form.polynomials import Atom
from ....kernel.normal_form.structure import Linear, as_term
from ...solving import collect
from ..derivation import Candidate, applying
from ..information import has_independence
from ..scene import Average, Scene
from ..shapes import is_indicator, structured_nodes, written
from .conditioning import is_conditional
from .independence import expectations, mean_of


def random_sum(average: Average, term: Expr) -> tuple[Expr, Expr, Expr] | None:
    """A term as a fixed multiple of one finite sum, plus a fixed rest: the multiple, the sum and the rest."""
    context, name = average.scene.context, average.x.name
    sums = [node for node in structured_nodes(term) if node.op == "integral" and name in node.variables]
    if len(sums) != 1 or not is_finite_range(region(sums[0])) or name in region(sums[0]).variables:
        return None
    atom, linear = Atom.leaf(Linear(context).atom(sums[0])), Linear(context)
    if term.sort == NUMBER:
        parts = collect(context.form(term), average.moves)
        scale, rest = parts.pop(((atom, 1),), None), written(parts.pop((), context.form(num(0))))
    else:
        parts, words = {}, linear.combination(term)
        scale, rest = words.pop(((atom, False),), None), as_term(words, term.sort)
    if scale is None or parts or name in scale.expr.variables | rest.variables:
        return None
    return written(scale), sums[0], rest


def moments(scene: Scene) -> Iterator[Candidate]:
    """The second moment of a sum, and the mean of a product or of the exponential of a sum."""
    for average in expectations(scene):
        for mean in [each for each in average.integrals if scene.is_new("random sum", each)]:
            yield from moment(average, average.body(mean))


def moment(average: Average, body: Expr) -> Iterator[Candidate]:
    """What the theorems on sums and products of random variables say of the mean of a body."""
    scene, exists = average.outer, call("finite", mean_of(average, body))
    if body.op == "pow" and body.args[1] == num(2):
        yield from _second_moment(average, exists, body.args[0])
    elif found := _factors(average, body):
        if has_independence(scene.context):
            yield applying("independent_product", exists, *found, cost=0.6)
        yield from _supermartingales(scene, exists, *found)


def _second_moment(average: Average, exists: Expr, base: Expr) -> Iterator[Candidate]:
    if (found := random_sum(average, base.args[0] if base.op in ("norm", "abs") else base)) is None:
        return
    scale, total, rest = found
    k, (lo, hi) = average.scene.new_variable(total.args[1]), region(total).args
    term = value_at(total.args[1], k)
    if any(node.op == "integral" for node in rest.nodes()):
        term -= mean_of(average, term)
    elif rest != num(0) and rest.op != "zero":
        term += rest / (scale * (hi - lo + 1))
    yield applying("orthogonal_sum", exists, scale, bind(k, bind(average.x, term)), region(total), cost=0.6)


def _factors(average: Average, body: Expr) -> tuple[Expr, Expr] | None:
    """The factors of a product, of an intersection, or of an exponential, and their range."""
    found = random_sum(average, body.args[0]) if body.op == "exp" else None
    whole = found[1] if found else body.args[0] if is_indicator(body) else body
    if (not found and whole.op not in ("product", "forall")) or not is_finite_range(where := region(whole)):
        return None
    k = average.scene.new_variable(whole.args[1])
    factor = value_at(whole.args[1], k)
    if found:
        scale, _, rest = found
        share = [] if rest == num(0) else [rest / (where.args[1] - where.args[0] + 1)]
        factor = call("exp", joined("add", [scale * factor, *share]))
    return bind(k, bind(average.x, indicator(factor) if factor.is_formula else factor)), where


def _supermartingales(scene: Scene, exists: Expr, factors: Expr, where: Expr) -> Iterator[Candidate]:
    """From each fact that bounds a conditional expectation, for all k and all outcomes."""
    for fact in scene.facts("forall"):
        statement, names = fact.formula, []
        while statement.op == "forall":
            names.append(parameter_of(statement.args[1], scene.taken.union(x.name for x in names)))
            statement = value_at(statement.args[1], names[-1])
        indices = [x for x in names if x.sort == NUMBER]
        if statement.op in ("le", "eq") and is_conditional(statement.args[0]) and len(indices) == 1:
            past, bound = statement.args[0].args[0].args[0], statement.args[1]
            if bound.variables.isdisjoint(x.name for x in names if x not in indices):
                functions = (bind(indices[0], each) for each in (past, bound))
                yield applying("supermartingale", exists, factors, where, *functions)
