"""The variables and constants that a paper declares, as names for the reader."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache, partial
from typing import Any

from ...theory.constant import Constant, require_form
from ...theory.notation import (
    Domain,
    Expr,
    canonical_name,
    read_domain,
    read_over,
)
from ...theory.notation import Scope as Names
from ...theory.notation.definitions import define, read_head, sides_of
from ...theory.notation.kinds import is_kind
from ...theory.terms.binders import reduced
from ..instances.spaces.space import Space


def read_constant(over: Mapping[str, Any], named: Mapping[str, Constant], key: str, form: str) -> Expr:
    """One form of a paper's constant. Its parameters are free, and parts that have any are written out."""
    constant = named[key]
    names = names_of(over, named, form, {}, [])
    name = read_head(constant.head, constant.given(form), [*over, *named]).name
    term = names.settle(lambda: names.value(name))
    for part in reversed(names.definitions):
        if part in term.variables and names.value(part).op == "lambda":
            term = reduced(term.substitute({part: names.value(part)}))
    return sides_of(name, term, over)[1]


def names_of(
    over: Mapping[str, Any],
    named: Mapping[str, Constant],
    form: str,
    narrowed: Mapping[str, Any],
    sources: list[Any],
) -> Names:
    """All that a claim may mention, each read when needed. A constant's formula then joins ``sources``."""
    own = {canonical_name(name): where for name, where in narrowed.items()}
    declared = {canonical_name(name): where for name, where in over.items()} | own
    require_form(form, named.values())
    known = [*declared, *named]
    constants = [
        (head, constant)
        for constant in named.values()
        if (head := read_head(constant.head, constant.given(form), known)).name not in own
    ]
    known = [*declared, *(head.name for head, _ in constants)]
    kinds = {name: where for name, where in declared.items() if is_kind(where)}
    implied = read_over(kinds, constants=[name for name in known if name not in kinds]) if kinds else {}
    known += implied.keys() - known
    for name, where in declared.items():
        if name not in kinds and not isinstance(where, Space | Domain):
            declared[name] = cache(partial(read_domain, where, known, exact=True))
    names = Names(
        dict.fromkeys(implied.keys() - kinds)
        | declared
        | implied
        | dict.fromkeys(head.name for head, _ in constants)
    )

    def fetched(constant: Constant) -> Any:
        sources.append(constant.source(form))
        return sources[-1]

    for head, constant in constants:
        define(names, head, partial(fetched, constant))
    return names
