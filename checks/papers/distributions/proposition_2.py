"""Proposition 2: the functional is continuous. The Lipschitz bound in its proof needs a convex domain."""

from fractions import Fraction
from typing import Any

from ....numerics.enclosure import Enclosure, enclose
from ....numerics.enclosure.evaluator import derivative
from ....numerics.functions import Function
from ....numerics.measures import Measure
from ....numerics.transport import wasserstein
from ....theory.notation import Expr, read_expression
from ... import Relation, at_most
from . import paper
from .learning_spaces import INSTANCES, ON_THE_LINE

paper.claim(
    "proposition-2",
    text=r"For every $p \ge 1$, the functional $f \circ L_G^Q$ is continuous in the metric $W_p$.",
    ref="Proposition 2",
    argued="Kantorovich-Rubinstein duality for the Lipschitz function g(Q(x)), and the continuity of f",
    uses=["proposition-2/gradient/repaired", "proposition-2/orders"],
    faults=["proposition-2/gradient"],
)


LINE = {"Q": INSTANCES["Q"], "g": INSTANCES["g"], "mu": ON_THE_LINE, "nu": ON_THE_LINE}
CUBIC = {"Q": "3*x1 - x1^3", "g": "u", "mu": [1], "nu": [-1]}


def _lipschitz(formula: Expr, points: list[Fraction]) -> Enclosure:
    """The seminorm on the convex hull of the points."""
    lo, hi = min(points), max(points)
    return Function(formula, (lo, hi)).seminorm if lo < hi else Enclosure.of(0)


def lipschitz_bound(Q: str, g: str, mu: Measure, nu: Measure, *, hull: bool) -> Relation:
    """The displayed bound, for the Omega that consists of the atoms of the two measures on the line."""
    inner, outer = read_expression(Q, ["x1"]), read_expression(g, ["u"])
    omega = [x for measure in (mu, nu) for (x,), _ in measure]
    value = {x: enclose(inner, {"x1": x}).lo for x in omega}
    first, second = (sum(w * enclose(outer, {"u": value[x]}) for (x,), w in measure) for measure in (mu, nu))
    slopes: list[Any] = [abs(enclose(derivative(inner, "x1"), {"x1": x})) for x in omega]
    gradient = _lipschitz(inner, omega) if hull else Enclosure.max(*slopes)
    # Any interval that holds the values of Q serves for g: the bound is smallest for the shortest.
    bound = _lipschitz(outer, list(value.values())) * gradient * wasserstein(mu, nu)
    return at_most(abs(first - second), bound, values={"gradient": gradient})


@paper.claim(
    "proposition-2/gradient",
    text=r"$L_G^Q$ has the Lipschitz constant $|g|_{C^{0,1}} \|\nabla Q\|_{C(\Omega)}$ in $W_1$. Here "
    r"$\Omega$ is the set of the atoms of the two measures.",
    ref="Appendix",
    over=LINE,
    search=0,
)
def gradient(Q: str, g: str, mu: Measure, nu: Measure) -> Relation:
    return lipschitz_bound(Q, g, mu, nu, hull=False)


@paper.claim(
    "proposition-2/gradient/repaired",
    text=r"$L_G^Q$ is Lipschitz in $W_1$, with $|g|_{C^{0,1}}$ times the largest $|\nabla Q|$ on the convex "
    r"hull of $\Omega$.",
    ref="Appendix",
    over=LINE,
    examples=[CUBIC, {"Q": "x1^2 - x1/2", "g": "sin(3*u)", "mu": [-1, "1/3", 1], "nu": ["-1/2", "3/4"]}],
    search=15,
)
def on_the_hull(Q: str, g: str, mu: Measure, nu: Measure) -> Relation:
    return lipschitz_bound(Q, g, mu, nu, hull=True)


gradient.erratum(
    "missing hypothesis",
    severity="proof",
    repair=on_the_hull,
    witness=CUBIC,
    why=r"The mean value theorem needs the segment between two points of $\Omega$, which need not be convex. "
    r"On $\{-1, 1\}$ the gradient of $3x - x^3$ vanishes.",
    effect="None: the functional is continuous all the same.",
)

paper.claim(
    "proposition-2/orders",
    "1 + p*(z - 1) <= z^p",
    over={"z": "[0, oo)", "p": "[1, oo)"},
    text=r"A power $p \ge 1$ lies above its tangent at 1. Averaged over a transport plan, with $z$ the "
    r"distance over its mean, this gives $W_1 \le W_p$.",
    ref="Appendix",
)
