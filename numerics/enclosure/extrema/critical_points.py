"""The maximum of a polynomial in one variable, from the roots of its derivative."""

from flint import arb_poly

from ..algebra.polynomials import Polynomials, real_roots
from ..algebra.rationals import rational
from ..arithmetic.balls import precision
from ..arithmetic.graph import Node
from ..errors import Unbounded
from ..number import Enclosure, Extremum, enclose_node, largest
from ..tolerance import Tolerance
from ..variable_boxes import Region, pinned, place_of


def of_polynomial(node: Node, region: Region, tolerance: Tolerance, degree: float) -> Extremum | None:
    """The largest of the values at the ends and the critical points. It is exact if it is rational."""
    (axis,) = node.axes
    graph, side = node.graph, region[axis]
    polynomial = Polynomials(graph.variables[axis])[node]
    if polynomial is None or side.integer or polynomial.degree() > degree:
        return None
    for end, sign in ((side.lo, (-1) ** polynomial.degree()), (side.hi, 1)):
        if end is None and polynomial.degree() > 0 and sign * polynomial.leading_coefficient() > 0:
            raise Unbounded(f"the expression is unbounded in {graph.names[axis]}")
    height = max((abs(c.p).bit_length() for c in polynomial.coeffs()), default=0)
    bits = 2 * tolerance.bits + height + 4 * max(polynomial.degree(), 0)
    lo, hi = (None if end is None else enclose_node(end, bits=bits) for end in (side.lo, side.hi))
    candidates: list[tuple[Enclosure, Enclosure]] = []
    for end, x in ((side.lo, lo), (side.hi, hi)):
        if end and x is not None:
            value = polynomial(rational(x.lo)) if x.exact else pinned(node, region, axis, end)[0]
            candidates.append(
                (tolerance.enclose(value) if isinstance(value, Node) else Enclosure.of(value), x)
            )
    with precision(bits):
        rationals, others = real_roots(polynomial.derivative()) if polynomial.degree() > 1 else ([], [])
        critical = [(Enclosure.of(polynomial(rational(x))), Enclosure.of(x)) for x in rationals]
        for root, factor in others:
            rest = polynomial % factor
            value = rest[0] if rest.degree() < 1 else arb_poly(rest.coeffs())(root)
            critical.append((Enclosure.of(value), Enclosure.of(root)))
        anywhere = place_of(node, region, {})
    for value, x in critical:
        if any(end is not None and not (x.exact and end.exact) and x.overlaps(end) for end in (lo, hi)):
            return None
        if (lo is None or x > lo) and (hi is None or x < hi):
            candidates.append((value, x))
    if not candidates:
        candidates.append((Enclosure.of(polynomial[0]), Enclosure.of(0)))
    best = largest([Extremum(v.lo, v.hi, anywhere | {graph.names[axis]: x.mid}) for v, x in candidates])
    return best if tolerance.allows(best) else None
