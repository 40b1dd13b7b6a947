"""Induction on a limit or an index."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from .....theory.terms.logic import conjuncts
from .....theory.terms.tree import Expr, call, var
from ....kernel.goals import Goal, Step
from ...solving import bounds_from
from ..derivation import Attempt, Derivation, Proof
from ..scene import Scene
from ..shapes import (
    has_structure,
    structured_nodes,
)
from ..sources.sums import limits_of


def induction(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """On an integer in the upper limit of a sum or a product, or in an index."""
    nodes = structured_nodes(claim)
    ends = [limits[1] for node in nodes if node.op in ("integral", "product") and (limits := limits_of(node))]
    indices = [node.args[1] for node in nodes if node.op == "apply" and node.args[0].sort.name == "sequence"]
    recurrent = any(map(_is_recurrence, scene.context.facts))
    names = dict.fromkeys(name for term in ends + indices * recurrent for name in sorted(term.variables))
    for name in (name for name in names if name in scene.context.integers):
        bounds = [
            b
            for fact in scene.context.facts
            if not has_structure(fact)
            for b in bounds_from(scene.context, fact, name)
        ]
        starts = [b.args[1] + (b.op == "gt") for b in bounds if b.op in ("ge", "gt")]
        if starts and not any(
            fact.op == "or" and name in fact.variables and has_structure(fact) for fact in scene.context.facts
        ):
            yield partial(_inducting, var(name), scene.context.form(starts[-1]).expr)


def _is_recurrence(fact: Expr) -> bool:
    """Whether it ties two terms of a sequence together, at every index."""
    nodes = fact.nodes(under_binders=True) if fact.op == "forall" else ()
    heads = [node.args[0] for node in nodes if node.op == "apply" and node.args[0].sort.name == "sequence"]
    return len(heads) > len(set(heads))


def _inducting(n: Expr, start: Expr, derivation: Derivation) -> Proof:
    claim = derivation.goal.claim
    derivation.apply(
        Step(
            "keep",
            tuple(
                fact
                for fact in derivation.context.facts
                if fact.op != "defined" or n.name not in fact.variables
            ),
        )
    )
    facts = derivation.context.facts
    derivation.apply(Step("induction", (n,)))

    def base(goal: Goal) -> Proof:
        first = Derivation(derivation.prover, goal, derivation.depth)
        kept = (*facts, *conjuncts(call("le", n, start)))
        return first.apply(Step("keep", kept)).apply(Step("rewrite", (n, start))).finish()

    derivation.apply(Step("cases", (call("le", n, start),)), by=base)
    return derivation.have(claim.substitute({n.name: n - 1})).finish()
