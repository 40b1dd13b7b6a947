"""Sums, brackets, and the tuples, sets and arrays that are known only by what they hold."""

from collections.abc import Sequence

from .....theory.notation.elaboration.applications import enclosed, refusal
from .....theory.notation.syntax.nodes import Node
from ..names import stems_in
from ..spelling import written
from ..trees import text_of
from .bindings import Binding, binding_of, ranging, variable_of
from .factors import may_be_infix
from .marks import is_norm
from .nodes import STATEMENTS, Like, holes
from .operators import with_whole_bodies
from .resolver import Resolver, rule
from .statements import event, is_event


@rule("unknown", "unread", "dots", "maps", "given")
def _refuse(_: Resolver, node: Node) -> Node:
    raise refusal(node)


@rule("sum")
def _sum(resolver: Resolver, node: Node) -> Node:
    parts = with_whole_bodies(resolver, node.parts)
    for sign, term in zip(parts[1::2], parts[2::2], strict=True):
        if sign.text == "±":
            raise sign.error("a double sign makes two claims")
        is_hidden = term.text == "{}" and term.unbraced.kind in ("sum", "signed")
        resolver.doubt(is_hidden and sign.text == "-")  # the page shows no brackets
    for term in (each for each in parts[::2] if each.kind == "product"):
        if infix := next((f for f in term.parts[1:] if f.kind != "dots" and may_be_infix(f)), None):
            raise refusal(infix)  # it may bind more loosely than a sum
    if len(parts) == 1:
        return resolver.resolve(parts[0])
    if [part.kind for part in parts].count("dots") == 1 and all(sign.text == "+" for sign in parts[1::2]):
        was_ambiguous, resolved = resolver.is_ambiguous, node.turned("run", "", resolver.all(parts))
        resolver.is_ambiguous = was_ambiguous  # until the pattern fails to show
        return resolved
    return node.turned("sum", "", resolver.all(parts))


@rule("group")
def _group(resolver: Resolver, node: Node) -> Node:
    content = node.parts[0]
    if is_norm(node):
        return resolver.resolve(node.turned("scripted", "", [node]))
    if node.text == "||":
        return node.turned("size", "", [resolver.resolve(content)])
    if node.text in ("⌊⌋", "⌈⌉"):
        return node.turned(
            "elementary", "floor" if node.text == "⌊⌋" else "ceil", [resolver.resolve(content)]
        )
    if node.text == "⟨⟩" and content.kind in ("list", "given") and len(content.parts) == 3:
        return node.turned("pairing", "", resolver.all(content.parts[::2]))
    if node.text == "\\{\\}" and content.kind == "given":
        return _set_builder(resolver, node)
    if node.text == "⟨⟩" or (content.kind == "list" and any(i.kind not in STATEMENTS for i in content.items)):
        return constructed(resolver, node, content.items)
    found = written(content) if node.text in ("[]", "\\{\\}") else None
    is_needless = found is not None and found.is_plain  # so it may be a whole part, or a set
    return constructed(resolver, node, [content]) if is_needless else resolver.resolve(content)


@rule("array")
def _array(resolver: Resolver, node: Node) -> Node:
    is_column = all(sign.kind == "row" for sign in node.parts[1::2])
    return Like(constructed(resolver, node, node.parts[::2]), "vector" if is_column else "matrix")


def constructed(resolver: Resolver, node: Node, members: Sequence[Node]) -> Node:
    """An unknown function of what a node lists."""
    if any(each.kind == "dots" for member in members for each in member.walk()):
        raise node.error("dots leave the members to be guessed")
    gaps = {member.start: (member.end, f"#{k}") for k, member in enumerate(members, 1)}
    return resolver.opaque(node, text_of(node, gaps), resolver.all(members))


def _set_builder(resolver: Resolver, node: Node) -> Node:
    r"""``\{x \in S : f(x) \le 0\}`` or ``\{f(x) : x \in S\}``, as an unknown function of what it binds."""
    subject, _, test, *rest = node.parts[0].parts
    first = subject.parts[0] if subject.kind == "chain" else subject
    members = (enclosed(first) or first).items
    is_image = not all((found := variable_of(each)) and found.name in stems_in(test) for each in members)
    binding = (
        binding_of(resolver, test, subject)
        if is_image
        else binding_of(resolver, subject, test)
        if subject is not first
        else Binding(list(members), [])
    )
    if rest or (is_image and not {*binding.names} <= stems_in(subject)):
        raise node.error("this set is not read")
    if not is_image:
        return resolver.opaque(node, "#1", [ranging(resolver, node, "set", binding, test)])
    free = Binding(binding.variables, [])
    parts = [ranging(resolver, node, "function", free, each) for each in (subject, *binding.conditions)]
    return resolver.opaque(node, rf"\{{#1 : {holes(len(parts) - 1, 2)}\}}", parts)


@rule("sets")
def _sets(resolver: Resolver, node: Node) -> Node:
    signs, operands = {sign.text for sign in node.parts[1::2]}, node.parts[::2]
    if signs in ({"min"}, {"max"}):
        resolver.doubt(any(part.kind == "sum" for part in operands))
        return node.turned("elementary", signs.pop(), resolver.all(operands))
    if any(is_event(resolver, part) for part in operands):
        return event(resolver, node)
    members = [
        constructed(resolver, part, part.parts[0].items) if _is_listed(part) else resolver.resolve(part)
        for part in operands
    ]
    gaps = {part.start: (part.end, f"#{k}") for k, part in enumerate(operands, 1)}
    return resolver.opaque(node, text_of(node, gaps), members)


def _is_listed(node: Node) -> bool:
    return node.text == "\\{\\}" and node.parts[0].kind != "given"
