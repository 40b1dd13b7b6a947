"""The constants of the learning theory on one instance, and the sample sizes that Theorem 5 asks for."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ....theory.caching import cached_property
from ....theory.constant import FORMS, Constant
from ....theory.distributions import rates
from ....theory.distributions.approximation import B_G, B_Q
from ....theory.distributions.covering import T1, T2, R_hat
from ....theory.distributions.hypotheses import R
from ....theory.distributions.rates import A1, A2, A3, A4, A5, A6, A7, C1
from ....theory.errors import InputError
from ....theory.printable import make_printable
from ....theory.scalars import read_count
from ...deadline import checkpoint
from ...enclosure import Enclosure
from ...enclosure.errors import ToleranceError, TooLarge, Undefined
from ..networks.constructions import composite_functional
from ..networks.directions import direction_count
from .decomposition import read_label_bound

CONSTANTS = (B_Q, B_G, R, R_hat, T1, T2, C1, A1, A2, A3, A4, A5, A6, A7)
"""In the order in which they are built."""
BITS = 256
LARGEST_M = 10**10_000
_LEADING_BITS = 100  # how much of a huge sample size a search settles


@dataclass(frozen=True)
class Choice:
    """What Theorem 5 prescribes and promises for m distributions. N and n are integers, exact if not huge."""

    m: int
    N: Enclosure
    n: Enclosure
    """The fewest points that each bag may have."""
    admissible: bool
    """Whether m certainly meets the theorem's restrictions."""
    bound: Enclosure
    """On the expected excess risk, if m is admissible."""

    def __post_init__(self) -> None:
        make_printable(self, "m")


class Constants(Mapping[str, Enclosure | None]):
    """One form's constants by name: each an enclosure, or None where it has no real value."""

    def __init__(self, inputs: Mapping[str, Any], form: str) -> None:
        self.form = form
        self._values: dict[str, Any] = dict(inputs)
        for constant in CONSTANTS:
            if constant.name not in self._values:
                self._values[constant.name] = self._value_or_none(constant)

    def __getitem__(self, name: str) -> Enclosure | None:
        if name not in set(self):
            raise KeyError(name)
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return (constant.name for constant in CONSTANTS)

    def __len__(self) -> int:
        return len(CONSTANTS)

    def __repr__(self) -> str:
        shown = (f"{name} = {None if value is None else value.decimal(6)}" for name, value in self.items())
        return f"<Constants {self.form}: {', '.join(shown)}>"

    def at(self, m: Any) -> Choice | None:
        """Theorem 5 for this many distributions, or None if its constants are not real."""
        m = read_count(m, "m")
        if self["A7"] is None:
            return None
        size, points = self.value(rates.resolution, m), self.value(rates.bag_size, m)
        return Choice(
            m,
            N=Enclosure(Fraction(math.floor(size.lo)), Fraction(math.floor(size.hi))),
            n=Enclosure(Fraction(math.ceil(points.lo)), Fraction(math.ceil(points.hi))),
            admissible=m >= self._floor and self._meets_restriction(m),
            bound=self.value(rates.risk_bound, m),
        )

    @cached_property
    def least_m(self) -> int | None:
        """The least admissible m. Where the enclosures cannot tell neighbours apart, it errs upward."""
        return None if self["A7"] is None else _first(self._meets_restriction, self._floor)

    @cached_property
    def useful_m(self) -> int | None:
        """From here on, each m is admissible with a bound below the trivial 4M^2. None unless A7 > 0."""
        if (factor := self["A7"]) is None or factor.lo <= 0:
            return None
        trivial = self.value(rates.TRIVIAL_RISK).lo

        def beats(m: int) -> bool:
            return self.value(rates.risk_bound, m).hi < trivial

        admitted = _settled(self._meets_restriction, self.value(rates.tightest_m), self._floor)
        return _settled(beats, self.value(rates.loosest_m), admitted)

    def value(self, formula: Any, m: int = 1) -> Enclosure:
        """Enclose a :class:`Constant` in this form, or a formula, that is written in the constants and m."""
        known = {name: value for name, value in self._values.items() if value is not None} | {"m": m}
        if not isinstance(formula, Constant):
            formula = Constant("the formula", "", "", "", formula, built_from=CONSTANTS)
        return formula.enclose(known, self.form, bits=BITS)

    def _value_or_none(self, constant: Constant) -> Enclosure | None:
        try:
            return self.value(constant)
        except Undefined:
            return None
        except ToleranceError:
            raise InputError(f"cannot tell whether {constant.name} is real: is f or g constant?") from None

    @cached_property
    def _floor(self) -> int:
        return math.ceil(self.value(rates.sample_floor).hi)

    def _meets_restriction(self, m: int) -> bool:
        return self.value(rates.restriction, m).lo >= 0


@dataclass(frozen=True)
class LearningConstants:
    """The constants as printed, as repaired for the tied class, and as repaired for the dense one."""

    printed: Constants
    repaired: Constants
    dense: Constants
    notes: tuple[str, ...]
    """Each input that could not be pinned down, and so gave way to an upper bound."""


def learning_constants(
    Q: Any, g: Any, f: Any, beta: Any = 1, M: Any = 1, *, omega: Any = None, directions: Any = None
) -> LearningConstants:
    """Enclose the constants of Lemmas 4-5 and Theorem 5 for the functional f(integral of g(Q(x))).

    ``omega`` is the unit ball unless given, and the directions of Lemma 1 are chosen unless given.

    >>> mean = learning_constants(Q="x1", g="u", f="u", beta=1, M=1)
    >>> mean.printed["A7"].decimal(10), mean.repaired["A7"].decimal(10), mean.repaired.least_m
    ('-9925394.744', '6838524.273', 45191)
    """
    bound = read_label_bound(M)
    functional = composite_functional(Q, g, f, beta=beta, omega=omega, directions=directions)
    known = functional.constants
    # The hypothesis space has n_q blocks even where fewer directions serve this Q.
    blocks = known["n_q"].max(direction_count(functional.Q.dimension, int(known["q"].lo)))
    inputs = {**known, "M": bound, "n_q": blocks}
    printed, repaired, dense = (Constants(inputs, form) for form in FORMS)
    return LearningConstants(printed, repaired, dense, functional.notes)


def _first(holds: Callable[[int], bool], start: int) -> int:
    """The least m from the start on, for a condition that stays true once it has turned true."""
    if holds(start):
        return start
    low, high = start, 2 * start
    while not holds(high):
        if high >= LARGEST_M:
            raise TooLarge("the number of distributions that this needs is beyond 10^10000")
        low, high = high, min(high * high // start * 2, LARGEST_M)
    while high - low > max(1, low >> _LEADING_BITS):
        checkpoint()
        middle = math.isqrt(low * high) if high > 4 * low else (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high


def _settled(holds: Callable[[int], bool], worst: Enclosure, least: int) -> int:
    """The least m from which on a condition holds, if it improves on both sides of its worst place."""
    pivot = max(least, math.floor(worst.mid))
    return least if holds(pivot) and holds(pivot + 1) else _first(holds, pivot + 1)
