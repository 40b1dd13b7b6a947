"""A document's prose, sentence by sentence."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache

from ....theory.notation.tex.lexing import DAMAGED
from ..document import Block, Display, Piece, Tokens
from ..symbols.names import names_in
from .assertions import Assertion, Cue, Declaration, Mood, Paraphrase, Sentence, Unmodelled
from .attachment import assertions_of
from .cases import with_cases
from .clauses import clauses_of
from .context import Context, Property, stems_in
from .cues import cues_in, symbols_for
from .definitions import definition_in
from .groups import groups_of
from .phrases import Phrase, Unit, phrase_of, runs_of
from .reach import ADDING, Read, with_carried_conditions, with_hypotheses
from .statements import unmodelled
from .reasons import POINTER, reasons_in

MOST_WORDS = 400
"""A longer sentence asserts nothing."""
_USUAL_MOODS = {"assumption": Mood.SUPPOSED, "definition": Mood.DEFINED}
_GLOSS = rf"here(?! and)(?! we (?:show|prove|consider))|(?:in |for )?(?:{POINTER})(?: ,)? (?:follows?|holds?|uses?|is|are|comes?|we|by|from)"
_RETRACTION = (
    r"(?:but |however |unfortunately |alas |of course )?(?:, )?(?:this|that|it|the (?:above|last|latter))(?: \w+)? (?:, however , )?"
    r"(?:is (?:\w+ly |of course )?(?:false|wrong|incorrect|not (?:true|correct|valid|the case))|fails|(?:does|need) not hold)(?! that)"
)


def sentences(block: Block) -> list[Sentence | Block]:
    """The sentences of a block, and the blocks among them, in order."""
    *_, root = block.lineage()
    return _prose_of(root)[block]


def margin(pieces: Iterable[Piece]) -> Sentence | None:
    """What the margin of a row says. Its formulas are reasons."""
    words = phrase_of(pieces)
    if not words.pieces:
        return None
    inside = words[1:-1] if words.fullmatch(r"\( .* \)") else words
    return sentence_of(Phrase((Unit("since", ()),)) + inside, Mood.CLAIMED, Context("proof"))


def sentence_of(words: Phrase, mood: Mood, context: Context) -> Sentence:
    """One sentence. ``mood`` is that of its statements where no word gives one."""
    return _read(words, mood, context)[0]


def _read(words: Phrase, mood: Mood, context: Context) -> tuple[Sentence, Mood | None]:
    """With the mood that it passes on, if it leads in to something."""
    cues, assertions, passed = cues_in(words[:MOST_WORDS]), [], None
    if (
        Cue.WHOLE_PAPER in cues
        and mood is Mood.CLAIMED
        and context.place != "proof"
        and not words.search("D")
    ):
        mood = Mood.SUPPOSED
    if len(words) <= MOST_WORDS and not words.search(rf"\?|{DAMAGED}"):
        groups = groups_of(list(clauses_of(words)), mood, context)
        assertions = assertions_of(groups, context, is_adding=bool(words.search(ADDING)))
        last = next(group for group in reversed(groups) if group.kind == "main")
        passed = last.mood if not last.words.search("[FD]") or last.mood is Mood.GOAL else None
    if Cue.STEP in cues and (
        found := words.search(
            r"(?:holds|true|valid|it|this|claim|R) (?:for|at|up to) (?:\w+ ){0,2}(?P<index>[TF])"
        )
    ):
        assertions = _with_hypothesis(
            assertions, Unmodelled("claim", found.group("index").terms, words.token)
        )
    if words.search("resp"):  # which words go with which symbol is not worked out
        assertions = [_in_words(each, words) for each in assertions]
    if words.search("(?:is|are) (?:called|termed|known as|said to)"):
        assertions = [each for each in assertions if each.mood is Mood.DEFINED]
    assertions = [each for each in assertions if _bears(each, cues, words)]
    if reasons := reasons_in(words[:MOST_WORDS]):
        assertions = [each if each.is_reason else replace(each, reasons=reasons) for each in assertions]
    ranges = tuple(
        (each.references[0], each.references[-1])
        for found in words.finditer("R (?:-|to|through) R")
        if (each := found.group()).references
    )
    sentence = Sentence(
        words.quote,
        words.token,
        (),
        cues,
        symbols_for(words, cues),
        words.references,
        ranges,
        words.text.endswith("¶"),
    )
    return _with_mentions(sentence, assertions, words), passed


def _in_words(assertion: Assertion, words: Phrase) -> Assertion:
    if not isinstance(assertion.content, Declaration | Paraphrase) or not words.search("T"):
        return assertion
    return replace(assertion, content=unmodelled(words), conditions=())


def _bears(assertion: Assertion, cues: frozenset[Cue], words: Phrase) -> bool:
    """Words about no symbol matter only where something is supposed. A cited assumption speaks for itself."""
    content = assertion.content
    if not isinstance(content, Unmodelled) or assertion.mood is Mood.MENTIONED:
        return assertion.mood is not Mood.MENTIONED or isinstance(content, Display)
    if Cue.UNDER in cues and any(f"[{each.label}]" in content.words for each in words.references):
        return False
    return bool(stems_in(content)) or (
        assertion.mood is Mood.SUPPOSED and bool(words.search("suppose|assume|case|if"))
    )


def _with_hypothesis(assertions: list[Assertion], hypothesis: Unmodelled) -> list[Assertion]:
    """The induction hypothesis in place of the words that state it."""
    kept = [
        replace(each, conditions=tuple(c for c in each.conditions if not isinstance(c.content, Unmodelled)))
        for each in assertions
        if not isinstance(each.content, Unmodelled)
    ]
    return [Assertion(Mood.SUPPOSED, hypothesis), *kept]


def _with_mentions(sentence: Sentence, assertions: list[Assertion], words: Phrase) -> Sentence:
    """Each display that nothing asserts is mentioned."""
    contents = {id(part.content) for each in assertions for part in (each, *each.conditions)}
    for formula in words.formulas:
        if id(formula) not in contents and isinstance(formula, Display):
            assertions.append(Assertion(Mood.MENTIONED, formula))
    return replace(sentence, assertions=tuple(assertions))


@lru_cache(maxsize=1)
def _prose_of(root: Block) -> dict[Block, list[Sentence | Block]]:
    reader = _Reader()
    reader.read(root, Context(), None)
    return reader.found


@dataclass
class _Reader:
    found: dict[Block, list[Sentence | Block]] = field(default_factory=dict)
    stated: dict[Block, Context] = field(default_factory=dict)
    """What is known at the end of each result, with which its proof begins."""
    last_subject: Tokens = ()

    def read(self, block: Block, context: Context, lead_in: Mood | None) -> None:
        usual = lead_in or _USUAL_MOODS.get(context.place, Mood.CLAIMED)
        parts: list[Read | Block] = []
        passed = None
        for part in _glossed(runs_of(_pieces(block))):
            if isinstance(part, Block):
                self._enter(part, context, passed or (lead_in if block.kind == "item" else None))
                parts.append(part)
                continue
            is_led = passed is not None and bool(
                part.match(
                    r"[FD]|(?:this|that|it) (?:is equivalent|becomes|reads|means)|equivalently|ie|that is"
                )
            )
            sentence, passed = self._sentence(part, passed if passed and is_led else usual, context)
            if part.match(_RETRACTION) and parts and isinstance(last := parts[-1], Read):
                parts[-1] = Read(last.words, _with_mentions(last.sentence, [], last.words))
            parts.append(Read(part, sentence))
            context.seen.update(*map(names_in, part.terms))
        read = [part for part in parts if isinstance(part, Read)]
        if context.place == "result":
            read = with_hypotheses(read)
        elif context.place == "proof":
            read = with_cases(read)
        final = iter(with_carried_conditions(read))
        self.found[block] = [part if isinstance(part, Block) else next(final).sentence for part in parts]

    def _enter(self, block: Block, context: Context, passed: Mood | None) -> None:
        if block.kind == "item":
            self.read(block, context, passed if passed is not Mood.CLAIMED else None)
        elif block.kind == "section":
            self.read(block, context, None)
        elif block.kind in ("assumption", "definition", "algorithm"):
            self.read(block, replace(context, place=block.kind), None)
        else:
            inner = (self.stated.get(block.proves, context) if block.proves else context).within(block.kind)
            inner.seen |= context.seen
            self.stated[block] = inner
            self.read(block, inner, None)

    def _sentence(self, words: Phrase, mood: Mood, context: Context) -> tuple[Sentence, Mood | None]:
        definition = definition_in(words[:MOST_WORDS], context.place, self.last_subject)
        if definition is None:
            return _read(words, mood, context)
        if definition.name and definition.body.pieces:
            self.last_subject = definition.subject
            meaning = sentence_of(definition.body, Mood.SUPPOSED, context.within("assumption")).assertions
            meaning = tuple(each for each in meaning if each.mood in (Mood.SUPPOSED, Mood.DEFINED))
            is_plain = definition.body.search("exists?|there|some") is None
            context.properties[definition.name] = Property(
                definition.subject, definition.parameters, definition.noun, meaning * is_plain
            )
        sentence = Sentence(
            words.quote, words.token, cues=frozenset({Cue.PROPERTY}), ends_paragraph=words.text.endswith("¶")
        )
        return _with_mentions(sentence, [], words), Mood.MENTIONED


def _pieces(block: Block) -> list[Piece]:
    """A heading such as "Case 1: $x > 0$" is read as the first sentence."""
    title = phrase_of(block.title)
    is_turn = block.kind in ("item", "section", "other") and title.search(
        r"^(?:\w+ )?case|(?:induction|inductive) step"
    )
    return [*block.title, *block.pieces] if is_turn and title.search("F|\\d|step|base") else block.pieces


def _glossed(parts: Iterable[Phrase | Block]) -> list[Phrase | Block]:
    """A sentence that explains the last display, as "Here $c$ is ..." does, is joined to that display's."""
    joined: list[Phrase | Block] = []
    for part in parts:
        last = joined[-1] if joined else None
        if isinstance(part, Phrase) and isinstance(last, Phrase) and len(last) + len(part) < MOST_WORDS:
            if part.match(_GLOSS) and last.search("D") and not part.search("D|then|so|hence|thus|therefore"):
                joined[-1] = (
                    last + Phrase((Unit(",", ()), *[Unit("where", ())] * (not part.match("here")))) + part
                )
                continue
        joined.append(part)
    return joined
