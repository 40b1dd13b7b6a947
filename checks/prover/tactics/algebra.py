"""z3 on the polynomial abstraction, with classical facts about the atoms added as its models demand."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import Any

from ....numerics.enclosure.arithmetic.balls import precision
from ....numerics.enclosure.number import ball
from ....theory.terms.logic import INEQUALITIES, conjuncts, gap, negation
from ....theory.terms.tree import COMPARISONS, Expr, num, var
from ...kernel.goals import Goal, Step
from ...kernel.normal_form.laws import RISING
from ...kernel.normal_form.polynomials import ONE, Atom, Monomial, Poly
from ...kernel.rules import abstraction, premises
from ...kernel.smt import Answer
from ..attempt import EVIDENT, Attempt, evident_steps
from ..sampling import BITS, Cloud
from ..solving import atoms_in, collect, direction
from ..witnesses.points import rounded
from .logarithms import has_hard_power, product_sides

_ALGEBRAIC = ("var", "pi", "base", "abs", "max", "floor")
_MOST_TERMS = 7
_MOST_ROOTS = 4  # the product of their degrees
Model = dict[Monomial, Fraction]


def _values(monomials: list[Monomial], model: Any) -> Model:
    """z3's values, as fractions. Its variables are numbered in the order of the monomials."""
    found = {str(symbol): model[symbol] for symbol in model.decls()}
    return {monomial: _fraction(found.get(f"v{index}")) for index, monomial in enumerate(monomials)}


def _fraction(value: Any) -> Fraction:
    if value is None:
        return Fraction(0)
    return Fraction((value.approx(30) if hasattr(value, "approx") else value).as_string())


