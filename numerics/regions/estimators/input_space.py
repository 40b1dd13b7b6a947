"""Where the estimators learn: the columns' scales, the inputs' density, and rules as measures."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import truncnorm

from ....theory.errors import InputError
from ...inputs import Floats, Indices, read_floats
from ..blocks import CHUNK, blocks
from ..model.boxes import Boxes, disjoint_pieces
from ..model.factors import Factors
from ..model.weights import GaussianMixture
from .rules import Columns, Rule

GAP = 8.0
"""A value this many times as far from the middle of its column as all that are nearer is an outlier."""
SLICES = 3
MOST_CELLS = 200
"""Rules are sliced only while that gives no more cells than this."""


@dataclass(frozen=True, eq=False)
class InputSpace:
    """Each array has an entry for each column."""

    centre: Floats
    spread: Floats
    """The standard deviation: 0 for a column that neither the data nor the rules tell anything about."""
    named: np.ndarray
    """Whether a rule mentions the column."""
    binary: np.ndarray
    """Whether its values are 0 and 1."""
    seen: Floats
    """The range of the data, as two rows."""
    limits: Floats
    """A range around the data and the rules. Beyond it f is continued as a constant."""
    broad: Floats
    """A standard deviation that reaches every rule."""

    @property
    def density(self) -> GaussianMixture:
        """The weight w: the normal density of the inputs, with heavy tails if a rule lies beyond them."""
        spread, broad = (np.where(self.spread > 0, widths, 1) for widths in (self.spread, self.broad))
        if np.array_equal(spread, broad):
            return GaussianMixture([self.centre], [spread])
        return GaussianMixture(
            [self.centre] * 2, [spread, broad], [1, max(float(np.prod(spread / broad)), 1e-250) / 20]
        )

    @property
    def stretch(self) -> Floats:
        """Scaled inputs have a mean square of 1, half of it shared among the columns that rules mention."""
        used = self.spread > 0
        share = used / max(used.sum(), 1)
        if self.named.any():
            share = (share + self.named / self.named.sum()) / 2
        return np.sqrt(share) / np.where(used, self.spread, 1)

    def scale(self, x: Floats) -> Floats:
        """Inputs in the kernel's coordinates."""
        return (np.clip(x, *self.limits) - self.centre) * self.stretch

    def regions(self, x: Floats, lo: Floats, hi: Floats) -> Boxes:
        """Points and then boxes, as probability measures in the kernel's coordinates."""
        used, points, density = self.spread > 0, self.scale(x), self.density
        stretch = np.where(used, self.stretch, 1)
        weight = GaussianMixture(0 * density.centres, density.widths * stretch, density.heights)
        lo, hi = (np.vstack([points, np.where(used, (end - self.centre) * stretch, 0)]) for end in (lo, hi))
        return Boxes(lo, hi, weight, normalise=True)

    def alternatives(self, rule: Rule) -> tuple[Floats, Floats]:
        """The rule's boxes, flat in a binary column where they admit just one of its values."""
        zero, one = (self.binary & (rule.lo <= value) & (value <= rule.hi) for value in (0, 1))
        lo, hi = (np.where(zero != one, one, end) for end in (rule.lo, rule.hi))
        possible = (zero | one | ~self.binary).all(axis=1)
        return (lo[possible], hi[possible]) if possible.any() else (lo, hi)

    def distance(self, rule: Rule) -> float:
        """In standard deviations, from the data to the rule's region, or to its edge if that is farther."""
        named = self.spread > 0
        lo, hi, seen, spread = rule.lo[:, named], rule.hi[:, named], self.seen[:, named], self.spread[named]
        outside = (np.maximum(lo - seen[1], seen[0] - hi) / spread).max(axis=1, initial=0)
        inside = (np.minimum(seen[0] - lo, hi - seen[1]) / spread).min(axis=1, initial=np.inf)
        return float(max(outside.min(), inside[np.isfinite(inside)].max(initial=0)))


