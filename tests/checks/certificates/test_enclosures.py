"""What the kernel takes on trust from outside."""

from fractions import Fraction

import pytest
from lemmata.checks import prove, replay
from lemmata.checks.certificates.enclosures import by_enclosure
from lemmata.checks.certificates.format_2 import from_data
from lemmata.checks.kernel.checker import check
from lemmata.checks.kernel.goals import Goal, Rejected, Step
from lemmata.checks.kernel.normal_form.context import Context
from lemmata.checks.kernel.oracle import trusting
from lemmata.checks.kernel.points import is_true
from lemmata.checks.kernel.rules import premises
from lemmata.theory.terms.binders import summation
from lemmata.theory.terms.tree import FALSE, INFINITY, call, num, var


def test_the_kernel_alone_refuses_it_and_the_verdict_names_it():
    verdict = prove(r"\sum_{k=1}^\infty 1/k^3 \le 1.20206")
    assert replay(verdict.certificate).status == "proved"
    assert "numerics/enclosure" in " ".join(verdict.evidence)
    with pytest.raises(Rejected, match="no oracle"):
        check(from_data(verdict.certificate))


def test_so_it_is_with_divergence():
    verdict = prove(r"\sum_{k=1}^\infty 1/k \le 100")
    assert verdict.status == "undefined" and "numerics/enclosure" in " ".join(verdict.evidence)
    with pytest.raises(ArithmeticError):
        check(from_data(verdict.certificate))


def test_a_verdict_that_does_without_it_is_silent():
    assert "enclosure" not in " ".join(prove(r"\sum_{k=1}^3 a_k^2 \ge 0", {"a": "sequence"}).evidence)


def bound(power, lo, hi):
    series = summation(var("k"), 1, INFINITY, 1 / var("k") ** power)
    step = Step("enclosure", (call("finite", series), num(Fraction(lo)), num(Fraction(hi))))
    with trusting(by_enclosure):
        return premises(Goal(Context(), FALSE), step)


@pytest.mark.parametrize("bounds", [(3, 3), (2, 4)])
def test_the_bounds_that_it_gives_are_true_and_are_numbers(bounds):
    total = summation(var("k"), 1, 2, var("k"))
    with trusting(by_enclosure):
        [goal] = premises(
            Goal(Context(), FALSE), Step("enclosure", (call("finite", total), *map(num, bounds)))
        )[1]
        assert [is_true(fact.replace({total: num(3)})) for fact in goal.context.facts] == [True, True]
        with pytest.raises(Rejected, match="rationals"):
            premises(Goal(Context(), FALSE), Step("enclosure", (call("finite", total), var("x"), num(4))))


@pytest.mark.parametrize("forged", [(3, "1.202057", 2), (3, 1, "1.202056"), (1, 0, 10**9)])
def test_the_sum_exists_and_lies_within_both_bounds(forged):
    assert bound(3, "1.202056", "1.202057")
    with pytest.raises(Rejected):
        bound(*forged)
