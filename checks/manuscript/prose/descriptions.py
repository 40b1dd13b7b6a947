"""Noun phrases and predicates, such as "a nonnegative convex function on $[0, 1]$", taken apart.

A word that is not known may weaken the word after it, as "locally" does, and an unknown tail may weaken all
before it, as "in its first argument" does. Whatever could be weakened is left out.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from ..document import Tokens
from .phrases import Found, Phrase
from .shapes import latex

_NUMBER = r"T|\d[\d.]*|zero|one"
WITH_CONSTANT = r"with (?:\w+ )?(?:constant|parameter|modulus|eigenvalue|proxy) (?P<a>T)"
_CONSTANT = r"(?P<a>T|\d+) - "

# Each pattern gives traits, parted by semicolons. "@" stands for the constant that it matched.
_ADJECTIVES = {
    f"smooth {WITH_CONSTANT}": "(@)-smooth",
    f"lipschitz(?: continuous)? gradients? {WITH_CONSTANT}": "(@)-smooth",
    f"strongly convex {WITH_CONSTANT}": "(@)-strongly convex",
    f"lipschitz(?: continuous)? {WITH_CONSTANT}": "(@)-Lipschitz",
    _CONSTANT + "lipschitz(?: continuous)? gradients?": "(@)-smooth",
    _CONSTANT + "smooth": "(@)-smooth",
    _CONSTANT + "strongly convex": "(@)-strongly convex",
    _CONSTANT + "lipschitz(?: continuous)?": "(@)-Lipschitz",
    "(?:symmetric )?positive definite|spd": "positive definite",
    "(?:symmetric )?(?:positive semidefinite|nonnegative definite)|psd": "positive semidefinite",
    "(?:strictly )?positive": "positive",
    "(?:strictly )?negative": "negative",
    "(?:monotonically |monotone )?(?:nondecreasing|increasing)": "increasing",
    "(?:monotonically |monotone )?(?:nonincreasing|decreasing)": "decreasing",
    "strictly (?P<word>increasing|decreasing|convex|concave)": "@; more",
    "(?:twice |continuously |infinitely )+differentiable|smooth": "differentiable; more",
    "strongly convex": "convex; more",
    "uniformly continuous|lipschitz(?: continuous)?": "continuous; more",
    "iid|independent(?: ,| and)? identically distributed": "independent; identically distributed",
    "(?:mutually |jointly )?independent(?! of)": "independent",
    "cent(?:e?red)|(?:mean zero|zero mean)": "centred",
    "standard (?:normal|gaussian)": "standard normal",
    "rademacher": "sign",
    "deterministic|non ?random": "fixed",
    "unit(?: norm| length)?": "unit",
    "(?:invertible|nonsingular)": "invertible",
    "(?:lower|upper) semi ?continuous": "more",
    "(?P<word>nonnegative|nonpositive|nonzero|convex|concave|continuous|differentiable|symmetric|bounded|finite"
    "|nonempty|orthogonal|orthonormal|random|even|odd|identically distributed)": "@",
    "(?:sufficiently |suitably )?(?:large|small)(?: enough)?|closed|compact|open|proper|distinct|unique": "more",
    "real(?: valued)?(?! numbers?)(?= \\w)|(?:square )?integrable|measurable|square(?= matri)|fixed|given|arbitrary|global|scalar(?= \\w)"
    "|absolute(?= constant)|universal|numerical|constant(?= step| learning)|initial|two|three|known|unknown": "",
}
_NOUNS = {
    r"probability (?:vectors?|weights)": "probability vector",
    r"probability mass functions?|pmfs?": "mass function",
    r"probability measures?": "probability measure",
    r"natural numbers?": "integer; nonnegative",
    r"(?:whole numbers?|integers?|index|indices)": "integer",
    r"real numbers?|reals?|numbers?(?! of)|scalars?": "number",
    r"constants?": "constant",
    r"(?:objective |loss |cost )?functions?|objective": "function",
    r"(?:column )?vectors?": "vector",
    r"eigenvectors?": "vector; more",
    r"matri(?:x|ces)": "matrix",
    r"rv": "variable; random",
    r"variables?": "variable",
    r"events?(?! that)": "event",
    r"(?:sub)?sets?(?: of [a-z]+$|(?! of))": "set",
    r"filtration": "filtration",
    r"sigma (?:algebra|field)": "sigma-algebra",
    r"(?:points?|elements?|parameters?|values?|quantit(?:y|ies)|weights?|loss(?:es)?|iterates?|arms?|actions?|times?"
    r"|rounds?|steps?|iterations?|pairs?|samples?|stepsizes?|learning rates?|horizon|accuracy|tolerance|level|radius"
    r"|players?|states?|coordinates?|inputs?|directions?|hypothesis|coefficients?|dimension|threshold)(?! of)": "",
}
_TAILS = {
    r"(?:an? |the )(?:unique |global )*minimi[sz]er (?P<a>[T])(?: (?:over|on|in) (?P<b>T))?|minimi[sz]er (?P<c>T)": "has minimiser",
    r"(?:the |a |an? |any )?(?:unique |global )?(?:minimi[sz]e[rs]?|minimi[sz]ing|minimum point)(?: of)? (?P<a>T)(?: (?:over|on|in) (?P<b>T))?": "minimises",
    r"(?:the |a |an? |any )?(?:unique |global )?(?:maximi[sz]e[rs]?|maximi[sz]ing|maximum point)(?: of)? (?P<a>T)(?: (?:over|on|in) (?P<b>T))?": "maximises",
    r"(?:(?:that |which )?(?:takes?|taking|with) (?:its |their )?values |valued |supported |bounded |(?:lies?|lying) )?in (?:the (?:interval|set|range) )?(?P<a>T)|belongs? to (?P<b>T)": "in",
    r"(?:defined )?on (?:(?:an?|the) (?:finite |closed |convex |compact )*(?:interval|set|alphabet|domain) )?(?P<a>T)": "on",
    r"from (?P<a>T) (?:in)?to (?P<b>T)": "from",
    rf"(?:(?:of|having) )?(?:a |the )?(?:common |finite )?(?:means?|expectations?|expected values?) (?P<a>{_NUMBER})": "mean",
    rf"(?:a |the )?(?:common |finite )?variances? at most (?P<a>{_NUMBER})": "variance at most",
    rf"(?:a |the )?(?:common |finite )?variances? (?P<a>{_NUMBER})": "variance",
    r"unit variance": "unit variance",
    r"(?P<a>T|\d+) - subgaussian": "variance proxy",
    f"subgaussian {WITH_CONSTANT}": "variance proxy",
    rf"bernoulli(?: random variables?| rv| variables?| distributed)? {WITH_CONSTANT}": "bernoulli",
    r"(?P<a>T) - valued": "in",
    r"(?:that |which )?(?:sum|sums|summing|adding|add)(?: up)? to (?P<a>one|1|T)": "sums to",
    r"(?:h[oö]lder )?conjugate(?: exponents)?$": "conjugate",
    rf"(?:an? )?(?:unit )?eigenvector of (?P<b>T) {WITH_CONSTANT}": "eigenvector",
    r"(?:attains?|achieves?|attaining) its (?:global )?minimum at (?P<a>T)": "has minimiser",
    r"the (?:maximum|supremum|max)(?: value)? of (?P<a>T)(?: (?:on|over) (?P<b>T))?": "supremum",
    r"the (?:minimum|infimum|min)(?: value)? of (?P<a>T)(?: (?:on|over) (?P<b>T))?": "infimum",
    r"probability (?:distributions?|vectors?) (?:on|over) (?P<a>T)": "distribution on",
    r"bernoulli (?:\( (?P<a>T) \)|(?P<b>T))": "bernoulli",
    r"(?:an? |the )?subgradient of (?P<a>T) at (?P<b>T)": "subgradient",
    r"(?:the )?(?:euclidean|orthogonal) projection(?: operator| map)? (?:onto|on) (?:(?P<a>T)|it)": "projection",
    r"(?:a |the )?(?:common |finite )(?:mean|variance|second moment)s?(?! T)": "nothing",
    r"independent of (?P<a>T)$": "independent of",
    r"(?:uniform|uniformly distributed) (?:on|over|in) (?P<a>T)": "uniform",
    r"of (?:class|order) T": "more",
    rf"(?:at most|no (?:more|larger|greater) than|(?:less|smaller) than or equal to|(?:upper bounded|bounded (?:from )?above) by|(?:does )?not exceed(?:ing)?) (?P<a>{_NUMBER})": r"\le",
    rf"(?:at least|no (?:less|smaller) than|(?:greater|larger) than or equal to|(?:lower bounded|bounded (?:from )?below) by) (?P<a>{_NUMBER})": r"\ge",
    rf"(?:strictly )?(?:less|smaller) than (?P<a>{_NUMBER})": "<",
    rf"(?:strictly )?(?:greater|larger|bigger) than (?P<a>{_NUMBER})": ">",
    rf"bounded (?:in absolute value )?by (?P<a>{_NUMBER})(?: in absolute value)?": "bounded by",
    rf"(?:equal to|equals) (?P<a>{_NUMBER})": "=",
    rf"between (?P<a>{_NUMBER}) and (?P<b>{_NUMBER})": "between",
}
ADJECTIVE = "|".join(pattern.replace("(?P<a>", "(?:").replace("(?P<word>", "(?:") for pattern in _ADJECTIVES)
_DETERMINER = r"(?:that|which) (?:is|are)|an?|the|any|some|each|every|all|and|,|our|its|T(?= (?:independent|iid|positive|real|nonnegative))"
PREPOSITION = r"of|in|on|to|at|from|over|into|onto|wrt|by|under|between|near|around|along|given|up|outside|away|than|that|which|whose|inside|within|after|before|containing|involving|among|subject|st|with|for|satisfying|above|below"
_RESTRICTING = r"in|on|wrt|given|near|at|along|around|up|under|outside|away|over|among|subject|st|with|for|satisfying|only|except|of|from|above|below"


_OF_VARIABLES = re.compile("convex|concave|smooth|Lipschitz|continuous|differentiable|creasing")


@dataclass
class Description:
    """What is said of a subject."""

    noun: str = ""
    traits: list[str] = field(default_factory=list)
    tails: list[tuple[str, list[str]]] = field(default_factory=list)
    """Each with its constants, in LaTeX."""
    properties: list[tuple[str, tuple[Tokens, ...]]] = field(default_factory=list)
    """Those that the author defined, each with its parameters."""
    is_sequence: bool = False
    is_partial: bool = False
    """Whether more is said than is recorded here."""

    def __add__(self, other: Description) -> Description:
        return Description(
            max(other.noun, self.noun, key=lambda noun: noun not in ("", "variable")),
            self.traits + other.traits,
            self.tails + other.tails,
            self.properties + other.properties,
            self.is_sequence or other.is_sequence,
            self.is_partial or other.is_partial,
        )

    def forget_adjectives(self) -> None:
        self.traits = [trait for trait in self.traits if trait == "random"]
        self.tails = [each for each in self.tails if each[0] in ("from", "size")]
        self.properties = []


def describe(phrase: Phrase, properties: Collection[str] = ()) -> Description:
    """``properties`` are the words of the author's own adjectives."""
    said, place, is_weakened, has_head = Description(), 0, False, True
    own = rf"(?:(?P<a>T|\d+) - )?(?P<word>{'|'.join(sorted(properties, key=len, reverse=True)) or '(?!)'})"
    while place < len(phrase):
        if found := phrase.match(own, place):
            said.properties += [(found.group("word").text, _parameters(found))] * (not is_weakened)
        elif entry := _entry(_TAILS, phrase, place):
            tail, found = entry
            if tail == "in" and found.group().match("in") and any(map(_OF_VARIABLES.search, said.traits)):
                return Description(said.noun, is_partial=True)  # as in "convex in $x$"
            said.tails += [(tail, _constants(found))] * (has_head and not is_weakened)
        elif found := phrase.match(r"sequences?(?: of)?|(?:family|collection) of", place):
            said.is_sequence = has_head = True
        elif entry := _entry(_ADJECTIVES, phrase, place):
            traits, found = entry
            said.traits += _traits(traits, found) * (not is_weakened)
        elif entry := _entry(_NOUNS, phrase, place):
            noun, found = entry
            said.noun, *traits = noun.split("; ")
            said.traits, has_head = said.traits + traits, True
        elif found := phrase.match(_DETERMINER, place):
            pass
        else:
            said.is_partial = True
            if phrase.match(rf"{PREPOSITION}|[TFDR](?! -)|\w+(?:ed|ing) (?:{PREPOSITION})", place):
                if not has_head or phrase.match(_RESTRICTING, place):
                    said.forget_adjectives()
                said.noun *= has_head
                return said
            place, is_weakened, has_head = place + 1, True, False
            continue
        place, is_weakened = found.end, False
    return said if has_head else Description(is_partial=True)


def _entry(table: dict[str, str], phrase: Phrase, place: int) -> tuple[str, Found] | None:
    return next(((value, found) for key, value in table.items() if (found := phrase.match(key, place))), None)


def _constants(found: Found) -> list[str]:
    groups = (found.group(name) for name in found.match.groupdict())
    numerals = {"zero": "0", "one": "1"}
    return [",".join(map(latex, each.terms)) or numerals.get(each.text, each.text) for each in groups if each]


def _parameters(found: Found) -> tuple[Tokens, ...]:
    constant = found.group("a")
    return constant.terms or (
        (tuple(constant.token._replace(text=d) for d in constant.text),) if constant else ()
    )


def _traits(traits: str, found: Found) -> list[str]:
    return [trait.replace("@", "".join(_constants(found))) for trait in traits.split("; ") if trait]
