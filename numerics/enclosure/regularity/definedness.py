"""The proof that an expression has a real value on a whole region, or else the place where it has none.

Each requirement is a formula. The region is cut, exactly, until :mod:`.signs` decides it on every cell.
"""

import itertools
from collections import deque
from collections.abc import Container, Sequence
from dataclasses import replace
from fractions import Fraction

from flint import arb

from ....theory.errors import InputError
from ....theory.terms.rationals import bits
from ...deadline import checkpoint
from ..algebra import reductions
from ..algebra.branches import guard_of
from ..algebra.polynomials import Polynomials, is_rational
from ..algebra.replacement import replaced
from ..arithmetic import intervals as iv
from ..arithmetic.balls import MAX_BITS, precision
from ..arithmetic.graph import Node, topological_order
from ..arithmetic.operations import CHOICES
from ..errors import ToleranceError, Undefined
from ..evaluation import as_term
from ..extrema.supremum import supremum
from ..number import Enclosure
from ..tolerance import Tolerance
from ..variable_boxes import (
    Region,
    Side,
    around,
    clamp,
    halved,
    one_period,
    point_of,
    simplest_constants,
    with_side,
)
from .requirements import conditions
from .signs import ANY, POSITIVE, ZERO, Cell, Effort, Signs

BUDGET = 20_000
"""The most rules that are tried for one requirement."""
_BEFORE_SEARCH = 300  # rules
_SEARCH_BUDGET = 20_000  # boxes, in several variables
_MOST_SEARCHES = 4
_COMPARISONS = ("lt", "le", "eq")
_SIGN_ONLY = Tolerance(Fraction(1, 10**15), Fraction(1, 8))
_BREADTH_FIRST = 100  # cells; this finds simple places, and after it a hopeless one soon ends the proof
_AFTER_DOUBT = 500  # rules; a cell that cannot be decided often lies next to one with no value
_MOST_GUESSES = 32
_FEW_INTEGERS = 64
_BITS = 192


def require_defined(node: Node, region: Region, almost: bool = False, shown: Sequence[Node] = ()) -> None:
    """Return only if a node has a value on the whole region, or with ``almost`` on all but isolated points.

    Raises :class:`Undefined` or :class:`ToleranceError`, with the place in the coordinates ``shown``.
    """
    shown, doubtful = shown or node.graph.variables, None
    if almost and not region[0].is_point:
        region = (replace(region[0], lo_open=True, hi_open=True),)
    with precision(_BITS):
        for condition in conditions(node, Cell(region, Effort()).range):
            proof = _Proof(*one_period(_with_integers(condition, region), region), almost, shown)
            doubtful = proof.undecided() or doubtful
        if doubtful:
            raise ToleranceError(
                f"cannot tell whether the expression has a real value{_place(shown, doubtful[0])}"
            )


