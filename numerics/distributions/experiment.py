"""The two-stage sampling experiment: how the excess risk falls with m and n, and Proposition 1's terms."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from ...theory.distributions.oracle import Decomposition, Risks
from ...theory.errors import InputError
from ...theory.notation import read_number
from ...theory.scalars import read_count
from ..inputs import Floats
from ..measures import Bags, Measure, read_bags
from ..parallel import run_all
from .learning.sampling import two_stage_sample
from .networks.constructions import composite_functional
from .networks.explicit import Functional
from .training.regressor import DistributionRegressor

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CAVEAT = "An illustration, not a test of Theorem 5: no simulation can draw the n that it requires."
ATOMS = 16
REFERENCE = 2000  # distributions that stand for the law; as many others train the comparison h
MOST_POINTS = 10**8
_TERMS = {"I1": "$|I_1|$", "I2": "$|I_2|$", "I3": "$|I_3|$", "I4": "$|I_4|$", "R": r"$R(\mathcal{H})$"}


@dataclass(frozen=True, eq=False)
class Experiment:
    """The runs of :func:`learning_rate_experiment`."""

    m: tuple[int, ...]
    n: tuple[int, ...]
    N: tuple[int, ...]
    """The networks' resolution at each m."""
    beta: float
    terms: Decomposition
    """The excess risk and the terms of Proposition 1, each an array indexed by m, n and the repeat."""

    @property
    def excess_risk(self) -> Floats:
        """Its mean over the repeats, indexed by m and n."""
        return self.terms.excess_risk.mean(axis=2)

    @property
    def standard_error(self) -> Floats:
        """That of the mean."""
        runs = self.terms.excess_risk
        return runs.std(axis=2, ddof=1) / np.sqrt(runs.shape[2])

    @property
    def slope(self) -> float:
        """The least-squares slope of log excess risk against log m, at the largest n."""
        return float(self._contrast @ np.log(self.excess_risk[:, -1]))

    @property
    def slope_error(self) -> float:
        """Its standard error."""
        return float(np.linalg.norm(self._contrast * (self.standard_error / self.excess_risk)[:, -1]))

    @property
    def theoretical_slope(self) -> float:
        """Theorem 5's exponent."""
        return -2 * self.beta / (2 * self.beta + 1)

    @property
    def _contrast(self) -> Floats:
        x = np.log(self.m) - np.log(self.m).mean()
        return x / (x @ x)

    def plot(self) -> Figure:
        """The excess risk against m, and the terms against m and against n."""
        return plot_experiment(self)


@dataclass(frozen=True, eq=False)
class _Law:
    """The meta-distribution, whose labels are the target's values plus uniform noise."""

    target: Functional
    noise: float
    M: float
    test: Bags
    truth: Floats

    def learner(self, N: int, seed: int, M: float | None = None) -> DistributionRegressor:
        q = max(self.target.Q.degree, 1)
        return DistributionRegressor(
            (2, 3), tied=True, N=N, q=q, M=M, ensemble=1, random_state=seed, verbose=False
        )


