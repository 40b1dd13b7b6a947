"""The steps (18) to (22) in the proof of Proposition 5 that lean on its bound for the norm, and (21)."""

from collections.abc import Callable
from fractions import Fraction

from .....numerics.enclosure import Enclosure
from .....numerics.regions.rigorous import Curve, Problem, Region, point
from .... import Claim, Relation, all_of, at_most
from .. import paper
from ..cases import QUADRATIC_CASES, STRETCHED, disconnected, each
from ..quantities import Bounds, extended, minimisers, of_loss
from ..spaces import line_problems


def with_root(
    name: str, ref: str, text: str, step: Callable[[Curve, Bounds], Relation], case: Problem = STRETCHED
) -> Claim:
    """Declare a step with the square root that its printed $B$ lacks. That fault is counted once."""
    return paper.claim(
        f"{name}/repaired",
        body=lambda problem: step(minimisers(problem)[0], Bounds(problem, "repaired")),
        text=rf"{text}, where $B = \sqrt{{2R(0)/\lambda}}$ and $k > d/2 + 1$. Checked on the line.",
        ref=ref,
        over={"problem": line_problems(least_k=2)},
        examples=each([*QUADRATIC_CASES, case]),
        uses=["proposition-5/square-root/repaired"],
    )


def loss_range(f: Curve, region: Region, y: Fraction) -> tuple[Enclosure, Enclosure]:
    """The least and the greatest quadratic loss of f on a region."""
    value, ranges = f.problem.loss.value, f.extremes(region)
    least = Enclosure.min(*(of_loss(value, y, lo.max(hi.min(y))) for lo, hi in ranges))
    return least, Enclosure.max(*(of_loss(value, y, end) for ends in ranges for end in ends))


def _norm(f: Curve, given: Bounds) -> Relation:
    return at_most(f.norm, given.norm)


def _slopes(f: Curve, given: Bounds) -> Relation:
    slope = f.problem.loss.slope
    ends = [(y, end) for region, y in f.problem.items for pair in f.extremes(region) for end in pair]
    return all_of(*(at_most(abs(of_loss(slope, y, end)), given.L(y)) for y, end in ends))


def _oscillation(f: Curve, given: Bounds) -> Relation:
    ranges = [(loss_range(f, *item), given.term(*item)) for item in extended(f.problem)]
    return all_of(*(at_most(greatest - least, term) for (least, greatest), term in ranges))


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

_OUTVOTED = Problem([point(0)] * 3, [1, 1, -1], STRETCHED.kernel, STRETCHED.lam)

with_root("proposition-5/norm-bound", "before (18)", r"$\|Pf^\circ\| \le B$", _norm)
with_root(
    "proposition-5/equation-18",
    "(18)",
    r"$\sup |f^\circ| \le C_1 B$",
    lambda f, given: at_most(f.sup_norm, given.value),
)
with_root(
    "proposition-5/equation-19",
    "(19)",
    r"$\sup |\nabla f^\circ| \le C_2 B$",
    lambda f, given: at_most(f.sup_slope, given.gradient),
)
with_root(
    "proposition-5/slope-bound",
    "after (19)",
    r"On each region $|V'(y, f^\circ)|$ is at most $L_\kappa$, its supremum over $[-C_1 B, C_1 B]$",
    _slopes,
    _OUTVOTED,
)
with_root(
    "proposition-5/equation-20",
    "(20)",
    r"On each region $V(y, f^\circ)$ varies by at most $\operatorname{diam}(X) L_\kappa C_2 B$",
    _oscillation,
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
