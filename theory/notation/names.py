"""Names of variables: one canonical spelling for plain text, Unicode and LaTeX."""

import re
from collections.abc import Iterable
from functools import lru_cache

from .characters import SUBSCRIPTS, clean, on_the_line
from .faults import NotationError, shorten

_SMALL = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon"
_CAPITAL = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
_OTHER = "phi chi psi omega vartheta varphi varrho varsigma varkappa varpi ell"
LETTERS = dict(
    zip("αβγδεζηθικλμνξπρστυΓΔΘΛΞΠΣΥΦΨΩϕχψωϑφϱςϰϖℓ", f"{_SMALL} {_CAPITAL} {_OTHER}".split(), strict=True)
) | {"φ": "phi", "ϕ": "varphi"}
GREEK = frozenset(LETTERS.values()) | {"varepsilon"}

ACCENTS = {
    **{name: name for name in ("hat", "bar", "tilde", "check", "dot", "breve", "underline")},
    **{"widehat": "hat", "overline": "bar", "widetilde": "tilde"},
    **{"mathcal": "cal", "mathscr": "scr", "mathfrak": "frak", "mathsf": "sf"},
}
_MARKS = {"\u0302": "hat", "\u0304": "bar", "\u0305": "bar", "\u0303": "tilde", "\u0307": "dot"}
_UPRIGHT = "mathrm|mathit|textrm|textit|textup|textnormal|text|mbox"
_GREEK_COMMAND = rf"\\(?:{'|'.join(sorted(GREEK))})(?![A-Za-z])"
_LETTER = rf"(?:[A-Za-z{''.join(LETTERS)}]|{_GREEK_COMMAND})"
BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"

ACCENTED = re.compile(rf"\\({'|'.join(ACCENTS)})(?![A-Za-z])\s*+({BRACED}|{_LETTER})")
UPRIGHT = re.compile(rf"\\(?:{_UPRIGHT})\s*+\{{([^{{}}]*)\}}|\{{\s*+\\(?:rm|it)\b([^{{}}]*)\}}")
BRACED_LETTER = re.compile(rf"\{{\s*+({_LETTER})\s*+\}}(?=\s*+[_'])")
# What may follow the letter of a name: a subscript, a prime, a star or a combining accent.
DECORATION = re.compile(
    rf"""\s*+_\s*+(?![-+]|\{{\s*+[-+]\s*+\}})
        (?:(?P<braced>(?:\\(?:{_UPRIGHT})\s*+)?{BRACED}|\\(?:max|min|infty)\b|{_GREEK_COMMAND}|[{"".join(LETTERS)}*])
          |(?P<run>[A-Za-z0-9]+))
      | (?!₊(?![{SUBSCRIPTS}]))(?P<lowered>[{SUBSCRIPTS}]+)
      | (?P<prime>'|\^\s*+\\prime\b|\^\s*+\{{(?:\s*+\\prime)+\s*+\}})
      | (?P<star>\^\s*+(?:\*|\\star\b|\\ast\b|\{{\s*+(?:\*|\\star|\\ast)\s*+\}}))
      | (?P<mark>[{"".join(_MARKS)}])""",
    re.VERBOSE,
)
_BASE = re.compile(rf"[A-Za-z][A-Za-z0-9]*|{_LETTER}")
_TRAILING_ACCENTS = frozenset(ACCENTS.values()) | {"star"}


def decorate(name: str, decoration: re.Match[str], subscript: str | None = None) -> str:
    """The name with one more decoration. Accents and stars come first, then subscripts, then primes."""
    kind, text = decoration.lastgroup, decoration.group()
    if kind == "prime":
        return name + "'" * max(text.count("prime"), 1)
    if kind in ("star", "mark"):
        return accent(name, _MARKS.get(text, "star"))
    if subscript is None:
        subscript = _subscript(on_the_line(text) if kind == "lowered" else decoration[kind or 0])
    stem = name.rstrip("'")
    return f"{stem}_{subscript}{name[len(stem) :]}"


def accent(name: str, mark: str) -> str:
    r"""``R_n`` under ``\hat`` is ``R_hat_n``."""
    stem = name.rstrip("'")
    base, *rest = stem.split("_")
    place = next((i for i, part in enumerate(rest) if part not in _TRAILING_ACCENTS), len(rest))
    return "_".join([base, *rest[:place], mark, *rest[place:]]) + name[len(stem) :]


