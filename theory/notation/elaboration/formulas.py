"""Chains of relations, connectives, and what a comma after a statement can mean."""

from collections.abc import Sequence
from itertools import pairwise

from ...terms.binders import OMEGA
from ...terms.sorts import TRUTH
from ...terms.tree import COMPARISONS, Expr, joined
from .. import functions
from ..faults import NotationError
from ..syntax.layout import decimal_comma
from ..syntax.nodes import Node, spanning
from .applications import refusal
from .binders import trailing_condition
from .growth import has_order
from .reader import RULES, Reader, rule

_SEPARATORS = {
    "gap": "this gap may be a product or the start of a remark; write * or 'and', or leave the remark out",
    "if": "a condition on a claim is not read; declare it in a domain, or give it as a hypothesis",
}


@rule("chain")
def _chain(reader: Reader, node: Node) -> Expr:
    parts = node.parts
    if any(first.text == second.text == "perp" for first, second in pairwise(parts[1::2])):
        raise node.error(
            "this may be mutual independence, or only that of neighbours", "independent(X, Y, Z)"
        )
    if any(_is_infinity(side) or has_order(reader, side) for side in parts[::2]) or any(
        s.text not in COMPARISONS for s in parts[1::2]
    ):
        return joined(
            "and", [reader.term(spanning("link", parts[i : i + 3])) for i in range(0, len(parts) - 1, 2)]
        )
    sides = [reader.value(side) for side in parts[::2]]
    links = [
        _compared(reader, parts[2 * i : 2 * i + 3], sides[i], sides[i + 1]) for i in range(len(sides) - 1)
    ]
    return joined("and", links)


@rule("link")
def _link(reader: Reader, node: Node) -> Expr:
    left, sign, right = node.parts
    if has_order(reader, left) or has_order(reader, right):
        return RULES["order"](reader, node)
    if sign.text == "lt" and _is_infinity(right) and (term := reader.value(left)).op in ("integral", "sup"):
        return Expr("finite", term)
    if sign.text in COMPARISONS:
        return _compared(reader, node.parts, reader.value(left), reader.value(right))
    if special := RULES.get(f"relation {sign.text}"):
        return special(reader, node)
    raise refusal(sign)


def _is_infinity(node: Node) -> bool:
    return node.kind == "constant" and node.text == "oo"


def _compared(reader: Reader, link: Sequence[Node], x: Expr, y: Expr) -> Expr:
    left, sign, right = link
    if (x.sort.shape or y.sort.shape) and sign.text not in ("eq", "ne"):
        raise sign.error("vectors and matrices have no one order; compare coordinates, or write \\preceq")
    return Expr(sign.text, *reader.alike((left, right), [x, y]))


@rule("not")
def _not(reader: Reader, node: Node) -> Expr:
    return Expr("not", reader.formula(node.parts[1]))


@rule("logic")
def _logic(reader: Reader, node: Node) -> Expr:
    """Clauses and connectives: "and" binds before "or", and an implication last."""
    parts = node.parts
    terms = [reader.term(clause) for clause in parts[::2]]
    if parts[1].text in ("min", "max") and not (terms[0].is_formula and terms[1].is_formula):
        raise parts[1].error("this joins two statements; for two numbers write max(a, b) or min(a, b)")
    terms = [reader.expect(clause, term, TRUTH) for clause, term in zip(parts[::2], terms, strict=True)]
    sides: list[list[list[Expr]]] = [[[terms[0]]]]
    arrows: list[Node] = []
    for i, connective in enumerate(parts[1::2]):
        if connective.text in ("min", "max") and parts[2 * i].kind == parts[2 * i + 2].kind == "chain":
            _check_lattice(
                terms[i], connective, terms[i + 1], parts[2 * i].parts[-2], parts[2 * i + 2].parts[1]
            )
        if connective.kind == "implies":
            arrows.append(connective)
            sides.append([[]])
        elif connective.kind == "or":
            sides[-1].append([])
        sides[-1][-1].append(terms[i + 1])
    if len(arrows) > 1:
        raise arrows[1].error("a row of implications can be read in two ways; add brackets")
    value, *others = (joined("or", [joined("and", each) for each in side]) for side in sides)
    if arrows:
        if not reader.habits.get("under"):
            _check_outcomes(arrows[0], value, others[0])
        return (functions.implication if arrows[0].text == "implies" else functions.equivalence)(
            value, others[0]
        )
    return value


def _check_outcomes(arrow: Node, premise: Expr, conclusion: Expr) -> None:
    """In ``X <= Y => E[X] <= E[Y]`` the premise is about all outcomes, and not about each in turn."""
    before, after = _randomness(premise), _randomness(conclusion)
    if before > after or (before < after and arrow.text == "iff"):
        raise arrow.error(
            "the random side of this may be about one outcome or about all; give the premise as a hypothesis"
        )


def _randomness(formula: Expr) -> int:
    """0 if it is not random, 1 if only its conditional expectations are, and else 2."""
    nodes = formula.nodes(under_binders=True)
    return max((1 if node.op == "conditional" else 2 for node in nodes if OMEGA in node.args), default=0)


def _check_lattice(before: Expr, connective: Node, after: Expr, *signs: Node) -> None:
    """``0 <= a ∧ b <= a`` is as likely one chain about a minimum as two statements."""
    if any(sign.text not in COMPARISONS for sign in signs):
        return
    left = before.args[-1] if before.op == "and" else before
    right = after.args[0] if after.op == "and" else after
    x, y = left.args[1], right.args[0]
    one_way = {left.op[0], right.op[0]} - {"e"} in ({"l"}, {"g"})
    if one_way and ((x.variables and y.variables) or not (left.variables and right.variables)):
        raise connective.error(
            "this may join two statements or two numbers", connective.kind, Expr(connective.text, x, y)
        )


@rule("list")
def _list(reader: Reader, node: Node) -> Expr:
    if (quantified := trailing_condition(reader, node)) is not None:
        return quantified
    raise misplaced(node.parts[1])


@rule("given")
def _given(_: Reader, node: Node) -> Expr:
    sign = node.parts[1]
    if sign.spelling in ("|", "\\|"):
        raise sign.error("these bars do not pair up")
    raise sign.error(f"{sign.spelling.strip()!r} is not expected here")


def misplaced(comma: Node) -> NotationError:
    """The error for a comma that separates neither arguments nor the ends of an interval."""
    if doubtful := decimal_comma(comma):
        return refusal(doubtful)
    reason = "a comma is not read here; join statements with 'and', and give a condition as a hypothesis"
    return comma.error(_SEPARATORS.get(comma.text, reason))
