"""What a mark on a value means: a power, a transpose, a complement, a positive part, an entry or a norm."""

from collections.abc import Sequence

from .....theory.notation.elaboration.applications import enclosed
from .....theory.notation.syntax.nodes import Node, across
from ..evidence import Use
from ..names import stems_in, symbols_in
from ..spelling import as_name, is_transpose, letter_of, written
from ..trees import text_of
from .nodes import Like, Ranging, Symbol, holes
from .resolver import Factors, Resolver

_VECTOR_LETTERS = frozenset([*"abeghsuvwxyz", "theta", "phi", "xi", "mu"])
_NORMS = {"1": "1", "2": "2", "infty": "infty", "F": "F", "Fro": "F", "op": "op"}


def with_marks(factors: Factors, node: Node, marks: Sequence[Node]) -> Node:
    """A resolved node under marks, before the factors that are left."""
    resolver = factors.resolver
    for mark in marks:
        place = across(node, mark)
        if mark.kind == "^":
            node = _raised(factors, place, node, mark.parts[0].unbraced)
        elif mark.kind == "!" and not (node.text == "factorial" and node.end == mark.start):
            node = place.turned("elementary", "factorial", [node])
        elif mark.kind == "part":
            node = place.turned("elementary", "relu", [node])
        elif mark.kind == "'" and factors.peek() and _has_vectors(resolver, node):
            node = place.turned("transposed", "", [node])
        elif mark.kind == "decoration":
            node = resolver.opaque(place, f"(#1){text_of(mark)}", [node])
        elif mark.kind == "_":
            node = _entry(resolver, place, node, mark.parts[0].unbraced)
        else:
            raise mark.error("this mark is not read")
    return node


def marked_group(factors: Factors, factor: Node) -> Node:
    resolver, base = factors.resolver, factor.base
    marks = sorted(factor.marks, key=lambda mark: mark.kind == "^")
    if not is_norm(base):
        if base.text == "[]" and [mark.kind for mark in marks] == ["_", "^"] and "=" not in marks[0].spelling:
            return _difference(resolver, factor, base.parts[0], [mark.parts[0] for mark in marks])
        is_fenced = base.text in ("[]", "\\{\\}") and marks and written(base.parts[0])
        return with_marks(factors, resolver.resolve(base.parts[0] if is_fenced else base), marks)
    content = resolver.resolve(base.parts[0] if base.text == "‖‖" else base.parts[0].parts[0])
    which = marks.pop(0) if marks and marks[0].kind in ("_", "decoration") else None
    return with_marks(factors, _norm(resolver, factor, content, which), marks)


def _difference(resolver: Resolver, place: Node, body: Node, ends: Sequence[Node]) -> Node:
    """``[F(x)]_a^b``, where x is the one variable of integration in it."""
    found = {
        each.stem: each
        for _, each, _ in symbols_in(body)
        if not each.indices and resolver.usage.has(Use.CONTINUOUS, each.stem)
    }
    taken = {stem for end in ends for stem in stems_in(end)}
    if len(names := found.keys() - taken) != 1:
        raise place.error("it is not clear which variable takes these two values")
    variable = resolver.symbol(place, found[min(names)])
    limits = resolver.all(ends)
    with resolver.binding(names, body):
        return Ranging(place, "difference", [variable], resolver.resolve(body), limits=limits)


def is_norm(node: Node) -> bool:
    return node.kind == "group" and (node.text == "‖‖" or node.text == node.parts[0].text == "||")


def _norm(resolver: Resolver, place: Node, content: Node, mark: Node | None) -> Node:
    """The text of its node is "" if it is not marked, a known mark, or "by" for a second part."""
    if mark is None:
        return place.turned("norm", "", [content])
    script = mark.parts[0].unbraced if mark.parts else mark
    if which := _NORMS.get(as_name(text_of(script)).removeprefix("ell")):
        return place.turned("norm", which, [content])
    found = written(script)
    is_space = found is not None and (found.upper or any(text_of(mark) != "^{-1}" for mark in found.rest))
    if found and not found.is_word and not is_space:
        return place.turned("norm", "by", [content, resolver.resolve(script)])
    if is_space or (not found and any(symbols_in(script))):
        return place.turned("norm", "by", [content, resolver.lump(script)])
    is_starred = as_name(text_of(script)) == "star"
    return place.turned("norm", "_{*}" if is_starred else f"_{{{text_of(script)}}}", [content])


def _raised(factors: Factors, place: Node, node: Node, script: Node) -> Node:
    resolver, text, held = factors.resolver, text_of(script), enclosed(script)
    if is_transpose(script) or (text == "T" and _is_transposed(factors, node)):
        return place.turned("transposed", "", [node])
    if script.kind == "signed" and (is_transpose(script.parts[1]) or (text == "-T" and node.text.isupper())):
        minus_one = script.turned("signed", "", [script.parts[0], script.turned("number", "1")])
        return place.turned("transposed", "", [place.turned("power", "", [node, minus_one])])
    if as_name(text) in ("c", "C", "complement") and _is_set(resolver, node):
        return place.turned("complement", "", [node])
    if script.kind in ("unread", "unknown", "prose") and not any(symbols_in(script)):
        return Like(resolver.opaque(place, f"(#1)^{{{text}}}", [node]), node)
    is_label = held is not None and held.kind != "sum" and node.kind not in ("constant", "number")
    if is_label or script.kind in ("unread", "unknown", "prose", "list"):
        raise script.error("this superscript is not read")
    return place.turned("power", "", [node, resolver.resolve(script)])


def _has_vectors(resolver: Resolver, node: Node) -> bool:
    """Whether a value is built from symbols that are declared vectors or matrices, with no function."""
    symbols = [each for each in node.walk() if isinstance(each, Symbol)]
    is_shaped = any(sort.shape for each in symbols for sort in resolver.usage.sorts(each.form.stem))
    return is_shaped and not any(each.form.arity for each in symbols)


def _is_set(resolver: Resolver, node: Node) -> bool:
    if isinstance(node, Symbol):
        key, usage = node.form.key, resolver.usage
        return (
            usage.is_event(*key)
            or usage.is_set(*key)
            or (node.text[0].isupper() and not usage.is_number("c"))
        )
    return node.kind in ("comparison", "sets", "logic") or node.text in ("bigcup", "bigcap")


def _is_transposed(factors: Factors, node: Node) -> bool:
    """An italic T is an exponent only where T is a number, and the base looks like one."""
    if not factors.resolver.usage.is_number("T"):
        return node.kind not in ("number", "constant", "fraction")
    if isinstance(node, Symbol):
        letter = letter_of(node.text)
        is_vector = letter in _VECTOR_LETTERS and factors.peek() is not None
        return is_vector or "_bf" in node.text or letter.isupper() or node.is_gradient
    has_numeral = node.kind != "sum" or any(part.kind in ("number", "fraction") for part in node.parts)
    return factors.peek() is not None and (node.kind in ("multiplied", "like") or not has_numeral)


def _entry(resolver: Resolver, place: Node, node: Node, script: Node) -> Node:
    """A subscript on a bracket is an unknown function of both, unless it may bind what the bracket holds."""
    if script.kind in ("chain", "unread"):
        raise script.error("this subscript is not read")
    is_pair = script.kind == "product" and all(map(written, script.parts))
    indices = resolver.all(script.parts if is_pair else script.items)
    if node.kind == "pairing" and as_name(text_of(script)) in ("2", "F"):
        return node
    entry = resolver.opaque(place, f"(#1)_{{{holes(len(indices), 2)}}}", [node, *indices])
    return Like(entry, "number")
