"""What each symbol, command and word stands for: the kind of a node, and its text."""

from ..functions import FUNCTION_NAMES
from ..tex import symbols

_SPELLINGS: dict[tuple[str, str], str] = {
    ("sign", "+"): "+",
    ("sign", "-"): "-",
    ("sign", "±"): r"\pm \mp",
    ("times", "*"): "* \u2062 \\times \\ast",
    ("times", "·"): r"∙ @ \cdot \cdotp",
    ("times", "/"): r"/ \div \slash",
    ("times", "∘"): r"\circ \odot \otimes \star",
    ("^", "plain"): "^ **",
    ("_", ""): "_",
    ("!", ""): "!",
    ("'", ""): "'",
    ("decoration", "hat"): "\u0302",
    ("decoration", "bar"): "\u0304 \u0305",
    ("decoration", "tilde"): "\u0303",
    ("decoration", "dot"): "\u0307",
    ("relation", "lt"): r"< \lt",
    ("relation", "gt"): r"> \gt",
    ("relation", "le"): r"<= ≦ ⩽ \le \leq \leqslant \leqq",
    ("relation", "ge"): r">= ≧ ⩾ \ge \geq \geqslant \geqq",
    ("relation", "eq"): "= ==",
    ("relation", "ne"): r"!= <> \ne \neq",
    ("relation", "in"): r"in \in",
    ("relation", "lesssim"): r"<~ \lesssim",
    ("relation", "gtrsim"): r">~ \gtrsim",
    ("relation", "preceq"): r"≼ \preceq \preccurlyeq",
    ("relation", "succeq"): r"≽ \succeq \succcurlyeq",
    ("relation", "subset"): r"\subset \subseteq",
    ("relation", "supset"): r"\supset \supseteq",
    ("relation", "perp"): r"⫫ ⟂ \perp \indep is_independent_of",
    ("relation", "define"): r":= ≔ \coloneqq \triangleq \equiv",
    ("relation", "approx"): r"\approx \simeq \propto",
    ("relation", "to"): r"\to \rightarrow \longrightarrow \leftarrow \gets",
    **{("relation", name): f"\\{name}" for name in ("notin", "asymp", "prec", "succ", "sim", "ll", "gg")},
    ("set", "or"): r"\cup",
    ("set", "and"): r"\cap",
    ("set", "minus"): r"\setminus \backslash",
    ("and", "and"): r"and AND && \land",
    ("and", "min"): r"\wedge",
    ("or", "or"): r"or OR \lor",
    ("or", "max"): r"\vee",
    ("not", "not"): r"not NOT \lnot \neg",
    ("implies", "implies"): r"implies => ==> ⟹ \implies \Rightarrow \Longrightarrow",
    ("implies", "iff"): r"iff <=> ⟺ \iff \Leftrightarrow \Longleftrightarrow",
    ("quantifier", "forall"): r"\forall forall for_all for_every for_each for_any For_all For_every",
    ("quantifier", "exists"): r"\exists exists for_some there_exists there_exist there_is",
    ("predicate", "independent"): "are_independent are_mutually_independent",
    ("predicate", "measurable"): "measurable",
    ("predicate", "surely"): "almost_surely a.s",
    ("comma", ","): ",",
    ("comma", ";"): ";",
    ("given", "|"): r"\mid",
    ("given", ":"): r": \colon",
    ("given", "such"): "such_that s.t with",
    ("maps", ""): r"-> \mapsto",
    ("open", "("): r"( \lparen",
    ("open", "["): r"[ \lbrack",
    ("open", "\\{"): r"\{ \lbrace",
    ("close", ")"): r") \rparen",
    ("close", "]"): r"] \rbrack",
    ("close", "\\}"): r"\} \rbrace",
    **{
        ("open", sign): name
        for sign, name in zip(
            "{|‖⟨⌊⌈", ("{", "\\lvert", "\\lVert", "\\langle", "\\lfloor", "\\lceil"), strict=True
        )
    },
    **{
        ("close", sign): name
        for sign, name in zip(
            "}|‖⟩⌋⌉", ("}", "\\rvert", "\\rVert", "\\rangle", "\\rfloor", "\\rceil"), strict=True
        )
    },
    ("bar", "|"): r"| \vert",
    ("bar", "‖"): r"∥ \| \Vert \parallel",
    ("over", "div"): r"\over",
    ("over", "binomial"): r"\choose",
    ("fraction", "div"): r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac",
    ("fraction", "binomial"): r"\binom \dbinom \tbinom",
    ("root", ""): r"\sqrt",
    ("function", "sqrt"): r"\surd",
    ("function", "cbrt"): "∛",
    ("function", "gradient"): r"\nabla",
    ("function", "expectation"): r"\E",
    ("function", "probability"): r"\P \Pr \Prob",
    ("function", "trace"): r"\tr \Tr",
    ("function", "lim"): r"\lim \limsup \liminf",
    ("function", "big"): r"\bigoplus \bigotimes \bigodot \bigvee \bigwedge \bigsqcup \coprod",
    ("function", "arg"): r"\arg \argmin \argmax",
    ("function", "int"): r"\int",
    **{("function", name): f"\\{name}" for name in ("sup", "inf", "bigcup", "bigcap", "det", "dim", "norm")},
    ("name", "Var"): r"\Var",
    ("name", "Cov"): r"\Cov",
    ("name", "1_bb"): "𝟙",
    ("name", "eps"): r"\eps",
    ("constant", "oo"): r"oo inf infinity Inf Infinity \infty",
    ("constant", "true"): r"true True \top \intercal",
    ("constant", "false"): r"false False \bot",
    ("constant", "pi"): r"\uppi",
    ("dots", ""): r".. ... \dots \ldots \cdots \dotsb \dotsc",
    # These never reach the tree: their meaning depends on their neighbours.
    ("column", ""): "&",
    ("row", ""): r"\\ \cr",
    ("gap", ""): r"$ \[ \] \( \) \quad \qquad",
    ("stop", ""): ".",
    ("if", ""): "if for when",
    ("otherwise", ""): "otherwise else",
}
SYMBOLS = {
    **{f"\\{name}": ("function", meaning) for name, meaning in FUNCTION_NAMES.items()},
    **{f"\\{name}": ("name", name) for name in symbols.GREEK},
    **{f"\\{name}": ("accent", ending) for name, ending in symbols.ACCENTS.items()},
    **{sign: ("name", name) for sign, name in symbols.LETTERS.items()},
    **{sign: ("name", f"{letter}_bb") for sign, letter in symbols.BLACKBOARD.items()},
    **{each: meaning for meaning, spellings in _SPELLINGS.items() for each in spellings.split()},
}
SYMBOLS = {sign: SYMBOLS[name] for sign, name in symbols.SPELLINGS.items() if name in SYMBOLS} | SYMBOLS
PHRASES = [each for each in SYMBOLS if each[0].isalpha() and not each.isalpha()]
"""The keywords of several words, which are joined by underscores here."""
BRACKETS = frozenset({"()", "[]", "\\{\\}"})
PAIRS = BRACKETS | {"{}", "||", "‖‖", "⟨⟩", "⌊⌋", "⌈⌉"}
OPERATORS = frozenset({"sum", "prod", "int", "sup", "inf", "max", "min", "bigcup", "bigcap", "lim", "arg"})
OPERATORS |= {"big"}

_SPACING = r"~ \, \; \: \! \> \thinspace \medspace \thickspace \enspace \enskip \negthinspace \allowbreak"
_STYLE = r"\displaystyle \textstyle \scriptstyle \limits \nolimits \nonumber \notag \qedhere \mathstrut"
_BOXES = r"\boxed \ensuremath \mathop \mathclap \substack \lefteqn"
IGNORED = frozenset(f"{_SPACING} {_STYLE} {_BOXES}".split()) | {"\\ ", "\\\n", "\\\r", "\\\t"}
DROPPED = frozenset(r"\label \tag \hspace \vspace \phantom \hphantom \vphantom \color \textcolor".split())  # noqa: SIM905
"""The commands that are passed over with their argument."""
SIDES = {size: {"l": "open", "r": "close", "m": "given"}.get(size[-1], "bar") for size in symbols.SIZES}
SIDES |= {"\\left": "open", "\\right": "close", "\\mleft": "open", "\\mright": "close", "\\middle": "given"}
"""The commands that size a delimiter, and what each makes of a bar."""
_DISPLAYS = "equation align aligned alignat flalign eqnarray gather gathered multline split displaymath math"
DISPLAYS = frozenset(_DISPLAYS.split())
