"""The values in a model, as a mathematician would write them."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import reduce
from itertools import groupby
from typing import Any

from .....theory.terms.binders import parameter_of, value_at
from .....theory.terms.functions import is_whole
from .....theory.terms.sorts import NUMBER, OUTCOME, SIGMA_ALGEBRA, TRUTH, Sort, is_random
from .....theory.terms.tree import FALSE, TRUE, Expr, call, joined, num, var
from ....kernel.models.arithmetic import ZERO, add, mul
from ....kernel.models.binders import parts
from ....kernel.models.conditions import marks, recursions
from ....kernel.models.matrices import built, flat
from ....kernel.models.recursion import Recursion
from ....kernel.models.scope import Function
from ....kernel.models.values import COPIES, NUMBERING, OUTCOMES, WEIGHTS
from ....kernel.normal_form.polynomials import GIVES_UP
from ....kernel.problem import Point, Problem
from ...statements import exact_number, show
from ..extrema import places
from ..generic import generic

PROBABILITIES = "probabilities"


class Entries(tuple):
    """Exact numbers, or tuples of them, that print plainly."""

    line: str | None = None
    """What a verdict shows in the place of ``name = value``."""

    def __repr__(self) -> str:
        return f"({', '.join(map(str, self))})"


class Formula(str):
    """A value in words, with its term, so that it can be given as a witness again."""

    line: str | None = None
    term: Expr | None = None


class Writer:
    """It takes a model that the kernel has accepted."""

    def __init__(self, problem: Problem, point: Point) -> None:
        self.problem, self.point = problem, point
        self.unfolding = generic(problem, point, {}, places)
        self._scope, self._outcomes = self.unfolding.scope, range(len(self.unfolding.scope.weights))
        Recursion(self.unfolding, dict.fromkeys(recursions(point)))

    def entries(self) -> dict[str, Any]:
        """The value of each unknown, after the probabilities, and any dimension that no vector shows."""
        point, over = self.point, self.problem.over
        shown = {*over, OUTCOMES, WEIGHTS, COPIES}.union(*(point[name].sort.shape for name in over))
        found: dict[str, Any] = {name: int(x.number) for name, x in point.items() if name not in shown}
        if WEIGHTS in point:
            chances = found[PROBABILITIES] = Entries(map(_number, self._scope.weights))
            chances.line = f"the outcomes have probabilities {chances}"
        found |= {name: self._entry(name) for name in over}
        random = [name for name in over if is_random(point[name].sort)]
        if [point[name].sort for name in random] == [NUMBERING.sort]:  # its law says all
            found[PROBABILITIES].line = ""
            found[random[0]].line = f"{random[0]} = {self._law(self.unfolding.value(point[random[0]]))}"
        return found

    def _law(self, variable: Function) -> str:
        chances: dict[Any, Expr] = {}
        for outcome, weight in enumerate(self._scope.weights):
            value = _number(variable(outcome))
            chances[value] = add([chances.get(value, ZERO), weight])
        (*others, last), weights = map(str, chances), [*map(_number, chances.values())]
        if not others:
            return f"{last} surely"
        if len(set(weights)) == 1:
            return f"{', '.join(others)} or {last} with probability {weights[0]} each"
        return ", ".join(f"{x} with probability {p}" for x, p in zip(chances, weights, strict=True))

    def _entry(self, name: str) -> Any:
        term, sort = self.point[name], getattr(self.problem.over[name], "sort", NUMBER)
        if name in recursions(self.point):
            value = self._recurrence(name)
        else:
            value = self._written(self.unfolding.value(term), term, sort)
        if isinstance(value, Entries) and is_random(sort):
            value.line = f"{name} = {value} at the outcomes"
        elif isinstance(value, str):
            value, (arguments, arrow, body) = Formula(value), value.partition(" -> ")
            value.term = term
            if sort.name == "sequence":
                value.line = f"{name}_{parameter_of(term).name} = {value}"
            elif arrow:
                value.line = f"{name}({arguments}) = {body}"
        return value

    def _recurrence(self, name: str) -> str:
        k = parameter_of(term := self.point[name])
        test, _, following = value_at(term, k).args
        start = test.args[1]
        first = self._written(self.unfolding.named[name](start), following, following.sort)
        return f"{show(self.problem, following)} for {k} > {start}, from {first} at {k} = {start}"

    def _written(self, value: Any, term: Expr, sort: Sort) -> Any:
        """The value of a term like this one: as numbers if it is constant, and otherwise as text."""
        if sort == NUMBER:
            return _number(value)
        if sort.shape:
            rows = [Entries(map(_number, row)) for row in value]
            return Entries(rows if sort.name == "matrix" else (row[0] for row in rows))
        if sort == TRUTH:
            return {TRUE: "true", FALSE: "false"}.get(value) or str(value)
        if sort == SIGMA_ALGEBRA:
            blocks = (
                _set(i + 1 for i in self._outcomes if value[i] == first) for first in sorted(set(value))
            )
            return f"generated by {', '.join(blocks)}"
        if sort.name == "measure" and term.op == "counting":
            return f"counting on {self._written(value[1], term.args[0], term.args[0].sort)}"
        if sort.name == "measure":
            return f"length on [{value[1]}, {value[2]}]" if term.op == "lebesgue" else "the probability"
        return (self._sequence if sort.name == "sequence" else self._function)(value, term, sort.parts[1])

    def _function(self, value: Function, term: Expr, result: Sort) -> Any:
        x = parameter_of(term)
        body = value_at(term, x)
        if x.sort == OUTCOME and result == TRUTH:
            return f"the outcomes {_set(i + 1 for i in self._outcomes if value(i) == TRUE)}"
        if x.sort == OUTCOME:
            return Entries(self._written(value(i), body, result) for i in self._outcomes)
        if result == TRUTH:
            members = list(parts(self._scope, value, x.sort, lambda y: y))
            if not any(each.variables for each in members):
                return _set(self._written(each.value, x, x.sort) for each in members)
        argument: Any = x
        if x.sort.shape:
            rows, columns = self._scope.size(x.sort)
            argument = built(
                rows, columns, lambda i, j: var(f"{x.name}_{i + 1}" + f"_{j + 1}" * (columns > 1))
            )
        with self._scope.given(TRUE, opens=True):
            text = str(self._written(value(argument), body, result))
        takes_more = result.name == "function" and result.parts[0] != OUTCOME
        return f"{x.name}, {text}" if takes_more else f"{x.name} -> {text}"

    def _sequence(self, value: Function, term: Expr, result: Sort) -> str:
        """Its terms, in runs. With a formula from some index on, the earlier terms are all the first."""
        k, changes = parameter_of(term), sorted(marks(term))

        def at(index: Expr, *bounds: Expr) -> str:
            with self._scope.given(call("and", is_whole(k), *bounds)):
                text = str(self._written(value(index), value_at(term, k), result))
            return f"[{text}]" if result.name == "sequence" else text

        if COPIES in self.point and is_random(result):
            own = (f"{at(num(i))} for {k} = {i}" for i in range(1, self._scope.dimensions[COPIES] + 1))
            return f"{'; '.join(own)}; otherwise an independent copy of the first"
        if not changes:
            return at(k)
        lo, hi = changes[0], changes[-1]
        texts = [at(k, call("lt", k, lo)), *(at(num(i)) for i in range(lo, hi + 1)), at(k, call("gt", k, hi))]
        if len(texts) == 3 and texts[0] == texts[1] != texts[2] and self._goes_back(value, k, lo, result):
            return f"{texts[2]} for {k} >= {lo}"
        runs, first = [], lo - 1
        for text, group in groupby(texts):
            last = first + len(list(group)) - 1
            runs.append(text + _span(k, first if first >= lo else None, last if last <= hi else None))
            first = last + 1
        return "; ".join(runs)

    def _goes_back(self, value: Function, k: Expr, index: int, result: Sort) -> bool:
        """Whether the formula of the terms after an index also gives the term there."""
        if result != NUMBER and not result.shape:
            return False
        with self._scope.given(call("and", is_whole(k), call("gt", k, index))):
            later = flat(value(k))
        with suppress(*GIVES_UP):
            return [self.unfolding.value(x.substitute({k.name: index})) for x in later] == flat(
                value(num(index))
            )
        return False


def _span(k: Expr, first: int | None, last: int | None) -> str:
    if first is None:
        return "" if last is None else f" for {k} <= {last}"
    if last is None:
        return f" for {k} >= {first}"
    return f" for {k} = {first}" if first == last else f" for {first} <= {k} <= {last}"


def _set(members: Iterable[Any]) -> str:
    return "{" + ", ".join(map(str, members)) + "}"


def _number(value: Expr) -> Any:
    is_closed_form = not value.variables and all(node.op != "lambda" for node in value.nodes())
    return exact_number(value) if is_closed_form else str(_as_usual(value))


def _as_usual(term: Expr) -> Expr:
    """A formula with quotients, differences and square roots, where those are how it would be written."""
    if term.op == "mul":
        term = mul(part for arg in term.args for part in (arg.args if arg.op == "mul" else [arg]))
    args = [arg if arg.op == "lambda" else _as_usual(arg) for arg in term.args]
    if term.op == "pow" and args[1].op == "num" and args[1].number * 2 == 1:
        return call("sqrt", args[0])
    if term.op == "mul" and args[0].op == "num":
        top, bottom = args[0].number.as_integer_ratio()
        product = joined("mul", [num(abs(top))] * (abs(top) != 1) + args[1:])
        product = product if bottom == 1 else product / bottom
        return product if top > 0 else -product
    return reduce(_plus, args) if term.op == "add" else term.with_args(args)


def _plus(total: Expr, term: Expr) -> Expr:
    if term.op == "neg":
        return total - term.args[0]
    return total - num(-term.number) if term.op == "num" and term.number < 0 else total + term
