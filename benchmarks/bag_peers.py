"""The usual ways to regress on bags, as peers. Each maps (bags, y, new bags) to predictions."""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist, pdist
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import RidgeCV
from sklearn.preprocessing import StandardScaler

BagList = list[np.ndarray]
Learner = Callable[[BagList, np.ndarray, BagList], np.ndarray]

PENALTIES = np.logspace(-8, 3, 23)
FEATURES = 256


def ridge_on_means(bags: BagList, y: np.ndarray, new: BagList) -> np.ndarray:
    """Ridge regression on the standardised means, tuned by leave-one-out."""
    means = np.array([bag.mean(axis=0) for bag in bags + new])
    means = StandardScaler().fit(means[: len(y)]).transform(means)
    return RidgeCV(PENALTIES).fit(means[: len(y)], y).predict(means[len(y) :])


def boosting_on_summaries(bags: BagList, y: np.ndarray, new: BagList) -> np.ndarray:
    """Gradient boosting on each column's mean, deviation and five quantiles."""
    levels = [0, 0.25, 0.5, 0.75, 1]
    rows = np.array(
        [np.r_[b.mean(axis=0), b.std(axis=0), np.quantile(b, levels, axis=0).ravel()] for b in bags + new]
    )
    booster = GradientBoostingRegressor(learning_rate=0.05, subsample=0.7, random_state=0)
    return booster.fit(rows[: len(y)], y).predict(rows[len(y) :])


def _embeddings(bags: BagList, new: BagList) -> list[np.ndarray]:
    """Random Fourier features of Gaussian kernels at three multiples of the median distance."""
    rng = np.random.default_rng(0)
    scaler = StandardScaler().fit(pooled := np.concatenate(bags))
    median = np.median(pdist(scaler.transform(rng.choice(pooled, 300))))
    frequencies = rng.standard_normal((pooled.shape[1], FEATURES)) / median
    phases = rng.uniform(0, 2 * np.pi, FEATURES).astype(np.float32)
    angles = [((bag - scaler.mean_) / scaler.scale_ @ frequencies).astype(np.float32) for bag in bags + new]
    return [np.array([np.cos(k * a + phases).mean(axis=0) for a in angles], float) for k in (0.5, 1, 2)]


def _best_kernel(grams: list[np.ndarray], y: np.ndarray) -> np.ndarray:
    """Kernel ridge regression with the Gram matrix and the penalty that do best under leave-one-out."""
    m, best = len(y), (np.inf, np.zeros(0))
    for gram in grams:
        values, vectors = np.linalg.eigh(gram[:m])
        for penalty in PENALTIES:
            inverse = 1 / (values + penalty * values.mean())
            alpha = vectors @ (inverse * ((y - y.mean()) @ vectors))
            error = np.mean((alpha / (vectors**2 @ inverse)) ** 2)
            best = min(best, (error, y.mean() + gram[m:] @ alpha), key=lambda pair: pair[0])
    return best[1]


def mean_embedding(bags: BagList, y: np.ndarray, new: BagList) -> np.ndarray:
    """Ridge regression on the mean embedding."""
    return _best_kernel([rows @ rows[: len(y)].T for rows in _embeddings(bags, new)], y)


def embedding_with_gaussian(bags: BagList, y: np.ndarray, new: BagList) -> np.ndarray:
    """A Gaussian kernel on the mean embedding."""
    squares = [cdist(rows, rows[: len(y)], "sqeuclidean") for rows in _embeddings(bags, new)]
    return _best_kernel([np.exp(-s / (k * np.median(s[: len(y)]))) for s in squares for k in (1, 4, 16)], y)


BASELINES: dict[str, Learner] = {
    "ridge on means": ridge_on_means,
    "boosting on summaries": boosting_on_summaries,
    "mean embedding": mean_embedding,
    "embedding + Gaussian": embedding_with_gaussian,
}