def learning_rate_experiment(
    m: Sequence[int] = (32, 64, 128, 256, 512, 1024),
    n: Sequence[int] = (10, 100, 1000),
    *,
    Q: Any = "x1^2 + x2^2",
    g: Any = "u",
    f: Any = "abs(u - 1/3)",
    beta: Any = 1,
    noise: Any = 0.5,
    repeats: int = 8,
    seed: int = 0,
    jobs: int | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Experiment:
    """Learn f(integral of g(Q(x))) from m bags of n points, over a grid, with N about m^(1/(2 beta + 1)).

    An illustration: no simulation can meet Theorem 5's n. ``noise`` is the deviation of the labels' noise
    over that of the target. ``jobs`` goes to joblib, and ``progress`` receives the runs done and their total.
    """
    ms, ns = (
        tuple(sorted({read_count(k, name) for k in np.ravel(grid).tolist()}))
        for grid, name in ((m, "m"), (n, "n"))
    )
    repeats, ratio = read_count(repeats, "repeats", 10**4), float(read_number(noise))
    if len(ms) < 2 or not ns or repeats < 2:
        raise InputError("a slope with error bars needs two values of m, one of n, and two repeats")
    if ms[-1] * ns[-1] > MOST_POINTS:
        raise InputError(f"m times n must be at most {MOST_POINTS:,}")
    if ratio < 0 or not isinstance(seed, int | np.integer) or not 0 <= seed < 2**32 or jobs == 0:
        raise InputError(
            "the noise must not be negative, the seed must be an integer in [0, 2^32), and jobs not 0"
        )
    target = composite_functional(Q, g, f, beta)
    test = _distributions(target, np.random.default_rng([seed, 0]))
    truth = target(test)
    if not truth.std() > 1e-12 * np.abs(truth).max():
        raise InputError("the functional is constant, so there is nothing to learn")
    deviation, exponent = ratio * float(truth.std()), float(target.f.beta)
    law = _Law(target, deviation, float(np.abs(truth).max()) + 3**0.5 * deviation, test, truth)
    N = {size: round(size ** (1 / (2 * exponent + 1))) for size in ms}

    resolutions = sorted(set(N.values()))
    fitted = _in_order([partial(_comparison, law, k, seed) for k in resolutions], jobs)
    comparisons, grid = dict(zip(resolutions, fitted, strict=True)), product(ms, ns, range(repeats))
    tasks = [partial(_run, law, *comparisons[N[case[0]]], *case, seed) for case in grid]
    runs = _in_order(tasks, jobs, progress)
    terms = Decomposition(*np.array(runs).T.reshape(-1, len(ms), len(ns), repeats))
    return Experiment(ms, ns, tuple(N.values()), exponent, terms)


def _in_order(
    tasks: Sequence[Callable[[], Any]], jobs: int | None, progress: Callable[[int, int], object] | None = None
) -> list[Any]:
    results = {}
    with closing(run_all(tasks, jobs)) as finished:
        for index, result in finished:
            if result is None:
                raise RuntimeError("a worker of the experiment died, perhaps for want of memory")
            results[index] = result
            if progress is not None:
                progress(len(results), len(tasks))
    return [results[index] for index in range(len(tasks))]


def _distribution(d: int, rng: np.random.Generator) -> Measure:
    """Atoms scattered over a random ball inside the unit ball."""
    directions = rng.standard_normal((ATOMS + 1, d))
    points = (
        directions / np.linalg.norm(directions, axis=1, keepdims=True) * rng.random((ATOMS + 1, 1)) ** (1 / d)
    )
    radius = rng.uniform(0.1, 0.6)
    return Measure((1 - radius) * points[0] + radius * points[1:])


def _distributions(target: Functional, rng: np.random.Generator) -> Bags:
    return read_bags([_distribution(target.Q.dimension, rng).atoms for _ in range(REFERENCE)])


def _comparison(law: _Law, N: int, seed: int) -> tuple[DistributionRegressor, float]:
    """Proposition 1's h, which has seen neither noise nor the sample, and its excess risk."""
    measures = _distributions(law.target, np.random.default_rng([seed, 1]))
    h = law.learner(N, seed).fit(measures, law.target(measures))
    return h, float(np.mean((h.predict(law.test) - law.truth) ** 2))


def _run(
    law: _Law, h: DistributionRegressor, h_excess: float, m: int, n: int, repeat: int, seed: int
) -> Decomposition:
    def outcome(rng: np.random.Generator) -> tuple[Measure, float]:
        return _distribution(law.target.Q.dimension, rng), law.noise * 3**0.5 * rng.uniform(-1, 1)

    # Every n shares the first stage, so that only the second tells them apart.
    sample = two_stage_sample(outcome, m, n, np.random.default_rng([seed, 2, m, repeat]))
    first, second = read_bags(sample.distributions), read_bags(sample.bags)
    y = law.target(first) + sample.y
    estimator = law.learner(h.N or 1, repeat, max(law.M, np.abs(y).max())).fit(second, y)

    def risks(model: DistributionRegressor, excess: float) -> Risks:
        return Risks(
            excess + law.noise**2, *(np.mean((model.predict(bags) - y) ** 2) for bags in (first, second))
        )

    excess = float(np.mean((estimator.predict(law.test) - law.truth) ** 2))
    return Decomposition.of(
        risks(estimator, excess), risks(h, h_excess), Risks(law.noise**2, np.mean(sample.y**2), None)
    )


def plot_experiment(experiment: Experiment) -> Figure:
    """The excess risk with its slope, and the mean sizes of Proposition 1's terms against m and against n."""
    from matplotlib.figure import Figure  # slow to import, and no worker needs it

    from .plots import log_axes

    m, n, risk = np.array(experiment.m), experiment.n, experiment.excess_risk
    figure = Figure(figsize=(13, 4.6), layout="constrained")
    rates, by_m, by_n = figure.subplots(1, 3)
    for size, means, errors in zip(n, risk.T, experiment.standard_error.T, strict=True):
        rates.errorbar(m, means, errors, marker="o", markersize=4, capsize=3, label=f"$n = {size}$")
    fitted = rf"fitted slope ${experiment.slope:.2f} \pm {experiment.slope_error:.2f}$"
    theory = rf"$-2\beta/(2\beta+1) = {experiment.theoretical_slope:.2f}$"
    for slope, style, label in ((experiment.slope, "-", fitted), (experiment.theoretical_slope, ":", theory)):
        line = np.exp(np.log(risk[:, -1]).mean() + slope * (np.log(m) - np.log(m).mean()))
        rates.plot(m, line, style, color="black", linewidth=1, label=label)
    log_axes(rates, "bags $m$", experiment.m, "excess risk, with its standard error")
    rates.set_title("Learning rate")
    rates.legend(fontsize="small")
    for axes, sizes, cut in ((by_m, experiment.m, np.s_[:, -1]), (by_n, n, np.s_[-1])):
        axes.plot(sizes, risk[cut], "o-", color="black", label="excess risk")
        axes.plot(
            sizes, experiment.terms.bound.mean(axis=2)[cut], "--", color="0.4", label="sum of the terms"
        )
        for k, (name, label) in enumerate(_TERMS.items(), 3):
            values = np.abs(getattr(experiment.terms, name)).mean(axis=2)[cut]
            axes.plot(sizes, values, ".-", color=f"C{k + (k == 7) * 2}", linewidth=1, label=label)
    log_axes(by_m, "bags $m$", experiment.m, "mean size")
    log_axes(by_n, "points in a bag $n$", n, "")
    by_m.set_title(f"Proposition 1 at $n = {n[-1]}$")
    by_n.set_title(f"Proposition 1 at $m = {m[-1]}$")
    by_n.legend(fontsize="small", loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    figure.supxlabel(CAVEAT, fontsize="medium")
    return figure
