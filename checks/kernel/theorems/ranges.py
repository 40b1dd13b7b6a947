"""The limits of sums, products and integrals."""

from ....theory.terms.binders import (
    bind,
    is_finite_range,
    is_infinite,
    over,
    parameter_of,
    region,
    summation,
    value_at,
)
from ....theory.terms.functions import is_whole
from ....theory.terms.sorts import NUMBER
from ....theory.terms.tree import FALSE, INFINITY, Expr, call, num
from ..goals import require
from .forms import has_value, in_order, limits, opened, subject, throughout, with_body


def _between(node: Expr, lo: Expr, hi: Expr) -> Expr:
    op = node.args[0].op
    where = call("lebesgue" if op == "lebesgue" else "range", lo, hi)
    return Expr(node.op, call(op, where) if op == "counting" else where, node.args[1])


def _join(node: Expr, first: Expr, second: Expr) -> Expr:
    return first * second if node.op == "product" else first + second


def _start(series: Expr) -> Expr:
    """The first index of a sum that has no last one."""
    lo, hi = limits(series)
    require(series.args[0].op == "counting" and hi == INFINITY and not is_infinite(lo), "it takes a series")
    return lo


def empty(node: Expr) -> list[Expr]:
    """An empty sum is 0, and an empty product 1. An integral from a point to itself is 0."""
    lo, hi = limits(node)
    require(not is_infinite(lo) and not is_infinite(hi), "it is infinite")
    nothing = num(int(node.op == "product")) if node.sort == NUMBER else Expr("zero", sort=node.sort)
    return [call("eq" if node.args[0].op == "lebesgue" else "gt", lo, hi), call("eq", node, nothing)]


def last_term(node: Expr) -> list[Expr]:
    """A finite sum or product is its last term, and the rest."""
    lo, hi = limits(node)
    require(is_finite_range(region(node)), "it has no last term")
    rest = _between(node, lo, hi - 1)
    return [call("le", lo, hi), call("eq", node, _join(node, rest, value_at(node.args[1], hi)))]


def first_term(node: Expr) -> list[Expr]:
    """A sum is its first term, and the rest."""
    lo, hi = limits(node)
    require(node.args[0].op == "counting" and not is_infinite(lo), "it has no first term")
    return [*in_order(lo, hi), call("eq", node, value_at(node.args[1], lo) + _between(node, lo + 1, hi))]


def split_range(node: Expr, cut: Expr) -> list[Expr]:
    """An integral falls into two at a point. So does a sum, or a finite product, before an index."""
    lo, hi = limits(node)
    if node.args[0].op == "lebesgue":
        return [*in_order(lo, cut, hi), call("eq", node, _between(node, lo, cut) + _between(node, cut, hi))]
    require(node.op == "integral" or is_finite_range(region(node)), "the product is infinite")
    parts = _join(node, _between(node, lo, cut - 1), _between(node, cut, hi))
    return [is_whole(cut), *in_order(lo, cut, hi if hi == INFINITY else hi + 1), call("eq", node, parts)]


def adjoining(statement: Expr, cut: Expr) -> list[Expr]:
    """If both parts of such a split have values, so has the whole."""
    *premises, equation = split_range(subject(statement), cut)
    return [*premises, has_value(equation.args[1]), equation]


def substitution(node: Expr, scale: Expr, offset: Expr) -> list[Expr]:
    """The variable becomes scale * x + offset. For an index, the scale is 1 or -1."""
    lo, hi = limits(node)
    x, _ = opened(node, "integral product", scale, offset)
    backwards, continuous = scale == num(-1), node.args[0].op == "lebesgue"
    require(continuous or backwards or scale == num(1), "an index can only be shifted or reversed")

    def moved(end: Expr) -> Expr:
        if is_infinite(end):
            return end if not backwards else INFINITY if end != INFINITY else -INFINITY
        return (end - offset) / scale

    body = value_at(node.args[1], scale * x + offset)
    ends = [moved(lo), moved(hi)][:: -1 if backwards else 1]
    new = _between(with_body(node, x, body), *ends)
    if continuous and not backwards:
        return [call("gt", scale, 0), call("eq", node, scale * new)]
    return [*([] if continuous else [is_whole(offset)]), call("eq", node, new)]


def orientation(node: Expr) -> list[Expr]:
    """An integral changes its sign with its direction."""
    lo, hi = limits(node)
    require(node.args[0].op == "lebesgue", "it takes an integral")
    return [call("eq", node, -_between(node, hi, lo))]


