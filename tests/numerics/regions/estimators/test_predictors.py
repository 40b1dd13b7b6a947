import pickle

import numpy as np
import pandas as pd
import pytest
from lemmata.numerics.regions import (
    Gaussian,
    RegionClassifier,
    RegionRegressor,
    RuleWarning,
    Sobolev,
)
from lemmata.numerics.regions.estimators import learning
from lemmata.numerics.regions.estimators.input_space import coverage, cut_cells, fit_space
from lemmata.numerics.regions.estimators.rules import Columns, read_rules
from lemmata.numerics.regions.model.losses import convex_loss
from lemmata.theory.errors import InputError
from numpy.testing import assert_allclose
from scipy.stats import norm
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

RULES = [("bmi >= 30 and glucose >= 126", "ill"), ("bmi <= 27 and glucose <= 110", "well")]


def patients(n, seed=0):
    random = np.random.default_rng(seed)
    z = random.normal(size=(n, 4))
    frame = pd.DataFrame(z * [6, 30, 10, 1] + [29, 118, 40, 0], columns=["bmi", "glucose", "age", "noise"])
    return frame, np.where(z[:, 0] + z[:, 1] + random.normal(size=n) / 2 > 0, "ill", "well")


@pytest.mark.parametrize("estimator", [RegionClassifier(), RegionRegressor()], ids=repr)
def test_scikit_learns_own_checks(estimator):
    check_estimator(estimator, on_skip=None)


def test_rules_beat_the_points_alone():
    test, gains = patients(500, 99), []
    for seed in range(10):
        train = patients(8, seed)
        peer = make_pipeline(StandardScaler(), SVC()).fit(*train)
        gains.append(RegionClassifier(RULES).fit(*train).score(*test) - peer.score(*test))
    assert np.mean(gains) > 0.1


def test_pipeline_grid_search_and_pickle():
    frame, y = patients(60)
    frame.iloc[3, 0] = np.nan
    with pytest.raises(ValueError, match="NaN"):
        RegionClassifier(RULES).fit(frame, y)
    pipeline = make_pipeline(SimpleImputer(), RegionClassifier(RULES)).set_output(transform="pandas")
    search = GridSearchCV(pipeline, {"regionclassifier__rule_weight": [0, 3]}, cv=3).fit(frame, y)
    assert search.best_score_ > 0.75
    assert_allclose(pickle.loads(pickle.dumps(search)).predict_proba(frame), search.predict_proba(frame))
    frame = frame.dropna()
    assert cross_val_score(RegionRegressor([("bmi < 15", 13)]), frame, frame["bmi"], cv=3).min() > 0.9


def test_an_upstream_scaler_is_reported():
    pipeline = make_pipeline(StandardScaler(), RegionClassifier(RULES))
    with pytest.raises(InputError, match="set_output"):
        pipeline.fit(*patients(40))
    with pytest.warns(RuleWarning, match="bmi >= 30.*bmi <= 27"):
        pipeline.set_output(transform="pandas").fit(*patients(40))
    assert [report.far for report in pipeline[-1].rule_report()] == [True, True]


def test_units_offsets_and_names_do_not_matter():
    frame, y = patients(30)
    moved = frame.to_numpy() * [1e-3, 1, 1e9, 1] + [0, 1e6, 0, 0]
    rules = [("x0 >= 0.03 and x1 >= 1000126", "ill"), ("x0 <= 0.027 and x1 <= 1000110", "well")]
    values = RegionClassifier(RULES).fit(frame, y).decision_function(frame)
    assert_allclose(RegionClassifier(rules).fit(moved, y).decision_function(moved), values, atol=1e-8)
    named = RegionClassifier(RULES, feature_names=list(frame)).fit(frame.to_numpy(), y)
    assert_allclose(named.decision_function(frame.to_numpy()), values, atol=1e-10)


@pytest.mark.parametrize("ranges", [None, {"bmi": (15, 45), "glucose": (60, 180)}])
def test_rules_alone(ranges):
    frame, y = patients(300)
    model = RegionClassifier(RULES, ranges=ranges).fit(None, None)
    assert model.score(frame[frame.columns[::-1]], y) > 0.8
    assert [report.misfit for report in model.rule_report()] == [0, 0]
    with pytest.raises(InputError, match="feature_names"):
        model.predict(frame.to_numpy())
    for unlabelled in ((frame,), (frame[:0], [])):
        assert RegionClassifier(RULES, ranges=ranges).fit(*unlabelled).score(frame, y) > 0.8


