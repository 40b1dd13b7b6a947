"""A sum of increments times a function of their running total, against that function's integral."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from .....theory.terms.binders import is_finite_range, region, value_at
from .....theory.terms.logic import INEQUALITIES
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import Expr, call, num
from ....kernel.normal_form.polynomials import canonical
from ..derivation import Attempt, by_way_of
from ..scene import Average, Scene
from ..shapes import structured_nodes
from .induction import induction


def running_totals(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """AdaGrad's sums: that of a_t / (c + a_1 + ... + a_t)^p is at most the integral of u^-p."""
    for average in scene.averages() if claim.op in INEQUALITIES else ():
        for node in (
            node for node in average.integrals if node in structured_nodes(claim) and node.sort == NUMBER
        ):
            if is_finite_range(region(node)) and (bound := _integral_bound(average, node)) is not None:
                for attempt in induction(scene, formula := call("le", node, bound)):
                    yield partial(by_way_of, formula, attempt)


def _integral_bound(average: Average, node: Expr) -> Expr | None:
    context, t, body = average.scene.context, average.x, average.body(node)
    for divisor in (part.args[1] for part in body.nodes() if part.op == "div"):
        base, power = divisor, num(1)
        if divisor.op in ("sqrt", "pow"):
            base, power = divisor.args[0], divisor.args[1] if divisor.op == "pow" else num(1) / 2
        totals = [
            x
            for x in structured_nodes(base)
            if x.op == "integral" and is_finite_range(region(x)) and region(x).args[1] == t
        ]
        if len(totals) != 1:
            continue
        first, last = base.replace({totals[0]: num(0)}), base.substitute({t.name: region(node).args[1]})
        increment = base.replace({totals[0]: value_at(totals[0].args[1], t)}) - first
        scale = canonical(context.form(body * divisor) * context.power(context.form(increment), -1)).expr
        if t.name not in scale.variables | first.variables | power.variables:
            if (rest := context.form(1 - power)).constant == 0:
                return scale * (call("log", last) - call("log", first))
            return scale * (last**rest.expr - first**rest.expr) / rest.expr
    return None
