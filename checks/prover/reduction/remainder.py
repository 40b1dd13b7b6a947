"""What a comparison comes to once the parts that its sides share are cancelled. Nothing relies on it."""

from __future__ import annotations

from contextlib import suppress

from ....theory.terms.binders import BINDERS, over, parameter_of, region, value_at
from ....theory.terms.functions import FUNCTIONS
from ....theory.terms.sorts import NUMBER
from ....theory.terms.tree import COMPARISONS, Expr, call, joined, num
from ...kernel.normal_form.context import Context
from ...kernel.normal_form.polynomials import GIVES_UP
from .shapes import key_of

Signed = list[tuple[int, Expr]]


def remainder(context: Context, comparison: Expr) -> Expr:
    """A comparison of smaller parts, from which this one would follow."""
    if comparison.op in COMPARISONS and comparison.args[0].sort == NUMBER:
        for cancel in (_without_summands, _without_factors, _inside):
            with suppress(*GIVES_UP):
                if (smaller := cancel(context, comparison)) is not None:
                    return remainder(context, smaller) if smaller.op in COMPARISONS else smaller
    return comparison


def summands_of(term: Expr, sign: int = 1) -> Signed:
    """Each with its sign."""
    signs = {"add": [sign] * len(term.args), "sub": [sign, -sign], "neg": [-sign]}.get(term.op)
    if signs is None:
        return [] if term == num(0) else [(sign, term)]
    return [part for pair in zip(term.args, signs, strict=True) for part in summands_of(*pair)]


def factors_of(term: Expr, power: int = 1) -> Signed:
    """The numbers that are multiplied, each with its power of 1 or -1."""
    if term.op == "abs" and len(inside := factors_of(term.args[0], power)) > 1:
        return [(each, abs(factor)) for each, factor in inside]
    if term.op == "neg":
        return [(1, num(-1)), *factors_of(term.args[0], power)]
    powers = {"mul": [power] * len(term.args), "div": [power, -power]}.get(term.op)
    if powers is None or any(arg.sort != NUMBER for arg in term.args):
        return [] if term == num(1) else [(power, term)]
    return [part for pair in zip(term.args, powers, strict=True) for part in factors_of(*pair)]


def total_of(summands: Signed) -> Expr:
    return joined("add", [term if sign > 0 else -term for sign, term in summands], num(0))


def product_of(factors: Signed) -> Expr:
    top, bottom = (joined("mul", [x for p, x in factors if p == power], num(1)) for power in (1, -1))
    return top if bottom == num(1) else top / bottom


def unshared(
    context: Context, left: Signed, right: Signed, *, positive: bool = False
) -> tuple[Signed, Signed] | None:
    """Two lists without what they share, unless that is nothing."""
    keys, kept, rest = [(sign, key_of(context, term)) for sign, term in right], [], list(right)
    for sign, term in left:
        key = sign, key_of(context, term)
        if key in keys and not (positive and context.truth(call("ge", term, 0)) is not True):
            del rest[keys.index(key)]
            keys.remove(key)
        else:
            kept.append((sign, term))
    return None if len(kept) == len(left) or not (kept or rest) else (kept, rest)


def _without_summands(context: Context, comparison: Expr) -> Expr | None:
    sides = unshared(context, *map(summands_of, comparison.args))
    return sides and Expr(comparison.op, *map(total_of, sides))


def _without_factors(context: Context, comparison: Expr) -> Expr | None:
    sides = unshared(context, *map(factors_of, comparison.args), positive=comparison.op != "eq")
    return sides and Expr(comparison.op, *map(product_of, sides))


def _inside(context: Context, comparison: Expr) -> Expr | None:
    """The arguments of one increasing function, or the bodies of one binder."""
    left, right = comparison.args
    if left.op != right.op:
        return None
    if left.op in FUNCTIONS and FUNCTIONS[left.op].trend > 0:
        return Expr(comparison.op, left.args[0], right.args[0])
    if (
        left.op in BINDERS
        and left.op != "product"
        and left.args[0] == right.args[0]
        and left.args[1].sort == right.args[1].sort
    ):
        x = parameter_of(left.args[1], comparison.variables)
        pointwise = Expr(comparison.op, value_at(left.args[1], x), value_at(right.args[1], x))
        return over("forall", x, region(left), remainder(context, pointwise))
    return None
