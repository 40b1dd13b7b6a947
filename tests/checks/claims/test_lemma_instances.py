"""A lemma at given terms proves what follows from it there, and nothing where its hypotheses fail."""

import pytest
from lemmata.checks import Claim, check
from lemmata.theory.errors import InputError

REAL = dict.fromkeys("xyc", "reals")
OVER = REAL | {"n": "integers [1, oo)", "w": "function", "z": "function", "X": "random variable"}
BOUNDED = "for all k in integers [1, n]: {}(k) <= c".format


def claim(statement, *by, name="claim", **fields):
    return Claim(name, statement, by=by, **{"over": OVER, **fields})


TERMWISE = claim("sum(w(k), k, 1, n) <= n*c", name="termwise", given=BOUNDED("w"))
CUBE = claim("x^3 <= x", name="cube", over={"x": "[0, 1]"})
WHOLE = claim("x <= x^2", name="whole", over={"x": "integers (-oo, oo)"})


def test_a_lemma_is_used_at_another_function():
    verdict = check(claim("sum(z(k), k, 1, n) <= n*c", TERMWISE.at(w="k -> z(k)"), given=BOUNDED("z")))
    assert (verdict.status, verdict.evidence[0]) == ("proved", "by termwise")


def test_a_random_term_stands_for_a_number_at_every_outcome():
    verdict = check(claim("X^3 <= X", CUBE.at(x="X"), given="0 <= X <= 1"))
    assert (verdict.status, verdict.evidence[0]) == ("proved", "by cube")


@pytest.mark.parametrize(
    "false",
    [
        claim("sum(z(k), k, 1, n) <= n*c", TERMWISE.at(w="k -> z(k)"), given=BOUNDED("w")),
        claim("y^3 <= y", CUBE.at(x="y"), given="0 <= y"),
        claim("(2*x)^3 <= 2*x", CUBE.at(x="2*x"), over={"x": "[0, 1]"}),
        claim("X^3 <= X", CUBE.at(x="X"), given="0 <= X"),
        claim("y <= y^2", WHOLE.at(x="y")),
        claim("0 < y^2", CUBE.at(x="y^2/y^2")),
    ],
    ids=["hypothesis", "domain", "same name", "outcome", "integer", "pole"],
)
def test_an_instance_keeps_the_conditions_of_its_lemma(false):
    assert check(false).status == "refuted"


def test_an_unproved_lemma_meets_no_hypothesis_unnoticed():
    hard = "(x^3 + y^3 - c^3)^2"
    over = dict.fromkeys("xyc", "integers [1, oo)")
    quoted = claim(f"1 <= {hard}", name="quoted", over=over, argued="Fermat's theorem for cubes")
    doubled = claim("2 <= 2*t", name="doubled", over={"t": "reals"}, given="1 <= t")
    verdict = check(claim(f"2 <= 2*{hard}", quoted.at(), doubled.at(t=hard), over=over), timeout=1)
    assert verdict.status in ("conditional", "undecided")


@pytest.mark.parametrize("values", [{"t": 1}, {"x": "k -> k"}])
def test_a_value_that_fits_no_variable_is_refused(values):
    with pytest.raises(InputError, match="the lemma has no variable"):
        check(claim("y <= y + 1", CUBE.at(**values)))
