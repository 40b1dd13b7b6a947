"""The a-priori bounds on what polynomials miss, against the eigenvalues that they bound."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from lemmata.numerics.regions import Boxes, Gaussian, Sobolev
from lemmata.numerics.regions.fredholm.multi_d.cells import first_layout
from lemmata.numerics.regions.fredholm.multi_d.galerkin import Galerkin, corner, to_modes
from lemmata.numerics.regions.fredholm.multi_d.tables import pair_table
from lemmata.numerics.regions.fredholm.multi_d.truncation_bounds import (
    TruncationBounds,
    coupling,
    truncation_errors,
)
from lemmata.numerics.regions.solvers.solution import read_problem


@pytest.mark.parametrize(
    ("width", "shape"),
    [((1.0, 1.0), (6, 6)), ((3.0, 1e-6), (9, 1)), ((2.0, 0.0), (4, 1)), ((0.5, 2.0), (2, 7))],
)
def test_tails_bound_the_missed_block_within_a_modest_factor(width, shape):
    lengths, count = np.array([2.0, 0.7, 0.25, 0.1]), 24
    tables = [pair_table((0, w), count if w else 1, (0, w), count if w else 1, lengths) for w in width]
    missed = np.logical_or.outer(
        *(np.arange(table.shape[1]) >= p for table, p in zip(tables, shape, strict=True))
    ).ravel()
    for bound, first, second in zip(
        TruncationBounds.of(np.array(width), shape, lengths).total, *tables, strict=True
    ):
        largest = np.linalg.eigvalsh(np.kron(first, second)[np.ix_(missed, missed)])[-1]
        assert largest - 1e-15 <= bound <= 100 * largest + 1e-13


@pytest.mark.parametrize("other", [(0.0, 1.0), (0.3, 0.5), (0.9, 4.0), (1.0, 1.5), (0.5, 0.5 + 1e-9)])
def test_tables_against_plain_quadrature(other):
    nodes, weights = np.polynomial.legendre.leggauss(400)
    basis = np.polynomial.legendre.legvander(nodes, 6) * np.sqrt(2 * np.arange(7) + 1) * weights[:, None] / 2
    t, lengths = (nodes + 1) / 2, np.array([3.0, 0.2, 0.03])
    z = t[:, None] - (other[0] + (other[1] - other[0]) * t)
    expected = basis.T @ np.exp(-((z / lengths[:, None, None]) ** 2)) @ basis[:, :5]
    assert pair_table((0.0, 1.0), 7, other, 5, lengths) == pytest.approx(expected, abs=1e-13)
    assert pair_table((0.0, 1.0), 7, other, 5, lengths[:1]) == pytest.approx(expected[:1], abs=1e-13)


@pytest.mark.parametrize("kernel", [Sobolev(2, 1.0), Sobolev(2, 15.0), Sobolev(4, 6.0), Gaussian(0.1)])
def test_what_a_cell_misses_of_a_potential(kernel):
    """The boxes touch, overlap and nest; one is flat, and one a point."""
    boxes = Boxes(
        [[0, 0], [1, 0], [0.5, 0.5], [0.1, 0.1], [0.3, 0], [0.7, 0.2]],
        [[1, 1], [3, 1], [2, 2], [0.4, 0.3], [0.3, 2], [0.7, 0.2]],
    )
    galerkin, fine = coarse_and_fine(boxes, kernel)
    layout, rng = galerkin.layout, np.random.default_rng(0)
    for source, decay in product(range(6), (0.05, 1.0)):
        parts = layout.split(np.zeros(layout.size))
        parts[source][:] = rng.normal(size=parts[source].shape) * decay ** np.indices(
            parts[source].shape
        ).sum(axis=0)
        assert_missed_within_bounds(galerkin, fine, parts)


def roots(galerkin):
    return np.sqrt(
        [TruncationBounds.of(c.width, c.shape, galerkin.lengths).total for c in galerkin.layout.cells]
    )


def assert_missed_within_bounds(galerkin, fine, parts):
    layout, padded = galerkin.layout, fine.layout.split(np.zeros(fine.layout.size))
    for whole, part in zip(padded, parts, strict=True):
        whole[corner(part.shape)] = part
    bounds = truncation_errors(layout, parts, roots(galerkin), galerkin.lengths, galerkin.weights)
    for cell, image, bound in zip(layout.cells, fine.times(padded), bounds, strict=False):
        image[corner(cell.shape)] = 0
        assert np.linalg.norm(image) <= bound + 1e-13 * galerkin.peak
    return bounds


def coarse_and_fine(boxes, kernel):
    layout = first_layout(read_problem(boxes, [1] * len(boxes), kernel, 1, "quadratic"), 1e-20)
    cells = [replace(c, shape=tuple(4 * n if n > 1 else 1 for n in c.shape)) for c in layout.cells]
    return Galerkin(layout, kernel, 1e-15), Galerkin(replace(layout, cells=cells), kernel, 1e-15)


@pytest.mark.parametrize("kernel", [Sobolev(2, 1.0), Sobolev(2, 15.0), Gaussian(0.05)])
@pytest.mark.parametrize("size", [0.1, 3.0])
def test_densities_that_cancel_leave_little_to_miss(kernel, size):
    """One density on a box, and plus or minus the same on its halves."""
    boxes = Boxes(size * np.array([[0, 0], [0, 0], [0.25, 0]]), size * np.array([[1, 1], [0.25, 1], [1, 1]]))
    galerkin, fine = coarse_and_fine(boxes, kernel)
    whole, *halves = galerkin.layout.cells
    density = np.random.default_rng(0).normal(size=whole.shape)
    masses = np.concatenate([cell.inherited(whole, density).ravel() for cell in (whole, *halves)])
    density, *pieces = to_modes(galerkin.layout, masses)
    added, cancelled = (
        assert_missed_within_bounds(galerkin, fine, [sign * density, *pieces]) for sign in (1, -1)
    )
    assert (cancelled < 0.1 * added).all()


@pytest.mark.parametrize("kernel", [Sobolev(2, 1.0), Sobolev(3, 15.0), Gaussian(0.1)])
def test_coupling_bounds_the_blocks_between_what_cells_miss(kernel):
    boxes = Boxes([[0, 0], [1, 0], [0.1, 0.1], [1.2, 1.1]], [[1, 1], [3, 1], [1.1, 0.9], [2, 2]])
    galerkin, fine = coarse_and_fine(boxes, kernel)
    cells, matrix = galerkin.layout.cells, fine.coarse([(10, 10)] * 4).reshape(4, 100, 4, 100)
    high = (np.indices((10, 10)).max(axis=0) >= cells[0].shape[0]).ravel()
    blocks = np.linalg.norm(matrix[:, high][..., high], 2, axis=(1, 3))
    bounds = coupling(cells, roots(galerkin), galerkin.lengths, galerkin.weights)
    assert (blocks <= bounds + 1e-13 * galerkin.peak).all()
