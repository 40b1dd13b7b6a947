"""Constants that are rational by an identity, such as ``log(8)/log(2)`` and ``cos(pi/3)``."""

import math
from fractions import Fraction

from ..arithmetic import exact
from ..arithmetic.graph import Graph, Node
from ..arithmetic.operations import OPERATIONS

_HALF = Fraction(1, 2)


class FoldingGraph(Graph):
    """A graph that computes those too. The kernel leaves them to its normal form."""

    def _fold(self, op: str, args: tuple[Node, ...]) -> Node | None:
        if all(arg.number is not None for arg in args):
            return super()._fold(op, args)
        if op == "tan" and (multiple_of_pi(args[0]) or 0) % 1 == _HALF:
            return self.make("div", self.one, self.zero)
        value = _rational_by_identity(op, args)
        return None if value is None else self.number(value)


def multiple_of_pi(node: Node, depth: int = 8) -> Fraction | None:
    """The rational r with node = r pi, where that is plain."""
    if node.op == "pi" or node.number == 0:
        return Fraction(node.op == "pi")
    if depth == 0 or node.op not in ("add", "sub", "neg", "mul", "div"):
        return None
    turns = [multiple_of_pi(arg, depth - 1) for arg in node.args]
    if node.op == "div" or (node.op == "mul" and turns[0] is not None):
        turns[1] = node.args[1].number
    elif node.op == "mul":
        turns[0] = node.args[0].number
    value = None if None in turns else OPERATIONS[node.op].exact(*turns)
    return None if value is None else Fraction(value)


def _rational_by_identity(op: str, args: tuple[Node, ...]) -> Fraction | None:
    """The value of ``log(8)/log(2)``, ``cos(pi/3)``, ``sqrt(2)^2`` and their like."""
    first, last = args[0], args[-1]
    inner = first.args[0].number if first.args else None
    if op in ("sin", "cos", "tan") and (turn := multiple_of_pi(first)) is not None:
        if op == "tan":
            return {0: Fraction(0), 1: Fraction(1), 3: Fraction(-1)}.get(4 * turn % 4)  # pyright: ignore
        return _sin_pi(turn if op == "sin" else turn + _HALF)
    if op in ("add", "sub", "div") and None not in (turns := [multiple_of_pi(arg) for arg in args]):
        value = OPERATIONS[op].exact(*turns)
        return None if value is None or (value and op != "div") else Fraction(value)
    if inner is None or inner <= 0:
        return None
    if op == "div" and first.op == last.op == "log" and last.args[0].number is not None:
        return _logarithm(inner, last.args[0].number)
    if op == "exp" and first.op == "log":
        return inner
    if op == "pow" and last.number is not None and first.op in ("sqrt", "pow"):
        exponent = _HALF if first.op == "sqrt" else first.args[1].number
        return None if exponent is None else exact.power(inner, exponent * last.number)
    return None


def _logarithm(value: Fraction, base: Fraction) -> Fraction | None:
    """log(value) / log(base)."""
    if value <= 0 or base <= 0:
        return None
    top, bottom = (math.log(x.numerator) - math.log(x.denominator) for x in (value, base))
    guess = Fraction(top / bottom).limit_denominator(64) if bottom else None
    return guess if guess is not None and exact.power(base, guess) == value else None


def _sin_pi(turn: Fraction) -> Fraction | None:
    """sin(pi * turn). By Niven's theorem, the only rational values are 0, ±1/2 and ±1."""
    halves = {0: 0, 1: 1, 3: 2, 5: 1}.get(6 * turn % 6)  # pyright: ignore[reportArgumentType]
    return None if halves is None else Fraction(halves if turn % 2 < 1 else -halves, 2)
