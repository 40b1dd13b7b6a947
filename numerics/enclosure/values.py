"""The value of an expression at a point."""

from collections.abc import Mapping
from typing import Any

from ...theory import notation
from ...theory.errors import InputError
from ...theory.notation.scope import Scope
from ...theory.terms.binders import BINDERS
from ...theory.terms.tree import Expr, num
from .evaluation import as_expression
from .number import DEFAULT_BITS, Enclosure, evaluate


def enclose(source: Any, at: Mapping[str, Any] | None = None, bits: int = DEFAULT_BITS) -> Enclosure:
    r"""The value of an expression, to about ``bits`` significant bits, and exact if it is plainly rational.

    The values in ``at`` are numbers, constant expressions or enclosures. A formula gives 1 or 0.

    >>> enclose("sqrt(x) + log(8)/log(2)", at={"x": "9/4"}).lo
    Fraction(9, 2)
    >>> enclose("exp(1)").decimal(20)
    '2.7182818284590452354'
    >>> enclose(r"\sum_{n=2}^\infty \frac{1}{n \log^2 n}").decimal(15)
    '2.10974280123689'
    """
    if at is not None and not isinstance(at, Mapping):
        raise InputError('the values come as a mapping from names, like {"x": "1/3"}')
    at = dict(at or {})
    if not isinstance(source, Expr):
        at = {notation.canonical_name(name): value for name, value in at.items()}
    expr = _read(source, list(at))
    at = {name: value for name, value in at.items() if name in expr.variables}
    if any(len(symbol.assumptions0) > 1 for symbol in getattr(source, "free_symbols", ())):
        notation.check_assumptions(source, {name: _around(value) for name, value in at.items()})
    if _has_binders(expr):
        from .sums.terms import evaluate_binders  # a formula does without its imports

        return evaluate_binders(expr, at, bits)
    return evaluate(expr, at, bits)


def _read(source: Any, names: list[str]) -> Expr:
    """A closed form, or else a term with sums and integrals."""
    try:
        return as_expression(source, names)
    except notation.NotationError:
        expr = notation.read_expression(source, Scope(dict.fromkeys(names, notation.Domain())))
        if not _has_binders(expr):
            raise
        return expr


def _has_binders(expr: Expr) -> bool:
    return any(node.op in BINDERS for node in expr.nodes())


def _around(value: Any) -> notation.Domain:
    """A narrow domain that holds a value."""
    known = value if isinstance(value, Enclosure) else enclose(value)
    return notation.Domain(
        num(known.lo), num(known.hi), False, False, known.exact and known.lo.denominator == 1
    )
