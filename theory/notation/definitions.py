"""Definitions, with parameters as in ``h(p)`` and ``eta_t``. A random one is a function of the outcome."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from ..terms.binders import OMEGA, bind, value_at
from ..terms.sorts import OUTCOME
from ..terms.tree import Expr, var
from .elaboration import Reader
from .elaboration.applications import enclosed
from .elaboration.binders import bound_variable
from .elaboration.bindings import occurs
from .faults import NotationError, shorten
from .functions import CONSTANTS
from .names import canonical_name, name_of, parse_name, spelled, spelling_of
from .printing.printer import Printer
from .reading import read_term, tree_of
from .scope import Definition, Scope
from .syntax.nodes import Node


class Head(NamedTuple):
    """The left side of a definition."""

    name: str
    parameters: tuple[Node, ...] = ()
    subscripts: int = 0
    """How many of the parameters, the first ones, are subscripts."""


def read_head(key: Any, body: object, declared: Collection[str]) -> Head:
    """A subscript is a parameter only if it is not declared, and occurs in the body."""
    tree = parse_name(key) if isinstance(key, str) and not key.isalnum() else None
    held = enclosed(tree.parts[1]) if tree and tree.kind == "product" and len(tree.parts) == 2 else None
    if tree is None or not (found := spelling_of(tree.parts[0] if held else tree)) or found.rest:
        return Head(canonical_name(key))
    arguments = tuple(held.items) if held else ()
    if not all(map(name_of, arguments)) or len(set(map(name_of, arguments))) < len(arguments):
        raise NotationError(f"the parameters of {shorten(key)} are not distinct names")
    marks, indices = found.marks, ()
    last = next((mark for mark in reversed(marks) if mark.kind == "_"), None)
    if last and isinstance(body, str):
        names = [name_of(item) for item in last.parts[0].unbraced.items]
        if all(name and name not in declared and name not in CONSTANTS for name in names):
            written = tree_of(body, declared)
            if all(occurs(name or "", written, declared) for name in names):
                marks, indices = (
                    [mark for mark in marks if mark is not last],
                    tuple(last.parts[0].unbraced.items),
                )
    return Head(spelled(found.letter.text, marks), (*indices, *arguments), len(indices))


def define(scope: Scope, head: Head, body: Callable[[], Any]) -> None:
    """Give a declared name its meaning. The body is fetched and read when the name is first met."""
    scope.definitions[head.name] = definition(scope, head, body)


def definition(scope: Scope, head: Head, body: Callable[[], Any]) -> Definition:
    """A body as a function of the head's parameters."""
    names = [next(iter(scope.matches(name)), name) for each in head.parameters if (name := name_of(each))]

    def parameters(reader: Reader) -> list[Any]:
        return [
            bound_variable(reader, name, place) for name, place in zip(names, head.parameters, strict=True)
        ]

    def read() -> Expr:
        reader = Reader(scope)
        bounds = parameters(reader)
        with reader.binding(bounds):
            term = read_term(body(), reader, formula=None)
        if OMEGA.name in term.variables:
            term = bind(OMEGA, term)
        for each in reversed(bounds):
            term = bind(each.variable, term)
        if term.is_formula:
            raise NotationError(f"a number, not a statement, is needed to define {head.name}")
        return term

    keys = tuple(each.key for each in parameters(Reader(scope)))
    return Definition(read, keys, head.subscripts)


def sides_of(name: str, value: Expr, variables: Collection[str]) -> tuple[Expr, Expr]:
    """A definition as an equation, with names for its parameters that are not among the variables."""
    left, printer = var(name, value.sort), Printer(value.variables.union(variables))
    while value.op == "lambda":
        printer, x = (printer, OMEGA) if value.sort.parts[0] == OUTCOME else printer.opened(value)
        left, value = value_at(left, x), value_at(value, x)
    return left, value
