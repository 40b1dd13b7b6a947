"""Theorem 4: the oracle inequality. It is false for (2.21) as displayed, and holds for tied weights."""

from .....theory.distributions.hypotheses import LAYER_BOUNDS
from .. import layers, paper, theorem_3
from ..closed_forms import ROW, TIED, free
from . import counterexample, steps

ARGUMENT = "a union bound over the four terms of Proposition 1, with the covering numbers of Lemmas 5 and 9"
SOUND = ["theorem-3", "proposition-1", *(f"theorem-4/I{term}" for term in (1, 2, 3, 4)), *steps.COMBINATION]


paper.claim(
    "theorem-4",
    text=r"The excess risk of the truncated minimiser exceeds $2\|h - f_\rho\|_\rho^2 + 8\epsilon$ with "
    "probability at most a sum of three exponentials.",
    ref="Theorem 4",
    reports=counterexample.displayed_class,
    uses=["theorem-4/assembly", "lemma-5"],
)
excess_risk = paper.claim(
    "theorem-4/excess-risk",
    "E[(H - Y)^2] - E[(E[Y | F] - Y)^2] == E[(H - E[Y | F])^2]",
    over={**dict.fromkeys("HY", "random variable"), "F": "sigma-algebra"},
    given="H is F-measurable",
    text=r"The excess risk of a functional $H$ of the input is its squared distance from $f_\rho$, which is "
    "the mean of the label given the input.",
    ref="Section 4.5",
)


neuron_size = paper.claim(
    "theorem-4/neuron-size",
    f"abs({layers.second('x', 'i')}) <= {LAYER_BOUNDS[1]}",
    over=theorem_3.OVER | free("R"),
    given=theorem_3.inner_size.given,
    by=[theorem_3.inner_size.at()],
    text=r"For $R \ge 1$, each neuron of the second layer is at most $3R^2N^4$.",
    ref="Section 4.5",
)
_MEANS = {"a": f"E[{layers.second('X')}]", "z": f"E[{layers.second('Y')}]"}
second_layer = paper.claim(
    "theorem-4/second-layer",
    f"abs({layers.member('X')} - {layers.member('Y')}) <= outer_lipschitz*size",
    over=theorem_3.OVER,
    given=[
        layers.THIRD.limits[0],
        layers.LIMITS[-1],
        layers.each("s", layers.WIDTH, "abs({a} - {z}) <= size".format(**_MEANS)),
    ],
    by=[
        layers.THIRD.use(layers.layer_move, _MEANS),
        theorem_3.small_output,
        layers.row_move.at(
            a=f"j -> {layers.third('X')}",
            z=f"j -> {layers.third('Y')}",
            size=f"({ROW})*size",
            bound="outer_lipschitz*size",
            **theorem_3.OUTPUT,
        ),
    ],
    uses=[neuron_size],
    text="A member changes by at most $5R^2N^4$ times the largest change of its integrated layer.",
    ref="Section 4.5",
)

paper.claim(
    "theorem-4/I1",
    text=r"$I_1$ exceeds half of the excess risk by more than $\epsilon$ with probability at most the "
    r"covering number at $\epsilon/(16M)$ times $\exp(-3m\epsilon/(2048M^2))$.",
    ref="(4.23)",
    argued="Lemma 6 on the class of excess losses",
    uses=["lemma-6", excess_risk, *steps.FIRST_TERM],
)
paper.claim(
    "theorem-4/I2",
    text=r"$I_2$ exceeds $\epsilon$ with probability at most the theorem's second term.",
    ref="(4.24)",
    argued="Lemma 7 on the excess loss of h",
    uses=["lemma-7", excess_risk, *steps.SECOND_TERM],
)
paper.claim(
    "theorem-4/I3",
    text=r"$|I_3|$ exceeds $\epsilon$ with probability at most $2m$ times the neurons' covering number at "
    r"$\epsilon/(80MR^2N^4)$ times $\exp(-n\epsilon^2/(115200M^2R^8N^{16}))$.",
    ref="(4.27)",
    argued="Lemma 8 on the class (4.26), which holds every neuron of the second layer since all rows obey "
    "the same limit, and a union bound over the m bags",
    uses=["lemma-8", second_layer, "theorem-4/loss-lipschitz", *steps.THIRD_TERM],
)
paper.claim(
    "theorem-4/I4",
    text=r"$|I_4|$ obeys the bound (4.27), with $28800(\|h\|_\infty + M)^2$ for $115200M^2$.",
    ref="(4.28)",
    argued="|I4| is at most a fixed convex combination of the neurons' deviations, to which Hoeffding's "
    "lemma and Jensen's inequality apply",
    uses=[second_layer, *steps.FOURTH_TERM],
)

repaired = paper.claim(
    "theorem-4/repaired",
    text=f"{TIED} "
    r"For $R \ge 1$, the inequality holds for the minimiser over this class and any $h$ in it, "
    r"with the repaired $\widehat R$, $T_1$ and $T_2$, and $\log^+$ in the two logarithms of $\epsilon$.",
    ref="Theorem 4",
    argued=ARGUMENT,
    uses=[*SOUND, "lemma-5/repaired", "lemma-9/repaired"],
)
paper.claim(
    "theorem-4/dense",
    text="The inequality holds for the class as (2.21) displays it, with the dense $T_1$ and $T_2$ and "
    "$N^2$ for their factor $N$.",
    ref="Theorem 4",
    argued=ARGUMENT,
    uses=[*SOUND, "lemma-5/dense", "lemma-9/repaired"],
)
counterexample.displayed_class.erratum(
    "false",
    severity="conclusion",
    repair=repaired,
    witness={"N": 10**9},
    why="The fault is Lemma 5's: (2.21) has about $N^2$ free weights, not $O(N)$. It fits any labels on "
    "$(2N+1)^2$ point masses, so with that many samples the minimiser learns the noise.",
    effect="No other constants help. The inequality holds if the weights are tied as in Theorem 2's network, "
    "or with $N^2$ for the factor $N$.",
)
