"""Lemma 9: the covering number of a second-layer neuron. It holds, with larger constants than its proof's."""

from typing import Any

from ....numerics.distributions.learning.hypotheses import HypothesisSpace
from ....numerics.distributions.learning.ranks import class_rank
from ....theory.distributions.covering import (
    NEURON_COUNTS,
    NEURON_T1,
    NEURON_T2,
    T1,
    T1_INTENDED,
    T2,
    R_hat,
    covering_bound,
)
from ....theory.distributions.hypotheses import LAYER_BOUNDS, LAYER_SENSITIVITIES, sensitivity
from ....theory.notation import read_expression
from ... import Relation, at_most
from . import paper
from .closed_forms import free, layer_by_layer
from .learning_spaces import Member
from .lemma_5 import steps

paper.claim(
    "lemma-9",
    text=r"For some $T_1$ and $T_2$ that depend on $d$ and $q$, the logarithm of the covering number of "
    r"(4.26) is at most $T_1 N \log(\widehat R/\epsilon) + T_2 N \log N$, at radii up to $\widehat R / 2$. "
    "Lemma 5's erratum on large radii applies here too.",
    ref="Lemma 9",
    argued="the repaired count, with larger T1 and T2 that make up for the smaller R-hat",
    uses=["lemma-9/repaired", "lemma-9/printed-scale"],
    faults=["lemma-9/dimension"],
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


paper.claim(
    "lemma-9/printed-scale",
    f"{covering_bound.term('repaired', R_hat=R_hat.term('repaired'))} <= {covering_bound.term(T1='4*T1')}",
    over=steps.SIZES | free("T1", "T2"),
    given="2*epsilon <= R_hat",
    text=r"Four times $T_1$ makes up for the printed $\widehat R$, which is smaller than the repaired one.",
    ref="Lemma 9",
)


@paper.claim(
    "lemma-9/dimension",
    text="The class that (4.26) displays has a dimension of at most $T_1 N$, with the $T_1$ of Lemma 5's "
    "proof.",
    ref="(.31)",
    over={**dict.fromkeys(["d", "q", "N"], "integers [1, oo)"), "R": "[1, oo)"},
    rests_on="a Jacobian of rank r at an interior point of the class, with no neuron at its kink, makes the "
    "logarithm of the covering number grow as r log(1/epsilon) or faster; Omega is the unit ball",
    search=0,
)
def dimension(d: int, q: int, N: int, R: Any) -> Relation:
    space = HypothesisSpace(d, q, N, R)
    rank, weight = class_rank(space, neuron=True), Member(space).bound(T1_INTENDED)
    return at_most(rank, weight * N, values={"rank": rank, "T1": weight})


dimension.erratum(
    "false",
    severity="proof",
    repair=repaired,
    witness={"d": 3, "q": 1, "N": 1, "R": 1},
    why="(4.26) leaves every row of the first matrix free, where (.31) counts $n_q$ of them.",
    effect="The lemma stands, with a larger $T_1$: a neuron has $O(N)$ parameters either way.",
)
