"""Lemmas 5 and 9: the covering numbers of the hypothesis space, and of one neuron of its second layer.

The repaired forms are for the tied class. There the first matrix has n_q blocks of equal rows, the first
bias repeats from block to block, and the other two matrices each have equal rows, as in Theorem 2's network.
"""

from typing import NamedTuple

from ..constant import Constant
from ..notation import Expr, read_expression
from .counts import W, n_q
from .forms import ORDER, define_by_form, log_in
from .hypotheses import R

define = Constant.define

R_hat = define(
    "R_hat",
    r"\widehat R",
    "Lemma 5",
    "the scale of the covering radius",
    "3*R^4*(10*n_q + d + 18)",
    repaired="15*R^4*(10*n_q + d + 22)",
    built_from=[n_q, R],
)
R_HAT_IN_PROOF = read_expression("15*R^4*(10*n_q + d + 18)")
"""The value after (4.22), which differs from the one in the statement."""

_DENSE_T1 = "5*n_q*d + 30*n_q + 40"
T1 = define(
    "T1",
    "T_1",
    "(4.22)",
    "the weight of the radius in the covering bound",
    "(d + q)*n_q + 5*q + 5",
    repaired="(d + 5)*n_q + 25",
    dense=_DENSE_T1,
    built_from=[n_q],
)
T1_INTENDED = T1.term("printed") + 20
"""T1 ending in 25, which is what (4.22) needs and what the printed T2 matches."""
T2 = define(
    "T2",
    "T_2",
    "(4.22)",
    "the weight of log N in the covering bound",
    "9*(d + q)*n_q + 45*q + 190",
    repaired="9*(d + 5)*n_q + 190",
    dense=f"9*({_DENSE_T1})",
    built_from=[n_q],
)
NEURON_T1 = read_expression("5*(d + 2)*n_q + 1")
NEURON_T2 = 5 * NEURON_T1
"""With these two, Lemma 9 keeps the order N for dense matrices."""


def size(form: str) -> str:
    """The order of the number of parameters."""
    return "N" if ORDER[form] == 1 else f"N^{ORDER[form]}"


covering_bound = define_by_form(
    "covering_bound",
    r"\log\mathcal N",
    "Lemmas 5 and 9",
    "a bound on the logarithm of the covering number",
    lambda form: f"T1*{size(form)}*{log_in(form, 'R_hat/epsilon')} + T2*{size(form)}*log(N)",
    [R_hat, T1, T2],
)


class Count(NamedTuple):
    """The parameters that a net must place, by the limit that (2.21) puts on them."""

    matrices: str
    biases: str
    outputs: str

    @property
    def total(self) -> Expr:
        """The power of 3R / side in the number of cells."""
        return read_expression(f"({self.matrices}) + ({self.biases}) + {self.outputs}")

    @property
    def power_of_N(self) -> Expr:
        """The power of N in the number of cells."""
        return read_expression(f"2*({self.matrices}) + {self.outputs}")


NETWORK_COUNTS = {
    "printed": Count(f"n_q*d + q*n_q + q*{W} + {W}", "6*N + 9", W),  # (4.22)
    "repaired": Count(f"n_q*d + n_q*{W} + {W}", f"3*{W}", W),
    "dense": Count(f"n_q*{W}*d + n_q*{W}^2 + {W}^2", f"(n_q + 2)*{W}", W),
}
NEURON_COUNTS = {
    "printed": Count(f"n_q*d + q*n_q + q*{W}", "4*N + 6", "0"),  # (.31)
    "repaired": Count(f"n_q*d + n_q*{W}", f"{W} + 1", "0"),
    "dense": Count(f"n_q*{W}*d + n_q*{W}", f"n_q*{W} + 1", "0"),
}
PRINTED_POWER_OF_N = read_expression("(4*q + 6)*N + 2*(d + q)*n_q + 6*q + 9")
"""The exponent of N in the middle of (4.22)."""
