"""Rewriting a node so that equal parts become one node, which can then cancel."""

import math

from flint import fmpz

from ....theory.terms.functions import FUNCTIONS
from ....theory.terms.rationals import bits
from ..arithmetic.graph import Node, topological_order
from .polynomials import factorised, is_rational
from .reductions import linear_terms

_EVEN = ("cos", "cosh")


def simplified(node: Node) -> Node:
    """A node with the same values wherever this one has any."""
    graph, new = node.graph, {}
    for part in topological_order([node]):
        args = [new[arg] for arg in part.args]
        if not args:
            new[part] = part
        elif part.args[0].op == "a" + part.op:  # sin(asin(u))
            new[part] = new[part.args[0].args[0]]
        else:
            new[part] = _by_identity(
                graph.make(part.op, *(args if is_rational(part) else map(_product, args)))
            )
    return new[node]


def _product(node: Node) -> Node:
    scale, factors = factorised(node) or (1, [(node, 1)])
    return math.prod((factor**count for factor, count in factors), start=node.graph.one) * scale


def _by_identity(node: Node) -> Node:
    """The rules of roots, logarithms, exponentials and parity, at the top of a node."""
    graph, first, record = node.graph, node.args[0] if node.args else node, FUNCTIONS.get(node.op)
    if node.op == "pow" and first.op == "sqrt" and (k := node.args[1].number) and k % 2 == 0:
        return first.args[0] ** (k / 2)
    if node.op == "log" and first.number and first.number > 0 and bits(first.number) <= 64:
        top, bottom = (fmpz(n).factor() for n in first.number.as_integer_ratio())
        powers = [*top, *[(prime, -count) for prime, count in bottom]]
        return sum((graph.number(int(p)).apply("log") * int(k) for p, k in powers), graph.zero)
    if node.op == "exp":
        product = graph.one
        for x, k in linear_terms(first).items():
            factor = x.args[0] ** abs(k) if x.op == "log" else (x * abs(k)).apply("exp")
            product = product * factor if k > 0 else product / factor
        return product
    if record and record.formula and not node.mask:
        return graph.read(record.formula, {"x": first})
    if record and (record.odd or node.op in _EVEN) and max(linear_terms(first).values(), default=0) < 0:
        return _product(-first).apply(node.op) * (-1 if record.odd else 1)
    return node
