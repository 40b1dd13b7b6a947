"""Turning a claim about matrices into one about quadratic forms, extreme vectors or eigenvalues."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from .....theory.terms.binders import value_at
from .....theory.terms.logic import conjuncts, negation
from .....theory.terms.rationals import rational_value
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import COMPARISONS, Expr, call, joined
from ....kernel.goals import Step
from ....kernel.normal_form.context import Context
from ....kernel.normal_form.polynomials import GIVES_UP
from ....kernel.theorems.matrices import POSITIVE
from ..derivation import Attempt, Candidate, Derivation, Proof, conclusion_of, theorem
from ..scene import Scene
from ..shapes import distinct, has_structure, structured_nodes
from ..sources.instances import instances_of
from .equations import rank_one
from .words import definite_parts, has_matrix, is_symmetric, seems_positive


def matrices(derivation: Derivation) -> Proof | None:
    """The ways that a claim's own shape calls for. If none succeeds, the search goes on."""
    if not has_matrix(claim := derivation.goal.claim):
        return None
    state = derivation.prover.state
    for way in itertools.chain(_preparations(derivation, claim), _by_shape(derivation.context, claim)):
        trial = Derivation(derivation.prover, derivation.goal, derivation.depth)
        if proof := derivation.prover.within((state.limit - state.work) * 0.8, partial(way, trial)):
            return derivation.steps + proof
    return None


def _preparations(derivation: Derivation, claim: Expr) -> Iterator[Attempt]:
    """Learn which matrices are symmetric, and write out the inverse of a rank-one update."""
    context, nodes = (
        derivation.context,
        [node for node in structured_nodes(claim) if node.sort.name == "matrix"],
    )
    wanted: list[Candidate] = []
    if any(node.op == "apply" for node in nodes):
        scene = Scene(context, [claim], derivation.prover.state, [])
        found = (
            each for fact in scene.facts("forall") for each in itertools.islice(instances_of(scene, fact), 8)
        )
        wanted += [each for each in found if each.cost < 2 and _declares(each.formula, nodes)]
    for node in nodes:
        if node.op == "integral" and node.args[1].op == "lambda" and _is_gram(node.args[1].args[1]):
            wanted.append(Candidate(claim).then("semidefinite_average", call("semidefinite", node)))
    if wanted := [each for each in wanted if not derivation.knows(each.formula) and each.formula != claim]:
        yield lambda trial: [trial.derive(each) for each in wanted][-1].finish()
    for node in (node for node in nodes if node.op == "pow" and rational_value(node.args[1]) == -1):
        if claim.op != "defined" and (update := rank_one(context, node.args[0])):
            yield partial(_inverting, node, update)
            return


def _declares(formula: Expr, nodes: list[Expr]) -> bool:
    is_symmetry = (
        formula.op == "eq" and formula.args[0] == call("transpose", formula.args[1])
        if has_matrix(formula) and formula.args[-1].sort.name == "matrix"
        else False
    )
    return (formula.op in POSITIVE or is_symmetry) and formula.args[-1].op == "apply" and bool(nodes)


def _is_gram(body: Expr) -> bool:
    """Whether it looks like a multiple of uu'."""
    if body.op in ("mul", "div"):
        return [*map(_is_gram, (arg for arg in body.args if arg.sort != NUMBER))] == [True]
    return body.op == "outer" and body.args[0] == body.args[1]


def _inverting(node: Expr, update: Candidate, derivation: Derivation) -> Proof:
    is_singular, equation = update.formula.args[1].args
    derivation.derive(update).have(negation(is_singular)).have(equation)
    return derivation.apply(Step("rewrite", (node, equation.args[1]))).finish()


def _applying(name: str, *terms: Expr) -> Attempt:
    return lambda derivation: derivation.theorem(name, *terms).finish(0)


def _by_shape(context: Context, claim: Expr) -> Iterator[Attempt]:
    first = claim.args[0]
    if claim.op in POSITIVE:
        if first.op == "integral" and claim.op == "semidefinite":
            yield _applying("semidefinite_average", claim)
        if first.op == "pow" and seems_positive(context, first, claim.op):
            op = "definite" if seems_positive(context, first.args[0], "definite") else claim.op
            yield _applying("positive_power", call(op, first.args[0]), first.args[1])
        if claim.op == "semidefinite" and context.truth(call("definite", first)):
            yield _applying("by_quadratic_forms", claim)
        for part in itertools.islice(definite_parts(context, first) if claim.op == "definite" else (), 2):
            yield _applying("larger_is_definite", claim, *part)
        forms = [_applying("by_quadratic_forms", claim)]
        is_plain = claim.op == "semidefinite" and all(node.op != "pow" for node in first.nodes())
        yield from [*forms, *_diagonal(context, claim)] if is_plain else [*_diagonal(context, claim), *forms]
    elif claim.op == "eq" and first.sort.shape:
        yield _applying("by_bilinear_forms", claim)
    elif claim.op in ("ne", "gt", "ge") and first.op in ("det", "eigmin", "eigmax", "trace"):
        op = "semidefinite" if claim.op == "ge" else "definite"
        if rational_value(claim.args[1]) == 0 and is_symmetric(context, first.args[0]):
            op = "definite" if seems_positive(context, first.args[0], "definite") else op
            yield _applying("positive_spectrum", call(op, first.args[0]))


