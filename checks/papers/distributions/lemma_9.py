"""Lemma 9: the covering number of a second-layer neuron. Its constants are false, and its order true."""

from typing import Any

from ....numerics.distributions.learning.hypotheses import HypothesisSpace
from ....theory.distributions.covering import NEURON_COUNTS, NEURON_T1, NEURON_T2, T1, T1_INTENDED, T2
from ....theory.distributions.hypotheses import LAYER_BOUNDS, LAYER_SENSITIVITIES, R, sensitivity
from ....theory.distributions.inputs import N
from ... import Relation
from . import lemma_5_steps as steps
from . import paper
from .lemma_5 import LOST_DIGIT, REDUCTION, SMALL_CLASSES, SMALLEST, rank_within
from .steps import ascending, layer_by_layer, step, together

LIPSCHITZ_POWER = 3
"""The power of N in the bound on how far a neuron moves."""
_SENSITIVITY: Any = sensitivity.printed / N ** (steps.LIPSCHITZ_POWER - LIPSCHITZ_POWER)

perturbations = step(
    "lemma-9/perturbations",
    lambda: together(layer_by_layer(LAYER_BOUNDS[:2]), steps.moved_layers(2)),
    text=r"A neuron is at most $3R^2N^4$, and moves by at most $(10n_q + d + 2)RN^3\epsilon$ with its "
    "parameters.",
    ref="Appendix",
)
same_scale = step(
    "lemma-9/scale",
    lambda: together(
        ascending(LAYER_SENSITIVITIES[1], _SENSITIVITY),
        ascending(LAYER_BOUNDS[1].xreplace({N: 1}), R.symbol * _SENSITIVITY.xreplace({N: 1})),
    ),
    text=r"The repaired $\widehat R$ serves a neuron with $N^3$ for $N^7$, and one ball serves large radii "
    "at $N = 1$.",
    ref="(.31)",
)
parameters = step(
    "lemma-9/parameters",
    lambda: together(
        steps.counted(NEURON_COUNTS["repaired"], LIPSCHITZ_POWER, T1.repaired * N, T2.repaired * N),
        steps.counted(NEURON_COUNTS["dense"], LIPSCHITZ_POWER, NEURON_T1 * N, NEURON_T2 * N),
        ascending(NEURON_T1 * N, T1.dense * N**2),
        ascending(NEURON_T2 * N, T2.dense * N**2),
    ),
    text="The exponents of a tied neuron's net are within Lemma 5's repaired constants. Those of a dense "
    "neuron are of order $N$ too, and within the constants of the dense class.",
    ref="(.31)",
)
repaired = paper.claim(
    "lemma-9/repaired",
    text="A tied neuron obeys the repaired bound of Lemma 5. A neuron as (4.26) displays it obeys it with "
    "$T_1 = 5(d + 2)n_q + 1$ and $T_2 = 5T_1$, and so also obeys the bound of the dense class.",
    ref="Lemma 9",
    argued="cells of one side, with a member of the class from each that has one, cover it",
    uses=[perturbations, same_scale, parameters, *steps.NET, *steps.LOGARITHMS["repaired"]],
)


@paper.claim(
    "lemma-9/dimension",
    text="The bound holds for the class that (4.26) displays, whose dimension is then at most $T_1 N$. It is "
    "read with the larger $T_1$ that ends in 25, so that a lost digit is not the cause.",
    ref="Lemma 9, (.31)",
    over=SMALL_CLASSES,
    rests_on=REDUCTION,
    search=0,
)
def dimension(d: int, q: int, N: int, R: Any) -> Relation:
    return rank_within(HypothesisSpace(d, q, N, R), T1_INTENDED, neuron=True)


dimension.erratum(
    "false",
    repair=repaired,
    witness=SMALLEST | {"d": 3},
    why="(4.26) leaves every row of the first matrix free, where (.31) counts $n_q$ of them. The fault is in "
    "the $T_1$ that the proof names and Theorem 4 uses. The statement asks only that some $T_1$ exists, and "
    r"for $\epsilon \le \widehat R / 2$ a larger one serves.",
    effect="Only the constants change: a neuron has $O(N)$ parameters either way.",
)


def _printed_count(first: Any) -> Any:
    return steps.counted(NEURON_COUNTS["printed"], LIPSCHITZ_POWER, first * N, T2.printed * N)


step(
    "lemma-9/count",
    lambda: _printed_count(T1.printed),
    text="The two exponents that (.31) counts are at most $T_1 N$ and $T_2 N$.",
    ref="(.31)",
).erratum(
    "possibly the transcription's",
    repair=step(
        "lemma-9/count/repaired",
        lambda: _printed_count(T1_INTENDED),
        text="With $T_1$ ending in 25, the two exponents of (.31) are at most $T_1 N$ and $T_2 N$.",
        ref="(.31)",
    ),
    witness={"d": 1, "q": 1, "n_q": 1, "N": 1},
    why=LOST_DIGIT,
)

lemma_9 = paper.claim(
    "lemma-9",
    text="The class (4.26) obeys the covering bound of Lemma 5, with the same constants.",
    ref="Lemma 9",
    reports=dimension,
    uses=[perturbations],
)
