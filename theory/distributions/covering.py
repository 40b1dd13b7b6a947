"""Lemmas 5 and 9: the covering numbers of the hypothesis space, and of one neuron of its second layer.

The repaired forms are for the tied class. There the first matrix has n_q blocks of equal rows, the first
bias repeats from block to block, and the other two matrices each have equal rows, as in Theorem 2's network.
"""

from typing import Any, NamedTuple

import sympy

from ..constant import Constant, Form
from .counts import n_q, width
from .hypotheses import R
from .inputs import N, d, q
from .learning_inputs import ORDER, define_by_form, epsilon, log_in

define = Constant.define
_R, _W, _n_q = R.symbol, width.printed, n_q.symbol

R_hat = define(
    "R_hat",
    r"\widehat R",
    "Lemma 5",
    "the scale of the covering radius",
    3 * _R**4 * (10 * _n_q + d + 18),
    repaired=15 * _R**4 * (10 * _n_q + d + 22),
    built_from=[n_q, R],
)
R_HAT_IN_PROOF = 15 * _R**4 * (10 * _n_q + d + 18)
"""The value after (4.22), which differs from the one in the statement."""

_DENSE_T1 = 5 * _n_q * d + 30 * _n_q + 40
T1 = define(
    "T1",
    "T_1",
    "(4.22)",
    "the weight of the radius in the covering bound",
    (d + q) * _n_q + 5 * q + 5,
    repaired=(d + 5) * _n_q + 25,
    dense=_DENSE_T1,
    built_from=[n_q],
)
T1_INTENDED = T1.printed + 20
"""T1 ending in 25, which is what (4.22) needs and what the printed T2 matches."""
T2 = define(
    "T2",
    "T_2",
    "(4.22)",
    "the weight of log N in the covering bound",
    9 * (d + q) * _n_q + 45 * q + 190,
    repaired=9 * (d + 5) * _n_q + 190,
    dense=9 * _DENSE_T1,
    built_from=[n_q],
)
NEURON_T1 = 5 * (d + 2) * _n_q + 1
NEURON_T2 = 5 * NEURON_T1
"""With these two, Lemma 9 keeps the order N for dense matrices."""


def log_covering(form: Form, radius: Any) -> Any:
    """The bound of Lemmas 5 and 9 on the logarithm of a covering number at this radius."""
    size = N ** ORDER[form]
    return T1.symbol * size * log_in(form, R_hat.symbol / radius) + T2.symbol * size * sympy.log(N)


covering_bound = define_by_form(
    "covering_bound",
    r"\log\mathcal N",
    "Lemmas 5 and 9",
    "a bound on the logarithm of the covering number",
    lambda form: log_covering(form, epsilon),
    [R_hat, T1, T2],
)


class Count(NamedTuple):
    """The parameters that a net must place, by the limit that (2.21) puts on them."""

    matrices: Any
    biases: Any
    outputs: Any

    @property
    def total(self) -> Any:
        """The power of 3R / side in the number of cells."""
        return self.matrices + self.biases + self.outputs

    @property
    def power_of_N(self) -> Any:
        """The power of N in the number of cells."""
        return 2 * self.matrices + self.outputs


NETWORK_COUNTS: dict[Form, Count] = {
    "printed": Count(_n_q * d + q * _n_q + q * _W + _W, 6 * N + 9, _W),  # (4.22)
    "repaired": Count(_n_q * d + _n_q * _W + _W, 3 * _W, _W),
    "dense": Count(_n_q * _W * d + _n_q * _W**2 + _W**2, (_n_q + 2) * _W, _W),
}
NEURON_COUNTS: dict[Form, Count] = {
    "printed": Count(_n_q * d + q * _n_q + q * _W, 4 * N + 6, 0),  # (.31)
    "repaired": Count(_n_q * d + _n_q * _W, _W + 1, 0),
    "dense": Count(_n_q * _W * d + _n_q * _W, _n_q * _W + 1, 0),
}
PRINTED_POWER_OF_N = (4 * q + 6) * N + 2 * (d + q) * _n_q + 6 * q + 9
"""The exponent of N in the middle of (4.22)."""
