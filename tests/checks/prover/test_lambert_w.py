"""One record gives a function to the reader, the enclosures and the prover."""

import math

import mpmath
import pytest
import sympy
from lemmata.checks import prove, replay
from lemmata.numerics import enclose, integral, maximum
from lemmata.numerics.enclosure import Undefined, on_arrays, on_floats
from lemmata.theory.notation import read_expression, to_latex, to_sympy


@pytest.mark.parametrize(
    ("claim", "domain", "status"),
    [
        ("lambertw(x) <= 0", "[-5, 0]", "undefined"),
        ("lambertw(x) <= 0", "[-1/e, 0]", "proved"),
        ("lambertw(x) >= -1", "[-1/e, oo)", "proved"),
        ("lambertw(x)*exp(lambertw(x)) == x", "[-1/e, oo)", "proved"),
        ("lambertw(x) <= log(x)", "[e, oo)", "proved"),
        ("lambertw(x) <= log(x)", "[2, oo)", "refuted"),
        ("lambertw(x) >= log(x) - log(log(x))", "[e, oo)", "proved"),
        ("lambertw(x) <= log(1 + x)", "[0, oo)", "proved"),
        ("lambertw(x) < lambertw(x + 1)", "[0, oo)", "proved"),
        ("lambertw(x) <= 100", "[0, oo)", "refuted"),
    ],
)
def test_claims(claim, domain, status):
    verdict = prove(claim, {"x": domain})
    assert verdict.status == replay(verdict.certificate).status == status


def test_enclosures():
    omega = float(mpmath.lambertw(1).real)
    assert enclose("lambertw(1)").decimal(12) == f"{omega:.12f}"
    assert float(integral("lambertw(x)", {"x": "[0, e]"})) == pytest.approx(math.e - 1, abs=1e-12)
    assert float(maximum("lambertw(x) - x/2", {"x": "[0, 3]"})) == pytest.approx(
        max(float(mpmath.lambertw(k / 1e4).real) - k / 2e4 for k in range(5000, 6000)), abs=1e-8
    )
    with pytest.raises(Undefined):
        enclose("lambertw(-0.37)")
    assert on_floats("lambertw(x)", ["x"])(1.0) == pytest.approx(omega)
    assert on_arrays("lambertw(x)", ["x"])([-1.0, 1.0]) == pytest.approx([math.nan, omega], nan_ok=True)


def test_notation():
    term = read_expression("LambertW(2*x)", ["x"])
    assert read_expression(to_latex(term), ["x"]) == term == read_expression(to_sympy(term))
    assert to_sympy(term) == sympy.LambertW(2 * sympy.Symbol("x"))
