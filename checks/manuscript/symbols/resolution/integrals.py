"""Integrals. Without an interval, one is against an unknown measure that its marks and differential name."""

from collections.abc import Sequence

from .....theory.notation.syntax.nodes import Node, across
from ..evidence import Use
from ..names import stems_in
from ..spelling import written
from .bindings import check_alone, variable_of
from .nodes import Form, Ranging, Symbol
from .resolver import Point, Resolver, rule

_MEASURES = ("mu", "nu", "pi", "rho", "sigma", "lambda", "m")


@rule("integral")
def _integral(resolver: Resolver, node: Node) -> Node:
    return integral(resolver, node, *node.parts)


def integral(resolver: Resolver, place: Node, head: Node, body: Node, differential: Node | None) -> Node:
    lower, upper, inside = head.script("_"), head.script("^"), stems_in(body)
    named, measure = _differential(resolver, differential, inside)
    if not differential and (upper or "d" in inside or not inside.isdisjoint("xyt")):
        raise head.error("an integral ends with its differential")
    found = variable_of(named) if named else None
    if named and not found:
        raise named.error("a variable is needed here")
    ends = () if measure else [lower, upper] if lower and upper else _interval(lower)
    limits, against = resolver.all(ends), None
    if not ends:
        marks = [resolver.lump(each) for each in (lower, upper) if each] + resolver.all(
            [measure] if measure else []
        )
        signs = [sign for sign, each in zip(("_", "^", " d"), (lower, upper, measure), strict=True) if each]
        latex = "".join(f"{sign}{{#{k}}}" for k, sign in enumerate(signs, 1))
        against = resolver.opaque(place, rf"\int{latex}", marks)
        resolver.doubt(not measure)
    if found:
        check_alone(place, found, body)
    outer = resolver.point
    with resolver.binding([found.name if found else "point"], body):
        variable = resolver.symbol(place, found) if found else Symbol(place, Form("point"), "x")
        resolver.point = Point(variable, variable.text in inside)
        try:
            return Ranging(place, "int", [variable], resolver.resolve(body), limits=limits, measure=against)
        finally:
            resolver.point = outer


def with_further_differentials(factors: Sequence[Node]) -> list[Node]:
    r"""``\int_D f \, dx \, dy`` as one integral inside another."""
    found: list[Node] = []
    for factor in factors:
        if (
            len(found) > 1
            and found[-2].kind == "integral"
            and found[-1].unbraced.text == "d"
            and written(factor)
        ):
            sign, inner = found.pop(), found.pop()
            differential = across(sign, factor).turned("differential", "", [factor])
            head = inner.parts[0].base if inner.parts[0].script("^") else inner.parts[0]
            factor = across(inner, factor).turned("integral", "", [head, inner, differential])
        found.append(factor)
    return found


def _differential(resolver: Resolver, node: Node | None, inside: set[str]) -> tuple[Node | None, Node | None]:
    r"""The variable and the measure of ``dx``, ``d\mu`` or ``d\mu(x)``."""
    if node is None or len(node.parts) > 1:
        return (node.parts[1], node.parts[0]) if node else (None, None)
    found = written(node.parts[0])
    is_measure = (
        found is not None
        and found.name not in inside
        and (
            found.letter in _MEASURES or found.letter.isupper() or resolver.usage.has(Use.CALLED, *found.key)
        )
    )
    return (None, node.parts[0]) if is_measure else (node.parts[0], None)


def _interval(script: Node | None) -> Sequence[Node]:
    where = script.unbraced if script else None
    if where and where.kind == "group" and where.text[0] in "[(" and len(where.parts[0].items) == 2:
        return where.parts[0].items
    if where and (found := written(where)) and found.stem == "R_bb" and found.is_plain:
        infinity = where.turned("constant", "oo")
        return where.turned("signed", "", (where.turned("sign", "-"), infinity)), infinity
    return ()
