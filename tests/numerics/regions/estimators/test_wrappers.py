"""Inside scikit-learn's wrappers a rule keeps its class, or the fit fails and says what to do."""

from functools import partial

import joblib
import numpy as np
import pytest
from lemmata.numerics.regions import RegionClassifier, RegionRegressor
from lemmata.theory.errors import InputError
from sklearn import ensemble, multiclass
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.pipeline import make_pipeline

pytestmark = pytest.mark.filterwarnings("ignore::lemmata.numerics.regions.RuleWarning")

X = np.linspace(0, 3, 24)[:, None]
KEEPING = {
    "pipeline": make_pipeline,
    "grid search": lambda model: GridSearchCV(model, {"lam": [1]}, cv=2),
    "AdaBoost": lambda model: ensemble.AdaBoostClassifier(model, n_estimators=1),
    "calibration": lambda model: CalibratedClassifierCV(model, cv=2),
}
RECODING = {
    "voting": lambda model: ensemble.VotingClassifier([("a", model)], voting="soft"),
    "nested": lambda model: ensemble.VotingClassifier([("a", make_pipeline(KEEPING["grid search"](model)))]),
    "bagging": lambda model: ensemble.BaggingClassifier(model, 2, random_state=0),
    "stacking": lambda model: ensemble.StackingClassifier([("a", model)], cv=2),
    "boosting": lambda model: ensemble.GradientBoostingClassifier(init=model, n_estimators=1),
    "one calibration": lambda model: CalibratedClassifierCV(model, cv=2, ensemble=False),
}


def case(classes):
    """The points' classes rise with x, and the rule alone says that the first one returns beyond 6."""
    return RegionClassifier([("x0 > 6", classes[0], 10)]), np.repeat(classes, 24 // len(classes))


@pytest.mark.parametrize(
    ("wrapper", "classes"),
    [
        *((name, classes) for name in KEEPING for classes in ([1, 2], [-1, 1], ["a", "b", "c"])),
        *((name, classes) for name in RECODING for classes in ([False, True], [0, 1, 2])),
    ],
)
def test_a_rule_keeps_its_class(wrapper, classes):
    model, y = case(classes)
    assert (KEEPING | RECODING)[wrapper](model).fit(X, y).predict([[8]]) == [classes[0]]


@pytest.mark.parametrize("classes", [[1, 2], [-1, 1], [1, 2, 3], ["a", "b"]], ids=str)
@pytest.mark.parametrize("wrapper", RECODING)
def test_a_rule_that_would_lose_its_class_is_refused(wrapper, classes):
    model, y = case(classes)
    with pytest.raises(InputError, match="Number the classes"):
        RECODING[wrapper](model).fit(X, y)


@pytest.mark.parametrize("wrapper", ["voting", "bagging", "stacking"])
def test_workers_do_not_hide_the_wrapper(wrapper):
    model, y = case([1, 2])
    with joblib.parallel_config("threading"), pytest.raises(InputError, match="Number the classes"):
        RECODING[wrapper](model).set_params(n_jobs=2).fit(X, y)


def test_cross_val_predict():
    x, folds = np.vstack([X, [[8]]]), [(np.arange(24), [24]), (np.arange(25), np.arange(24))]
    model, y = case([1, 2])
    assert cross_val_predict(model, x, [*y, 2], cv=folds)[-1] == 1
    with pytest.raises(InputError, match=r"cross_val_predict recodes the classes of y, \[1, 2\]"):
        cross_val_predict(model, x, [*y, 2], cv=folds, method="predict_proba")
    model, y = case([0, 1])
    assert cross_val_predict(model, x, [*y, 1], cv=folds, method="predict_proba")[-1, 0] > 0.8


@pytest.mark.parametrize("jobs", [None, 2])
@pytest.mark.parametrize(
    "wrapper",
    [
        multiclass.OneVsRestClassifier,
        multiclass.OneVsOneClassifier,
        partial(multiclass.OutputCodeClassifier, random_state=0, code_size=4),
    ],
)
def test_wrappers_that_split_the_classes(wrapper, jobs):
    for classes in ([1, 2], [0, 1, 2]):
        model, y = case(classes)
        with joblib.parallel_config("threading"), pytest.raises(InputError, match=r"Drop the|Number the"):
            wrapper(model, n_jobs=jobs).fit(X, y)
    model, y = case([0, 1])
    assert multiclass.OneVsRestClassifier(model).fit(X, y).predict([[8]]) == [0]


def test_without_rules_any_labels_serve():
    y = case(["a", "b"])[1]
    assert RECODING["voting"](RegionClassifier()).fit(X, y).predict([[0], [3]]).tolist() == ["a", "b"]


def test_bagging_must_keep_the_columns():
    model, x = RegionRegressor([("x0 > 6", 0.0, 10)]), np.c_[X, np.cos(9 * X)]
    assert ensemble.BaggingRegressor(model, 2, random_state=0).fit(x, X[:, 0]).predict([[7, 0]]) < 0.5
    for settings in ({"max_features": 1}, {"max_features": 0.5}, {"bootstrap_features": True}):
        with pytest.raises(InputError, match="sample of the columns"):
            ensemble.BaggingRegressor(model, **settings).fit(x, X[:, 0])
