"""The formulas that are tried for unknown sequences and functions.

The domains of their parameters steer them towards their adjectives, which are checked elsewhere.
"""

from __future__ import annotations

import random
from collections.abc import Callable

from ....theory.terms.domains import Domain
from ....theory.terms.kinds import Kind
from ....theory.terms.rationals import rational_value
from ....theory.terms.tree import Expr, call, joined, num
from ...kernel.models.arithmetic import ONE, ZERO
from .parameters import Family

_POSITIVE = Domain(ZERO, None, True)


def admits_zero(values: Domain | None) -> bool:
    """Whether a domain may hold 0."""
    if values is None:
        return True
    lo, hi = (end and rational_value(end) for end in (values.lo, values.hi))
    return (lo is None or lo < 0 or (lo == 0 and not values.lo_open)) and (
        hi is None or hi > 0 or (hi == 0 and not values.hi_open)
    )


def _from_one(k: Expr, first: Expr, later: Expr) -> Expr:
    return call("piecewise", call("le", k, 1), first, later)


def _power(family: Family, k: Expr, values: Domain) -> Expr:
    first = family.parameter(values)
    return _from_one(k, first, first / k ** family.parameter(Domain(ZERO if values.hi else num(-3), num(3))))


def _geometric(family: Family, k: Expr, values: Domain) -> Expr:
    first, ratio = (
        family.parameter(values),
        family.parameter(Domain(ZERO, ONE if values.hi else num(2), True)),
    )
    return _from_one(k, first, first * ratio ** (k - 1))


def _exponential(family: Family, k: Expr, values: Domain) -> Expr:
    """A geometric sequence that goes on backwards too."""
    shift = [family.parameter()] * (values.lo is None)
    return joined(
        "add", [family.parameter(values) * family.parameter(Domain(ZERO, num(2), True)) ** k, *shift]
    )


def _settling(family: Family, k: Expr, values: Domain) -> Expr:
    first, limit = family.parameter(values), family.parameter(values)
    return _from_one(k, first, limit + (first - limit) / k ** family.parameter(Domain(ZERO, num(3))))


def _two_values(test: Callable[[Expr, Expr], Expr]) -> Callable[[Family, Expr, Domain], Expr]:
    def shape(family: Family, k: Expr, values: Domain) -> Expr:
        place = family.parameter(Domain(ONE, integer=True))
        return call("piecewise", test(k, place), family.parameter(values), family.parameter(values))

    return shape


SEQUENCES: tuple[Callable[[Family, Expr, Domain], Expr], ...] = (
    *(_power, _power, _power, _geometric, _geometric, _exponential, _settling),
    lambda family, _, values: family.parameter(values),
    _two_values(lambda k, place: call("eq", k, place)),  # one spike
    _two_values(lambda k, place: call("le", k, place)),  # one step
    _two_values(lambda k, _: call("eq", call("floor", k / 2), k / 2)),  # alternating
)


