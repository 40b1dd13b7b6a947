"""Proposition 1's error decomposition and Theorem 4's oracle inequality."""

from typing import Any, NamedTuple

from ..notation import Expr, read_expression
from .covering import T1, T2, R_hat, covering_bound
from .forms import define_by_form
from .hypotheses import R


class Risks(NamedTuple):
    """The mean squared errors of one functional: under the law, on D, and on D-hat."""

    expected: Any
    first_stage: Any
    second_stage: Any


class Decomposition(NamedTuple):
    """The excess risk of the truncated estimator, and the five terms of Proposition 1."""

    excess_risk: Any
    I1: Any
    I2: Any
    I3: Any
    I4: Any
    R: Any

    @classmethod
    def of(cls, estimator: Risks, h: Risks, regression: Risks) -> "Decomposition":
        """From the risks of the truncated estimator, of any member h, and of the regression function."""
        excess, approximation = estimator.expected - regression.expected, h.expected - regression.expected
        return cls(
            excess_risk=excess,
            I1=excess - (estimator.first_stage - regression.first_stage),
            I2=(h.first_stage - regression.first_stage) - approximation,
            I3=estimator.first_stage - estimator.second_stage,
            I4=h.second_stage - h.first_stage,
            R=approximation,
        )

    @property
    def bound(self) -> Any:
        """What Proposition 1 bounds the excess risk by."""
        return self.I1 + self.I2 + abs(self.I3) + abs(self.I4) + self.R


FIRST_STAGE_RADIUS = read_expression("epsilon/(16*M)")
SECOND_STAGE_RADIUS = read_expression("epsilon/(80*M*R^2*N^4)")
I1_EXPONENT = read_expression("-3*m*epsilon/(2048*M^2)")  # (4.23)
I2_EXPONENT = read_expression("-m*epsilon^2/(2*(3*M + h_sup)^2*(h_risk + 2*epsilon/3))")  # (4.24)
I3_EXPONENT = read_expression("-n*epsilon^2/(115200*M^2*R^8*N^16)")  # (4.27)
I4_EXPONENT = read_expression("-n*epsilon^2/(28800*(h_sup + M)^2*R^8*N^16)")  # (4.28)
I4_EXPONENT_WITHOUT_COVER = read_expression("-n*epsilon^2/(450*(h_sup + M)^2*R^8*N^16)")
SECOND_STAGE_EXPONENT = read_expression("-n*epsilon^2/(115200*max(h_sup^2, M^2)*R^8*N^16)")
ORACLE_THRESHOLD = read_expression("2*h_risk + 8*epsilon")
"""Theorem 4 bounds the probability that the excess risk exceeds this."""


def oracle_exponents(form: str) -> tuple[Expr, Expr, Expr]:
    """The logarithms of the three terms of Theorem 4."""
    first, second = (covering_bound.term(form, epsilon=r) for r in (FIRST_STAGE_RADIUS, SECOND_STAGE_RADIUS))
    return first + I1_EXPONENT, I2_EXPONENT, read_expression("log(4*m)") + second + SECOND_STAGE_EXPONENT


oracle_bound = define_by_form(
    "oracle_bound",
    r"P_{\mathrm{oracle}}",
    "Theorem 4",
    "a bound on the probability that the excess risk exceeds twice that of h by more than 8 epsilon",
    lambda form: " + ".join(f"exp({exponent})" for exponent in oracle_exponents(form)),
    [R, R_hat, T1, T2],
)
