"""Putting in what a hypothesis says that a term of a sequence is, or a name for it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from .....theory.terms.binders import fresh
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import Expr, joined, num
from ....kernel.goals import Step
from ....kernel.theorems.forms import with_body
from ..declarations import is_declaration
from ..derivation import Attempt, Candidate, Derivation, Proof
from ..scene import Scene
from ..shapes import has_structure, head_of, key_of, structured_nodes


def with_formulas(scene: Scene, term: Expr) -> Expr:
    """A term with the scalar formula in the place of each unknown that an equation gives one."""
    equations = (each.formula.args for each in scene.comparisons if each.formula.op == "eq" and each.cost < 1)
    return term.replace(
        {left: right for left, right in equations if left.op == "apply" and not has_structure(right)}
    )


def formulas(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """Under a sum, write out a sequence that is given by a formula, as step sizes are."""
    changes = {
        node: with_body(node, average.x, body)
        for average in scene.averages()
        for node in average.integrals
        if node.sort == NUMBER
        and node in structured_nodes(claim)
        and (body := with_formulas(average.scene, average.body(node))) != average.body(node)
    }
    if changes:
        yield partial(_rewriting, changes)


def constant_factors(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """Take out of a sum another sum that multiplies it, as where two stand side by side."""
    for average in scene.averages():
        for node in (
            node for node in average.integrals if node in structured_nodes(claim) and node.sort == NUMBER
        ):
            *others, last = body.args if (body := average.body(node)).op == "mul" else (body,)
            if (
                others
                and last.op == "integral"
                and last.sort == NUMBER
                and average.x.name not in last.variables
            ):
                yield partial(_factoring, node, with_body(node, average.x, joined("mul", others)), last)


def _factoring(old: Expr, rest: Expr, factor: Expr, derivation: Derivation) -> Proof:
    derivation.theorem("linearity", num(0), num(1), old, -factor, rest).apply(
        Step("rewrite", (old, rest * factor))
    )
    return derivation.finish(derivation.depth + 1)


def recurrences(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """Put in one step of a recurrence of vectors, if the terms that it leads back to are spoken of."""
    present = {
        key_of(scene.context, node)
        for node in scene.terms
        if node.op == "apply" and any(node in each.nodes() for each in (claim, *scene.context.facts))
    }
    for fact in (each for each in scene.facts("eq") if each.steps and each.cost < 1):
        old, new = fact.formula.args
        earlier = (
            [node for node in new.nodes() if node.op == "apply" and node.args[0] == old.args[0]]
            if old.op == "apply"
            else []
        )
        written = [
            node
            for node in structured_nodes(claim)
            if node.sort == old.sort and key_of(scene.context, node) == key_of(scene.context, old)
        ]
        if written and earlier and all(key_of(scene.context, node) in present for node in earlier):
            yield partial(_unrolling, fact, written[0])
            return


def _unrolling(fact: Candidate, term: Expr, derivation: Derivation) -> Proof:
    return derivation.derive(fact).apply(Step("rewrite", (term, fact.formula.args[1]))).finish()


def _rewriting(changes: dict[Expr, Expr], derivation: Derivation) -> Proof:
    for old, new in changes.items():
        derivation.theorem("linearity", num(0), num(1), old, num(-1), new).apply(Step("rewrite", (old, new)))
    return derivation.finish(derivation.depth + 1)


def single_values(derivation: Derivation) -> Proof | None:
    """Where nothing else is known of a sequence, its terms are like variables.

    One that an equation gives is put in. A number that multiplies other unknowns is named, so that the
    multipliers of a combination may depend on it.
    """
    goal = derivation.goal
    formulas = [
        fact
        for fact in (goal.claim, *goal.context.facts)
        if fact.op != "defined" and not is_declaration(fact)
    ]
    bound = {
        head_of(node)
        for each in formulas
        for node in each.nodes(under_binders=True)
        if node.op == "apply" and node.loose
    }
    bound |= {fact.args[0] for fact in formulas if fact.args and fact.args[0].sort.is_function}

    def is_free(node: Expr) -> bool:
        return (
            node.op == "apply"
            and node.args[0].op == "var"
            and node.args[0].sort.name == "sequence"
            and node.args[0] not in bound
            and not node.sort.parts
        )

    for fact in (fact for fact in goal.context.facts if fact.op == "eq"):
        old, new = fact.args
        if (
            is_free(old)
            and old.sort.shape
            and old not in new.nodes()
            and any(old in each.nodes() for each in formulas if each != fact)
        ):
            return derivation.apply(Step("rewrite", (old, new))).finish()
    for node in (node for each in formulas for node in each.nodes() if node.op in ("mul", "div")):
        weights = [
            x
            for arg in node.args
            if arg.sort == NUMBER
            for x in structured_nodes(arg)
            if is_free(x) and x.sort == NUMBER
        ]
        if weights and any(x.sort.shape for x in node.nodes()) and weights[0] in goal.claim.nodes():
            name = fresh(weights[0].args[0].name, goal.variables)
            return (
                derivation.apply(Step("let", (name, weights[0])))
                .apply(Step("rewrite", (weights[0], name)))
                .finish()
            )
    return None
