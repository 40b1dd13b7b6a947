"""The compact set Omega inside the unit ball: a ball, a box or a finite set."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..theory.caching import cached_property
from ..theory.errors import InputError
from ..theory.printable import printable
from ..theory.scalars import read_count
from ..theory.vectors import Vector, dot
from .enclosure import Enclosure, enclose
from .inputs import ROUNDING, Floats, read_fractions, rounding_of
from .measures import Bags, Measure, read_bags
from .polynomials import read_real

BITS = 256
MOST_DIMENSION = 10**5
Fence = tuple[Floats, float, Floats, Floats]
"""A centre, a radius, and a box's two corners: the set where that ball and that box meet."""


def read_exact_rows(values: Any, what: str, *, flat: str = "column") -> tuple[tuple[Vector, ...], float]:
    """Rows of exact numbers, and the rounding that they are allowed. A flat list is a "column" or a "row"."""
    array = read_fractions(_nested(values) if isinstance(values, str) else values, what, read_real)
    if not array.size or array.ndim > 2:
        raise InputError(f"{what} must be one or more rows of numbers")
    if array.ndim < 2:
        array = array.reshape((-1, 1) if flat == "column" else (1, -1))
    return tuple(map(tuple, array)), rounding_of(values.dtype) if isinstance(values, np.ndarray) else ROUNDING


def read_vector(values: Any, what: str) -> Vector:
    """One row of exact numbers."""
    rows, _ = read_exact_rows(values, what, flat="row")
    if len(rows) != 1:
        raise InputError(f"{what} must be one vector, not {len(rows)} rows")
    return rows[0]


