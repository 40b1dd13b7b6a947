"""Expectations, probabilities, variances and indicators: how far each reaches, and what it is taken over."""

from collections.abc import Sequence

from .....theory.notation.elaboration.applications import enclosed
from .....theory.notation.syntax.nodes import Node, across, product_of, spanning
from ..names import MEANS, mean_of, stems_in, symbols_in
from ..spelling import Written, written
from ..trees import text_of
from .marks import with_marks
from .nodes import STATEMENTS, Ranging
from .resolver import Factors, Resolver
from .statements import event, is_event

_INDICATORS = frozenset({"one_bb", "one_bf", "1_bb", "I_bb", "one_sf"})
_MAY_BE_INDICATORS = frozenset({"1", "I", "I_bf", "I_cal", "chi", "Ind", "ind"})


def mean(factors: Factors) -> Node | None:
    """The parts of its node are what is averaged, and perhaps an event or a sigma-algebra that is given."""
    if not (kind := mean_of(factors.items, factors.position)):
        return None
    resolver, head = factors.resolver, factors.pop()
    (body, marks), given = _body(factors, kind), None
    if body.kind == "given" and (body.parts[1].text == "|" or len(body.parts) > 3):
        body, given = body.parts[0], spanning("list", body.parts[2:]) if body.parts[3:] else body.parts[2]
    place, found = across(head, factors.items[factors.position - 1]), written(head)
    is_italic = head.base.kind == "word" and head.base.text in ("E", "P")
    if (
        is_italic
        and factors.items[factors.items.index(head) + 1].base.text != "[]"
        and body.kind not in STATEMENTS
    ):
        resolver.guesses.append(f"${head.base.text}$ is the {kind}")
    draws = _draws(resolver, head, body) if kind in ("expectation", "probability") and not given else []
    with resolver.binding([name.stem for name, _ in draws], body):
        inner = [event(resolver, body)] if kind == "probability" else resolver.all(body.items)
    if kind == "expectation" and len(inner) == 2 and body.parts[1].text == ";":  # the mean on an event
        on_event = body.items[1].turned("indicator", "", [event(resolver, body.items[1])])
        inner = [spanning("multiplied", (inner[0], on_event))]
    if draws:
        node = place.turned("indicator", "", inner) if kind == "probability" else inner[0]
        for name, law in reversed(draws):
            node = Ranging(place, "drawn", [resolver.symbol(head, name)], node, measure=resolver.resolve(law))
        return with_marks(factors, node, marks)
    is_plain = not head.marks and (not found or (found.is_plain and found.stem in MEANS | {"E", "P", "P_bf"}))
    resolver.means.add(
        ""
        if is_plain
        else "timed"
        if _is_timed(resolver, head)
        else text_of(head).partition("_")[2].strip("{}")
    )
    resolver.doubt(len(resolver.means - {"timed"}) > 1)  # they may be one mean, or one may hold the other
    known = [_known(resolver, None if is_plain else head, given, body)] if given or not is_plain else []
    averaged = inner[0] if len(inner) == 1 else spanning("several", inner)
    return with_marks(factors, place.turned("mean", kind, [averaged, *known]), marks)


def _body(factors: Factors, kind: str) -> tuple[Node, Sequence[Node]]:
    """``E[X]^2`` is the square of a mean, but ``E(X - Y)^2`` and ``E(X - a)(Y - b)`` are means."""
    start, held, resolver = factors.position, factors.held(), factors.resolver
    if not (bracket := factors.peek()):
        raise factors.items[start - 1].error("this needs an argument")
    if held and not (kind == "expectation" and _runs_on(factors, bracket, held)):
        return held, factors.pop().marks
    if mean_of(factors.items, start):
        factors.pop()
        _body(factors, kind)
    else:
        while factors.peek() and not mean_of(factors.items, factors.position):
            factors.pop()
    resolver.doubt(factors.rest and factors.rest[0].text in ("·", "*"))
    return product_of(factors.items[start : factors.position]), ()


