import json
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import pytest
import sympy
from lemmata.checks import InputError, Status, prove, replay
from lemmata.checks.prover import decide as prover

REFERENCE = Path(__file__).parents[2] / "reference"
CASES = [
    case
    for name in ("inequalities", "prove_traps", "learning_steps", "true_claims", "false_claims")
    for case in json.loads((REFERENCE / f"{name}.json").read_text())
]
HARD = "a^3 + b^3 != c^3", dict.fromkeys("abc", "integers [1, oo)")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["claim"][:50])
def test_known_answers(case):
    arguments = case["claim"], case["over"], case["given"]
    if case["expect"] == "input error":
        with pytest.raises(InputError):
            prove(*arguments)
    else:
        assert prove(*arguments, definitions=case.get("definitions")).status == case["expect"]


@pytest.mark.parametrize(
    ("claim", "domain", "witness"),
    [
        ("cosh(x - 1/3) < exp((x - 1/3)^2/2)", "[-1, 1]", Fraction(1, 3)),
        ("cos(x) > -1", "[0, 4]", sympy.pi),
        ("log(x) < x/e", "(0, oo)", sympy.E),
        ("(x^2 - 2)^2 > 0", "(0, oo)", sympy.sqrt(2)),
        ("tan(x) >= x", "[0, 2]", sympy.pi / 2),
        ("x^2 <= 2^x", "integers [2, oo)", 3),
    ],
)
def test_the_only_witness_is_found_exactly(claim, domain, witness):
    found = prove(claim, {"x": domain}).witness["x"]
    assert found == witness
    assert isinstance(found, type(witness))


def test_witnesses_far_out():
    assert prove("log(x) <= 184", {"x": "(0, oo)"}).witness["x"] > 8 * 10**79
    assert 0 < prove("x >= 10^-80", {"x": "(0, oo)"}).witness["x"] < Fraction(1, 10**80)


def test_the_ends_of_a_domain_are_tried_exactly():
    end = 1853511305917594092927201421733702105621184320333120346740753974
    assert prove("10*log(m) <= m^(1/20)", {"m": f"integers [{end}, oo)"}).status is Status.REFUTED
    assert prove("10*log(m) <= m^(1/20)", {"m": f"integers [{end}, {end}]"}).witness == {"m": end}


def test_a_declared_witness_is_checked_first_and_shows_the_definitions():
    arguments = {"claim": "A <= 5", "over": {"x": "reals"}, "definitions": {"A": "x^2"}}
    verdict = prove(**arguments, witness={"x": "7/2"})
    assert verdict.witness == {"x": Fraction(7, 2)}
    assert {name: Fraction(text) for name, text in verdict.values.items()} == {
        "left": Fraction(49, 4),
        "right": 5,
        "A": Fraction(49, 4),
    }
    assert prove(**arguments, witness={"x": 1}).witness["x"] ** 2 > 5


def test_an_example_meets_the_hypotheses():
    example = prove("x*y <= 1/4", {"x": "(0, 1)", "y": "(0, 1)"}, ["x + y == 1", "x > 0.9"]).example
    assert example["x"] + example["y"] == 1
    assert 0.9 < example["x"] < 1


def test_each_link_of_a_chain_has_a_verdict():
    verdict = prove("x/(1 + x) <= log(1 + x) <= x/2", {"x": "[0, oo)"})
    assert verdict.status is Status.REFUTED
    assert [link.status for link in verdict.links] == [Status.PROVED, Status.REFUTED]
    assert replay(verdict.links[0].certificate).statement == "x/(1 + x) <= log(1 + x)"


def test_guards_are_read_from_left_to_right():
    over = {"x": "[-1, 1]"}
    assert prove("x <= 0 or log(x) <= 0", over).status is Status.PROVED
    assert prove("log(x) <= 0 or x <= 0", over).status is Status.UNDEFINED
    assert prove("x <= 1", over, ["x > 0", "log(x) < 0"]).status is Status.PROVED
    assert prove("x <= 1", over, ["log(x) < 0", "x > 0"]).status is Status.UNDEFINED


def test_slack():
    slack = prove("x <= 2*x + 1", {"x": "[0, 1]"}).slack
    assert (slack.margin, slack.ratio) == pytest.approx((1, 1 / 3))


def test_sympy_input():
    x = sympy.Symbol("x", positive=True)
    assert prove(sympy.log(x) < x, {x: "(0, oo)"}).status is Status.PROVED
    with pytest.raises(InputError, match="assumes"):
        prove(sympy.log(x) < x, {x: "reals"})


@pytest.mark.parametrize(
    "options",
    [
        {"definitions": {"A": "B", "B": "1"}},
        {"definitions": {"x": "1"}},
        {"witness": {}},
        {"witness": [1]},
        {"timeout": 0},
    ],
)
def test_bad_options(options):
    with pytest.raises(InputError):
        prove("x >= 0", {"x": "[0, 1]"}, **options)


def test_towers_are_answered():
    assert prove("9^9^9^9 > 9^9^9").status is Status.PROVED


def test_an_undecided_claim_says_how_near_it_came(monkeypatch):
    monkeypatch.setattr(prover, "_ROUNDS", ((0, 0, 100),))
    verdict = prove("x^y + y^x > 1", {"x": "(0, oo)", "y": "(0, oo)"})
    assert (verdict.status, verdict.reason, verdict.certificate) == (Status.UNDECIDED, "budget", None)
    assert 0 <= verdict.slack.margin < 0.01
    assert len(verdict.evidence) > 1


@pytest.mark.parametrize("checkpoints", [1, 3, 10, 30, 100, 300, 1000])
def test_timeout(counted_time, checkpoints):
    verdict = prove(*HARD, timeout=checkpoints)
    assert (verdict.status, verdict.reason) == (Status.UNDECIDED, "timeout")


def test_threads_give_the_same_verdicts():
    def decide(case):
        return prove(case["claim"], case["over"], case["given"], seed=3)

    cases = CASES[17:27]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(decide, cases)) == list(map(decide, cases))
