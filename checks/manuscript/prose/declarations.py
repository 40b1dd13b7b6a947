"""A description of some symbols, as kinds where those can say it, and else as formulas."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..document import Display, Inline, Tokens
from ..symbols.names import name_of
from .assertions import Binding, Condition, Declaration, Paraphrase, Statement, Unmodelled
from .context import Context
from .descriptions import Description
from .phrases import Phrase
from .properties import meaning_of
from .shapes import DOTS, Family, family_of, is_nameable, is_symbol, latex, outline, written

_BOLD = r"\{*(?:\\(?:mathbb|mathbf|mathds|Bbb|bf)|I\\!) ?\{?(?P<set>[RZN])\}*"
_SPACE = re.compile(
    rf"{_BOLD}(?:_\{{?(?P<sign>[^{{}}^]+)\}}?)?(?:\^ ?\{{?(?P<power>[^{{}}_]+|.*)\}}?)?(?:_\{{?(?P<late>[^{{}}]+)\}}?)?"
)
_SIGNS = {
    "+": "nonnegative",
    "++": "positive",
    ">0": "positive",
    r"\ge0": "nonnegative",
    r"\geq0": "nonnegative",
}
_SIGNS |= {"0": "nonnegative", r"\ge1": "positive", r"\geq1": "positive"}
_LABEL = r"(?:\\?[A-Za-z]+|[1-9]\d*)"
_INTERVAL = re.compile(r"(?:\\left)?[\[(][^_,]+,[^_,]+[\])]")
_COMPARISONS = {"positive": "> 0", "negative": "< 0", "nonnegative": r"\ge 0", "nonpositive": r"\le 0"}
_OF_FUNCTIONS = re.compile("continuous|differentiable|convex|concave|.*-(?:smooth|Lipschitz|strongly convex)")
_ADJECTIVES = {
    "function": re.compile(f"{_OF_FUNCTIONS.pattern}|increasing|decreasing|bounded"),
    "matrix": re.compile("symmetric|positive (?:semi)?definite"),
    "set": re.compile("finite|nonempty"),
    "random variable": re.compile("bounded"),
    "random vector": re.compile("bounded"),
}
_USUAL_FUNCTIONS = ("f", "g", "h", "F", "G", "phi", "varphi", "psi", "Phi", "Psi", "ell", "L", "u")
_MEAN, _VARIANCE = r"\mathbb{E}[#] = ", r"\mathbb{E}[(# - \mathbb{E}[#])^2]"

# "#" stands for the subject, and "@" for a constant. A trailing "?" says that the words mean more.
_FORMULAS = {
    "nonzero": r"# \ne 0",
    "unit": r"\|#\| = 1",
    "orthonormal": r"\|#\| = 1; ?",
    "invertible": r"\det(#) \ne 0",
    "orthogonal matrix": r"#^\top # = I; # #^\top = I",
    "even integer": r"\lfloor #/2 \rfloor = #/2",
    "odd integer": r"\lfloor #/2 \rfloor = (# - 1)/2",
    "centred": _MEAN + "0",
    "standard normal": rf"{_MEAN}0; \mathbb{{E}}[#^2] = 1; ?",
    "sign": rf"{_MEAN}0; #^2 = 1",
    "mean": _MEAN + "@",
    "variance": _VARIANCE + " = @",
    "variance at most": _VARIANCE + r" \le @",
    "independent of": r"# \perp @",
    "in": r"# \in @",
    "uniform": r"# \in @; ?",
    "between": r"@ \le #; # \le @",
    "bounded by": r"# \le @; ?",
    "nothing": "",
    "fixed": "",
    "random": "",
    **{sign: f"# {sign} @" for sign in (r"\le", r"\ge", "<", ">", "=")},
    **{word: f"# {comparison}" for word, comparison in _COMPARISONS.items()},
}
_RANDOM = {"random", "centred", "standard normal", "sign", "mean", "variance", "variance at most", "uniform"}
_JOINT = ("independent", "identically distributed")


def space_of(text: str) -> Description | None:
    r"""What it says of a symbol that it lies in ``\mathbb{R}^d``, ``\mathbb{N}`` or the like."""
    if not (found := _SPACE.fullmatch(text)):
        return None
    sign, power = (
        re.sub(r"[ {}]", "", part or "") for part in (found["sign"] or found["late"], found["power"])
    )
    if power in ("+", "*", r"\ast"):
        sign, power = "+", ""
    if sign and sign not in _SIGNS:
        return None
    traits = [_SIGNS[sign]] if sign else []
    if found["set"] != "R":
        traits = ["positive"] if sign == "+" else traits or ["nonnegative"] * (found["set"] == "N")
        return None if power else Description("integer", traits)
    sizes = power.split(r"\times") if power else []
    is_plain = all(re.fullmatch(_LABEL, size) for size in sizes)
    size = [("size", sizes)] if sizes and is_plain else []
    return Description(("number", "vector", "matrix")[len(sizes)], traits, size) if len(sizes) < 3 else None


def described_by(formula: Inline | Display) -> Description | None:
    r"""Of ``f : A \to B`` and of ``x, y \in \mathbb{R}^d``, what they say of their left side."""
    sides, relations = outline(formula)
    if not all(len(side) == 1 for side in sides[1:]) or not sides[0]:
        return None
    if relations in ((":", r"\to"), (":", r"\mapsto")):
        return Description("function", tails=[("from", [latex(sides[1][0]), latex(sides[2][0])])])
    is_listed = family_of(sides[0]) or all(map(is_symbol, sides[0]))
    return space_of(latex(sides[1][0])) if relations == (r"\in",) and is_listed else None


def merged(first: Description, second: Description) -> Description:
    return Description(
        max(second.noun, first.noun, key=lambda noun: noun not in ("", "variable")),
        first.traits + second.traits,
        first.tails + second.tails,
        first.properties + second.properties,
        first.is_sequence or second.is_sequence,
        first.is_partial or second.is_partial,
    )


def declare(
    subjects: tuple[Tokens, ...], said: Description, words: Phrase, context: Context
) -> list[Statement]:
    """The statements that a description makes of its subjects. It notes their nouns in the context."""
    is_plural = said.is_sequence or bool(words.search(r"are|variables|vectors|functions|numbers|iid"))
    family = family_of(subjects, is_plural=is_plural)
    terms = (
        [written(family.term, words.token)]
        if family
        else [s for s in subjects if not DOTS.fullmatch(latex(s))]
    )
    parts = [_Subject(term, family, said, words, context) for term in terms]
    statements = [statement for part in parts for statement in part.statements()]
    is_partial = said.is_partial or any(part.is_partial for part in parts)
    if "independent" in said.traits and not family:
        names = [latex(term) for term in terms]
        formula = r" \perp ".join(names) if len(names) == 2 else rf"\text{{independent}}({', '.join(names)})"
        statements += [Statement(paraphrase(formula, words))] * (len(names) > 1)
        is_partial |= len(names) < 2 or "identically distributed" in said.traits
    if is_partial:
        statements.append(
            Statement(Unmodelled(words.quote, (*subjects, *words.terms), words.token), tuple(terms))
        )
    return statements


def paraphrase(formula: str, words: Phrase) -> Paraphrase:
    return Paraphrase(written(formula, words.token), words.token, words.quote)


@dataclass
class _Subject:
    term: Tokens
    family: Family | None
    said: Description
    words: Phrase
    context: Context
    is_partial: bool = False
    guesses: tuple[str, ...] = ()

    def statements(self) -> Iterator[Statement]:
        said, stem = self.said, name_of(self.term) or ""
        for space in [space_of(values[0]) for tail, values in said.tails if tail == "in"]:
            said = merged(space, said) if space else said
        said = replace(said, tails=[(t, v) for t, v in said.tails if t != "in" or not space_of(v[0])])
        for name, parameters in said.properties:
            meaning, traits = meaning_of(name, self.term, parameters, self.words, self.context)
            yield from (replace(each, conditions=self._ranges() + each.conditions) for each in meaning)
            said = merged(said, traits)
        said.traits += [f"({values[0]})-smooth" for tail, values in said.tails if tail == "gradient"]
        left = [(trait, []) for trait in said.traits] + [each for each in said.tails if each[0] != "gradient"]
        noun = self._noun(said, stem)
        symbol = self.term if is_symbol(self.term) else self._function(noun)
        if noun and symbol:
            is_known, self.context.nouns[stem] = self.context.nouns.get(stem) == noun, noun
            count = len(left)
            kind, left = self._kind(noun, left, stem)
            if said.noun or len(left) < count or not is_known:
                yield self._declaration(symbol, kind)
        self.is_partial |= said.is_partial or bool(said.noun and not symbol)
        for trait, values in left:
            yield from self._formulas(trait, values, noun)
        if noun in ("probability vector", "mass function") and symbol:
            yield from self._distribution(noun, "positive" in said.traits)

    def _noun(self, said: Description, stem: str) -> str:
        known = self.context.nouns.get(stem, "")
        words = {*said.traits, *(tail for tail, _ in said.tails)}
        noun = {"variable": "", "constant": "number"}.get(said.noun, said.noun) or known
        if words & _RANDOM or (words & {*_JOINT} and noun in ("", "number")) or known.startswith("random"):
            plain = "variable" if noun in ("", "number", "integer") else noun
            return f"random {plain}" if plain in ("variable", "vector", "matrix") else noun
        if noun:
            return noun
        is_usual = stem.partition("_")[0] in _USUAL_FUNCTIONS and "cal" not in stem
        if any(_OF_FUNCTIONS.fullmatch(word) and (is_usual or word != "convex") for word in words) or (
            stem in ("f", "g", "h")
            and is_symbol(self.term)
            and len(self.term) == 1
            and words & {*_COMPARISONS, "increasing", "decreasing"}
        ):
            return "function"
        if words & {"positive definite", "positive semidefinite"} or (
            words & {"symmetric", "invertible"} and "A" <= stem < "X"
        ):
            return "matrix"
        return (
            "vector"
            if words & {"unit", "orthonormal"}
            else "number"
            if self.family
            and (said.is_sequence and words & {*_COMPARISONS} or words & {"increasing", "decreasing"})
            else ""
        )

    def _function(self, noun: str) -> Tokens:
        """The ``f`` of "the function $f(x)$"."""
        found = re.fullmatch(r"([^(]+)\((?:\\?[A-Za-z]+)\)", latex(self.term))
        return written(found[1], self.words.token) if found and noun == "function" else ()

    def _kind(
        self, noun: str, traits: list[tuple[str, list[str]]], stem: str
    ) -> tuple[str, list[tuple[str, list[str]]]]:
        """The kind, and the traits that it does not hold."""
        before, jointly, after, left = [], [], {}, []
        takes_values = noun in ("function", "random variable", "vector") or bool(
            self.family and noun == "number"
        )
        is_whole = bool(self.family and not self.family.last and noun == "number")
        takes_sign = (noun in ("function", "vector", "integer") or is_whole) and all(
            t not in ("in", "from") for t, _ in traits
        )
        for trait, values in traits:
            varies = self.family and "_" in "".join((trait, *values))
            if trait in _JOINT:
                jointly += [trait] * bool(self.family)
            elif trait in ("increasing", "decreasing") and self.family and noun == "number":
                jointly.append(trait)
            elif noun in _ADJECTIVES and _ADJECTIVES[noun].fullmatch(trait) and not varies:
                before.append(trait)
            elif trait == "size":
                after["in"] = "R^{" + r" \times ".join(values) + "}"
            elif trait in ("on", "from") and noun == "function":
                self.context.domains[stem] = values[0]
                after |= {"to": target} if values[1:] and (target := _space_in_words(values[1])) else {}
            elif trait == "in" and takes_values and noun != "vector" and _INTERVAL.fullmatch(values[0]):
                after["to" if noun == "function" else "in"] = values[0]
            elif trait in _COMPARISONS and takes_sign and not any(each in _COMPARISONS for each in before):
                before.append(trait)
            else:
                left.append((trait, values))
        if noun == "function" and (domain := self.context.domains.get(stem)):
            after = {"on": _space_in_words(domain), **after}
            if before and not after["on"]:
                self.guesses = (f"${latex(self.term)}$ is {', '.join(before)} beyond ${domain}$ too",)
        if after.get("to") == "reals":
            del after["to"]
        noun = {"probability vector": "vector", "mass function": "function"}.get(noun, noun)
        plural = {"number": "reals", "matrix": "matrices", "random matrix": "random matrices"}.get(
            noun, f"{noun}s"
        )
        tail = [f"{word} {value}" for word, value in after.items() if value]
        if self.family and noun != "filtration":
            return " ".join((*dict.fromkeys(jointly), "sequence of", *before, plural, *tail)), left
        return " ".join((*before, plural if noun in ("number", "integer") else noun, *tail)), left

    def _declaration(self, symbol: Tokens, kind: str) -> Statement:
        place, family = self.words.token, self.family
        span = (written(family.first, place), written(family.last, place)) if family and family.last else None
        symbol = written(family.letter, place) if family else symbol
        return Statement(Declaration(symbol, kind, place, span), (symbol,), guesses=self.guesses)

    def _ranges(self) -> tuple[Condition, ...]:
        if not self.family:
            return ()
        limits = paraphrase(self.family.range, self.words) if self.family.range else None
        return (Condition(Binding.ALL, limits, (written(self.family.index, self.words.token),)),)

    def _formulas(self, trait: str, values: list[str], noun: str) -> Iterator[Statement]:
        if trait in ("minimises", "maximises"):
            yield from self._optimum(trait, values)
            return
        if trait == "has minimiser":
            point = replace(self, term=written(values[0], self.words.token))
            yield from point._optimum("minimises", [latex(self.term), *values[1:]])
            return
        if trait == "uniform" and re.fullmatch(r"\\\{(?:\\pm ?1|-1, ?\+?1|\+?1, ?-1)\\\}", values[0]):
            trait = "sign"
        formulas = _FORMULAS.get(f"{trait} {noun}", _FORMULAS.get(trait, "?"))
        is_number = noun in ("", "number", "integer", "random variable")
        if (trait in _COMPARISONS or "@" in formulas) and not is_number and trait != "in":
            formulas = "" if noun in ("mass function", "probability vector") and trait == "positive" else "?"
        if (trait == "in" and noun == "function") or (trait == "invertible" and noun != "matrix"):
            formulas = "?"
        if trait in ("standard normal", "sign") and not is_number:
            formulas = "?"
        subject = latex(self.term) if is_nameable(self.term) else f"({latex(self.term)})"
        constants = iter((values or ["1"]) * 2)
        for formula in filter(None, formulas.split("; ")):
            self.is_partial |= formula == "?"
            text = re.sub("[#@]", lambda mark: subject if mark[0] == "#" else next(constants), formula)
            yield from [self._stated(text)] * (formula != "?")

    def _stated(self, formula: str, *conditions: Condition) -> Statement:
        return Statement(paraphrase(formula, self.words), (self.term,), self._ranges() + conditions)

    def _dummy(self) -> str:
        used = self.context.seen | {token.text for term in self.words.terms for token in term}
        return next((letter for letter in "uvwyzqr" if letter not in used), r"\upsilon")

    def _optimum(self, trait: str, values: list[str]) -> Iterator[Statement]:
        function = re.sub(r"\((?:\\cdot|\\?[A-Za-z]+)\)$", "", values[0])
        place, point, other = self.words.token, latex(self.term), self._dummy()
        if not is_symbol(written(function, place)) or not is_symbol(self.term):
            self.is_partial = True
            return
        domain = (
            values[1] if values[1:] else self.context.domains.get(name_of(written(function, place)) or "", "")
        )
        is_restricted = domain and not (
            (space := space_of(domain)) and not space.traits and space.noun != "integer"
        )
        within = paraphrase(rf"{other} \in {domain}", self.words) if is_restricted else None
        yield from [self._stated(rf"{point} \in {domain}")] * bool(is_restricted)
        sign = r"\le" if trait == "minimises" else r"\ge"
        everywhere = Condition(Binding.ALL, within, (written(other, place),))
        yield self._stated(f"{function}({point}) {sign} {function}({other})", everywhere)

    def _distribution(self, noun: str, is_positive: bool) -> Iterator[Statement]:
        name, index = latex(self.term), "i" if noun == "probability vector" else "x"
        entry = f"{name}_i" if noun == "probability vector" else f"{name}(x)"
        each = Condition(Binding.ALL, None, (written(index, self.words.token),))
        yield self._stated(f"{entry} > 0" if is_positive else rf"{entry} \ge 0", each)
        yield self._stated(rf"\sum_{index} {entry} = 1")


def _space_in_words(text: str) -> str:
    """A function's domain or range as a kind says it, or nothing."""
    if _INTERVAL.fullmatch(text):
        return text
    space = space_of(text)
    if space and space.noun == "vector" and not space.traits:
        return f"R^{{{space.tails[0][1][0]}}}" if space.tails else "vectors"
    if space and space.noun in ("number", "integer"):
        return " ".join((*space.traits, "reals" if space.noun == "number" else "integers"))
    return ""
