"""Some turns of phrase, put into the forms that the clauses are read in."""

from __future__ import annotations

from ..chains.groups import trimmed
from ..document import Inline, Word
from .phrases import Found, Phrase, unit
from .shapes import defined_by, is_symbol, outline, subjects_of, tokens_of
from .vocabulary import WITH_CONSTANT

_GRADIENT = r"(the gradient of )?(T) (?:is|be) ((?:T - )?lipschitz(?: continuous)?)"
_PARTICIPLES: dict[str, str] = dict.fromkeys(("set", "put", "let", "take", "choose", "pick"), "choosing")
_PARTICIPLES |= {"write": "writing", "define": "defining", "denote": "denoting"}
_BEFORE_OBJECT = "mean|variance|in|on|over|by|than|most|least|to|of|from|be|is|radius|between"


def reworded(phrase: Phrase) -> Phrase:
    phrase = phrase.replaced(WITH_CONSTANT.replace("(T)", "F") + "|(?:mean|variance) F", _with_named_constant)
    phrase = phrase.replaced("for (?:all|every|each|any) F", _with_variable_apart)
    phrase = phrase.replaced(f"if we ({'|'.join(_PARTICIPLES)})", _as_participle)
    phrase = phrase.replaced(_GRADIENT, _having_gradient)
    return phrase.replaced("T(?:(?: , T)+(?:(?: ,)? and T)?| and T)(?! -)", _as_list)


def _with_named_constant(found: Found) -> Phrase:
    """From "with constant $L > 0$" to "with constant $L$ with $L > 0$"."""
    words = found.group()
    if len(symbols := subjects_of(formula := words.formulas[0])) != 1 or defined_by(formula):
        return words
    return words[:-1] + unit("T", Inline(symbols[0], formula.token)) + unit("with") + words[-1:]


def _with_variable_apart(found: Found) -> Phrase:
    """From "for all $i, |x_i| < 1$" to "for all $i$, $|x_i| < 1$"."""
    words = found.group()
    tokens, left = tokens_of(formula := words.formulas[0]), outline(formula).sides[0]
    if len(left) != 2 or len(left[0]) != 1 or is_symbol(left[1]):
        return words
    rest = tokens[[token.text for token in tokens].index(",") + 1 :] if "," in words.quote else tokens
    return (
        words[:-1]
        + unit("T", Inline(left[0], formula.token))
        + unit(",")
        + unit("F", Inline(rest, formula.token))
    )


def _as_participle(found: Found) -> Phrase:
    """From "if we set" to "choosing"."""
    return unit(_PARTICIPLES[found.group(1).text], *found.group().pieces)


def _having_gradient(found: Found) -> Phrase:
    """From "the gradient of $f$ is Lipschitz" to "$f$ has Lipschitz gradient"."""
    tokens = trimmed(found.group(2).terms[0])
    is_named = bool(found.group(1))
    if not is_named and (tokens[0].text != r"\nabla" or not is_symbol(tokens := trimmed(tokens[1:]))):
        return found.group()
    has, gradient = (unit(word, Word(word, tokens[0])) for word in ("has", "gradient"))
    return unit("T", Inline(tokens, tokens[0])) + has + found.group(3) + gradient


def _as_list(found: Found) -> Phrase:
    """One unit for "$a$, $b$ and $c$", unless the first is the object of the word before it."""
    words = found.group()
    before, after = (
        found.phrase[max(found.start - 2, 0) : found.start],
        found.phrase[found.end : found.end + 1],
    )
    is_object = before[-1:].match(_BEFORE_OBJECT)
    if before.search("for|all|every|each|any") and after.match("is|are|be|ha(?:s|ve)|satisf\\w+"):
        return words  # its last term begins the next clause
    is_short = all(
        len(term) < 24 or is_symbol(term) for each in words.formulas for term in outline(each).sides[0]
    )
    return unit("T", *words.pieces) if is_short and not is_object else words
