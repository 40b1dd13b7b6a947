"""The words that say what a clause does. At one place, the first pattern that matches wins."""

from .assertions import Binding, Mood
from .phrases import MARK, either
from .vocabulary import ADJECTIVE

_MORE_ADJECTIVES = f"(?: (?:and|or|nor) (?:{ADJECTIVE}))*"
FILLER = either(rf"""
    also|now|further|furthermore|moreover|additionally|in addition(?! to)|next|finally|lastly|simply|just
    clearly|obviously|evidently|trivially|easily|readily|immediately|directly|actually|in fact|indeed|still
    again|always|similarly|likewise|of course|both(?= [TF])|surely|(?:with probability|wp) (?:one|1)(?! -)
    simultaneously|precisely(?! when| if)|wlog|¶|\.|from now on|henceforth|hereafter|^eg
    throughout(?: (?:this|the) (?:rest of th(?:e|is) )?\w+(?= ,| we| let| assume))?
    in (?:what follows|the sequel)|here and (?:in the \w+ \w+|below|later)
    for (?:now|the moment|the time being|(?:simplicity|brevity|convenience|short|clarity)(?: of \w+)?)
    (?:for (?:the )?ease of|to (?:simplify|ease|lighten)(?: the)?) (?:notations?|presentation|exposition)
    (?:for|by|towards?|for the sake of|by way of|seeking|to get|to reach) (?:a )?contradiction
    (?:on|to) the contrary|instead(?! of)|conversely|inductively|this time|in turn|as well(?! as)
    as (?:usual|before|above|desired|required|claimed|stated|needed|follows)
    (?<!the )(?<!a )first(?= ,| we| let| suppose| assume| note)
    (?:(?<=we )|(?<=suppose )|(?<=assume )|(?<=consider )|(?<=us ))first
    in (?:both|either|all|each|any) cases?|either way|altogether|overall
    each(?= with| having| of mean)|{MARK}(?= (?:[FTD]|for|if|there|each|every)(?!\S))
    (?:for )?the (?:only )?if (?:part|direction)
    in this (?:paper|note|article|work|(?:sub)?section)|there are(?= T \w+s)
    in (?:summary|conclusion|total|general)
    (?:but )?(?:not necessarily|possibly|potentially) (?:non )?\w+(?: distributed)?{_MORE_ADJECTIVES}
""")
"""Words that change nothing about a clause, though they may be cues."""

_WE = r"(?:(?:we|one)(?: (?:can|may|will|shall|must|then|thus|therefore|hence))* |let us |let's )"
_SHOW = "(?:show|prove|verify|check|establish|demonstrate|argue|ensure|guarantee)"
_OBJECT = r"(?= (?:that|[:,]|[TFD]|an?|any|some|the|each|every|all|for)(?!\S))"
_TRUE = "(?:true|correct|valid|the case|possible|clear|obvious|known|justified)"
_NOT = "(?:cannot|can't|can not|(?:do|does|did|need|will|may|must|should) not|don't|doesn't|never|no longer)"
_DENIED = (
    "have|claim|assume|suppose|require|need|know|conclude|say|expect|imply|follow|hold|mean|get|use|give"
)
_WANTING = "suffices|sufficient|enough|remains|left|needs?|wants?|wish|aim|like|going|try|ha(?:ve|s)|ready"
_AIM = "(?:goal|task|plan|idea|step)"
_TREATING = "(?:consider|treat|handle|turn to|deal with)"
_METHOD = r"(?:\w+ )?(?:iteration|recursion|scheme|method)"
_GETTING = "gets?|obtains?|finds?|sees?|concludes?|deduces?|infers?|arrives? at|derives?|computes?|knows?"
_BOUND = "at (?:least|most)|(?:no )?(?:greater|more|larger|less|smaller|higher) than|exceeding|over"
_NOUNS = r"(?:(?!of|limit|expect|sum|m[ai][xn]imum|supremum|infimum|over|wrt|union)\w+ ){1,4}?"
_FIRST = r"(?:^|(?<=[,:(] )|(?<=and ))"
_NEXT = "(?:(?<=then )|(?<=thus )|(?<=hence )|(?<=so )|(?<=that ))"

