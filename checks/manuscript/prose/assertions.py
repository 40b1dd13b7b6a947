"""What a sentence says: its assertions, each with a mood, the conditions local to it, and its reasons."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from ....theory.notation.tex.tokens import Token
from ..document import Display, Inline, Reference, Tokens


class Mood(StrEnum):
    """What a sentence does with a statement."""

    SUPPOSED = "supposed"
    """It stands from here on, and what follows depends on it."""
    DEFINED = "defined"
    """Its first link gives a name a meaning. The other links of a chain are claimed."""
    CHOSEN = "chosen"
    """It holds of ``Assertion.symbols``, which are picked so that it does: they are not arbitrary."""
    CLAIMED = "claimed"
    GOAL = "goal"
    """It is yet to be shown, so it is no fact."""
    MENTIONED = "mentioned"
    """It is neither a fact nor a step."""


@dataclass(frozen=True, eq=False)
class Declaration:
    """A symbol's kind or domain, in the words of ``read_kind`` or ``read_domain``, with LaTeX constants."""

    symbol: Tokens
    r"""Of ``X_1, \dots, X_n`` or ``(a_k)``, the letter alone, and the kind is then a sequence."""
    kind: str
    token: Token
    span: tuple[Tokens, Tokens] | None = None
    """The first and the last index of a sequence, if just those terms were spoken of."""


@dataclass(frozen=True, eq=False)
class Unmodelled:
    """Something is said in words, of these formulas and symbols, that no formula or kind expresses."""

    words: str
    about: tuple[Tokens, ...]
    token: Token


@dataclass(frozen=True, eq=False)
class Paraphrase(Inline):
    """A formula that is made from words: "$X$ has mean $m$" gives ``E[X] = m``."""

    words: str


Content = Inline | Display | Declaration | Unmodelled


class Binding(StrEnum):
    """How a condition bears on an assertion."""

    IF = "if"
    ALL = "all"
    SOME = "some"
    EVENT = "event"
    """It holds on an event, or with some probability. "Almost surely" is no condition."""


class Condition(NamedTuple):
    """A condition or a quantifier that reaches no further than its sentence."""

    binding: Binding
    content: Content | None
    """None for a quantifier without a range. An unmodelled condition can never be discharged."""
    symbols: tuple[Tokens, ...] = ()
    """Those that a quantifier binds."""
    is_negated: bool = False
    """After "otherwise" or "unless"."""
    is_guessed: bool = False
    """Whether it is carried over from an earlier sentence, so that a proof that uses it is conditional."""
    inner: tuple[Condition, ...] = ()
    """Those of its content's own meaning."""


@dataclass(frozen=True)
class Statement:
    """What some words say, before it is known what their sentence does with it."""

    content: Content
    symbols: tuple[Tokens, ...] = ()
    """Its grammatical subjects."""
    conditions: tuple[Condition, ...] = ()
    """Those of its own meaning, as "minimises" holds a "for all"."""
    guesses: tuple[str, ...] = ()
    name: Tokens = ()
    """What it would define, if it has the form of a definition."""
    is_noun: bool = False
    """Whether it stands as a noun, as in "the average $m = S/n$ is small"."""


@dataclass(frozen=True)
class Reason:
    """What is cited for a formula, or for one of its links."""

    references: tuple[Reference, ...] = ()
    names: tuple[str, ...] = ()
    """Those that are typed out, in lower case: "lemma 3", "(2)"."""
    mark: str = ""
    """The "a" of "(a) follows from", or the label of the row that is meant."""
    ordinal: int | None = None
    """The 1 of "the second inequality", or the -1 of "the last step"."""
    among: str = ""
    """What the ordinal counts: "equality", "inequality", or "" for every link."""


@dataclass(frozen=True, eq=False)
class Assertion:
    """One statement of a sentence."""

    mood: Mood
    content: Content
    conditions: tuple[Condition, ...] = ()
    """The outermost first."""
    symbols: tuple[Tokens, ...] = ()
    """Those that it introduces, by "let", "fix", "define" or "choose": any earlier meaning ends here."""
    reasons: tuple[Reason, ...] = ()
    """Also those that later sentences give."""
    is_reason: bool = False
    """Whether it is cited for the sentence's other claims, after "since" or "using"."""
    guesses: tuple[str, ...] = ()
    """What its reading takes for granted."""
    is_ambiguous: bool = False
    """Whether the sentence holds words that were not understood, so that no step is accused on its word."""


class Cue(StrEnum):
    """A turn in the argument. It takes effect before the assertions of its sentence, except for ABSURD."""

    CASE = "case"
    """A case begins, and ends the one before it. Without a supposition of its own it is "otherwise"."""
    CASES_END = "cases end"
    PART = "part"
    """Another part of the proof begins, as after "conversely": the suppositions of the last one end."""
    INDUCTION = "induction"
    """One is announced, on ``Sentence.symbols``."""
    BASE = "base"
    STEP = "step"
    """The base case ends. What is supposed here, in words or in a formula, is the induction hypothesis."""
    CONTRADICTION = "contradiction"
    """What is supposed here is meant to be absurd."""
    ABSURD = "absurd"
    """After this sentence, the absurd supposition ends, with all that followed from it."""
    WITHOUT_LOSS = "without loss"
    EVENT = "event"
    """From here on, the argument is about the outcomes in some event."""
    WHOLE_PAPER = "whole paper"
    """What is supposed here outlasts its section."""
    UNDER = "under"
    """The assumptions in ``Sentence.references`` are supposed."""
    THIS_SECTION = "this section"
    PROPERTY = "property"
    """It defines an adjective."""
    CHANGING = "changing"
    """``Sentence.symbols`` are constants that may change from line to line."""


@dataclass(frozen=True, eq=False)
class Sentence:
    """Each of its displays is the content of an assertion or of a condition."""

    quote: str
    """With mathematics between dollar signs."""
    token: Token
    assertions: tuple[Assertion, ...] = ()
    """In the order of logic: those after "where" and "since" come before the claim that they serve."""
    cues: frozenset[Cue] = frozenset()
    symbols: tuple[Tokens, ...] = ()
    references: tuple[Reference, ...] = ()
    """All that it holds. Of a range such as "Assumptions 1-3", the two ends."""
    ranges: tuple[tuple[Reference, Reference], ...] = ()
    ends_paragraph: bool = False


class Instruction(NamedTuple):
    """What an annotation asks for."""

    action: str
    """assume (its assertions are supposed), declare (they replace what was inferred), complete, or skip."""
    assertions: tuple[Assertion, ...] = ()
    label: str = ""
    """The label or the number of what it is for. Without one, it is for its own place."""
