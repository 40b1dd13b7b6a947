"""Assumption 1, and the operator that the paper offers as an example of it."""

from fractions import Fraction

from ....numerics.regions.rigorous import Problem, green
from ....theory.regions.operator_terms import partials, sobolev_L, sobolev_P
from ....theory.terms.tree import Expr, call, joined
from ... import Relation, at_most
from . import paper
from .cases import WAVE, each, mixed
from .spaces import FUNCTIONS, Combination, line_problems

paper.claim(
    "assumption-1",
    text=r"For $k > d/2$ and $\sigma > 0$, the operator $L = (\sigma^2 - \nabla^2)^k$ meets the assumption: "
    r"$\|Pf\|$ is a norm on $W^{k,2}$, and the Green's function is a reproducing kernel that lies in that "
    "space.",
    ref="Assumption 1",
    uses=[
        "assumption-1/factorisation",
        "assumption-1/equivalent-norm",
        "assumption-1/continuity",
        "theorem-1/equation-7",
    ],
    argued="Plancherel's and Bochner's theorems: the reciprocal of the symbol is positive, and integrable "
    "for k > d/2",
)


ORDERS = ((1, 1), (1, 3), (2, 2), (2, 3), (3, 2), (3, 3))


def _factorises(d: int, k: int) -> Expr:
    """The adjoint turns each derivative's sign."""
    turned = {D: -D for D in partials(d)}
    return call("eq", joined("add", [P.replace(turned) * P for P in sobolev_P(d, k)]), sobolev_L(d, k))


paper.claim(
    "assumption-1/factorisation",
    call("and", *(_factorises(d, k) for d, k in ORDERS)),
    over={"sigma": "(0, oo)", "D1": "reals", "D2": "reals", "D3": "reals"},
    text=r"$(\sigma^2 - \nabla^2)^k = P^* P$ as polynomials in the derivatives $D_i$. "
    "Here $P$ lists the products "
    r"of $k$ factors from $\sigma, D_1, \dots, D_d$, each times the root of its multinomial coefficient. "
    f"The pair $(d, k)$ is each of {', '.join(map(str, ORDERS))}.",
    ref="after Assumption 1",
)

equivalence = paper.claim(
    "assumption-1/equivalent-norm",
    "min(sigma^2, 1)*(1 + u) <= sigma^2 + u <= max(sigma^2, 1)*(1 + u)",
    over={"sigma": "(0, oo)", "u": "[0, oo)"},
    text=r"At $u = |\xi|^2$, the symbol of $\sigma^2 - \nabla^2$ lies between two multiples of $1 + u$. So "
    r"for this operator $\|Pf\|$ is equivalent to the Sobolev norm.",
    ref="after Assumption 1",
)


@paper.claim(
    "assumption-1/continuity",
    text=r"For $k > d/2$ every $f$ is continuous: $|f(x) - f(x + h)|^2 \le 2 (g(0) - g(h)) \|Pf\|^2$.",
    ref="after Assumption 1",
    over={"problem": line_problems(), "f": FUNCTIONS, "x": "[-3, 3]", "h": "(0, 4]"},
    examples=each([mixed(1, 1), mixed(2, 1)], f=WAVE, x=1, h="3/2"),
)
def continuity(problem: Problem, f: Combination, x: Fraction, h: Fraction) -> Relation:
    curve, kernel = f.on(problem), problem.kernel
    step = curve(x) - curve(x + h)
    return at_most(step * step, 2 * (green(kernel, 0, 1) - green(kernel, h, 1)) * curve.norm * curve.norm)
