"""The state of resolving one formula, and the making of symbols, known and opaque."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from .....theory.notation.faults import NotationError
from .....theory.notation.syntax.nodes import Node
from ..evidence import Use
from ..names import MEANS, NUMBER_SETS, ORDERS, held_by, symbols_in
from ..spelling import Written
from ..trees import text_of
from ..usage import Usage
from .nodes import Form, Symbol, holes

Rule = Callable[["Resolver", Node], Node]
R = TypeVar("R", bound=Rule)
RULES: dict[str, Rule] = {}
_LONE_SCRIPT = re.compile(r"(?<=[_^])\{(\\[A-Za-z]+|#\d|.)\}")


def rule(*kinds: str) -> Callable[[R], R]:
    """Enter a function in the table of rules."""

    def enter(resolve: R) -> R:
        RULES.update(dict.fromkeys(kinds, resolve))
        return resolve

    return enter


class Point(NamedTuple):
    """The variable of an integral, at which the functions in its body are taken."""

    variable: Symbol
    is_named: bool
    """Whether the body ever names it."""


class Resolver:
    """Resolves one formula by the usage of its region, and notes what it had to choose."""

    def __init__(self, usage: Usage) -> None:
        self.usage = usage
        self.bound: frozenset[str] = frozenset()
        self.owners: frozenset[str] = frozenset()
        r"""The bound stems that occur only with indices, as x does in ``\sup_x \sum_i x_i``."""
        self.point: Point | None = None
        self.origins: dict[Node, Node] = {}
        """The node of the syntax tree for each resolved one."""
        self.reasons: dict[Node, NotationError] = {}
        """Why each lump is one."""
        self.means: set[str] = set()
        """The subscripts of the expectations so far."""
        self.guesses: list[str] = []
        self.is_ambiguous = False

    def resolve(self, node: Node) -> Node:
        try:
            resolved = RULES[node.kind](self, node) if node.kind in RULES else self.with_parts(node)
        except NotationError as error:
            resolved = self.lump(node)
            self.reasons[resolved] = error
        self.origins.setdefault(resolved, node)
        return resolved

    def all(self, nodes: Sequence[Node]) -> list[Node]:
        return [self.resolve(node) for node in nodes]

    def with_parts(self, node: Node) -> Node:
        return node.turned(node.kind, node.text, self.all(node.parts)) if node.parts else node

    def doubt(self, is_ambiguous: object = True) -> None:
        """Note that another reading is about as likely."""
        self.is_ambiguous = self.is_ambiguous or bool(is_ambiguous)

    @contextmanager
    def binding(self, names: Collection[str], body: Node) -> Iterator[None]:
        outer = self.bound, self.owners
        plain = {each.stem for _, each, _ in symbols_in(body) if not each.indices}
        self.bound, self.owners = self.bound | {*names}, (self.owners | {*names}) - plain
        try:
            yield
        finally:
            self.bound, self.owners = outer

    def symbol(self, place: Node, symbol: Written, arguments: Sequence[Node] = ()) -> Symbol:
        """A symbol with its indices resolved, at arguments that already are."""
        node = self.entire(place, symbol, len(arguments))
        node.parts = [*self.all(symbol.indices if node.form.indices else ()), *arguments]
        return node

    def entire(self, place: Node, symbol: Written, arity: int) -> Symbol:
        """The sequence or the function of which a symbol is a value."""
        is_name, latex, count = self._is_name(symbol), symbol.latex, 0
        for mark, indices, brackets in (("_", symbol.lower, "{%s}"), ("^", symbol.upper, "{(%s)}")):
            if indices:
                shown = ", ".join(map(text_of, indices)) if is_name else holes(len(indices), count + 1)
                latex = (f"{{{latex}}}" if mark in latex else latex) + mark + brackets % shown
                count += 0 if is_name else len(indices)
        latex += f"({holes(arity, count + 1)})" * bool(arity)
        if is_name:
            return Symbol(place, Form(symbol.stem, arity=arity, label=symbol.label), latex)
        return Symbol(place, Form(symbol.stem, len(symbol.lower), len(symbol.upper), arity), latex)

    def _is_name(self, symbol: Written) -> bool:
        """Whether its indices are part of its name: it is bound with them, or they never vary."""
        if not symbol.indices or symbol.name in self.bound:
            return True
        is_plain = all(
            index.kind in ("number", "word", "name") and index.text not in self.bound
            for index in symbol.indices
        )
        return (
            is_plain
            and symbol.stem not in self.owners
            and self.usage.are_labels(symbol.stem, [index.text for index in symbol.indices])
        )

    def opaque(self, place: Node, latex: str, parts: Sequence[Node], *, fresh: bool = False) -> Symbol:
        """An unknown function of some values. The same text is the same function, unless it is ``fresh``."""
        identity = _LONE_SCRIPT.sub(r"\1", latex).replace(" ", "")
        if fresh:  # a macro gives all its tokens one place, so those before it there are counted
            tokens = place.line.tokens
            first = tokens[min(place.start, len(tokens) - 1)]
            earlier = sum(token[1:] == first[1:] for token in tokens[: place.start])
            identity += f"{first.file.name}:{len(first.file.text)}:{first.offset}:{earlier}"
        stem = "opaque_" + hashlib.blake2s(identity.encode(errors="replace"), digest_size=8).hexdigest()
        symbol = Symbol(place, Form(stem, arity=len(parts)), latex, parts)
        symbol.is_wary = fresh
        self.doubt(fresh)
        return symbol

    def lump(self, node: Node) -> Symbol:
        """An unknown function of all the symbols in a stretch. It may bind any of them."""
        parts: dict[Form, Symbol] = {}
        gaps: dict[int, tuple[int, str]] = {}
        found = list(symbols_in(node))
        for place, each, held in found:
            if each.stem not in MEANS | NUMBER_SETS:
                arguments = held.items if held and self.usage.has(Use.CALLED, *each.key) else ()
                symbol, letter = self.entire(place, each, len(arguments)), place.base.unbraced
                parts.setdefault(symbol.form, symbol)
                if symbol.form == Form(each.letter) and letter.kind in ("word", "name"):
                    gaps[letter.start] = letter.end, f"#{list(parts).index(symbol.form) + 1}"
        has_order = any(each.stem in ORDERS and (held or at.kind == "unread") for at, each, held in found)
        is_fresh = has_order or _is_indefinite(node)
        lump = self.opaque(node, text_of(node, gaps) or "{}", list(parts.values()), fresh=is_fresh)
        lump.is_lump = True
        lump.is_wary = is_fresh or any(each.kind in ("unknown", "unread") for each in node.walk())
        return lump


def _is_indefinite(node: Node) -> bool:
    """Whether the same text can mean something else elsewhere: it has a double sign, or loose dots."""
    edges = [node, *node.parts[:1], *node.parts[-1:]]
    return any(each.kind == "dots" for each in edges) or any(
        each.text == "±" or (each.kind == "unread" and "dots" in each.spelling) for each in node.walk()
    )


@dataclass
class Factors:
    """The factors of a product, which are taken from the left."""

    resolver: Resolver
    items: Sequence[Node]
    read: Callable[[Factors], Node]
    position: int = 0

    @property
    def rest(self) -> Sequence[Node]:
        return self.items[self.position :]

    def peek(self, ahead: int = 0) -> Node | None:
        """A factor to come, unless a sign such as ``\\cdot`` stands in its place."""
        found = self.items[self.position + ahead : self.position + ahead + 1]
        return found[0] if found and found[0].kind != "times" else None

    def held(self, ahead: int = 0) -> Node | None:
        """What a factor to come holds, if it is a bracket."""
        return held_by(self.items, self.position + ahead - 1)

    def pop(self) -> Node:
        """The next factor as it is written."""
        self.position += 1
        return self.items[self.position - 1]

    def take(self) -> Node:
        """The next factor resolved, with any that are its arguments."""
        return self.read(self)
