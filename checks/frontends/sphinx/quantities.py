"""The constants and instances that a page names, and their values as text."""

from __future__ import annotations

import re
from collections.abc import Mapping
from types import ModuleType
from typing import Any

from ....numerics.enclosure import Enclosure, Undefined, enclose
from ....theory.constant import Constant, constants_in
from ....theory.errors import InputError
from ....theory.notation import canonical_name, read_expression, var
from .run import Run

DIGITS = 7
Instance = Mapping[str, Any]


def has_value(constant: Constant, at: Instance) -> bool:
    """Whether the instance gives all that the constant needs in each form."""
    needed = {name for form in constant.forms for name in constant.written_out(form, keep=at).variables}
    return constant.name in at or needed <= at.keys()


def shown(constant: Constant, form: str, at: Instance) -> str:
    """Its value as text."""
    try:
        return number(enclose(var(constant.name), at) if constant.name in at else constant.enclose(at, form))
    except Undefined:
        return "not real"


def number(value: Enclosure) -> str:
    """A whole number in full, and any other to a few digits."""
    whole = value.exact and value.lo.denominator == 1 and abs(value.lo) < 10 ** (2 * DIGITS)
    return str(value.lo) if whole else value.decimal(DIGITS)


def find(run: Run, source: str) -> list[Constant]:
    """A paper's constant ``key/name``, or a Python expression's: one, several, or a module's."""
    if named := re.fullmatch(r"([^\s/]+)/(\S+)", source):
        known, name = run.paper(named[1]).constants, canonical_name(named[2])
        if name not in known:
            raise InputError(f"{named[1]} has no constant {name!r}; it has {', '.join(known) or 'none'}")
        return [known[name]]
    found = run.evaluate(source)
    if isinstance(found, ModuleType):
        found = constants_in(found)
    constants = list(found) if isinstance(found, list | tuple) else [found]
    if not constants or not all(isinstance(each, Constant) for each in constants):
        raise InputError(f"{source} is neither a paper's constant, as in mine/A, nor a Constant")
    return list(dict.fromkeys(constants))


def read_instance(run: Run, source: str) -> Instance:
    """Exact values as in ``C = 1, M = 1/2``, or a Python expression that gives a mapping."""
    if not re.match(r"\s*[^\s=(){}\[\]]+\s*=", source):
        found = run.evaluate(source)
        if not isinstance(found, Mapping):
            raise InputError(f'an instance is written "C = 1, M = 1/2" or is a mapping, and {source} is not')
        return {canonical_name(name): value for name, value in found.items()}
    pairs = (each.partition("=") for each in re.split(r",(?=[^,=()]+=)", source))
    return {canonical_name(name.strip()): read_expression(value, ()) for name, _, value in pairs}
