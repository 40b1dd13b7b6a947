"""What each occurrence in one formula shows of its symbol."""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from ....theory.notation.elaboration.applications import enclosed
from ....theory.notation.syntax.nodes import Node
from .names import flat_factors, held_by, mean_of, symbols_in
from .spelling import Written, is_transpose, written

INTEGER_LETTERS = frozenset([*"ijklmnstKMNT", "ell", "tau"])
Key = tuple[str, bool]
"""A stem, and whether it has indices."""


class Use(Enum):
    CALLED = auto()
    """Before a bracket that a product would not need."""
    OPERAND = auto()
    """In arithmetic, with no bracket after it."""
    PASSED = auto()
    """As a whole argument of a function, or as what an operator binds."""
    OBJECT = auto()
    """Both passed and called, or passed and a set, in one formula."""
    TIMED = auto()
    """Called at an integer, as a process is in ``r(t)``."""
    INDEXED = auto()
    """With an index that is no numeral."""
    RAISED_INDEX = auto()
    """With a superscript that cannot be an exponent."""
    COUNTER = auto()
    """As the index or the limit of a sum, or shifted by 1 in a subscript."""
    CONTINUOUS = auto()
    """As the variable of an integral, or in an interval."""
    DEFINED = auto()
    """As the whole left side of an equation."""
    RESTRICTED = auto()
    """In a set, or compared with 1, as no known constant would be."""
    COMPLEX = auto()
    SET = auto()
    EVENT = auto()
    DIFFERENTIATED = auto()
    DRAWN = auto()
    r"""Before ``\sim``, alone under an expectation, in its subscript, or after its bar."""
    OUTSIDE = auto()
    """Outside the expectations of a formula that has some, and no conditional one."""


Vote = tuple[Use, Key]


class Evidence(NamedTuple):
    votes: tuple[Vote, ...]
    indices: tuple[tuple[str, int, str], ...]
    """A stem, the position of an index that is no numeral, and the first stem in that."""
    limits: tuple[tuple[str, Node, Node], ...]
    """The index of a sum, and its two limits."""
    averaged: tuple[frozenset[Key], ...]
    """The symbols under each expectation or probability."""


@lru_cache(maxsize=1 << 14)
def evidence_of(tree: Node) -> Evidence:
    symbols = [symbol for _, symbol, _ in symbols_in(tree)]
    indices = [
        (symbol.stem, position, first[1].stem)
        for symbol in symbols
        for position, index in enumerate(symbol.indices)
        if (first := next(symbols_in(index), None))
    ]
    votes: list[Vote] = [(Use.INDEXED, (stem, True)) for stem, _, _ in indices]
    shifts = [index.parts for symbol in symbols for index in symbol.indices if index.kind == "sum"]
    votes += [
        (Use.COUNTER, (parts[0].text, False))
        for parts in shifts
        if parts[0].text in ("s", "t") and parts[2].text == "1"
    ]
    policies = [each for each in symbols if each.stem != "e" and each.exponent and each.exponent.text == "pi"]
    indices += [(each.stem, len(each.indices), "pi") for each in policies]
    votes += [(Use.PASSED, ("pi", False))] * bool(policies)
    limits: list[tuple[str, Node, Node]] = []
    means: list[tuple[Node, Sequence[Node]]] = []
    pending = [tree]
    while pending:
        node = pending.pop()
        parts = flat_factors(node) if node.kind == "product" else node.parts
        votes += _in_product(parts, means) if node.kind == "product" else _in_phrase(node)
        limits += _limits(node) if node.kind == "operator" else ()
        pending += parts
    passed = {key for use, key in votes if use is Use.PASSED}
    votes += {(Use.OBJECT, key) for use, key in votes if use in (Use.CALLED, Use.SET) and key in passed}
    averaged = [frozenset(each.key for part in body for _, each, _ in symbols_in(part)) for _, body in means]
    return Evidence((*votes, *_outside(tree, means)), tuple(indices), tuple(limits), tuple(averaged))


