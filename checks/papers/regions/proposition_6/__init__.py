"""Proposition 6: how far the two minimisers differ, on each reading of its constants."""

from .....numerics.regions.rigorous import Curve, Problem
from .... import Relation, all_of, at_most
from .. import paper
from ..cases import ROUGH_CASES, SMOOTH_CASES, STRETCHED, each, interval
from ..proposition_5 import BY_SCALING, EMBEDDED, scaling
from ..proposition_5.steps import missing_root
from ..quantities import Bounds, difference, minimisers, with_loss_constants
from ..spaces import line_problems

paper.claim(
    "proposition-6",
    text=r"Under the hypotheses of Proposition 5, $\sup |f^\circ - f_m^\circ| \le C_1 \|P(f^\circ - "
    r"f_m^\circ)\| \le C_1 \sqrt{4K(\lambda)/\lambda}$. This is the reading of the constants that its proof "
    "uses.",
    ref="Proposition 6",
    reports="proposition-6/embedding-constants",
)


def equation_23(given: Bounds) -> Relation:
    """The outer inequality, and the one in the norm that implies it."""
    apart, shown = difference(given.problem), given.shown
    return all_of(
        at_most(apart.sup_norm, given.C1 * given.distance, values=shown),
        at_most(apart.norm, given.distance, values=shown),
    )


chain = paper.claim(
    "proposition-6/chain",
    "abs(R_at_m - R_at_o) <= 2*K",
    over=dict.fromkeys(("R_at_m", "R_at_o", "A_at_m", "A_at_o", "K"), "reals"),
    given=["abs(R_at_m - A_at_m) <= K", "abs(R_at_o - A_at_o) <= K", "A_at_m <= A_at_o", "R_at_o <= R_at_m"],
    text="If the risk $R$ and the average risk $A$ differ by at most $K$ at both minimisers, then $R$ "
    "differs by at most $2K$ between them.",
    ref="(24)",
)


def _risks(f: Curve, given: Bounds) -> Relation:
    return at_most(abs(minimisers(f.problem)[1].risk - f.risk), 2 * given.K)


equation_24 = missing_root(
    "proposition-6/equation-24",
    "(24)",
    r"$|R(f_m^\circ) - R(f^\circ)| \le 2K(\lambda)$, with $B$ as the last factor of $K$",
    _risks,
)


@paper.claim(
    "proposition-6/equation-25",
    text=r"$\frac\lambda2 \|P(f_m^\circ - f^\circ)\|^2 \le R(f_m^\circ) - R(f^\circ)$.",
    ref="(25)",
    over={"problem": line_problems()},
    examples=each([*ROUGH_CASES, STRETCHED]),
)
def equation_25(problem: Problem) -> Relation:
    (f, f_m), distance = minimisers(problem), difference(problem).norm
    return at_most(problem.lam * distance * distance / 2, f_m.risk - f.risk)


paper.claim(
    "proposition-6/equation-26",
    text=r"$\sup |f^\circ| \le C_1 \cdot 2R(0)/\lambda$, which repeats (18). The proof needs only the "
    r"embedding, applied to $f^\circ - f_m^\circ$.",
    ref="(26)",
    reports="proposition-5/equation-18",
)


@paper.claim(
    "proposition-6/embedding",
    text=r"The first inequality of (23): $\sup |f^\circ - f_m^\circ| \le C_1 \|P(f^\circ - f_m^\circ)\|$.",
    ref="(23), (26)",
    over={"problem": line_problems()},
    examples=each([*ROUGH_CASES, STRETCHED]),
)
def first_inequality(problem: Problem) -> Relation:
    return at_most(difference(problem).sup_norm, Bounds(problem, "repaired").C1 * difference(problem).norm)


combination = paper.claim(
    "proposition-6/combination",
    "norm <= distance",
    given=["lambda/2*norm^2 <= 2*K"],
    text="(24) and (25) give the second inequality of (23).",
    ref="(23)",
)

paper.claim(
    "proposition-6/embedding-constants",
    body=lambda problem: equation_23(Bounds(problem, "printed")),
    text="(23) holds with the constants that its proof uses: those of the Sobolev embeddings, taken sharp.",
    ref="(23)",
    over={"problem": EMBEDDED},
    uses=["proposition-6/equation-24", equation_25, first_inequality, combination],
).erratum(
    "false",
    repair=paper.claim(
        "proposition-6/repaired",
        body=lambda problem: equation_23(Bounds(problem, "repaired")),
        text=r"For $k > d/2 + 1$, (23) holds with the embedding constants and the repaired $K(\lambda)$.",
        ref="(23)",
        over={"problem": EMBEDDED},
        examples=each([*SMOOTH_CASES, STRETCHED]),
        uses=["proposition-5/repaired", chain, equation_24, equation_25, first_inequality, combination],
    ),
    witness={"problem": STRETCHED},
    why=r"$K(\lambda)$ carries the missing square root of Proposition 5. Stretching the line leaves the "
    r"supremum of $|f^\circ - f_m^\circ|$ as it is, and sends the printed bound to 0.",
    effect=r"The bound decays like $\lambda^{-3/4}$, not $\lambda^{-1}$. For a smooth loss the sharper form "
    r"decays like $\lambda^{-2}$.",
)

loss_constants = paper.claim(
    "proposition-6/loss-constants",
    body=lambda problem: equation_23(with_loss_constants(problem)),
    text="For $k > d/2 + 1$, (23) holds as printed with the constants that depend on the operator and the "
    "loss.",
    ref="(23)",
    over={"problem": EMBEDDED},
    examples=each([*SMOOTH_CASES, STRETCHED]),
    uses=["proposition-5/loss-constants", chain, equation_25, combination],
)

paper.claim(
    "proposition-6/quadratic-constants",
    body=lambda problem: equation_23(with_loss_constants(problem)),
    text=r"For the quadratic loss that reading holds down to the printed threshold $k = (d+1)/2$.",
    ref="(23)",
    over={"problem": line_problems()},
    examples=each([ROUGH_CASES[0], interval(4)]),
    uses=["proposition-5/quadratic-constants", chain, equation_25, combination],
)

paper.claim(
    "proposition-6/operator-constants",
    body=lambda problem: at_most(difference(problem).norm, 0),
    text="(23) holds as printed with some constants that depend on the operator alone.",
    ref="(23)",
    over={"problem": line_problems()},
    uses=[scaling],
    rests_on=[BY_SCALING],
).erratum(
    "false",
    repair=loss_constants,
    witness={"problem": interval(1, k=2)},
    why="Shrinking the targets makes the distance fall like $e$ and its bound like $e^{3/2}$.",
    effect="The constants of the printed form must depend on the loss.",
)

paper.claim(
    "proposition-6/instance-constants",
    text="(23) holds as printed if the constants may depend on the whole problem. On this reading it gives "
    "no rate.",
    ref="(23)",
    uses=["proposition-5/instance-constants", chain, equation_25, first_inequality, combination],
    argued="the paper's proof, from Proposition 5 on the same reading",
)
