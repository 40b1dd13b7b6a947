"""How far a condition reaches where no word says so: into a proof, or on to the next sentence."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise, takewhile
from typing import NamedTuple

from ..document import Display, Inline
from .assertions import Assertion, Binding, Condition, Cue, Mood, Sentence, Unmodelled
from .context import bound_by, stems_in, stems_of
from .markers import INTRODUCING
from .phrases import Phrase, either
from .shapes import defined_by, tokens_of

ADDING = "moreover|furthermore|further|in addition|additionally|also|even"
_LEADING = r"(?:\w+ (?:, )?){0,3}(?:if|when|for|on|with|whp|assuming|otherwise)"
_SURELY = either("""
    then|in (?:this|that) case|on (?:this|that|the same) event|for (?:all |any |each )?(?:such|these|this)
    under this
""")
_LIKELY = (
    r"hence|thus|therefore|so|consequently|it follows|this|whence|by|since|\w+ing|we|D|but|also|moreover"
)
_GENERAL = either("""
    in general|always|without|regardless|otherwise|conversely|in (?:all|any|both|either) cases?
    unconditionally
""")
_EXAMPLE = either(r"""
    eg|as an? (?:\w+ )?(?:example|check|warm up|illustration)|to (?:illustrate|(?:build|gain) intuition)
    (?:\S+ ){0,3}the special case