def call_evidence(held: Node, bracket: Node) -> int:
    """2 if a product would not have this bracket, 1 if it would hardly need it, and else 0."""
    if held.kind in ("list", "given"):
        return 2
    if written(held) or held.kind == "number":
        return 1 if bracket.marks and (held.marks or held.kind == "number") else 2
    loose = ("operator", "integral", "function", "fraction")
    is_monomial = held.kind == "product" and all(each.base.kind not in loose for each in held.parts)
    return int(is_monomial and not bracket.marks)


def _bare(nodes: Iterable[Node]) -> list[Written]:
    return [found for node in nodes if (found := written(node.unbraced))]


def _votes(use: Use, nodes: Iterable[Node]) -> list[Vote]:
    return [(use, symbol.key) for symbol in _bare(nodes)]


def _raised(symbols: Iterable[Written]) -> Iterator[Vote]:
    for symbol in symbols:
        script = symbol.exponent
        letters = [each.stem for _, each, _ in symbols_in(script)] if script else []
        if script and letters and letters != ["T"] and not is_transpose(script) and script.kind != "signed":
            yield Use.RAISED_INDEX, (symbol.stem, True)


def _last_factors(node: Node) -> Iterator[Node]:
    """Of each term: that which is a vector, if the node is one."""
    node = enclosed(node) or node.unbraced
    if node.kind in ("sum", "list"):
        for part in node.parts[::2]:
            yield from _last_factors(part)
    elif node.kind in ("product", "signed", "operator"):
        yield from _last_factors(node.parts[-1])
    else:
        yield node


def _in_product(factors: Sequence[Node], means: list[tuple[Node, Sequence[Node]]]) -> Iterator[Vote]:
    for i, factor in enumerate(factors):
        symbol, held = written(factor), held_by(factors, i)
        if (kind := mean_of(factors, i)) and (body := factors[i + 1 : i + 2 if held else None]):
            means.append((factor, body))
            yield from _in_mean(kind, factor, held, body)
        elif symbol and i and factors[i - 1].base.text == "gradient":
            yield from ((Use.DIFFERENTIATED, symbol.key), (Use.CALLED, symbol.key))
            yield from _raised(_bare(held.items if held else ()))
        elif symbol and held and call_evidence(held, factors[i + 1]) == 2:
            arguments = [each for item in held.items for each in _between_bars(item)]
            yield from [(Use.CALLED, symbol.key), *_votes(Use.PASSED, arguments)]
            yield from [(Use.TIMED, symbol.key)] * (held.kind == "word" and held.text in "stT")
            yield from _raised([symbol, *(each for each in _bare(arguments) if each.letter in "uvwxyz")])
        elif (
            symbol
            and not held
            and not (symbol.is_word and factors[i + 1 :] and factors[i + 1].kind != "times")
        ):
            yield Use.OPERAND, symbol.key


def _between_bars(node: Node) -> Sequence[Node]:
    return node.parts[::2] if node.kind == "given" else [node]


def _in_mean(kind: str, head: Node, held: Node | None, body: Sequence[Node]) -> Iterator[Vote]:
    subject, *given = _between_bars(held) if held else [body[0]]
    if kind == "probability":
        yield from _votes(Use.EVENT, subject.parts[::2] if subject.kind in ("sets", "list") else [subject])
    drawn = _bare([subject]) if len(body) == 1 else []
    drawn += [each for part in given for each in _bare(part.items) if not each.is_calligraphic]
    yield from ((Use.DRAWN, each.key) for each in drawn if each.stem != "e")
    named = {each.stem for each in _bare(script.unbraced.items)} if (script := head.script("_")) else ()
    for _, each, _ in (found for part in body for found in symbols_in(part)) if named else ():
        if each.stem in named and each.letter not in (*INTEGER_LETTERS, "mu", "nu", "pi", "theta", "lambda"):
            yield Use.DRAWN, each.key


