"""A problem from what a user wrote, and back as text."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from ...numerics.enclosure.evaluation import as_expression
from ...theory import notation
from ...theory.errors import InputError
from ...theory.floats import refusing_rounded
from ...theory.notation import Domain, Kind, Scope, Source
from ...theory.notation.declarations import mentioned
from ...theory.notation.definitions import define, read_head, sides_of
from ...theory.terms.sorts import NUMBER
from ...theory.terms.tree import Expr
from ..kernel.growth import has_order
from ..kernel.problem import Point, Problem


def read_problem(
    claim: Source,
    over: Mapping[Any, Any] | None = None,
    given: Iterable[Source] | Source = (),
    definitions: Mapping[str, Source] | None = None,
    *,
    constant_depends_on: Iterable[Any] = (),
    as_format_1: bool = False,
) -> Problem:
    """Read what a user gave. ``as_format_1`` takes the readings of release 0.1 where they are now refused."""
    if definitions is not None and not isinstance(definitions, Mapping):
        raise InputError('the definitions come as a mapping from names, like {"A": "2*x"}')
    sources = dict(definitions or {})
    declared = [*map(notation.canonical_name, over)] if isinstance(over, Mapping) else []
    declared += [read_head(key, None, ()).name for key in sources]
    heads = [read_head(key, source, declared) for key, source in sources.items()]
    constants = [head.name for head in heads]
    ranges = notation.read_over(over, exact=True, constants=() if as_format_1 else constants)
    if twice := [name for name in constants if name in ranges or constants.count(name) > 1]:
        raise InputError(f"{twice[0]} is declared twice")
    scope = Scope(dict.fromkeys(constants) | ranges, as_format_1=as_format_1)
    for head, source in zip(heads, sources.values(), strict=True):
        define(scope, head, lambda source=source: source)
    several = isinstance(given, Iterable) and not isinstance(given, str)
    statements: list[Any] = [*(given if several else [given]), claim]  # pyright: ignore
    for source in (*sources.values(), *statements):
        notation.check_assumptions(source, ranges)

    def read() -> tuple[dict[str, Expr], list[Expr]]:
        return {name: scope.value(name) for name in constants}, [
            notation.read_formula(each, scope) for each in statements
        ]

    defined, (*hypotheses, goal) = scope.settle(read)
    if any(
        node.op.endswith("dominated")
        for each in (*hypotheses, *defined.values())
        for node in (each, *each.args)
    ):
        raise InputError(
            "an order of growth names no constant, so it can only be a whole claim; declare the constant"
        )
    if misused := [
        name for where in ranges.values() for name in mentioned(where) if scope.sort(name) != NUMBER
    ]:
        raise InputError(f"a domain mentions {misused[0]}, which is not a number")
    names = [constant_depends_on] if isinstance(constant_depends_on, str) else constant_depends_on
    parameters = tuple(dict.fromkeys(map(notation.canonical_name, names)))
    problem = Problem(goal, ranges | scope.over(), tuple(hypotheses), defined, parameters)
    return problem if has_order(problem) else replace(problem, constant_depends_on=())


@refusing_rounded
def read_point(problem: Problem, values: Mapping[Any, Any]) -> Point:
    """Exact values for the variables, from numbers, text or SymPy."""
    if not isinstance(values, Mapping):
        raise InputError('a witness is a mapping from the variables to their values, like {"x": "1/2"}')
    point = {notation.canonical_name(name): as_expression(value, ()) for name, value in values.items()}
    if missing := problem.over.keys() - point.keys():
        raise InputError(f"the witness gives no value for {', '.join(sorted(missing))}")
    return {name: point[name] for name in problem.over}


def exact_number(value: Expr) -> Any:
    """An int or a Fraction, or else a SymPy number."""
    number: Any = value.number if value.op == "num" else notation.to_sympy(value)
    if getattr(number, "is_Rational", False):
        number = Fraction(int(number.p), int(number.q))
    return int(number) if isinstance(number, Fraction) and number.denominator == 1 else number


def show(problem: Problem, subject: Expr | Domain | Kind) -> str:
    """A term, a domain or a kind as text that reads back the same among the problem's names."""
    return notation.to_text(subject, [*problem.over, *problem.definitions])


def _definition(problem: Problem, name: str) -> tuple[str, str]:
    left, right = sides_of(name, problem.definitions[name], [*problem.over, *problem.definitions])
    return show(problem, left), show(problem, right)


def conditions(problem: Problem) -> tuple[str, ...]:
    """The domains, hypotheses and definitions in use, for a verdict."""
    used = problem.needs(Expr("and", *problem.hypotheses, problem.claim))
    return (
        *(
            f"{name}{':' if isinstance(where, Kind) else ' in'} {show(problem, where)}"
            for name, where in problem.over.items()
        ),
        *(show(problem, hypothesis) for hypothesis in problem.given),
        *(" = ".join(_definition(problem, name)) for name in used),
        *(f"the constant may depend on {name}" for name in problem.constant_depends_on),
    )


def as_text(problem: Problem, point: Point | None) -> dict[str, Any]:
    """The parts of a certificate that are for people."""
    claim = {
        "statement": show(problem, problem.claim),
        "over": {name: show(problem, domain) for name, domain in problem.over.items()},
        "given": [show(problem, hypothesis) for hypothesis in problem.given],
        "definitions": dict(_definition(problem, name) for name in problem.definitions),
    }
    if problem.constant_depends_on:
        claim["constant_depends_on"] = [*problem.constant_depends_on]
    return {"claim": claim, "point": point and {name: notation.to_text(x) for name, x in point.items()}}
