"""The words that mark a turn in an argument, or say how long a supposition lasts."""

from __future__ import annotations

from ..document import Tokens
from .assertions import Cue
from .phrases import Phrase

_SUPPOSING = r"(?:suppose|assume|consider|let)"
_CASE = r"(?:\w+ )?cases?"
_ASSUMED = r"assumptions?|conditions?|hypothes[ie]s|setting|notation|setup"
_CUES = {
    Cue.CASE: rf"^(?:\( \w+ \) )?(?:(?:first|second|third|last|sub) )?case(?! of)|^(?:otherwise|if not)(?: ,)?"
    r"|(?:consider|treat|handle|turn to|begin with|start with|deal with|(?<=^)in|(?<=^)for) the (?:first|second|third|other|remaining|last|opposite|general|complementary) case"
    rf"|(?:consider|treat|handle|turn to|begin with|start with|deal with)(?: first| now| next)? the {_CASE} (?:where|when|that|of|in which|F)"
    rf"|(?:^|we |let us )(?:first|next|finally) (?:, )?(?:we )?(?:suppose|assume)|(?:suppose|assume) (?:now )?(?:first|next|instead|finally)",
    Cue.CASES_END: r"in (?:both|either|all|each|any|every)(?: of the)?(?: \w+)? cases?|(?:both|all|two|three|these) cases (?:together|give|yield|show)|either way|^in general"
    r"|(?:combin\w+|putting|summing up|collecting) (?:\w+ ){0,3}cases|(?:completes|closes|finishes|concludes|ends) the induction|^(?:hence |thus |so |therefore )?(?:, )?by induction ,"
    r"|^(?:altogether|overall|in summary|in conclusion|to conclude|to sum up|putting (?:\w+ ){1,3}together)",
    Cue.PART: r"^conversely|^for the (?:converse|reverse|other (?:direction|implication|inclusion))|^\( (?:implies|impliedby|[a-h]|[ivx]+) \)(?! (?:follows|is|holds|uses|and))"
    r"|^(?:implies|impliedby|sufficiency|necessity)(?= [:.])|^(?:proof of |for )?(?:part|item|statement|claim|assertion) (?:\( \w+ \)|\d|R)(?= [.:,])"
    r"|(?:for|to prove|turn to|we (?:now |next )?prove|as for) the (?:second|third|last|other|lower|upper) (?:part|claim|statement|assertion|bound)"
    r"|(?:to prove|turn to|we (?:now |next )?prove|^for) \( (?:[a-h]|[ivx]+) \)|(?:prove|show) the converse",
    Cue.INDUCTION: r"induction (?:on|over|in)|(?:proceed|argue|is|prove|show|goes) (?:\w+ ){0,3}by (?:\w+ )?induction|use (?:\w+ )?induction|^by induction \.|induct on",
    Cue.BASE: r"^(?:for |in )?(?:the )?(?:base (?:case|step)|basis|induction (?:base|basis|start))",
    Cue.STEP: r"^(?:now )?(?:, )?(?:for |in )?(?:the )?(?:induction|inductive) (?:step|hypothesis(?= :))|(?:suppose|assume) (?:\w+ )?(?:, )?(?:inductively|by induction|for induction|as (?:the )?induct\w+ hypothesis)"
    r"|(?:suppos\w+|assum\w+|if) (?:now )?(?:that )?(?:it|this|the \w+|R|the \w+ R)(?: (?:holds|is true|is valid|has been \w+))? (?:for|at|up to) (?:some |all |an? )?(?:\w+ )?[TF]",
    Cue.CONTRADICTION: rf"(?:for|by|towards?|sake of|way of|seeking|to get|to reach) (?:a )?contradiction|{_SUPPOSING} (?:\w+ )?(?:, )?(?:on |to )?the contrary"
    r"|(?:suppose|assume) (?:not|otherwise|the opposite)|(?:suppose|assume) (?:that )?(?:the \w+|this|it) (?:is false|fails|does not hold|is not)",
    Cue.ABSURD: r"(?<!for )(?<!towards )(?<!toward )(?<!seeking )(?<!to get )(?<!to reach )(?:an? |the desired |this )contradiction|^contradiction|, contradiction|contradict(?:s|ing)?|(?:is|are) (?:absurd|impossible)|contrary to",
    Cue.WITHOUT_LOSS: r"wlog|we (?:may|can) (?:\w+ )?assume|by (?:symmetry|scaling|homogeneity|rescaling) (?:, )?(?:we )?(?:assume|suppose)",
    Cue.EVENT: r"(?:we|us) (?:\w+ )?(?:condition|work|restrict \w+|argue) (?:on|to|under) (?:\w+ ){0,3}(?:event|T)|^(?:now )?condition on|(?:assume|suppose) (?:that )?(?:the|this) (?:\w+ )?event",
    Cue.WHOLE_PAPER: r"throughout(?! (?:this|the) (?:rest of th\w+ )?(?:sub)?(?:section|proof|example))|from now on|henceforth|hereafter|in (?:what follows|the sequel)"
    r"|(?:rest|remainder) of th(?:e|is) (?:paper|notes?|article|work|thesis)|here and (?:in|below|later)|in this (?:paper|note|article|work)",
    Cue.THIS_SECTION: r"(?:in|throughout|of|for) this (?:(?:sub)?section|example|paragraph|remark)|(?:rest|remainder) of the (?:sub)?section|for (?:now|the moment|the time being)|temporarily",
    Cue.UNDER: rf"under (?:the )?(?:same |above )?(?:{_ASSUMED}|R)|(?:suppose|assume|let|if|grant) (?:that )?(?:the )?(?:\w+ )?(?:{_ASSUMED}) (?:(?:of|in) (?:\w+ )?)?R|(?:suppose|assume|let) (?:that )?R"
    rf"|(?:in|with) the (?:same )?(?:{_ASSUMED}) (?:of|as in)|satisf(?:y|ies|ying) (?:the )?(?:(?:{_ASSUMED}) (?:of \w+ )?)?R|(?:be|are|is) as in (?:\w+ )?R|in force",
    Cue.CHANGING: r"(?:change|vary|differ|different|changing|varying)s? (?:\w+ )?(?:from (?:one )?(?:line|place|occurrence)|(?:at|in|on|between) (?:each|every|different) |between (?:lines|occurrences))\S*|generic (?:\w+ )?constants?",
}


def cues_in(sentence: Phrase) -> frozenset[Cue]:
    cues = {cue for cue, pattern in _CUES.items() if sentence.search(pattern)}
    if not cues.isdisjoint((Cue.BASE, Cue.STEP, Cue.CASES_END)):
        cues.discard(Cue.CASE)
    if Cue.CONTRADICTION in cues and not sentence.search(r"then|contradict(?:s|ing)|absurd|impossible"):
        cues.discard(Cue.ABSURD)
    return frozenset(cues)


def symbols_for(sentence: Phrase, cues: frozenset[Cue]) -> tuple[Tokens, ...]:
    """The constants that may change, the variable of an induction, or an event."""
    if Cue.CHANGING in cues:
        return tuple(term for found in sentence.finditer(r"(?<!on )T") for term in found.group().terms)
    found = sentence.search(
        r"(?:induct|induction) (?:on|over|in) T|(?:event|on) T"
        if cues & {Cue.INDUCTION, Cue.EVENT}
        else "(?!)"
    )
    return found.group().terms if found else ()
