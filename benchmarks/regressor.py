"""The regressor on bags: its speed beside PyTorch, its scale, and its accuracy beside the usual baselines.

``python -m benchmarks.regressor [TASK ...]`` measures accuracy, over ten repeats of 5-fold. The real tasks
are CSV files in the folder that ``LEMMATA_DATA`` names, with the bag in the first column and its label last.
"""

import math
import os
import sys
import time
from collections.abc import Iterator
from functools import partial
from itertools import product, starmap
from pathlib import Path
from typing import Any

import numpy as np
from lemmata.numerics.distributions import DistributionRegressor, bags_from_frame, learning_rate_experiment
from sklearn.model_selection import KFold

from .bag_peers import BASELINES, BagList, Learner
from .harness import Row, optional, peak_megabytes, seconds

TASKS = ("entropy", "forest_wyoming", "castles", "schools")
REPEATS = 10
ADAM_STEPS = 1000
SEEDS = 3
SLACK = 1.02

Task = tuple[BagList, np.ndarray]


def entropy(m: int = 100, n: int = 500) -> Task:
    """After Poczos et al.: the entropy of the first marginal of a rotated Gaussian."""
    rng = np.random.default_rng(1)
    A = rng.uniform(size=(2, 2))
    roots = [
        np.array([[np.cos(t), -np.sin(t)], [np.sin(t), np.cos(t)]]) @ A for t in np.linspace(0, np.pi, m)
    ]
    y = np.array([np.log(2 * np.pi * np.e * root[0] @ root[0]) / 2 for root in roots])
    return [rng.standard_normal((n, 2)) @ root.T for root in roots], y


def load(name: str) -> Task | None:
    """A task, or None if its file or pandas is missing."""
    if name == "entropy":
        return entropy()
    folder, pandas = os.environ.get("LEMMATA_DATA"), optional("pandas")
    if folder is None or pandas is None or not (path := Path(folder, f"{name}.csv")).exists():
        return None
    frame = pandas.read_csv(path)
    bags, y = bags_from_frame(frame, frame.columns[0], frame.columns[-1])
    return [bag.to_numpy(float) for bag in bags], y


def _folds(task: Task, seed: int) -> Iterator[tuple[BagList, np.ndarray, BagList, np.ndarray]]:
    bags, y = task
    for train, test in KFold(5, shuffle=True, random_state=seed).split(y):
        yield [bags[i] for i in train], y[train], [bags[i] for i in test], y[test]


def _regressor(bags: BagList, y: np.ndarray, new: BagList, **settings: Any) -> np.ndarray:
    return DistributionRegressor(**settings).fit(bags, y).predict(new)


def _rmse(errors: np.ndarray) -> float:
    return float(np.sqrt(np.mean(errors**2)))


def cross_validated(learner: Learner, task: Task, repeats: int = REPEATS) -> float:
    """The mean over the repeats of the RMSE on all bags, each predicted when its fold is held out."""
    errors = (
        [learner(bags, y, new) - truth for bags, y, new, truth in _folds(task, k)] for k in range(repeats)
    )
    return float(np.mean([_rmse(np.concatenate(each)) for each in errors]))


