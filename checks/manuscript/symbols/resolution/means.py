"""Expectations, probabilities, variances and indicators: how far each reaches, and what it is taken over."""

from collections.abc import Sequence

from .....theory.notation.elaboration.applications import enclosed
from .....theory.notation.syntax.nodes import Node, across, product_of, spanning
from ..names import MEANS, held_by, mean_of, symbols_in, written
from ..trees import text_of
from .marks import with_marks
from .resolver import Ranging, Resolver

_INDICATORS = frozenset({"one_bb", "one_bf", "1_bb", "I_bb", "one_sf"})
_STATEMENTS = ("chain", "logic", "quantified", "not")


def mean_at(resolver: Resolver, kind: str, factors: Sequence[Node], i: int) -> tuple[Node, int]:
    """The parts of its node are what is averaged, and perhaps an event or a sigma-algebra that is given."""
    head = factors[i]
    body, marks, end = _body(resolver, kind, factors, i)
    given = None
    if body.kind == "given":
        if body.parts[1].text == "|" or len(body.parts) > 3:
            body, given = body.parts[0], spanning("list", body.parts[2:]) if body.parts[3:] else body.parts[2]
    place, symbol = across(head, factors[end - 1]), written(head)
    is_marked = bool(
        head.marks or head.base.unbraced.marks or (symbol and symbol.stem not in MEANS | {"E", "P", "P_bf"})
    )
    draws = _draws(resolver, head, body) if kind in ("expectation", "probability") and not given else []
    with resolver.binding([each.stem for name, _ in draws if (each := written(name))], body):
        inner = (
            event(resolver, body)
            if kind == "probability"
            else resolver.with_parts(body)
            if kind == "covariance"
            else resolver.resolve(body)
        )
    if draws:
        node = place.turned("indicator", "", [inner]) if kind == "probability" else inner
        for name, law in reversed(draws):
            variable = resolver.symbol(name, written(name) or next(symbols_in(name))[1])
            node = Ranging(place, "drawn", [variable], node, measure=resolver.resolve(law))
    else:
        known = [_known(resolver, head if is_marked else None, given, body)] if is_marked or given else []
        node = place.turned("mean", kind, [inner, *known])
    return with_marks(resolver, node, marks, factors[end:]), end


def _body(resolver: Resolver, kind: str, factors: Sequence[Node], i: int) -> tuple[Node, Sequence[Node], int]:
    r"""``E[X]^2`` is the square of a mean, but ``E(X - Y)^2`` and ``E(X - a)(Y - b)`` are means of products."""
    if i + 1 == len(factors) or factors[i + 1].kind == "times":
        raise factors[i].error("this needs an argument")
    bracket, held = factors[i + 1], held_by(factors, i)
    if held:
        is_round, power = bracket.base.text == "()", bracket.script("^")
        is_root = power is not None and ("/" in power.spelling or "frac" in power.spelling)
        is_open = kind == "expectation" and held.kind != "given" and not is_root
        runs_on = is_round and held.kind == "sum" and held_by(factors, i + 1) is not None
        if is_open and bracket.marks and not (written(held) and not is_round):
            resolver.is_ambiguous = resolver.is_ambiguous or not (is_round and held.kind == "sum")
            runs_on = is_round or held.kind == "sum" or not power
        if not (is_open and runs_on):
            return held, bracket.marks, i + 2
    end = i + 2
    while end < len(factors) and factors[end].kind != "times" and not mean_of(factors, end):
        end += 1
    if mean_of(factors, i + 1):
        end = _body(resolver, kind, factors, i + 1)[2]
    resolver.is_ambiguous = resolver.is_ambiguous or (end < len(factors) and factors[end].text in ("·", "*"))
    return product_of(factors[i + 1 : end]), (), end


