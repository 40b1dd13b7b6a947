"""A description of some symbols, as kinds where those can say it, and else as formulas."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ..document import Tokens
from ..symbols.names import name_of
from .assertions import Condition, Declaration, Statement, Unmodelled
from .context import Context
from .descriptions import Description
from .paraphrases import (
    COMPARISONS,
    MORE,
    OF_ANYTHING,
    OF_NUMBERS,
    bracketed,
    filled,
    for_all,
    paraphrase,
    proper_set,
)
from .phrases import Phrase
from .properties import meaning_of
from .shapes import DOTS, Family, family_of, is_nameable, is_symbol, latex, written
from .spaces import INTERVAL, space_in_words, space_of

_OF_FUNCTIONS = re.compile("continuous|differentiable|convex|concave|.*-(?:smooth|Lipschitz|strongly convex)")
_ADJECTIVES = {
    "function": re.compile(f"{_OF_FUNCTIONS.pattern}|increasing|decreasing|bounded"),
    "matrix": re.compile("symmetric|positive (?:semi)?definite"),
    "set": re.compile("finite|nonempty"),
    "random variable": re.compile("bounded"),
    "random vector": re.compile("bounded"),
}
_USUAL_FUNCTIONS = re.compile(r"(?:[fghuFGL]|ell|(?:var)?[pP]hi|[pP]si)(?!.*cal)(?:_.*)?")
_RANDOM = {
    "random",
    "centred",
    "standard normal",
    "normal",
    "sign",
    "bernoulli",
    "mean",
    "uniform",
    "independent of",
}
_RANDOM |= {"variance", "variance at most", "unit variance", "variance proxy"}
_JOINT = {"independent", "identically distributed"}
_MONOTONE = {"increasing", "decreasing"}
_DISTRIBUTIONS = {"probability vector": "vector", "mass function": "function"}
_PLURALS = {"number": "reals", "matrix": "matrices"}
_PLURALS |= {f"{word} matrix": f"{word} matrices" for word in ("random", "square")}
_SIGNS = re.compile(r"\\\{(?:\\pm ?1|-1, ?\+?1|\+?1, ?-1)\\\}")
_FIRST_INTEGERS = re.compile(r"\[(\w)\]|\\\{1,(?: ?2,)? ?\\[lc]?dots, ?(\w)\\\}")
Trait = tuple[str, list[str]]
"""A word of a description, with its constants."""


def declare(
    subjects: tuple[Tokens, ...], said: Description, words: Phrase, context: Context
) -> list[Statement]:
    """The statements that a description makes of its subjects. It notes their nouns in the context."""
    is_plural = said.is_sequence or bool(words.search(r"are|variables|vectors|functions|numbers|iid"))
    family = family_of(subjects, is_plural=is_plural)
    terms = [term for term in subjects if not DOTS.fullmatch(latex(term))]
    terms = [written(family.term, words.token)] if family else terms
    joint = list(_of_all(terms, family, said, words))
    parts = [_Subject(term, family, words, context) for term in terms]
    statements = [statement for part in parts for statement in part.statements(said)] + joint
    is_partial = said.is_partial or any(part.is_partial for part in parts)
    if not family and not _JOINT.isdisjoint(said.traits):
        if len(terms) > 1 and "independent" in said.traits:
            names = list(map(bracketed, terms))
            pair = rf"{names[0]} \perp {names[1]}"
            formula = pair if len(names) == 2 else rf"{', '.join(names)} \text{{ are independent}}"
            statements.append(Statement(paraphrase(formula, words)))
        is_partial |= len(terms) < 2 or "identically distributed" in said.traits
    if (
        family
        and is_symbol(last := written(family.last, words.token))
        and family.first == "1"
        and context.are_new([last])
        and family.last not in context.nouns
    ):
        context.nouns[family.last] = "integer"
        statements.append(Statement(Declaration(last, "positive integers", words.token)))
    if is_partial:
        about = tuple(dict.fromkeys((*subjects, *words.terms)))
        statements.append(Statement(Unmodelled(words.quote, about, words.token), tuple(terms)))
    return statements


def _of_all(
    terms: list[Tokens], family: Family | None, said: Description, words: Phrase
) -> Iterator[Statement]:
    """What is said of the subjects together is taken out of the description."""
    pair = [bracketed(term) for term in terms] if len(terms) == 2 else []
    if pair and "orthogonal" in said.traits and said.noun != "matrix":
        said.traits.remove("orthogonal")
        yield Statement(paraphrase(rf"\langle {pair[0]}, {pair[1]} \rangle = 0", words))
    for tail, values in [*said.tails]:
        if tail == "conjugate" and pair:
            formula = f"1/{pair[0]} + 1/{pair[1]} = 1"
        elif tail == "sums to" and family and family.last:
            formula = (
                rf"\sum_{{{family.variable} = {family.first}}}^{{{family.last}}} {family.term} = {values[0]}"
            )
        else:
            continue
        said.tails.remove((tail, values))
        yield Statement(paraphrase(formula, words))


@dataclass
class _Subject:
    term: Tokens
    family: Family | None
    words: Phrase
    context: Context
    is_partial: bool = False
    guesses: tuple[str, ...] = ()
    left: list[Trait] = field(default_factory=list)
    """What is yet to be said."""

    @property
    def stem(self) -> str:
        return name_of(self.term) or ""

    def statements(self, said: Description) -> Iterator[Statement]:
        for name, parameters in said.properties:
            meaning, implied = meaning_of(name, self.term, parameters, self.words, self.context)
            yield from map(self._own, meaning)
            said += implied
        for space in [space_of(values[0]) for tail, values in said.tails if tail == "in"]:
            said = space + said if space else said
        self.left = [(trait, []) for trait in said.traits]
        self.left += [each for each in said.tails if each[0] != "in" or not space_of(each[1][0])]
        noun, count = self._noun(said), len(self.left)
        noun = "" if "complex" in said.traits and noun == "number" else noun
        if noun and (symbol := self.term if is_symbol(self.term) else self._function(noun)):
            is_new, self.context.nouns[self.stem] = self.context.nouns.get(self.stem) != noun, noun
            kind = self._kind(noun)
            yield from [self._declaration(symbol, kind)] * bool(said.noun or is_new or len(self.left) < count)
        else:
            self.is_partial |= bool(said.noun) and not is_nameable(self.term)
        self.is_partial |= said.is_partial
        if said.noun in _DISTRIBUTIONS:
            trait = "positive " * bool(self._take({"positive"})) + said.noun
            self.left.append((trait, []))
        self._take({"random", "fixed"})
        for trait, values in self.left:
            yield from self._formulas(trait, values, noun)

    def _take(self, traits: set[str]) -> list[Trait]:
        taken = [each for each in self.left if each[0] in traits]
        self.left = [each for each in self.left if each[0] not in traits]
        return taken

    def _noun(self, said: Description) -> str:
        """The one that is said, or was said before, or that the adjectives call for."""
        words, stem = {trait for trait, _ in self.left}, self.stem
        noun = said.noun * (said.noun != "variable") or self.context.nouns.get(stem, "")
        if words & _RANDOM or (words & _JOINT and noun in ("", "number")):
            plain = "variable" if noun in ("", "number", "integer") else noun
            return f"random {plain}" if plain in ("variable", "vector", "matrix") else noun
        if "convex" in words and (noun == "set" or not (noun or _USUAL_FUNCTIONS.fullmatch(stem))):
            self.context.convex_set = latex(self.term)
            return noun
        if noun:
            return noun
        is_plain = (
            stem in ("f", "g", "h")
            and len(self.term) == 1
            and bool(words & {*COMPARISONS, *_MONOTONE, r"\le", r"\ge"})
        )
        if is_plain or any(map(_OF_FUNCTIONS.fullmatch, words)):
            return "function"
        is_capital = "A" <= stem < "X" and bool(words & {"symmetric", "invertible"})
        if is_capital or words & {"positive definite", "positive semidefinite"}:
            return "matrix"
        if words & {"even", "odd"} and not _USUAL_FUNCTIONS.fullmatch(stem):
            return "integer"
        if "projection" in words:
            return "function on vectors to vectors"
        if words & {"unit", "orthonormal"}:
            return "vector"
        is_ordered = words & _MONOTONE or (said.is_sequence and words & {*COMPARISONS})
        return "number" if self.family and is_ordered else ""

    def _function(self, noun: str) -> Tokens:
        """The ``f`` of "the function $f(x)$"."""
        found = re.fullmatch(r"([^(]+)\((?:\\?[A-Za-z]+)\)", latex(self.term))
        symbol = written(found[1], self.words.token) if found and noun == "function" else ()
        return symbol if is_symbol(symbol) else ()

    def _kind(self, noun: str) -> str:
        """It takes the traits that it holds."""
        is_numbers = bool(self.family) and noun == "number"
        jointly = [word for word, _ in self._take(_JOINT | (_MONOTONE if is_numbers else set()))]
        allowed = _ADJECTIVES.get(noun)
        words = {word for word, _ in self.left if allowed and allowed.fullmatch(word)}
        before = [
            word for word, _ in self._take({each for each in words if not (self.family and "_" in each)})
        ]
        after = self._function_tail(before) if noun in ("function", "mass function") else []
        after += ["in R^{" + r" \times ".join(sizes) + "}" for _, sizes in self._take({"size"})[:1]]
        ranges = [values[0] for word, values in self.left if word == "in" and INTERVAL.fullmatch(values[0])]
        has_values = any(each.startswith("to ") for each in after)
        if ranges and not has_values and (is_numbers or noun in ("function", "random variable")):
            self.left.remove(("in", ranges[:1]))
            after.append(f"{'to' if noun == 'function' else 'in'} {ranges[0]}")
        elif not has_values and (
            noun in ("function", "vector", "integer") or (is_numbers and not self._span)
        ):
            before += [
                word for word, _ in self._take({word for word, _ in self.left if word in COMPARISONS})
            ][:1]
        noun = _DISTRIBUTIONS.get(noun, noun)
        plural = _PLURALS.get(noun, f"{noun}s")
        if self.family and noun != "filtration":
            return " ".join((*dict.fromkeys(jointly), "sequence of", *before, plural, *after))
        return " ".join((*before, plural if noun in ("number", "integer") else noun, *after))

    def _function_tail(self, adjectives: list[str]) -> list[str]:
        tail = []
        for _, values in self._take({"on", "from"}):
            self.context.domains[self.stem] = values[0]
            tail = [f"to {words}" for words in map(space_in_words, values[1:]) if words not in ("", "reals")]
        domain = self.context.domains.get(self.stem, "")
        if words := space_in_words(domain):
            return [f"on {words}", *tail]
        if domain and adjectives:
            self.guesses = (f"${latex(self.term)}$ is used only on ${domain}$",)
        return tail

    @property
    def _span(self) -> tuple[Tokens, Tokens] | None:
        if not self.family or not self.family.last:
            return None
        return written(self.family.first, self.words.token), written(self.family.last, self.words.token)

    def _declaration(self, symbol: Tokens, kind: str) -> Statement:
        symbol = written(self.family.letter, self.words.token) if self.family else symbol
        return Statement(
            Declaration(symbol, kind, self.words.token, self._span), (symbol,), guesses=self.guesses
        )

    def _own(self, statement: Statement) -> Statement:
        """It is about the subject, and holds of each term of a family."""
        each: list[Condition] = [for_all(self.family.range, self.words)] if self.family else []
        return replace(statement, symbols=(self.term,), conditions=(*each, *statement.conditions))

    def _formulas(self, trait: str, values: list[str], noun: str) -> Iterator[Statement]:
        guesses, subject = (), bracketed(self.term)
        if trait == "uniform" and _SIGNS.fullmatch(values[0]):
            trait = "sign"
        elif trait.endswith("mass function"):
            domain = self.context.domains.get(self.stem, "")
            values = [rf" \in {domain}" if domain else " ", domain]
        elif trait == "distribution on" and (size := _FIRST_INTEGERS.fullmatch(values[0])):
            trait, values = "weights", [last := size[1] or size[2], rf"\{{1, \dots, {last}\}}"]
        elif trait in ("minimises", "maximises", "has minimiser", "supremum", "infimum"):
            values = self._optimum(trait, values)
        elif trait == "projection" and (values := values or [self.context.convex_set]) != [
            self.context.convex_set
        ]:
            guesses = (f"${values[0]}$ is convex",)
        elif trait == "variance proxy":
            values = [values[0] if re.search(r"\^\{?2\}?$", values[0]) else f"({values[0]})^2"]
            guesses = ("sub-Gaussian has its usual meaning",)
        formulas = OF_ANYTHING.get(f"{trait} {noun}", OF_ANYTHING.get(trait, MORE))
        if noun in ("", "number", "integer", "random variable"):
            formulas = OF_NUMBERS.get(trait, formulas)
        if noun == "function" and is_symbol(self.term) and trait in (r"\le", r"\ge", "<", ">"):
            formulas = OF_NUMBERS[trait].replace("#x", "#x(#u)") + r" for #u \in #b"
            values = [values[0], proper_set(self.context.domains.get(self.stem, ""))]
        is_lacking = "#a" in formulas and not (values and values[0])
        is_lacking |= (
            trait in _RANDOM and not self.family and bool(self.words.search("means|variances|expectations"))
        )
        if is_lacking or (trait == "in" and noun == "function" and is_symbol(self.term)):
            formulas = MORE
        self.is_partial |= MORE in formulas.split("; ")
        marks = {"x": subject, **dict(zip("ab", values, strict=False))}
        arguments = re.fullmatch(r".*\(([a-z](?:, ?[a-z])*)\)", subject) if trait == "in" else None
        each = (
            [for_all(name.strip(), self.words) for name in arguments[1].split(",")]
            if arguments and self.words.search("values")
            else []
        )
        for statement in filled(formulas, marks, self.words, self.context):
            yield self._own(replace(statement, conditions=(*each, *statement.conditions), guesses=guesses))

    def _optimum(self, trait: str, values: list[str]) -> list[str]:
        """The function or its minimiser, and the set over which it is minimised."""
        first = written(re.sub(r"\((?:\\cdot|\\?[A-Za-z]+)\)$", "", values[0]), self.words.token)
        if not is_symbol(first) or not is_symbol(self.term):
            return []
        stem = self.stem if trait == "has minimiser" else name_of(first) or ""
        return [latex(first), proper_set(values[1] if values[1:] else self.context.domains.get(stem, ""))]
