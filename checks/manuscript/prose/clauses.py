"""A sentence cut into clauses, each led by the words that say what it does."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from .assertions import Binding, Mood, Statement
from .markers import BINDINGS, FILLER, INTRODUCING, MARKERS
from .phrases import MARK, Phrase, either
from .rewording import reworded
from .shapes import defined_by
from .vocabulary import ADJECTIVE, WITH_CONSTANT

_MARKER = "|".join(f"(?P<{role}>{pattern})" for role, pattern in MARKERS.items())
_BEARING = either("""
    if|for|when|provided|assuming|unless|at least|only|but only|except|where|with|since|because|by|using
    recall|note|as|on T|near|locally
""")
_ASIDE = (
    rf"(?!{MARK})\( (?!(?:{_BEARING}|which is (?:false|not)|F \)|or F)(?!\S))"
    r"(?:[^()D ]+ )*\)"
)
_UNCUT = either(rf"""
    (?:{ADJECTIVE})(?:(?: ,| and| , and) (?:{ADJECTIVE}))+|{MARK}|\( \d[\d.]* \)|between (?:T|\d+) and
    (?:less|greater|smaller|larger) than or equal to|with values in|T for (?:the|an?|T)|the same \w+ as
    (?:first|second|third|fourth|last) and (?:the )?(?:second|third|fourth|fifth|last)
    m(?:in|ax)imi\w+ (?:of )?T (?:st|subject to|with|satisfying|for)
    (?:{ADJECTIVE}|gradients?|contraction|subgaussian) {WITH_CONSTANT}
    (?:bernoulli(?: \w+){{0,2}}|eigenvector of T) {WITH_CONSTANT}
    R (?:, R )*(?:, )?and R|(?:T|are|is|be) (?:independent )?given(?! by)
""")
_VERB = r"is|are|satisf\w+|has|holds|obeys|equals"
_SIZE = "(?:sufficiently )?(?:large|small)(?: enough)?"
_RANGE = rf"(?:\S+ ){{0,6}}?[TF](?! -)(?: in T| {_SIZE})?|\w+(?: \w+){{0,5}}?(?= D)"
_RELATIVE = r" (?:\w+ )?(?:that|which|whose)"
_REASON = r"R|\)|\w+(?:ity|ness|nce|'s \w+)|definition|assumption|hypothesis|induction|construction"


# Where no comma parts a clause from the next: its head, and what shows that the next has begun.
_RUN_ON = {
    **dict.fromkeys(("otherwise", "chance"), r"^(?P<head>)\S+"),
    **dict.fromkeys(
        ("all", "for", "event"), rf"^(?P<head>{_RANGE})(?!{_RELATIVE})(?: \S+){{0,8}}? (?:{_VERB}|D)"
    ),
    "by": rf"(?<!the )(?P<head>{_REASON}) (?:[FD]|the|T(?= is))",
    "with": r"(?P<head>F) (?:satisf\w+|has|achieves|enjoys)",
}
_ANY_RUN_ON = rf"(?P<head>[FD](?= (?:the|its?|this|we|every|each|[TFD])(?!\S))|(?:(?<!- )T|{_SIZE})(?= D))"


class Clause(NamedTuple):
    """Its role is a key of the table of markers, or empty if no marker leads it."""

    role: str
    marker: Phrase
    body: Phrase
    joint: str
    """What parts it from the clause before: any of ",", "and", "that" and ":", with spaces between."""

    @property
    def gives_name(self) -> bool:
        return any(map(defined_by, self.body.formulas[:1]))


@dataclass(eq=False)
class Group:
    """Consecutive clauses that do one thing."""

    kind: str
    """main, leading, trailing, where, reason, or instance for the values at which a result is applied."""
    role: str
    """That of its first clause."""
    mood: Mood
    """Its own if it is main, and else that of the main group around it."""
    joint: str = ""
    words: Phrase = field(default_factory=Phrase)
    statements: list[Statement] = field(default_factory=list)
    is_void: bool = False
    """Whether its statements are denied, or are alternatives, so that none can be used."""
    also_leads: bool = False
    """Of a trailing condition, whether it may belong to what follows it."""

    @property
    def binding(self) -> Binding:
        return BINDINGS.get(self.role, Binding.IF)

    @property
    def usable(self) -> list[Statement]:
        return [] if self.is_void or self.mood is Mood.MENTIONED else self.statements

    @property
    def is_introducing(self) -> bool:
        return self.kind == "main" and self.mood in INTRODUCING


def clauses_of(sentence: Phrase) -> Iterator[Clause]:
    phrase = reworded(sentence.without(_ASIDE).without(FILLER))
    uncut = {place for found in phrase.finditer(_UNCUT) for place in range(found.start, found.end)}
    role, marker, joint, place = "", Phrase(), Phrase(), 0
    for found in phrase.finditer(_MARKER):
        if found.start in uncut:
            continue
        body = phrase[place : found.start]
        if role or body:
            yield from _parted(Clause(role, marker, body, joint.text))
            joint = Phrase()
        role, marker, place = found.match.lastgroup or "", found.group(), found.end
        if role == "joint":
            role, marker, joint = "", Phrase(), joint + marker
    if role or phrase[place:]:
        yield from _parted(Clause(role, marker, phrase[place:], joint.text))


def _parted(clause: Clause) -> Iterator[Clause]:
    """A condition that no comma ends, as in "for $x > 0$ the sum is", is parted from what follows it."""
    while found := clause.body.search(_RUN_ON.get(clause.role, "(?!)")) or clause.body.search(_ANY_RUN_ON):
        end = found.start + len(found.group("head"))
        yield clause._replace(body=clause.body[:end])
        clause = Clause("", Phrase(), clause.body[end:], "")
    yield clause
