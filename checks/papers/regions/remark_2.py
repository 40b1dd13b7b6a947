"""Remark 2: the hinge loss, where the minimiser stays off the margin."""

from collections.abc import Callable
from functools import cache

from ....numerics.enclosure import Enclosure
from ....numerics.regions.rigorous import Curve, Problem, box, expansion, minimise_risk
from ... import Relation, agree, all_of, any_of, assuming, equal, less_than
from . import paper
from .cases import HINGE_CASES, disconnected, each
from .spaces import line_problems

paper.claim(
    "remark-2",
    text=r"Theorem 1 extends to the hinge loss if $y f^\circ \ne 1$ on the regions. The remark's aside, "
    "that each region then lies on one side of the margin, needs connected regions, such as boxes.",
    ref="Remark 2",
    reports="remark-2/representer",
    faults=["remark-2/dichotomy"],
)


STRADDLING = disconnected("4/9", "hinge")


@cache
def margins(problem: Problem) -> list[list[tuple[Enclosure, Enclosure]]]:
    """The least and the greatest y f on each piece of each region, at the minimiser of R."""
    f = minimise_risk(problem, 1)  # one cell to a piece is exact off the margin
    return [[(lo, hi) if y > 0 else (-hi, -lo) for lo, hi in f.extremes(X)] for X, y in problem.items]


def off_margin(problem: Problem, conclusion: Callable[[Curve], Relation]) -> Relation:
    """A conclusion about the minimiser, if balls show that y f is nowhere 1 on the regions."""
    touching = sum(lo.lo <= 1 <= hi.hi for pieces in margins(problem) for lo, hi in pieces)
    return assuming(equal(touching, 0), all_of() if touching else conclusion(minimise_risk(problem, 1)))


@paper.claim(
    "remark-2/representer",
    text=r"For the hinge loss, if $y f^\circ \ne 1$ throughout the regions, then $f^\circ$ solves (3), to "
    "12 digits.",
    ref="Remark 2",
    over={"problem": line_problems(["hinge"], least_weight=0)},
    examples=each([*HINGE_CASES, STRADDLING]),
)
def representer(problem: Problem) -> Relation:
    terms = [
        (y * mass / problem.lam * (greatest.hi < 1), box(lo, hi))
        for (X, y), pieces in zip(problem.items, margins(problem), strict=True)
        for (lo, hi, mass), (_, greatest) in zip(X.intervals(), pieces, strict=True)
    ]
    return off_margin(problem, lambda f: agree((f - expansion(problem, terms)).norm, 0, scale=f.norm))


def one_side(problem: Problem) -> Relation:
    sides = [
        any_of(
            less_than(1, Enclosure.min(*(lo for lo, _ in pieces))),
            less_than(Enclosure.max(*(hi for _, hi in pieces)), 1),
        )
        for pieces in margins(problem)
    ]
    return off_margin(problem, lambda _: all_of(*sides))


paper.claim(
    "remark-2/dichotomy",
    body=one_side,
    text=r"If $y f^\circ \ne 1$ throughout a region, then $y f^\circ > 1$ on all of it or $y f^\circ < 1$ "
    "on all of it.",
    ref="Remark 2",
    over={"problem": line_problems(["hinge"], least_weight=0)},
).erratum(
    "missing hypothesis",
    repair=paper.claim(
        "remark-2/connected",
        body=one_side,
        text=r"If $y f^\circ \ne 1$ throughout a connected region, then all of it lies on one side of the "
        "margin.",
        ref="Remark 2",
        over={"problem": line_problems(["hinge"], least_weight=0, connected=True)},
        examples=each(HINGE_CASES),
    ),
    witness={"problem": STRADDLING},
    why="The intermediate value theorem needs a connected region, and the paper's regions are arbitrary "
    r"sets. In the witness $f^\circ$ is near 1.02 on one part of a region and near 0.28 on the other.",
    effect="The extension of Theorem 1 to the hinge loss stands. Proposition 3 needs connected regions; "
    "boxes are.",
    severity="conclusion",
)
