"""Which symbols are numbers, vectors and matrices.

Each use votes: a denominator is a number, and what a norm holds is not. The best supported slot is settled
first, and passes its shape on through the sums, products and arguments that it is part of.
"""

from __future__ import annotations

import heapq
import itertools
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from enum import IntEnum

from ....theory.notation.syntax.nodes import Node
from ....theory.notation.tex.symbols import GREEK
from ....theory.terms.domains import Domain
from .names import letter_of, written
from .resolution.nodes import Form, Ranging, Symbol
from .usage import Usage


class Shape(IntEnum):
    NUMBER = 0
    VECTOR = 1
    MATRIX = 2
    ROW = 3


NUMBER, VECTOR, MATRIX, ROW = Shape
Slot = Hashable
"""A form, for its values; a form and a position, for one of its parts; or a node that is no symbol."""

DECLARED, FIRM, FAIR, WEAK, FAINT = 12.0, 4.0, 3.0, 1.0, 0.3
_PRODUCTS = {(MATRIX, MATRIX): MATRIX, (MATRIX, VECTOR): VECTOR, (ROW, MATRIX): ROW}
_PRODUCTS |= {(ROW, VECTOR): NUMBER, (VECTOR, ROW): MATRIX}
_PRODUCTS |= {pair: shape for shape in Shape for pair in ((NUMBER, shape), (shape, NUMBER))}
_TRANSPOSES = {NUMBER: NUMBER, VECTOR: ROW, ROW: VECTOR, MATRIX: MATRIX}
_MATRIX_LETTERS = frozenset([*"ABHIJMPQUVW", "Sigma", "Lambda", "Phi", "Gamma", "Pi"])
_VECTOR_LETTERS = frozenset([*"abeghmpqrsuvwxyz", "theta", "xi", "phi", "psi", "zeta"])


def slot_of(node: Node) -> Slot:
    return (
        node.form if isinstance(node, Symbol) and not node.is_gradient and not node.form.is_opaque else node
    )


def look_of(node: Node) -> Shape:
    """What a value is likeliest to be, if something near it is no number."""
    if isinstance(node, Symbol):
        letter = letter_of(node.text)
        if node.is_gradient or node.form.is_opaque:
            return VECTOR
        if letter in _MATRIX_LETTERS or (letter.isupper() and "_bf" in node.text):
            return MATRIX
        return VECTOR if letter in _VECTOR_LETTERS or "_bf" in node.text else NUMBER
    if node.kind == "multiplied":
        looks = [look_of(part) for part in node.parts if part.kind != "times"]
        return MATRIX if looks[-1] == ROW else next(filter(None, reversed(looks)), NUMBER)
    if node.kind in ("sum", "run"):
        return next(filter(None, map(look_of, node.parts[::2])), NUMBER)
    if node.kind == "transposed":
        inner = node.parts[0]
        return (
            MATRIX
            if look_of(inner) == MATRIX or (inner.kind == "symbol" and letter_of(inner.text).isupper())
            else ROW
        )
    if node.kind == "power":
        return MATRIX if look_of(node.parts[0]) == MATRIX else NUMBER
    if node.kind == "like":
        return Shape[node.text.upper()] if node.text else look_of(node.parts[-1])
    if node.kind == "signed":
        return look_of(node.parts[1])
    return look_of(node.parts[0]) if node.kind in ("fraction", "ranging", "mean") else NUMBER


