"""Looking at matrices as combinations of words."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from .....theory.terms.logic import NEGATIVE, POSITIVE
from .....theory.terms.rationals import rational_value
from .....theory.terms.sorts import Sort, matrix, vector
from .....theory.terms.tree import Expr, call, num
from ....kernel.normal_form.context import Context
from ....kernel.normal_form.polynomials import ONE
from ....kernel.normal_form.structure import Linear, Word, as_term
from ..scene import Scene


@lru_cache(maxsize=1 << 12)
def has_matrix(term: Expr) -> bool:
    """Outside its binders."""
    return term.sort.name == "matrix" or (term.op != "lambda" and any(map(has_matrix, term.args)))


def of_matrices(scene: Scene, *ops: str) -> list[Expr]:
    """The terms of a scene that apply one of some operations to a matrix."""
    return [node for node in scene.nodes(*ops) if node.args[0].sort.name == "matrix"]


def identity_like(m: Expr) -> Expr:
    return Expr("identity", sort=matrix(m.sort.shape[0], m.sort.shape[0]))


def term_of(word: Word, empty: Sort = vector()) -> Expr:  # noqa: B008
    """The product of some letters, or the identity of a sort."""
    return as_term({word: ONE}, empty)


def flipped(context: Context, word: Word) -> Word:
    return next(iter(Linear(context).transposed({word: ONE})))


def word_of(context: Context, atom: Expr) -> Word | None:
    """The letters of an inner product or a trace that is in normal form."""
    if atom.op not in ("inner", "trace"):
        return None
    parts = [[*Linear(context).combination(arg)] for arg in atom.args]
    if any(len(words) != 1 for words in parts):
        return None
    return parts[0][0] if atom.op == "trace" else flipped(context, parts[0][0]) + parts[1][0]


def halves(context: Context, product: Expr) -> list[tuple[Expr, ...]]:
    """The pairs of vectors of which an atom is the inner product: its matrices may go with either."""
    if not has_matrix(product) or (word := word_of(context, product)) is None:
        return [product.args]
    return [(term_of(flipped(context, word[:i])), term_of(word[i:])) for i in range(1, len(word))]


def is_symmetric(context: Context, m: Expr) -> bool:
    linear = Linear(context)
    return m.sort.shape[0] == m.sort.shape[1] and linear.transposed(words := linear.combination(m)) == words


def factors_of(term: Expr) -> list[Expr]:
    """Those of a product as it is written."""
    return [each for arg in term.args for each in factors_of(arg)] if term.op == "mul" else [term]


def seems_positive(context: Context, m: Expr, op: str) -> bool:
    """Whether a matrix is definite, or semidefinite, by a fact or word by word."""
    if context.truth(call("definite", m)) or context.truth(call(op, m)) or m.op == "identity":
        return True
    if m.op == "pow" and (k := rational_value(m.args[1])) is not None:
        return seems_positive(context, m.args[0], op if k > 0 else "definite")
    if op == "definite":
        return next(definite_parts(context, m), None) is not None
    if m.op == "integral":
        return True
    return all(
        not context.signs(c) & NEGATIVE and _is_square(context, word, m)
        for word, c in Linear(context).combination(m).items()
    )


def positivity_of(context: Context, m: Expr) -> str | None:
    """Whether it seems definite or semidefinite: the stronger of those operations, if either."""
    options = ("definite", "semidefinite") if m.sort == identity_like(m).sort else ()
    return next((op for op in options if seems_positive(context, m, op)), None)


def _is_square(context: Context, word: Word, m: Expr) -> bool:
    """Whether it is B' A B, where A seems semidefinite."""
    if flipped(context, word) != word:
        return False
    middle = word[len(word) // 2][0].expr if len(word) % 2 else None
    return middle is None or (middle != m and seems_positive(context, middle, "semidefinite"))


def definite_parts(context: Context, m: Expr) -> Iterator[tuple[Expr, Expr]]:
    """Each scale and definite matrix by which a matrix seems to exceed a semidefinite one."""
    linear = Linear(context)
    gaps = [
        fact.args[0] for fact in context.facts if fact.op == "semidefinite" and fact.args[0].sort == m.sort
    ]
    for rest in (m, *(m - gap for gap in gaps if gap.args)):
        for word, c in linear.combination(rest).items():
            part = term_of(word, m.sort)
            if len(word) < 2 and context.signs(c) == POSITIVE and (part != m or c != ONE):
                known = not word or context.truth(call("definite", part))
                if (known or (part.op == "pow" and seems_positive(context, part, "definite"))) and all(
                    not context.signs(d) & NEGATIVE and _is_square(context, w, m)
                    for w, d in linear.combination(rest).items()
                ):
                    yield c.expr if c != ONE else num(1), part
