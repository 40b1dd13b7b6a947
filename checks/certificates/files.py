"""Certificates as versioned JSON. The reader returns a certificate or raises InputError."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeVar

from ...numerics.enclosure.balls import fmpz
from ...theory.errors import InputError
from ...theory.notation import tree
from ...theory.notation.tree import Expr
from ...theory.printable import printable
from ..problem import Problem
from ..verdict import Status
from .checker import Certificate
from .polynomials import bits
from .rules import Step

FORMAT, VERSION = "lemmata-certificate", 1
MAX_BYTES, MAX_TERMS, MAX_STEPS, MAX_CUTS = 4_000_000, 50_000, 5_000, 400_000
MAX_DEPTH, MAX_SIZE = 200, 1_000_000  # of one term, written out
_STATUSES = (Status.PROVED, Status.REFUTED, Status.UNDEFINED, Status.VACUOUS)
_NUMBER = re.compile(r"(-?[0-9]{1,40000})(?:/([1-9][0-9]{0,40000}))?")
# Whether each argument is a formula. The operations that take any number of arguments are apart.
_SIGNATURES: dict[str, tuple[bool, ...]] = {
    "pi": (),
    **dict.fromkeys(tree.UNARY | {"neg"}, (False,)),
    **dict.fromkeys(tree.COMPARISONS | {"sub", "div", "pow", "binomial"}, (False, False)),
    "not": (True,),
    "piecewise": (True, False, False),
}
T = TypeVar("T")


def to_data(certificate: Certificate) -> dict[str, Any]:
    """JSON data. Each term is written once, and is referred to by its place in the list."""
    places: dict[Expr, int] = {}
    terms: list[list[Any]] = []

    def place(node: Expr) -> int:
        if node not in places:
            number = str(printable(node.number))
            rest = (
                [number] if node.op == "num" else [node.name] if node.op == "var" else map(place, node.args)
            )
            terms.append([node.op, *rest])
            places[node] = len(places)
        return places[node]

    def text(value: Expr) -> str:
        """A number that is too long for the notation's numerals is written in full, as a term's is."""
        long = value.op == "num" and bits(value.number) > 10_000
        return str(printable(value.number)) if long else certificate.problem.show(value)

    point = certificate.point
    return {
        "format": FORMAT,
        "version": VERSION,
        "status": str(certificate.status),
        "claim": dict(certificate.problem.text),
        "point": None if point is None else {name: text(x) for name, x in point.items()},
        "proof": [[step.rule, [*map(place, step.terms)], step.text] for step in certificate.steps],
        "terms": terms,
    }


def load(path: str | os.PathLike[str]) -> Any:
    """The JSON data in a file, in any Unicode encoding."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {str(path)[:200]}: {getattr(error, 'strerror', error)}") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"a certificate may have at most {MAX_BYTES} bytes")
    try:
        return json.loads(content, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a certificate in JSON: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(result := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return result


def _typed(value: Any, kind: type[T], what: str, most: int | None = None) -> T:
    if not isinstance(value, kind) or isinstance(value, bool):
        raise InputError(f"the certificate is malformed: {what} is missing or of the wrong type")
    if most is not None and len(value) > most:  # pyright: ignore[reportArgumentType]
        raise InputError(f"the certificate is too large: {what} may have at most {most} entries")
    return value


def _texts(value: Any, what: str) -> dict[str, str]:
    return {_typed(k, str, what): _typed(v, str, what) for k, v in _typed(value, Mapping, what, 1000).items()}


def from_data(data: Any) -> Certificate:
    """The certificate in JSON data, not yet checked."""
    if not isinstance(data, Mapping) or data.get("format") != FORMAT:
        raise InputError("this is not a lemmata certificate")
    if _typed(data.get("version"), int, "the version") != VERSION:
        raise InputError(f"this release reads only certificates of version {VERSION}")
    if data.get("status") not in _STATUSES:
        raise InputError(f"a certificate's status is one of {', '.join(_STATUSES)}")
    claim = _typed(data.get("claim"), Mapping, "the claim")
    problem = Problem.read(
        _typed(claim.get("statement"), str, "the statement"),
        _texts(claim.get("over"), "the domains"),
        [
            _typed(each, str, "a hypothesis")
            for each in _typed(claim.get("given"), list, "the hypotheses", 1000)
        ],
        _texts(claim.get("definitions"), "the definitions"),
    )
    terms: list[Expr] = []
    for entry in _typed(data.get("terms"), list, "the list of terms", MAX_TERMS):
        terms.append(_term(_typed(entry, list, "a term", 10_000), terms))
    steps = tuple(_step(entry, terms) for entry in _typed(data.get("proof"), list, "the proof", MAX_STEPS))
    if sum(len(step.text) for step in steps) > MAX_CUTS:
        raise InputError(f"the certificate is too large: its covers may have at most {MAX_CUTS} boxes")
    point = None
    if data.get("point") is not None:
        written = _texts(data["point"], "the point")
        point = problem.read_point({name: _number(text) or text for name, text in written.items()})
    return Certificate(problem, Status(data["status"]), steps, point)


def _number(text: str) -> Fraction | None:
    match = _NUMBER.fullmatch(text)
    return match and Fraction(int(fmpz(match[1])), int(fmpz(match[2] or 1)))


def _earlier(places: list[Any], terms: list[Expr]) -> tuple[Expr, ...]:
    if not all(0 <= _typed(place, int, "a reference to a term") < len(terms) for place in places):
        raise InputError("the certificate is malformed: it refers to a term that does not come earlier")
    return tuple(terms[place] for place in places)


def _step(entry: Any, terms: list[Expr]) -> Step:
    rule, places, text = [*_typed(entry, list, "a step", 3), None, None, None][:3]
    args = _earlier(_typed(places, list, "a step's terms", 1000), terms)
    return Step(_typed(rule, str, "a rule"), args, _typed(text, str, "a step's text"))


def _term(entry: list[Any], terms: list[Expr]) -> Expr:
    op, *rest = entry or [None]
    if _typed(op, str, "an operation") in ("num", "var"):
        text = _typed(rest[0] if len(rest) == 1 else None, str, "a number or a name")
        if op == "var" and 0 < len(text) <= 100 and text.isprintable():
            return tree.var(text)
        if op == "num" and (number := _number(text)) is not None:
            return tree.num(number)
        raise InputError("the certificate is malformed: a number or a name cannot be read")
    args = _earlier(rest, terms)
    many = {"and": (True,) * len(args), "or": (True,) * len(args)}
    many |= dict.fromkeys(("add", "mul", "max", "min"), (False,) * max(len(args), 2))
    if (_SIGNATURES | many).get(op) != tuple(arg.is_formula for arg in args):
        raise InputError("the certificate is malformed: an operation is unknown, or has the wrong arguments")
    node = Expr(op, *args)
    if node.depth > MAX_DEPTH or node.size > MAX_SIZE:
        raise InputError("the certificate is too large: a term is too deep or too long")
    return node
