"""A row of atoms and signs to a tree, by splitting it at the signs that bind most loosely."""

from collections.abc import Callable
from itertools import groupby

from ..faults import NotationError, shorten
from .arithmetic import ARITHMETIC, arithmetic, unexpected
from .bars import without_bars
from .layout import LAYOUT, doubtful_comma, without_layout
from .nodes import ATOMS, Node, Unread, across, spanning, unread
from .vocabulary import PAIRS

_LEVELS = (
    ("maps", {"maps"}),
    ("given", {"given"}),
    ("list", {"comma"}),
    ("logic", {"and", "or", "implies"}),
    ("not", {"not"}),
    ("chain", {"relation"}),
    ("sets", {"set"}),
)
_CONNECTIVES = ("and", "or", "implies", "not")


def phrase(items: list[Node], place: Node | None = None) -> Node:
    """The tree of a row. ``place`` is where it stands, in case it is empty."""
    if len(items) == 1 and items[0].kind in ATOMS:
        return items[0]
    place = place or items[0]
    kinds = {item.kind for item in items}
    if kinds <= ARITHMETIC:
        return _statement(items, place, kinds)
    if "comma" in kinds and not place.line.document and (doubtful := doubtful_comma(items)):
        return doubtful
    if not kinds.isdisjoint(LAYOUT):
        items = without_layout(items)
    return _statement(without_bars(items, group) if "bar" in kinds else items, place)


def group(items: list[Node], whole: Node) -> Node:
    """What brackets or bars enclose. ``whole`` is the group so far, with its place and its brackets."""
    if whole.text == "{}" and len(items) == 1 and items[0].kind in ("sign", "relation", "comma", "times"):
        return whole.turned(items[0].kind, items[0].text)  # n{-}1, which only tightens the spacing
    if whole.text == "{}" and whole.line.document and len(items) == 1 and items[0].kind == "function":
        return whole.turned("function", items[0].text)  # as a macro leaves it
    over = next((i for i, item in enumerate(items) if item.kind == "over"), None)
    if over is not None and whole.text == "{}":
        sides = [phrase(side, items[over]) for side in (items[:over], items[over + 1 :])]
        return whole.turned("fraction", items[over].text, sides)
    content = phrase(items, whole)
    if whole.text not in PAIRS and not (whole.text in ("[)", "(]") and len(content.items) == 2):
        return unread(whole, "these brackets do not match")
    whole.parts = (content,)
    return whole


def cases(items: list[Node], whole: Node) -> Node:
    """An environment that is not a display. The text of ``whole`` is its name."""
    if whole.line.document and whole.text.endswith(("matrix", "array")):
        items = items[whole.text == "array" :]  # without the alignment of its columns
        cells = _split(without_layout(items, in_cases=True), {"row", "column"}, whole, phrase)
        return whole.turned("array", whole.text, cells)
    if whole.text not in ("cases", "dcases"):
        return unread(whole, f"the environment {shorten(whole.text)} is not read")
    cells = _split(without_layout(items, in_cases=True), {"row", "column"}, whole, phrase)
    if [sign.kind for sign in cells[1::2]] + ["row"] != ["column", "row"] * (len(cells) // 4 + 1):
        return unread(whole, "each row of cases has a value and a condition")
    return whole.turned("cases", "", cells[::2])


def _statement(items: list[Node], place: Node, kinds: set[str] | None = None) -> Node:
    if not items:
        return Unread(Node("", "", (), place.line, place.end, place.end), unexpected(place, last=True))
    kinds = kinds or {item.kind for item in items}
    if not kinds <= ARITHMETIC:
        if "quantifier" in kinds:
            return _quantified(items)
        if place.line.document and _has_lattice(items):
            items = [item.turned("set", item.text) if _is_wedge(item) else item for item in items]
            kinds = {item.kind for item in items}
        if (last := items[-1]).kind == "predicate":
            subject = items[: -2 if len(items) > 1 and items[-2].text == "-" else -1]
            return across(*items).turned("predicate", last.text, [_statement(subject, last)])
        for kind, signs in _LEVELS:
            if kind == "not" and items[0].kind == kind:
                count = next((i for i, item in enumerate(items) if item.kind != kind), len(items))
                node = _statement(items[count:], items[count - 1])
                for sign in reversed(items[:count]):
                    node = spanning(kind, [sign, node])
                return node
            if kind != "not" and not kinds.isdisjoint(signs):
                return spanning(kind, _split(items, signs, place, _statement))
    try:
        return arithmetic(items)
    except NotationError as error:
        return Unread(across(*items), error)


def _is_wedge(item: Node) -> bool:
    return item.kind in ("and", "or") and item.text in ("min", "max")


def _has_lattice(items: list[Node]) -> bool:
    r"""Whether ``\wedge`` or ``\vee`` stands beside something that is no statement."""
    runs = [list(run) for is_sign, run in groupby(items, _is_wedge) if not is_sign]
    return len(runs) > 1 and not all(any(item.kind == "relation" for item in run) for run in runs)


def _split(items: list[Node], signs: set[str], place: Node, read: Callable[..., Node]) -> list[Node]:
    """Operands and signs by turns."""
    parts: list[Node] = []
    start = 0
    for i, item in enumerate(items):
        if item.kind in signs:
            operand = read(items[start:i], item) if i > start else None
            parts += [
                operand or Unread(Node("", "", (), item.line, item.start, item.start), unexpected(item)),
                item,
            ]
            start = i + 1
    return [*parts, read(items[start:], parts[-1] if parts else place)]


def _quantified(items: list[Node]) -> Node:
    """A leading quantifier covers all that follows it, and a trailing one all that stands before it."""
    places = [i for i, item in enumerate(items) if item.kind == "quantifier"]
    first, whole = places[0], across(*items)
    if len(places) > 20:
        return unread(whole, "this is past the limit of 20 quantifiers")
    if first and items[first - 1].kind in _CONNECTIVES:
        operand = _quantified(items[first:])
        return _statement([*items[:first], operand.turned("group", "()", [operand])], whole)
    if first:
        if len({items[i].text for i in places}) > 1:
            return unread(whole, "the order of these quantifiers is not clear; put them in front")
        binding = [
            item.turned("comma", "forall") if item.kind == "quantifier" else item
            for item in items[first + 1 :]
        ]
        binding = [
            b
            for a, b in zip([items[first], *binding], binding, strict=False)
            if not (a.kind == "and" and b.kind == "comma")
        ]
        parts = [_statement(binding, items[first]), _statement(items[:first], whole)]
        return whole.turned("quantified", items[first].text, parts)
    following = places[1] if len(places) > 1 else len(items)
    head = list(enumerate(items[:following]))
    ends = [i for i, item in head if item.kind == "given" and (item.text == ":" or items[0].text == "exists")]
    has_body = any(item.kind in ("given", "comma") for item in items[following:])
    if not ends and has_body and items[following - 1].kind not in _CONNECTIVES:
        binding, body = items[1:following], items[following:]
    elif ends := ends or [i for i, item in head if item.kind == "comma"]:
        binding, body = items[1 : ends[-1]], items[ends[-1] + 1 :]
    else:
        return unread(whole, "a comma or a colon is needed between a quantifier and its statement")
    return whole.turned(
        "quantified", items[0].text, [_statement(binding, items[0]), _statement(body, items[-1])]
    )
