"""Making a family meet the hypotheses that a random model never would: equations and minimisers."""

from __future__ import annotations

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from .....theory.terms.binders import bind, is_finite_range, over, parameter_of, reduced, value_at
from .....theory.terms.logic import INEQUALITIES, conjuncts, gap
from .....theory.terms.rationals import rational_value
from .....theory.terms.sorts import ADJECTIVES, NUMBER
from .....theory.terms.tree import Expr, call, num, var
from ....kernel.models.unfolding import Unfolding
from ....kernel.normal_form.context import Context
from ....kernel.normal_form.polynomials import GIVES_UP, ZERO, Poly
from ....kernel.problem import Problem
from ...solving import collect, roots
from ..floats.evaluation import Evaluator, mentioned
from ..generic import generic
from .definitions import define
from .dice import CHANCES
from .parameters import Family


def fit(problem: Problem, family: Family, rng: random.Random) -> None:
    """Define entries, or solve for parameters, so that the equations among the hypotheses hold."""
    free = {name for name in problem.over if family.point[name].op != "num"} - problem.integers
    if rng.random() < 0.5:  # little can be proved of all the terms of a recurrence, so a list may do better
        quantified = [each for each in problem.hypotheses if each.op == "forall" or each.op in ADJECTIVES]
        free -= {name for name in problem.over if sum(name in each.variables for each in quantified) > 1}
    tight, left = rng.random() < 0.4, []
    for hypothesis in problem.given:
        parts = conjuncts(reduced(problem.at(problem.unfolded(hypothesis), {})))
        rest = [each for each in parts if not define(family, each, free, tight=tight)]
        family.met += [] if rest else [hypothesis]
        left += rest
    equations = [each for each in left if _is_equation(each)]
    equations += [each for formula in left for each in _stationary(problem, formula, rng)]
    if equations:
        _fix_integers(family, rng, Expr("and", *equations))
    for formula in equations:
        with suppress(*GIVES_UP):
            unfolding = generic(problem, family.point, family.solved)
            for equation in dict.fromkeys(_equations(unfolding, unfolding.value(formula))):
                with suppress(*GIVES_UP):
                    _solve(family, _on_one_branch(_written_out(gap(equation), family), rng), rng)
    _loosen(family)


def _written_out(term: Expr, family: Family) -> Expr:
    """A term in the parameters that are still free."""
    while not term.variables.isdisjoint(family.solved):
        term = term.substitute(family.solved)
    return term


def _on_one_branch(term: Expr, rng: random.Random) -> Expr:
    """One of the formulas that a term with kinks has. The floats will tell whether it applies."""
    new: dict[Expr, Expr] = {}
    for node in term.nodes():
        args = [new.get(arg, arg) for arg in node.args]
        if node.op in ("piecewise", "max", "min", "abs"):
            new[node] = rng.choice([args[0], -args[0]] if node.op == "abs" else args[-2:])
        else:
            new[node] = node.with_args(args)
    return new[term]


def _is_equation(formula: Expr) -> bool:
    if formula.op == "forall":
        return _is_equation(formula.args[1].args[1])
    return any(map(_is_equation, formula.args)) if formula.op == "and" else formula.op == "eq"


def _stationary(problem: Problem, formula: Expr, rng: random.Random) -> Iterator[Expr]:
    """Where an inequality for all y is tight, its gradient is likely to vanish.

    That is at a minimiser, or for a bound on a moment generating function at 0.
    """
    if formula.op != "forall":
        return
    y = parameter_of(formula.args[1], frozenset(problem.over) | formula.variables)
    test = value_at(formula.args[1], y)
    if is_finite_range(formula.args[0]):
        yield from (over("forall", y, formula.args[0], each) for each in _stationary(problem, test, rng))
    if formula.args[0].op != "lambda":
        return
    if test.op not in INEQUALITIES or not (y.sort == NUMBER or y.sort.shape):
        return
    points = [x for x in gap(test).nodes() if x.sort == y.sort and x.variables and y.name not in x.variables]
    is_tight = (x for x in points if _vanishes(gap(test).substitute({y.name: x})))
    has_mean = any(node.op == "exp" for node in test.nodes(under_binders=True) if node.loose)
    point = next(is_tight, num(0) if has_mean and y.sort == NUMBER else None)
    if point is not None and (point == num(0) or rng.random() < 0.8):
        yield call("eq", call("apply", call("gradient", bind(y, gap(test))), point), 0 * point)


