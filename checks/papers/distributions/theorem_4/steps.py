"""The algebra in the proof of Theorem 4, term by term.

Throughout, y is a label, r the regression function's value, u and v truncated values, and h and k those of
the member with which the theorem compares.
"""

from fractions import Fraction
from typing import Any

from .....theory.distributions import concentration, oracle
from .....theory.distributions.counts import W
from .....theory.distributions.hypotheses import LAYER_BOUNDS
from .....theory.notation import Expr, num, read_expression, var
from .... import Claim
from .. import paper
from ..closed_forms import ROW, WEIGHT, free

VALUES = {**dict.fromkeys("yruv", "[-M, M]"), **dict.fromkeys("hk", "[-h_sup, h_sup]")}
G = "((u - y)^2 - (r - y)^2)"
XI = "((h - y)^2 - (r - y)^2)"
NEURON = read_expression(LAYER_BOUNDS[1])
QUARTER = num(Fraction(1, 4))
M, OUTER, epsilon, h_sup, m, n = map(var, ("M", "outer_lipschitz", "epsilon", "h_sup", "m", "n"))


def _step(name: str, statement: str, text: str, ref: str = "Section 4.5", **fields: Any) -> Claim:
    over = free("R", "R_hat", "T1", "T2") | VALUES | fields.pop("over", {})
    return paper.claim(f"theorem-4/{name}", statement, over=over, text=text, ref=ref, **fields)


def neuron_exponent(deviation: Expr) -> Expr:
    """Lemma 8's exponent for the neurons of the second layer."""
    return concentration.uniform_exponent(n, deviation, 2 * NEURON)


FIRST_TERM = (
    _step(
        "loss-factors",
        f"{G} == (u - r)*(u + r - 2*y) and abs(u - r) <= 2*M and abs(u + r - 2*y) <= 4*M",
        "The excess loss $G$ of a truncated value has two factors, of sizes up to $2M$ and $4M$.",
    ),
    _step(
        "loss-bound",
        "abs(a*b) <= 8*M^2",
        "$G$, as the product of its two factors, is at most $8M^2$ in size.",
        over={"a": "[-2*M, 2*M]", "b": "[-4*M, 4*M]"},
    ),
    _step(
        "loss-deviation",
        "abs(G - mean) <= 16*M^2",
        "$G$ is within $16M^2$ of its mean.",
        over=dict.fromkeys(["G", "mean"], "[-8*M^2, 8*M^2]"),
    ),
    _step(
        "loss-variance",
        f"{G}^2 <= 16*M^2*(u - r)^2",
        "The second moment of $G$ is at most $16M^2$ times its mean, point by point.",
    ),
    _step(
        "loss-lipschitz",
        "abs((u - y)^2 - (v - y)^2) <= 4*M*abs(u - v)",
        "On truncated values the loss has the Lipschitz constant $4M$.",
    ),
    _step(
        "truncation-lipschitz",
        "abs(max(-M, min(M, a)) - max(-M, min(M, b))) <= abs(a - b)",
        r"The truncation $\pi_M$ moves no two values apart.",
        over=dict.fromkeys("ab", "reals"),
    ),
    _step(
        "first-exponent",
        f"{concentration.ratio_exponent(m, epsilon, QUARTER, 16 * M**2, 16 * M**2)} == {oracle.I1_EXPONENT}"
        f" and {QUARTER * epsilon / (4 * M)} == {oracle.FIRST_STAGE_RADIUS}",
        r"Lemma 6 with $B = c = 16M^2$ and $\alpha = 1/4$ gives the factor 3/2048 and the radius "
        r"$\epsilon/(16M)$.",
        "(4.23)",
    ),
    _step(
        "square-root",
        "sqrt(epsilon*(risk + epsilon)) <= risk/2 + epsilon",
        r"The square root in Lemma 6 costs half of the excess risk, and $\epsilon$.",
        "(4.23)",
        over={"risk": "[0, oo)"},
    ),
)

SECOND_TERM = (
    _step(
        "xi-factors",
        f"{XI} == (h - r)*(h + r - 2*y) and abs(h - r) <= M + h_sup and abs(h + r - 2*y) <= 3*M + h_sup",
        r"The excess loss $\xi$ of $h$ has two factors, of sizes up to $M + \|h\|_\infty$ and "
        r"$3M + \|h\|_\infty$.",
    ),
    _step(
        "xi-bound",
        "abs(a*b) <= (3*M + h_sup)^2",
        r"$\xi$, as the product of its two factors, is at most $(3M + \|h\|_\infty)^2$ in size.",
        over={"a": "[-(M + h_sup), M + h_sup]", "b": "[-(3*M + h_sup), 3*M + h_sup]"},
    ),
    _step(
        "xi-deviation",
        "abs(xi - mean) <= 2*(3*M + h_sup)^2",
        r"$\xi$ is within $2(3M + \|h\|_\infty)^2$ of its mean.",
        over=dict.fromkeys(["xi", "mean"], "[-(3*M + h_sup)^2, (3*M + h_sup)^2]"),
    ),
    _step(
        "xi-variance",
        f"{XI}^2 <= (3*M + h_sup)^2*(h - r)^2",
        r"The second moment of $\xi$ is at most $(3M + \|h\|_\infty)^2$ times the excess risk of $h$, point "
        "by point.",
    ),
    _step(
        "second-exponent",
        f"{concentration.bernstein_exponent(m, epsilon, var('variance'), 2 * (3 * M + h_sup) ** 2)}"
        f" <= {oracle.I2_EXPONENT}",
        "Lemma 7 with the bounds on the excess loss of $h$ gives the second exponent.",
        "(4.24)",
        over={"variance": "[0, oo)"},
        given="variance <= (3*M + h_sup)^2*h_risk",
    ),
)

