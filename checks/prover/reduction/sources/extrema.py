"""An extremum bounds each of its values."""

from collections.abc import Iterator

from .....theory.terms.binders import EXTREMA, contains, parameter_of, value_at
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import Expr, var
from ..derivation import Candidate, applying
from ..optima import optima
from ..scene import Scene
from ..shapes import distinct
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
        values += optima(scene.context, x, where, value_at(binder.args[1], x))
    return [value for value in distinct(scene.context, values) if scene.is_possible(contains(where, value))][
        :6
    ]


def upper_bounds(scene: Scene) -> Iterator[Candidate]:
    for node in scene.nodes(*EXTREMA):
        for point in points_for(scene, node, node.args[0]):
            if scene.is_new("bound", node, point):
                yield applying("upper_bound", node, point)
