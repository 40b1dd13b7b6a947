"""The votes that a region's formulas and declarations cast."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from .....theory.caching import cached_property
from .....theory.notation.syntax.nodes import Node
from .....theory.terms.domains import Domain
from .....theory.terms.kinds import Kind
from .....theory.terms.sorts import DIMENSION, dimensions
from ..resolution.nodes import Form, Like, Ranging, Symbol
from ..spelling import letter_of, written
from ..usage import Usage
from .ballot import DECLARED, FAINT, FAIR, FIRM, MILD, WEAK, Ballot
from .looks import MATRIX, NUMBER, VECTOR, Shape, Slot, look_of, slot_of

_HINTED, _INHERITED = 1.5, 1.2
"""The weights of a bold font or a declaration of a kindred symbol, and of the region around."""
_ENTRYWISE = ("sign", "relu", "tanh", "sigmoid")


class Shapes:
    """The shape of each slot. One that nothing settles is a number."""

    def __init__(self, usage: Usage, outer: Shapes | None, *, has_priors: bool = True) -> None:
        self.usage, self.outer, self._has_priors = usage, outer, has_priors
        self._ballot = Ballot()
        self.settled = self._ballot.settled
        self.unsettled: set[Slot] = set()
        """The slots that are numbers only because nothing spoke of them."""
        self.spaces: set[str] = set()
        """The exponents of the spaces R^d that were named."""
        self._placed: set[str] = set()
        self._surveyed: set[Node] = set()
        self._forms: set[Form] = set()
        self._sums: list[Ranging] = []

    def of(self, slot: Slot) -> Shape:
        """Once asked for, it stays."""
        if slot not in self.settled:
            known = self.known(slot)
            known = known if self._has_priors or known == MATRIX else None
            self.unsettled |= {slot} if known is None else set()
            self.settled[slot] = known or NUMBER
        return self.settled[slot]

    def known(self, slot: Slot) -> Shape | None:
        return self.settled.get(slot, self.outer.known(slot) if self.outer else None)

    @cached_property
    def all_spaces(self) -> set[str]:
        """The sizes that the formulas and the declarations name, or else those of the region around."""
        sorts = [kind.sort for kind in self.usage.declared.values() if isinstance(kind, Kind)]
        named = self.spaces.union(*map(dimensions, sorts)) - {DIMENSION}
        return named or self._lengths() or (self.outer.all_spaces if self.outer else set())

    def is_placed(self, stem: str) -> bool:
        """Whether a vector, or one with its letter, is said to be in a space of some named dimension."""
        is_declared = any(set(sort.shape) - {DIMENSION} for sort in self.usage.sorts(stem))
        return (
            is_declared or letter_of(stem) in self._placed or bool(self.outer and self.outer.is_placed(stem))
        )

    def _lengths(self) -> set[str]:
        """The upper limits of the sums over coordinates."""
        return {
            node.limits[1].spelling if node.limits[0].text == "1" else "?"
            for node in self._sums
            for term in node.parts[0].walk()
            if isinstance(term, Symbol) and self._is_coordinate(term, node.variables[0].text)
        }

    def _is_coordinate(self, term: Symbol, index: str) -> bool:
        form = term.form
        if not (form.lower and term.parts) or term.parts[form.lower - 1].text != index:
            return False
        return self.settled.get(form._replace(lower=form.lower - 1)) == VECTOR and not self.settled.get(form)

    def lets_commute(self) -> bool:
        """Whether it takes for numbers a matrix of ``outer``, or two symbols that are declared vectors."""
        numbers = [form for form in self._forms if self.of(form) == NUMBER]
        shapes = [self.outer.known(form) for form in numbers] if self.outer else []
        declared = {
            form.stem for form in numbers if any(sort.shape for sort in self.usage.sorts(form.stem)[:1])
        }
        return MATRIX in shapes or (not self._has_priors and len(declared) > 1)

    def settle(self, trees: Iterable[Node]) -> None:
        for tree in trees:
            if tree not in self._surveyed:
                self._surveyed.add(tree)
                for node in tree.walk():
                    self._survey(node)
        self._ballot.count()

    def _survey(self, node: Node) -> None:
        ballot, kind, parts = self._ballot, node.kind, node.parts
        if isinstance(node, Symbol):
            self._survey_symbol(node)
        elif isinstance(node, Ranging):
            self._survey_operator(node)
        elif kind in ("sum", "run", "cases", "signed", "order of"):
            for part in parts[kind == "signed" :: 2]:
                ballot.same(node, slot_of(part))
        elif isinstance(node, Like):
            for part in (parts[0], node.model):
                ballot.same(node, slot_of(part))
            if node.text:
                ballot.vote(node, look_of(node), {"matrix": FAIR, "vector": MILD, "number": WEAK}[node.text])
        elif kind in ("multiplied", "transposed"):
            ballot.follows(node)
            if kind == "transposed":
                ballot.vote(node, look_of(node), FAIR if parts[0].kind == "symbol" else WEAK)
        elif kind in ("fraction", "power") or (kind, node.text) == ("mean", "expectation"):
            ballot.same(node, slot_of(parts[0]))
            ballot.all(parts[1:] if kind != "mean" else (), NUMBER)
            if kind == "power" and look_of(node) != MATRIX:
                ballot.vote(node, NUMBER, MILD)
            elif kind == "power" and parts[1].kind == "signed":
                ballot.vote(node, MATRIX, WEAK / 2)
        elif kind == "comparison":
            self._survey_comparison(parts[0], node.text, parts[2])
        elif kind in ("norm", "pairing", "of matrix", "size"):
            self._survey_measure(node)
        elif kind in ("elementary", "root"):
            ballot.all((node, *parts), NUMBER, WEAK if node.text in _ENTRYWISE else FIRM)
        elif (
            kind in ("indicator", "constant")
            or node.text == "probability"
            or (kind == "number" and node.text != "0")
        ):
            ballot.vote(node, NUMBER, FIRM)

    def _survey_operator(self, node: Ranging) -> None:
        ballot, op = self._ballot, node.text
        self._sums += [node] * (op == "sum" and bool(node.limits))
        ballot.all((*node.limits, *node.variables) if node.limits else (), NUMBER)
        if op in ("sum", "int", "drawn", "prod", "max", "min", "sup", "inf"):
            ballot.same(node, slot_of(node.parts[0]))
        if op in ("prod", "max", "min", "sup", "inf"):
            ballot.vote(node, NUMBER, WEAK if op == "prod" else FIRM)

    def _survey_measure(self, node: Node) -> None:
        """Of a norm or its like, which is a number."""
        ballot, (first, *others) = self._ballot, node.parts
        ballot.vote(node, NUMBER, FIRM)
        if node.kind == "size":
            ballot.all([first], NUMBER, WEAK)
        elif node.kind == "of matrix" or node.text in ("F", "op"):
            ballot.all([first], MATRIX)
        else:
            ballot.all([first], MATRIX if look_of(first) == MATRIX else VECTOR, MILD)
        if node.kind == "pairing":
            ballot.same(slot_of(first), slot_of(others[0]))
        elif node.text == "by" and look_of(others[0]) == MATRIX:
            ballot.all(others, MATRIX, MILD)

    def _survey_comparison(self, left: Node, relation: str, right: Node) -> None:
        ballot = self._ballot
        if relation in ("eq", "ne", "unknown"):
            ballot.same(slot_of(left), slot_of(right))
        elif relation in ("lt", "le", "gt", "ge", "lesssim", "gtrsim", "asymp"):
            ballot.all((left, right), NUMBER)
        elif relation in ("preceq", "succeq", "prec", "succ"):
            ballot.all((left, right), MATRIX)
        elif relation == "in" and isinstance(right, Symbol):
            ballot.same(slot_of(left), (right.form, "member"), MILD)
        elif relation == "in" and right.kind == "group":
            ballot.all([left], NUMBER, FAIR if right.text != "\\{\\}" else WEAK)
        elif relation in ("in", "subset") and (space := written(right)) and space.stem.startswith("R_bb"):
            sizes = (power.unbraced.parts[::2] or [power.unbraced]) if (power := right.script("^")) else []
            shape = NUMBER if not power else MATRIX if "\\times" in power.spelling else VECTOR
            ballot.vote(slot_of(left) if relation == "in" else (slot_of(left), "member"), shape, 2 * FIRM)
            self.spaces |= {size.spelling for size in sizes}
            self._placed |= {letter_of(left.text)} if sizes else set()

    def _survey_symbol(self, node: Symbol) -> None:
        ballot, form = self._ballot, node.form
        if form.is_opaque:
            ballot.same(node, form, MILD)
            return
        for position, part in enumerate(node.parts):
            ballot.same((form, position), slot_of(part), MILD)
        if node.is_gradient:
            ballot.same(node, slot_of(node.parts[-1]))
            ballot.vote(form, NUMBER, FIRM)
            ballot.vote(node, VECTOR if "nabla" in node.spelling.partition("(")[0] else NUMBER, FAIR)
        if form not in self._forms:
            self._forms.add(form)
            for prior in (*self._declared(form), *self._inherited(form)) if self._has_priors else ():
                ballot.vote(*prior)
            if {"bf", "vec"} & {*form.stem.split("_")}:
                ballot.vote(
                    form, MATRIX if form.stem[0].isupper() and "_bf" in form.stem else VECTOR, _HINTED
                )
            if not form.arity:  # x, x_t and \bar x are alike, unless something shows otherwise
                ballot.same(form, ("family", letter_of(form.stem), "_bf" in form.stem), FAINT)

    def _declared(self, form: Form) -> Iterator[tuple[Slot, Shape, float]]:
        sorts, (stem, is_indexed) = self.usage.sorts(form.stem), form.key
        if isinstance(self.usage.kind(stem), Domain):
            yield form, NUMBER, _HINTED if is_indexed else DECLARED
        elif sorts and sorts[-1].shape and bool(form.arity) == self.usage.is_declared_function(stem):
            is_meant = (sorts[0].name == "sequence") == is_indexed or bool(form.label or form.arity)
            yield form, Shape(len(sorts[-1].shape)), DECLARED if is_meant else _HINTED
        for sort in sorts:
            if sort.name == "function" and (shape := sort.parts[0].shape):
                yield (form, form.indices if form.arity else "member"), Shape(len(shape)), FIRM

    def _inherited(self, form: Form) -> Iterator[tuple[Slot, Shape, float]]:
        for slot in (form, *((form, position) for position in range(form.indices + form.arity))):
            if self.outer and (shape := self.outer.known(slot)) is not None:
                yield slot, shape, _INHERITED
