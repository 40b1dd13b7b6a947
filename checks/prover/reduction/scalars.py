"""The way out to the scalar prover, with a variable for each unknown."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from ....theory.terms.logic import INEQUALITIES, NEGATIVE, at_least_zero, conjuncts, lift_piecewise
from ....theory.terms.sorts import NUMBER
from ....theory.terms.tree import COMPARISONS, Expr, call
from ...kernel.generalization import generalized
from ...kernel.goals import Goal, Step
from ...kernel.normal_form.polynomials import canonical
from ..solving import collect
from .columns import rows_of
from .derivation import Candidate, Derivation, Proof, applying
from .scene import Scene
from .shapes import has_roots, is_plain, is_sign, margin, structured_nodes, unknowns_in, written

_MOST_UNKNOWNS, _MOST_FACTS = 12, 24


def as_it_stands(derivation: Derivation, work: float, facts: Sequence[Expr] = ()) -> Proof | None:
    """From the scalar facts, and these."""
    known = derivation.context.facts
    wanted = {part for fact in facts for part in conjuncts(fact)}
    kept = tuple(fact for fact in known if fact in wanted or is_plain(fact))
    proof = derivation.prover.prove_scalar(generalized(derivation.goal, kept)[0], work)
    return None if proof is None else [*derivation.steps, Step("generalize", kept), *proof]


def of_unknowns(derivation: Derivation) -> Proof | None:
    """An elementary inequality at unknown numbers, from what is known of those alone."""
    context, claim = derivation.context, derivation.goal.claim
    if claim.args[0].sort != NUMBER:
        return None
    target = margin(context, claim)
    atoms = {*unknowns_in(target)}
    is_curved = lift_piecewise(claim) != claim or any(
        atom.op != "term" or power != 1 for row in rows_of(target) for atom, power in row
    )
    if not is_curved or any(atom.expr.op == "inner" for atom in atoms):
        return None
    own = set(structured_nodes(claim))
    facts = [
        fact for fact in context.facts if fact.op in COMPARISONS and own.issuperset(structured_nodes(fact))
    ]
    return as_it_stands(derivation, 40, facts)


def with_candidates(derivation: Derivation, scene: Scene, work: float) -> Proof | None:
    """From the candidates that bring in few more unknowns. They are derived only if they suffice."""
    for chosen in _choices(scene, derivation.goal.claim):
        formulas = [each.formula for each in chosen]
        supposed = Derivation(
            derivation.prover, Goal(derivation.context.assume(*formulas), derivation.goal.claim), 0
        )
        if as_it_stands(supposed, work, formulas) is None:
            continue
        trial = Derivation(derivation.prover, derivation.goal, derivation.depth)
        for candidate in chosen:
            trial.try_to_derive(candidate)
        if proof := as_it_stands(trial, 2 * work, formulas):
            return derivation.steps + proof
    return None


def eliminated(derivation: Derivation, scene: Scene) -> Proof | None:
    """Take from the claim a multiple of a hypothesis, if that leaves fewer unknowns. So goes an induction."""
    claim, context = derivation.goal.claim, scene.context
    target = margin(context, claim)
    atoms = set(unknowns_in(target))
    for each in reversed([each for each in scene.comparisons if not each.steps and each.cost < 1]):
        known = margin(context, each.formula)
        for row, c in rows_of(known).items() if each.formula.op in INEQUALITIES else ():
            if (
                len(row) == 1
                and row[0][0].op == "term"
                and row in (ours := collect(target, row[0][0].__eq__))
            ):
                weight = canonical(ours[row] * context.power(c, -1))
                rest = canonical(target - weight * known)
                if set(unknowns_in(rest)) < atoms and not context.signs(weight) & NEGATIVE:
                    derivation.have(at_least_zero(scene.as_written(rest), claim.op in ("lt", "gt")))
                    return derivation.theorem("combination", claim, written(weight), each.formula).finish(0)
    return None


def _choices(scene: Scene, claim: Expr) -> list[list[Candidate]]:
    """First those about the claim's own unknowns, and then those about the unknowns that they are tied to."""
    usable = [
        each
        for each in scene.comparisons
        if each not in scene.unproved and (each.steps or each.cost < 1) and each.cost < 5
    ]
    usable += [
        each
        for each in scene.others
        if each.formula.op in ("or", "not", "apply", "ne", "eq") and each.cost < 2
    ]
    if claim.op not in COMPARISONS or not has_roots(margin(scene.context, claim)):  # roots slow z3 down
        rooted = [
            each
            for each in usable
            if each in scene.comparisons and has_roots(margin(scene.context, each.formula))
        ]
        return _widening(scene, claim, [each for each in usable if each not in rooted]) + _widening(
            scene, claim, usable
        )[-1:] * bool(rooted)
    return _widening(scene, claim, usable)


def _widening(scene: Scene, claim: Expr, usable: list[Candidate]) -> list[list[Candidate]]:
    usable.sort(key=lambda each: each.cost)
    own = {each: set(scene.atoms_of(each.formula)) for each in usable}
    atoms = set(scene.atoms_of(claim))
    given = [each for each in usable if own[each] <= atoms and (each.cost < 1 or is_sign(each.formula))]
    choices = [given] if any(node.op in ("exp", "log") for node in claim.nodes()) else []
    for _ in range(3):
        chosen = [each for each in usable if own[each] <= atoms][:_MOST_FACTS] + _minors(atoms)
        if not choices or chosen != choices[-1]:
            choices.append(chosen)
        for each in [each for each in usable if own[each] & atoms or not atoms]:
            if len(atoms | own[each]) <= _MOST_UNKNOWNS and each.cost < 2.5:
                atoms = atoms | own[each]
    return choices


def _minors(atoms: set) -> list[Candidate]:
    """Cauchy-Schwarz for each inner product of two vectors whose squares appear too."""
    pairs = sorted(atom for atom in atoms if atom.expr.op == "inner")
    squared = {atom.expr.args[0] for atom in pairs if atom.expr.args[0] == atom.expr.args[1]}
    mixed = [
        atom.expr.args
        for atom in pairs
        if len(set(atom.expr.args)) == 2 and squared.issuperset(atom.expr.args)
    ]
    return [
        applying("cauchy_schwarz", u, v).giving(
            call("le", call("inner", u, v) ** 2, call("inner", u, u) * call("inner", v, v))
        )
        for u, v in itertools.islice(mixed, 6)
    ]
