"""The commands that a formula may hold. LaTeX with amsmath and amssymb sets each, and so does math-core."""

from ...theory.notation.tex.symbols import SPELLINGS


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


FENCES = _commands(
    "{ } | langle rangle lfloor rfloor lceil rceil vert Vert lvert rvert lVert rVert backslash"
).union("()[]|./")
SYMBOLS = _commands(
    "leq geq neq leqslant geqslant leqq geqq nleq ngeq nless ngtr lessapprox gtrapprox lessgtr gtrless "
    "simeq cong asymp doteq triangleq prec succ preceq succeq preccurlyeq succcurlyeq ni mid nmid parallel "
    "models vdash subsetneq supsetneq nsubseteq sqsubseteq setminus neg wedge vee land lor top bot intercal "
    "ast star bullet odot ominus oslash uplus sqcup sqcap boxplus boxtimes ltimes rtimes diamond triangle "
    "bigtriangleup bigtriangledown triangleright triangleleft square blacksquare Box clubsuit spadesuit "
    "heartsuit diamondsuit sharp flat natural angle dagger ddagger prime complement nexists therefore "
    "because rightarrow longrightarrow longleftarrow leftrightarrow longleftrightarrow Longrightarrow "
    "Longleftarrow Longleftrightarrow longmapsto hookrightarrow rightharpoonup rightsquigarrow "
    "rightrightarrows gets uparrow downarrow nearrow searrow implies impliedby iff varnothing aleph hbar "
    "imath jmath wp varkappa Re Im iint iiint oint coprod bigcup bigcap bigoplus bigotimes bigodot bigsqcup "
    "biguplus bigvee bigwedge ldots vdots ddots colon quad qquad bmod sin cos tan cot sec csc sinh cosh "
    "tanh coth arcsin arccos arctan exp log ln lg max min sup inf lim liminf limsup arg det dim ker hom deg "
    "gcd Pr displaystyle textstyle scriptstyle , ; : ! % # & _"
).union(FENCES, SPELLINGS.values(), "+-*=<>,;:!?", ["\\ "])
ACCENTS = _commands("hat widehat tilde widetilde bar dot ddot vec check breve acute grave mathring")
ARGUMENTS = {
    **dict.fromkeys(_commands("mathrm mathit mathbf mathsf mathtt mathcal mathscr mathbb mathfrak"), 1),
    **dict.fromkeys(_commands("boldsymbol mathop mathrel mathbin mathord mathopen mathclose"), 1),
    **dict.fromkeys(ACCENTS, 1),
    **dict.fromkeys(_commands("overline underline sqrt pmod underbrace overbrace overrightarrow"), 1),
    **dict.fromkeys(_commands("xrightarrow xleftarrow"), 1),
    **dict.fromkeys(_commands("frac dfrac tfrac binom overset underset"), 2),
}
"""Each command that takes formulas, with their number."""
WORDS = _commands("text textrm textit textbf operatorname")
FONTS = {rf"\{font}": rf"\math{font}" for font in ("rm", "it", "bf", "sf", "tt", "cal")}
"""Each switch of font, with the command that does its job."""
INFIXES = {
    r"\over": r"\frac{%s}{%s}",
    r"\choose": r"\binom{%s}{%s}",
    r"\atop": r"\begin{subarray}{c} {%s} \\ {%s} \end{subarray}",
}
COLUMNS = {"cases": 2, "aligned": 10, "subarray": 1, **{f"{kind}matrix": 10 for kind in ("", *"pbBvV")}}
TABLES = {
    "dcases": "cases",
    "split": "aligned",
    "gathered": "matrix",
    "array": "matrix",
    "smallmatrix": "matrix",
}
"""The environments that are set as another."""

_SPELT_AS = {
    "<": "lt",
    ">": "gt",
    "[": "lbrack",
    "]": "rbrack",
    r"\{": "lbrace",
    r"\}": "rbrace",
    r"\,": "thinspace",
    r"\;": "> enskip enspace medspace thickspace nobreakspace space",
    r"\quad": "hfill",
    r"\dots": "dotsc dotsb dotsm dotso hdots",
    r"\bmod": "mod",
    r"\dagger": "dag",
    r"\setminus": "smallsetminus",
    r"\frac": "cfrac nicefrac sfrac",
    r"\binom": "dbinom tbinom",
    r"\overset": "stackrel",
    r"\boldsymbol": "bm pmb",
    r"\mathbb": "mathbbm mathds Bbb mathbbold",
    r"\mathit": "mathnormal",
    r"\vec": "Vec",
    r"\check": "widecheck",
    r"\overline": "widebar",
    r"\text": "mbox hbox textnormal textup textsc textsf texttt textsl textmd condition",
    r"\textit": "emph",
    r"\left": "mleft",
    r"\right": "mright",
}
SYNONYMS = SPELLINGS | {name: usual for usual, names in _SPELT_AS.items() for name in _commands(names)}
SYNONYMS |= {"~": "\\ ", "\\\n": "\\ ", r"\cr": "\\\\", "`": "'"}
COMPOUNDS = {
    r"\coloneqq": r"\mathrel{:=}",
    r"\colonequals": r"\mathrel{:=}",
    r"\operatornamewithlimits": r"\operatorname*",
    r"\eqqcolon": r"\mathrel{=:}",
    r"\vcentcolon": ":",
    r"\llbracket": r"[\![",
    r"\rrbracket": r"]\!]",
}
"""The signs that need another package, in those that do not."""
LAYOUT = {
    **dict.fromkeys(_commands("limits nolimits nonumber notag allowbreak nobreak relax protect xspace /"), 0),
    **dict.fromkeys(_commands("mathstrut strut tiny scriptsize footnotesize small normalsize large"), 0),
    **dict.fromkeys(_commands("ensuremath smash mathclap mathllap mathrlap boxed lefteqn hiderel"), 0),
    **dict.fromkeys(_commands("scriptscriptstyle normalfont upshape itshape bfseries qedhere hline"), 0),
    **dict.fromkeys(_commands("label color textcolor hspace vspace mspace phantom hphantom vphantom"), 1),
}
"""The commands that change only the look, with the number of groups that are dropped with each."""
