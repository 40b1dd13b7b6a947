"""What the two printers share: precedence, brackets, and names that do not clash."""

import itertools
import re
from collections.abc import Iterator
from typing import Self

from ...caching import cached_property
from ...terms.binders import OMEGA, everything, value_at
from ...terms.sorts import NUMBER, OUTCOME, TRUTH
from ...terms.tree import Expr, var
from ..names import families, family, without_font
from ..tex.symbols import GREEK

# How tightly a printed phrase holds together.
QUANTIFIED, OR, AND, NOT, RELATION, SUM, SIGNED, PRODUCT, OPERATOR, OPEN_CALL, FRACTION, POWER, CALL, ATOM = (
    range(14)
)
Printed = tuple[str, int]
_RESERVED = frozenset(
    {"e", "pi", "d", "E", "P", "O", "I", "R", "T", "c"}
)  # these mean something if they are free


class Printer:
    """Prints terms among some variables. Under a binder, a new printer knows the bound name too."""

    latex = False

    def __init__(self, variables: frozenset[str]) -> None:
        self.variables = variables
        self.printed: dict[Expr, Printed] = {}

    def phrase(self, node: Expr) -> Printed:
        raise NotImplementedError

    @cached_property
    def families(self) -> dict[str, list[str]]:
        return families(self.variables | set(map(without_font, self.variables)))

    def whole(self, expr: Expr) -> str:
        """A statement about random variables is of every outcome, without saying so."""
        if expr.op == "forall" and expr.args[0] == everything(OUTCOME) and OMEGA.name not in expr.variables:
            body = value_at(expr.args[1], OMEGA)
            expr = body if OMEGA.name in body.variables else expr
        return self.deep(expr, QUANTIFIED)

    def deep(self, expr: Expr, level: int) -> str:
        """The arguments first, so that depth costs no recursion."""
        for node in expr.nodes():
            if node.sort is NUMBER or node.sort == TRUTH:
                self.of(node)
        return self.at(expr, level)

    def of(self, node: Expr) -> Printed:
        if (printed := self.printed.get(node)) is None:
            printed = self.printed[node] = self.phrase(node)
        return printed

    def at(self, node: Expr, level: int = OR) -> str:
        """A subtree, in brackets if it holds together less tightly than ``level``."""
        text, own = self.printed.get(node) or self.of(node)
        return text if own >= level else self.bracket(text)

    def bracket(self, text: str, left: str = "(", right: str = ")") -> str:
        return left + text + right

    def pick(self, text: str, latex: str) -> str:
        return latex if self.latex else text

    def free(self, *spellings: str) -> str:
        """The first spelling of a built-in name that no variable has taken."""
        return next((name for name in spellings if family(name) not in self.families), f"math.{spellings[0]}")

    def built_in(self, *spellings: str) -> str:
        return rf"\operatorname{{{self.free(*spellings)}}}" if self.latex else self.free(*spellings)

    def opened(self, function: Expr) -> tuple[Self, Expr]:
        """A printer for a function's body, and a variable for its parameter that clashes with no name."""
        parts = {family(part) for name in self.variables for part in re.findall("[A-Za-z]+", name)}
        parts |= {letter for name in self.variables if len(name) == 2 for letter in name}
        is_free = lambda name: family(name) not in parts and family(name) not in self.families  # noqa: E731
        name = next(filter(is_free, _names(function)))
        return type(self)(self.variables | {name}), var(name, function.sort.parts[0])


def _names(function: Expr) -> Iterator[str]:
    own = function.args[0].name.rstrip("'") if function.op == "lambda" else ""
    if own.isalpha() and own.isascii() and own not in _RESERVED and (len(own) == 1 or family(own) in GREEK):
        yield own
    is_index = function.sort.parts[0] == NUMBER and own in "ijklmnst"
    yield from "ijkstlmnuvwxyz" if is_index else "xyzuvwstijk"
    yield from (f"x{count}" for count in itertools.count(1))
