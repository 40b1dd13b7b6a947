"""Relations, events, and lists of statements."""

from collections.abc import Sequence

from .....theory.notation.elaboration.applications import enclosed
from .....theory.notation.syntax.nodes import Node, across, spanning
from .....theory.terms.tree import COMPARISONS
from ..names import NUMBER_SETS, stems_in
from ..spelling import Written, written
from ..trees import text_of
from .bindings import binding_of, ranging
from .nodes import STATEMENTS, holes
from .resolver import Resolver, rule

_READ = COMPARISONS | {"preceq", "succeq", "prec", "succ", "lesssim", "gtrsim", "asymp", "perp"}


def is_event(resolver: Resolver, node: Node) -> bool:
    """Whether a node is plainly true or false, or a set of outcomes."""
    node = enclosed(node) or node.unbraced
    if found := written(node):
        return resolver.usage.is_event(*found.key)
    if node.kind in ("sets", "list"):
        return any(is_event(resolver, part) for part in node.parts[::2])
    if node.text in ("bigcup", "bigcap") or (
        node.kind == "scripted" and text_of(node)[-3:].strip("^{}") == "c"
    ):
        return is_event(resolver, node.parts[node.kind == "operator"])
    return node.kind in STATEMENTS


def event(resolver: Resolver, node: Node) -> Node:
    """A statement, in which a comma or an intersection is "and"."""
    inner = enclosed(node) or node.unbraced
    if inner.kind == "sets" and len({sign.text for sign in inner.parts[1::2]}) == 1:
        parts = [part if k % 2 else event(resolver, part) for k, part in enumerate(inner.parts)]
        return inner.turned("event", "", [inner.turned("sets", "", parts)])
    if inner.kind == "accent" and inner.text == "bar" and is_event(resolver, inner.parts[0]):
        return inner.turned("complement", "", [event(resolver, inner.parts[0])])
    resolved = resolver.lump(inner) if inner.kind == "sets" else resolver.resolve(inner)
    resolver.origins.setdefault(found := inner.turned("event", "", [resolved]), node)
    return found


@rule("predicate")
def _predicate(resolver: Resolver, node: Node) -> Node:
    if node.text != "surely":
        raise node.error("this statement is not read")
    return resolver.resolve(node.parts[0])


@rule("chain")
def _chain(resolver: Resolver, node: Node) -> Node:
    parts = node.parts
    return _conjunction([comparison(resolver, *parts[i : i + 3]) for i in range(0, len(parts) - 1, 2)])


def _conjunction(statements: Sequence[Node]) -> Node:
    parts = [each for statement in statements for each in (statement, statement.turned("and", "and"))]
    return spanning("logic", parts[:-1]) if len(statements) > 1 else statements[0]


def comparison(resolver: Resolver, left: Node, sign: Node, right: Node) -> Node:
    """A relation with no exact meaning, such as an approximate equality, is an unknown test of its sides."""
    relation = "eq" if sign.text == "define" else sign.text
    place = across(left, right) if left.line is right.line and left.start < right.start else left
    if relation in ("in", "notin"):
        if len(members := (enclosed(left) or left).items) == 1:
            return place.turned("comparison", relation, [resolver.resolve(left), sign, _set(resolver, right)])
        test = resolver.opaque(
            place,
            f"({holes(len(members))}) \\in #{len(members) + 1}",
            [*resolver.all(members), resolver.lump(right)],
        )
        return test if relation == "in" else place.turned("not", "", [sign, test])
    events = [is_event(resolver, side) for side in (left, right)]
    is_named = [written(side) is not None for side in (left, right)]
    if relation in ("eq", "subset", "supset") and any(events) and all(map(max, events, is_named)):
        return place.turned(
            "comparison", f"{relation} of events", [event(resolver, left), sign, event(resolver, right)]
        )
    if relation in ("subset", "supset") and all(is_named):
        return place.turned("comparison", relation, [_set(resolver, left), sign, _set(resolver, right)])
    sides = resolver.resolve(left), sign.turned("relation", relation), resolver.resolve(right)
    if relation in _READ:
        return place.turned("comparison", relation, sides)
    if relation not in ("approx", "ll", "gg", "subset", "supset"):
        raise sign.error("this relation is not read")
    resolver.doubt()
    return place.turned(
        "comparison",
        "unknown",
        (sides[0], resolver.opaque(place, f"#1 \\{relation} #2", sides[::2]), sides[2]),
    )


