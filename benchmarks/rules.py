"""The estimators that learn from rules, beside scikit-learn's support vector machines.

The Pima data (Smith et al. 1988) and its rules (Kunapuli et al. 2010, 2011) are not shipped. The folder
named by LEMMATA_DATA should hold ``pima.csv``, whose last column is the label, and ``pima_rules.csv``, with a
row ``rule_set, rule, label, feature, low, high`` for each condition.
"""

import csv
import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from lemmata.numerics.regions import RegionClassifier, RegionRegressor
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

from .harness import Row, peak_megabytes, seconds


def rows() -> Iterator[Row]:
    for n, d in ((1_000, 8), (10_000, 2), (10_000, 8), (10_000, 20)):
        yield from _synthetic(n, d, classes=True)
    for n in (500, 5_000):
        yield from _synthetic(n, 8, classes=False)
    yield from _pima()


def _synthetic(n: int, d: int, *, classes: bool) -> Iterator[Row]:
    random = np.random.default_rng(0)
    x = random.normal(size=(n + 2000, d))
    y = x[:, 0] + np.sin(2 * x[:, 1]) + 0.5 * random.normal(size=len(x))
    y = (y > 0).astype(int) if classes else y
    train, test = (x[:n], y[:n]), (x[n:], y[n:])
    rules = []
    for corner in x[:100]:
        i, j = random.permutation(d)[:2]
        mean = y[:n][(x[:n, i] >= corner[i]) & (x[:n, j] <= corner[j])].mean()
        rules.append(
            (f"x{i} >= {corner[i]:.3f} and x{j} <= {corner[j]:.3f}", round(mean) if classes else mean)
        )
    ours, peer = (RegionClassifier(rules), SVC()) if classes else (RegionRegressor(rules), SVR())
    name, peer_name = type(ours).__name__, f"{type(peer).__name__} on the points alone"
    fit, peer_fit = (seconds(partial(model.fit, *train)) for model in (ours, peer))
    scores = f"test score {ours.score(*test):.3f} against {peer.score(*test):.3f}"
    memory = peak_megabytes(partial(ours.fit, *train))
    yield Row(f"{name}.fit", f"{n} points, 100 rules, d = {d}", fit, peer_name, peer_fit, memory, scores)
    if d == 8:
        predict, peer_predict = (seconds(partial(model.predict, test[0])) for model in (ours, peer))
        yield Row(f"{name}.predict", f"2000 points, after {n}", predict, peer_name, peer_predict)


def _pima() -> Iterator[Row]:
    folder = os.environ.get("LEMMATA_DATA")
    if not folder or not all(Path(folder, name).is_file() for name in ("pima.csv", "pima_rules.csv")):
        yield Row("RegionClassifier on Pima", "missing: set LEMMATA_DATA to its folder", float("nan"))
        return
    table = np.genfromtxt(Path(folder, "pima.csv"), delimiter=",", dtype=str)
    names, x, y = list(table[0, :-1]), table[1:, :-1].astype(float), table[1:, -1].astype(int)
    svc = make_pipeline(StandardScaler(), SVC())
    for n in (10, 50):
        splits = [train_test_split(x, y, train_size=n, stratify=y, random_state=seed) for seed in range(50)]
        peer_seconds, peer_scores = (
            seconds(partial(svc.fit, *splits[0][::2])),
            _scores(splits, _refitted(svc)),
        )
        for rules, vote in _rule_sets(Path(folder, "pima_rules.csv"), names):
            model = RegionClassifier(rules, feature_names=names)
            yield Row(
                "RegionClassifier on Pima",
                f"{n} points, {len(rules)} rules",
                seconds(partial(model.fit, *splits[0][::2])),
                "SVC on the points alone",
                peer_seconds,
                accuracy=f"accuracy / AUC {_scores(splits, _refitted(model))}; SVC {peer_scores}; "
                f"the rules' vote {_scores(splits, lambda _x, _y, test, vote=vote: vote(test))}",
            )


def _refitted(model: Any) -> Callable[..., np.ndarray]:
    return lambda x, y, test: model.fit(x, y).decision_function(test)


def _scores(splits: list[Any], decide: Callable[..., np.ndarray]) -> str:
    scores = []
    for x, test, y, truth in splits:
        values = decide(x, y, test)
        scores.append((np.mean((values > 0) == truth), roc_auc_score(truth, values)))
    return "{:.1f} / {:.1f}".format(*100 * np.mean(scores, axis=0))


def _rule_sets(path: Path, names: list[str]) -> Iterator[tuple[list[tuple[str, int]], Callable[..., Any]]]:
    """Each set's rules, and their vote: those for the disease that hold, less those against."""
    sets: dict[str, dict[tuple[str, int], list[tuple[str, float, float]]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for row in csv.DictReader(path.read_text().splitlines()):
        side = row["feature"], float(row["low"] or "-inf"), float(row["high"] or "inf")
        sets[row["rule_set"]][row["rule"], int(row["label"])].append(side)

    def vote(rules: dict[tuple[str, int], list[tuple[str, float, float]]], x: np.ndarray) -> np.ndarray:
        column = dict(zip(names, x.T, strict=True))
        return sum(
            (2 * label - 1) * np.all([(lo <= column[c]) & (column[c] <= hi) for c, lo, hi in sides], axis=0)
            for (_, label), sides in rules.items()
        )

    for rules in sets.values():
        texts = [
            (" and ".join(f"{lo} <= {name} <= {hi}" for name, lo, hi in sides), label)
            for (_, label), sides in rules.items()
        ]
        yield texts, partial(vote, rules)
