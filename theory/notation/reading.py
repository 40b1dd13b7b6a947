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
from .faults import MAX_DEPTH, NotationError, shorten, too_deep
from .numerals import exact, numeral
from .scope import Scope

if TYPE_CHECKING:
    import sympy

Source: TypeAlias = "str | Expr | sympy.Basic | int | Fraction"


def read_expression(source: Source, variables: Collection[str] | None = None) -> Expr:
    r"""A real-valued expression from plain text, Unicode, LaTeX, SymPy or an exact number.

    ``variables`` are the declared names. They win over built-in names, and any other name is an error.
    With ``None``, any name is a variable.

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
    if isinstance(source, str):
        from .parser import parse

        return parse(source, variables, formula=formula)
    expr = _tree(source)
    if expr.depth > MAX_DEPTH:
        raise too_deep()
    if expr.is_formula != formula:
        needed = "a comparison such as a <= b" if formula else "a number, not a statement,"
        raise NotationError(f"{needed} is needed in place of {shorten(str(expr))}")
    if variables is None or expr.variables.issubset(variables):
        return expr
    scope = Scope(variables)
    renamed: dict[str, Expr] = {}
    for name in sorted(expr.variables):
        if (variable := scope.variable(name, 0, 0)) is None:
            raise scope.undeclared(name, 0, 0)
        renamed[name] = var(variable)
    return expr.substitute(renamed)


def _tree(source: object) -> Expr:
    if isinstance(source, Expr):
        return source
    if is_sympy(source):
        from .symbolic import from_sympy

        return from_sympy(source)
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


def inexact(value: object) -> NotationError:
    """The error for a float inside a claim."""
    text = shorten(str(value))
    text = text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text
    return NotationError(
        f'the float {text} is not exact; give it as text, "{text}", or as sympy.Rational("{text}")'
    )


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
