"""Proposition 1: the two-stage error decomposition."""

import re

from ....theory.distributions.oracle import Decomposition, Risks
from ....theory.notation import var
from . import paper

# The estimator f, a member h and the regression function r each have a random value under the law, a value at
# each distribution of the sample, and a value at each empirical distribution.
VALUES = {
    **dict.fromkeys("FHRY", "random variable"),
    **dict.fromkeys(["f", "h", "r", "f_hat", "h_hat"], "sequence"),
    "y": "sequence in [-M, M]",
}
truncated = "max(-M, min(M, {}))".format
empirical = "sum(({} - y_i)^2, i, 1, m)/m".format
RISKS = {
    "E_f": f"E[({truncated('F')} - Y)^2]",
    "D_f": empirical(truncated("f_i")),
    "S_f": empirical(truncated("f_hat_i")),
    "E_h": "E[(H - Y)^2]",
    "D_h": empirical("h_i"),
    "S_h": empirical("h_hat_i"),
    "E_r": "E[(R - Y)^2]",
    "D_r": empirical("r_i"),
}
_TERMS = Decomposition.of(*(Risks(*(var(f"{risk}_{functional}") for risk in "EDS")) for functional in "fhr"))
INEQUALITY = f"{_TERMS.excess_risk} <= {_TERMS.bound}"

truncation = paper.claim(
    "proposition-1/truncation",
    f"({truncated('a')} - y)^2 <= (a - y)^2",
    over={"a": "reals", "y": "[-M, M]"},
    text="Truncation raises no loss.",
    ref="Section 4.5",
)
minimises = paper.claim(
    "proposition-1/minimiser",
    f"{RISKS['S_f']} <= {RISKS['S_h']}",
    over=VALUES,
    given=f"{empirical('f_hat_i')} <= {RISKS['S_h']}",
    text="So the truncated minimiser still has no larger an empirical error than $h$.",
    ref="Section 4.5",
)
five_terms = paper.claim(
    "proposition-1/five-terms",
    INEQUALITY,
    over=dict.fromkeys(RISKS, "reals"),
    given="S_f <= S_h",
    text=r"That is all that the bound needs of the risks. The transcription subtracts $\mathcal E(h)$ twice "
    "in the first display, where it is to be subtracted and added.",
    ref="Proposition 1",
)
paper.claim(
    "proposition-1",
    re.sub("|".join(RISKS), lambda name: f"({RISKS[name[0]]})", INEQUALITY),
    over=VALUES,
    given=minimises.given,
    by=[minimises.at(), five_terms.at(**RISKS)],
    text=r"The excess risk of the truncated minimiser is at most $I_1 + I_2 + |I_3| + |I_4| + R(\mathcal "
    "H)$. $F$, $H$ and $R$ are the minimiser, a member and the regression function at a random input with "
    "the label $Y$. The sequences are their values on the sample, with hats at the empirical distributions.",
    ref="Proposition 1",
)
