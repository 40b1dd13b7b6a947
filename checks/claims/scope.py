"""A claim read against its paper: the variables and constants that it mentions, directly or not."""

from __future__ import annotations

import inspect
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from ...theory.constant import Constant, forced, require_form
from ...theory.errors import InputError
from ...theory.notation import (
    Domain,
    Expr,
    Kind,
    canonical_name,
    check_assumptions,
    read_domain,
    read_domains,
    read_formula,
    read_over,
)
from ...theory.notation import Scope as Names
from ...theory.notation.declarations import mentioned
from ...theory.notation.definitions import define, read_head, sides_of
from ...theory.notation.kinds import is_kind
from ...theory.terms.binders import reduced
from ..instances.spaces.space import Space
from .claim import Claim

if TYPE_CHECKING:
    from .paper import Paper


@dataclass(frozen=True)
class Scope:
    """Everything that a machine-checked claim says, as trees."""

    statement: Expr | None
    """None for a claim in function form."""
    parameters: dict[str, str]
    """The variable or constant that each parameter of the body stands for."""
    domains: dict[str, Domain]
    spaces: dict[str, Space]
    given: tuple[Expr, ...]
    definitions: dict[str, Expr]
    kinds: dict[str, Kind] = field(default_factory=dict)
    """Of the vectors, functions and the like that the statement speaks of."""

    @property
    def equations(self) -> list[tuple[Expr, Expr]]:
        """The two sides of each definition."""
        names = [*self.domains, *self.kinds, *self.definitions]
        return [sides_of(name, value, names) for name, value in self.definitions.items()]

    def written_out(self, term: Expr) -> Expr:
        """A term with the formulas of the constants in place of their names."""
        return _written_out(term, self.definitions)

    @property
    def hypotheses(self) -> tuple[str, ...]:
        """The domains, the side conditions and the definitions, as text."""
        return (
            *(f"{name} in {where}" for name, where in (self.spaces | self.domains).items()),
            *(f"{name}: {kind}" for name, kind in self.kinds.items()),
            *map(repr, self.given),
            *(f"{left!r} = {right!r}" for left, right in self.equations),
        )


def scope_of(claim: Claim) -> Scope:
    """Read a claim's statement or signature, and keep only the declarations that it needs."""
    sources: list[Any] = []
    names = _names(claim, sources)
    given = forced(claim.given)
    written = list(given) if isinstance(given, list | tuple) else [given]
    written += [forced(claim.statement)] if claim.body is None else []
    parameters = {} if claim.body is None else _parameters(claim, names)

    def read() -> tuple[list[Expr], set[str]]:
        formulas, used = [read_formula(source, names) for source in written], set()
        pending = [*parameters.values(), *(name for formula in formulas for name in formula.variables)]
        while pending:
            if (name := pending.pop()) not in used:
                used.add(name)
                where = names.range_of(name)
                pending += (
                    names.value(name).variables
                    if name in names.definitions
                    else mentioned(where)
                    if where
                    else ()
                )
        return formulas, used

    formulas, used = names.settle(read)
    statement = formulas.pop() if claim.body is None else None
    definitions = {name: names.value(name) for name in names.definitions if name in used}
    ranges: dict[str, Any] = {
        name: names.range_of(name) or where for name, where in names.over().items() if name in used
    }
    domains = {name: where for name, where in ranges.items() if isinstance(where, Domain)}
    spaces = {name: where for name, where in ranges.items() if isinstance(where, Space)}
    kinds = {name: kind for name, kind in names.over().items() if isinstance(kind, Kind) and name in used}
    ends = [end for domain in domains.values() for end in (domain.lo, domain.hi)]
    if misused := spaces.keys() & _variables([statement, *formulas, *definitions.values(), *ends]):
        raise InputError(f"{min(misused)} is not a number, so only the body of a claim can speak of it")
    if kinds and statement is None:
        raise InputError(
            f"{min(kinds)} is not a number, and a body takes only numbers and members of a Space"
        )
    order = list(definitions)
    for place, (name, value) in enumerate(definitions.items()):
        if later := value.variables.intersection(order[place:]):
            raise InputError(f"{name} uses {min(later)} before it is defined")
    for source in (*written, *sources):
        check_assumptions(source, domains)
    for name, domain in domains.items():
        lo, hi = (end and _written_out(end, definitions) for end in (domain.lo, domain.hi))
        domains[name] = replace(domain, lo=lo, hi=hi)
    return Scope(statement, parameters, read_domains(domains), spaces, tuple(formulas), definitions, kinds)


def read_constant(paper: Paper, key: str, form: str) -> Expr:
    """One form of a paper's constant. Its parameters are free, and parts that have any are written out."""
    constant = paper.constants[key]
    names = _names(Claim("constant", "true", form=form, paper=paper), [])
    name = read_head(constant.head, constant.given(form), [*paper.over, *paper.constants]).name
    term = names.settle(lambda: names.value(name))
    for part in reversed(names.definitions):
        if part in term.variables and names.value(part).op == "lambda":
            term = reduced(term.substitute({part: names.value(part)}))
    return sides_of(name, term, paper.over)[1]


def _names(claim: Claim, sources: list[Any]) -> Names:
    """All that a claim may mention, each read when needed. A constant's formula then joins ``sources``."""
    paper = claim.paper
    own = {canonical_name(name): where for name, where in claim.over.items()}
    declared = {
        canonical_name(name): where for name, where in (paper.over if paper is not None else {}).items()
    } | own
    named = paper.constants if paper is not None else {}
    require_form(claim.form, named.values())
    known = [*declared, *named]
    constants = [
        (head, constant)
        for constant in named.values()
        if (head := read_head(constant.head, constant.given(claim.form), known)).name not in own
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
        sources.append(constant.source(claim.form))
        return sources[-1]

    for head, constant in constants:
        define(names, head, partial(fetched, constant))
    return names


def _written_out(term: Expr, definitions: dict[str, Expr]) -> Expr:
    for name, formula in reversed(definitions.items()):
        term = term.substitute({name: formula})
    return term


def _variables(trees: Iterable[Expr | None]) -> set[str]:
    return {name for tree in trees if tree is not None for name in tree.variables}


def _parameters(claim: Claim, names: Names) -> dict[str, str]:
    assert claim.body is not None
    parameters = {}
    for parameter in inspect.signature(claim.body).parameters.values():
        name = canonical_name(parameter.name.rstrip("_"))  # lambda_ stands for lambda
        if parameter.kind is parameter.VAR_KEYWORD:
            parameters |= {other: canonical_name(other) for other in claim.over}
        elif name in names:
            parameters[parameter.name] = name
        elif parameter.default is parameter.empty:
            raise InputError(f"the body of {claim.id} takes {parameter.name!r}, which over= does not declare")
    return parameters
