"""A forged proof for each premise of the rules of logic. conftest.py says how to read a row."""

import pytest
from lemmata.checks.kernel.checker import Certificate, check
from lemmata.checks.kernel.goals import Rejected, Step
from lemmata.theory.terms.tree import Expr

NO_FACT, NOT_NEW, NOT_TRUE = "it names what is not a fact", "the name is not new", "the claim is not a true"

# fmt: off
FORGERIES = {
    "evident: a tie": ("x >= 0", "x > 0", ""),
    "evident: every part of a conjunction": ("x >= 0", "x >= 0 and x >= 1", ""),
    "evident: some part of a disjunction": ("x >= 0", "x < 0 or x >= 1", ""),
    "evident: a negation": ("x >= 0", "not x >= 0", ""),
    "evident: the first branch": ("x > 0", "piecewise(x > 0, -1, 1) > 0", ""),
    "evident: the second branch": ("x < 0", "piecewise(x > 0, 1, -1) > 0", ""),
    "evident: an unknown branch": ("", "piecewise(x > 0, -1, 1) > 0", ""),
    "evident: only integers are whole": ("x > 0", "x >= 1", ""),
    "evident: a fact with two options": ("x > 1 or x < -1", "x > 0", ""),

    "have: the formula": ("x >= 0", "x >= 1", "have: x >= 1"),
    "have: the claim": ("x >= 1", "x >= 2", "have: x >= 0"),
    "have: the formula is defined": ("x >= 0", "x >= 1", "have: sqrt(x - 1) >= 0"),

    "cases: the true case": ("", "x <= 0", "cases: x > 0"),
    "cases: the false case": ("", "x > 0", "cases: x > 0"),
    "cases: the formula is defined": ("x >= 0", "x >= 1", "cases: sqrt(x - 1) >= 1"),
    **{f"cases: the tie of {op}": ("", "x != 0", f"cases: x {op} 0") for op in ("<", "<=", ">", ">=", "!=")},
    "cases: not both": ("", "x > 0", "cases: x > 0 and y > 0"),
    "cases: neither": ("", "x != 0", "cases: x > 0 or x < 0"),

    "split: at least": ("", "sin(x) == 1", "split"),
    "split: at most": ("", "sin(x) == -1", "split"),
    "split: the first part": ("", "x > 0 and x >= 0", "split"),
    "split: the last part": ("x >= 0", "x >= 0 and x > 0", "split"),
    "split: the last option": ("", "x > 0 or x < 0", "split"),
    "split: the other options are denied": ("", "x > 0 or x > -1", "split"),
    "split: branches": ("", "piecewise(x > 0, x, -x) > 0", "split"),

    "either: the first option": ("x < -1 or x > 1", "x > 0", "either: x < -1 or x > 1"),
    "either: the last option": ("x > 1 or x < -1", "x > 0", "either: x > 1 or x < -1"),
    "either: earlier options are denied": ("x > 1 or x > -1", "x > 0", "either: x > 1 or x > -1"),
    "either: it is a fact": ("", "x > 0", "either: x > 1 or x > 2", NO_FACT),

    "contrapose: the fact is disproved": ("x >= 0", "x > 0", "contrapose: x >= 0"),
    "contrapose: the claim is denied": ("x >= 0", "x < 0", "contrapose: x >= 0"),
    "contrapose: it is a fact": ("", "x > 0", "contrapose: x > 1", NO_FACT),

    "keep: the claim": ("x >= 0; y >= 0", "x >= 1", "keep: x >= 0"),
    "keep: they are facts": ("x >= 0", "x >= 1", "keep: x >= 0; x >= 1", NO_FACT),

    "let: the claim": ("x >= 0", "x >= 1", "let: t; x"),
    "let: the name is not in the claim": ("", "x >= 1", "let: x; 2", NOT_NEW),
    "let: the name is not in a fact": ("x >= y", "x >= 1", "let: y; 2", NOT_NEW),
    "let: the name is not in the term": ("", "x >= 1", "let: t; t + 1", NOT_NEW),
    "let: the name is a variable": ("", "x >= 1", "let: abs(x); -1", NOT_NEW),
    "let: the term is defined": ("x >= 0", "x >= 1", "let: t; sqrt(x - 1)"),
    "let: only a whole term names an integer": ("", "floor(x) == x", "let: t; x | rewrite: x; t"),
    "let: half an integer is not one": ("", "floor(n/2) == n/2", "let: t; n/2 | rewrite: n/2; t"),

    "rewrite: the equation": ("x >= 2", "x <= 2", "rewrite: x; 2"),
    "rewrite: the equation both ways": ("x <= 2", "x >= 2", "rewrite: x; 2"),
    "rewrite: the claim": ("x >= 0", "x >= 1", "rewrite: x; x + 0"),
    "rewrite: the terms are defined": ("", "x >= 0", "rewrite: x; sqrt(x)^2"),

    "lemma: the claim": ("x > 0", "x > 1", "lemma log has an inverse: x"),
    "lemma: the instance is defined": ("x >= 0", "x > 0", "lemma log has an inverse: x"),
    "lemma: every instance is defined": ("x >= 0", "x > 0", "lemma log has an inverse: 1; x"),

    "induction: the base": ("n >= 0", "n >= 1", "induction: n"),
    "induction: the step": ("n >= 0", "n <= 3", "induction: n"),
    "induction: each fact may fail earlier": ("n >= 0; n^2 >= 1", "n >= 2", "induction: n"),
    "induction: there is a least value": ("n <= 0", "n > 1", "induction: n", "it has no least value"),
    "induction: the earlier claim is defined": (
        "n >= 1; 1/n <= 1", "n >= 2",
        "keep: 1/n <= 1; n >= 1 | induction: n | evident | either: 1/(n - 1) > 1 or n - 1 < 1 or n - 1 >= 2"),

    "compute: a near tie": ("", "pi < 3.14159265358979323846264338327950288419716", "compute", NOT_TRUE),
    "compute: a tie": ("", "sqrt(2) < sqrt(2)", "compute", NOT_TRUE),
    "compute: every part": ("", "1 < 2 and 2 < 1", "compute", NOT_TRUE),
    "compute: the branch": ("", "piecewise(pi > 3, 0, 1) == 1", "compute", NOT_TRUE),
}

