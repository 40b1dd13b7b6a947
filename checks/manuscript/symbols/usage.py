"""How a region uses each symbol, as far as its look shows: as a function, a sequence, a set, or at random."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from functools import lru_cache

from ....theory.notation.elaboration.applications import enclosed
from ....theory.notation.syntax.nodes import Node
from ....theory.notation.tex.symbols import GREEK
from ....theory.terms.domains import Domain
from ....theory.terms.kinds import Kind
from ....theory.terms.sorts import OUTCOME, TRUTH, Sort
from .names import Written, flat_factors, held_by, is_transpose, letter_of, mean_of, symbols_in, written

INTEGER_LETTERS = frozenset([*"ijklmnstKMNT", "ell", "tau"])
FUNCTION_LETTERS = frozenset([*"fghF", "phi", "varphi", "psi", "Phi", "Psi", "ell"])
_RANDOM_GREEK = frozenset({"xi", "zeta", "omega", "tau", "theta", "Delta", "chi"})
_FIXED_LETTERS = (GREEK - _RANDOM_GREEK) | set("abcdijklmnpqrstBCDGKLNRT")


class Use(Enum):
    """What one occurrence shows. A key is a stem, or for the first three a stem and whether it has indices."""

    CALLED = auto()
    """Before a bracket that a product would not need."""
    OPERAND = auto()
    """In arithmetic, with no bracket after it."""
    PASSED = auto()
    """As a whole argument of a function, or as what an operator binds."""
    INDEXED = auto()
    """With an index that is no numeral."""
    RAISED_INDEX = auto()
    """With a superscript that cannot be an exponent."""
    COUNTER = auto()
    """As the index or the limit of a sum."""
    CONTINUOUS = auto()
    """As the variable of an integral, or in an interval."""
    DEFINED = auto()
    """As the whole left side of an equation."""
    COMPLEX = auto()
    SET = auto()
    EVENT = auto()
    DIFFERENTIATED = auto()
    AVERAGED = auto()
    """Under an expectation or a probability."""
    DRAWN = auto()
    r"""Before ``\sim``, alone under an expectation, or in its subscript."""


Evidence = tuple[Use, object]


def key_of(symbol: Written) -> tuple[str, bool]:
    return symbol.stem, bool(symbol.lower or symbol.upper)


class Usage:
    """The uses in some formulas. Where they show nothing, those of the region around them count."""

    def __init__(
        self, trees: Iterable[Node], declared: Mapping[str, Domain | Kind], outer: Usage | None
    ) -> None:
        self.declared, self.outer = declared, outer
        self.counts: Counter[Evidence] = Counter()
        self.limits: dict[str, dict[str, tuple[Node, Node]]] = {}
        """For each index, the limits that sums give it, by their text."""
        self._indices: dict[tuple[str, int], set[str]] = {}
        for tree in trees:
            for stem, position, index in _indices(tree):
                self._indices.setdefault((stem, position), set()).add(index)
            self.counts.update(_evidence(tree))
            for index, start, end in _limits(tree):
                self.limits.setdefault(index, {})[f"{start.spelling}:{end.spelling}"] = start, end

    def tally(self, key: object, *uses: Use) -> list[int]:
        """The counts of some uses, in the innermost region that has any of them."""
        counts = [self.counts[use, key] for use in uses]
        return counts if any(counts) or not self.outer else self.outer.tally(key, *uses)

    def has(self, use: Use, key: object) -> bool:
        return any(self.tally(key, use))

    def kind(self, stem: str) -> Domain | Kind | None:
        """What the prose says of a symbol."""
        return self.declared.get(stem) or (self.outer.kind(stem) if self.outer else None)

    def sorts(self, stem: str) -> list[Sort]:
        """The declared sort, then that of its values, and so on."""
        kind = self.kind(stem)
        found = [kind.sort] if isinstance(kind, Kind) else []
        while found and found[-1].is_function:
            found.append(found[-1].parts[1])
        return found

    def is_declared_function(self, stem: str) -> bool:
        return any(
            sort.name == "function" and sort.parts[0] != OUTCOME and sort.parts[1] != TRUTH
            for sort in self.sorts(stem)
        )

    def is_set(self, stem: str) -> bool:
        is_declared = any(
            sort.parts[1:] == (TRUTH,) and sort.parts[0] != OUTCOME for sort in self.sorts(stem)
        )
        return is_declared or self.has(Use.SET, stem) or not {"cal", "scr"}.isdisjoint(stem.split("_"))

    def is_event(self, stem: str) -> bool:
        return self.has(Use.EVENT, stem) or any(sort.parts == (OUTCOME, TRUTH) for sort in self.sorts(stem))

    def is_integer(self, stem: str) -> bool:
        kind = self.kind(stem)
        if isinstance(kind, Domain) and kind.integer:
            return True
        counter, continuous = self.tally(stem, Use.COUNTER, Use.CONTINUOUS)
        return counter > continuous or (letter_of(stem) in INTEGER_LETTERS and not continuous)

    def is_counted(self, stem: str, position: int) -> bool:
        """Whether an index of a symbol is always an integer."""
        if (stem, position) not in self._indices and self.outer:
            return self.outer.is_counted(stem, position)
        return all(map(self.is_integer, self._indices.get((stem, position), ())))

    def is_object(self, stem: str, indexed: bool) -> bool:
        """Whether a function or a set is itself a variable, as the h of ``L(h)`` is, with no calculus on it."""
        kind = self.kind(stem)
        if self.has(Use.DIFFERENTIATED, stem) or (isinstance(kind, Kind) and kind.adjectives):
            return False
        return self.has(Use.PASSED, (stem, indexed)) or self.has(Use.PASSED, (letter_of(stem), False))

    def is_complex(self, stem: str) -> bool:
        """An i in arithmetic that never numbers anything is the imaginary unit."""
        is_unit = stem == "i" and self.has(Use.OPERAND, (stem, False)) and not self._numbers(stem)
        return is_unit or self.has(Use.COMPLEX, stem)

    def _numbers(self, stem: str) -> bool:
        is_index = self.has(Use.PASSED, (stem, False)) or any(stem in each for each in self._indices.values())
        return is_index or self.kind(stem) is not None

    def is_shown_fixed(self, stem: str) -> bool:
        kind = self.kind(stem)
        return isinstance(kind, Domain) or (self.has(Use.COUNTER, stem) and not self.is_shown_random(stem))

    def is_shown_random(self, stem: str) -> bool:
        return any(sort.parts[:1] == (OUTCOME,) for sort in self.sorts(stem)) or self.has(Use.DRAWN, stem)

    def is_random(self, stem: str) -> bool:
        """A symbol is random unless it is shown fixed, or is written as constants and fixed functions are."""
        if self.is_shown_random(stem) or self.is_shown_fixed(stem):
            return self.is_shown_random(stem)
        letter, *parts = stem.split("_")
        if {"hat", "tilde", "bar"} & {*parts}:
            return True
        if {"star", "max", "min"} & {*parts} or (self.is_set(stem) and not self.is_indexed(stem)):
            return False
        if self.is_indexed(stem):
            return letter not in GREEK - _RANDOM_GREEK - {"epsilon", "varepsilon", "sigma", "delta", "ell"}
        return not (letter in _FIXED_LETTERS or self.has(Use.CALLED, (stem, False)))

    def is_indexed(self, stem: str) -> bool:
        """Whether it ever has an index that is no numeral."""
        return any(self.tally(stem, Use.INDEXED, Use.RAISED_INDEX))


def call_evidence(held: Node, bracket: Node) -> int:
    """2 if a product would not have this bracket, 1 if it would hardly need it, and else 0."""
    if held.kind in ("list", "given") or written(held) or held.kind == "number":
        return 1 if bracket.marks and held.kind != "list" and (held.marks or held.kind == "number") else 2
    if held.kind != "product" or bracket.marks:
        return 0
    factors = flat_factors(held)
    return int(
        all(each.base.kind not in ("operator", "integral", "function", "fraction") for each in factors)
    )


@lru_cache(maxsize=1 << 13)
def _evidence(tree: Node) -> tuple[Evidence, ...]:
    found: list[Evidence] = [(Use.INDEXED, stem) for stem, _, _ in _indices(tree)]
    pending = [tree]
    while pending:
        node = pending.pop()
        parts = flat_factors(node) if node.kind == "product" else node.parts
        found += _in_product(parts) if node.kind == "product" else _in_phrase(node)
        pending += parts
    return tuple(found)


@lru_cache(maxsize=1 << 13)
def _indices(tree: Node) -> tuple[tuple[str, int, str], ...]:
    """Each stem with an index that is no numeral, the position of that, and the first stem in it."""
    return tuple(
        (symbol.stem, position, first[1].stem)
        for _, symbol, _ in symbols_in(tree)
        for position, index in enumerate((*symbol.lower, *symbol.upper))
        if (first := next(symbols_in(index), None))
    )


def _bare(nodes: Iterable[Node]) -> list[Written]:
    return [found for node in nodes if (found := written(node.unbraced))]


def _raised(symbols: Iterable[Written]) -> Iterator[Evidence]:
    for symbol in symbols:
        script = symbol.rest[0].parts[0].unbraced if symbol.rest and symbol.rest[0].kind == "^" else None
        letters = [each.stem for _, each, _ in symbols_in(script)] if script else []
        if script and letters and letters != ["T"] and not is_transpose(script) and script.kind != "signed":
            yield Use.RAISED_INDEX, symbol.stem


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


def _in_product(factors: Sequence[Node]) -> Iterator[Evidence]:
    for i, factor in enumerate(factors):
        symbol, held = written(factor), held_by(factors, i)
        if kind := mean_of(factors, i):
            yield from _in_mean(kind, factor, held, [factors[i + 1]] if held else factors[i + 1 :])
        elif i and factors[i - 1].base.text == "gradient" and symbol:
            yield from ((Use.DIFFERENTIATED, symbol.stem), (Use.CALLED, key_of(symbol)))
            yield from _raised(_bare(held.items if held else ()))
        elif symbol and held and call_evidence(held, factors[i + 1]) == 2:
            yield Use.CALLED, key_of(symbol)
            yield from ((Use.PASSED, key_of(each)) for each in _bare(held.items))
            yield from _raised([symbol])
            yield from _raised(each for each in _bare(held.items) if each.letter in "xyzwuv")
        elif symbol and not held:
            yield Use.OPERAND, key_of(symbol)


def _in_mean(kind: str, head: Node, held: Node | None, body: Sequence[Node]) -> Iterator[Evidence]:
    inside = {each.stem for part in body for _, each, _ in symbols_in(part)}
    yield from ((Use.AVERAGED, stem) for stem in inside)
    subject = held.parts[0] if held and held.kind == "given" else held or body[0]
    if kind == "probability":
        events = subject.parts[::2] if subject.kind in ("sets", "list") else [subject]
        yield from ((Use.EVENT, each.stem) for each in _bare(events))
    alone = _bare([subject]) if held or len(body) == 1 else []
    given = _bare(held.parts[2].items) if held and held.kind == "given" else []
    alone += [each for each in given if "cal" not in each.stem]
    named = _bare(script.unbraced.items) if (script := head.script("_")) else []
    drawn = [*alone, *(each for each in named if each.stem in inside and each.letter not in INTEGER_LETTERS)]
    yield from ((Use.DRAWN, each.stem) for each in drawn if each.stem != "e")


def _in_phrase(node: Node) -> Iterator[Evidence]:
    kind, parts = node.kind, node.parts
    if kind in ("sum", "signed", "fraction", "root"):
        yield from ((Use.OPERAND, key_of(each)) for each in _bare(parts))
    elif kind == "chain":
        for left, sign, right in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
            yield from _in_link(left, sign.text, right)
    elif kind == "group" and node.text in ("‖‖", "⟨⟩"):
        yield from _raised(each for each in _bare(_last_factors(parts[0])) if not each.letter.isupper())
    elif kind == "scripted" and node.base.text == "()" and node.script("^"):
        yield from _raised(each for each in _bare(node.base.parts) if each.letter not in "e")
    elif kind == "integral":
        yield from ((Use.CONTINUOUS, each.stem) for each in _bare(parts[2].parts[-1:]))
    elif kind in ("operator", "quantified"):
        script, upper = (
            (parts[0].script("_"), parts[0].script("^")) if kind == "operator" else (parts[0], None)
        )
        first = script.unbraced.items[0] if script else node
        bound = _bare(first.parts[:1] if first.kind == "chain" else [first])
        yield from ((Use.PASSED, key_of(each)) for each in bound)
        if upper and node.text in ("sum", "prod"):
            ends = _bare([upper, *upper.unbraced.parts[::2]] if upper.unbraced.kind == "sum" else [upper])
            yield from ((Use.COUNTER, each.stem) for each in bound + ends if each.is_plain)


def _in_link(left: Node, relation: str, right: Node) -> Iterator[Evidence]:
    if relation in ("lt", "le", "gt", "ge"):
        yield from ((Use.OPERAND, key_of(each)) for each in _bare((left, right)))
    elif relation in ("in", "notin", "subset"):
        if (space := written(right)) and space.stem == "C_bb":
            yield from ((Use.COMPLEX, each.stem) for each in _bare([left]))
        yield from (
            (Use.SET, each.stem) for each in _bare((left, right) if relation == "subset" else (right,))
        )
        if (
            right.kind == "group"
            and right.text in ("[]", "()", "[)", "(]")
            and len(right.parts[0].items) == 2
        ):
            yield from ((Use.CONTINUOUS, each.stem) for each in _bare([left]))
    elif relation == "sim":
        yield from ((Use.DRAWN, each.stem) for each in _bare((enclosed(left) or left).items))
    elif relation in ("eq", "define", "to"):
        if (head := written((factors := flat_factors(left))[0])) and len(factors) == 1 + bool(
            held_by(factors, 0)
        ):
            yield from [(Use.DEFINED, head.stem)] * (not head.rest)
        updated = [
            each for each in _bare([left]) if each.rest and "+1" in each.rest[0].spelling.replace(" ", "")
        ]
        yield from _raised(each for each in updated if right.kind == "sum")


@lru_cache(maxsize=1 << 13)
def _limits(tree: Node) -> tuple[tuple[str, Node, Node], ...]:
    heads = [
        node.parts[0] for node in tree.walk() if node.kind == "operator" and node.text in ("sum", "prod")
    ]
    starts = [
        (script.unbraced, end) for head in heads if (script := head.script("_")) and (end := head.script("^"))
    ]
    return tuple(
        (index.stem, start.parts[2], end)
        for start, end in starts
        if start.kind == "chain" and len(start.parts) == 3 and start.parts[1].text == "eq"
        for index in _bare(start.parts[:1])
    )
