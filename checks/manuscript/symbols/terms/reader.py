"""The reader that goes on where the strict one refuses."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from .....theory.notation.elaboration import Reader
from .....theory.notation.elaboration import reader as strict
from .....theory.notation.faults import NotationError
from .....theory.notation.scope import Scope
from .....theory.notation.syntax.nodes import Node
from .....theory.terms.domains import Domain
from .....theory.terms.sorts import NUMBER, TRUTH, Sort
from .....theory.terms.tree import Expr, call, num
from ..resolution.nodes import Form, Symbol
from ..resolution.resolver import Resolver
from ..shapes.looks import Shape, slot_of
from ..variables import Variables

rule: Callable[..., Any] = strict.rule
"""Its rules are for kinds of node that only a resolved tree has, so the strict reader never runs them."""


class Chance(NamedTuple):
    """What is random in one reading."""

    is_everywhere: bool
    """Whether random symbols depend on the outcome outside expectations too."""
    fixed: frozenset[str] = frozenset()
    """Stems that are not random here, unless they have indices."""


class Wanted(Node):
    """A symbol in a place that calls for some sort."""

    __slots__ = ("sort", "symbol")

    def __init__(self, symbol: Symbol, sort: Sort) -> None:
        super().__init__("wanted", "", (), symbol.line, symbol.start, symbol.end)
        self.symbol, self.sort = symbol, sort


class LenientReader(Reader):
    """What cannot be read becomes an unknown function of the symbols in it."""

    def __init__(self, resolver: Resolver, variables: Variables, chance: Chance) -> None:
        super().__init__(Scope(()))
        self.scope.dimensions, self.scope.ranges = [variables.dimension], variables.kinds
        self.resolver, self.variables = resolver, variables
        self.usage, self.shapes = variables.usage, variables.shapes
        self.fixed = chance.fixed
        self.random = chance.is_everywhere
        """Whether random symbols are functions of the outcome here."""
        self.is_averaged = False
        self.points: list[Expr] = []
        """The variables of the integrals around, on which anything may depend unseen."""
        self.owners: frozenset[str] = frozenset()
        self.lumps: dict[Node, tuple[Symbol, NotationError]] = {}
        """For each node whose sorts did not fit, what stands in its place and why."""
        self.guesses: list[str] = []
        self.is_ambiguous = False

    def doubt(self, is_ambiguous: object = True) -> None:
        self.is_ambiguous = self.is_ambiguous or bool(is_ambiguous)

    def revise(self, term: Expr, sort: Sort) -> None:
        """The sorts are settled beforehand."""

    def refused(self, node: Node, error: NotationError) -> Expr:
        origin = self.resolver.origins.get(node)
        if origin is None or node in self.lumps or (isinstance(node, Symbol) and node.is_lump):
            raise error
        lump = self.resolver.lump(origin)
        self.lumps[node], self.is_ambiguous = (lump, error), True
        return self.term(Wanted(lump, self.sort_of(node, lump)))

    def sort_of(self, node: Node, symbol: Symbol) -> Sort:
        """Unless its place shows otherwise, a lump that may hold a matrix commutes with nothing."""
        if not symbol.is_lump or slot_of(node) in self.shapes.settled:
            return self.variables.sort(slot_of(node))
        is_array = "matrix}" in symbol.latex or "array}" in symbol.latex
        is_shaped = any(
            self.shapes.known(part.form) == Shape.MATRIX for part in symbol.parts if isinstance(part, Symbol)
        )
        return self.variables.sort_of(Shape.MATRIX if is_array or is_shaped else Shape.NUMBER)

    def _symbol_for(self, node: Node) -> Symbol | None:
        node = node.parts[0] if node.kind in ("like", "order of") and node not in self.lumps else node
        return self.lumps[node][0] if node in self.lumps else node if isinstance(node, Symbol) else None

    def is_opaque(self, node: Node) -> bool:
        return (symbol := self._symbol_for(node)) is not None and symbol.form.is_opaque

    def expect(self, node: Node, term: Expr, sort: Sort) -> Expr:
        """A symbol is an event or a set where one is needed, and what is opaque is whatever is needed."""
        symbol = self._symbol_for(node) if term.sort != sort else None
        if symbol and (symbol.form.is_opaque or TRUTH in (sort, *sort.parts[1:])):
            return self.term(Wanted(symbol, sort))
        return super().expect(node, term, sort)

    def alike(self, nodes: Sequence[Node], terms: list[Expr]) -> list[Expr]:
        """What is opaque takes the sort of the others."""
        pairs = list(zip(nodes, terms, strict=True))
        firm = [term for node, term in pairs if not self.is_opaque(node) and term != num(0)]
        if not firm or len(firm) == len(terms):
            return super().alike(nodes, terms)
        return [self.expect(node, term, firm[0].sort) for node, term in pairs]

    @contextmanager
    def averaging(self) -> Iterator[None]:
        outer = self.random, self.is_averaged
        self.random = self.is_averaged = True
        try:
            yield
        finally:
            self.random, self.is_averaged = outer

    def whole(self, index: Expr) -> Expr:
        """An index or a limit, whose variables are thereby integers."""
        if index.op in ("add", "sub", "neg", "mul"):
            for arg in index.args:
                self.whole(arg)
        elif index.op == "var" and index.name in self.bound:
            self.bound[index.name].whole = True
        elif index.op == "var" and index.sort == NUMBER and self.usage.is_shown_integer(index.name):
            self.variables.kinds[index.name] = Domain(integer=True)
        return index

    def applied(self, form: Form, latex: str, parts: Sequence[Expr], result: Sort) -> Expr:
        """A form's variable at its indices and arguments."""
        term = self.variables.variable(form, latex, [part.sort for part in parts], result)
        for part in parts:
            term = call("apply", term, self.whole(part) if term.sort.name == "sequence" else part)
        return term

    def unknown(self, name: str, latex: str, parts: Sequence[Expr], result: Sort) -> Expr:
        """An operation of which nothing is known but that it is the same wherever it has this name."""
        return self.applied(Form(f"opaque_{name}", arity=len(parts)), latex, parts, result)
