"""The free parameters of the explicit networks, layer by layer and in total."""

from ..constant import Constant

width = Constant.define("W", "W", "Theorem 1", "the number of mesh points", "2*N + 3")
W = f"({width.term()})"
"""The width as a factor in other formulas."""
n_q = Constant.define(
    "n_q",
    "n_q",
    "Section 2.2",
    "the number of directions: the dimension of the forms of degree q in d variables",
    "binomial(d - 1 + q, q)",
)

ridge_free_parameters = Constant.define(
    "ridge_free_parameters", r"\mathcal{N}", "(4.7)", "the free parameters of Theorem 1", "8*N + d + 12"
)
free_parameters = Constant.define(
    "free_parameters",
    r"\mathcal{N}",
    "(4.15)",
    "the free parameters of Theorem 2",
    "(2*q + 10)*N + (d + q)*n_q + 3*q + 15",
    built_from=[n_q],
)
radial_free_parameters = Constant.define(
    "radial_free_parameters",
    r"\mathcal{N}",
    "Corollary 2",
    "the free parameters of Corollary 2",
    "12*N + d^2 + d + 18",
)

RIDGE_LAYER_COUNTS = "(d + W) + (W + W) + W"
"""Theorem 1's free parameters: xi and a bias; a row and a bias; c."""


def composite_layer_counts(directions: str, degrees: str) -> str:
    """Theorem 2's: the directions and a bias; gamma, a row to each degree and a bias; a row and a bias; c."""
    return f"({directions}*d + W) + ({degrees}*({directions} + W) + W) + (W + W) + W"
