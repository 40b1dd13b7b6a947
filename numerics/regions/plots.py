"""Pictures of learning from regions. Each function returns a figure that pyplot knows nothing about."""

from __future__ import annotations

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from numpy.typing import ArrayLike

from ...theory.errors import InputError
from ..inputs import Floats
from .fredholm import RiskSolution
from .kernels.radial import Gaussian, Kernel
from .model.boxes import Boxes, Regions, read_regions
from .model.losses import LossSource
from .solvers.average_risk import solve_average_risk
from .solvers.solution import Problem, Solution, read_problem

_COLOURS = {True: "#c8442f", False: "#2b6cb0"}  # by whether the label is positive
_MARKERS = {True: "x", False: "o"}


def plot_boundaries(
    regions: Regions | None = None,
    y: ArrayLike | None = None,
    kernel: Kernel | None = None,
    lam: float = 0.05,
    loss: LossSource = "hinge",
) -> Figure:
    """The paper's Figure 1: the boundary f_m = 0 in the plane, from the points alone and with the boxes too.

    ``regions`` holds both the points and the boxes. Without it, a made-up example is drawn.
    """
    if regions is None:
        regions, y = _example()
    regions = read_regions(regions, 2)
    lo, hi = _view(regions, 0.12)
    kernel = kernel or Gaussian(float((hi - lo).max()) / 7)
    problem = read_problem(regions, [] if y is None else y, kernel, lam, loss)
    if not regions.is_point.any():
        raise InputError("the comparison needs at least one labelled point among the regions")
    grid = np.stack(np.meshgrid(*np.linspace(lo, hi, 160).T), axis=-1)
    figure = Figure(figsize=(9, 4.6), layout="constrained")
    panels = {
        "(a) Points alone": regions.is_point,
        "(b) Points and regions": np.ones(len(regions), dtype=bool),
    }
    for axes, (title, used) in zip(
        figure.subplots(1, 2, sharex=True, sharey=True), panels.items(), strict=True
    ):
        solution = solve_average_risk(regions[used], problem.y[used], kernel, lam, loss)
        surface = (grid[..., 0], grid[..., 1], solution(grid.reshape(-1, 2)).reshape(grid.shape[:2]))
        axes.contourf(*surface, [-1e300, 0, 1e300], colors=[_COLOURS[False], _COLOURS[True]], alpha=0.1)
        axes.contour(*surface, [0], colors="black", linewidths=1.4)
        _draw_plane(axes, solution.problem, lo, hi)
        axes.set(title=title, xlabel="$x_1$", ylabel="$x_2$", xlim=(lo[0], hi[0]), ylim=(lo[1], hi[1]))
        axes.label_outer()
    keys = [
        Line2D([], [], color=_COLOURS[True], marker=_MARKERS[True], linestyle="", label="label $+1$"),
        Line2D([], [], color=_COLOURS[False], marker=_MARKERS[False], linestyle="", label="label $-1$"),
        Patch(facecolor="0.85", edgecolor="0.3", label="labelled region"),
        Line2D([], [], color="black", label="$f_m = 0$"),
    ]
    figure.legend(handles=keys, loc="outside lower center", ncols=4, frameon=False)
    return figure


def _example() -> tuple[Boxes, Floats]:
    random = np.random.default_rng(3)
    x = np.vstack([random.normal(centre, 0.5, (12, 2)) for centre in ((-1, 0), (1, 0))])
    boxes = Boxes([[0.6, 1.3], [-2.0, -2.3]], [[2.2, 2.2], [-0.5, -1.5]])
    return Boxes.points(x) + boxes, np.r_[np.repeat([1.0, -1.0], 12), 1, -1]


def _view(regions: Boxes, margin: float) -> tuple[Floats, Floats]:
    """The corners of a box around every finite end."""
    ends = np.vstack(
        [regions.lo, regions.hi, *([] if np.isfinite(regions.hull).all() else [regions.atoms.factors.centre])]
    )
    ends = np.where(np.isfinite(ends), ends, np.nan)
    lo, hi = np.nanmin(ends, axis=0), np.nanmax(ends, axis=0)
    pad = np.where(hi > lo, margin * (hi - lo), 1)
    return lo - pad, hi + pad


def _draw_plane(axes: Axes, problem: Problem, lo: Floats, hi: Floats) -> None:
    regions = problem.regions
    point, positive = (regions.lo == regions.hi).all(axis=1), problem.y[regions.owner] > 0
    for sign, colour in _COLOURS.items():
        axes.plot(*regions.lo[point & (positive == sign)].T, _MARKERS[sign], color=colour, markersize=5)
        chosen = ~point & (positive == sign)
        for a, b in zip(regions.lo[chosen].clip(lo, hi), regions.hi[chosen].clip(lo, hi), strict=True):
            axes.add_patch(
                Rectangle(tuple(a), *(b - a), facecolor=(colour, 0.2), edgecolor=colour, linewidth=1.4)
            )


def plot_minimisers(solution: RiskSolution) -> Figure:
    """In d = 1, a result of ``solve_risk`` beside the average risk's minimiser f_m and its error band.

    The band holds the minimiser of R. Where each region has mass 1, it is computed from f_m alone.
    """
    if not isinstance(solution, RiskSolution) or solution.problem.regions.dimension != 1:
        raise InputError("plot_minimisers takes a result of solve_risk in dimension 1")
    problem = solution.problem
    regions = problem.regions
    average = solve_average_risk(regions, problem.y, problem.kernel, problem.lam, problem.loss)
    (lo,), (hi,) = _view(regions, 0.3)
    x = np.unique(np.r_[np.linspace(lo, hi, 600), regions.lo[:, 0], regions.hi[:, 0]].clip(lo, hi))
    f, f_m, radius = solution(x), average(x), _band(average, solution)
    figure = Figure(figsize=(7.5, 5.6), layout="constrained")
    upper, lower = figure.subplots(2, 1, sharex=True, height_ratios=(5, 2))
    upper.fill_between(x, f_m - radius, f_m + radius, color="0.9", label=rf"$f_m \pm {radius:.2g}$")
    upper.plot(x, f, color="black", label=f"$f$, to within {solution.error_bound:.1g}")
    upper.plot(x, f_m, color="#d9822b", linestyle="--", label="$f_m$")
    ends = np.hstack([regions.lo, regions.hi]).clip(lo, hi)
    for (a, b), label in zip(ends, problem.y[regions.owner], strict=True):
        upper.plot([a, b], [label] * 2, color=_COLOURS[label > 0], marker="o" if a == b else "", linewidth=3)
    upper.plot([], [], color="0.4", linewidth=3, label="labelled regions")
    upper.set(ylabel="value", xlim=(lo, hi))
    lower.axhspan(-radius, radius, color="0.9")
    lower.plot(x, f - f_m, color="black")
    lower.set(xlabel="$x$", ylabel="$f - f_m$")
    lower.use_sticky_edges = False
    lower.margins(y=0.2)
    figure.legend(loc="outside upper center", ncols=4, frameon=False)
    return figure


def _band(average: Solution, exact: RiskSolution) -> float:
    """C1 times a bound on ||P(f - f_m)||, by (B.1) for R, and for R_m too where R >= R_m."""
    problem = average.problem
    if np.allclose(problem.regions.mass, 1, rtol=1e-12, atol=0):
        gap = average.functional_risk - average.average_risk
    else:
        gap = 2 * (average.functional_risk - float(exact.minimum.lo))
    return math.sqrt(problem.kernel.peak(1) * max(gap, 0) / problem.lam)