def _set(resolver: Resolver, node: Node) -> Node:
    """A set as the strict reader takes it, with what it holds resolved."""
    node = node.unbraced if node.unbraced.kind != "list" else node
    found = written(node)
    if found and found.stem.startswith(tuple(NUMBER_SETS)):
        return _half_line(resolver, node, found) or node
    if node.kind == "sets":
        return node.turned("sets", "", [p if k % 2 else _set(resolver, p) for k, p in enumerate(node.parts)])
    if node.kind == "group" and node.parts[0].kind != "given" and node.text not in ("||", "‖‖", "⟨⟩"):
        content = node.parts[0]
        parts = content.parts if content.kind == "list" else [content]
        items = [part if part.kind in ("dots", "comma") else resolver.resolve(part) for part in parts]
        return node.turned("group", node.text, [content.turned("list", "", items)] if items[1:] else items)
    return resolver.resolve(node) if found and not found.rest else resolver.lump(node)


def _half_line(resolver: Resolver, node: Node, found: Written) -> Node | None:
    """The natural numbers or the positive reals, which hold 0 unless a mark leaves it out."""
    letter, tags = found.letter, {*found.stem.split("_")[2:]}
    is_from_zero = [index.text for index in found.indices] == ["0"]
    if (
        found.rest
        or (found.indices and not is_from_zero)
        or not (letter == "N" or tags & {"plus", "plusplus"})
    ):
        return None
    is_open = bool(tags & {"star", "plusplus"}) or (letter == "N" and "plus" in tags)
    resolver.doubt(resolver.bound and not (is_open or is_from_zero))
    start, comma = node.turned("number", "1" if is_open and letter != "R" else "0"), node.turned("comma", ",")
    end = node.turned("constant", "oo") if letter == "R" else node.turned("dots")
    brackets = "\\{\\}" if letter != "R" else "()" if is_open else "[)"
    return node.turned("group", brackets, [node.turned("list", "", [start, comma, end])])


@rule("list")
def _list(resolver: Resolver, node: Node) -> Node:
    r"""Several statements, as in ``a, b > 0``, or one for each index, as in ``a_i > 0, i = 1, \dots, n``."""
    first, *others = node.items
    if first.kind in STATEMENTS and _is_quantifier(resolver, first, others):
        script = spanning("list", node.parts[2:]) if len(others) > 1 else others[0]
        return ranging(resolver, node, "forall", binding_of(resolver, script, first), first)
    statements: list[Node] = []
    waiting: list[Node] = []
    for item in node.items:
        if item.kind == "chain" and all(not is_event(resolver, each) for each in waiting):
            statements += [*(item.turned("chain", "", (each, *item.parts[1:])) for each in waiting), item]
            waiting = []
        elif is_event(resolver, item) and not waiting:
            statements.append(item)
        else:
            waiting.append(item)
    is_loose = any(part.kind == "dots" or part.text in ("if", "gap") for part in node.parts)
    if waiting or is_loose:
        raise node.error("this list is not read")
    return _conjunction(resolver.all(statements))


def _is_quantifier(resolver: Resolver, body: Node, others: Sequence[Node]) -> bool:
    first = enclosed(others[0]) or others[0]
    subject = written(first.parts[2 if len(first.parts) == 5 else 0]) if first.kind == "chain" else None
    if not (subject and subject.is_plain and resolver.usage.is_integer(subject.stem)):
        return False
    is_run = first.parts[1].text != "eq" or any(item.kind == "dots" for item in others)
    return is_run and subject.stem in stems_in(body) - resolver.bound
