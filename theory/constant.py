"""A paper's constant or bound: one formula, as printed and as repaired."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import sympy

from .errors import InputError
from .floats import admit
from .notation import read_expression, read_number, to_sympy

Form = Literal["printed", "repaired", "dense"]
FORMS: tuple[Form, ...] = ("printed", "repaired", "dense")


@dataclass(frozen=True, repr=False)
class Constant:
    """A named formula in a paper's inputs and in the symbols of the constants that it is built from.

    Symbols carry no assumptions, so that a claim's own domains say all that is known about them.

    >>> a, b = sympy.symbols("a b")
    >>> S = Constant.define("S", "S", "(1)", "a sum", a - b, repaired=a + b)
    >>> T = Constant.define("T", "T", "(2)", "its double", 2 * S.symbol, built_from=[S])
    >>> T.printed, T.expand("printed"), T.expand(), T(a=1, b=2)
    (2*S, 2*a - 2*b, 2*a + 2*b, 6)
    """

    name: str
    latex: str
    ref: str
    """Where it stands in the paper."""
    meaning: str
    printed: sympy.Expr
    repaired: sympy.Expr
    dense: sympy.Expr
    """The repair for a hypothesis space of dense matrices, where that differs."""
    built_from: tuple[Constant, ...]

    @classmethod
    def define(
        cls,
        name: str,
        latex: str,
        ref: str,
        meaning: str,
        printed: Any,
        *,
        repaired: Any = None,
        dense: Any = None,
        built_from: Iterable[Constant] = (),
    ) -> Constant:
        """A constant. Unless given, its repaired form is the printed one, and its dense form the repaired."""
        if not name.isidentifier():
            raise InputError(f"a constant's name must be a plain identifier, not {name!r}")
        repaired = printed if repaired is None else repaired
        dense = repaired if dense is None else dense
        printed, repaired, dense = (sympy.sympify(f, strict=True) for f in (printed, repaired, dense))
        return cls(name, latex, ref, meaning, printed, repaired, dense, tuple(built_from))

    @property
    def symbol(self) -> Any:
        """What stands for it in other formulas."""
        return sympy.Symbol(self.name)

    def form(self, form: Form = "repaired") -> sympy.Expr:
        """The formula of that name."""
        if form not in FORMS:
            raise InputError(f"the form must be one of {', '.join(FORMS)}, not {form!r}")
        return getattr(self, form)

    def expand(self, form: Form = "repaired", *, keep: Iterable[str] = ()) -> sympy.Expr:
        """The formula down to the paper's inputs, or to the constants named in ``keep``."""
        kept = frozenset(keep)
        parts = {
            part.symbol: part.expand(form, keep=kept) for part in self.built_from if part.name not in kept
        }
        return _substituted(self.form(form), parts)

    def ancestors(self) -> tuple[Constant, ...]:
        """Every constant that it is built from at any depth, each before those that use it."""
        return tuple(dict.fromkeys(c for part in self.built_from for c in (*part.ancestors(), part)))

    def __call__(self, form: Form = "repaired", /, **values: Any) -> sympy.Expr:
        """The formula with values (SymPy, numbers or text) for some names. It ignores any it lacks."""
        exact = {sympy.Symbol(name): _exact(value) for name, value in values.items()}
        return _substituted(self.expand(form, keep=values), exact)

    def __repr__(self) -> str:
        return f"{self.name} = {self.repaired}"


def _exact(value: Any) -> Any:
    if isinstance(value, sympy.Basic):
        for rounded in value.atoms(sympy.Float):  # a floor or a maximum could hide it
            admit(rounded)
        return value
    if not isinstance(value, str):
        return sympy.Rational(read_number(value))
    return to_sympy(read_expression(value, None)).doit()


def _substituted(formula: Any, values: Mapping[Any, Any]) -> Any:
    """As ``xreplace``, without SymPy's slow attempt to order the terms of a symbolic maximum."""
    if not formula.args:
        return values.get(formula, formula)
    args = tuple(_substituted(arg, values) for arg in formula.args)
    if args == formula.args:
        return formula
    if isinstance(formula, sympy.Max | sympy.Min):
        return formula.func(*args, evaluate=all(arg.is_number for arg in args))
    return formula.func(*args)
