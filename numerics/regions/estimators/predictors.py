"""scikit-learn estimators that learn from labelled points and labelled rules, together or alone."""

from __future__ import annotations

import warnings
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from scipy.special import log_expit, softmax
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets

from ....theory.errors import InputError
from ....theory.regions.losses import LOGISTIC
from ...inputs import Floats, read_floats, read_positive
from ..kernels.radial import Kernel
from ..model.losses import LossSource, convex_loss
from .base import RULE_WEIGHT, RegionEstimator
from .evidence import choose_kernel, choose_noise, narrowed
from .learning import LOGIT_VARIANCE, Examples, Model, learn
from .reports import RuleWarning
from .rules import Rule


@dataclass(eq=False, repr=False)
class RegionClassifier(ClassifierMixin, RegionEstimator):
    """A kernel classifier that learns from rules such as ``("bmi >= 30 and glucose >= 126", 1)``.

    :param rules: ``(condition, label)`` or ``(condition, label, weight)`` items, in the names and units of
        the columns that ``fit`` receives. An array's columns are ``x0``, ``x1`` and so on.
    :param loss: A loss's name, or a convex expression in ``y`` (-1 or 1) and ``f``.
    :param kernel: A kernel on the scaled inputs, whose mean square is 1. None chooses a Gaussian.
    :param lam: The regularisation lambda.
    :param rule_weight: The number of labelled points that a rule is worth.
    :param steps: The prior variance of a step in f at each rule's edge. With 0, f is smooth as in the paper.
    :param ranges: ``{column: (low, high)}``, the usual range of some columns, which overrides their scale.
    :param feature_names: Names for the columns of an array.
    :param max_rank: The most points that span f, when there are too many to use the whole Gram matrix.

    >>> model = RegionClassifier([("x0 >= 30", "high"), ("x0 < 25", "low")]).fit()
    >>> model.predict([[18], [41]]).tolist()
    ['low', 'high']
    """

    _: KW_ONLY
    loss: LossSource = "logistic"
    lam: float | None = 1.0

    def decision_function(self, X: Any) -> Floats:
        """f: positive for ``classes_[1]`` if there are two classes, and else a column for each class."""
        values = self._values(X)
        return values[:, 0] if values.shape[1] == 1 else values

    def predict(self, X: Any) -> np.ndarray:
        chosen = _winner(self._values(X))
        return self.classes_[chosen]

    def _is_logistic(self) -> bool:
        return convex_loss(self.loss).formula == LOGISTIC

    @available_if(_is_logistic)
    def predict_proba(self, X: Any) -> Floats:
        """Under the logistic loss, each class's probability."""
        values = self._values(X)
        return softmax(log_expit(np.hstack([-values, values]) if values.shape[1] == 1 else values), axis=1)

    def _encode(self, labels: Any, weights: Floats, rules: list[Rule]) -> tuple[Floats, Floats]:
        stated = [rule.label for rule in rules]
        if labels is not None:
            check_classification_targets(labels)
        seen, own = np.unique(labels, return_inverse=True) if labels is not None else (np.zeros(0), [])
        extra = [label for label in stated if label not in seen.tolist()]
        if len({isinstance(label, str) for label in [*seen, *extra]}) > 1:
            raise InputError(
                f"labels must be all text or all numbers, but the rules have {list(dict.fromkeys(stated))} "
                f"and y has {seen.tolist()}"
            )
        if any(isinstance(label, float) and not label.is_integer() for label in extra):
            raise InputError(f"the rules' labels must be classes, not continuous values such as {extra}")
        _check_new_classes(extra, seen.tolist())
        self.classes_ = np.unique([*seen.tolist(), *extra]) if extra else seen
        if len(self.classes_) < 2:
            raise InputError(
                f"y and the rules have only one class between them, {self.classes_.tolist()[0]!r}"
            )
        codes = 2 * np.eye(len(self.classes_))[:, len(self.classes_) == 2 :] - 1  # each against the rest
        position = {label: i for i, label in enumerate(self.classes_.tolist())}
        of_seen, of_rules = (codes[[position[label] for label in some]] for some in (seen.tolist(), stated))
        return of_seen[own], of_rules

    def _learn(self, examples: Examples, rule_costs: Floats) -> Model:
        loss, lam = convex_loss(self.loss), read_positive(self.lam, "lambda (lam)")
        loss.check(np.array([-1.0, 1.0]))
        self.kernel_ = self.kernel or choose_kernel(examples, classes=True)
        return learn(
            examples,
            self.kernel_,
            loss,
            lam=lam,
            amplitude=LOGIT_VARIANCE if self._is_logistic() else 1.0,
            rule_costs=rule_costs,
            tol=float(np.clip(lam / examples.unit / 50, 1e-9, 0.02)),
            max_rank=self._max_rank,
        )

    def _misfit(self, values: Floats, target: Floats, weights: Floats | None) -> float:
        return float(np.average(_winner(values) != _winner(target[None]), weights=weights))


