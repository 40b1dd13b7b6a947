"""A claim as a combination of candidates, with multipliers that may depend on the parameters.

A linear program at one sample of the parameters picks the candidates. Their multipliers then follow by exact
elimination, are tried on the other samples, and are left for the scalar prover to show not negative.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from ....theory.terms.logic import INEQUALITIES, lift_piecewise
from ....theory.terms.sorts import NUMBER
from ....theory.terms.tree import TRUE, Expr, call
from ...kernel.goals import Goal, Step
from ...kernel.normal_form.polynomials import HALF, ONE, ZERO, Atom, Monomial, Poly, canonical, total
from ...kernel.theorems.forms import with_body
from .columns import Column, columns_of, rows_of
from .derivation import Candidate, Derivation, Proof, applying, conclusion_of, theorem
from .elimination import is_zero, solve
from .programs import least_cost
from .scene import Average, Scene
from .shapes import has_structure, is_mean, is_plain, is_unknown, key_of, margin, written
from .squares import completed_squares, is_gram

Weighted = list[tuple[Poly, Column]]
_SAMPLES, _TRIES, _FAILURES = 24, 6, 4
_BRIEF = 60  # the work on a proof that has another to fall back on


class Parameters:
    """Samples, in floats, of the scalar variables that meet the scalar facts. Ordinary ones come first."""

    def __init__(self, scene: Scene, polys: Sequence[Poly]) -> None:
        atoms = {atom for poly in polys for atom in poly.atoms if not is_unknown(atom)}
        names = frozenset().union(*(atom.expr.variables for atom in atoms))
        facts = tuple(fact for fact in scene.context.facts if is_plain(fact))
        self.cloud = scene.state.survey(Goal(scene.context, TRUE), facts, names)[1]
        oddness = [
            sum(min(abs(abs(u) - 0.9), 9) + (u == 0) for u in point) for point in self.cloud.coordinates
        ]
        ranked = sorted(range(len(oddness)), key=oddness.__getitem__)
        self.rows = ranked[: _SAMPLES // 2] + ranked[: _SAMPLES // 2 : -max(len(ranked) // _SAMPLES, 1)]
        self._values: dict[Atom, list[float]] = {}

    def terms(self, poly: Poly, row: int) -> list[float]:
        try:
            return [
                float(c) * math.prod(self._atom(a)[row] ** e for a, e in m) for m, c in poly.terms.items()
            ]
        except (ArithmeticError, TypeError):
            return [math.nan]

    def _atom(self, atom: Atom) -> list[float]:
        if atom not in self._values:
            self._values[atom] = [float(x) for x in self.cloud.values(atom.expr)]
        return self._values[atom]

    def value(self, poly: Poly, row: int) -> float:
        terms = self.terms(poly, row)
        if not all(isinstance(term, float) and math.isfinite(term) for term in terms):
            return math.nan
        return 0.0 if abs(value := math.fsum(terms)) < 1e-10 * max(map(abs, terms), default=0) else value

    def negative_at(self, *polys: Poly) -> int | None:
        return next((row for row in self.rows for poly in polys if self.value(poly, row) < 0), None)


def is_combinable(claim: Expr) -> bool:
    """Whether a linear program can take it: it compares numbers, and has no cases."""
    return (
        claim.op in (*INEQUALITIES, "eq") and claim.args[0].sort == NUMBER and lift_piecewise(claim) == claim
    )


def by_combination(derivation: Derivation, scene: Scene, *, nonlinear: bool) -> Proof | None:
    """A proof of a comparison from the scene's candidates, if it is a combination of them."""
    claim = derivation.goal.claim
    target = margin(scene.context, claim)
    columns = columns_of(scene, [target], nonlinear=nonlinear)
    columns = [column for column in columns if column.is_equation or claim.op != "eq"]
    parameters = Parameters(scene, [target, *(column.poly for column in columns)])
    for _ in range(_FAILURES):
        columns = [column for column in columns if column.candidate not in scene.unproved]
        found = _combination(scene, target, columns, parameters, exact=claim.op == "eq")
        if found is None and nonlinear and claim.op != "eq":
            found = _with_squares(scene, target, columns, parameters)
        if found and claim.op in ("lt", "gt") and not _is_strict(found, target):
            found = _strictly(scene, target, columns, parameters)
        if found == [] and not has_structure(claim):  # that would only restate it
            return None
        if found is None or (claim.op in ("lt", "gt") and not _is_strict(found, target)):
            return None
        trial = Derivation(derivation.prover, derivation.goal, derivation.depth)
        for candidate in dict.fromkeys(column.candidate for _, column in found if column.candidate):
            if not trial.try_to_derive(candidate):
                scene.unproved.add(candidate)
                break
        else:
            return derivation.steps + _concluded(trial, found)
    return None