MALFORMED = {
    "guess": "there is no such rule",
    "defined": "there is no such rule",
    "have: x": "wrong sort or number",
    "have": "wrong sort or number",
    "cases: x > 0; x > 1": "wrong sort or number",
    "let: t; x > 0": "wrong sort or number",
    "rewrite: x > 0; x > 1": "wrong sort or number",
    "either: x >= 0; x >= 0": "wrong sort or number",
    "either: x >= 0": "the fact has no options",
    "split": "the claim has no parts",
    "lemma Fermat: x": "there is no such lemma",
    "lemma squaring: x; 1; 2": "wrong sort or number",
    "induction: x": "not an integer",
    "induction: 2*n": "not an integer",
    "compute": NOT_TRUE,
    "z3 complex: x >= 0": "there is no such theory",
    "monotone: x; x >= 0": "the trend is unknown",
    "monotone rises slowly: x; x >= 0": "the trend is unknown",
    "monotone rises": "it names no variable",
    "monotone rises: x; x == 0": "a bound is malformed",
    "concave: x; 1": "a bound is malformed",
}
# fmt: on


@pytest.mark.parametrize("premise", FORGERIES)
def test_a_forgery_is_refused(kernel, premise):
    kernel.refuses(*FORGERIES[premise])


@pytest.mark.parametrize("step", MALFORMED)
def test_a_malformed_step_is_refused(kernel, step):
    with pytest.raises(Rejected, match=MALFORMED[step]):
        check(Certificate(kernel.problem("x >= 0; n >= 0", "x >= 1"), "proved", (kernel.step(step),)))


def test_falsehood_has_no_parts(kernel):
    with pytest.raises(Rejected, match="no parts"):
        check(Certificate(kernel.problem("x >= 0", "x >= 0"), "vacuous", (Step("split"),)))


def test_a_term_may_not_have_a_loose_parameter(kernel):
    step = Step("have", (Expr("gt", Expr("bound"), kernel.read("0")),))
    with pytest.raises(Rejected, match="loose"):
        check(Certificate(kernel.problem("", "x >= 1"), "proved", (step,)))
