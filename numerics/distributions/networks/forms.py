"""A space of homogeneous polynomials, and the powers of unit directions inside it."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement, islice, product
from typing import Any

import numpy as np
from flint import fmpq, fmpz_mat

from ....theory.caching import cached_property
from ....theory.errors import InputError
from ....theory.vectors import Vector, axis_vector, unit_vector
from ...deadline import checkpoint
from ...enclosure.arithmetic.balls import fraction
from ...inputs import Floats
from ...polynomials import Monomial, Polynomial, support

Weights = dict[Vector, Fraction]

MOST_MONOMIALS = 1000
MOST_MIXED_DEGREE = 48
HEIGHT = 60  # stereographic coordinates are multiples of 1/HEIGHT, which keeps every fraction short


def unit_near(vector: Any, height: int = HEIGHT) -> Vector:
    """A rational unit vector within about 1/height of this direction."""
    v = np.asarray(vector, dtype=float) / np.linalg.norm(vector)
    axis = int(np.abs(v).argmax())
    sign = 1 if v[axis] > 0 else -1
    slopes = sign * v / (1 + abs(v[axis]))
    slopes[axis] = 0
    exact = [Fraction(t).limit_denominator(1000) if t else Fraction(0) for t in slopes.tolist()]
    if np.abs(np.array(exact, dtype=float) - slopes).max() > min(1e-9, 8 / height):
        exact = [Fraction(round(t * height), height) for t in slopes.tolist()]
    return tuple(sign * x for x in unit_vector(exact, axis))


def _distinct_units(vectors: Iterable[Any]) -> list[Vector]:
    """A direction and its opposite have the same powers up to sign, so one stands for both."""
    units = (unit_near(vector) for vector in vectors)
    return list(dict.fromkeys(xi if xi[support(xi)[0]] > 0 else tuple(-x for x in xi) for xi in units))


def _cleared(vector: Sequence[Fraction]) -> tuple[int, list[int]]:
    """The common denominator, and the numerators over it."""
    scale = math.lcm(*(x.denominator for x in vector))
    return scale, [x.numerator * (scale // x.denominator) for x in vector]


@dataclass(frozen=True)
class Forms:
    """The forms of one degree whose every monomial lies within one of some blocks of coordinates.

    In floats, coordinates are scaled so that the power of a unit direction is a unit vector.
    """

    blocks: tuple[tuple[int, ...], ...]
    degree: int
    dimension: int
    powers: tuple[Monomial, ...]

    @staticmethod
    def on(blocks: Iterable[tuple[int, ...]], degree: int, dimension: int) -> Forms:
        """The space on these blocks, of which those inside another are dropped."""
        kept: list[tuple[int, ...]] = []
        powers: dict[Monomial, None] = {}
        for block in sorted(set(blocks), key=lambda block: (-len(block), block)):
            if not any(set(block) <= set(other) for other in kept):
                kept.append(block)
                for axes in islice(combinations_with_replacement(block, degree), MOST_MONOMIALS + 1):
                    counts = Counter(axes)
                    powers[tuple(counts[axis] for axis in range(dimension))] = None
            if len(powers) > MOST_MONOMIALS or (len(block) > 1 and degree > MOST_MIXED_DEGREE):
                raise InputError(
                    f"Q links too many variables in degree {degree}: Lemma 1 is solved for at most "
                    f"{MOST_MONOMIALS} monomials at once, and mixed terms up to degree {MOST_MIXED_DEGREE}"
                )
        return Forms(tuple(kept), degree, dimension, tuple(powers))

    @cached_property
    def _multinomials(self) -> list[int]:
        return [math.factorial(self.degree) // math.prod(map(math.factorial, power)) for power in self.powers]

    @cached_property
    def _scales(self) -> Floats:
        return np.sqrt(np.array(self._multinomials, dtype=float))

    @cached_property
    def _factors(self) -> Any:
        """The coordinate of each of the ``degree`` factors of each monomial."""
        return np.array([np.repeat(np.arange(self.dimension), power) for power in self.powers])

    def columns(self, directions: Any) -> Floats:
        """The power of each direction, as a column."""
        vectors = np.array(directions, dtype=float).reshape(-1, self.dimension).T
        return math.prod((vectors[axes] for axes in self._factors.T), start=self._scales[:, None])

    def coordinates(self, form: Polynomial) -> Floats:
        """A multiple of the form that has length 1."""
        coefficients, largest = dict(form.terms), max(abs(c) for _, c in form.terms)
        vector = (
            np.array([coefficients.get(power, 0) / largest for power in self.powers], float) / self._scales
        )
        return vector / np.linalg.norm(vector)

    def solve(self, form: Polynomial, directions: Sequence[Vector]) -> Weights | None:
        """Exact weights, on the earliest directions that serve. None if their powers do not span the form."""
        checkpoint()
        coefficients, n = dict(form.terms), len(directions)
        target = [
            Fraction(coefficients.get(p, 0), m) for p, m in zip(self.powers, self._multinomials, strict=True)
        ]
        # Each column sheds its own denominator: a row's common one would be the product of them all.
        scales, columns = zip(*map(_cleared, [*directions, target]), strict=True)
        rows = []
        for power, right in zip(self.powers, columns[n], strict=True):
            axes = support(power)
            rows.append([*(math.prod(xi[i] ** power[i] for i in axes) for xi in columns[:n]), right])
        reduced, denominator, rank = fmpz_mat(rows).rref()
        weights, pivot = {}, 0
        for i in range(rank):
            pivot = next(j for j in range(pivot, n + 1) if reduced[i, j])
            if pivot == n:
                return None
            if reduced[i, n]:
                weight = fmpq(reduced[i, n] * scales[pivot] ** self.degree, denominator * scales[n])
                weights[directions[pivot]] = fraction(weight)
        return weights

    def least_l1(self, form: Polynomial, pool: Sequence[Vector]) -> tuple[list[Vector], Floats | None]:
        """The directions that carry the least l1 norm, and the dual form. Neither, if the program fails."""
        from scipy.optimize import linprog

        columns = self.columns(pool)
        costs = [
            1 + 1e-6 * math.log(max(x.denominator for x in xi)) for xi in pool
        ]  # ties go to the simplest
        result = linprog(
            costs * 2,
            A_eq=np.hstack([columns, -columns]),
            b_eq=self.coordinates(form),
            method="highs-ds" if len(self.powers) < 100 else "highs-ipm",
            options={"presolve": False},
        )
        if not result.success:
            return [], None
        sizes = result.x.reshape(2, -1).sum(axis=0)
        return [
            pool[k] for k in np.argsort(-sizes, kind="stable") if sizes[k] > 1e-12
        ], result.eqlin.marginals

    def peaks(self, form: Floats, starts: Sequence[Any]) -> list[Vector]:
        """Directions at which a form is locally largest in size, climbed to within each start's block."""
        x = np.array(starts, dtype=float)
        free = (x != 0) | np.isin(np.arange(self.dimension), self.blocks[0]) & (len(self.blocks) == 1)
        powers = np.array(self.powers)
        for _ in range(80):
            x = np.where(np.abs(x) < 1e-100, 1e-100, x)
            terms = self.columns(x).T * form
            value = terms.sum(axis=1, keepdims=True)
            x = free * (np.sign(value) * (terms @ powers) / (x * self.degree) + (np.abs(value) + 1e-9) * x)
            x /= np.linalg.norm(x, axis=1, keepdims=True)
        return _distinct_units(x)

    def guesses(self, form: Polynomial) -> list[Vector]:
        """The axes, the form's own peaks, and each monomial's peaks."""
        axes = [axis_vector(axis, self.dimension) for axis in form.axes]
        vectors = list(self._monomial_peaks(form))
        if self.degree == 2 and len(self.blocks) == 1:
            matrix = np.zeros((self.dimension,) * 2)
            np.add.at(matrix, tuple(self._factors.T), self.coordinates(form) * self._scales)
            values, eigenvectors = np.linalg.eigh((matrix + matrix.T)[np.ix_(form.axes, form.axes)])
            vectors += list(eigenvectors.T[np.abs(values) > 1e-12] @ np.array(axes, dtype=float))
        units = _distinct_units(vectors)
        return [*axes, *self.peaks(self.coordinates(form), (axes + units)[:40]), *units]

    def _monomial_peaks(self, form: Polynomial) -> Iterator[Floats]:
        for power, _ in form.terms:
            axes = list(support(power))
            for signs in islice(product((1, -1), repeat=len(axes) - 1), max(2, 256 // len(form.terms))):
                vector = np.sqrt(power)
                vector[axes[1:]] *= signs
                yield vector

    def scattered(self) -> list[Vector]:
        """Seeded random directions, enough to span the space well."""
        random, vectors = np.random.default_rng(0), []
        for block in self.blocks:
            size = math.comb(len(block) - 1 + self.degree, self.degree)
            some = np.zeros((size + 4 + min(5 * size, 150 // len(self.blocks) + size // 2), self.dimension))
            some[:, block] = random.normal(size=(len(some), len(block)))
            vectors += list(some)
        return _distinct_units(vectors)

    def completed(self, chosen: list[Vector], preferred: Sequence[Vector]) -> list[Vector]:
        """The chosen directions and as few more as span the space, each far from the span of the rest."""
        pool = list(dict.fromkeys([*chosen, *preferred, *self.scattered()]))
        favoured = set(preferred)
        favour = np.array([3.0 if xi in favoured else 1.0 for xi in pool])
        residuals, picked = self.columns(pool), list(chosen)
        for step in range(len(chosen) + len(self.powers)):
            lengths = np.linalg.norm(residuals, axis=0)
            k = step if step < len(chosen) else int((lengths * favour).round(14).argmax())
            if lengths[k] > 1e-11:
                picked += [pool[k]] if step >= len(chosen) else []
                unit = residuals[:, k] / lengths[k]
                residuals -= np.outer(unit, unit @ residuals)
            elif step >= len(chosen):
                break
        return picked
