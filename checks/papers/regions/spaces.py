"""The regions, functions and problems over which the claims range, and how a search draws them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from ....numerics.regions.rigorous import (
    Curve,
    Gaussian,
    GaussianMixture,
    Problem,
    Region,
    Sobolev,
    box,
    expansion,
)
from ....theory.errors import InputError
from ....theory.notation import read_number
from ... import Space

SMOOTH = ("quadratic", "logistic", "squared_hinge")
NONNEGATIVE = (*SMOOTH, "hinge")

_LENGTHS = ("1", "1/2", "2", "1/4", "4", "1/64")
_SIGMAS = ("1", "1/2", "2", "1/4")
_LAMBDAS = ("1", "1/10", "4", "1/100", "30")
_WEIGHTS = ("1", "2", "1/2", "5")


def _st() -> Any:
    from hypothesis import strategies  # slow to import, and only a search needs it

    return strategies


@cache
def _one_of(choices: tuple[str, ...]) -> Any:
    return _st().sampled_from(list(map(Fraction, choices)))


@cache
def _coordinates() -> Any:
    return _st().integers(-8, 8).map(lambda n: Fraction(n, 4))


def _space(description: str, draw: Callable[[Any], Any], admits: Callable[[Any], bool]) -> Space:
    def read(value: Any) -> Any:
        if not admits(value):
            raise InputError(f"{value} is not one of the {description}")
        return value

    return Space(description, lambda: _st().composite(draw)(), read)


def choice(description: str, *values: Any) -> Space:
    """A finite set."""
    return _space(description, lambda draw: draw(_st().sampled_from(values)), values.__contains__)


def _draw_region(draw: Any, d: int, weight: Any, *, flat: bool = True, unions: bool = True) -> Region:
    lo = [draw(_coordinates()) for _ in range(d)]
    sides = [draw(_one_of(_LENGTHS + ("0", "0") * flat)) for _ in range(d)]
    hi = [a + side for a, side in zip(lo, sides, strict=True)]
    region = box(lo, hi, weight)
    if unions and any(sides) and draw(_st().integers(0, 3)) == 3:
        shift = sides[0] + draw(_one_of(_LENGTHS))
        region |= box([lo[0] + shift, *lo[1:]], [hi[0] + shift, *hi[1:]], weight)
    return region


def line_problems(
    losses: Sequence[str] = ("quadratic",),
    *,
    least_k: int = 1,
    least_weight: int | None = None,
    connected: bool = False,
    points: bool | None = None,
) -> Space:
    """Problems on the line with a Sobolev kernel, labels -1 and 1, and one constant weight.

    The weight is 1 unless ``least_weight`` is given. ``points`` says whether all regions are points, or none.
    """
    kind = {None: "regions", True: "points", False: "regions of positive length"}[points]
    weights = "w = 1" if least_weight is None else f"constant w {'>= 1' if least_weight else '> 0'}"
    description = (
        f"problems with {'connected ' * connected}{kind} on the line, k >= {least_k}, {weights}, "
        f"and the {' or '.join(losses).replace('_', ' ')} loss"
    )

    def allowed(weight: Any) -> bool:
        return (
            weight == 1 if least_weight is None else isinstance(weight, Fraction) and weight >= least_weight
        )

    weights_allowed = tuple(each for each in _WEIGHTS if allowed(Fraction(each)))

    def draw_problem(draw: Any) -> Problem:
        st = _st()
        weight = draw(_one_of(weights_allowed))
        regions = [
            box(x := draw(_coordinates()), x, weight)
            if points
            else _draw_region(draw, 1, weight, flat=points is None and n > 0, unions=not connected)
            for n in range(draw(st.integers(1, 3)))
        ]
        labels = [draw(st.sampled_from([1, -1])) for _ in regions]
        kernel = Sobolev(draw(st.integers(least_k, 3)), draw(_one_of(_SIGMAS)))
        return Problem(regions, labels, kernel, draw(_one_of(_LAMBDAS)), draw(st.sampled_from(losses)))

    def admits(problem: Any) -> bool:
        return (
            _admissible(problem, losses)
            and problem.dimension == 1
            and problem.kernel.k >= least_k
            and allowed(problem.regions[0].weight)
            and all(points in (None, region.is_point) for region in problem.regions)
            and not (connected and any(len(region.pieces) > 1 for region in problem.regions))
        )

    return _space(description, draw_problem, admits)


def _admissible(problem: Any, losses: Sequence[str]) -> bool:
    return (
        isinstance(problem, Problem)
        and isinstance(problem.kernel, Sobolev)
        and problem.loss.name in losses
        and set(problem.labels) <= {-1, 1}
        and len({region.weight for region in problem.regions}) == 1
    )


@dataclass(frozen=True, repr=False)
class Scene:
    """A kernel and some regions of one dimension."""

    kernel: Gaussian | Sobolev
    regions: tuple[Region, ...]

    def __repr__(self) -> str:
        return f"{'; '.join(map(repr, self.regions))}; {self.kernel}"


def _draw_scene(draw: Any, *, gaussian: bool) -> Scene:
    st = _st()
    d, sigma = draw(st.integers(1, 3)), draw(_one_of(_SIGMAS))
    weight: Any = draw(_one_of(_WEIGHTS))
    if d == 1 and draw(st.booleans()):
        weight = GaussianMixture([[draw(_coordinates())]], draw(_one_of(_SIGMAS)), weight)
    sobolev = not gaussian or draw(st.booleans())
    kernel = Sobolev(d // 2 + draw(st.integers(1, 2)), sigma) if sobolev else Gaussian(sigma)
    count = 2 if d > 1 and sobolev else draw(st.integers(2, 3))
    return Scene(kernel, tuple(_draw_region(draw, d, weight, unions=d == 1) for _ in range(count)))


def _draw_problem_in_space(draw: Any) -> Problem:
    st, scene = _st(), _draw_scene(draw, gaussian=False)
    labels = [draw(st.sampled_from([1, -1])) for _ in scene.regions]
    lam, loss = draw(_one_of(_LAMBDAS)), draw(st.sampled_from(SMOOTH))
    return Problem(scene.regions, labels, scene.kernel, lam, loss, bits=128)


SCENES = _space(
    "kernels with points, boxes, flat boxes and unions in any dimension, under any weight",
    lambda draw: _draw_scene(draw, gaussian=True),
    lambda scene: isinstance(scene, Scene),
)
PROBLEMS_IN_SPACE = _space(
    "problems in any dimension with a Sobolev kernel, any weight and a differentiable loss",
    _draw_problem_in_space,
    lambda problem: _admissible(problem, SMOOTH),
)
BOXES = _space(
    "boxes in any dimension, which may be flat, with w = 1",
    lambda draw: _draw_region(draw, draw(_st().integers(1, 3)), 1, unions=False),
    lambda region: isinstance(region, Region) and len(region.pieces) == 1 and region.weight == 1,
)


@dataclass(frozen=True, init=False, repr=False)
class Combination:
    """A sum of multiples of beta(X, .). Such sums are dense in the Sobolev space."""

    terms: tuple[tuple[Fraction, Region], ...]

    def __init__(self, *terms: tuple[Any, Region]) -> None:
        vars(self).update(terms=tuple((read_number(c), region) for c, region in terms))

    def __repr__(self) -> str:
        return " + ".join(f"({c}) beta({region}, .)" for c, region in self.terms)

    def on(self, problem: Problem) -> Curve:
        """The function, with this problem's kernel and risks."""
        return expansion(problem, self.terms)


def _draw_combination(draw: Any) -> Combination:
    sizes = _one_of(("1", "-1", "3", "-4", "1/5", "20"))
    return Combination(*((draw(sizes), _draw_region(draw, 1, 1)) for _ in range(draw(_st().integers(1, 3)))))


FUNCTIONS = _space(
    "finite sums of the functions beta(X, .) on the line",
    _draw_combination,
    lambda f: isinstance(f, Combination) and all(region.dimension == 1 for _, region in f.terms),
)
