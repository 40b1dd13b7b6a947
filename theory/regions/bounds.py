"""The constants and bounds of Section 5: as printed, repaired, and sharpened.

The inputs are d, k and sigma of the operator; ``lambda``; ``R0``, the risk of the zero function; and, of one
region, its label ``y``, its diameter ``diam``, and the loss's ``slope`` bound L_kappa on it. A bound that
sums over the regions is given as one region's term.
"""

from __future__ import annotations

from typing import Any

from ..constant import Constant
from ..errors import InputError
from ..terms.tree import Expr, call, var
from .green import GRADIENT_ENERGY, SOBOLEV_BEND, SOBOLEV_PEAK
from .losses import Loss, read_loss

define = Constant.define

C1 = define("C1", "C_1", "(18)", "the least C with sup |f| <= C ||Pf||", call("sqrt", SOBOLEV_PEAK))
C2 = define(
    "C2",
    "C_2",
    "(19)",
    "the least C with sup |grad f| <= C ||Pf||, which is finite only for k > d/2 + 1",
    call("sqrt", SOBOLEV_BEND),
)
NORM_BOUND = define(
    "B",
    "B",
    "before (18)",
    "a bound on ||Pf|| at either minimiser",
    "2*R0/lambda",
    repaired="sqrt(2*R0/lambda)",
)
VALUE_BOUND = define(
    "rho",
    r"\rho",
    "(18)",
    "a bound on |f|: L_kappa is taken on [-rho, rho]",
    "C1*B",
    built_from=[C1, NORM_BOUND],
)
GRADIENT_BOUND = define("G", "G", "(19)", "a bound on |grad f|", "C2*B", built_from=[C2, NORM_BOUND])
K_TERM = define(
    "K_kappa",
    r"K_\kappa(\lambda)",
    "(17)",
    "one region's term of K(lambda), whose sum bounds |R - R_m| at either minimiser",
    "diam*slope*G",
    built_from=[GRADIENT_BOUND],
)
DISTANCE_BOUND = define(
    "distance",
    r"\Delta",
    "(23)",
    "a bound on the distance of the minimisers in ||P.||",
    "sqrt(4*K/lambda)",
)
RELATIVE_ERROR_BOUND = define(
    "relative_error",
    r"\eta",
    "(29)",
    "a bound on their relative distance in L2, where the L2 norm k_m of the averaged kernel is below lambda",
    "sqrt(epsilon)/lambda/(1 - k_m/lambda)",
)


def _sharper(name: str, latex: str, replaces: str, meaning: str, formula: Any, *parts: Constant) -> Constant:
    return define(name, latex, f"sharpens {replaces}", meaning, formula, built_from=parts)


SHARP_NORM_BOUND = _sharper(
    "B_sharp",
    "B^*",
    "(18)",
    "a bound on ||Pf|| at either minimiser, where slopes_at_0 is the sum of |V'(y, 0)|",
    "min(sqrt(R0/lambda), C1*slopes_at_0/lambda)",
    C1,
)
SHARP_K_TERM = _sharper(
    "K_sharp",
    r"K^*_\kappa(\lambda)",
    "(17)",
    "a region's term of a bound on R - R_m for every k > d/2, where spread is g(0) - K(X, X)",
    "B_sharp*slope*sqrt(spread)",
    SHARP_NORM_BOUND,
)
LAMBDA_TERM = _sharper(
    "Lambda_kappa",
    r"\Lambda_\kappa",
    "(20)",
    "a full box's term of Lambda: the variance of f on it is at most this times ||Pf||^2",
    f"min(spread, (side/pi)^2*({GRADIENT_ENERGY})/volume)",
)
SMOOTH_GAP_BOUND = _sharper(
    "smooth_gap",
    "J^*",
    "(17)",
    "a bound on R - R_m at any f, where V' is M-Lipschitz",
    "M*Lambda*norm^2/2",
)
SHARP_DISTANCE_BOUND = _sharper(
    "distance_sharp",
    r"\Delta^*",
    "(23)",
    "a bound on the distance of the minimisers in ||P.||, from the gap R - R_m at that of R_m",
    "sqrt(gap/lambda)",
)
SMOOTH_DISTANCE_BOUND = _sharper(
    "distance_smooth",
    r"\Delta^{**}",
    "(23) and (29)",
    "the same from the norm of the minimiser of R_m, where V' and V'' are M- and T-Lipschitz",
    "Lambda*(M*norm + C1*T*norm^2/2)/lambda",
    C1,
)


def L_kappa(loss: Loss | str) -> Expr:
    """The supremum of |V'(y, .)| on [-rho, rho], in y and rho. V' is monotone, so it is taken at an end."""
    loss = read_loss(loss)
    if loss.slope is None:
        raise InputError(f"L_kappa needs the derivative of {loss}: give it as Loss(name, value, slope)")
    return call("max", *(abs(loss.slope.substitute({"f": end})) for end in (-var("rho"), var("rho"))))
