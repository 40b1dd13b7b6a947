"""What each symbol, command and word stands for: a terminal of the grammar and its value."""

from ..terms.tree import FALSE, INFINITY, TRUE
from .faults import FUNCTION_FORM

_SPELLINGS: dict[tuple[str, object], str] = {
    ("SIGN", "+"): "+",
    ("SIGN", "-"): "-",
    ("TIMES", "*"): "* · ⋅ × ∙ \u2062 \\cdot \\times \\ast \\cdotp",
    ("TIMES", "/"): r"/ ÷ \div \slash",
    ("POWER", "^"): "^ **",
    ("UNDER", "_"): "_",
    ("BANG", "!"): "!",
    ("COMMA", ","): ", ;",
    ("RELATION", "lt"): r"< \lt",
    ("RELATION", "gt"): r"> \gt",
    ("RELATION", "le"): r"<= ≤ ≦ ⩽ \le \leq \leqslant \leqq",
    ("RELATION", "ge"): r">= ≥ ≧ ⩾ \ge \geq \geqslant \geqq",
    ("RELATION", "eq"): "= ==",
    ("RELATION", "ne"): r"!= <> ≠ \ne \neq",
    ("IN", "in"): r"in ∈ \in",
    ("AND", "and"): r"and AND && \land",
    ("AND", "min"): r"∧ \wedge",
    ("OR", "or"): r"or OR \lor",
    ("OR", "max"): r"∨ \vee",
    ("NOT", "not"): r"not NOT ¬ \lnot \neg",
    ("IMPLIES", "implies"): r"implies => ==> ⇒ ⟹ \implies \Rightarrow \Longrightarrow",
    ("IMPLIES", "iff"): r"iff <=> ⇔ ⟺ \iff \Leftrightarrow \Longleftrightarrow",
    ("OPEN", "("): r"( \lparen",
    ("OPEN", "["): r"[ \lbrack",
    ("OPEN", "\\{"): r"\{ \lbrace",
    ("OPEN", "{"): "{",
    ("CLOSE", "("): r") \rparen",
    ("CLOSE", "["): r"] \rbrack",
    ("CLOSE", "\\{"): r"\} \rbrace",
    ("CLOSE", "{"): "}",
    ("LEFT", "abs"): r"\lvert",
    ("LEFT", "floor"): r"⌊ \lfloor",
    ("LEFT", "ceil"): r"⌈ \lceil",
    ("RIGHT", "abs"): r"\rvert",
    ("RIGHT", "floor"): r"⌋ \rfloor",
    ("RIGHT", "ceil"): r"⌉ \rceil",
    ("OVER", "div"): r"\over",
    ("OVER", "binomial"): r"\choose",
    ("STACK", "div"): r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac",
    ("STACK", "binomial"): r"\binom \dbinom \tbinom",
    ("ROOT", "sqrt"): r"\sqrt",
    ("FUNCTION", "sqrt"): "√",
    ("FUNCTION", "cbrt"): "∛",
    ("FUNCTION", "sum"): "∑",
    ("FUNCTION", "prod"): "∏",
    ("NAME", INFINITY): r"oo inf infinity Inf Infinity ∞ \infty",
    ("NAME", TRUE): r"true True \top",
    ("NAME", FALSE): r"false False \bot",
    # These never reach the grammar: their meaning depends on their neighbours.
    ("BAR", "abs"): r"| \vert",
    ("COLUMN", "&"): "&",
    ("ROW", "\\\\"): r"\\ \cr",
    ("GAP", " "): r"$ \[ \] \( \) \quad \qquad",
    ("STOP", "."): ".",
    ("IF", "if"): "if for when",
    ("OTHERWISE", "otherwise"): "otherwise else",
}
TERMINALS = {spelling: meaning for meaning, spellings in _SPELLINGS.items() for spelling in spellings.split()}

_SPACING = r"~ \, \; \: \! \> \thinspace \medspace \thickspace \enspace \enskip \negthinspace \allowbreak"
_STYLE = r"\displaystyle \textstyle \scriptstyle \limits \nolimits \nonumber \notag \qedhere \mathstrut"
IGNORED = frozenset(rf"{_SPACING} {_STYLE} \boxed \ensuremath".split()) | {"\\ ", "\\\n", "\\\r", "\\\t"}

_SIZES = ("big", "Big", "bigg", "Bigg")
# The commands that size a delimiter, and the side on which they put a bar.
SIZES = {"\\left": "LEFT", "\\right": "RIGHT", "\\mleft": "LEFT", "\\mright": "RIGHT", "\\middle": "BAR"} | {
    f"\\{size}{end}": side for size in _SIZES for end, side in (("", "BAR"), ("l", "LEFT"), ("r", "RIGHT"))
}
_DISPLAYS = "equation align aligned alignat flalign eqnarray gather gathered multline split displaymath math"
DISPLAYS = frozenset(_DISPLAYS.split())

_REFUSALS = {
    f"an expectation or a probability {FUNCTION_FORM}": r"𝔼 ℙ \E \Pr \P \Prob \Var \Cov E P Pr Prob Var Cov",
    f"a norm or an inner product {FUNCTION_FORM}": r"\| ‖ ∥ \Vert \lVert \rVert \norm \langle ⟨ norm",
    f"a vector or a matrix {FUNCTION_FORM}": r"\mathbf \boldsymbol \bm \vec \det \nabla ∇",
    f"an order of growth {FUNCTION_FORM}; best_constant finds a hidden constant": (
        r"O o O_cal O_tilde O_cal_tilde O_p O_P Omega Theta \lesssim \gtrsim \ll \gg \asymp \sim ≲ ≳ ≪ ≫"
    ),
    f"an integral {FUNCTION_FORM} (integral() encloses one)": r"∫ \int \iint \oint int integral integrate",
    f"a limit, a derivative or an extremum over a set {FUNCTION_FORM}": (
        r"\lim \limsup \liminf \sup \inf \partial ∂ \arg \argmin \argmax \to lim sup diff"
    ),
    "a set of numbers belongs in a variable's domain": "ℝ ℤ ℕ ℚ ℂ",
    "write an indicator as piecewise(condition, 1, 0)": r"𝟙 \mathbbm \mathds",
    "a quantifier is not part of a claim; declare each variable with its domain": r"\forall ∀ \exists ∃",
    "an approximate equality has no truth value; bound the difference instead": r"≈ \approx \simeq",
    "a double sign makes two claims; state each of them": r"± ∓ \pm \mp",
    "dots leave the terms to be guessed; write them out, or use a sum with numeric limits": (
        r"... … ⋯ \dots \ldots \cdots \dotsb \dotsc"
    ),
    "a definition is not a claim; declare it as a constant, or write =": r":= ≔ \coloneqq \triangleq \equiv",
    "the base of lg is 2 for some authors and 10 for others; write log2 or log10": r"\lg lg",
    "arccot has two conventions for a negative argument; write it with arctan": "acot arccot",
    "write a remainder as mod(a, b), and a percentage as a fraction": r"% \% \bmod \pmod \mod",
    "write a quotient as a/b, and its whole part as floor(a/b)": "//",
}
BLACKBOARD = dict(zip("EPVRZNQC", "𝔼ℙ𝔼ℝℤℕℚℂ", strict=True))
REFUSED = {spelling: reason for reason, spellings in _REFUSALS.items() for spelling in spellings.split()}
