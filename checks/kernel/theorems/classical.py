"""The classical values that no rule derives. A factor binomial(k, m) gives the moments too."""

from collections.abc import Callable

from ....theory.terms.binders import contains, fresh, over, summation
from ....theory.terms.tree import INFINITY, PI, Expr, Operand, call


def _new(stem: str, *terms: Expr) -> Expr:
    return fresh(stem, frozenset().union(*(term.variables for term in terms)))


def _counts(*terms: Expr) -> list[Expr]:
    return [contains(call("range", 0, INFINITY), term) for term in terms]


def _series(lo: int, term: Callable[[Expr], Expr], value: Expr) -> Expr:
    k = _new("k", value)
    return call("eq", summation(k, lo, INFINITY, term(k)), value)


def _integral(hi: Operand, body: Callable[[Expr], Expr], value: Expr) -> Expr:
    t = _new("t", value)
    return call("eq", over("integral", t, call("lebesgue", 0, hi), body(t)), value)


def gamma_integral(s: Expr, b: Expr, c: Expr) -> list[Expr]:
    """The integral of t^(s - 1) exp(-b t^c) from 0 to infinity."""
    value = call("gamma", s / c) / (c * b ** (s / c))
    equation = _integral(INFINITY, lambda t: t ** (s - 1) * call("exp", -b * t**c), value)
    return [*(call("gt", each, 0) for each in (s, b, c)), equation]


def beta_integral(a: Expr, b: Expr) -> list[Expr]:
    """The integral of t^(a - 1) (1 - t)^(b - 1) from 0 to 1."""
    value = call("gamma", a) * call("gamma", b) / call("gamma", a + b)
    return [
        call("gt", a, 0),
        call("gt", b, 0),
        _integral(1, lambda t: t ** (a - 1) * (1 - t) ** (b - 1), value),
    ]


def geometric_series(q: Expr, m: Expr) -> list[Expr]:
    """The sum of binomial(k, m) q^k."""
    equation = _series(0, lambda k: call("binomial", k, m) * q**k, q**m / (1 - q) ** (m + 1))
    return [*_counts(m), call("gt", q, -1), call("lt", q, 1), equation]


def exponential_series(x: Expr, m: Expr) -> list[Expr]:
    """The sum of binomial(k, m) x^k / k!."""
    value = x**m * call("exp", x) / call("factorial", m)
    return [*_counts(m), _series(0, lambda k: call("binomial", k, m) * x**k / call("factorial", k), value)]


def hyperbolic_series(x: Expr) -> list[Expr]:
    """The sum of x^(2k) / (2k)!."""
    return [_series(0, lambda k: x ** (2 * k) / call("factorial", 2 * k), call("cosh", x))]


def logarithmic_series(x: Expr) -> list[Expr]:
    """The sum of x^k / k."""
    return [call("ge", x, -1), call("lt", x, 1), _series(1, lambda k: x**k / k, -call("log", 1 - x))]


def basel_series() -> list[Expr]:
    """The sum of 1 / k^2."""
    return [_series(1, lambda k: 1 / k**2, PI**2 / 6)]


def binomial_theorem(n: Expr, a: Expr, b: Expr, m: Expr) -> list[Expr]:
    """The sum of binomial(k, m) binomial(n, k) a^k b^(n - k)."""
    k, value = _new("k", n, a, b, m), call("binomial", n, m) * a**m * (a + b) ** (n - m)
    total = summation(k, 0, n, call("binomial", k, m) * call("binomial", n, k) * a**k * b ** (n - k))
    return [*_counts(n, m), call("or", call("le", m, n), call("ne", a + b, 0)), call("eq", total, value)]