def fit_space(
    x: Floats,
    weights: Floats,
    rules: Sequence[Rule],
    ranges: Mapping[str | int, Floats] | None,
    columns: Columns,
) -> InputSpace:
    """A column's scale comes from its given range, or else the data, or else the rules' thresholds."""
    lo, hi = (np.vstack([x[:0], *(getattr(rule, end) for rule in rules)]) for end in ("lo", "hi"))
    ends = np.vstack([lo, hi])
    named = np.isfinite(ends).sum(axis=0) > 0
    seen, (centre, spread) = np.zeros((2, x.shape[1])), np.zeros((2, x.shape[1]))
    if len(x):
        seen = np.array([x.min(axis=0), x.max(axis=0)])
        counted = np.transpose([weights * _usual(column, weights) for column in x.T])
        centre = np.average(x, axis=0, weights=counted).clip(*seen)
        spread = np.sqrt(np.average((x - centre) ** 2, axis=0, weights=counted))
        spread[seen[1] - seen[0] <= 1e-14 * np.abs(centre)] = 0
    binary = (spread > 0) & ((x == 0) | (x == 1)).all(axis=0)
    for column in np.flatnonzero(named & (spread == 0)):
        marks = np.r_[ends[np.isfinite(ends[:, column]), column], x[:1, column]]
        seen[:, column] = marks.min(), marks.max()
        centre[column], width = seen[:, column].mean(), np.ptp(marks)
        size = abs(centre[column])
        spread[column] = width / 2 if width > 1e-14 * size + 1e-50 else size / 4 if size > 1e-50 else 1
    if ranges is not None and not isinstance(ranges, Mapping):
        raise InputError(f"ranges must be a mapping such as {{'bmi': (15, 50)}}, not {ranges!r}")
    for name, given in (ranges or {}).items():
        column, given = columns.index(name), read_floats(given, f"the range of {name}")
        if given.shape != (2,) or not given[0] < given[1]:
            raise InputError(f"the range of {name} must be (low, high) with low < high, not {given}")
        centre[column], spread[column] = given.mean(), np.ptp(given) / 4
        both = np.r_[given, x[:, column]]
        seen[:, column] = both.min(), both.max()
    # Only a box that lies in the tails widens the space. A generous bound around the data does not.
    remote = np.tile(np.maximum(lo - centre, centre - hi) > 2 * spread, (2, 1)) & np.isfinite(ends)
    offsets = np.where(remote, ends - centre, 0)
    least, most = offsets.min(axis=0, initial=0), offsets.max(axis=0, initial=0)
    broad = np.maximum(spread, np.maximum(-least, most) / 2)
    limits = [
        np.minimum(seen[0], centre + np.minimum(least, -spread)) - spread,
        np.maximum(seen[1], centre + np.maximum(most, spread)) + spread,
    ]
    return InputSpace(centre, spread, named, binary, seen, np.array(limits), broad)


