"""Remark 4: L_kappa as a function of lambda, and for the quadratic loss."""

from fractions import Fraction

from ....numerics.regions.rigorous import Curve, Problem
from ....theory.notation import var
from ....theory.regions import bounds
from ....theory.regions.losses import QUADRATIC
from ... import Relation, all_of, at_most
from . import paper
from .cases import SMOOTH_CASES, each
from .proposition_5.steps import with_root
from .quantities import Bounds, diameter, total
from .spaces import SMOOTH, line_problems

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


@paper.claim(
    "remark-4/nonincreasing",
    text=r"For every differentiable loss, multiplying $\lambda$ by $c > 1$ does not raise $L_\kappa$, as "
    "printed or repaired.",
    ref="Remark 4",
    over={"problem": line_problems(SMOOTH), "c": "(1, 100]"},
    examples=each(SMOOTH_CASES[:3], c="3/2"),
)
def nonincreasing(problem: Problem, c: Fraction) -> Relation:
    larger, y = (
        Problem(problem.regions, problem.labels, problem.kernel, c * problem.lam, problem.loss),
        problem.labels[0],
    )
    return all_of(
        *(at_most(Bounds(larger, form).L(y), Bounds(problem, form).L(y)) for form in ("printed", "repaired"))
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
