"""The value of a term that holds sums, products or integrals."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from ....theory.errors import InputError
from ....theory.terms.binders import BINDERS, bind, fresh, is_infinite, parameter_of, region, value_at
from ....theory.terms.domains import Domain
from ....theory.terms.sorts import NUMBER
from ....theory.terms.tree import INFINITY, Expr, call, joined, num
from ..algebra.folding import FoldingGraph
from ..arithmetic.graph import Graph
from ..errors import Undefined
from ..evaluation import as_expression
from ..integrals.integral import integral_of
from ..number import Enclosure, evaluate
from ..tolerance import Tolerance
from ..variable_boxes import read_side
from .series import sum_of

BUDGET = 10_000
"""The work that one sum or integral may take, in cells."""
MOST_BITS = 1024
_LONGEST, _MOST_TERMS = 1000, 100_000  # that are written out: of one range, and of all
_JOINS = {"integral": "add", "product": "mul", "sup": "max", "maximum": "max", "inf": "min", "minimum": "min"}


def evaluate_binders(expr: Expr, at: Mapping[str, Any], bits: int, budget: int = BUDGET) -> Enclosure:
    """A short range is written out. Any other term over a range is enclosed on its own."""
    if missing := expr.variables - at.keys():
        raise InputError(f"no value is given for {', '.join(sorted(missing))}")
    wide = {name: x for name, x in at.items() if isinstance(x, Enclosure) and not x.exact}
    exact = {name: x.lo if isinstance(x, Enclosure) else x for name, x in at.items() if name not in wide}
    evaluation = _Evaluation(wide, bits, budget)
    plain = evaluation.plain(expr.substitute({name: as_expression(x, ()) for name, x in exact.items()}))
    return evaluate(plain, evaluation.values, bits)


class _Evaluation:
    def __init__(self, values: dict[str, Enclosure], bits: int, budget: int) -> None:
        self.values, self.bits, self.budget = values, bits, budget
        self.written = 0

    def plain(self, term: Expr) -> Expr:
        """The term with no binders, and with new variables for some."""
        if term.op == "piecewise" and not (test := self.plain(term.args[0])).variables - self.values.keys():
            truth = evaluate(test, self.values, self.bits)
            if truth.exact:  # a branch that is not reached needs no value
                return self.plain(term.args[1 if truth.lo else 2])
        if term.op not in BINDERS:
            return term.with_args([self.plain(arg) for arg in term.args])
        if term.op not in _JOINS or term.sort != NUMBER:
            raise InputError(f"{term} is not a number that can be enclosed")
        if term.args[0].op == "lebesgue":
            return self._named(self._integral(term))
        if region(term).op != "range":
            raise InputError(f"{term} does not range over integers: try maximum, minimum or integral")
        lo, hi = (None if is_infinite(end) else self._whole(end) for end in region(term).args)
        nested = any(node.op in BINDERS for node in term.args[1].nodes(under_binders=True))
        is_formula = term.op in ("integral", "product") and not nested and not term.variables
        if lo is not None and hi is not None and (hi - lo < _LONGEST or not is_formula):
            return self._written_out(term, lo, hi)
        if term.op == "product":
            return self._product(term)
        if term.op != "integral":
            raise InputError(f"{term} ranges over infinitely many values: try maximum or minimum")
        return self._named(self._sum(term.args[1], lo, hi))

    def _named(self, value: Enclosure) -> Expr:
        if value.exact:
            return num(value.lo)
        name = fresh(f"#{len(self.values)}", self.values)
        self.values[name.name] = value
        return name

    def _whole(self, end: Expr) -> int:
        plain = self.plain(end)
        value = evaluate(plain, self.values, self.bits) if plain.variables <= self.values.keys() else None
        if value is None:
            raise InputError(f"the limit {end} moves with the variable of a long sum or an integral")
        if not value.exact or value.lo.denominator > 1:
            raise Undefined(f"the limit {end} is not a whole number")
        return int(value.lo)

    def _written_out(self, term: Expr, lo: int, hi: int) -> Expr:
        self.written += max(hi - lo + 1, 0)
        if self.written > _MOST_TERMS:
            raise InputError(f"more than {_MOST_TERMS:,} terms would have to be written out")
        if hi < lo and term.op not in ("integral", "product"):
            raise Undefined(f"{term} ranges over nothing")
        terms = [self.plain(value_at(term.args[1], k)) for k in range(lo, hi + 1)]
        return joined(_JOINS[term.op], terms, num(int(term.op == "product")))

    def _product(self, term: Expr) -> Expr:
        k = parameter_of(term.args[1], frozenset(self.values))
        logarithms = Expr(
            "integral", call("counting", term.args[0]), bind(k, call("log", value_at(term.args[1], k)))
        )
        try:
            return call("exp", self.plain(logarithms))
        except Undefined as error:
            raise InputError(
                f"a long product is enclosed only if its factors are positive: {error}"
            ) from None

    def _body(self, function: Expr, sign: int = 1) -> tuple[Graph, Expr]:
        if self.bits > MOST_BITS:
            raise InputError(f"a long sum or an integral is enclosed to at most {MOST_BITS} bits")
        x = parameter_of(function, frozenset(self.values))
        body = self.plain(value_at(function, x if sign > 0 else -x))
        if body.variables - {x.name}:
            raise InputError("the body of a long sum or an integral must be a formula with exact constants")
        return FoldingGraph([x.name]), body

    def _sum(self, function: Expr, lo: int | None, hi: int | None, sign: int = 1) -> Enclosure:
        if lo is None:
            ahead = self._sum(function, 1, None) if hi is None else Enclosure.of(0)
            return ahead + self._sum(function, -(hi or 0), None, -1)
        graph, body = self._body(function, sign)
        return sum_of(graph.read(body), lo, hi, self.bits, self.budget)

    def _integral(self, term: Expr) -> Enclosure:
        a, b = (end if is_infinite(end) else self.plain(end) for end in term.args[0].args)
        if a.variables or b.variables or term.variables - self.values.keys():
            raise InputError(
                "the limits of an integral must be exact constants, and integrals cannot be nested"
            )
        if a == b:
            return Enclosure.of(0)
        backwards = (
            a == INFINITY
            or b == -INFINITY
            or (not any(map(is_infinite, (a, b))) and evaluate(a - b, {}, self.bits).lo > 0)
        )
        lo, hi = (None if is_infinite(end) else end for end in ((b, a) if backwards else (a, b)))
        graph, body = self._body(term.args[1])
        side, share = read_side(graph, graph.names[0], Domain(lo, hi)), Fraction(1, 2**self.bits)
        value = integral_of(graph.read(body), side, Tolerance(share**2, share), self.budget)
        return -value if backwards else value
