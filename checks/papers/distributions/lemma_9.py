"""Lemma 9: the covering number of a second-layer neuron. Its constants are false, and its order true."""

from typing import Any

from ....numerics.distributions.learning.hypotheses import HypothesisSpace
from ....theory.distributions.covering import NEURON_COUNTS, NEURON_T1, NEURON_T2, T1, T1_INTENDED, T2
from ....theory.distributions.hypotheses import LAYER_BOUNDS, LAYER_SENSITIVITIES, sensitivity
from ....theory.notation import read_expression
from ... import Relation
from . import paper
from .closed_forms import layer_by_layer
from .lemma_5 import LOST_DIGIT, REDUCTION, SMALL_CLASSES, SMALLEST, rank_within, steps

paper.claim(
    "lemma-9",
    text="The class (4.26) obeys the covering bound of Lemma 5, with the same constants.",
    ref="Lemma 9",
    reports="lemma-9/dimension",
    uses=["lemma-9/perturbations"],
)


LIPSCHITZ_POWER = 3
"""The power of N in the bound on how far a neuron moves."""

perturbations = paper.claim(
    "lemma-9/perturbations",
    f"{layer_by_layer(LAYER_BOUNDS[:2])} and {steps.moved_layers(2)}",
    over=steps.SIZES,
    text=r"A neuron is at most $3R^2N^4$, and moves by at most $(10n_q + d + 2)RN^3\epsilon$ with its "
    "parameters.",
    ref="Appendix",
)
same_scale = paper.claim(
    "lemma-9/scale",
    f"{LAYER_SENSITIVITIES[1]} <= sensitivity/N^{steps.LIPSCHITZ_POWER - LIPSCHITZ_POWER}"
    f" and {read_expression(LAYER_BOUNDS[1]).substitute({'N': 1})} <= R*({sensitivity.term(N=1)})",
    over=steps.SIZES,
    text=r"The repaired $\widehat R$ serves a neuron with $N^3$ for $N^7$, and one ball serves large radii "
    "at $N = 1$.",
    ref="(.31)",
)
parameters = paper.claim(
    "lemma-9/parameters",
    f"{steps.counted(NEURON_COUNTS['repaired'], LIPSCHITZ_POWER, 'T1*N', 'T2*N')}"
    f" and {steps.counted(NEURON_COUNTS['dense'], LIPSCHITZ_POWER, f'({NEURON_T1})*N', f'({NEURON_T2})*N')}"
    f" and ({NEURON_T1})*N <= ({T1.term('dense')})*N^2 and ({NEURON_T2})*N <= ({T2.term('dense')})*N^2",
    over=steps.SIZES,
    form="repaired",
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


paper.claim(
    "lemma-9/count",
    steps.counted(NEURON_COUNTS["printed"], LIPSCHITZ_POWER, "T1*N", "T2*N"),
    over=steps.SIZES,
    text="The two exponents that (.31) counts are at most $T_1 N$ and $T_2 N$.",
    ref="(.31)",
).erratum(
    "possibly the transcription's",
    repair={
        "statement": steps.counted(NEURON_COUNTS["printed"], LIPSCHITZ_POWER, f"({T1_INTENDED})*N", "T2*N"),
        "form": "printed",
        "text": "With $T_1$ ending in 25, the two exponents of (.31) are at most $T_1 N$ and $T_2 N$.",
    },
    witness={"d": 1, "q": 1, "n_q": 1, "N": 1},
    why=LOST_DIGIT,
)
