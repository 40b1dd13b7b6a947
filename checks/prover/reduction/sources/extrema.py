"""An extremum bounds each of its values."""

import itertools
from collections.abc import Iterator

from .....theory.terms.binders import EXTREMA, contains, is_finite_range, parameter_of, value_at
from .....theory.terms.logic import INEQUALITIES
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import Expr, call, num, var
from ..declarations import is_declaration
from ..derivation import Candidate, applying
from ..optima import optima, plain_points
from ..scene import Scene
from ..shapes import distinct, has_structure, margin, structured_nodes
from .instances import values_for


def points_for(scene: Scene, binder: Expr, where: Expr) -> list[Expr]:
    """Points of a binder's set at which its body may be of use."""
    x = parameter_of(binder.args[1], scene.taken | binder.variables)
    values = values_for(scene, x, value_at(binder.args[1], x), frozenset([x.name]))
    if x.sort == NUMBER:
        named = frozenset().union(*(seed.variables for seed in scene.seeds))
        values += [
            var(name)
            for name in sorted(named - binder.variables)
            if scene.context.truth(contains(where, var(name)))
        ]
    if binder.op in EXTREMA:
        body = value_at(binder.args[1], x)
        for each in dict.fromkeys((body, _at_bounds(scene, body))):
            values += optima(scene.context, x, where, each)
        values += plain_points(scene.context, x, where)[:1] if x.sort.shape else []
    return [value for value in distinct(scene.context, values) if scene.is_possible(contains(where, value))][
        :6
    ]


def _at_bounds(scene: Scene, body: Expr) -> Expr:
    """A term with each sum in it replaced by a bound that is known."""
    context, bounds = scene.context, {}
    for node in (
        node
        for node in structured_nodes(body)
        if node.op == "integral" and node in scene.terms and node.sort == NUMBER
    ):
        for each in (
            each for each in scene.comparisons if each.cost < 1.5 and each.formula.op in INEQUALITIES
        ):
            if not has_structure(bound := (margin(context, each.formula) + context.form(node)).expr):
                bounds.setdefault(node, bound)
    return body.replace(bounds)


def means(scene: Scene) -> Iterator[Candidate]:
    """The least of finitely many terms is at most their mean, of which a quantified fact may say more."""
    if scene.outer is None and any(not is_declaration(each.formula) for each in scene.facts("forall")):
        for node in scene.nodes(*EXTREMA):
            if is_finite_range(node.args[0]) and not scene.terms[node] and scene.is_new("mean", node):
                scene.mention(total := call("integral", call("counting", node.args[0]), node.args[1]))
                sign = 1 if node.op in ("inf", "minimum") else -1
                yield applying("average", -sign * node, num(sign), total, cost=1.5)


def least_bounds(scene: Scene) -> Iterator[Candidate]:
    """What a hypothesis says of every value of a supremum's body, it says of the supremum."""
    for node, fact in itertools.product(scene.nodes(*EXTREMA), scene.facts("forall")):
        x = parameter_of(node.args[1], scene.taken | node.variables)
        if (
            fact.steps
            or fact.formula.args[1].args[0].sort != x.sort
            or not scene.is_new("least", node, fact.formula)
        ):
            continue
        if (each := value_at(fact.formula.args[1], x)).op in INEQUALITIES:
            room, body = margin(scene.context, each), scene.context.form(value_at(node.args[1], x))
            bound = body + room if node.op in ("sup", "maximum") else body - room
            if x.name not in bound.expr.variables:
                yield applying("least_bound", node, scene.as_written(bound))


def upper_bounds(scene: Scene) -> Iterator[Candidate]:
    for node in scene.nodes(*EXTREMA):
        for point in points_for(scene, node, node.args[0]):
            if scene.is_new("bound", node, point):
                yield applying("upper_bound", node, point)
