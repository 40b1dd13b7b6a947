"""The maximum and the minimum of an expression on a box."""

import math
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from flint import arb

from ....theory import notation
from ....theory.errors import InputError
from ....theory.notation.domains import Domain
from ....theory.terms.tree import Expr, call, var
from ..algebra.folding import FoldingGraph
from ..algebra.replacement import replaced
from ..arithmetic import intervals as iv
from ..arithmetic.balls import precision
from ..arithmetic.graph import Node
from ..arithmetic.program import on_intervals
from ..errors import ToleranceError, Undefined
from ..evaluation import as_expression
from ..number import DEFAULT_BITS, Extremum, ball, enclose_node
from ..regularity.definedness import require_defined
from ..tolerance import Tolerance
from ..variable_boxes import Region, clamp, read_side
from .supremum import supremum

MOST_VARIABLES = 256
_FAR = arb(1 << 256)


def maximum(
    source: Any, over: Mapping[Any, Any] | None = None, tol: Any = None, *, rtol: Any = None
) -> Extremum:
    """Enclose the supremum of an expression to a width of ``tol`` (1e-12), or ``rtol`` times the value.

    Raises :class:`Undefined` or :class:`Unbounded` where there is none, and :class:`ToleranceError`, with
    the best enclosure found, when the budget of work runs out.

    >>> top = maximum("x*(1 - x)", over={"x": "[0, 1]"})
    >>> top, top.at
    (Extremum(1/4), {'x': Fraction(1, 2)})
    >>> maximum("x*exp(-x)", over={"x": "[0, oo)"}).decimal(10)
    '0.3678794412'
    """
    return _extremum(source, over, Tolerance.read(tol, rtol), 1)


def minimum(
    source: Any, over: Mapping[Any, Any] | None = None, tol: Any = None, *, rtol: Any = None
) -> Extremum:
    """Enclose the infimum of an expression, as :func:`maximum` does the supremum."""
    return _extremum(source, over, Tolerance.read(tol, rtol), -1)


def _extremum(source: Any, over: Mapping[Any, Any] | None, tolerance: Tolerance, sign: int) -> Extremum:
    expr, domains = read_problem(source, over)
    box, coordinates = _straightened(domains)
    node, region = on_region(expr, box, coordinates)
    best = supremum([(node * sign, region)], tolerance)
    at = {name: _coordinate(node.graph.read(x), region, best.at) for name, x in coordinates.items()}
    best = Extremum(best.lo, best.hi, {**best.at, **at})
    return tolerance.demand(best if sign > 0 else -best, "the maximum" if sign > 0 else "the minimum")


def read_problem(source: Any, over: Mapping[Any, Any] | None) -> tuple[Expr, dict[str, Domain]]:
    """A user's expression, and the domains of its variables."""
    domains = notation.read_domains(over)
    if len(domains) > MOST_VARIABLES:
        raise InputError(f"at most {MOST_VARIABLES} variables can be declared")
    expr = as_expression(source, list(domains))
    if expr.is_formula:
        raise InputError(f"{expr} is true or false, and a number is needed here")
    if hasattr(source, "free_symbols"):
        notation.check_assumptions(source, domains)
    return expr, domains


def on_region(
    expr: Expr, domains: Mapping[str, Domain], coordinates: Mapping[str, Expr] | None = None
) -> tuple[Node, Region]:
    """The node and region of an expression on a box, once it is shown to have a value throughout.

    ``coordinates`` gives some of the expression's variables in terms of those of the box.
    """
    graph = FoldingGraph(list(domains))
    region = tuple(read_side(graph, name, domain) for name, domain in domains.items())
    fixed = {name: side.lo for name, side in zip(domains, region, strict=True) if side.lo and side.is_point}
    values = {name: graph.read((coordinates or {}).get(name, var(name)), fixed) for name in domains}
    node = graph.read(expr, values)
    require_defined(node, region, shown=list(values.values()))
    return node, region


def _straightened(domains: dict[str, Domain]) -> tuple[dict[str, Domain], dict[str, Expr]]:
    """A box, and in terms of it each variable whose ends mention earlier ones."""
    box: dict[str, Domain] = {}
    coordinates: dict[str, Expr] = {}
    for name, domain in domains.items():
        if not any(end and end.variables for end in (domain.lo, domain.hi)):
            box[name] = domain
            continue
        if domain.integer:
            raise InputError(f"the ends of the integer variable {name} must be constants")
        lo, hi = (end and end.substitute(coordinates) for end in (domain.lo, domain.hi))
        _require_room(box, coordinates, name, domain)
        if lo and hi:
            coordinates[name] = lo + var(name) * (hi - lo)
            box[name] = Domain(notation.num(0), notation.num(1), domain.lo_open, domain.hi_open)
        elif end := lo or hi:
            coordinates[name] = end + var(name) if lo else end - var(name)
            box[name] = Domain(notation.num(0), None, domain.lo_open if lo else domain.hi_open)
    return box, coordinates


def _require_room(box: dict[str, Domain], coordinates: dict[str, Expr], name: str, domain: Domain) -> None:
    """The domain of a variable must have ends, and not be empty, for all values of those before it."""
    lo, hi = domain.lo, domain.hi
    test = call("log" if domain.lo_open or domain.hi_open else "sqrt", hi - lo) if lo and hi else lo or hi
    assert test is not None
    try:
        on_region(test, box, coordinates)
    except (Undefined, ToleranceError) as error:
        raise InputError(
            f"the domain {domain} of {name} may be empty or undefined for some values of earlier variables"
        ) from error


def _coordinate(formula: Node, region: Region, at: Mapping[str, Fraction | float]) -> Fraction | float:
    """A coordinate at a place in the box. If that is only approached, a point very near it serves."""
    graph, place = formula.graph, [at[name] for name in formula.graph.names]
    known = {
        v: graph.number(x) for v, x in zip(graph.variables, place, strict=True) if isinstance(x, Fraction)
    }
    with suppress(InputError, ToleranceError):
        if not (value := replaced(formula, known)).mask:
            return enclose_node(value).mid
    with precision(DEFAULT_BITS):
        point = [(ball(x) if isinstance(x, Fraction) else _FAR if x > 0 else -_FAR).mid() for x in place]
        inside = [clamp(x, side.hulls()[1]) for x, side in zip(point, region, strict=True)]
    with precision(16 * DEFAULT_BITS):  # enough for what cancels so near an end
        lo, hi, _ = on_intervals(formula)([iv.WHOLE if x is None else iv.around(x) for x in inside])
        middle = ((lo + hi) / 2).mid()
    return Fraction(float(middle)) if abs(middle) < 2**64 else -math.inf if hi < 0 else math.inf