def _subscript(text: str) -> str:
    text = re.sub(rf"\\(?:{_UPRIGHT}|rm|it)\b|\\[,;! ]|[{{}}\s\\]", "", text.replace("*", "star"))
    text = "".join(LETTERS.get(c, c) for c in text).replace(",", "_")
    return text if re.fullmatch(r"[A-Za-z0-9]+(_[A-Za-z0-9]+)*", text) else f"{{{text.replace('_', ',')}}}"


def letter(text: str) -> str:
    """The name of a word, a Greek letter or its command."""
    return LETTERS.get(text) or text.removeprefix("\\")


def accented(match: re.Match[str]) -> str:
    """The name that a match of ``ACCENTED`` spells."""
    return accent(_spelled(match[2]), ACCENTS[match[1]])


def canonical_name(name: str) -> str:
    r"""The one spelling under which a variable is known.

    >>> [canonical_name(name) for name in (r"\epsilon", "ε", "g_{k}", "x₁", r"\hat{R}_n")]
    ['epsilon', 'epsilon', 'g_k', 'x_1', 'R_hat_n']
    """
    if not isinstance(name, str):
        if not getattr(name, "is_Symbol", False):
            raise NotationError(f"a variable's name is text, not {type(name).__name__}")
        name = name.name
    return _spelled(clean(name))


@lru_cache(maxsize=4096)
def _spelled(text: str) -> str:
    refusal = NotationError(f"{shorten(text)!r} is not a variable's name, like x, B_G or \\hat{{R}}")
    if len(text) > 200:
        raise refusal
    text = text.strip().strip("$").strip()
    if match := ACCENTED.match(text):
        name = accented(match)
    elif match := UPRIGHT.match(text):
        name = _spelled(match[1] or match[2] or "")
    elif match := re.match(BRACED, text):
        name = _spelled(match[0][1:-1])
    elif match := _BASE.match(text):
        name = letter(match[0])
    else:
        raise refusal
    position = match.end()
    while decoration := DECORATION.match(text, position):
        name, position = decorate(name, decoration), decoration.end()
    if position < len(text):
        raise refusal
    return name


@lru_cache(maxsize=4096)
def family(name: str) -> str:
    """What the spellings that people use for one another share: eps and varepsilon, x1 and x_1."""
    parts = [part.removeprefix("var") if part in GREEK else part for part in name.split("_")]
    parts = [{"eps": "epsilon", "lamda": "lambda"}.get(part, part) for part in parts]
    return re.sub(r"(?<=[A-Za-z])_(?=[0-9])", "", "_".join(parts))


def families(names: Iterable[str]) -> dict[str, list[str]]:
    """Names grouped by family."""
    groups: dict[str, list[str]] = {}
    for name in sorted(names):
        groups.setdefault(family(name), []).append(name)
    return groups


def latex_name(name: str) -> str:
    """A canonical name, typeset."""
    stem = name.rstrip("'")
    base, *rest = stem.split("_")
    if numbered := re.fullmatch(r"([A-Za-z]+)([0-9]+)", stem):
        base, rest = numbered[1], [numbered[2]]
    commands = {mark: command for command, mark in reversed(ACCENTS.items())}
    base = r"\varepsilon" if base == "eps" else _typeset(base, "mathit")
    while rest and rest[0] in commands:
        base = rf"\{commands[rest.pop(0)]}{{{base}}}"
    star = ""
    if rest and rest[0] == "star":
        star, rest = "^{*}", rest[1:]
    subscript = ",".join(_typeset(part.strip("{}"), "mathrm") for part in rest)
    return base + name[len(stem) :] + star + (f"_{{{subscript}}}" if subscript else "")


def _typeset(word: str, font: str) -> str:
    if word in GREEK or word == "infty":
        return "\\" + word
    word = re.sub(r"[^A-Za-z0-9+\-,()/.']", "", word)  # a name stays a name, whatever page it lands in
    return rf"\{font}{{{word}}}" if len(word) > 1 and word[0].isalpha() and word.isalnum() else word
