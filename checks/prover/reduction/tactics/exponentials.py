"""A finite product against an exponential, which is the product of its shares."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from .....theory.terms.binders import is_finite_range, parameter_of, region, value_at
from .....theory.terms.tree import Expr, call, num
from ....kernel.goals import Step
from ....kernel.normal_form.context import Context
from ....kernel.normal_form.polynomials import ZERO, canonical
from ....kernel.theorems.forms import mass, with_body
from ...solving import collect
from ..derivation import Attempt, Derivation, Proof
from ..remainder import factors_of, product_of
from ..shapes import is_same, structured_nodes


def shares(context: Context, claim: Expr) -> Iterator[Attempt]:
    """Compare each factor with the exponential of its own term in a sum, or of an even share."""
    for turn in (1, -1) if claim.op in ("le", "ge", "eq") else ():
        side, other = claim.args[::turn]
        factors = factors_of(side)
        products = [term for power, term in factors if power > 0 and term.op == "product"]
        is_exponential = all(term.op in ("exp", "pow") for _, term in factors_of(other) if term.args)
        if len(products) != 1 or not is_finite_range(products[0].args[0]) or not is_exponential:
            continue
        node, weight = products[0], product_of([each for each in factors if each[1] != products[0]])
        exponent, k = (
            context.form(call("log", other / weight)),
            parameter_of(node.args[1], context.variables | claim.variables),
        )
        sums = [
            each
            for each in structured_nodes(other)
            if each.op == "integral" and is_same(context, region(each), node.args[0])
        ]
        if any(each.op in ("inner", "norm") for each in structured_nodes(other)):
            continue  # its coordinates must first be written out
        terms = []
        for each in sums:
            (atom,) = context.form(each).atoms
            if (c := collect(exponent, atom.__eq__).get(((atom, 1),), ZERO)) != ZERO:
                terms, exponent = [*terms, (c.expr, each)], canonical(exponent - c * context.form(each))
        share = rest = canonical(
            exponent * context.power(context.form(mass(_logarithms(node, k, k))[1]), -1)
        ).expr
        for c, each in terms:
            share = share + c * value_at(each.args[1], k)
        yield partial(_by_shares, node, weight, with_body(node, k, call("exp", share)), rest, terms, turn)


def _logarithms(product: Expr, k: Expr, factor: Expr) -> Expr:
    return with_body(
        Expr("integral", call("counting", product.args[0]), product.args[1]), k, call("log", factor)
    )


def _by_shares(
    node: Expr,
    weight: Expr,
    shared: Expr,
    rest: Expr,
    terms: list[tuple[Expr, Expr]],
    turn: int,
    derivation: Derivation,
) -> Proof:
    claim, k = derivation.goal.claim, parameter_of(shared.args[1], derivation.goal.variables)
    logarithms = _logarithms(shared, k, value_at(shared.args[1], k))
    exponent = rest * mass(logarithms)[1]
    for c, each in terms:
        exponent = exponent + c * each
    derivation.have(Expr(claim.op, *(node, shared)[::turn])).rewrite("product_as_sum", shared)
    derivation.theorem("linearity", rest, num(-1), logarithms, *(x for term in terms for x in term))
    derivation.apply(Step("rewrite", (logarithms, exponent)))
    known = Expr(claim.op, *(node, call("exp", exponent))[::turn])
    return derivation.theorem("combination", claim, weight, known).finish(0)
