"""A learning problem with exact data."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ....theory.errors import InputError
from ....theory.notation import read_number
from ....theory.regions.green import smoothness
from ....theory.regions.losses import LOSSES, Loss, read_loss
from ....theory.scalars import read_positive_rational
from ..kernels.radial import Gaussian, Sobolev
from ..model.exact_regions import Region, common_dimension


@dataclass(frozen=True, init=False, repr=False)
class Problem:
    """Labelled regions, a kernel, lambda and one of the named losses. ``bits`` is the working precision.

    >>> from lemmata.numerics.regions.rigorous import box, point
    >>> Problem([box(0, 1), point(2)], [1, -1], Sobolev(k=2), lam="0.1")
    [0, 1] -> 1; {2} -> -1; Sobolev(k = 2, sigma = 1), lambda = 1/10, quadratic loss
    """

    regions: tuple[Region, ...]
    labels: tuple[Fraction, ...]
    kernel: Gaussian | Sobolev
    lam: Fraction
    loss: Loss
    bits: int

    def __init__(
        self,
        regions: Sequence[Region],
        labels: Sequence[Any],
        kernel: Gaussian | Sobolev,
        lam: Any,
        loss: Loss | str = "quadratic",
        bits: int = 256,
    ) -> None:
        d, loss, exact = common_dimension(regions), read_loss(loss), tuple(map(read_number, labels))
        if isinstance(kernel, Sobolev):
            smoothness(d, kernel.k)
        if len(exact) != len(regions):
            raise InputError(f"mismatched dimensions: {len(regions)} regions and {len(exact)} labels")
        if loss.conjugate is None:
            raise InputError(f"ball arithmetic needs a loss with a known conjugate: {', '.join(LOSSES)}")
        if loss.margin and not set(exact) <= {-1, 1}:
            raise InputError(f"the {loss} loss needs the labels -1 and 1")
        vars(self).update(regions=tuple(regions), labels=exact, kernel=kernel.exact())
        vars(self).update(lam=read_positive_rational(lam, "lambda"), loss=loss, bits=bits)

    def __repr__(self) -> str:
        data = "; ".join(f"{region} -> {label}" for region, label in self.items)
        return f"{data}; {self.kernel}, lambda = {self.lam}, {self.loss} loss"

    @property
    def items(self) -> list[tuple[Region, Fraction]]:
        return list(zip(self.regions, self.labels, strict=True))

    @property
    def dimension(self) -> int:
        return self.regions[0].dimension

    @property
    def sobolev(self) -> Sobolev:
        """The kernel, where only a Sobolev one will do."""
        if not isinstance(self.kernel, Sobolev):
            raise InputError(f"this needs a Sobolev kernel, not {self.kernel}")
        return self.kernel