outer_layers = _step(
    "outer-layers",
    f"{W}*{WEIGHT}*{ROW} <= outer_lipschitz",
    "The last hidden layer and the output magnify a deviation by at most $5R^2N^4$.",
)
THIRD_TERM = (
    outer_layers,
    _step(
        "neuron-exponent",
        f"{neuron_exponent(epsilon)} == -n*epsilon^2/(288*R^4*N^8)",
        "Lemma 8 for neurons within $6R^2N^4$ of their means gives the denominator 288.",
    ),
    _step(
        "third-exponent",
        f"{neuron_exponent(epsilon / (4 * M * OUTER))} == {oracle.I3_EXPONENT}"
        f" and {QUARTER * epsilon / (4 * M * OUTER)} == {oracle.SECOND_STAGE_RADIUS}",
        r"Dividing $\epsilon$ by $20MR^2N^4$ gives the denominator 115200 and the radius with 80.",
        "(4.27)",
    ),
)

H_DEVIATION = epsilon / (2 * (h_sup + M) * OUTER)
"""The deviation of the second layer that moves the empirical error of h by epsilon."""
without_cover = _step(
    "without-cover",
    f"{concentration.hoeffding_exponent(n, H_DEVIATION, NEURON)} == {oracle.I4_EXPONENT_WITHOUT_COVER}"
    f" <= {oracle.I4_EXPONENT}",
    "As $h$ is fixed, Hoeffding's bound needs no cover. It has the denominator 450, and implies (4.28).",
    "(4.28)",
    rests_on="Hoeffding's lemma, and Jensen's inequality over a fixed convex combination of deviations",
)
FOURTH_TERM = (
    outer_layers,
    without_cover,
    _step(
        "untruncated-lipschitz",
        "abs((h - y)^2 - (k - y)^2) <= 2*(h_sup + M)*abs(h - k)",
        r"On the values of $h$ the loss has the Lipschitz constant $2(\|h\|_\infty + M)$.",
        "(4.28)",
    ),
    _step(
        "fourth-exponent",
        f"{neuron_exponent(H_DEVIATION)} == {oracle.I4_EXPONENT}",
        "The argument for $I_3$, repeated for $I_4$, gives the denominator 28800.",
        "(4.28)",
    ),
)

_TERMS = oracle.Decomposition(*map(var, ("risk", "I1", "I2", "I3", "I4", "h_risk")))
COMBINATION = (
    _step(
        "union-bound",
        f"P(risk > {oracle.ORACLE_THRESHOLD}) <= P(I1 > risk/2 + epsilon) + P(I2 > epsilon)"
        " + P(abs(I3) > epsilon) + P(abs(I4) > epsilon)",
        r"By Proposition 1, the excess risk exceeds $2R(\mathcal H) + 8\epsilon$ only in one of four events.",
        over=dict.fromkeys(["risk", "I1", "I2", "I3", "I4"], "random variable"),
        given=f"risk <= {_TERMS.bound}",
    ),
    _step(
        "larger-exponent",
        f"{oracle.I3_EXPONENT} <= {oracle.SECOND_STAGE_EXPONENT}"
        f" and {oracle.I4_EXPONENT} <= {oracle.SECOND_STAGE_EXPONENT}",
        r"The exponent with $\max\{\|h\|_\infty^2, M^2\}$ is above those of (4.27) and (4.28).",
    ),
)

_FIRST, _, _THIRD = oracle.oracle_exponents("printed")
_step(
    "assembly",
    f"{_FIRST} == T1*N*log(16*M*R_hat/epsilon) + T2*N*log(N) - 3*m*epsilon/(2048*M^2)"
    f" and {_THIRD} == log(4*m) + T1*N*log(80*M*R_hat*R^2*N^4/epsilon) + T2*N*log(N)"
    " - n*epsilon^2/(115200*max(h_sup^2, M^2)*R^8*N^16)",
    "The covering bounds at the two radii give the first and third terms that the theorem displays.",
    "Theorem 4",
)
