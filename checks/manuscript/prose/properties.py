"""The meaning of an adjective that the author has defined, said of another subject."""

from __future__ import annotations

import re
from collections.abc import Mapping

from ..document import Display, Inline, Tokens, Word
from ..symbols.names import names_in
from .assertions import Content, Declaration, Statement, Unmodelled
from .context import Context, Property, stems_of
from .descriptions import Description, describe
from .lexing import phrase_of
from .paraphrases import bracketed, paraphrase, replaced
from .phrases import Phrase
from .shapes import is_symbol, latex, tokens_of, written

# The usual definitions, without spaces, sizes and braces, of f with the constant C. Two letters are x and y.
_GRADIENTS = r"\|∇f\((.)\)-∇f\((.)\)\|≤C\|(?:\1-\2|\2-\1)\|"
_TANGENT = r"f\((.)\)≥f\((.)\)\+(?:⟨∇f\(\2\),\1-\2⟩|∇f\(\2\)\^[⊤T]\(\1-\2\))"
_USUAL = {
    "smooth": _GRADIENTS,
    "lipschitz": r"\|f\((.)\)-f\((.)\)\|≤C\|(?:\1-\2|\2-\1)\|",
    "strongly convex": _TANGENT + r"\+/C2\|(?:\1-\2|\2-\1)\|\^2",
    "convex": _TANGENT
    + r"|f\((?P<t>.)(?P<x>.)\+\(1-(?P=t)\)(?P<y>.)\)≤(?P=t)f\((?P=x)\)\+\(1-(?P=t)\)f\((?P=y)\)"
    r"|f\(\(1-(?P<s>.)\)(?P<u>.)\+(?P=s)(?P<v>.)\)≤\(1-(?P=s)\)f\((?P=u)\)\+(?P=s)f\((?P=v)\)",
}
_PLAIN = {
    r"\\(?:left|right|[bB]igg?[lr]?|cdot|mathbf|boldsymbol|bm)(?![A-Za-z])|&": "",
    r"\\[lr]?[vV]ert|\\\|": "|",
    r"\|_\{?2\}?": "|",
    r"\\leq?(?:slant)?(?![A-Za-z])": "≤",
    r"\\geq?(?:slant)?(?![A-Za-z])": "≥",
    r"\\nabla": "∇",
    r"\\langle": "⟨",
    r"\\rangle": "⟩",
    r"\\top": "⊤",
    r"\\[dt]?frac": "/",
    r"\\(?:lambda|theta|alpha|gamma)": "t",
    r"[ {}]": "",
}


def meaning_of(
    name: str, subject: Tokens, parameters: tuple[Tokens, ...], words: Phrase, context: Context
) -> tuple[list[Statement], Description]:
    """The author's formulas, or the adjective of a kind if its definition is the usual one."""
    known = context.properties[name]
    if name in _USUAL and _is_usual(known, _USUAL[name]):
        constant = [Inline(parameter, words.token) for parameter in parameters[:1]]
        adjective = [*constant, *(Word(text, words.token) for text in ["-"] * len(constant) + name.split())]
        return [], describe(phrase_of(adjective))
    noun = Description(known.noun.removeprefix("random "), ["random"] * known.noun.startswith("random"))
    formal = (known.subject, *known.parameters)
    actual = (subject, *(part for each in parameters for part in split_tuple(each)))
    changed = {latex(old): new for old, new in zip(formal, actual, strict=False) if latex(old) != latex(new)}
    others = {name for each in _formulas(known) for name in names_in(each)} - stems_of(formal)
    is_captured = any(others & names_in(value) for value in changed.values())
    is_plain = all(map(is_symbol, (each for each in formal if latex(each) in changed)))
    if (
        not known.meaning
        or len(formal) != len(actual)
        or is_captured
        or not (is_plain and _fits(known, subject))
    ):
        noun.is_partial = True
        return [], noun
    values = {old: bracketed(new) for old, new in changed.items()}
    statements = []
    for each in known.meaning:
        conditions = (
            c._replace(content=c.content and _put(c.content, values, words)) for c in each.conditions
        )
        statements.append(Statement(_put(each.content, values, words), conditions=tuple(conditions)))
    return statements, noun


def split_tuple(tokens: Tokens) -> tuple[Tokens, ...]:
    """The members of "(a, b)", or else the one term."""
    text = latex(tokens)
    parts = text[1:-1].split(",") if re.fullmatch(r"\([^()]*,[^()]*\)", text) else [text]
    return tuple(written(part.strip(), tokens[0]) for part in parts)


def _formulas(known: Property) -> list[Tokens]:
    return [tokens_of(each.content) for each in known.meaning if isinstance(each.content, Inline | Display)]


def _is_usual(known: Property, pattern: str) -> bool:
    formulas = _formulas(known)
    if len(formulas) != 1:
        return not formulas  # a definition in words is taken to be the usual one
    names = dict(zip(map(latex, (known.subject, *known.parameters)), "fC", strict=False))
    text = replaced(latex(formulas[0]), names)
    for old, new in _PLAIN.items():
        text = re.sub(old, new, text)
    return re.match(rf"(?:{pattern})(?:$|[.,]|\\(?:q|text|forall))", text) is not None


def _fits(known: Property, subject: Tokens) -> bool:
    """Whether the subject can take the arguments and the indices that the definition gives its own."""
    pattern = rf"{re.escape(latex(known.subject))} ?([_('])"
    marks = {mark for formula in _formulas(known) for mark in re.findall(pattern, latex(formula))}
    return not marks or (is_symbol(subject) and not ("_" in marks and "_" in latex(subject)))


def _put(content: Content, values: Mapping[str, str], words: Phrase) -> Content:
    if isinstance(content, Inline | Display):
        return paraphrase(replaced(latex(tokens_of(content)), values), words)
    if isinstance(content, Declaration) and "(" not in content.kind and "[" not in content.kind:
        symbol = written(values.get(latex(content.symbol), latex(content.symbol)), words.token)
        if is_symbol(symbol):
            return Declaration(symbol, content.kind, words.token)
    return Unmodelled(words.quote, words.terms, words.token)
