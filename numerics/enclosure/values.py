"""The value of an expression at a point."""

import numbers
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from ...theory import notation
from ...theory.errors import InputError
from ...theory.floats import is_float
from ...theory.printable import printable
from ...theory.terms.tree import Expr, num
from ..deadline import checkpoint
from . import intervals as iv
from .balls import MAX_BITS, arb, fraction, precision
from .errors import ToleranceError, TooLarge, Undefined
from .graph import Graph, Node
from .number import DEFAULT_BITS, Enclosure
from .program import on_intervals

_MOST_BITS = 1 << 20  # past this, one call of Arb keeps Ctrl-C waiting
_SPARE_BITS = 4096  # the most precision that is spent against cancellation, which may be total


def as_expression(source: Any, names: Sequence[str] | None = None) -> Expr:
    """Text, a SymPy object or a number as a tree. A float is read by its shortest decimal."""
    if isinstance(source, Expr):
        return source
    if isinstance(source, Fraction) or type(source) is int:
        return num(source)
    if is_float(source) or hasattr(source, "dtype"):
        return num(notation.read_number(source))
    return notation.read_expression(source, names)


def enclose(source: Any, at: Mapping[str, Any] | None = None, bits: int = DEFAULT_BITS) -> Enclosure:
    """The value of an expression, to about ``bits`` significant bits, and exact where it is plainly rational.

    The values in ``at`` are numbers, constant expressions or enclosures. A formula gives 1 or 0.

    >>> enclose("sqrt(x) + log(8)/log(2)", at={"x": "9/4"}).lo
    Fraction(9, 2)
    >>> enclose("exp(1)").decimal(20)
    '2.7182818284590452354'
    """
    if at is not None and not isinstance(at, Mapping):
        raise InputError('the values come as a mapping from names, like {"x": "1/3"}')
    if not (isinstance(bits, numbers.Integral) and 2 <= bits <= _MOST_BITS):
        raise InputError(f"the precision must be from 2 to {_MOST_BITS} bits, not {printable(bits)}")
    at = dict(at or {})
    if not isinstance(source, Expr):
        at = {notation.canonical_name(name): value for name, value in at.items()}
    expr = as_expression(source, list(at))
    at = {name: value for name, value in at.items() if name in expr.variables}
    if any(len(symbol.assumptions0) > 1 for symbol in getattr(source, "free_symbols", ())):
        notation.check_assumptions(source, {name: _around(value) for name, value in at.items()})
    wide = {name: value for name, value in at.items() if isinstance(value, Enclosure) and not value.exact}
    graph = Graph(list(wide))
    values = {
        name: graph.read(as_expression(value.lo if isinstance(value, Enclosure) else value, ()))
        for name, value in at.items()
        if name not in wide
    }
    try:
        return enclose_node(graph.read(expr, values), list(wide.values()), bits)
    except Undefined:
        place = ", ".join(f"{name} = {printable(value)}" for name, value in at.items())
        raise Undefined(f"{expr} has no real value" + (f" at {place}" if at else "")) from None


def _around(value: Any) -> notation.Domain:
    """A narrow domain that holds a value."""
    known = value if isinstance(value, Enclosure) else enclose(value)
    return notation.Domain(
        num(known.lo), num(known.hi), False, False, known.exact and known.lo.denominator == 1
    )


def enclose_node(node: Node, inputs: Sequence[Enclosure] = (), bits: int = DEFAULT_BITS) -> Enclosure:
    """The value of a node, with more and more precision until that no longer helps."""
    if node.number is not None:
        return Enclosure(node.number, node.number)
    extra, last_width = 16, iv.INF
    while True:
        checkpoint()
        with precision(bits + extra):
            program = on_intervals(node)
            values = program.run([iv.span(x.lo, x.hi) for x in inputs])
            lo, hi, flags = values[program.outputs[0]]
            if flags & iv.EMPTY:
                raise Undefined("the expression has no real value")
            if lo > arb(2) ** MAX_BITS or hi < -(arb(2) ** MAX_BITS):
                fraction(lo if lo > 0 else hi)  # raises TooLarge
            width = (hi - lo).upper()
            settled = (lo.is_finite() and width <= abs(lo) * arb(2) ** -bits) or (
                len(inputs) > 0 and width.is_finite() and 2 * width > last_width
            )
            if settled and not flags & iv.DOUBT:
                return Enclosure.between(lo, hi)
            if extra >= _SPARE_BITS and extra >= min(2 * _largest_exponent(values), MAX_BITS // 8):
                if flags & iv.DOUBT:
                    raise ToleranceError("cannot tell whether the expression has a real value")
                if not width.is_finite():
                    raise TooLarge("the value, or a part of it, is too large to enclose")
                return Enclosure.between(lo, hi)
        extra, last_width = 4 * extra, width


def _largest_exponent(values: Sequence[iv.Interval | None]) -> int:
    """How many bits can cancel between the parts of an expression."""
    sizes = [x[1].man_exp() for x in values if x is not None and x[1].is_finite()]
    return max((abs(int(exponent) + mantissa.bit_length()) for mantissa, exponent in sizes), default=0)