def _adam(
    bags: BagList, y: np.ndarray, new: BagList, truth: np.ndarray, seed: int
) -> list[tuple[float, float]]:
    """The squared test error and the time, as full-batch Adam trains one network of the default shape."""
    torch: Any = optional("torch")
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    pooled = np.concatenate(bags)
    first, second = DistributionRegressor(ensemble=1, max_iter=1).fit(bags, y).networks_[0].widths
    nn = torch.nn
    inner = nn.Sequential(nn.Linear(pooled.shape[1], first), nn.ReLU())
    outer = nn.Sequential(nn.Linear(first, second), nn.ReLU(), nn.Linear(second, 1))

    def forward_on(some: BagList) -> Any:
        x = torch.tensor((np.concatenate(some) - pooled.mean(axis=0)) / pooled.std(axis=0)).float()
        sizes = torch.tensor([len(bag) for bag in some])
        if (sizes == sizes[0]).all():
            return lambda: outer(inner(x).view(len(some), -1, first).mean(dim=1))[:, 0]
        owners = torch.repeat_interleave(sizes)
        return lambda: outer(torch.zeros(len(some), first).index_add(0, owners, inner(x)) / sizes[:, None])[
            :, 0
        ]

    train, test, target = forward_on(bags), forward_on(new), torch.tensor((y - y.mean()) / y.std()).float()
    optimiser = torch.optim.Adam([*inner.parameters(), *outer.parameters()], lr=0.01)
    spent, curve = 0.0, []
    for _ in range(ADAM_STEPS // 10):
        start = time.process_time()
        for _ in range(10):
            optimiser.zero_grad()
            ((train() - target) ** 2).mean().backward()
            optimiser.step()
        spent += time.process_time() - start
        curve.append((_rmse(test().detach().numpy() * y.std() + y.mean() - truth) ** 2, spent))
    return curve


def race(name: str, task: Task, *, level: bool) -> Row:
    """The cheapest fit that comes within 2% of Adam's best test error. Both are stopped by the test bags.

    Errors and times are means over five folds, or those of one fold where Adam is slow. Adam is timed to its
    best, from one seed. In a ``level`` race it too need only come within 2%, and both run from several seeds.
    """
    folds = list(_folds(task, 0))[: 5 if sum(map(len, task[0])) < 20_000 else 1]
    runs = list(product(folds, range(SEEDS if level else 1)))
    job = f"regressor and Adam to one error, {name}" if level else f"regressor to Adam's best, {name}"
    size, peer = f"{len(folds[0][1])} bags", "PyTorch, Adam"

    def trial(ensemble: int = 6, steps: int = 40) -> tuple[float, float]:
        results = []
        for (bags, y, new, truth), seed in runs:
            model = DistributionRegressor(ensemble=ensemble, max_iter=steps, random_state=seed)
            start = time.process_time()
            model.fit(bags, y)
            results.append((time.process_time() - start, _rmse(model.predict(new) - truth) ** 2))
        spent, square = np.mean(results, axis=0)
        return float(spent), math.sqrt(square)

    whole, error = trial()
    if optional("torch") is None:
        return Row(job, size, whole, peer)
    squares, times = np.mean([_adam(*fold, seed) for fold, seed in runs], axis=0).T
    best = math.sqrt(squares.min())
    stop = (np.sqrt(squares) <= SLACK * best).argmax() if level else squares.argmin()
    budgets = sorted(product((1, 2, 6), (1, 2, 5, 10, 20, 40)), key=math.prod)
    ours = next((spent for spent, found in starmap(trial, budgets) if found <= SLACK * best), math.inf)
    accuracy = f"Adam {best:.3g}; the defaults {error:.3g} in {whole:.2f} s"
    return Row(job, size, ours, peer, float(times[stop]), accuracy=accuracy)


def rows() -> Iterator[Row]:
    """Speed and scale."""
    for name in TASKS:
        if task := load(name):
            yield from (race(name, task, level=level) for level in (False, True))
        else:
            yield Row(f"regressor, {name}", "", math.nan, accuracy="data missing")
    for m in (1000, 10_000):
        bags, y = entropy(m, 1000)
        for tied in (False, True):
            fit = partial(DistributionRegressor(tied=tied, ensemble=1, max_iter=10).fit, bags, y)
            job = f"regressor, ten steps, {'tied' if tied else 'dense'}"
            yield Row(job, f"{m} bags of 1000", seconds(fit), megabytes=peak_megabytes(fit))
    for m in (100, 1000):
        run = partial(learning_rate_experiment, m=[m // 4, m], n=[100], repeats=2)
        yield Row("learning_rate_experiment", f"m up to {m}", seconds(run))


def main(names: list[str]) -> None:
    """Print the accuracy protocol's results."""
    for name in names or TASKS:
        if (task := load(name)) is None:
            print(f"{name}: missing. It needs pandas, and {name}.csv in the folder LEMMATA_DATA")
            continue
        for title, learner in {"DistributionRegressor": _regressor, **BASELINES}.items():
            print(f"{name:16} {title:24} {cross_validated(learner, task):.4g}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