def test_rules_alone_on_arrays():
    model = RegionClassifier([("x1 > 0", 1), ("x1 <= 0", 0)]).fit()
    assert model.predict([[5, -1e9, 5], [5, 0, 5], [5, 1e-9, 5], [5, 1e9, 5]]).tolist() == [0, 0, 1, 1]


@pytest.mark.filterwarnings("ignore::lemmata.numerics.regions.RuleWarning")
@pytest.mark.parametrize("n", [100, 1500])
@pytest.mark.parametrize(
    ("rule", "inside"),
    [("x1 >= 5", [5.5, 9, 1e6]), ("6 <= x1 <= 14", [7, 10, 13]), ("x1 < -4 or x1 > 7", [-5, 8])],
)
def test_a_rule_holds_where_there_are_no_points(n, rule, inside):
    x = np.random.default_rng(0).normal(size=(n, 2)).clip(-2.5, 2.5)
    points = np.c_[np.zeros(len(inside)), inside]
    classifier = RegionClassifier([(rule, 2)]).fit(x, x[:, 0] > 1)
    assert classifier.classes_.tolist() == [0, 1, 2]
    assert (classifier.predict(points) == 2).all()
    assert classifier.score(x, (x[:, 0] > 1).astype(int)) > 0.95
    assert_allclose(RegionRegressor([(rule, 4.0)]).fit(x, np.sin(x[:, 0])).predict(points), 4, atol=0.8)


def test_enough_points_overrule_a_wrong_rule_and_the_report_says_so():
    frame, y = patients(400)
    (report,) = RegionClassifier([("bmi >= 30 and glucose >= 126", "well")]).fit(frame, y).rule_report()
    covered = (frame["bmi"] >= 30) & (frame["glucose"] >= 126)
    assert (report.points, report.data_misfit) == (covered.sum(), pytest.approx((y[covered] == "ill").mean()))
    assert report.misfit > 0.9
    (report,) = RegionClassifier([("bmi >= 30 and glucose >= 126", "well", 1e3)]).fit(frame, y).rule_report()
    assert report.misfit < 0.05


def test_equivalent_rules_give_one_function():
    x = np.c_[np.arange(20) % 2, np.linspace(-2, 2, 20)]

    def values(*conditions):
        model = RegionClassifier([(condition, 1) for condition in conditions], steps=0)
        return model.fit(x, x[:, 1] > 0).decision_function(x)

    for same in ("x0 != 0", "x0 > 0.5", "not x0 < 1"):
        assert_allclose(values(same), values("x0 == 1"), atol=1e-9)
    assert_allclose(values("x1 < -1 or x1 > 1"), values("x1 < -1", "x1 > 1"), atol=1e-9)


def test_a_cells_coverage_is_its_conditional_probability():
    columns = Columns(count=2)
    first, second = read_rules([("x0 > 0", 1), ("x0 > 1 or x1 > 1", 1)], columns)
    space = fit_space(np.array([[-1.0, -1.0], [1.0, 1.0]]), np.ones(2), [first, second], None, columns)
    cells = cut_cells([first], space)
    assert cells.share @ coverage(cells.boxes, [second])[0] == pytest.approx(
        1 - (1 - 2 * norm.sf(1)) * norm.cdf(1)
    )


@pytest.mark.parametrize(
    ("model", "tolerance"),
    [
        (RegionClassifier(RULES), 0.1),
        (RegionClassifier(RULES, lam=0.02), 0.05),
        (RegionClassifier(RULES, loss="hinge"), 0.1),
        (RegionClassifier(RULES, loss="squared_hinge"), 0.1),
        (RegionRegressor([("bmi > 40", 1.0)]), 0.01),
    ],
    ids=repr,
)
def test_the_low_rank_fit_is_near_the_exact_one(model, tolerance, monkeypatch):
    frame, y = patients(700)
    classes = isinstance(model, RegionClassifier)
    y, values = (y, model.decision_function) if classes else (np.tanh(frame["bmi"] / 6 - 5), model.predict)
    model.fit(frame, y)
    low = values(frame)
    monkeypatch.setattr(learning, "MOST_EXACT", 700)
    model.fit(frame, y)
    assert 0 < np.std(low - values(frame)) < tolerance * np.std(low)


