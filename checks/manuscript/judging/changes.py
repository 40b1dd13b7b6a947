"""The small changes that would undo a slip: of a relation, a sign, a factor, an exponent or an index."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from ....theory.terms.binders import BINDERS, bind, is_infinite, parameter_of, value_at
from ....theory.terms.logic import INEQUALITIES
from ....theory.terms.sorts import NUMBER, OUTCOME, SortError
from ....theory.terms.tree import COMPARISONS, Expr, call, joined, num
from ...prover.reduction.shapes import is_indicator
from .frames import indices_in

_RELATIONS = {"le": ("ge",), "ge": ("le",), "lt": ("le", "gt"), "gt": ("ge", "lt"), "eq": ("le", "ge")}
_OPPOSITES = {"max": "min", "sup": "inf", "maximum": "minimum", "floor": "ceil"}
_OPPOSITES |= {new: old for old, new in _OPPOSITES.items()}
_ORDER = ("sign", "factor", "exponent", "index", "ratio", "relation", "operation", "symbol", "swap")
Rebuild = Callable[[Expr], Expr]
Options = Iterator[tuple[str, Expr]]


@dataclass(frozen=True)
class Change:
    kind: str
    claim: Expr
    """With the change made."""


def changes(claim: Expr) -> list[Change]:
    """The likelier kinds of slip come first."""
    found: dict[Expr, Change] = {}
    integers = frozenset(indices_in(claim))
    symbols = [x for x in claim.nodes(under_binders=True) if x.op == "var" and x.sort == NUMBER]
    for comparison, rebuild in _comparisons(claim, lambda formula: formula):
        for op in _RELATIONS.get(comparison.op, ()) if comparison.args[0].sort == NUMBER else ():
            new = Expr(op, *comparison.args)
            found[rebuild(new)] = Change("relation", rebuild(new))
        left, right = (set(side.nodes(under_binders=True)) for side in comparison.args)
        shared = {node for node in left & right if node.size > 6}
        for place in _places(comparison, None, rebuild, shared, claim.variables):
            swaps = _swaps(place.term, comparison) if comparison.op == "eq" else ()
            for kind, new in (*_options(place, integers, symbols), *swaps):
                with suppress(SortError):
                    changed = place.rebuild(new)
                    found.setdefault(changed, Change(kind, changed))
    found.pop(claim, None)
    left = next(sides_of(claim), claim).args[0]

    def unlikeliness(change: Change) -> tuple[int, bool, int]:
        """The left side is mostly copied from the line before."""
        return _ORDER.index(change.kind), next(sides_of(change.claim)).args[0] != left, change.claim.size

    return sorted(found.values(), key=unlikeliness)


def sides_of(claim: Expr) -> Iterator[Expr]:
    """Its comparisons, below any quantifiers and guards."""
    return (comparison for comparison, _ in _comparisons(claim, lambda formula: formula))


def is_equation(claim: Expr) -> bool:
    return all(comparison.op == "eq" for comparison in sides_of(claim))


def _comparisons(formula: Expr, rebuild: Rebuild) -> Iterator[tuple[Expr, Rebuild]]:
    if formula.op in COMPARISONS:
        yield formula, rebuild
    elif formula.op == "forall":
        where, test = formula.args
        x = parameter_of(test)
        yield from _comparisons(value_at(test, x), lambda new: rebuild(Expr("forall", where, bind(x, new))))
    elif formula.op == "or" and formula.args:
        yield from _comparisons(formula.args[-1], lambda new: rebuild(Expr("or", *formula.args[:-1], new)))


@dataclass(frozen=True)
class _Place:
    term: Expr
    parent: Expr
    position: int
    rebuild: Rebuild


def _places(
    term: Expr, at: Expr | None, rebuild: Rebuild, shared: set[Expr], taken: frozenset[str]
) -> Iterator[_Place]:
    """The parts of a term, with its binders opened. A slip is never inside a part that both sides have."""
    if term.op == "lambda" and at is not None:
        x = parameter_of(term, taken)
        body, closed = value_at(term, x), lambda new: rebuild(bind(x, new))
        yield _Place(body, at, 1, closed)
        yield from _places(body, at, closed, shared, taken | {x.name})
        return
    for position, arg in enumerate(term.args[: 0 if term in shared else 1 if is_indicator(term) else None]):

        def within(new: Expr, position: int = position) -> Expr:
            return rebuild(term.with_args([*term.args[:position], new, *term.args[position + 1 :]]))

        yield _Place(arg, term, position, within)
        yield from _places(arg, term, within, shared, taken)


def _options(place: _Place, integers: frozenset[str], symbols: list[Expr]) -> Options:
    term, parent = place.term, place.parent
    if (
        term.op in (*INEQUALITIES, "parameter")
        or is_infinite(term)
        or not (term.sort == NUMBER or term.sort.shape)
    ):
        return
    is_index = parent.op == "range" or (parent.op == "apply" and parent.args[0].sort.name == "sequence")
    if is_index or (term.op == "var" and term.name in integers):
        yield from (("index", _shifted(term, step)) for step in (1, -1))
        if is_index:
            return
    if term.op == "num":
        kind = "exponent" if parent.op == "pow" and place.position else "factor"
        x = term.number
        values = (x + 1, x - 1, x * 2, x / 2, x * x, x * 4, x / 4, Fraction(1))
        is_neutral = parent.op == "mul" or (
            parent.op in ("div", "pow") and place.position
        )  # 1 is left out there
        yield from ((kind, num(value)) for value in values if value > 0 and not (value == 1 and is_neutral))
        yield from (("symbol", term * each) for each in symbols if x and parent.op in COMPARISONS)
        return
    yield from _of_operation(term)
    if parent.op in ("pow", "norm", "inner", "abs") and term.op not in ("add", "sub") and not place.position:
        return  # the sign or the factor goes outside
    if parent.op not in ("mul", "div", "neg") or (
        parent.op == "div" and place.position == 0 and term.op == "add"
    ):
        yield "sign", term.args[0] if term.op == "neg" else -term
        yield from (("factor", each) for k in (2, 4) for each in (k * term, term / k))
        scales = symbols if parent.op in ("add", "sub", *COMPARISONS, "exp", "log", "sqrt", *BINDERS) else ()
        yield from (("symbol", each) for x in scales for each in (x * term, term / x))
    is_factor = term.op not in ("add", "sub", "mul", "div", "neg", "pow") or parent.op in ("mul", "div")
    if term.sort == NUMBER and is_factor and term.op != "pow" and parent.op != "pow":
        is_whole_side = parent.op in COMPARISONS and OUTCOME in term.sort.parts
        yield from (("exponent", each) for each in (term**2, call("sqrt", term)) if not is_whole_side)


def _swaps(term: Expr, equation: Expr) -> Options:
    """Another symbol, or factors in another order. Only an identity is evidence enough of such a slip."""
    if term.op == "var":
        others = (x for x in equation.nodes(under_binders=True) if x.op == "var" and x.sort == term.sort)
        yield from (("swap", x) for x in others)
    elif term.op == "mul" and term.sort.shape:
        for place in range(len(term.args) - 1):
            with suppress(SortError):
                first, second = term.args[place : place + 2]
                yield "swap", Expr("mul", *term.args[:place], second, first, *term.args[place + 2 :])


def _of_operation(term: Expr) -> Options:
    op, args = term.op, term.args
    if op == "sub":
        yield "sign", args[0] + args[1]
    elif op == "add":
        for place in range(1, len(args)):
            yield "sign", joined("add", [joined("add", args[:place]) - args[place], *args[place + 1 :]])
    elif op == "neg":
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


def _shifted(index: Expr, step: int) -> Expr:
    if index.op == "num":
        return num(index.number + step)
    if index.op in ("add", "sub") and len(index.args) == 2 and index.args[1].op == "num":
        step += int(index.args[1].number) * (1 if index.op == "add" else -1)
        index = index.args[0]
    return index + step if step > 0 else index - -step if step else index
