"""Comparing the parts of two sides that are alike, and taking cases."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from functools import partial

from .....theory.terms.binders import EXTREMA
from .....theory.terms.logic import INEQUALITIES, at_least_zero
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import Expr, call
from ....kernel.goals import Step
from ....kernel.normal_form.polynomials import Poly, canonical
from ...solving import atoms_in, roots
from ..columns import rows_of
from ..derivation import Attempt, Derivation, Proof
from ..scene import Scene
from ..shapes import (
    as_poly,
    as_variables,
    has_structure,
    is_unknown,
    margin,
    structured_nodes,
    unknowns_in,
    written,
)
from ..sources.extrema import points_for


def differences(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """Where the sides are alike but for one part, compare those parts."""
    if claim.op not in (*INEQUALITIES, "eq") or claim.args[0].sort != NUMBER:
        return
    target = margin(scene.context, claim)
    holders = [
        atom
        for atom in atoms_in(target)
        if atom.args and is_unknown(atom) and atom.op in ("base", "exp", "log", "abs")
    ]
    bare = [
        Poly.power(atom) for atom in unknowns_in(target) if atom.expr.op in ("integral", "product", *EXTREMA)
    ]
    pairs = [(a.args[0], b.args[0]) for a, b in itertools.permutations(holders, 2) if a.op == b.op]
    if any(len(row) > 1 or e != 1 or atom.args for row in rows_of(target) for atom, e in row):
        pairs += [(a, b) for a, b in itertools.permutations(bare[:3], 2) if a.expr.op == b.expr.op]
    sources = {
        scene.context.form(node).expr: node
        for node in structured_nodes(claim)
        if node.op in ("integral", "product", *EXTREMA)
    }
    for small, large in pairs[:8]:
        formula = call("eq" if claim.op == "eq" else "le", written(small), written(large)).replace(
            sources, under_binders=False
        )
        if (
            scene.context.truth(formula) is None
            and margin(scene.context, formula).primitive[1] != target.primitive[1]
        ):
            yield lambda derivation, formula=formula: derivation.have(formula).finish(0)


def denominators(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """Multiply through by a positive sum or expectation that divides a side."""
    if claim.op not in INEQUALITIES:
        return
    context, target = scene.context, margin(scene.context, claim)
    for node in (node for node in structured_nodes(claim) if node.op == "integral" and node.sort == NUMBER):
        size = context.form(node)
        divides = any((size.atom, -1) in monomial for monomial in target.terms)
        if divides and scene.signed.truth(call("ge", node, 0)):
            yield partial(
                _isolating, at_least_zero(scene.as_written(canonical(target * size)), claim.op[1] == "t")
            )


def isolated(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """Solve the claim for an integral or a product that stands inside a function."""
    if claim.op not in INEQUALITIES:
        return
    context, target = scene.context, margin(scene.context, claim)
    for node in (
        node for node in structured_nodes(claim) if node.op in ("integral", "product") and node.sort == NUMBER
    ):
        atoms = context.form(node).atoms
        if all(
            len(row) < 2 and (row == ((atoms[0], 1),) or atoms[0] not in atoms_in(as_poly(row)))
            for row in rows_of(target)
        ):
            continue
        poly, (name,) = as_variables(context, scene.taken, target, atoms)
        for root, sense in itertools.islice(roots(scene.signed, poly, name.name), 1):
            if sense and _is_linear(root):
                formula = call(("g" if sense > 0 else "l") + claim.op[1], node, scene.as_written(root))
                yield partial(_isolating, formula)


def _is_linear(poly: Poly) -> bool:
    """Whether each of its terms has at most one integral, and that as a plain factor."""
    for monomial in poly.terms:
        held = [
            (a, e) for a, e in monomial if any(node.op in ("integral", "product") for node in a.expr.nodes())
        ]
        if held and (len(held) > 1 or held[0][1] != 1 or held[0][0].expr.op != "integral"):
            return False
    return True


def _isolating(formula: Expr, derivation: Derivation) -> Proof:
    return derivation.have_restated(formula).finish(0)


def factors(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """Compare two products factor by factor, or write a product as the exponential of a sum."""
    products = [node for node in structured_nodes(claim) if node.op == "product"]
    for small, large in itertools.permutations(products, 2):
        if small.args[0] == large.args[0]:
            both = [(small, large), (large, small)][: 1 + (claim.op == "eq")]
            yield lambda derivation, both=both: [
                derivation.theorem("smaller_factors", *pair) for pair in both
            ][-1].finish(0)
    if products and any(node.op in ("exp", "log", "pow") for node in claim.nodes(under_binders=True)):
        yield partial(_as_sums, products)


def _as_sums(products: list[Expr], derivation: Derivation) -> Proof:
    for node in products:
        derivation.rewrite("product_as_sum", node)
    return derivation.finish()


def alternatives(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """Cases on a fact that is an "or"; either side of an inequation; a point for a claim of existence."""
    for fact in scene.context.facts:
        if (
            fact.op == "or"
            and has_structure(fact)
            and sum(scene.context.truth(x) is not False for x in fact.args) > 1
        ):
            yield lambda derivation, fact=fact: derivation.branch(Step("either", (fact,)))
            break
    if claim.op == "ne" and claim.args[0].sort == NUMBER:
        for op in ("gt", "lt"):
            yield lambda derivation, op=op: derivation.have(Expr(op, *claim.args)).finish(0)
    if claim.op == "exists":
        for point in points_for(scene, claim, claim.args[0]):
            yield lambda derivation, point=point: derivation.theorem("example", claim, point).finish(0)
