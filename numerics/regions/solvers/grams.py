"""The linear algebra of Newton's steps on a Gram matrix."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
import scipy

from ...inputs import Floats, Indices
from ..blocks import CHUNK, blocks

EPSILON = float(np.finfo(float).eps)

Solver = Callable[[np.ndarray], np.ndarray]


class Gram(Protocol):
    """What Newton's method needs of a positive semidefinite matrix K."""

    @property
    def diagonal(self) -> Floats: ...

    def times(self, alpha: Floats) -> Floats: ...

    def solve(self, lam: float, curvature: Floats, right: Floats) -> Floats:
        """The x with (lam I + diag(curvature) K) x = right."""
        ...


def rounding(gram: Gram, alpha: Floats) -> Floats:
    """About the most that rounding changes each entry of K alpha."""
    root = np.sqrt(gram.diagonal)
    return 2 * EPSILON * root * (root @ np.abs(alpha))


@dataclass(frozen=True, eq=False)
class DenseGram:
    """A symmetric matrix. It keeps its last factorisation, since a quadratic loss needs only one."""

    matrix: Floats
    _last: dict[tuple[float, bytes], Solver] = field(default_factory=dict, init=False, repr=False)

    @property
    def diagonal(self) -> Floats:
        return self.matrix.diagonal()

    def times(self, alpha: Floats) -> Floats:
        return self.matrix @ alpha

    def block(self, chosen: np.ndarray) -> Floats:
        """A copy of the rows and columns that a mask chooses."""
        index = np.flatnonzero(chosen)
        return self.matrix.take(index[:, None] * len(chosen) + index)

    def solve(self, lam: float, curvature: Floats, right: Floats) -> Floats:
        curved = curvature * self.diagonal > EPSILON * lam
        x = np.where(curved, 0, right / lam)
        if curved.any():
            root, key = np.sqrt(curvature[curved]), (lam, curvature.tobytes())
            if key not in self._last:
                self._last.clear()
                self._last[key] = _scaled_solver(
                    self.matrix if curved.all() else self.block(curved), root, lam
                )
            rest = 0 if curved.all() else self.times(x)[curved]
            x[curved] = root * self._last[key](right[curved] / root - root * rest)
        return x


def _scaled_solver(matrix: Floats, root: Floats, lam: float) -> Solver:
    """Solves with lam I + diag(root) matrix diag(root): in single precision and refined, if that is safe."""
    scale = root / np.sqrt(lam)
    single = len(root) >= 500 and len(root) * (scale**2 * matrix.diagonal()).max() <= 1e5
    system = np.empty(matrix.shape, np.float32 if single else np.float64)
    for rows in blocks(len(root), 2 * CHUNK // len(root)):  # a large factorisation reads one triangle
        part = matrix[rows, rows.start :] * scale[rows.start :]
        part *= scale[rows, None]
        # The addend keeps the factor clear of subnormal numbers, which are slow.
        np.add(part, 1e-12 if single else 1e-100, out=system[rows, rows.start :])
    rough = positive_solver(system, 1.0)

    def solve(right: Floats) -> Floats:
        x, left = np.zeros(len(right)), right / lam
        for _ in range(8):
            size = np.abs(left).max() or 1.0
            step = size * rough((left / size).astype(np.float32)).astype(np.float64)
            x += step
            if np.abs(step).max() <= 1e-5 * np.abs(x).max():
                break
            left = right / lam - x - scale * (matrix @ (scale * x))
        return x

    return solve if single else lambda right: rough(right) / lam


def positive_solver(matrix: np.ndarray, shift: float) -> Solver:
    """Solves with matrix + shift I, overwriting it. The shift is raised above the matrix's own rounding."""
    diagonal = np.einsum("ii->i", matrix)
    diagonal += np.maximum(shift, 16 * len(matrix) * np.finfo(matrix.dtype).eps * diagonal)
    if len(matrix) < 64:  # spares small inputs a slow import
        return lambda right: np.linalg.solve(matrix, right)
    cholesky: Any = scipy.linalg.get_lapack_funcs("potrf", [matrix])
    triangular: Any = scipy.linalg.get_blas_funcs("trsv", [matrix])
    factor, failed = cholesky(matrix.T, lower=True, clean=False, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError("a Gram matrix is not positive semidefinite")
    return lambda right: triangular(factor, triangular(factor, right, lower=True), lower=True, trans=1)


def pivoted_cholesky(matrix: Floats, tol: float = -1) -> tuple[Floats, Indices]:
    """A root R with R R' = matrix but for a diagonal below ``tol``, and the rows that make R triangular."""
    factorise: Any = scipy.linalg.get_lapack_funcs("pstrf", [matrix])
    factor, order, rank, _ = factorise(matrix, tol=tol, lower=True)
    return np.tril(factor)[np.argsort(order), :rank], order[:rank] - 1
