import pickle

import numpy as np
import pytest
from lemmata.numerics.distributions import DistributionRegressor, HypothesisSpace
from lemmata.numerics.distributions.training.evidence import Labels
from lemmata.numerics.distributions.training.layers import DenseModel
from lemmata.numerics.distributions.training.scaling import Scaling
from lemmata.numerics.distributions.training.splines import spline_models
from lemmata.numerics.distributions.training.tiles import Tiles
from lemmata.numerics.measures import Measure, read_bags
from lemmata.theory.errors import InputError
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

KINDS = [{"type": kind, "tied": tied} for kind in ((1, 2), (2, 3)) for tied in (False, True)]
every_kind = pytest.mark.parametrize("kind", KINDS, ids=str)


def task(m, seed):
    """The label is a bag's deviation along the first axis, of which its mean says nothing."""
    rng = np.random.default_rng(seed)
    bags = [rng.normal(0, [rng.uniform(0.5, 2), 1], (rng.integers(30, 70), 2)) for _ in range(m)]
    return bags, np.array([bag[:, 0].std() for bag in bags])


BAGS, Y = task(60, 0)
NEW, TRUTH = task(40, 1)


def small(**settings):
    return DistributionRegressor(**{"ensemble": 2, "max_iter": 12} | settings)


@every_kind
def test_learns_a_spread_and_exports_what_it_predicts(kind):
    model = small(**kind).fit(BAGS, Y)
    assert model.score(NEW, TRUTH) > 0.95
    assert model.network_.type == kind["type"]
    assert model.network_(NEW) == pytest.approx(model.predict(NEW), abs=1e-8)
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict(NEW), model.predict(NEW))
    assert np.array_equal(clone(model).set_params(n_jobs=2).fit(BAGS, Y).predict(NEW), model.predict(NEW))
    assert np.linalg.norm(model.scaling_(BAGS).points, axis=1).max() == pytest.approx(1)


@every_kind
def test_the_jacobian_and_the_network_agree_with_the_model(kind):
    rng, bags = np.random.default_rng(0), read_bags(BAGS)
    scaling = Scaling.of(bags)
    tiles, widths = Tiles.of(bags, scaling), (27, 9, 9)[-kind["type"][1] :]
    labels = Labels((Y - Y.mean()) / Y.std(), np.ones(len(Y)))
    if kind["tied"]:
        model = spline_models(tiles, widths, rng, labels, scaling, quadratic=False, near=False)[-1]
    else:
        model = DenseModel(tiles, widths, rng, anchored=True)
    at = [block.start + 0.1 * rng.standard_normal(block.start.shape) for block in model.blocks]
    move = [2e-4 * rng.standard_normal(block.shape) for block in at]
    output, jacobian = model(at)
    change = model([*map(np.add, at, move)])[0] - model([*map(np.subtract, at, move)])[0]
    linear = 2 * jacobian() @ np.concatenate([block.ravel() for block in move])
    assert np.median(np.abs(change - linear)) < 0.01 * np.median(np.abs(change))
    standard = [scaling.standard(bag) for bag in BAGS]
    assert model.network(at, 3.0, 2.0)(standard) == pytest.approx(3 + 2 * output, abs=1e-4)


@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize("R", [1, 100])
def test_constrained_networks_lie_in_the_hypothesis_space(tied, R):
    model = small(type=(2, 3), tied=tied, N=2, q=2, R=R, ensemble=1).fit(BAGS, Y)
    assert model.networks_[0] in HypothesisSpace(d=2, q=2, N=2, R=R, tied=tied)
    assert model.score(NEW, TRUTH) > 0.85


@pytest.mark.parametrize("tied", [False, True])
def test_constraints_and_truncation_of_the_shallow_type(tied):
    model = small(tied=tied, N=2, R=1, M=1.5, ensemble=1).fit(BAGS, Y)
    F, b, c = model.networks_[0].layers()
    assert max(np.abs(matrix).sum(axis=1).max() for matrix in F) <= 4
    assert np.abs(np.concatenate(b)).max() <= 1 and np.abs(c).max() <= 2
    assert model.predict(NEW).max() == 1.5
    assert model.predict(NEW) == pytest.approx(np.minimum(TRUTH, 1.5), abs=0.3)


@every_kind
def test_degenerate_data(kind):
    assert small(**kind).fit(BAGS, np.full(60, 7.0)).predict(NEW) == pytest.approx(7)
    assert small(**kind).fit(BAGS[:1], [3]).predict(NEW) == pytest.approx(3)
    assert small(**kind).fit([np.ones((3, 2))] * 4, [1, 2, 3, 4]).predict(NEW) == pytest.approx(2.5, abs=1e-3)
    assert np.abs(small(**kind).fit(BAGS[:3], Y[:3]).predict(NEW) - TRUTH).mean() < 1
    x = np.c_[np.linspace(-1, 1, 40), np.full(40, 0.1)]
    model = small(**kind).fit(x[:, None], 5 * x[:, 0])
    assert model.predict([[[0.5, 0.1]], [[0.5, 9]], [[1.2, 0.1]]]) == pytest.approx([2.5, 2.5, 6], abs=0.3)
    assert np.abs(model.predict([[[1e200, -1e200]]])) < 30


