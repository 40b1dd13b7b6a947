"""Sums, products, extrema, integrals and quantifiers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce

from .....theory.notation.elaboration.binders import implied_bounds
from .....theory.notation.elaboration.reader import Bound
from .....theory.notation.elaboration.sets import bound_on, conjuncts, set_where
from .....theory.notation.names import latex_name
from .....theory.notation.syntax.nodes import Node
from .....theory.terms.binders import bind, contains, over
from .....theory.terms.functions import is_whole
from .....theory.terms.sorts import NUMBER, TRUTH, measure_on, set_of
from .....theory.terms.tree import Expr, call, var
from ..resolution.resolver import Form, Ranging, Symbol
from .reader import LenientReader, rule

_OPERATIONS = {"sum": "integral", "prod": "product", "max": "maximum", "min": "minimum"}
_OPERATIONS |= {"bigcup": "exists", "bigcap": "forall"}


@contextmanager
def _binding(reader: LenientReader, node: Ranging, bounds: Sequence[Bound]) -> Iterator[None]:
    """The bound stems that occur only with indices own those: ``x_i`` is then a part of x."""
    plain = {
        each.form.stem for each in node.parts[0].walk() if isinstance(each, Symbol) and not each.form.indices
    }
    outer, points = reader.owners, reader.points
    reader.owners = (outer | {bound.variable.name for bound in bounds}) - plain
    reader.points = [*points, bounds[0].variable] if node.text in ("int", "drawn") else points
    try:
        with reader.binding(bounds):
            yield
    finally:
        reader.owners, reader.points = outer, points


@rule("ranging")
def _ranging(reader: LenientReader, node: Node) -> Expr:
    assert isinstance(node, Ranging)
    limits = [reader.end(end) for end in node.limits]
    bounds = [
        Bound(var(each.text, NUMBER if limits else reader.variables.sort(each.form)))
        for each in node.variables
    ]
    if node.text in ("int", "drawn"):
        return _integral(reader, node, bounds[0], limits)
    if node.text == "function":
        with _binding(reader, node, bounds):
            term = reader.term(node.parts[0])
        return reduce(lambda body, bound: bind(bound.variable, body), reversed(bounds), term)
    op, limits = _OPERATIONS.get(node.text, node.text), [reader.whole(end) for end in limits]
    with _binding(reader, node, bounds):
        for bound in bounds:
            bound.whole = bool(limits) or (
                bound.variable.sort == NUMBER
                and node.text in ("sum", "prod")
                and reader.usage.is_integer(bound.variable.name)
            )
        facts = [fact for condition in node.conditions for fact in conjuncts(reader.formula(condition))]
        body = node.parts[0]
        term = (
            reader.formula(body)
            if op in ("forall", "exists")
            else reader.value(body)
            if op == "integral"
            else reader.number(body)
        )
        for count, bound in reversed(list(enumerate(bounds))):
            x = bound.variable
            own = [fact for fact in facts if x.name in fact.variables or not count]
            facts = [fact for fact in facts if fact not in own] + implied_bounds(x, own, bounds[:count])
            where = _where(reader, node, bound, own, limits)
            term = over(op, x, call("counting", where) if op == "integral" else where, term)
    return term


def _where(
    reader: LenientReader, node: Ranging, bound: Bound, facts: list[Expr], limits: Sequence[Expr]
) -> Expr:
    """An index whose range is not written in full runs over an unknown set, which its letter names."""
    x, is_sum = bound.variable, node.text in ("sum", "prod")
    if limits:
        where = call("range", *limits)
        return set_where(reader, x, [*conjuncts(contains(where, x)), *facts]) if facts else where
    ends = [found for fact in facts if (found := bound_on(x, fact))]
    ways = {way[0] for way, _ in ends}
    is_listed = any(fact.op in ("apply", "or") for fact in facts)
    is_counted = x.sort == NUMBER and (
        bound.whole or is_whole(x) in facts or (bool(ends) and (is_sum or x.name in "ijkmn"))
    )
    if is_counted and not is_listed:
        bound.whole, facts = True, [is_whole(x), *facts]
        for _, end in ends:
            reader.whole(end)
    is_series = (
        "g" in ways and all(end.variables.isdisjoint(reader.bound) for _, end in ends) and not is_sum
    ) or ([end.op for _, end in ends] == ["num"] and "g" in ways)
    is_complete = is_listed or len(ways) == 2 or is_series or node.text in ("forall", "exists")
    if not is_complete and (is_sum or is_counted or node.text.startswith("big")):
        letter = "i" if x.name in ("j", "k", "l") else x.name
        latex = rf"\text{{the range of }} {latex_name(letter)}"
        unknown = reader.applied(Form(f"opaque_range_{letter}"), latex, [], set_of(x.sort))
        facts = [call("apply", unknown, x), *(fact for fact in facts if ends or fact != is_whole(x))]
        if letter != x.name:
            reader.guess(f"${x.name}$ has the range of $i$")
        reader.is_ambiguous |= (
            reader.habits.setdefault("range", letter) != letter or bool(ends) or letter != x.name
        )
    return set_where(reader, x, facts)


def _integral(reader: LenientReader, node: Ranging, bound: Bound, limits: Sequence[Expr]) -> Expr:
    x = bound.variable
    if node.measure is None:
        measure = call("lebesgue", *limits)
    elif node.text == "drawn":
        measure = _law(reader, node.measure, x)
    else:
        measure = reader.expect(node.measure, reader.term(node.measure), measure_on(x.sort))
    with _binding(reader, node, [bound]):
        term = reader.term(node.parts[0])
        return over("integral", x, measure, term if term.sort != TRUTH else reader.number(node.parts[0]))


def _law(reader: LenientReader, node: Node, x: Expr) -> Expr:
    """A named distribution is a probability measure. Any other is a measure that depends on its parameters."""
    if (
        isinstance(node, Symbol)
        and not node.parts
        and node.text not in reader.bound
        and not reader.usage.is_object(node.text, False)
    ):
        return reader.applied(Form(f"opaque_law_{node.text}"), node.latex, [], measure_on(x.sort))
    reader.is_ambiguous = True
    return reader.applied(Form("opaque_measure", arity=1), "#1", [reader.value(node)], measure_on(x.sort))