class _Proof:
    """The subdivision of a region for one formula."""

    def __init__(self, formula: Node, region: Region, almost: bool, shown: Sequence[Node]) -> None:
        self.formula, self.region, self.almost, self.shown = formula, region, almost, shown
        self.effort = Effort()
        self.signs: dict[Node, Signs] = {}

    def undecided(self) -> list[Region]:
        """Some cells that are left undecided, if any are. Raises :class:`Undefined` at a false one."""
        pending, doubtful = deque([(self.formula, self.region, 0)]), []
        count, budget, searched = 0, BUDGET, False
        while pending and self.effort.work < budget:
            checkpoint()
            count += 1
            if self.effort.work > _BEFORE_SEARCH and not searched:
                self._search()
                searched = True
            formula, region, depth = pending.popleft() if count < _BREADTH_FIRST else pending.pop()
            if self.almost and region[0].is_point:
                continue
            ops = [part.op for part in topological_order([formula])]
            self.effort.work += len(ops) // 8
            weak = "lt" not in ops and "eq" not in ops
            cell = replace(self.effort.cell(region, self.almost), weak=weak, given_signs=self.signs)
            formula = cell.restricted(formula)
            if cell.signs(formula) == ZERO:
                raise self._refusal(region)
            if 0 not in cell.signs(formula):
                continue
            parts = self._parts(formula, cell, depth)
            pending += [(formula, part, depth + 1) for part in parts]
            if not parts:
                doubtful.append(region)
                budget = min(budget, self.effort.work + _AFTER_DOUBT)
        return doubtful + [region for _, region, _ in reversed(pending)]

    def _parts(self, formula: Node, cell: Cell, depth: int) -> list[Region]:
        """Smaller cells that cover an undecided one. Nothing if it cannot be cut."""
        region, axes = cell.region, self._axes_to_cut(formula, cell, depth // 2)
        if not axes:
            return []
        side = region[axes[0]]
        lo, hi = (end and end.number for end in (side.lo, side.hi))
        if side.integer and lo is not None and hi is not None and hi - lo < _FEW_INTEGERS:
            points = map(formula.graph.number, range(int(lo), int(hi) + 1))
            return [with_side(region, axes[0], Side(x, x, integer=True)) for x in points]
        if depth > 4 * len(formula.axes) and not self.almost:
            self._refuse_crossing(formula, cell)
        # Guesses alone need not make the cells small, so every other cut halves a side.
        guessed = depth % 2 == 0 and self._cut_at_guess(formula, region, axes)
        return guessed or halved(formula.graph, region, axes[0])

    def _search(self) -> None:
        """The search for an extremum often shows a sign, or a false point, far sooner than cells do."""
        graph = self.formula.graph
        middle = self.effort.cell(tuple(Side(x, x) for x in point_of(graph, self.region)))
        for guard in _guards(self.formula, _COMPARISONS)[-_MOST_SEARCHES:]:
            wrong = 1 if middle.range(guard)[1] < 0 else -1
            budget = _SEARCH_BUDGET if len(guard.axes) > 1 else 0
            try:
                top = supremum([(guard * wrong, self.region)], _SIGN_ONLY, budget=budget)
            except (InputError, ToleranceError):
                continue
            if top.hi <= 0:
                self.signs[guard] = ANY - {wrong} if top.hi == 0 else frozenset({-wrong})
            elif top.lo > 0:
                place = [
                    graph.number(x) if isinstance(x, Fraction) else None for x in map(top.at.get, graph.names)
                ]
                self._cut_at_guess(self.formula, self.region, [], place)

    def _axes_to_cut(self, formula: Node, cell: Cell, turn: int) -> list[int]:
        """Those of the factors that are least known, with each in turn first."""
        if len(formula.axes) < 2:
            return formula.axes
        factors = self._factors(formula)
        most = max((len(cell.signs(factor)) for factor in factors), default=0)
        axes = sorted({i for x in factors if len(cell.signs(x)) == most for i in x.axes})
        axes = axes if axes and turn % 4 < 3 else formula.axes
        turn = (turn // 4 if turn % 4 == 3 else turn - turn // 4) % len(axes)
        return axes[turn:] + axes[:turn]

    def _cut_at_guess(
        self, formula: Node, region: Region, wanted: list[int], hint: Sequence[Node | None] = ()
    ) -> list[Region]:
        """Cut at a simple point at which a comparison may be tight, and refuse one with no value."""
        axes, guards = formula.axes, _guards(formula)
        guesses = [self._guesses(formula, axis, region[axis], hint[axis] if hint else None) for axis in axes]
        for point in itertools.islice(itertools.product(*guesses), _MOST_GUESSES):
            sides = {axis: Side(x, x) for axis, x in zip(axes, point, strict=True)}
            there = self.effort.cell(tuple(sides.get(axis, side) for axis, side in enumerate(region)))
            held = [axis for axis, x, holds in zip(axes, point, guesses, strict=True) if holds[x]]
            if held and any(x[0] <= 0 <= x[1] for x in map(there.range, [formula, *guards])):
                if held == axes and not self.almost and there.signs(there.restricted(formula)) == ZERO:
                    raise self._refusal(there.region)
                for axis in (axis for axis in wanted if axis in held):
                    parts = around(region[axis], point[axes.index(axis)])
                    return [with_side(region, axis, part) for part in parts]
        return []

    def _guesses(self, formula: Node, axis: int, side: Side, hint: Node | None) -> dict[Node, bool]:
        """Simple points, zeros of affine parts, constants and ends: each with whether the side holds it."""
        parts = topological_order([formula])
        zeros = self._factors(formula) + [x.args[0] for x in parts if x.args and not is_rational(x)]
        points = [hint, *simplest_constants(formula.graph, side.interior)]
        points += [reductions.affine_root(x, axis) for x in zeros[:_MOST_GUESSES] if x.mask == 1 << axis]
        points += [x for x in parts if not x.mask and x.number is None][:_MOST_GUESSES]
        constants, guesses = self.effort.cell(), {}
        for x in filter(None, points):
            if side.integer and (x.number is None or x.number.denominator > 1):
                continue
            gaps = filter(None, [side.lo and x - side.lo, side.hi and side.hi - x])
            if constants.is_continuous(x) and all(constants.signs(gap) == POSITIVE for gap in gaps):
                guesses[x] = True
        guesses |= {x: not gone for x, gone in ((side.lo, side.lo_open), (side.hi, side.hi_open)) if x}
        return {hint: guesses[hint]} if hint and hint in guesses else guesses

    def _factors(self, formula: Node) -> list[Node]:
        return [factor for guard in _guards(formula) for factor, _ in self.effort.factorised(guard)[1]]

    def _refuse_crossing(self, formula: Node, cell: Cell) -> None:
        """A continuous part with both signs on a cell has a zero there, at which the formula may be false."""
        inner = [side.hulls()[1] for side in cell.region]
        corners = [clamp(side[0], side) for side in inner], [clamp(side[1], side) for side in inner]
        boxes = [[iv.WHOLE if x is None else iv.around(x) for x in corner] for corner in corners]
        low, high = (cell.on_box(box, formula.graph) for box in boxes)
        for part in topological_order(self._factors(formula)):
            if (
                not any(cell.region[axis].integer for axis in part.axes)
                and iv.is_negative(iv.mul(low.range(part), high.range(part)))
                and not cell.range(part)[2] & iv.BROKEN
                and self.effort.cell(cell.region).given(part, 0).signs(formula) == ZERO
            ):
                zero, place = as_term(part), _place(self.shown, cell.region)
                raise Undefined(f"the expression has no real value where {zero} = 0,{place}")

    def _refusal(self, region: Region) -> Undefined:
        """The error for a cell on which the formula is false."""
        graph = self.formula.graph
        if self.almost:
            return Undefined(
                f"the expression has no real value on a whole stretch{_place(self.shown, region)}"
            )
        point = tuple(Side(x, x) for x in point_of(graph, region))
        values = [x.number for x in _coordinates(self.shown, point)]
        at = {name: x for name, x in zip(graph.names, values, strict=True) if x is not None}
        place = _place(self.shown, point)
        return Undefined(f"the expression has no real value{place}", at if None not in values else None)


def _guards(formula: Node, ops: Container[str] = CHOICES) -> list[Node]:
    return [guard_of(part) for part in topological_order([formula]) if part.op in ops and part.mask]


def _coordinates(shown: Sequence[Node], region: Region) -> list[Node]:
    cell = Cell(region, Effort())
    return [reductions.with_sums_in_order(cell.restricted(x)) for x in shown]


def _place(shown: Sequence[Node], region: Region) -> str:
    """The coordinates of a cell: exact where they are constant and short, and otherwise their ranges."""
    cell, texts = Cell(region, Effort()), []
    for axis, x in enumerate(_coordinates(shown, region)):
        name = x.graph.names[axis]
        if not x.mask and all(bits(part.number) < 256 for part in topological_order([x]) if part.number):
            texts.append(f"{name} = {as_term(x)}")
        else:
            texts.append(f"{name} in [{_outward(cell.range(x)[0], 0)}, {_outward(cell.range(x)[1], 1)}]")
    return f" at {', '.join(texts)}" if texts else ""


def _outward(end: arb, upper: int) -> str:
    if not abs(end) < arb(2) ** MAX_BITS:
        return "oo" if end > 0 else "-oo"
    return Enclosure.between(end, end).decimals(12)[upper]


def _with_integers(formula: Node, region: Region) -> Node:
    """A formula less the floors of what is plainly an integer."""
    graph, whole = formula.graph, set()
    for part in topological_order([formula]):
        closed = part.op in ("add", "sub", "neg", "mul", "abs", "max", "min") and whole.issuperset(part.args)
        if closed or part.op in ("floor", "ceil"):
            whole.add(part)
        elif len(part.axes) < 2 and all(region[axis].integer for axis in part.axes):
            # A polynomial is whole at all integers if it is so at one more in a row than its degree.
            polynomial = Polynomials(graph.variables[part.axes[0]] if part.mask else graph.spare)[part]
            if polynomial is not None and all(polynomial(k).q == 1 for k in range(len(polynomial))):
                whole.add(part)
    floors = [part for part in whole if part.op == "floor" and part.args[0] in whole]
    return replaced(formula, {part: part.args[0] for part in floors}, within=True)
