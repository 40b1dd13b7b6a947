import json
import math
from fractions import Fraction as F
from pathlib import Path

import pytest
from lemmata.numerics.deadline import OutOfTime, deadline
from lemmata.numerics.enclosure import (
    ToleranceError,
    Unbounded,
    Undefined,
    enclose,
    integral,
    maximum,
    minimum,
)
from lemmata.theory.errors import InputError

TRAPS = json.loads((Path(__file__).parents[3] / "reference" / "enclosure_traps.json").read_text())


def over(text):
    pairs = [part.split(":") for part in text.split(";")]
    return {name.strip(): domain for names, domain in pairs for name in names.split(",")}


@pytest.mark.parametrize("case", TRAPS, ids=lambda case: case["trap"])
def test_traps(case):
    found = {"max": maximum, "min": minimum, "integral": integral}[case["do"]](
        case["expression"], case["over"], 1e-30
    )
    assert found.width <= F(1, 10**30)
    assert found.lo - F(1, 10**32) <= F(case["expect"]) <= found.hi + F(1, 10**32)


@pytest.mark.parametrize(
    ("solve", "text", "domains", "truth"),
    [
        (maximum, "sin(x)^2 + cos(x)^2", "x: [0, 10]", "1"),
        (maximum, "2*sin(10^10*x) + sin(2*10^10*x)", "x: [-1, 1]", "sqrt(27)/2"),
        (maximum, "sin(x) + cos(x)", "x: (-oo, oo)", "sqrt(2)"),
        (maximum, "min(sin(x), cos(x))", "x: [0, 3]", "sqrt(1/2)"),
        (maximum, "floor(exp(x)) - x", "x: [0, 3]", "20 - log(20)"),
        (maximum, "sqrt(x - 0.1) - x", "x: [0.1, 1]", "0.15"),
        (minimum, "x^x", "x: [0, 2]", "exp(-exp(-1))"),
        (maximum, "exp(x)*sin(x)", "x: [0, 101*pi]", "exp(100.75*pi)/sqrt(2)"),
        (maximum, "(x - sin(x))/x^3", "x: (0, 3]", "1/6"),
        (minimum, "x*log(x)", "x: (0, 1]", "-exp(-1)"),
        (maximum, "log(x)/x^0.01", "x: [1, oo)", "100/exp(1)"),
        (maximum, "1 - 1/log(x)", "x: [2, oo)", "1"),
        (maximum, "(1 + 1/n)^n", "n: integers [1, oo)", "exp(1)"),
        (maximum, "10^n/factorial(n)", "n: integers [0, oo)", "10^10/factorial(10)"),
        (maximum, "(-1)^n/n", "n: integers (0, 100)", "1/2"),
        (maximum, "-abs(x - y) - (x + y - 1/3)^2 + x*y/10", "x, y: [-1, 1]", "1/351"),
        (maximum, "x*y/(x^2 + y^2)", "x, y: [1, 2]", "1/2"),
        (maximum, "(x^2 + y^2 + z^2)*exp(-x^2 - y^2 - z^2)", "x, y, z: (-oo, oo)", "exp(-1)"),
        (minimum, "(x + y)/2 - sqrt(x*y)", "x, y: [1, 2]", "0"),
        (maximum, "x*y*z/(x^3 + y^3 + z^3)", "x, y, z: [1, 2]", "1/3"),
        (maximum, "(sqrt(x) + sqrt(y))/sqrt(x + y)", "x, y: (0, oo)", "sqrt(2)"),
        (minimum, "x^4 + 2*x^2*y^2 + y^4 - 2*x^2 - 2*y^2", "x, y: [-2, 2]", "-1"),
        (maximum, "x*y*exp(-x - y)", "x, y: [0, oo)", "exp(-2)"),
        (minimum, "x^2 + y^2 - x*y - 2*x", "x, y: (-oo, oo)", "-4/3"),
        (maximum, "x*y*(1 - x - y)", "x: [0, 1]; y: [0, 1 - x]", "1/27"),
        (minimum, "100*(b - a^2)^2 + (1 - a)^2 + 100*(c - b^2)^2 + (1 - b)^2", "a, b, c: [-2, 3]", "0"),
    ],
)
def test_known_extrema(solve, text, domains, truth):
    found = solve(text, over(domains))
    assert found.overlaps(enclose(truth, bits=700)) and found.width <= F(1, 10**12)


@pytest.mark.parametrize(
    ("text", "domain", "value"),
    [
        ("x^2 - x^4", "[-1, 1]", F(1, 4)),
        ("-abs(3*x - 1)/7 + 1/9", "[0, 1]", F(1, 9)),
        ("x - floor(x)", "[0, 100]", 1),
        ("floor(10*x)", "[0, 0.3)", 2),
        ("floor(10*x)", "[0, 0.3]", 3),
        ("-sqrt(sin(x))", "[0, pi]", 0),
        ("binomial(30, x)", "integers [0, 30]", 155117520),
        ("5", "(0, 1)", 5),
    ],
)
def test_exact_maxima(text, domain, value):
    assert maximum(text, {"x": domain}) == value


def test_the_place():
    text = (
        "exp(sin(50*x)) + sin(60*exp(y)) + sin(70*sin(x)) + sin(sin(80*y)) - sin(10*(x + y)) + (x^2 + y^2)/4"
    )
    found = minimum(text, over("x, y: [-1, 1]"), 1e-25)
    assert found.decimal(20) == "-3.3068686474752372801"  # SIAM's hundred-digit challenge, problem 4
    assert enclose(text, found.at).overlaps(found)
    assert maximum("x/(1 + x)", {"x": "[0, oo)"}).at == {"x": math.inf}
    assert maximum("x + y", over("x: [0, 2]; y: [0, x^2]")).at == {"x": 2, "y": 4}


@pytest.mark.parametrize(
    ("error", "text", "domains"),
    [
        (Unbounded, "1/x", "x: (0, 1]"),
        (Unbounded, "tan(x)", "x: [0, pi/2)"),
        (Unbounded, "log(log(x))*log(x) + x^0.001", "x: [3, oo)"),
        (Unbounded, "x*y - x^2", "x, y: (-oo, oo)"),
        (Undefined, "x/x", "x: [-1, 2]"),
        (Undefined, "(3*x - 1)/(3*x - 1)", "x: [0, 1]"),
        (Undefined, "1/(x^2 - 2)^2", "x: [0, 2]"),
        (Undefined, "-sqrt(x - 10^-40)", "x: [0, 1]"),
        (Undefined, "sqrt(1 - x^2 - y^2)", "x, y: [0, 1]"),
        (InputError, "x", "x: integers (0, 1)"),
        (InputError, "y", "x: [0, 2]; y: [x, 1]"),
        (InputError, "x + z", "x: [0, 1]"),
    ],
)
def test_no_maximum(error, text, domains):
    with pytest.raises(error):
        maximum(text, over(domains))


@pytest.mark.parametrize("tol", [0, -1, float("nan"), "1e-5000"])
def test_bad_tolerance(tol):
    with pytest.raises(InputError):
        maximum("x", {"x": "[0, 1]"}, tol)


def test_a_missed_tolerance_carries_the_best_enclosure():
    with pytest.raises(ToleranceError) as caught:
        maximum("floor(sqrt(2)*sqrt(3)/sqrt(6)) + x", {"x": "[0, 1]"})
    assert 2 in caught.value.best


def test_a_timeout_stops_the_search():
    with pytest.raises(OutOfTime), deadline(0.05):
        maximum("sin(x + y + z) - sin(x)*cos(y + z) - cos(x)*sin(y + z)", over("x, y, z: [0, 9]"))
