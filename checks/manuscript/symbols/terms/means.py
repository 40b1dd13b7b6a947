"""Expectations, probabilities and variances, plain or conditional."""

from .....theory.notation.elaboration.probability import on_event
from .....theory.notation.syntax.nodes import Node
from .....theory.terms.binders import OMEGA, PROBABILITY, bind, expectation, indicator, over
from .....theory.terms.sorts import NUMBER, SIGMA_ALGEBRA, TRUTH
from .....theory.terms.tree import Expr, call
from ..names import letter_of
from ..resolution.resolver import Form, Symbol
from .reader import LenientReader, rule


@rule("mean")
def _mean(reader: LenientReader, node: Node) -> Expr:
    body = node.parts[0]
    with reader.averaging():
        known = reader.term(node.parts[1]) if node.parts[1:] else None
        if node.text == "probability":
            terms = [indicator(reader.formula(body))]
        else:
            terms = [reader.value(item) for item in body.items]

    def mean(term: Expr) -> Expr:
        if known is not None and known.sort == TRUTH:
            return expectation(on_event(reader, term, known)) / expectation(indicator(known))
        return over(
            "integral", OMEGA, PROBABILITY if known is None else call("conditional", known, OMEGA), term
        )

    if all(OMEGA.name not in term.variables for term in terms):
        raise node.error("nothing here is known to be random")
    if node.text in ("expectation", "probability") and len(terms) == 1:
        return mean(terms[0])
    if len(terms) != 1 + (node.text == "covariance") or any(term.sort != NUMBER for term in terms):
        raise node.error("a variance is read of one number, and a covariance of two")
    first, *second = (term - mean(term) for term in terms)
    return mean(first * second[0] if second else first**2)


@rule("generated")
def _generated(reader: LenientReader, node: Node) -> Expr:
    first = node.parts[0]
    if len(node.parts) == 1 and isinstance(first, Symbol) and _is_algebra(reader, first):
        return reader.applied(
            first.form, first.latex, [reader.number(part) for part in first.parts], SIGMA_ALGEBRA
        )
    terms = [reader.value(part) for part in node.parts]
    if any(OMEGA.name not in term.variables for term in terms):
        raise node.error("what is given is not known to be random")
    is_plain = [
        term.op == "apply" and term.args[1] == OMEGA and OMEGA.name not in term.args[0].variables
        for term in terms
    ]
    return call(
        "generated",
        *(term.args[0] if plain else bind(OMEGA, term) for term, plain in zip(terms, is_plain, strict=True)),
    )


def _is_algebra(reader: LenientReader, symbol: Symbol) -> bool:
    stem = symbol.text
    is_declared = SIGMA_ALGEBRA in reader.usage.sorts(stem)
    return is_declared or (letter_of(stem) in "FGH" and (reader.usage.is_set(stem) or letter_of(stem) == "F"))


@rule("unknown algebra")
def _unknown_algebra(reader: LenientReader, node: Node) -> Expr:
    """It depends on the random variables that name it as wholes, and not on the outcome."""
    names = []
    for lump in node.parts:
        assert isinstance(lump, Symbol)
        parts = [reader.entire(part) for part in lump.parts if isinstance(part, Symbol)]
        names.append(reader.applied(lump.form, lump.latex, parts, SIGMA_ALGEBRA))
    return (
        names[0]
        if len(names) == 1
        else reader.applied(Form("opaque_join", arity=2), "#1, #2", names, SIGMA_ALGEBRA)
    )