def _usual(column: Floats, weights: Floats) -> np.ndarray:
    """Which values are not gross outliers, such as slips and codes like -9999, which would set the scale.

    A gap sets those apart, as it does not a heavy tail. They are at most a quarter of the distinct values,
    and less than half of the rows.
    """
    values = np.unique(column)
    middle = (values[len(values) // 2] + values[(len(values) - 1) // 2]) / 2
    sizes = np.sort(np.abs(values - middle))[max(len(values) - len(values) // 4, 3) - 1 :]
    gap = GAP * (1 + 20 / len(values))  # a few values leave wide gaps by chance
    for size in sizes[:-1][sizes[1:] > gap * sizes[:-1]]:
        usual = np.abs(column - middle) <= size
        if 2 * weights[usual].sum() > weights.sum():
            return usual
    return np.ones(len(column), dtype=bool)


@dataclass(frozen=True, eq=False)
class Cells:
    """The boxes over which the rules' means are constrained, in the data's units."""

    boxes: Boxes
    rule: Indices
    share: Floats
    """Of its rule's weight. Each alternative of a rule has the whole weight, as if it were a rule itself."""


def cut_cells(rules: Sequence[Rule], space: InputSpace) -> Cells:
    """Slice each box along each column that it bounds, so that it holds throughout, not just on average."""
    boxes = [(i, *box) for i, rule in enumerate(rules) for box in zip(*space.alternatives(rule), strict=True)]
    lo, hi = (np.reshape([box[end] for box in boxes], (-1, len(space.centre))) for end in (1, 2))
    bounded = (np.isfinite(lo) | np.isfinite(hi)) & (lo < hi)
    if SLICES * bounded.sum() > MOST_CELLS:
        bounded[:] = False
    box, column = np.nonzero(bounded)
    a, b, centre = lo[box, column], hi[box, column], space.centre[column]
    remote = np.maximum(a - centre, centre - b) > 2 * space.spread[column]
    width = np.where(remote, space.broad[column], space.spread[column])
    levels = np.arange(1, SLICES)[:, None] / SLICES
    inner = centre + width * truncnorm.ppf(levels, (a - centre) / width, (b - centre) / width)
    cuts = np.fmin(np.fmax(np.vstack([a, np.sort(inner, axis=0), b]), a), b)
    source = np.r_[np.tile(box, SLICES), np.flatnonzero(~bounded.any(axis=1))]
    lo, hi, sliced = lo[source], hi[source], (np.arange(SLICES * len(box)), np.tile(column, SLICES))
    lo[sliced], hi[sliced] = cuts[:-1].ravel(), cuts[1:].ravel()
    rule = np.array([box[0] for box in boxes], dtype=np.intp)[source]
    return Cells(Boxes(lo, hi, space.density, normalise=True), rule, 1 / np.bincount(source)[source])


def coverage(boxes: Boxes, rules: Sequence[Rule]) -> Floats:
    """The mass that each region has where each rule holds: a row for each rule."""
    if not rules:
        return np.zeros((0, len(boxes)))
    atoms, pieces = boxes.atoms, [disjoint_pieces(rule.lo, rule.hi) for rule in rules]
    lows, highs = map(np.vstack, zip(*pieces, strict=True))
    owner = np.repeat(np.arange(len(rules)), [len(lo) for lo, _ in pieces])
    totals = np.zeros((len(rules), len(atoms.mass)))
    for some in blocks(len(lows), 8 * CHUNK // len(atoms.mass)):
        shares = np.tile(atoms.mass, (some.stop - some.start, 1))
        bounded = np.isfinite(lows[some]) | np.isfinite(highs[some])
        for column in np.flatnonzero(bounded.any(axis=0)):
            rows = bounded[:, column]
            shares[rows] *= _mass_between(
                atoms.factors[:, column], lows[some][rows, column], highs[some][rows, column]
            )
        np.add.at(totals, owner[some], shares)
    return np.add.reduceat(totals, np.searchsorted(atoms.owner, np.arange(len(boxes))), axis=1).clip(0.0, 1.0)


def _mass_between(sides: Factors, lows: Floats, highs: Floats) -> Floats:
    """A row for each interval, and a column for each measure."""
    lo, hi = np.maximum(sides.lo, lows[:, None]), np.minimum(sides.hi, highs[:, None])
    masses = (lo <= hi).astype(np.float64)
    cut = np.nonzero((lo <= hi) & ((lo > sides.lo) | (hi < sides.hi)))
    whole = sides[cut[1]]
    part = Factors(lo[cut], hi[cut], whole.centre, whole.rate)
    fall = whole.rate**2 * (part.gap - whole.gap) * (part.gap + whole.gap)
    masses[cut] = (part.hi - part.lo) / (whole.hi - whole.lo) * np.exp(-fall) * part.fill / sides.fill[cut[1]]
    return masses
