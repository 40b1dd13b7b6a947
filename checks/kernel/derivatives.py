"""Derivatives of normal forms, from the table of functions."""

from collections.abc import Container
from dataclasses import replace

from ...theory.terms.domains import Domain
from ...theory.terms.functions import FUNCTIONS
from ...theory.terms.tree import ARITHMETIC, Expr, call
from .budget import tally
from .normal_form.context import Context
from .normal_form.polynomials import ONE, Atom, Poly, total

_CONTINUOUS = ARITHMETIC | {"var", "abs", "max", "min", "gamma", "factorial", "inner", "norm"}
_CONTINUOUS |= {name for name, record in FUNCTIONS.items() if record.derivative is not None}


def derivative(context: Context, poly: Poly, name: str) -> Poly:
    """The derivative, wherever :func:`smoothness` holds."""
    tally(0.05 * len(poly.terms) * len(poly.atoms))
    slopes = {a: _slope(context, a, name) for a in poly.atoms if name in a.expr.variables}
    return total(
        Poly([(monomial, c * exponent)]) * Poly([(((a, -1),), 1)]) * slopes[a]
        for monomial, c in poly.terms.items()
        for a, exponent in monomial
        if a in slopes
    )


def _slope(context: Context, of: Atom, name: str) -> Poly:
    if of.op == "var":
        return ONE
    if of.op == "base":
        return derivative(context, of.args[0], name)
    if of.op not in FUNCTIONS or (outer := FUNCTIONS[of.op].derivative) is None:
        raise ArithmeticError(f"{of.op} has no derivative here")
    return context.evaluate(outer, of.args[0]) * derivative(context, of.args[0], name)


def smoothness(poly: Poly, name: str) -> list[Expr]:
    """What a defined form needs besides, to be differentiable: no argument is at an end of a domain."""
    needs = []
    for a, exponent in dict.fromkeys(pair for monomial in poly.terms for pair in monomial):
        if name in a.expr.variables:
            needs += [need for arg in a.args for need in smoothness(arg, name)]
            needs += [call("gt", a.expr, 0)] if exponent.denominator > 1 else []
            if a.op in FUNCTIONS and isinstance(domain := FUNCTIONS[a.op].domain, Domain):
                interior = replace(domain, lo_open=True, hi_open=True)
                needs += interior.conditions(a.args[0].expr) if interior != domain else ()
    return list(dict.fromkeys(needs))


def is_continuous(term: Expr, name: str, functions: Container[Expr] = ()) -> bool:
    """Whether the term is plainly continuous in a variable where it is defined, if some functions are.

    A power is not if its exponent moves: 0^x jumps at 0.
    """
    return all(
        node.op in _CONTINUOUS and not (node.op == "pow" and name in node.args[1].variables)
        for node in term.nodes()
        if name in node.variables and not (node.op == "apply" and node.args[0] in functions)
    )
