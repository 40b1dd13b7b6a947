"""A problem from what a user wrote, and back as text."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from ...numerics.enclosure.values import as_expression
from ...theory import notation
from ...theory.errors import InputError
from ...theory.floats import refusing_rounded
from ...theory.notation import Source
from ...theory.notation.scope import Scope
from ...theory.terms.tree import Expr
from ..kernel.problem import Point, Problem


def read_problem(
    claim: Source,
    over: Mapping[Any, Any] | None = None,
    given: Iterable[Source] | Source = (),
    definitions: Mapping[str, Source] | None = None,
    *,
    as_format_1: bool = False,
) -> Problem:
    """Read what a user gave. ``as_format_1`` takes the readings of release 0.1 where they are now refused."""
    if definitions is not None and not isinstance(definitions, Mapping):
        raise InputError('the definitions come as a mapping from names, like {"A": "2*x"}')
    named = [(notation.canonical_name(name), source) for name, source in (definitions or {}).items()]
    constants = [name for name, _ in named]
    domains = notation.read_over(over, exact=True, constants=() if as_format_1 else constants)
    names = Scope([*domains, *constants], as_format_1=as_format_1)

    def read(source: Source, *, formula: bool) -> Expr:
        notation.check_assumptions(source, domains)
        return (notation.read_formula if formula else notation.read_expression)(source, names)

    defined = {name: read(source, formula=False) for name, source in named}
    if len(defined) < len(named):
        raise InputError(f"{next(name for name in constants if constants.count(name) > 1)} is declared twice")
    several = isinstance(given, Iterable) and not isinstance(given, str)
    hypotheses = tuple(read(each, formula=True) for each in (given if several else [given]))  # pyright: ignore
    return Problem(read(claim, formula=True), domains, hypotheses, defined)


@refusing_rounded
def read_point(problem: Problem, values: Mapping[Any, Any]) -> Point:
    """Exact values for the variables, from numbers, text or SymPy."""
    if not isinstance(values, Mapping):
        raise InputError('a witness is a mapping from the variables to their values, like {"x": "1/2"}')
    point = {notation.canonical_name(name): as_expression(value, ()) for name, value in values.items()}
    if missing := problem.over.keys() - point.keys():
        raise InputError(f"the witness gives no value for {', '.join(sorted(missing))}")
    return {name: point[name] for name in problem.over}


def show(problem: Problem, subject: Expr | notation.Domain) -> str:
    """A term or a domain as text that reads back the same among the problem's names."""
    return notation.to_text(subject, [*problem.over, *problem.definitions])


def conditions(problem: Problem) -> tuple[str, ...]:
    """The domains, hypotheses and definitions in use, for a verdict."""
    used = problem.needs(Expr("and", *problem.hypotheses, problem.claim))
    return (
        *(f"{name} in {show(problem, domain)}" for name, domain in problem.over.items()),
        *(show(problem, hypothesis) for hypothesis in problem.given),
        *(f"{name} = {show(problem, problem.definitions[name])}" for name in used),
    )


def as_text(problem: Problem, point: Point | None) -> dict[str, Any]:
    """The parts of a certificate that are for people."""
    claim = {
        "statement": show(problem, problem.claim),
        "over": {name: show(problem, domain) for name, domain in problem.over.items()},
        "given": [show(problem, hypothesis) for hypothesis in problem.given],
        "definitions": {name: show(problem, value) for name, value in problem.definitions.items()},
    }
    return {"claim": claim, "point": point and {name: notation.to_text(x) for name, x in point.items()}}
