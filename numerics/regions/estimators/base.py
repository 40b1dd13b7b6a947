"""What the classifier and the regressor share: their settings, their inputs, and their reports."""

from __future__ import annotations

import warnings
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from ....theory.errors import InputError
from ....theory.scalars import read_count
from ...inputs import Floats, read_floats, read_positive, read_sample_weight
from ..kernels.radial import Kernel
from ..model.losses import LossSource
from .input_space import fit_space
from .learning import Examples, Model
from .reports import FAR, RuleReport, RuleWarning, draw
from .rules import ENCODE, Columns, Rule, position, read_rules
from .wrappers import require_same_meaning

RULE_WEIGHT = 3.0
"""By Laplace's rule of succession, three examples make a rule right four times in five."""

_validate: Any = validate_data  # its signature is inferred from defaults that are text


@dataclass(eq=False, repr=False)
class RegionEstimator(BaseEstimator, ABC):
    """An estimator that learns from labelled points and labelled rules, together or alone."""

    rules: Sequence[Sequence[Any]] | Mapping[str, Any] | None = None
    _: KW_ONLY
    loss: LossSource
    kernel: Kernel | None = None
    lam: float | None
    rule_weight: float = RULE_WEIGHT
    steps: float = 0.5
    ranges: Mapping[Any, Any] | None = None
    feature_names: Sequence[str] | None = None
    max_rank: int = 1000

    def fit(self, X: Any = None, y: ArrayLike | None = None, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from the rules and the labelled points.

        Without ``y`` it learns from the rules alone, and ``X``, if given, sets the columns' names and scales.
        """
        self._check_settings()
        require_same_meaning(self)
        x, labels, weights, columns = self._read_data(X, y, sample_weight)
        rules = read_rules(self.rules, columns)
        if X is None:
            x = self._adopt_columns(columns)
        space = fit_space(x, weights, rules, self.ranges, columns)
        if labels is None:
            x, weights = x[:0], weights[:0]
        counted = [rule for rule in rules if rule.weight * self.rule_weight > 0]
        if not len(x) and not counted:
            raise InputError("there is nothing to learn from: no labelled point, and no rule with any weight")
        targets, rule_targets = self._encode(labels, weights, rules)
        self._rules, self._rule_targets = rules, rule_targets
        by_column = np.asfortranarray(x)
        self._facts = [
            self._against_data(*pair, by_column, targets, weights)
            for pair in zip(rules, rule_targets, strict=True)
        ]
        if far := [repr(rule.text) for rule in rules if space.distance(rule) > FAR]:
            warnings.warn(
                f"these rules lie far outside the data: {', '.join(far)}. Rules are in the units of the "
                "columns that the estimator receives, so drop any scaler before it: it scales them itself",
                RuleWarning,
                stacklevel=2,
            )
        rule_targets = rule_targets[[rule in counted for rule in rules]]
        self._model = self._learn(
            Examples(space, *_merge(x, targets, weights), counted, rule_targets, float(self.steps)),
            self.rule_weight * np.array([rule.weight for rule in counted]),
        )
        return self

    def rule_report(self) -> list[RuleReport]:
        """How well the fitted function, and the training points, honour each rule."""
        check_is_fitted(self)
        space, reports = self._model.space, []
        for rule, target, facts in zip(self._rules, self._rule_targets, self._facts, strict=True):
            misfit = self._misfit(self._model(draw(rule, space)), target, None)
            reports.append(RuleReport(rule.text, rule.label, misfit, *facts, space.distance(rule) > FAR))
        return reports

    def __sklearn_clone__(self) -> Any:
        require_same_meaning(self)  # the clone may be fitted in a worker, far from the wrapper
        return super().__sklearn_clone__()

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def _check_settings(self) -> None:
        for name in ("rule_weight", "steps"):
            if getattr(self, name) != 0:
                read_positive(getattr(self, name), f"{name}, if not 0,")
        self._max_rank = read_count(self.max_rank, "max_rank")
        if isinstance(self.feature_names, str):
            raise InputError(f"feature_names must be a list of names, such as [{self.feature_names!r}]")
        if self.kernel is not None and not isinstance(self.kernel, Kernel):
            raise InputError(
                f"kernel must be None, a Gaussian(sigma) or a Sobolev(k, sigma), not {self.kernel!r}"
            )

    def _read_data(self, X: Any, y: Any, sample_weight: Any) -> tuple[Floats, Any, Floats, Columns]:
        for stale in ("_model", "feature_names_in_", "n_features_in_"):
            vars(self).pop(stale, None)
        names = None if self.feature_names is None else [str(name) for name in self.feature_names]
        self._names, self._ordered = names, True
        if X is None and y is not None:
            raise InputError("there are labels y, but no points X")
        if X is None:
            return np.zeros((0, 0)), None, np.zeros(0), Columns(names)
        X = _numeric(X)
        if self.rules and (y is None or np.asarray(y).shape == (0,)):
            x, y = _validate(self, X, dtype=np.float64, ensure_min_samples=0), None
        else:
            x, y = _validate(self, X, y, dtype=np.float64, y_numeric=isinstance(self, RegressorMixin))
        weights = read_sample_weight(sample_weight, len(x))
        if names is not None and len(names) != x.shape[1]:
            raise InputError(f"there are {len(names)} feature_names, but the data has {x.shape[1]} columns")
        if own := list(getattr(self, "feature_names_in_", ())):  # scikit-learn then checks each frame's
            names, self._names = own, None
        kept = weights > 0
        return (
            _as_typed(x)[kept],
            y if y is None else y[kept],
            weights[kept],
            Columns(names, x.shape[1]),
        )

    def _adopt_columns(self, columns: Columns) -> Floats:
        """With no data, the columns are those that the rules and ranges name."""
        for name in self.ranges if isinstance(self.ranges, Mapping) else ():
            columns.index(name)
        if columns.open:
            self._names, self._ordered = columns.names, False
        self.n_features_in_ = max(columns.count, 1)
        return np.zeros((0, columns.count))

    def _values(self, X: Any) -> Floats:
        check_is_fitted(self)
        X = self._select(X, self._names) if self._names else X
        return self._model(_as_typed(_validate(self, _numeric(X), reset=False, dtype=np.float64)))

    def _select(self, X: Any, names: list[str]) -> Any:
        """The columns named by ``feature_names`` or by the rules alone, from inputs that may have more."""
        own, places = list(getattr(X, "columns", ())), list(map(position, names))
        by_name = any(isinstance(name, str) for name in own)
        if by_name and (None in places or not set(names).isdisjoint(own)):
            columns = Columns([str(name) for name in own])
            return np.asarray(_numeric(X[[own[columns.index(name)] for name in names]]))
        if self._ordered or np.ndim(X) != 2:
            return X
        X = np.asarray(X)
        if None not in places:
            columns = Columns(count=X.shape[1])
            return X[:, [columns.index(name) for name in names]]
        if len(names) > 1:
            raise InputError(
                f"the rules name {', '.join(names)}, and an array does not say which columns those are: "
                "pass a data frame, or set feature_names=[...]"
            )
        return X

    def _against_data(
        self, rule: Rule, target: Floats, x: Floats, targets: Floats, weights: Floats
    ) -> tuple[float, float]:
        inside = rule.covers(x)
        misfit = self._misfit(targets[inside], target, weights[inside]) if inside.any() else np.nan
        return float(weights[inside].sum()), misfit

    @abstractmethod
    def _encode(self, labels: Any, weights: Floats, rules: list[Rule]) -> tuple[Floats, Floats]:
        """The points' and the rules' targets, with a column for each function."""

    @abstractmethod
    def _learn(self, examples: Examples, rule_costs: Floats) -> Model: ...

    @abstractmethod
    def _misfit(self, values: Floats, target: Floats, weights: Floats | None) -> float:
        """Between the rows of ``values`` and one target."""


def _numeric(X: Any) -> Any:
    """The input, unless it is a data frame with a column of text or dates."""
    for name, kind in zip(getattr(X, "columns", ()), getattr(X, "dtypes", ()), strict=False):
        if getattr(kind, "kind", "f") in "OMm":
            try:
                np.asarray(X[name].dropna(), dtype=object).astype(np.float64)
            except (TypeError, ValueError) as error:
                raise InputError(f"the column {name!r} does not hold numbers. {ENCODE}") from error
    return X


def _as_typed(x: Floats) -> Floats:
    """Numbers that were stored in single precision, as the decimals that they print as.

    Otherwise such a 0.7 would fall short of a rule's 0.7.
    """
    x = read_floats(x, "X")
    with np.errstate(over="ignore"):
        single = (x.astype(np.float32) == x) & (x != x.round()) & (np.abs(x) > 1e-15)
    if not single.any():
        return x
    x, values = x.copy(), x[single]
    for digits in (7, 6):
        unit = 10 ** (digits - 1 - np.floor(np.log10(np.abs(values))))
        decimals = (values * unit).round() / unit
        values = np.where(decimals.astype(np.float32) == values.astype(np.float32), decimals, values)
    x[single] = values
    return x


def _merge(x: Floats, y: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """Each distinct example once, in a fixed order: a weight then means just what repetition does."""
    rows, group = np.unique(np.hstack([x, y]), axis=0, return_inverse=True)
    return (
        rows[:, : x.shape[1]],
        rows[:, x.shape[1] :],
        np.bincount(group.ravel(), weights).astype(np.float64),
    )
