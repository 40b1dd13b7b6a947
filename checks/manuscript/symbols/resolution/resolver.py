r"""The nodes of a resolved tree, and the state of resolving one.

Beside the kinds of the syntax tree that mean one thing only, such as ``sum`` and ``fraction``, there are
``symbol``, ``ranging``, ``multiplied``, ``power``, ``transposed``, ``elementary``, ``norm``, ``size``,
``pairing``, ``of matrix``, ``indicator``, ``mean`` and ``comparison``.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from .....theory.notation.faults import NotationError
from .....theory.notation.syntax.nodes import Node
from ..names import MEANS, NUMBER_SETS, Written, as_name, symbols_in
from ..trees import text_of
from ..usage import Usage, Use, key_of

ORDERS = frozenset(
    {"O", "O_cal", "O_tilde", "O_cal_tilde", "o", "Omega", "Omega_tilde", "Theta", "Theta_tilde"}
)
ORDERS |= {"O_tilde_cal", "O_bb", "poly", "polylog", "o_cal", "O_scr", "O_up"}


class Form(NamedTuple):
    """A stem with so many subscripts, superscripts and arguments. Each form is a variable of its own."""

    stem: str
    lower: int = 0
    upper: int = 0
    arity: int = 0
    separators: str = ""
    """Those between its arguments, unless all are commas: H(X | Y) is not H(X, Y)."""

    @property
    def indices(self) -> int:
        return self.lower + self.upper

    @property
    def is_opaque(self) -> bool:
        return self.stem.startswith("opaque_")


class Symbol(Node):
    """Its parts are its indices and then its arguments. With none, it is the whole sequence or function."""

    __slots__ = ("form", "is_gradient", "is_lump", "is_wary", "latex")

    def __init__(self, place: Node, form: Form, latex: str, parts: Sequence[Node] = ()) -> None:
        super().__init__("symbol", form.stem, parts, place.line, place.start, place.end)
        self.form = form
        self.latex = latex
        """With #1, #2 and so on for its parts."""
        self.is_gradient = False
        self.is_lump = False
        """Whether nothing of its structure was understood."""
        self.is_wary = False
        """Whether it may depend on bound variables that it does not show."""


class Ranging(Node):
    """A big operator, an integral or a quantifier. Its parts are its body, its limits and its conditions."""

    __slots__ = ("conditions", "limits", "measure", "variables")

    def __init__(
        self,
        place: Node,
        op: str,
        variables: Sequence[Symbol],
        body: Node,
        *,
        limits: Sequence[Node] = (),
        conditions: Sequence[Node] = (),
        measure: Node | None = None,
    ) -> None:
        parts = [body, *limits, *conditions, *filter(None, [measure])]
        super().__init__("ranging", op, parts, place.line, place.start, place.end)
        self.variables, self.limits, self.conditions, self.measure = variables, limits, conditions, measure


Rule = Callable[["Resolver", Node], Node]
R = TypeVar("R", bound=Rule)
RULES: dict[str, Rule] = {}


def rule(*kinds: str) -> Callable[[R], R]:
    """Enter a function in the table of rules."""

    def enter(resolve: R) -> R:
        RULES.update(dict.fromkeys(kinds, resolve))
        return resolve

    return enter


