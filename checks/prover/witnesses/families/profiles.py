"""The formulas that are tried for an unknown function: a sum of one profile in each coordinate.

The domains of their parameters steer them towards their adjectives, which are checked elsewhere.
"""

from __future__ import annotations

import random

from .....theory.terms.domains import Domain
from .....theory.terms.kinds import Kind
from .....theory.terms.rationals import rational_value
from .....theory.terms.tree import Expr, call, joined, num
from ....kernel.models.arithmetic import ONE, ZERO
from .parameters import Family

_POSITIVE = Domain(ZERO, None, True)
# Each profile's weight at the first level and later, and the demands that it cannot meet.
_PROFILES = {
    "quadratic": (6, 6, "bounded lipschitz two-sided-monotone"),
    "affine": (2, 2, "bounded strong"),
    "absolute": (3, 3, "bounded differentiable monotone"),
    "kinked": (2, 2, "bounded differentiable"),
    "ramp": (0.3, 3, "differentiable curved"),
    "tent": (0, 2, "differentiable curved monotone"),
    "huber": (0.3, 2, "bounded strong monotone"),
    "two_parabolas": (0, 2, "bounded lipschitz"),
    "exponential": (0, 1, "bounded strong smooth lipschitz"),
    "power": (2, 3, "negative strong smooth"),
    "wave": (0.2, 1, "curved monotone"),
    "sigmoid": (0.2, 0.5, "curved"),
    "jump": (0, 1, "continuous curved"),
    "constant": (0.01, 0.01, ""),
}


def _demands(kind: Kind, *, has_gradient: bool) -> set[str]:
    """What a kind asks of a profile. On a finite interval, each of them is bounded and Lipschitz."""
    words, on, values = {word for word, _ in kind.adjectives}, kind.on or Domain(), kind.values or Domain()
    is_endless = on.lo is None or on.hi is None
    has_negatives = on.lo is None or (rational_value(on.lo) or 0) < 0
    is_monotone = bool(words & {"increasing", "decreasing"})
    demands = {
        "bounded": is_endless and ("bounded" in words or (values.lo and values.hi)),
        "lipschitz": is_endless and "Lipschitz" in words,
        "continuous": has_gradient or words & {"continuous", "Lipschitz", "differentiable", "smooth"},
        "differentiable": has_gradient or words & {"differentiable", "smooth"},
        "smooth": "smooth" in words,
        "curved": words & {"convex", "concave", "strongly convex"},
        "strong": "strongly convex" in words,
        "monotone": is_monotone,
        "two-sided-monotone": is_monotone and is_endless and has_negatives,
        "negative": has_negatives,
    }
    return {name for name, applies in demands.items() if applies}


class Profile:
    """One that is drawn for a function of a kind."""

    def __init__(
        self, family: Family, rng: random.Random, kind: Kind, level: int, *, has_gradient: bool
    ) -> None:
        self.family, self.rng, self.kind = family, rng, kind
        self.words = {word: constant or ZERO for word, constant in kind.adjectives}
        self.convex = bool(self.words.keys() & {"convex", "strongly convex"})
        demands = _demands(kind, has_gradient=has_gradient)
        weights = [row[level > 0] * demands.isdisjoint(row[2].split()) for row in _PROFILES.values()]
        self._shape = getattr(self, "_" + rng.choices([*_PROFILES], weights)[0])
        self.share = ONE
        """What the Lipschitz constant is divided by, for each coordinate."""

    def of(self, coordinates: list[Expr], centre: list[Expr] | None, *, mixed: bool) -> Expr:
        """The function's value. With ``mixed``, the coordinates also act together."""
        new, terms = self.family.parameter, []
        self.share = call("sqrt", len(coordinates)) if len(coordinates) > 1 else ONE
        if mixed and len(coordinates) > 1:
            terms += (
                [new() * coordinates[0] * coordinates[-1]]
                if self.rng.random() < 0.5 * ("bounded" not in self.words)
                else []
            )
            if not terms or self.rng.random() < 0.4:
                coordinates = [joined("add", [new() * x for x in coordinates])]
        terms += [
            self._shape(x, centre[i] if centre else new(self.kind.on)) for i, x in enumerate(coordinates)
        ]
        return joined("add", [*terms, new(self.kind.values)])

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

    def _constant(self, x: Expr, centre: Expr) -> Expr:
        return ZERO
