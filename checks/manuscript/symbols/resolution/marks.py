"""What a mark on a value means: a power, a transpose, a complement, a positive part or an entry."""

from collections.abc import Sequence

from .....theory.notation.elaboration.applications import enclosed
from .....theory.notation.syntax.nodes import Node, across
from ..names import as_name, is_transpose, letter_of
from ..trees import text_of
from ..usage import Use
from .resolver import Resolver, Symbol

_VECTOR_LETTERS = frozenset([*"abeghsuvwxyz", "theta", "phi", "xi", "mu"])


def with_marks(resolver: Resolver, node: Node, marks: Sequence[Node], following: Sequence[Node]) -> Node:
    """A resolved node under marks, before the factors that follow it."""
    for mark in marks:
        place = across(node, mark)
        if mark.kind == "^":
            node = _raised(resolver, place, node, mark.parts[0].unbraced, following)
        elif mark.kind == "!" and not (
            node.kind == "elementary" and node.end == mark.start and node.text == "factorial"
        ):
            node = place.turned("elementary", "factorial", [node])
        elif mark.kind == "part":
            node = place.turned("elementary", "relu", [node])
        elif mark.kind == "_" and not any(each.kind == "^" for each in marks if node.kind == "sum"):
            node = _entry(resolver, place, node, mark.parts[0].unbraced)
        else:
            raise mark.error("this mark is not read")
    return node


def _raised(resolver: Resolver, place: Node, node: Node, script: Node, following: Sequence[Node]) -> Node:
    text = text_of(script)
    if is_transpose(script) or (text == "T" and _is_transposed(resolver, node, following)):
        return place.turned("transposed", "", [node])
    if script.kind == "signed" and (is_transpose(script.parts[1]) or (text == "-T" and node.text.isupper())):
        inverse = place.turned(
            "power", "", [node, script.turned("signed", "", [script.parts[0], script.turned("number", "1")])]
        )
        return place.turned("transposed", "", [inverse])
    if as_name(text) in ("c", "C", "complement") and _is_set(resolver, node):
        return place.turned("complement", "", [node])
    if script.kind in ("unread", "unknown", "prose", "list") or (
        enclosed(script) and node.kind != "constant" and enclosed(script).kind != "sum"
    ):
        raise script.error("this superscript is not read")
    return place.turned("power", "", [node, resolver.resolve(script)])


def _is_set(resolver: Resolver, node: Node) -> bool:
    usage = resolver.usage
    is_named = isinstance(node, Symbol) and (
        usage.is_event(node.text) or usage.is_set(node.text) or node.text[0].isupper()
    )
    return is_named or node.kind in ("comparison", "sets", "logic") or node.text in ("bigcup", "bigcap")


def _is_transposed(resolver: Resolver, node: Node, following: Sequence[Node]) -> bool:
    """An italic T is an exponent only where T is a number, and the base looks like one."""
    usage = resolver.usage
    if not (usage.has(Use.OPERAND, ("T", False)) or usage.has(Use.COUNTER, "T") or usage.kind("T")):
        return node.kind not in ("number", "constant", "fraction")
    if isinstance(node, Symbol):
        letter = letter_of(node.text)
        return (
            "_bf" in node.text
            or letter.isupper()
            or node.is_gradient
            or (letter in _VECTOR_LETTERS and bool(following))
        )
    has_numeral = node.kind != "sum" or any(part.kind in ("number", "fraction") for part in node.parts)
    return bool(following) and (node.kind in ("multiplied", "derivative") or not has_numeral)


def _entry(resolver: Resolver, place: Node, node: Node, script: Node) -> Node:
    """A subscript on a bracket is an unknown function of both, unless it may bind what the bracket holds."""
    indices = script.parts if script.kind == "product" else script.items
    if script.kind in ("chain", "unread") or node.kind == "size":
        raise script.error("this subscript is not read")
    holes = ", ".join(f"#{k + 2}" for k in range(len(indices)))
    entry = resolver.opaque(place, f"(#1)_{{{holes}}}", [node, *map(resolver.resolve, indices)])
    return place.turned("entry", "", [entry])