""")
_TURNS = (Cue.CASE, Cue.CASES_END, Cue.PART, Cue.STEP, Cue.BASE)


class Read(NamedTuple):
    """A sentence, with its words."""

    words: Phrase
    sentence: Sentence


def claims_of(sentence: Sentence) -> list[Assertion]:
    return [each for each in sentence.assertions if each.mood is Mood.CLAIMED and not each.is_reason]


def shared_conditions(sentence: Sentence) -> tuple[Condition, ...]:
    """The outermost conditions that all its claims have, up to one that says "for some" or names an event."""
    claims = claims_of(sentence)

    def is_shared(condition: Condition) -> bool:
        is_plain = condition.binding in (Binding.IF, Binding.ALL)
        return is_plain and all(condition in each.conditions for each in claims)

    return tuple(takewhile(is_shared, claims[0].conditions)) if claims else ()


def supposing(sentence: Sentence, conditions: tuple[Condition, ...]) -> Sentence:
    """The sentence with some of its conditions as suppositions, which outlast it."""
    conditions = tuple(takewhile(lambda each: not each.is_negated, conditions))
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
    first = next(
        (i for i, each in enumerate(sentence.assertions) if each.mood not in INTRODUCING or each.conditions),
        0,
    )
    return replace(sentence, assertions=(*rest[:first], *lifted, *rest[first:]))


def with_hypotheses(read: list[Read]) -> list[Read]:
    """In a result, what leads its first conclusion is a hypothesis, unless another conclusion has a rival."""
    places = [place for place, each in enumerate(read) if claims_of(each.sentence)]
    if not places:
        return read
    (words, first), later = read[places[0]], [read[place].words for place in places[1:]]
    conditions = shared_conditions(first)
    if later:
        is_rivalled = any(
            each.search(_GENERAL) or (each.search("if|when|for F|suppose|assume") and not each.search(ADDING))
            for each in later
        )
        reaches_all = bool(words.match("if|for")) and not is_rivalled
        conditions = tuple(takewhile(lambda each: reaches_all, conditions))
    return [*read[: places[0]], Read(words, supposing(first, conditions)), *read[places[0] + 1 :]]


def with_carried_conditions(read: list[Read]) -> list[Read]:
    """A sentence that goes on from one with a condition, in the same paragraph, is under it too."""
    result: list[Read] = []
    carried: tuple[Condition, ...] = ()
    alternatives = 0
    for words, sentence in read:
        own = (shared_conditions(sentence) if words.match(_LEADING) else ()) or _events(sentence)
        if words.match(_EXAMPLE):
            sentence, own = _localised(sentence)
        if result and words.search("(?:this|that|such a) (?:choice|value)"):
            sentence = _at_last_value(sentence, result[-1])
        is_rival = any(each.binding is Binding.IF for each in own) and not words.search(ADDING)
        is_sure, alternatives = bool(words.match(_SURELY)), alternatives + is_rival
        goes_on = not is_rival and bool(is_sure or words.match(f"{_LIKELY}|for (?:all|any|each|every)|if"))
        if words.search(_GENERAL) or not sentence.cues.isdisjoint(_TURNS):
            carried = ()
        carried = tuple(each for each in carried if _survives(each, sentence, goes_on=goes_on))
        assertions = (_under(each, carried, is_sure, alternatives > 1) for each in sentence.assertions)
        result.append(Read(words, replace(sentence, assertions=tuple(assertions))))
        carried = (*carried, *own)[-8:]
        if sentence.ends_paragraph or Cue.ABSURD in sentence.cues:
            carried, alternatives = (), 0
    return result


def _at_last_value(sentence: Sentence, before: Read) -> Sentence:
    """ "With this choice" takes up a value that the sentence before only mentioned."""
    said = [each.content for each in before.sentence.assertions]
    values = [
        each
        for each in before.words.formulas
        if isinstance(each, Inline) and defined_by(each) and each not in said
    ]
    if not values:
        return sentence
    name, condition = stems_of([defined_by(values[-1])]), Condition(Binding.IF, values[-1])
    assertions = (
        replace(each, conditions=(condition, *each.conditions))
        if each.mood is Mood.CLAIMED and name <= stems_in(each.content)
        else each
        for each in sentence.assertions
    )
    return replace(sentence, assertions=tuple(assertions))


def _survives(condition: Condition, sentence: Sentence, *, goes_on: bool) -> bool:
    """Not if the sentence gives its symbols a new range, or names another event."""
    if condition.binding is Binding.EVENT:
        return goes_on and not _events(sentence)
    renewed = {
        stem for each in sentence.assertions for stem in bound_by(each.conditions) | stems_of(each.symbols)
    }
    is_renewed = not renewed.isdisjoint(bound_by([condition]) or stems_in(condition.content))
    return not is_renewed and (goes_on or condition.binding is Binding.ALL)


def _events(sentence: Sentence) -> tuple[Condition, ...]:
    return tuple(
        c for claim in claims_of(sentence)[-1:] for c in claim.conditions if c.binding is Binding.EVENT
    )


def _localised(sentence: Sentence) -> tuple[Sentence, tuple[Condition, ...]]:
    """What an example supposes is a condition of its own claims."""
    supposed = [each for each in sentence.assertions if each.mood in INTRODUCING]
    own = tuple(Condition(Binding.IF, each.content, inner=each.conditions) for each in supposed)
    rest = (each for each in sentence.assertions if each not in supposed)
    claims = tuple(replace(each, conditions=own + each.conditions, is_ambiguous=True) for each in rest)
    return replace(sentence, assertions=claims), own


def _under(
    assertion: Assertion, carried: tuple[Condition, ...], is_sure: bool, has_rivals: bool
) -> Assertion:
    """After the last of several cases, or after a special value, a claim may as well be general."""
    if assertion.mood is not Mood.CLAIMED:
        return assertion
    added = [each for each in carried if each.binding is not Binding.ALL or _mentions(assertion, each)]
    ifs = [each.content for each in added if each.binding is Binding.IF]
    if not is_sure and any(has_rivals or (isinstance(each, Inline) and defined_by(each)) for each in ifs):
        return replace(assertion, is_ambiguous=True)
    marked = (each._replace(is_guessed=not is_sure and each.binding is not Binding.EVENT) for each in added)
    return replace(assertion, conditions=(*marked, *assertion.conditions))


def _mentions(assertion: Assertion, condition: Condition) -> bool:
    """Whether it has a symbol of the condition, and not just the same letter with an index."""
    shared = stems_in(assertion.content) & (bound_by([condition]) or stems_in(condition.content))
    if not isinstance(assertion.content, Inline | Display) or any(
        len(each) > 1 for each in condition.symbols
    ):
        return bool(shared)
    texts = [token.text for token in tokens_of(assertion.content)]
    return any(text.lstrip("\\") in shared and after != "_" for text, after in pairwise((*texts, "")))
