"""A graph's nodes as a straight line of steps, to be run many times in one kind of arithmetic."""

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


class Program(Generic[T]):
    """The steps that compute some outputs, in stages. Constant parts are computed once, here.

    ``leaf`` gives the value of a number or of pi, and ``rule`` the function that computes a node.
    """

    def __init__(
        self, outputs: Sequence[Node], leaf: Callable[[Node], T], rule: Callable[[Node], Rule]
    ) -> None:
        self._leaf, self._rule = leaf, rule
        variables = outputs[0].graph.variables
        self.slots = {node: slot for slot, node in enumerate(variables)}
        self._constants: list[Any] = [None] * len(variables)
        self._stages: list[list[Step]] = []
        self._ends: list[int] = []
        self.outputs = self.extend(outputs)

    def extend(self, outputs: Sequence[Node]) -> list[int]:
        """Add a stage that reuses the work of the earlier ones. Gives the slots of its outputs."""
        self._stages.append(self._compiled(topological_order(outputs, self.slots)))
        self._ends.append(len(self._constants))
        return [self.slots[node] for node in outputs]

    def _compiled(self, nodes: list[Node]) -> list[Step]:
        slots, constants, steps = self.slots, self._constants, []
        for node in nodes:
            slots[node] = len(constants)
            args = [slots[arg] for arg in node.args]
            if not args:
                constants.append(self._leaf(node))
            elif not node.mask:
                constants.append(self._rule(node)(*[constants[arg] for arg in args]))
            else:
                steps.append((len(constants), self._rule(node), *args, None, None)[:5])
                constants.append(None)
        return steps

    def run(self, inputs: Sequence[T]) -> list[T]:
        """The values in all slots after the first stage."""
        values = self._constants[: self._ends[0]]
        values[: len(inputs)] = inputs
        return self.resume(values, 0)

    def resume(self, values: list[T], stage: int) -> list[T]:
        """Run the next stage on the values that the earlier ones gave."""
        if stage:
            values += self._constants[len(values) : self._ends[stage]]
        perform(self._stages[stage], values)
        return values

    def __call__(self, inputs: Sequence[T]) -> T:
        """The value of the first output."""
        return self.run(inputs)[self.outputs[0]]


def perform(steps: list[Step], values: list[Any]) -> None:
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


def series_rule(node: Node) -> Rule:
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
    """On balls. A program's results count only if the values in all of its slots are finite."""
    if node.op in ("add", "sub", "neg", "mul", "div", "pow") and node.mask:
        return series_rule(node)
    if len(node.args) == 1 and hasattr(arb, node.op):
        return getattr(arb, node.op)
    rule = interval_rule(node)

    def through_intervals(*args: arb) -> arb:
        result = rule(*[iv.around(arg) if arg.is_finite() else iv.UNKNOWN for arg in args])
        return arb.nan() if result[2] & iv.PARTIAL else iv.as_ball(result)

    return through_intervals
