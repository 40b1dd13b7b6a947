"""Sums, integrals and expectations alike: they are linear and monotone, and may change places."""

from collections.abc import Callable, Sequence

from ....theory.terms.binders import EXTREMA, contains, indicator, is_finite_range, over, region, value_at
from ....theory.terms.sorts import NUMBER
from ....theory.terms.tree import Expr, call, joined, num
from ..goals import require
from .forms import (
    bodies,
    has_value,
    in_order,
    mass,
    opened,
    pairing,
    size,
    square,
    subject,
    throughout,
    with_body,
)


def _forwards(integral: Expr) -> list[Expr]:
    """An oriented integral is monotone only if its ends are in order."""
    return in_order(*integral.args[0].args) if integral.args[0].op == "lebesgue" else []


def _finitely_many(total: Expr) -> list[Expr] | None:
    """The premises under which a sum has finitely many terms. None if it is a series, or no sum."""
    if total.args[0].op != "counting" or (region(total).op == "range" and not is_finite_range(region(total))):
        return None
    return [] if region(total).op == "range" else mass(total)[0]


def _combined(constant: Expr, terms: Sequence[Expr], values: Sequence[Expr]) -> Expr:
    """c0 + c1 v1 + ..., where the coefficients are every other term."""
    return joined("add", [constant, *(pairing(*pair) for pair in zip(terms[::2], values, strict=True))])


def _average(relation: str, constant: Expr, *terms: Expr) -> list[Expr]:
    x, values = bodies(integrals := terms[1::2], constant, *terms)
    premises, whole = mass(integrals[0]) if constant != num(0) or relation == "gt" else ([], num(0))
    premises += _forwards(integrals[0]) if relation != "eq" else []
    premises += [call("gt", whole, 0)] if relation == "gt" else []
    premises.append(throughout(integrals[0], x, call(relation, _combined(constant, terms, values), 0)))
    return [*premises, call(relation, _combined(constant * whole, terms, integrals), 0)]


def average(constant: Expr, *terms: Expr) -> list[Expr]:
    """From c0 + c1 f1(x) + ... >= 0 at every x, the same of the integrals. Each c is before its integral."""
    return _average("ge", constant, *terms)


def strict_average(constant: Expr, *terms: Expr) -> list[Expr]:
    """The same for > 0, if the measure is not 0."""
    return _average("gt", constant, *terms)


def linearity(constant: Expr, *terms: Expr) -> list[Expr]:
    """The same for = 0."""
    return _average("eq", constant, *terms)


def combination_exists(statement: Expr, constant: Expr, *terms: Expr) -> list[Expr]:
    """An integral exists if its body is c0 + c1 f1 + ..., and those of f1, ... do."""
    return _existence(statement, constant, terms, exactly=True)


def domination(statement: Expr, constant: Expr, *terms: Expr) -> list[Expr]:
    """An integral exists if its body is at most c0 + c1 f1 + ... in size, and those of f1, ... do."""
    return _existence(statement, constant, terms, exactly=False)


def _existence(statement: Expr, constant: Expr, terms: tuple[Expr, ...], *, exactly: bool) -> list[Expr]:
    x, (body, *values) = bodies([integral := subject(statement), *terms[1::2]], constant, *terms)
    bound = _combined(constant, terms, values)
    premises = mass(integral)[0] if constant != num(0) else []
    each = call("eq", body, bound) if exactly else call("le", size(body), bound)
    return [*premises, throughout(integral, x, each), statement]


def absolute(mean: Expr) -> list[Expr]:
    """A random variable that has a mean has an absolute one. A series or an improper integral may not."""
    x, body = opened(mean, "integral")
    require(mean.args[0].op == "probability", "it takes an expectation")
    return [call("finite", with_body(mean, x, abs(body)))]


def finite_set(statement: Expr) -> list[Expr]:
    """A sum or a product over a finite set exists, and so does an extremum if the set has a point."""
    x, _ = opened(node := subject(statement), "integral product sup inf maximum minimum")
    require(node.op != "integral" or node.args[0].op == "counting", "it takes a sum")
    count = over("integral", x, call("counting", region(node)), num(1))
    return [call("finite", count), call("ge", count, int(node.op in EXTREMA)), statement]


def union_bound(chance: Expr, total: Expr) -> list[Expr]:
    """The probability of a union over a range or a finite set is at most a sum of bounds on its parts'."""
    x, mark = opened(chance, "integral", total)
    union = mark.args[0]
    require(chance.args[0].op == "probability" and mark == indicator(union), "it takes a probability")
    k, bound = opened(total, "integral", chance, x)
    require(union.op == "exists" and total.args[0] == call("counting", union.args[0]), "the sets differ")
    part = with_body(chance, x, indicator(value_at(union.args[1], k)))
    countable = [] if region(total).op == "range" else mass(total)[0]
    return [*countable, throughout(total, k, call("le", part, bound)), call("le", chance, total)]


