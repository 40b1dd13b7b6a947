"""The nodes of a resolved tree.

It keeps those kinds of the syntax tree that mean one thing only, such as ``sum`` and ``fraction``, and adds:

* ``symbol``, ``like`` and ``ranging``, which have the classes below.
* ``multiplied``, ``power``, ``transposed``, ``complement``, ``size``, ``pairing`` and ``indicator``.
* ``elementary``, ``of matrix``, ``norm``, ``mean`` and ``comparison``, whose text says which one.
* ``order of(symbol)`` for O(.), ``run`` for a sum with an ellipsis, and ``generated`` and ``unknown
  algebra`` for what a mean is conditional on.
"""

from collections.abc import Sequence
from typing import NamedTuple

from .....theory.notation.syntax.nodes import Node
from ..evidence import Key

STATEMENTS = ("chain", "logic", "quantified", "not")


class Form(NamedTuple):
    """A stem with so many subscripts, superscripts and arguments. Each form is a variable of its own."""

    stem: str
    lower: int = 0
    upper: int = 0
    arity: int = 0
    label: str = ""
    """Indices that are part of the name, as in ``C_1``."""
    separators: str = ""
    """Those between its arguments, unless all are commas: H(X | Y) is not H(X, Y)."""

    @property
    def name(self) -> str:
        return self.stem + self.label

    @property
    def indices(self) -> int:
        return self.lower + self.upper

    @property
    def key(self) -> Key:
        return self.stem, bool(self.indices or self.label)

    @property
    def is_opaque(self) -> bool:
        return self.stem.startswith("opaque_")

    @property
    def uncalled(self) -> "Form":
        return self._replace(arity=0, separators="")


class Symbol(Node):
    """Its parts are its indices and then its arguments. With none, it is the whole sequence or function."""

    __slots__ = ("form", "is_gradient", "is_lump", "is_wary", "latex")

    def __init__(self, place: Node, form: Form, latex: str, parts: Sequence[Node] = ()) -> None:
        super().__init__("symbol", form.name, parts, place.line, place.start, place.end)
        self.form = form
        self.latex = latex
        """With #1, #2 and so on for its parts."""
        self.is_gradient = False
        self.is_lump = False
        """Whether nothing of its structure was understood."""
        self.is_wary = False
        """Whether it may depend on bound variables that it does not show."""


class Like(Node):
    """An opaque symbol, with a node inside it that has its shape, or the name of its likely shape."""

    __slots__ = ("model",)

    def __init__(self, symbol: Node, model: Node | str = "") -> None:
        is_name = isinstance(model, str)
        super().__init__("like", model if is_name else "", [symbol], symbol.line, symbol.start, symbol.end)
        self.model = symbol if is_name else model


class Ranging(Node):
    """A big operator, an integral, a quantifier or a function. Its first part is its body."""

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
        parts = [body, *variables, *limits, *conditions, *filter(None, [measure])]
        super().__init__("ranging", op, parts, place.line, place.start, place.end)
        self.variables, self.limits, self.conditions, self.measure = variables, limits, conditions, measure


def holes(count: int, first: int = 1) -> str:
    return ", ".join(f"#{first + k}" for k in range(count))
