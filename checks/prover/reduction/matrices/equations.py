"""What equations of matrices say of the inner products and traces that hold their words."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from .....theory.terms.rationals import rational_value
from .....theory.terms.tree import Expr, call, num
from ....kernel.normal_form.context import Context
from ....kernel.normal_form.polynomials import ONE
from ....kernel.normal_form.structure import Linear, Word, as_term
from ..derivation import Candidate, applying
from ..scene import Scene
from ..shapes import structured_nodes
from .words import flipped, has_matrix, of_matrices, seems_positive, term_of, word_of

_MOST_EQUATIONS, _LEVELS = 36, 3


def _laws_of_powers(scene: Scene) -> Iterator[Candidate]:
    """Those that the normal form does not know: of the inverse of a sum, and of roots."""
    powers = [node for node in of_matrices(scene, "pow") if rational_value(node.args[1]) is not None]
    for m in dict.fromkeys(node.args[0] for node in powers):
        exponents = {rational_value(node.args[1]) or 0 for node in powers if node.args[0] == m}
        words = Linear(scene.context).combination(m)
        is_letter = [(len(word), c) for word, c in words.items()] == [(1, ONE)]
        pairs = [(1, -1), (-1, 1)] if min(exponents) <= -1 and not is_letter else []
        roots = sorted(k for k in exponents if k.denominator > 1)
        others = [*roots, *([-1] if min(exponents) < 0 else []), 1]
        pairs += [pair for root in roots for k in others for pair in ((root, k), (k, root))]
        for j, k in dict.fromkeys(pairs):
            yield applying("matrix_powers", m ** num(j), m ** num(k), cost=0.3)


def in_context(scene: Scene) -> Iterator[Candidate]:
    """Each equation, between the letters that stand around one of its words."""
    if not any(term.sort.name == "matrix" for term in scene.terms):
        return
    context, laws = scene.context, list(_laws_of_powers(scene))
    facts = [
        fact for fact in scene.facts("eq") if fact.formula.args[0].sort.shape and has_matrix(fact.formula)
    ]
    equations = [
        (each, Linear(context).combination(call("sub", *each.formula.args))) for each in (*facts, *laws)
    ]
    equations = [(each, words) for each, words in equations if words]
    atoms = (
        [atom.expr for atom in sorted(scene.atoms) if atom.expr.op in ("inner", "trace")] if equations else []
    )
    longest = 2 + max(
        (len(word_of(context, atom.expr) or ()) for seed in scene.seeds for atom in scene.atoms_of(seed)),
        default=3,
    )

    def found_at(atom: Expr, level: int) -> Iterator[Candidate]:
        if (
            (word := word_of(context, atom)) is None
            or len(word) > longest
            or not scene.is_new("context", atom, len(equations))
        ):
            return
        for equation, words in equations:
            is_inserted = not level and scene.round == 1 and equation in laws and () in words
            for left, right in _places(context, atom.op, word, [w for w in words if w or is_inserted]):
                if (paired := _paired(context, equation, atom.op, left, right)) is not None:
                    yield paired

    count = 0
    for level in range(_LEVELS):
        found = [
            *itertools.islice(
                (each for atom in atoms for each in found_at(atom, level)), _MOST_EQUATIONS - count
            )
        ]
        count += len(found)
        yield from found
        atoms = [*dict.fromkeys(atom.expr for each in found for atom in scene.atoms_of(each.formula))]


def _places(context: Context, op: str, word: Word, parts: list[Word]) -> Iterator[tuple[Word, Word]]:
    """What stands before and after each part. The empty word is only found next to a vector."""
    turns = [word, flipped(context, word)]
    turns = [each[i:] + each[:i] for each in turns for i in range(len(word))] if op == "trace" else turns
    for each, part in itertools.product(dict.fromkeys(turns), parts):
        starts = [0] if op == "trace" else range(1, len(each)) if part else [len(each) - 1]
        yield from ((each[:i], each[i + len(part) :]) for i in starts if each[i : i + len(part)] == part)


def _paired(context: Context, equation: Candidate, op: str, left: Word, right: Word) -> Candidate | None:
    sides, sort = equation.formula.args, equation.formula.args[0].sort
    try:
        if op == "trace":
            multiplier = call("transpose", rest := term_of(right, sort))
            claim = call("eq", *(call("trace", side * rest) for side in sides))
        else:
            u = term_of(flipped(context, left))
            multiplier = call("outer", u, term_of(right)) if right else u
            claim = call(
                "eq", *(call("inner", u, side * term_of(right) if right else side) for side in sides)
            )
        return equation.then("combination", claim, multiplier, equation.formula, cost=0.3)
    except ArithmeticError:  # the sizes do not fit
        return None


def rank_one(context: Context, m: Expr) -> Candidate | None:
    """The determinant and the inverse of a matrix, if it is uv' plus one that is known to be invertible."""
    words = Linear(context).combination(m)
    for word, c in sorted(words.items(), reverse=True):
        cut = next((i + 1 for i, (atom, _) in enumerate(word) if atom.expr.sort.name == "vector"), 0)
        rest = as_term({w: d for w, d in words.items() if w != word}, m.sort)
        if cut and (
            seems_positive(context, rest, "definite") or context.truth(call("ne", call("det", rest), 0))
        ):
            u, v = term_of(word[:cut]), term_of(flipped(context, word[cut:]))
            return applying("sherman_morrison", rest, u if c == ONE else c.expr * u, v, cost=0.5)
    return None


def determinants(scene: Scene) -> Iterator[Candidate]:
    for node in scene.nodes("det"):
        if not scene.is_new("determinant", node):
            continue
        if node.args[0].op in ("mul", "div", "neg", "pow", "transpose", "identity"):
            yield applying("determinant", node, cost=0.4)
        elif found := rank_one(scene.context, node.args[0]):
            yield found.giving(found.formula.args[0])


def averages(scene: Scene) -> Iterator[Candidate]:
    """An inner product or a trace that holds an average next to a matrix, as an average of numbers."""
    for atom in [atom.expr for atom in sorted(scene.atoms) if atom.expr.op in ("inner", "trace")]:
        if has_matrix(atom) and scene.is_new("linear map", atom):
            letters = [letter.expr for letter, _ in word_of(scene.context, atom) or ()]
            yield from [
                applying("linear_map", atom, each, cost=0.4) for each in letters if each.op == "integral"
            ][:1]


def second_moments(scene: Scene) -> Iterator[Candidate]:
    """The average of x'Ax is the trace of A times the average of xx', if that is in the scene or a fact."""
    formulas = [*scene.seeds, *(each.formula for each in scene.others)]
    nodes = (node for formula in formulas for node in structured_nodes(formula) if node.op == "integral")
    for total in dict.fromkeys(node for node in nodes if node.sort.name == "matrix"):
        for average in (each for each in scene.averages() if each.measure == total.args[0]):
            for atom in sorted(average.scene.atoms):
                word = word_of(average.scene.context, atom.expr) if atom.expr.op == "inner" else None
                middle = term_of(word[1:-1], total.sort) if word else None
                if middle and middle.sort == total.sort and average.x.name not in middle.variables:
                    yield applying("linear_map", call("trace", middle * total), total, cost=0.4)
