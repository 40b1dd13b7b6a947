"""One table of symbols for a region of a manuscript, against which its formulas are read."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from ....theory.notation.faults import TOO_DEEP, NotationError
from ....theory.notation.syntax.nodes import Node
from ....theory.notation.syntax.vocabulary import SYMBOLS
from ....theory.terms.domains import Domain
from ....theory.terms.kinds import Kind
from ....theory.terms.sorts import (
    DIMENSION,
    NUMBER,
    OUTCOME,
    SIGMA_ALGEBRA,
    TRUTH,
    SortError,
    dimensions,
    function,
)
from ....theory.terms.tree import Expr, call
from ..document import Tokens
from .names import flat_factors, subject_of, written
from .resolution.phrases import comparison
from .resolution.resolver import Form, Resolver, Symbol
from .shapes import Shapes
from .terms.reader import LenientReader
from .trees import tree_of
from .usage import Usage
from .variables import Variables


class Reading(NamedTuple):
    """A term, in which ``OMEGA`` is free if it depends on the outcome."""

    term: Expr
    guesses: tuple[str, ...] = ()
    """What it takes for granted."""
    opaque: frozenset[str] = frozenset()
    """The variables that stand for what was not understood."""
    is_ambiguous: bool = False
    """Whether another reading is about as likely."""


class Symbols:
    """The sorts of a region's symbols, as its formulas use them and as ``declared`` gives them for stems.

    A domain there also shows that a number is not random. ``outer`` decides what the region leaves open.
    ``spellings``, ``stems`` and ``kinds`` are by variable, and grow as formulas are read.
    """

    def __init__(
        self,
        formulas: Iterable[Tokens],
        declared: Mapping[str, Domain | Kind] | None = None,
        outer: Symbols | None = None,
    ) -> None:
        trees = [tree for tokens in formulas if (tree := _tree(tokens))]
        self._usage = Usage(trees, declared or {}, outer and outer._usage)
        self._shapes = Shapes(self._usage, outer and outer._shapes)
        self._resolved: dict[object, tuple[Resolver, Node]] = {}
        self._readings: dict[object, Reading] = {}
        self._shapes.settle(
            self._resolve(tree, lambda resolver, tree=tree: resolver.resolve(tree))[1] for tree in trees
        )
        kinds = [kind for kind in (declared or {}).values() if isinstance(kind, Kind)]
        spaces = self._shapes.spaces | {label for kind in kinds for label in dimensions(kind.sort)} - {
            DIMENSION
        }
        self._spaces: set[str] = spaces or (outer._spaces if outer else set())
        is_named = len(self._spaces) == 1 and len(min(self._spaces)) == 1 and min(self._spaces).isalpha()
        self._variables = Variables(self._usage, self._shapes, min(self._spaces) if is_named else DIMENSION)
        self.spellings, self.stems, self.kinds = (
            self._variables.spellings,
            self._variables.stems,
            self._variables.kinds,
        )

    def is_random(self, stem: str) -> bool:
        return self._usage.is_random(stem)

    def read(self, tokens: Tokens, formula: bool = True, random: bool = True) -> Reading:
        """A statement, or else a value. Without ``random``, only what is under E or P depends on the outcome."""
        tree = tree_of(tuple(tokens))
        return self._reading(tree, lambda resolver: resolver.resolve(tree), formula, random)

    def link(self, left: Tokens, relation: str, right: Tokens, random: bool = True) -> Reading:
        r"""The relation between two sides, such as ``\le``. Neither may be one lump."""
        sides = tree_of(tuple(left)), tree_of(tuple(right))
        sign = sides[1].turned(*SYMBOLS.get("=" if relation == "=:" else relation, ("relation", relation)))
        key = sides, relation
        return self._reading(
            key, lambda resolver: comparison(resolver, sides[0], sign, sides[1]), True, random
        )

    def declare(self, tokens: Tokens, kind: Domain | Kind, random: bool = True) -> dict[str, Domain | Kind]:
        """What the prose says of a symbol, such as ``f_t``, as the kinds of its variables, where that fits."""
        tree = _tree(tokens)
        factor = flat_factors(subject_of(tree))[0] if tree else None
        if not (factor and (symbol := written(factor)) and not symbol.rest):
            return {}
        resolver = Resolver(self._usage)
        reader = LenientReader(resolver, self._variables, random=random)
        is_function = isinstance(kind, Kind) and _takes_argument(kind)
        node = resolver.symbol(factor, symbol, [factor] * is_function)
        if any(part.kind == "number" for part in node.parts) or (
            is_function and self._usage.is_object(node.text, bool(node.form.indices))
        ):
            return {}
        variable = _variable_of(reader, node, kind)
        if variable is None or variable.op != "var" or self.stems.get(variable.name) != node.text:
            return {}
        if variable.sort == NUMBER:
            found = kind if isinstance(kind, Domain) else kind.values
            return {variable.name: found} if found else {}
        fitted = (
            Kind(variable.sort, values=kind)
            if isinstance(kind, Domain)
            else replace(kind, sort=variable.sort)
        )
        return {variable.name: fitted} if _fits(fitted, is_function) else {}

    def _resolve(self, key: object, resolve: Callable[[Resolver], Node]) -> tuple[Resolver, Node]:
        if key not in self._resolved:
            resolver = Resolver(self._usage)
            self._resolved[key] = resolver, resolve(resolver)
        return self._resolved[key]

    def _reading(
        self, key: object, resolve: Callable[[Resolver], Node], formula: bool, random: bool
    ) -> Reading:
        if (key, formula, random) not in self._readings:
            try:
                self._readings[key, formula, random] = self._read(
                    *self._resolve(key, resolve), formula, random
                )
            except RecursionError:
                raise NotationError(TOO_DEEP) from None
        return self._readings[key, formula, random]

    def _read(self, resolver: Resolver, tree: Node, formula: bool, random: bool) -> Reading:
        self._shapes.settle([tree])
        reader = LenientReader(resolver, self._variables, random=random)
        term = _order_of_growth(reader, tree) or (reader.formula(tree) if formula else reader.value(tree))
        links = [
            each for each in (tree.parts if tree.kind == "logic" else [tree]) if each.kind == "comparison"
        ]
        sides = [
            side for link in links for side in link.parts[: 1 if link.text in ("in", "notin") else 3 : 2]
        ]
        for node in (tree, *sides):
            if node in reader.lumps:
                raise reader.lumps[node][1]
            if isinstance(node, Symbol) and node in resolver.reasons:
                raise resolver.reasons[node]
        guesses = tuple(dict.fromkeys((*resolver.guesses, *reader.guesses)))
        is_ambiguous = resolver.is_ambiguous or reader.is_ambiguous
        return Reading(term, guesses, term.variables & self._variables.opaque, is_ambiguous)


def _tree(tokens: Tokens) -> Node | None:
    try:
        return tree_of(tuple(tokens))
    except NotationError:
        return None


def _order_of_growth(reader: LenientReader, tree: Node) -> Expr | None:
    """``a = O(b)`` with one constant for the whole domain, which holds whatever limit was meant."""
    if tree.kind != "comparison" or tree.text not in ("eq", "le"):
        return None
    left, _, right = tree.parts
    if right.kind != "order of" or right.text not in ("O", "O_cal"):
        return None
    is_order = left.kind == "order of" and left.text == right.text
    small, large = (
        reader.value(left.parts[0].parts[0] if is_order else left),
        reader.value(right.parts[0].parts[0]),
    )
    if small.sort != NUMBER or large.sort != NUMBER:
        return None
    return call("dominated", abs(small) if tree.text == "eq" else small, large)


def _takes_argument(kind: Kind) -> bool:
    sort = kind.sort.parts[1] if kind.sort.name == "sequence" else kind.sort
    return sort.name == "function" and sort.parts[0] != OUTCOME and sort.parts[1] != TRUTH


def _variable_of(reader: LenientReader, node: Symbol, kind: Domain | Kind) -> Expr | None:
    sort = NUMBER if isinstance(kind, Domain) else kind.sort
    sort = sort.parts[1] if sort.name == "sequence" else sort
    form, variables = node.form, reader.variables
    if sort == SIGMA_ALGEBRA or sort == function(OUTCOME, TRUTH):
        return variables.variable(form, node.latex, variables.usual_parts(form), sort)
    if sort.parts[1:] == (TRUTH,):
        return reader.set_of(node, variables.sort((form, "member"))) if form == Form(form.stem) else None
    return reader.entire(node) if sort.name != "measure" else None


def _fits(kind: Kind, is_function: bool) -> bool:
    """An adjective of functions says something else of a random one, whose last argument is the outcome."""
    sort, is_random = kind.sort, False
    while sort.is_function:
        sort, is_random = sort.parts[1], is_random or sort.parts[0] == OUTCOME
    try:
        kind.conditions("x")
    except (SortError, IndexError, KeyError):
        return False
    return not (is_function and is_random and kind.adjectives)
