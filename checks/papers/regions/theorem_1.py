"""Theorem 1: the minimiser of R exists, is unique, and solves the integral equation (3)."""

from fractions import Fraction

from ....numerics.enclosure import derivative, enclose
from ....numerics.regions.rigorous import Problem, Sobolev, beta, box, expansion, minimise_risk, point
from ....theory.regions.green import elementary_green, r, sigma
from ... import Relation, agree, at_most
from . import paper
from .assumption_1 import equivalence
from .cases import ROUGH_CASES, WAVE, each, mixed
from .quantities import CELLS, of_loss, total
from .spaces import FUNCTIONS, SMOOTH, Combination, line_problems

paper.claim(
    "theorem-1",
    text=r"Under Assumption 1, $R$ has exactly one minimiser $f^\circ$ in $W^{k,2}$, and it solves the "
    "integral equation (3).",
    ref="Theorem 1",
    uses=[
        "theorem-1/existence",
        "theorem-1/equation-5",
        "theorem-1/equation-7",
        "theorem-1/equation-7-radial",
        "theorem-1/equation-7-mass",
        "theorem-1/equation-3",
        "remark-1",
    ],
    faults=["theorem-1/uniform-convexity", "appendix-b/minimum"],
    argued="the Euler-Lagrange equation of a convex functional, solved with the Green's function",
)


WEIGHTED = line_problems(least_weight=0)

paper.claim(
    "theorem-1/uniform-convexity",
    "(u/(1 + u))^a > 0",
    over={"d": "integers [1, oo)", "k": "integers [1, oo)", "a": "integers [0, k]", "u": "[0, oo)"},
    given=["2*k > d", "d > 4*a"],
    text=r"$R$ is uniformly convex in the norm $\|Pf\|$, and the proof then uses that $W^{k,2}$ is complete. "
    "This needs the two norms to be equivalent under Assumption 1. For the operator with the symbol "
    r"$u^a (1 + u)^{k-a}$ at $u = |\xi|^2$, its ratio to $(1 + u)^k$ must then be positive throughout.",
    ref="proof of Theorem 1",
    rests_on=[
        "Plancherel's theorem: this operator meets Assumption 1 if 2k > d > 4a, and its norm is equivalent "
        "to the Sobolev norm only if the ratio of the symbols has no zero"
    ],
).erratum(
    "missing hypothesis",
    repair=equivalence,
    witness={"d": 5, "k": 3, "a": 1, "u": 0},
    why=r"A norm need not be an equivalent norm. In $d = 5$ the symbol $|\xi|^2 (1 + |\xi|^2)^2$ meets "
    r"Assumption 1, but slowly varying functions have $\|Pf\|$ as small as one likes beside their Sobolev "
    "norm.",
    effect=r"None on Theorems 1 and 2. For $(\sigma^2 - \nabla^2)^k$ the norms are equivalent, and for any "
    "other operator the minimum can be taken in the space of the kernel instead.",
    severity="proof",
)


@paper.claim(
    "theorem-1/growth",
    text=r"The solution $f^\circ$ of (4) is the one minimiser: "
    r"$R(f) \ge R(f^\circ) + \frac\lambda2 \|P(f - f^\circ)\|^2$.",
    ref="proof of Theorem 1",
    over={"problem": WEIGHTED, "f": FUNCTIONS},
    examples=each([*ROUGH_CASES, mixed(2, 1, w=3)], f=WAVE),
)
def growth(problem: Problem, f: Combination) -> Relation:
    best, other = minimise_risk(problem, CELLS), f.on(problem)
    distance = (other - best).norm
    return at_most(problem.lam * distance * distance / 2, other.risk - best.risk)


paper.claim(
    "theorem-1/existence",
    text=r"$R$ has one minimiser in the reproducing kernel Hilbert space of $g$, and it lies in $W^{k,2}$.",
    ref="proof of Theorem 1",
    uses=[growth, "appendix-b/closed-set"],
    argued="R is continuous and uniformly convex in the complete space of g, which contains the Sobolev "
    "space; its minimiser is g convolved with a finite measure, and so lies in the Sobolev space as g does",
)


