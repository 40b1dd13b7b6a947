"""Kinds as people write them, such as ``convex L-smooth function on vectors``."""

import re
from collections.abc import Collection
from dataclasses import replace

from ..terms.domains import Domain
from ..terms.kinds import Kind
from ..terms.sorts import (
    DIMENSION,
    NUMBER,
    OUTCOME,
    SIGMA_ALGEBRA,
    TRUTH,
    Sort,
    function,
    matrix,
    measure_on,
    sequence,
    set_of,
    vector,
)
from ..terms.tree import Expr
from .domains import read_domain, undressed
from .faults import NotationError, shorten
from .names import canonical_name
from .reading import read_expression

_NOUN = re.compile(
    r"(?<![\w-])(?:(?P<random>random\s+)?(?P<noun>variable|vector|matri(?=x|ces)|function|sequence|event|filtration"
    r"|(?:sub)?set|measure|distribution|(?:sigma|σ|\\sigma)[-\s$]*(?:algebra|field))(?:s|x|ces)?)(?![\w-])",
    re.IGNORECASE,
)
_LABEL = r"\\?\w+"
_SIZE = rf"({_LABEL}?)\s*(?:x|×|\*|\\times|-by-)\s*({_LABEL})"
_SPACE = re.compile(
    rf"(?:(?:\\(?:mathbb|mathbf)\s*\{{?R\}}?|\\?R|ℝ|reals)|(?P<values>.*[\])]))\s*\^\s*"
    rf"(?:[{{(]\s*(?P<size>{_SIZE})\s*[}})]|[{{(]?\s*(?P<label>(?!0){_LABEL})\s*[}})]?)"
)
_ADJECTIVE = re.compile(
    rf"""[\s,]*(?:and\s+)?(?:
        (?P<constant>\(.*?\)|[^\s,]+?)\s*-\s*(?P<with>lipschitz(?:[-\s]continuous)?|smooth|strongly[-\s]convex)
      | (?!convex\b)(?P<size>{_SIZE.replace(" ", "")})
      | (?P<word>positive[-\s](?:semi-?)?definite|identically[-\s]distributed|[\w.-]+))(?![^\s,])""",
    re.IGNORECASE | re.VERBOSE,
)
_SYNONYMS = {
    **dict.fromkeys(("a", "an", "the", "real", "realvalued", "measurable", "square", "mutually"), ()),
    **dict.fromkeys(("iid",), ("independent", "identically distributed")),
    **dict.fromkeys(("psd", "positivesemidefinite"), ("positive semidefinite",)),
    **dict.fromkeys(("spd", "positivedefinite"), ("positive definite",)),
    "identicallydistributed": ("identically distributed",),
    "nondecreasing": ("increasing",),
    "nonincreasing": ("decreasing",),
}
_SIGNS = ("positive", "negative", "nonnegative", "nonpositive")
_MONOTONE = {"bounded", "increasing", "decreasing"}
_JOINTLY = {"independent", "identically distributed"}
_ALLOWED = {
    "function": _MONOTONE
    | {"continuous", "differentiable", "convex", "concave", "Lipschitz", "smooth", "strongly convex"},
    "matri": {"symmetric", "positive definite", "positive semidefinite"},
    "set": {"finite", "nonempty"},
    "measure": {"finite", "probability"},
}
_EXAMPLES = '"vector"', '"convex L-smooth function"', '"sequence of random variables in [0, 1]"'


def is_kind(source: object) -> bool:
    """Whether a declaration is of something other than a number."""
    return isinstance(source, Kind) or (
        isinstance(source, str)
        and len(source) < 1000
        and bool(_NOUN.search(source) or ("^" in source and _SPACE.fullmatch(undressed(source))))
    )


def read_kind(source: str | Kind, variables: Collection[str] = ()) -> Kind:
    """A kind from text, whose constants and ends may mention ``variables``.

    >>> print(read_kind("nonnegative, L-smooth and convex function on R^d", ["L"]))
    L-smooth convex function on vectors in R^d to [0, oo)
    """
    return source if isinstance(source, Kind) else _kind(undressed(source), variables, in_sequence=False)