def _draws(resolver: Resolver, head: Node, body: Node) -> list[tuple[Node, Node]]:
    r"""The variables and laws of ``E_{x \sim P}``, if nothing else in the body can depend on them unseen."""
    script = head.script("_")
    items = script.unbraced.items if script else ()
    draws = [
        (item.parts[0], item.parts[2])
        for item in items
        if [part.text for part in item.parts[1::2]] == ["sim"]
    ]
    stems = {each.stem for name, _ in draws if (each := written(name)) and each.is_plain}
    inside = [(each, held) for _, each, held in symbols_in(body)]
    is_hidden = any(
        each.stem not in stems | resolver.bound | MEANS
        and resolver.usage.is_random(each.stem)
        and not (held and stems & {s.stem for _, s, _ in symbols_in(held)})
        for each, held in inside
    )
    is_plain = len(stems) == len(items) and stems <= {
        each.stem for each, _ in inside if not (each.lower or each.upper)
    }
    return draws if is_plain and not is_hidden and len(head.marks) == 1 else []


def _known(resolver: Resolver, head: Node | None, given: Node | None, body: Node) -> Node:
    """A marked mean is conditional on an unknown sigma-algebra, which the mark names."""
    items = given.items if given else ()
    if head is None and given:
        if all(
            item.kind in _STATEMENTS or ((each := written(item)) and resolver.usage.is_event(each.stem))
            for item in items
        ):
            return event(resolver, given)
        if all(written(item) and ":" not in item.spelling for item in items):
            return given.turned("generated", "", [resolver.resolve(item) for item in items])
    scripts = [mark.parts[0] for mark in (head.marks if head else ()) if mark.parts]
    named = {each.stem for script in scripts for _, each, _ in symbols_in(script)}
    inside = {each.stem for _, each, _ in symbols_in(body)}
    if head and not (named & inside or any(map(resolver.usage.is_integer, named))):
        resolver.guesses.append(f"${text_of(head)}$ is a conditional expectation under the one probability")
    resolver.is_ambiguous = resolver.is_ambiguous or head is not None
    parts = [resolver.lump(each) for each in (head, given) if each]
    return parts[0].turned("unknown algebra", "", parts)


def event(resolver: Resolver, node: Node) -> Node:
    """A statement, in which a comma is "and"."""
    node = enclosed(node) or node.unbraced
    return node.turned("event", "", [resolver.resolve(node)])


def indicator_at(resolver: Resolver, factors: Sequence[Node], i: int) -> tuple[Node, int] | None:
    r"""``\mathbf{1}\{x > 0\}``, ``1_A`` and ``I(x > 0)``."""
    factor, held = factors[i], held_by(factors, i)
    base, script = factor.base, factor.script("_")
    symbol = written(base)
    stem = symbol.stem if symbol else base.text if base.kind == "number" else ""
    inner = (enclosed(script) or script.unbraced) if script else held
    is_statement = inner is not None and any(item.kind in _STATEMENTS for item in inner.items)
    if inner is None or not (
        stem in _INDICATORS
        or (stem == "1" and script)
        or (is_statement and stem in ("1", "I", "I_bf", "chi", "Ind", "I_cal", "ind"))
    ):
        return None
    each = written(inner)
    if (
        each
        and not is_statement
        and not (
            resolver.usage.is_event(each.stem) or resolver.usage.is_set(each.stem) or each.letter.isupper()
        )
    ):
        return None  # a vector of ones, and its length
    if script and held and not is_statement and held.kind not in ("sum", "signed"):
        point = across(factor, factors[i + 1])
        test = point.turned("chain", "", [held, point.turned("relation", "in"), script])
        return with_marks(
            resolver, point.turned("indicator", "", [resolver.resolve(test)]), factors[i + 1].marks, ()
        ), i + 2
    end = i + 1 + (not script)
    node = across(factor, factors[end - 1]).turned("indicator", "", [event(resolver, inner)])
    marks = [mark for mark in factors[end - 1].marks if mark.kind != "_"]
    return with_marks(resolver, node, marks, ()), end
