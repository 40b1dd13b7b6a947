"""Certificates of format 2, as JSON data. The reader returns a certificate or raises InputError."""

from __future__ import annotations

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, TypeVar

from ...numerics.enclosure.balls import fmpz
from ...theory.errors import InputError
from ...theory.terms.definedness import requirement
from ...theory.terms.domains import Domain
from ...theory.terms.sorts import sort_of
from ...theory.terms.tree import Expr, num, var
from .checker import STATUSES, Certificate
from .goals import Step
from .problem import Problem

FORMAT, VERSION = "lemmata-certificate", 2
MAX_TERMS, MAX_STEPS, MAX_CUTS, MAX_NAMES = 200_000, 50_000, 400_000, 10_000
MAX_DEPTH, MAX_SIZE = 200, 1_000_000  # of one term, written out
_NUMBER = re.compile(r"(-?[0-9]{1,40000})(?:/([1-9][0-9]{0,40000}))?")
T = TypeVar("T")


def to_data(certificate: Certificate) -> dict[str, Any]:
    """JSON data. Each term is written once, and is referred to by its place in the list."""
    places: dict[Expr, int] = {}
    terms: list[list[Any]] = []

    def place(node: Expr | None) -> int | None:
        if node is not None and node not in places:
            if node.op == "num":
                rest = ["/".join(str(fmpz(k)) for k in node.number.as_integer_ratio()).removesuffix("/1")]
            else:
                rest = [node.name] if node.op == "var" else [*map(place, node.args)]
            places[node] = len(terms)
            terms.append([node.op, *rest])
        return None if node is None else places[node]

    problem, point = certificate.problem, certificate.point
    return {
        "format": FORMAT,
        "version": VERSION,
        "status": str(certificate.status),
        "problem": {
            "claim": place(problem.claim),
            "over": [
                [name, place(each.lo), place(each.hi), each.lo_open, each.hi_open, each.integer]
                for name, each in problem.over.items()
            ],
            "given": [*map(place, problem.given)],
            "definitions": [[name, place(value)] for name, value in problem.definitions.items()],
            "point": None if point is None else [[name, place(value)] for name, value in point.items()],
        },
        "proof": [[step.rule, [*map(place, step.terms)], step.text] for step in certificate.steps],
        "terms": terms,
    }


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

    def domain(*fields: Any) -> Domain:
        lo, hi = (None if end is None else _term_at(end, terms) for end in fields[:2])
        return Domain(lo, hi, *(typed(flag, bool, "a domain") for flag in fields[2:]))

    over = {name: domain(*fields) for name, fields in named("over", 6).items()}
    given = tuple(_term_at(place, terms) for place in typed(problem.get("given"), list, "given", MAX_NAMES))
    try:
        read = Problem(_term_at(problem.get("claim"), terms), over, given, values("definitions"))
    except ArithmeticError as error:
        raise InputError(f"the certificate is malformed: {error}") from None
    return Certificate(
        read, status, read_steps(data, terms), None if problem.get("point") is None else values("point")
    )


def read_status(data: Mapping[str, Any]) -> str:
    if data.get("status") not in STATUSES:
        raise InputError(f"a certificate's status is one of {', '.join(STATUSES)}")
    return data["status"]


def read_steps(data: Mapping[str, Any], terms: list[Expr]) -> tuple[Step, ...]:
    steps = []
    for entry in typed(data.get("proof"), list, "the proof", MAX_STEPS):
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
        terms.append(
            _leaf(op, rest) if op in ("num", "var") else _node(typed(op, str, "an operation"), rest, terms)
        )
    return terms


def _term_at(place: Any, terms: list[Expr]) -> Expr:
    if not 0 <= typed(place, int, "a reference to a term") < len(terms):
        raise InputError("the certificate is malformed: it refers to a term that does not come earlier")
    return terms[place]


def _leaf(op: str, rest: list[Any]) -> Expr:
    text = typed(_row(rest, "a leaf", 1)[0], str, "a number or a name")
    if op == "var" and 0 < len(text) <= 200 and text.isprintable():
        return var(text)
    if op == "num" and (match := _NUMBER.fullmatch(text)):
        return num(Fraction(int(fmpz(match[1])), int(fmpz(match[2] or 1))))
    raise InputError("the certificate is malformed: a number or a name cannot be read")


def _node(op: str, places: list[Any], terms: list[Expr]) -> Expr:
    args = [_term_at(place, terms) for place in places]
    try:
        sort_of(op, tuple(arg.sort for arg in args))
        requirement(node := Expr(op, *args))
    except ArithmeticError as error:
        raise InputError(f"the certificate is malformed: {str(error)[:200]}") from None
    if node.depth > MAX_DEPTH or node.size > MAX_SIZE:
        raise InputError("the certificate is too large: a term is too deep or too long")
    return node