class Resolver:
    """Resolves one formula by the usage of its region, and notes what it had to choose."""

    def __init__(self, usage: Usage) -> None:
        self.usage = usage
        self.bound: frozenset[str] = frozenset()
        self.owners: frozenset[str] = frozenset()
        """The bound stems that occur only with indices, as x does in ``\\sup_x \\sum_i x_i``."""
        self.implicit: tuple[Symbol, bool] | None = None
        """The variable of the nearest integral, and whether its body ever names it."""
        self.origins: dict[Node, Node] = {}
        self.reasons: dict[Node, NotationError] = {}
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

    def with_parts(self, node: Node) -> Node:
        return (
            node.turned(node.kind, node.text, [self.resolve(part) for part in node.parts])
            if node.parts
            else node
        )

    @contextmanager
    def binding(self, stems: Sequence[str], body: Node) -> Iterator[None]:
        outer = self.bound, self.owners
        plain = {each.stem for _, each, _ in symbols_in(body) if not (each.lower or each.upper)}
        self.bound, self.owners = self.bound | {*stems}, (self.owners | {*stems}) - plain
        try:
            yield
        finally:
            self.bound, self.owners = outer

    def symbol(
        self, place: Node, symbol: Written, arguments: Sequence[Node] = (), brackets: str = "()"
    ) -> Symbol:
        """A symbol with resolved indices. One that only numerals ever index, such as ``C_1``, is a name."""
        lower, upper = symbol.lower, symbol.upper
        if (lower or upper) and self._is_numbered(symbol):
            for mark, indices in (("_", lower), ("^", upper)):
                for index in indices:
                    tag, shown = (
                        (index.text, index.text) if mark == "_" else (f"up{index.text}", f"({index.text})")
                    )
                    symbol = symbol.tagged(as_name(tag), f"{mark}{{{shown}}}")
            stem, lower, upper = symbol.stem, (), ()
        stem, latex = symbol.stem, symbol.latex
        holes = iter(range(1, len(lower) + len(upper) + len(arguments) + 1))
        for mark, indices, shown in (("_", lower, "_{%s}"), ("^", upper, "^{(%s)}")):
            if indices:
                latex = f"{{{latex}}}" if mark in latex else latex
                latex += shown % ", ".join(f"#{next(holes)}" for _ in indices)
        if arguments:
            latex += brackets[0] + ", ".join(f"#{hole}" for hole in holes) + brackets[1]
        form = Form(stem, len(lower), len(upper), len(arguments))
        return Symbol(place, form, latex, [*map(self.resolve, (*lower, *upper)), *arguments])

    def _is_numbered(self, symbol: Written) -> bool:
        is_numeric = all(index.kind == "number" for index in (*symbol.lower, *symbol.upper))
        return is_numeric and not self.usage.is_indexed(symbol.stem) and symbol.stem not in self.owners

    def opaque(self, place: Node, latex: str, parts: Sequence[Node], *, fresh: bool = False) -> Symbol:
        """An unknown function of some values. The same text is the same function, unless it is ``fresh``."""
        first = place.line.tokens[min(place.start, len(place.line.tokens) - 1)]
        identity = re.sub(r"(?<=[_^])\{(\\[A-Za-z]+|#\d|.)\}", r"\1", latex).replace(" ", "")
        if fresh:  # a macro gives all its tokens one place, so those before it there are counted
            earlier = sum(token[1:] == first[1:] for token in place.line.tokens[: place.start])
            identity += f"{first.file.name}:{first.offset}:{earlier}:{hash(first.file.text)}"
        stem = "opaque_" + hashlib.blake2s(identity.encode(errors="replace"), digest_size=5).hexdigest()
        symbol = Symbol(place, Form(stem, arity=len(parts)), latex, parts)
        symbol.is_wary = fresh
        self.is_ambiguous = self.is_ambiguous or fresh
        return symbol

    def lump(self, node: Node) -> Symbol:
        """An unknown function of all the symbols in a stretch. It may bind any of them."""
        parts: dict[Form, Symbol] = {}
        holes: dict[int, tuple[int, str]] = {}
        kinds = {each.kind for each in node.walk()}
        edges = {each.kind for each in (node, *node.parts[:1], *node.parts[-1:])}
        fresh = (
            "dots" in edges
            or ("unread" in kinds and "dots" in node.spelling)
            or "±" in {e.text for e in node.walk()}
        )
        for place, each, held in symbols_in(node):
            fresh = fresh or (each.stem in ORDERS and (held is not None or place.kind == "unread"))
            if each.stem in MEANS | NUMBER_SETS:
                continue
            is_called = held is not None and self.usage.has(Use.CALLED, key_of(each))
            symbol = self.symbol(place, each, held.items if held and is_called else ())
            symbol.parts = ()
            parts.setdefault(symbol.form, symbol)
            if symbol.form == Form(each.letter) and place.base.kind in ("word", "name"):
                holes[place.base.start] = place.base.end, f"#{list(parts).index(symbol.form) + 1}"
        lump = self.opaque(node, text_of(node, holes) or "{}", list(parts.values()), fresh=fresh)
        lump.is_lump, lump.is_wary = True, fresh or not kinds.isdisjoint(("unknown", "unread"))
        return lump
