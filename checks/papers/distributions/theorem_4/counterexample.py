"""A problem on which the minimiser over (2.21), as displayed, has an excess risk of order N^2 / m.

Omega is the unit disc, the functional is the mean of the first coordinate, and M = 1. The input is a point
mass, drawn evenly from the grid on which the class fits every table. Its label is 1 or -1, with that mean.
"""

from functools import cache
from typing import Any

from .....numerics.distributions.learning.constants import Constants, LearningConstants, learning_constants
from .....numerics.enclosure import enclose
from .....theory.distributions.oracle import oracle_exponents
from .....theory.notation import read_number
from .... import Claim, Relation, assuming, at_most
from .. import paper
from ..lemma_5.tables import POINTS, RADIUS, fits

FLOOR, CHANCE = "0.29", "0.088"
RISK_FLOOR = f"{FLOOR}*{POINTS}/m"
REDUCTION = "theorem-4/risk-floor, which joins proved steps by conditioning on how often each point is drawn"
AT = {"M": 1, "epsilon": read_number("1/80"), "h_sup": 1, "h_risk": 0}
"""Theorem 4 at the regression function itself, which is in the class. Its threshold is then 1/10."""


@cache
def constants() -> LearningConstants:
    """The paper's constants for this problem."""
    return learning_constants("x1 + 0*x2", "u", "u", beta=1, M=1)


def holds_the_tables(values: Constants) -> Relation:
    """Lemma 4's radius is large enough for the construction."""
    return at_most(RADIUS, values["R"])


def _step(name: str, statement: str, text: str, **fields: Any) -> Claim:
    return paper.claim(f"theorem-4/{name}", statement, text=text, ref="(2.22)", **fields)


_MEAN = "sum({}_k, k, 1, n)/n".format
STEPS = (
    _step(
        "sample-mean",
        "sum((a - y_k)^2, k, 1, n) == sum((b - y_k)^2, k, 1, n) + n*(a - b)^2",
        "The mean $b$ of the labels at a point is the one value that fits them best. So every minimiser "
        "takes it, at each point that was drawn.",
        over={"y": "sequence", **dict.fromkeys("ab", "reals")},
        given=f"b == {_MEAN('y')}",
    ),
    _step(
        "label-noise",
        f"E[({_MEAN('Z')})^2] >= 3/(4*n)",
        r"A label of $\pm 1$ whose mean is within 1/2 of 0 has a noise $Z$ of variance at least 3/4. The "
        "mean of $n$ such labels errs by at least $3/4n$ in the mean square.",
        over={"Z": "independent sequence of random variables"},
        given=["for all k >= 1: E[Z_k] == 0", "for all k >= 1: E[Z_k^2] >= 3/4"],
    ),
    _step(
        "reciprocal-count",
        "E[indicator(Z >= 1)/max(Z, 1)] >= 2*t*P(Z >= 1) - t^2*E[Z]",
        "The reciprocal of the number $Z$ of draws of a point lies above each of its tangents, in the mean.",
        over={"Z": "random variable in [0, oo)", "t": "[0, oo)"},
    ),
    _step(
        "point-drawn",
        "(1 - 1/K)^m <= exp(-1)",
        r"With $m \ge K$ draws from $K$ points, a given point is missed with probability at most $1/e$.",
        over={"K": "[2, oo)"},
        given="K <= m",
    ),
    _step(
        "best-tangent",
        f"{FLOOR}*K/m <= 3/4*(2*t*p - t^2*m/K)",
        f"The mean number of draws is $m/K$, so the best tangent gives ${FLOOR}K/m$.",
        over={"K": "[2, oo)", "p": "[1 - exp(-1), 1]", "t": "reals"},
        given="t == p*K/m",
    ),
)
risk_floor = paper.claim(
    "theorem-4/risk-floor",
    text=r"Take $d = 2$, and inputs drawn evenly from $(2N+1)^2 \le m$ point masses on a grid, with labels "
    r"of $\pm 1$ whose mean is $x_1$. Then every minimiser over (2.21), as displayed, has an expected excess "
    f"risk of at least ${FLOOR}(2N+1)^2/m$.",
    ref="(2.22)",
    argued="a bag from a point mass is that point mass; given how often each point is drawn, its labels are "
    "independent, and those counts are binomial",
    uses=[fits, *STEPS],
)
likely = _step(
    "likely-excess",
    f"P(Z > 1/10) >= {CHANCE}",
    "The excess risk $Z$ is at most 9/4. So with $m = (2N+1)^2$ it exceeds 1/10 with probability at least "
    f"{CHANCE}.",
    over={"Z": "random variable in [0, 9/4]"},
    given=f"E[Z] >= {FLOOR}",
)
_FIRST, _SECOND, _ = (each.substitute(AT) for each in oracle_exponents("printed"))
no_constants = _step(
    "no-constants-suffice",
    f"{_FIRST} <= -4 and {_SECOND} <= -4",
    r"Whatever $T_1$, $T_2$ and $\widehat R$ are, the first two terms of the bound are then below $e^{-4}$ "
    "once $N$ is large. So is the third, once $n$ is.",
    over={"R_hat": "[1, oo)", **dict.fromkeys(["T1", "T2"], "[0, oo)")},
    given=[f"m == {POINTS}", "20000*(T1*log(1280*R_hat) + 2*T2 + 4) <= sqrt(N)"],
)


@paper.claim(
    "theorem-4/displayed-class",
    text=f"For (2.21) as displayed, the bound is above the probability {CHANCE} with which the minimiser "
    r"errs on $m = (2N+1)^2$ noisy labels of point masses. Here $h = f_\rho$, $\epsilon = 1/80$ and $n = "
    r"N^{24}$. The bound is only raised: it takes the larger, repaired constants, and no term below "
    "$e^{-10}$.",
    ref="Theorem 4",
    uses=[risk_floor, likely, no_constants],
    rests_on=REDUCTION,
    search=0,
)
def displayed_class(N: int) -> Relation:
    larger = constants().repaired
    at = {**larger, **AT, "N": N, "m": enclose(POINTS, {"N": N}), "n": N**24}
    # A term of 1 is as good as any larger one, which could overflow.
    terms = [enclose(f"exp(min(max({exponent}, -10), 0))", at) for exponent in oracle_exponents("repaired")]
    return assuming(holds_the_tables(larger), at_most(read_number(CHANCE), sum(terms)))
