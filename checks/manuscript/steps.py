"""What a manuscript asks its reader to believe, link by link, and the facts that stand at each link."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from ...theory.notation.tex.tokens import Token
from ...theory.terms.domains import Domain
from ...theory.terms.kinds import Kind
from ...theory.terms.tree import Expr
from .document import Block, Display, Inline, Piece, Row, Tokens


@dataclass(frozen=True, eq=False)
class Link:
    """One relation sign of a chain, with the side before it and the side after it."""

    left: Tokens
    sign: Tokens
    r"""As it is written, such as ``\overset{(a)}{\le}``. These are tokens of ``formula``."""
    relation: str
    r"""Its plain spelling: ``=``, ``:=``, ``=:``, ``\le``, ``<``, ``\ge``, ``>``, ``\lesssim`` and so on."""
    right: Tokens
    formula: Display | Inline
    row: Row | None = None
    """The row that gives it its number and its label."""
    conditions: Tokens = ()
    """The quantifiers and the conditions that stand before or after its chain."""
    reason: tuple[Piece, ...] = ()
    """What the margin or the sign says for it."""

    @property
    def token(self) -> Token:
        """Where it is reported."""
        return self.sign[0]


class Role(StrEnum):
    """Why a fact may be used."""

    HYPOTHESIS = "hypothesis"
    DEFINITION = "definition"
    STEP = "step"
    """It is as good as the verdicts on its links."""
    STATEMENT = "statement"
    """It is asserted, or guessed from the text, and never checked. A proof that uses it is conditional."""


@dataclass(frozen=True, eq=False)
class Fact:
    """Something that holds at a step. One that could not be modelled has no formula and declares nothing."""

    role: Role
    quote: str
    """As the manuscript has it, with mathematics between dollar signs."""
    token: Token
    names: frozenset[str]
    """The variables that it is about."""
    formula: Expr | None = None
    """Closed over its arbitrary variables, and guarded by the suppositions that are not open at the step."""
    declares: Mapping[str, Domain | Kind] = field(default_factory=dict)
    """Adjectives and ranges, where a kind says them better than a formula."""
    links: tuple[Link, ...] = ()
    """Of a step, those that it follows from."""
    name: str = ""
    """Such as "(3)" or "Lemma 2"."""
    guesses: tuple[str, ...] = ()
    """What its reading takes for granted."""
    is_ambiguous: bool = False
    """Whether it could well mean something else, so that no step is accused on its word."""


@dataclass(frozen=True)
class Setting:
    """A link as a formula, among its facts. A name has one sort in all of them."""

    claim: Expr
    facts: Sequence[Fact] = ()
    """Those connected to the claim through shared variables, the nearest first."""
    cited: frozenset[Fact] = frozenset()
    """Those of them that the link's reason or its sentence refers to."""
    guesses: tuple[str, ...] = ()
    """What the reading of the claim takes for granted, such as that a norm is Euclidean."""
    opaque: frozenset[str] = frozenset()
    """The variables that stand for terms which were not understood."""
    spellings: Mapping[str, str] = field(default_factory=dict)
    """The manuscript's LaTeX for each variable."""
    is_complete: bool = False
    """Whether the user has said that no fact is missing."""
    is_ambiguous: bool = False
    """Whether the claim could well mean something else, so that it is seldom accused."""
    is_noncommittal: bool = False
    """Whether it may be a goal, say, or under an absurd supposition, so that it is never accused."""


@dataclass(frozen=True, eq=False)
class Step:
    """A link to be judged."""

    link: Link
    block: Block
    setting: Callable[[], Setting]
    """Worked out when it is asked for. It raises ``NotationError`` if the link cannot be read."""
    purpose: str = "calculation"
    """calculation; definition, which also covers a supposition; or conclusion, for a link of a result's
    statement, which is set among the facts at the end of its proof."""
    before: Link | None = None
    """The previous link of its chain."""
