"""A document's prose, sentence by sentence."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache

from ..document import Block, Piece, Tokens, Word
from ..symbols.names import names_in
from .analysis import MOST_WORDS, sentence_of, sequel_of, silent
from .assertions import Assertion, Cue, Mood, Sentence
from .cases import with_cases
from .context import Context, Property
from .definitions import definition_in
from .lexing import phrase_of, runs_of
from .markers import MARKERS
from .phrases import Phrase, either, unit
from .reach import Read, with_carried_conditions, with_hypotheses
from .reasons import POINTER

_USUAL_MOODS = {"assumption": Mood.SUPPOSED, "definition": Mood.DEFINED}
_GLOSS = either(rf"""
    here(?! and)(?! we (?:show|prove|consider))
    (?:in |for )?(?:{POINTER})(?: ,)? (?:follows?|holds?|uses?|is|are|comes?|we|by|from)
""")
_PROVISO = (
    r"this (?:\w+ )?(?:holds|is (?:true|valid))(?: only(?= for| if| when)|(?= provided| when| as long))"
)
_RETRACTION = (
    r"(?:but |however |unfortunately |alas |of course )?(?:, )?(?:this|that|it|the (?:above|last|latter))"
    rf"(?: \w+)? (?:, however , )?(?:{MARKERS['refuted']})(?! (?:if|when|for|unless))"
)
_RESTATING = r"(?:this|that|it) (?:is equivalent|becomes|reads|means|amounts)|equivalently|ie|that is"
_HEADING = r"^(?:\w+ )?case (?:.* )?(?:F|\d+)|^base case|(?:induction|inductive) step"


def sentences(block: Block) -> list[Sentence | Block]:
    """The sentences of a block, and the blocks among them, in order."""
    *_, root = block.lineage()
    return _prose_of(root)[block]


@lru_cache(maxsize=1)
def _prose_of(root: Block) -> dict[Block, list[Sentence | Block]]:
    reader = _Reader()
    reader.read(root, Context(), None)
    return reader.found


@dataclass
class _Reader:
    found: dict[Block, list[Sentence | Block]] = field(default_factory=dict)
    stated: dict[Block | None, Context] = field(default_factory=dict)
    """What is known at the end of each result, with which its proof begins."""
    last_subject: Tokens = ()
    """That of the last definition of an adjective."""

    def read(self, block: Block, context: Context, lead_in: Assertion | None) -> None:
        """``lead_in`` has the mood and the conditions that an item takes from before its list."""
        usual = lead_in.mood if lead_in else _USUAL_MOODS.get(context.place, Mood.CLAIMED)
        parts: list[Read | Block] = []
        last: Read | None = None
        for part in _glossed(runs_of(_pieces(block))):
            if isinstance(part, Block):
                self._enter(
                    part, context, (_sequel(last, usual, context) or lead_in) if part.kind == "item" else None
                )
                parts.append(part)
                continue
            follows = last if parts[-1:] == [last] else None
            led = _sequel(follows, usual, context) if part.match("[FD]") else None
            is_restated = (
                follows and part.match(_RESTATING) and _last_mood(follows) in (Mood.GOAL, Mood.MENTIONED)
            )
            mood = _last_mood(follows) if follows and is_restated else led.mood if led else usual
            if follows and part.match(_RETRACTION) and not part.search("absurd|impossible"):
                parts[-1] = Read(follows.words, silent(follows.words))
            last = Read(part, _under(self._sentence(part, mood, context), led or lead_in))
            parts.append(last)
            context.seen.update(*map(names_in, part.terms))
        read = [part for part in parts if isinstance(part, Read)]
        read = {"result": with_hypotheses, "proof": with_cases}.get(context.place, list)(read)
        final = iter(with_carried_conditions(read))
        self.found[block] = [part if isinstance(part, Block) else next(final).sentence for part in parts]

    def _enter(self, block: Block, context: Context, lead_in: Assertion | None) -> None:
        if block.kind in ("assumption", "definition", "algorithm"):
            context = replace(context, place=block.kind)
        elif block.kind not in ("item", "section"):
            outer, context = context, self.stated.get(block.proves, context).within(block.kind)
            context.seen |= outer.seen
            self.stated[block] = context
        self.read(block, context, lead_in)

    def _sentence(self, words: Phrase, mood: Mood, context: Context) -> Sentence:
        definition = definition_in(words[:MOST_WORDS], context.place, self.last_subject)
        if definition is None:
            words = unit("case") + words if context.place == "proof" and words.match("F :") else words
            return sentence_of(words, mood, context)
        name, self.last_subject, parameters, noun, body = definition
        if name and body.pieces:
            said = sentence_of(body, Mood.SUPPOSED, context.within("assumption")).assertions
            is_plain = not body.search("exists?|there|some") and all(
                each.mood is Mood.SUPPOSED for each in said
            )
            context.properties[name] = Property(self.last_subject, parameters, noun, said * is_plain)
        return silent(words, [Cue.PROPERTY])


def _sequel(read: Read | None, mood: Mood, context: Context) -> Assertion | None:
    """What a sentence passes on, if it is unfinished or points ahead."""
    if read is None or not read.words.search(r"following|follows|below|(?:[^.¶ ]+|case \S+ \.)(?: ¶)*$"):
        return None
    if read.words.search("D"):
        return None
    return sequel_of(read.words, Mood.MENTIONED if Cue.PROPERTY in read.sentence.cues else mood, context)


def _last_mood(read: Read) -> Mood:
    return read.sentence.assertions[-1].mood if read.sentence.assertions else Mood.CLAIMED


def _under(sentence: Sentence, lead_in: Assertion | None) -> Sentence:
    if lead_in is None:
        return sentence
    assertions = (
        replace(each, conditions=lead_in.conditions + each.conditions) for each in sentence.assertions
    )
    return replace(sentence, assertions=tuple(assertions))


def _pieces(block: Block) -> list[Piece]:
    """A heading such as "Case 1: $x > 0$" is read as the first sentence."""
    is_turn = block.kind in ("item", "section", "other") and phrase_of(block.title).search(_HEADING)
    return [*block.title, Word(".", block.token), *block.pieces] if is_turn else block.pieces


def _glossed(parts: Iterable[Phrase | Block]) -> list[Phrase | Block]:
    """A sentence that explains the last display, as "Here $c$ is ..." does, is joined to that display's."""
    joined: list[Phrase | Block] = []
    for part in parts:
        last = joined[-1] if joined else None
        if isinstance(part, Phrase) and isinstance(last, Phrase) and _explains(part, last):
            rest = found.after if (found := part.match(_PROVISO)) else part
            joined[-1] = last + unit(",") + (rest if found or part.match("here") else unit("where") + rest)
        else:
            joined.append(part)
    return joined


def _explains(sentence: Phrase, before: Phrase) -> bool:
    is_gloss = sentence.match(f"{_GLOSS}|{_PROVISO}") and not sentence.search(
        "D|then|so|hence|thus|therefore"
    )
    return bool(is_gloss and before.search("D")) and len(before) + len(sentence) < MOST_WORDS // 2
