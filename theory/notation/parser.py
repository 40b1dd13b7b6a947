"""Text to a tree: the lexer's tokens, fed to an LALR parser."""

from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, UnexpectedToken
from lark.lexer import Lexer as LarkLexer

from ..terms.tree import Expr, var
from . import phrases, products
from .characters import clean
from .faults import NotationError, shorten
from .layout import arrange
from .lexer import Lexer
from .pieces import Piece, misplaced_comma
from .scope import Scope
from .series import write_out
from .vocabulary import REFUSED


class _Fed(LarkLexer):
    """Lark's place for a lexer. The tokens are fed in by ``_parse`` instead."""

    def __init__(self, _: object) -> None:
        pass

    def lex(self, *_: Any) -> Iterator[Any]:  # pyright: ignore[reportIncompatibleMethodOverride]
        return iter(())


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer=_Fed, start="items", transformer=phrases)


def parse(text: str, variables: Collection[str] | None, *, formula: bool | None) -> Expr:
    """The tree of a whole text: a formula, a number, or with ``formula=None`` either."""
    text = clean(text)
    scope = Scope(variables)
    products.AS_FORMAT_1.set(scope.as_format_1)
    try:
        whole, *others = _parse(arrange(Lexer(text, scope).run(), text), text)
        if others:
            raise misplaced_comma(whole, others[1])
        is_formula = whole.value.is_formula if formula is None else formula
        expr = whole.formula() if is_formula else whole.number()
        return _written_out(expr, scope) if scope.has_series else expr
    except NotationError as error:
        error.text = text
        if error.start == error.end == 0:
            error.end = len(text)
        raise


def _parse(tokens: list[Piece], text: str) -> list[Piece]:
    if not tokens:
        raise NotationError("there is nothing to read")
    feed: Any = _parser().parse_interactive().feed_token
    end = Piece("$END", "", tokens[-1].end, tokens[-1].end)
    try:
        for token in tokens:
            feed(token)
        return feed(end)
    except UnexpectedToken as error:
        culprit: Any = error.token
        raise _explain(culprit, tokens, text) from None


def _explain(culprit: Piece, tokens: list[Piece], text: str) -> NotationError:
    opened: list[Piece] = []
    for token in tokens:
        if token.type in ("OPEN", "LEFT", "DEGREE"):
            opened.append(token)
        elif token.type in ("CLOSE", "RIGHT"):
            if not opened:
                return token.error("this bracket closes nothing")
            opened.pop()
    if opened:
        return opened[-1].error("this bracket is never closed")
    if culprit.type == "$END":
        return culprit.error("the text ends where more is needed")
    if culprit.type == "UNDER" and tokens[tokens.index(culprit) - 1].type == "RIGHT":
        return culprit.error(REFUSED["‖"])
    if culprit.type == "UNDER":
        return culprit.error("only a variable, a logarithm or a sum takes a subscript, besides (x)_+")
    return culprit.error(f"{shorten(text[culprit.start : culprit.end])!r} is not expected here")


def _written_out(expr: Expr, scope: Scope) -> Expr:
    """Write the sums out, and check the names that this leaves free or makes."""
    expr = write_out(expr)
    renamed: dict[str, Expr] = {}
    scope.indices.clear()
    for name in sorted(expr.variables - scope.declared) if not scope.open else ():
        found = scope.matches(name)
        if len(found) != 1:
            raise scope.undeclared(name, *scope.places.get(name, (0, 0)))
        renamed[name] = var(found[0])
    return expr.substitute(renamed)
