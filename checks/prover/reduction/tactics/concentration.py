"""Sums of random variables: their moments, and the bounds of Chebyshev and Chernoff on their tails."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from .....theory.terms.logic import INEQUALITIES
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import Expr, call
from ....kernel.goals import Step
from ..derivation import Attempt, Candidate, Derivation, Proof
from ..information import has_independence
from ..scene import Average, Scene
from ..shapes import has_structure, is_indicator, structured_nodes
from ..sources.conditioning import is_conditional
from ..sources.independence import expectations
from ..sources.random_sums import moment, random_sum


def _is_promising(scene: Scene) -> bool:
    nodes = (node for fact in scene.context.facts for node in fact.nodes(under_binders=True))
    return has_independence(scene.context) or any(map(is_conditional, nodes))


def moments(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """Put the sum of the variances for the variance of a sum, and likewise for a product."""
    for average in expectations(scene) if _is_promising(scene) else ():
        for mean in (each for each in average.integrals if each in structured_nodes(claim)):
            found = (each for each in moment(average, average.body(mean)) if each.formula.op == "eq")
            yield from (partial(_rewriting, each) for each in found)


def _rewriting(found: Candidate, derivation: Derivation) -> Proof:
    return derivation.derive(found).apply(Step("rewrite", found.formula.args)).finish(derivation.depth + 1)


def tails(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """Bound the mean of the size of a sum, or the probability that it is large, by a moment."""
    if claim.op not in ("le", "ge") or not _is_promising(scene):
        return
    small, bound = claim.args[:: 1 if claim.op == "le" else -1]
    for average in (each for each in expectations(scene) if small in each.integrals):
        body = average.body(small)
        if body.op in ("abs", "norm"):
            for found in moment(average, body**2):
                yield partial(_through, found, bound**2, call("le", small**2, found.formula.args[0]))
        if not is_indicator(body) or body.args[0].op not in INEQUALITIES:
            continue
        size, level = body.args[0].args[:: 1 if body.args[0].op[0] == "g" else -1]
        if average.x.name in level.variables:
            size, level = -level, -size
        weights = [(size**2, level**2)]
        if size.sort == NUMBER and random_sum(average, size):
            rates = _rates(average, size, level, bound)
            weights[:0] = [(call("exp", rate * size), call("exp", rate * level)) for rate in rates]
        for weight, least in weights:
            most = call("exp", least.args[0] + call("log", bound)) if least.op == "exp" else least * bound
            for found in moment(average, weight):
                markov = call("le", least * small, found.formula.args[0])
                yield partial(_through, found, least * bound if has_structure(bound) else most, markov)


def _rates(average: Average, size: Expr, level: Expr, bound: Expr) -> Iterator[Expr]:
    """The positive numbers in the bound that the event lacks, and the best rate for a Gaussian tail."""
    context, unused = average.outer.context, bound.variables - size.variables - level.variables
    names = [node for node in bound.nodes(under_binders=True) if node.op == "var" and node.name in unused]
    powers = [node.args[0] for node in bound.nodes() if node.op == "exp" and node.variables & level.variables]
    for rate in names if has_structure(bound) or any(power.op != "div" for power in powers) else ():
        if rate.sort == NUMBER and context.truth(call("ge", rate, 0)):
            yield rate
    if not has_structure(bound):
        yield context.form(-2 * call("log", bound) / level).expr


def _through(found: Candidate, most: Expr, comparison: Expr, derivation: Derivation) -> Proof:
    """Show that a moment is small, and that it controls the claim's left side."""
    deeper = Derivation(derivation.prover, derivation.goal, derivation.depth + 1).derive(found)
    deeper.have(call("le", found.formula.args[1], most)).have(comparison)
    return derivation.steps + deeper.finish(0)
