"""Bounds on exp, log, abs and max of unknown terms. The scalar prover proves those that are used."""

import itertools
from collections.abc import Iterator

from .....theory.terms.tree import Expr, call, num
from ....kernel.goals import Step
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


def tangents(scene: Scene) -> Iterator[Candidate]:
    """The logarithm lies below its tangent at 1, and at the argument of another logarithm."""
    nodes = dict.fromkeys(node for seed in scene.seeds for node in _scalar_nodes(seed))
    points = [node.args[0] if node.op == "log" else node for node in nodes if node.op in ("log", "exp")]
    for u, v in itertools.permutations([num(1), *points[:2]], 2) if len(points) < 4 else ():
        yield below_tangent(u / v)


def below_tangent(u: Expr) -> Candidate:
    """That log(u) <= u - 1, as the lemma writes it."""
    below = call("le", call("log", u) - call("log", 1), u / 1 - 1)
    return Candidate(below, (Step("lemma", (u, num(1)), "log is concave"),), cost=2.8)


def two_values(scene: Scene) -> Iterator[Candidate]:
    """What has the square 1 is 1 or -1."""
    for each in list(scene.comparisons):
        square, value = each.formula.args
        if each.formula.op == "eq" and value == num(1) and square.op == "pow" and square.args[1] == num(2):
            yield each.giving(call("or", *(call("eq", square.args[0], sign) for sign in (1, -1))))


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