def _refusal(text: str) -> NotationError:
    return NotationError(f"{shorten(text.strip())!r} is not read in a declaration", readings=_EXAMPLES)


def _label(text: str) -> str:
    """A dimension that is a numeral is given a name."""
    return f"{DIMENSION}{int(text)}" if text.isdecimal() and int(text) else canonical_name(text)


def _kind(text: str, variables: Collection[str], *, in_sequence: bool = False) -> Kind:
    """Also of a number, as the terms of a sequence may be."""
    if not (found := _NOUN.search(text)):
        if space := _SPACE.fullmatch(text):
            values = space["values"] and read_domain(space["values"], variables)
            labels = [space["label"]] if space["label"] else space.groups()[2:4]
            return Kind((vector if space["label"] else matrix)(*map(_label, labels)), values=values or None)
        if text in ("numbers", "scalars"):
            return Kind(NUMBER)
        return Kind(
            NUMBER,
            values=read_domain(
                re.sub(r"(?<!real )(?<!whole )(?<!natural )\bnumbers\b", "reals", text), variables
            ),
        )
    noun, is_random, tail = found["noun"].lower(), bool(found["random"]), text[found.end() :].strip()
    noun = {"subset": "set", "distribution": "measure"}.get(noun, noun)
    adjectives, sign, size = _adjectives(text[: found.start()], variables)
    if found["noun"].lower() == "distribution":
        adjectives.setdefault("probability", None)
    is_vector_valued = adjectives.pop("vectorvalued", False) is None
    kind = _completed(noun, is_random, tail, variables)
    sort, allowed = kind.sort, set(_ALLOWED.get(noun, ()))
    if size or is_vector_valued:
        if sort.name != ("matrix" if size else "function") or (is_vector_valued and sort.parts[1] != NUMBER):
            raise _refusal(text)
        sort = matrix(*size) if size else function(sort.parts[0], vector())
    if noun == "sequence":
        term = sort.parts[1]
        allowed = _MONOTONE if term == NUMBER else {"bounded"} if term.name == "vector" else set()
        allowed = allowed | (_JOINTLY if term.parts[:1] == (OUTCOME,) else set())
    elif is_random or noun == "event":
        sort = (
            function(sort.parts[0], function(OUTCOME, sort.parts[1]))
            if noun == "function"
            else function(OUTCOME, sort)
        )
        allowed = {"bounded"} if noun in ("variable", "vector") else set()
        allowed |= _JOINTLY if in_sequence and noun != "function" else set()
    elif noun == "function" and sort.parts[1] != NUMBER:
        allowed = {"continuous", "bounded", "Lipschitz"} if sort.parts[1].shape else set()
    if noun == "function" and kind.on and kind.on.integer:  # the integers are not a convex set
        allowed &= _MONOTONE | {"bounded", "Lipschitz"}
    for word in adjectives.keys() - allowed:
        hint = "; give its constant, as in L-smooth" * (word in ("lipschitz", "smooth", "strongly"))
        hint = hint or "; state that as a hypothesis"
        raise NotationError(f"{shorten(word)!r} is not read before {found[0]!r}{hint}")
    leaf = sort
    while leaf.is_function and leaf != set_of(NUMBER):
        leaf = leaf.parts[1]
    if (sign and kind.values) or (
        (sign or kind.values) and leaf.name not in ("number", "vector", "function")
    ):
        raise _refusal(text)
    values = sign or kind.values
    return Kind(
        sort, (*adjectives.items(), *kind.adjectives), None if values == Domain() else values, kind.on
    )


