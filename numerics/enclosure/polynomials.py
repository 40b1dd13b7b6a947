"""Nodes that are polynomials with rational coefficients: their real roots and their factors."""

import math
from fractions import Fraction
from typing import Any

from . import exact
from .balls import MAX_BITS, arb, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly, fraction, rational
from .graph import Node, below
from .operations import OPERATIONS

HIGHEST_DEGREE = 256
_MOST_TERMS = 2000


class Polynomials(dict[Node, fmpq_poly | None]):
    """Each node as a polynomial in one variable, or None if it is not one of modest size."""

    def __init__(self, variable: Node) -> None:
        super().__init__({variable: fmpq_poly([0, 1])})

    def __missing__(self, node: Node) -> fmpq_poly | None:
        for part in below([node], self):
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
            height = max((exact.bits(fraction(c)) for c in args[0].coeffs()), default=0)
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


def with_square_factors(node: Node) -> Node | None:
    """An equal product of irreducible factors, if one of those above the line is repeated, or it is 0.

    Each part that is not rational in its arguments counts as one more unknown.
    """
    graph, parts = node.graph, _rational_parts(node)
    atoms = [part for part in parts if part.number is None and not _is_rational(part)]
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
            if len(top) + len(bottom) > _MOST_TERMS or bottom.is_zero():
                return None
            common = top.gcd(bottom)
            ratios[part] = top / common, bottom / common

    def product(polynomial: fmpq_mpoly) -> Node:
        scale, factors = polynomial.factor()
        result = graph.number(fraction(scale))
        for factor, count in factors:
            terms = [
                math.prod(
                    (x ** int(e) for x, e in zip(atoms, powers, strict=True)), start=graph.number(fraction(c))
                )
                for powers, c in factor.terms()
            ]
            result *= sum(terms, graph.zero) ** int(count)
        return result

    top, bottom = ratios[node]
    if top.is_zero() or any(count > 1 for _, count in top.factor_squarefree()[1]):
        return product(top) / product(bottom)
    return None


def _is_rational(node: Node) -> bool:
    return node.op in ("add", "sub", "neg", "mul", "div") or (
        node.op == "pow" and node.args[1].number in range(-32, 33)
    )


def _rational_parts(node: Node) -> list[Node]:
    """The parts of a node, down to the first that are not rational in their arguments."""
    reached = {node}
    for part in reversed(below([node])):
        if part in reached and _is_rational(part):
            reached.update(part.args)
    return sorted(reached, key=lambda part: part.index)
