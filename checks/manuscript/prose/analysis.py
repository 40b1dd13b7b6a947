"""One sentence, from its words to its assertions, its cues and its reasons."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from ....theory.notation.tex.lexing import DAMAGED
from ..document import Display, Inline, Row
from .assertions import Assertion, Cue, Declaration, Mood, Paraphrase, Sentence, Unmodelled
from .attachment import assertions_of
from .clauses import clauses_of
from .context import Context, stems_in
from .cues import cues_in, symbols_for
from .groups import groups_of
from .phrases import Phrase, unit
from .reach import ADDING
from .reasons import reasons_in
from .shapes import defined_by
from .statements import unmodelled

MOST_WORDS = 400
"""A longer sentence asserts nothing."""
_HYPOTHESIS = r"(?:holds|true|valid|it|this|claim|statement|R) (?:for|at|up to) (?:\w+ ){0,2}(?P<index>[TF])"


def sentence_of(words: Phrase, mood: Mood, context: Context) -> Sentence:
    """``mood`` is that of its statements where no word gives one."""
    if len(words) > MOST_WORDS or words.search(rf"\?|{DAMAGED}"):
        return silent(words)
    cues = cues_in(words)
    if (
        Cue.WHOLE_PAPER in cues
        and mood is Mood.CLAIMED
        and context.place != "proof"
        and not words.search("D")
    ):
        mood = Mood.SUPPOSED
    assertions = _assertions(words, mood, context)
    if Cue.STEP in cues and (found := words.search(_HYPOTHESIS)):
        assertions = _with_hypothesis(
            assertions, Unmodelled("claim", found.group("index").terms, words.token)
        )
    if words.search("resp"):
        assertions = [_in_words(each, words) for each in assertions]
    if words.search("(?:is|are) (?:called|termed|known as|said to)"):
        assertions = [each for each in assertions if each.mood is Mood.DEFINED]
    if context.place == "proof":
        assertions = [_with_excuse(each, words, cues) for each in assertions]
    reasons = reasons_in(words)
    cited = (each if each.is_reason else replace(each, reasons=reasons) for each in assertions)
    return _sentence(words, [each for each in cited if _bears(each, cues, words)], cues)


def silent(words: Phrase, cues: Iterable[Cue] = ()) -> Sentence:
    """A sentence that asserts nothing."""
    return _sentence(words, [], frozenset(cues))


def sequel_of(words: Phrase, mood: Mood, context: Context) -> Assertion | None:
    """What a sentence that leads in to a list or a display would make of a formula after it."""
    words = words.without(
        r"[.:](?: ¶)*$|¶|(?<!make )(?:the|these) following(?: \w+){0,3}?(?= [.:,])|as follows"
    )
    if not words.pieces or len(words) > MOST_WORDS:
        return None
    blank = Display("", (Row((words.token._replace(text=r"\cdot"),)),), words.token)
    assertions = _assertions(words + unit("D", blank), mood, context.within(context.place))
    return next((each for each in assertions if each.content is blank), Assertion(Mood.MENTIONED, blank))


def _assertions(words: Phrase, mood: Mood, context: Context) -> list[Assertion]:
    groups = groups_of(list(clauses_of(words)), mood, context)
    return assertions_of(groups, context, is_adding=bool(words.search(ADDING)))


def _sentence(words: Phrase, assertions: list[Assertion], cues: frozenset[Cue]) -> Sentence:
    """Each display that nothing asserts is mentioned."""
    said = {part.content for each in assertions for part in (each, *each.conditions)}
    displays = (each for each in words.formulas if isinstance(each, Display) and each not in said)
    mentions = (Assertion(Mood.MENTIONED, each) for each in displays)
    ends = (found.group().references for found in words.finditer("R (?:-|to|through) R"))
    return Sentence(
        words.quote,
        words.token,
        (*assertions, *mentions),
        cues,
        symbols_for(words, cues),
        words.references,
        tuple((each[0], each[-1]) for each in ends),
        words.text.endswith("¶"),
    )


def _with_hypothesis(assertions: list[Assertion], hypothesis: Unmodelled) -> list[Assertion]:
    """The induction hypothesis in place of the words that state it."""
    kept = [
        replace(each, conditions=tuple(c for c in each.conditions if not isinstance(c.content, Unmodelled)))
        for each in assertions
        if not isinstance(each.content, Unmodelled)
    ]
    return [Assertion(Mood.SUPPOSED, hypothesis), *kept]


def _with_excuse(assertion: Assertion, words: Phrase, cues: frozenset[Cue]) -> Assertion:
    """That a choice can be made, or that no generality is lost, is itself a claim, which is not checked."""
    content, mood = assertion.content, assertion.mood
    if mood is Mood.SUPPOSED and Cue.WITHOUT_LOSS in cues:
        return replace(assertion, guesses=(*assertion.guesses, "no generality is lost"))
    is_chosen = mood is Mood.CHOSEN or (mood is Mood.SUPPOSED and words.search("let .*st"))
    if is_chosen and isinstance(content, Inline | Display) and len(stems_in(content)) > 1:
        name = defined_by(content)
        if not name or name not in assertion.symbols:
            return replace(assertion, guesses=(*assertion.guesses, "the choice can be made"))
    return assertion


def _in_words(assertion: Assertion, words: Phrase) -> Assertion:
    """After "respectively", which words go with which symbol is not worked out."""
    if isinstance(assertion.content, Declaration | Paraphrase) and words.search("T"):
        return replace(assertion, content=unmodelled(words), conditions=())
    return assertion


def _bears(assertion: Assertion, cues: frozenset[Cue], words: Phrase) -> bool:
    """Words about no symbol matter only where something is supposed. A cited assumption speaks for itself."""
    content = assertion.content
    if assertion.mood is Mood.MENTIONED:
        return isinstance(content, Display)
    if not isinstance(content, Unmodelled):
        return True
    if Cue.UNDER in cues and any(f"[{each.label}]" in content.words for each in words.references):
        return False
    is_supposed = assertion.mood is Mood.SUPPOSED and words.search("suppose|assume|case|if")
    return bool(stems_in(content) or (is_supposed and "following" not in content.words))
