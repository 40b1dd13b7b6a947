"""The classical facts that a proof may quote. Each is true wherever it is defined."""

from collections.abc import Callable
from fractions import Fraction

from ...theory.terms.tree import PI, Expr, call
from .normal_form.laws import RISING


def _log(u: Expr) -> Expr:
    return call("log", u)


def _increasing(op: str) -> Callable[[Expr, Expr], Expr]:
    def instance(u: Expr, v: Expr) -> Expr:
        cases = [
            call("and", call(rel, u, v), call(rel, call(op, u), call(op, v))) for rel in ("lt", "eq", "gt")
        ]
        return call("or", *cases)

    return instance


def _inverse(op: str, inverse: Expr) -> Callable[[Expr], Expr]:
    return lambda u: call("eq", inverse.substitute({"x": call(op, u)}), u)


def _tangent(u: Expr, v: Expr) -> Expr:
    """log lies below its tangent at v. With u = exp(x), exp lies above its own."""
    rise = _log(u) - _log(v)
    return call("or", call("lt", rise, u / v - 1), call("and", call("eq", u, v), call("eq", rise, 0)))


def _odd_between(op: str, low: Callable[[Expr], Expr]) -> Callable[[Expr], Expr]:
    """An odd function that lies strictly between ``low`` and the identity for u > 0."""

    def instance(u: Expr) -> Expr:
        value = call(op, u)
        sides = [
            call("and", call(rel, u, 0), call(rel, u, value), call(rel, value, low(u)))
            for rel in ("gt", "eq", "lt")
        ]
        return call("or", *sides)

    return instance


def _cosine(u: Expr) -> Expr:
    value, quadratic = call("cos", u), 1 - u**2 / 2
    return call("and", call("ge", value, quadratic), call("le", value, quadratic + u**4 / 24))


def _squares(u: Expr, v: Expr) -> Expr:
    kept = [
        call("or", call(opposite, u**2, v**2), call(rel, u, v))
        for rel, opposite in (("ge", "lt"), ("gt", "le"))
    ]
    return call("or", call("lt", u, 0), call("and", *kept))


def _quadratic(a: Expr, b: Expr, c: Expr, x: Expr) -> Expr:
    signs = [call("lt", term, 0) for term in (a, c, 4 * a * c - b**2)]
    return call("or", *signs, call("ge", a * x**2 + b * x + c, 0))


def stirling_approximation(u: Expr) -> Expr:
    """To log(u!), for u > 0."""
    return (u + Fraction(1, 2)) * _log(u) - u + _log(2 * PI) / 2


def stirling_bounds(rest: Expr, u: Expr) -> list[Expr]:
    """Stirling's series envelops its remainder, which is positive."""
    bounds = [("gt", 0), ("lt", 1 / (12 * u)), ("gt", 1 / (12 * u) - 1 / (360 * u**3))]
    return [call(rel, rest, bound) for rel, bound in bounds]


def _stirling(x: Expr) -> Expr:
    return call("and", *stirling_bounds(_log(call("gamma", x)) - stirling_approximation(x - 1), x - 1))


def binomial_bounds(n: Expr, k: Expr) -> list[Expr]:
    """For integers with 1 <= k <= n."""
    value, entropy = call("binomial", n, k), n**n / (k**k * (n - k) ** (n - k))
    above = [2**n, (call("exp", 1) * n / k) ** k, n**k / call("factorial", k), entropy]
    return [
        *(call("le", value, x) for x in above),
        *(call("ge", value, x) for x in ((n / k) ** k, entropy / (n + 1))),
    ]


def _binomial(n: Expr, k: Expr) -> Expr:
    fractional = [call("ne", call("floor", x), x) for x in (n, k)]
    outside = [*fractional, call("lt", k, 1), call("gt", k, n)]
    return call("or", *outside, call("and", *binomial_bounds(n, k)))


# The number of terms that each takes, and its instance.
LEMMAS: dict[str, tuple[int, Callable[..., Expr]]] = {
    **{f"{op} increases": (2, _increasing(op)) for op in RISING},
    **{f"{op} has an inverse": (1, _inverse(op, f.inverse)) for op, f in RISING.items() if f.inverse},
    "log is concave": (2, _tangent),
    "Taylor bounds on sin": (1, _odd_between("sin", lambda u: u - u**3 / 6)),
    "Taylor bounds on atan": (1, _odd_between("atan", lambda u: u - u**3 / 3)),
    "Taylor bounds on cos": (1, _cosine),
    "bounds on binomials": (2, _binomial),
    "squaring": (2, _squares),
    "the discriminant": (4, _quadratic),
    "Stirling's bounds": (1, _stirling),
}
