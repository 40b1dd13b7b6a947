"""A sentence cut into clauses, each led by the words that say what it does."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .descriptions import ADJECTIVE
from .phrases import Phrase, with_lists

_FILLER = (
    r"also|now|further|furthermore|moreover|additionally|in addition(?! to)|next|finally|lastly|simply|just"
    r"|clearly|obviously|evidently|trivially|easily|readily|immediately|directly|actually|in fact|indeed|still"
    r"|again|always|similarly|likewise|of course|both(?= [TF])|surely|(?:with probability|wp) (?:one|1)(?! -)"
    r"|simultaneously|precisely(?! when| if)|wlog|¶|\.|from now on|henceforth|hereafter|as (?:usual|before|above)"
    r"|throughout(?: (?:this|the) (?:rest of th(?:e|is) )?\w+(?= ,| we| let| assume))?|in (?:what follows|the sequel)"
    r"|for (?:simplicity|brevity|convenience|short|clarity|concreteness)(?: of \w+)?"
    r"|(?:for (?:the )?ease of|to (?:simplify|ease|lighten)(?: the)?) (?:notations?|presentation|exposition)"
    r"|(?:for|by|towards?|for the sake of|by way of|seeking|to get|to reach) (?:a )?contradiction"
    r"|(?:on|to) the contrary|instead(?! of)|conversely|inductively|this time|in turn|as well(?! as)"
    r"|as (?:desired|required|claimed|stated|needed|follows)|(?<!the )(?<!a )first(?= ,| we| let| suppose| assume| note)"
    r"|(?:(?<=we )|(?<=suppose )|(?<=assume )|(?<=consider )|(?<=us ))first"
    r"|in (?:both|either|all|each|any) cases?|either way|for (?:now|the moment|the time being)|^eg|here and (?:in the \w+ \w+|below|later)|altogether|overall|in (?:summary|conclusion|total|general)"
    r"|(?:but )?(?:not necessarily|possibly|potentially) (?:non )?\w+(?: distributed)?"
)
_ASIDE = (
    r"\( (?!(?:if|for|when|provided|assuming|unless|where|with|since|because|by|using|recall|note|as|which is (?:false|not)"
    r"|F \)|(?:[a-h]|[ivx]+|\d[\d.]*|\*|\\star|\\ast) \))(?!\S))(?:[^()D ]+ )*\)"
)
_WE = r"(?:(?:we|one)(?: (?:can|may|will|shall|must|then|thus|therefore|hence))* |let us |let's )"
_SHOW = r"(?:show|prove|verify|check|establish|demonstrate|argue|ensure|guarantee)"
_OBJECT = r"(?= (?:that|[:,]|[TFD]|an?|any|some|the|each|every|all|for)(?!\S))"
_TRUE = r"(?:true|correct|valid|the case|possible|clear|obvious|known)"

# The first that matches at a place wins.
_MARKERS = {
    "easy": r"it is not (?:hard|difficult) to \w+(?: that)?",
    "refuted": rf"(?:is|are|was|would be|turns? out to be) (?:\w+ly )?(?:false|wrong|incorrect|untrue|invalid|violated|not {_TRUE}"
    r"|impossible|absurd|open|unknown|a conjecture|too (?:strong|much))(?! that)|fails?(?! to)|fails? to hold"
    r"|(?:do|does|need|may|might|will|would|can) not (?:\w+ly )?(?:hold|follow|be true)(?! that)"
    r"|(?:cannot|never|doesn't|don't|can't|no longer) (?:holds?|happens?|occurs?)(?! that)|breaks? down",
    "deny": rf"(?:it )?(?:is|was) (?:not(?: \w+ly| always| yet)? {_TRUE}|false|wrong|untrue|unclear|unknown|impossible|tempting|open)"
    r"|(?:we |one )?(?:cannot|can't|can not|(?:do|does|did|need|will|may|must|should) not|don't|doesn't|never|no longer|neither)"
    rf"(?: \w+ly)? (?:{_SHOW}|have|claim|assume|suppose|require|need|know|conclude|say|expect|imply|follow|hold|mean|get|use|give|satisfy|take|choose|set)"
    r"|without (?:assuming|requiring|supposing|using|the (?:assumption|condition|hypothesis))|(?:instead of|rather than)(?: \w+ing)?"
    r"|(?:drop|remove|relax|replace|weaken)(?:s|ing)? the (?:assumption|condition|hypothesis|requirement)"
    r"|there (?:is|are|exists?) no|there (?:does not|cannot) (?:exist|be)|for no|whether|even (?:if|when|though)"
    r"|contradict(?:s|ing)?|contrary to|violat(?:es|ing)|unlike|compared? (?:to|with)|as opposed to",
    "hedge": r"might|would|could|hopes?d?|conjectur\w+|(?:we|one) (?:\w+ )?(?:expects?|believes?|guess|suspects?|wonders?|asks?)|tempt\w+"
    r"|(?:one|you) may (?:think|expect|guess|ask|wonder)|naive(?:ly)?|erroneous(?:ly)?|(?:mistaken|wrong|incorrect|false)ly|heuristically"
    r"|(?:wrong|false|incorrect|flawed|mistaken) (?:bound|claim|inequality|identity|statement|formula|step|argument|estimate|equality)"
    r"|(?:mistake|error|fallacy|misconception) is|ideally|intuitively|informally|roughly|pretend|imagine|were|is it|(?:will|shall) (?:later|eventually)|later (?:, )?we"
    r"|(?:often|sometimes|commonly|frequently) (?:\w+ )?(?:claim|assert|assum|writ|stat|believ|th[io])\w*",
    "example": r"eg|such as|(?:with )?equality (?:holds |holding )?(?:at|iff|if|when|for|only)|say(?= [,F])|resp(?= F)|(?:attained|achieved|tight|minimi[sz]ed|maximi[sz]ed) (?:at|by|when|for)",
    "goal": rf"(?:(?:we|one|it|this) )?(?:\w+ ){{0,2}}?(?:suffices|sufficient|enough|remains|left|needs?|wants?|wish|aim|like|going|try|ha(?:ve|s)|(?:goal|task|plan|idea|step) is|ready|proceed) to (?:{_SHOW}|bound|have|get|obtain|find|solve)"
    rf"|(?:we|one) (?:(?:will|shall|must|then|thus|therefore) )*(?:claim|{_SHOW})(?! (?:in|using) )|let(?: us|'s) {_SHOW}|(?:in order )?to (?:{_SHOW}|see)"
    r"|(?:it )?(?:suffices|is (?:enough|sufficient)) that|(?:we|(?<!only )(?<!the )one) (?:\w+ )?(?:needs?|wants?|wish|requires?)(?= (?:that|[FD:]))|(?:reduces?|amounts|boils down|comes down) to"
    r"|(?:the|our) (?:claim|goal|aim|assertion|desired \w+|claimed \w+) (?:is(?= that| [FD:])|reads|becomes)|^claim(?: \d+)? :|(?:the )?proof of(?= [FD])",
    "same": r"ie|that is(?= [,:FD]| to say)|in other words|namely|(?:or (?:, )?)?equivalently|meaning(?: that)?|in the sense that|(?:which|this|that) means(?: that)?"
    r"|(?:which|this|that|it) (?:is equivalent to|is the same as|can be (?:re)?written as|becomes|reads|rearranges to|simplifies to)|(?:more )?(?:specifically|formally|explicitly)",
    "iff": r"iff|impliedby|(?:is|are) equivalent(?: to)?|only (?:if|when)|(?:exactly|precisely) (?:when|if)|necessary and sufficient",
    "event": r"(?:with (?:a )?(?:high |overwhelming |positive |constant )?probability|wp)(?: (?:of )?(?:at (?:least|most)|(?:no )?(?:greater|more|larger|less|smaller|higher) than|exceeding|over))?(?: (?:T|F|1 - \w+|[\d.]+))?"
    r"|whp|(?:on|under|outside(?: of)?) (?:the|this|that|an?) (?:\w+ )?event|(?:^|(?<=[,FD] ))condition(?:ed|ally|al|ing) on(?: the event)?|in (?:expectation|probability|distribution)",
    "some": r"(?<=and )some(?= [TF]| constants?)|for (?:some|an?(?= (?:\w+ )*constant)|suitable|certain|at least one|infinitely many)|there (?:\w+ )?(?:exists?|is|are|must be)",
    "all": r"(?:uniformly )?(?:for|over|at) (?:all|every|each|any)|uniformly (?:in|over|for)|(?:^|(?<=, )|(?<=then )|(?<=that ))(?:any|every|each)(?= (?:\w+ ){0,2}F)",
    "otherwise": r"otherwise|else|if not(?= ,)",
    "unless": r"unless|except(?: (?:if|when|for|at))?",
    "if": r"(?:assuming|supposing)(?: that)?|if|when(?:ever)?|provided(?: that)?|(?:as|so) (?:long|soon) as|in (?:the )?(?:special )?case(?: (?:where|when|that|of))?(?= [TF])|(?<!^)given that|once(?= [TF])"
    r"|under the (?:\w+ )?(?:assumptions?|conditions?|hypothes[ie]s)(?: that|(?= F))|as(?= F(?: ,|$))(?<!^as)(?! F ,)",
    "case": r"^(?:(?:first|second|third|last|sub|base) )?case(?: (?:\d[\d.]*|[ivx]+|[a-d]|\( \w+ \)|T(?= :)))?(?: :)?(?! of)|^(?:the )?(?:induction|inductive) hypothesis :",
    "suppose": rf"{_WE}?(?:suppose|assume)|(?:is|are) (?:assumed|supposed) that|{_WE}?(?:fix(?:ing)?|consider){_OBJECT}|{_WE}?(?:fix|consider)"
    rf"|(?:^|(?<=, )|(?<=are )|(?<=then ))given|{_WE}?(?:take|pick|choose) (?=any|an arbitrary|arbitrary)\w+(?: arbitrary)?",
    "define": rf"{_WE}?(?:defin(?:e|ing)|denot(?:e|ing)(?<!T denote)(?: by)?|abbreviate|introduce)|{_WE}?(?<!the )(?<!a )(?:set|put){_OBJECT}(?<!T set)(?! (?:of|T (?:is|of)))"
    r"|(?:(?:is|are|be) )?defined (?:\w+ly )?(?:as|by|via|through|to be)|(?:use|using|with) the (?:notation|shorthand|abbreviation)",
    "write": r"(?<!can )(?<!may )(?:we (?:will |shall )?|let us )?writ(?:e|ing)",
    "choose": rf"{_WE}?(?:choos(?:e|ing)|pick(?:ing)?|select(?:ing)?)|{_WE}?(?:tak(?:e|ing)|setting|putting|letting)(?= (?:[TFD]|an?|some|the \w+ [TF])(?!\S))(?! a (?:union|derivative|limit|sum|step))"
    r"|use (?:the|a) (?:constant |fixed )?(?:stepsizes?|learning rates?)(?= F)"
    r"|(?:(?:with|for|by) )?(?:the|our) choice(?: of)?(?= [FD])",
    "substitute": r"(?:plug(?:ging)?|substitut(?:e|ing)|insert(?:ing)?)(?: in(?:to)?| back)?(?= F)",
    "let": r"(?:we )?let(?! us)(?= (?:\S+ ){0,6}[TFDR])",
    "note": rf"{_WE}?(?:note|notice|observe|recall|remember|remark)(?: that|(?= [FD:,]))",
    "since": r"since|because(?: of)?|(?:^|(?<=, )|(?<=and )|(?<=\( ))as(?= [TF]|the|each|all)|(?:noting|noticing|observing|recalling)(?: that)?|(?:by |from |using )?the facts? that",
    "by": r"(?:(?:where|in which) )?(?:we (?:have )?)?(?:us(?:e|es(?! D)|ed|ing)|appl(?:y|ied|ying)|invok(?:e|ed|ing)|combin(?:e|ed|ing))(?: that)?|(?:due|thanks|owing|according) to|in (?:view|light) of"
    r"|together with|(?:follows?|comes?|results?) (?:from|by)|(?:^|(?<=, )|(?<=[FD] )|(?<=and )|(?<=\( )|(?<=then )|(?<=thus )|(?<=hence )|(?<=so )|(?<=holds )|(?<=that )|(?<=have ))(?:by|from|via|see)",
    "sothat": r"so that|so as to have",
    "such": r"st|for which|subject to|with the property that|(?:(?:that|which) )satisf(?:y|ies)|satisfying|(?:small|large) enough that",
    "where": r"where|here|in which",
    "with": r"with",
    "for": r"for",
    "then": r"then|in (?:this|that|which) case",
    "so": r"hence|thus|therefore|so(?! small| large| far)|consequently|whence|accordingly|as a (?:result|consequence)|in particular|it follows(?: that)?|but|however|whereas|while|;",
    "implies": r"(?:(?:which|this|that|it) )?impl(?:y|ies|ying)(?: that)?",
    "gives": rf"(?:(?:which|this|that|it) )?(?:gives?|yields?|shows?|proves?|ensures?|guarantees?|entails?|leads? to|tells us|giving|yielding|showing|proving|leading to|results in)(?: us)?(?: that)?"
    rf"|{_WE}(?:gets?|obtains?|finds?|sees?|concludes?|deduces?|infers?|arrives? at|derives?|computes?|knows?|checks|verifies|have (?:shown|proved|seen)|(?:re)?write|{_SHOW})(?: that)?|to (?:get|obtain|find|conclude|deduce|arrive at)(?: that)?",
    "have": rf"{_WE}ha(?:ve|s)(?: that)?|it holds(?: true)?(?: that|(?= [FD:]))|there holds",
    "or": r"either|or|nor",
    "open": r"\(",
    "close": r"\)",
    "colon": ":",
    "comma": ",(?: that(?! is))?",
    "and": r"and(?: that)?|as well as",
}
_MARKER = "|".join(f"(?P<{role}>{pattern})" for role, pattern in _MARKERS.items())
_UNCUT = (
    rf"(?:{ADJECTIVE})(?:(?: ,| and| , and) (?:{ADJECTIVE}))+|\( (?:[a-h]|[ivx]+|\d[\d.]*|\*|\\star|\\ast) \)"
    r"|between (?:T|\d+) and|(?:less|greater|smaller|larger) than or equal to|with values in|T for (?:the|an?|T)"
    r"|(?:first|second|third|fourth|last) and (?:the )?(?:second|third|fourth|fifth|last)|R (?:, R )*(?:, )?and R"
    r"|(?:T|are|is|be) (?:independent )?given(?! by)|the same \w+ as"
)
_AFTER_RANGE = (
    r"(?P<range>(?:\S+ ){0,6}?[TF](?! -)(?: (?:in T|(?:sufficiently )?(?:large|small)(?: enough)?))?|\w+(?: \w+){0,5}?(?= D))"
    r"(?: \S+){0,8}? (?:is|are|satisf\w+|has|holds|obeys|equals|D)"
)
_AFTER_REASON = (
    r"(?P<reason>R|\)|\w+ity|\w+ness|\w+nce|definition|assumption|hypothesis|induction|construction|\w+'s? \w+)"
    r"(?<!the inequality)(?<!the assumption)(?<!the identity)(?<!the definition)(?<!the equality) (?:[FD]|the|T(?= is))"
)


class Clause(NamedTuple):
    """Its role is a key of the table of markers, or empty if no marker leads it."""

    role: str
    marker: Phrase
    body: Phrase
    joint: str
    """What parts it from the clause before: any of ",", "and" and ":", with spaces between."""


def clauses_of(sentence: Phrase) -> Iterator[Clause]:
    phrase = with_lists(sentence.without(_ASIDE).without(_FILLER))
    uncut = {place for found in phrase.finditer(_UNCUT) for place in range(found.start, found.end)}
    role, marker, joint, place = "", Phrase(), Phrase(), 0
    for found in phrase.finditer(_MARKER):
        if found.start in uncut:
            continue
        body = phrase[place : found.start]
        if role or body:
            yield from _parted(Clause(role, marker, body, joint.text))
            joint = Phrase()
        role, marker, place = found.match.lastgroup or "", found.group(), found.end
        if role in ("comma", "and", "colon"):
            role, marker, joint = "", Phrase(), joint + marker
    if role or phrase[place:]:
        yield from _parted(Clause(role, marker, phrase[place:], joint.text))


def _parted(clause: Clause) -> Iterator[Clause]:
    """A condition that no comma ends, as in "for $x > 0$ the sum is", is parted from what follows it."""
    if clause.body and (
        clause.role == "otherwise" or (clause.role == "event" and not clause.marker.search("event|on"))
    ):
        yield clause._replace(body=Phrase())
        clause = Clause("", Phrase(), clause.body, ",")
    if clause.role in ("all", "for", "event") and (found := clause.body.match(_AFTER_RANGE)):
        yield clause._replace(body=found.group("range"))
        clause = Clause("", Phrase(), clause.body[len(found.group("range")) :], "")
    if clause.role == "by" and (found := clause.body.search(_AFTER_REASON)):
        yield clause._replace(body=found.before + found.group("reason"))
        clause = Clause("", Phrase(), clause.body[found.start + len(found.group("reason")) :], "")
    while found := clause.body.search(
        r"(?:[FD]|(?<!- )T(?= D)) (?=(?:the|its?|this|we|every|each|[TFD])(?!\S))\S+|\w+ D(?<=enough D)"
    ):
        yield clause._replace(body=clause.body[: found.end - 1])
        clause = Clause("", Phrase(), clause.body[found.end - 1 :], "")
    yield clause
