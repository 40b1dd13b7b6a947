"""The reader that goes on where the strict one refuses, and the terms of symbols."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from .....theory.notation.elaboration import Reader
from .....theory.notation.elaboration.reader import RULES
from .....theory.notation.faults import NotationError
from .....theory.notation.scope import Scope
from .....theory.notation.syntax.nodes import Node
from .....theory.terms.binders import OMEGA, bind, fresh, value_at
from .....theory.terms.domains import Domain
from .....theory.terms.kinds import Kind
from .....theory.terms.sorts import DIMENSION, NUMBER, OUTCOME, TRUTH, Sort, function
from .....theory.terms.tree import Expr, call, num
from ..names import letter_of
from ..resolution.resolver import Form, Resolver, Symbol
from ..shapes import Shape, slot_of
from ..variables import Variables

INTEGERS = Domain(integer=True)


class LenientReader(Reader):
    """What cannot be read becomes an unknown function of the symbols in it."""

    def __init__(self, resolver: Resolver, variables: Variables, *, random: bool) -> None:
        super().__init__(Scope(()))
        self.scope.dimensions = [variables.dimension]
        self.scope.ranges = variables.kinds
        self.resolver, self.variables, self.usage, self.shapes = (
            resolver,
            variables,
            variables.usage,
            variables.shapes,
        )
        self.random = random
        """Whether random symbols are functions of the outcome here."""
        self.is_averaged = False
        self.points: list[Expr] = []
        """The variables of the integrals around, on which anything may depend unseen."""
        self.owners: frozenset[str] = frozenset()
        self.lumps: dict[Node, tuple[Symbol, NotationError]] = {}
        self.guesses: list[str] = []
        self.is_ambiguous = False

    def revise(self, term: Expr, sort: Sort) -> None:
        """The sorts are settled beforehand."""

    def refused(self, node: Node, error: NotationError) -> Expr:
        origin = self.resolver.origins.get(node)
        if origin is None or node in self.lumps or (isinstance(node, Symbol) and node.is_lump):
            raise error
        lump = self.resolver.lump(origin)
        self.lumps[node], self.is_ambiguous = (lump, error), True
        return self.symbol(lump, self.unknown_sort(node, lump))

    def unknown_sort(self, node: Node, lump: Symbol) -> Sort:
        """Unless its place shows otherwise, a lump with a vector in it commutes with nothing."""
        shape = self.shapes.settled.get(slot_of(node))
        if shape is None:
            is_array = "matrix}" in lump.latex or "array}" in lump.latex
            is_shaped = any(self.shapes.known(slot_of(part)) for part in lump.parts)
            shape = Shape.MATRIX if is_array or (is_shaped and lump.is_wary) else Shape.NUMBER
        return self.variables.sort_of(shape)

    def expect(self, node: Node, term: Expr, sort: Sort) -> Expr:
        """A symbol is an event or a set where one is needed, and what is opaque is whatever is needed."""
        symbol = self.lumps[node][0] if node in self.lumps else node
        if term.sort != sort and isinstance(symbol, Symbol):
            if sort.parts[1:] == (TRUTH,):
                return self.set_of(symbol, sort.parts[0])
            if sort == TRUTH or symbol.form.is_opaque:
                return self.symbol(symbol, sort)
        return super().expect(node, term, sort)

    def alike(self, nodes: Sequence[Node], terms: list[Expr]) -> list[Expr]:
        """What is opaque takes the sort of the others."""
        firm = [
            term
            for node, term in zip(nodes, terms, strict=True)
            if not self.is_opaque(node) and term != num(0)
        ]
        if len(firm) == len(terms) or not firm:
            return super().alike(nodes, terms)
        return [self.expect(node, term, firm[0].sort) for node, term in zip(nodes, terms, strict=True)]

    def is_opaque(self, node: Node) -> bool:
        return node in self.lumps or (isinstance(node, Symbol) and node.form.is_opaque)

    def guess(self, phrase: str) -> None:
        self.guesses.append(phrase)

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
        elif index.op == "var" and index.sort == NUMBER:
            self.variables.kinds[index.name] = INTEGERS
        return index

    def set_of(self, node: Symbol, member: Sort) -> Expr:
        """A set that is itself a variable is known only by what is in it."""
        if node.form.is_opaque or not self._is_object(node.form):
            x = fresh("x", self.bound.keys() | self.variables.spellings.keys(), member)
            parts = self._parts(node)
            if not self._is_random(node, parts):
                return self.applied(node.form, node.latex, parts, function(member, TRUTH))
            test = self.applied(node.form, node.latex, [*parts, OMEGA], function(member, TRUTH))
            return bind(x, call("apply", test, x))
        name = self.symbol(node, self.variables.sort(node.form))
        return self.applied(Form("opaque_members", arity=1), "#1", [name], function(member, TRUTH))

    def symbol(self, node: Symbol, sort: Sort) -> Expr:
        """The value of a symbol at its indices and arguments."""
        form = node.form
        if len(node.parts) < form.indices + form.arity:
            return self.entire(node)
        if form == Form(form.stem) and form.stem in self.bound and sort != TRUTH:
            return self.bound[form.stem].variable
        parts = self._parts(node)
        if self.usage.is_complex(form.stem):
            self.is_ambiguous = True
            self.guess(f"${node.latex.partition('_')[0]}$ is real")
        if form.is_opaque:
            return self._value(node, form, node.latex, parts, sort)
        if node.is_gradient:
            return self._gradient(node, parts)
        if form.arity and self._is_object(form):
            name = self._named(node, parts[: form.indices])
            holes = ", ".join(f"#{k + 2}" for k in range(form.arity))
            value = Form("opaque_value", arity=form.arity + 1, separators=form.separators)
            return self.applied(value, f"#1({holes})", [name, *parts[form.indices :]], sort)
        if (part := self._coordinate(node, parts, sort)) is not None:
            return part
        if [part.sort for part in parts] != self.variables.usual_parts(form):
            self.is_ambiguous = True
        if not parts and letter_of(form.stem) == "I" and sort.name == "matrix" and form.stem in _IDENTITIES:
            return Expr("identity", sort=sort)
        return self._value(node, form, node.latex, parts, sort)

    def applied(self, form: Form, latex: str, parts: Sequence[Expr], result: Sort) -> Expr:
        term = self.variables.variable(form, latex, [part.sort for part in parts], result)
        for part in parts:
            term = call("apply", term, self.whole(part) if term.sort.name == "sequence" else part)
        return term

    def _parts(self, node: Symbol) -> list[Expr]:
        parts = [self.term(part) for part in node.parts]
        if node.is_wary or node.is_lump:
            parts += [each.variable for each in self.bound.values()] if node.is_wary else self.points
        if not node.form.is_opaque:  # a 0 may be a vector
            usual = self.variables.usual_parts(node.form)
            return [
                Expr("zero", sort=s) if s.shape and p == num(0) else p
                for p, s in zip(parts, usual, strict=True)
            ]
        return parts

    def _is_random(self, node: Symbol, parts: Sequence[Expr]) -> bool:
        stem = node.form.stem
        if not self.random:
            return False
        if node.form.is_opaque:
            has_outcome = any(OMEGA.name in part.variables or _takes_outcome(part.sort) for part in parts)
            return (node.is_wary and self.is_averaged) or (
                has_outcome
                and (node.is_lump or node.is_wary or any(_takes_outcome(part.sort) for part in parts))
            )
        if self.usage.is_random(stem):
            return True
        if self.is_averaged and not (
            self.usage.is_shown_fixed(stem) or (stem in "ijkmnst" and self.usage.is_integer(stem))
        ):
            self.guess(f"${node.latex.partition('#')[0].rstrip('_^{([')}$ is not random")
        return False

    def _value(self, node: Symbol, form: Form, latex: str, parts: Sequence[Expr], sort: Sort) -> Expr:
        if self._is_random(node, parts) or (sort == TRUTH and not (parts and form.is_opaque)):
            return call("apply", self.applied(form, latex, parts, function(OUTCOME, sort)), OMEGA)
        return self.applied(form, latex, parts, sort)

    def _is_object(self, form: Form) -> bool:
        is_bound = form.stem in self.bound and not form.indices
        return is_bound or self.usage.is_object(form.stem, bool(form.indices))

    def _named(self, node: Symbol, indices: Sequence[Expr]) -> Expr:
        """The value that stands for a function which is itself a variable."""
        form = node.form._replace(arity=0, separators="")
        if not indices and form.stem in self.bound:
            return self.bound[form.stem].variable
        return self._value(node, form, node.latex.rpartition("(")[0], indices, self.variables.sort(form))

    def entire(self, node: Symbol) -> Expr:
        """A sequence or a function as a whole."""
        form = node.form
        if form.stem in self.bound and (not form.indices or form.stem in self.owners):
            return self.bound[form.stem].variable
        if form.arity and self._is_object(form):
            return self.entire(
                Symbol(node, form._replace(arity=0, separators=""), node.latex.rpartition("(")[0])
            )
        if (
            form.lower == 1
            and not form.arity
            and self.shapes.known(whole := form._replace(lower=0))
            and not self.shapes.of(form)
        ):
            return self.entire(Symbol(node, whole, node.latex.rpartition("_")[0]))
        sort = self.variables.sort(form)
        sort = function(OUTCOME, sort) if self._is_random(node, ()) else sort
        return self.variables.variable(form, node.latex, self.variables.usual_parts(form), sort)

    def _gradient(self, node: Symbol, parts: Sequence[Expr]) -> Expr:
        if self._is_object(node.form):
            raise node.error("the gradient of a bound function is not read")
        *indices, point = parts
        x = fresh("u", self.bound.keys() | self.variables.spellings.keys(), point.sort)
        value = self._value(node, node.form, node.latex, [*indices, x], NUMBER)
        f = value.args[0] if value.args[1] == x else bind(x, value)
        head = f
        while head.op == "apply":
            head = head.args[0]
        if head.op == "var":
            self.variables.kinds[head.name] = Kind(head.sort, (("differentiable", None),))
        return value_at(call("gradient", f), point)

    def _coordinate(self, node: Symbol, parts: Sequence[Expr], sort: Sort) -> Expr | None:
        """``x_i`` where x is a vector or is bound, and ``A_{ij}`` where A is a matrix."""
        form = node.form
        if form.lower and letter_of(form.stem) == "I" and sort.name == "matrix" and not form.arity:
            return Expr("identity", sort=sort)
        for count in (1, 2)[: form.lower] if not form.arity else ():
            whole = form._replace(lower=form.lower - count)
            is_owned = form.stem in self.owners and not whole.indices
            shape = self.shapes.known(whole)
            if not (is_owned or (shape and shape != Shape.ROW and shape - count == self.shapes.of(form))):
                continue
            if whole == Form(form.stem) and form.stem in self.bound:
                x = self.bound[form.stem].variable
            else:
                latex = (
                    node.latex.replace(f", #{form.lower}", "")
                    if whole.lower
                    else node.latex.rpartition("_{#")[0]
                )
                x = self._value(
                    node,
                    whole,
                    latex,
                    [*parts[: whole.lower], *parts[form.lower :]],
                    self.variables.sort(whole),
                )
            indices = parts[whole.lower : form.lower]
            is_counted = all(
                index.sort == NUMBER and index != num(0) for index in indices
            ) and self.usage.is_counted(form.stem, form.lower - 1)
            if (
                sort == NUMBER
                and len(x.sort.shape) == count
                and is_counted
                and self.variables.dimension != DIMENSION
            ):
                units = [
                    Expr("basis", self.whole(i), sort=self.variables.sort_of(Shape.VECTOR)) for i in indices
                ]
                return call("inner", x * units[1] if count == 2 else x, units[0])
            holes = ", ".join(f"#{k + 2}" for k in range(count))
            return self.applied(
                Form("opaque_entry", arity=count + 1), f"{{#1}}_{{{holes}}}", [x, *indices], sort
            )
        if form.stem in self.owners and form.indices:
            raise node.error("it is not clear how this depends on the bound variable")
        return None


def rule(*kinds: str) -> Callable[[Callable[[LenientReader, Node], Expr]], Any]:
    """Enter a rule for kinds of node that only a resolved tree has."""
    return lambda read: RULES.update(dict.fromkeys(kinds, read)) or read  # pyright: ignore[reportArgumentType, reportCallIssue]


_IDENTITIES = ("I", "I_bf", "I_bb", "Id")


def _takes_outcome(sort: Sort) -> bool:
    return sort.is_function and (sort.parts[0] == OUTCOME or _takes_outcome(sort.parts[1]))
