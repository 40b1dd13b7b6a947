"""A finite probability space, whose outcomes all have positive weight.

A sigma-algebra is a partition: it gives each outcome the first outcome of its block.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import Any

from ....theory.terms.sorts import NUMBER, Sort
from ....theory.terms.tree import FALSE, INFINITY, TRUE, Expr
from ..goals import require
from .arithmetic import ZERO, add, connective, div, mul
from .binders import Integers, parts
from .scope import Function, Scope

Partition = tuple[int, ...]


def _blocks(values: Sequence[Any], same: Callable[[Any, Any], bool]) -> Partition:
    return tuple(next(i for i, other in enumerate(values) if same(other, value)) for value in values)


def _joined(scope: Scope, partitions: Iterable[Partition]) -> Partition:
    labels = list(zip([0] * len(scope.weights), *partitions, strict=True))
    return tuple(map(labels.index, labels))


def _values(scope: Scope, variable: Function) -> list[Any]:
    return [*map(variable, range(len(scope.weights)))]


def generated(scope: Scope, *variables: Function) -> Partition:
    return _joined(scope, [_blocks(_values(scope, each), scope.same) for each in variables])


def join(scope: Scope, where: Function, sort: Sort, body: Function) -> Partition:
    """A part of the set that may be empty must add nothing."""
    found = list(parts(scope, where, sort, body))
    whole = _joined(scope, [part.value for part in found if part.test == TRUE])
    require(_joined(scope, [part.value for part in found]) == whole, "a sigma-algebra is not computed")
    return whole


def conditional(scope: Scope, known: Partition, outcome: int) -> tuple[str, list[Expr]]:
    weights = [
        weight if block == known[outcome] else ZERO
        for weight, block in zip(scope.weights, known, strict=True)
    ]
    return "weights", [div(weight, add(weights)) for weight in weights]


def coarser(scope: Scope, first: Partition, second: Partition) -> Expr:
    return TRUE if _joined(scope, [first, second]) == second else FALSE


def _chance(scope: Scope, event: Iterable[bool]) -> Expr:
    return add(weight for weight, happens in zip(scope.weights, event, strict=True) if happens)


def independent(scope: Scope, first: Partition, second: Partition) -> Expr:
    equations = []
    for a, b in product(sorted(set(first)), sorted(set(second))):
        both = _chance(scope, (pair == (a, b) for pair in zip(first, second, strict=True)))
        each = [_chance(scope, (x == a for x in first)), _chance(scope, (y == b for y in second))]
        equations.append(scope.compare("eq", both, mul(each)))
    return connective("and", equations)


def mutually_independent(scope: Scope, sequence: Function) -> Expr:
    """Each term is independent of those before it. All but finitely many must be constant."""
    earlier, equations = _joined(scope, []), []
    for part in parts(
        scope, Integers(scope, -INFINITY, INFINITY), NUMBER, lambda k: generated(scope, sequence(k))
    ):
        require(not part.variables or not any(part.value), "infinitely many terms are random")
        equations.append(independent(scope, earlier, part.value))
        earlier = _joined(scope, [earlier, part.value])
    return connective("and", equations)


def same_law(scope: Scope, first: Function, second: Function) -> Expr:
    blocks, size = _blocks(_values(scope, first) + _values(scope, second), scope.same), len(scope.weights)
    chances = (
        [_chance(scope, (x == block for x in half)) for half in (blocks[:size], blocks[size:])]
        for block in sorted(set(blocks))
    )
    return connective("and", [scope.compare("eq", *pair) for pair in chances])
