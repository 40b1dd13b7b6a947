"""Series and long sums against mpmath, for containment and for width."""

import random
from fractions import Fraction

import mpmath
import pytest
from lemmata.numerics import enclose
from lemmata.numerics.enclosure import Enclosure, ToleranceError, Unbounded, Undefined
from lemmata.theory.errors import InputError
from mpmath import exp, log, mpf, pi, zeta

VALUES = {
    "sum(1/n^2, n, 1, oo)": lambda: zeta(2),
    "sum(n^(-1.001), n, 1, oo)": lambda: zeta(mpf("1.001")),
    "sum(log(n)/n^2, n, 1, oo)": lambda: -zeta(2, derivative=1),
    "sum((-1)^(n + 1)/n, n, 1, oo)": lambda: log(2),
    "sum((-1)^(n + 1)/n^(1/4), n, 1, oo)": lambda: mpmath.altzeta(0.25),
    "sum(sin(n)/n, n, 1, oo)": lambda: (pi - 1) / 2,
    "sum(sin(n)^2/n^2, n, 1, oo)": lambda: (pi - 1) / 2,
    "sum(cos(2*pi*n)/n^3, n, 1, oo)": lambda: zeta(3),
    "sum((-50)^n/n!, n, 0, oo)": lambda: exp(-50),
    "sum(0.999999^n, n, 0, oo)": lambda: mpf(10**6),
    "sum(exp(-n^2), n, -oo, oo)": lambda: mpmath.jtheta(3, 0, exp(-1)),
    "sum(2^n, n, -oo, 3)": lambda: mpf(16),
    "sum(1/n, n, 1, 10^9)": lambda: mpmath.harmonic(10**9),
    "sum(log(n), n, 1, 10^18)": lambda: mpmath.loggamma(10**18 + 1),
    "sum((-1)^n/n, n, 1, 10^9)": lambda: mpmath.harmonic(10**9 // 2) - mpmath.harmonic(10**9),
    "sum(min(1, 1000/sqrt(n)), n, 1, 10^9)": lambda: (
        10**6 + 1000 * (zeta(0.5, 10**6 + 1) - zeta(0.5, 10**9 + 1))
    ),
    "sum(floor(log(n)/log(2)), n, 1, 10^6)": lambda: mpf(19 * (10**6 + 1) - 2**20 + 2),
    "prod(2^(1/n^2), n, 1, oo)": lambda: 2 ** zeta(2),
    "sqrt(6*sum(1/n^2, n, 1, oo)) - integral(exp(-x), x, oo, 0)": lambda: pi + 1,
    "sum(sum(k^(-n), k, 1, oo), n, 2, 3)": lambda: zeta(2) + zeta(3),
}


def assert_tight(value, exact, bits):
    lo, hi = (mpf(end.numerator) / end.denominator for end in (value.lo, value.hi))
    slack = abs(exact) * mpf(10) ** -55
    assert lo - slack <= exact <= hi + slack
    assert hi - lo <= abs(exact) * mpf(2) ** (8 - bits)


@pytest.mark.parametrize("text", VALUES)
def test_a_sum_is_enclosed_tightly(text):
    with mpmath.workdps(60):
        assert_tight(enclose(text, bits=80), VALUES[text](), 80)


def test_a_series_that_converges_very_slowly():
    assert enclose(r"\sum_{n=2}^\infty \frac{1}{n \log^2 n}").decimal(15) == "2.10974280123689"


@pytest.mark.parametrize("seed", range(12))
def test_random_harmonics_against_lerchs_function(seed):
    rng = random.Random(seed)
    s, a, turn = (Fraction(rng.randint(1, 40), 8) for _ in range(3))
    turn, bits = turn * (seed % 3 > 0), rng.choice((10, 20, 40, 70))  # a low precision tests the remainder
    s += turn == 0
    value = enclose("sum(cos(w*n + 1)/(n + a)^s, n, 0, oo)", {"s": s, "a": a, "w": turn}, bits)
    with mpmath.workdps(60):
        s, a, turn = map(float, (s, a, turn))
        whole = mpmath.lerchphi(mpmath.expj(turn), s, a) if turn else zeta(s, a)
        assert_tight(value, (mpmath.expj(1) * whole).real, bits)


def test_a_short_sum_is_exact():
    assert enclose("sum(1/k, k, 1, n)", {"n": 4}) == Fraction(25, 12)
    assert enclose("sum(1/k, k, 1, n)", {"n": -3}) == 0


def test_a_branch_that_is_not_reached_may_diverge():
    assert enclose("piecewise(p > 1, sum(n^(-p), n, 1, oo), 0)", {"p": 1}) == 0


@pytest.mark.parametrize(
    "body", ["1/n", "1/(n*log(n))", "(-1)^n", "(-2)^n/n", "(-1)^n/sqrt(n) + 1/n", "-1/sqrt(n)"]
)
def test_a_divergent_series_is_refused(body):
    with pytest.raises(Unbounded, match="diverges"):
        enclose(f"sum({body}, n, 2, oo)")


@pytest.mark.parametrize(
    ("text", "at", "error", "message"),
    [
        ("sum(sin(n), n, 1, oo)", {}, ToleranceError, "may not exist"),
        ("sum(1/(n - 5000)^2, n, 1, oo)", {}, Undefined, "at n = 5000"),
        ("sum(sqrt(10^6 - n)/n^3, n, 1, 10^9)", {}, Undefined, "no real value at n ="),
        ("sum(1/n, n, 1, m)", {"m": "1/2"}, Undefined, "not a whole number"),
        ("sum(sum(1/(n*k)^2, k, 1, n), n, 1, oo)", {}, InputError, "moves with"),
        ("sum(x^n, n, 1, oo)", {"x": Enclosure(Fraction(0), Fraction(1, 2))}, InputError, "exact constants"),
        ("prod(n - 5/2, n, 1, 10^9)", {}, InputError, "positive"),
    ],
)
def test_what_cannot_be_enclosed_says_why(text, at, error, message):
    with pytest.raises(error, match=message):
        enclose(text, at)
