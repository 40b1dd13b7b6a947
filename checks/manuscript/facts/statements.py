"""All that a manuscript supposes and claims, before any of it is read into terms.

The model is natural deduction. A claim holds for all values of its symbols that meet the suppositions open at
its place, and for no others.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from ....theory.caching import cached_property
from ....theory.notation.tex.tokens import Token, tokenise
from ..chains.groups import spelled
from ..document import Block, Document, Row, Tokens, Word
from ..prose.assertions import Binding, Cue, Declaration, Mood, Reason, Sentence, Unmodelled
from ..steps import Link, Role
from ..symbols.names import name_of, names_in
from ..symbols.terms.norms import EUCLIDEAN

_FIRST_TERM = re.compile(r"((?<=\\)[A-Za-z]+|[A-Za-z])(?:_|\^\()([01])")
_SETTING = re.compile(
    r"sett?ing|set-?up|prelim|notation|assum|problem|model|background|convention|framework|protocol"
)
_SEQUENCE = re.compile(r"sequence|filtration")
_INDEX = re.compile(r"_([ijkst])")
_CONSTANT = re.compile(r"[(\[].*?[)\]](?=-|\s|$)|\S+(?=-(?:smooth|Lipschitz|strongly))")
_MOST_FOR_A_STEM = 12
NAMING = (Mood.DEFINED, Mood.CHOSEN)
SUPPOSING = (Mood.SUPPOSED, *NAMING)


@dataclass(frozen=True, eq=False)
class Place:
    position: int
    """How many statements come before it."""
    block: Block
    local: tuple[Statement, ...] = ()
    """The suppositions of the results, proofs, cases and sentences around it, the oldest first."""
    is_in_case: bool = False
    is_for_contradiction: bool = False
    requests: frozenset[str] = frozenset()
    """What the user has asked here, complete or skip; and "no assumptions" if the text has dropped them."""

    @cached_property
    def conditions(self) -> list[Statement]:
        """The suppositions of its own sentence."""
        return [*takewhile(lambda each: each.binding, reversed(self.local))][::-1]

    @cached_property
    def proof(self) -> Block | None:
        return next((block for block in self.block.lineage() if block.kind == "proof"), None)

    @cached_property
    def results(self) -> list[Block]:
        """Those that are being stated or proved here, the innermost first."""
        return [each for block in self.block.lineage() if (each := block.proves or block).kind == "result"]

    @cached_property
    def chapter(self) -> Block:
        """The outermost section around it, or else the document."""
        *inner, root = self.block.lineage()
        return inner[-1] if inner and inner[-1].kind == "section" else root

    @cached_property
    def region(self) -> Block:
        """The result with its proof, or else the section, in which a symbol has one sort."""
        outer = [block for block in self.block.lineage() if block.kind in ("proof", "section", "document")]
        return self.results[-1] if self.results else outer[0] if outer else self.block


@dataclass(eq=False)
class Statement:
    """A supposition, a condition, or a claim of one link or of a whole chain."""

    mood: Mood
    content: Tokens | Declaration | Unmodelled
    """No tokens for a quantifier without a range."""
    token: Token
    place: Place
    sentence: Sentence
    symbols: tuple[Tokens, ...] = ()
    """Those that it introduces."""
    conditions: tuple[Statement, ...] = ()
    """Of a supposition. Those of a claim are the last suppositions of its place."""
    binding: Binding | None = None
    """Of a condition."""
    links: tuple[Link, ...] = ()
    reasons: tuple[Reason, ...] = ()
    guesses: tuple[str, ...] = ()
    equivalent: Statement | None = None
    """What stands before its "if and only if"."""
    instance: tuple[Tokens, Tokens] | None = None
    """Of an induction hypothesis that repeats a goal, the goal's index and what stands for it."""
    is_given: bool = False
    """Whether it comes from an annotation."""
    is_negated: bool = False
    is_ambiguous: bool = False
    is_doubtful: bool = False
    """Whether the text may not mean it to hold where it is open."""
    is_standing: bool = False
    """Whether it is supposed outside every result and proof."""
    is_conclusion: bool = False
    is_inner: bool = False
    """Whether it is one link of a chain that also says something as a whole."""

    @property
    def position(self) -> int:
        return self.place.position

    @property
    def role(self) -> Role:
        if self.is_doubtful:
            return Role.STATEMENT
        if self.mood in SUPPOSING:
            return Role.DEFINITION if self.mood is Mood.DEFINED else Role.HYPOTHESIS
        return Role.STEP if self.links else Role.STATEMENT

    @property
    def formulas(self) -> Iterator[Tokens]:
        match self.content:
            case Declaration():
                yield declared_term(self.content)
            case Unmodelled():
                yield from self.content.about
            case tokens if tokens:
                yield tokens
        for condition in self.conditions:
            yield from condition.formulas

    @cached_property
    def stems(self) -> frozenset[str]:
        constants = _CONSTANT.findall(self.content.kind) if isinstance(self.content, Declaration) else []
        written = (tuple(tokenise(text)) for text in constants)
        return self.introduced.union(*map(names_in, (*self.formulas, *written)))

    @cached_property
    def introduced(self) -> frozenset[str]:
        return frozenset(filter(None, map(name_of, self.symbols)))

    @cached_property
    def parameters(self) -> frozenset[str]:
        """The stems that its own quantifiers bind, or that are arguments of what it introduces."""
        stems = {stem for each in self.conditions if each.binding is Binding.ALL for stem in each.introduced}
        applied = (
            each for each in self.symbols if not self.binding and any(token.text == "(" for token in each)
        )
        return frozenset(stems.union(*(names_in(each) - {name_of(each)} for each in applied)))

    @cached_property
    def is_assumption(self) -> bool:
        return any(block.kind == "assumption" for block in self.place.block.lineage())

    @cached_property
    def is_for_the_paper(self) -> bool:
        """Whether it says so, or is an assumption, or stands in a section on the setting."""
        titles = (
            word for block in self.place.block.lineage() if block.kind == "section" for word in block.title
        )
        is_setting = any(isinstance(word, Word) and _SETTING.match(word.text.lower()) for word in titles)
        return is_setting or self.is_given or self.is_assumption or Cue.WHOLE_PAPER in self.sentence.cues

    @cached_property
    def quote(self) -> str:
        """Its formula, or its sentence if the formula alone would say something else."""
        is_alone = isinstance(self.content, tuple) and not (
            self.conditions or self.is_negated or self.instance
        )
        is_alone = is_alone and not self.place.conditions
        return f"${spelled(next(self.formulas, ()))}$" if is_alone else self.sentence.quote

    @cached_property
    def text(self) -> str:
        """For comparing statements as they are written."""
        said = self.content.words if isinstance(self.content, Unmodelled) else ""
        return plain(said + "".join(map(spelled, self.formulas)))