def sum_against_integral(total: Expr, integral: Expr, sign: Expr) -> list[Expr]:
    """An integral is at least a sum, both times sign, if each term is so bounded on its own unit interval."""
    k, term = opened(total, "integral", integral, sign)
    t, body = opened(integral, "integral", total, sign, k)
    require((total.args[0].op, integral.args[0].op) == ("counting", "lebesgue"), "it takes one of each")
    (lo, hi), (a, b) = limits(total), limits(integral)
    require(not is_infinite(lo) and not is_infinite(a), "they must have a start")
    lengths = [] if hi == b == INFINITY else [call("le", a, b), call("eq", b - a, hi - lo + 1)]
    require(not lengths or not (is_infinite(hi) or is_infinite(b)), "only one is infinite")
    unit = bind(t, call("and", call("gt", t, k + (a - lo)), call("lt", t, k + (a - lo + 1))))
    each = over("forall", t, unit, call("le", sign * term, sign * body))
    return [*lengths, throughout(total, k, each), call("le", sign * total, sign * integral)]


def integral_test(statement: Expr, integral: Expr) -> list[Expr]:
    """A series converges if the size of each term after the first is so bounded by an integral."""
    k, body = opened(series := subject(statement), "integral", integral)
    sizes = _between(with_body(series, k, abs(body)), _start(series) + 1, INFINITY)
    return [*sum_against_integral(sizes, integral, num(1))[:-1], statement]


def telescoping(f: Expr, lo: Expr, hi: Expr) -> list[Expr]:
    """The sum of f(k + 1) - f(k) from lo to hi is f(hi + 1) - f(lo)."""
    k = parameter_of(f, lo.variables | hi.variables)
    value = value_at(f, k)
    exists = over("forall", k, call("range", lo, hi + 1), has_value(value))
    total = summation(k, lo, hi, value_at(f, k + 1) - value)
    premises = [is_whole(lo), is_whole(hi), call("le", lo, hi + 1), exists]
    return [*premises, call("eq", total, value_at(f, hi + 1) - value_at(f, lo))]


def partial_sums(series: Expr, sign: Expr, bound: Expr, start: Expr) -> list[Expr]:
    """A bound on a multiple of the partial sums, from some index on, holds for the series too."""
    n, _ = opened(series, "integral", sign, bound, start)
    each = call("le", sign * _between(series, _start(series), n), bound)
    later = over("forall", n, call("range", start, INFINITY), each)
    return [is_whole(start), later, call("le", sign * series, bound)]


def bounded_series(statement: Expr, bound: Expr) -> list[Expr]:
    """A series converges if the partial sums of the sizes of its terms are bounded."""
    k, body = opened(series := subject(statement), "integral", bound)
    sizes = _between(with_body(series, k, abs(body)), _start(series), k)
    return [throughout(series, k, call("le", sizes, bound)), statement]


def ratio_test(statement: Expr, ratio: Expr) -> list[Expr]:
    """If each term is at most the ratio times the one before, in size, a geometric series bounds the sum."""
    k, body = opened(total := subject(statement), "integral", ratio)
    lo, hi = limits(total)
    require(total.args[0].op == "counting" and not is_infinite(lo), "it takes a sum with a start")
    falls = call("le", abs(body), ratio * abs(value_at(total.args[1], k - 1)))
    premises = [call("ge", ratio, 0), call("lt", ratio, 1), *in_order(lo, hi)]
    bound = call("le", abs(total), abs(value_at(total.args[1], lo)) / (1 - ratio))
    return [*premises, throughout(_between(total, lo + 1, hi), k, falls), bound]


def divergence(node: Expr, scale: Expr, start: Expr) -> list[Expr]:
    """No series or integral up to infinity has a value if, from some x on, scale * x * body >= 1."""
    x, body = opened(node, "integral", scale, start)
    require(limits(node)[1] == INFINITY != limits(node)[0], "it must run to infinity")
    return [throughout(node, x, call("or", call("lt", x, start), call("ge", scale * x * body, 1))), FALSE]


def _factor(product: Expr, *others: Expr) -> tuple[Expr, Expr]:
    require(is_finite_range(product.args[0]), "it takes a finite product")
    return opened(product, "product", *others)


def smaller_factors(small: Expr, large: Expr) -> list[Expr]:
    """A finite product grows with its factors, if none is negative."""
    k, body = _factor(small, large)
    require(large.op == "product" and large.args[0] == small.args[0], "the ranges differ")
    each = call("and", call("ge", body, 0), call("le", body, value_at(large.args[1], k)))
    return [throughout(small, k, each), call("and", call("ge", small, 0), call("le", small, large))]


def product_as_sum(node: Expr) -> list[Expr]:
    """A finite product of positive factors is the exponential of the sum of their logarithms."""
    k, body = _factor(node)
    logarithms = over("integral", k, call("counting", node.args[0]), call("log", body))
    return [throughout(node, k, call("gt", body, 0)), call("eq", node, call("exp", logarithms))]


def constant_product(node: Expr) -> list[Expr]:
    """A finite product of equal factors is a power."""
    k, body = _factor(node)
    require(k.name not in body.variables, "it takes equal factors")
    lo, hi = node.args[0].args
    return [call("le", lo, hi + 1), call("defined", body), call("eq", node, body ** (hi - lo + 1))]
