"""Bounds on a product of unknowns, factor by factor."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from .....theory.terms.binders import contains, is_finite_range, region, value_at
from .....theory.terms.tree import Expr, call
from ....kernel.normal_form.polynomials import GIVES_UP
from ....kernel.theorems.forms import with_body
from ..derivation import Candidate, applying
from ..scene import Scene
from ..shapes import has_structure, key_of, structured_nodes
from .instances import instances


def products(scene: Scene) -> Iterator[Candidate]:
    """The value of a product of equal factors or of exponentials. Bounds on a product of unknowns."""
    for node in scene.nodes("product"):
        if not is_finite_range(node.args[0]) or not scene.is_new("factors", node):
            continue
        k = scene.new_variable(node.args[1])
        factor = value_at(node.args[1], k)
        if k.name not in factor.variables:
            yield applying("constant_product", node, cost=0.5)
        elif factor.op == "exp":
            yield applying("product_as_sum", node, cost=0.5)
        elif has_structure(factor):
            for cost, bound in _bounds(scene, node, k, factor):
                yield applying("smaller_factors", node, larger := with_body(node, k, bound), cost=cost)
                name = "product_as_sum" if k.name in bound.variables else "constant_product"
                yield from [applying(name, larger, cost=0.5)] * (
                    bound.op == "exp" or name != "product_as_sum"
                )


def _bounds(scene: Scene, node: Expr, k: Expr, factor: Expr) -> Iterator[tuple[float, Expr]]:
    """Those that facts give a factor, and then its share of an exponential in the claim."""
    context, (lo, hi) = scene.context.assume(contains(node.args[0], k)), node.args[0].args
    inner = Scene(context, [factor], scene.state, [instances], scene)
    inner.grow()
    for each in inner.comparisons:
        small, large = each.formula.args[:: -1 if each.formula.op[0] == "g" else 1]
        with suppress(*GIVES_UP):
            if key_of(context, small) == key_of(context, factor):
                yield 0.6, large
    for power in (part.args[0] for seed in scene.seeds for part in seed.nodes() if part.op == "exp"):
        sums = [each for each in structured_nodes(power) if each.op == "integral"]
        if not has_structure(power):
            yield 3, call("exp", power / (hi - lo + 1))
        elif len(sums) == 1 and region(sums[0]) == node.args[0]:
            yield 3, call("exp", power.replace({sums[0]: value_at(sums[0].args[1], k)}))
