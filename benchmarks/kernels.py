"""Gram matrices between boxes, and the average risk's solver."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import pairwise, product

import numpy as np
from lemmata.numerics.regions import Boxes, Gaussian, GaussianMixture, Sobolev, solve_average_risk
from scipy.integrate import cubature
from scipy.special import erf
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from .harness import Row, optional, peak_megabytes, seconds


def rows() -> Iterator[Row]:
    for n, d, sigma in ((200, 8, 0.5), (2000, 8, 0.5), (1000, 8, 0.02), (2000, 1, 0.5), (1000, 20, 1.0)):
        yield from _gaussian(n, d, sigma)
    yield from _sobolev()
    for n, d in ((200, 8), (2000, 8), (1000, 2)):
        yield from _solver(n, d)
    boxes, x = _boxes(20, 3, 0), np.random.default_rng(1).random((10**6, 3))
    for kernel, count in ((Gaussian(0.5), 10**6), (Sobolev(2), 10**4)):
        job = partial(solve_average_risk(boxes, np.cos(np.arange(20)), kernel, 0.1), x[:count])
        size = f"{type(kernel).__name__}, 20 boxes, {count} points, d = 3"
        yield Row("a solution's values", size, seconds(job), megabytes=peak_megabytes(job))


def _boxes(n: int, d: int, seed: int, weight: GaussianMixture | float = 1.0) -> Boxes:
    random = np.random.default_rng(seed)
    centres, halves = random.random((n, d)), random.uniform(0.01, 0.2, (n, d))
    return Boxes(centres - halves, centres + halves, weight)


def _differ(ours: np.ndarray, theirs: np.ndarray) -> str:
    return f"they differ by {np.abs(ours - theirs).max() / np.abs(ours).max():.0e} of the largest value"


def _gaussian(n: int, d: int, sigma: float) -> Iterator[Row]:
    a, b, x = _boxes(n, d, 0), _boxes(n, d, 1), np.random.default_rng(2).random((n, d))
    kernel, size = Gaussian(sigma), f"{n} x {n}, d = {d}, sigma = {sigma}"
    for job, sides, name, peer in (
        ("box-box", (a, b), "the erf formula in NumPy", partial(_erf_formula, a, b, sigma)),
        (
            "box-point",
            (a, x),
            "emukit",
            optional("emukit.quadrature.kernels") and partial(_emukit, a, x, sigma),
        ),
        ("point-point", (a.lo, x), "scikit-learn", partial(rbf_kernel, a.lo, x, gamma=0.5 / sigma**2)),
    ):
        ours = partial(kernel.gram, *sides)
        peer_seconds, accuracy = (seconds(peer), _differ(ours(), peer())) if peer else (None, "")
        yield Row(
            f"Gaussian.gram, {job}", size, seconds(ours), name, peer_seconds, peak_megabytes(ours), accuracy
        )


def _erf_formula(a: Boxes, b: Boxes, sigma: float) -> np.ndarray:
    def twice_integrated(x: np.ndarray, y: np.ndarray) -> np.ndarray:
        z = np.subtract.outer(x, y)
        return math.sqrt(math.pi) * z * erf(z) + np.exp(-z * z)

    gram = np.ones((len(a), len(b)))
    for lo, hi, start, stop in np.stack([a.lo.T, a.hi.T, b.lo.T, b.hi.T], axis=1) / (math.sqrt(2) * sigma):
        total = twice_integrated(lo, stop) + twice_integrated(hi, start)
        total -= twice_integrated(lo, start) + twice_integrated(hi, stop)
        gram *= total / np.outer(2 * (hi - lo), stop - start)
    return gram


def _emukit(boxes: Boxes, x: np.ndarray, sigma: float) -> np.ndarray:
    from emukit.quadrature.interfaces import IRBF
    from emukit.quadrature.kernels import QuadratureRBFLebesgueMeasure
    from emukit.quadrature.measures import LebesgueMeasure

    rbf = type("RBF", (IRBF,), {"lengthscales": np.full(x.shape[1], sigma), "variance": 1.0})()
    bounds = (list(zip(lo, hi, strict=True)) for lo, hi in zip(boxes.lo, boxes.hi, strict=True))
    measures = (LebesgueMeasure.from_bounds(sides, normalized=True) for sides in bounds)
    return np.vstack([QuadratureRBFLebesgueMeasure(rbf, measure).qK(x) for measure in measures])


def _sobolev() -> Iterator[Row]:
    kernel = Sobolev(2)
    pair = Boxes([[0, 0, 0], [0.3, 0.4, 0.2]], [[0.5, 0.6, 0.4], [0.7, 0.9, 0.8]])
    each, accuracy = seconds(partial(_cubature, pair)), _differ(kernel.gram(pair)[0, 1], _cubature(pair))
    for n in (30, 300):
        job = partial(kernel.gram, _boxes(n, 3, 0), _boxes(n, 3, 1))
        peer = "scipy's cubature (one entry, scaled up)"
        yield Row("Sobolev.gram", f"{n} x {n}, d = 3", seconds(job), peer, each * n * n, accuracy=accuracy)
    for d, k, sigma in ((1, 1, 1.0), (20, 11, 1.0), (3, 40, 1.0), (3, 2, 100.0)):
        job = partial(Sobolev(k, sigma).gram, _boxes(300, d, 0))
        yield Row("Sobolev.gram", f"300 boxes, d = {d}, k = {k}, sigma = {sigma}", seconds(job))
    weight = GaussianMixture([[0.2] * 3, [0.7] * 3], 0.4)
    for weighted, n in ((Gaussian(0.5), 500), (kernel, 10)):
        job = partial(weighted.gram, _boxes(n, 3, 0, weight))
        yield Row(f"{type(weighted).__name__}.gram", f"{n} boxes under two Gaussians, d = 3", seconds(job))


def _cubature(pair: Boxes) -> np.ndarray:
    """K for d = 3, k = 2, as an integral over x - y, split at the kinks of its density and of g."""
    (lo, start), (hi, stop) = pair.lo, pair.hi

    def integrand(t: np.ndarray) -> np.ndarray:
        density = (np.minimum(hi, stop + t) - np.maximum(lo, start + t)) / ((hi - lo) * (stop - start))
        return density.prod(axis=1) * np.exp(-np.linalg.norm(t, axis=1)) / (8 * math.pi)

    kinks = np.transpose([lo - stop, lo - start, hi - stop, hi - start, 0 * lo])
    cells = product(*(pairwise(np.unique(axis)) for axis in kinks))
    return sum(cubature(integrand, *np.transpose(cell), rtol=1e-13, atol=1e-16).estimate for cell in cells)


def _solver(n: int, d: int) -> Iterator[Row]:
    boxes, kernel, lam = _boxes(n, d, 0), Gaussian(0.5), 0.1
    y = np.sign(boxes.lo[:, 0] + boxes.hi[:, 1] - 1 + 0.3 * np.random.default_rng(3).normal(size=n))
    for loss, peer in (
        ("quadratic", KernelRidge(alpha=lam, kernel="precomputed")),
        ("hinge", SVC(C=1 / lam, kernel="precomputed", tol=1e-9)),
        ("logistic", None),
        ("squared_hinge", None),
    ):
        ours = seconds(partial(solve_average_risk, boxes, y, kernel, lam, loss))
        name = None if peer is None else f"{type(peer).__name__} on our Gram matrix"
        theirs = None if peer is None else seconds(lambda peer=peer: peer.fit(kernel.gram(boxes), y))
        yield Row(f"solve_average_risk, {loss}", f"{n} boxes, d = {d}", ours, name, theirs)