def _strictly(scene: Scene, target: Poly, columns: list[Column], parameters: Parameters) -> Weighted | None:
    """A combination that takes some strict fact."""
    strict = [c for c in columns if c.candidate and c.candidate.formula.op in ("lt", "gt")]
    keen = [replace(c, cost=0.01) if c in strict else c for c in columns]
    if (found := _combination(scene, target, keen, parameters, exact=False)) and _is_strict(found, target):
        return found
    for column in strict[:4]:
        if (
            rest := _combination(scene, target - column.poly * HALF, keen, parameters, exact=False)
        ) is not None:
            return [(ONE * HALF, column), *rest]
    return None


def _is_strict(found: Weighted, target: Poly) -> bool:
    """Whether a combination leaves any room, or takes a strict fact."""
    taken = [(w, column) for w, column in found if column.candidate or column.average]
    strict = any(column.candidate and column.candidate.formula.op in ("lt", "gt") for _, column in taken)
    return strict or not is_zero(target - total(w * column.poly for w, column in taken))


def _combination(
    scene: Scene,
    target: Poly,
    columns: list[Column],
    parameters: Parameters,
    *,
    exact: bool,
    ignored: bool = False,
) -> Weighted | None:
    """With ``ignored``, the inner products need not cancel."""

    def split(poly: Poly) -> dict[Monomial, Poly]:
        return {row: c for row, c in rows_of(poly).items() if not (ignored and is_gram(row))}

    wanted, vectors = split(target), [split(column.poly) for column in columns]
    if not wanted.keys() <= {(), *(row for vector in vectors for row in vector)}:
        return None
    costs = [column.cost for column in columns]
    sample, tried = next(iter(parameters.rows), None), set()
    while sample is not None and len(tried) < _TRIES:
        scene.state.spend(0.6 + sum(map(len, vectors)) / 80)
        numeric = [
            {row: parameters.value(c, sample) for row, c in vector.items()} for vector in (wanted, *vectors)
        ]
        support = least_cost(numeric[0], numeric[1:], costs, [c.is_equation for c in columns], exact=exact)
        if support is None or support[0] in tried:
            return None
        tried.add(support[0])
        chosen, tight = support
        for with_constant in (False, True) if tight else (False,):
            equations = [
                {row: c for row, c in v.items() if row or with_constant}
                for v in (wanted, *(vectors[j] for j in chosen))
            ]
            scene.state.spend(len(chosen) ** 2 / 10)
            if (weights := solve(scene.context, equations[0], equations[1:])) is None:
                continue
            found = [(w, columns[j]) for w, j in zip(weights, chosen, strict=True) if w != ZERO]
            rest = wanted.get((), ZERO) - total(
                w * vectors[j].get((), ZERO) for w, j in zip(weights, chosen, strict=True)
            )
            signs = [w for w, column in found if not column.is_equation] + [rest, *[-rest] * exact]
            if (sample := parameters.negative_at(*signs)) is None:
                return found
            for w, j in zip(weights, chosen, strict=True):  # these serve only a part of the domain
                costs[j] += 20 * (not columns[j].is_equation and parameters.value(w, sample) < 0)
    return None


