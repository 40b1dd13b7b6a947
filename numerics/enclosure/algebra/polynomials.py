"""Nodes that are polynomials with rational coefficients: their real roots and their factors."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from flint import arb, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly

from ....theory.terms.rationals import bits
from ..arithmetic.balls import MAX_BITS, fraction
from ..arithmetic.graph import Graph, Node, topological_order
from ..arithmetic.operations import OPERATIONS
from .rationals import rational

HIGHEST_DEGREE = 256
_MOST_TERMS = 2000
_MOST_ATOMS = 16  # of a polynomial whose coefficients are written out

Factors = tuple[tuple[Node, int], ...]


class Polynomials(dict[Node, fmpq_poly | None]):
    """Each node as a polynomial in one variable, or None if it is not one of modest size."""

    def __init__(self, variable: Node) -> None:
        super().__init__({variable: fmpq_poly([0, 1])})

    def __missing__(self, node: Node) -> fmpq_poly | None:
        for part in topological_order([node], self):
            self[part] = self._convert(part)
        return self[node]

    def _convert(self, node: Node) -> fmpq_poly | None:
        if node.number is not None:
            return fmpq_poly([rational(node.number)])
        args = [p for arg in node.args if (p := self[arg]) is not None]
        if not args or len(args) < len(node.args):
            return None
        last = node.args[-1].number
        if node.op in ("add", "sub", "neg", "mul"):
            result = OPERATIONS[node.op].exact(*args)
            return result if result.degree() <= HIGHEST_DEGREE else None
        if node.op == "div" and last:
            return args[0] / rational(last)
        if node.op == "pow" and last is not None and last.denominator == 1 and last >= 0:
            height = max((bits(fraction(c)) for c in args[0].coeffs()), default=0)
            if max(args[0].degree(), 1) * last <= HIGHEST_DEGREE and height * last <= MAX_BITS:
                return args[0] ** int(last)
        return None


def real_roots(polynomial: fmpq_poly) -> tuple[list[Fraction], list[tuple[arb, fmpq_poly]]]:
    """The rational roots, and a ball around each other real root with its minimal polynomial."""
    rationals, others = [], []
    factors = [(polynomial, 1)] if polynomial.degree() == 1 else polynomial.factor()[1]
    for factor, _ in factors:
        if factor.degree() == 1:
            rationals.append(fraction(-factor[0] / factor[1]))
        else:
            roots: Any = factor.numer().complex_roots()  # the real ones are isolated, and exactly real
            others += [(z.real, factor) for z, _ in roots if z.imag.is_zero()]
    return rationals, others


def factorised(node: Node) -> tuple[Fraction, Factors] | None:
    """A rational and powers of irreducible factors, whose product is a node wherever that has a value.

    Each part that is not rational in its arguments counts as one more unknown, an atom. Equal factors of
    different nodes are one node.
    """
    if (ratio := _as_ratio(node)) is None:
        return None
    atoms, top, bottom = ratio
    (above, upper), (under, lower) = top.factor(), bottom.factor()
    powers = [*upper, *[(factor, -count) for factor, count in lower]]
    factors = tuple((_written(node.graph, atoms, factor.terms()), int(count)) for factor, count in powers)
    return fraction(above / under), factors


def with_square_factors(node: Node) -> Node | None:
    """An equal product of irreducible factors, if one of those above the line is repeated, or it is 0."""
    scale, factors = factorised(node) or (1, ())
    if scale and all(count < 2 for _, count in factors):
        return None
    return math.prod((factor**count for factor, count in factors), start=node.graph.number(scale))


def coefficients(node: Node) -> dict[Node, list[Node]]:
    """For each atom of a polynomial in atoms, the coefficients of its powers. Nothing for any other node."""
    if (ratio := _as_ratio(node)) is None or not ratio[2].is_constant() or len(ratio[0]) > _MOST_ATOMS:
        return {}
    atoms, terms = ratio[0], list((ratio[1] / ratio[2]).terms())
    return {
        atom: [
            _written(node.graph, atoms, [((*p[:i], 0, *p[i + 1 :]), c) for p, c in terms if p[i] == k])
            for k in range(degree + 1)
        ]
        for i, (atom, degree) in enumerate(zip(atoms, ratio[1].degrees(), strict=True))
        if degree > 0
    }


def _written(graph: Graph, atoms: list[Node], terms: Iterable[tuple[Any, Any]]) -> Node:
    products = [
        math.prod(
            (x ** int(e) for x, e in zip(atoms, powers, strict=True) if e), start=graph.number(fraction(c))
        )
        for powers, c in terms
    ]
    return sum(products, graph.zero)


def _as_ratio(node: Node) -> tuple[list[Node], fmpq_mpoly, fmpq_mpoly] | None:
    """The atoms of a node, and the node as a quotient of polynomials in them, if these are short."""
    parts = _rational_parts(node)
    atoms = [part for part in parts if part.number is None and not is_rational(part)]
    ring = fmpq_mpoly_ctx.get(("t", len(atoms)))
    one = ring.constant(1)
    ratios = {atom: (unknown, one) for atom, unknown in zip(atoms, ring.gens(), strict=True)}
    for part in parts:
        if part.number is not None:
            ratios[part] = ring.constant(rational(part.number)), one
        elif part not in ratios:
            (a, b), (c, d) = ratios[part.args[0]], ratios[part.args[-1]]
            n = int(part.args[-1].number or 0) if part.op == "pow" else 0
            if math.comb(len(a) + len(b) + abs(n), abs(n)) > 100 * _MOST_TERMS:
                return None
            if part.op in ("add", "sub"):
                top, bottom = a * d + c * b if part.op == "add" else a * d - c * b, b * d
            elif part.op == "pow":
                top, bottom = (a**n, b**n) if n >= 0 else (b**-n, a**-n)
            else:
                top, bottom = (
                    (-a, b) if part.op == "neg" else (a * c, b * d) if part.op == "mul" else (a * d, b * c)
                )
            degree = max(top.total_degree(), bottom.total_degree())
            if len(top) + len(bottom) > _MOST_TERMS or degree > HIGHEST_DEGREE or bottom.is_zero():
                return None
            common = top.gcd(bottom)
            ratios[part] = top / common, bottom / common
    return atoms, *ratios[node]


def is_rational(node: Node) -> bool:
    """Whether an operation is a rational function of its arguments, of a modest degree."""
    return node.op in ("add", "sub", "neg", "mul", "div") or (
        node.op == "pow" and node.args[1].number in range(-32, 33)
    )


def _rational_parts(node: Node) -> list[Node]:
    """The parts of a node, down to the first that are not rational in their arguments."""
    reached = {node}
    for part in reversed(topological_order([node])):
        if part in reached and is_rational(part):
            reached.update(part.args)
    return sorted(reached, key=lambda part: part.index)
