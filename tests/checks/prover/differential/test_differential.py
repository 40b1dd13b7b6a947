"""Verdicts on random structured claims, against an evaluator that shares nothing with lemmata.

``LEMMATA_FUZZ=200 pytest tests/checks/prover/differential`` makes it a run of 20,000 claims.
"""

import os
import random
from collections import Counter

import pytest
from lemmata.checks.prover.decide import decide
from lemmata.checks.prover.statements import read_problem
from lemmata.theory.errors import InputError

from . import models
from .claims import STEPS, Claim, Settled, claim
from .oracle import NoValue, Unsure, status
from .spelling import spell

SCALE = int(os.environ.get("LEMMATA_FUZZ", "1"))
SHARE = 0.06  # of the usual budget
MODELS = 30


def trial(seed, share=SHARE):
    """The verdict on a random claim, what the oracle makes of it, and the arguments of ``prove``."""
    found = claim(rng := random.Random(seed))
    latex = rng.random() < 0.4
    text = found.text if isinstance(found, Settled) else spell(found.text, latex)
    asked = text, found.over, [spell(hypothesis, latex) for hypothesis in found.given]
    try:
        problem = read_problem(*asked, None)
    except InputError:
        return "refused", "unchecked", asked
    verdict = decide(problem, None, seed, share)
    return verdict.status.value, judged(found, verdict.status.value, verdict.witness, rng), asked


def judged(found, verdict, witness, rng):
    """'agreed', 'unchecked', or what is wrong with a verdict."""
    if verdict == "undecided":
        return "unchecked"
    if isinstance(found, Settled):
        return "agreed" if verdict == found.verdict else "wrong by construction"
    if verdict in ("refuted", "undefined"):
        return "wrong by construction" if found.true else _at_witness(found, verdict, witness)
    wrong, seen = {"fails", "undefined", *["holds"] * (verdict == "vacuous")}, set()
    for _ in range(MODELS):
        seen.add(result := status(found.text, found.given, model := models.draw(rng, found.over)))
        if result in wrong:
            return f"wrong: it {result} at {model}"
    return "unchecked" if seen == {"excluded"} and verdict == "proved" else "agreed"


def _at_witness(found, verdict, witness):
    try:
        model = models.read(witness)
        if not all(models.meets(name, kind, model[name], model) for name, kind in found.over.items()):
            return f"wrong: {witness} is not of the declared kinds"
    except (Unsure, NoValue):
        return "unchecked"
    result = status(found.text, found.given, model)
    if result == ("fails" if verdict == "refuted" else "undefined"):
        return "agreed"
    return "unchecked" if result == "unsure" else f"wrong: it {result} at {witness}"


@pytest.mark.parametrize("batch", range(SCALE))
def test_no_verdict_is_wrong(batch):
    trials = {seed: trial(seed) for seed in range(100 * batch, 100 * (batch + 1))}
    assert {seed: each for seed, each in trials.items() if each[1].startswith("wrong")} == {}
    agreed = Counter(verdict for verdict, judgement, _ in trials.values() if judgement == "agreed")
    assert agreed["proved"] >= 15
    assert agreed["refuted"] >= 10


def test_a_hypothesis_may_bound_its_own_index():
    over, given = {"n": "integers [0, oo)"}, ["for all k in [n]: k <= 1"]
    assert decide(read_problem("sum(i, i, 1, n) <= n/2", over, given, None)).witness == {"n": 1}


def test_the_oracle_finds_no_fault_with_a_true_step():
    rng = random.Random(0)
    true = [found for found in (claim(rng) for _ in range(len(STEPS))) if found.true]
    assert not [found for found in true if judged(found, "proved", None, rng).startswith("wrong")]


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("sum(1, i, 1, n) == n", {"n": "integers"}),
        ("highest(a[i], i, 1, n) >= a[1]", {"a": "sequence", "n": "integers [0, oo)"}),
        ("integral(t**2, t, 0, c) >= 0", {"c": "reals"}),
        ("sum(a[i], i, 1, i) == i*a[i]", {"a": "sequence", "i": "integers [1, oo)"}),
        ("abs(inner(x, y)) == norm(x)*norm(y)", {"x": "vector", "y": "vector"}),
        ("A @ B == B @ A", {"A": "symmetric matrix", "B": "symmetric matrix"}),
        ("E(X*Y) == E(X)*E(Y)", {"X": "random variable", "Y": "random variable"}),
        ("E(E(X, G), H) == E(X, H)", {"X": "random variable", "G": "sigma-algebra", "H": "sigma-algebra"}),
        ("sum(1/k, k, 1, oo) >= 1", {}),
        ("sum((-1)**k, k, 0, oo) <= 1", {}),
    ],
)
def test_the_oracle_would_catch_a_false_proof(text, kinds):
    assert judged(Claim(text, (), kinds), "proved", None, random.Random(0)).startswith("wrong")


@pytest.mark.parametrize(
    ("witness", "wrong"),
    [
        ({"n": 2, "a": "1 for k <= 2; 0 for k >= 3"}, False),
        ({"n": 2, "a": "1 for k <= 1; 0 for k >= 2"}, True),
        ({"n": 2, "a": "2/k for k >= 1"}, True),
    ],
)
def test_the_oracle_would_catch_a_false_witness(witness, wrong):
    found = Claim("sum(a[i], i, 1, n) <= 1", (), {"n": "integers", "a": "sequence in [0, 1]"})
    assert judged(found, "refuted", witness, None).startswith("wrong") == wrong
