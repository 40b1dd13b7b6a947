"""Making a family meet the hypotheses that a random model never would: equations, recurrences and minimisers."""

from __future__ import annotations

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ....theory.terms.binders import bind, parameter_of, reduced, value_at
from ....theory.terms.logic import INEQUALITIES, conjuncts, gap
from ....theory.terms.rationals import rational_value
from ....theory.terms.sorts import NUMBER, OUTCOME
from ....theory.terms.tree import INFINITY, Expr, call, num, var
from ...kernel.models.unfolding import Unfolding
from ...kernel.normal_form.context import Context
from ...kernel.normal_form.polynomials import GIVES_UP, ZERO, Poly
from ...kernel.problem import Problem
from ..solving import collect, roots
from .dice import CHANCES
from .floats import Floats, mentioned
from .generic import generic
from .parameters import Family


def fit(problem: Problem, family: Family, rng: random.Random) -> None:
    """Define entries, or solve for parameters, so that the equations among the hypotheses hold."""
    defined: set[str] = set()
    tight, left = rng.random() < 0.4, []
    for hypothesis in problem.given:
        parts = conjuncts(reduced(problem.at(problem.unfolded(hypothesis), {})))
        rest = [each for each in parts if not _defines(problem, family, each, defined, tight=tight)]
        family.met += [] if rest else [hypothesis]
        left += rest
    equations = [each for each in left if _is_equation(each)]
    equations += [
        each for hypothesis in left for each in _stationary(problem, hypothesis) if rng.random() < 0.8
    ]
    if equations:
        _fix_integers(problem, family, rng, Expr("and", *equations))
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


def _defines(problem: Problem, family: Family, formula: Expr, defined: set[str], *, tight: bool) -> bool:
    """Take a hypothesis as the definition of an entry, if it has that form."""
    point, where, k = family.point, None, None
    if formula.op == "forall" and formula.args[1].sort.parts[0] != OUTCOME:
        where, k = formula.args[0], parameter_of(formula.args[1], frozenset(point))
        formula = value_at(formula.args[1], k)
    is_sequence = where is not None and where.op == "range"
    if formula.op != "eq" and not (tight and is_sequence and formula.op in ("le", "ge")):
        return False
    for side, value in (formula.args, formula.args[::-1]):
        head = side.args[0] if k is not None and side.op == "apply" else side
        if (
            head.op != "var"
            or head.name in defined
            or point[head.name].op == "num"
            or head.name in problem.integers
        ):
            continue
        is_circular, term = head.name in mentioned(value, point), None
        if k is None or where is None:
            term = None if is_circular else value
        elif side.op == "apply" and head.sort.name == "sequence" and is_sequence:
            term = _recurrence(head, point[head.name], k, where, side.args[1], value, is_circular=is_circular)
            family.recurrences += [head.name] * (term is not None and where.args[0] != -INFINITY)
        elif side.op == "apply" and side.args[1] == k and head.sort.name == "function" and not is_circular:
            term = bind(k, value)
        if term is not None:
            point[head.name] = term
            defined.add(head.name)
            return True
    return False


def _offset(index: Expr, k: Expr) -> int | None:
    with suppress(*GIVES_UP):
        if (shift := Context().form(index - k).constant) is not None and shift.denominator == 1:
            return int(shift)
    return None


def _recurrence(
    head: Expr, first: Expr, k: Expr, where: Expr, index: Expr, value: Expr, *, is_circular: bool
) -> Expr | None:
    """The sequence whose term at the index is the value, for k in a range."""
    shift, lo = _offset(index, k), rational_value(where.args[0])
    uses = [node for node in value.nodes(under_binders=True) if node.op == "apply" and node.args[0] == head]
    if shift is None or any(
        not use.loose and (_offset(use.args[1], k) or 0) >= shift and k.name in use.variables for use in uses
    ):
        return None
    following = value.substitute({k.name: k - shift if shift > 0 else k + -shift}) if shift else value
    if lo is None:
        return bind(k, following) if where.args[0] == -INFINITY and not is_circular else None
    start = lo + shift - 1
    return bind(k, call("piecewise", call("le", k, start), value_at(first, start), following))


def _stationary(problem: Problem, formula: Expr) -> Iterator[Expr]:
    """If an inequality for all y is an equation at an unknown or at 0, its gradient is likely to vanish there."""
    if formula.op != "forall" or formula.args[0].op != "lambda":
        return
    y = parameter_of(formula.args[1], frozenset(problem.over))
    if (test := value_at(formula.args[1], y)).op not in INEQUALITIES or not (
        y.sort == NUMBER or y.sort.shape
    ):
        return
    points = [x for x in gap(test).nodes() if x.sort == y.sort and x.variables and y.name not in x.variables]
    is_tight = (x for x in points if _vanishes(gap(test).substitute({y.name: x})))
    has_mean = any(node.op == "exp" for node in test.nodes(under_binders=True) if node.loose)
    if (point := next(is_tight, num(0) if has_mean and y.sort == NUMBER else None)) is not None:
        yield call("eq", call("apply", call("gradient", bind(y, gap(test))), point), 0 * point)


def _vanishes(term: Expr) -> bool:
    with suppress(*GIVES_UP):
        return Context().form(term) == ZERO
    return False


def _fix_integers(problem: Problem, family: Family, rng: random.Random, equations: Expr) -> None:
    for name in sorted(mentioned(equations, family.point) & family.parameters.keys()):
        if (domain := family.parameters[name]).integer:
            lo = (domain.lo and rational_value(domain.lo)) or (0 if domain.lo == num(0) else 1)
            family.solve(
                name, num(int(lo) + domain.lo_open * (domain.lo is not None) + rng.randrange(family.longest))
            )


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
    values = Floats({}, {name: rng.uniform(0.05, 0.95, 16) for name in sorted(term.variables)}).value(term)
    return bool(np.isfinite(values).any() and not (abs(values) > 1e-10).any())


def _solve(family: Family, difference: Expr, rng: random.Random) -> None:
    """Make a term 0. A parameter is the better for that, the simpler its place in the term and its domain."""
    if _seems_to_vanish(difference):
        return
    context, options = Context(), []
    poly = context.form(difference)
    for name in (name for name in family.parameters if name in poly.expr.variables):
        groups, domain = (
            collect(poly, lambda atom, name=name: name in atom.expr.variables),
            family.parameters[name],
        )
        rest, x = groups.pop((), ZERO), context.form(var(name))
        powers, value = [Poly([(key, 1)]) for key in groups], None
        if powers in ([x], [x * x]):
            value = (-rest).expr / next(iter(groups.values())).expr if rest != ZERO else num(0)
            value = value if powers == [x] else call("sqrt", value)
        awkward = (
            (powers != [x]) * 1.5 + (value is None) * 3 + (domain.lo is not None) + (domain == CHANCES) * 2
        )
        options.append((awkward + 3 * rng.random() ** 3, name, value))
    for _, name, value in sorted(options, key=lambda option: option[0])[:3]:
        if found := [value] if value is not None else [root.expr for root, _ in roots(context, poly, name)]:
            family.solve(name, rng.choice(found))
            return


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
