"""What semidefinite matrices say of quadratic forms and traces, and which matrices are semidefinite."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress

from .....theory.terms.rationals import rational_value
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import Expr, call, joined, num
from ....kernel.normal_form.polynomials import GIVES_UP
from ....kernel.theorems.matrices import POSITIVE
from ..derivation import Candidate, applying
from ..scene import Scene
from ..shapes import distinct, key_of
from .words import (
    factors_of,
    flipped,
    has_matrix,
    identity_like,
    of_matrices,
    positivity_of,
    seems_positive,
    term_of,
    word_of,
)

_MOST_VECTORS, _MOST_MATRICES = 10, 12


def positive_matrices(scene: Scene) -> Iterator[Candidate]:
    """Powers, sums, and what lies between a matrix and its extreme eigenvalues, its norm or its trace."""
    context = scene.context
    for node in [node for node in scene.terms if node.args and node.args[0].sort.name == "matrix"]:
        m = node.args[0]
        if node.op not in ("eigmin", "eigmax", "norm", "pow", "det", "trace") or not scene.is_new(
            "matrix", node
        ):
            continue
        if node.op in ("eigmin", "eigmax", "norm"):
            yield applying("singular_values" if node.op == "norm" else "rayleigh", node, cost=0.5)
        if m.op == "outer" or (op := positivity_of(context, m)) is None:
            continue
        if node.op == "pow" and (k := rational_value(node.args[1])) and (k > 0 or op == "definite"):
            yield applying("positive_power", call(op, m), node.args[1], cost=0.5)
        elif node.op != "norm":
            signs = applying("positive_spectrum", call(op, m))
            yield from (signs.giving(part, 0) for part in signs.formula.args if part.args[0].op == node.op)
        if node.op == "trace" and (len(factors_of(m)) == 1 or _is_frobenius(node)):
            yield applying("trace_bounds", call(op, m))
        if node.op == "det" and (scene.nodes("trace") or any(part.op == "integral" for part in m.nodes())):
            yield applying("determinant_against_trace", call(op, m))


def _atoms(scene: Scene, op: str) -> list[Expr]:
    return [atom.expr for atom in sorted(scene.atoms) if atom.expr.op == op]


def _bears(scene: Scene, found: Candidate) -> bool:
    """Whether it speaks of products that are in the scene, and of few others."""
    atoms = {atom for atom in scene.atoms_of(found.formula) if atom.expr.op in ("inner", "trace")}
    return len(atoms - scene.atoms) <= min(len(atoms & scene.atoms), 2) and bool(atoms)


def _with(fact: Candidate, name: str, *terms: Expr, cost: float = 0.3) -> Candidate:
    return fact.then(name, fact.formula, *terms, cost=cost)


def quadratic_forms(scene: Scene) -> Iterator[Candidate]:
    """At the vectors that are written, and at the ends of the words in inner products."""
    if not (facts := scene.facts(*POSITIVE)[:_MOST_MATRICES]):
        return
    context = scene.context
    written = [
        arg
        for node in scene.terms
        if node.op in ("inner", "norm") and scene.terms[node] < 2
        for arg in node.args
    ]
    words = [word for atom in _atoms(scene, "inner") if (word := word_of(context, atom))]
    ends = [
        term_of(each[-n:])
        for n in (1, 2, 3)
        for w in words
        for each in (w, flipped(context, w))
        if 2 * n <= len(w)
    ]
    tails = [factors_of(v)[-1] for v in written]
    vectors = distinct(context, (v for v in (*tails, *ends, *written) if v.sort.name == "vector"))
    for fact, v in itertools.product(facts, vectors[:_MOST_VECTORS]):
        if v.sort.shape == fact.formula.args[0].sort.shape[:1]:
            scene.state.spend(0.05)
            if _bears(scene, found := _with(fact, "quadratic_form", v)):
                yield found


def weighted_norms(scene: Scene) -> Iterator[Candidate]:
    """Cauchy-Schwarz for two forms of one matrix, or of a matrix and its inverse."""
    context, forms = scene.context, []
    for node in (node for node in scene.nodes("inner") if scene.terms[node] < 2):
        *factors, v = factors_of(node.args[1])
        if factors and v == node.args[0] and (m := joined("mul", factors)).sort.name == "matrix":
            forms.append((m, v))
    for (m, u), (n, v) in itertools.permutations(forms[:6], 2):
        if (
            u.sort != v.sort
            or not scene.is_new("weighted", m, u, n, v)
            or not scene.is_new("weighted", n, v, m, u, 0)
        ):
            continue
        if (
            n.op == "pow"
            and rational_value(n.args[1]) == -1
            and key_of(context, n.args[0]) == key_of(context, m)
        ):
            yield applying("weighted_cauchy_schwarz", call("definite", m), u, n * v, cost=1.2)
        elif m == n and repr(u) < repr(v) and seems_positive(context, m, "semidefinite"):
            op = "definite" if context.truth(call("definite", m)) else "semidefinite"
            yield applying("weighted_cauchy_schwarz", call(op, m), u, v, cost=1.2)


def squares(scene: Scene) -> Iterator[Candidate]:
    """An inner product whose word is its own transpose is a squared norm."""
    for word in (word_of(scene.context, atom) for atom in _atoms(scene, "inner") if has_matrix(atom)):
        if word and not len(word) % 2 and flipped(scene.context, word) == word:
            yield applying("gram", term_of(word[len(word) // 2 :]), cost=0.5)


def stretches(scene: Scene) -> Iterator[Candidate]:
    """The norm of a product or a power, where the norms of its matrices are in the scene."""
    for node in of_matrices(scene, "pow") if of_matrices(scene, "norm") else ():
        if scene.context.truth(call("ge", node.args[1], 0)):
            yield applying("norm_of_power", node, cost=0.8)
    context, matrices = (
        scene.context,
        [node.args[0] for node in of_matrices(scene, "norm") if scene.terms[node] < 2],
    )
    sizes = {key_of(context, m): m for m in matrices}
    for node in scene.nodes("norm") if sizes else ():
        factors = factors_of(node.args[0])
        for m in matrices if len(factors) == 1 else ():  # as A u - A v is A (u - v)
            others = (x.args[0] for x in scene.nodes("norm") if x.args[0].sort.shape[:1] == m.sort.shape[1:])
            fits = (x for x in others if key_of(context, m * x) == key_of(context, node.args[0]))
            yield from (applying("norm_of_product", m, x, cost=0.8) for x in fits)
        for cut in range(1, len(factors)):
            m, rest = joined("mul", factors[:cut]), joined("mul", factors[cut:])
            if m.sort == NUMBER or key_of(context, m) in sizes:
                yield applying("norm_of_product", m, rest, cost=0.8)
    products = (each for size in (2, 3) for each in itertools.permutations(matrices[:4], size))
    for parts in (each for each in products if scene.is_new("factors", *each)):
        with suppress(*GIVES_UP):
            for sign in (num(1), num(-1)):
                if key_of(context, call("mul", sign, *parts)) in sizes:
                    yield applying("norm_of_product", sign, *parts, cost=0.8)


def traces(scene: Scene) -> Iterator[Candidate]:
    """That of a product of two semidefinite matrices, and Cauchy-Schwarz for Frobenius norms."""
    context = scene.context
    words = [word for atom in _atoms(scene, "trace") if (word := word_of(context, atom))]
    if not words:
        return
    roots = [term_of((letter,)) for word in words for letter in word]
    products = (factors_of(node.args[0]) for node in scene.nodes("trace") if scene.terms[node] < 2)
    written = [[m for m in each if m.sort != NUMBER] for each in products]
    normed = [
        node.args[0].args[1] for node in scene.nodes("trace") if _is_frobenius(node) and scene.terms[node] < 2
    ]
    roots = distinct(context, [*normed, *roots, *(call("transpose", m) for m in roots)])[:8]
    squares = [
        applying("by_quadratic_forms", call("semidefinite", call("transpose", m) * m), cost=0.3)
        for m in roots
    ]
    facts = scene.facts(*POSITIVE)[:_MOST_MATRICES]
    for fact in (*facts, *squares):
        signs = _with(fact, "positive_spectrum")
        if _bears(scene, found := signs.giving(signs.formula.args[1])):
            yield found
    for first, second in (
        *itertools.combinations_with_replacement(facts, 2),
        *itertools.product(facts, squares),
    ):
        if first.formula.args[0].sort == second.formula.args[0].sort:
            scene.state.spend(0.05)
            both = Candidate(first.formula, first.steps + second.steps, first.cost + second.cost)
            if _bears(scene, found := both.then("trace_of_product", first.formula, second.formula)):
                yield found
    pairs = [(call("transpose", each[0]), joined("mul", each[1:])) for each in written if len(each) > 1]
    pairs += [(identity_like(each[0]), each[0]) for each in written if len(each) == 1]
    for a, b in (
        *itertools.combinations(normed[:4], 2),
        *(pair for pair in pairs if pair[0].sort == pair[1].sort),
    ):
        if a.sort == b.sort and key_of(context, a) != key_of(context, b) and scene.is_new("Frobenius", a, b):
            found = applying("frobenius_cauchy_schwarz", a, b, cost=2)
            yield from [found] * scene.atoms.issuperset(scene.atoms_of(found.formula))


def _is_frobenius(trace: Expr) -> bool:
    m = trace.args[0]
    return (
        m.op == "mul" and len(m.args) == 2 and m.args[0].op == "transpose" and m.args[0].args[0] == m.args[1]
    )
