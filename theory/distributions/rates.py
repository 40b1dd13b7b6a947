"""Theorem 5: its constants, its choice of N and n, its restriction on m, and its rate."""

from typing import Any

import sympy

from ..constant import Constant, Form
from .approximation import B_G, B_Q, composite_error_bound
from .covering import T1, T2, R_hat
from .hypotheses import R
from .inputs import N, beta
from .learning_inputs import ORDER, M, define_by_form, epsilon, log_in, m, n

define = Constant.define
_REF = "Section 4.6"


def root(form: Form) -> Any:
    """N grows as this root of m: 2 beta + 1, and 2 beta + 2 for the dense class."""
    return 2 * beta + ORDER[form]


C1 = define(
    "C1",
    "C_1",
    _REF,
    "the constant of Theorem 2's error",
    composite_error_bound.printed.xreplace({N: 1}),
    built_from=[B_Q, B_G],
)
_C1, _R, _R_hat, _T1, _T2 = (constant.symbol for constant in (C1, R, R_hat, T1, T2))

A1 = define_by_form(
    "A1",
    "A_1",
    _REF,
    "the weight of the covering number in the first stage",
    lambda form: _T1 * (log_in(form, 8 * M * _R_hat / _C1**2) + 2 * beta) + _T2,
    [R_hat, T1, T2, C1],
)
A2 = define_by_form(
    "A2",
    "A_2",
    _REF,
    "the weight of the covering number in the second stage",
    lambda form: _T1 * (log_in(form, 40 * M * _R_hat * _R**2 / _C1**2) + 2 * beta + 4) + _T2,
    [R, R_hat, T1, T2, C1],
)
A3 = define(
    "A3",
    "A_3",
    _REF,
    "the scale of the second stage's deviations",
    115200 * (M + _C1) ** 2 * _R**8,
    built_from=[R, C1],
)

A4_BRANCHES = (3 * _C1**2 / (2048 * M**2 * A1.symbol), 3 * _C1**2 / (4096 * M**2 * A2.symbol))
"""The paper takes the smaller. Once A1 is positive, that is always the second."""
A4 = define_by_form(
    "A4",
    "A_4",
    _REF,
    "the factor of N",
    lambda form: (
        (sympy.Min(*A4_BRANCHES, evaluate=False) if form == "printed" else A4_BRANCHES[1]) ** (1 / root(form))
    ),
    [C1, A1, A2],
)
_A4 = A4.symbol
A5 = define(
    "A5",
    "A_5",
    _REF,
    "the factor of n",
    3 * A3.symbol * _A4 ** (2 * beta + 16) / (4096 * M**2 * _C1**2),
    built_from=[C1, A3, A4],
)
A6 = define(
    "A6",
    "A_6",
    "(4.29)",
    "the factor in the restriction on m",
    3 * _C1**2 * _A4 ** (-2 * beta) / (4096 * M**2),
    built_from=[C1, A4],
)


def log_factor(form: Form) -> Any:
    """The proof bounds log N by this multiple of log m."""
    return log_in(form, _A4) + 1 / root(form)


A7 = define_by_form(
    "A7",
    "A_7",
    _REF,
    "the factor of the risk bound",
    lambda form: (
        18 * _C1**2 * 2 ** (2 * beta) * _A4 ** (-2 * beta) * log_factor(form) + 2304 * (4 * M + _C1) ** 2
    ),
    [C1, A4],
)

resolution = define_by_form(
    "resolution",
    r"\bar N",
    "Theorem 5",
    "N is the integer part of this",
    lambda form: _A4 * m ** (1 / root(form)),
    [A4],
)
bag_size = define_by_form(
    "bag_size",
    r"\bar n",
    "Theorem 5",
    "n is at least this",
    lambda form: A5.symbol * m ** ((4 * beta + 16 + ORDER[form]) / root(form)),
    [A5],
)
restriction = define_by_form(
    "restriction",
    r"\rho_m",
    "(4.29)",
    "m is admitted where this is not negative",
    lambda form: A6.symbol * m ** (ORDER[form] / root(form)) - sympy.log(4 * m),
    [A6],
)
sample_floor = define_by_form(
    "sample_floor",
    r"m_0",
    "Theorem 5",
    "m is at least this; the repair makes sure that log m and log N are at least 1",
    lambda form: 1 if form == "printed" else sympy.Max(3, (3 / _A4) ** root(form), evaluate=False),
    [A4],
)
rate = define_by_form(
    "rate", "r", "Theorem 5", "the power at which the risk falls", lambda form: 2 * beta / root(form), []
)
risk_bound = define_by_form(
    "risk_bound",
    r"E_m",
    "Theorem 5",
    "a bound on the expected excess risk",
    lambda form: A7.symbol * m ** -rate.form(form) * sympy.log(m),
    [A7],
)
tightest_m = define_by_form(
    "tightest_m",
    r"m_\rho",
    "(4.29)",
    "where the restriction is hardest to meet",
    lambda form: (root(form) / (ORDER[form] * A6.symbol)) ** (root(form) / ORDER[form]),
    [A6],
)
loosest_m = define_by_form(
    "loosest_m", "m_E", "Theorem 5", "where the bound peaks", lambda form: sympy.exp(1 / rate.form(form)), []
)
TRIVIAL_RISK = 4 * M**2
"""The excess risk of any truncated estimator is at most this."""

# The stages of the proof
APPROXIMATION_ERROR = _C1 * N**-beta
LEAST_EPSILON = 2 * _C1**2 * N ** (-2 * beta) * sympy.log(N)
COMMON_EXPONENT = -3 * m * epsilon / (256 * (4 * M + _C1) ** 2)


def absorbed_exponents(form: Form) -> tuple[Any, Any, Any]:
    """The exponents of Theorem 4 once A1, A2 and A3 have absorbed their constants."""
    size = N ** ORDER[form] * sympy.log(N)
    return (
        A1.symbol * size - 3 * m * epsilon / (2048 * M**2),
        -3 * m * epsilon / (8 * (4 * M + _C1) ** 2),
        sympy.log(4 * m) + A2.symbol * size - n * epsilon**2 / (A3.symbol * N**16),
    )


def tail_bound(form: Form, t: Any) -> Any:
    """Equation (4.30): a bound on the probability that the excess risk exceeds t >= 9 LEAST_EPSILON."""
    return 3 * sympy.exp(-(m ** rate.form(form)) * t / (768 * (4 * M + _C1) ** 2))


def tail_integral(form: Form) -> Any:
    """The integral of (4.30) over all positive t."""
    return 2304 * (4 * M + _C1) ** 2 * m ** -rate.form(form)