def _with_squares(
    scene: Scene, target: Poly, columns: list[Column], parameters: Parameters
) -> Weighted | None:
    """Cancel all but the inner products, and complete the squares in what is left."""
    if not any(is_gram(row) for poly in (target, *(c.poly for c in columns)) for row in rows_of(poly)):
        return None
    for _ in range(_FAILURES):
        found = _combination(scene, target, columns, parameters, exact=False, ignored=True)
        if found is None:
            return None
        rest = target - total(weight * column.poly for weight, column in found)
        squares = completed_squares(scene.context, rest)
        if squares is not None and parameters.negative_at(*(weight for weight, _ in squares)) is None:
            return found + [(w, Column(ZERO, False, 0, applying("gram", u))) for w, u in squares]
        used = [column for _, column in found if any(map(is_gram, rows_of(column.poly)))]
        if not used:
            return None
        columns = [replace(column, cost=column.cost + 4) if column in used else column for column in columns]
    return None


def _concluded(derivation: Derivation, found: Weighted) -> Proof:
    """Prove each average that the combination takes, and then the claim."""
    multipliers: dict[Expr, Poly] = {}
    averages: dict[Average, Weighted] = {}
    for weight, column in found:
        if column.candidate:
            formula = column.candidate.formula
            multipliers[formula] = multipliers.get(formula, ZERO) + weight * column.factor
        elif column.average:
            averages.setdefault(column.average, []).append((weight * column.factor, column))
    for average, parts in averages.items():
        if (formula := _average(derivation, average, parts)) is not None:
            multipliers[formula] = ONE
    ordered = sorted(multipliers, key=lambda formula: formula.op not in ("lt", "gt"))
    terms = [term for formula in ordered for term in (written(canonical(multipliers[formula])), formula)]
    return derivation.theorem("combination", derivation.goal.claim, *terms).finish()


def _average(derivation: Derivation, average: Average, parts: Weighted) -> Expr | None:
    constant = canonical(total(weight * column.constant for weight, column in parts))
    terms = [
        term
        for weight, column in parts
        if column.link
        for term in (written(canonical(weight)) * column.link[0], column.link[1])
    ]
    if not terms:
        return None
    name = "linearity" if all(column.is_equation for _, column in parts) else "average"
    terms.insert(0, written(ZERO if is_zero(constant) else constant))
    if given := next((column.given for _, column in parts if column.given), None):
        name, terms = "tower" if name == "average" else "tower_equality", [given, *terms]
    step, prover = theorem(name, *terms), derivation.prover
    known = [(weight, column.pointwise) for weight, column in parts if column.pointwise]

    def at_a_point(goal: Goal) -> Proof:
        """By the combination that was found. Failing that, by a new search."""

        def replayed() -> Proof:
            inner = Derivation(prover, goal, derivation.depth)
            inner.apply(Step("fix", (average.x,))).apply(Step("note"))
            for candidate in dict.fromkeys(column.candidate for _, column in known if column.candidate):
                inner.derive(candidate)
            return _concluded(inner, known)

        return (None if given else prover.within(prover.state.share(0.6), replayed)) or derivation.proved(
            goal
        )

    if not derivation.knows(conclusion_of(step)) and not (
        given and _by_total_expectation(derivation, average, step)
    ):
        derivation.apply(step, by=at_a_point)
    return conclusion_of(step)


def _by_total_expectation(derivation: Derivation, average: Average, tower: Step) -> bool:
    """Average the facts on conditional means as they stand, for which no term need be measurable."""
    known, *terms = tower.terms
    spoken = {key_of(average.scene.context, node) for node in average.scene.terms if node.op == "integral"}
    given = {
        each: Expr("integral", call("conditional", known, average.x), each.args[1]) for each in terms[2::2]
    }
    means = [each for each in given if is_mean(each) and key_of(average.scene.context, given[each]) in spoken]
    iterated = [with_body(each, average.x, given[each]) if each in means else each for each in terms]
    steps = [theorem("total_expectation", each, known) for each in means]
    steps.append(theorem("average" if tower.text == "tower" else "linearity", *iterated))
    trial = Derivation(derivation.prover, derivation.goal, 0)
    if not means or not derivation.prover.within(
        _BRIEF, lambda: trial.derive(Candidate(conclusion_of(tower), (*steps,))).steps
    ):
        return False
    derivation.goal, derivation.steps = trial.goal, derivation.steps + trial.steps
    return True
