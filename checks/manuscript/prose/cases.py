"""The cases, inductions and contradictions of a proof that no single sentence announces."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ..document import Inline
from .assertions import Binding, Condition, Content, Cue, Declaration, Mood, Sentence
from .context import stems_in
from .phrases import Phrase
from .reach import ADDING, Read, shared_conditions, supposing
from .shapes import latex, outline

_OWN_BRANCH = (Cue.STEP, Cue.CONTRADICTION, Cue.WITHOUT_LOSS)
_IF = r"(?:\S+ ){0,3}(?:if|when|for)"
_LEAVING = r"cases?|general|drop\w*|remov\w+|lift"
_OTHERWISE = r"(?:now |but )?(?:, )?(?:otherwise|if not|else)"


def with_cases(read: list[Read]) -> list[Read]:
    """A "suppose" begins a case if a rival follows it, and is meant to be absurd if a contradiction does."""
    proof = _Proof(list(read))
    for place in range(len(read)):
        proof.turn(place)
    return proof.read


@dataclass
class _Proof:
    read: list[Read]
    last: int | None = None
    """The place of the last plain supposition that is still open."""
    last_if: tuple[Condition, ...] = ()
    """The conditions of a sentence since then that began with "if"."""
    awaits_step: bool = False
    is_in_base: bool = False
    is_absurd: bool = False

    def _mark(self, place: int | None, cue: Cue) -> None:
        if place is not None:
            self._put(place, replace(self.read[place].sentence, cues=self.read[place].sentence.cues | {cue}))

    def _put(self, place: int, sentence: Sentence) -> None:
        self.read[place] = self.read[place]._replace(sentence=sentence)

    def turn(self, place: int) -> None:
        words, sentence = self.read[place]
        ifs = tuple(each for each in shared_conditions(sentence) if each.binding is Binding.IF)
        is_supposing = words.search("suppose|assume") and _supposed(sentence) and not words.search(ADDING)
        is_plain = bool(is_supposing) and sentence.cues.isdisjoint(_OWN_BRANCH)
        self.awaits_step |= not sentence.cues.isdisjoint((Cue.INDUCTION, Cue.BASE))
        if not sentence.cues.isdisjoint((Cue.CASE, Cue.CASES_END)) and words.search(_LEAVING):
            self._mark(self.last, Cue.CASE)
        if self.last is not None and words.search("(?:suppose|assume) (?:not|otherwise|the opposite)"):
            self._begin_case(place)
        elif words.match(_OTHERWISE):
            self._otherwise(place, ifs[:1])
        elif Cue.BASE not in sentence.cues and self._begins_step(words, is_plain):
            self._mark(place, Cue.STEP)
        elif (
            Cue.CASE in sentence.cues
            or (is_plain and Cue.PART not in sentence.cues)
            or (ifs and words.match(_IF))
        ):
            if self._has_rival(place, [each.content for each in ifs]):
                self._begin_case(place)
            if Cue.CASE in self.read[place].sentence.cues:
                self._put(place, supposing(self.read[place].sentence, ifs))
                is_plain = True
        self._remember(place, ifs, is_plain)

    def _begin_case(self, place: int) -> None:
        self._mark(self.last, Cue.CASE)
        self._mark(place, Cue.CASE)

    def _begins_step(self, words: Phrase, is_supposing: bool) -> bool:
        return (is_supposing and self.awaits_step) or (self.is_in_base and bool(words.match("now|next")))

    def _remember(self, place: int, ifs: tuple[Condition, ...], is_supposing: bool) -> None:
        words, cues = self.read[place].words, self.read[place].sentence.cues
        self.is_in_base = (self.is_in_base or Cue.BASE in cues) and Cue.STEP not in cues
        self.awaits_step &= Cue.STEP not in cues
        self.is_absurd |= Cue.CONTRADICTION in cues
        if is_supposing and Cue.STEP not in cues:
            self.last, self.last_if = place, ()
        elif words.match(r"(?:\S+ ){0,3}(?:if|when)") and not words.match(_OTHERWISE):
            self.last_if = ifs or (Condition(Binding.IF, None),)
        if Cue.ABSURD in cues and not self.is_absurd and not self.last_if:
            self._mark(self.last, Cue.CONTRADICTION)
            self.last = None
        self.is_absurd &= Cue.ABSURD not in cues

    def _has_rival(self, place: int, conditions: list[Content | None]) -> bool:
        """Whether the sentence is an alternative to the last supposition."""
        if self.last is None:
            return False
        words, sentence = self.read[place]
        before, after = _supposed(self.read[self.last].sentence), _supposed(sentence)
        if any(_are_opposed(one, other) for one in before for other in (*after, *conditions)):
            return True
        is_related = any(stems_in(one) & stems_in(other) for one in before for other in (*after, *conditions))
        is_marked = words.search("now|instead|however") or Cue.CASE in sentence.cues
        return bool((is_marked and (after or is_related)) or (after and is_related))

    def _otherwise(self, place: int, own: tuple[Condition, ...]) -> None:
        """It denies the last "if", for one sentence, or else begins the case after the last supposition."""
        sentence = self.read[place].sentence
        if not self.last_if:
            self._mark(self.last, Cue.CASE)
            new = [] if self.last is not None else own
        else:
            sentence = replace(sentence, cues=sentence.cues - {Cue.CASE})
            is_plain = len(self.last_if) == 1 and type(self.last_if[0].content) is Inline
            new = [self.last_if[0]._replace(is_negated=True)] if is_plain else own
        assertions = (
            replace(each, conditions=(*new, *each.conditions[1:]))
            if own and each.conditions[:1] == own
            else each
            for each in sentence.assertions
        )
        self._put(place, replace(sentence, assertions=tuple(assertions)))


def _supposed(sentence: Sentence) -> list[Content]:
    supposed = (each for each in sentence.assertions if each.mood is Mood.SUPPOSED and not each.conditions)
    return [each.content for each in supposed if not isinstance(each.content, Declaration)]


def _are_opposed(first: Content | None, second: Content | None) -> bool:
    """Whether they compare the same two sides in different ways."""
    if not (isinstance(first, Inline) and isinstance(second, Inline)):
        return False
    one, other = ([[*map(latex, side)] for side in outline(each).sides] for each in (first, second))
    directions = (
        {sign.replace(r"\le", "<").replace(r"\ge", ">") for sign in outline(each).relations}
        for each in (first, second)
    )
    return one == other and len({*map(frozenset, directions)}) == 2 and "=" not in outline(second).relations
