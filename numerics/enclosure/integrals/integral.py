"""The integral of an expression in one variable."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from ....theory.errors import InputError
from ..algebra.bounds import constant_ball
from ..algebra.folding import FoldingGraph
from ..algebra.pieces import pieces
from ..algebra.polynomials import Polynomials
from ..algebra.rationals import rational
from ..arithmetic.balls import current_bits, fraction
from ..arithmetic.graph import Node, topological_order
from ..arithmetic.intervals import ROUGH
from ..arithmetic.program import constant_range
from ..asymptotics.tails import near_end
from ..errors import ToleranceError
from ..extrema.maxima import read_problem
from ..number import Enclosure
from ..objective import Family
from ..regularity.definedness import require_defined
from ..regularity.singularities import between_singularities
from ..tolerance import NeedsPrecision, Tolerance
from ..variable_boxes import Side, cut_point, read_side
from .oscillation import by_parts
from .quadrature import Cell, End, EndCell, cell, end_cell
from .refinement import refined

BUDGET = 60_000
"""The most cells that one integral splits."""


def integral(source: Any, over: Mapping[Any, Any], tol: Any = None, *, rtol: Any = None) -> Enclosure:
    """Enclose an integral to a width of ``tol`` (1e-12), or ``rtol`` times the value.

    The integrand may be undefined at isolated points, where the integral is improper. Raises
    :class:`Unbounded` if it diverges, and :class:`ToleranceError` when the budget of work runs out.

    >>> integral("abs(x - 1/3)", over={"x": "[0, 1]"})
    Enclosure(5/18)
    >>> integral("log(x)^2*exp(-x)", over={"x": "(0, oo)"}).decimal(10)
    '1.978111991'
    """
    tolerance = Tolerance.read(tol, rtol)
    expr, domains = read_problem(source, over)
    if len(domains) != 1 or any(domain.integer for domain in domains.values()):
        raise InputError('an integral is taken over one real variable, like {"x": "[0, 1]"}')
    graph = FoldingGraph(list(domains))
    value = integral_of(graph.read(expr), read_side(graph, *domains.popitem()), tolerance, BUDGET)
    return tolerance.demand(value, "the integral")


def integral_of(node: Node, whole: Side, tolerance: Tolerance, budget: int) -> Enclosure:
    """The narrowest enclosure that is found, of the integral of a node in the one variable of its graph."""
    exact, parts = Fraction(0), []
    for formula, side in pieces(node, 0, whole):
        if (value := _exactly(formula, side)) is not None:
            exact += value
        else:
            require_defined(formula, (side,), almost=True)
            parts += [(formula, part) for part in between_singularities(formula, side)]
    if not parts:
        return Enclosure.of(exact)

    def cells() -> Iterator[Cell | EndCell]:
        family = Family()
        return (first for formula, side in parts for first in _first_cells(family, formula, side))

    if (total := refined(cells, exact, tolerance, budget)) is None:
        raise ToleranceError("no finite bound on the integral was found, and it may not exist")
    return total


def _exactly(node: Node, side: Side) -> Fraction | None:
    if side.is_point or node is node.graph.zero:
        return Fraction(0)
    polynomial = Polynomials(node.graph.variables[0])[node]
    lo, hi = (None if end is None else end.number for end in (side.lo, side.hi))
    if polynomial is None or lo is None or hi is None:
        return None
    return fraction(polynomial.integral()(rational(hi)) - polynomial.integral()(rational(lo)))


def _first_cells(family: Family, node: Node, side: Side) -> Iterator[Cell | EndCell]:
    """The cells on each side of a middle point."""
    objective, inner = family[node], side.hulls()[1]
    middle = cut_point(inner)
    if not inner[0] < middle < inner[1]:
        raise NeedsPrecision
    for end, upper in ((side.lo, False), (side.hi, True)):
        if end and not objective.evaluate([constant_range(end)])[0][2] & ROUGH:
            place = constant_ball(end)
            yield cell(objective, *((middle, place) if upper else (place, middle)))
        else:
            yield end_cell(objective, middle, End(end, upper, _by_parts_at(node, side, upper)))


def _by_parts_at(node: Node, side: Side, upper: bool) -> tuple[Node, Node, Node] | None:
    if not any(part.op in ("sin", "cos") for part in topological_order([node])):
        return None
    far = near_end(node.graph, side, upper)
    if any(monomial.exps for monomial, _ in far.expand(node)[:1]):
        return None  # the oscillation dies out fast enough as it is
    return by_parts(node, lambda angle: far.growth(far.expand(angle)) != 0, current_bits() // 8)
