"""A claim read against its paper: the variables and constants that it mentions, directly or not."""

from __future__ import annotations

import inspect
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from ..theory.errors import InputError
from ..theory.notation import (
    Domain,
    Expr,
    canonical_name,
    check_assumptions,
    read_domain,
    read_expression,
    read_formula,
    read_over,
)
from .claim import Claim
from .spaces.space import Space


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

    @property
    def hypotheses(self) -> tuple[str, ...]:
        """The domains, the side conditions and the definitions, as text."""
        return (
            *(f"{name} in {where}" for name, where in (self.spaces | self.domains).items()),
            *map(repr, self.given),
            *(f"{name} = {formula!r}" for name, formula in self.definitions.items()),
        )


def scope_of(claim: Claim) -> Scope:
    """Read a claim's statement or signature, and keep only the declarations that it needs."""
    paper = claim.paper
    declared = {
        canonical_name(name): where for name, where in (paper.over if paper is not None else {}).items()
    }
    own = {canonical_name(name): where for name, where in claim.over.items()}
    declared |= own
    constants = {
        canonical_name(name): definition.formula
        for name, definition in (paper.constants if paper is not None else {}).items()
        if canonical_name(name) not in own
    }
    names = [*declared, *constants]

    given = _forced(claim.given)
    sources = list(given) if isinstance(given, list | tuple) else [given]
    hypotheses = tuple(read_formula(source, names) for source in sources)
    statement, parameters = None, {}
    if claim.body is None:
        sources.append(_forced(claim.statement))
        statement = read_formula(sources[-1], names)
    else:
        parameters = _parameters(claim, names)

    ranges: dict[str, Domain | Space] = {}
    definitions: dict[str, Expr] = {}
    pending = [*parameters.values(), *_variables([statement, *hypotheses])]
    while pending:
        name = pending.pop()
        if name in constants and name not in definitions:
            sources.append(_forced(constants[name]))
            definitions[name] = read_expression(sources[-1], names[: names.index(name)])
            pending += definitions[name].variables
        elif name in declared and name not in ranges:
            where = declared[name]
            ranges[name] = where = (
                where if isinstance(where, Space | Domain) else read_domain(where, names, exact=True)
            )
            pending += _variables([where.lo, where.hi]) if isinstance(where, Domain) else []

    domains = {name: where for name in names if isinstance(where := ranges.get(name), Domain)}
    spaces = {name: where for name in names if isinstance(where := ranges.get(name), Space)}
    ends = [end for domain in domains.values() for end in (domain.lo, domain.hi)]
    if misused := spaces.keys() & _variables([statement, *hypotheses, *definitions.values(), *ends]):
        raise InputError(f"{min(misused)} is not a number, so only the body of a claim can speak of it")
    for source in sources:
        if hasattr(source, "free_symbols"):
            check_assumptions(source, domains)
    ordered = {name: definitions[name] for name in constants if name in definitions}
    domains = read_over({name: _written_out(domain, ordered) for name, domain in domains.items()})
    return Scope(statement, parameters, domains, spaces, hypotheses, ordered)


def _written_out(domain: Domain, definitions: dict[str, Expr]) -> Domain:
    """The domain with the formulas of the paper's constants in its ends."""
    lo, hi = domain.lo, domain.hi
    for name, formula in reversed(definitions.items()):
        lo, hi = (end and end.substitute({name: formula}) for end in (lo, hi))
    return replace(domain, lo=lo, hi=hi)


def _forced(source: Any) -> Any:
    """What a deferred declaration gives. SymPy's objects are callable too, and are not deferred."""
    return source() if callable(source) and not hasattr(source, "free_symbols") else source


def _variables(trees: Iterable[Expr | None]) -> set[str]:
    return {name for tree in trees if tree is not None for name in tree.variables}


def _parameters(claim: Claim, names: list[str]) -> dict[str, str]:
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
