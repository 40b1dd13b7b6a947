"""A node compiled, at one precision, for everything that is asked of it on boxes and at points."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from flint import arb, arb_series

from ....theory.caching import cached_property
from . import intervals as iv
from .graph import Node
from .intervals import EMPTY, ROUGH, Interval
from .operations import CHOICES
from .program import Program, Rule, ball_leaf, ball_rule, interval_leaf, interval_rule, series_rule

Box = list[Interval]
Point = list[arb]
Values = list[Interval]
"""The ranges of all the parts of a function on one box."""


class BoxFunction:
    """A function, with its derivatives along ``axes``."""

    def __init__(
        self, node: Node, rule: Callable[[Node], Rule] = interval_rule, kind: type[Program] = Program
    ) -> None:
        self.node, self.axes, self._kind = node, node.axes, kind
        self._program = kind([node], interval_leaf, rule)
        self.choices = [part for part in self._program.slots if part.op in CHOICES]
        self._slot = self._program.outputs[0]
        self._jet_slots: list[list[int]] = []

    def evaluate(self, box: Sequence[Interval]) -> tuple[Interval, Values]:
        """The range on a box, by plain interval arithmetic."""
        values = self._program.run(box)
        return values[self._slot], values

    @cached_property
    def _first(self) -> list[Node]:
        return [self.node.graph.derivative(self.node, axis) for axis in self.axes]

    @cached_property
    def _second(self) -> list[Node]:
        """The lower triangle of the Hessian, by rows."""
        derivative = self.node.graph.derivative
        return [
            derivative(slope, axis) for row, slope in enumerate(self._first) for axis in self.axes[: row + 1]
        ]

    @cached_property
    def _first_slots(self) -> list[int]:
        return self._program.extend(self._first)

    @cached_property
    def _second_slots(self) -> list[int]:
        return self._program.extend(self._second)

    def gradient(self, values: Values) -> list[Interval]:
        """The slopes on a box where the function is continuous."""
        slots = self._first_slots
        self._program.resume(values, 1)
        return [iv.UNKNOWN if values[slot][2] & EMPTY else values[slot] for slot in slots]

    def hessian(self, values: Values) -> list[list[Interval]] | None:
        """The lower triangle of second derivatives, after :meth:`gradient`. None unless it is smooth."""
        if self.choices or values[self._slot][2] & ROUGH:
            return None
        slots = self._second_slots
        self._program.resume(values, 2)
        entries = [values[slot] for slot in slots]
        return (
            lower_triangle(entries) if all(not x[2] & ROUGH and iv.is_bounded(x) for x in entries) else None
        )

    @cached_property
    def _on_balls(self) -> Program[arb]:
        return self._kind([self.node], ball_leaf, ball_rule)

    def jet(self, point: Point, order: int) -> list[arb] | None:
        """The value at a point, then up to this order the derivatives. None if any may not exist."""
        program, slots = self._on_balls, self._jet_slots
        while len(slots) < order:
            lower_orders = slots[0] if slots else program.outputs
            slots.append([*lower_orders, *program.extend(self._second if slots else self._first)])
        values = program.run(point)
        for stage in range(order):
            program.resume(values, stage + 1)
        wanted = slots[order - 1] if order else program.outputs
        return [values[slot] for slot in wanted] if all(map(arb.is_finite, values)) else None

    def at(self, point: Point) -> Interval:
        """The value at a point."""
        jet = self.jet(point, 0)
        return iv.around(jet[0]) if jet else self.evaluate([iv.around(x) for x in point])[0]

    @cached_property
    def _on_series(self) -> Program[arb_series]:
        return Program([self.node], ball_leaf, series_rule)  # pyright: ignore[reportReturnType]

    def taylor(self, point: Point, axis: int, count: int, scale: arb = iv.ONE) -> list[arb] | None:
        """The first coefficients in t at ``point + scale * t`` along an axis. None unless it is smooth.

        The point's coordinates may be wide balls, and then so are the coefficients.
        """
        inputs = [arb_series([x, scale] if i == axis else [x], prec=count) for i, x in enumerate(point)]
        try:
            values = self._on_series.run(inputs)
        except (ValueError, ZeroDivisionError):
            return None
        result = values[self._on_series.outputs[0]]
        if isinstance(result, arb):
            result = arb_series([result], prec=count)
        if result.prec < count or not all(
            x.is_finite() if isinstance(x, arb) else x[0].is_finite() for x in values
        ):
            return None
        coefficients = result.coeffs()[:count]
        coefficients += [iv.ZERO] * (count - len(coefficients))
        return coefficients if all(map(arb.is_finite, coefficients)) else None


def lower_triangle(entries: list) -> list[list]:
    """Its rows, from its entries in order."""
    rows: list[list] = []
    while entries:
        rows.append(entries[: len(rows) + 1])
        entries = entries[len(rows) :]
    return rows
