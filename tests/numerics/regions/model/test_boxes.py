import pickle

import numpy as np
import pandas as pd
import pytest
from lemmata.numerics.regions import Boxes, Gaussian, GaussianMixture, Sobolev
from lemmata.theory.errors import InputError
from scipy.stats import norm

BELL = GaussianMixture([[0.0]], 1.0)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Boxes([[0, 2]], [[1, 1]]), "box 0 has lo > hi in axis 1"),
        (lambda: Boxes([[0, np.nan]], [[1, 1]]), "lo has NaN"),
        (lambda: Boxes([[0, None]], [[1, 1]]), "lo has NaN or a missing value"),
        (lambda: Boxes([[0, 0]], [[1, 1, 1]]), "mismatched dimensions"),
        (lambda: Boxes([[0], [0, 1]], [[1], [1, 2]]), "rectangular"),
        (lambda: Boxes([[1j]], [[2]]), "complex"),
        (lambda: Boxes([[0]], [[1e200]]), "limit"),
        (lambda: Boxes([[0]], [[np.inf]]), "integrable weight"),
        (lambda: Boxes([[np.inf]], [[np.inf]], BELL), "wholly at infinity"),
        (lambda: Boxes([[0]], [[1]], -1.0), "positive"),
        (lambda: Boxes([[0, 0]], [[1, 1]], BELL), "mismatched dimensions"),
        (lambda: Boxes([[0]], [[1]]) + Boxes([[0]], [[1]], BELL), "same weight"),
        (lambda: Boxes([[0]], [[1]]) + Boxes([[0, 0]], [[1, 1]]), "mismatched dimensions"),
        (lambda: Boxes([[0], [3]], [[1], [3]]).union(), "flat in equally many"),
        (lambda: GaussianMixture([[0.0]], 0.0), "positive"),
        (lambda: GaussianMixture([[0.0]], 1.0, -1.0), "at least 0"),
        (lambda: GaussianMixture([[0.0], [1.0]], [1, 2, 3]), "mismatched dimensions"),
    ],
)
def test_bad_regions_are_refused(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_boxes_keep_their_own_copy_and_pickle():
    lo = np.zeros((1, 1))
    boxes = Boxes(lo, lo + 1, BELL)
    lo += 5
    assert pickle.loads(pickle.dumps(boxes)).mass == pytest.approx([np.sqrt(2 * np.pi) * (norm.cdf(1) - 0.5)])


def test_an_infinite_side_is_integrated_and_a_point_takes_the_weights_value():
    boxes = Boxes([[1], [-np.inf], [2]], [[np.inf], [np.inf], [2]], BELL)
    assert boxes.mass == pytest.approx(np.sqrt(2 * np.pi) * np.array([norm.sf(1), 1, norm.pdf(2)]), rel=1e-14)


def test_a_normalised_region_has_mass_one_even_where_the_weight_underflows():
    weight = GaussianMixture([[0.0], [1.0]], [1.0, 0.5])
    boxes = Boxes([[100], [0], [3]], [[np.inf], [1], [3]], weight, normalise=True)
    assert boxes.mass == pytest.approx([1, 1, 1])
    assert Gaussian(1.0).beta(boxes, [[100.0]])[0, 0] == pytest.approx(1 - 1e-4, abs=1e-7)


@pytest.mark.parametrize("seed", range(5))
def test_a_union_is_the_mean_of_the_unit_cells_that_it_covers(seed):
    random = np.random.default_rng(seed)
    lo = random.integers(0, 3, (5, 3))
    hi = lo + random.integers(1, 3, (5, 3))
    cells = np.indices((4, 4, 4)).reshape(3, -1).T
    cells = cells[((cells[:, None] >= lo) & (cells[:, None] < hi)).all(axis=2).any(axis=1)]
    union, kernel = Boxes(lo, hi).union(), Gaussian(1.3)
    assert (union.hi - union.lo).prod(axis=1).sum() == len(cells)
    assert kernel.gram(union)[0, 0] == pytest.approx(kernel.gram(Boxes(cells, cells + 1)).mean(), rel=1e-13)


def test_a_union_absorbs_repeats_and_points_inside_it():
    assert Boxes([[0.5], [0], [0]], [[0.5], [1], [1]]).union().lo.tolist() == [[0]]
    assert Boxes.points([[1], [2], [1]]).union().atoms.mass.tolist() == [0.5, 0.5]


def test_indexing_follows_regions_and_not_pieces():
    boxes = Boxes.points([[9]]) + Boxes([[0], [2]], [[1], [5]]).union() + Boxes([[6]], [[7]])
    order, kernel = [2, 1, 1, 0], Sobolev(2)
    assert kernel.gram(boxes[order]) == pytest.approx(kernel.gram(boxes)[np.ix_(order, order)], rel=1e-14)
    assert [len(region.lo) for region in boxes] == [1, 2, 1]


def test_corners_in_data_frames_are_matched_by_name():
    boxes = Boxes(pd.DataFrame({"a": [0], "b": [1]}), pd.DataFrame({"b": [5], "a": [2]}))
    assert boxes.hi.tolist() == [[2, 5]]


def test_a_masked_value_is_missing():
    with pytest.raises(InputError, match=r"missing value at index \[1, 0\]"):
        Boxes.points(np.ma.array([[1.0], [2.0]], mask=[[0], [1]]))
