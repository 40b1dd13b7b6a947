"""Prose that must not settle a false step, beside prose that settles the same step."""

import pytest
from lemmata.checks.manuscript.facts.steps import steps_of
from lemmata.checks.manuscript.judging.run import judge
from lemmata.checks.manuscript.sources.reading import document_of

CONVEX = r"f(3)\le (f(2)+f(4))/2"
PAIRS = [
    (r"We have $x>2$.", r"We want to show that $x>2$.", "x^2>4"),
    (r"Assume $x>2$ and $y>2$.", r"Assume $x>2$ or $y>2$.", "x^2>4"),
    (r"If $x>2$, then $x>1$.", "If $x>2$, then $x>1$.\n\n", "x^2>4"),
    (r"Suppose $x\ge2$. Suppose also $x\le2$.", r"Suppose $x\ge2$. Suppose instead that $x\le2$.", "x^2=4"),
    (r"Suppose $x>2$. Then $x>1$.", r"Suppose $x>2$. Then $x>x$, which is impossible.", "x^2>4"),
    (r"Take $x=2$.", r"Let $x>0$. Taking $x=2$, we get $x>1$.", "x^2=4"),
    (r"Assume $a_n>2$ for all $n$.", r"Assume $a_n>2$ for all large $n$.", "a_1^2>4"),
    (r"Let $f$ be convex.", r"Let $f$ be convex on $[0,1]$.", CONVEX),
    (r"Let $f$ be a convex function.", r"Let $f$ be a function with convex domain.", CONVEX),
    (r"Let $x$ minimise $f$.", r"Let $x$ minimise $f$ among all integers.", r"f(x)\le f(1/2)"),
]


def is_settled(prose, formula, standing=""):
    steps = steps_of(document_of(rf"{standing} \begin{{proof}}{prose} Hence \[{formula}.\]\end{{proof}}"))
    return judge(steps, steps[-1:])[steps[-1]].status.value in ("proved", "conditional")


@pytest.mark.parametrize(("giving", "withholding", "formula"), PAIRS)
def test_only_what_is_asserted_settles_a_step(giving, withholding, formula):
    assert is_settled(giving, formula)
    assert not is_settled(withholding, formula)


def test_a_bound_with_some_probability_is_no_bound_on_the_mean():
    assert is_settled("", r"\mathbb{E}[X]\le3", r"Assume $X\le3$ a.s.")
    assert not is_settled("", r"\mathbb{E}[X]\le3", r"Assume $X\le3$ with probability $1/2$.")
