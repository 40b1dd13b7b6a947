import pickle

import numpy as np
import pytest
from lemmata.numerics.distributions import DistributionRegressor, bags_from_frame
from lemmata.numerics.distributions.training.frames import read_named_bags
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


def test_columns_are_matched_by_name_in_any_collection_of_bags():
    pd = pytest.importorskip("pandas")
    long = pd.DataFrame({"bag": [0, 0], "b": [10.0, 20.0], "a": [1.0, 2.0], "w": [1, 3]})
    frame = long[["b", "a"]]
    for X in (iter([frame]), {0: frame}.values(), bags_from_frame(long, "bag", weight="w")):
        assert read_named_bags(X, ["a", "b"])[0].points.tolist() == [[1, 10], [2, 20]]
    weighted = pickle.loads(pickle.dumps(bags_from_frame(long, "bag", weight="w")))
    bags, names = read_named_bags(weighted)
    assert (names, bags.weights.tolist()) == (["b", "a"], [0.25, 0.75])
    with pytest.raises(InputError, match="bags_from_frame"):
        read_named_bags(long.groupby("bag"))
