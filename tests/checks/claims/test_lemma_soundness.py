"""No lemma makes a false claim proved."""

import pytest
from lemmata.checks import Claim, Paper, Status, check
from lemmata.theory.errors import InputError


@pytest.mark.parametrize(("ratio", "status"), [("1", Status.REFUTED), ("0", Status.PROVED)])
def test_a_series_that_a_lemma_takes_to_exist_excludes_no_counterexample(ratio, status):
    paper = Paper("p", over={"a": "sequence in [0, oo)"})
    given = [f"for all k >= 1: a_k = {ratio}*a_0"]
    first = paper.claim("first", "sum(a_k, k, 1, oo) = a_1 + sum(a_k, k, 2, oo)")
    rest = paper.claim("rest", "sum(a_k, k, 2, oo) = sum(a_k, k, 1, oo)", given=given)
    verdicts = check([first, rest, paper.claim("claim", "a_1 <= 0", given=given, by=[first, rest])])
    assert [verdicts[name].status for name in ("p/first", "p/rest", "p/claim")] == [
        Status.PROVED,
        Status.PROVED,
        status,
    ]


def test_a_false_lemma_cannot_borrow_the_id_of_a_true_one():
    over = {"x": "reals"}
    lemmas = [Claim("step", "x^2 >= 0", over=over), Claim("step", "x^2 >= x", over=over)]
    with pytest.raises(InputError, match="two lemmas"):
        check(Claim("claim", "x^2 + 1/8 >= x", over=over, by=lemmas))


@pytest.mark.parametrize(
    ("lemma", "its_names", "claim", "names"),
    [
        ("n^2 >= n", {"n": "integers"}, "n^2 >= n", {"n": "reals"}),
        ("x^3 >= 0", {"x": "[0, oo)"}, "x^3 >= 0", {"x": "reals"}),
        ("x <= c", {"c": "reals", "x": "(-oo, c]"}, "x <= c", {"c": "reals", "x": "reals"}),
        ("a_1 >= 0", {"a": "sequence in [0, 1]"}, "a_1 >= 0", {"a": "vector"}),
        ("E[X^2] <= E[X]", {"X": "random variable in [0, 1]"}, "E[X^2] <= E[X]", {"X": "random variable"}),
        ("A^2 = A*transpose(A)", {"A": "symmetric matrix"}, "A^2 = A*transpose(A)", {"A": "matrix"}),
    ],
)
def test_a_name_does_not_carry_its_domain_over(lemma, its_names, claim, names):
    true = Claim("lemma", lemma, over=its_names, argued="plain")
    assert check(Claim("claim", claim, over=names, by=[true])).status is Status.REFUTED
