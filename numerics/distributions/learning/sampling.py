"""Two-stage sampling: labelled distributions from a meta-distribution, and then points from each."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....theory.errors import InputError
from ....theory.notation import read_number
from ....theory.scalars import read_count
from ...deadline import checkpoint
from ...inputs import Floats
from ...measures import Measure, read_measure

MOST_POINTS = 10**9


@dataclass(frozen=True, init=False)
class FiniteMetaDistribution:
    """An exact law of (measure, label) with finitely many outcomes, by default equally likely.

    >>> rho = FiniteMetaDistribution([([0, 1], 1), ([0, 1], 0), ([-1], -1)])
    >>> rho.regression(Measure([1, 0]))
    Fraction(1, 2)
    """

    measures: tuple[Measure, ...]
    labels: tuple[Fraction, ...]
    probabilities: tuple[Fraction, ...]

    def __init__(self, outcomes: Iterable[tuple[Any, Any]], probabilities: Any = None) -> None:
        pairs = [_pair(outcome) for outcome in outcomes]
        if not pairs:
            raise InputError("a meta-distribution needs at least one outcome")
        measures = [_merged(read_measure(measure).exact()) for measure, _ in pairs]
        if len({measure.dimension for measure in measures}) > 1:
            raise InputError("the measures of a meta-distribution must all have one dimension")
        law = Measure([read_number(label) for _, label in pairs], probabilities).exact()
        object.__setattr__(self, "measures", tuple(measures))
        object.__setattr__(self, "labels", tuple(law.atoms[:, 0]))
        object.__setattr__(self, "probabilities", tuple(law.weights))

    def regression(self, measure: Any) -> Fraction:
        """Equation (2.19): the mean label of a measure."""
        wanted = _merged(read_measure(measure).exact())
        outcomes = zip(self.measures, self.labels, self.probabilities, strict=True)
        cases = [(label, chance) for other, label, chance in outcomes if chance and other == wanted]
        if not cases:
            raise InputError(f"the meta-distribution never draws {wanted}")
        return Fraction(sum(label * chance for label, chance in cases), sum(chance for _, chance in cases))


@dataclass(frozen=True, eq=False)
class TwoStageSample:
    """The paper's D, which a learner never sees, and its D-hat."""

    distributions: list[Any]
    labels: list[Any]
    bags: list[Floats]
    """The (n_i, d) points drawn from each distribution."""
    picks: list[NDArray[np.intp] | None]
    """Which atoms those are, where the distribution is a discrete measure."""

    @property
    def y(self) -> Floats:
        """The labels, as floats."""
        return np.array(self.labels, dtype=float)

    def empirical(self) -> list[Measure]:
        """Equation (1.2) for each bag, exact where its distribution is."""
        return [
            Measure(bag) if picks is None else _counted(measure, picks)
            for measure, bag, picks in zip(self.distributions, self.bags, self.picks, strict=True)
        ]


def two_stage_sample(
    meta: FiniteMetaDistribution | Callable[[np.random.Generator], tuple[Any, Any]],
    m: int,
    n: int | Sequence[int],
    seed: int | np.random.Generator | None = 0,
) -> TwoStageSample:
    """Draw m labelled distributions, and then n points from each, or ``n[i]`` from the i-th.

    ``meta`` is finite, or a function of a NumPy generator that gives one distribution and its label. A
    distribution is a :class:`Measure`, a frozen SciPy distribution, or a function of a generator and a size.

    >>> sample = two_stage_sample(FiniteMetaDistribution([([0, 1], "1/2"), ([-1], -1)]), m=3, n=[2, 5, 1])
    >>> [bag.shape for bag in sample.bags]
    [(2, 1), (5, 1), (1, 1)]
    """
    m, rng = read_count(m, "m", MOST_POINTS), np.random.default_rng(seed)
    sizes = [read_count(size, "n") for size in n] if np.ndim(n) else [read_count(n, "n")] * m  # type: ignore[union-attr]
    if len(sizes) != m:
        raise InputError(f"{m} distributions need one n, or {m} of them, not {len(sizes)}")
    if sum(sizes) > MOST_POINTS:
        raise InputError(f"a sample holds at most {MOST_POINTS:,} points")
    if isinstance(meta, FiniteMetaDistribution):
        chosen = rng.choice(len(meta.labels), m, p=np.array(meta.probabilities, dtype=float))
        first = [(meta.measures[k], meta.labels[k]) for k in chosen]
    elif callable(meta):
        first = [_pair(meta(rng)) for _ in range(m)]
    else:
        raise InputError(
            "the meta-distribution must be a FiniteMetaDistribution or a function of a generator"
        )

    tables: dict[int, tuple[Floats, Floats]] = {}
    bags, picks = [], []
    for (distribution, _), size in zip(first, sizes, strict=True):
        checkpoint()
        if isinstance(distribution, Measure):
            if id(distribution) not in tables:
                cumulative = distribution.weights.astype(float).cumsum()
                tables[id(distribution)] = distribution.atoms.astype(float), cumulative / cumulative[-1]
            atoms, cumulative = tables[id(distribution)]
            picks.append(cumulative.searchsorted(rng.random(size), side="right"))
            bags.append(atoms.take(picks[-1], axis=0))
        else:
            picks.append(None)
            bags.append(_points(distribution, size, rng))
    return TwoStageSample([pair[0] for pair in first], [pair[1] for pair in first], bags, picks)


def _pair(outcome: Any) -> tuple[Any, Any]:
    if not isinstance(outcome, tuple | list) or len(outcome) != 2:
        raise InputError(f"an outcome is a pair of a distribution and its label, not {outcome!r}")
    return outcome[0], outcome[1]


def _points(distribution: Any, size: int, rng: np.random.Generator) -> Floats:
    if hasattr(distribution, "rvs"):
        points = np.asarray(distribution.rvs(size=size, random_state=rng), dtype=float)
    elif callable(distribution):
        points = np.asarray(distribution(rng, size), dtype=float)
    else:
        raise InputError(f"cannot draw points from {type(distribution).__name__}: wrap atoms in a Measure")
    if points.ndim > 2 or (size > 1 and points.shape[:1] != (size,)):  # SciPy drops an axis of length 1
        raise InputError(f"asked for {size} points, a distribution gave an array of shape {points.shape}")
    return points.reshape(size, -1)


def _merged(measure: Measure) -> Measure:
    """One way to write each measure, so that equal ones compare equal."""
    masses: dict[tuple[Any, ...], Any] = {}
    for atom, weight in sorted(measure):
        if weight:
            masses[atom] = masses.get(atom, 0) + weight
    return Measure(list(masses), list(masses.values()))


def _counted(measure: Measure, picks: NDArray[np.intp]) -> Measure:
    atoms, counts = np.unique(picks, return_counts=True)
    return Measure(measure.atoms[atoms], [Fraction(int(count), len(picks)) for count in counts])
