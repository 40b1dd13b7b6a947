"""Relations between values, between sets, and between events."""

from .....theory.notation import functions
from .....theory.notation.elaboration.reader import RULES
from .....theory.notation.elaboration.sets import membership
from .....theory.notation.syntax.nodes import Node
from .....theory.terms.binders import fresh, indicator, over
from .....theory.terms.sorts import NUMBER, set_of
from .....theory.terms.tree import COMPARISONS, Expr, call
from ..resolution.nodes import Symbol
from ..shapes.looks import slot_of
from .reader import LenientReader, rule


@rule("event")
def _event(reader: LenientReader, node: Node) -> Expr:
    return reader.formula(node.parts[0])


@rule("complement")
def _complement(reader: LenientReader, node: Node) -> Expr:
    return Expr("not", reader.formula(node.parts[0]))


@rule("indicator")
def _indicator(reader: LenientReader, node: Node) -> Expr:
    return indicator(reader.formula(node.parts[0]))


@rule("comparison")
def _comparison(reader: LenientReader, node: Node) -> Expr:
    (left, sign, right), relation = node.parts, node.text
    sides = (right, left) if relation.startswith("supset") else (left, right)
    if relation == "unknown":
        return reader.formula(sign)
    if relation in ("in", "notin"):
        formula = membership(reader, left, reader.value(left), right)
        return formula if relation == "in" else Expr("not", formula)
    if relation.endswith("of events"):
        connective = functions.equivalence if relation.startswith("eq") else functions.implication
        return connective(*map(reader.formula, sides))
    if relation in ("subset", "supset"):
        x = fresh("x", reader.variables.spellings, reader.variables.sort((slot_of(sides[0]), "member")))
        small = reader.expect(sides[0], reader.term(sides[0]), set_of(x.sort))
        return over("forall", x, small, membership(reader, sides[0], x, sides[1]))
    if relation == "lt" and (right.kind, right.text) == ("constant", "oo"):
        return Expr("finite", reader.value(left))
    if relation in COMPARISONS:
        return Expr(relation, *reader.alike(sides, [reader.value(side) for side in sides]))
    return _perpendicular(reader, node) if relation == "perp" else RULES[f"relation {relation}"](reader, node)


def _perpendicular(reader: LenientReader, node: Node) -> Expr:
    """Vectors that are not shown to be random are orthogonal. Anything else is independent."""
    symbols = [each for each in node.walk() if isinstance(each, Symbol)]
    if not any(reader.usage.is_shown_random(each.form.key) for each in symbols):
        x, y = (reader.value(side) for side in node.parts[::2])
        if x.sort.name == "vector":
            return call("eq", call("inner", x, y), 0)
    with reader.averaging():
        sides = [side.turned("generated", "", [side]) for side in node.parts[::2]]
        return call("independent", *map(reader.term, sides))


def order_of_growth(reader: LenientReader, claim: Node) -> Expr | None:
    """``a = O(b)`` with one constant for the whole domain, which holds whatever limit was meant."""
    if claim.kind != "comparison" or claim.text not in ("eq", "le"):
        return None
    left, _, right = claim.parts
    if right.kind != "order of" or right.text not in ("O", "O_cal"):
        return None
    is_order = left.kind == "order of" and left.text == right.text
    small, large = map(reader.value, (left.parts[0].parts[0] if is_order else left, right.parts[0].parts[0]))
    if small.sort != NUMBER or large.sort != NUMBER:
        return None
    return call("dominated", abs(small) if claim.text == "eq" else small, large)
