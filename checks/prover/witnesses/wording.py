"""A model as a mathematician would write it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any

from ....numerics.enclosure.values import enclose
from ....theory.errors import InputError
from ....theory.terms.binders import OMEGA, parameter_of, value_at
from ....theory.terms.functions import is_whole
from ....theory.terms.logic import conjuncts, negation
from ....theory.terms.sorts import NUMBER, OUTCOME, SIGMA_ALGEBRA, TRUTH, Sort
from ....theory.terms.tree import COMPARISONS, FALSE, TRUE, Expr, call, num, var
from ...kernel.checker import REFUTED, UNDEFINED, Certificate
from ...kernel.models.arithmetic import add, mul
from ...kernel.models.binders import parts
from ...kernel.models.conditions import marks, replayed
from ...kernel.models.matrices import built, flat
from ...kernel.models.recursion import Recursion
from ...kernel.models.values import COPIES, NUMBERING, OUTCOMES, WEIGHTS, is_random
from ...kernel.normal_form.polynomials import GIVES_UP
from ...kernel.problem import Point, Problem
from ..outline import short
from ..statements import exact_number, show
from .extrema import places
from .generic import generic

PROBABILITIES = "probabilities"


class Entries(tuple):
    """Exact numbers, or tuples of them, that print plainly. ``line`` says what they are."""

    line: str | None = None

    def __repr__(self) -> str:
        return f"({', '.join(map(str, self))})"


class Formula(str):
    """A value in words, with its term, so that it can be given as a witness again."""

    line: str | None = None
    term: Expr | None = None


def in_words(certificate: Certificate) -> tuple[dict[str, Any], str, dict[str, str]]:
    """The values in a model that the kernel has accepted, what fails there, and the values of its sides."""
    problem, point, steps = certificate.problem, certificate.point or {}, certificate.support or ()
    wording = Wording(problem, point, places)
    if certificate.status == UNDEFINED:
        *_, node = replayed(problem, point, steps, refuting=True)
        return wording.entries(), f"{_opened(problem, node)} has no real value", {}
    if certificate.status != REFUTED:
        return wording.entries(), "", {}
    false, values = wording.sides()
    proved = ", and what is not constant there is proved" * any(step.rule != "extremum" for step in steps)
    return (
        wording.entries(),
        f"{short(false)} is false at the witness, in exact or ball arithmetic{proved}",
        values,
    )


def _opened(problem: Problem, node: Expr | None) -> str:
    """A part of a problem, with the names of the indices that are bound around it."""

    def search(term: Expr, named: Expr) -> Expr | None:
        if term == node:
            return named
        if term.op == "lambda":
            x = OMEGA if term.sort.parts[0] == OUTCOME else parameter_of(named, frozenset(problem.over))
            return search(term.args[1], value_at(named, x))
        return next(filter(None, map(search, term.args, named.args)), None)

    whole = Expr("and", *map(problem.unfolded, (*problem.hypotheses, problem.claim, negation(problem.claim))))
    found = next(filter(None, (search(term, term) for term in (whole, *problem.definitions.values()))), None)
    shown = found or (node if node is not None and node.op == "integral" and not node.loose else None)
    return "a term" if shown is None else short(shown)


class Wording:
    """The values of a model that the kernel has accepted."""

    def __init__(self, problem: Problem, point: Point, choose: Any = None) -> None:
        self.problem, self.point = problem, point
        self._unfolding = generic(problem, point, {}, choose)
        self._scope = self._unfolding.scope
        self._recursive = [name for name, value in point.items() if value.variables - {NUMBERING.name}]
        Recursion(self._unfolding, dict.fromkeys(self._recursive))

    def entries(self) -> dict[str, Any]:
        """The value of each unknown, after any dimension that those do not show, and the probabilities."""
        point, over = self.point, self.problem.over
        plain = {label for name in over for label in point[name].sort.shape}
        found = {
            name: int(x.number)
            for name, x in point.items()
            if name not in (*over, *plain, OUTCOMES, WEIGHTS, COPIES)
        }
        if WEIGHTS in point:
            found[PROBABILITIES] = Entries(map(_exact, self._scope.weights))
        found |= {name: self._entry(name) for name in over}
        random = [name for name in over if is_random(point[name].sort)]
        if len(random) == 1 and point[random[0]].sort == NUMBERING.sort:
            found[PROBABILITIES].line = ""
            found[random[0]].line = f"{random[0]} = {self._law(self._unfolding.value(point[random[0]]))}"
        elif WEIGHTS in point:
            found[PROBABILITIES].line = f"the outcomes have probabilities {found[PROBABILITIES]}"
        return found

    def _law(self, variable: Any) -> str:
        chances: dict[Expr, Expr] = {}
        for outcome, weight in enumerate(self._scope.weights):
            chances[variable(outcome)] = add([chances.get(variable(outcome), num(0)), weight])
        values, weights = ([str(_exact(x)) for x in each] for each in (chances, chances.values()))
        if len(values) == 1:
            return f"{values[0]} surely"
        if len(set(weights)) == 1:
            return f"{', '.join(values[:-1])} or {values[-1]} with probability {weights[0]} each"
        return ", ".join(
            f"{value} with probability {weight}" for value, weight in zip(values, weights, strict=True)
        )

    def _entry(self, name: str) -> Any:
        term, sort = self.point[name], getattr(self.problem.over[name], "sort", NUMBER)
        left, found = (
            name,
            self._recurrence(name)
            if name in self._recursive
            else self._written(self._unfolding.value(term), term, sort),
        )
        if isinstance(found, str):
            if sort.name == "sequence":
                left = f"{name}_{parameter_of(term).name}"
            elif sort.name == "function" and sort.parts[0] != OUTCOME and sort.parts[1] != TRUTH:
                arguments, _, body = found.partition(" -> ")
                left = f"{name}({arguments})"
            line = f"{left} = {found if sort.name != 'function' or left == name else body}"
            found = Formula(found)
            found.line, found.term = line, term
        elif is_random(sort):
            found.line = f"{name} = {found} at the outcomes"
        return found

    def _recurrence(self, name: str) -> str:
        k = parameter_of(term := self.point[name])
        test, _, following = value_at(term, k).args
        first = self._written(
            self._unfolding.value(var(name, term.sort))(test.args[1]), following, following.sort
        )
        return (
            f"{show(self.problem, following)} for {k} > {test.args[1]}, from {first} at {k} = {test.args[1]}"
        )

    def _written(self, value: Any, term: Expr, sort: Sort) -> Any:
        """The value of a term like this one, as numbers if it is constant, and otherwise as text."""
        outcomes = range(len(self._scope.weights))
        if sort == NUMBER:
            return _exact(value)
        if sort.shape:
            rows = [Entries(map(_exact, row)) for row in value]
            return Entries(rows if sort.name == "matrix" else (row[0] for row in rows))
        if sort == SIGMA_ALGEBRA:
            return "generated by " + ", ".join(
                _set(i + 1 for i in outcomes if value[i] == block) for block in sorted(set(value))
            )
        if sort == TRUTH:
            return "true" if value == TRUE else "false" if value == FALSE else str(value)
        if sort.name == "measure":
            return (
                f"length on [{value[1]}, {value[2]}]"
                if value[0] == "lebesgue"
                else f"the count of {self._written(value[1], term.args[0], term.args[0].sort)}"
            )
        x = parameter_of(term)
        inner, result = value_at(term, x), sort.parts[1]
        if x.sort == OUTCOME and inner.is_formula:
            return "the outcomes " + _set(i + 1 for i in outcomes if value(i) == TRUE)
        if x.sort == OUTCOME:
            return Entries(self._written(value(i), inner, result) for i in outcomes)
        if sort.name == "sequence":
            return self._sequence(value, term, x, result)
        members = list(parts(self._scope, value, x.sort, lambda y: y)) if inner.is_formula else []
        if inner.is_formula and not any(each.variables for each in members):
            return _set(self._written(each.value, x, x.sort) for each in members)
        rows, columns = self._scope.size(x.sort) if x.sort.shape else (0, 0)
        coordinates = (
            built(rows, columns, lambda i, j: var(f"{x.name}_{i + 1}" + f"_{j + 1}" * (columns > 1)))
            if rows
            else x
        )
        with self._scope.given(TRUE, opens=True):
            body = str(self._written(value(coordinates), inner, result))
        return (
            f"{x.name}, {body}"
            if result.name == "function" and result.parts[0] != OUTCOME
            else f"{x.name} -> {body}"
        )

    def _sequence(self, value: Any, term: Expr, k: Expr, result: Sort) -> str:
        """Its terms in order. Those before the first that is shown are the same as that one."""
        if COPIES in self.point and is_random(result):
            own = [(i, value(num(i))) for i in range(1, self._scope.dimensions[COPIES] + 1)]
            terms = (f"{self._written(x, value_at(term, k), result)} for {k} = {i}" for i, x in own)
            return f"{'; '.join(terms)}; otherwise an independent copy of the first"
        places = sorted(marks(term)) or [0]
        lo, hi, inner = places[0], places[-1], value_at(term, k)

        def throughout(*bounds: Expr) -> str:
            with self._scope.given(call("and", is_whole(k), *bounds)):
                return str(self._written(value(k), inner, result))

        if not marks(term):
            return throughout()
        with self._scope.given(call("and", is_whole(k), call("gt", k, hi))):
            later = value(k)
        listed = [str(self._written(value(num(i)), inner, result)) for i in range(lo, hi + 1)]
        before, after = throughout(call("lt", k, lo)), throughout(call("gt", k, hi))
        if (
            before == listed[0]
            and isinstance(later, Expr | tuple)
            and inner.sort != SIGMA_ALGEBRA
            and lo == hi
        ):
            with suppress(*GIVES_UP):
                if [self._unfolding.value(x.substitute({k.name: lo})) for x in flat(later)] == flat(
                    value(num(lo))
                ):
                    return after if after == before else f"{after} for {k} >= {lo}"
        runs, first = [], lo - 1
        for text, group in groupby([before, *listed, after]):
            last = first + len(list(group)) - 1
            span = (
                f"{k} <= {last}"
                if first < lo
                else f"{k} >= {first}"
                if last > hi
                else f"{k} = {first}"
                if first == last
                else f"{first} <= {k} <= {last}"
            )
            runs.append(text if first < lo and last > hi else f"{text} for {span}")
            first = last + 1
        return "; ".join(runs)

    def sides(self) -> tuple[Expr, dict[str, str]]:
        """The link of the claim that fails, and the values of its sides and of the named constants."""
        problem, links = (
            self.problem,
            conjuncts(self.problem.claim) if self.problem.claim.op == "and" else [self.problem.claim],
        )
        false = (
            links[0]
            if len(links) == 1
            else next((link for link in links if self._value(link) == FALSE), problem.claim)
        )
        shown: dict[str, Any] = {}
        if (comparison := next(self._failing(false, ()), None)) is not None:
            shown = {
                label: self._value(side, comparison[1])
                for label, side in zip(("left", "right"), comparison[0].args, strict=True)
            }
        used = problem.needs(Expr("and", *problem.given, problem.claim))
        shown |= {name: self._value(var(name)) for name in used if problem.definitions[name].sort == NUMBER}
        values = {}
        for label, value in shown.items():
            with suppress(InputError, ArithmeticError):  # it has no value, or none that can be written out
                if value is not None:
                    numbers = [*map(self._decimal, flat(value))]
                    values[label] = numbers[0] if isinstance(value, Expr) else f"({', '.join(numbers)})"
        return false, values

    def _decimal(self, value: Expr) -> str:
        """A supremum that is not attained is only known to lie near the best value that was tried."""
        if not value.variables:
            return enclose(value).decimal(15)
        tried = {fact.args[1]: fact.args[0] for fact in self._scope.facts[::2]}
        return f"about {enclose(value.replace(tried)).decimal(3)}"

    def _failing(self, formula: Expr, around: tuple[Any, ...]) -> Iterator[tuple[Expr, tuple[Any, ...]]]:
        """The comparison, with an outcome at which it fails if it speaks of each."""
        if formula.op in COMPARISONS:
            yield formula, around
        elif (
            formula.op == "forall"
            and formula.args[1].op == "lambda"
            and formula.args[1].sort.parts[0] == OUTCOME
        ):
            for outcome in range(len(self._scope.weights)):
                if self._value(body := formula.args[1].args[1], (outcome, *around)) == FALSE:
                    yield from self._failing(body, (outcome, *around))

    def _value(self, term: Expr, around: tuple[Any, ...] = ()) -> Any:
        with suppress(*GIVES_UP):
            return self._unfolding.value(term, around)
        return None


def _exact(value: Expr) -> Any:
    return (
        str(_roots(value))
        if value.variables or any(node.op == "lambda" for node in value.nodes())
        else exact_number(value)
    )


def _roots(term: Expr) -> Expr:
    """A formula as it is usually written: with quotients, differences and square roots."""
    if term.op == "mul":
        term = mul(part for arg in term.args for part in (arg.args if arg.op == "mul" else [arg]))
    args = [_roots(arg) if arg.op != "lambda" else arg for arg in term.args]
    if term.op == "pow" and args[1].op == "num" and args[1].number * 2 == 1:
        return call("sqrt", args[0])
    if term.op == "mul" and args[0].op == "num":
        top, bottom = args[0].number.as_integer_ratio()
        rest = args[1] if len(args) == 2 else Expr("mul", *args[1:])
        product = rest if abs(top) == 1 else Expr("mul", num(abs(top)), *args[1:])
        product = product if bottom == 1 else product / bottom
        return product if top > 0 else -product
    if term.op == "add":
        total = args[0]
        for arg in args[1:]:
            total = (
                total - arg.args[0]
                if arg.op == "neg"
                else total - num(-arg.number)
                if arg.op == "num" and arg.number < 0
                else total + arg
            )
        return total
    return term.with_args(args)


def _set(members: Iterator[Any]) -> str:
    return "{" + ", ".join(map(str, members)) + "}"