def test_the_length_scale_and_the_noise_follow_the_evidence():
    random = np.random.default_rng(0)
    x = random.random((900, 2))
    board = (4 * x).astype(int).sum(axis=1) % 2
    assert RegionClassifier().fit(x[:500], board[:500]).score(x[500:], board[500:]) > 0.85
    wave = np.sin(40 * x[:, 0])
    model = RegionRegressor().fit(x[:200, :1], wave[:200] + 0.1 * random.normal(size=200))
    assert model.score(x[200:, :1], wave[200:]) > 0.98


def test_other_kernels_and_losses():
    frame, y = patients(40)
    for settings in (
        {"kernel": Sobolev(3, 2.0)},
        {"kernel": Gaussian(2.0, normalise=True)},
        {"loss": "exp(-y*f)"},
    ):
        assert RegionClassifier(RULES, **settings).fit(frame, y).score(*patients(200, 1)) > 0.8
    assert not hasattr(RegionClassifier(loss="hinge"), "predict_proba")


def test_one_class_of_points_and_a_rule_for_the_other():
    model = RegionClassifier([("x0 >= 3", "b")]).fit([[0], [1], [2]], ["a"] * 3)
    assert model.predict([[0.5], [4]]).tolist() == ["a", "b"]
    assert RegionClassifier([("x0 >= 3", "b")]).fit([[0]], ["a"]).predict([[0], [4]]).tolist() == ["a", "b"]


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (RegionClassifier([("bmi > 1", 1)]), "all text or all numbers"),
        (RegionClassifier([("BMI2 > 1", "ill")]), "did you mean 'bmi'|unknown column"),
        (RegionClassifier(lam=0), "lambda"),
        (RegionClassifier(rule_weight=-1), "rule_weight"),
        (RegionClassifier(kernel="rbf"), "Gaussian"),
        (RegionClassifier(kernel=Sobolev(2)), "k > d/2"),
        (RegionClassifier(ranges={"bmi": (3, 1)}), "low < high"),
        (RegionClassifier(feature_names=["a"]), "1 feature_names"),
        (RegionRegressor([("bmi > 1", "high")]), "rules' labels"),
        (RegionRegressor(loss="hinge"), "for classes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_settings_are_refused(model, message):
    frame, y = patients(12)
    with pytest.raises(InputError, match=message):
        model.fit(frame, y if isinstance(model, RegionClassifier) else frame["age"])


def test_there_must_be_something_to_learn():
    with pytest.raises(InputError, match="nothing to learn"):
        RegionClassifier([]).fit()
    with pytest.raises(InputError, match="only one class"):
        RegionClassifier([("a > 0", 1)]).fit()


@pytest.mark.parametrize(("rows", "value"), [(1, 99_999), (20, -9999), (3, 1e30)])
def test_gross_outliers_do_not_set_the_scale(rows, value):
    frame, y = patients(200)
    clean = fit_space(frame.to_numpy()[rows:], np.ones(200 - rows), [], None, Columns(count=4))
    frame.iloc[:rows, 1] = value
    space = fit_space(frame.to_numpy(), np.ones(200), [], None, Columns(count=4))
    assert (space.centre[1], space.spread[1]) == pytest.approx((clean.centre[1], clean.spread[1]))
    assert RegionClassifier(RULES).fit(frame, y).score(*patients(1000, 9)) > 0.85


def test_a_heavy_tail_is_no_outlier():
    x = np.random.default_rng(0).lognormal(0, 2, (500, 3))
    assert_allclose(fit_space(x, np.ones(500), [], None, Columns(count=3)).spread, x.std(axis=0))


def test_a_frame_is_read_by_name_whenever_the_columns_have_names():
    frame, y = patients(30)
    model = RegionClassifier(RULES, feature_names=list(frame)).fit(frame.to_numpy(), y)
    assert_allclose(model.decision_function(frame.iloc[:, ::-1]), model.decision_function(frame.to_numpy()))
    with pytest.raises(ValueError, match="same order"):
        model.fit(frame, y).predict(frame.iloc[:, ::-1])
    alone = RegionClassifier([("x1 > 0", 1), ("x[1] < 0", 0)]).fit()
    assert alone.predict(pd.DataFrame({"x1": [1, -1], "x2": [-1, 1]})).tolist() == [1, 0]
    assert alone.predict([[1, -1], [-1, 1]]).tolist() == [0, 1]
    mixed = RegionClassifier([("x1 > 0 and age > 50", 1), ("x1 < 0", 0)]).fit()
    assert mixed.predict(pd.DataFrame({"age": [60, 60], "x1": [1, -1]})).tolist() == [1, 0]


@pytest.mark.parametrize("edge", [0.7, 0.1, -36.6, 1234.567, 8.9e-7])
def test_single_precision_data_lies_on_a_rules_edge(edge):
    x = np.float32([[edge], [edge + abs(edge)]])
    assert RegionClassifier([(f"x0 == {edge}", 1)]).fit(x, [1, 0]).rule_report()[0].points == 1
    assert RegionClassifier([(f"x0 >= {edge}", 1), (f"x0 < {edge}", 0)]).fit().predict(x).tolist() == [1, 1]


def test_a_rules_label_that_is_spelt_differently_is_no_new_class():
    frame, y = patients(30)
    for labels, label, meant in (
        (y, "Ill ", "'ill'"),
        (1 * (y == "ill"), -1, "0"),
        (2 * (y == "ill") - 1, 0, "-1"),
    ):
        with pytest.raises(InputError, match=f"did you mean {meant}"):
            RegionClassifier([("bmi < 25", label)]).fit(frame, labels)
    with pytest.warns(RuleWarning, match="add the classes"):
        RegionClassifier([("bmi < 25", "wel")]).fit(frame, y)


def test_categories_are_refused_with_a_recipe_that_works():
    frame = patients(40)[0].assign(sex=["male", "female"] * 20)
    y = frame["sex"] == "male"
    with pytest.raises(InputError, match=r"'sex' does not hold numbers.*get_dummies"):
        RegionClassifier().fit(frame, y)
    frame = pd.get_dummies(frame)
    assert RegionClassifier([("sex_male", True), ("not sex_male", False)]).fit(frame).score(frame, y) == 1


def test_repeated_inputs_give_the_noise_that_near_ones_do():
    random = np.random.default_rng(0)
    x = np.repeat(np.linspace(0, 1, 15), 40)[:, None]
    y = np.round(3 * x[:, 0] + random.normal(size=600))
    same, near = (
        RegionRegressor(kernel=Gaussian()).fit(inputs, y)
        for inputs in (x, x + 1e-9 * random.random((600, 1)))
    )
    assert same.lam_ == pytest.approx(near.lam_, rel=0.35)


def test_many_points_show_detail_that_a_sample_does_not():
    random = np.random.default_rng(0)
    x = random.normal(size=(4000, 4))
    truth = 3 * x[:, 0] + np.abs(x[:, 1])
    y = truth + random.normal(size=4000) / 2
    chosen, wide = (
        RegionRegressor(kernel=kernel).fit(x, y).predict(x) - truth for kernel in (None, Gaussian(4))
    )
    assert np.mean(chosen**2) < 0.6 * np.mean(wide**2)


def test_the_unit_of_the_weights_does_not_change_a_large_regression():
    x = np.random.default_rng(0).normal(size=(700, 3))
    y = np.sin(x[:, 0]) + np.cos(999 * x[:, 1]) / 100
    fits = [RegionRegressor().fit(x, y, sample_weight=np.full(700, unit)).predict(x) for unit in (1, 2.0**20)]
    assert_allclose(*fits, atol=1e-6)


@pytest.mark.parametrize("loss", ["hinge", "squared_hinge", "abs(y - f)"])
@pytest.mark.parametrize("least", [-6, 0])
def test_weights_over_twelve_orders_give_the_fit_of_the_whole_matrix(loss, least, monkeypatch):
    random = np.random.default_rng(0)
    x, weights = random.normal(size=(650, 2)), 10 ** random.uniform(least, least + 12, 650)
    y = np.sin(2 * x[:, 0]) + x[:, 1] + 0.3 * random.normal(size=650)
    kind, y = (RegionRegressor, y) if "abs" in loss else (RegionClassifier, np.sign(y))
    model = kind(loss=loss, kernel=Gaussian(1.0), lam=weights.mean() / 1e3)

    def misfit():
        values = getattr(model.fit(x, y, sample_weight=weights), "decision_function", model.predict)(x)
        return np.average(convex_loss(loss).value(y, values), weights=weights)

    by_features = misfit()
    assert len(model._model.alpha) < 300
    monkeypatch.setattr(learning, "MOST_EXACT", 1000)
    assert by_features == pytest.approx(misfit(), abs=0.01)


def test_hard_margins_are_met_however_light_a_point_is():
    random = np.random.default_rng(0)
    x, y = random.normal(size=(650, 3)), random.choice([-1, 1], 650)
    model = RegionClassifier(loss="hinge", kernel=Gaussian(0.05))
    model.fit(x, y, sample_weight=10 ** random.uniform(3, 15, 650))
    assert (y * model.decision_function(x)).min() == pytest.approx(1, abs=1e-6)
