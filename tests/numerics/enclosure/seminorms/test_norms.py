from fractions import Fraction as F

import pytest
from lemmata.numerics.enclosure import (
    Enclosure,
    ToleranceError,
    Unbounded,
    enclose,
    interpolation_error,
    seminorm,
    sup_norm_of,
)
from lemmata.theory.errors import InputError

UNIT = {"u": "[-1, 1]"}


@pytest.mark.parametrize(
    ("text", "beta", "value"),
    [
        ("sin(3*u)", 1, 3),
        ("u^3/3 - u/7", 1, F(6, 7)),
        ("5/2 - abs(u - floor(u + 1/2))", 1, 1),
        ("max(u/3, -2*u/7, 1/10)", 1, F(1, 3)),
        ("-5*abs(u - 1/10)^(1/3)/7 + 2", "1/3", F(5, 7)),
        ("sqrt(abs(4*u - 1))", "1/2", 2),
        ("pi", "1/2", 0),
    ],
)
def test_exact_seminorms(text, beta, value):
    assert seminorm(text, UNIT, beta) == value


@pytest.mark.parametrize(
    ("text", "beta", "truth"),
    [
        ("exp(-u)", 1, "exp(1)"),
        ("sin(10^10*u)", 1, "10^10"),
        ("u*sqrt(abs(u))", 1, "3/2"),
        ("sqrt(u^2)", 1, "1"),
        ("abs(sin(5*u))", 1, "5"),
        ("u^2", "1/2", "(2/3)*sqrt(8/3)"),
        ("sqrt(abs(u - 0.1)) + u", "1/2", "1 + sqrt(0.9)"),
        ("sqrt(1 - u^2)", "1/2", "sqrt(2)"),
        ("sign(u)*sqrt(abs(u))", "1/2", "sqrt(2)"),
        ("sqrt(max(u, 0))", "1/2", "1"),
        ("sqrt(abs(u - 2))", "1/2", "(sqrt(3) - 1)/sqrt(2)"),
        ("abs(3*u - floor(3*u + 1/2))^(1/3)", "1/3", "3^(1/3)"),
        ("asin(u)", "1/2", "pi/sqrt(2)"),
    ],
)
def test_seminorms_to_thirty_digits(text, beta, truth):
    found = seminorm(text, UNIT, beta, 1e-30)
    assert found.overlaps(enclose(truth, bits=300)) and found.width <= F(1, 10**30)


def test_hoelder_seminorm_of_a_fast_wave(oracle):
    mp = oracle.mp
    half_gap = mp.findroot(lambda t: mp.tan(t) - 2 * t, 1.1)
    found = seminorm("sin(10^10*u)", UNIT, "1/2")
    assert oracle.within(found.lo, 10**5 * 2 * mp.sin(half_gap) / mp.sqrt(2 * half_gap), found.hi)


@pytest.mark.parametrize(
    ("text", "beta"),
    [
        ("sqrt(abs(u))", 1),
        ("sqrt(abs(u - sqrt(1/2)))", 1),
        ("abs(u)^(1/3)", "1/2"),
        ("floor(u)", 1),
        ("sign(u)", "1/2"),
    ],
)
def test_outside_the_class(text, beta):
    with pytest.raises(Unbounded):
        seminorm(text, UNIT, beta)


@pytest.mark.parametrize(
    ("text", "beta"), [("floor(exp(u))", 1), ("0^abs(u)", 1), ("1/u", 1), ("u", 0), ("u", 2)]
)
def test_refused(text, beta):
    with pytest.raises(InputError):
        seminorm(text, UNIT, beta)


@pytest.mark.parametrize(
    ("text", "domain", "beta"),
    [
        ("floor(u^2)", "[0, 1]", 1),
        ("sign(sin(u))", "[0, 1]", "1/2"),
        ("piecewise(u < 0, 0, ceil(u^2))", "[-1, 1]", 1),
        ("piecewise(u > 0, atan(1/u), 1)", "[-1, 1]", 1),
    ],
)
def test_a_jump_at_a_cut(text, domain, beta):
    with pytest.raises(Unbounded, match="jumps"):
        seminorm(text, {"u": domain}, beta)


@pytest.mark.parametrize(
    ("text", "domain", "truth"),
    [
        ("piecewise(u > 0, ceil(u^2), 1)", "[-1, 1/2]", "0"),
        ("piecewise(u > 0, ceil(u^2)*2^u, 1)", "[-1, 1/2]", "sqrt(2)*log(2)"),
        ("piecewise(u > 0, atan(1/u), pi/2)", "[-1, 1]", "1"),
    ],
)
def test_no_jump_at_a_cut(text, domain, truth):
    assert seminorm(text, {"u": domain}).overlaps(enclose(truth))


def test_a_missed_tolerance_allows_for_uncertain_ends():
    with pytest.raises(ToleranceError) as caught:
        sup_norm_of("u + floor(sqrt(2)*sqrt(3)/sqrt(6))", "u", 0, Enclosure(1, 5))
    assert 2 in caught.value.best and 6 in caught.value.best


def test_ends_that_are_enclosures():
    end = enclose("3*exp(1)")
    assert seminorm("u^2", {"u": (-end, end)}) == 2 * end
    assert sup_norm_of("u - 1", "u", -end, end) == end + 1
    assert sup_norm_of("sin(u)", "u", "-pi/6", "pi/7") == F(1, 2)


def test_interpolation_error():
    knots = [F(k, 1024) for k in range(-1024, 1025)]
    assert interpolation_error("u^2", "u", knots) == F(1, 4 * 1024**2)
    assert interpolation_error("abs(u - 1/3)", "u", [-1, 0, 1]) == F(4, 9)
    slope = "(1024*(1 - exp(-1/1024)))"
    found = interpolation_error("exp(-u)", "u", knots, rtol=1e-20)
    assert (
        found.overlaps(enclose(f"exp(1)*(1 - {slope} + {slope}*log({slope}))"))
        and found.width < found.lo / 10**20
    )


def test_a_supremum_that_is_approached_at_a_cusp():
    assert 1 in seminorm("sqrt(abs(u))*cos(u)", UNIT, "1/2")


def test_a_relative_tolerance_at_zero_leaves_a_narrow_enclosure():
    with pytest.raises(ToleranceError) as caught:
        seminorm("sin(u)^2 + cos(u)^2", UNIT, rtol=1e-30)
    assert 0 == caught.value.best.lo < caught.value.best.hi <= 1e-30
