"""The small changes that would undo a slip: of a relation, a sign, a factor, an exponent or an index."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from ....theory.terms.binders import BINDERS, bind, is_infinite, parameter_of, value_at
from ....theory.terms.sorts import NUMBER, SortError
from ....theory.terms.tree import COMPARISONS, Expr, call, joined, num
from ...prover.reduction.shapes import is_indicator
from .frames import indices_in

_RELATIONS = {"le": ("ge",), "ge": ("le",), "lt": ("le", "gt"), "gt": ("ge", "lt"), "eq": ("le", "ge")}
_OPPOSITES = {"max": "min", "sup": "inf", "maximum": "minimum", "floor": "ceil"}
_OPPOSITES |= {new: old for old, new in _OPPOSITES.items()}
_KINDS = ("relation", "sign", "factor", "exponent", "index", "ratio", "operation", "symbol", "swap")
_TAKES_A_SCALE = ("add", "sub", "exp", "log", "sqrt", *COMPARISONS, *BINDERS)
_SHARED = 6  # nodes. A slip is never inside a larger part that both sides have
Rebuild = Callable[[Expr], Expr]
Options = Iterator[tuple[str, Expr]]


@dataclass(frozen=True)
class Change:
    kind: str
    claim: Expr
    """With the change made."""
    part: Expr
    """The least part around the change that is not constant."""
    side: int = 1


@dataclass(frozen=True)
class _Place:
    term: Expr
    parent: Expr
    position: int
    rebuild: Rebuild
    around: Expr
    """The nearest term around it that is not constant."""


def changes(claim: Expr, constants: list[Expr]) -> list[Change]:
    """The likelier come first: the plainer kinds, and the right side, since the left is mostly copied.

    Besides its own symbols, the claim may have lost one of the ``constants``.
    """
    comparison, rebuild = _opened(claim)
    if comparison.op not in _RELATIONS:
        return []
    relations = _RELATIONS[comparison.op] if comparison.args[0].sort == NUMBER else ()
    found = [Change("relation", rebuild(Expr(op, *comparison.args)), comparison) for op in relations]
    left, right = ({*side.nodes(under_binders=True)} for side in comparison.args)
    shared = {node for node in left & right if node.size > _SHARED}
    integers = frozenset(indices_in(claim))
    symbols = [x for x in claim.nodes(under_binders=True) if x.op == "var"]
    symbols += [x for x in constants if x not in symbols]
    for side, whole in enumerate(_parts(comparison, rebuild, comparison)):
        for place in _places(whole, shared, comparison.variables):
            swaps = _swaps(place.term, symbols) if comparison.op == "eq" else ()
            for kind, new in (*_options(place, integers, symbols), *swaps):
                if comparison.op != "eq" and _is_gross(place, new, comparison):
                    continue
                with suppress(SortError):
                    found.append(
                        Change(kind, place.rebuild(new), new if new.variables else place.around, side)
                    )
    found.sort(key=lambda change: (_KINDS.index(change.kind), -change.side, change.claim.size))
    firsts = {change.claim: change for change in reversed(found)}
    return [change for change in found if firsts[change.claim] is change and change.claim != claim]


def _is_gross(place: _Place, new: Expr, comparison: Expr) -> bool:
    """Whether it adds a constant to a whole side, or leaves a side constant, which mends any bounded one."""
    if place.term.op == "num":
        return place.parent in comparison.args and place.parent.op in ("add", "sub")
    return place.parent == comparison and not new.variables


def comparison_in(claim: Expr) -> Expr:
    """What it asserts, below any quantifiers and guards."""
    return _opened(claim)[0]


def is_equation(claim: Expr) -> bool:
    return comparison_in(claim).op == "eq"


def _opened(formula: Expr) -> tuple[Expr, Rebuild]:
    if formula.op == "forall":
        x = parameter_of(formula.args[1])
        inner, rebuild = _opened(value_at(formula.args[1], x))
        return inner, lambda new: Expr("forall", formula.args[0], bind(x, rebuild(new)))
    if formula.op == "or" and formula.args:
        inner, rebuild = _opened(formula.args[-1])
        return inner, lambda new: Expr("or", *formula.args[:-1], rebuild(new))
    return formula, lambda new: new


def _places(place: _Place, shared: set[Expr], taken: frozenset[str]) -> Iterator[_Place]:
    """A place and those within it, with the binders opened."""
    term = place.term
    if term.op == "lambda":
        x = parameter_of(term, taken)
        body = _Place(
            value_at(term, x), place.parent, 1, lambda new: place.rebuild(bind(x, new)), place.around
        )
        yield from _places(body, shared, taken | {x.name})
        return
    yield from [place] if (term.sort == NUMBER or term.sort.shape) and not is_infinite(term) else []
    if term not in shared and not _is_index(place):
        parts = _parts(term, place.rebuild, term if term.variables else place.around)
        for part in parts[: 1 if is_indicator(term) else None]:
            yield from _places(part, shared, taken)


def _is_index(place: _Place) -> bool:
    """Whether it ends a range or indexes a sequence, where a slip is by one."""
    parent = place.parent
    is_subscript = parent.op == "apply" and place.position == 1 and parent.args[0].sort.name == "sequence"
    return parent.op == "range" or is_subscript


def _parts(term: Expr, rebuild: Rebuild, around: Expr) -> list[_Place]:
    def place(position: int) -> _Place:
        return _Place(
            term.args[position], term, position, lambda x: rebuild(_with(term, position, x)), around
        )

    return [*map(place, range(len(term.args)))]


def _with(term: Expr, position: int, new: Expr) -> Expr:
    """A term with one argument replaced. The sign of a summand goes into its operator."""
    before, after = term.args[:position], term.args[position + 1 :]
    if new.op == "neg" and position and term.op in ("add", "sub"):
        start = before[0] + new.args[0] if term.op == "sub" else joined("add", before) - new.args[0]
        return joined("add", [start, *after])
    return term.with_args([*before, new, *after])


def _options(place: _Place, integers: frozenset[str], symbols: list[Expr]) -> Options:
    term, parent = place.term, place.parent
    is_index = _is_index(place)
    if is_index or (term.op == "var" and term.name in integers):
        yield from (("index", _shifted(term, step)) for step in (1, -1))
    if is_index or (parent.op == "lebesgue" and term.op != "num"):
        return
    scales = [x for x in symbols if x.sort == NUMBER and x != term and parent.op in _TAKES_A_SCALE]
    yield from (("symbol", each) for x in scales for each in (x if term == num(1) else x * term, term / x))
    if parent.op not in ("mul", "div", "neg", "norm", "inner", "abs") and (parent.op, place.position) != (
        "pow",
        0,
    ):
        yield "sign", term.args[0] if term.op == "neg" else -term
        yield from (("factor", each) for k in (2, 4) for each in (k * term, term / k) if term.op != "num")
    if term.op == "num":
        yield from _of_numeral(place)
        return
    yield from _of_operation(term)
    is_factor = term.op not in ("add", "sub", "mul", "div", "neg") or parent.op in ("mul", "div")
    if term.sort == NUMBER and is_factor and "pow" not in (term.op, parent.op):
        yield from (("exponent", term**2), ("exponent", call("sqrt", term)))


def _of_numeral(place: _Place) -> Options:
    """A factor, a divisor or an exponent that would become 1 is dropped by a change of its parent."""
    x, role = place.term.number, (place.parent.op, place.position)
    is_neutral = place.parent.op == "mul" or role in (("div", 1), ("pow", 1))
    for value in (x + 1, x - 1, x * 2, x / 2, x * x, x * 4, x / 4, Fraction(1)):
        if value > 0 and not (value == 1 and is_neutral):
            yield "exponent" if role == ("pow", 1) else "factor", num(value)


def _of_operation(term: Expr) -> Options:
    op, args = term.op, term.args
    if op == "neg":
        yield "sign", args[0]
    elif op in ("sqrt", "pow"):
        yield "exponent", args[0]
    elif op == "abs":
        yield "operation", args[0]
    elif op in _OPPOSITES:
        yield "operation", Expr(_OPPOSITES[op], *args)
    elif op == "product":
        yield "operation", Expr("integral", call("counting", args[0]), args[1])
    elif op == "integral" and args[0].op == "counting" and term.sort == NUMBER:
        yield "operation", Expr("product", args[0].args[0], args[1])
    elif op == "div":
        yield "symbol" if args[1].variables else "factor", args[0]
        yield "ratio", args[1] * args[0]
        yield from [("ratio", args[1] / args[0])] if term.sort == NUMBER else []
    elif op == "mul":
        for place, factor in enumerate(args):
            if factor.sort == NUMBER and (factor.size < 4 or factor.op == "sqrt"):
                rest = joined("mul", [*args[:place], *args[place + 1 :]])
                yield "symbol" if factor.variables else "factor", rest
                yield "ratio", rest / factor


def _swaps(term: Expr, symbols: list[Expr]) -> Options:
    """Another symbol, or factors in another order. Only an identity is evidence enough of such a slip."""
    if term.op == "var":
        yield from (("swap", x) for x in symbols if x.sort == term.sort)
    elif term.op == "mul" and term.sort.shape:
        for place in range(len(term.args) - 1):
            first, second = term.args[place : place + 2]
            with suppress(SortError):
                yield "swap", Expr("mul", *term.args[:place], second, first, *term.args[place + 2 :])


def _shifted(index: Expr, step: int) -> Expr:
    if index.op == "num":
        return num(index.number + step)
    if index.op in ("add", "sub") and len(index.args) == 2 and index.args[1].op == "num":
        step += int(index.args[1].number) * (1 if index.op == "add" else -1)
        index = index.args[0]
    return index + step if step > 0 else index - -step if step else index
