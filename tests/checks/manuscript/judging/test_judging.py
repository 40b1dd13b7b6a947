"""Verdicts on small manuscripts: what is settled, what is assumed, and what is accused."""

import pytest
from lemmata.checks import Status, replay
from lemmata.checks.manuscript.facts.steps import steps_of
from lemmata.checks.manuscript.judging import findings
from lemmata.checks.manuscript.judging.run import judge
from lemmata.checks.manuscript.sources.reading import document_of


def verdicts(text, **options):
    steps = steps_of(document_of(text))
    found = judge(steps, **options)
    return [found[step] for step in steps]


def last(text):
    return verdicts(text)[-1]


def test_a_proof_lists_only_the_facts_that_it_needs():
    verdict = last(r"Let $x>0$. Let $y>2$. Let $z<y$. Then \[ xy \ge 2x. \]")
    assert verdict.status is Status.PROVED
    assert sorted(fact.split(" (")[0] for fact in verdict.hypotheses) == ["$x > 0$", "$y > 2$"]
    assert replay(verdict.certificate).status is Status.PROVED


def test_a_sign_that_the_text_leaves_open_is_assumed_and_listed():
    verdict = last(r"We have \[ a + \eta b^2 \ge a. \]")
    assert (verdict.status, verdict.assumes) == (Status.CONDITIONAL, (r"$\eta > 0$",))


def test_a_sign_that_follows_from_a_definition_is_not_assumed():
    verdict = last(r"Let $L>0$ and $\mu>0$, and put $\kappa=L/\mu$. Then \[ a + \kappa b^2 \ge a. \]")
    assert verdict.status is Status.PROVED


def test_what_the_terms_need_to_have_values_is_assumed():
    verdict = last(r"Let $q\in\mathbb{R}$. Then \[ \frac{1-q^2}{1-q} = 1+q. \]")
    assert (verdict.status, verdict.assumes) == (Status.CONDITIONAL, (r"$1 - q \ne 0$",))


def test_a_definition_is_written_out_only_where_it_was_made():
    text = r"Define $a_k = k^2$ for all $k\ge1$. Then \[ a_%s \le 4. \]"
    assert last(text % 2).status is Status.PROVED
    assert not last(text % 0).holds


@pytest.mark.parametrize(
    "text",
    [
        r"We have \[ x \le y. \]",
        r"We have \[ x > 0. \]",
        r"Let $x\in\mathbb{R}$. Then \[ x^2 \ge 1. \]",
        r"Let $x\in\mathbb{R}$. Then \[ |x| = x. \]",
        r"Let $\eta>0$. Then \[ \eta^2 \le \eta. \]",
        r"Let $c\le0$. Then \[ a + c \ge a. \]",
        r"Put $c=-x^2$. Then \[ a + c \ge a. \]",
        r"Define $c=5$. \begin{lemma} Let $c<1$. \end{lemma} \begin{proof} We have \[ c>4. \] \end{proof}",
        r"Let $d$ be a positive integer. Then \[ x \frac{d}{dt} x = \frac{d}{dt} x^2. \]",
        r"Let $N\ge1$. Then \[ \sqrt{-\log N} = \log N. \]",
        r"Let $x>1$. Suppose that $x^2+x<1$. Then \[ y x = 7. \]",
    ],
)
def test_no_assumption_begs_the_question_or_pins_a_value(text):
    assert not last(text).holds


def test_a_step_is_only_as_good_as_the_steps_that_it_uses():
    first, second = verdicts(r"We have \[ f(x) \le g(x). \] Hence \[ 2f(x) \le 2g(x). \]")
    assert (first.status, second.status) == (Status.UNDECIDED, Status.CONDITIONAL)
    assert second.assumes[0].startswith(r"$f(x) \le g(x)$")


def test_a_suspect_step_is_no_premise():
    first, second = verdicts(r"We have \[ (x+y)^2 = x^2+xy+y^2. \] Hence \[ (x+y)^2 - xy = x^2+y^2. \]")
    assert first.status is Status.SUSPECT
    assert not second.holds


@pytest.mark.parametrize(
    ("step", "mended"),
    [
        (r"(x-y)^2 = x^2+2xy+y^2", r"x^{2} - 2 x y"),
        (r"\sum_{k=1}^{n} (a_k - a_{k+1}) = a_1 - a_n", "a_{n + 1}"),
        (r"\frac{x}{2}+\frac{x}{2}+y = y+\frac{x}{2}", "$y + x$"),
        (r"\log(1+x) \ge x", r"$\le$ in"),
        (r"xy \le \frac{x^2}{2}+\frac{y^2}{4}", r"\frac{y^{2}}{2}"),
    ],
)
def test_a_slip_is_suspect_and_has_a_fix(step, mended):
    verdict = last(rf"Let $x>0$ and $y>0$. Then \[ {step}. \]")
    assert verdict.status is Status.SUSPECT
    assert verdict.witness
    assert mended in verdict.fix


@pytest.mark.parametrize(
    "step",
    [
        r"f(x_{t+1}) \le f(x_t)",
        r"\eta - \frac{L\eta^2}{2} \ge \frac{\eta}{2}",
        r"(1-2\eta\mu+\eta^2L^2) r^2 \le (1-\eta\mu) r^2",
        r"\frac{D^2}{\eta}+\eta G^2 = 2DG",
        r"1 - \mathbb{P}(X \le n) \le 1 - (1 - n e^{-2n})",
        r"\frac{1}{1+a^2} \ge \frac{1}{1+b^2}",
        r"|a| + h|b| \le (1+Lh)|a|",
    ],
)
def test_a_step_that_uses_an_unstated_fact_is_not_accused(step):
    assert last(rf"We have \[ {step}. \]").status is Status.UNDECIDED


@pytest.mark.parametrize("lead_in", ["It is not true that", "One might hope that"])
def test_what_the_text_does_not_assert_is_not_accused(lead_in):
    found = verdicts(rf"{lead_in} \[ (x-y)^2 = x^2+2xy+y^2. \] We have \[ (a-b)^2 = a^2+2ab+b^2. \]")
    assert [verdict.status for verdict in found].count(Status.SUSPECT) == 1


def test_an_undecided_step_needs_what_its_sides_do_not_share():
    assert last(r"We have \[ a + \sum_{i=1}^n f(i) \le a + \sum_{i=1}^n g(i). \]").needs.count(
        r"f(i) \le g(i)"
    )


def test_only_a_closed_claim_that_is_not_rounded_is_refuted():
    assert last(r"We have \[ 2^{10} \le 1000. \]").status is Status.REFUTED
    assert last(r"We have \[ \sqrt{2} = 1.414. \]").status is Status.UNDECIDED


def test_a_failure_of_one_step_stops_no_other(monkeypatch):
    examined = findings._examined

    def fragile(case, seed):
        return 1 / 0 if "y" in case.claim.variables else examined(case, seed)

    monkeypatch.setattr(findings, "_examined", fragile)
    first, second = verdicts(r"We have \[ y^2 \ge 0. \] We have \[ x^2 \ge 0. \]")
    assert (first.status, second.status) == (Status.UNDECIDED, Status.PROVED)
    assert "ZeroDivisionError" in first.evidence[0]


def test_workers_give_the_same_verdicts():
    text = "".join(rf"We have \[ (x+{k})^2 = x^2+{2 * k}x+{k * k + (k == 7)}. \]" for k in range(1, 42))
    alone = [verdict.status for verdict in verdicts(text)]
    assert alone == [verdict.status for verdict in verdicts(text, jobs=2)]
    assert alone.count(Status.PROVED) == 40
