"""The instances on which claims are certified, and the witnesses that several claims share."""

from __future__ import annotations

from typing import Any

from ....numerics.regions.rigorous import Gaussian, GaussianMixture, Problem, Sobolev, box, point
from .spaces import Combination, Scene


def mixed(k: int, lam: Any, loss: str = "quadratic", *, w: Any = 1, sigma: Any = 1) -> Problem:
    """Two intervals and two points, one of which lies in an interval of the other label."""
    regions = [box(-1, 0, w), box("1/2", 2, w), point(1, w), point(-2, w)]
    return Problem(regions, [1, -1, 1, -1], Sobolev(k, sigma), lam, loss)


def overlapping(k: int, lam: Any) -> Problem:
    """Two intervals of opposite labels that share half their length."""
    return Problem([box(0, 2), box(1, 3)], [1, -1], Sobolev(k), lam)


def interval(h: Any, lam: Any = 1, k: int = 1) -> Problem:
    """The one region [0, h]."""
    return Problem([box(0, h)], [1], Sobolev(k), lam)


def lone_point(w: Any, lam: Any, loss: str = "quadratic") -> Problem:
    """One point at the origin, with g(r) = exp(-r) / 2."""
    return Problem([point(0, w)], [1], Sobolev(1), lam, loss)


def disconnected(lam: Any, loss: str) -> Problem:
    """A region with one part between two points of its own label, and the other far from them."""
    regions = [point("-1/2"), point("1/2"), box("-0.01", "0.01") | box(10, "10.02")]
    return Problem(regions, [1, 1, 1], Sobolev(2), lam, loss)


STRETCHED = Problem([box(0, 40_000)], [1], Sobolev(2, "1e-4"), "2.5e11")
"""[0, 4] with sigma = 1 and lambda = g(0), stretched 10^4 times: the risks stay, the bounds shrink."""

QUADRATIC_CASES = [
    mixed(2, "1/100", sigma="3/2"),
    overlapping(3, "1/10"),
    disconnected("1/1000", "quadratic"),
]
ROUGH_CASES = [mixed(1, "1/10"), *QUADRATIC_CASES]
SMOOTH_CASES = [mixed(2, "1/10", "logistic"), mixed(2, 1, "squared_hinge"), *QUADRATIC_CASES]
HINGE_CASES = [mixed(1, 1, "hinge"), mixed(2, "1/2", "hinge")]

WAVE = Combination((3, box(-1, "1/2")), (-4, point(1)), (5, box(2, 3)))

_MIXTURE = GaussianMixture(centres=[[0.2], [1.5]], widths=[0.7, 0.4], heights=[1, 0.5])
_CUBE, _SHEET = box([0, 0, 0], [1, 1, 1]), box(["1/2", 0, "1/2"], [2, 1, "1/2"])
SCENE_CASES = [
    Scene(Sobolev(2), (_CUBE, _SHEET, point([1, 2, 0]))),
    Scene(
        Gaussian("0.8"),
        (box([0, 0], [1, 1]) | box([1, 0], [3, "1/2"]), box([0, 1], [2, 1]), point([1, 1])),
    ),
    Scene(Sobolev(1), (box(0, 1, _MIXTURE), box(1, None, _MIXTURE), point("1/2", _MIXTURE))),
]
SPACE_CASES = [
    Problem(SCENE_CASES[0].regions, [1, -1, 1], Sobolev(2), "1/50", "logistic", bits=128),
    Problem(SCENE_CASES[2].regions, [1, -1, 1], Sobolev(1), "1/10", "squared_hinge", bits=128),
    mixed(2, "1/10", w=2),
]


def each(problems: list[Problem], **others: Any) -> list[dict[str, Any]]:
    """Examples for a claim about a problem."""
    return [{"problem": problem, **others} for problem in problems]
