"""Notation that is no operation of its own: the terms that the reader builds, and the printers recognise."""

from ..terms.binders import fresh, over, summation
from ..terms.tree import Expr, call, num
from .functions import quotient


def p_norm(x: Expr, p: Expr | None) -> Expr:
    """By coordinates. None is infinity."""
    i, last = fresh("i", x.variables | (p or x).variables), Expr("dimension", name=x.sort.shape[0])
    size = abs(call("inner", x, Expr("basis", i, sort=x.sort)))
    if p is None:
        return over("maximum", i, call("range", 1, last), size)
    return (
        summation(i, 1, last, size) if p == num(1) else summation(i, 1, last, size**p) ** quotient(num(1), p)
    )


def frobenius_norm(a: Expr) -> Expr:
    return call("sqrt", call("trace", call("transpose", a) * a))


def generated_by_run(terms: Expr, lo: Expr, hi: Expr) -> Expr:
    """The sigma-algebra of consecutive terms of a sequence of random variables."""
    k = fresh("k", terms.variables)
    return over("join", k, call("range", lo, hi), call("generated", call("apply", terms, k)))