def _runs_on(factors: Factors, bracket: Node, held: Node) -> bool:
    """Whether a bracket is only the first factor under an expectation, or the base of a power under it."""
    is_round, power = bracket.base.text == "()", bracket.script("^")
    if held.kind == "given" or (power and ("/" in power.spelling or "frac" in power.spelling)):
        return False
    if not bracket.marks or written(held):
        after = written(following) if (following := factors.peek(1)) else None
        is_random = after is not None and factors.resolver.usage.is_random(after.key)
        return is_round and held.kind == "sum" and (is_random or factors.held(1) is not None)
    factors.resolver.doubt(not (is_round and held.kind == "sum"))
    return is_round or held.kind == "sum" or not power


def _draws(resolver: Resolver, head: Node, body: Node) -> list[tuple[Written, Node]]:
    r"""The variables and laws of ``E_{x \sim P}``, if nothing else in the body can depend on them unseen."""
    script = head.script("_")
    items = script.unbraced.items if script and len(head.marks) == 1 else ()
    draws = [
        (name, item.parts[2])
        for item in items
        if item.kind == "chain" and [sign.text for sign in item.parts[1::2]] == ["sim"]
        if (name := written(item.parts[0])) and name.is_plain
    ]
    stems, inside = {name.stem for name, _ in draws}, list(symbols_in(body))
    is_hidden = any(
        each.stem not in stems | resolver.bound and resolver.usage.is_random(each.key)
        for _, each, held in inside
        if not (held and stems & stems_in(held))
    )
    is_shown = stems <= {each.stem for _, each, _ in inside if not each.indices}
    return draws if len(draws) == len(items) and is_shown and not is_hidden else []


def _is_timed(resolver: Resolver, head: Node) -> bool:
    r"""Whether a mean is like ``E_t`` or ``E_{t-1}``."""
    named = [each for mark in head.marks for _, each, _ in symbols_in(mark)]
    return len(named) == 1 and resolver.usage.is_integer(named[0].stem)


def _known(resolver: Resolver, head: Node | None, given: Node | None, body: Node) -> Node:
    """A marked mean is conditional on an unknown sigma-algebra, which the mark names."""
    usage = resolver.usage
    if given and not head:
        if all(is_event(resolver, item) for item in given.items):
            return event(resolver, given)
        found = [each for item in given.items if (each := written(item)) and "_run" not in each.stem]
        if len(found) == len(given.items) and all(
            each.is_calligraphic or (usage.is_random(each.key) and each.name not in resolver.bound)
            for each in found
        ):
            return given.turned("generated", "", resolver.all(given.items))
    drawn = {each.stem for _, each, _ in symbols_in(body) if usage.is_random(each.key)}
    if head and (stems_in(head) - MEANS).isdisjoint(drawn) and not _is_timed(resolver, head):
        resolver.guesses.append(f"${text_of(head)}$ is a conditional expectation under the one probability")
        resolver.doubt()
    marks = across(*head.marks) if head and head.marks else head  # so that E_t and P_t are given the same
    parts = [resolver.lump(each) for each in (marks, given) if each]
    return parts[0].turned("unknown algebra", "", parts)


def indicator(factors: Factors) -> Node | None:
    r"""``\mathbf{1}\{x > 0\}``, ``1_A``, ``1_S(x)`` and ``I(x > 0)``."""
    factor, held, resolver = factors.rest[0], factors.held(1), factors.resolver
    script, found = factor.script("_"), written(factor.base)
    stem = found.stem if found else factor.base.text if factor.base.kind == "number" else ""
    inner = (enclosed(script) or script.unbraced) if script else held
    if inner is None or stem not in _INDICATORS | _MAY_BE_INDICATORS:
        return None
    is_statement, name = any(item.kind in STATEMENTS for item in inner.items), written(inner)
    is_length = name is not None and name.letter.islower() and not resolver.usage.is_event(*name.key)
    if not is_statement and (is_length or not (stem in _INDICATORS or (stem == "1" and script))):
        return None
    last = factors.pop()
    if script and held and not is_statement and held.kind not in ("sum", "signed"):
        inner, last = held.turned("chain", "", [held, held.turned("relation", "in"), script]), factors.pop()
    elif not script:
        last = factors.pop()
    node = across(factor, last).turned("indicator", "", [event(resolver, inner)])
    return with_marks(factors, node, [mark for mark in last.marks if mark.kind != "_"])
