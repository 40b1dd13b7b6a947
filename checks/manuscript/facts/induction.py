"""Induction hypotheses: those that are given in words, and those that say too much."""

from __future__ import annotations

import re
from dataclasses import replace

from ....theory.notation.tex.tokens import tokenise
from ..chains.groups import spelled
from ..document import Inline
from ..prose.assertions import Assertion, Binding, Condition, Mood, Sentence, Unmodelled
from ..symbols.names import name_of, names_in
from .scopes import Scope
from .statements import Statement

_SUPPOSING = re.compile(r"\b(assum\w+|suppos\w+|if)\b", re.IGNORECASE)
_INDEX = re.compile(r"([A-Za-z]|\\[a-z]+)( ?- ?1)?")


def hypotheses_of(scope: Scope, sentence: Sentence, assertion: Assertion) -> list[Statement]:
    """The last goal of the proof, or else its result, at that one index. What "it" means is a guess."""
    said, place = assertion.content, scope.place()
    if not (isinstance(said, Unmodelled) and said.words == "claim" and len(said.about) == 1 and place.proof):
        return []
    if not (_INDEX.fullmatch(spelled(said.about[0])) and _SUPPOSING.search(sentence.quote)):
        return []
    before = [each for each in scope.harvest.by_region[place.region] if isinstance(each.content, tuple)]
    goals = [each for each in before if each.mood is Mood.GOAL and each.place.proof is place.proof]
    targets = goals or [each for each in before if each.is_conclusion]
    targets = [
        each for each in targets if each.sentence is targets[-1].sentence and _is_unconditional(each, scope)
    ]
    stems = [*(scope.indices if len(scope.indices) == 1 else ()), *names_in(said.about[0])]
    stem = next((stem for stem in stems if any(stem in each.stems for each in targets)), None)
    if stem is None:
        return []
    letter = tuple(said.token._replace(text=token.text) for token in tokenise("\\" * (len(stem) > 1) + stem))
    marks = {"links": (), "is_conclusion": False, "is_ambiguous": False, "is_doubtful": True}
    return [
        replace(
            each,
            mood=Mood.SUPPOSED,
            place=place,
            sentence=sentence,
            token=said.token,
            instance=(letter, said.about[0]),
            **marks,
        )
        for each in targets
        if stem in each.stems
    ]


def at_one_index(scope: Scope, assertion: Assertion) -> Assertion:
    """An induction may suppose its claim at n, or up to n. To suppose it for all n would be a circle."""
    if assertion.mood is not Mood.SUPPOSED or not scope.indices:
        return assertion

    def is_circular(condition: Condition) -> bool:
        range_ = spelled(condition.content.tokens) if isinstance(condition.content, Inline) else ""
        is_on_index = any(name_of(each) in scope.indices for each in condition.symbols)
        return condition.binding is Binding.ALL and is_on_index and not re.search(r"<|\\le|dots|\[", range_)

    kept = (
        each._replace(binding=Binding.IF, symbols=()) if is_circular(each) else each
        for each in assertion.conditions
    )
    return replace(assertion, conditions=tuple(kept))


def _is_unconditional(target: Statement, scope: Scope) -> bool:
    return all(each.binding is Binding.ALL or each in scope.local for each in target.place.local)