def _ask(
    attempt: Attempt, goal: Goal, theory: str, effort: int, *, stubborn: bool = False
) -> tuple[Step, Answer]:
    quoted = goal.context.facts[len(attempt.context.facts) :]
    step = Step(
        "z3", tuple(fact for fact in (*attempt.facts, *quoted) if not goal.denial.unmet(fact)), theory
    )
    problem = abstraction(goal, step)
    # z3 does not count its work on nested or many roots, so those wait until all else has failed.
    degree = math.prod(e.denominator ** (1 + atom.depth // 2) for (*_, (atom, e)) in problem.symbols)
    if theory != "linear" and degree > (_MOST_ROOTS if not stubborn else _MOST_ROOTS**3):
        return step, Answer(False, None, 0)
    answer = problem.solve(effort, partial(_values, [*problem.symbols]))
    gave_up = answer.model is None and not answer.impossible
    attempt.state.spend(gave_up * degree * 5)
    return step, answer


def plain(attempt: Attempt) -> list[Step] | None:
    """The atoms as they are: first linearly, where that can be enough, and then in full."""
    context, goal = attempt.context, attempt.goal
    literals = [node for f in (attempt.claim, *attempt.facts) for node in f.nodes() if node.op in COMPARISONS]
    polys = [context.form(gap(literal)) for literal in literals]
    atoms = [atom for atom in atoms_in(*polys) if atom.expr.variables]
    algebraic = all(atom.op in _ALGEBRAIC for atom in atoms)
    whole = any(context.is_whole(Poly.power(atom)) for atom in atoms)
    linear = all(
        len(m) <= 1 and all(e == 1 for _, e in m)
        for p in polys + [x for a in atoms for x in a.args]
        for m in p.terms
    )
    related = any(
        len(poly.terms.keys() - {()}) > 1 or poly.atoms[-1].args for poly in polys[1:] if poly.atoms
    )
    theories = ["linear"] if (linear and algebraic) or related else []
    theories += (
        ["real"]
        if (algebraic and not linear) or (not algebraic and _is_worth_it(attempt, atoms, related))
        else []
    )
    theories += ["integer"] if whole and algebraic and not linear else []
    for theory in theories:
        effort = (300_000 if algebraic and theory != "integer" else 50_000) * 4**attempt.state.effort
        step, answer = _ask(attempt, goal, theory, effort)
        if answer.impossible:
            return [step]
        if answer.model is not None and algebraic and (linear or theory != "linear"):
            _report(attempt, answer.model)
    return None


def with_roots(attempt: Attempt) -> list[Step] | None:
    """An algebraic claim whose roots were too many for the first try."""
    powers = [e for poly in (attempt.margin, *attempt.forms.values()) for m in poly.terms for _, e in m]
    if all(e.denominator == 1 for e in powers) or any(
        a.op not in _ALGEBRAIC and a.expr.variables for a in atoms_in(attempt.margin)
    ):
        return None
    if len(attempt.claim.variables) == 1 and not attempt.state.effort:
        return None
    step, answer = _ask(attempt, attempt.goal, "real", 40_000 * 4**attempt.state.effort, stubborn=True)
    return [step] if answer.impossible else None


def _is_worth_it(attempt: Attempt, atoms: list[Atom], related: bool) -> bool:
    """Whether z3 may succeed though it knows next to nothing of the transcendental atoms."""
    variables = {atom.expr.name for atom in attempt.core.atoms}
    free = [
        atom
        for atom in attempt.core.atoms
        if atom.op not in _ALGEBRAIC and not atom.expr.variables <= variables
    ]
    room = 2 * attempt.state.effort
    return len(atoms) <= (24 if related else 6) + room and bool(related or free or room)


def _report(attempt: Attempt, model: Model) -> None:
    chart = attempt.survey[0]
    values = {m[0][0].expr: value for m, value in model.items() if len(m) == 1 and m[0][1] == 1}
    with precision(BITS):
        columns = {var(name): [ball(values.get(var(name), 0))] for name in chart.names}
    attempt.state.leads.append((chart, Cloud(columns, [[]])))


def with_lemmas(attempt: Attempt) -> list[Step] | None:
    """Quote how log orders and bends the positive terms, and add the tangents that a false model crosses."""
    if attempt.claim.op not in COMPARISONS or (len(attempt.claim.variables) < 2 and not attempt.state.effort):
        return None
    terms, wanted = _positive_terms(attempt), _opening(attempt)
    if not wanted and len(terms) < 2:
        return None
    wanted["log increases"] = wanted.get("log increases", []) + [
        x.expr for pair in itertools.combinations(terms, 2) for x in pair
    ]
    goal, steps = attempt.goal, []
    for turn in range(2 + 2 * attempt.state.effort):
        for text, args in wanted.items():
            side, (extended,) = premises(goal, step := Step("lemma", tuple(args), text))
            attempt.state.spend(len(args) / 2)
            if args and (conditions := evident_steps(side)) is not None:
                goal, steps = extended, [*steps, step, *conditions]
            if goal.is_evident:
                return [*steps, EVIDENT]
        for theory in ("real",) if turn else ("linear", "real"):
            step, answer = _ask(attempt, goal, theory, 60_000 * 4**attempt.state.effort)
            if answer.impossible:
                return [*steps, step]
        if answer.model is None or not (crossed := list(_crossed_tangents(attempt, terms, answer.model))):  # pyright: ignore
            return None
        wanted = {"log is concave": [term for pair in crossed[:6] for term in pair]}
    return None


def _positive_terms(attempt: Attempt) -> list[Poly]:
    """1, the arguments of logarithms, and the exponentials."""
    terms = [ONE, *(atom.args[0] for atom in attempt.atoms if atom.op == "log" and atom.expr.variables)]
    for poly in (
        attempt.core,
        *attempt.forms.values(),
        *(arg for atom in attempt.atoms for arg in atom.args),
    ):
        terms += [
            Poly([(key, 1)]) for key in collect(poly, lambda a: a.op == "exp" and bool(a.expr.variables))
        ]
    return list(dict.fromkeys(terms))[:_MOST_TERMS]


def _opening(attempt: Attempt) -> dict[str, list[Expr]]:
    """The instances that are worth quoting before any model is seen."""
    context, wanted = attempt.context, {}
    for comparison in (*conjuncts(negation(attempt.claim)), *attempt.forms):
        form = context.form(gap(comparison))
        for pair in itertools.islice(
            product_sides(context, comparison, form), int(comparison.op in INEQUALITIES)
        ):
            if has_hard_power(*pair) and all(direction(context, side) > 0 for side in pair):
                wanted.setdefault("log increases", []).extend(side.expr for side in pair)
    moving = [atom for atom in attempt.atoms if atom.expr.variables]
    for op in ("sin", "cos", "atan"):
        wanted[f"Taylor bounds on {op}"] = [atom.args[0].expr for atom in moving if atom.op == op][:3]
    for op in [op for op in RISING if op != "log"]:
        pairs = itertools.combinations([atom.args[0].expr for atom in moving if atom.op == op][:4], 2)
        wanted[f"{op} increases"] = [term for pair in pairs for term in pair]
    return {text: terms for text, terms in wanted.items() if terms}


def _value(poly: Poly, model: Model) -> float:
    def factor(pair: tuple) -> float:
        own = model.get((pair,))
        return (
            float(own) if own is not None else float(model.get(((pair[0], 1),), math.nan)) ** float(pair[1])
        )

    return math.fsum(float(c) * math.prod(map(factor, monomial)) for monomial, c in poly.terms.items())


def _crossed_tangents(attempt: Attempt, terms: list[Poly], model: Model) -> Iterator[tuple[Expr, Expr]]:
    """Pairs (u, v) for which the model has log u above the tangent at v."""
    try:
        places = [
            (term.expr, _value(term, model), _value(attempt.context.log(term), model)) for term in terms
        ]
        places = [(term, u, log) for term, u, log in places if 0 < u < math.inf and abs(log) < 500]
    except (ValueError, TypeError):
        return
    for (term, u, log_u), (other, v, log_v) in itertools.permutations(places, 2):
        if log_u - log_v >= u / v - 1 and (u, log_u) != (v, log_v):
            yield term, other
    for term, u, log_u in places[1:]:
        if abs(log_u - math.log(u)) > 1e-3:
            near = num(rounded(Fraction(u), 1))
            yield (term, near) if log_u > math.log(u) else (near, term)
