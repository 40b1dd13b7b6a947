"""Model-labelled steps with vectors, functions, sums, expectations and suprema."""

import json
from pathlib import Path

import pytest
from lemmata.checks import Status, prove, replay
from lemmata.theory.errors import InputError

REFERENCE = Path(__file__).parents[3] / "reference"
STEPS = [
    step for name in ("steps", "true_steps") for step in json.loads((REFERENCE / f"{name}.json").read_text())
]


@pytest.mark.parametrize("step", STEPS, ids=lambda step: step["latex"][:60])
def test_a_step_is_decided_and_replays(step):
    verdict = prove(step["latex"], step["declare"], step["given"])
    assert verdict.status is (Status.PROVED if step.get("truth", True) else Status.REFUTED)
    assert replay(json.loads(json.dumps(verdict.certificate))).status is verdict.status


def test_an_outline_names_the_moves():
    over = {"a": "sequence in (-oo, oo)", "n": "integers [1, oo)"}
    assert "Cauchy-Schwarz" in prove("sum(a_i, i, 1, n)^2 <= n*sum(a_i^2, i, 1, n)", over).evidence[0]


def test_a_union_over_an_interval_is_not_a_sum():
    claim = r"P(\exists s \in [0, 1]: U = s) \le 0"
    verdict = prove(claim, {"U": "random variable in [0, 1]"}, [r"P(U = s) \le 0 \quad \forall s"], timeout=2)
    assert verdict.status is not Status.PROVED


def test_independence_at_every_real_value_is_refused():
    """For a continuous U each indicator of U = s is independent of U, though together they determine it."""
    over = {"U": "random variable"}
    with pytest.raises(InputError, match="each real value"):
        prove("E[U] = 0", over, ["for all s in reals: independent(indicator(U = s), U)"])
