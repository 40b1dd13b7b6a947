"""The meaning of an adjective that the author has defined, said of another subject."""

from __future__ import annotations

import re
from collections.abc import Mapping

from ....theory.notation.tex.symbols import ACCENTS, UPRIGHT
from ..chains.groups import is_blank
from ..document import Display, Inline, Tokens, Word
from ..symbols.names import names_in
from .assertions import Condition, Content, Declaration, Paraphrase, Statement, Unmodelled
from .context import Context, Property, stems_of
from .descriptions import Description, describe
from .phrases import Phrase, phrase_of
from .shapes import is_nameable, is_symbol, latex, tokens_of, written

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
_DRESSES = {f"\\{name}" for name in (*ACCENTS, *UPRIGHT)}
_PLAIN = {
    r"\\(?:left|right|[bB]igg?[lr]?|cdot|mathbf|boldsymbol|bm)(?![A-Za-z])|(?<=\|)_\{?2\}?|(?<=Vert)_\{?2\}?|&": "",
    r"\\[lr]?[vV]ert|\\\|": "|",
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
    if len(parameters) == 1 < len(known.parameters):
        parameters = split_tuple(parameters[0])
    formal, actual = (known.subject, *known.parameters), (subject, *parameters)
    values = {
        latex(key): value for key, value in zip(formal, actual, strict=False) if latex(key) != latex(value)
    }
    others = {name for each in known.meaning for name in _names(each.content)} - stems_of(formal)
    is_captured = any(others & names_in(value) for value in values.values())
    if not known.meaning or len(formal) != len(actual) or is_captured or not _fits(known, subject):
        noun.is_partial = True
        return [], noun
    return [
        Statement(
            _substituted(each.content, values, words),
            (subject,),
            tuple(_condition(condition, values, words) for condition in each.conditions),
        )
        for each in known.meaning
    ], noun


def split_tuple(tokens: Tokens) -> tuple[Tokens, ...]:
    """The members of "(a, b)", or else the one term."""
    text = latex(tokens)
    parts = text[1:-1].split(",") if re.fullmatch(r"\([^()]*,[^()]*\)", text) else [text]
    return tuple(written(part.strip(), tokens[0]) for part in parts)


def _is_usual(known: Property, pattern: str) -> bool:
    formulas = [each.content for each in known.meaning if isinstance(each.content, Inline | Display)]
    if len(formulas) != 1:
        return not formulas  # a definition in words is taken to be the usual one
    place = formulas[0].token
    names = zip((known.subject, *known.parameters), ("f", "C"), strict=False)
    text = latex(_replaced(tokens_of(formulas[0]), {latex(old): written(new, place) for old, new in names}))
    for old, new in _PLAIN.items():
        text = re.sub(old, new, text)
    return re.match(f"(?:{pattern})(?:$|[.,]|\\\\(?:q|text|forall))", text) is not None


def _fits(known: Property, subject: Tokens) -> bool:
    """Whether the subject can take the arguments and the indices that the definition gives its own."""
    texts = [
        latex(tokens_of(each.content)) for each in known.meaning if isinstance(each.content, Inline | Display)
    ]
    marks = {
        mark for text in texts for mark in re.findall(rf"{re.escape(latex(known.subject))} ?([_('])", text)
    }
    return not marks or (is_symbol(subject) and not ("_" in marks and "_" in latex(subject)))


def _names(content: Content) -> frozenset[str]:
    return names_in(tokens_of(content)) if isinstance(content, Inline | Display) else frozenset()


def _replaced(tokens: Tokens, values: Mapping[str, Tokens]) -> Tokens:
    filled = [token for token in tokens if not token.text.isspace()]
    patterns = {
        tuple(t.text for t in written(key, filled[0]) if not is_blank(t.text)): v for key, v in values.items()
    }
    result, place = [], 0
    while place < len(filled):
        is_dressed = any(
            token.text in _DRESSES
            for token in filled[max(place - 2, 0) : place][-1 if filled[place - 1].text != "{" else 0 :]
        )
        for pattern, value in patterns.items():
            if (
                not is_dressed
                and tuple(token.text for token in filled[place : place + len(pattern)]) == pattern
            ):
                text = latex(value)
                is_atom = is_nameable(value) and "^" not in text
                result += written(
                    text if len(value) == 1 else f"{{{text}}}" if is_atom else f"{{({text})}}", filled[place]
                )
                place += len(pattern)
                break
        else:
            result.append(filled[place])
            place += 1
    return tuple(result)


def _substituted(content: Content, values: Mapping[str, Tokens], words: Phrase) -> Content:
    match content:
        case Declaration():
            kind = (
                latex(_replaced(written(content.kind, words.token), values))
                if "(" in content.kind
                else content.kind
            )
            if kind.replace(" ", "") != content.kind.replace(" ", ""):
                return Unmodelled(words.quote, words.terms, words.token)
            return Declaration(values.get(latex(content.symbol), content.symbol), content.kind, words.token)
        case Unmodelled():
            return Unmodelled(words.quote, words.terms, words.token)
    tokens = written(latex(_replaced(tokens_of(content), values)), words.token)
    return Paraphrase(tokens, words.token, words.quote)


def _condition(condition: Condition, values: Mapping[str, Tokens], words: Phrase) -> Condition:
    return condition._replace(content=condition.content and _substituted(condition.content, values, words))
