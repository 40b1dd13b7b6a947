import math

import pytest
from lemmata.checks import Lipschitz, Paper, at_most, check
from lemmata.numerics import Function, interpolant, sup_norm
from lemmata.numerics.enclosure import (
    ToleranceError,
    Undefined,
    enclose,
    integral,
    interpolation_error,
    maximum,
    minimum,
    seminorm,
    sup_norm_of,
)
from lemmata.theory.errors import InputError


def over(text):
    pairs = [part.split(":") for part in text.split(";")]
    return {name.strip(): domain for names, domain in pairs for name in names.split(",")}


@pytest.mark.parametrize(
    ("text", "domains", "truth"),
    [
        ("sqrt(sin(x))", "x: [0, pi]", "1"),
        ("sqrt(sin(x^2))", "x: [0, sqrt(pi)]", "1"),
        ("sqrt(cos(x) - sin(x))", "x: [0, pi/4]", "1"),
        ("sqrt(sqrt(2) - sin(x) - cos(x))", "x: (-oo, oo)", "8^(1/4)"),
        ("sqrt(1 + x - x^2)", "x: [0, (1 + sqrt(5))/2]", "sqrt(5)/2"),
        ("sqrt(4 - exp(2*x))", "x: [0, log(2)]", "sqrt(3)"),
        ("-sqrt(log(x) - log(pi))", "x: [pi, 4]", "0"),
        ("sqrt(x^4 - 4*x^2 + 4)", "x: [0, 3]", "7"),
        ("sqrt(x - sin(x))", "x: [0, pi]", "sqrt(pi)"),
        ("sqrt(1 - x^2/2 + x^4/24 - cos(x))", "x: [-1, 2]", "sqrt(-1/3 - cos(2))"),
        ("sqrt(log(2) + x*log(x) + (1 - x)*log(1 - x))", "x: (0, 1)", "sqrt(log(2))"),
        ("log(1 - cos(x))", "x: (0, 2*pi)", "log(2)"),
        ("-lambertw(x)", "x: [-1/exp(1), 1]", "1"),
        ("sqrt(cos(x) - cos(1))", "x: [-1, 1]", "sqrt(1 - cos(1))"),
        ("sqrt(pi/4 - atan(x))", "x: [0, 1]", "sqrt(pi)/2"),
        ("sqrt(2 - cosh(x))", "x: [0, acosh(2)]", "1"),
        ("sqrt(1/exp(1) + x*log(x))", "x: (0, 1]", "exp(-1/2)"),
        ("acos(cos(x))", "x: [0, 10]", "pi"),
        ("asin(2*x/(1 + x^2))", "x: [-3, 3]", "pi/2"),
        ("sqrt(exp(1) - (1 + 1/x)^x)", "x: [1, oo)", "sqrt(exp(1) - 2)"),
        ("sqrt(x - floor(x))*exp(-x)", "x: [0, oo)", "sqrt(1/(2*exp(1)))"),
        ("piecewise(sin(x) > 0, sqrt(sin(x)), 0)", "x: [0, 30]", "1"),
        ("piecewise(abs(x) < sqrt(2), sqrt(2 - x^2), 0)", "x: [-3, 3]", "sqrt(2)"),
        ("(-1)^(n*(n + 1)/2)/n", "n: integers [1, oo)", "1/3"),
        ("1/(n^2 - 2)", "n: integers [0, oo)", "1/2"),
        ("tan(n)", "n: integers [1, 100]", "tan(80)"),
        ("sqrt(x^2 - 2*x*y + y^2)", "x, y: [0, 1]", "1"),
        ("sqrt(x^2 + y^2 - 2*x*y*cos(z))", "x, y: [0, 1]; z: [0, pi]", "2"),
        ("sqrt(x^4 + y^4 - x^3*y)", "x, y: [-1, 1]", "sqrt(3)"),
        ("sqrt(x^4 + y^4 + 2 - 4*x*y)", "x, y: [0, 2]", "sqrt(18)"),
        ("sqrt(x + y - 2*sqrt(x*y))", "x, y: [0, 2]", "sqrt(2)"),
        ("sqrt(x*log(x/y) + (1 - x)*log((1 - x)/(1 - y)))", "x, y: [0.1, 0.9]", "sqrt(0.8*log(9))"),
        ("sqrt(abs(x) + abs(y) - abs(x + y))", "x, y: [-1, 1]", "sqrt(2)"),
        ("acos(cos(x)*cos(y) + sin(x)*sin(y))", "x, y: [0, 1]", "1"),
        ("log(2.01 + x^4 + y^4 - 4*x*y)", "x, y: [-2, 2]", "log(50.01)"),
        ("piecewise(x^2 + y^2 <= 1, sqrt(1 - x^2 - y^2), 0)", "x, y: [-2, 2]", "1"),
        ("sqrt(1 - x^2 - y^2)", "x: [-1, 1]; y: [-sqrt(1 - x^2), sqrt(1 - x^2)]", "1"),
        ("sqrt(sin(x) - y)", "x: [0, pi]; y: [0, sin(x)]", "1"),
    ],
)
def test_an_argument_may_touch_the_edge(text, domains, truth):
    assert maximum(text, over(domains), 1e-6).overlaps(enclose(truth))


