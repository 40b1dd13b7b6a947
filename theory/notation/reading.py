"""Whatever a user hands over, as a tree or an exact number."""

import math
import numbers
from collections.abc import Collection
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeAlias

from ..floats import admit, is_float
from ..terms.rationals import rational_value
from ..terms.tree import Expr, num, var
from .characters import clean
from .elaboration import Reader
from .faults import MAX_DEPTH, TOO_DEEP, NotationError, inexact, shorten
from .numerals import exact, numeral
from .printing.kinds import described
from .scope import Scope
from .syntax.atoms import parse
from .syntax.nodes import Node
from .tex.tokens import tokenise

if TYPE_CHECKING:
    import sympy

Source: TypeAlias = "str | Expr | sympy.Basic | int | Fraction"


def read_expression(source: Source, variables: Collection[str] | None = None) -> Expr:
    r"""A real-valued expression from plain text, Unicode, LaTeX, SymPy or an exact number.

    ``variables`` are the declared names. They win over built-in names, and any other name is an error.
    With ``None``, any name is a variable. Only a :class:`Scope` admits more than numbers and closed forms.

    >>> read_expression(r"\frac{1}{2} a x^2 + \ln|x|", ["a", "x"])
    1/2*a*x^2 + log(abs(x))
    """
    return _read(source, variables, formula=False)


def read_formula(source: Source, variables: Collection[str] | None = None) -> Expr:
    r"""A statement that is true or false. A chain is the "and" of its links.

    >>> read_formula(r"$0 < x \leq \sqrt{x}$.", ["x"]).args
    (0 < x, x <= sqrt(x))
    """
    return _read(source, variables, formula=True)


def _read(source: object, variables: Collection[str] | None, *, formula: bool) -> Expr:
    scope = variables if isinstance(variables, Scope) else Scope(variables, closed_form=True)
    term = read_term(source, Reader(scope), formula=formula)
    scope.terms += [term] * bool(scope.missing)
    return term


def tree_of(text: str, names: Collection[str] | None) -> Node:
    """The syntax tree of a text. It is LaTeX if it has a backslash, a dollar sign or a braced superscript."""
    text = clean(text)
    return parse(tokenise(text), names, "latex" if "\\" in text or "$" in text or "^{" in text else "plain")


def read_term(source: object, reader: Reader, *, formula: bool | None) -> Expr:
    """A statement, a value, or with ``formula=None`` either."""
    scope = reader.scope
    if isinstance(source, str):
        return reader.read(
            tree_of(source, None if scope.open else scope.declared | reader.bound.keys()), formula=formula
        )
    expr = _tree(source, scope)
    if expr.depth > MAX_DEPTH:
        raise NotationError(TOO_DEEP)
    if formula is not None and expr.is_formula != formula:
        needed = "a comparison such as a <= b" if formula else "a number, not a statement,"
        raise NotationError(f"{needed} is needed in place of {shorten(str(expr))}")
    if scope.open or (scope.closed_form and expr.variables <= scope.declared):
        return expr
    return _with_declared_names(expr, reader)


def _with_declared_names(expr: Expr, reader: Reader) -> Expr:
    """A term that was built elsewhere, whose variables must be declared, and of their declared sorts."""
    scope, renamed = reader.scope, {}
    for x in (
        node for node in expr.nodes(under_binders=True) if node.op == "var" and node.name not in reader.bound
    ):
        if len(found := scope.matches(x.name)) != 1:
            several = NotationError(f"{x.name} could mean more than one declared variable", readings=found)
            raise several if found else scope.undeclared(x.name)
        if reader.habits.setdefault(found[0], x.name) != x.name:
            raise NotationError(
                f"{reader.habits[found[0]]} and {x.name} may be two variables; declare both, or use one"
            )
        if not scope.closed_form and (sort := scope.sort(found[0])) != x.sort:
            if scope.guesses.reading:
                scope.revise(found[0], x.sort)
            raise NotationError(
                f"{x.name} is declared as {described(sort)}, but is used as {described(x.sort)}"
            )
        renamed[x] = var(found[0], x.sort)
    return expr if all(old == new for old, new in renamed.items()) else expr.replace(renamed)


def _tree(source: object, scope: Scope) -> Expr:
    if isinstance(source, Expr):
        return source
    if is_sympy(source):
        from .symbolic import from_sympy

        return from_sympy(source, closed_form=scope.closed_form)
    if _is_bool(source):
        raise NotationError(
            f"Python has already reduced this to {source}, since == compares the form of two expressions; "
            "give the claim as text, or build it with sympy.Eq"
        )
    if isinstance(source, numbers.Rational):
        return num(exact(source))
    if isinstance(source, numbers.Real):
        raise inexact(source)
    if isinstance(source, Decimal):
        return num(read_number(source))
    raise NotationError(
        f"an expression is text, a SymPy object or an exact number, not {type(source).__name__}"
    )


def is_sympy(source: object) -> bool:
    """Whether this is a SymPy expression, without importing SymPy to find out."""
    return hasattr(source, "free_symbols") and hasattr(source, "is_Atom") and not isinstance(source, type)


def _is_bool(value: object) -> bool:
    return type(value).__name__ in ("bool", "bool_")  # NumPy's too


def read_number(value: Any, *, approximate: bool = False) -> Fraction:
    """An exact rational. A float means its shortest decimal, and no verdict rests on one that was rounded.

    ``approximate`` is for a number on whose last digit nothing hangs, such as a tolerance.

    >>> read_number("3/5"), read_number(0.1), read_number("2^-10")
    (Fraction(3, 5), Fraction(1, 10), Fraction(1, 1024))
    """
    if _is_bool(value):
        raise NotationError(f"{value} is not a number")
    if isinstance(value, numbers.Rational):
        return exact(value)
    if is_float(value):
        if not (value.is_finite() if isinstance(value, Decimal) else math.isfinite(value)):
            raise NotationError(f"{value} is not a finite number")
        if not approximate:
            admit(value)
        return numeral(str(value))
    expr = _read(value, (), formula=False)
    if (number := rational_value(expr)) is None:
        raise NotationError(f"{shorten(str(expr))} is not a rational number of moderate size")
    return number
