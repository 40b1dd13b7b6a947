"""Squares, Cauchy-Schwarz and the triangle inequality."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from .....theory.terms.tree import Expr, call, joined
from ....kernel.normal_form.polynomials import ZERO
from ....kernel.normal_form.structure import Linear
from ..derivation import Candidate, applying
from ..elimination import represented
from ..scene import Scene
from ..shapes import distinct, has_roots, has_structure, key_of, margin, unknowns_in

_MOST_VECTORS = 8


def _normed(scene: Scene) -> list[Expr]:
    return [node.args[0] for node in scene.nodes("norm") if node.args[0].sort.name == "vector"]


def squares(scene: Scene) -> Iterator[Candidate]:
    """Those of the vectors whose norms appear, and later of the sums and differences of the claim's."""
    for u in _normed(scene):
        if scene.terms.get(call("norm", u), 0) < 3 and scene.is_new("square", u):
            yield applying("gram", u, cost=0.5)
    if scene.round == 2 and scene.outer is None:
        stated = [u for u in _normed(scene) if not scene.terms.get(call("norm", u), 1)][:4]
        pairs = [(u, v) for u, v in itertools.combinations(stated, 2) if u.sort == v.sort]
        yield from (applying("gram", w, cost=2.6) for u, v in pairs for w in (u - v, u + v))


def squared_facts(scene: Scene) -> Iterator[Candidate]:
    """A comparison of norms, between their squares."""
    for each in list(scene.comparisons):
        op, sides = each.formula.op, each.formula.args
        if (
            each.cost < 2
            and op != "ne"
            and has_roots(margin(scene.context, each.formula))
            and scene.is_new("squared", each)
        ):
            smaller = sides[:1] if op in ("le", "lt") else sides[1:] if op != "eq" else ()
            if all(scene.context.truth(call("ge", side, 0)) for side in smaller) and all(
                side.op not in ("pow", "abs") for side in sides
            ):
                yield each.then(
                    "combination",
                    call(op, sides[0] ** 2, sides[1] ** 2),
                    sides[0] + sides[1],
                    each.formula,
                    cost=0.6,
                )


def equations(scene: Scene) -> Iterator[Candidate]:
    """The inner product of an equation of vectors with each vector that its sides meet in one."""
    for fact in scene.facts("eq"):
        left, right = fact.formula.args
        if left.sort.name != "vector":
            continue
        letters = {word[-1][0].expr for word in Linear(scene.context).combination(left - right)}
        pairs = [atom.expr.args for atom in sorted(scene.atoms) if atom.expr.op == "inner"]
        partners = [u for pair in pairs for u, v in (pair, pair[::-1]) if v in letters]
        for u in list(dict.fromkeys(partners))[:8]:
            if scene.is_new("paired", fact.formula, u):
                paired = call("eq", call("inner", u, left), call("inner", u, right))
                yield fact.then("combination", paired, u, fact.formula, cost=0.4)


def _unsquared(scene: Scene) -> list[Expr]:
    """The vectors whose norms appear other than as squares."""
    context = scene.context
    formulas = [*scene.seeds, *(each.formula for each in scene.comparisons if each.cost < 2.2)]
    roots = set()
    for formula in formulas:
        for node in formula.nodes():
            if node.op != "pow" or node.args[1].op != "num" or node.args[1].number % 2:
                roots.update(arg for arg in node.args if arg.op == "norm")
        roots.add(formula)
    return distinct(context, (node.args[0] for node in scene.terms if node.op == "norm" and node in roots))[
        :_MOST_VECTORS
    ]


def products(scene: Scene) -> Iterator[Candidate]:
    """Cauchy-Schwarz, for an inner product as it is written, and for vectors whose norms appear."""
    lengths = [u for u in _unsquared(scene) if u.sort.name == "vector"]
    if not lengths:
        return
    pairs = [
        node.args for node in scene.nodes("inner") if scene.terms[node] < 3 and node.args[1].op != "basis"
    ]
    for u, v in itertools.combinations(lengths, 2):
        is_summed = "integral" in (u.op, v.op) and any(
            node.op == "inner" for average in scene.averages() for node in average.scene.terms
        )
        if u.sort == v.sort and (is_summed or scene.atoms.issuperset(scene.atoms_of(call("inner", u, v)))):
            pairs.append((u, v))
    limits = {
        key_of(scene.context, each.formula.args[0]): each
        for each in scene.comparisons
        if each.formula.op == "le"
        and each.formula.args[0].op == "norm"
        and not has_structure(each.formula.args[1])
        and each.cost < 1
    }
    for u, v in pairs[:12]:
        if u != v and scene.is_new("product", u, v):
            whole = applying("cauchy_schwarz", u, v, cost=2.2)
            yield from (whole.giving(part) for part in whole.formula.args[:2])
            keys = [key_of(scene.context, call("norm", w)) for w in (u, v)]
            if len(bounds := [limits[key] for key in keys if key in limits]) == 2:
                size = bounds[0].formula.args[1] * bounds[1].formula.args[1]
                known = Candidate(whole.formula, (*bounds[0].steps, *bounds[1].steps, *whole.steps), 0.8)
                yield from (
                    known.giving(call(op, call("inner", u, v), end))
                    for op, end in (("le", size), ("ge", -size))
                )


def triangles(scene: Scene) -> Iterator[Candidate]:
    """The norm of a combination of two or three other vectors whose norms appear."""
    context, vectors = scene.context, _unsquared(scene)
    for w in vectors:
        rest = [u for u in vectors if u != w and u.sort == w.sort]
        choices = itertools.chain(*(itertools.combinations(rest, size) for size in (2, 3, 4)))
        for parts in itertools.islice(choices, 40):
            if not scene.is_new("triangle", w, *parts):
                continue
            weights = represented(context, w, list(parts))
            if weights is None or ZERO in weights or any(unknowns_in(c) for c in weights):
                continue
            terms = [c.expr * u for c, u in zip(weights, parts, strict=True)]
            found = Candidate(call("ge", 0, 0), cost=2)
            for count in range(1, len(terms)):
                found = found.then("triangle", joined("add", terms[:count]), terms[count])
            sizes = [abs(c.expr) * call("norm", u) for c, u in zip(weights, parts, strict=True)]
            yield found.giving(call("le", call("norm", w), joined("add", sizes)))
