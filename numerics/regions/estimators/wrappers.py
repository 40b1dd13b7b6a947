"""scikit-learn's wrappers that would change what a rule means.

Many of them recode the classes as 0, 1, ... before they fit their estimator, to which such a ``y`` looks just
like a user's own. No hook says so. But a wrapper is on the call stack while it clones or fits the estimator.
"""

from __future__ import annotations

import inspect
import traceback
from typing import Any

import numpy as np
from sklearn.base import is_classifier
from sklearn.multiclass import OutputCodeClassifier

from ....theory.errors import InputError
from .rules import rule_labels


def require_same_meaning(estimator: Any) -> None:
    """Refuse to serve a wrapper under which a rule would speak of another class, or of other columns."""
    if not (labels := rule_labels(estimator.rules)):
        return
    splitters = []
    for frame, _ in traceback.walk_stack(inspect.currentframe()):
        module, function = frame.f_globals.get("__name__", ""), frame.f_code.co_name
        if module.startswith("sklearn.ensemble.") and (wrapper := frame.f_locals.get("self")) is not None:
            _check_ensemble(wrapper, labels)
        elif module == "sklearn.multiclass":
            splitters.append(frame.f_locals.get("self"))
        elif module.startswith("sklearn.") and function == "cross_val_predict" and is_classifier(estimator):
            recodes = frame.f_locals["method"] != "predict"
            if recodes:
                _check_codes(function, getattr(frame.f_locals.get("le"), "classes_", []), labels)
    if splitters:
        _check_splitter(splitters[-1], labels)


def _check_ensemble(wrapper: Any, labels: list[Any]) -> None:
    from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, BaggingRegressor

    name = type(wrapper).__name__
    if isinstance(wrapper, BaggingClassifier | BaggingRegressor):
        settings, count = wrapper.get_params(deep=False), getattr(wrapper, "n_features_in_", 0)
        most = settings["max_features"]
        if settings["bootstrap_features"] or most < (1 if isinstance(most, float) else count):
            raise InputError(
                f"{name} would hand on a sample of the columns, and the rules would speak of the wrong ones: "
                "leave max_features and bootstrap_features at their defaults"
            )
    if is_classifier(wrapper) and not isinstance(wrapper, AdaBoostClassifier):
        _check_codes(name, getattr(wrapper, "classes_", []), labels)


def _check_splitter(wrapper: Any, labels: list[Any]) -> None:
    """``wrapper`` is None in a worker, where only its helpers are on the stack."""
    classes = getattr(wrapper, "classes_", [])
    if len(classes) != 2 or isinstance(wrapper, OutputCodeClassifier):
        raise InputError(
            "the wrappers of sklearn.multiclass give each of their estimators other classes, so a rule would "
            "lose its own. Drop the wrapper: RegionClassifier itself fits each class against the rest"
        )
    _check_codes(type(wrapper).__name__, classes, labels)


def _check_codes(wrapper: str, classes: Any, labels: list[Any]) -> None:
    classes = np.asarray(classes, dtype=object).tolist()
    if changed := [label for label in labels if label not in classes or classes.index(label) != label]:
        raise InputError(
            f"scikit-learn's {wrapper} recodes the classes of y, {classes}, as 0, 1, ..., so a rule for the "
            f"label {changed[0]!r} would lose its class. Number the classes 0, 1, ... yourself, in y (as "
            "LabelEncoder does) and in the rules, with some points of each"
        )
