r"""Which names the text under a big operator, or after a quantifier, binds; and where a name occurs."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field

from ..functions import CONSTANTS, FUNCTION_NAMES
from ..names import family, name_of, spelled, spelling_of
from ..scope import Scope
from ..syntax.nodes import Node, across, spanning
from ..tex.symbols import GREEK
from .applications import enclosed, refusal
from .built_in import ALWAYS, WHEN_CALLED
from .reader import Reader


@dataclass
class Binding:
    """The bound names, in order, and the conditions on them."""

    names: dict[str, Node] = field(default_factory=dict)
    conditions: list[Node] = field(default_factory=list)
    starts: dict[str, Node] = field(default_factory=dict)
    """The 1 of ``i = 1``, for an operator that has an upper limit."""
    members: set[str] = field(default_factory=set)
    """The names whose set is written."""

    def add(self, reader: Reader, node: Node) -> str:
        name = _plain_name(node) or ""
        name = name if name in reader.bound else next(iter(reader.scope.matches(name)), name)
        self.names.setdefault(name, node)
        return name

    def is_new(self, reader: Reader, node: Node) -> bool:
        """Whether a node is a name that has no meaning yet."""
        name = _plain_name(node)
        known = (self.names, reader.bound, CONSTANTS, ALWAYS)
        return (
            bool(name) and not any(name in names for names in known) and not reader.scope.matches(name or "")
        )


def occurs(name: str, node: Node, declared: Container[str]) -> bool:
    """Whether a name is free in a tree. The letters of a declared name, as in ``x_t``, are not names."""
    if node.kind == "word" and len(node.text) > 1 and node.text != name:
        is_word = node.text in declared or node.text in WHEN_CALLED or node.text.lower() in FUNCTION_NAMES
        return len(name) == 1 and name in node.text and not is_word and family(node.text) not in GREEK
    if node.kind in ("word", "name", "variable") and node.text == name:
        return True
    if node.kind in ("scripted", "accent") and (found := spelling_of(node)):
        whole = spelled(found.letter.text, found.marks)
        stem = spelled(found.letter.text, [mark for mark in found.marks if mark.kind != "_"])
        is_term = (
            isinstance(declared, Scope) and stem in declared.kinds and declared.sort(stem).name == "sequence"
        )
        if name in (whole, stem) and not (is_term and whole != stem):
            return True
        if whole in declared or stem in declared or stem != found.letter.text:
            marks = found.rest if whole in declared else found.marks + found.rest
            return any(occurs(name, mark, declared) for mark in marks)
    if name == _first_bound(node):
        return (
            node.kind == "operator"
            and (upper := node.parts[0].script("^")) is not None
            and occurs(name, upper, declared)
        )
    return any(occurs(name, part, declared) for part in node.parts)


def _first_bound(node: Node) -> str | None:
    """The name that a big operator, an integral or a call of sum plainly binds."""
    if node.kind == "integral":
        return name_of(node.parts[2].parts[-1])
    if (
        node.kind == "product"
        and node.parts[-2].text in ("sum", "prod")
        and (held := enclosed(node.parts[-1]))
    ):
        return name_of((enclosed(held.items[1]) or held.items[1]).items[0]) if held.kind == "list" else None
    script = node.parts[0].script("_") if node.kind == "operator" else None
    if script is None:
        return None
    first = script.unbraced.items[0]
    return name_of(first.parts[2 if len(first.parts) > 3 else 0] if first.kind == "chain" else first)


def _clauses(node: Node, standing: str = "first") -> list[tuple[Node, str]]:
    """The items, each with its standing: "first", "later", or after "such that" a "condition"."""
    node = node.unbraced
    if node.kind == "given":
        return [
            *_clauses(node.parts[0], standing),
            *(each for part in node.parts[2::2] for each in _clauses(part, "condition")),
        ]
    if node.kind == "list" or (node.kind == "logic" and all(sign.kind == "and" for sign in node.parts[1::2])):
        later = [
            "first" if sign.text == "forall" else "later" if standing == "first" else standing
            for sign in node.parts[1::2]
        ]
        return [
            each
            for part, own in zip(node.parts[::2], [standing, *later], strict=True)
            for each in _clauses(part, own)
        ]
    return _clauses(node.parts[0], standing) if node.text == "()" else [(node, standing)]


def _with_ranges(clauses: list[tuple[Node, str]]) -> Iterator[tuple[Node, str]]:
    """``i = 1, ..., n`` as one clause about a range, and ``integers k >= 1`` as two."""
    pending = clauses[::-1]
    while pending:
        node, standing = pending.pop()
        first = node.parts[0] if node.kind == "chain" else node
        if (
            first.kind == "product"
            and len(first.parts) == 2
            and first.parts[0].text.removesuffix("s") in ("integer", "real")
        ):
            word, name = first.parts
            yield _member(name, word.turned("word", word.text.removesuffix("s") + "s")), standing
            if first is node:
                continue
            node = node.turned("chain", "", (name, *node.parts[1:]))
        if node.kind == "chain" and len(node.parts) == 3 and node.parts[1].text == "eq":
            ahead = [each.kind for each, _ in pending[:-5:-1]]
            items = [node.parts[2]]
            if "dots" in ahead and "chain" not in ahead[: (dots := ahead.index("dots"))]:
                count = dots + 1 + (ahead[dots + 1 : dots + 2] not in ([], ["chain"]))
                items += [pending.pop()[0] for _ in range(count)]
            if any(part.kind == "dots" for item in items for part in item.walk()):
                node = _member(node.parts[0], across(*items).turned("group", "\\{\\}", [list_of(items)]))
        yield node, standing


def clauses_of(node: Node) -> list[tuple[Node, str]]:
    """What stands under a big operator or after a quantifier, clause by clause, each with its standing."""
    return list(_with_ranges(_clauses(node)))


def _member(name: Node, where: Node) -> Node:
    return across(name, where).turned("chain", "", (name, where.turned("relation", "in"), where))


def list_of(items: Sequence[Node]) -> Node:
    parts = [each for item in items for each in (item, item.turned("comma", ","))]
    return spanning("list", parts[:-1]) if len(items) > 1 else items[0]


def _plain_name(node: Node) -> str | None:
    """The name that a node spells, unless it is a term of a sequence."""
    name = name_of(node) if node.base.kind != "word" or node.base.text[0].isalpha() else None
    script = node.script("_")
    return (
        name if name and name[0].isalpha() and (script is None or script.unbraced.kind == "number") else None
    )


def read_binding(reader: Reader, node: Node, body: Node, *, limits: bool = False) -> Binding:
    r"""``x, y``; ``1 \le i < j \le n``; ``i, j \in [n]``; ``\|u\| \le 1``; ``x : f(x) \le 0``; ``i = 1``."""
    binding, clauses = Binding(), clauses_of(node)
    waiting: list[Node] = []  # the names before a comma, which share the next clause's condition
    for (clause, standing), following in zip(
        clauses, [*(each for each, _ in clauses[1:]), node], strict=True
    ):
        if clause.kind in ("unread", "prose", "unknown", "dots"):
            raise refusal(clause)
        if standing == "condition":
            binding.conditions.append(clause)
            continue
        if _plain_name(clause):
            binding.add(reader, clause)
            waiting.append(clause)
            continue
        subjects = _subjects(reader, binding, clause, body, standing)
        names = [binding.add(reader, subject) for subject in subjects]
        parts = clause.parts if clause.kind == "chain" else []
        shared = waiting if parts and subjects[:1] == [parts[0]] and parts[1].text != "ne" else []
        if limits and len(parts) == 3 and parts[1].text == "eq" and names:
            binding.starts |= {binding.add(reader, each): parts[2] for each in (*shared, parts[0])}
        else:
            binding.conditions += [
                *(clause.turned("chain", "", (each, *parts[1:])) for each in shared),
                clause,
            ]
            if len(parts) == 3 and parts[1].text == "in":
                binding.members |= {
                    binding.add(reader, each) for each in (*shared, parts[0]) if _plain_name(each)
                }
        waiting = []
        is_open = (
            len(parts) == 3 and subjects == [parts[2]] and following is not node and following.kind == "chain"
        )
        if (
            is_open
            and following.parts[1].text[0] == parts[1].text[0] == "l"
            and binding.is_new(reader, following.parts[0])
        ):
            binding.conditions.append(
                clause.turned("chain", "", (*parts[:2], following.parts[0]))
            )  # 1 <= i, j <= n
            waiting = subjects
    if not binding.names:
        raise node.error("it is not clear which variable this binds", "x : ...")
    return binding


def _subjects(reader: Reader, binding: Binding, clause: Node, body: Node, standing: str) -> list[Node]:
    """What a clause binds: its new names, or else the declared one that it is plainly about."""
    sides = clause.parts[::2] if clause.kind == "chain" else [clause]
    is_bound = len(sides) == 2 and clause.parts[1].text not in ("in", "eq", "sim", "notin")
    named = [side for side in (sides[1:-1] if len(sides) > 2 else sides[: 1 + is_bound]) if _plain_name(side)]
    named = [side for side in named if _plain_name(side) not in CONSTANTS or side is sides[0]]
    names = [_plain_name(side) for side in named]
    if any(_plain_name(side) in binding.names for side in sides) or len(named) > 1:
        new = [side for side in named if binding.is_new(reader, side)]
        if len(new) == 2 == len(sides) and not (
            _are_neighbours(names) and occurs(names[1] or "", body, reader.scope)
        ):
            new = new[:1]
        if new or not binding.names.keys().isdisjoint(map(_plain_name, sides)):
            return [
                side
                for side in new
                if len(sides) > 2
                or side is sides[0]
                or occurs(_plain_name(side) or "", body, reader.scope)
                or not binding.names
            ]
    ends_in_known = (
        named and sides[0] is not named[0] and len(sides) == 2 and not binding.is_new(reader, named[0])
    )
    if ends_in_known and (inside := _inside(reader, binding, sides[0])):
        named = inside
    if not named and not binding.names:
        return _inside(reader, binding, sides[len(sides) == 3])
    if not named or (
        standing == "later" and clause.parts[1].text != "in" and not binding.is_new(reader, named[0])
    ):
        if standing == "first":
            return _inside(reader, binding, sides[0])
        mentions = [
            each for each in clause.walk() if each.text in binding.names and each.kind in ("word", "name")
        ]
        if sides[0].base.text in ("||", "‖‖") and mentions and "_" not in sides[0].base.spelling:
            return []
        raise clause.error("this may be a further claim or a condition; write 'such that' before a condition")
    if len(named) == 1 or not all(_are_neighbours(names[i : i + 2]) for i in range(len(names) - 1)):
        if len(sides) > 2 and len(named) > 1:
            raise clause.error("it is not clear which of these variables this binds", "x : ...")
        return named[:1]
    if len(sides) == 2 and names[1] not in reader.bound:
        raise clause.error(
            "it is not clear whether this binds one variable or both", f"{names[0]}, {names[1]} : ..."
        )
    return named[: 1 if len(sides) == 2 else None]


def _are_neighbours(names: Sequence[str | None]) -> bool:
    """Whether two names are like x and y, or x and x', and so stand on one footing."""
    first, second = (name or "" for name in names)
    return first[:1] == second[:1] if len(first) + len(second) > 2 else abs(ord(first) - ord(second)) == 1


def _inside(reader: Reader, binding: Binding, side: Node) -> list[Node]:
    r"""The u of ``\|u\| \le 1``: the first new letter, or else the only letter between the bars."""
    content = side.base.parts[0] if side.base.kind == "group" else side
    letters = [
        each
        for each in content.walk()
        if each.kind in ("name", "accent") or (each.kind == "word" and len(each.text) == 1)
    ]
    new = [each for each in letters if binding.is_new(reader, each)]
    inner = content.parts[0] if content.text == "||" else content
    return new[:1] or ([inner] if _plain_name(inner) and inner is not side else [])