def _vanishes(term: Expr) -> bool:
    with suppress(*GIVES_UP):
        return Context().form(term) == ZERO
    return False


def _fix_integers(family: Family, rng: random.Random, equations: Expr) -> None:
    """An equation is only unfolded once the lengths in it are known."""
    for name in sorted(mentioned(equations, family.point) & family.parameters.keys()):
        if (domain := family.parameters[name]).integer:
            lo = None if domain.lo is None else rational_value(domain.lo)
            least = 1 if lo is None else int(lo) + domain.lo_open
            family.solve(name, num(least + rng.randrange(family.longest + 1)))


def _equations(unfolding: Unfolding, formula: Expr) -> Iterator[Expr]:
    """Those of an unfolded formula. A quantifier is taken at a few points."""
    if formula.op == "eq":
        yield formula
    elif formula.op == "and":
        for part in formula.args:
            yield from _equations(unfolding, part)
    elif formula.op == "forall":
        for x in (0, 1, 2, 20, 21, -20):
            yield from _equations(unfolding, unfolding.value(value_at(formula.args[1], x)))


def _seems_to_vanish(term: Expr) -> bool:
    """Whether it is 0 at some random values of its variables, wherever it has a value."""
    rng = np.random.default_rng(0)
    values = Evaluator({}, {name: rng.uniform(0.05, 0.95, 16) for name in sorted(term.variables)}).value(term)
    return bool(np.isfinite(values).any() and not (abs(values) > 1e-10).any())


def _solve(family: Family, difference: Expr, rng: random.Random) -> None:
    """Make a term 0. A parameter is the better for that, the simpler its place in the term and its domain."""
    if _seems_to_vanish(difference):
        return
    if any(node.op == "integral" for node in difference.nodes()):
        _solve_linear(family, difference, rng)
        return
    context = Context()
    poly = context.form(difference)
    values = {
        name: _plain_root(context, poly, name) for name in family.parameters if name in poly.expr.variables
    }

    def awkwardness(name: str) -> float:
        domain, value = family.parameters[name], values[name]
        of_value = 4.5 if value is None else 1.5 * (value.op == "sqrt")
        return of_value + (domain.lo is not None) + 2 * (domain == CHANCES) + 3 * rng.random() ** 3

    for name in sorted(values, key=awkwardness)[:3]:
        if (
            found := [value]
            if (value := values[name])
            else [root.expr for root, _ in roots(context, poly, name)]
        ):
            may_be_negative = value and value.op == "sqrt" and family.parameters[name].lo is None
            family.solve(name, rng.choice([*found, -found[0]] if may_be_negative else found))
            return


def _solve_linear(family: Family, difference: Expr, rng: random.Random) -> None:
    """By a parameter in which the term seems to be linear, even within an integral or a series."""
    names = [name for name in family.parameters if name in difference.variables]
    for name in rng.sample(names, len(names)):
        at_0, at_1, at_2 = (difference.substitute({name: x}) for x in range(3))
        if _seems_to_vanish(at_2 - 2 * at_1 + at_0) and not _seems_to_vanish(at_1 - at_0):
            family.solve(name, at_0 / (at_0 - at_1))
            return


def _plain_root(context: Context, poly: Poly, name: str) -> Expr | None:
    """Of a form that is linear in a parameter, or in its square."""
    groups, x = collect(poly, lambda atom: name in atom.expr.variables), context.form(var(name))
    rest, powers = groups.pop((), ZERO), [Poly([(key, 1)]) for key in groups]
    if powers not in ([x], [x * x]):
        return None
    value = (-rest).expr / next(iter(groups.values())).expr if rest != ZERO else num(0)
    return value if powers == [x] else call("sqrt", value)


def _loosen(family: Family) -> None:
    """Drop the parameters that nothing uses, and check afterwards each end that is not known in time."""
    terms = family.point | family.solved
    used = {name for term in family.point.values() for name in mentioned(term, terms)}
    parameters, family.parameters = family.parameters, {}
    for name, domain in ((name, domain) for name, domain in parameters.items() if name in used):
        ends = Expr("and", *domain.conditions(num(0)))
        if not {each for each in mentioned(ends, terms) if each in parameters} <= family.parameters.keys():
            family.limits += domain.conditions(name)
            domain = replace(domain, lo=None, hi=None)
        family.parameters[name] = domain
    known = family.parameters.keys() | terms.keys()
    family.limits = [limit for limit in family.limits if mentioned(limit, terms) & parameters.keys() <= known]