def one_term(total: Expr, point: Expr) -> list[Expr]:
    """A sum of terms that are not negative is at least each of them."""
    x, body = opened(total, "integral")
    require(total.args[0].op == "counting", "it takes a sum")
    premises = [contains(region(total), point), throughout(total, x, call("ge", body, 0))]
    return [*premises, call("le", value_at(total.args[1], point), total)]


def swap(outer: Expr) -> list[Expr]:
    """Two averages change places, if the inner one's measure stays fixed.

    A finite sum may always move inside. It may move outside if each of its terms then exists. Otherwise both
    orders must exist, and the body must not be negative.
    """
    x, inner = opened(outer, "integral")
    y, body = opened(inner, "integral", outer, x)
    require(x.name not in inner.args[0].variables, "the inner measure moves")
    swapped = with_body(inner, y, with_body(outer, x, body))
    if (premises := _finitely_many(outer)) is not None:
        premises.append(has_value(with_body(inner, y, num(0))))  # in case the outer sum is empty
    elif (premises := _finitely_many(inner)) is not None:
        premises.insert(0, has_value(swapped))
    else:
        premises = [has_value(swapped), throughout(outer, x, throughout(inner, y, call("ge", body, 0)))]
    return [*premises, call("eq", outer, swapped)]


def reorder(outer: Expr, swapped: Expr) -> list[Expr]:
    """Two double sums over finite ranges are equal if they have one body, and the same pairs of indices."""
    x, inner = opened(outer, "integral", swapped)
    y, body = opened(inner, "integral", outer, swapped, x)
    opened(swapped, "integral")
    turned = value_at(swapped.args[1], y)
    opened(turned, "integral")
    require(
        all(is_finite_range(region(each)) for each in (outer, inner, swapped, turned)), "it takes finite sums"
    )
    require(value_at(turned.args[1], x) == body, "the bodies differ")

    def within(first: Expr, u: Expr, second: Expr, v: Expr) -> Expr:
        return call("and", contains(region(first), u), contains(region(second), v))

    return [
        throughout(outer, x, throughout(inner, y, within(swapped, y, turned, x))),
        throughout(swapped, y, throughout(turned, x, within(outer, x, inner, y))),
        call("eq", outer, swapped),
    ]


def _means(bound: Callable[..., Expr], integrals: Sequence[Expr], constant: Expr) -> list[Expr]:
    """That a, b >= 0 and bound(c, a, b) for the bodies of three integrals; and then for the integrals."""

    def bounded(c: Expr, a: Expr, b: Expr) -> Expr:
        return call("and", call("ge", a, 0), call("ge", b, 0), bound(c, a, b))

    x, values = bodies(integrals, constant)
    return [*_forwards(integrals[0]), throughout(integrals[0], x, bounded(*values)), bounded(*integrals)]


def hoelder(mixed: Expr, first: Expr, second: Expr, s: Expr) -> list[Expr]:
    """If a, b >= 0 and |c| <= a^s b^(1 - s) throughout, for 0 <= s <= 1, so it is of their integrals."""
    rest = _means(lambda c, a, b: call("le", abs(c), a**s * b ** (1 - s)), (mixed, first, second), s)
    return [call("ge", s, 0), call("le", s, 1), *rest]


def cauchy_schwarz_for_averages(mixed: Expr, first: Expr, second: Expr, factor: Expr) -> list[Expr]:
    """If a, b >= 0 and |c|^2 <= factor * a * b throughout, the same holds of their integrals."""
    rest = _means(lambda c, a, b: call("le", square(c), factor * a * b), (mixed, first, second), factor)
    return [call("ge", factor, 0), *rest]


def triangle_for_averages(vectors: Expr, sizes: Expr) -> list[Expr]:
    """A bound on the norm of a vector or a matrix at every point may be averaged."""
    x, (body, bound) = bodies([vectors, sizes])
    each = throughout(vectors, x, call("le", call("norm", body), bound))
    return [*_forwards(vectors), each, call("le", call("norm", vectors), sizes)]


def jensen(convexity: Expr, weights: Expr, weighted: Expr, values: Expr, points: Expr) -> list[Expr]:
    """For convex f and the integrals W of w >= 0, U of w u and V of w f(u): f(U / W) <= V / W."""
    require(convexity.op in ("convex", "concave"), "it takes a convex or a concave function")
    f, where, *modulus = convexity.args
    x, (w, wu, wfu) = bodies([weights, weighted, values], convexity, points)
    require(w.sort == NUMBER, "a weight is a number")
    u, mean = value_at(points, x), weighted / weights
    each = [has_value(u), call("ge", w, 0), contains(where, u)]
    each += [call("eq", wu, w * u), call("eq", wfu, w * value_at(f, u))]
    premises = [convexity, *(call("ge", mu, 0) for mu in modulus), *_forwards(weights)]
    premises += [call("gt", weights, 0), throughout(weights, x, call("and", *each))]
    below = call("le" if modulus else "ge", value_at(f, mean), values / weights)
    return [*premises, call("and", contains(where, mean), below)]
