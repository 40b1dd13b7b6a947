"""Sup norms, and Lipschitz and Hoelder seminorms, of functions of one variable."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from ....theory import notation
from ....theory.errors import InputError
from ....theory.notation.domains import Domain
from ....theory.terms.tree import num
from ..arithmetic.graph import Node
from ..errors import ToleranceError, Unbounded, Undefined
from ..evaluation import as_expression, as_term
from ..extrema.maxima import on_region, read_problem
from ..extrema.supremum import supremum
from ..number import Enclosure, Extremum
from ..regularity.continuity import continuous_pieces
from ..regularity.definedness import require_defined
from ..regularity.singularities import slopes_by_piece
from ..tolerance import Tolerance
from ..variable_boxes import Side
from .hoelder import as_power, hoelder


def sup_norm_of(source: Any, name: str, lo: Any, hi: Any, tol: Any = None, *, rtol: Any = None) -> Enclosure:
    """The largest absolute value on [lo, hi]. The ends are numbers, constant expressions or enclosures.

    >>> sup_norm_of("u^3 - u^2", "u", -1, 1)
    Extremum(2)
    """
    tolerance = Tolerance.read(tol, rtol)

    def solve(node: Node, side: Side) -> Extremum:
        return supremum([(node, (side,)), (-node, (side,))], tolerance)

    return _on_interval(source, {name: (lo, hi)}, solve, tolerance, "the sup norm")


def seminorm(
    source: Any, over: Mapping[Any, Any], beta: Any = 1, tol: Any = None, *, rtol: Any = None
) -> Enclosure:
    """The supremum of ``|f(x) - f(y)| / |x - y|^beta`` on an interval, for a beta in (0, 1].

    The interval may be a pair of ends, which may be enclosures. A function outside the class raises
    :class:`Unbounded`.

    >>> seminorm("sin(3*u)", {"u": "[-1, 1]"})
    Enclosure(3)
    >>> seminorm("2*abs(u - 1/4)^(1/2) + 1", {"u": "[-1, 1]"}, beta="1/2")
    Enclosure(2)
    """
    exponent, tolerance = notation.read_number(beta), Tolerance.read(tol, rtol)
    if not 0 < exponent <= 1:
        raise InputError(f"the Hoelder exponent must be in (0, 1], not {exponent}")
    kind = "Lipschitz" if exponent == 1 else f"Hoelder with exponent {exponent}"

    def solve(node: Node, side: Side) -> Enclosure:
        if side.is_point or not node.mask:
            return Enclosure.of(0)
        try:
            parts = continuous_pieces(node, side)
            if exponent == 1:
                found = _lipschitz(parts, tolerance)
            else:
                cap = _across_pieces(node, side, exponent, tolerance) if len(parts) > 1 else None
                found = hoelder(parts, exponent, tolerance, cap)
        except Unbounded as error:
            raise Unbounded(f"{as_term(node)} is not {kind}: {error}") from None
        return Enclosure(found.lo, found.hi)

    return _on_interval(source, over, solve, tolerance, "the seminorm")


def _on_interval(
    source: Any,
    over: Mapping[Any, Any],
    solve: Callable[[Node, Side], Enclosure],
    tolerance: Tolerance,
    what: str,
) -> Enclosure:
    """A quantity that grows with the interval, whose ends may be known only within enclosures."""
    if not isinstance(over, Mapping) or len(over) != 1:
        raise InputError('a norm or a seminorm is taken over one variable, like {"u": "[-1, 1]"}')
    ((name, domain),) = over.items()

    def on(domain: Any) -> Enclosure:
        expr, domains = read_problem(source, {name: domain})
        if any(each.integer for each in domains.values()):
            raise InputError("a norm or a seminorm is taken over an interval of reals")
        node, (side,) = on_region(expr, domains)
        return solve(node, side)

    if not isinstance(domain, tuple | list) or len(domain) != 2:
        return tolerance.demand(on(domain), what)
    lo, hi = (
        (num(x.lo), num(x.hi)) if isinstance(x, Enclosure) else (as_expression(x, ()),) * 2 for x in domain
    )
    if (lo[0], hi[0]) == (lo[1], hi[1]):
        return tolerance.demand(on(Domain(lo[0], hi[0])), what)
    # Only the inner interval is certainly in the domain, so only there can the function be refused.
    inner = on(Domain(lo[1], hi[0])) if Enclosure.of(hi[0] - lo[1]).lo >= 0 else Enclosure.of(0)
    try:
        outer = on(Domain(lo[0], hi[1]))
    except (Undefined, Unbounded) as error:
        raise ToleranceError(
            f"the ends are not known closely enough: between their bounds, {error}"
        ) from None
    found = Enclosure(inner.lo, outer.hi)
    return found if tolerance.allows(inner) and tolerance.allows(outer) else tolerance.demand(found, what)


def _lipschitz(parts: list[tuple[Node, Side]], tolerance: Tolerance) -> Enclosure:
    """The largest slope of any piece."""
    slopes = [pair for part in parts for pair in slopes_by_piece(*part)]
    problems = [(signed, (side,)) for slope, side in slopes for signed in (slope, -slope)]
    try:
        for slope, side in slopes:  # a stretch on which its formula fails would go unseen
            require_defined(slope, (side,), almost=True)
        return supremum(problems, tolerance)
    except Unbounded as error:
        raise Unbounded(str(error).replace("the expression", "its slope")) from None
    except Undefined as error:
        raise ToleranceError(str(error).replace("the expression", "the formula for the slope")) from None


def _across_pieces(node: Node, side: Side, beta: Fraction, tolerance: Tolerance) -> Fraction | None:
    """A bound for a power of a Lipschitz function, which the rules for its separate pieces would miss."""
    if power := as_power(node, beta):
        with suppress(InputError, ToleranceError):
            slope = _lipschitz(continuous_pieces(power[1], side), tolerance / 64).hi
            return tolerance.enclose(power[0] * node.graph.number(slope) ** beta).hi
    return None
