"""Adding up the parts of an integral or a sum, and splitting those with the largest errors."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Protocol

from flint import arb

from ...deadline import checkpoint
from ..arithmetic import intervals as iv
from ..number import Enclosure
from ..tolerance import MOST_BITS, NeedsPrecision, Tolerance, rising_precision


class Part(Protocol):
    @property
    def value(self) -> arb: ...
    @property
    def cost(self) -> int: ...
    def halves(self) -> Sequence[Part]: ...


def refined(
    first: Callable[[], Iterable[Part]], exact: Fraction, tolerance: Tolerance, budget: int
) -> Enclosure | None:
    """The narrowest total found within a budget of splits. ``first`` gives the parts at each precision."""
    best: arb | None = None
    work = 0

    def refine() -> None:
        nonlocal best, work
        parts = list(first())
        while True:
            total = sum((part.value for part in parts), iv.as_ball(iv.point(exact)))
            if total.is_finite() and (best is None or total.rad() < best.rad()):
                best = total
            allowed = tolerance.slack(total.abs_lower()) / 2
            hopeless = tolerance.absolute and total.abs_lower() > allowed * arb(2) ** (2 * MOST_BITS)
            if total.rad() <= allowed or work > budget or hopeless:
                return
            errors = [part.value.rad() if part.value.is_finite() else iv.INF for part in parts]
            if total.is_finite() and not 2 * sum(errors) > total.rad():
                raise NeedsPrecision
            threshold = min(max((allowed / (2 * len(parts))).mid(), (max(errors) / 256).mid()), max(errors))
            work += 1 + len(parts) // 64
            finer: list[Part] = []
            for part, error in zip(parts, errors, strict=True):
                if error >= threshold and work <= budget:
                    checkpoint()
                    work += part.cost
                    finer += part.halves()
                else:
                    finer.append(part)
            parts = finer

    rising_precision(tolerance.bits, refine)
    return None if best is None else Enclosure.of(best)
