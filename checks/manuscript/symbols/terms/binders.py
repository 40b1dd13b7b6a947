"""Sums, products, extrema, integrals, quantifiers, and functions or sets given by a formula."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce

from .....theory.notation.elaboration.binders import implied_bounds
from .....theory.notation.elaboration.reader import Bound
from .....theory.notation.elaboration.sets import bound_on, conjuncts, set_where
from .....theory.notation.names import latex_name
from .....theory.notation.syntax.nodes import Node
from .....theory.terms.binders import bind, contains, over, value_at
from .....theory.terms.functions import is_whole
from .....theory.terms.kinds import Kind
from .....theory.terms.sorts import NUMBER, measure_on, set_of
from .....theory.terms.tree import Expr, call, joined, num, var
from ..resolution.nodes import Ranging, Symbol
from .reader import LenientReader, rule

_MOST_WRITTEN = 8
_OPERATIONS = {"sum": "integral", "prod": "product", "max": "maximum", "min": "minimum"}
_OPERATIONS |= {"bigcup": "exists", "bigcap": "forall"}


@contextmanager
def _binding(reader: LenientReader, node: Ranging, bounds: Sequence[Bound]) -> Iterator[None]:
    """A bound stem that occurs only with indices owns them: ``x_i`` is then a part of x."""
    plain = {each.text for each in node.parts[0].walk() if isinstance(each, Symbol) and not each.form.indices}
    outer = reader.owners, reader.points
    reader.owners = (reader.owners | {bound.variable.name for bound in bounds}) - plain
    reader.points = reader.points + [bounds[0].variable] * (node.text in ("int", "drawn"))
    try:
        with reader.binding(bounds):
            yield
    finally:
        reader.owners, reader.points = outer


@rule("ranging")
def _ranging(reader: LenientReader, node: Ranging) -> Expr:
    body, limits = node.parts[0], [reader.end(end) for end in node.limits]
    bounds = [Bound(var(x.text, NUMBER if limits else reader.variables.sort(x.form))) for x in node.variables]
    if node.text == "difference":
        with _binding(reader, node, bounds):
            term = reader.value(body)
        lower, upper = (term.replace({bounds[0].variable: reader.number(end)}) for end in node.limits)
        return upper - lower
    if node.text in ("int", "drawn"):
        measure = _measure(reader, node, bounds[0].variable, limits)
        with _binding(reader, node, bounds):
            return over("integral", bounds[0].variable, measure, reader.value(body))
    op, limits = _OPERATIONS.get(node.text, node.text), [reader.whole(end) for end in limits]
    for bound in bounds:
        is_index = bound.variable.sort == NUMBER and reader.usage.is_integer(bound.variable.name)
        bound.whole = bool(limits) or (is_index and node.text in ("sum", "prod"))
    with _binding(reader, node, bounds):
        facts = [fact for condition in node.conditions for fact in conjuncts(reader.formula(condition))]
        if op in ("function", "set"):
            term = reader.term(body) if op == "function" else joined("and", [*facts, reader.formula(body)])
            return reduce(lambda inner, bound: bind(bound.variable, inner), reversed(bounds), term)
        read = (
            reader.formula
            if op in ("forall", "exists")
            else reader.value
            if op == "integral"
            else reader.number
        )
        term = read(body)
        for count, bound in reversed(list(enumerate(bounds))):
            x = bound.variable
            own = [fact for fact in facts if x.name in fact.variables or not count]
            facts = [fact for fact in facts if fact not in own] + implied_bounds(x, own, bounds[:count])
            where = _between(reader, x, own, limits) if limits else _where(reader, node.text, bound, own)
            if op in ("integral", "product") and (values := _listed(x, where)):
                term = joined("add" if op == "integral" else "mul", [term.replace({x: k}) for k in values])
            else:
                term = over(op, x, call("counting", where) if op == "integral" else where, term)
    return term


def _listed(x: Expr, where: Expr) -> list[Expr]:
    """The members of a set of a few numerals, over which a sum is written out."""
    if where.op == "range":
        is_short = all(end.op == "num" and end.number.denominator == 1 for end in where.args)
        lo, hi = (int(end.number) for end in where.args)
        return [num(k) for k in range(lo, hi + 1)] if is_short and hi - lo < _MOST_WRITTEN else []
    test = value_at(where, x)
    is_listed = test.op == "or" and all(
        each.op == "eq" and each.args[0] == x and each.args[1].op == "num" for each in test.args
    )
    return list(dict.fromkeys(each.args[1] for each in test.args)) if is_listed else []


def _between(reader: LenientReader, x: Expr, facts: Sequence[Expr], limits: Sequence[Expr]) -> Expr:
    where = call("range", *limits)
    return set_where(reader, x, [*conjuncts(contains(where, x)), *facts]) if facts else where


def _where(reader: LenientReader, op: str, bound: Bound, facts: list[Expr]) -> Expr:
    """An index whose range is not written in full runs over an unknown set, which its letter names."""
    x, is_sum = bound.variable, op in ("sum", "prod")
    ends = [found for fact in facts if (found := bound_on(x, fact))]
    ways = {way[0] for way, _ in ends}
    if any(fact.op in ("apply", "or") for fact in facts):
        return set_where(reader, x, facts)
    looks_counted = bool(ends) and (is_sum or x.name in tuple("ijkmn"))
    if is_index := x.sort == NUMBER and (bound.whole or is_whole(x) in facts or looks_counted):
        bound.whole, facts = True, [is_whole(x), *facts]
        for _, end in ends:
            reader.whole(end)
    is_endless = ways == {"g"} and all(
        end.op == "num" if is_sum else end.variables.isdisjoint(reader.bound) for _, end in ends
    )
    if len(ways) == 2 or is_endless or op in ("forall", "exists") or not (is_sum or is_index or "big" in op):
        return set_where(reader, x, facts)
    if bound.dimension and not ends:  # it numbers coordinates
        return _between(
            reader,
            x,
            [f for f in facts if f != is_whole(x)],
            (num(1), Expr("dimension", name=bound.dimension)),
        )
    letter = "i" if x.name in ("j", "k", "l") else x.name
    unknown = reader.unknown(
        f"range_{letter}", rf"\text{{the range of }} {latex_name(letter)}", [], set_of(x.sort)
    )
    reader.guesses += [f"${x.name}$ has the range of $i$"] * (letter != x.name)
    reader.doubt(ends or reader.habits.setdefault("range", x.name) != x.name)
    return set_where(reader, x, [call("apply", unknown, x), *(f for f in facts if ends or f != is_whole(x))])


def _measure(reader: LenientReader, node: Ranging, x: Expr, limits: Sequence[Expr]) -> Expr:
    """A named distribution is a probability measure. Any other is a function of its parameters."""
    law: Node | None = node.measure
    if law is None:
        return call("lebesgue", *limits)
    if node.text == "int":
        return reader.expect(law, reader.term(law), measure_on(x.sort))
    is_named = isinstance(law, Symbol) and not law.parts and law.text not in reader.bound
    if isinstance(law, Symbol) and is_named and not reader.usage.is_object(*law.form.key):
        measure = reader.applied(law.form, law.latex, [], measure_on(x.sort))
        reader.variables.kinds[measure.name] = Kind(measure.sort, (("probability", None),))
        return measure
    reader.doubt()
    return reader.unknown("measure", "#1", [reader.value(law)], measure_on(x.sort))
