"""Proposition 6: how far the two minimisers differ, on each reading of its constants."""

from .....numerics.regions.rigorous import Curve, Problem
from .... import Relation, all_of, at_most
from .. import paper
from ..cases import ROUGH_CASES, SMOOTH_CASES, STRETCHED, each, interval
from ..proposition_5 import EMBEDDED
from ..proposition_5.steps import with_root
from ..quantities import Bounds, difference, minimisers, with_loss_constants
from ..spaces import line_problems

paper.claim(
    "proposition-6",
    text=r"Under the hypotheses of Proposition 5, $\sup |f^\circ - f_m^\circ| \le C_1 \|P(f^\circ - "
    r"f_m^\circ)\| \le C_1 \sqrt{4K(\lambda)/\lambda}$. The constants are read as in "
    "Proposition 5, and the same case is open.",
    ref="Proposition 6",
    uses=[f"proposition-6/{reading}-constants" for reading in ("loss", "quadratic", "instance")],
    faults=["proposition-5/square-root", "proposition-5/gradient-embedding"],
    argued="the paper's proof, from Proposition 5",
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


equation_24 = with_root(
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


@paper.claim(
    "proposition-6/embedding",
    text=r"The first inequality of (23): $\sup |f^\circ - f_m^\circ| \le C_1 \|P(f^\circ - f_m^\circ)\|$. "
    "(26) repeats (18), but the proof needs only this.",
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
    "proposition-6/repaired",
    body=lambda problem: equation_23(Bounds(problem, "repaired")),
    text=r"For $k > d/2 + 1$, (23) holds with the embedding constants and the repaired $K(\lambda)$.",
    ref="(23)",
    over={"problem": EMBEDDED},
    examples=each([*SMOOTH_CASES, STRETCHED]),
    uses=["proposition-5/repaired", chain, equation_24, equation_25, first_inequality, combination],
)

paper.claim(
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
    "proposition-6/instance-constants",
    text="(23) holds as printed if the constants may depend on the whole problem. On this reading it gives "
    "no rate.",
    ref="(23)",
    uses=["proposition-5/instance-constants", chain, equation_25, first_inequality, combination],
    argued="the paper's proof, from Proposition 5 on the same reading",
)
