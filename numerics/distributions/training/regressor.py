"""A scikit-learn estimator that regresses on bags of points with the networks of Definition 1."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, Self, cast

import numpy as np
from joblib import Parallel, delayed
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from ....theory.errors import InputError
from ....theory.notation import read_number
from ....theory.scalars import read_count
from ...inputs import Floats
from ...measures import Bags, Measure
from ..learning.decomposition import read_label_bound, truncate
from ..networks.dense import Network
from ..networks.directions import direction_count
from .ensemble import Member, Shape, Trainer, joined, shares
from .frames import read_column, read_named_bags
from .layers import RESERVED
from .progress import progress_bar
from .scaling import Scaling, candidate_scalings
from .threads import one_blas_thread

DEFAULT_N = 5
MOST_WIDTH = 10**4


class DistributionRegressor(RegressorMixin, BaseEstimator):
    """Least squares (2.22) over the paper's networks, with weight decay chosen from the training bags.

    ``X`` has one item for each bag: an (n_i, d) array, a data frame or a :class:`Measure`.

    :param type: ``(1, 2)`` or ``(2, 3)``: the layers before the integral, and all layers.
    :param tied: Whether the weights are tied as in Theorems 1 and 2, so that each layer is a spline.
    :param N: Gives the paper's widths, from W = 2N + 3. None lets a dense network without R choose its own.
    :param q: Type (2, 3) has n_q W first neurons. None is 2 up to six columns, and 1 beyond.
    :param widths: The widths of a dense network's layers, in place of the paper's.
    :param R: The radius of the norm constraints (2.21), for points in the unit ball. None imposes none.
    :param M: Predictions are truncated to [-M, M]. None leaves them as they are.
    :param ensemble: The number of networks averaged.
    :param max_iter: The most Levenberg-Marquardt steps for each.
    :param random_state: The seed of their starts.
    :param n_jobs: The number of threads that fit them. It has no effect on the result.
    :param verbose: Whether to show progress. None shows it on long fits, in a terminal or a notebook.

    >>> rng = np.random.default_rng(0)
    >>> y = rng.uniform(1, 3, 60)
    >>> bags = [rng.normal(0, deviation, (400, 1)) for deviation in y]
    >>> DistributionRegressor().fit(bags[:40], y[:40]).score(bags[40:], y[40:]) > 0.95
    True
    """

    def __init__(
        self,
        type: tuple[int, int] = (1, 2),
        *,
        tied: bool = False,
        N: int | None = None,
        q: int | None = None,
        widths: Sequence[int] | None = None,
        R: Any = None,
        M: Any = None,
        ensemble: int = 6,
        max_iter: int = 40,
        random_state: Any = 0,
        n_jobs: int | None = None,
        verbose: bool | None = None,
    ) -> None:
        self.type = type
        self.tied = tied
        self.N = N
        self.q = q
        self.widths = widths
        self.R = R
        self.M = M
        self.ensemble = ensemble
        self.max_iter = max_iter
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from bags, with a label and perhaps a weight for each."""
        bags, names = read_named_bags(X)
        if not len(bags):
            raise InputError("there are no bags to learn from")
        labels, weights = read_column(y, "y", len(bags)), _read_weights(sample_weight, len(bags))
        if not (kept := weights > 0).all():  # they must not sway the scaling either
            bags, labels, weights = _chosen(bags, kept), labels[kept], weights[kept]
        shape, steps = self._shape(bags.points.shape[1]), read_count(self.max_iter, "max_iter")
        count, seed = (
            read_count(self.ensemble, "ensemble"),
            check_random_state(self.random_state).randint(2**31),
        )
        self._bound = None if self.M is None else read_label_bound(self.M)
        with one_blas_thread():
            scalings = candidate_scalings(bags)
            with progress_bar((count + len(scalings) - 1) * steps, self.verbose) as advance:
                trainers = [Trainer(bags, labels, weights, scaling, shape, steps) for scaling in scalings]
                trainer, members = trainers[0], []
                if len(trainers) > 1:
                    pilots = [(each, [each.member(seed, 0, advance)]) for each in trainers]
                    trainer, members = min(pilots, key=lambda pilot: pilot[1][0].neg_log_evidence)
                jobs = (delayed(trainer.member)(seed, k, advance) for k in range(len(members), count))
                members += cast(list[Member], Parallel(self.n_jobs, require="sharedmem")(jobs))
        self.scaling_ = trainer.scaling
        self.networks_, self.weights_ = [member.network for member in members], shares(members)
        self.n_features_in_ = bags.points.shape[1]
        vars(self).pop("feature_names_in_", None)
        if names is not None:
            self.feature_names_in_ = np.fromiter(names, object)
        return self

    def predict(self, X: Any) -> Floats:
        """The prediction for each bag."""
        check_is_fitted(self)
        bags = self.scaling_(
            read_named_bags(X, getattr(self, "feature_names_in_", None), self.n_features_in_)[0]
        )
        values = self.weights_ @ np.array([network(bags) for network in self.networks_])
        return values if self._bound is None else truncate(values, self._bound)

    @property
    def network_(self) -> Network:
        """The ensemble as one network, in the columns' own units. It neither clips nor truncates."""
        check_is_fitted(self)
        return joined(self.networks_, self.weights_, self.scaling_)

    def to_torch(self) -> Any:
        """A trainable ``torch.nn.Module`` that takes a list of bags and computes :meth:`predict`."""
        module = self.network_.to_torch()
        module.register_forward_pre_hook(
            partial(_clip_inputs, self.scaling_, getattr(self, "feature_names_in_", None))
        )
        if self._bound is not None:
            module.register_forward_hook(partial(_clip_output, float(self._bound)))
        return module

    def _shape(self, d: int) -> Shape:
        if not isinstance(self.type, Sequence) or tuple(self.type) not in ((1, 2), (2, 3)):
            raise InputError(f"the type must be (1, 2) or (2, 3), not {self.type!r}")
        if self.tied not in (True, False):
            raise InputError(f"tied must be True or False, not {self.tied!r}")
        R = None if self.R is None else read_number(getattr(self.R, "hi", self.R))
        if R is not None and not 1e-9 <= R <= 1e30:
            raise InputError(f"R must be positive, between 1e-9 and 1e30, not {self.R}")
        N = DEFAULT_N if self.N is None else read_count(self.N, "N", 1000)
        q = 1 + (d <= 6) if self.q is None else read_count(self.q, "q", 100)
        depth, W = self.type[1], 2 * N + 3
        if self.widths is not None:
            if self.tied:
                raise InputError("the widths of a tied network follow from N and q: leave widths as None")
            widths = tuple(read_count(width, "a width") for width in np.ravel(self.widths).tolist())
            if len(widths) != depth or widths[-1] <= RESERVED:
                raise InputError(f"type {self.type} needs {depth} widths, the last at least {RESERVED + 1}")
        elif self.tied or self.N is not None or R is not None:
            widths = (W, W) if depth == 2 else (direction_count(d, q) * W, W, W)
        else:
            kinks = 16 + min(d, 48)
            widths = (max(kinks, d + 1) + 2 * d, 7 + RESERVED) if depth == 2 else (kinks, 12, 7 + RESERVED)
        if max(widths) > MOST_WIDTH:
            raise InputError(f"a layer of {max(widths):,} neurons is beyond the limit of {MOST_WIDTH:,}")
        return Shape(widths, bool(self.tied), N, R)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = False, True
        return tags


