"""Theorem 4: the oracle inequality. As printed it leans on two false lemmas; repaired, it stands.

Its right side exceeds 1 at every sample size that can be simulated, so no claim here pretends to test it.
"""

from fractions import Fraction

from .....numerics.distributions.learning.decomposition import error_decomposition
from .....numerics.distributions.learning.sampling import FiniteMetaDistribution, two_stage_sample
from .....numerics.measures import Measure
from .....theory.distributions.hypotheses import LAYER_BOUNDS, outer_lipschitz
from .... import Relation, all_of, at_most, equal
from .. import paper
from ..learning_spaces import NOISY, ON_THE_DISC, PROBLEMS, Member, members
from . import steps

ARGUMENT = "a union bound over the four terms of Proposition 1, with the covering numbers of Lemmas 5 and 9"
SOUND = ["theorem-3", "proposition-1", *(f"theorem-4/I{term}" for term in (1, 2, 3, 4)), *steps.COMBINATION]


theorem_4 = paper.claim(
    "theorem-4",
    text=r"The excess risk of the truncated minimiser exceeds $2\|h - f_\rho\|_\rho^2 + 8\epsilon$ with "
    "probability at most a sum of three exponentials, with the constants of Lemmas 5 and 9.",
    ref="Theorem 4",
    argued=ARGUMENT,
    uses=[*SOUND, "theorem-4/assembly", "lemma-5", "lemma-9"],
)


@paper.claim(
    "theorem-4/excess-risk",
    text=r"The excess risk of a functional is its squared distance from $f_\rho$.",
    ref="Section 4.5",
    over={"rho": PROBLEMS, "h": members(d=1)},
    examples=[{"rho": NOISY, "h": {"N": 1, "R": 2, "seed": 0}}],
    search=10,
)
def excess_risk(rho: FiniteMetaDistribution, h: Member) -> Relation:
    bound = max(Fraction(1), *map(abs, rho.labels))
    terms = error_decomposition(rho, two_stage_sample(rho, 1, 1), h.network, h.network, bound)
    outcomes = zip(rho.measures, rho.probabilities, strict=True)
    return equal(
        terms.R, sum(chance * (h.network.enclose(mu).lo - rho.regression(mu)) ** 2 for mu, chance in outcomes)
    )


@paper.claim(
    "theorem-4/second-layer",
    text="The integrated layer is at most $3R^2N^4$, and a member changes by at most $5R^2N^4$ times that "
    "layer's largest change.",
    ref="Section 4.5",
    over={"f": members(2, Fraction(1)), "mu": ON_THE_DISC, "nu": ON_THE_DISC},
    examples=[
        {"f": {"N": 1, "R": 1}, "mu": [[1, 0]], "nu": [[0, 0], ["1/2", 0]]},
        {"f": {"N": 2, "R": 2, "seed": 0}, "mu": [["3/5", "4/5"], [0, -1]], "nu": [[0, -1]]},
    ],
    search=15,
    uses=[steps.outer_layers],
)
def second_layer(f: Member, mu: Measure, nu: Measure) -> Relation:
    first, second = (f.network.hidden(measure)[0] for measure in (mu, nu))
    change = abs(f.network.enclose(mu) - f.network.enclose(nu))
    return all_of(
        at_most(max(first), f.bound(LAYER_BOUNDS[1])),
        at_most(change, f.bound(outer_lipschitz) * max(abs(first - second))),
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
    faults=[steps.fourth_radius],
)

repaired = paper.claim(
    "theorem-4/repaired",
    text=r"For $R \ge 1$, the inequality holds for the minimiser over the tied class and any $h$ in it, "
    r"with the repaired $\widehat R$, $T_1$ and $T_2$, and $\log^+$ in the two logarithms of $\epsilon$.",
    ref="Theorem 4",
    argued=ARGUMENT,
    uses=[*SOUND, "lemma-5/repaired", "lemma-9/repaired"],
    faults=[steps.fourth_radius],
)
paper.claim(
    "theorem-4/dense",
    text="The inequality holds for the class as (2.21) displays it, with the dense $T_1$ and $T_2$ and "
    "$N^2$ for their factor $N$.",
    ref="Theorem 4",
    argued=ARGUMENT,
    uses=[*SOUND, "lemma-5/dense", "lemma-9/repaired"],
    faults=[steps.fourth_radius],
)
theorem_4.erratum(
    "missing hypothesis",
    repair=repaired,
    why="Its last step leans on Lemmas 5 and 9, which are refuted: they need tied weights and other "
    "constants. No counterexample to the inequality itself is known. It has not been tested either, since "
    "its right side exceeds 1 at every sample size that can be simulated.",
    effect="Theorem 5 takes the repaired form, or the dense one with a slower rate.",
)
