"""The constants and error bounds of Lemma 2, Theorems 1-2 and Corollaries 1-2, as the paper prints them."""

from ..constant import Constant

define = Constant.define

spline_bound = define(
    "spline_bound",
    r"E_{\mathrm{spline}}",
    "Lemma 2",
    "the error of the spline of a Hoelder function on [-B, B]",
    "2*B^alpha*g_seminorm/N^alpha",
)

# Theorem 1
B_G_ridge = define(
    "B_G_ridge",
    "B_G",
    "(2.2)",
    "a bound on the inner network of Theorem 1",
    "B_g + 2*B_xi*g_lipschitz",
)
ridge_inner_bound = define(
    "ridge_inner_bound",
    r"E_{\mathrm{inner}}",
    "Section 4.1",
    "the error of the inner network of Theorem 1",
    "2*B_xi*g_lipschitz/N",
)

# Theorem 2
B_Q = define("B_Q", "B_Q", "(2.12)", "a bound on the network for Q", "B_hat_Q + 2*q*gamma_l1")
B_G = define(
    "B_G",
    "B_G",
    "(2.13)",
    "a bound on the inner network of Theorem 2",
    "B_g + 3*B_Q*g_lipschitz",
    built_from=[B_Q],
)
power_bound = define("power_bound", r"E_\ell", "(4.8)", "the error of the spline of u^l", "2*l/N")
polynomial_bound = define(
    "polynomial_bound", "E_Q", "(4.9)", "the error of the network for Q", "2*q*gamma_l1/N"
)
composite_inner_bound = define(
    "composite_inner_bound",
    r"E_{\mathrm{inner}}",
    "(4.11)",
    "the error of the inner network of Theorem 2",
    "3*B_Q*g_lipschitz/N",
    built_from=[B_Q],
)


def _outer(kind: str, ref: str, bound: Constant) -> Constant:
    formula = f"2*{bound.name}^beta*f_seminorm/N^beta"
    meaning = "the error of the spline of f"
    return define(f"{kind}_outer_bound", r"E_{\mathrm{outer}}", ref, meaning, formula, built_from=[bound])


def _coefficients(kind: str, ref: str, bound: Constant) -> Constant:
    formula = f"4*f_sup*N/{bound.name}"
    meaning = "a bound on the entries of the output vector"
    return define(f"{kind}_c_bound", r"\bar c", ref, meaning, formula, built_from=[bound])


def _total(kind: str, ref: str, meaning: str, bound: Constant, inner: str) -> Constant:
    formula = f"(2*{bound.name}^beta*f_seminorm + {inner}*f_seminorm)/N^beta"
    return define(f"{kind}_error_bound", "E", ref, meaning, formula, built_from=[*bound.built_from, bound])


ridge_outer_bound = _outer("ridge", "(4.5)", B_G_ridge)
composite_outer_bound = _outer("composite", "(4.13)", B_G)
ridge_c_bound = _coefficients("ridge", "(2.5)", B_G_ridge)
composite_c_bound = _coefficients("composite", "(2.16)", B_G)
ridge_error_bound = _total(
    "ridge", "(2.5)", "the error of Theorem 1's network", B_G_ridge, "(2*B_xi*g_lipschitz)^beta"
)
composite_error_bound = _total(
    "composite", "(2.16)", "the error of Theorem 2's network", B_G, "(3*B_Q*g_lipschitz)^beta"
)

# The corollaries
laplace_error_bound = define(
    "laplace_error_bound",
    "E",
    "(2.8)",
    "the error of the network for the Laplace transform",
    "(2*exp(B_xi) + 6*B_xi*exp(B_xi))/N",
)
laplace_unit_bound = define("laplace_unit_bound", "E", "(2.9)", "the same for xi in Omega", "8*exp(1)/N")
laplace_c_bound = define("laplace_c_bound", r"\bar c", "(2.8)", "a bound on its output vector", "4*N")
radial_B_Q_bound = define(
    "radial_B_Q_bound", r"\bar B_Q", "Section 2.2", "a bound on B_Q for |x|^2", "1 + 4*d"
)
radial_error_bound = _total(
    "radial", "(2.18)", "the error of Corollary 2's network", B_G, "(12*d + 3)^beta*g_lipschitz^beta"
)
