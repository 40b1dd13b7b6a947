"""Sup norms, and Lipschitz and Hoelder seminorms, of functions of one variable."""

from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from ...theory import notation
from ...theory.errors import InputError
from ...theory.notation.domains import Domain
from ...theory.terms.tree import num
from ..deadline import checkpoint
from . import branches
from . import intervals as iv
from .balls import precision
from .errors import ToleranceError, Unbounded, Undefined
from .extrema import on_region, read_problem
from .graph import Node, below
from .hoelder import as_power, hoelder
from .number import Enclosure, Extremum
from .objective import Family
from .pieces import pieces
from .reductions import past_edges
from .regions import Side, cut_point, halves
from .singularities import slopes_by_piece
from .supremum import supremum
from .tails import Tail, near_end, tail_start
from .tolerance import Tolerance
from .values import as_expression, enclose_node

_DEEPEST = 30
_MOST_BOXES = 4000


def sup_norm_of(source: Any, name: str, lo: Any, hi: Any, tol: Any = None, *, rtol: Any = None) -> Enclosure:
    """The largest absolute value on [lo, hi]. The ends are numbers, constant expressions or enclosures.

    >>> sup_norm_of("u^3 - u^2", "u", -1, 1)
    Extremum(2)
    """
    tolerance = Tolerance.read(tol, rtol)

    def solve(node: Node, side: Side) -> Extremum:
        return tolerance.demand(supremum([(node, (side,)), (-node, (side,))], tolerance), "the sup norm")

    return _on_interval(source, {name: (lo, hi)}, solve)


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
            parts = _continuous_pieces(node, side)
            if exponent == 1:
                found = _lipschitz(parts, tolerance)
            else:
                cap = _across_pieces(node, side, exponent, tolerance) if len(parts) > 1 else None
                found = hoelder(parts, exponent, tolerance, cap)
        except Unbounded as error:
            raise Unbounded(f"{node.graph.write(node)} is not {kind}: {error}") from None
        return tolerance.demand(Enclosure(found.lo, found.hi), "the seminorm")

    return _on_interval(source, over, solve)


def _on_interval(source: Any, over: Mapping[Any, Any], solve: Callable[[Node, Side], Enclosure]) -> Enclosure:
    """A quantity that grows with the interval, whose ends may be known only within enclosures."""
    if not isinstance(over, Mapping) or len(over) != 1:
        raise InputError('a norm or a seminorm is taken over one variable, like {"u": "[-1, 1]"}')
    ((name, domain),) = over.items()

    def on(domain: Any) -> Enclosure:
        expr, domains = read_problem(source, {name: domain})
        node, (side,) = on_region(expr, domains)
        if side.integer:
            raise InputError("a norm or a seminorm is taken over an interval of reals")
        return solve(node, side)

    if not isinstance(domain, tuple | list) or len(domain) != 2:
        return on(domain)
    lo, hi = (
        (num(x.lo), num(x.hi)) if isinstance(x, Enclosure) else (as_expression(x, ()),) * 2 for x in domain
    )
    outer = on(Domain(lo[0], hi[1]))
    if (lo[0], hi[0]) == (lo[1], hi[1]):
        return outer
    has_inner = Enclosure.of(hi[0] - lo[1]).lo >= 0
    return Enclosure(on(Domain(lo[1], hi[0])).lo if has_inner else Fraction(0), outer.hi)


def _continuous_pieces(node: Node, side: Side) -> list[tuple[Node, Side]]:
    """The intervals between rational jumps, once it is shown that the formulas meet there."""
    found = list(pieces(node, 0, side, branches.JUMPS))
    for index, (formula, piece) in enumerate(found):
        if piece.is_point:
            for neighbour, upper in ((index - 1, True), (index + 1, False)):
                if 0 <= neighbour < len(found):
                    _require_limit(*found[neighbour], upper, formula)
        else:
            _require_no_jumps(formula, piece)
            _require_no_holes(formula, piece)
    return [(formula, piece) for formula, piece in found if not piece.is_point]


