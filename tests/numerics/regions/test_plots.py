import io

import numpy as np
import pytest
from lemmata.numerics.regions import (
    Boxes,
    GaussianMixture,
    Sobolev,
    plot_boundaries,
    plot_minimisers,
    solve_risk,
)
from lemmata.theory.errors import InputError


def boundary(axes):
    return np.vstack([path.vertices for path in axes.collections[1].get_paths()])


def test_a_box_bends_the_boundary():
    regions = Boxes([[-1, 0], [1, 0], [0, 2]], [[-1, 0], [1, 0], [1, 3]])
    alone, together = plot_boundaries(regions, [1, -1, 1]).axes
    assert np.abs(boundary(alone)[:, 0]).max() < 1e-6 < 1 < boundary(together)[:, 0].max()
    assert [len(alone.patches), len(together.patches)] == [0, 1]


def test_the_example_and_an_open_box_are_drawn():
    regions = Boxes([[-1, 0], [1, 0], [0, 2]], [[-1, 0], [1, 0], [np.inf, 3]], GaussianMixture([[0, 0]], 3))
    for figure, boxes in ((plot_boundaries(), 2), (plot_boundaries(regions, [1, -1, 1]), 1)):
        figure.savefig(io.BytesIO(), format="png", dpi=20)
        assert len(figure.axes[1].patches) == boxes


@pytest.mark.parametrize("weight", [1.0, 2.0])
def test_the_band_holds_the_difference_and_is_not_vast(weight):
    solution = solve_risk(
        Boxes([[-1], [0.5], [1]], [[0], [2], [1]], weight), [1, -1, 1], Sobolev(2, 1.5), 0.02
    )
    lower = plot_minimisers(solution).axes[1]
    largest, radius = np.abs(lower.lines[0].get_ydata()).max(), lower.patches[0].get_height() / 2
    assert largest <= radius < 5 * largest


def test_other_dimensions_are_refused():
    with pytest.raises(InputError, match="mismatched dimensions"):
        plot_boundaries(Boxes([[0]], [[1]]), [1])