MARKERS = {
    "easy": r"it is not (?:hard|difficult) to \w+(?: that)?",
    "refuted": either(rf"""
        (?:is|are|was|would be|turns? out to be) (?:\w+ly )?(?:false|wrong|incorrect|untrue|invalid)(?! that)
        (?:is|are|was|would be) (?:\w+ly )?(?:violated|not {_TRUE}|impossible|absurd|unknown)(?! that)
        are not (?:both|all)|is (?:a conjecture|too (?:strong|much))|fails?(?! to)|fails? to hold|breaks? down
        (?:{_NOT}|(?:might|would) not) (?:\w+ly )?(?:holds?|follow|be true|happens?|occurs?)(?! that)
    """),
    "deny": either(rf"""
        (?:it )?(?:is|was) (?:not(?: \w+ly| yet)? {_TRUE}|false|wrong|untrue|unclear|unknown|impossible)
        (?:we |one )?{_NOT}(?: \w+ly)? (?:{_SHOW}|{_DENIED}|satisfy|take|choose|set)
        without (?:assuming|requiring|supposing|using|the (?:assumption|condition|hypothesis))
        (?:instead of|rather than)(?: \w+ing)?|whether|even (?:if|when|though)|for no
        (?:drop|remove|relax|replace|weaken)(?:s|ing)? the (?:assumption|condition|hypothesis|requirement)
        (?:assumes|supposes|assumed)(?= that| F)(?<!is assumed)(?<!are assumed)
        (?:(?:two|three|several|the|following) )+(?:cases|regimes|possibilities|scenarios)(?= [:,F])
        there (?:is|are|exists?) no|there (?:does not|cannot) (?:exist|be)
        contradict(?:s|ing)?|contrary to|violat(?:es|ing)|unlike|compared? (?:to|with)|as opposed to
    """),
    "hedge": either(r"""
        might|would|could|(?<=[TF] )were|(?:it|there|this) were|is it
        hopes?d?|conjectur\w+|tempt\w+|pretend|imagine
        (?:we|one) (?:\w+ )?(?:expects?|believes?|guess|suspects?|wonders?|asks?)
        (?:one|you) may (?:think|expect|guess|ask|wonder)|(?:mistake|error|fallacy|misconception) is
        naive(?:ly)?|erroneous(?:ly)?|(?:mistaken|wrong|incorrect|false|heuristical|ideal|intuitive)ly
        perhaps|maybe|(?:may|can) (?:happen|be that)|is (?:possible|conceivable|plausible|likely)(?= that)
        in (?:(?:our|the|all|these) (?:\w+ )?(?:experiments|simulations|implementation)|practice)
        typically|typical (?:choice|value)|informally|roughly
        (?:will|shall) (?:later|eventually)|later (?:, )?we
        (?:wrong|false|incorrect|flawed|mistaken) (?:bound|claim|(?:in)?equality|identity|statement|formula)
        (?:often|sometimes|commonly|frequently) (?:\w+ )?(?:claim|assert|assum|writ|stat|believ|th[io])\w*
    """),
    "example": either("""
        eg|such as|say(?= [,F])|resp(?= F)|(?:since|because|as|for) otherwise
        (?:with )?equality (?:holds |holding )?(?:at|iff|if|when|for|only)
    """),
    "at": "(?:attained|achieved|tight|minimi[sz]ed|maximi[sz]ed|optimi[sz]ed) (?:at|by|when|for)(?= F)",
    "goal": either(rf"""
        (?:\w+ ){{0,3}}?(?:{_WANTING}|{_AIM} is) to (?:{_SHOW}|(?:bound|have|get|obtain|find)(?= [FD]))
        (?:we|one) (?:(?:will|shall|must|then|thus|therefore) )*(?:claim|{_SHOW})(?! (?:in|using) )
        (?:let us|let's|proceed to) {_SHOW}|(?:{_FIRST}|{_NEXT})(?:in order )?to (?:{_SHOW}|see)
        (?:it )?(?:suffices|is (?:enough|sufficient)) that|(?:reduces?|amounts|boils down|comes down) to
        (?:we|(?<!only )(?<!the )one) (?:\w+ )?(?:needs?|wants?|wish|requires?)(?= (?:that|[FD:]))
        (?:the|our) (?:claim|goal|aim|assertion|(?:desired|claimed) \w+) (?:is(?= that| [FD:])|reads|becomes)
        the (?:desired|claimed|required) \w+(?= F)|once we (?:can )?(?:know|{_SHOW})
        ^claim(?: \d+)? :|(?:the )?proof of(?= [FD])
    """),
    "same": either("""
        ie|that is(?= [,:FD]| to say)|in other words|namely|(?:or (?:, )?)?equivalently|in the sense that
        meaning(?: that)?|(?:which|this|that) means(?: that)?|(?:more )?(?:specifically|formally|explicitly)
        (?:which|this|that|it) (?:is equivalent to|is the same as|can be (?:re)?written as|becomes|reads)
        (?:which|this|that|it) (?:rearranges|simplifies) to
    """),
    "iff": either("""
        iff|impliedby|(?:is|are) equivalent(?: to)?|only (?:if|when)|(?:exactly|precisely) (?:when|if)
        necessary and sufficient
    """),
    "chance": either(rf"""
        (?:with (?:\w+ ){{0,2}}probability|wp)(?: (?:of )?(?:{_BOUND}))?(?: (?:T|F|1 - \w+|[\d.]+))?
        whp|in (?:expectation|probability|distribution)
    """),
    "event": either(r"""
        (?:on|under|outside(?: of)?) (?:the|this|that|an?) (?:\w+ )?event
        (?:^|(?<=[,FD] ))condition(?:ed|ally|al|ing) on(?: the event)?
    """),
    "unless": "unless|except(?: (?:if|when|for|at))?|(?:but|and|though) not (?:if|when|for|at)",
    "within": either(r"""
        for (?:almost (?:all|every)|all but|most)|(?:for )?ae
        (?:^|(?<=[,(] ))(?:(?:on|near)(?= T| an? \w+ ,)|(?:at least |only )?locally|at least (?:on|near|in))
    """),
    "some": either(r"""
        for (?:some|an?(?= (?:\w+ )*constant)|suitable|certain|at least one|infinitely many)
        (?<=and )some(?= [TF]| constants?)|there (?:\w+ )?(?:exists?|is|are|must be)|(?:we|one) can find
    """),
    "all": either(rf"""
        (?:uniformly )?(?:for|over|at) (?:all|every|each|any)|uniformly (?:in|over|for)|on input
        (?:^|(?<=, )|{_NEXT})(?:any|every|each)(?= (?:\w+ ){{0,2}}F)
    """),
    "otherwise": "otherwise|else|if not(?= ,)",
    "if": either(rf"""
        if (?:we|one) (?:can )?(?:know|ha(?:ve|s)|assume|suppose|{_SHOW})s?(?: that)?
        if|when(?:ever)?|(?:assuming|supposing|provided)(?: that)?|(?:as|so) (?:long|soon) as|once(?= [TF])
        in (?:the )?(?:special )?case(?: (?:where|when|that|of))?(?= [TF])|(?<!^)given that
        ^(?:on|upon)(?= \w+ ,)|^under(?= T)|^at(?= (?:the )?optim\w+)
        ^in(?= the (?!first|second|general|base|following)(?:\w+ ){{1,3}}(?:case|regime|scenario) ,)
        under the (?:\w+ )?(?:assumptions?|conditions?|hypothes[ie]s)(?: that|(?= F))|(?<=[FD] )as(?= F)
    """),
    "case": either(rf"""
        ^(?:(?:first|second|third|last|sub|base) )?case(?: (?:\d[\d.]*|[ivx]+|[a-d]|\( \w+ \)))?(?: :)?(?! of)
        (?:\w+ ){{0,3}}?{_TREATING} the (?:\w+ )?case(?: where| when| that)?(?= [FT])
        ^(?:the )?(?:induction|inductive) hypothesis :
    """),
    "suppose": either(rf"""
        {_WE}?(?:suppose|assume|fix(?:ing)?|consider)|(?:is|are) (?:assumed|supposed) that
        (?:we )?(?:make|impose|adopt|work under) the (?:\w+ ){{0,2}}(?:assumptions?|conditions?|hypotheses)
        (?:our|the) (?:standing|main|only) (?:assumption|hypothesis) is
        (?:we (?:want to |wish to |aim to )?|our goal is to )(?:m(?:in|ax)imi[sz]e|study)(?= an?(?!\S))
        (?:we )?restrict (?:\w+ ){{0,2}}to(?= F)
        (?:^|(?<=, )|(?<=are )|(?<=then ))given|{_WE}?(?:take|pick|choose) (?:any|(?:an )?arbitrary)
    """),
    "define": either(rf"""
        {_WE}?(?:defin(?:e|ing)|denot(?:e|ing)(?<!T denote)(?: by)?|abbreviate|introduce|call(?= [TF]))
        {_WE}?(?<!the )(?<!a )(?:set|put){_OBJECT}(?<!T set)(?! (?:of|T (?:is|of)))
        (?:(?:is|are|be) )?defined (?:\w+ly )?(?:as|by|via|through|to be)
        (?:(?:we )?use|using|with) the (?:notation|shorthand|abbreviation)
    """),
    "write": "(?<!can )(?<!may )(?:we (?:will |shall )?|let us )?writ(?:e|ing)",
    "choose": either(rf"""
        {_WE}?(?:choos(?:e|ing)|pick(?:ing)?|select(?:ing)?)
        {_WE}?(?:tak(?:e|ing)|setting|putting|letting)(?= (?:[TFD]|(?:an?|the|some) {_NOUNS}[TF])(?!\S))
        (?:we )?replace(?= T (?:by|with) T(?! in))
        use (?:the|a) (?:constant |fixed )?(?:stepsizes?|learning rates?)(?= F)
        (?:(?:with|for) )?(?<!by )(?<!use )(?<!using )(?:the|our) choice(?: of)?(?= [FD])
    """),
    "substitute": "(?:plug(?:ging)?|substitut(?:e|ing)|insert(?:ing)?)(?: in(?:to)?| back)?(?= F)",
    "let": r"(?:we )?let(?! us)(?= (?:[^:, ]+ ){0,8}[TFDR]| [:,])",
    "note": f"{_WE}?(?:note|notice|observe|recall|remember|remark)(?: that|(?= [FD:,]))|we defined",
    "since": either(f"""
        since|because(?: of)?|(?:{_FIRST}|{_NEXT})as(?= [TF]| the| each| all)
        (?:noting|noticing|observing|recalling)(?: that)?|(?:by |from |using )?the facts? that
    """),
    "by": either(rf"""
        (?:where |in which )?(?:we (?:have )?)?(?:us(?:e|es(?! D)|ed|ing)|appl(?:y|ied|ying))(?: that)?
        (?:we )?(?:invok|combin)(?:e|ed|ing)|(?:due|thanks|owing|according) to|in (?:view|light) of
        together with|(?:follows?|comes?|results?) (?:from|by)
        (?:{_FIRST}|{_NEXT}|(?<=[FD] )|(?<=holds )|(?<=have ))(?:by|from|via|see)(?! the {_METHOD} [FD])
    """),
    "sothat": "so that|so as to have",
    "such": either("""
        st|for which|subject to|with the property that|(?:that|which) satisf(?:y|ies)|satisfying
        (?:small|large) enough that
    """),
    "where": "where|here|in which",
    "with": "with",
    "for": "for",
    "then": "then|in (?:this|that|which) case",
    "so": either("""
        hence|thus|therefore|so(?! small| large| far)|consequently|whence|accordingly|in particular
        as a (?:result|consequence)|it follows(?: that)?|but|however|whereas|while|;
    """),
    "implies": "(?:(?:which|this|that|it) )?impl(?:y|ies|ying)(?: that)?",
    "gives": either(rf"""
        (?:(?:which|this|that|it) )?(?:give|yield|show|prove|ensure|guarantee|entail)s?(?: us)?(?: that)?
        (?:giving|yielding|showing|proving|tells us)(?: that)?|(?:which )?lead(?:s|ing)? to|results in
        {_WE}(?:{_GETTING}|checks|verifies|have (?:shown|proved|seen)|(?:re)?write|{_SHOW})(?: that)?
        (?<=and )(?:{_GETTING}|expand|estimate|bound|calculate|rearrange|simplify)(?<!computes)(?: that)?
        to (?:get|obtain|find|conclude|deduce|arrive at|see|{_SHOW})(?: that)?
    """),
    "have": f"{_WE}ha(?:ve|s)(?: that)?|it holds(?: true)?(?: that|(?= [FD:]))|there holds",
    "or": "either|or|nor",
    "open": r"\(",
    "close": r"\)",
    "joint": ":|,(?: that(?! is))?|and(?: that)?|as well as",
}
MOODS = {
    **dict.fromkeys(("suppose", "let", "case"), Mood.SUPPOSED),
    **dict.fromkeys(("define", "write"), Mood.DEFINED),
    **dict.fromkeys(("choose", "substitute"), Mood.CHOSEN),
    **dict.fromkeys(("easy", "note", "so", "gives", "implies", "then", "have", "sothat"), Mood.CLAIMED),
    **dict.fromkeys(("deny", "hedge", "example", "iff", "refuted"), Mood.MENTIONED),
    "goal": Mood.GOAL,
}
BINDINGS = {
    **dict.fromkeys(("if", "unless", "otherwise", "within"), Binding.IF),
    **dict.fromkeys(("all", "for"), Binding.ALL),
    **dict.fromkeys(("event", "chance"), Binding.EVENT),
    "some": Binding.SOME,
}
INTRODUCING = (Mood.SUPPOSED, Mood.DEFINED, Mood.CHOSEN)
