import os
from fractions import Fraction

import pytest
import sympy
from lemmata.checks import ClaimError, InputError, Paper, Status, at_most, check


@pytest.fixture
def paper():
    return Paper("p", over={"x": "(0, oo)", "unused": "[0, 1]"})


def test_a_claim_quantifies_over_what_it_mentions_through_constants(paper):
    paper.constant("A", "x/2")
    paper.constant("B", "A + 1")
    verdict = check(paper.claim("c", "B <= 3"))
    assert verdict.id == "p/c"
    assert set(verdict.witness) == {"x"}
    assert verdict.witness["x"] > 4
    assert {"A", "B"} <= set(verdict.values)
    assert check(paper.claim("narrowed", "B <= 3", over={"x": "(0, 4]"})).status == "proved"


def test_declaring_computes_nothing(paper):
    claim = paper.claim("c", lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        check(claim)


def test_assumptions_of_symbols_must_follow_from_the_domain(paper):
    assert check(paper.claim("fine", sympy.Symbol("x", positive=True) ** 2 + 1 > sympy.Symbol("x"))).holds
    with pytest.raises(InputError):
        check(paper.claim("c", sympy.Symbol("x", integer=True) >= 1))


def test_a_gap_is_explained_only_by_a_repaired_erratum(paper):
    step = paper.claim("step", "x <= x^2")
    paper.claim("theorem", uses=[step], argued="induction")
    paper.claim("corollary", uses=["theorem"], argued="immediate")
    paper.claim("true-anyway", "x <= 2*x", uses=[step])
    assert check(paper).exit_status() == 1

    fixed = step.erratum("false", repair="x <= x^2 + 1", witness={"x": "1/3"})
    paper.claim("theorem/repaired", uses=[fixed], argued="induction")
    verdicts = check(paper)
    assert verdicts.exit_status() == 0
    assert (verdicts["step"].witness, verdicts["step"].repair) == ({"x": Fraction(1, 3)}, "p/step/repaired")
    assert (verdicts["p/corollary"].status, verdicts["p/corollary"].reason) == ("undecided", "gap")
    assert verdicts["corollary"].unsupported == ("p/theorem", "p/step")
    assert (verdicts["true-anyway"].status, verdicts["true-anyway"].unsupported) == ("proved", ("p/step",))
    assert verdicts["theorem/repaired"].status == "argued"


def test_proved_steps_do_not_prove_their_parent(paper):
    paper.claim("theorem", uses=[paper.claim("step", "x <= 2*x")])
    verdicts = check(paper)
    assert (verdicts["theorem"].status, verdicts.exit_status()) == ("undecided", 3)


@pytest.mark.parametrize(("printed", "repair"), [("x <= 2*x", "x <= 3*x"), ("x <= x^2", "x <= x^3")])
def test_an_erratum_that_holds_or_whose_repair_fails_is_a_failure(paper, printed, repair):
    claim = paper.claim("c", printed)
    claim.erratum("false", repair=repair)
    assert check([claim]).exit_status() == 1


def test_a_numbered_result_takes_the_verdict_of_its_reading(paper):
    reading = paper.claim("theorem/literal", "x <= x^2")
    repair = reading.erratum(
        "missing hypothesis", repair=paper.claim("theorem/large", "x <= x^2", given="x >= 1")
    )
    paper.claim("theorem", reports=reading)
    verdicts = check(paper)
    assert next(iter(verdicts)) == "p/theorem"
    assert (verdicts["theorem"].status, verdicts["theorem"].repair) == ("refuted", repair.id)
    assert verdicts.exit_status(Status.PROVED) == 0


def test_require(paper):
    paper.claim("c", body=lambda x: at_most(0, x), search=5)
    verdicts = check(paper)
    assert [verdicts.exit_status(status) for status in (Status.CERTIFIED, Status.TESTED)] == [1, 0]


def test_duplicates_cycles_and_unknown_ids_are_input_errors(paper):
    first = paper.claim("a", uses=["b"], argued="from b")
    with pytest.raises(InputError, match="no claim"):
        check(first)
    paper.claim("b", uses=["a"], argued="from a")
    with pytest.raises(InputError, match="cycle"):
        check(paper)
    with pytest.raises(InputError, match="twice"):
        paper.claim("a", "x > 0")


@pytest.mark.parametrize(("body", "jobs"), [(lambda: 1 / 0, 1), (lambda: os._exit(1), 2)])
def test_a_claim_that_raises_or_kills_its_worker_stops_no_other(paper, body, jobs):
    paper.claim("before", "x > 0")
    paper.claim("theorem", uses=[paper.claim("broken", body=body)], argued="from it")
    paper.claim("after", "x > 1")
    verdicts = check(paper, jobs=jobs)
    assert verdicts.counts() == {"proved": 1, "refuted": 1, "undecided": 1, "error": 1}
    assert verdicts.exit_status() == 4
    with pytest.raises(ClaimError):
        verdicts["broken"]


def test_workers_change_no_verdict(paper):
    paper.claim("closed", "exp(x) <= 1 + x + x^2")
    paper.claim("searched", body=lambda x: at_most(x * x, 7 * x))
    assert dict(check(paper, seed=3, jobs=2)) == dict(check(paper, seed=3))


def test_a_float_is_no_end_of_a_domain_and_text_is_no_timeout(paper):
    with pytest.raises(InputError):
        check(paper.claim("c", "x >= 1/3", over={"x": [1 / 3, 1]}))
    with pytest.raises(InputError):
        check(paper, timeout="1")


def test_an_erratum_needs_no_repair(paper):
    step = paper.claim("unrepaired", "x <= x^2")
    paper.claim("leaning", uses=[step], argued="at once")
    assert step.erratum("false", severity="conclusion") is step
    verdicts = check([paper["leaning"], step])
    assert (verdicts[step].status, verdicts[step].repair, verdicts.exit_status()) == ("refuted", None, 0)
    with pytest.raises(InputError, match="severity is one of"):
        paper["leaning"].erratum("false", severity="grave")
