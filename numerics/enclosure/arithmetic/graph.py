"""Expressions as a graph in which equal parts are one node, and rational parts are already computed.

Reading an expression keeps the set on which it is defined. The operators of a node, which build
derivatives and bounds, also drop zeros and ones, and so may enlarge that set.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from operator import attrgetter

from ....theory.errors import InputError
from ....theory.terms.definedness import UnknownOperation
from ....theory.terms.rationals import bits
from ....theory.terms.sorts import NUMBER
from ....theory.terms.tree import Expr
from .balls import MAX_BITS
from .operations import OPERATIONS

_LONGEST_PRODUCT = 32  # binomial(n, k) is multiplied out up to this k
_INDEX = attrgetter("index")


class Node:
    """An operation on earlier nodes. ``mask`` has a bit for each variable on which it depends."""

    __slots__ = ("args", "graph", "index", "mask", "number", "op")

    def __init__(self, graph: Graph, op: str, args: tuple[Node, ...], mask: int = 0) -> None:
        self.graph = graph
        self.op = op
        self.args = args
        self.mask = mask
        self.number: Fraction | None = None
        self.index = graph.size
        graph.size += 1

    @property
    def axes(self) -> list[int]:
        """The named variables on which it depends."""
        return [x.index for x in self.graph.variables if x.mask & self.mask]

    def apply(self, op: str, *others: Term) -> Node:
        """An operation with this as its first argument."""
        return self.graph.make(op, self, *map(self.graph.lift, others))

    def __add__(self, other: Term) -> Node:
        other = self.graph.lift(other)
        if other.op == "neg":
            return self - other.args[0]
        zero = self.graph.zero
        return self if other is zero else other if self is zero else self.graph.make("add", self, other)

    def __sub__(self, other: Term) -> Node:
        other = self.graph.lift(other)
        if other is self:
            return self.graph.zero
        zero = self.graph.zero
        return self if other is zero else -other if self is zero else self.graph.make("sub", self, other)

    def __neg__(self) -> Node:
        return self.args[0] if self.op == "neg" else self.graph.make("neg", self)

    def __mul__(self, other: Term) -> Node:
        if other == 1:
            return self
        graph = self.graph
        other = graph.lift(other)
        if self is graph.one:
            return other
        factor, rest = (other, self) if other.number is not None else (self, other)
        if factor.number is not None:
            if factor is graph.zero or factor is graph.one:
                return rest if factor is graph.one else factor
            if factor is graph.minus_one:
                return -rest
            if rest.op == "neg":
                return -factor * rest.args[0]
            if rest.op == "mul" and rest.args[0].number is not None:
                return graph.number(factor.number * rest.args[0].number) * rest.args[1]
        return graph.make("mul", factor, rest)

    def __truediv__(self, other: Term) -> Node:
        other = self.graph.lift(other)
        if other.number:
            return self * (1 / other.number)
        return self if self is self.graph.zero else self.graph.make("div", self, other)

    def __pow__(self, other: Term) -> Node:
        other = self.graph.lift(other)
        return self.graph.one if other is self.graph.zero else self.graph.make("pow", self, other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __rsub__(self, other: Term) -> Node:
        return self.graph.lift(other) - self

    def __rtruediv__(self, other: Term) -> Node:
        return self.graph.lift(other) / self


Term = Node | Fraction | int


def topological_order(outputs: Iterable[Node], done: Container[Node] = ()) -> list[Node]:
    """The nodes that some outputs need, each after its arguments, short of those that are done."""
    found = {node for node in outputs if node not in done}
    pending = list(found)
    while pending:
        for arg in pending.pop().args:
            if arg not in found and arg not in done:
                found.add(arg)
                pending.append(arg)
    return sorted(found, key=_INDEX)


class Graph:
    """The nodes over some named variables, and a spare one. A variable's index is its axis."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = tuple(names)
        self.size = 0
        self._nodes: dict[object, Node] = {}
        self._derivatives: list[dict[Node, Node]] = [{} for _ in range(len(names) + 1)]
        *self.variables, self.spare = [Node(self, "var", (), 1 << axis) for axis in range(len(names) + 1)]
        self.pi = Node(self, "pi", ())
        self.zero, self.one, self.minus_one = map(self.number, (0, 1, -1))

    def number(self, value: Fraction | int) -> Node:
        """A rational constant."""
        key = value.as_integer_ratio()
        node = self._nodes.get(key)
        if node is None:
            node = self._nodes[key] = Node(self, "num", ())
            node.number = value if isinstance(value, Fraction) else Fraction(value)
        return node

    def lift(self, term: Term) -> Node:
        """A node as it is, or a rational as a node."""
        return term if isinstance(term, Node) else self.number(term)

    def make(self, op: str, *args: Node) -> Node:
        """The node for an operation of the table."""
        node = self._nodes.get((op, args))
        if node is None:
            mask = 0
            for arg in args:
                mask |= arg.mask
            node = (None if mask else self._fold(op, args)) or self._shorten(op, args)
            node = self._nodes[op, args] = node or Node(self, op, args, mask)
        return node

    def _fold(self, op: str, args: tuple[Node, ...]) -> Node | None:
        """A constant's value, where its arguments are rational and so is the result."""
        numbers = [arg.number for arg in args if arg.number is not None]
        if len(numbers) < len(args) or (len(numbers) > 1 and sum(map(bits, numbers)) > 2 * MAX_BITS):
            return None
        value = OPERATIONS[op].exact(*numbers)
        return None if value is None else self.number(value)

    def _shorten(self, op: str, args: tuple[Node, ...]) -> Node | None:
        """An equal node, defined on the same set, that is quicker or tighter on intervals."""
        first, last = args[0], args[-1]
        if op == "mul" and first is last:
            return self.make("pow", first, self.number(2))
        if op == "pow" and last is self.one:
            return first
        if op == "pow" and first.op == "exp" and first.args[0] is self.one:
            return self.make("exp", last)
        if op == "log" and first.op == "exp":
            return first.args[0]
        if op == "piecewise" and first.number is not None:
            return args[1] if first.number else last
        if op == "binomial" and (k := last.number) and k.denominator == 1 and 0 < k <= _LONGEST_PRODUCT:
            return reduce(Node.__mul__, [(first - i) / (i + 1) for i in range(int(k))])
        if op == "binomial" and last.number is not None and last.number.denominator > 1:
            return (first + 1).apply("gamma") / (
                (last + 1).apply("gamma") * (first - last + 1).apply("gamma")
            )
        return None

    def read(self, expr: Expr, values: Mapping[str, Node] | None = None) -> Node:
        """The node of an expression or formula. ``values`` stand in for variables."""
        named = dict(zip(self.names, self.variables, strict=True)) | dict(values or {})
        if missing := expr.variables - named.keys():
            raise InputError(f"no value or domain is given for {', '.join(sorted(missing))}")
        nodes: dict[Expr, Node] = {}
        for part in expr.nodes():
            if part.op == "num":
                nodes[part] = self.number(part.number)
            elif part.op == "var" and part.sort == NUMBER:
                nodes[part] = named[part.name]
            else:
                nodes[part] = self._lower(part.op, [nodes[arg] for arg in part.args])
        return nodes[expr]

    def _lower(self, op: str, args: list[Node]) -> Node:
        """An operation of the notation, in terms of those of the table."""
        match op:
            case "pi":
                return self.pi
            case "add" | "mul" | "max" | "min":
                return reduce(lambda left, right: self.make(op, left, right), args)
            case "factorial":
                return self.make("gamma", args[0] + 1)
            case "gt" | "ge":
                return self.make("lt" if op == "gt" else "le", args[1], args[0])
            case "ne":
                return self.make("not", self.make("eq", *args))
            case "and":
                return reduce(lambda so_far, arg: so_far.apply("piecewise", arg, 0), args, self.one)
            case "or":
                return reduce(lambda so_far, arg: so_far.apply("piecewise", 1, arg), args, self.zero)
        if op not in OPERATIONS:
            raise UnknownOperation(f"{op} cannot be computed with balls")
        return self.make(op, *args)

    def derivative(self, node: Node, axis: int) -> Node:
        """The partial derivative. On a box where the node is continuous, its range holds every slope."""
        known, bit = self._derivatives[axis], 1 << axis
        for part in topological_order([node], known):
            if part.mask & bit:
                known[part] = self._chain_rule(part, [known.get(arg, self.zero) for arg in part.args])
        return known.get(node, self.zero)

    def _chain_rule(self, node: Node, slopes: list[Node]) -> Node:
        if node.op == "var":
            return self.one
        if partial := OPERATIONS[node.op].partial:
            terms = [s * partial(i, node, *node.args) for i, s in enumerate(slopes) if s is not self.zero]
            return reduce(Node.__add__, terms) if terms else self.zero
        if slopes[-1] is slopes[-2]:
            return slopes[-1]
        if node.op in ("max", "min"):
            left, right = node.args
            return self.make("switch", left - right if node.op == "max" else right - left, *slopes)
        return self.make(node.op, node.args[0], *slopes[1:])
