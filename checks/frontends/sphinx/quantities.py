"""A constant of either kind, a user's or a shipped paper's, as trees, and its value on an instance."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from ....numerics.enclosure import Enclosure, Undefined, enclose
from ....theory.constant import FORMS, Constant
from ....theory.errors import InputError
from ....theory.notation import Expr, canonical_name, read_expression, var
from ...claims.claim import Claim
from ...claims.paper import Paper
from ...claims.scope import scope_of
from ..typeset import latex_of
from .run import Run

DIGITS = 7
Instance = Mapping[str, Any]


@dataclass(frozen=True)
class Quantity:
    """A named formula in each of its forms."""

    name: str
    latex: str
    ref: str
    meaning: str
    forms: dict[str, Expr]
    parts: tuple[Quantity, ...]

    def inputs(self, at: Instance) -> set[str]:
        """The variables that its value needs, and that the instance does not give."""
        if self.name in at:
            return set()
        own = {name for tree in self.forms.values() for name in tree.variables}
        own -= {*at, *(part.name for part in self.parts)}
        return own.union(*(part.inputs(at) for part in self.parts))

    def value(self, form: str, at: Instance) -> Enclosure:
        """Its enclosure, with each of its parts in the same form."""
        if self.name in at:
            return enclose(var(self.name), {self.name: at[self.name]})
        if missing := self.inputs(at):
            raise InputError(f"the value of {self.name} needs {', '.join(sorted(missing))}")
        tree = self.forms[form]
        known = {**at, **{p.name: p.value(form, at) for p in self.parts if p.name in tree.variables}}
        return enclose(tree, {name: known[name] for name in tree.variables})

    def shown(self, form: str, at: Instance) -> str:
        """Its value as text."""
        try:
            return number(self.value(form, at))
        except Undefined:
            return "not real"


def number(value: Enclosure) -> str:
    """A whole number in full, and any other to a few digits."""
    whole = value.exact and value.lo.denominator == 1 and abs(value.lo) < 10 ** (2 * DIGITS)
    return str(value.lo) if whole else value.decimal(DIGITS)


def find(run: Run, source: str) -> list[Quantity]:
    """A paper's constant ``key/name``, or a Python expression's: one, several, or a module's."""
    if named := re.fullmatch(r"([^\s/]+)/(\S+)", source):
        return [_of_paper(run.paper(named[1]), canonical_name(named[2]), run)]
    found = run.evaluate(source)
    if isinstance(found, ModuleType):
        found = [value for value in vars(found).values() if isinstance(value, Constant)]
    constants = list(found) if isinstance(found, list | tuple) else [found]
    if not constants or not all(isinstance(each, Constant) for each in constants):
        raise InputError(f"{source} is neither a paper's constant, as in mine/A, nor a Constant")
    read: dict[Constant, Quantity] = {}
    for constant in (part for each in constants for part in (*each.ancestors(), each)):
        if constant not in read:
            forms = {form: read_expression(constant.form(form), None) for form in FORMS}
            parts = tuple(read[part] for part in constant.built_from)
            about = (constant.latex, constant.ref, constant.meaning)
            read[constant] = Quantity(canonical_name(constant.name), *about, {**forms}, parts)
    return [read[constant] for constant in dict.fromkeys(constants)]


def _of_paper(paper: Paper, name: str, run: Run) -> Quantity:
    refs = {canonical_name(each.name): each.ref for each in paper.constants.values()}
    if name not in refs:
        raise InputError(f"{paper.key} has no constant {name!r}; it has {', '.join(refs) or 'none'}")
    read: dict[str, Quantity] = {}
    mention = Claim("constant", Expr("eq", var(name), var(name)), paper=paper)
    for each, tree in scope_of(mention).definitions.items():
        parts = tuple(part for part in read.values() if part.name in tree.variables)
        latex = latex_of(var(each), run.symbols)
        read[each] = Quantity(each, latex, refs[each], "", dict.fromkeys(FORMS, tree), parts)
    return read[name]


def read_instance(run: Run, source: str) -> Instance:
    """Exact values as in ``C = 1, M = 1/2``, or a Python expression that gives a mapping."""
    if not re.match(r"\s*[^\s=(){}\[\]]+\s*=", source):
        found = run.evaluate(source)
        if not isinstance(found, Mapping):
            raise InputError(f'an instance is written "C = 1, M = 1/2" or is a mapping, and {source} is not')
        return {canonical_name(name): value for name, value in found.items()}
    pairs = (each.partition("=") for each in re.split(r",(?=[^,=()]+=)", source))
    return {canonical_name(name.strip()): read_expression(value, ()) for name, _, value in pairs}
