"""Expectations, probabilities and variances, plain or conditional."""

from .....theory.notation.elaboration.probability import on_event, random_variable
from .....theory.notation.syntax.nodes import Node
from .....theory.terms.binders import OMEGA, PROBABILITY, expectation, indicator, over
from .....theory.terms.sorts import NUMBER, SIGMA_ALGEBRA, TRUTH
from .....theory.terms.tree import Expr, call
from ..resolution.nodes import Symbol
from ..spelling import is_calligraphic, letter_of
from .reader import LenientReader, rule
from .symbols import entire


@rule("mean")
def _mean(reader: LenientReader, node: Node) -> Expr:
    body, kind = node.parts[0], node.text
    with reader.averaging():
        known = reader.term(node.parts[1]) if node.parts[1:] else None
        items = body.parts if body.kind == "several" else [body]
        terms = [indicator(reader.formula(body))] if kind == "probability" else [*map(reader.value, items)]

    def mean(term: Expr) -> Expr:
        if known is not None and known.sort == TRUTH:
            return expectation(on_event(reader, term, known)) / expectation(indicator(known))
        return over(
            "integral", OMEGA, PROBABILITY if known is None else call("conditional", known, OMEGA), term
        )

    if all(OMEGA.name not in term.variables for term in terms):
        raise node.error("nothing here is known to be random")
    if kind in ("expectation", "probability") and len(terms) == 1:
        return mean(terms[0])
    first, *second = (term - mean(term) for term in terms)
    if kind == "covariance" and first.sort.name == "vector" and len(second) < 2:
        return mean(call("outer", first, (second or [first])[0]))
    if len(terms) != 1 + (kind == "covariance") or any(term.sort != NUMBER for term in terms):
        raise node.error("a variance is read of one number, and a covariance of two")
    return mean(first * second[0] if second else first**2)


@rule("generated")
def _generated(reader: LenientReader, node: Node) -> Expr:
    first = node.parts[0]
    if len(node.parts) == 1 and isinstance(first, Symbol) and _is_algebra(reader, first.form.stem):
        return reader.applied(first.form, first.latex, [*map(reader.number, first.parts)], SIGMA_ALGEBRA)
    return call("generated", *(random_variable(reader, part, reader.value(part)) for part in node.parts))


def _is_algebra(reader: LenientReader, stem: str) -> bool:
    return SIGMA_ALGEBRA in reader.usage.sorts(stem) or letter_of(stem) == "F" or is_calligraphic(stem)


@rule("unknown algebra")
def _unknown_algebra(reader: LenientReader, node: Node) -> Expr:
    """It depends on the random variables that name it as wholes, and not on the outcome."""
    names = []
    for lump in (part for part in node.parts if isinstance(part, Symbol)):
        parts = [entire(reader, part) for part in lump.parts if isinstance(part, Symbol)]
        names.append(reader.applied(lump.form, lump.latex, parts, SIGMA_ALGEBRA))
    return names[0] if len(names) == 1 else reader.unknown("join", "#1, #2", names, SIGMA_ALGEBRA)
