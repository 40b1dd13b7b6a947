"""The hypothesis space (2.21): its radius, and how large and how sensitive its members are."""

from typing import Any

from ..constant import Constant
from .approximation import B_G, B_Q
from .counts import W, n_q

define = Constant.define

R = define(
    "R",
    "R",
    "Lemma 4",
    "a radius at which the hypothesis space holds Theorem 2's network",
    "max(2*sqrt(d), 20*gamma_l1, 3*B_Q, 20*B_G/B_Q, 2*B_G, 4*f_sup/B_G)",
    built_from=[B_Q, B_G],
)


def limits(R: Any, N: Any) -> tuple[Any, Any, Any]:
    """What (2.21) allows: the l1 norm of a matrix's row, a bias, and an output weight.

    >>> limits(5, 2)
    (20, 5, 10)
    """
    return R * N**2, R, R * N


CONSTRUCTION_NORMS = (
    ("sqrt(d)", f"4*gamma_l1*N*{W}", f"4*B_G/B_Q*N*{W}"),
    ("2", "3*B_Q", "2*B_G"),
    ("4*f_sup/B_G*N",),
)
"""Lemma 4's bounds on Theorem 2's network: its three matrices, its three biases, and c."""

member_lipschitz = define(
    "member_lipschitz",
    r"L_{\mathcal H}",
    "(4.19)",
    "a Lipschitz constant of every member, in the Wasserstein metric",
    f"{W}*R^4*N^7",
    built_from=[R],
)
member_bound = define(
    "member_bound",
    r"B_{\mathcal H}",
    "(4.20)",
    "a bound on every member",
    f"{W}*(2*R^4 + R^3 + R^2)*N^7",
    built_from=[R],
)

LAYER_BOUNDS_FOR_ANY_R = ("2*R*N^2", "(2*R^2 + R)*N^4", "(2*R^3 + R^2 + R)*N^6")
"""Bounds on the three hidden layers, in the proof of Theorem 3."""
LAYER_BOUNDS = ("2*R*N^2", "3*R^2*N^4", "4*R^3*N^6")
"""The same for R >= 1, in the proof of Lemma 5."""
LAYER_SENSITIVITIES = ("d + 1", "(10*n_q + d + 2)*R*N^3", "(10*n_q + d + 18)*R^2*N^5")
"""How far each hidden layer moves, per unit by which every parameter may move."""

sensitivity = define(
    "sensitivity",
    r"\tilde\epsilon / \epsilon",
    "(4.21)",
    "how far a member moves, per unit by which every parameter may move",
    "5*(10*n_q + d + 22)*R^3*N^7",
    built_from=[n_q, R],
)
outer_lipschitz = define(
    "outer_lipschitz",
    r"L_{\mathrm{outer}}",
    "Section 4.5",
    "how far a member moves, per unit by which its integrated layer moves",
    "5*R^2*N^4",
    built_from=[R],
)