def declared_term(declaration: Declaration) -> Tokens:
    """Its symbol, with an index if that is the bare letter of a sequence."""
    symbol = declaration.symbol
    is_bare = _SEQUENCE.search(declaration.kind) and all(token.text not in "_^" for token in symbol)
    return (*symbol, *(declaration.token._replace(text=text) for text in "_i")) if is_bare else symbol


def plain(latex: str) -> str:
    return "".join(letter for letter in latex if letter not in " {}")


@dataclass(frozen=True, eq=False)
class Task:
    """A link that is to be a step, and the statement that it makes."""

    link: Link
    statement: Statement
    purpose: str
    before: Link | None = None


class Index(dict[str, list[Statement]]):
    """Statements by stem, in the document's order."""

    def before(self, stem: str, position: int) -> list[Statement]:
        """The last few before a position, the nearest first."""
        statements = self.get(stem, [])
        end = bisect_left(statements, position, key=lambda each: each.position)
        return statements[max(end - _MOST_FOR_A_STEM, 0) : end][::-1]


@dataclass
class Harvest:
    """Each list is in the document's order."""

    document: Document
    tasks: list[Task] = field(default_factory=list)
    count: int = 0
    supposed_at: list[int] = field(default_factory=list)
    """The position of each supposition."""
    standing: Index = field(default_factory=Index)
    """By each stem that they mention, as are the claims."""
    claims: Index = field(default_factory=Index)
    introductions: Index = field(default_factory=Index)
    """The standing ones, by the stem that they introduce."""
    definitions: Index = field(default_factory=Index)
    """Those that are not standing, by the stem that they define."""
    by_target: dict[Row | Block, list[Statement]] = field(default_factory=lambda: defaultdict(list))
    """What a reference to a row or to a block refers to."""
    by_region: dict[Block, list[Statement]] = field(default_factory=lambda: defaultdict(list))
    ends: dict[Block, Place] = field(default_factory=dict)
    proofs: dict[Block, Block] = field(default_factory=dict)
    """Of each result."""
    cites: dict[Block, list[str]] = field(default_factory=lambda: defaultdict(list))
    """The labels that the proof of each result refers to."""
    seen: dict[Block, set[str]] = field(default_factory=lambda: defaultdict(set))
    """The stems of each region so far."""
    first_terms: dict[str, int] = field(default_factory=dict)
    """The lower of the indices 0 and 1 with which each letter is written."""
    norms: set[str] = field(default_factory=set)
    """What the prose says that an unmarked norm is: Euclidean, or other."""
    general_norms: set[Block] = field(default_factory=set)
    """The regions that are about an arbitrary norm, with all that they hold."""
    log_base: int | None = None
    """If the prose says that it is not e."""
    indices: set[str] = field(default_factory=set)
    """The small letters that are written as subscripts."""
    changing: set[str] = field(default_factory=set)
    """The constants that may change from line to line."""
    selects_assumptions: bool = False
    """Whether some result says which assumptions it is under."""

    def add(self, statement: Statement) -> None:
        """Make it findable by its symbols, by its region, and by the labels around it."""
        self.supposed_at += [statement.position] * (statement.mood in SUPPOSING)
        self.count += 1
        self.seen[statement.place.region] |= statement.stems.union(
            *(each.stems for each in statement.place.conditions)
        )
        self.indices.update(_INDEX.findall(statement.text))
        for letter, index in _FIRST_TERM.findall(statement.text):
            self.first_terms[letter] = min(int(index), self.first_terms.get(letter, 1))
        self.by_region[statement.place.region].append(statement)
        if statement.mood is Mood.CLAIMED or statement.is_standing:
            for stem in statement.stems:
                (self.standing if statement.is_standing else self.claims).setdefault(stem, []).append(
                    statement
                )
        if statement.is_standing or statement.mood in NAMING:
            for stem in statement.introduced:
                (self.introductions if statement.is_standing else self.definitions).setdefault(
                    stem, []
                ).append(statement)
        rows = dict.fromkeys(link.row for link in statement.links if link.row)
        for target in (*rows, *statement.place.block.lineage()):
            if isinstance(target, Block) and target.kind in ("proof", "section", "document"):
                break
            self.by_target[target].append(statement)

    def unsettled(self, guesses: tuple[str, ...]) -> tuple[str, ...]:
        """Those that the manuscript does not state."""
        return tuple(
            each for each in dict.fromkeys(guesses) if each != EUCLIDEAN or self.norms != {"Euclidean"}
        )
