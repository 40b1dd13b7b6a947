"""The formulas that words stand for, where no kind says the same."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from ..document import Display, Inline, Tokens
from .assertions import Binding, Condition, Paraphrase, Statement
from .context import Context
from .phrases import Phrase
from .shapes import family_of, is_nameable, is_symbol, latex, outline, written
from .spaces import space_of

MORE = "?"
"""In place of a formula, it says that the words mean more."""
_MEAN, _VARIANCE = r"\mathbb{E}[#x] = ", r"\mathbb{E}[(#x - \mathbb{E}[#x])^2]"
_SUBGAUSSIAN = r"\mathbb{E}[\exp(#u (#x - \mathbb{E}[#x]))] \le \exp(#u^2 #a / 2) for #u \in \mathbb{R}"
COMPARISONS = {"positive": "> 0", "negative": "< 0", "nonnegative": r"\ge 0", "nonpositive": r"\le 0"}

# #x is the subject, #a and #b are constants, and #u and #v are new variables.
OF_NUMBERS = {
    **{word: f"#x {comparison}" for word, comparison in COMPARISONS.items()},
    **{sign: f"#x {sign} #a" for sign in (r"\le", r"\ge", "<", ">", "=")},
    "between": r"#a \le #x; #x \le #b",
    "strictly between": "#a < #x; #x < #b",
    "bounded by": rf"#x \le #a; {MORE}",
    "standard normal": rf"{_MEAN}0; \mathbb{{E}}[#x^2] = 1; {MORE}",
    "sign": f"{_MEAN}0; #x^2 = 1",
    "variance": f"{_VARIANCE} = #a",
    "variance at most": rf"{_VARIANCE} \le #a",
    "unit variance": f"{_VARIANCE} = 1",
    "variance proxy": _SUBGAUSSIAN,
    "bernoulli": f"#x^2 = #x; {_MEAN}#a",
    "normal": rf"{_MEAN}#a; {_VARIANCE} = #b; {MORE}",
    "uniform": rf"#x \in #a; {MORE}",
}
OF_ANYTHING = {
    "nonzero": r"#x \ne 0",
    "unit": r"\|#x\| = 1",
    "orthonormal": rf"\|#x\| = 1; {MORE}",
    "invertible matrix": r"\det(#x) \ne 0",
    "orthogonal matrix": r"{#x}^\top #x = I; #x {#x}^\top = I",
    "even integer": r"\lfloor #x/2 \rfloor = #x/2",
    "odd integer": r"\lfloor #x/2 \rfloor = (#x - 1)/2",
    "centred": f"{_MEAN}0",
    "mean": f"{_MEAN}#a",
    "independent of": r"#x \perp #a",
    "in": r"#x \in #a",
    "minimises": r"#x \in #b; #a(#x) \le #a(#u) for #u \in #b",
    "maximises": r"#x \in #b; #a(#x) \ge #a(#u) for #u \in #b",
    "has minimiser": r"#a \in #b; #x(#a) \le #x(#u) for #u \in #b",
    "subgradient": r"#a(#u) \ge #a(#b) + \langle #x, #u - #b \rangle for #u",
    "projection": r"#x(#u) \in #a for #u; #x(#u) = #u for #u \in #a"
    r"; \|#x(#u) - #x(#v)\| \le \|#u - #v\| for #u, #v"
    r"; \langle #u - #x(#u), #v - #x(#u) \rangle \le 0 for #u, #v \in #a",
    "probability vector": r"#x_{#i} \ge 0 for #i; \sum_{#i} #x_{#i} = 1",
    "positive probability vector": r"#x_{#i} > 0 for #i; \sum_{#i} #x_{#i} = 1",
    "mass function": r"#x(x) \ge 0 for x \in #b; \sum_{x#a} #x(x) = 1",
    "positive mass function": r"#x(x) > 0 for x \in #b; \sum_{x#a} #x(x) = 1",
    "eigenvector": r"#a #x = #b #x; #x \ne 0",
    "supremum": rf"#a(#u) \le #x for #u \in #b; {MORE}",
    "infimum": rf"#a(#u) \ge #x for #u \in #b; {MORE}",
    "weights": r"#x_{#i} \ge 0 for #i \in #b; \sum_{#i = 1}^{#a} #x_{#i} = 1",
    "has fixed point": "#x(#a) = #a",
    "fixed point": "#a(#x) = #x",
    "has top eigenvalue": r"\lambda_{\max}(#x) = #a",
    "has bottom eigenvalue": r"\lambda_{\min}(#x) = #a",
    "top eigenvalue": r"\lambda_{\max}(#a) = #x",
    "bottom eigenvalue": r"\lambda_{\min}(#a) = #x",
    "diameter": rf"\|#u - #v\| \le #a for #u \in #x, #v \in #x; {MORE}",
    "complex": r"#x \in \mathbb{C}",
    "nothing": "",
}
_OPTIMUM = re.compile(
    r"(?:\\(?:operatorname\*?|mathop|mathrm|text|rm)|[{\\ ])*arg(?:\\(?:operatorname|mathrm)|[{}\\ ])*"
    r"(?P<way>min|max)[} ]*(?:\\limits)?_(?:(?P<letter>\\[a-z]+|[a-z])"
    r"|\{(?P<name>\\?[A-Za-z]+) ?(?:\\in ?(?P<set>(?:[^{}]|\{[^{}]*\})+))?\}) ?(?P<body>.+)"
)
_SUBDIFFERENTIAL = re.compile(
    r"\\partial ?(?P<function>[^()]+?)(?:\\left)?\((?P<point>[^()]+?)(?:\\right)?\)"
)
_PART = re.compile(
    r"\\(?:text\w*|mbox|math\w+|operatorname|hat|bar|tilde|wide\w+) ?(?:\{[^{}]*\}|\\?\w)|\\[A-Za-z]+|\\.|."
)


def paraphrase(formula: str, words: Phrase) -> Paraphrase:
    return Paraphrase(written(formula, words.token), words.token, words.quote)


def filled(formulas: str, values: Mapping[str, str], words: Phrase, context: Context) -> Iterator[Statement]:
    """An entry of the tables with values for its marks. A range that is left empty is the whole space."""
    unused = _new_letters(words, context)
    values = {"u": next(unused), "v": next(unused), "i": "i", "b": "", **values}
    for entry in filter(None, formulas.split("; ")):
        if entry == MORE or (entry.endswith(r" \in #b") and " for " not in entry and not values["b"]):
            continue
        formula, _, ranges = entry.removesuffix(r" \in #b" * (not values["b"])).partition(" for ")
        formula, *limits = (
            re.sub(r"#(\w)", lambda mark: values[mark[1]], each)
            for each in (formula, *filter(None, ranges.split(", ")))
        )
        yield Statement(paraphrase(formula, words), conditions=tuple(for_all(each, words) for each in limits))


def for_all(limits: str, words: Phrase) -> Condition:
    r"""Of ``u`` or of ``u \in S``."""
    variable, _, rest = limits.partition(" ")
    return Condition(
        Binding.ALL, paraphrase(limits, words) if rest else None, (written(variable, words.token),)
    )


def _new_letters(words: Phrase, context: Context) -> Iterator[str]:
    used = context.seen | {token.text.lstrip("\\") for term in words.terms for token in term}
    yield from (
        letter for letter in (*"uvwyzqr", r"\upsilon", r"\omicron") if letter.lstrip("\\") not in used
    )
    yield from (r"\varpi", r"\varrho")


def proper_set(domain: str) -> str:
    """Nothing for a whole space."""
    space = space_of(domain)
    return "" if space and not space.traits and space.noun != "integer" else domain


def bracketed(term: Tokens) -> str:
    """As it may stand inside a formula."""
    text = latex(term)
    return (
        text if is_nameable(term) and "^" not in text else f"{{{text}}}" if is_symbol(term) else f"({text})"
    )


def replaced(text: str, values: Mapping[str, str], *, keeps_indexed: bool = False) -> str:
    """LaTeX with other terms for some symbols. Words and accented letters are left alone."""
    keys = [re.escape(key) + "(?![A-Za-z])" * bool(re.search(r"\\[A-Za-z]+$", key)) for key in values]
    after = r"(?! ?(?:_|'|\^ ?\{?(?:[*(]|\\star|\\ast)))" * keeps_indexed
    pattern = rf"(?P<symbol>{'|'.join(sorted(keys, key=len, reverse=True)) or '(?!)'}){after}|{_PART.pattern}"

    def new(found: re.Match[str]) -> str:
        value = values[found[0]] if found["symbol"] else found[0]
        is_script = found.start() > 0 and text[found.start() - 1] in "_^"
        return value if not found["symbol"] else f"{{{value}}}" if is_script else f" {value} "

    return re.sub(pattern, new, text)


def termwise(formula: Inline, words: Phrase) -> Statement | None:
    r"""What ``a_1, \dots, a_n \ge 0`` says of each term."""
    sides, relations = outline(formula)
    families = [family_of(side) if len(side) > 1 else None for side in sides]
    family = next(filter(None, families), None)
    if not family or not relations or sum(len(side) != 1 for side in sides) != 1 or "=" in relations:
        return None
    texts = [family.term if each else latex(side[0]) for each, side in zip(families, sides, strict=True)]
    text = " ".join(part for pair in zip(texts, (*relations, ""), strict=True) for part in pair)
    return Statement(
        paraphrase(text, words), (written(family.letter, words.token),), (for_all(family.range, words),)
    )


def implied_by(formula: Inline | Display, words: Phrase, context: Context) -> list[Statement]:
    r"""The inequality that a membership of ``\partial f(x)`` or of an ``\arg\min`` stands for."""
    sides, relations = outline(formula)
    if (
        relations not in ((r"\in",), ("=",), (":=",))
        or [*map(len, sides)] != [1, 1]
        or not is_symbol(sides[0][0])
    ):
        return []
    point, right = bracketed(sides[0][0]), latex(sides[1][0])
    if (found := _SUBDIFFERENTIAL.fullmatch(right)) and relations == (r"\in",):
        values = {"x": point, "a": found["function"], "b": bracketed(written(found["point"], words.token))}
        return list(filled(OF_ANYTHING["subgradient"], values, words, context))
    if not (found := _OPTIMUM.fullmatch(right)) or re.search(r"text|mbox|\\sim|:", found["body"]):
        return []
    body = re.sub(r"^(?:\\left|\\[bB]igg?l?)?\\\{(.*?)(?:\\right|\\[bB]igg?r?)?\\\}$", r"\1", found["body"])
    other, name = next(_new_letters(words, context)), found["name"] or found["letter"]
    at_point, at_other = (replaced(body, {name: each}, keeps_indexed=True) for each in (point, other))
    if at_point == body or re.search(rf"{re.escape(name)}_\{{?[ij]", body) or "\\{" in body[:1]:
        return []
    sign = r"\le" if found["way"] == "min" else r"\ge"
    values = {"x": point, "l": at_point, "r": at_other, "b": proper_set(found["set"] or "")}
    return list(filled(rf"#x \in #b; #l {sign} #r for #u \in #b", values, words, context))
