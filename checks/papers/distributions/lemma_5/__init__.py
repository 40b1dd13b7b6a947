"""Lemma 5: the covering number of the hypothesis space. It is false as printed, and has two repairs."""

from typing import Any

from .....numerics.distributions.learning.hypotheses import HypothesisSpace
from .....numerics.distributions.learning.ranks import class_rank
from .....theory.distributions.covering import R_HAT_IN_PROOF, T1, T1_INTENDED
from .... import Claim, Relation, at_most
from .. import paper
from ..learning_spaces import Member
from . import steps

paper.claim(
    "lemma-5",
    text=r"The logarithm of the covering number of (2.21) is at most $T_1 N \log(\widehat R/\epsilon) + "
    r"T_2 N \log N$, with the constants of the proof.",
    ref="Lemma 5",
    reports="lemma-5/dimension",
    uses=[steps.moves, "lemma-5/exponents"],
)


SMALL_CLASSES = {**dict.fromkeys(["d", "q", "N"], "integers [1, oo)"), "R": "[1, oo)"}
SMALLEST = {"d": 1, "q": 1, "N": 1, "R": 1}
REDUCTION = (
    "a Jacobian of rank r at an interior point of the class, with no neuron at its kink, makes the logarithm "
    "of the covering number grow as r log(1/epsilon) or faster; Omega is the unit ball"
)


def rank_within(space: HypothesisSpace, weight: Any, *, neuron: bool = False) -> Relation:
    """What a covering bound with this T1 says of the class's dimension."""
    rank, value = class_rank(space, neuron=neuron), Member(space).bound(weight)
    return at_most(
        rank, value * space.N, values={"rank": rank, "T1": value, "printed T1": Member(space).bound(T1)}
    )


def _repair(form: str, text: str) -> Claim:
    return paper.claim(
        f"lemma-5/{form}",
        text=text,
        ref="Lemma 5",
        argued="cells of one side, with a member of the class from each that has one, cover it by (4.21)",
        uses=[steps.moves, *steps.NET, steps.COUNTS[form], *steps.LOGARITHMS[form], steps.one_ball],
    )


repaired = _repair(
    "repaired",
    r"For the tied class, $R \ge 1$ and every $\epsilon > 0$, the logarithm of the covering number is at "
    r"most $T_1 N \log^+(\widehat R/\epsilon) + T_2 N \log N$, with $\widehat R = 15R^4(10n_q + d + 22)$, "
    "$T_1 = (d + 5)n_q + 25$ and $T_2 = 9(d + 5)n_q + 190$.",
)
_repair(
    "dense",
    r"For the class as (2.21) displays it, the repaired bound holds with $N^2$ for the factor $N$, "
    "$T_1 = 5n_q d + 30n_q + 40$ and $T_2 = 9T_1$.",
)


@paper.claim(
    "lemma-5/dimension",
    text="The bound holds for the class that (2.21) displays, whose dimension is then at most $T_1 N$. It is "
    "read with the larger $T_1$ that ends in 25, so that a lost digit is not the cause.",
    ref="Lemma 5, (4.22)",
    over=SMALL_CLASSES,
    rests_on=REDUCTION,
    search=0,
)
def dimension(d: int, q: int, N: int, R: Any) -> Relation:
    return rank_within(HypothesisSpace(d, q, N, R), T1_INTENDED)


dimension.erratum(
    "false",
    repair=repaired,
    witness=SMALLEST,
    why="(2.21) bounds norms only, so its matrices are dense, with about $N^2$ entries. (4.22) counts the "
    "$O(N)$ distinct values of Theorem 2's network. The sentence before (2.21) suggests that tied weights "
    "may have been meant; the definition is then incomplete.",
    effect=r"The rate of Theorem 5 survives for the tied class. For the dense class this proof gives "
    r"$m^{-\beta/(\beta+1)}\log m$, and whether the printed rate holds is open.",
)


@paper.claim(
    "lemma-5/quadratic-dimension",
    text="The dense class has a dimension of at least $(2N+3)(2N+4)$.",
    ref="(2.21)",
    over=SMALL_CLASSES,
    examples=[SMALLEST | {"N": size} for size in (1, 2, 3)],
    search=0,
)
def quadratic_dimension(d: int, q: int, N: int, R: Any) -> Relation:
    space = HypothesisSpace(d, q, N, R)
    return at_most(space.widths[1] * (space.widths[1] + 1), class_rank(space))


paper.claim(
    "lemma-5/no-constants-suffice",
    text=r"Where $\Omega$ holds a segment, no $T_1$, $T_2$ and $\widehat R$ free of $N$ make the lemma true "
    "for the dense class.",
    ref="Lemma 5",
    argued="with distinct knots the integrated layer fills an open set, on which the last layer's 2N + 3 "
    "neurons have 2N + 4 independent parameters each",
    rests_on=REDUCTION,
    uses=[quadratic_dimension],
)


