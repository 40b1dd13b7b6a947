"""Shapes, and the one that a value's letters suggest."""

import itertools
from collections.abc import Hashable, Sequence
from enum import IntEnum

from .....theory.notation.syntax.nodes import Node
from ..resolution.nodes import Like, Symbol
from ..spelling import letter_of


class Shape(IntEnum):
    NUMBER = 0
    VECTOR = 1
    MATRIX = 2
    ROW = 3


NUMBER, VECTOR, MATRIX, ROW = Shape
Slot = Hashable
"""A form, for its values; a form and a position, for one of its parts; or a node, for its own value."""

_PRODUCTS = {(MATRIX, MATRIX): MATRIX, (MATRIX, VECTOR): VECTOR, (ROW, MATRIX): ROW}
_PRODUCTS |= {(ROW, VECTOR): NUMBER, (VECTOR, ROW): MATRIX}
_PRODUCTS |= {pair: shape for shape in Shape for pair in ((NUMBER, shape), (shape, NUMBER))}
_MATRIX_LETTERS = frozenset([*"ABHIJMPQUVW", "Sigma", "Lambda", "Phi", "Gamma", "Pi"])
_MAPS = frozenset([*"FGPT", "Pi", "Phi", "proj", "Proj", "prox"])
_VECTOR_LETTERS = frozenset([*"abeghmpqrsuvwxyz", "theta", "xi", "phi", "psi", "zeta"])


def slot_of(node: Node) -> Slot:
    is_named = isinstance(node, Symbol) and not node.is_gradient and not node.form.is_opaque
    return node.form if isinstance(node, Symbol) and is_named else node


def is_capital(node: Node) -> bool:
    return isinstance(node, Symbol) and letter_of(node.text).isupper()


def look_of(node: Node) -> Shape:
    """What a value is likeliest to be, if something near it is no number."""
    if isinstance(node, Symbol):
        letter, is_bold = letter_of(node.text), "_bf" in node.text
        if node.is_gradient or node.form.is_opaque:
            return VECTOR
        if node.form.arity and node.parts and letter in _MAPS and look_of(node.parts[-1]) == VECTOR:
            return VECTOR
        if letter in _MATRIX_LETTERS or (is_bold and letter.isupper()):
            return MATRIX
        return VECTOR if letter in _VECTOR_LETTERS or is_bold else NUMBER
    if isinstance(node, Like):
        return Shape[node.text.upper()] if node.text else look_of(node.model)
    match node.kind:
        case "multiplied":
            looks = [look_of(part) for part in node.parts if part.kind != "times"]
            return MATRIX if looks[-1] == ROW else next(filter(None, reversed(looks)), NUMBER)
        case "sum" | "run":
            return next(filter(None, map(look_of, node.parts[::2])), NUMBER)
        case "transposed":
            return MATRIX if is_capital(node.parts[0]) or look_of(node.parts[0]) == MATRIX else ROW
        case "power":
            return MATRIX if look_of(node.parts[0]) == MATRIX else NUMBER
        case "signed" | "fraction" | "ranging" | "mean":
            return look_of(node.parts[node.kind == "signed"])
    return NUMBER


def likeliest(
    factors: Sequence[Node], known: Sequence[Shape | None], result: Shape | None, *, is_dotted: bool
) -> list[Shape] | None:
    """The shapes of the factors, and then of their product, that fit and stray least from their looks."""
    best: dict[Shape, tuple[float, list[Shape]]] = {NUMBER: (0.0, [])}
    for position, (factor, given) in enumerate(zip(factors, known, strict=True)):
        costs = _costs(factor, len(factors) - position) if given is None else {given: 0.0}
        following: dict[Shape, tuple[float, list[Shape]]] = {}
        for (before, (cost, shapes)), shape in itertools.product(best.items(), costs):
            after = NUMBER if is_dotted and before == shape == VECTOR else _PRODUCTS.get((before, shape))
            if after is not None and (after not in following or cost + costs[shape] < following[after][0]):
                following[after] = cost + costs[shape], [*shapes, shape]
        best = following
    ends = [end for end in best if result in (None, end)]
    end = min(ends, key=lambda end: best[end][0] + (end == ROW), default=None)
    return None if end is None else [*best[end][1], end]


def _costs(factor: Node, places_from_end: int) -> dict[Shape, float]:
    """A vector comes last. A capital that is not known to be a number must not commute."""
    look = look_of(factor)
    costs = (
        {ROW: 1.0, MATRIX: 2.0} if factor.kind == "transposed" else {NUMBER: 0.9, VECTOR: 1.0, MATRIX: 2.0}
    )
    costs |= {MATRIX: 0.0, VECTOR: 0.5} if is_capital(factor) and look == NUMBER else {look: 0.0}
    return {shape: cost + 0.05 * places_from_end * (shape == VECTOR) for shape, cost in costs.items()}
