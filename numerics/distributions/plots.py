"""Pictures of the networks on measures. Each function returns a figure that pyplot knows nothing about."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...theory.distributions import rates
from ...theory.errors import InputError
from ...theory.scalars import read_count
from ..enclosure import Enclosure
from ..functions import Function, narrowest
from .learning.constants import LearningConstants
from .networks.explicit import ExplicitNetwork
from .splines import Spline


def plot_spline(g: Any = "sin(4*u) + abs(u - 1/3)", N: int = 4, *, B: Any = 1, beta: Any = 1) -> Figure:
    """Lemma 2's spline of g on [-B, B], and below it the error, with the printed bound and the sharp one."""
    N, half = read_count(N, "N"), Function("u", (0, B)).ends[1]
    function = Function(g, (-half, half), beta)
    spline, reach, exponent = Spline(function.curve, half, N), float(half), float(function.beta)
    knots = spline.knots()[1:-1]
    u = np.union1d(np.linspace(-reach, reach, max(2001, min(16 * N, 10**5) + 1)), knots)
    figure = Figure(figsize=(7, 6), layout="constrained")
    top, bottom = figure.subplots(2, sharex=True)
    top.plot(u, function(u), color="black", label="$g$")
    top.plot(knots, spline(knots), "o-" if N <= 32 else "-", markersize=4, label=f"its spline, $N = {N}$")
    top.legend()
    bottom.plot(u, np.abs(function(u) - spline(u)), label="error")
    step = float(function.seminorm) * (reach / N) ** exponent
    bottom.axhline(2 * step, color="C3", linestyle="--", label="printed bound")
    bottom.axhline(step / 2**exponent, color="C2", linestyle="-.", label="sharp bound")
    bottom.set(xlabel="$u$", ylabel="absolute error", ylim=(0, None))
    bottom.legend(loc="center right")
    return figure


def plot_worst_case(
    network: ExplicitNetwork,
    N: Sequence[int] = (1, 2, 4, 8, 16, 32),
    *,
    bounds: Mapping[str, Any] | None = None,
) -> Figure:
    """The supremum of a construction's error over all measures as N grows, under its two bounds.

    A bar spans each enclosure of the supremum. An error that may be 0 has no marker.
    ``bounds`` adds curves: each label has a :class:`Constant`, which is evaluated on the networks.
    """
    if not isinstance(network, ExplicitNetwork) or not np.size(N):
        raise InputError("expected a network from ridge_network or composite_network, and some values of N")
    sizes = sorted({read_count(size, "N") for size in np.ravel(N).tolist()})
    networks = [replace(network, N=size) for size in sizes]
    lo, hi = np.array([(float(error.lo), float(error.hi)) for error in map(_worst_error, networks)]).T
    figure = Figure(figsize=(6.5, 4.5), layout="constrained")
    axes = figure.subplots()
    axes.plot(sizes, [float(net.error_bound) for net in networks], "s--", color="C3", label="printed bound")
    axes.plot(
        sizes, [float(net.sharper_error_bound) for net in networks], "^-.", color="C2", label="sharper bound"
    )
    for k, (label, bound) in enumerate((bounds or {}).items(), 4):
        axes.plot(sizes, [float(net.value(bound)) for net in networks], ":", color=f"C{k}", label=label)
    axes.plot(sizes, np.where(lo > 0, lo, np.nan), "o-", color="C0", label="true worst case")
    axes.vlines(sizes, lo, np.where(lo > 0, hi, np.nan), color="C0")
    log_axes(axes, "$N$", sizes, "supremum of the error over all measures")
    axes.legend()
    return figure


def _worst_error(network: ExplicitNetwork) -> Enclosure:
    tol = max(float(network.sharper_error_bound) * 1e-6, 1e-20)
    return narrowest(lambda: network.worst_case(tol).error)


def plot_risk_bounds(constants: LearningConstants) -> Figure:
    """Theorem 5's two repaired bounds, from the least m that each admits to well past the trivial bound."""
    if not isinstance(constants, LearningConstants):
        raise InputError(f"expected the result of learning_constants, not {type(constants).__name__}")
    forms = {"repaired, tied weights": constants.repaired, "repaired, dense": constants.dense}
    firsts = {label: form.least_m for label, form in forms.items() if form.least_m is not None}
    last = 1000 * max((forms[label].useful_m or first for label, first in firsts.items()), default=0)
    if not 0 < last < 10**250:
        raise InputError("neither repair gives a bound at an m below 1e250")
    figure = Figure(figsize=(6.5, 4.5), layout="constrained")
    axes = figure.subplots()
    for label, first in firsts.items():
        sizes = [first, *map(int, np.geomspace(float(first), float(last), 40)[1:])]
        values = [float(forms[label].value(rates.risk_bound, m)) for m in sizes]
        axes.loglog([*map(float, sizes)], values, label=label)
    trivial = float(constants.repaired.value(rates.TRIVIAL_RISK))
    axes.axhline(trivial, color="black", linestyle=":", label="trivial bound")
    axes.set(xlabel="distributions $m$", ylabel="bound on the excess risk")
    axes.grid(alpha=0.25)
    axes.legend()
    return figure


def log_axes(axes: Axes, xlabel: str, ticks: Sequence[int], ylabel: str) -> None:
    """Make both axes logarithmic, with a tick at each of some sizes."""
    axes.set(xscale="log", yscale="log", xlabel=xlabel, ylabel=ylabel)
    axes.set_xticks(ticks, map(str, ticks))
    axes.set_xticks([], minor=True)
    axes.grid(alpha=0.25)
