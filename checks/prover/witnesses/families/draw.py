"""A shape for each unknown, drawn at random."""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable
from dataclasses import dataclass, replace

from .....theory.terms.binders import OMEGA, bind
from .....theory.terms.domains import Domain
from .....theory.terms.kinds import Kind
from .....theory.terms.sorts import NUMBER, OUTCOME, SIGMA_ALGEBRA, TRUTH, Sort
from .....theory.terms.tree import FALSE, TRUE, Expr, call, num, var
from ....kernel.models.arithmetic import ONE, ZERO
from ....kernel.models.values import COPIES, WEIGHTS
from ..terms import array, listed
from . import sequences
from .dice import Dice
from .features import Features
from .parameters import Family
from .profiles import Profile

# What may be drawn at each level.
_DIMENSIONS = ((1, 2), (1, 1, 2, 2, 2, 3), (1, 1, 2, 2, 2, 3, 4, 5), (1, 2, 2, 3, 4, 5, 10, 17))
_LENGTHS = ((2, 2, 3), (2, 3, 3, 4), (2, 3, 4, 6), (3, 4, 6, 10))
_LONG = ((), (15, 50, 50), (15, 50, 300), (50, 300, 1500), (300, 1500, 2400))
_SIDES = ((2,), (2, 2, 3, 3), (2, 3, 3, 4), (2, 3, 4, 6))


@dataclass(frozen=True)
class _Place:
    """Where a value is wanted, within the value of an unknown."""

    kind: Kind
    indices: int = 0
    """How many indices of sequences are bound around it."""
    arguments: tuple[Expr, ...] = ()
    dice: tuple[int, ...] | None = None
    """Those on which it is to depend, if that is settled."""


