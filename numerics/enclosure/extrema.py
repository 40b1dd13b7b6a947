"""The maximum and the minimum of an expression on a box."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from ...theory import notation
from ...theory.errors import InputError
from ...theory.notation.domains import Domain
from ...theory.terms.tree import Expr, var
from .definedness import require_defined
from .errors import ToleranceError, Undefined
from .graph import Graph, Node
from .number import Extremum
from .regions import Region, read_side
from .supremum import supremum
from .tolerance import Tolerance
from .values import as_expression, enclose

MOST_VARIABLES = 256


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
    try:
        node, region = on_region(expr.substitute(coordinates), box)
        best = supremum([(node * sign, region)], tolerance)
    except Undefined as error:
        if not coordinates:
            raise
        where = f" at {_named(_mapped(error.at, coordinates))}" if error.at else " somewhere on the domain"
        raise Undefined(f"the expression has no real value{where}") from None
    best = Extremum(best.lo, best.hi, _mapped(best.at, coordinates))
    return tolerance.demand(best if sign > 0 else -best, "the maximum" if sign > 0 else "the minimum")


def read_problem(source: Any, over: Mapping[Any, Any] | None) -> tuple[Expr, dict[str, Domain]]:
    """A user's expression, and the domains of its variables."""
    domains = notation.read_over(over)
    if len(domains) > MOST_VARIABLES:
        raise InputError(f"at most {MOST_VARIABLES} variables can be declared")
    expr = as_expression(source, list(domains))
    if expr.is_formula:
        raise InputError(f"{expr} is true or false, and a number is needed here")
    if hasattr(source, "free_symbols"):
        notation.check_assumptions(source, domains)
    return expr, domains


def on_region(expr: Expr, domains: Mapping[str, Domain]) -> tuple[Node, Region]:
    """The node and region of an expression on a box. Raises if it is found to be undefined there."""
    graph = Graph(list(domains))
    region = tuple(read_side(graph, name, domain) for name, domain in domains.items())
    fixed = {name: side.lo for name, side in zip(domains, region, strict=True) if side.lo and side.is_point}
    node = graph.read(expr, fixed)
    require_defined(node, region)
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
        if lo and hi:
            _require_room(hi - lo, box, name, domain)
            coordinates[name] = lo + var(name) * (hi - lo)
            box[name] = Domain(notation.num(0), notation.num(1), domain.lo_open, domain.hi_open)
        elif end := lo or hi:
            coordinates[name] = end + var(name) if lo else end - var(name)
            box[name] = Domain(notation.num(0), None, domain.lo_open if lo else domain.hi_open)
    return box, coordinates


def _require_room(length: Expr, box: dict[str, Domain], name: str, domain: Domain) -> None:
    """The domain of a variable must not be empty for any values of those before it."""
    try:
        if domain.lo_open or domain.hi_open:
            on_region(1 / length, box)
        if minimum(length, box).lo >= 0:
            return
    except (InputError, ToleranceError):
        pass
    raise InputError(f"the domain {domain} of {name} may be empty for some values of the variables before it")


def _mapped(at: Mapping[str, Any], coordinates: Mapping[str, Expr]) -> dict[str, Fraction | float]:
    place = dict(at)
    for name, expr in coordinates.items():
        finite = all(isinstance(at.get(other), Fraction) for other in expr.variables)
        place[name] = enclose(expr, at).mid if finite else math.inf
    return place


def _named(at: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in at.items())