def _split(text: str, separators: str = ",") -> list[str]:
    """The parts between the separators that no bracket encloses."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "([{") - (character in ")]}")
        if depth == 0 and character in separators:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts if part.strip()]


def _nested(text: str, depth: int = 0) -> Any:
    """Lists from text such as ``(1, 0), (0, 1)`` or ``1, 0; 0, 1``."""
    text = text.strip()
    if depth > 8:
        raise InputError("the brackets are nested too deeply for a list of points")
    for separator in ";,":
        if len(parts := _split(text, separator)) > 1 or text.endswith(separator):
            return [_nested(part, depth + 1) for part in parts]
    inside = text[1:-1]
    if text[:1] in ("[", "{") or (text[:1] == "(" and text[-1] == ")" and "," in inside):
        found = _nested(inside, depth + 1) if inside.strip() else []
        return found if len(_split(inside, ",;")) != 1 or inside.strip().endswith(",") else [found]
    return text


def _shown(point: Sequence[Any]) -> str:
    return f"({', '.join(map(str, printable(point)))})"


def _shrinkage(point: Vector, rounding: float, what: str) -> Fraction:
    """The factor that draws a point into the unit ball, which it may miss by its rounding only."""
    excess = dot(point, point) - 1
    if excess > rounding:
        raise InputError(f"Omega must lie in the unit ball, and {what} {_shown(point)} is outside it")
    return 1 / (1 + max(excess, Fraction(0)))


def length(v: Sequence[Fraction]) -> Enclosure:
    """The Euclidean norm."""
    return enclose("sqrt(s)", {"s": dot(v, v)}, BITS)


class Omega:
    """A compact subset of the unit ball. Float points may miss it by their rounding."""

    @property
    def dimension(self) -> int:
        """The d of its points."""
        raise NotImplementedError

    def support(self, v: Vector) -> Enclosure:
        """The largest v . x on it."""
        return Enclosure.of(dot(v, self.farthest(v)))

    def farthest(self, v: Vector) -> Vector:
        """A point of it at which v . x is largest, or short of that by 1e-70 where none is rational."""
        raise NotImplementedError

    def __contains__(self, point: Vector) -> bool:
        raise NotImplementedError

    def fence(self, rounding: float) -> Fence | None:
        """Itself in floats, widened by the rounding, if it is a ball or a box."""
        return None

    def holds(self, points: Floats, rounding: float = ROUNDING) -> NDArray[np.bool_]:
        """Which rows lie in it, give or take the rounding."""
        fence = self.fence(rounding)
        assert fence is not None
        centre, radius, lo, hi = fence
        near = np.einsum("ij,ij->i", points - centre, points - centre) <= radius**2
        return near & ((lo <= points) & (points <= hi)).all(axis=1)

    def require(self, bags: Bags) -> None:
        """Refuse bags with a point outside it, and say which."""
        bags.require_finite()
        if not (inside := self.holds(bags.points, bags.rounding)).all():
            row = int(inside.argmin())
            raise InputError(
                f"{bags.locate(row)}, {_shown(bags.points[row].tolist())}, is outside Omega = {self}"
            )

    def require_measure(self, measure: Measure) -> None:
        """The same for one measure. Exact atoms are allowed no rounding."""
        if measure.atoms.dtype != object:
            return self.require(read_bags([measure]))
        for atom, _ in measure:
            if atom not in self:
                raise InputError(f"the atom {_shown(atom)} is outside Omega = {self}")
        return None


@dataclass(frozen=True, init=False, repr=False)
class Ball(Omega):
    """The closed ball of this radius in d dimensions, about the origin unless a centre is given."""

    radius: Fraction
    centre: Vector

    def __init__(self, d: int, radius: Any = 1, centre: Any = None) -> None:
        d = read_count(d, "the dimension d", MOST_DIMENSION)
        middle = (Fraction(0),) * d if centre is None else read_vector(centre, "the centre")
        size = read_real(radius)
        if len(middle) != d or size <= 0:
            raise InputError(f"a ball needs a positive radius and a centre with {d} coordinates")
        room = 1 - length(middle).hi
        if size > room + Fraction(ROUNDING) or room <= 0:
            raise InputError(
                f"Omega must lie in the unit ball, and radius {size} about {_shown(middle)} leaves it"
            )
        object.__setattr__(self, "radius", min(size, room))
        object.__setattr__(self, "centre", middle)

    @property
    def dimension(self) -> int:
        return len(self.centre)

    def support(self, v: Vector) -> Enclosure:
        return dot(v, self.centre) + self.radius * length(v)

    def farthest(self, v: Vector) -> Vector:
        step = self.radius / (length(v).hi or 1)
        return tuple(c + step * x for c, x in zip(self.centre, v, strict=True))

    def __contains__(self, point: Vector) -> bool:
        return sum((x - c) ** 2 for x, c in zip(point, self.centre, strict=True)) <= self.radius**2

    def fence(self, rounding: float) -> Fence:
        everywhere = np.full(self.dimension, np.inf)
        return np.array(self.centre, dtype=float), float(self.radius) + rounding, -everywhere, everywhere

    def __repr__(self) -> str:
        about = f", centre={_shown(self.centre)}" if any(self.centre) else ""
        return f"Ball({self.dimension}{f', radius={self.radius}' if self.radius != 1 else ''}{about})"


@dataclass(frozen=True, init=False, repr=False)
class Box(Omega):
    """The box between two corners."""

    lo: Vector
    hi: Vector

    def __init__(self, lo: Any, hi: Any) -> None:
        lo, hi = read_vector(lo, "the box's lower corner"), read_vector(hi, "the box's upper corner")
        if len(lo) != len(hi) or any(a > b for a, b in zip(lo, hi, strict=True)):
            raise InputError(f"a box needs lo <= hi in every axis, not {_shown(lo)} and {_shown(hi)}")
        factor = _shrinkage(
            tuple(max(ends, key=abs) for ends in zip(lo, hi, strict=True)), ROUNDING, "the corner"
        )
        object.__setattr__(self, "lo", tuple(factor * x for x in lo))
        object.__setattr__(self, "hi", tuple(factor * x for x in hi))

    @property
    def dimension(self) -> int:
        return len(self.lo)

    def farthest(self, v: Vector) -> Vector:
        return tuple(b if x > 0 else a for x, a, b in zip(v, self.lo, self.hi, strict=True))

    def __contains__(self, point: Vector) -> bool:
        return all(a <= x <= b for x, a, b in zip(point, self.lo, self.hi, strict=True))

    def fence(self, rounding: float) -> Fence:
        lo, hi = np.array([self.lo, self.hi], dtype=float)
        return np.zeros(self.dimension), 2.0, lo - rounding, hi + rounding

    def __repr__(self) -> str:
        return " x ".join(f"[{a}, {b}]" for a, b in zip(self.lo, self.hi, strict=True))


@dataclass(frozen=True, init=False, repr=False)
class Finite(Omega):
    """A finite set, from an (n, d) array. A flat list is n points of the line."""

    points: tuple[Vector, ...]

    def __init__(self, points: Any) -> None:
        rows, rounding = read_exact_rows(
            sorted(points, key=str) if isinstance(points, set) else points, "the points"
        )
        factors = [_shrinkage(row, rounding, "the point") for row in rows]
        inside = (tuple(factor * x for x in row) for row, factor in zip(rows, factors, strict=True))
        object.__setattr__(self, "points", tuple(dict.fromkeys(inside)))

    @property
    def dimension(self) -> int:
        return len(self.points[0])

    def farthest(self, v: Vector) -> Vector:
        return max(self.points, key=lambda point: dot(v, point))

    def __contains__(self, point: Vector) -> bool:
        return tuple(point) in self._members

    @cached_property
    def _members(self) -> frozenset[Vector]:
        return frozenset(self.points)

    @cached_property
    def _tree(self) -> Any:
        from scipy.spatial import KDTree

        return KDTree(np.array(self.points, dtype=float))

    def holds(self, points: Floats, rounding: float = ROUNDING) -> NDArray[np.bool_]:
        return np.isfinite(self._tree.query(points, p=np.inf, distance_upper_bound=2 * rounding)[0])

    def __repr__(self) -> str:
        more = f", and {len(self.points) - 12} more" if len(self.points) > 12 else ""
        return f"{{{', '.join(map(_shown, self.points[:12]))}{more}}}"


def read_omega(omega: Any, dimension: int) -> Omega:
    """Omega as given, or from text: ``ball``, ``ball(1/2)``, ``[0, 1/2]^3``, ``{(1, 0), (0, 1)}``.

    ``dimension`` is that of a ball, whose text does not say it.

    >>> read_omega("[0, 1/2] x [-1/2, 1/2]^2", 1).dimension, read_omega("{-1, 1}", 1)
    (3, {(-1), (1)})
    """
    if isinstance(omega, Omega):
        return omega
    if isinstance(omega, set):
        return Finite(omega)
    if omega is not None and not isinstance(omega, str):
        raise InputError(
            "numbers alone could be a box or points: give Ball(d), Box(lo, hi) or Finite(points)"
        )
    text = "ball" if omega is None else omega.strip()
    if ball := re.fullmatch(r"(?:unit )?(?:ball|dis[ck])\s*(?:\((.+)\))?", text, re.IGNORECASE):
        return Ball(dimension, ball[1] or 1)
    if text.startswith("{") and text.endswith("}"):
        return Finite(text)
    sides = []
    for factor in _split(text.replace("**", "^"), "x×*") or [""]:
        side = re.fullmatch(r"\[(.+)\]\s*(?:\^\s*([1-9]\d{0,2}))?", factor)
        if side is None or len(ends := _split(side[1])) != 2:
            raise InputError(
                f"cannot read Omega from {text!r}: write ball, ball(1/2), [0, 1/2]^2, [0, 1/2] x [-1/2, 0] "
                "or {(1, 0), (0, 1)}"
            )
        sides += [ends] * int(side[2] or 1)
    return Box(*zip(*sides, strict=True))