def _outside(tree: Node, means: Sequence[tuple[Node, Sequence[Node]]]) -> Iterator[Vote]:
    is_conditional = any(head.marks or "given" in {n.kind for n in body[0].walk()} for head, body in means)
    for place, symbol, _ in symbols_in(tree) if means and not is_conditional else ():
        if not any(body[0].start <= place.start < body[-1].end for _, body in means):
            yield Use.OUTSIDE, symbol.key


def _in_phrase(node: Node) -> Iterator[Vote]:
    kind, parts = node.kind, node.parts
    if kind in ("sum", "signed", "fraction", "root"):
        yield from _votes(Use.OPERAND, parts)
    elif kind == "chain":
        for left, sign, right in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
            yield from _in_link(left, sign.text, right)
    elif kind == "group" and node.text in ("‖‖", "⟨⟩"):
        yield from _raised(each for each in _bare(_last_factors(parts[0])) if not each.letter.isupper())
    elif kind == "scripted" and node.base.text == "()" and node.script("^"):
        yield from _raised(each for each in _bare(node.base.parts) if each.letter in "uvwxyz")
    elif kind == "integral":
        ends = [
            mark.parts[0]
            for mark in parts[0].marks
            if mark.parts and mark.parts[0].unbraced.text in ("s", "t")
        ]
        yield from _votes(Use.CONTINUOUS, [parts[2].parts[-1], *ends])
    elif kind in ("operator", "quantified") and (script := parts[0].script("_") or parts[0]):
        first = script.unbraced.items[0]
        yield from _votes(Use.PASSED, first.parts[:1] if first.kind == "chain" else [first])
        subject = first.parts[2 * (len(first.parts) == 5)] if first.kind == "chain" else first
        is_member = first.kind == "chain" and first.parts[1].text == "in"
        if subject.text in ("s", "t") and node.text in ("sum", "prod", "max", "min") and not is_member:
            yield Use.COUNTER, (subject.text, False)
        for index, _, end in _limits(node):
            ends = _bare(end.parts[::2] if end.kind == "sum" else [end])
            stems = [index, *(each.stem for each in ends if each.is_plain)]
            yield from ((Use.COUNTER, (stem, False)) for stem in stems)


def _in_link(left: Node, relation: str, right: Node) -> Iterator[Vote]:
    if relation in ("lt", "le", "gt", "ge"):
        yield from _votes(Use.OPERAND, (left, right))
        yield from _votes(Use.RESTRICTED, (left, right) if "1" in (left.text, right.text) else ())
    elif relation in ("in", "notin", "subset"):
        yield from _votes(Use.RESTRICTED, [left])
        is_run = (right.text == "[]" and len(right.parts[0].items) == 1) or "dots" in right.spelling
        yield from _votes(Use.COUNTER, [left] if is_run and left.text in ("s", "t") else ())
        yield from _votes(Use.SET, (left, right) if relation == "subset" else [right])
        if (space := written(right)) and space.stem == "C_bb":
            yield from _votes(Use.COMPLEX, [left])
        if right.text in ("[]", "()", "[)", "(]") and len(right.parts[0].items) == 2:
            yield from _votes(Use.CONTINUOUS, [left])
    elif relation == "sim":
        yield from _votes(Use.DRAWN, (enclosed(left) or left).items)
    elif relation in ("eq", "define", "to") and (head := written((factors := flat_factors(left))[0])):
        if len(factors) == 1 + bool(held_by(factors, 0)) and not head.rest:
            yield Use.DEFINED, head.key
        elif len(factors) == 1 and right.kind == "sum" and "+1" in left.spelling.replace(" ", ""):
            yield from _raised([head])  # the rule of an iteration


def _limits(node: Node) -> list[tuple[str, Node, Node]]:
    script, end = (node.parts[0].script(mark) if node.text in ("sum", "prod") else None for mark in "_^")
    start = script.unbraced.parts if script and script.unbraced.kind == "chain" else ()
    if not end or len(start) != 3 or start[1].text != "eq":
        return []
    return [(index.stem, start[2], end.unbraced) for index in _bare(start[:1]) if index.is_plain]
