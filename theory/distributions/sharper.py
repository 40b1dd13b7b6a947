"""Bounds on the same networks that are sharper than the paper's."""

from typing import Any

from .. import notation
from ..constant import Constant
from .approximation import B_G, B_Q, B_G_ridge

define = Constant.define


def mean_distance(h: str, e: str) -> str:
    """Phi as text. Written without cases, it can be enclosed where e and h cannot be told apart."""
    return f"({e} + max({h} - ({e}), 0)^2/(2*({h})))"


def Phi(h: Any, e: Any) -> Any:
    """The largest mean distance from T to the two knots around S, for mesh width h and |S - T| <= e.

    It is (h^2 + e^2) / (2h) up to e = h, and e from there on. The result is SymPy's.

    >>> Phi(2, 1), Phi(2, 3)
    (5/4, 3)
    """
    formula = notation.to_sympy(notation.read_expression(mean_distance("h", "x")))
    return formula.subs({"h": h, "x": e}, simultaneous=True)


sharp_spline_bound = define(
    "sharp_spline_bound",
    r"E^*_{\mathrm{spline}}",
    "sharpens Lemma 2",
    "the error of the spline, which the distance to the knots, to the power alpha, attains",
    "g_seminorm*(B/(2*N))^alpha",
)
sharper_power_bound = define(
    "sharper_power_bound",
    r"E^*_\ell",
    "sharpens (4.8)",
    "the error of the spline of u^l, from its second derivative",
    "l*(l - 1)/(8*N^2)",
)
sharper_polynomial_bound = define(
    "sharper_polynomial_bound",
    "E^*_Q",
    "sharpens (4.9)",
    "the error of the network for Q",
    "min(gamma_curvature/(8*N^2), q*gamma_l1/(2*N))",
)
sharper_ridge_inner_bound = define(
    "sharper_ridge_inner_bound",
    r"E^*_{\mathrm{inner}}",
    "sharpens Section 4.1",
    "the error of the inner network of Theorem 1",
    "B_xi*g_lipschitz/(2*N)",
)
sharper_composite_inner_bound = define(
    "sharper_composite_inner_bound",
    r"E^*_{\mathrm{inner}}",
    "sharpens (4.11)",
    "the error of the inner network of Theorem 2",
    f"g_lipschitz*{mean_distance('B_Q/N', 'sharper_polynomial_bound')}",
    built_from=[B_Q, sharper_polynomial_bound],
)


def _total(kind: str, ref: str, bound: Constant, inner: Constant) -> Constant:
    formula = f"f_seminorm*{mean_distance(f'{bound.name}/N', inner.name)}^beta"
    meaning = f"the error of the {kind} network"
    return define(f"sharper_{kind}_error_bound", "E^*", ref, meaning, formula, built_from=[bound, inner])


sharper_ridge_error_bound = _total("ridge", "sharpens (2.5)", B_G_ridge, sharper_ridge_inner_bound)
sharper_composite_error_bound = _total("composite", "sharpens (2.16)", B_G, sharper_composite_inner_bound)
sharper_laplace_bound = define(
    "sharper_laplace_bound",
    "E^*",
    "sharpens (2.8)",
    "the error of the network for the Laplace transform, whose outer spline is exact",
    "B_xi^2*exp(B_xi)/(8*N^2)",
)
sharper_radial_polynomial_bound = define(
    "sharper_radial_polynomial_bound",
    "E^*_Q",
    "sharpens (4.9)",
    "the error of the network for |x|^2",
    "d/(4*N^2)",
)
