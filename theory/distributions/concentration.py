"""The classical tail bounds that the paper quotes as Lemmas 6 to 8. Each function gives an exponent."""

from typing import Any


def ratio_exponent(m: Any, epsilon: Any, alpha: Any, c: Any, B: Any) -> Any:
    """Lemma 6. Its bound is the exponential of this, times the covering number at alpha epsilon."""
    return -(alpha**2) * m * epsilon / (2 * c + 2 * B / 3)


def bernstein_exponent(m: Any, epsilon: Any, variance: Any, deviation: Any) -> Any:
    """Lemma 7. Its bound is the exponential of this."""
    return -m * epsilon**2 / (2 * (variance + deviation * epsilon / 3))


def uniform_exponent(n: Any, epsilon: Any, deviation: Any) -> Any:
    """Lemma 8. Its bound is the exponential of this, times twice the covering number at epsilon / 4."""
    return -n * epsilon**2 / (8 * deviation**2)


def hoeffding_exponent(n: Any, epsilon: Any, length: Any) -> Any:
    """Hoeffding, for variables in an interval of this length. Its bound is twice the exponential."""
    return -2 * n * epsilon**2 / length**2