class Shapes:
    """The shape of each slot. One that nothing settles is a number."""

    def __init__(self, usage: Usage, outer: Shapes | None) -> None:
        self.usage, self.outer = usage, outer
        self.settled: dict[Slot, Shape] = {}
        self.unsettled: set[Slot] = set()
        """The slots that are numbers only because nothing spoke of them."""
        self.spaces: set[str] = set()
        """The exponents of the spaces R^d that were named."""
        self._surveyed: set[Node] = set()
        self._forms: set[Form] = set()
        self._sums: list[Ranging] = []
        self._votes: defaultdict[Slot, Counter[Shape]] = defaultdict(Counter)
        self._queue: list[tuple[float, int, Slot, Shape]] = []
        self._order = itertools.count()
        self._alike: defaultdict[Slot, list[tuple[Slot, float]]] = defaultdict(list)
        self._users: defaultdict[Slot, list[Node]] = defaultdict(list)

    def of(self, slot: Slot) -> Shape:
        """Once asked for, it stays."""
        if slot not in self.settled:
            known = self.known(slot)
            self.unsettled |= {slot} if known is None else set()
            self.settled[slot] = known or NUMBER
        return self.settled[slot]

    def known(self, slot: Slot) -> Shape | None:
        return self.settled.get(slot, self.outer.known(slot) if self.outer else None)

    def lengths(self) -> set[str]:
        """The upper limits of the sums over coordinates."""
        found = set()
        for node in self._sums:
            terms = [each for each in node.parts[0].walk() if isinstance(each, Symbol) and each.form.lower]
            for term in (
                each
                for each in terms
                if each.parts[each.form.lower - 1 :][:1]
                and each.parts[each.form.lower - 1].text == node.variables[0].text
            ):
                whole = term.form._replace(lower=term.form.lower - 1)
                if self.settled.get(whole) == VECTOR and not self.settled.get(term.form):
                    found.add(node.limits[1].spelling if node.limits[0].text == "1" else "?")
        return found

    def takes_matrix_for_number(self) -> bool:
        """Whether it would let a symbol commute that ``outer`` does not."""
        return any(
            self.outer and self.outer.known(form) == MATRIX and self.settled.get(form) == NUMBER
            for form in self._forms
        )

    def settle(self, trees: Iterable[Node]) -> None:
        for tree in trees:
            if tree not in self._surveyed:
                self._surveyed.add(tree)
                for node in tree.walk():
                    self._survey(node)
        while self._queue:
            _, _, slot, shape = heapq.heappop(self._queue)
            if slot not in self.settled:
                self.settled[slot] = shape
                self._spread(slot, shape, min(self._votes[slot][shape], FAIR))

    def _vote(self, slot: Slot, shape: Shape, weight: float) -> None:
        if slot not in self.settled:
            votes = self._votes[slot]
            votes[shape] += weight  # pyright: ignore[reportArgumentType]
            haste = 100 * (
                isinstance(slot, Node) and weight > WEAK
            )  # so that all its symbols hear of it first
            heapq.heappush(self._queue, (-votes[shape] - haste, next(self._order), slot, shape))

    def _all(self, nodes: Iterable[Node], shape: Shape, weight: float = FIRM) -> None:
        for node in nodes:
            self._vote(slot_of(node), shape, weight)

    def _same(self, first: Slot, second: Slot, weight: float = FAIR) -> None:
        for one, other in ((first, second), (second, first)):
            self._alike[one].append((other, weight))
            if one in self.settled:
                self._vote(other, self.settled[one], weight)

    def _depends(self, node: Node, parts: Sequence[Node]) -> None:
        for part in (node, *parts):
            self._users[slot_of(part)].append(node)
        self._deduce(node, FAIR)

    def _spread(self, slot: Slot, shape: Shape, weight: float) -> None:
        for other, limit in self._alike.get(slot, ()):
            self._vote(other, shape, min(weight, limit))
        for node in self._users.get(slot, ()):
            self._deduce(node, weight)

    def _deduce(self, node: Node, weight: float) -> None:
        """From what is known of a transpose or a product and of its parts, the rest."""
        parts = [part for part in node.parts if part.kind != "times"]
        result, known = self.settled.get(node), [self.settled.get(slot_of(part)) for part in parts]
        if node.kind == "transposed":
            if known[0] is not None:
                self._vote(node, _TRANSPOSES[known[0]], weight)
            elif result is not None:
                self._vote(slot_of(parts[0]), _TRANSPOSES[result], weight)
            return None
        if result is not None and None not in known:
            return None
        has_row = any(part.kind == "transposed" for part in parts)
        is_dotted = any(part.text == "·" for part in node.parts)
        if not any(known) and not has_row and not (is_dotted and None in known):
            if result == NUMBER or (result is None and None not in known):
                return self._all((node, *parts), NUMBER, weight)
            if result is None:
                return None
        if found := _likeliest(parts, known, result, is_dotted):
            is_forced = known.count(None) + (result is None) == 1 and not is_dotted
            for each, shape in zip((*parts, node), found, strict=True):
                is_sure = is_forced and (shape != NUMBER or look_of(each) != MATRIX or each is node)
                self._vote(
                    slot_of(each), shape, weight if is_sure else min(weight, WEAK) * (1 if shape else 0.4)
                )
        return None

    def _survey(self, node: Node) -> None:
        kind, parts = node.kind, node.parts
        if isinstance(node, Symbol):
            self._survey_symbol(node)
        elif isinstance(node, Ranging):
            self._sums += [node] * (node.text == "sum" and bool(node.limits))
            self._all(node.limits, NUMBER)
            self._all(node.variables if node.limits else (), NUMBER)
            if node.text in ("sum", "int", "drawn"):
                self._same(node, slot_of(parts[0]))
            elif node.text in ("prod", "max", "min", "sup", "inf"):
                self._same(node, slot_of(parts[0]))
                self._vote(node, NUMBER, WEAK if node.text == "prod" else FIRM)
        elif kind in ("sum", "run", "cases", "signed", "order of"):
            for part in parts[kind == "signed" :: 2]:
                self._same(node, slot_of(part))
        elif kind == "like":
            for part in parts:
                self._same(node, slot_of(part))
            if node.text:
                self._vote(
                    node, look_of(node), {"matrix": FAIR, "vector": 2 * WEAK, "number": WEAK}[node.text]
                )
        elif kind in ("multiplied", "transposed"):
            self._depends(node, parts)
            if kind == "transposed":
                self._vote(node, look_of(node), FAIR if parts[0].kind == "symbol" else WEAK)
        elif kind in ("fraction", "power"):
            self._same(node, slot_of(parts[0]))
            self._all(parts[1:], NUMBER)
            if kind == "power" and look_of(node) == MATRIX and parts[1].kind == "signed":
                self._vote(node, MATRIX, WEAK / 2)
            elif kind == "power":
                self._vote(node, NUMBER, WEAK / 2 if look_of(node) == MATRIX else WEAK * 2)
        elif kind == "mean":
            if node.text == "expectation":
                self._same(node, slot_of(parts[0]))
            elif node.text == "probability":
                self._vote(node, NUMBER, FIRM)
        elif kind == "comparison":
            self._survey_comparison(parts[0], node.text, parts[2])
        elif kind in ("norm", "pairing", "of matrix", "size"):
            self._survey_measure(node)
        elif kind in ("elementary", "root", "indicator", "constant") or (
            kind == "number" and node.text != "0"
        ):
            self._all(
                (node, *parts), NUMBER, FIRM if node.text not in ("sign", "relu", "tanh", "sigmoid") else WEAK
            )

    def _survey_measure(self, node: Node) -> None:
        """Of a norm or its like, which is a number."""
        kind, first = node.kind, node.parts[0]
        self._vote(node, NUMBER, FIRM)
        if kind == "size":
            self._all([first], NUMBER, WEAK)
        elif kind == "of matrix" or node.text in ("F", "op"):
            self._all([first], MATRIX)
        else:
            self._all([first], MATRIX if look_of(first) == MATRIX else VECTOR, WEAK * 2)
            if kind == "pairing":
                self._same(slot_of(first), slot_of(node.parts[1]))
            elif node.text == "by" and look_of(node.parts[1]) == MATRIX:
                self._all(node.parts[1:], MATRIX, WEAK * 2)

    def _survey_comparison(self, left: Node, relation: str, right: Node) -> None:
        if relation in ("eq", "ne", "unknown"):
            self._same(slot_of(left), slot_of(right))
        elif relation in ("lt", "le", "gt", "ge", "lesssim", "gtrsim", "asymp"):
            self._all((left, right), NUMBER)
        elif relation in ("preceq", "succeq", "prec", "succ"):
            self._all((left, right), MATRIX)
        elif relation == "in" and isinstance(right, Symbol):
            self._same(slot_of(left), (right.form, "member"), WEAK * 2)
        elif relation == "in" and right.kind == "group":
            self._all([left], NUMBER, FAIR if right.text != "\\{\\}" else WEAK)
        elif relation in ("in", "subset") and (space := written(right)) and space.stem == "R_bb":
            power = right.script("^")
            shape = NUMBER if not power else MATRIX if "\\times" in power.spelling else VECTOR
            self._vote(slot_of(left) if relation == "in" else (slot_of(left), "member"), shape, 2 * FIRM)
            self.spaces |= (
                {each.spelling for each in power.unbraced.parts[::2] or [power.unbraced]} if power else set()
            )

    def _survey_symbol(self, node: Symbol) -> None:
        form = node.form
        if form.is_opaque:
            self._same(node, form, WEAK * 2)
            return
        for position, part in enumerate(node.parts):
            self._same((form, position), slot_of(part), WEAK * 2)
        if node.is_gradient:
            self._same(node, slot_of(node.parts[-1]))
            self._vote(form, NUMBER, FIRM)
            self._vote(node, NUMBER if "'" in node.spelling.partition("(")[0] else VECTOR, FAIR)
        if form not in self._forms:
            self._forms.add(form)
            for slot, shape, weight in self._priors(form):
                self._vote(slot, shape, weight)
            if not form.arity:  # x, x_t and \bar x are alike, unless something shows otherwise
                self._same(form, ("family", letter_of(form.stem), "bf" in form.stem), FAINT)

    def _priors(self, form: Form) -> Iterator[tuple[Slot, Shape, float]]:
        kind, sorts = self.usage.kind(form.stem), self.usage.sorts(form.stem)
        shapes = {"number": NUMBER, "vector": VECTOR, "matrix": MATRIX}
        if isinstance(kind, Domain):
            yield form, NUMBER, DECLARED if not form.key[1] else WEAK * 1.5
        elif sorts and sorts[-1].shape and bool(form.arity) == self.usage.is_declared_function(form.stem):
            is_sequence = sorts[0].name == "sequence"
            yield (
                form,
                shapes[sorts[-1].name],
                DECLARED if is_sequence == form.key[1] or form.label else WEAK * 1.5,
            )
        for sort in sorts:
            if sort.name == "function" and sort.parts[0].shape:
                slot = (form, form.indices) if form.arity else (form, "member")
                yield slot, shapes[sort.parts[0].name], FIRM
        if {"bf", "vec"} & {*form.stem.split("_")}:
            letter = letter_of(form.stem)
            yield (
                form,
                MATRIX if letter[0].isupper() and (len(letter) == 1 or letter in GREEK) else VECTOR,
                WEAK * 1.5,
            )
        for slot in (form, *((form, position) for position in range(form.indices + form.arity))):
            if self.outer and (shape := self.outer.known(slot)) is not None:
                yield slot, shape, WEAK * 1.2


