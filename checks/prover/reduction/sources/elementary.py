"""Bounds on exp, log, abs and max of unknown terms. The scalar prover proves those that are used."""

from collections.abc import Iterator

from .....theory.terms.tree import Expr, call
from ..derivation import Candidate
from ..scene import Scene
from ..shapes import has_structure, is_structured, outermost


def _scalar_nodes(formula: Expr) -> Iterator[Expr]:
    """Those outside every term that is not scalar."""
    for node in outermost(
        formula, lambda node: is_structured(node) or node.op in ("exp", "log", "abs", "max", "min")
    ):
        if not is_structured(node) and has_structure(node):
            yield node
            for arg in node.args:
                yield from _scalar_nodes(arg)


def elementary(scene: Scene) -> Iterator[Candidate]:
    formulas = [*scene.seeds, *(each.formula for each in scene.comparisons if each.cost < 1.5)]
    for node in dict.fromkeys(node for formula in formulas for node in _scalar_nodes(formula)):
        u = node.args[0]
        if not scene.is_new("elementary", node):
            continue
        if node.op == "exp":
            yield Candidate(call("ge", node, 1 + u), cost=2.9)
            if scene.context.truth(call("le", u, 0)):
                yield Candidate(call("le", node, 1 + u + u**2 / 2), cost=2.9)
            if scene.is_possible(call("le", u, 1)):
                yield Candidate(call("le", node, 1 + u + u**2), cost=5)
        elif node.op == "log":
            yield from (
                Candidate(call("le", node, u - 1), cost=2.9),
                Candidate(call("ge", node, 1 - 1 / u), cost=2.9),
            )
        else:
            parts = (u, -u) if node.op == "abs" else node.args
            yield from (
                Candidate(call("le" if node.op == "min" else "ge", node, part), cost=1.5) for part in parts
            )
            if node.op != "abs" and len(parts) == 2:
                spread = abs(parts[0] - parts[1]) * (1 if node.op == "max" else -1)
                yield Candidate(call("eq", 2 * node, parts[0] + parts[1] + spread), cost=2.9)