def test_units_do_not_matter():
    def moved(bags):
        return [bag * [1e-200, 1e6] + [0, 1e9] for bag in bags]

    assert small().fit(moved(BAGS), Y * 1e200).predict(moved(NEW)) / 1e200 == pytest.approx(TRUTH, abs=0.15)


def test_weights_of_points_and_of_bags():
    rng = np.random.default_rng(0)
    shares = rng.random(40)
    measures = [Measure([0.0, 1.0], [1 - p, p]) for p in shares]
    wrong = np.arange(40) < 5
    model = small().fit(measures, shares + 100 * wrong, sample_weight=~wrong)
    assert model.predict([[0, 0, 0, 1], Measure([0, 1], ["1/4", "3/4"])]) == pytest.approx(
        [0.25, 0.75], abs=0.01
    )


def test_heavy_tails_are_fenced_off():
    rng = np.random.default_rng(0)
    y = rng.normal(size=100)
    bags = y[:, None, None] + rng.standard_cauchy((100, 200, 1))
    assert small().fit(bags[:70], y[:70]).score(bags[70:], y[70:]) > 0.9


@pytest.mark.parametrize("n", [1000, 8000])
def test_an_outlier_does_not_hide_a_rare_event(n):
    rng = np.random.default_rng(0)
    y = rng.integers(0, 16, 60)
    bags = (np.arange(n) < y[:, None])[:, :, None].astype(float)
    bags[0, -1] = 1e6
    assert small().fit(bags[:40], y[:40]).predict(bags[40:]) == pytest.approx(y[40:], abs=0.5)


def test_bags_of_weight_zero_play_no_part():
    junk = [bag + 1e6 for bag in NEW[:10]]
    model = small().fit([*junk, *BAGS], np.r_[TRUTH[:10], Y], sample_weight=np.arange(70) >= 10)
    assert np.array_equal(model.predict(NEW), small().fit(BAGS, Y).predict(NEW))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    "Q", [lambda a, b: a * b, lambda a, b: a**2 - b**2, lambda a, b: a**2 + b**2 - 0.75, np.add]
)
def test_one_tied_network_learns_an_even_function(Q, seed):
    rng = np.random.default_rng(seed)
    bags = rng.uniform(-1, 1, (400, 1, 2)) + rng.normal(0, 0.2, (400, 8, 2))
    y = np.abs(Q(*bags.T).mean(axis=0))
    noisy = y + rng.normal(0, 0.3 * y.std(), 400)
    model = DistributionRegressor((2, 3), tied=True, ensemble=1, random_state=seed)
    assert model.fit(bags[:200], noisy[:200]).score(bags[200:], y[200:]) > 0.9


def test_model_selection():
    pipeline = make_pipeline(FunctionTransformer(lambda bags: [bag[:, :1] for bag in bags]), small())
    assert cross_val_score(pipeline, BAGS, Y, cv=2).min() > 0.9
    assert GridSearchCV(small(), {"M": [0.1, None]}, cv=2).fit(BAGS, Y).best_params_ == {"M": None}


def test_progress_goes_to_standard_error_on_request(capsys):
    small().fit(BAGS, Y)
    assert capsys.readouterr() == ("", "")
    small(verbose=True).fit(BAGS, Y)
    assert [bool(text) for text in capsys.readouterr()] == [False, True]


def test_the_torch_module_clips_and_truncates_too():
    torch = pytest.importorskip("torch")
    model, bags = small(M=1.8).fit(BAGS, Y), [*NEW, np.array([[0.0, 1e3]])]
    for inputs in (bags, [*map(torch.tensor, bags)]):
        assert model.to_torch()(inputs).detach().numpy() == pytest.approx(model.predict(bags))


@pytest.mark.parametrize(
    "settings",
    [
        {"type": (1, 3)},
        {"N": 0},
        {"R": -1},
        {"M": 0},
        {"widths": (9,)},
        {"widths": (9, 9), "tied": True},
        {"ensemble": 0},
    ],
)
def test_bad_settings(settings):
    with pytest.raises(InputError):
        small(**settings).fit(BAGS, Y)


@pytest.mark.parametrize(
    ("bags", "y", "cause"),
    [
        ([], [], "no bags"),
        (BAGS, Y[1:], "one number for each"),
        (BAGS[:2], [1, np.nan], r"index \[1\]"),
        (BAGS[:2], ["a", "b"], "real numbers"),
        ([BAGS[0], np.empty((0, 2))], [1, 2], "bag 1"),
        ([BAGS[0], np.ones((2, 3))], [1, 2], "dimension"),
        ([BAGS[0], np.full((2, 2), np.nan)], [1, 2], "bag 1"),
        ([BAGS[0], np.ma.masked_less(BAGS[1], 0)], [1, 2], "masked"),
        (np.ones((2, 3)), [1, 2], "not a table"),
    ],
)
def test_bad_data(bags, y, cause):
    with pytest.raises(InputError, match=cause):
        small().fit(bags, y)


def test_prediction_needs_a_fit_of_the_same_dimension():
    with pytest.raises(NotFittedError):
        small().predict(NEW)
    with pytest.raises(InputError, match="dimension"):
        small().fit(BAGS, Y).predict([np.ones((4, 3))])
