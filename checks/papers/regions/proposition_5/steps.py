"""The steps (18) to (22) in the proof of Proposition 5 that lean on its bound for the norm, and (21)."""

from collections.abc import Callable
from fractions import Fraction

from .....numerics.enclosure import Enclosure
from .....numerics.regions.rigorous import Curve, Problem, Region
from .... import Claim, Relation, all_of, at_most
from .. import paper
from ..cases import QUADRATIC_CASES, STRETCHED, disconnected, each
from ..quantities import Bounds, extended, minimisers, of_loss
from ..spaces import line_problems


def with_root(name: str, ref: str, text: str, step: Callable[[Curve, Bounds], Relation]) -> Claim:
    """Declare a step with the square root that its printed $B$ lacks. That fault is counted once."""
    return paper.claim(
        f"{name}/repaired",
        body=lambda problem: step(minimisers(problem)[0], Bounds(problem, "repaired")),
        text=rf"{text}, where $B = \sqrt{{2R(0)/\lambda}}$ and $k > d/2 + 1$. Checked on the line.",
        ref=ref,
        over={"problem": line_problems(least_k=2)},
        examples=each([*QUADRATIC_CASES, STRETCHED]),
        uses=["proposition-5/square-root/repaired"],
    )


def loss_range(f: Curve, region: Region, y: Fraction) -> tuple[Enclosure, Enclosure]:
    """The least and the greatest quadratic loss of f on a region."""
    value, ranges = f.problem.loss.value, f.extremes(region)
    least = Enclosure.min(*(of_loss(value, y, lo.max(hi.min(y))) for lo, hi in ranges))
    return least, Enclosure.max(*(of_loss(value, y, end) for ends in ranges for end in ends))


def _region_gaps(f: Curve, given: Bounds) -> Relation:
    return all_of(
        *(
            at_most(abs(f.loss(*item) - f.loss_of_mean(*item)), given.term(*item))
            for item in extended(f.problem)
        )
    )


paper.claim(
    "proposition-5/square-root",
    "norm <= B",
    given=["lambda/2*norm^2 <= R0"],
    text=r"From $\frac\lambda2 \|Pf^\circ\|^2 \le R(0)$ follows $\|Pf^\circ\| \le 2R(0)/\lambda$.",
    ref="before (18)",
).erratum(
    "false",
    repair={
        "text": r"From $\frac\lambda2 \|Pf^\circ\|^2 \le R(0)$ follows "
        r"$\|Pf^\circ\| \le \sqrt{2R(0)/\lambda}$.",
    },
    witness={"norm": "1/8", "R0": "1/2", "lambda": 16},
    why="The square on the norm is dropped.",
    effect="With the embedding constants that the proof takes, (17) to (20), (22) to (24), (26) and the "
    "display of Remark 4 need the root: without it they fail for a kernel with a large $g(0)$. For "
    "$k > d/2 + 1$, (17) and (23) hold as printed with other constants, which depend on the loss.",
    severity="constant",
)

MINIMISER = {
    "f": "function on vectors",
    "x": "vector",
    **dict.fromkeys("VD", "function"),  # the loss at one label, and its slope
    **dict.fromkeys(["C1", "C2", "L", "losses"], "[0, oo)"),
}
ROOT = "sqrt(2*R0/lambda)"
OPTIMAL = "losses + lambda/2*norm^2 <= R0"
VALUES = "for all u in vectors: abs(f(u)) <= C1*norm"
CONVEX = "for all s in reals, t in reals: V(s) + D(s)*(t - s) <= V(t)"

norm_bound = paper.claim(
    "proposition-5/norm-bound/repaired",
    f"norm <= {ROOT}",
    over=MINIMISER,
    given=[OPTIMAL],
    text=r"No loss is negative, so $R(f^\circ) \le R(0)$ gives $\|Pf^\circ\| \le B = \sqrt{2R(0)/\lambda}$.",
    ref="before (18)",
)

equation_18 = paper.claim(
    "proposition-5/equation-18/repaired",
    f"abs(f(x)) <= C1*{ROOT}",
    over=MINIMISER,
    given=[OPTIMAL, VALUES],
    text=r"If $C_1$ is a constant of the embedding, then $\sup |f^\circ| \le C_1 B$.",
    ref="(18)",
    by=[norm_bound],
    uses=["proposition-5/value-embedding"],
)

paper.claim(
    "proposition-5/equation-19/repaired",
    f"sqrt(inner(grad(f)(x), grad(f)(x))) <= C2*{ROOT}",
    over={**MINIMISER, "f": "differentiable function on vectors"},
    given=[OPTIMAL, "for all u in vectors: sqrt(inner(grad(f)(u), grad(f)(u))) <= C2*norm"],
    text=r"If $C_2$ is a constant of the embedding, then $\sup |\nabla f^\circ| \le C_2 B$.",
    ref="(19)",
    by=[norm_bound],
    uses=["proposition-5/gradient-embedding/repaired"],
)

paper.claim(
    "proposition-5/slope-bound/repaired",
    "abs(D(f(x))) <= L",
    over=MINIMISER,
    given=[OPTIMAL, VALUES, f"for all t in [-C1*{ROOT}, C1*{ROOT}]: abs(D(t)) <= L"],
    text=r"A bound $L_\kappa$ for $|V'|$ on $[-C_1 B, C_1 B]$ bounds $|V'(y, f^\circ)|$ everywhere.",
    ref="after (19)",
    by=[equation_18],
)

paper.claim(
    "proposition-5/equation-20/repaired",
    f"abs(V(a) - V(b)) <= diam*L*C2*{ROOT}",
    over={**MINIMISER, "a": "reals", "b": "reals"},
    given=[CONVEX, "abs(D(a)) <= L", "abs(D(b)) <= L", f"abs(a - b) <= diam*C2*{ROOT}"],
    text=r"Let $a$ and $b$ be values of $f^\circ$ on a region, which by (19) are within "
    r"$\operatorname{diam}(X) C_2 B$. Their losses are within $L_\kappa$ times that.",
    ref="(20)",
    uses=["proposition-5/equation-19/repaired", "proposition-5/slope-bound/repaired"],
)

with_root(
    "proposition-5/equation-22",
    "(22)",
    "On each region the mean of the loss and the loss of the mean differ by at most "
    r"$\operatorname{diam}(X) L_\kappa C_2 B$",
    _region_gaps,
)


def between(problem: Problem) -> Relation:
    f = minimisers(problem)[0]
    ranges = [(loss_range(f, *item), f.loss_of_mean(*item)) for item in extended(problem)]
    return all_of(
        *(all_of(at_most(least, value), at_most(value, greatest)) for (least, greatest), value in ranges)
    )


paper.claim(
    "proposition-5/equation-21",
    body=between,
    text=r"The loss of the mean of $f^\circ$ lies between the least and the greatest loss on the region.",
    ref="(21)",
    over={"problem": line_problems()},
).erratum(
    "missing hypothesis",
    repair={
        "text": r"On a connected region, the loss of the mean of $f^\circ$ lies between the least and the "
        "greatest loss.",
        "over": {"problem": line_problems(connected=True)},
        "examples": each(QUADRATIC_CASES[:2]),
    },
    witness={"problem": disconnected("1/1000", "quadratic")},
    why=r"On a region in two parts, $f^\circ$ can be above the label on one and below it on the other, and "
    "its mean nearer to the label than any of its values.",
    effect=r"None on (22), which follows from $|V(f(x)) - V(m)| \le L_\kappa |f(x) - m|$ on any region.",
    severity="proof",
)
