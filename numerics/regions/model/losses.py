"""The losses V(y, f) in floats, compiled from their formulas."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import scipy
from numpy.typing import ArrayLike

from ....theory.caching import cached_property
from ....theory.errors import InputError
from ....theory.regions.losses import HINGE, LOGISTIC, LOSSES, Loss, read_loss
from ....theory.terms.tree import Expr, num
from ...enclosure import derivative, on_arrays
from ...inputs import Floats

if TYPE_CHECKING:
    from ....theory.notation import Source

LossSource: TypeAlias = "ConvexLoss | Loss | Source"

_ROUGH = frozenset({"abs", "max", "min", "piecewise", "sqrt"})


@dataclass(frozen=True)
class ConvexLoss:
    """A loss and its derivatives in f, on arrays that broadcast."""

    formula: Loss

    @property
    def name(self) -> str:
        return self.formula.name

    @cached_property
    def smooth(self) -> bool:
        """Whether the slope is sure to be continuous, with a finite curvature."""
        return self.formula.max_curvature is not None or not any(
            node.op in _ROUGH or (node.op == "pow" and not _is_whole(node.args[1]))
            for node in self.formula.value.nodes()
        )

    @property
    def proved_convex(self) -> bool:
        """Whether it is one of the named losses, or convex by the way it is built."""
        return self.formula in LOSSES.values() or _is_convex(self.formula.value)

    def value(self, y: ArrayLike, f: ArrayLike) -> Floats:
        return _compiled(self.formula.value)(y, f)

    def slope(self, y: ArrayLike, f: ArrayLike) -> Floats:
        """The derivative in f; at a kink, a subgradient."""
        return _compiled(self.formula.slope or _derivative(self.formula.value))(y, f)

    def curvature(self, y: ArrayLike, f: ArrayLike) -> Floats:
        formula = self.formula.curvature or _derivative(_derivative(self.formula.value))
        return np.fmax(_compiled(formula)(y, f), 0)

    def envelope(self, y: Floats, f: Floats, rho: Floats | float) -> tuple[Floats, Floats]:
        """The slope and curvature of Moreau's envelope, min over p of V(y, p) + (f - p)^2 / (2 rho)."""
        lo, hi = self._bracket(y, f, rho)
        left, right = self.slope(y, lo), self.slope(y, hi)
        slope = np.clip((f - (lo + hi) / 2) / rho, left, right)
        with np.errstate(divide="ignore"):
            curvature = self.curvature(y, lo)
            kink = right - left > 4 * curvature * (hi - lo) + 1e-9 * (np.abs(left) + np.abs(right))
            return slope, 1 / (rho + np.where(kink, 0, 1 / curvature))

    def _bracket(self, y: Floats, f: Floats, rho: Floats | float) -> tuple[Floats, Floats]:
        """Floats close on either side of the envelope's p, which solves p + rho V'(p) = f."""
        slope = self.slope(y, f)
        far = np.clip(f - rho * slope, -1e300, 1e300)
        floor = 1e-17 * (np.abs(y).max() or 1.0) + 5e-16 * np.abs(f)
        lo, hi = np.minimum(f, far) - floor, np.maximum(f, far) + floor
        curved = self.slope(y, far) != slope  # elsewhere p is ``far``, as on a linear piece
        ends = np.array([far, far])
        if curved.any():
            arrays = (array[curved] for array in np.broadcast_arrays(y, f, rho, floor, lo, hi))
            ends[:, curved] = self._narrowed(*arrays)
        return ends[0], ends[1]

    def _narrowed(
        self, y: Floats, f: Floats, rho: Floats, floor: Floats, lo: Floats, hi: Floats
    ) -> tuple[Floats, Floats]:
        shares = np.linspace(0, 1, 3 + min(2048 // len(f), 62))[:, None]  # short arrays afford more trials
        items = np.arange(len(f))
        while (hi - lo > floor + 5e-16 * (np.abs(lo) + np.abs(hi))).any():
            trials = lo + shares * (hi - lo)
            trials[-1] = hi
            below = (rho * self.slope(y, trials[1:-1]) <= f - trials[1:-1]).sum(axis=0)
            lo, hi = trials[below, items], trials[below + 1, items]
        return lo, hi

    def check(self, y: Floats) -> None:
        """Refuse labels that the loss cannot use, and a user's loss that samples show not to be convex."""
        if self.formula.margin and (y == 0).any():
            raise InputError(f"the {self.name} loss ignores a label of 0: label the classes -1 and 1")
        if self.formula.slope is not None:
            return
        labels = np.unique(y)
        labels = labels[:: 1 + len(labels) // 16, None]
        steps = np.concatenate(
            [np.linspace(-4, 4, 161), np.geomspace(4.1, 1e3, 20), -np.geomspace(4.1, 1e3, 20)]
        )
        for f in (labels + np.sort(steps), np.sort(steps) * (np.abs(y).max() or 1.0) + 0 * labels):
            values = self.value(labels, f)
            undefined = np.isnan(values) & (np.abs(f) <= 4) | np.isinf(values) & (f == 0)
            with np.errstate(invalid="ignore", over="ignore"):
                secants = np.diff(values) / np.diff(f)
                noise = 1e-12 * (1 + np.abs(values[:, 1:-1])) / np.diff(f).min() + 1e-9 * np.abs(
                    secants[:, 1:]
                )
                concave = np.pad(
                    (np.diff(secants) < -noise) & np.isfinite(np.diff(secants)), ((0, 0), (1, 1))
                )
            for bad, fault in ((undefined, "has no finite value in floats"), (concave, "is not convex in f")):
                if bad.any():
                    i, j = np.argwhere(bad)[0]
                    raise InputError(f"the loss {self.name} {fault} at y = {labels[i, 0]:g}, f = {f[i, j]:g}")


class _Logistic(ConvexLoss):
    """The same formulas, arranged so that a wide margin cannot overflow."""

    def value(self, y: ArrayLike, f: ArrayLike) -> Floats:
        return np.logaddexp(0, -np.multiply(y, f))

    def slope(self, y: ArrayLike, f: ArrayLike) -> Floats:
        return -np.multiply(y, scipy.special.expit(-np.multiply(y, f)))

    def curvature(self, y: ArrayLike, f: ArrayLike) -> Floats:
        tail = np.exp(-np.abs(np.multiply(y, f)))
        return np.square(y) * tail / (1 + tail) ** 2


class Hinge(ConvexLoss):
    """The envelope in closed form."""

    def envelope(self, y: Floats, f: Floats, rho: Floats | float) -> tuple[Floats, Floats]:
        share = (1 - y * f) / (rho * y * y)
        return -y * np.clip(share, 0, 1), ((share >= 0) & (share <= 1)) / rho


def convex_loss(source: LossSource) -> ConvexLoss:
    """A loss by its name, or a user's own as an expression in the label y and the value f.

    >>> convex_loss("hinge").value(1, [0.25, 2.0])
    array([0.75, 0.  ])
    """
    if isinstance(source, ConvexLoss):
        return source
    formula = read_loss(source)
    return {LOGISTIC: _Logistic, HINGE: Hinge}.get(formula, ConvexLoss)(formula)


def _is_affine(term: Expr) -> bool:
    varying = [arg for arg in term.args if "f" in arg.variables]
    scaled = term.op == "mul" or (term.op == "div" and "f" not in term.args[1].variables)
    linear = term.op in ("add", "sub", "neg") or (scaled and len(varying) == 1)
    return not varying or (linear and all(map(_is_affine, varying)))


def _is_convex(term: Expr) -> bool:
    """In f, by the rules of disciplined convex programming (Grant, Boyd and Ye)."""
    if _is_affine(term):
        return True
    first, last = term.args[0], term.args[-1]
    match term.op:
        case "add" | "max" | "exp":
            return all(map(_is_convex, term.args))
        case "sub":
            return _is_convex(first) and _is_affine(last)
        case "abs" | "cosh":
            return _is_affine(first)
        case "mul" | "div":
            rest = [arg for arg in term.args if not _is_positive(arg)]
            return len(rest) == 1 and _is_convex(rest[0]) and (term.op == "mul" or _is_positive(last))
        case "pow" if last.op == "num" and last.number >= 1:
            unsigned = first.op == "abs" or (first.op == "max" and num(0) in first.args)
            return _is_convex(first) if unsigned else last.number % 2 == 0 and _is_affine(first)
        case "log":  # of a sum of exponentials
            parts = first.args if first.op == "add" else [first]
            return all(_is_positive(x) or (x.op in ("exp", "cosh") and _is_affine(x.args[0])) for x in parts)
    return False


def _is_positive(term: Expr) -> bool:
    return term.op == "num" and term.number > 0


def _is_whole(exponent: Expr) -> bool:
    return exponent.op == "num" and exponent.number.denominator == 1


@lru_cache(maxsize=256)
def _compiled(formula: Expr) -> Callable[[ArrayLike, ArrayLike], Floats]:
    return on_arrays(formula, ["y", "f"])


@lru_cache(maxsize=256)
def _derivative(formula: Expr) -> Expr:
    return derivative(formula, "f")
