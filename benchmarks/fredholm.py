"""solve_risk beside chebfun, solve_bvp and Nystrom's method. None of the peers bounds its error."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial, reduce
from types import ModuleType
from typing import Any

import numpy as np
from lemmata.numerics.regions import Boxes, Gaussian, GaussianMixture, Sobolev, solve_average_risk, solve_risk
from scipy.integrate import solve_bvp
from scipy.linalg import solve

from .harness import Row, optional, peak_megabytes, seconds

PROBES = np.linspace(0, 1, 101)


def _exact(gain: float) -> np.ndarray:
    """The solution on [0, 1] of f + gain g * f = gain g * 1, where g = exp(-|x|) / 2."""
    rate = math.sqrt(1 + gain)
    bend = np.cosh(rate * (PROBES - 0.5)) / (math.cosh(rate / 2) + rate * math.sinh(rate / 2))
    return gain / (1 + gain) * (1 - bend)


def _chebfun(chebpy: ModuleType, gain: float, tol: float) -> np.ndarray:
    """Conjugate gradients, with the kernel split at its kink into two running integrals."""
    up, down = (chebpy.chebfun(lambda x, sign=sign: np.exp(sign * x), [0, 1]) for sign in (1, -1))

    def smooth(f: Any) -> Any:
        left, right = (up * f).cumsum(), (down * f).cumsum()
        return (down * left + up * (right(1.0) - right)) * (gain / 2)

    residual = direction = smooth(chebpy.chebfun(1.0, [0, 1]))
    f, size = 0 * residual, residual.dot(residual)
    while size > tol**2:
        image = direction + smooth(direction)
        step = size / direction.dot(image)
        f, residual = f + step * direction, residual - step * image
        size, before = residual.dot(residual), size
        direction = residual + size / before * direction
    return f(PROBES)


def _bvp(gain: float, tol: float) -> np.ndarray:
    return solve_bvp(
        lambda _, u: np.array([u[1], u[0] + gain * (u[0] - 1)]),
        lambda a, b: np.array([a[1] - a[0], b[1] + b[0]]),
        np.linspace(0, 1, 11),
        np.zeros((2, 11)),
        tol=tol,
        max_nodes=10**5,
    ).sol(PROBES)[0]


def _fastest(peer: Callable[[float], np.ndarray], truth: np.ndarray, accuracy: float) -> float:
    """The time at the loosest setting that is accurate enough, which the peer is told for free."""
    for tol in 10.0 ** -np.arange(5, 14):
        if np.abs(peer(tol) - truth).max() <= accuracy:
            return seconds(partial(peer, tol))
    return math.inf


def _four(d: int) -> tuple[Boxes, np.ndarray]:
    inner, outer = [1] + [0.1] * (d - 1), [-2] * d
    lo, hi = [[-1] * d, [0.5] + [-0.5] * (d - 1), inner, outer], [[0] * d, [2] + [1] * (d - 1), inner, outer]
    return Boxes(lo, hi), np.array([1.0, -1, 1, -1])


def _scattered(count: int, d: int) -> tuple[Boxes, np.ndarray]:
    """Boxes, and as many points."""
    rng = np.random.default_rng(count)
    centres, radii = rng.uniform(-3, 3, (2 * count, d)), rng.uniform(0.1, 0.8, (2 * count, d))
    radii[count:] = 0
    return Boxes(centres - radii, centres + radii), rng.choice([-1.0, 1.0], 2 * count)


def _nystrom(d: int, lam: float, count: int, x: np.ndarray) -> np.ndarray:
    (boxes, y), kernel = _four(d), Sobolev(2)
    unit, weights = np.polynomial.legendre.leggauss(count)
    grid = np.stack(np.meshgrid(*[(unit + 1) / 2] * d), axis=-1).reshape(-1, d)
    nodes = np.vstack([*(boxes.lo[i] + (boxes.hi[i] - boxes.lo[i]) * grid for i in (0, 1)), boxes.lo[2:]])
    masses = np.r_[np.tile(reduce(np.kron, [weights / 2] * d), 2), 1, 1]
    system = kernel.gram(nodes)
    system[np.diag_indices(len(nodes))] += lam / masses
    labels = np.repeat(y, [len(grid), len(grid), 1, 1])
    return kernel.gram(x, nodes) @ solve(system, labels, assume_a="pos", overwrite_a=True)


def _baseline() -> Iterator[Row]:
    chebpy = optional("chebpy")
    for gain in (10.0, 1000.0):

        def ours(gain: float = gain) -> np.ndarray:
            return solve_risk(Boxes([0], [1]), [1], Sobolev(1), 1 / gain, tol=1e-10)(PROBES)

        truth = _exact(gain)
        accuracy = f"bound 1e-10, error {np.abs(ours() - truth).max():.0e}"
        row = partial(
            Row, "solve_risk, d = 1", f"one box, lambda = {1 / gain:g}", seconds(ours), accuracy=accuracy
        )
        yield row("chebfun with CG", chebpy and _fastest(partial(_chebfun, chebpy, gain), truth, 1e-10))
        yield row("solve_bvp", _fastest(partial(_bvp, gain), truth, 1e-10))


def _four_items() -> Iterator[Row]:
    for d, lam, tol, counts in ((2, 0.02, 1e-6, (16, 24, 32, 40, 48)), (3, 0.01, 1e-5, (8, 11, 14))):
        x = np.vstack([np.random.default_rng(d).uniform(-1, 2, (40, d)), _four(d)[0].lo])

        def ours(d: int = d, lam: float = lam, tol: float = tol, x: np.ndarray = x) -> np.ndarray:
            return solve_risk(*_four(d), Sobolev(2), lam, tol=tol)(x)

        values, peer = ours(), math.inf
        for count in counts:
            if (gap := np.abs(_nystrom(d, lam, count, x) - values).max()) <= tol:
                peer = seconds(partial(_nystrom, d, lam, count, x))
                break
        accuracy = f"bound {tol:g}; Nystrom with {count} nodes an axis is {gap:.0e} away"
        yield Row(
            f"solve_risk, d = {d}",
            "four items",
            seconds(ours),
            "Nystrom",
            peer,
            peak_megabytes(ours),
            accuracy,
        )


def rows() -> Iterator[Row]:
    yield from _baseline()
    yield from _four_items()
    half = (
        Boxes([[0, -np.inf], [-np.inf, 0]], [[np.inf, np.inf], [0.5, 1]], GaussianMixture([[0, 0]])),
        [1, -1],
    )
    cases = [
        *(("four items", _four(d), Sobolev(2), loss) for d in (1, 2, 3) for loss in ("logistic", "hinge")),
        ("20 boxes, 20 points", _scattered(20, 1), Sobolev(2), "quadratic"),
        ("20 boxes, 20 points", _scattered(20, 1), Gaussian(0.3), "logistic"),
        ("20 boxes, 20 points", _scattered(20, 2), Sobolev(2), "quadratic"),
        ("20 boxes, 20 points", _scattered(20, 3), Gaussian(1.0), "quadratic"),
        ("two unbounded boxes", half, Sobolev(3), "quadratic"),
    ]
    for size, data, kernel, loss in cases:
        job = partial(solve_risk, *data, kernel, 0.02, loss)
        name = f"solve_risk, d = {data[0].dimension}, {type(kernel).__name__}, {loss}"
        yield Row(name, size, seconds(job), accuracy=f"bound {job().error_bound:.0e}")
    for d, counts in ((1, (10**5, 10**6)), (2, (10**5, 10**6)), (3, (10**4, 10**5))):
        solution = solve_risk(*_four(d), Sobolev(2), 0.02)
        for count in counts:
            job = partial(solution, np.random.default_rng(0).uniform(-3, 3, (count, d)))
            yield Row(
                f"its solution at points, d = {d}",
                f"{count} points",
                seconds(job),
                megabytes=peak_megabytes(job),
            )
    for count in (2, 20):
        solution = solve_average_risk(*_scattered(count, 2), Gaussian(1.0), 0.02)
        yield Row(
            "R at the minimiser of R_m, d = 2",
            f"{count} boxes, {count} points",
            seconds(lambda solution=solution: replace(solution).functional_risk),
        )