def _check_new_classes(new: list[Any], seen: list[Any]) -> None:
    """A rule may bring a class that the points lack, but that is more often a slip."""
    for label in new:
        alike = [known for known in seen if str(known).casefold().split() == str(label).casefold().split()]
        if alike or (len(seen) == 2 and {label, *seen} == {-1, 0, 1} and label != 1):
            raise InputError(
                f"a rule has the label {label!r}, but y has {seen}: did you mean {(alike or seen)[0]!r}? "
                "Write each class in one way"
            )
    if new and len(seen) > 1:
        message = f"the rules add the classes {list(dict.fromkeys(new))} to those of y, {seen}"
        warnings.warn(message, RuleWarning, stacklevel=4)


def _winner(values: Floats) -> np.ndarray:
    return (values[:, 0] > 0).astype(np.intp) if values.shape[1] == 1 else values.argmax(axis=1)


@dataclass(eq=False, repr=False)
class RegionRegressor(RegressorMixin, RegionEstimator):
    """A kernel regressor that learns from rules such as ``("dose <= 0", 0.0)``: there y is about that value.

    The parameters are those of :class:`RegionClassifier`. The loss sees standardised labels, and
    ``lam=None`` estimates lambda from the noise in the points, as ``lam_``.

    >>> model = RegionRegressor([("x0 < 0", 10.0), ("x0 >= 0", 20.0)]).fit()
    >>> model.predict([[-1], [1]]).round().tolist()
    [10.0, 20.0]
    """

    _: KW_ONLY
    loss: LossSource = "quadratic"
    lam: float | None = None

    def predict(self, X: Any) -> Floats:
        values = self._values(X)
        return self._centre + self._spread * values[:, 0]

    def _encode(self, labels: Any, weights: Floats, rules: list[Rule]) -> tuple[Floats, Floats]:
        y = read_floats([] if labels is None else labels, "y")
        stated = read_floats([rule.label for rule in rules], "the rules' labels")
        pooled = np.r_[y, stated]
        shares = np.r_[weights, [self.rule_weight * rule.weight for rule in rules]]
        self._centre = float(np.average(pooled, weights=shares))
        spread = float(np.sqrt(np.average((pooled - self._centre) ** 2, weights=shares)))
        self._spread = spread if spread > 0 else 1.0
        return (y[:, None] - self._centre) / self._spread, (stated[:, None] - self._centre) / self._spread

    def _learn(self, examples: Examples, rule_costs: Floats) -> Model:
        loss = convex_loss(self.loss)
        if loss.formula.margin:
            raise InputError(
                f"the {loss.name} loss is for classes: take 'quadratic', or such as 'abs(y - f)'"
            )
        loss.check(np.r_[examples.y[:, 0], examples.rule_targets[:, 0]])

        def choose_lam(some: Examples, kernel: Kernel) -> float:
            return read_positive(choose_noise(some, kernel) if self.lam is None else self.lam, "lambda (lam)")

        def fit(some: Examples, kernel: Kernel, lam: float | None = None) -> Model:
            lam = lam or choose_lam(some, kernel)
            # However exact the points are, a rule of the default weight is good to a tenth of y's spread.
            return learn(
                some,
                kernel,
                loss,
                lam=lam,
                amplitude=1.0,
                rule_costs=rule_costs * lam / (lam + RULE_WEIGHT / 100),
                tol=min(max(lam / some.unit / 100, 1e-9), 1e-3),
                max_rank=self._max_rank,
            )

        self.kernel_ = self.kernel or narrowed(examples, choose_kernel(examples, classes=False), fit)
        self.lam_ = choose_lam(examples, self.kernel_)
        return fit(examples, self.kernel_, self.lam_)

    def _misfit(self, values: Floats, target: Floats, weights: Floats | None) -> float:
        return self._spread * float(np.sqrt(np.average((values[:, 0] - target[0]) ** 2, weights=weights)))