def _read_weights(sample_weight: Any, m: int) -> Floats:
    weights = np.ones(m) if sample_weight is None else read_column(sample_weight, "sample_weight", m)
    if weights.min() < 0 or not weights.any():
        raise InputError("the sample weights must not be negative, nor all 0")
    return weights / weights.max()


def _chosen(bags: Bags, kept: Any) -> Bags:
    sizes = np.diff(bags.starts)
    rows = np.repeat(kept, sizes)
    weights = None if bags.weights is None else bags.weights[rows]
    return Bags(bags.points[rows], np.append(0, sizes[kept].cumsum()), weights, bags.rounding)


def _clip_inputs(scaling: Scaling, names: Any, _module: Any, inputs: tuple[Any]) -> tuple[Any]:
    (bags,) = inputs
    if len(bags) and all(hasattr(bag, "clamp") for bag in bags):  # tensors keep their gradients
        return ([bag.clamp(bag.new_tensor(scaling.lo), bag.new_tensor(scaling.hi)) for bag in bags],)
    read = scaling.clip(read_named_bags(bags, names, len(scaling.lo))[0])
    points, weights = (np.split(array, read.starts[1:-1]) for array in (read.points, read.masses))
    return (points if read.weights is None else [*map(Measure, points, weights)],)


def _clip_output(M: float, _module: Any, _inputs: Any, output: Any) -> Any:
    return output.clamp(-M, M)
