"""Theorem 5: its constants, its choice of N and n, its restriction on m, and its rate."""

from ..constant import Constant
from ..notation import Expr, read_expression
from .approximation import B_G, B_Q, composite_error_bound
from .covering import T1, T2, R_hat, size
from .forms import ORDER, define_by_form, log_in
from .hypotheses import R

define = Constant.define
_REF = "Section 4.6"


def root(form: str) -> str:
    """N grows as this root of m: 2 beta + 1, and 2 beta + 2 for the dense class."""
    return f"(2*beta + {ORDER[form]})"


C1 = define(
    "C1",
    "C_1",
    _REF,
    "the constant of Theorem 2's error",
    composite_error_bound.term().args[0],  # its numerator, over N^beta
    built_from=[B_Q, B_G],
)

A1 = define_by_form(
    "A1",
    "A_1",
    _REF,
    "the weight of the covering number in the first stage",
    lambda form: f"T1*({log_in(form, '8*M*R_hat/C1^2')} + 2*beta) + T2",
    [R_hat, T1, T2, C1],
)
A2 = define_by_form(
    "A2",
    "A_2",
    _REF,
    "the weight of the covering number in the second stage",
    lambda form: f"T1*({log_in(form, '40*M*R_hat*R^2/C1^2')} + 2*beta + 4) + T2",
    [R, R_hat, T1, T2, C1],
)
A3 = define(
    "A3",
    "A_3",
    _REF,
    "the scale of the second stage's deviations",
    "115200*(M + C1)^2*R^8",
    built_from=[R, C1],
)

_BRANCHES = ("3*C1^2/(2048*M^2*A1)", "3*C1^2/(4096*M^2*A2)")
"""The paper takes the smaller. Once A1 is positive, that is always the second."""
A4 = define_by_form(
    "A4",
    "A_4",
    _REF,
    "the factor of N",
    lambda form: (
        f"min({', '.join(_BRANCHES)})^(1/{root(form)})"
        if form == "printed"
        else f"({_BRANCHES[1]})^(1/{root(form)})"
    ),
    [C1, A1, A2],
)
A5 = define(
    "A5",
    "A_5",
    _REF,
    "the factor of n",
    "3*A3*A4^(2*beta + 16)/(4096*M^2*C1^2)",
    built_from=[C1, A3, A4],
)
A6 = define(
    "A6",
    "A_6",
    "(4.29)",
    "the factor in the restriction on m",
    "3*C1^2*A4^(-2*beta)/(4096*M^2)",
    built_from=[C1, A4],
)


def log_factor(form: str) -> str:
    """The proof bounds log N by this multiple of log m."""
    return f"({log_in(form, 'A4')} + 1/{root(form)})"


A7 = define_by_form(
    "A7",
    "A_7",
    _REF,
    "the factor of the risk bound",
    lambda form: f"18*C1^2*2^(2*beta)*A4^(-2*beta)*{log_factor(form)} + 2304*(4*M + C1)^2",
    [C1, A4],
)

resolution = define_by_form(
    "resolution",
    r"\bar N",
    "Theorem 5",
    "N is the integer part of this",
    lambda form: f"A4*m^(1/{root(form)})",
    [A4],
)
bag_size = define_by_form(
    "bag_size",
    r"\bar n",
    "Theorem 5",
    "n is at least this",
    lambda form: f"A5*m^((4*beta + {16 + ORDER[form]})/{root(form)})",
    [A5],
)
restriction = define_by_form(
    "restriction",
    r"\rho_m",
    "(4.29)",
    "m is admitted where this is not negative",
    lambda form: f"A6*m^({ORDER[form]}/{root(form)}) - log(4*m)",
    [A6],
)
sample_floor = define_by_form(
    "sample_floor",
    r"m_0",
    "Theorem 5",
    "m is at least this; the repair makes sure that log m and log N are at least 1",
    lambda form: 1 if form == "printed" else f"max(3, (3/A4)^{root(form)})",
    [A4],
)
rate = define_by_form(
    "rate", "r", "Theorem 5", "the power at which the risk falls", lambda form: f"2*beta/{root(form)}", []
)
risk_bound = define_by_form(
    "risk_bound",
    r"E_m",
    "Theorem 5",
    "a bound on the expected excess risk",
    lambda form: f"A7*m^(-{rate.term(form)})*log(m)",
    [A7],
)
tightest_m = define_by_form(
    "tightest_m",
    r"m_\rho",
    "(4.29)",
    "where the restriction is hardest to meet",
    lambda form: f"({root(form)}/({ORDER[form]}*A6))^({root(form)}/{ORDER[form]})",
    [A6],
)
loosest_m = define_by_form(
    "loosest_m", "m_E", "Theorem 5", "where the bound peaks", lambda form: f"exp(1/({rate.term(form)}))", []
)
TRIVIAL_RISK = read_expression("4*M^2")
"""The excess risk of any truncated estimator is at most this."""

# The stages of the proof
APPROXIMATION_ERROR = read_expression("C1*N^(-beta)")
LEAST_EPSILON = read_expression("2*C1^2*N^(-2*beta)*log(N)")
COMMON_EXPONENT = read_expression("-3*m*epsilon/(256*(4*M + C1)^2)")


def absorbed_exponents(form: str) -> tuple[str, str, str]:
    """The exponents of Theorem 4 once A1, A2 and A3 have absorbed their constants."""
    return (
        f"A1*{size(form)}*log(N) - 3*m*epsilon/(2048*M^2)",
        "-3*m*epsilon/(8*(4*M + C1)^2)",
        f"log(4*m) + A2*{size(form)}*log(N) - n*epsilon^2/(A3*N^16)",
    )


def tail_bound(form: str, t: str) -> Expr:
    """Equation (4.30): a bound on the probability that the excess risk exceeds t >= 9 LEAST_EPSILON."""
    return read_expression(f"3*exp(-m^({rate.term(form)})*({t})/(768*(4*M + C1)^2))")


def tail_integral(form: str) -> Expr:
    """The integral of (4.30) over all positive t."""
    return read_expression(f"2304*(4*M + C1)^2*m^(-{rate.term(form)})")