@paper.claim(
    "theorem-1/equation-5",
    text=r"At the solution of (4), the derivative of $R$ vanishes in every direction $\varphi$, to 12 "
    "digits.",
    ref="(4) to (6)",
    over={"problem": WEIGHTED, "phi": FUNCTIONS},
    examples=each([*ROUGH_CASES, mixed(2, 1, w=3)], phi=WAVE),
)
def equation_5(problem: Problem, phi: Combination) -> Relation:
    f, direction = minimise_risk(problem, CELLS), phi.on(problem)
    pull = total(y * direction.mean(X) - direction.mean(X, times=f) for X, y in problem.items)
    return agree(problem.lam * f.inner(direction), pull)


@paper.claim(
    "theorem-1/equation-7",
    text=r"$Lg = \delta$ on the line: $(Pg(\cdot, x), P\varphi) = \varphi(x)$, to 12 digits.",
    ref="(7)",
    over={"problem": line_problems(), "phi": FUNCTIONS, "x": "[-4, 4]"},
    examples=each([mixed(1, 1), mixed(2, 1, sigma=3), mixed(5, 1, sigma="1/2")], phi=WAVE, x="1/3"),
)
def equation_7(problem: Problem, phi: Combination, x: Fraction) -> Relation:
    test = phi.on(problem)
    return agree(expansion(problem, [(1, point(x))]).inner(test), test(x))


@paper.claim(
    "theorem-1/equation-7-radial",
    text=r"In odd dimension $d = 2n + 1$, off the origin, $\sigma^2 - \nabla^2$ takes the Green's function "
    "of order $k + 1$ to that of order $k$, to 12 digits.",
    ref="(7)",
    over={"n": "integers [0, 3]", "k": "integers [n + 1, n + 3]", "scale": "[1/4, 4]", "radius": "(0, 5]"},
    examples=[{"n": 1, "k": 2, "scale": 1, "radius": "1/2"}, {"n": 2, "k": 4, "scale": "1/2", "radius": 3}],
)
def equation_7_radial(n: int, k: int, scale: Fraction, radius: Fraction) -> Relation:
    g, at = elementary_green(2 * n + 1, k + 1), {"sigma": scale, "r": radius}
    slope = derivative(g, "r")
    lowered = sigma**2 * g - derivative(slope, "r") - 2 * n * slope / r
    return agree(enclose(lowered / elementary_green(2 * n + 1, k), at), 1)


@paper.claim(
    "theorem-1/equation-7-mass",
    text=r"In any dimension $g$ integrates to $\sigma^{-2k}$, as $Lg = \delta$ requires: to 12 digits, over "
    r"a cube of half-side $60/\sigma$.",
    ref="(7)",
    over={"d": "integers [1, 6]", "k": "integers [4, 6]", "scale": "[1/4, 4]"},
    examples=[{"d": 2, "k": 4, "scale": "3/2"}, {"d": 6, "k": 4, "scale": 1}],
    search=4,
)
def equation_7_mass(d: int, k: int, scale: Fraction) -> Relation:
    scale = Fraction(scale)
    cube = box([-60 / scale] * d, [60 / scale] * d)
    return agree(beta(Sobolev(k, scale), cube, [0] * d, bits=48) * cube.volume * scale ** (2 * k), 1)


@paper.claim(
    "theorem-1/equation-3",
    text="For labelled points and any differentiable loss, the minimiser of $R$ solves (3), to 12 digits. "
    "Remark 1 checks it for regions.",
    ref="(3), (8), (9)",
    over={"problem": line_problems(SMOOTH, least_weight=0, points=True), "x": "[-4, 4]"},
    examples=each(
        [
            Problem([point(0, 2), point(1, 2), point(3, 2)], [1, -1, 1], Sobolev(2), "1/9", loss)
            for loss in SMOOTH
        ],
        x="1/2",
    ),
)
def equation_3(problem: Problem, x: Fraction) -> Relation:
    f = minimise_risk(problem, CELLS)
    forces = (
        beta(problem.kernel, X, x) * of_loss(problem.loss.slope, y, f(z))
        for X, y in problem.items
        for z, _, _ in X.intervals()
    )
    return agree(f(x), -total(forces) / problem.lam)
