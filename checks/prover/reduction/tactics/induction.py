"""Induction on a limit or an index."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from .....theory.terms.binders import is_finite_range, region, value_at
from .....theory.terms.logic import INEQUALITIES, conjuncts
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import Expr, call, num, var
from ....kernel.goals import Goal, Step
from ....kernel.normal_form.context import Context
from ....kernel.normal_form.polynomials import ONE
from ...solving import bounds_from
from ..derivation import Attempt, Derivation, Proof, by_way_of
from ..scene import Scene
from ..shapes import (
    has_structure,
    is_holder,
    outermost,
    powers_of_zero,
    structured_nodes,
)
from ..sources.sums import limits_of


def unrolling(context: Context, claim: Expr) -> Iterator[Attempt]:
    """Where a recurrence is to tie a late term of a sequence to a first one."""
    terms = _terms(claim)
    tied = {f for f, index in terms if index.op == "num"} & {f for f, index in terms if index.variables}
    tied -= {f for f, index in terms if index.loose}
    recurrences = filter(_is_recurrence, context.facts)
    if any(f in tied for fact in recurrences for f, _ in _terms(fact)):
        yield from _inductions(context, claim)


def _terms(formula: Expr) -> list[tuple[Expr, ...]]:
    """Each sequence in it, with an index at which it is taken."""
    nodes = formula.nodes(under_binders=True)
    return [node.args for node in nodes if node.op == "apply" and node.args[0].sort.name == "sequence"]


def induction(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    return _inductions(scene.context, claim)


def _inductions(context: Context, claim: Expr) -> Iterator[Attempt]:
    """On an integer in the upper limit of a sum or a product, or in an index."""
    nodes = structured_nodes(claim)
    ends = [limits[1] for node in nodes if node.op in ("integral", "product") and (limits := limits_of(node))]
    indices = [index for _, index in _terms(claim) if not index.loose]
    recurrent = any(map(_is_recurrence, context.facts))
    names = dict.fromkeys(name for term in ends + indices * recurrent for name in sorted(term.variables))
    for name in (name for name in names if name in context.integers):
        n = var(name)
        bounds = [
            b for fact in context.facts if not has_structure(fact) for b in bounds_from(context, fact, name)
        ]
        starts = [b.args[1] + (b.op == "gt") for b in bounds if b.op in ("ge", "gt")]
        if starts and not any(
            name in fact.variables and has_structure(fact) and (fact.op == "or" or _fixes_a_sum(fact))
            for fact in context.facts
        ):
            inducting = partial(_inducting, n, context.form(starts[-1]).expr)
            if (stronger := _strengthened(context, claim, n)) is not None:
                yield partial(by_way_of, stronger, inducting)
            yield inducting


def _ending_at(claim: Expr, n: Expr) -> list[Expr]:
    """The finite sums and products whose upper limit, and nothing else, depends on n."""
    nodes = (node for node in structured_nodes(claim) if node.op in ("integral", "product"))
    ranges = ((node, region(node)) for node in nodes if is_finite_range(region(node)))
    return [
        node
        for node, where in ranges
        if n.name in where.args[1].variables - where.args[0].variables - node.args[1].variables
    ]


def _strengthened(context: Context, claim: Expr, n: Expr) -> Expr | None:
    """The claim with what a sum's last term says of the next index kept, as a telescoping sum would."""
    if claim.op not in INEQUALITIES:
        return None
    for node in (node for node in _ending_at(claim, n) if node.op == "integral" and node.sort == NUMBER):
        hi = region(node).args[1]
        last = value_at(node.args[1], hi)
        later = [
            holder
            for holder in outermost(last, is_holder)
            if any(
                x.op == "apply" and x.args[1].sort == NUMBER and context.form(x.args[1] - hi) == ONE
                for x in holder.nodes()
            )
        ]
        if later and set(later).isdisjoint(structured_nodes(claim)):
            return claim.replace({node: node - last + last.replace(dict.fromkeys(later, num(0)))})
    return None


def _fixes_a_sum(fact: Expr) -> bool:
    """A fact such as that n weights add up to 1 says nothing of the first n - 1."""
    return fact.op == "eq" and fact.args[0].op == "integral" and not has_structure(fact.args[1])


def _is_recurrence(fact: Expr) -> bool:
    """Whether it ties two terms of a sequence together, at every index."""
    heads = [f for f, _ in _terms(fact)] if fact.op == "forall" else []
    return len(heads) > len(set(heads))


def _inducting(n: Expr, start: Expr, derivation: Derivation) -> Proof:
    claim = derivation.goal.claim
    tops = {derivation.context.form(region(node).args[1]) for node in _ending_at(claim, n)}
    tops -= {top - 1 for top in tops}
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
    derivation.have(claim.substitute({n.name: n - 1}))
    for node in powers_of_zero(derivation.context, claim):
        if (
            node.args[1] == n
            and n.name not in node.args[0].variables
            and derivation.context.truth(call("ge", n, 1))
        ):
            derivation.apply(Step("rewrite", (node, node.args[0] * node.args[0] ** (n - 1))))
    for _ in range(2):  # a last term may hold such a sum too
        for node in _ending_at(derivation.goal.claim, n):
            if derivation.context.form(region(node).args[1]) in tops:
                derivation.rewrite("last_term", node)
    return derivation.finish()
