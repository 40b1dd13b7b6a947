"""Variables declared in a mapping, in a line of text, or by the assumptions on SymPy's symbols."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

from ..terms.kinds import Kind
from ..terms.rationals import rational_value
from ..terms.sorts import DIMENSION, dimensions
from ..terms.tree import Expr
from .domains import Domain, least_integer, read_domain, split, undressed
from .faults import NotationError, shorten
from .kinds import is_kind, read_kind, with_dimension
from .names import canonical_name
from .reading import is_sympy
from .scope import Scope

_MEMBER = re.compile(
    r"\sin(?![A-Za-z0-9_])|∈|\\in(?![A-Za-z])|:|\s(?:is|are)\s"
    r"|\s(?=(?:reals?|integers?|positive|vectors?|random|sequences?|functions?|events?)\b)"
)
_WORDS = re.compile(
    r"(?:,|\sand(?=\s))(?=\s*+(?:[a-z]{5,}|\S+-[a-zA-Z]{5,})(?:,|\s++(?!(?:in|is|are|reals?|integers?)\b)[a-zA-Z]))"
)
"""A comma or an "and" that stands between the adjectives of a kind."""
_RELATION = re.compile(r"(<=|>=|==|[<>=≤≥⩽⩾]|\\(?:[lg]eqslant|[lg]eq|[lg]e|[lg]t)(?![A-Za-z]))")
_EXAMPLES = ('"x in [0, 1]"', '"0 < x <= 1"', '"n in integers [1, oo)"')


def read_over(
    over: Mapping[Any, object] | None, *, exact: bool = False, constants: Collection[str] = ()
) -> dict[str, Domain | Kind]:
    """Each variable's domain or kind, under its canonical name. Ends may mention earlier ones, and constants.

    A dimension that is not declared is a positive integer. If only one is named, all vectors have it.
    """
    if over is not None and not isinstance(over, Mapping):
        raise NotationError('the variables come as a mapping to their domains, like {"x": "[0, 1]"}')
    ranges: dict[str, Domain | Kind] = {}
    names = [canonical_name(key) for key in over or ()]
    sources: list[Any] = list((over or {}).values())
    others = {name for name, source in zip(names, sources, strict=True) if is_kind(source)}
    scope = Scope([*names, *constants], closed_form=True)
    for name, source in zip(names, sources, strict=True):
        try:
            if name in ranges:
                raise NotationError("it is declared twice")
            found = read_kind(source, scope) if name in others else read_domain(source, scope, exact=exact)
            for label in dimensions(found.sort) if isinstance(found, Kind) else ():
                if label not in scope and label != DIMENSION:
                    size = label.removeprefix(DIMENSION)
                    ranges[label] = read_domain(
                        f"{{{size}, ..., {size}}}" if size.isdigit() else "integers [1, oo)"
                    )
                    scope = Scope([*scope, label], closed_form=True)
            if misused := mentioned(found) & others:
                raise NotationError(f"it mentions {min(misused)}, which is not a number")
            if isinstance(found, Domain) and (later := mentioned(found).difference(ranges, constants)):
                raise NotationError(f"it mentions {min(later)}, which must be declared before it")
        except NotationError as error:
            error.reason = f"the domain of {name}: {error.reason}"
            raise
        ranges[name] = found
    kinds = {name: kind for name, kind in ranges.items() if isinstance(kind, Kind)}
    labels = {label for kind in kinds.values() for label in dimensions(kind.sort)} - {DIMENSION}
    if kinds and DIMENSION in scope:
        raise NotationError(
            f"{DIMENSION} is the number of coordinates of a vector; give the variable another name"
        )
    if len(labels) == 1:
        ranges |= {
            name: replace(kind, sort=with_dimension(kind.sort, *labels)) for name, kind in kinds.items()
        }
    return ranges


def read_domains(over: Mapping[Any, object] | None, *, exact: bool = False) -> dict[str, Domain]:
    """The same, where only numbers will do."""
    ranges = read_over(over, exact=exact)
    domains = {name: domain for name, domain in ranges.items() if isinstance(domain, Domain)}
    for name in ranges.keys() - domains.keys():
        raise NotationError(f"{name} is not a number, and only numbers can be declared here")
    return domains


def mentioned(declared: Domain | Kind) -> set[str]:
    """The names that a declaration depends on."""
    if isinstance(declared, Domain):
        return {name for end in (declared.lo, declared.hi) if end for name in end.variables}
    constants = {name for _, constant in declared.adjectives if constant for name in constant.variables}
    domains = [mentioned(domain) for domain in (declared.values, declared.on) if domain]
    return constants.union(dimensions(declared.sort), *domains) - {DIMENSION}


def read_declaration(text: str) -> dict[str, str]:
    """The variables that one line declares, each with its domain as text for ``read_over``.

    >>> read_declaration("x, y in (-1, oo)"), read_declaration("0 < t <= 1")
    ({'x': '(-1, oo)', 'y': '(-1, oo)'}, {'t': '(0, 1]'})
    """
    line = re.sub(r"^(?:for\s+(?:all\s+)?|∀|\\forall\b)", "", undressed(text))
    line = re.sub(r"((?:in|∈|integers|:|=)\s*+)\]", r"\1(", line)  # outward brackets, ]0, 1[
    line = re.sub(r"\[(?=\s*+(?:$|[,;]|and\b))", ")", line)
    if _WORDS.search(line) and is_kind(line):
        line = _WORDS.sub(lambda match: match[0] if _ends_kind(line[: match.start()]) else " ", line)
    declared: dict[str, str] = {}
    for clause in _clauses(line):
        kind = re.match(r"\s*+(integers?|reals?)\s+(?=[^\s<>=≤≥,])(?!in\b)", clause)
        names, domain = _clause(clause[kind.end() :] if kind else clause)
        domain = f"{kind[1]} {domain}" if kind else domain
        for name in map(canonical_name, split(names)):
            if name in declared:
                raise NotationError(f"{name} is declared twice; give both ends at once", readings=_EXAMPLES)
            declared[name] = domain
    return declared


def _ends_kind(text: str) -> bool:
    """Whether the last declaration of a text is complete, or else has only adjectives so far."""
    last = re.split(r":|\s(?:is|are)\s", text)
    return len(last) == 1 or is_kind(last[-1]) or not last[-1].strip()[-1:].isalpha()


def _clauses(line: str) -> list[str]:
    """``x, y > 0, n in Z`` has two: a comma ends a clause only if the next has a relation of its own."""
    clauses: list[str] = []
    for sentence in re.split(r"\sand\s", line):
        groups: list[list[str]] = [[]]
        for part in split(sentence, ",;"):
            groups[-1].append(part)
            if _MEMBER.search(part) or _RELATION.search(part):
                groups.append([])
        rest = groups.pop()
        found = [",".join(group) for group in groups]
        if rest:
            found[-1:] = [",".join(found[-1:] + rest)]
        sides = _RELATION.split(",".join(found))[::2]
        if len(found) == 2 and len(sides) == 3 and not _is_name(sides[0]) and _is_name(sides[1]):
            found = [",".join(found)]  # 0 < x, y < 1
        clauses += found
    return clauses


def _is_name(text: str) -> bool:
    try:
        return all(canonical_name(part) not in ("pi", "e", "oo", "inf") for part in split(text))
    except NotationError:
        return False


def _clause(clause: str) -> tuple[str, str]:
    if member := _MEMBER.search(clause):
        return clause[: member.start()], clause[member.end() :].strip()
    parts = [part.strip() for part in _RELATION.split(clause)]
    sides, relations = parts[::2], [_direction(relation) for relation in parts[1::2]]
    if relations == ["="]:
        is_interval = sides[1].startswith(("[", "(")) and len(split(sides[1][1:-1])) > 1
        return sides[0], sides[1] if is_interval else f"[{sides[1]}, {sides[1]}]"
    if len(relations) == 1:  # the variable is on the left, unless no name is
        on_left = _is_name(sides[0]) or not _is_name(sides[1])
        strict, rising = relations[0][0], relations[0][0] == "<"
        sides = ["-oo" if rising else "oo", *sides] if on_left else [*sides, "oo" if rising else "-oo"]
        relations = [strict, *relations] if on_left else [*relations, strict]
    if len(relations) != 2 or any(a[0] != b[0] or a == "=" for a, b in pairwise(relations)):
        raise NotationError(f"{shorten(clause.strip())!r} declares no variable", readings=_EXAMPLES)
    if relations[0][0] == ">":
        sides, relations = sides[::-1], relations[::-1]
    left, right = "(["[len(relations[0]) - 1], ")]"[len(relations[1]) - 1]
    return sides[1], f"{left}{sides[0]}, {sides[2]}{right}"


def _direction(relation: str) -> str:
    if relation in ("=", "=="):
        return "="
    way = "<" if relation[0] in "<≤⩽" or relation.startswith("\\l") else ">"
    return way if relation in ("<", ">", "\\lt", "\\gt") else way + "="


def check_assumptions(source: Any, over: Mapping[str, Any]) -> None:
    """Raise unless what a SymPy object's symbols assume follows from their domains.

    SymPy has already simplified by those assumptions, so the object says nothing where they fail.
    """
    if not is_sympy(source):
        return
    import sympy

    domains = {
        canonical_name(name): domain if isinstance(domain, Domain) else read_domain(domain, over)
        for name, domain in over.items()
        if isinstance(domain, Domain | str) and not is_kind(domain)
    }
    scope = Scope(domains)
    typical: dict[str, Any] = {}
    for name, domain in domains.items():
        typical[name] = sympy.Symbol(name, real=True, **_facts(domain, typical))
    for symbol in sorted(source.free_symbols, key=str):
        if not symbol.is_Symbol or not (found := scope.matches(canonical_name(symbol))):
            continue
        known = typical[found[0]].assumptions0
        unmet = [(fact, holds) for fact, holds in symbol.assumptions0.items() if known.get(fact) != holds]
        if unmet:
            fact, holds = min(unmet, key=lambda pair: (not pair[1], "extended" in pair[0], len(pair[0])))
            raise NotationError(
                f"the symbol {symbol} assumes {fact}={holds}, which does not follow from its domain "
                f"{domains[found[0]]}; narrow the domain, or drop the assumption"
            )


def _facts(domain: Domain, earlier: Mapping[str, Any]) -> dict[str, bool]:
    facts = {"integer": True} if domain.integer else {}
    mirrored = replace(domain, lo=None if domain.hi is None else -domain.hi, lo_open=domain.hi_open)
    for side, strict, weak in ((domain, "positive", "nonnegative"), (mirrored, "negative", "nonpositive")):
        sign = None if side.lo is None else _least_sign(side.lo, side, earlier)
        if sign is not None:
            facts[strict if sign else weak] = True
    if len(facts.keys() - {"integer"}) == 2 and facts.keys() & {"positive", "negative"}:
        raise NotationError(f"{domain} is empty")
    return facts


def _least_sign(end: Expr, domain: Domain, earlier: Mapping[str, Any]) -> int | None:
    """1 if all from a lower end on is positive, 0 if it is nonnegative, and None if that is not known."""
    from .symbolic import to_sympy

    if domain.integer and (value := rational_value(end)) is not None:
        least = least_integer(value, domain.lo_open)
        return None if least < 0 else int(least > 0)
    lower = to_sympy(end, earlier.values())
    if lower.is_positive or (lower.is_nonnegative and domain.lo_open):
        return 1
    return 0 if lower.is_nonnegative else None
