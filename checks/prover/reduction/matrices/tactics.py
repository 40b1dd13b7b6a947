"""Turning a claim about matrices into one about quadratic forms, extreme vectors or eigenvalues."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from functools import partial

from .....theory.terms.logic import INEQUALITIES, negation
from .....theory.terms.rationals import rational_value
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import COMPARISONS, Expr, call, var
from ....kernel.goals import Step
from ....kernel.normal_form.context import Context
from ....kernel.theorems.matrices import POSITIVE
from ..derivation import Attempt, Candidate, Derivation, Proof, applying, conclusion_of, theorem
from ..scalars import as_it_stands
from ..scene import Scene
from ..shapes import structured_nodes
from ..sources.instances import instances_of
from .eigenvalues import diagonalisations
from .equations import rank_one
from .words import definite_parts, has_matrix, is_symmetric, positivity_of, seems_positive


def matrices(derivation: Derivation) -> Proof | None:
    """The ways that a claim's own shape calls for. If none succeeds, the search goes on."""
    if not has_matrix(claim := derivation.goal.claim):
        return None
    context, state = derivation.context, derivation.prover.state
    ways = [
        (0.8, _declarations(derivation)),
        (0.8, _updates(context, claim)),
        (0.8, _by_shape(context, claim)),
    ]
    if claim.op in COMPARISONS and claim.args[0].sort == NUMBER and (derivation.depth or state.effort):
        ways += [
            (0.4, _means_of_eigenvalues(context, claim)),
            (0.45, diagonalisations(context, claim)),
            (0.35, _extreme_vectors(context, claim)),
        ]
    for share, attempts in ways:
        for attempt in attempts:
            trial = Derivation(derivation.prover, derivation.goal, derivation.depth)
            if proof := derivation.prover.within((state.limit - state.work) * share, partial(attempt, trial)):
                return derivation.steps + proof
    return None


def _declarations(derivation: Derivation) -> Iterator[Attempt]:
    """Learn which terms of sequences and which sums are symmetric: the normal form depends on it."""
    claim, wanted = derivation.goal.claim, []
    nodes = [node for node in structured_nodes(claim) if node.sort.name == "matrix"]
    if any(node.op == "apply" for node in nodes):
        scene = Scene(derivation.context, [claim], derivation.prover.state, [])
        for fact in scene.facts("forall"):
            found = itertools.islice(instances_of(scene, fact), 8)
            wanted += [each for each in found if each.cost < 2 and _is_declaration(each.formula)]
    for node in nodes:
        if node.op == "integral" and _is_gram(node.args[1].args[-1]) and claim != call("semidefinite", node):
            wanted.append(applying("semidefinite_average", call("semidefinite", node)))
    if wanted := [each for each in wanted if not derivation.knows(each.formula)]:
        yield partial(_deriving, wanted)


def _deriving(candidates: list[Candidate], derivation: Derivation) -> Proof:
    for each in candidates:
        derivation.derive(each)
    return derivation.finish()


def _is_declaration(formula: Expr) -> bool:
    is_symmetry = formula.op == "eq" and formula.args[0].op == "transpose"
    return (formula.op in POSITIVE or is_symmetry) and formula.args[-1].op == "apply"


def _updates(context: Context, claim: Expr) -> Iterator[Attempt]:
    """Write out the inverse of a rank-one update."""
    nodes = [node for node in structured_nodes(claim) if node.sort.name == "matrix" and claim.op != "defined"]
    inverses = (node for node in nodes if node.op == "pow" and rational_value(node.args[1]) == -1)
    updates = ((node, rank_one(context, node.args[0])) for node in inverses)
    yield from itertools.islice((partial(_inverting, node, update) for node, update in updates if update), 1)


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
        for part in itertools.islice(definite_parts(context, first) if claim.op == "definite" else (), 2):
            yield _applying("larger_is_definite", claim, *part)
        forms = [_applying("by_quadratic_forms", claim)]
        is_plain = claim.op == "semidefinite" and all(node.op != "pow" for node in first.nodes())
        yield from (
            [*forms, *diagonalisations(context, claim)]
            if is_plain
            else [*diagonalisations(context, claim), *forms]
        )
    elif claim.op == "eq" and first.sort.shape:
        yield _applying("by_bilinear_forms", claim)
    elif claim.op in ("ne", "gt", "ge") and first.op in ("det", "eigmin", "eigmax", "trace"):
        op = "semidefinite" if claim.op == "ge" else "definite"
        if rational_value(claim.args[1]) == 0 and is_symmetric(context, first.args[0]):
            op = "definite" if seems_positive(context, first.args[0], "definite") else op
            yield _applying("positive_spectrum", call(op, first.args[0]))


def _means_of_eigenvalues(context: Context, claim: Expr) -> Iterator[Attempt]:
    """Bound a determinant by a power of what bounds the mean of the eigenvalues."""
    small, large = claim.args[:: 1 if claim.op[0] == "l" else -1]
    powers = [
        node for node in large.nodes() if node.op == "log" or (node.op == "pow" and node.args[1].variables)
    ]
    for node in (node for node in structured_nodes(small) if node.op == "det" and claim.op in INEQUALITIES):
        if (op := positivity_of(context, node.args[0])) and not has_matrix(large):
            yield from (partial(_by_the_trace, call(op, node.args[0]), each.args[0]) for each in powers[:2])


def _by_the_trace(statement: Expr, bound: Expr, derivation: Derivation) -> Proof:
    size = Expr("dimension", name=statement.args[0].sort.shape[0])
    derivation.have(call("le", call("trace", statement.args[0]), size * bound))
    derivation.theorem("positive_spectrum", statement)
    derivation.theorem("determinant_against_trace", statement)
    if call("eq", named := var(size.name), size) in derivation.context.facts:
        derivation.apply(Step("rewrite", (size, named)))
    about = {call(op, statement.args[0]) for op in ("det", "trace")}
    facts = [f for f in derivation.context.facts if f.op in INEQUALITIES and not about.isdisjoint(f.nodes())]
    return as_it_stands(derivation, 150, facts) or derivation.finish(0)


def _extreme_vectors(context: Context, claim: Expr) -> Iterator[Attempt]:
    """Name a unit vector at which a norm or an extreme eigenvalue is attained."""
    for node in structured_nodes(claim):
        if node.op in ("norm", "eigmin", "eigmax") and node.args[0].sort.name == "matrix":
            named = any(fact.op == "eq" and fact.args[0] == node for fact in context.facts)
            small = claim.args[claim.op[0] == "g"]
            if not named and (claim.op == "eq" or (node in small.nodes()) != (node.op == "eigmin")):
                yield partial(_attained, node)


def _attained(node: Expr, derivation: Derivation) -> Proof:
    exists = conclusion_of(step := theorem("extreme_vector", node))
    derivation.apply(step).choose(exists)
    return derivation.apply(Step("keep", tuple(f for f in derivation.context.facts if f != exists))).finish()
