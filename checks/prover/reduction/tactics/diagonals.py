"""Products of sums, and sums in which all terms but one vanish, as with orthogonal vectors."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from .....theory.terms.binders import contains, is_finite_range, parameter_of, region, summation, value_at
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import Expr, call, num, var
from ....kernel.goals import Step
from ....kernel.normal_form.context import Context
from ....kernel.normal_form.polynomials import ONE
from ....kernel.theorems.forms import pairing, throughout, with_body
from ..derivation import Attempt, Derivation, Proof, conclusion_of, theorem
from ..elimination import represented
from ..remainder import summands_of
from ..shapes import structured_nodes, unknowns_in


def single_terms(context: Context, claim: Expr) -> Iterator[Attempt]:
    """Where the claim or a fact tells equal indices from others."""
    if not any(map(_compares_indices, (claim, *context.facts))):
        return
    for node in structured_nodes(claim):
        if _is_finite_sum(node) and node.sort == NUMBER:
            indices = (var(name) for name in sorted(node.args[1].variables & context.integers))
            yield from (
                partial(_keeping, node, i) for i in indices if context.truth(contains(region(node), i))
            )


def expansions(context: Context, claim: Expr) -> Iterator[Attempt]:
    """Multiply out a product with a sum, towards a double sum or towards its diagonal."""
    is_double = any(_is_finite_sum(node) and _is_finite_sum(node.args[1].args[-1]) for node in claim.nodes())
    is_double &= all(len(summands_of(side)) == 1 for side in claim.args)
    if claim.op != "eq" or not (is_double or any(map(_compares_indices, context.facts))):
        return
    for node in claim.nodes():
        parts = node.args if node.op == "inner" else ()
        if node.op == "pow" and node.args[1] == num(2):
            base = node.args[0].args[0] if node.args[0].op == "norm" else node.args[0]
            parts = base, base
        for total, other in (parts, parts[::-1]) if parts else ():
            if totals := [
                each for each in (total, *total.args) if _is_finite_sum(each) and each.sort == total.sort
            ]:
                scale = (
                    represented(context, total, totals[:1])
                    if total.sort.shape
                    else [context.form(total / totals[0])]
                )
                if scale and not unknowns_in(scale[0]):
                    yield partial(
                        _expanding, node, totals[0], other if scale[0] == ONE else scale[0].expr * other
                    )
                    return


def _is_finite_sum(node: Expr) -> bool:
    return node.op == "integral" and is_finite_range(region(node))


def _compares_indices(formula: Expr) -> bool:
    nodes = (node for node in formula.nodes(under_binders=True) if node.op in ("eq", "ne") and node.loose)
    return any(
        all(side.op in ("bound", "var") and side.sort == NUMBER for side in node.args) for node in nodes
    )


def _keeping(node: Expr, index: Expr, derivation: Derivation) -> Proof:
    """Split the range around the index. Each of the outer parts is 0."""
    k, (lo, hi) = parameter_of(node.args[1], derivation.goal.variables), region(node).args
    split = theorem("split_range", node, index)
    first = theorem("first_term", conclusion_of(split).args[1].args[1])
    for ends in ((lo, index - 1), (index + 1, hi)):
        part = summation(k, *ends, value_at(node.args[1], k))
        derivation.have(throughout(part, k, call("eq", value_at(node.args[1], k), 0))).theorem(
            "linearity", num(0), num(1), part
        )
    derivation.apply(split).apply(first)
    return derivation.apply(Step("rewrite", (node, value_at(node.args[1], index)))).finish()


def _expanding(node: Expr, total: Expr, other: Expr, derivation: Derivation) -> Proof:
    """The node is the product of a sum and some other term."""
    k = parameter_of(total.args[1], derivation.goal.variables)
    expanded = with_body(total, k, pairing(other, value_at(total.args[1], k)))
    derivation.theorem("linearity", num(0), num(1), expanded, -other, total)
    return derivation.apply(Step("rewrite", (node, expanded))).finish()
