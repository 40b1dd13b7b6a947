"""One pass over a document, which opens and closes suppositions as its blocks and sentences do."""

from __future__ import annotations

import re
from dataclasses import replace

from ..document import Annotation, Block, Document, Notice, Reference, Row
from ..prose.assertions import Binding, Cue, Instruction, Mood, Sentence, Unmodelled
from ..prose.sentences import sentences
from ..symbols.names import name_of
from .annotations import Annotations, annotations_of
from .assertions import enter
from .conventions import drops_assumptions, note_conventions
from .entries import Entry
from .induction import at_one_index, hypotheses_of
from .scopes import Scope, doubted
from .statements import SUPPOSING, Harvest, Place, Statement

_ALTERNATIVES = re.compile(r"\b(one of|either|equivalent|any of|cases?|possibilities)\b", re.IGNORECASE)
_SUPPOSING = re.compile(r"\b(suppose|assume|let|choose|such that)\b[^.]*$", re.IGNORECASE)
_INSTEAD = re.compile(
    r"\b(if|suppose|assume),? (instead|on the other hand)|\bremaining (case|value)", re.IGNORECASE
)
_BRANCHES = (Cue.CASE, Cue.BASE, Cue.STEP, Cue.CONTRADICTION)


def harvest_of(document: Document) -> Harvest:
    harvest = Harvest(document)
    _walk(harvest, annotations_of(document), document.body, Place(0, document.body))
    return harvest


def _walk(harvest: Harvest, annotations: Annotations, block: Block, outer: Place) -> None:
    inherited = dict.fromkeys((*outer.local, *(_hypotheses(harvest, block.proves) if block.proves else ())))
    scope = Scope(harvest, block, outer, [*inherited], len(inherited))
    if block.proves in harvest.ends:
        scope.outer = replace(outer, requests=outer.requests | harvest.ends[block.proves].requests)
    _annotate(scope, annotations.labelled.get(block, []))
    for part in sentences(block):
        _annotate(scope, annotations.reached(block, part))
        if isinstance(part, Block):
            _child(scope, annotations, part)
            continue
        around = scope.outer
        given = _annotate(scope, annotations.for_rows(part), is_passing=True)
        try:
            _sentence(scope, part)
        except Exception as error:  # one sentence never costs the others
            message = f"a sentence was not read: {type(error).__name__}: {error}"
            harvest.document.notices.append(Notice(part.token.file.name, part.token.line, message))
            scope.local.append(_in_words(scope, part))
        scope.outer = replace(around, requests=around.requests | (scope.outer.requests & {"no assumptions"}))
        scope.local, scope.last_sentence = [each for each in scope.local if each not in given], part
    harvest.ends[block] = scope.place()
    if block.proves:
        harvest.proofs[block.proves] = block
    if block.kind == "result":  # a name may be explained after the conclusion that uses it
        names = [each for each in scope.local if each.mood is Mood.DEFINED]
        for claim in (each for each in harvest.by_target[block] if each.is_conclusion):
            later = (
                each for each in names if each.position > claim.position and each.introduced & claim.stems
            )
            known = frozenset().union(*(each.introduced for each in claim.place.local))
            local = (*claim.place.local, *(each for each in later if each.introduced.isdisjoint(known)))
            claim.place = replace(claim.place, local=local)


def _annotate(
    scope: Scope, asked: list[tuple[Annotation, Instruction]], *, is_passing: bool = False
) -> list[Statement]:
    """The result is what they suppose. ``is_passing`` keeps that from standing."""
    given: list[Statement] = []
    for annotation, instruction in asked:
        scope.outer = replace(scope.outer, requests=scope.outer.requests | {instruction.action})
        for assertion in instruction.assertions:
            sentence = Sentence(annotation.text.strip(), assertion.content.token)
            inner = replace(
                scope, outer=replace(scope.outer, is_in_case=is_passing or scope.outer.is_in_case)
            )
            given += enter(Entry(inner, sentence, assertion, is_given=True))
    return given


def _child(scope: Scope, annotations: Annotations, block: Block) -> None:
    """The items of a list that claims nothing are further suppositions, unless they are alternatives."""
    harvest, lead_in = scope.harvest, scope.last_sentence
    if scope.block.kind in ("section", "document") and block.kind in ("section", "result"):
        scope.local, scope.branches = [], []
    is_choice = block.kind == "item" and lead_in is not None and bool(_ALTERNATIVES.search(lead_in.quote))
    place = replace(scope.place(), is_in_case=is_choice or scope.place().is_in_case)
    if is_choice and lead_in and "case" not in lead_in.quote:  # no item is asserted by itself
        place = replace(place, local=(*place.local, replace(_in_words(scope, lead_in), place=place)))
    _walk(harvest, annotations, block, place)
    said = harvest.by_target[block]
    if block.kind in ("item", "definition", "assumption", "algorithm") and all(
        each.mood is not Mood.CLAIMED or block.kind != "item" for each in said
    ):
        new = [each for each in harvest.ends[block].local if each not in scope.local]
        is_led = lead_in is not None and bool(_SUPPOSING.search(lead_in.quote))
        if block.kind == "item" and place.proof and not is_led:  # each may be a case
            new = [each for each in new if each.mood is Mood.DEFINED]
        scope.local += map(_unmodelled, new) if is_choice else new


def _unmodelled(statement: Statement) -> Statement:
    """It warns that something is supposed of its symbols, and says no more."""
    content = Unmodelled(statement.sentence.quote, tuple(statement.formulas), statement.token)
    return replace(statement, content=content, symbols=(), conditions=(), binding=None, mood=Mood.SUPPOSED)


