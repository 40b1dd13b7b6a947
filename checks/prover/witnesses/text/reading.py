"""A model from the values that a user gives as a witness."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from .....numerics.enclosure.values import as_expression
from .....theory import notation
from .....theory.errors import InputError
from .....theory.floats import refusing_rounded
from .....theory.terms.binders import OMEGA, bind, parameter_of, value_at
from .....theory.terms.domains import Domain
from .....theory.terms.kinds import Kind
from .....theory.terms.sorts import NUMBER, OUTCOME, SIGMA_ALGEBRA, TRUTH, Sort, dimensions
from .....theory.terms.tree import FALSE, TRUE, Expr, call, num, var
from ....kernel.models.values import OUTCOMES, WEIGHTS, entries, written_sort
from ....kernel.problem import Point, Problem
from ..terms import THIS_OUTCOME, array, listed, table
from .writing import PROBABILITIES, Formula


@refusing_rounded
def read_model(problem: Problem, values: Mapping[Any, Any]) -> Point:
    """A list gives a vector, a matrix, a set, the terms of a sequence or the values at the outcomes."""
    given = {notation.canonical_name(name): value for name, value in values.items() if name != PROBABILITIES}
    wanted, reader = entries(problem), _Reader(problem)
    if WEIGHTS in wanted and PROBABILITIES not in values:
        raise InputError(f'the witness needs its outcomes, like {{"{PROBABILITIES}": ["1/3", "2/3"]}}')
    given |= {WEIGHTS: values[PROBABILITIES]} if WEIGHTS in wanted else {}
    labels = {label for sort in wanted.values() for label in dimensions(sort)}
    if missing := problem.over.keys() - given.keys() - labels:
        raise InputError(f"the witness gives no value for {', '.join(sorted(missing))}")
    point = {}
    for name in (name for name in wanted if name in given):
        reader.name = PROBABILITIES if name == WEIGHTS else name
        point[name] = reader.value(given[name], wanted[name])
    for name, size in reader.sizes.items():
        if point.setdefault(name, num(size)) != num(size):
            raise InputError(f"the witness has {name} = {point[name]}, and a list of {size} coordinates")
    if missing := wanted.keys() - point.keys():
        raise InputError(f'the witness does not show a dimension; add it, like {{"{min(missing)}": 2}}')
    return point


class _Reader:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.name = problem, ""
        self.sizes: dict[str, int] = {}

    def value(self, given: Any, sort: Sort) -> Expr:
        if isinstance(given, Formula) and given.term is not None and given.term.sort == written_sort(sort):
            return given.term
        if sort == NUMBER:
            return as_expression(given, ())
        if sort == TRUTH and given in (0, 1):
            return TRUE if given else FALSE
        if sort.name == "vector":
            return array([[self.value(x, NUMBER)] for x in self._items(given, sort, *sort.shape)], sort)
        if sort.name == "matrix":
            rows = (self._items(row, sort, sort.shape[1]) for row in self._items(given, sort, sort.shape[0]))
            return array([[self.value(x, NUMBER) for x in row] for row in rows], sort)
        if sort == SIGMA_ALGEBRA:  # by a label for each outcome
            return call("generated", self.value(given, Sort("function", parts=(OUTCOME, NUMBER))))
        if not sort.is_function:
            raise self._refusal(given, sort)
        argument, result = sort.parts
        if isinstance(given, str) and argument != OUTCOME:
            return self._formula(given, sort)
        if argument == OUTCOME:
            terms = [self.value(x, result) for x in self._items(given, sort, OUTCOMES)]
            return _cases(OMEGA, terms, lambda bodies: table(THIS_OUTCOME, enumerate(bodies, 1), bodies[-1]))
        if sort.name == "sequence":
            k, terms = var("k"), [self.value(x, result) for x in self._items(given, sort)]
            return _cases(k, terms, lambda bodies: listed(k, 1, bodies))
        if result != TRUTH:
            raise self._refusal(given, sort)
        x = var("x", argument)
        members = (self.value(each, argument) for each in self._items(given, sort))
        return bind(x, Expr("or", *(call("eq", x, member) for member in members)))

    def _items(self, given: Any, sort: Sort, dimension: str | None = None) -> list[Any]:
        if isinstance(given, str | Mapping) or not hasattr(given, "__len__") or not len(given):
            raise self._refusal(given, sort)
        if dimension is not None and self.sizes.setdefault(dimension, len(given)) != len(given):
            size = self.sizes[dimension]
            raise InputError(f"the witness needs {size} entries for {self.name}, not {len(given)}")
        return list(given)

    def _formula(self, text: str, sort: Sort) -> Expr:
        """From text like ``x, y -> x*y``. A sequence's may mention the unknowns, and so be a recursion."""
        head, arrow, body = text.partition("->")
        variables, result = [], sort
        for name in head.split(",") if arrow else ():
            if not result.is_function:
                raise self._refusal(text, sort)
            variables.append((var(notation.canonical_name(name.strip()), result.parts[0]), result.name))
            result = result.parts[1]
        if result.is_function:
            raise self._refusal(text, sort)
        scope = dict(self.problem.over) if sort.name == "sequence" else {}
        for x, owner in variables:
            scope[x.name] = Domain(integer=owner == "sequence") if x.sort == NUMBER else Kind(x.sort)
        read = notation.read_formula if result == TRUTH else notation.read_expression
        term = read(body, notation.Scope(scope))
        if term.sort != result:
            raise self._refusal(text, sort)
        for x, _ in reversed(variables):
            term = bind(x, term)
        return term

    def _refusal(self, given: Any, sort: Sort) -> InputError:
        advice = 'a list, or a formula like "k -> 1/2^k"' if sort.name == "sequence" else "a list"
        if sort.name == "function" and sort.parts[0] != OUTCOME and sort.parts[1] != TRUTH:
            advice = 'a formula, like "x -> x^2/2"'
        elif sort == TRUTH:
            advice = "True or False"
        elif sort.name == "measure":
            return InputError(f"a witness cannot give a measure, such as {self.name}")
        return InputError(f"the witness for {self.name} cannot be {given!r:.60}: give {advice}")


def _cases(index: Expr, terms: list[Expr], choose: Callable[[list[Expr]], Expr]) -> Expr:
    """The function of an index that chooses among some terms, which may be functions or sigma-algebras."""
    return bind(index, _chosen(terms, choose, frozenset([index.name])))


def _chosen(terms: list[Expr], choose: Callable[[list[Expr]], Expr], taken: frozenset[str]) -> Expr:
    if terms[0].sort == SIGMA_ALGEBRA:
        return call("generated", _chosen([term.args[0] for term in terms], choose, taken))
    if not terms[0].sort.is_function:
        return choose(terms)
    x = parameter_of(terms[0], taken.union(*(term.variables for term in terms)))
    return bind(x, _chosen([value_at(term, x) for term in terms], choose, taken | {x.name}))