@pytest.mark.parametrize(
    ("text", "domains"),
    [
        ("sqrt(1 - x/10^20)", "x: [0, oo)"),
        ("sqrt(50 - log(x))", "x: [1, oo)"),
        ("sqrt(4 - log(log(n)))", "n: integers [3, oo)"),
        ("sqrt(x^3 - 1e-30*x^2)", "x: [0, 1]"),
        ("sqrt(x^2 - 2*x*y + y^2) + sqrt((x - 0.37)^2 + (y - 0.71)^2 - 1/2500)", "x, y: [0, 1]"),
        ("sqrt(1 - x - y - 1e-30)", "x: [0, 1]; y: [0, 1 - x]"),
        ("sqrt(5.99 - a^2 - b^2 - c^2 - d^2 - f^2 - g^2)", "a, b, c, d, f, g: [0, 1]"),
        ("log(y)", "x: [1, 2]; y: [0, pi*x]"),
        ("atan(1/(n^2 - 10^18))", "n: integers [0, oo)"),
    ],
)
def test_the_point_with_no_value_is_given(text, domains):
    with pytest.raises(Undefined) as caught:
        maximum(text, over(domains))
    with pytest.raises(Undefined):
        enclose(text, caught.value.at)


@pytest.mark.parametrize(
    ("text", "domain", "place"),
    [
        ("1/(1 + cos(x))", "[0, 4]", "x = pi"),
        ("1/(1 + cos(x))", "[100, oo)", r"x = 33\*pi"),
        ("sqrt(sin(x))", "[0, pi + 1e-100]", r"x in \[3.14159"),
        ("min(1, 1/abs(x - sqrt(5)))", "[0, 4]", r"x = sqrt\(5\)"),
        ("piecewise(x^2 <= 2, log(2 - x^2), 0)", "[0, 3]", r"x\^2 - 2 = 0"),
    ],
)
def test_an_irrational_place_is_named(text, domain, place):
    with pytest.raises(Undefined, match=place):
        minimum(text, {"x": domain})


def test_doubt_is_refused_too():
    with pytest.raises(ToleranceError, match="cannot tell") as caught:
        maximum("sqrt(50 - log(log(x)))", {"x": "[3, oo)"})
    assert caught.value.best is None


@pytest.mark.parametrize(
    "solve",
    [
        lambda text: sup_norm_of(text, "u", 0, 4),
        lambda text: seminorm(text, {"u": "[0, 4]"}, "1/2"),
        lambda text: interpolation_error(text, "u", [0, 1, 4]),
        lambda text: sup_norm(Function(text, "[0, 4]")),
    ],
)
def test_norms_need_a_value_throughout(solve):
    with pytest.raises(Undefined):
        solve("exp(-1/(1 + cos(u)))")


@pytest.mark.parametrize(
    ("text", "domain"),
    [
        ("sqrt((x^2 - 2)^2 - 1e-40)", "[0, 2]"),
        ("sqrt((log(x) - 50)^2 - 4)/x^2", "[1, oo)"),
        ("atan(1/floor(x^2))", "[1 - 1e-20, 2]"),
    ],
)
def test_no_integral_across_a_gap(text, domain):
    with pytest.raises(Undefined):
        integral(text, {"x": domain})


def test_an_integral_passes_over_isolated_points():
    found = integral("atan(1/(x^2 - 2)) + atan(x^2 - 2)", {"x": "[0, 2]"})
    assert found.overlaps(enclose("pi*(1 - sqrt(2))"))


def test_points_outside_the_domain_do_not_count():
    top = maximum("y", {"x": "(0, 1]", "y": "[0, sin(x)/x]"})
    assert 1 in top and top.at == {"x": 0, "y": 1}
    assert minimum("x", {"x": "(0, 1]", "y": "[0, 1/x]"}) == 0
    assert minimum("x + y", {"x": "[1, oo)", "y": "[-x - 1 + 1/x, 0]"}).at == {"x": math.inf, "y": -math.inf}
    assert 1 in Function("sqrt(sin(u))", "[0, pi]").sup
    with pytest.raises(ToleranceError):  # these ends may reach past pi, or may not
        sup_norm_of("sqrt(sin(u))", "u", 0, enclose("pi"))


def test_a_domain_needs_its_ends():
    with pytest.raises(InputError, match="domain"):
        maximum("x", {"x": "[0, 1]", "y": "[1/x, oo)"})


def test_no_verdict_rests_on_a_missed_hole_or_jump():
    paper = Paper("p")

    @paper.claim("hole", search=0)
    def hole():
        """The maximum is small."""
        return at_most(maximum("sqrt(50 - log(x))", {"x": "[1, oo)"}), 8)

    over = {"g": Lipschitz("[-1, 1]"), "N": "integers [1, 20]"}

    @paper.claim("jump", over=over, examples=[{"g": "floor(u^2)", "N": 2}], search=0)
    def jump(g, N):
        """The error of interpolation is small."""
        return at_most(sup_norm(g - interpolant(g, N)), g.seminorm / (2 * N))

    for claim, wrong in ((hole, "certified"), (jump, "refuted")):
        try:
            assert str(check(claim).status) != wrong
        except InputError as error:
            assert "no real value" in str(error) or "jumps" in str(error)