class Function:
    """A sum of one profile in each coordinate."""

    def __init__(self, family: Family, rng: random.Random, kind: Kind, level: int, *, smooth: bool) -> None:
        self.family, self.rng, self.kind = family, rng, kind
        self.words = words = {word: constant or ZERO for word, constant in kind.adjectives}
        self.convex = bool(words.keys() & {"convex", "strongly convex"})
        smooth = smooth or bool(words.keys() & {"smooth", "differentiable"})
        is_confined = kind.on is not None and kind.on.lo is not None and kind.on.hi is not None
        is_bounded = "bounded" in words or (
            kind.values is not None and bool(kind.values.lo and kind.values.hi)
        )
        is_half = kind.on is not None and kind.on.lo is not None and (rational_value(kind.on.lo) or 0) >= 0
        is_curved, is_monotone = (
            self.convex or "concave" in words,
            bool(words.keys() & {"increasing", "decreasing"}),
        )
        grows = is_confined or not is_bounded
        bends = (
            grows
            and (is_confined or "Lipschitz" not in words)
            and (is_confined or is_half or not is_monotone)
        )
        is_flat = "strongly convex" not in words
        options = [  # each with its weight, which is 0 if it will not do
            (self._quadratic, 6 * bends),
            (self._affine, 2 * (grows and is_flat)),
            (self._absolute, 3 * (grows and not smooth and not is_monotone)),
            (self._kinked, 2 * (grows and not smooth)),
            (self._ramp, 3 * (not smooth and not is_curved) * (1 if level or not grows else 0)),
            (self._tent, 2 * (not smooth and not is_curved and not is_monotone) * (level > 0)),
            (self._huber, 2 * (grows and is_flat and not is_monotone) * (level > 0 or not bends)),
            (self._two_parabolas, 2 * (grows and "Lipschitz" not in words) * (level > 0)),
            (
                self._exponential,
                (grows and not words.keys() & {"smooth", "Lipschitz"} and is_flat)
                * (level > 0)
                * (1 + is_half),
            ),
            (self._power, 2 * (is_half and is_flat and "smooth" not in words)),
            (self._wave, (not is_curved and not is_monotone) * (level > 0 or not grows)),
            (self._sigmoid, (not is_curved) * (level > 1 or not grows)),
            (
                self._jump,
                (not smooth and not is_curved and not words.keys() & {"continuous", "Lipschitz"})
                * (level > 0),
            ),
            (lambda x, centre: ZERO, 0.01),
        ]
        self.profile = rng.choices(*zip(*options, strict=True))[0]
        self.share = ONE

    def of(self, coordinates: list[Expr], centre: list[Expr] | None, *, mixed: bool) -> Expr:
        """With ``mixed``, the coordinates also act together."""
        new, self.share = (
            self.family.parameter,
            call("sqrt", len(coordinates)) if len(coordinates) > 1 else ONE,
        )
        terms = []
        if mixed and len(coordinates) > 1:
            terms = [new() * coordinates[0] * coordinates[-1]] * (self.rng.random() < 0.5)
            if not terms or self.rng.random() < 0.3:
                coordinates = [joined("add", [new() * x for x in coordinates])]
        terms += [
            self.profile(x, centre[i] if centre else new(self.kind.on or Domain()))
            for i, x in enumerate(coordinates)
        ]
        return joined("add", [*terms, new(self.kind.values or Domain())])

    def _slope(self, lo: Expr | None = None, hi: Expr | None = None) -> Expr:
        most = self.words["Lipschitz"] / self.share if "Lipschitz" in self.words else None
        lo = lo or (ZERO if "increasing" in self.words else most and -most)
        return self.family.parameter(Domain(lo, hi or (ZERO if "decreasing" in self.words else most)))

    def _curvature(self) -> Expr:
        most = self.words.get("smooth")
        lo = self.words.get("strongly convex", ZERO) if self.convex else most and -most
        return self.family.parameter(Domain(lo, ZERO if "concave" in self.words else most))

    def _strong(self, term: Expr, t: Expr) -> Expr:
        return term + self.words["strongly convex"] * t**2 / 2 if "strongly convex" in self.words else term

    def _affine(self, x: Expr, _: Expr) -> Expr:
        return self._slope() * x

    def _quadratic(self, x: Expr, centre: Expr) -> Expr:
        square = self._curvature() * (x - centre) ** 2 / 2
        return square + self._slope() * x if self.kind.on is not None else square

    def _absolute(self, x: Expr, centre: Expr) -> Expr:
        slope = self._slope(ZERO if self.convex else None, ZERO if "concave" in self.words else None)
        return self._strong(slope * abs(x - centre), x - centre)

    def _kinked(self, x: Expr, centre: Expr) -> Expr:
        left = self._slope()
        right = self._slope(left if self.convex else None, left if "concave" in self.words else None)
        return self._strong(
            left * call("min", x - centre, 0) + right * call("max", x - centre, 0), x - centre
        )

    def _ramp(self, x: Expr, centre: Expr) -> Expr:
        return self._slope() * call("min", call("max", x - centre, 0), self.family.parameter(_POSITIVE))

    def _tent(self, x: Expr, centre: Expr) -> Expr:
        return self._slope() * call("min", abs(x - centre), self.family.parameter(_POSITIVE))

    def _huber(self, x: Expr, centre: Expr) -> Expr:
        t = x - centre
        width = self.family.parameter(_POSITIVE)
        return (
            self._curvature() * (t**2 - call("max", t - width, 0) ** 2 - call("max", -t - width, 0) ** 2) / 2
        )

    def _two_parabolas(self, x: Expr, centre: Expr) -> Expr:
        right, left = call("max", x - centre, 0) ** 2, call("max", centre - x, 0) ** 2
        return (self._curvature() * right + self._curvature() * left) / 2

    def _exponential(self, x: Expr, _: Expr) -> Expr:
        return self.family.parameter() * call("exp", self.family.parameter(Domain(num(-3), num(3))) * x)

    def _power(self, x: Expr, _: Expr) -> Expr:
        shapes = (call("sqrt", x), call("log", 1 + x), 1 / (1 + x), 1 / (1 + x) ** 2, x**3, call("exp", -x))
        return self.family.parameter() * self.rng.choice(shapes)

    def _wave(self, x: Expr, centre: Expr) -> Expr:
        return self._curvature() * call("cos", x - centre)

    def _sigmoid(self, x: Expr, centre: Expr) -> Expr:
        return self._slope() * call("atan", x - centre)

    def _jump(self, x: Expr, centre: Expr) -> Expr:
        return call("piecewise", call("ge", x, centre), self._slope(), 0)
