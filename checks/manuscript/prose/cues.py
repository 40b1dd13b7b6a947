"""The words that mark a turn in an argument, or say how long a supposition lasts."""

from __future__ import annotations

from ..document import Tokens
from .assertions import Cue
from .phrases import MARK, Phrase, either
from .shapes import is_symbol, subjects_of

_TREATING = "(?:consider|treat|handle|turn to|begin with|start with|deal with)(?: first| now| next)?"
_PROVING = "(?:^for|to prove|turn to|we (?:now |next )?prove|as for)"
_SUPPOSING = "(?:suppose|assume)"
_ASSUMED = "(?:assumptions?|conditions?|hypothes[ie]s|setting|notation|setup)"
_CHANGING = "(?:change|vary|differ|different|changing|varying)s?"
_HOLDS = r"(?: (?:holds|is true|is valid|has been \w+))?"

_CUES = {
    Cue.CASE: either(rf"""
        ^(?:\( \w+ \) )?(?:(?:first|second|third|last|sub) )?case(?! of)|^(?:otherwise|if not)
        (?:{_TREATING}|^in|^for) the (?:first|second|third|other|remaining|last|opposite|general) case
        {_TREATING} the (?:\w+ )?cases? (?:where|when|that|of|in which|F)
        (?:^|we |let us )(?:first|next|finally) (?:, )?(?:we )?{_SUPPOSING}
        {_SUPPOSING} (?:now )?(?:first|next|instead|finally)
    """),
    Cue.CASES_END: either(r"""
        in (?:both|either|all|each|any|every)(?: of the)?(?: \w+)? cases?|either way|^in general
        (?:drop|remov|lift)\w* (?:this|the|that) (?:\w+ )?(?:assumption|restriction)|^for general
        (?:both|all|two|three|these) cases (?:together|give|yield|show)
        (?:combin\w+|putting|summing up|collecting) (?:\w+ ){0,3}cases
        (?:completes|closes|finishes|concludes|ends) the induction|^(?:\w+ )?(?:, )?by induction ,
        ^(?:altogether|overall|in summary|in conclusion|to conclude|to sum up|putting (?:\w+ ){1,3}together)
    """),
    Cue.PART: either(rf"""
        ^conversely|^for the (?:converse|reverse|other (?:direction|implication|inclusion))
        ^(?:\( (?:implies|impliedby) \)|{MARK})(?! (?:follows|is|holds|uses|and))
        ^(?:implies|impliedby|sufficiency|necessity)(?= [:.])|(?:prove|show) the converse
        ^(?:proof of |for )?(?:part|item|statement|claim|assertion) (?:{MARK}|\d|R)(?= [.:,])
        {_PROVING} (?:{MARK}|the (?:second|third|last|other|lower|upper) (?:part|claim|statement|assertion))
        {_PROVING} the (?:(?:lower|upper) bound|(?:only )?if (?:part|direction))
        ^(?:for )?(?:existence|uniqueness)(?= [:.,])
    """),
    Cue.INDUCTION: either(r"""
        induct(?:ion)? (?:on|over|in)|use (?:\w+ )?induction|^by induction \.
        (?:proceed|argue|is|prove|show|goes) (?:\w+ ){0,3}by (?:\w+ )?induction
    """),
    Cue.BASE: "^(?:for |in )?(?:the )?(?:base (?:case|step)|basis|induction (?:base|basis|start))",
    Cue.STEP: either(rf"""
        ^(?:now )?(?:, )?(?:for |in )?(?:the )?(?:induction|inductive) (?:step|hypothesis(?= :))
        {_SUPPOSING} (?:\w+ )?(?:, )?(?:inductively|(?:by|for) induction|as (?:the )?induct\w+ hypothesis)
        (?:suppos\w+|assum\w+|if) (?:now )?(?:that )?(?:it|this|the \w+|(?:the \w+ )?R){_HOLDS} {{index}}
    """).replace("{index}", r"(?:for|at|up to) (?:some |all |an? )?(?:\w+ )?[TF]"),
    Cue.CONTRADICTION: either(rf"""
        (?:for|by|towards?|sake of|way of|seeking|to get|to reach) (?:a )?contradiction
        {_SUPPOSING} (?:\w+ )?(?:, )?(?:on |to )?the contrary|{_SUPPOSING} (?:not|otherwise|the opposite)
        {_SUPPOSING} (?:that )?(?:the \w+|this|it) (?:is false|fails|does not hold|is not true)
    """),
    Cue.ABSURD: either("""
        (?<!for )(?<!towards )(?<!toward )(?<!seeking )(?<!to get )(?<!to reach )(?:a|this) contradiction
        (?:^|, |desired )contradiction|contradict(?:s|ing)?|(?:is|are) (?:absurd|impossible)|contrary to
    """),
    Cue.WITHOUT_LOSS: either(rf"""
        wlog|we (?:may|can) (?:\w+ )?assume
        by (?:symmetry|scaling|homogeneity|rescaling) (?:, )?(?:we )?{_SUPPOSING}
    """),
    Cue.EVENT: either(rf"""
        (?:we|us) (?:\w+ )?(?:condition|work|restrict \w+|argue) (?:on|to|under) (?:\w+ ){{0,3}}(?:event|T)
        ^(?:now )?condition on|{_SUPPOSING} (?:that )?(?:the|this) (?:\w+ )?event
    """),
    Cue.WHOLE_PAPER: either(r"""
        throughout(?! (?:this|the) (?:rest of th\w+ )?(?:sub)?(?:section|proof|example))
        from now on|henceforth|hereafter|in (?:what follows|the sequel)|here and (?:in|below|later)
        (?:(?:rest|remainder) of th(?:e|is)|in this) (?:paper|notes?|article|work|thesis)
    """),
    Cue.THIS_SECTION: either("""
        (?:in|throughout|of|for) this (?:(?:sub)?section|example|paragraph|remark)
        (?:rest|remainder) of the (?:sub)?section|for (?:now|the moment|the time being)|temporarily
    """),
    Cue.UNDER: either(rf"""
        under (?:the )?(?:same |above )?(?:{_ASSUMED}|R)|(?:{_SUPPOSING}|let) (?:that )?R|in force
        (?:{_SUPPOSING}|let|if|grant) (?:that )?(?:the )?(?:\w+ )?{_ASSUMED} (?:(?:of|in) (?:\w+ )?)?R
        (?:in|with) the (?:same )?{_ASSUMED} (?:of|as in)|(?:be|are|is) as in (?:\w+ )?R
        satisf(?:y|ies|ying) (?:the )?(?:{_ASSUMED} (?:of \w+ )?)?R
    """),
    Cue.CHANGING: either(rf"""
        {_CHANGING} (?:\w+ )?from (?:one )?(?:line|place|occurrence)|generic (?:\w+ )?constants?
        {_CHANGING} (?:\w+ )?(?:at|in|on|between) (?:\w+ )?(?:line|occurrence|appearance)s?
    """),
}


def cues_in(sentence: Phrase) -> frozenset[Cue]:
    cues = {cue for cue, pattern in _CUES.items() if sentence.search(pattern)}
    if not cues.isdisjoint((Cue.BASE, Cue.STEP, Cue.CASES_END)):
        cues.discard(Cue.CASE)
    if Cue.CONTRADICTION in cues and not sentence.search("then|contradict(?:s|ing)|absurd|impossible"):
        cues.discard(Cue.ABSURD)
    return frozenset(cues)


def symbols_for(sentence: Phrase, cues: frozenset[Cue]) -> tuple[Tokens, ...]:
    """The constants that may change, the variable of an induction, or an event."""
    if Cue.CHANGING in cues:
        named = (found.group().formulas[0] for found in sentence.finditer("(?<!on )[TF]"))
        return tuple(term for each in named for term in subjects_of(each) if is_symbol(term))
    is_named = not cues.isdisjoint((Cue.INDUCTION, Cue.EVENT))
    found = sentence.search("(?:event|on|over|induction in) T") if is_named else None
    return found.group().terms if found else ()
