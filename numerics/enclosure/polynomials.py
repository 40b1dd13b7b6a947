"""Nodes that are polynomials in one variable with rational coefficients, and their real roots."""

from fractions import Fraction

from . import exact
from .balls import MAX_BITS, arb, fmpq_poly, fraction, rational
from .graph import Node, below
from .operations import OPERATIONS

HIGHEST_DEGREE = 256


class Polynomials(dict[Node, fmpq_poly | None]):
    """Each node as a polynomial in one variable, or None if it is not one of modest size."""

    def __init__(self, variable: Node) -> None:
        super().__init__({variable: fmpq_poly([0, 1])})

    def __missing__(self, node: Node) -> fmpq_poly | None:
        fresh = [node] if all(arg in self for arg in node.args) else below([node])
        for part in fresh:
            if part not in self:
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
            return result if result.degree() <= HIGHEST_DEGREE else None  # pyright: ignore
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
            others += [(z.real, factor) for z, _ in factor.numer().complex_roots() if z.imag.is_zero()]
    return rationals, others
