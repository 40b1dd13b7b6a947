"""A graph's nodes as a straight line of steps, to be run many times in one kind of arithmetic."""

import math
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from flint import arb, arb_series

from . import interval_functions
from . import intervals as iv
from .balls import rational_ball
from .graph import Node, topological_order
from .intervals import Interval
from .operations import OPERATIONS

T = TypeVar("T")
Rule = Callable[..., Any]


Step = tuple[int, Rule, int, int | None, int | None]

_MOST_REMEMBERED = 20_000


class Program(Generic[T]):
    """The steps that compute some outputs, in stages. Constant parts are computed once, here.

    ``leaf`` gives the value of a number or of pi, and ``rule`` the function that computes a node. With
    ``remember``, the parts in one variable are computed once for each object that is given as that variable:
    the boxes of a subdivision share most of their sides.
    """

    def __init__(
        self,
        outputs: Sequence[Node],
        leaf: Callable[[Node], T],
        rule: Callable[[Node], Rule],
        remember: bool = False,
    ) -> None:
        self._leaf, self._rule, self._remember = leaf, rule, remember
        variables = outputs[0].graph.variables
        self.slots = {node: slot for slot, node in enumerate(variables)}
        self._constants: list[Any] = [None] * len(variables)
        self._stages: list[tuple[list[tuple[int, list[Step], dict[int, tuple[T, list[T]]]]], list[Step]]] = []
        self._ends: list[int] = []
        self.outputs = self.extend(outputs)

    def extend(self, outputs: Sequence[Node]) -> list[int]:
        """Add a stage that reuses the work of the earlier ones. Gives the slots of its outputs."""
        slots, constants, nodes = self.slots, self._constants, topological_order(outputs, self.slots)
        blocks: dict[int, list[Step]] = {}
        if self._remember:
            nodes.sort(key=lambda node: node.mask if node.mask.bit_count() < 2 else math.inf)
        for node in nodes:
            slots[node] = len(constants)
            args = [slots[arg] for arg in node.args]
            if not args:
                constants.append(self._leaf(node))
            elif not node.mask:
                constants.append(self._rule(node)(*[constants[arg] for arg in args]))
            else:
                axis = node.mask.bit_length() - 1 if self._remember and node.mask.bit_count() == 1 else -1
                step: Any = (len(constants), self._rule(node), *args, None, None)
                blocks.setdefault(axis, []).append(step[:5])
                constants.append(None)
        self._ends.append(len(constants))
        shared = blocks.pop(-1, [])
        self._stages.append(([(axis, steps, {}) for axis, steps in blocks.items()], shared))
        return [slots[node] for node in outputs]

    def run(self, inputs: Sequence[T]) -> list[T]:
        """The values in all slots after the first stage."""
        values = self._constants[: self._ends[0]]
        values[: len(inputs)] = inputs
        return self.resume(values, 0)

    def resume(self, values: list[T], stage: int) -> list[T]:
        """Run the next stage on the values that the earlier ones gave."""
        if stage:
            values += self._constants[len(values) : self._ends[stage]]
        blocks, shared = self._stages[stage]
        for axis, steps, memory in blocks:
            first, stop = steps[0][0], steps[-1][0] + 1
            if known := memory.get(id(values[axis])):
                values[first:stop] = known[1]
            else:
                _perform(steps, values)
                if len(memory) > _MOST_REMEMBERED:
                    memory.clear()
                memory[id(values[axis])] = values[axis], values[first:stop]  # the input is kept, for its id
        _perform(shared, values)
        return values

    def __call__(self, inputs: Sequence[T]) -> T:
        """The value of the first output."""
        return self.run(inputs)[self.outputs[0]]


def _perform(steps: list[Step], values: list[Any]) -> None:
    for slot, rule, a, b, c in steps:
        if b is None:
            values[slot] = rule(values[a])
        elif c is None:
            values[slot] = rule(values[a], values[b])
        else:
            values[slot] = rule(values[a], values[b], values[c])


def interval_leaf(node: Node) -> Interval:
    return iv.around(arb.pi()) if node.number is None else iv.point(node.number)


def interval_rule(node: Node) -> Rule:
    """The function that computes a node on intervals."""
    if node.op == "pow" and (exponent := node.args[1].number) is not None:
        power = interval_functions.fixed_power(exponent)
        return lambda base, _: power(base)
    return OPERATIONS[node.op].interval


def on_intervals(node: Node) -> Program[Interval]:
    """A program on intervals, whose constants have the current precision."""
    return Program([node], interval_leaf, interval_rule)


def constant_range(node: Node) -> Interval:
    """The interval of a node with no variables."""
    return iv.point(node.number) if node.number is not None else on_intervals(node)([])


def ball_leaf(node: Node) -> arb:
    return arb.pi() if node.number is None else rational_ball(node.number)


def whole_power(exponent: int) -> Rule:
    """Multiplication, since flint's power of a ball around 0 is nan."""

    def power(base: Any, _: object) -> Any:
        result = base
        for bit in bin(abs(exponent))[3:]:
            result = result * result * base if bit == "1" else result * result
        return result if exponent > 0 else 1 / result

    return power


def _series_rule(node: Node) -> Rule:
    if not node.mask:
        return ball_rule(node)
    if node.op == "pow" and not node.args[1].mask:
        exponent = node.args[1].number
        if exponent is not None and exponent.denominator == 1 and exponent.numerator.bit_length() < 64:
            return whole_power(exponent.numerator) if exponent else lambda base, _: 0 * base + 1
    return OPERATIONS[node.op].series or _not_analytic


def _not_analytic(*_: object) -> arb_series:
    raise ValueError("no power series")


def ball_rule(node: Node) -> Rule:
    if node.op in ("add", "sub", "neg", "mul", "div", "pow") and node.mask:
        return _series_rule(node)
    if len(node.args) == 1 and hasattr(arb, node.op):
        return getattr(arb, node.op)
    rule = interval_rule(node)

    def through_intervals(*args: arb) -> arb:
        result = rule(*[iv.around(arg) if arg.is_finite() else iv.UNKNOWN for arg in args])
        return arb.nan() if result[2] & iv.PARTIAL else iv.as_ball(result)

    return through_intervals


def on_balls(node: Node, remember: bool = False) -> Program[arb]:
    """A program for points. Its results count only if the values in all of its slots are finite."""
    return Program([node], ball_leaf, ball_rule, remember)


def on_series(node: Node) -> Program[arb_series]:
    """A program on power series, for a node with no kinks."""
    return Program([node], ball_leaf, _series_rule)  # pyright: ignore[reportReturnType]
