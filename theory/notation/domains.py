"""Where a variable ranges, and the ways in which people write that."""

import math
import re
from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from typing import Any

from ..floats import is_float, refusing_rounded
from ..terms.domains import Domain
from ..terms.rationals import rational_value
from ..terms.tree import Expr, num
from .characters import clean
from .faults import NotationError, shorten
from .ordering import plainly_above
from .reading import is_sympy, read_expression, read_number

_DRESSING = re.compile(r"\$|\\(?:left|right|[bB]igg?[lr]?)(?![A-Za-z])|\\[,;:! ]|\\[()]|~")
_NUMBER_SET = r"(?:\\(?:mathbb|mathbf|Bbb)\s*+\{?\s*+[RZN]\s*+\}?|\\?[RZN](?![A-Za-z])|[ℝℤℕ])"
_SET = re.compile(
    rf"""(?:the\s+)?(?P<sign>positive|negative|non-?negative|non-?positive)?\s*+
    (?P<set>(?:reals?|integers?|ints?|naturals?|whole)(?:\s+numbers?)?(?![A-Za-z])|(?-i:{_NUMBER_SET}))
    (?P<script>\s*+[_^]\s*+(?:\{{[^{{}}]*\}}|[-+*0])|[₊⁺₀*+])?
    \s*+(?:in\b|∩|\\cap)?\s*+""",
    re.VERBOSE | re.IGNORECASE,
)
_INTERSECTED = re.compile(rf"(?:∩|\\cap)\s*+({_NUMBER_SET})$")
_INFINITY = re.compile(r"([-+]?)\s*+(?:oo|inf|infty|infinity|∞|\\infty)", re.IGNORECASE)
_DOTS = re.compile(r"\.\.\.?|…|⋯|\\[lc]?dots[bc]?")
_SIGNS = {
    **dict.fromkeys(("positive", ">0", "++"), "(0, oo)"),
    **dict.fromkeys(("nonnegative", ">=0", "≥0", r"\ge0", r"\geq0", r"\geqslant0"), "[0, oo)"),
    **dict.fromkeys(("negative", "<0"), "(-oo, 0)"),
    **dict.fromkeys(("nonpositive", "<=0", "≤0", r"\le0", r"\leq0"), "(-oo, 0]"),
}
_EXAMPLES = ('"[0, 1]"', '"(0, oo)"', '"reals"', '"integers [1, oo)"')


def read_domain(source: object, variables: Collection[str] = (), *, exact: bool = False) -> Domain:
    """A domain from text, a pair of ends, a range or a SymPy set. Its ends may mention ``variables``.

    ``exact`` refuses a float that has been rounded, as in ``[1/3, 1]``: a verdict can hang on its last digit.

    >>> print(read_domain("]0,1]"), read_domain("{1, ..., n}", ["n"]), sep="; ")
    (0, 1]; integers [1, n]
    """
    if isinstance(source, Domain):
        for end in filter(None, (source.lo, source.hi)):
            read_expression(end, variables)
        domain = source
    elif isinstance(source, str):
        domain = _from_text(undressed(source), variables)
    else:
        domain = (refusing_rounded(_from_object) if exact else _from_object)(source, variables)
    _refuse_empty(domain)
    return domain


def undressed(text: str) -> str:
    """The text without LaTeX's sizes and spacing, or a closing full stop."""
    return _DRESSING.sub(" ", clean(text)).strip().removesuffix(".").strip()


def _from_text(text: str, variables: Collection[str]) -> Domain:
    if text[:1] in "[(]" and (intersected := _INTERSECTED.search(text)):
        text = f"{intersected[1]} {text[: intersected.start()].strip()}"
    if text.lower() in _SIGNS:
        return _interval(_SIGNS[text.lower()], ())
    if text[:1] not in "[(" and (named := _SET.match(text)):
        return _named(named, text[named.end() :], variables)
    return _bracketed(text, variables)


def _bracketed(text: str, variables: Collection[str]) -> Domain:
    if text.startswith(("{", "\\{")) and text.endswith("}"):
        return _listed(split(text[text.index("{") + 1 : -1].removesuffix("\\")), variables)
    return _interval(text, variables)


def _named(match: re.Match[str], rest: str, variables: Collection[str]) -> Domain:
    word = re.sub(r"\\(?:mathbb|mathbf|Bbb)|[\\{}\s]", "", match["set"])[0].lower()
    integer, natural = word not in "rℝ", word in "nℕw"
    script = re.sub(r"[_^{}\s]", "", match["script"] or "").translate(str.maketrans("₊⁺₀", "++0"))
    sign = (match["sign"] or "").lower().replace("-", "") or script
    if natural:
        sign = {"0": "nonnegative", "+": "positive", "*": "positive"}.get(sign, sign)
    if rest and sign:
        raise NotationError("a domain has a sign or an interval, not both", readings=_EXAMPLES)
    if rest:
        domain = _restriction(rest, variables)
        lowest = None if domain.lo is None else rational_value(domain.lo)
        if not natural or (lowest is not None and (lowest > 0 or (lowest == 0 and match["set"][-1] == "s"))):
            return replace(domain, integer=integer or domain.integer)
    elif sign in _SIGNS:
        return replace(_interval(_SIGNS[sign], ()), integer=integer)
    elif bound := re.fullmatch(r"(?:>=|≥|>|\\geq?)-?[0-9.]+", sign):
        return replace(_restriction(bound[0], ()), integer=integer)
    elif not sign and not natural:
        return Domain(integer=integer)
    if sign not in ("", "+"):
        raise NotationError(f"{shorten(match.string)!r} is not a domain", readings=_EXAMPLES)
    readings = ('"integers [0, oo)"', '"integers [1, oo)"') if integer else ('"[0, oo)"', '"(0, oo)"')
    raise NotationError(f"authors differ on whether {match[0].strip()} contains 0", readings=readings)


