"""Proposition 3: for the hinge loss, the two risks agree at the minimiser of R."""

from ....numerics.regions.rigorous import Problem, average_curve
from ... import Relation, agree
from . import paper
from .cases import HINGE_CASES, WAVE, each, lone_point, mixed
from .remark_2 import off_margin
from .spaces import FUNCTIONS, Combination, line_problems

CONNECTED = line_problems(["hinge"], connected=True)


def risks_agree(problem: Problem) -> Relation:
    return off_margin(problem, lambda f: agree(f.risk, f.average_risk))


paper.claim(
    "proposition-3",
    body=risks_agree,
    text=r"For the hinge loss, if $w \ge 1$ and $y f^\circ \ne 1$ on the regions, then "
    r"$R(f^\circ) = R_m(f^\circ)$.",
    ref="Proposition 3",
    over={"problem": line_problems(["hinge"], least_weight=1)},
    uses=["remark-2/dichotomy"],
).erratum(
    "false",
    repair={
        "text": r"For the hinge loss, if each region is connected, $w \hat 1$ has mass 1, and "
        r"$y f^\circ \ne 1$ on the regions, then $R(f^\circ) = R_m(f^\circ)$, to 12 digits.",
        "over": {"problem": CONNECTED},
        "examples": each(HINGE_CASES),
        "uses": ["remark-2/connected", "proposition-3/equation-16/repaired"],
    },
    witness={"problem": lone_point(2, 2, "hinge")},
    why="(16) moves the constant 1 through an integral whose measure need not have mass 1. For one "
    r"point with $w = \lambda = 2$, $R(f^\circ) = 3/2$ and $R_m(f^\circ) = 1/2$.",
    effect="It holds for $w = 1$ on boxes. No later result uses it.",
    severity="conclusion",
)

paper.claim(
    "proposition-3/equation-16/repaired",
    "p*max(0, 1 - s) + (1 - p)*max(0, 1 - t) == max(0, 1 - (p*s + (1 - p)*t))",
    over={"p": "[0, 1]", "s": "reals", "t": "reals"},
    given=["(s - 1)*(t - 1) > 0"],
    text="The hinge commutes with an average, of mass 1, of two values on one side of the margin.",
    ref="(16)",
)


@paper.claim(
    "proposition-3/same-minimiser",
    text=r"Under the repaired hypotheses more is true: $f^\circ = f_m^\circ$, to 12 decimals in "
    r"$\|P \cdot\|$.",
    ref="sharpens Proposition 3",
    over={"problem": CONNECTED},
    examples=each(HINGE_CASES),
)
def same_minimiser(problem: Problem) -> Relation:
    return off_margin(problem, lambda f: agree((f - average_curve(problem)).norm, 0, scale=f.norm))


@paper.claim(
    "proposition-3/linear-loss",
    text="For the linear loss $R(f) = R_m(f)$ for every $f$ and every weight, to 12 digits. This loss "
    "takes negative values, so it lies outside the setting of Section 2.",
    ref="after Proposition 3",
    over={"problem": line_problems(["linear"], least_weight=0), "f": FUNCTIONS},
    examples=each([mixed(2, 1, "linear", w=3)], f=WAVE),
)
def linear_loss(problem: Problem, f: Combination) -> Relation:
    curve = f.on(problem)
    return agree(curve.risk, curve.average_risk)
