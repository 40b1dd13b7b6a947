"""Expressions and formulas as written: immutable trees that nothing simplifies.

``x/x`` stays a quotient, so that its pole can be found. The meaning of each operation:

* ``0^0`` is 1. A negative base under a non-integer power is undefined, and so is 0 under a negative one.
* ``factorial(x)`` is ``gamma(x + 1)``. ``binomial(n, k)`` is the falling-factorial polynomial for an
  integer ``k >= 0``, is 0 for an integer ``k < 0``, and is the quotient of gammas otherwise.
* ``piecewise(condition, then, otherwise)``, ``and`` and ``or`` are read left to right, and guard what
  follows: a branch that is not reached need not be defined.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction

LEAVES = frozenset({"num", "var", "pi"})
ARITHMETIC = frozenset({"add", "sub", "neg", "mul", "div", "pow"})  # add and mul take two or more
UNARY = frozenset(
    {"sqrt", "exp", "log", "erf", "abs", "floor", "ceil", "gamma", "factorial"}
    | {
        prefix + name + suffix
        for name in ("sin", "cos", "tan")
        for prefix in ("", "a")
        for suffix in ("", "h")
    }
)
FUNCTIONS = UNARY | {"max", "min", "binomial", "piecewise"}  # max and min take two or more
COMPARISONS = frozenset({"lt", "le", "gt", "ge", "eq", "ne"})
CONNECTIVES = frozenset({"and", "or", "not"})  # with no arguments, "and" is true and "or" is false

_ZERO = Fraction(0)
_NONE: frozenset[str] = frozenset()


class Expr:
    """A node of the tree. ``==`` is structural, and the operators build nodes without simplifying."""

    __slots__ = ("_hash", "args", "depth", "name", "number", "op", "size", "variables")

    def __init__(self, op: str, *args: Expr, number: Fraction = _ZERO, name: str = "") -> None:
        variables = frozenset([name]) if op == "var" else _NONE
        depth, size, key = 0, 1, hash((op, name, number.as_integer_ratio() if op == "num" else 0))
        for arg in args:
            if not arg.variables <= variables:
                variables = variables | arg.variables if variables else arg.variables
            if arg.depth > depth:
                depth = arg.depth
            size += arg.size
            key = hash((key, arg._hash))
        self.op = op
        self.args = args
        self.number = number  # of a "num"
        self.name = name  # of a "var"
        self.variables: frozenset[str] = variables
        self.depth: int = depth + 1
        self.size: int = size  # of the tree written out: a shared subtree counts each time
        self._hash: int = key

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Expr)
            and self._hash == other._hash
            and (self.op, self.name, self.number, self.args)
            == (other.op, other.name, other.number, other.args)
        )

    def __reduce__(self) -> tuple[object, ...]:
        return _rebuild, (self.op, self.args, self.number, self.name)  # hashes differ between processes

    def __repr__(self) -> str:
        from .printing import to_text

        return to_text(self)

    @property
    def is_formula(self) -> bool:
        """Whether this is true or false, rather than a number."""
        return self.op in COMPARISONS or self.op in CONNECTIVES

    def nodes(self) -> Iterator[Expr]:
        """Each distinct subtree once, arguments before what uses them."""
        seen: set[Expr] = set()
        stack: list[tuple[Expr, bool]] = [(self, False)]
        while stack:
            node, ready = stack.pop()
            if ready:
                yield node
            elif node not in seen:
                seen.add(node)
                stack.append((node, True))
                stack.extend((arg, False) for arg in reversed(node.args))

    def replace(self, replacements: Mapping[Expr, Expr]) -> Expr:
        """Replace the outermost occurrences of whole subtrees, all at once."""
        new: dict[Expr, Expr] = {}
        for node in self.nodes():
            if node in replacements:
                new[node] = replacements[node]
            else:
                args = tuple(new[arg] for arg in node.args)
                new[node] = node if args == node.args else Expr(node.op, *args)
        return new[self]

    def substitute(self, values: Mapping[str, Operand]) -> Expr:
        """Put values in the place of variables, all at once."""
        used = {var(name): lift(value) for name, value in values.items() if name in self.variables}
        return self.replace(used) if used else self

    def __add__(self, other: Operand) -> Expr:
        return Expr("add", self, lift(other))

    def __radd__(self, other: Operand) -> Expr:
        return Expr("add", lift(other), self)

    def __sub__(self, other: Operand) -> Expr:
        return Expr("sub", self, lift(other))

    def __rsub__(self, other: Operand) -> Expr:
        return Expr("sub", lift(other), self)

    def __mul__(self, other: Operand) -> Expr:
        return Expr("mul", self, lift(other))

    def __rmul__(self, other: Operand) -> Expr:
        return Expr("mul", lift(other), self)

    def __truediv__(self, other: Operand) -> Expr:
        return Expr("div", self, lift(other))

    def __rtruediv__(self, other: Operand) -> Expr:
        return Expr("div", lift(other), self)

    def __pow__(self, other: Operand) -> Expr:
        return Expr("pow", self, lift(other))

    def __rpow__(self, other: Operand) -> Expr:
        return Expr("pow", lift(other), self)

    def __neg__(self) -> Expr:
        return Expr("neg", self)

    def __abs__(self) -> Expr:
        return Expr("abs", self)


Operand = Expr | Fraction | int


def num(value: Fraction | int) -> Expr:
    """An exact rational."""
    if not isinstance(value, Fraction | int):
        raise TypeError(f"{value!r} is not an exact number")
    return Expr("num", number=Fraction(value))


def var(name: str) -> Expr:
    """A variable."""
    return Expr("var", name=name)


def lift(value: Operand) -> Expr:
    """A tree as it is, or a rational as a tree."""
    return value if isinstance(value, Expr) else num(value)


def call(op: str, *args: Operand) -> Expr:
    """A node whose arguments may be plain rationals."""
    return Expr(op, *map(lift, args))


def _rebuild(op: str, args: tuple[Expr, ...], number: Fraction, name: str) -> Expr:
    return Expr(op, *args, number=number, name=name)


PI = Expr("pi")
TRUE = Expr("and")
FALSE = Expr("or")
