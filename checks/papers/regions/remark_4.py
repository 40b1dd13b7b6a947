"""Remark 4: L_kappa as a function of lambda, and for the quadratic loss."""

from ....numerics.regions.rigorous import Curve
from ....theory.notation import var
from ....theory.regions import bounds
from ....theory.regions.losses import QUADRATIC
from ... import Relation, at_most
from . import paper
from .proposition_5.steps import with_root
from .quantities import Bounds, diameter, total

_L = bounds.L_kappa(QUADRATIC).substitute({"rho": bounds.VALUE_BOUND.written_out("printed", keep=["C1"])})


paper.claim(
    "remark-4",
    text=r"$L_\kappa(\lambda)$ does not increase, and is at most $|y_\kappa| + 2 C_1 R(0) / \lambda$ for "
    "the quadratic loss. The last display is (17) with this value, and holds with the same constants.",
    ref="Remark 4",
    uses=["remark-4/nonincreasing", "remark-4/quadratic", "proposition-5"],
    faults=["proposition-5/square-root"],
    argued="a supremum over a smaller interval is no larger",
)

paper.claim(
    "remark-4/quadratic",
    f"{_L} == abs(y) + rho and {_L.substitute({'lambda': var('mu')})} <= {_L}",
    over={"y": "reals", "C1": "(0, oo)", "mu": "[lambda, oo)"},
    text=r"For the quadratic loss $L_\kappa(\lambda) = |y_\kappa| + 2 C_1 R(0) / \lambda$, which does not "
    r"increase with $\lambda$.",
    ref="Remark 4",
)


paper.claim(
    "remark-4/nonincreasing",
    "abs(D(s)) <= L",
    over={"D": "function", "C1": "(0, oo)", "mu": "[lambda, oo)", "L": "reals", "s": "reals"},
    given=["abs(s) <= 2*C1*R0/mu", "for all t in [-2*C1*R0/lambda, 2*C1*R0/lambda]: abs(D(t)) <= L"],
    text=r"For every loss, a bound for its slope $D$ on the interval of $L_\kappa(\lambda)$ is one on that "
    r"of $L_\kappa(\mu)$, if $\mu \ge \lambda$. So $L_\kappa$, the least such bound, does not increase.",
    ref="Remark 4",
)


def _display(f: Curve, given: Bounds) -> Relation:
    return at_most(
        abs(f.gap), total(diameter(X) * (abs(y) + given.value) * given.gradient for X, y in f.problem.items)
    )


with_root(
    "remark-4/display",
    "Remark 4",
    r"For the quadratic loss $|R(f^\circ) - R_m(f^\circ)| \le \sum \operatorname{diam}(X_\kappa) "
    r"(|y_\kappa| + C_1 B) C_2 B$",
    _display,
)