def _likeliest(
    factors: Sequence[Node], known: Sequence[Shape | None], result: Shape | None, is_dotted: bool
) -> list[Shape] | None:
    """The shapes of the factors, and then of their product, that fit and stray least from their looks."""
    best: dict[Shape, tuple[float, list[Shape]]] = {NUMBER: (0.0, [])}
    for position, (factor, given) in enumerate(zip(factors, known, strict=True)):
        look = look_of(factor) if given is None else given
        options = (
            [given]
            if given is not None
            else [ROW, MATRIX]
            if factor.kind == "transposed"
            else [NUMBER, VECTOR, MATRIX]
        )
        following: dict[Shape, tuple[float, list[Shape]]] = {}
        for (before, (cost, shapes)), shape in itertools.product(best.items(), options):
            after = NUMBER if is_dotted and before == shape == VECTOR else _PRODUCTS.get((before, shape))
            stray = 0 if shape == look else 2 if shape == MATRIX else 1.0 if shape else 0.9
            stray += 0.05 * (len(factors) - position) * (shape == VECTOR)  # a vector comes last
            if after is not None and (after not in following or cost + stray < following[after][0]):
                following[after] = cost + stray, [*shapes, shape]
        best = following
    ends = [end for end in best if result in (None, end)]
    end = min(ends, key=lambda end: best[end][0] + (end == ROW), default=None)
    return None if end is None else [*best[end][1], end]