class Draw:
    """One random choice of shapes. They grow with the level. The ``plainest`` has the fewest dimensions."""

    def __init__(self, features: Features, rng: random.Random, level: int, *, plainest: bool = False) -> None:
        self.features, self.rng, self.level, self.family = features, rng, level, Family()
        self.length = rng.choice(_LENGTHS[level])
        """Of a sequence that is listed."""
        is_long = (
            bool(features.problem.integers) and level > 0 and rng.random() < 0.45 * (1 + features.is_explicit)
        )
        self.family.longest = rng.choice(_LONG[level + features.is_explicit]) if is_long else self.length
        self._by_formula = 0.9 if is_long else 0.25 * (level > 0)
        self._start = 0 if features.counts_from_zero and rng.random() < 0.7 else 1
        self._turns = itertools.count()
        for label in features.dimensions:
            least = getattr(features.problem.over.get(label), "lo", None) or ONE
            counts_coordinates = level > 0 and "dimension" in features.ops and rng.random() < 0.5
            size = (
                1
                if plainest
                else rng.choice(_DIMENSIONS[-1][3:] if counts_coordinates else _DIMENSIONS[level])
            )
            size = min(size, 4) if any(sort.name == "matrix" for sort in features.entries.values()) else size
            self.family.point[label] = num(max(size, features.least_dimension, int(least.number)))
        self._dice = self._space(is_long) if WEIGHTS in features.entries else Dice(Family(), [])

    def drawn(self) -> Family:
        family = self.family
        for name, where in self.features.problem.over.items():
            if isinstance(where, Kind):
                family.point[name] = self._value(where.sort, _Place(where))
            elif name not in family.point:
                family.point[name] = family.parameter(where)
        return family

    def _space(self, is_long: bool) -> Dice:
        features, rng = self.features, self.rng
        if not features.has_dependence or rng.random() < 0.15:
            return Dice(self.family, [rng.choice(_SIDES[self.level])])
        if "mutually_independent" in features.ops and self._start and rng.random() < 0.5:
            count = 3 + self.level if is_long and "conditional" not in features.ops else min(self.length, 3)
            self.family.longest, self.family.point[COPIES] = count - 1, num(count)
            return Dice(
                self.family, [2 + (count == 2 and self.level > 0 and rng.random() < 0.3)] * count, alike=True
            )
        count = min(max(features.random_variables, 2, self.length * features.has_process), 3)
        return Dice(self.family, [2 + (self.level > 1 and rng.random() < 0.3)] + [2] * (count - 1))

    def _value(self, sort: Sort, place: _Place) -> Expr:
        """A term of a sort, which may mention the indices, arguments and outcome of the place."""
        return self._bound(sort, place, self._body(sort, place))

    def _parameter(self, sort: Sort, place: _Place) -> tuple[Expr, _Place]:
        """The variable at which a function is opened, and the place of its values."""
        if sort.parts[0] == OUTCOME:
            return OMEGA, place
        if sort.name == "sequence":
            return var("#" + "kjil"[place.indices % 4]), replace(place, indices=place.indices + 1)
        x = var("#" + "xyzuvw"[len(place.arguments) % 6], sort.parts[0])
        return x, replace(place, arguments=(*place.arguments, x))

    def _bound(self, sort: Sort, place: _Place, body: Expr) -> Expr:
        if not sort.is_function:
            return body
        x, inside = self._parameter(sort, place)
        function = bind(x, self._bound(sort.parts[1], inside, body))
        return Expr("lambda", Expr("parameter", name=x.name.lstrip("#"), sort=x.sort), function.args[1])

    def _body(self, sort: Sort, place: _Place) -> Expr:
        """The value of a function at all of its parameters."""
        if sort == SIGMA_ALGEBRA:
            return call("generated", bind(OMEGA, self._dice.label(self._some_dice(place))))
        if sort.name == "measure":
            return self._measure(sort, place.kind)
        if not sort.is_function:
            return self._entry(sort, place)
        (x, inside), result = self._parameter(sort, place), sort.parts[1]
        if x == OMEGA:
            return self._dice.by_throw(self._some_dice(place), lambda: self._body(result, inside))
        if sort.name == "function":
            return self._body(result, inside)
        if result == SIGMA_ALGEBRA:
            labels = [self._dice.label(range(count)) for count in range(len(self._dice) + 1)]
            return call("generated", bind(OMEGA, listed(x, self.rng.choice((0, 0, 0, 1)), labels)))
        if OUTCOME in result.parts and self.features.has_dependence:
            return listed(x, 0, self._process(result, inside))
        if result.name in ("number", "vector") and self.rng.random() < self._by_formula:
            shape = self.rng.choice(sequences.SHAPES)
            return self._array(result, lambda: shape(self.family, x, place.kind.values or Domain()))
        return listed(x, self._start, self._terms(result, inside))

    def _terms(self, sort: Sort, place: _Place) -> list[Expr]:
        """Free terms. The last, which goes on for ever, is often an unknown, or 0, or else not random."""
        terms = [self._body(sort, place) for _ in range(self.length + 1 - self._start)]
        limits = [x for x in self.features.points(terms[0].sort) if x.op == "var" and x.sort.shape]
        if limits and self.features.has_endless_hypothesis and self.rng.random() < 0.3:
            return [*terms, self.rng.choice(limits)]
        if self.rng.random() < (0.8 if self.features.has_series else 0.3):
            if terms[0].is_formula or sequences.admits_zero(place.kind.values):
                return [*terms, FALSE if terms[0].is_formula else self._array(terms[0].sort, lambda: ZERO)]
            return [*terms, self._body(sort, replace(place, dice=()))]
        return terms

    def _process(self, sort: Sort, place: _Place) -> list[Expr]:
        """From index 0, a constant; terms on a die each, or on all the dice so far; and a constant.

        If the dice are alike, so are the terms, and the first stands for its copies.
        """

        def term(*dice: int) -> Expr:
            return self._body(sort, replace(place, dice=dice))

        count, is_independent = len(self._dice), "independent" in dict(place.kind.adjectives)
        if self._dice.alike:
            values = [term() for _ in range(self._dice.sides[0])]
            return [self._dice.by_side(die, values) for die in (0, *range(count), 0)]
        if is_independent or self.rng.random() < 0.4:
            middle = [term(die) for die in range(count)]
        else:  # adapted, or else predictable
            middle = [term(*range(known)) for known in range(self.rng.choice((1, 1, 0)), count + 1)]
        return [term(), *middle, term()]

    def _some_dice(self, place: _Place) -> tuple[int, ...]:
        count = len(self._dice)
        if place.dice is not None:
            return place.dice
        if count == 1 or self.rng.random() < (0.8 if "independent" in self.features.ops else 0.35):
            return (next(self._turns) % count,)
        return tuple(sorted(self.rng.sample(range(count), self.rng.randint(1, min(count, 3)))))

    def _size(self, sort: Sort) -> list[int]:
        return [*(int(self.family.point[label].number) for label in sort.shape), 1][:2]

    def _array(self, sort: Sort, entry: Callable[[], Expr]) -> Expr:
        if sort == NUMBER:
            return entry()
        rows, columns = self._size(sort)
        return array([[entry() for _ in range(columns)] for _ in range(rows)], sort)

    def _entry(self, sort: Sort, place: _Place) -> Expr:
        if sort == TRUTH:
            return (
                self._set(place.arguments[-1], place.kind.values)
                if place.arguments
                else self.rng.choice((TRUE, FALSE))
            )
        if place.arguments:
            return self._formula(sort, place)
        if sort.name == "matrix":
            return self._matrix(sort, place.kind)
        return self._array(sort, lambda: self.family.parameter(place.kind.values))

    def _formula(self, sort: Sort, place: _Place) -> Expr:
        """Some formulas are centred on an unknown, which makes that their minimiser."""
        arguments, centre = place.arguments, None
        if (
            len(arguments) == 1
            and self.rng.random() < 0.4
            and (points := self.features.points(arguments[0].sort))
        ):
            centre = self._coordinates(self.rng.choice(points))
        has_gradient, mixed = "gradient" in self.features.ops, len(arguments) > 1 or sort != NUMBER
        profile = Profile(self.family, self.rng, place.kind, self.level, has_gradient=has_gradient)
        coordinates = [each for x in arguments for each in self._coordinates(x)]
        return self._array(sort, lambda: profile.of(coordinates, centre, mixed=mixed))

    def _coordinates(self, x: Expr) -> list[Expr]:
        if x.sort == NUMBER:
            return [x]
        if x.sort.name != "vector":
            raise ArithmeticError(f"there is no family of functions of a {x.sort}")
        return [
            call("inner", x, Expr("basis", num(i + 1), sort=x.sort)) for i in range(self._size(x.sort)[0])
        ]

    def _matrix(self, sort: Sort, kind: Kind) -> Expr:
        (height, width), words, new = self._size(sort), dict(kind.adjectives), self.family.parameter
        is_definite = "positive definite" in words
        is_positive = is_definite or "positive semidefinite" in words
        rows = [[ZERO] * width for _ in range(height)]
        for i in range(min(height, width)):
            rows[i][i] = new(Domain(ZERO, None, is_definite) if is_positive else kind.values)
        if self.features.is_spectral and min(height, width) > 2:
            return array(rows, sort)
        for i, j in itertools.product(range(height), range(width)):
            if i > j and (is_positive or "symmetric" in words):
                rows[i][j] = rows[j][i]
            elif i != j and is_positive:
                most = call("sqrt", rows[i][i] * rows[j][j])
                rows[i][j] = new(Domain(-most, most, is_definite, is_definite))
            elif i != j:
                rows[i][j] = new(kind.values)
        return array(rows, sort)

    def _set(self, x: Expr, values: Domain | None) -> Expr:
        if values is None and x.sort == NUMBER and self.features.has_index_sets:
            values = Domain(ONE, integer=True)
        members = [
            self._array(x.sort, lambda: self.family.parameter(values))
            for _ in range(self.rng.randint(1, self.length))
        ]
        self.family.limits += [call("ne", *pair) for pair in itertools.combinations(members, 2)]
        return Expr("or", *(call("eq", x, member) for member in members))

    def _measure(self, sort: Sort, kind: Kind) -> Expr:
        if sort.parts[0] != NUMBER or self.rng.random() < 0.3:
            x = var("#member", sort.parts[0])
            return call("counting", bind(x, self._set(x, kind.on)))
        start = self.family.parameter(kind.on)
        length = (
            ONE if "probability" in dict(kind.adjectives) else self.family.parameter(Domain(ZERO, None, True))
        )
        return call("lebesgue", start, start + length)
