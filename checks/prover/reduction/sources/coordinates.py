"""Norms other than the Euclidean one, which are sums and maxima over the coordinates."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from .....theory.terms.binders import region
from .....theory.terms.tree import Expr, call, num
from ..derivation import Candidate, applying
from ..scene import Scene


def _vector_of(node: Expr) -> Expr | None:
    """The u of a sum or a maximum of the sizes of the coordinates of u."""
    size = node.args[1].args[1] if node.args[1].op == "lambda" else node
    if (
        size.op == "abs"
        and (part := size.args[0]).op == "inner"
        and part.args[1].op == "basis"
        and not part.args[0].loose
    ):
        return (
            part.args[0]
            if region(node) == call("range", 1, Expr("dimension", name=part.args[0].sort.shape[0]))
            else None
        )
    return None


def expansions(scene: Scene) -> Iterator[Candidate]:
    """The inner products that are written, as sums, if coordinates appear anyway."""
    if scene.outer is None and any(
        x.op == "basis" for node in scene.nodes("integral", "maximum") for x in node.nodes(under_binders=True)
    ):
        for node in scene.nodes("inner", "norm"):
            u, v = node.args[0], node.args[-1]
            if not scene.terms[node] and u.sort.name == "vector" and v.op != "basis":
                yield applying("parseval", u, v)


def dual_norms(scene: Scene) -> Iterator[Candidate]:
    """An inner product is at most the 1-norm of one vector times the largest coordinate of the other."""
    for total, peak in itertools.product(scene.nodes("integral"), scene.nodes("maximum")):
        u, v = _vector_of(total), _vector_of(peak)
        if (
            u is None
            or v is None
            or u.sort != v.sort
            or scene.atoms.isdisjoint(scene.atoms_of(call("inner", u, v)))
        ):
            continue
        expanded = applying("parseval", u, v)
        for sign in (1, -1):
            bound = expanded.then("average", num(0), peak, total, num(-sign), expanded.formula.args[1])
            yield bound.giving(call("le", sign * call("inner", u, v), total * peak))
