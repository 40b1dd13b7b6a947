"""Claims that are proved by earlier ones."""

import runpy
from pathlib import Path

import pytest
from lemmata.checks import Paper, Status, check, replay
from lemmata.checks.claims import workers
from lemmata.checks.frontends.describe import verdict_json
from lemmata.checks.verdict import Verdict
from lemmata.theory.errors import InputError

HARD = "sin(x) <= x"


@pytest.fixture
def paper(monkeypatch):
    """A paper for which the prover gives up on any claim with a sine, unless a lemma helps."""
    prove = workers.prove

    def weakened(claim, over, given, **more):
        if "sin" in repr(claim) and "sin" not in repr(given):
            return Verdict(Status.UNDECIDED, repr(claim), reason="budget")
        return prove(claim, over, given, **more)

    monkeypatch.setattr(workers, "prove", weakened)
    return Paper("p", over={"x": "[0, oo)", "y": "[0, oo)"})


def test_sgd_is_proved_from_its_hypotheses_to_its_rate():
    verdicts = check(runpy.run_path(Path(__file__).parents[3] / "examples" / "sgd.py")["paper"])
    assert verdicts.counts() == {"proved": 4}
    assert verdicts["rate"].evidence[0] == "by sgd/regret"
    assert replay(verdicts["rate"].certificate).status is Status.PROVED


def test_a_lemma_that_is_not_proved_makes_a_claim_conditional(paper):
    quoted = paper.claim("quoted", HARD, argued="classical")
    first = paper.claim("first", "sin(2*y) <= 3*y", by=[quoted])
    paper.claim("second", "sin(2*y) <= 4*y", by=[first])
    verdicts = check(paper)
    assert [verdicts[name].status for name in ("quoted", "first", "second")] == [
        "argued",
        "conditional",
        "conditional",
    ]
    assert verdict_json(verdicts["second"])["assumes"] == ["p/quoted"]
    assert verdicts.exit_status(Status.ARGUED) == 0
    assert verdicts.exit_status(Status.TESTED) == 1


def test_a_lemma_that_is_not_needed_is_not_assumed(paper):
    verdict = check(paper.claim("easy", "x <= x + y", by=[paper.claim("open", HARD)]))
    assert (verdict.status, verdict.assumes) == (Status.PROVED, ())


def test_a_lemma_that_fails_is_never_assumed(paper):
    verdict = check(paper.claim("false", "x^2 <= 2*x", by=[paper.claim("lemma", "x^2 <= x")]))
    assert (verdict.status, verdict.unsupported) == (Status.REFUTED, ("p/lemma",))


@pytest.mark.parametrize(
    "narrower", [{"over": {"x": "[0, 1]"}}, {"given": ["x <= 1"]}, {"over": {"x": "integers [0, 1]"}}]
)
def test_a_lemma_holds_only_under_its_own_hypotheses(paper, narrower):
    lemma = paper.claim("lemma", "x^2 <= x", **narrower)
    assert check(paper.claim("wider", "x^2 <= 2*x", by=[lemma])).status is Status.REFUTED


def test_uses_assumes_nothing(paper):
    assert (
        check(paper.claim("step", "sin(x) <= 2*x", uses=[paper.claim("open", HARD)])).status
        is Status.UNDECIDED
    )


def test_lemmas_and_their_users_are_in_closed_form(paper):
    words = paper.claim("words", argued="by inspection")
    with pytest.raises(InputError, match="takes uses="):
        paper.claim("more", argued="likewise", by=[words])
    assert (
        "no statement in closed form"
        in check([paper.claim("step", "x >= 0", by=[words])]).outcomes[paper["step"]].message
    )
