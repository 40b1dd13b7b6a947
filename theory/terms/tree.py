"""Terms as written: immutable, sorted trees that nothing simplifies.

``x/x`` stays a quotient, so that its pole can be found. functions.py has the named functions. For the rest:

* ``0^0`` is 1. A negative base under a non-integer power is undefined, and so is 0 under a negative one.
* ``piecewise(condition, then, otherwise)``, ``and`` and ``or`` are read left to right, and guard what
  follows: a branch that is not reached need not be defined.
* ``lambda(parameter, body)`` is the one binder. binders.py says how it is built and opened, and what ranges
  over a set or a measure. kinds.py has the adjectives of functions, matrices and random variables.
* ``dimension`` is the number of coordinates in the space of its name, and ``basis(i)`` is a unit vector of
  that space, so that a coordinate is an inner product. ``norm`` is Euclidean, or the operator norm of a
  matrix. ``zero`` is a vector or a matrix, and ``identity`` a matrix.
"""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from pkgutil import resolve_name
from typing import Any

from .sorts import NUMBER, TRUTH, Sort, SortError, sort_of

ARITHMETIC = frozenset({"add", "sub", "neg", "mul", "div", "pow"})  # add and mul take two or more
COMPARISONS = frozenset({"lt", "le", "gt", "ge", "eq", "ne"})
CONNECTIVES = frozenset({"and", "or", "not"})  # with no arguments, "and" is true and "or" is false
DECLARED = frozenset({"var", "parameter", "bound", "zero", "identity", "basis"})
"""The operations whose sort is given with them, and does not follow from their arguments."""

_ZERO = Fraction(0)
_NONE: frozenset[str] = frozenset()
_sort_of = lru_cache(maxsize=1 << 10)(sort_of)


