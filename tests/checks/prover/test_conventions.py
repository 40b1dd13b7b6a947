"""What a claim is taken to mean: which terms exist, and which variables are large."""

import pytest
from lemmata.checks import Status, prove, replay
from lemmata.checks.kernel.conventions import is_of_unknowns
from lemmata.checks.prover.statements import read_problem
from lemmata.theory.terms import binders


@pytest.mark.parametrize(
    ("where", "status"),
    [("[c, 1]", Status.PROVED), ("(c, 1]", Status.UNDEFINED), ("[2*c, 1]", Status.UNDEFINED)],
)
def test_a_supremum_over_an_empty_interval_has_no_value(where, status):
    over = {"f": "function to [0, 1]", "c": "[0, 1]"}
    assert prove(f"sup(f(t), t in {where}) <= 1", over).status is status


def test_a_bound_number_with_the_name_of_a_sequence_is_no_unknown(counted_time):
    assert not prove("for all a >= 1: sum(a/k, k, 1, oo) >= 0", {"a": "sequence"}, timeout=5000).holds


def test_nor_is_a_bound_function_with_the_name_of_one():
    problem = read_problem("x(0) <= 0", {"x": "function"})
    f = problem.claim.args[0].args[0]
    assert is_of_unknowns(problem, problem.claim)
    assert not is_of_unknowns(problem, binders.over("forall", f, None, problem.claim))


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("E[1/X | X > 0] >= 0", Status.PROVED),
        ("E[log(X) | X > 0] >= 0", Status.REFUTED),
        ("E[1/X | X < 1] >= 0", Status.UNDEFINED),
    ],
)
def test_a_term_needs_a_value_only_on_the_event_that_is_given(claim, status):
    assert prove(claim, {"X": "random variable in [0, 1]"}, ["P(X > 0) > 0", "P(X < 1) > 0"]).status is status


def test_a_variable_that_an_equation_makes_large_is_not_refuted_at_its_start():
    over, given = {"n": "[1, oo)", "eps": "(0, 1]"}, ["n = 1/eps"]
    assert prove("1 = O(log(n))", over, given).status is not Status.REFUTED
    assert prove("n = O(log(n))", over, given).status is Status.REFUTED


BETWEEN = {"a": "sequence in [1, 2]"}


@pytest.mark.parametrize(
    ("claim", "over", "given", "status"),
    [
        ("sum(a_k, k, 1, oo) >= 0", BETWEEN, [], Status.UNDEFINED),
        ("sum(-a_k/k, k, n, oo) <= 0", BETWEEN | {"n": "integers [1, oo)"}, [], Status.UNDEFINED),
        ("sum(a_k, k, 1, oo) >= 0", {"c": "(0, oo)", "a": "sequence in [c, oo)"}, [], Status.UNDEFINED),
        ("sum(a_k, k, 1, oo) >= 0", {"a": "sequence"}, ["a_k >= 1/k for all k >= 1"], Status.UNDEFINED),
        ("integral(f(t), t, 0, oo) >= 0", {"f": "function to [1, 2]"}, [], Status.UNDEFINED),
        ("a_1 <= 5", BETWEEN, ["sum(a_k, k, 1, oo) <= 5"], Status.VACUOUS),
        ("sum(a_k/k^2, k, 1, oo) >= 0", BETWEEN, [], Status.PROVED),
        ("sum(a_k, k, 1, oo) >= 0", {"a": "sequence in [0, 2]"}, [], Status.PROVED),
    ],
)
def test_what_provably_diverges_is_not_taken_to_exist(claim, over, given, status):
    verdict = prove(claim, over, given)
    assert verdict.status is replay(verdict.certificate).status is status