def _restriction(text: str, variables: Collection[str]) -> Domain:
    if bound := re.fullmatch(r"(>=|≥|\\geq|\\ge|>)(.+)", text, re.DOTALL):
        return Domain(read_expression(bound[2], variables), lo_open=bound[1] == ">")
    return _bracketed(text, variables)


def split(text: str, separators: str = ",") -> list[str]:
    """The parts of a text between those separators that no bracket holds."""
    if not any(map(text.__contains__, separators)):
        return [text.strip()]
    parts: list[str] = []
    depth = start = 0
    for mark in re.finditer(rf"[][(){{}}{separators}]", text):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if mark[0] in separators and depth == 0:
            parts.append(text[start : mark.start()].strip())
            start = mark.end()
    return [*parts, text[start:].strip()]


def _interval(text: str, variables: Collection[str]) -> Domain:
    ends = split(text[1:-1], ";" if ";" in text else ",")
    if len(text) < 2 or text[0] not in "[(]" or text[-1] not in "])[" or len(ends) < 2:
        raise NotationError(f"{shorten(text)!r} is not a domain", readings=_EXAMPLES)
    if len(ends) > 2:
        raise NotationError(f"an interval has two ends, unlike {shorten(text)}; write a decimal with a point")
    return Domain(
        _end(ends[0], "-", variables), _end(ends[1], "+", variables), text[0] != "[", text[-1] != "]"
    )


def _end(source: Any, side: str, variables: Collection[str]) -> Expr | None:
    text = source if isinstance(source, str) else str(source) if source in (math.inf, -math.inf) else ""
    infinite = _INFINITY.fullmatch(text)
    if infinite and text not in variables:
        if (infinite[1] or "+") != side:
            raise NotationError(f"the {'lower' if side == '-' else 'upper'} end cannot be {text}")
        return None
    return num(read_number(source)) if is_float(source) else read_expression(source, variables)


def _listed(items: list[str], variables: Collection[str]) -> Domain:
    """``{3}``, ``{0, 1}``, ``{1, ..., n}`` or ``{1, 2, ...}``."""
    if len(items) == 1 and len(ends := _DOTS.split(items[0])) == 2:
        items = [ends[0], "...", ends[1]]
    dots = next((i for i, item in enumerate(items) if _DOTS.fullmatch(item)), len(items))
    head, tail = (
        [read_expression(item, variables) for item in side] for side in (items[:dots], items[dots + 1 :])
    )
    if len(items) == len(head) == 1:
        return Domain(head[0], head[0])
    for run in (head, tail):
        values = [rational_value(item) for item in run]
        symbolic = len(run) == 1 and run[0].variables
        whole = all(value is not None and value.denominator == 1 for value in values)
        if not symbolic and not (whole and all(v == (values[0] or 0) + i for i, v in enumerate(values))):
            raise NotationError("a listed domain is a run of consecutive integers", readings=["{1, ..., 10}"])
    hi = head[-1] if dots == len(items) else tail[-1] if tail else None
    return Domain(head[0] if head else None, hi, integer=True)


def _from_object(source: Any, variables: Collection[str]) -> Domain:
    if isinstance(source, range) and source.step == 1:
        return Domain(num(source.start), num(source.stop - 1), integer=True)
    if isinstance(source, list) and len(source) == 2:
        return Domain(_end(source[0], "-", variables), _end(source[1], "+", variables))
    if isinstance(source, tuple) and len(source) == 2:
        ends = shorten(f"{source[0]}, {source[1]}")
        raise NotationError(
            "a tuple does not say whether its ends belong", readings=[f'"[{ends}]"', f'"({ends})"']
        )
    if is_sympy(source) and (domain := _from_sympy(source, variables)):
        return domain
    raise NotationError(f"a {type(source).__name__} is not a domain", readings=_EXAMPLES)


def _from_sympy(source: Any, variables: Collection[str]) -> Domain | None:
    if getattr(source, "is_Interval", False):
        lo, hi = _end(source.start, "-", variables), _end(source.end, "+", variables)
        return Domain(lo, hi, bool(source.left_open), bool(source.right_open))
    lowest = {"Integers": "(-oo", "Naturals": "[1", "Naturals0": "[0"}.get(type(source).__name__)
    return _from_text(f"integers {lowest}, oo)", ()) if lowest else None


def _refuse_empty(domain: Domain) -> None:
    if domain.lo is None or domain.hi is None:
        return
    lo, hi = rational_value(domain.lo), rational_value(domain.hi)
    if lo is None or hi is None:
        empty = domain.lo == domain.hi and (domain.lo_open or domain.hi_open)
        reverse = plainly_above(domain.lo, domain.hi)
    else:
        reverse = lo > hi
        empty = lo == hi and (domain.lo_open or domain.hi_open)
        if domain.integer:
            empty = least_integer(lo, domain.lo_open) > -least_integer(-hi, domain.hi_open)
    if reverse:
        raise NotationError(f"the ends of {shorten(str(domain))} are the wrong way round")
    if empty:
        raise NotationError(f"{shorten(str(domain))} is empty")


def least_integer(end: Fraction, is_open: bool) -> int:
    """The first integer from a lower end on."""
    return math.floor(end) + 1 if is_open else math.ceil(end)