def _adjectives(
    text: str, variables: Collection[str]
) -> tuple[dict[str, Expr | None], Domain | None, list[str]]:
    """The words before a noun, with their constants; the sign of its values; and a matrix's size."""
    words: dict[str, Expr | None] = {}
    sign, size, position = None, [], 0
    while text[position:].strip(" ,"):
        if not (match := _ADJECTIVE.match(text, position)):
            raise _refusal(text[position:])
        position, word = match.end(), re.sub(r"[-\s.]", "", match["word"] or "").lower()
        if match["with"]:
            name = {"l": "Lipschitz", "t": "strongly convex"}.get(
                match["with"].lower().removeprefix("s")[0], "smooth"
            )
            words[name] = read_expression(match["constant"], variables)
        elif match["size"] and not match["size"].isalpha():
            size = [_label(label) for label in match.groups()[3:5]]
        elif (word := word or match["size"].lower()) in _SIGNS and not sign:
            sign = read_domain(word)
        elif word in ("smooth", "lipschitz"):
            raise NotationError(f"{word} needs its constant", readings=['"L-smooth"', '"L-Lipschitz"'])
        else:
            words |= dict.fromkeys(_SYNONYMS.get(word, (word,)))
    return words, sign, size


def _completed(noun: str, is_random: bool, tail: str, variables: Collection[str]) -> Kind:
    """What a noun and the words after it say, before any adjective, "random" included."""
    if noun == "function":
        return _function(tail, variables)
    words = re.fullmatch(r"(?:(of|on|over|in|with values in|taking values in)\s+(.+))?", tail, re.DOTALL)
    if (
        words is None
        or (is_random and noun not in ("variable", "vector", "matri"))
        or (noun == "variable" and not is_random)
    ):
        raise _refusal(tail or noun)
    inner = _kind(words[2], variables, in_sequence=noun == "sequence") if tail else Kind(NUMBER)
    if noun == "sequence" and words[1] not in ("on", "over"):
        if inner.adjectives and inner.sort.name == "sequence":
            raise _refusal(tail)
        return replace(inner, sort=sequence(inner.sort))
    if inner.adjectives or inner.on or (inner.values and inner.sort != NUMBER and noun in ("set", "measure")):
        raise _refusal(tail)
    if noun == "set":
        return Kind(set_of(inner.sort), values=inner.values)
    if noun == "measure":
        return Kind(measure_on(inner.sort), on=inner.values)
    if noun in ("variable", "vector", "matri") and words[1] not in ("of", "on", "over"):
        plain = {"variable": NUMBER, "vector": vector(), "matri": matrix()}[noun]
        if inner.sort.name in ("number", plain.name) or (noun == "variable" and inner.sort.shape):
            return replace(inner, sort=plain if inner.sort == NUMBER else inner.sort)
    if tail:
        raise _refusal(tail)
    if noun == "filtration":
        return Kind(sequence(SIGMA_ALGEBRA), (("filtration", None),))
    return Kind(TRUTH if noun == "event" else SIGMA_ALGEBRA)


def _function(tail: str, variables: Collection[str]) -> Kind:
    words = re.fullmatch(
        r"(?:of (?P<count>one|two|three|[123]) (?:variable|argument)s?)?\s*(?:(?:on|from) (?P<on>.+?))?"
        r"(?:(?:^|\s+)(?:to|into|(?<!vectors )(?<!integers )in|(?:with|taking) values in|->|→|\\to)"
        r" (?P<to>.+))?",
        " ".join(tail.split()),
    )
    if words is None:
        raise _refusal(tail)
    arguments = [_kind(each, variables) for each in (words["on"] or "numbers").split(" and ")]
    if len(arguments) == 1:
        arguments *= {"two": 2, "2": 2, "three": 3, "3": 3}.get(words["count"], 1)
    intervals = {each.values for each in arguments if each.sort == NUMBER}
    result = _kind(words["to"], variables) if words["to"] else Kind(NUMBER)
    if (
        len(intervals) > 1
        or result.adjectives
        or any(each.sort != NUMBER and each != Kind(each.sort) for each in arguments)
    ):
        raise _refusal(tail)
    sort = result.sort
    for argument in reversed(arguments):
        sort = function(argument.sort, sort)
    return Kind(sort, values=result.values, on=next(iter(intervals), None))


def with_dimension(sort: Sort, label: str) -> Sort:
    """The sort in which each vector that names no dimension has this one."""
    shape = tuple(label if each == DIMENSION else each for each in sort.shape)
    return (
        sort._replace(shape=shape, parts=tuple(with_dimension(part, label) for part in sort.parts))
        if sort.shape or sort.parts
        else sort
    )
