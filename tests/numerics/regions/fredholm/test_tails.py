"""The a-priori bounds on what polynomials miss, against the eigenvalues that they bound."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from lemmata.numerics.regions import Boxes, Gaussian, Sobolev
from lemmata.numerics.regions.fredholm.space.cells import first_layout
from lemmata.numerics.regions.fredholm.space.galerkin import Galerkin, corner
from lemmata.numerics.regions.fredholm.space.tables import pair_table
from lemmata.numerics.regions.fredholm.space.tails import Reach, Tails
from lemmata.numerics.regions.solution import read_problem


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
    for bound, first, second in zip(Tails.of(np.array(width), shape, lengths).total, *tables, strict=True):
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
    layout = first_layout(read_problem(boxes, [1] * 6, kernel, 1, "quadratic"), 1e-20)
    finer = replace(
        layout, cells=[replace(c, shape=tuple(4 * n if n > 1 else 1 for n in c.shape)) for c in layout.cells]
    )
    galerkin, fine = Galerkin(layout, kernel, 1e-15), Galerkin(finer, kernel, 1e-15)
    rng = np.random.default_rng(0)
    for source, decay in product(range(6), (0.05, 1.0)):
        parts, padded = layout.split(np.zeros(layout.size)), finer.split(np.zeros(finer.size))
        parts[source][:] = rng.normal(size=parts[source].shape) * decay ** np.indices(
            parts[source].shape
        ).sum(axis=0)
        padded[source][corner(parts[source].shape)] = parts[source]
        reach = Reach.of(layout, galerkin.lengths, galerkin.weights)
        for cell, image, bound in zip(
            layout.cells, fine.times(padded), reach.from_all[:, source], strict=False
        ):
            image[corner(cell.shape)] = 0
            assert np.linalg.norm(image) <= bound * np.linalg.norm(parts[source]) + 1e-13 * galerkin.peak
