"""The evidence for a Gaussian process, and for examples that repeat one another.

Near-duplicate rows, and the visits of one subject, share their noise. Evidence that takes them for
independent finds almost no noise, and favours a model that memorises them. So an estimator counts each by
the reciprocal of Kish's design effect.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.linalg import solve_triangular
from scipy.linalg.lapack import dpttrf, dsytrd  # pyright: ignore[reportAttributeAccessIssue]
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist, pdist, squareform

from .inputs import Floats

DECISIVE = 3.0
"""A gain in log evidence that settles a choice: a Bayes factor of 20."""
MOST_JUDGED = 300
"""The evidence for a choice is taken from at most this many examples."""
NOISES = np.geomspace(1e-7, 1e2, 73)
"""The ratios of the noise's variance to the kernel's that are tried."""
NARROWER = (0.7, 0.5, 0.25, 0.125, 0.06, 0.03, 0.015)
"""The widths that are tried for a Gaussian kernel, below that of the inputs' spread."""
FEWEST_GROUPS = 15
"""Fewer groups, or a column with fewer values, are levels: new inputs will share their effects."""


def ridge_path(gram: Floats, y: Floats, lams: Floats) -> tuple[Floats, Floats]:
    """y' C^-1 y and log det C, for each C = gram + lam I. Both are infinite where rounding hides lam."""
    bordered = np.zeros((len(y) + 1,) * 2)
    bordered[0, 1:], bordered[1:, 1:] = y, gram
    # One reduction serves every lambda: it makes the matrix tridiagonal, and y a multiple of e_1.
    _, diagonal, beside, _, _ = dsytrd(bordered.T, lower=True, lwork=32 * len(bordered), overwrite_a=True)
    pivots = np.array([dpttrf(diagonal[:0:-1] + lam, beside[:0:-1])[0] for lam in lams])
    definite = (pivots > 0).all(axis=1)
    pivots[~definite] = np.inf
    return np.where(definite, beside[0] ** 2 / pivots[:, -1], np.inf), np.log(pivots).sum(axis=1)


@dataclass(frozen=True)
class Repeats:
    """Inputs within ``radius`` of each other, in some ``columns``, have noise with this ``correlation``."""

    columns: tuple[int, ...] = ()
    radius: float = 0.0
    correlation: float = 0.0

    def shares(self, x: Floats, among: Floats) -> Floats:
        """How much of an independent example each row of x is, as one of the rows of ``among``."""
        if not self.columns:
            return np.ones(len(x))
        tree = KDTree(among[:, self.columns])
        counts = tree.query_ball_point(x[:, self.columns], self.radius, return_length=True)
        return 1 / (1 + self.correlation * (counts - 1))


def find_repeats(x: Floats, y: Floats) -> Repeats:
    """From labels, and inputs whose mean squared distance to their centre is about 1.

    Close inputs with like labels may be repeats, or a function with fine detail. They are repeats if a random
    effect for each group, beside a wide kernel, has more evidence than a kernel alone.
    """
    rows = np.random.default_rng(0).permutation(len(x))[:MOST_JUDGED]
    x, y = x[rows], y[rows]
    columns = _identifying(x)
    if not columns or not np.ptp(y):
        return Repeats()
    y, distances, squares = y - y.mean(), pdist(x[:, columns]).astype(float), cdist(x, x, "sqeuclidean")
    wide = np.exp(-squares / 2) + 1
    candidates = _correlated_pairs(distances, np.linalg.solve(wide + np.eye(len(y)), y).astype(float))
    if not candidates:
        return Repeats()
    tree, plain, narrow = linkage(distances, "complete"), _evidence(wide, y, NOISES), None
    for radius, correlation in candidates:  # the widest first, since a repeat that is missed does most harm
        group = fcluster(tree, radius, "distance")
        together = group[:, None] == group
        apart = _stand_apart(distances, together)
        # The classes of neighbours agree as a matter of course, so there the inputs must show the groups.
        if group.max() < FEWEST_GROUPS or (len(np.unique(y)) == 2 and not (apart and len(columns) > 1)):
            continue
        grouped = _grouped_evidence(wide, y, np.maximum(np.eye(len(y)), correlation * together))
        if grouped < plain + DECISIVE:
            continue
        narrow = narrow or max(_evidence(np.exp(-squares / (2 * s**2)) + 1, y, NOISES) for s in NARROWER)
        # A narrow kernel mimics groups that stand apart, and better bears the few that a radius gets wrong.
        if grouped + (len(y) / 10 if apart else 0) > narrow:
            return Repeats(columns, radius, correlation)
    return Repeats()


def _identifying(x: Floats) -> tuple[int, ...]:
    """The columns with many values, unless they allow so few combinations that new inputs will recur too."""
    gaps = {i: np.diff(np.unique(column)) for i, column in enumerate(x.T)}
    gaps = {i: gap for i, gap in gaps.items() if len(gap) + 1 >= FEWEST_GROUPS}
    log_combinations = sum(np.log(gap.sum()) - np.log(gap.min()) for gap in gaps.values())
    return tuple(gaps) if gaps and log_combinations > np.log(3 * len(x)) else ()


def _stand_apart(distances: Floats, together: np.ndarray) -> bool:
    """Whether a typical member is three times as far from every other group as from all of its own."""
    matrix, grouped = squareform(distances), together.sum(axis=1) > 1
    own, others = (matrix * together).max(axis=1), np.where(together, np.inf, matrix).min(axis=1)
    return bool(np.mean((others > 3 * own)[grouped]) > 0.5)


def _correlated_pairs(distances: Floats, residuals: Floats) -> list[tuple[float, float]]:
    """Radii within which the residuals are correlated, by Page's cumulative sum, with the correlations."""
    count = min(20 * len(residuals), len(distances) - 1)
    pairs = np.argpartition(distances, count)[:count]
    pairs = pairs[distances[pairs].argsort()]
    variogram = pdist(residuals[:, None], "sqeuclidean")[pairs] / (2 * residuals.var())
    found = []
    for tested in (0.6, 0.95, 0.999):
        log_odds = np.cumsum(-np.log(1 - tested) - variogram * tested / (1 - tested)) / 2
        log_odds[:-1][np.diff(distances[pairs]) == 0] = -np.inf  # no radius parts pairs that are equally far
        last = int(log_odds.argmax())
        if log_odds[last] > DECISIVE:
            unshared = max(float(variogram[: last + 1].mean()), NOISES[0])
            found.append((float(distances[pairs[last]]) * (1 + 1e-9), 1 - unshared))
    return found


def _evidence(gram: Floats, y: Floats, lams: Floats) -> float:
    """The log density of y, up to a constant, at the best lambda and overall scale."""
    misfit, volume = ridge_path(gram, y, lams)
    return -float((len(y) * np.log(misfit) + volume).min()) / 2


def _grouped_evidence(gram: Floats, y: Floats, correlations: Floats) -> float:
    """The same under correlated noise, which must be large enough for memorising it to do harm."""
    root = np.linalg.cholesky(correlations)
    whiten = solve_triangular(root, np.eye(len(y)), lower=True)
    whitened = _evidence(whiten @ gram @ whiten.T, whiten @ y, NOISES[NOISES > 0.02])
    return whitened - float(np.log(root.diagonal()).sum())
