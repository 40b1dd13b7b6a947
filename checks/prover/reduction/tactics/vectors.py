"""Coordinates, and the squares of norms."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from .....theory.terms.binders import is_finite_range, region, value_at
from .....theory.terms.tree import Expr, call, joined, num
from ....kernel.goals import Step
from ....kernel.normal_form.polynomials import ONE
from ....kernel.normal_form.structure import Linear, as_term
from ....kernel.theorems.forms import mass, with_body
from ..derivation import Attempt, Derivation, Proof, conclusion_of, theorem
from ..scene import Scene
from ..shapes import (
    has_roots,
    has_structure,
    is_structured,
    key_of,
    margin,
    outermost,
    structured_nodes,
)


def coordinates(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """Write the inner products as sums over coordinates, where those appear anyway."""
    if any(node.op == "basis" for term in scene.terms for node in term.nodes(under_binders=True)):
        products = [
            node.args * (1 + (node.op == "norm"))
            for node in scene.nodes("inner", "norm")
            if scene.terms[node] < 2
        ]
        steps = [
            theorem("parseval", u, v) for u, v in products if u.sort.name == "vector" and v.op != "basis"
        ]
        if steps and not any(conclusion_of(step) in scene.context.facts for step in steps):
            yield partial(_rewriting, steps)


def _rewriting(steps: list[Step], derivation: Derivation) -> Proof:
    named = {node for node in derivation.goal.claim.nodes(under_binders=True) if node.op == "var"}
    for step in steps:
        derivation.apply(step)
        product, expansion = conclusion_of(step).args
        if product.args[0] == product.args[1]:
            norm = call("norm", product.args[0])
            derivation.apply(Step("rewrite", (norm, call("sqrt", expansion))))
        else:
            derivation.apply(Step("rewrite", (product, expansion)))
    for fact in derivation.context.facts:  # so that all the sums have one range
        if fact.op == "eq" and fact.args[1].op == "dimension" and fact.args[0] in named:
            derivation.apply(Step("rewrite", fact.args))
    return derivation.finish(derivation.depth + 1)


def distribution(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """Write a finite sum of a combination of vectors as that combination of sums."""
    for node in structured_nodes(claim):
        if node.op == "integral" and node.sort.name == "vector" and is_finite_range(region(node)):
            k, parts = scene.new_variable(node.args[1]), []
            for word, c in Linear(scene.context).combination(value_at(node.args[1], k)).items():
                is_fixed = k.name not in c.expr.variables
                term = as_term({word: ONE if is_fixed else c}, node.sort)
                total = with_body(node, k, term) if k.name in term.variables else mass(node)[1] * term
                parts.append(c.expr * total if is_fixed and c != ONE else total)
            if parts and key_of(scene.context, whole := joined("add", parts)) != key_of(scene.context, node):
                yield lambda derivation, terms=(node, whole): derivation.apply(
                    Step("rewrite", terms)
                ).finish()


def lengths(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """Square a comparison of multiples of two norms, before anything else is tried on their roots."""
    if (
        claim.op in ("le", "ge")
        and all([node.op for node in outermost(side, is_structured)] == ["norm"] for side in claim.args)
        and len(margin(scene.context, claim).terms) < 4
    ):
        yield from squaring(scene, claim)


def squaring(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """Compare the squares of two sides that hold roots, such as norms."""
    if claim.op not in ("le", "ge"):
        return
    small, large = claim.args if claim.op == "le" else claim.args[::-1]
    if has_roots(margin(scene.context, claim)) and not (small.op == large.op == "pow"):
        yield partial(_squared, small, large)


def roots_of_squares(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """Bound a norm in the place of its square, so that the triangle inequality applies."""
    if claim.op == "le" and not has_structure(bound := claim.args[1]):
        size = (
            claim.args[0].args[0] if claim.args[0].op == "pow" and claim.args[0].args[1] == num(2) else claim
        )
        if size.op == "norm" and any(node.op in ("integral", "apply") for node in size.nodes()):
            root = call("le", size, scene.context.form(call("sqrt", bound)).expr)
            yield lambda derivation: derivation.have(root).finish(0)


def _squared(small: Expr, large: Expr, derivation: Derivation) -> Proof:
    derivation.have(call("le", small**2, large**2)).have(call("ge", large, 0))
    return derivation.apply(Step("lemma", (large, small), "squaring")).finish(0)