def _require_limit(formula: Node, piece: Side, upper: bool, value: Node) -> None:
    graph, end = formula.graph, piece.hi if upper else piece.lo
    assert end is not None
    try:
        gap = enclose_node(graph.replace(formula, {graph.variables[0]: end}) - value)
    except Undefined:
        with precision(128):
            lo, hi, _ = near_end(graph, piece, upper).limit(formula - value)
            gap = Enclosure.between(min(max(lo, iv.NEG_ONE), iv.ONE), max(min(hi, iv.ONE), iv.NEG_ONE))
    place = f"{graph.names[0]} = {graph.write(end)}"
    if 0 not in gap:
        raise Unbounded(f"it jumps at {place}")
    if not gap.exact:
        raise ToleranceError(f"cannot tell whether the function is continuous at {place}")


def _require_no_jumps(formula: Node, piece: Side) -> None:
    """Steps at irrational places, and ``0^x``, are left in a piece. None of them may act there."""
    with precision(128):
        objective = Family()[formula]
        pending = [(piece.hulls()[0], 0)]
        while pending:
            checkpoint()
            side, depth = pending.pop()
            whole, values = objective.evaluate([side])
            range_of = objective.ranges(values)
            steps = [part for part in below([formula]) if part.op in branches.JUMPS or part.op == "pow"]
            if whole[2] & iv.JUMP and any(_jumps_itself(part, range_of) for part in steps):
                if depth > _DEEPEST or not (pair := halves(side)):
                    raise InputError(
                        f"{formula.graph.write(formula)} jumps, or cannot be shown to be continuous, "
                        f"near {formula.graph.names[0]} = {float(cut_point(side)):.6g}"
                    )
                pending += [(half, depth + 1) for half in pair]


def _require_no_holes(formula: Node, piece: Side) -> None:
    """Slopes miss a jump at a point with no value, as in ``atan(cos(x)/(1 - sin(x)))``."""
    node, variable = past_edges(formula), formula.graph.variables[0]
    with precision(128):
        objective, pending = Family()[node], deque([piece.hulls()[0]])

        def on_tail(side: iv.Interval, end: Node | None, upper: bool) -> bool:
            start = tail_start(side, end, upper) if side[2] & (iv.OPEN_HI if upper else iv.OPEN_LO) else None
            return start is not None and Tail(variable, end, upper, [side], start, 6).is_defined(node)

        for _ in range(_MOST_BOXES):
            checkpoint()
            side = pending.popleft()
            if objective.evaluate([side])[0][2] & iv.DOUBT and not (
                on_tail(side, piece.lo, False) or on_tail(side, piece.hi, True)
            ):
                pending += halves(side) or [side]
            if not pending:
                return
        place = f"{formula.graph.names[0]} = {float(cut_point(pending[0])):.6g}"
    raise ToleranceError(f"cannot tell whether the function has a value, and is continuous, near {place}")


def _jumps_itself(part: Node, range_of: branches.Ranges) -> bool:
    if part.op == "pow":
        return bool(part.args[1].mask) and not any(iv.is_positive(range_of(arg)) for arg in part.args)
    return range_of(part)[0] != range_of(part)[1]


def _lipschitz(parts: list[tuple[Node, Side]], tolerance: Tolerance) -> Enclosure:
    """The largest slope of any piece."""
    slopes = [pair for part in parts for pair in slopes_by_piece(*part)]
    problems = [(signed, (side,)) for slope, side in slopes for signed in (slope, -slope)]
    try:
        return supremum(problems, tolerance)
    except Unbounded as error:
        raise Unbounded(str(error).replace("the expression", "its slope")) from None
    except Undefined as error:
        raise ToleranceError(str(error).replace("the expression", "the formula for the slope")) from None


def _across_pieces(node: Node, side: Side, beta: Fraction, tolerance: Tolerance) -> Fraction | None:
    """A bound for a power of a Lipschitz function, which the rules for its separate pieces would miss."""
    if power := as_power(node, beta):
        with suppress(InputError, ToleranceError):
            slope = _lipschitz(_continuous_pieces(power[1], side), tolerance / 64).hi
            return tolerance.enclose(power[0] * node.graph.number(slope) ** beta).hi
    return None
