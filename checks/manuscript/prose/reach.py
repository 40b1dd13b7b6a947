"""How far a supposition reaches where no word says so: into a proof, over a case, or on to the next sentence."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ..document import Display, Inline
from .assertions import Assertion, Binding, Condition, Cue, Declaration, Mood, Sentence, Unmodelled
from .context import stems_in, stems_of
from .markers import INTRODUCING
from .phrases import Phrase
from .shapes import tokens_of

ADDING = r"moreover|furthermore|further|in addition|additionally|also|even"
_SURELY = r"in (?:this|that) case|on (?:this|that|the same) event|for (?:all |any |each )?(?:such|these|this)|then|under this"
_LIKELY = r"hence|thus|therefore|so|consequently|it follows|this|whence|by|since|using|taking|summing|\w+ing|we|D|but|also|moreover|now"
_GENERAL = r"in general|always|without|regardless|otherwise|conversely|in (?:all|any|both|either) cases?|unconditionally"


class Read(NamedTuple):
    """A sentence, with its words."""

    words: Phrase
    sentence: Sentence


def supposing(sentence: Sentence, conditions: tuple[Condition, ...]) -> Sentence:
    """The sentence with some of its conditions as suppositions, which outlast it."""
    lifted = [
        Assertion(
            Mood.SUPPOSED,
            each.content or Unmodelled("", each.symbols, sentence.token),
            each.inner,
            each.symbols,
        )
        for each in conditions
    ]
    rest = [
        replace(
            each, conditions=tuple(condition for condition in each.conditions if condition not in conditions)
        )
        for each in sentence.assertions
    ]
    return replace(sentence, assertions=(*lifted, *rest))


def shared_conditions(sentence: Sentence) -> tuple[Condition, ...]:
    """The outermost conditions that all its claims have, up to one that cannot be supposed."""
    claims = [each for each in sentence.assertions if each.mood is Mood.CLAIMED and not each.is_reason]
    shared = []
    for condition in claims[0].conditions if claims else ():
        is_plain = condition.binding in (Binding.IF, Binding.ALL) and not condition.is_negated
        if not is_plain or any(condition not in each.conditions for each in claims):
            break
        shared.append(condition)
    return tuple(shared)


def with_hypotheses(read: list[Read]) -> list[Read]:
    """In a result, what leads its first conclusion is a hypothesis, unless another conclusion has a rival one."""
    claiming = [place for place, each in enumerate(read) if _claims(each.sentence)]
    if not claiming:
        return read
    (words, first), later = read[claiming[0]], [read[place] for place in claiming[1:]]
    is_rivalled = any(
        each.words.search(_GENERAL)
        or (each.words.search("if|when|for F|suppose|assume") and not each.words.search(ADDING))
        for each in later
    )
    conditions = shared_conditions(first)
    if later:
        conditions = tuple(
            each
            for each in conditions
            if each.binding is Binding.IF and words.match("if") and not is_rivalled
        )
        conditions = conditions if conditions == shared_conditions(first)[: len(conditions)] else ()
    return [*read[: claiming[0]], Read(words, supposing(first, conditions)), *read[claiming[0] + 1 :]]


def _claims(sentence: Sentence) -> bool:
    return any(each.mood is Mood.CLAIMED for each in sentence.assertions)


def with_cases(read: list[Read]) -> list[Read]:
    """A second "suppose" about the same symbols begins another case, so that the first began one too."""
    read, last, is_induction, is_base = list(read), None, False, False
    for place, (words, sentence) in enumerate(read):
        cues = sentence.cues
        is_induction |= not cues.isdisjoint((Cue.INDUCTION, Cue.BASE))
        is_supposing = bool(words.search("suppose|assume")) and bool(_supposed(sentence))
        if Cue.CASE in cues and not words.match("otherwise|if not"):
            conditions = tuple(each for each in shared_conditions(sentence) if each.binding is Binding.IF)
            sentence = supposing(sentence, conditions)
        elif is_base and Cue.BASE not in cues and words.match(r"now|next"):
            cues, is_induction = cues | {Cue.STEP}, False
        elif is_supposing and is_induction and Cue.CONTRADICTION not in cues and not words.search(ADDING):
            cues, is_induction = cues | {Cue.STEP}, False
        elif is_supposing and cues.isdisjoint((Cue.STEP, Cue.CONTRADICTION, Cue.WITHOUT_LOSS, Cue.PART)):
            if last is not None and not words.search(ADDING):
                earlier = read[last].sentence
                if _are_rivals(earlier, sentence) or words.search("now"):
                    read[last] = read[last]._replace(
                        sentence=replace(earlier, cues=earlier.cues | {Cue.CASE})
                    )
                    cues |= {Cue.CASE}
        if (
            is_supposing
            and cues.isdisjoint((Cue.STEP, Cue.CONTRADICTION, Cue.WITHOUT_LOSS))
            and not words.search(ADDING)
        ):
            last = place
        if (
            Cue.ABSURD in cues
            and last is not None
            and not any(Cue.CONTRADICTION in each.sentence.cues for each in read[last : place + 1])
        ):
            earlier = read[last].sentence if last < place else replace(sentence, cues=cues)
            read[last] = read[last]._replace(
                sentence=replace(earlier, cues=earlier.cues | {Cue.CONTRADICTION})
            )
            cues, last = cues | ({Cue.CONTRADICTION} if last == place else set()), None
        is_base = (is_base or Cue.BASE in cues) and Cue.STEP not in cues
        read[place] = Read(words, replace(sentence, cues=cues))
    return read


def _are_rivals(first: Sentence, second: Sentence) -> bool:
    """Whether they suppose plain formulas in much the same symbols."""
    before, after = (
        [
            stems_in(each.content)
            for each in sentence.assertions
            if each.mood is Mood.SUPPOSED
            and not each.conditions
            and not isinstance(each.content, Declaration)
        ]
        for sentence in (first, second)
    )
    return any(one & other for one in before for other in after)


def _supposed(sentence: Sentence) -> set[str]:
    return {
        stem for each in sentence.assertions if each.mood is Mood.SUPPOSED for stem in stems_in(each.content)
    }


def with_carried_conditions(read: list[Read]) -> list[Read]:
    """A sentence that goes on from one with a condition, in the same paragraph, is under that condition too."""
    result: list[Read] = []
    carried: tuple[Condition, ...] = ()
    alternatives = 0
    for words, sentence in read:
        own = (
            shared_conditions(sentence)
            if words.search(r"^(?:\w+ (?:, )?){0,3}(?:if|when|for|on|with|whp|assuming)")
            else ()
        )
        own = own or _event(sentence)
        if words.match(r"eg|as an? (?:\w+ )?example|to illustrate"):
            sentence, own = _localised(sentence)
        bound = stems_of(s for each in sentence.assertions for c in each.conditions for s in c.symbols)
        bound |= stems_of(s for each in sentence.assertions for s in each.symbols)
        is_rival = any(each.binding is Binding.IF for each in own) and not words.search(ADDING)
        carried = tuple(each for each in carried if each.binding is not Binding.EVENT or not _event(sentence))
        if not sentence.cues.isdisjoint(
            (Cue.CASE, Cue.CASES_END, Cue.PART, Cue.STEP, Cue.BASE)
        ) or words.search(_GENERAL):
            carried = ()
        carried = tuple(
            each
            for each in carried
            if not (is_rival and each.binding is Binding.IF)
            and bound.isdisjoint(stems_of(each.symbols) or stems_in(each.content))
        )
        is_sure = bool(words.match(_SURELY))
        alternatives += is_rival
        if not is_sure and not words.match(_LIKELY) and not own:
            carried = tuple(each for each in carried if each.binding is Binding.ALL)
        is_doubtful = alternatives > 1 and not is_sure
        assertions = tuple(_under(each, carried, is_sure, is_doubtful) for each in sentence.assertions)
        result.append(Read(words, replace(sentence, assertions=assertions)))
        carried += own
        if sentence.ends_paragraph or Cue.ABSURD in sentence.cues:
            carried, alternatives = (), 0
    return result


def _localised(sentence: Sentence) -> tuple[Sentence, tuple[Condition, ...]]:
    """What an example supposes is a condition of its own claims."""
    supposed = [each for each in sentence.assertions if each.mood in INTRODUCING]
    own = tuple(Condition(Binding.IF, each.content, inner=each.conditions) for each in supposed)
    rest = (
        replace(each, conditions=own + each.conditions, is_ambiguous=True)
        for each in sentence.assertions
        if each not in supposed
    )
    return replace(sentence, assertions=tuple(rest)), own


def _event(sentence: Sentence) -> tuple[Condition, ...]:
    claims = [each for each in sentence.assertions if each.mood is Mood.CLAIMED]
    return tuple(each for claim in claims[-1:] for each in claim.conditions if each.binding is Binding.EVENT)


def _mentions(assertion: Assertion, condition: Condition, stems: set[str]) -> bool:
    """Whether it has a symbol of the condition, and not just the same letter with an index."""
    shared = stems & (stems_of(condition.symbols) or stems_in(condition.content))
    if not isinstance(assertion.content, Inline | Display) or any(
        len(each) > 1 for each in condition.symbols
    ):
        return bool(shared)
    texts = [token.text for token in tokens_of(assertion.content)]
    return any(text.lstrip("\\") in shared and after != "_" for text, after in pairwise((*texts, "")))


def _under(
    assertion: Assertion, carried: tuple[Condition, ...], is_sure: bool, is_doubtful: bool
) -> Assertion:
    if assertion.mood is not Mood.CLAIMED or not carried:
        return assertion
    stems = stems_in(assertion.content)
    added = [each for each in carried if each.binding is not Binding.ALL or _mentions(assertion, each, stems)]
    if is_doubtful and any(each.binding is Binding.IF for each in added):
        return replace(assertion, is_ambiguous=True)
    added = [
        each if is_sure or each.binding is Binding.EVENT else each._replace(is_guessed=True) for each in added
    ]
    return replace(assertion, conditions=(*added, *assertion.conditions))
