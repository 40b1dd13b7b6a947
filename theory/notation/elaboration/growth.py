r"""Orders of growth. O, Omega, Theta and ``\lesssim`` all say that one number dominates another."""

from ...terms.tree import Expr, call, joined, num
from ..names import name_of
from ..syntax.nodes import Node
from .applications import enclosed
from .built_in import WHEN_CALLED
from .reader import Reader, rule

_ORDERS = ("O", "Omega", "Theta")
_REVERSED = {"le": "ge", "lt": "gt", "ge": "le", "gt": "lt"}


def _terms(side: Node) -> list[tuple[str, Node]]:
    parts = side.parts if side.kind == "sum" else [side]
    terms = list(zip(["+", *(sign.text for sign in parts[1::2])], parts[::2], strict=True))
    return (
        [(terms[0][1].parts[0].text, terms[0][1].parts[1]), *terms[1:]]
        if parts[0].kind == "signed"
        else terms
    )


def _order(reader: Reader, term: Node) -> str | None:
    """O, Omega or Theta, if a term is one of them."""
    if term.kind != "product" or len(term.parts) != 2 or term.parts[0].kind not in ("word", "name", "accent"):
        return None
    name = name_of(term.parts[0]) or ""
    order = WHEN_CALLED.get(name.removeprefix("math."))
    return order if order in _ORDERS and enclosed(term.parts[1]) and not reader.scope.matches(name) else None


def has_order(reader: Reader, side: Node) -> bool:
    return not reader.scope.closed_form and any(_order(reader, term) for _, term in _terms(side))


@rule("order")
def _with_order(reader: Reader, node: Node) -> Expr:
    """``a = O(b)``, ``a <= c + O(b)``, ``a >= c - O(b)``, ``a = Omega(b)``, ``a = Theta(b)`` and the like."""
    left, sign, right = node.parts
    relation = "eq" if sign.text == "in" else sign.text
    if has_order(reader, left) and relation in _REVERSED:
        left, right, relation = right, left, _REVERSED[relation]
    orders = [(way, term) for way, term in _terms(right) if _order(reader, term)]
    if len(orders) != 1 or has_order(reader, left):
        raise node.error("an order of growth is read once in a claim, as a term of its right side")
    (way, term), order = orders[0], _order(reader, orders[0][1])
    rest = [
        reader.number(each) if way == "+" else -reader.number(each)
        for way, each in _terms(right)
        if each is not term
    ]
    a, b = reader.number(left), reader.number(term.parts[1])
    excess = a - joined("add", rest) if rest else a
    lack = joined("add", rest, num(0)) - a
    reader.has_growth = True
    above, below = call("eventually_dominated", abs(excess), b), call("eventually_dominated", b, excess)
    match order, relation[0], way:
        case "O", "e", "+" | "-":
            return above
        case ("O", "l", "+") | ("O", "g", "-"):
            return call("eventually_dominated", excess if way == "+" else lack, b)
        case ("Omega", "e" | "g", "+"):
            return below
        case ("Omega", "e" | "l", "-"):
            return call("eventually_dominated", b, lack)
        case "Theta", "e", "+":
            return call("and", above, below)
    raise node.error(f"it is not clear what {order} says here", "a = O(b)", "a <= c + O(b)", "a = Omega(b)")


@rule("relation lesssim", "relation gtrsim", "relation asymp")
def _dominated(reader: Reader, node: Node) -> Expr:
    left, sign, right = node.parts
    reader.beyond_closed_form(sign, "an order of growth")
    reader.has_growth = True
    a, b = reader.number(left), reader.number(right)
    ways = {"lesssim": [(a, b)], "gtrsim": [(b, a)], "asymp": [(a, b), (b, a)]}[sign.text]
    return joined("and", [call("dominated", *way) for way in ways])


@rule(*(f"call {order}" for order in _ORDERS))
def _misplaced(reader: Reader, node: Node) -> Expr:
    reader.beyond_closed_form(node, "an order of growth")
    raise node.error("an order of growth is read only as a whole term of a claim's right side")
