import numpy as np
import pytest
from lemmata.numerics.distributions import DistributionRegressor, bags_from_frame
from lemmata.numerics.measures import Measure
from lemmata.theory.errors import InputError

LONG = {
    "plot": ["b", "a", "b", "c"],
    "x": [1.0, 2, 3, 5],
    "oak": [True, False, False, True],
    "age": [7, 8, 7, 9],
}


@pytest.fixture(params=["pandas", "polars"])
def frame(request):
    module = pytest.importorskip(request.param)
    return lambda **changes: module.DataFrame(LONG | changes)


def test_bags_come_in_order_of_first_appearance(frame):
    bags, y = bags_from_frame(frame(), "plot", "age")
    assert [np.asarray(bag, float).tolist() for bag in bags] == [[[1, 1], [3, 0]], [[2, 0]], [[5, 1]]]
    assert y.tolist() == [7, 8, 9]
    assert len(bags_from_frame(frame(), ["plot", "oak"])) == 4
    weighted = bags_from_frame(frame(w=[3, 1, 1, 2]), "plot", features=["x"], weight="w")
    assert weighted[0] == Measure([1.0, 3.0], [0.75, 0.25])


def test_columns_are_matched_by_name(frame):
    bags, y = bags_from_frame(frame(), "plot", "age")
    model = DistributionRegressor(ensemble=1).fit(bags, y)
    shuffled = bags_from_frame(frame(), "plot", features=["age", "oak", "x"])
    assert np.array_equal(model.predict(shuffled), model.predict(bags))
    with pytest.raises(InputError, match="lacks the column 'oak'"):
        model.predict([bag[["x"]] for bag in bags])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"age": [7, 8, 6, 9]}, "varies within bag 'b'"),
        ({"plot": ["b", None, "b", "c"]}, "row 1"),
        ({"x": list("pqrs")}, "column 'x'"),
    ],
)
def test_bad_frames(frame, changes, cause):
    with pytest.raises(InputError, match=cause):
        bags_from_frame(frame(**changes), "plot", "age")