def extreme_vectors(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """Name a unit vector at which a norm or an extreme eigenvalue is attained."""
    for node in structured_nodes(claim) if claim.op in COMPARISONS else ():
        if node.op in ("norm", "eigmin", "eigmax") and node.args[0].sort.name == "matrix":
            named = any(fact.op == "eq" and fact.args[0] == node for fact in scene.context.facts)
            small = claim.args[claim.op[0] == "g"]
            if not named and (claim.op == "eq" or (node in small.nodes()) != (node.op == "eigmin")):
                yield partial(_attained, node)


def _attained(node: Expr, derivation: Derivation) -> Proof:
    exists = conclusion_of(step := theorem("extreme_vector", node))
    derivation.apply(step).choose(exists)
    return derivation.apply(Step("keep", tuple(f for f in derivation.context.facts if f != exists))).finish()


def eigenvalues(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """Diagonalise, if that leaves no matrix in the claim."""
    return _diagonal(scene.context, claim) if has_matrix(claim) and claim.op in COMPARISONS else iter(())


def _is_diagonal(formula: Expr, matrices: tuple[Expr, ...]) -> bool:
    """Whether no matrix is left in its translation, other than in the determinant of the definite one."""
    translated = conclusion_of(theorem("spectral_theorem", formula, *matrices))
    while translated.op == "exists":
        translated = translated.args[1].args[1]
    kept = {call("det", each): Expr("pi") for each in matrices[:-1]}
    return translated != formula and not any(
        node.sort.name == "matrix" for node in translated.replace(kept).nodes(under_binders=True)
    )


def _diagonal(context: Context, claim: Expr) -> Iterator[Attempt]:
    nodes = [node for node in structured_nodes(claim) if node.sort.name == "matrix" and node.op != "identity"]
    symmetric = [m for m in distinct(context, nodes)[:12] if is_symmetric(context, m)]
    definite = [m for m in symmetric if seems_positive(context, m, "definite")]
    choices = [*((m,) for m in symmetric), *((a, b) for a in definite for b in symmetric if a != b)]
    for choice in choices[:30]:
        with suppress(*GIVES_UP):
            if _is_diagonal(claim, choice):
                yield partial(_diagonalising, choice)
                return


def _diagonalising(choice: tuple[Expr, ...], derivation: Derivation) -> Proof:
    """Deny the claim, translate that with the facts, and take the translated claim up again."""
    claim = derivation.goal.claim
    if len(choice) > 1:
        derivation.theorem("positive_spectrum", call("definite", choice[0]))
    for m in choice:
        op = next((op for op in POSITIVE[::-1] if seems_positive(derivation.context, m, op)), None)
        derivation.have(call(op, m)) if op else None
    facts = [
        fact
        for fact in derivation.context.facts
        if fact.op in (*COMPARISONS, *POSITIVE) and has_structure(fact) and _is_diagonal(fact, choice)
        if not _is_idle(fact)
    ]
    derivation.apply(Step("cases", (claim,)))
    exists = conclusion_of(
        step := theorem("spectral_theorem", joined("and", [*facts, negation(claim)]), *choice)
    )
    derivation.apply(step)
    while exists.op == "exists":
        exists = value_at(exists.args[1], derivation.choose(exists))
    *translated, denial = exists.args if facts else (exists,)
    determinants = {call("det", m) for m in choice[:-1]}
    plain = [
        fact
        for fact in derivation.context.facts
        if (
            not has_structure(fact)
            or fact.args[0] in determinants
            or (fact.op == "eq" and fact.args[-1].op == "dimension")
        )
    ]
    kept = [part for each in translated for part in conjuncts(each)]
    denial = conjuncts(denial)[0]
    derivation.apply(Step("contrapose", (denial,)))
    return derivation.apply(Step("keep", tuple(dict.fromkeys([*plain, *kept])))).finish(derivation.depth + 1)


def _is_idle(fact: Expr) -> bool:
    """Whether it only says that a matrix is symmetric."""
    return fact.op == "eq" and fact.args[0].op == "transpose" and fact.args[0].args[0] == fact.args[1]
