"""A claim read against its paper: the variables and constants that it mentions, directly or not."""

from __future__ import annotations

import inspect
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from ...theory.constant import forced
from ...theory.errors import InputError
from ...theory.notation import (
    Domain,
    Expr,
    Kind,
    canonical_name,
    check_assumptions,
    read_domains,
    read_formula,
)
from ...theory.notation import Scope as Names
from ...theory.notation.declarations import mentioned
from ...theory.notation.definitions import definition, read_head, sides_of
from ..instances.spaces.space import Space
from ..instances.variables import Variables, written_out
from .claim import Claim, Instance
from .names import names_of


@dataclass(frozen=True)
class Scope(Variables):
    """Everything that a machine-checked claim says, as trees."""

    statement: Expr | None
    """None for a claim in function form."""
    kinds: dict[str, Kind] = field(default_factory=dict)
    """Of the vectors, functions and the like that the statement speaks of."""
    arguments: tuple[dict[str, Expr], ...] = ()
    """For each use of a lemma, the terms that take the place of its variables."""

    @property
    def equations(self) -> list[tuple[Expr, Expr]]:
        """The two sides of each definition."""
        names = [*self.domains, *self.kinds, *self.definitions]
        return [sides_of(name, value, names) for name, value in self.definitions.items()]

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
    over, constants = ({}, {}) if claim.paper is None else (claim.paper.over, claim.paper.constants)
    names = names_of(over, constants, claim.form, claim.over, sources)
    given = forced(claim.given)
    written = list(given) if isinstance(given, list | tuple) else [given]
    written += [forced(claim.statement)] if claim.body is None else []
    parameters = {} if claim.body is None else _parameters(claim, names)

    def read() -> tuple[list[Expr], list[dict[str, Expr]], set[str]]:
        formulas, used = [read_formula(source, names) for source in written], set()
        arguments = [_arguments(instance, names) for instance in claim.instances]
        terms = [*formulas, *(term for each in arguments for term in each.values())]
        pending = [*parameters.values(), *(name for term in terms for name in term.variables)]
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
        return formulas, arguments, used

    formulas, arguments, used = names.settle(read)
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
        lo, hi = (end and written_out(end, definitions) for end in (domain.lo, domain.hi))
        domains[name] = replace(domain, lo=lo, hi=hi)
    variables = parameters, read_domains(domains), spaces
    return Scope(*variables, tuple(formulas), definitions, statement, kinds, tuple(arguments))


def _arguments(instance: Instance, names: Names) -> dict[str, Expr]:
    """Each value is read as the right side of a definition would be."""
    terms = {}
    for name, value in (instance.values or {}).items():
        parameters, arrow, body = str(value).rpartition("->")
        head = read_head(f"{name}({parameters.strip()})" if arrow else name, None, ())
        terms[head.name] = definition(names, head, lambda body=body: body).read()
    return terms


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