class Expr:
    """A node of the tree. ``==`` is structural, and the operators build nodes without simplifying.

    Arguments of the wrong sorts raise ``SortError``.
    """

    __slots__ = (
        "_hash",
        "_memo",
        "args",
        "depth",
        "loose",
        "name",
        "number",
        "op",
        "size",
        "sort",
        "variables",
    )

    def __init__(
        self, op: str, *args: Expr, number: Fraction = _ZERO, name: str = "", sort: Sort = NUMBER
    ) -> None:
        variables = frozenset([name]) if op in ("var", "dimension") else _NONE
        depth, size, loose, numeric = 0, 1, int(number) + 1 if op == "bound" else 0, op in ARITHMETIC
        key = [op, op != "parameter" and name, 0 if args else number.as_integer_ratio()]
        for arg in args:
            if not arg.variables <= variables:
                variables = variables | arg.variables if variables else arg.variables
            if arg.depth > depth:
                depth = arg.depth
            if arg.loose > loose:
                loose = arg.loose
            numeric = numeric and arg.sort is NUMBER
            size += arg.size
            key.append(arg._hash)
        self.op = op
        self.args = args
        self.number = number  # of a "num", or the index of a "bound"
        self.name = name  # of a "var". That of a "parameter" is only for printing
        self.sort: Sort = sort if numeric or op in DECLARED else _sort_of(op, tuple([a.sort for a in args]))
        self.variables: frozenset[str] = variables  # the free ones
        self.loose: int = loose - (op == "lambda" and loose > 0)  # how many binders around it it refers to
        self.depth: int = depth + 1
        self.size: int = size  # of the tree written out: a shared subtree counts each time
        self._hash: int = hash(tuple(key))
        self._memo: dict[object, Any] | None = None

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Expr)
            and self._hash == other._hash
            and self.op == other.op
            and self.args == other.args
            and self.sort == other.sort
            and (self.number is other.number or self.number == other.number)
            and (self.name == other.name or self.op == "parameter")
        )

    def __reduce__(self) -> tuple[object, ...]:
        fields = self.op, self.args, self.number, self.name, self.sort
        return _rebuild, fields  # since hashes differ between processes

    def __repr__(self) -> str:
        return printed(self)

    @property
    def is_formula(self) -> bool:
        """Whether this is true or false."""
        return self.sort == TRUTH

    @property
    def memo(self) -> dict[object, Any]:
        """What was computed from this very object. An equal term may name its parameters otherwise."""
        if self._memo is None:
            self._memo = {}
        return self._memo

    def nodes(self, *, under_binders: bool = False) -> Iterator[Expr]:
        """Each distinct subtree once, arguments before what uses them.

        The body of a binder is left out unless it is asked for: its parts may mean nothing outside it.
        """
        if (parts := self.memo.get(under_binders)) is None:  # kept without the tree, which would make a cycle
            parts = self.memo[under_binders] = tuple(self._walk(under_binders))[:-1]
        return itertools.chain(parts, (self,))

    def _walk(self, under_binders: bool) -> Iterator[Expr]:
        seen: set[Expr] = set()
        stack: list[tuple[Expr, bool]] = [(self, False)]
        while stack:
            node, ready = stack.pop()
            if ready:
                yield node
            elif node not in seen:
                seen.add(node)
                stack.append((node, True))
                if under_binders or node.op != "lambda":
                    stack.extend((arg, False) for arg in reversed(node.args))

    def with_args(self, args: Sequence[Expr]) -> Expr:
        """The same operation on other arguments."""
        if tuple(args) == self.args:
            return self
        if self.op == "lambda":  # which keeps the name of its parameter
            return Expr("lambda", self.args[0], args[1])
        return Expr(self.op, *args, sort=self.sort if self.op in DECLARED else NUMBER)

    def replace(self, replacements: Mapping[Expr, Expr], *, under_binders: bool = True) -> Expr:
        """Replace the outermost occurrences of whole subtrees, all at once. Nothing can be captured."""
        if any(old.loose or new.loose or old.sort != new.sort for old, new in replacements.items()):
            raise SortError("a term can only give way to one of its own sort, with no loose parameter")
        new: dict[Expr, Expr] = {}
        for node in self.nodes(under_binders=under_binders):
            replacement = replacements.get(node)
            new[node] = (
                node.with_args([new.get(arg, arg) for arg in node.args])
                if replacement is None
                else replacement
            )
        return new[self]

    def substitute(self, values: Mapping[str, Operand]) -> Expr:
        """Put values in the place of variables, all at once."""
        terms = {name: lift(value) for name, value in values.items() if name in self.variables}
        return self.replace({var(name, term.sort): term for name, term in terms.items()}) if terms else self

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
    if not isinstance(value, int | Fraction):
        raise TypeError(f"{value!r} is not an exact number")
    return _numeral(*value.as_integer_ratio())


@lru_cache(maxsize=1 << 12)  # equal leaves are then mostly one object, which is compared at once
def _numeral(numerator: int, denominator: int) -> Expr:
    return Expr("num", number=Fraction(numerator, denominator))


@lru_cache(maxsize=1 << 12)
def var(name: str, sort: Sort = NUMBER) -> Expr:
    """A variable."""
    return Expr("var", name=name, sort=sort)


def lift(value: Operand) -> Expr:
    """A tree as it is, or a rational as a tree."""
    return value if isinstance(value, Expr) else num(value)


def call(op: str, *args: Operand) -> Expr:
    """A node whose arguments may be plain rationals."""
    return Expr(op, *map(lift, args))


def joined(op: str, args: Sequence[Expr], empty: Expr | None = None) -> Expr:
    """A sum, product, extremum or connective, which of one argument is that argument."""
    return args[0] if len(args) == 1 else Expr(op, *args) if args or empty is None else empty


def printed(subject: object, variables: Collection[str] = ()) -> str:
    """A term or a domain as text. The notation is looked up only now, since no check may depend on it."""
    return resolve_name("lemmata.theory.notation:to_text")(subject, variables)


def _rebuild(op: str, args: tuple[Expr, ...], number: Fraction, name: str, sort: Sort) -> Expr:
    return Expr(op, *args, number=number, name=name, sort=NUMBER if sort == NUMBER else sort)


PI = Expr("pi")
TRUE = Expr("and")
FALSE = Expr("or")
INFINITY = Expr("oo")  # only ever the end of a range or an interval
