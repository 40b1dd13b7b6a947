"""Into the arithmetic and out of it: input as a term, and a node as a term or as bounds on its value."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from flint import arb

from ...theory import notation
from ...theory.errors import InputError
from ...theory.floats import is_float
from ...theory.terms.tree import Expr, num, var
from ..deadline import checkpoint
from .arithmetic import intervals as iv
from .arithmetic.balls import MAX_BITS, fraction, precision
from .arithmetic.graph import Node, topological_order
from .arithmetic.program import on_intervals
from .errors import ToleranceError, TooLarge, Undefined

Ends = tuple[Fraction, Fraction]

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


def as_term(node: Node) -> Expr:
    """A node as an expression. At a kink, a slope is that of one side."""
    exprs: dict[Node, Expr] = {}
    for part in topological_order([node]):
        args = [exprs[arg] for arg in part.args]
        if part.number is not None:
            exprs[part] = num(part.number)
        elif part.op == "var":
            exprs[part] = var(node.graph.names[part.index])
        elif part.op == "switch":
            exprs[part] = Expr("piecewise", Expr("ge", args[0], num(0)), *args[1:])
        elif part.op == "piecewise":  # "and" and "or" were read as choices between truth values
            test = args[0] if args[0].is_formula else Expr("eq", args[0], num(1))
            branches = [Expr("piecewise", b, num(1), num(0)) if b.is_formula else b for b in args[1:]]
            exprs[part] = Expr("piecewise", test, *branches)
        elif part.op == "not" and not args[0].is_formula:
            exprs[part] = Expr("eq", args[0], num(0))
        elif part.op == "polygamma":
            raise InputError("the derivative of gamma, factorial or binomial has no closed form here")
        else:
            exprs[part] = Expr(part.op, *args)
    return exprs[node]


def name_of_end(end: Node | None, upper: bool) -> str:
    """An end of a side as text. None is an infinite one."""
    return str(as_term(end)) if end else "oo" if upper else "-oo"


def value_ends(node: Node, inputs: Sequence[Ends], bits: int) -> Ends:
    """Bounds on the value of a node, with more and more precision until that no longer helps."""
    if node.number is not None:
        return node.number, node.number
    extra, last_width = 16, iv.INF
    while True:
        checkpoint()
        with precision(bits + extra):
            program = on_intervals(node)
            values = program.run([iv.span(*x) for x in inputs])
            lo, hi, flags = values[program.outputs[0]]
            if flags & iv.EMPTY:
                raise Undefined("the expression has no real value")
            if lo > arb(2) ** MAX_BITS or hi < -(arb(2) ** MAX_BITS):
                fraction(lo if lo > 0 else hi)  # raises TooLarge
            width = (hi - lo).upper()
            settled = (lo.is_finite() and width <= abs(lo) * arb(2) ** -bits) or (
                len(inputs) > 0 and width.is_finite() and 2 * width > last_width
            )
            if settled and not flags & iv.PARTIAL:
                return fraction(lo, -1), fraction(hi, 1)
            if extra >= _SPARE_BITS and extra >= min(2 * _largest_exponent(values), MAX_BITS // 8):
                if flags & iv.PARTIAL:
                    raise ToleranceError("cannot tell whether the expression has a real value")
                if not width.is_finite():
                    raise TooLarge("the value, or a part of it, is too large to enclose")
                return fraction(lo, -1), fraction(hi, 1)
        extra, last_width = 4 * extra, width


def _largest_exponent(values: Sequence[iv.Interval | None]) -> int:
    """How many bits can cancel between the parts of an expression."""
    sizes = [x[1].man_exp() for x in values if x is not None and x[1].is_finite()]
    return max((abs(int(exponent) + mantissa.bit_length()) for mantissa, exponent in sizes), default=0)
