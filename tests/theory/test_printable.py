"""Numbers past the 4,300 digits that Python prints."""

import json
import pickle
from decimal import Decimal
from fractions import Fraction

import pytest
import sympy
from click.testing import CliRunner
from lemmata.checks import Claim, InputError, at_most, check, prove, replay, write_report
from lemmata.checks.frontends.cli import main
from lemmata.numerics import Measure, maximum
from lemmata.theory.printable import printable

LONG, DIGITS = 10**5000, "1" + "0" * 5000


@pytest.mark.parametrize(
    ("value", "text"),
    [(-LONG, f"-{DIGITS}"), (Fraction(3, LONG), f"3/{DIGITS}"), (Fraction(LONG), DIGITS), (True, "True")],
    ids=["integer", "fraction", "whole fraction", "short"],
)
def test_a_printable_number_is_the_same_number(value, text):
    shown = pickle.loads(pickle.dumps(printable(value)))
    assert shown == value and isinstance(shown, type(value))
    assert str(shown) == f"{shown}" == text


def test_a_long_coefficient_of_sympy_prints_as_arithmetic():
    value = -sympy.pi * sympy.Rational(3**10000, 7)
    assert sympy.sympify(str(printable(value))) == value


@pytest.mark.parametrize(
    ("claim", "domain"),
    [("x <= 10^5000", "[0, oo)"), ("x >= 10^-5000", "(0, oo)"), ("log(log(x)) <= 10", "integers [3, oo)")],
)
def test_a_long_witness_is_shown_reported_and_replayed(claim, domain, tmp_path):
    verdicts = check([Claim("c", claim, over={"x": domain})])
    verdict = verdicts["c"]
    text = str(verdict.witness["x"])
    assert len(text) > 5000 and len(repr(verdict)) > 5000
    write_report(verdicts, tmp_path / "r.md")
    assert text in (tmp_path / "r.md").read_text()
    assert replay(verdict.certificate).witness == verdict.witness
    assert prove(claim, {"x": domain}, witness=verdict.witness).witness == verdict.witness
    arguments = ["prove", claim, "--for", f"x in {domain}"]
    assert text in CliRunner().invoke(main, arguments).stdout
    assert json.loads(CliRunner().invoke(main, [*arguments, "--json"]).stdout)["witness"] == {"x": text}


def test_other_results_print_in_full():
    results = [
        maximum("x", {"x": [0, LONG]}).at,
        at_most(LONG, 1),
        Measure([[Fraction(1, LONG)]]),
        check(Claim("c", body=lambda n: at_most(n, 3), over={"n": "integers"}, examples=[{"n": LONG}])),
    ]
    assert all(DIGITS in repr(result) for result in results)
    printed = CliRunner().invoke(main, ["max", "x", "--for", "x in [0, 10^5000]", "--json"]).stdout
    assert Decimal(json.loads(printed)["at"]["x"]) == LONG


def test_a_long_example_is_named_in_its_refusal():
    with pytest.raises(InputError, match="hypothesis"):
        check(Claim("c", body=lambda x: at_most(x, 3), over={"x": "[0, 1]"}, examples=[{"x": LONG}]))