def _hypotheses(harvest: Harvest, result: Block) -> list[Statement]:
    """What a proof may suppose: all that its conclusions share, and with doubt what just one of them adds."""
    places = [each.place for each in harvest.by_target[result] if each.is_conclusion]
    if not places:
        return [*harvest.ends[result].local] if result in harvest.ends else []
    usable = [
        [each for each in place.local if each.binding not in (Binding.SOME, Binding.EVENT)]
        for place in places
    ]
    shared = [each for each in usable[0] if all(each in others for others in usable)]
    extras = {
        tuple(each for each in own if each not in shared and each.mood is not Mood.DEFINED) for own in usable
    }
    names = {each: None for own in usable for each in own if each.mood is Mood.DEFINED and each not in shared}
    extra = sorted({each for own in extras for each in own}, key=lambda each: (each.position, each.text))
    is_single = len(extras - {()}) == 1
    stems = [stem for each in names for stem in each.introduced]
    unique = [each for each in names if all(stems.count(stem) == 1 for stem in each.introduced)]
    return [*shared, *map(doubted if is_single else _unmodelled, extra), *map(doubted, unique)]


def _sentence(scope: Scope, sentence: Sentence) -> None:
    harvest, cues = scope.harvest, sentence.cues
    if _INSTEAD.search(sentence.quote) and Cue.CASE not in cues:
        scope.next_part()
    previous = _turn(scope, cues)
    for result in scope.place().results[:1] if scope.place().proof else ():
        harvest.cites[result] += [each.label for each in sentence.references if not each.external]
    note_conventions(harvest, sentence, scope.place().region)
    if drops_assumptions(sentence):
        scope.outer = replace(scope.outer, requests=scope.outer.requests | {"no assumptions"})
    else:
        _adopt(scope, sentence)
    if Cue.EVENT in cues:
        scope.local.append(replace(_in_words(scope, sentence), binding=Binding.EVENT))
    is_supposing = any(each.mood in SUPPOSING for each in sentence.assertions)
    if not is_supposing and not cues.isdisjoint(_BRANCHES):
        heads = [each for each in previous if each.sentence is previous[0].sentence]
        is_plain = len(heads) == 1 and heads[0].mood is Mood.SUPPOSED and not heads[0].symbols
        is_plain = is_plain and bool(re.search(r"\b(otherwise|else|if not)\b", sentence.quote, re.IGNORECASE))
        opposite = (
            replace(heads[0], is_negated=not heads[0].is_negated, sentence=sentence) if is_plain else None
        )
        scope.local.append(opposite or _in_words(scope, sentence))
    if Cue.INDUCTION in cues or (Cue.STEP in cues and not scope.indices):
        scope.indices = (
            [stem for each in sentence.symbols if (stem := name_of(each))] or scope.indices or ["n", "k", "t"]
        )
    for assertion in sentence.assertions:
        if Cue.STEP in cues and (hypotheses := hypotheses_of(scope, sentence, assertion)):
            scope.local += hypotheses
        else:
            enter(Entry(scope, sentence, at_one_index(scope, assertion)))
    if Cue.ABSURD in cues:
        scope.end([Cue.CONTRADICTION])


def _turn(scope: Scope, cues: frozenset[Cue]) -> list[Statement]:
    """The result is what was supposed in the case that a new one ends."""
    if Cue.PART in cues:
        scope.next_part()
    if Cue.CASES_END in cues:
        scope.end([Cue.CASE, Cue.BASE, Cue.STEP])
    if (
        Cue.STEP in cues
        and not scope.end([Cue.BASE])
        and all(each.cue is not Cue.STEP for each in scope.branches)
    ):
        scope.end([Cue.CASE])
    previous = scope.end([Cue.CASE]) if Cue.CASE in cues else []
    for cue in _BRANCHES:
        if cue in cues:
            scope.begin(cue)
    return previous


def _in_words(scope: Scope, sentence: Sentence) -> Statement:
    content = Unmodelled(sentence.quote, sentence.symbols, sentence.token)
    return Statement(Mood.SUPPOSED, content, sentence.token, scope.place(), sentence)


def _adopt(scope: Scope, sentence: Sentence) -> None:
    """Suppose the assumptions that a result names, or the hypotheses of another result."""
    harvest, place = scope.harvest, scope.place()
    if not place.results or (place.proof and Cue.UNDER not in sentence.cues):
        return
    for target in _targets(harvest, sentence):
        is_assumption = isinstance(target, Block) and any(
            each.kind == "assumption" for each in target.lineage()
        )
        if not (is_assumption or Cue.UNDER in sentence.cues):
            continue
        harvest.selects_assumptions |= is_assumption
        is_result = isinstance(target, Block) and target.kind == "result"
        said = (
            _hypotheses(harvest, target)
            if is_result and isinstance(target, Block)
            else harvest.by_target[target]
        )
        supposed = [each for each in said if each.mood in SUPPOSING] or [_in_words(scope, sentence)]
        scope.local += [each for each in supposed if each not in scope.local]


def _targets(harvest: Harvest, sentence: Sentence) -> list[Block | Row]:
    def target(reference: Reference) -> Block | Row | None:
        return None if reference.external else harvest.document.labels.get(reference.label)

    found = [each for each in map(target, sentence.references) if each]
    for first, last in (map(target, ends) for ends in sentence.ranges):
        if isinstance(first, Block) and isinstance(last, Block):
            alike = [block for block in harvest.ends if block.kind == first.kind]
            found += alike[alike.index(first) : alike.index(last)] if first in alike and last in alike else ()
    return found
