"""Certificates of format 2, as JSON data. The reader returns a certificate or raises InputError.

It is not trusted: the kernel checks whatever is read, and a verdict is printed from what was checked.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, TypeVar

from flint import fmpz

from ...theory.errors import InputError
from ...theory.terms.domains import Domain
from ...theory.terms.kinds import Kind
from ...theory.terms.sorts import NUMBER, Sort, sort_of
from ...theory.terms.tree import DECLARED, Expr, num
from ..kernel.checker import STATUSES, Certificate
from ..kernel.goals import Step
from ..kernel.problem import Problem
from ..kernel.well_formed import check_node

FORMAT, VERSION = "lemmata-certificate", 2
MAX_TERMS, MAX_STEPS, MAX_CUTS, MAX_NAMES = 200_000, 50_000, 400_000, 10_000
MAX_DEPTH, MAX_SIZE = 200, 1_000_000  # of one term, written out
_NUMBER = re.compile(r"(-?[0-9]{1,40000})(?:/([1-9][0-9]{0,40000}))?")
T = TypeVar("T")


def to_data(certificate: Certificate) -> dict[str, Any]:
    """JSON data. Each term is written once, and is referred to by its place in the list."""
    terms: list[list[Any]] = []
    places: dict[str, int] = {}
    met: dict[int, int] = {}  # by identity, since equal terms may name their parameters differently

    def place(node: Expr | None) -> int | None:
        if node is not None and id(node) not in met:
            entry = [node.op, *_own_data(node), *map(place, node.args)]
            met[id(node)] = places.setdefault(repr(entry), len(terms))
            terms[met[id(node)] : met[id(node)] + 1] = [entry]
        return None if node is None else met[id(node)]

    def declared(name: str, where: Domain | Kind) -> list[Any]:
        if isinstance(where, Domain):
            return [name, *interval(where)]
        adjectives = [[word, place(constant)] for word, constant in where.adjectives]
        return [
            name,
            _sort_data(where.sort),
            adjectives,
            *(each and interval(each) for each in (where.values, where.on)),
        ]

    def interval(domain: Domain) -> list[Any]:
        return [place(domain.lo), place(domain.hi), domain.lo_open, domain.hi_open, domain.integer]

    def rows(steps: tuple[Step, ...]) -> list[Any]:
        return [[step.rule, [*map(place, step.terms)], step.text] for step in steps]

    problem, point = certificate.problem, certificate.point
    return {
        "format": FORMAT,
        "version": VERSION,
        "status": str(certificate.status),
        "problem": {
            "claim": place(problem.claim),
            "over": [declared(name, where) for name, where in problem.over.items()],
            "given": [*map(place, problem.given)],
            "definitions": [[name, place(value)] for name, value in problem.definitions.items()],
            **({"constant_depends_on": [*names]} if (names := problem.constant_depends_on) else {}),
            "point": None if point is None else [[name, place(value)] for name, value in point.items()],
        },
        "proof": rows(certificate.steps),
        **({} if certificate.support is None else {"support": rows(certificate.support)}),
        "terms": terms,
    }


def _own_data(node: Expr) -> list[Any]:
    if node.op == "num":
        return ["/".join(str(fmpz(part)) for part in node.number.as_integer_ratio()).removesuffix("/1")]
    if node.op in DECLARED and (node.op, node.sort) != ("var", NUMBER):
        return [_sort_data(node.sort), int(node.number) if node.op == "bound" else node.name]
    return [node.name] if node.name else []


def _sort_data(sort: Sort) -> list[Any]:
    return [sort.name, [*sort.shape], [*map(_sort_data, sort.parts)]]


def _sort(data: Any, depth: int = 0) -> Sort:
    name, shape, parts = _row(data, "a sort", 3)
    shape = tuple(typed(each, str, "a dimension") for each in typed(shape, list, "a shape", 2))
    return Sort(
        typed(name, str, "a sort"),
        shape,
        tuple(_sort(each, depth + 1) for each in typed(parts, list, "a sort", 2 * (depth < 8))),
    )


def typed(value: Any, kind: type[T], what: str, most: int | None = None) -> T:
    """A part of a certificate, if it is of the right type and not too long."""
    if not isinstance(value, kind) or isinstance(value, bool) != (kind is bool):
        raise InputError(f"the certificate is malformed: {what} is missing or of the wrong type")
    if most is not None and len(value) > most:  # pyright: ignore[reportArgumentType]
        raise InputError(f"the certificate is too large: {what} may have at most {most} entries")
    return value


def _row(value: Any, what: str, length: int) -> list[Any]:
    return [*typed(value, list, what, length), *[...] * length][:length]  # what is missing has no right type


def from_data(data: Mapping[str, Any]) -> Certificate:
    """The certificate in JSON data, not yet checked."""
    status, terms = read_status(data), read_terms(data)
    problem = typed(data.get("problem"), Mapping, "the problem")

    def named(key: str, length: int) -> dict[str, list[Any]]:
        rows = [
            _row(row, f"an entry of {key}", length) for row in typed(problem.get(key), list, key, MAX_NAMES)
        ]
        if len(found := {typed(name, str, "a name"): rest for name, *rest in rows}) < len(rows):
            raise InputError(f"the certificate is malformed: a name is repeated in {key}")
        return found

    def values(key: str) -> dict[str, Expr]:
        return {name: _term_at(place, terms) for name, (place,) in named(key, 2).items()}

    def optional(place: Any) -> Expr | None:
        return None if place is None else _term_at(place, terms)

    def domain(fields: Any) -> Domain:
        lo, hi, *flags = _row(fields, "a domain", 5)
        return Domain(optional(lo), optional(hi), *(typed(flag, bool, "a domain") for flag in flags))

    def kind(sort: Any, adjectives: Any, *domains: Any) -> Kind:
        pairs = (_row(each, "an adjective", 2) for each in typed(adjectives, list, "a kind", 20))
        words = tuple((typed(word, str, "an adjective"), optional(place)) for word, place in pairs)
        return Kind(_sort(sort), words, *(None if each is None else domain(each) for each in domains[:2]))

    over = {
        name: kind(*row) if isinstance(row[0], list) else domain(row)
        for name, row in named("over", 6).items()
    }
    given = tuple(_term_at(place, terms) for place in typed(problem.get("given"), list, "given", MAX_NAMES))
    names = typed(problem.get("constant_depends_on", []), list, "constant_depends_on", MAX_NAMES)
    parameters = tuple(typed(name, str, "a name") for name in names)
    try:
        read = Problem(_term_at(problem.get("claim"), terms), over, given, values("definitions"), parameters)
    except (ArithmeticError, LookupError) as error:
        raise InputError(f"the certificate is malformed: {error}") from None
    point = None if problem.get("point") is None else values("point")
    support = read_steps(data, terms, "support") if "support" in data else None
    return Certificate(read, status, read_steps(data, terms), point, support)


def read_status(data: Mapping[str, Any]) -> str:
    if data.get("status") not in STATUSES:
        raise InputError(f"a certificate's status is one of {', '.join(STATUSES)}")
    return data["status"]


def read_steps(data: Mapping[str, Any], terms: list[Expr], key: str = "proof") -> tuple[Step, ...]:
    steps = []
    for entry in typed(data.get(key), list, f"the {key}", MAX_STEPS):
        rule, places, text = _row(entry, "a step", 3)
        args = tuple(_term_at(place, terms) for place in typed(places, list, "a step's terms", MAX_NAMES))
        steps.append(Step(typed(rule, str, "a rule"), args, typed(text, str, "a step's text")))
    if sum(len(step.text) for step in steps if step.rule == "cover") > MAX_CUTS:
        raise InputError(f"the certificate is too large: its covers may have at most {MAX_CUTS} boxes")
    return tuple(steps)


def read_terms(data: Mapping[str, Any]) -> list[Expr]:
    terms: list[Expr] = []
    for entry in typed(data.get("terms"), list, "the list of terms", MAX_TERMS):
        op, *rest = typed(entry, list, "a term", MAX_TERMS) or [None]
        plain = op == "num" or (op in ("var", "dimension") and len(rest) == 1)
        terms.append(_leaf(op, rest) if plain else _node(typed(op, str, "an operation"), rest, terms))
    return terms


def _term_at(place: Any, terms: list[Expr]) -> Expr:
    if not 0 <= typed(place, int, "a reference to a term") < len(terms):
        raise InputError("the certificate is malformed: it refers to a term that does not come earlier")
    return terms[place]


def _leaf(op: str, rest: list[Any]) -> Expr:
    text = typed(_row(rest, "a leaf", 1)[0], str, "a number or a name")
    if op != "num" and 0 < len(text) <= 200 and text.isprintable():
        return Expr(op, name=text)
    if op == "num" and (match := _NUMBER.fullmatch(text)):
        return num(Fraction(int(fmpz(match[1])), int(fmpz(match[2] or 1))))
    raise InputError("the certificate is malformed: a number or a name cannot be read")


def _node(op: str, rest: list[Any], terms: list[Expr]) -> Expr:
    args = [_term_at(place, terms) for place in rest[2 * (op in DECLARED) :]]
    try:
        if op in DECLARED:
            sort, label = _row(rest[:2], "a term", 2)
            index = Fraction(typed(label, int, "an index")) if op == "bound" else Fraction(0)
            node = Expr(
                op,
                *args,
                sort=_sort(sort),
                number=index,
                name="" if op == "bound" else typed(label, str, "a name", 200),
            )
        else:
            sort_of(op, tuple(arg.sort for arg in args))
            node = Expr(op, *args)
        if node.depth <= MAX_DEPTH and node.size <= MAX_SIZE:
            check_node(node)
    except ArithmeticError as error:
        raise InputError(f"the certificate is malformed: {str(error)[:200]}") from None
    if node.depth > MAX_DEPTH or node.size > MAX_SIZE:
        raise InputError("the certificate is too large: a term is too deep or too long")
    return node