@paper.claim(
    "lemma-5/tied-dimension",
    text="With the printed $T_1$, the bound holds at least for the tied class.",
    ref="Lemma 5",
    over=SMALL_CLASSES,
    rests_on=REDUCTION,
    search=0,
)
def tied_dimension(d: int, q: int, N: int, R: Any) -> Relation:
    return rank_within(HypothesisSpace(d, q, N, R, tied=True), T1)


LOST_DIGIT = (
    "$T_1$ ends in 5 where the count needs 25. The printed $T_2$ is exactly the one that goes with 25, so a "
    "digit was lost, and the transcription may have lost it."
)
tied_dimension.erratum("possibly the transcription's", repair=repaired, witness=SMALLEST, why=LOST_DIGIT)

paper.claim(
    "lemma-5/count",
    "free_parameters <= T1*N",
    over=steps.SIZES,
    text="The number of parameters in (4.22) is at most $T_1 N$.",
    ref="(4.22)",
).erratum(
    "possibly the transcription's",
    repair={
        "statement": f"free_parameters <= ({T1_INTENDED})*N and 9*({T1_INTENDED}) - 35 == T2",
        "form": "printed",
        "text": "With $T_1$ ending in 25 the count holds, and the printed $T_2$ is $9T_1 - 35$.",
    },
    witness={"d": 1, "q": 1, "n_q": 1, "N": 1},
    why=LOST_DIGIT,
    effect="Only the constants change.",
)

for place, value in {"statement": "R_hat", "proof": R_HAT_IN_PROOF}.items():
    paper.claim(
        f"lemma-5/scale-in-{place}",
        steps.scale_suffices(value),
        over=steps.SIZES,
        text=rf"The $\widehat R$ of the {place} covers the last step of (4.22).",
        ref="(4.22)",
    ).erratum(
        "misprint",
        repair=steps.scale,
        witness={"d": 1, "n_q": 1, "N": 1, "R": 1, "epsilon": 1},
        why=r"$\widehat R$ has the factor 3 in the statement and 15 in the proof, both with "
        "$10n_q + d + 18$. (4.21) needs 15 and $10n_q + d + 22$. The smaller values are not shown to make "
        "the lemma false.",
        effect="Only the constants change.",
    )

positive_part = paper.claim(
    "lemma-5/large-radius/repaired",
    "0 <= covering_bound",
    over=steps.SIZES,
    form="repaired",
    text=r"With $\log^+$ the bound is never negative.",
    ref="Lemma 5",
)
paper.claim(
    "lemma-5/large-radius",
    "0 <= covering_bound",
    over=steps.SIZES,
    text=r"For every $\epsilon > 0$ the bound allows at least one ball. Lemma 9 has the same bound.",
    ref="Lemmas 5 and 9",
).erratum(
    "missing hypothesis",
    repair=positive_part,
    witness={"d": 1, "q": 1, "n_q": 1, "N": 1, "R": 1, "epsilon": 174},
    why=r"Beyond $\epsilon = \widehat R$ the first logarithm is negative.",
    effect=r"Theorem 4 takes $\log^+$ in its first and third terms.",
)
paper.claim(
    "lemma-5/ceiling",
    "ceil(2*x) <= 3*x",
    over={"x": "(0, oo)"},
    text=r"The ceilings in (4.22) are at most $3x$, where $x$ is a limit of (2.21) over $\epsilon$.",
    ref="(4.22)",
).erratum(
    "missing hypothesis",
    repair=steps.ceiling,
    witness={"x": "1/4"},
    why=r"The step needs an upper limit on $\epsilon$.",
    effect="Large radii take an argument of their own.",
)

paper.claim(
    "lemma-5/net",
    "abs(gamma*v - gamma_net*v_net) <= epsilon",
    over=steps.SIZES | dict.fromkeys(["gamma", "v", "gamma_net", "v_net"], "[-R*N^2, R*N^2]"),
    given=[
        "abs(gamma - gamma_net) <= epsilon and abs(v - v_net) <= epsilon",
        "abs(gamma*v) <= R*N^2 and abs(gamma_net*v_net) <= R*N^2",
    ],
    text=r"An $\epsilon$-net of the counted parameters puts each entry of $F^{(2)}$ within $\epsilon$, as "
    "(4.21) needs.",
    ref="(4.22)",
).erratum(
    "false",
    repair=steps.cells,
    witness={"R": 1, "N": 1, "epsilon": "1/10", "gamma": 1, "v": 1, "gamma_net": "9/10", "v_net": "9/10"},
    why="An entry is a product of counted parameters, which moves by more than either factor. Nor need a "
    "point of the net obey the limit on a row's norm.",
    effect="The repaired $T_1$ counts the whole common row of $F^{(2)}$.",
)
