"""Sums, brackets, relations and lists."""

from collections.abc import Sequence

from .....theory.notation.elaboration.applications import enclosed, refusal
from .....theory.notation.syntax.nodes import Node, across, spanning
from ..names import NUMBER_SETS, written
from ..trees import text_of
from .operators import binding_of, ranging, stems_in, with_whole_bodies
from .resolver import Resolver, rule

_STATEMENTS = ("chain", "logic", "quantified", "not")


@rule("unknown", "unread", "dots", "maps", "given")
def _refuse(_: Resolver, node: Node) -> Node:
    raise refusal(node)


@rule("sum")
def _sum(resolver: Resolver, node: Node) -> Node:
    parts = with_whole_bodies(resolver, node.parts)
    if any(sign.text == "±" for sign in parts[1::2]):
        raise node.error("a double sign makes two claims")
    if any(
        term.text == "{}" and term.unbraced.kind in ("sum", "signed") and sign.text == "-"
        for sign, term in zip(parts[1::2], parts[2::2], strict=True)
    ):
        resolver.is_ambiguous = True  # the page shows no brackets
    return (
        resolver.with_parts(node.turned("sum", "", parts)) if len(parts) > 1 else resolver.resolve(parts[0])
    )


@rule("group")
def _group(resolver: Resolver, node: Node) -> Node:
    content = node.parts[0]
    if node.text == "‖‖" or (node.text == "||" and content.kind == "group" and content.text == "||"):
        return resolver.resolve(node.turned("scripted", "", [node]))
    if node.text == "||":
        return node.turned("size", "", [resolver.resolve(content)])
    if node.text in ("⌊⌋", "⌈⌉"):
        return node.turned(
            "elementary", "floor" if node.text == "⌊⌋" else "ceil", [resolver.resolve(content)]
        )
    if node.text == "⟨⟩" and content.kind in ("list", "given") and len(content.parts) == 3:
        return node.turned("pairing", "", [resolver.resolve(part) for part in content.parts[::2]])
    if node.text == "⟨⟩" or (
        content.kind == "list" and not all(item.kind in _STATEMENTS for item in content.items)
    ):
        raise node.error("a tuple or a set is not read as a value")
    return resolver.resolve(content)


@rule("sets")
def _sets(resolver: Resolver, node: Node) -> Node:
    signs = {sign.text for sign in node.parts[1::2]}
    if signs in ({"min"}, {"max"}):
        resolver.is_ambiguous = resolver.is_ambiguous or any(part.kind == "sum" for part in node.parts)
        return node.turned("elementary", signs.pop(), [resolver.resolve(part) for part in node.parts[::2]])
    if len(signs) > 1:
        raise node.error("these signs need brackets among them")
    return resolver.with_parts(node)


@rule("predicate")
def _predicate(resolver: Resolver, node: Node) -> Node:
    if node.text != "surely":
        raise node.error("this statement is not read")
    return resolver.resolve(node.parts[0])


@rule("chain")
def _chain(resolver: Resolver, node: Node) -> Node:
    parts = node.parts
    links = [comparison(resolver, *parts[i : i + 3]) for i in range(0, len(parts) - 1, 2)]
    return _conjunction(links)


def _conjunction(statements: Sequence[Node]) -> Node:
    parts = [each for statement in statements for each in (statement, statement.turned("and", "and"))]
    return spanning("logic", parts[:-1]) if len(statements) > 1 else statements[0]


def comparison(resolver: Resolver, left: Node, sign: Node, right: Node) -> Node:
    relation, place = "eq" if sign.text == "define" else sign.text, across(left, right)
    if relation in ("in", "notin"):
        members = (enclosed(left) or left).items
        if len(members) > 1:
            holes = ", ".join(f"#{k + 1}" for k in range(len(members)))
            parts = [*map(resolver.resolve, members), resolver.lump(right)]
            return resolver.opaque(place, f"({holes}) {text_of(sign)} #{len(parts)}", parts)
        return place.turned("comparison", relation, [resolver.resolve(left), sign, set_of(resolver, right)])
    return place.turned(
        "comparison",
        relation,
        [resolver.resolve(left), sign.turned("relation", relation), resolver.resolve(right)],
    )


def set_of(resolver: Resolver, node: Node) -> Node:
    """A set as the strict reader takes it, with what it holds resolved."""
    node = node.unbraced if node.unbraced.kind != "list" else node
    if (symbol := written(node)) and symbol.stem.startswith(tuple(NUMBER_SETS)):
        return node
    if node.kind == "sets":
        return node.turned(
            "sets", "", [part if k % 2 else set_of(resolver, part) for k, part in enumerate(node.parts)]
        )
    if node.kind == "group" and node.parts[0].kind != "given" and node.text not in ("||", "‖‖", "⟨⟩"):
        content = node.parts[0]
        parts = content.parts if content.kind == "list" else [content]
        items = [part if part.kind in ("dots", "comma") else resolver.resolve(part) for part in parts]
        return node.turned(
            "group", node.text, [content.turned("list", "", items) if len(items) > 1 else items[0]]
        )
    return resolver.resolve(node) if symbol and not symbol.rest else resolver.lump(node)


@rule("list")
def _list(resolver: Resolver, node: Node) -> Node:
    r"""Statements, as in ``a, b > 0``, or one for each value of an index, as in ``a_i \le 1, i = 1, \dots, n``."""
    first, *others = node.items
    if first.kind in _STATEMENTS and _is_quantifier(resolver, first, others):
        script = spanning("list", node.parts[2:]) if len(others) > 1 else others[0]
        return ranging(resolver, node, "forall", binding_of(resolver, script, first), first)
    statements, waiting = [], []
    for item in node.items:
        if item.kind == "dots" or (waiting and item.kind != "chain" and not written(item)):
            raise item.error("this list is not read")
        if item.kind == "chain":
            statements += [item.turned("chain", "", (each, *item.parts[1:])) for each in waiting] + [item]
            waiting = []
        elif item.kind in _STATEMENTS or all(each.kind != "chain" for each in node.items):
            statements.append(item)
        else:
            waiting.append(item)
    if waiting or any(sign.text in ("if", "gap") for sign in node.parts[1::2]):
        raise node.error("this list is not read")
    return _conjunction([resolver.resolve(each) for each in statements])


def _is_quantifier(resolver: Resolver, body: Node, others: Sequence[Node]) -> bool:
    first = enclosed(others[0]) or others[0]
    if first.kind != "chain":
        return False
    subject = written(first.parts[2 if len(first.parts) == 5 else 0])
    is_run = first.parts[1].text != "eq" or any(item.kind == "dots" for item in others)
    if not (subject and subject.is_plain and is_run and resolver.usage.is_integer(subject.stem)):
        return False
    return subject.stem in stems_in(body) - resolver.bound
