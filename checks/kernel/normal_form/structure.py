"""Normal forms beyond scalars, under the contract of laws.py.

A vector or a matrix is a combination of words: products, which do not commute, of letters and their
transposes. That makes inner products bilinear and traces cyclic. Any other term, such as a function's value
or a sum, is an atom whose parts are in normal form. Those owe nothing to the facts, so the same term is
always the same atom.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache, reduce
from typing import Any

from ....theory.terms.binders import BINDERS, bind, fresh, is_infinite, value_at
from ....theory.terms.logic import INEQUALITIES, at_least_zero, gap, lift_piecewise, oriented
from ....theory.terms.rationals import rational_value
from ....theory.terms.sorts import NUMBER, Sort
from ....theory.terms.tree import COMPARISONS, Expr, call, joined
from ..budget import Budget, tally
from .polynomials import HALF, MAX_TERMS, ONE, ZERO, Atom, FormTooLarge, Poly, canonical, total
from .ranges import NOT_NEGATIVE, Range

Letter = tuple[Atom, bool]
"""A vector or a matrix that is not taken apart, and whether it is transposed."""
Word = tuple[Letter, ...]
Combination = dict[Word, Poly]
_HIGHEST_POWER = 8


class Linear:
    """Linear algebra over the scalar normal form of a context."""

    def __init__(self, context: Any) -> None:
        self.context = context

    def number(self, term: Expr) -> Poly:
        """The normal form of a number whose operation is not a scalar one."""
        if term.op == "inner":
            return self._inner(*map(self.combination, term.args))
        if term.op == "norm" and term.args[0].sort.name == "vector":
            u = self.combination(term.args[0])
            return self.context.power(self._inner(u, u), HALF)
        if term.op == "trace":
            size = Poly.power(Atom.leaf(Expr("dimension", name=term.args[0].sort.shape[0])))
            return total(
                c * (self._trace(w) if w else size) for w, c in self.combination(term.args[0]).items()
            )
        if term.op == "norm" and not self.combination(term.args[0]):
            return ZERO
        return Poly.power(Atom.leaf(self.atom(term)))

    def atom(self, term: Expr) -> Expr:
        """The term with its parts in normal form."""
        return _with_normal_parts(type(self.context), term)

    def symmetric_by(self, facts: Iterable[Expr]) -> set[Expr]:
        """The matrices that some facts say are symmetric."""
        return {
            self.atom(matrix)
            for fact in facts
            if fact.op in ("definite", "semidefinite", "eq")
            and (matrix := fact.args[-1]).sort.name == "matrix"
            if fact.op != "eq" or fact.args[0] == call("transpose", matrix)
        }

    def combination(self, term: Expr) -> Combination:
        """The normal form of a vector or a matrix."""
        op, args, k = term.op, term.args, rational_value(term.args[-1]) if term.op == "pow" else None
        if op in ("add", "sub", "neg"):
            signs = {"add": [1] * len(args), "sub": [1, -1], "neg": [-1]}[op]
            parts = zip(map(self.combination, args), signs, strict=True)
            return _collected((word, c * sign) for part, sign in parts for word, c in part.items())
        if op in ("mul", "div", "outer"):
            factors = [self._factor(arg) for arg in (args if op != "div" else (args[0], 1 / args[1]))]
            return (
                reduce(self._times, factors)
                if op != "outer"
                else self._times(factors[0], self.transposed(factors[1]))
            )
        if op == "transpose":
            return self.transposed(self.combination(args[0]))
        if op in ("zero", "identity"):
            return {(): ONE} if op == "identity" else {}
        if k is not None and k.denominator == 1 and k != -1 and abs(k) <= _HIGHEST_POWER:
            return reduce(
                self._times, [self.combination(args[0] if k >= 0 else args[0] ** -1)] * abs(int(k)), {(): ONE}
            )
        return {((Atom.leaf(self.atom(term)), False),): ONE}

    def _factor(self, term: Expr) -> Combination:
        return {(): self.context.form(term)} if term.sort == NUMBER else self.combination(term)

    def transposed(self, combination: Combination) -> Combination:
        return _collected((self._flipped(word), c) for word, c in combination.items())

    def _flipped(self, word: Word) -> Word:
        return tuple(
            (atom, not turned and not self._is_symmetric(atom.expr)) for atom, turned in reversed(word)
        )

    def _is_symmetric(self, letter: Expr) -> bool:
        if letter.op == "pow":
            return (base := self.combination(letter.args[0])) == self.transposed(base)
        return letter in self.context.symmetric

    def _times(self, left: Combination, right: Combination) -> Combination:
        if len(left) * len(right) > MAX_TERMS:
            raise FormTooLarge
        tally(0.03 * len(left) * len(right))
        return _collected(self._joined(v, w, c * d) for v, c in left.items() for w, d in right.items())

    def _joined(self, left: Word, right: Word, c: Poly) -> tuple[Word, Poly]:
        """A product of words, without inverses that cancel, and with a row times a column as a number."""
        while (
            left and right and left[-1][1] == right[0][1] and _are_inverse(left[-1][0].expr, right[0][0].expr)
        ):
            left, right = left[:-1], right[1:]
        row = max((i for i, letter in enumerate(left) if _is_vector(letter)), default=None)
        column = min((i for i, letter in enumerate(right) if _is_vector(letter)), default=None)
        if row is None or column is None or not left[row][1] or right[column][1]:
            return left + right, c
        closed = left[row:] + right[: column + 1]
        return self._joined(left[:row], right[column + 1 :], c * _scalar(min(closed, self._flipped(closed))))

    def _inner(self, u: Combination, v: Combination) -> Poly:
        return self._times(self.transposed(u), v).get((), ZERO)

    def _trace(self, word: Word) -> Poly:
        if (
            row := next((i for i, letter in enumerate(word) if _is_vector(letter) and letter[1]), None)
        ) is not None:
            return self._joined(word[row:], word[:row], ONE)[1]
        if len(word) > 1 and word[0][1] == word[-1][1] and _are_inverse(word[0][0].expr, word[-1][0].expr):
            size = Expr("dimension", name=word[0][0].expr.sort.shape[0])
            return self._trace(word[1:-1]) if len(word) > 2 else Poly.power(Atom.leaf(size))
        turns = [each[i:] + each[:i] for each in (word, self._flipped(word)) for i in range(len(word))]
        return Poly.power(Atom.leaf(call("trace", _as_term(min(turns)))))


def range_of_leaf(term: Expr) -> Range:
    """What its operation alone says of a variable, or of a term that is not scalar."""
    if term.op == "dimension":
        return NOT_NEGATIVE.plus(Range.point(1))
    return NOT_NEGATIVE if term.op == "norm" or (term.op == "inner" and len(set(term.args)) == 1) else Range()


def _collected(terms: Iterable[tuple[Word, Poly]]) -> Combination:
    result: Combination = {}
    for word, c in terms:
        result[word] = result[word] + c if word in result else c
    return {word: c for word, c in result.items() if c != ZERO}


def _is_vector(letter: Letter) -> bool:
    return letter[0].expr.sort.name == "vector"


def _are_inverse(a: Expr, b: Expr) -> bool:
    return any(
        x.op == "pow" and x.args[0] == y and rational_value(x.args[1]) == -1 for x, y in ((a, b), (b, a))
    )


def _scalar(word: Word) -> Poly:
    """A row, some matrices and a column."""
    u, v = word[0][0].expr, _as_term(word[1:])
    if (
        u.op == v.op == "basis"
        and (apart := rational_value(u.args[0] - v.args[0]) if u != v else 0) is not None
    ):
        return ZERO if apart else ONE
    return Poly.power(Atom.leaf(call("inner", u, v)))


def _as_term(word: Word) -> Expr:
    factors: list[Expr] = []
    for atom, turned in word:
        if turned and atom.expr.sort.name == "vector":
            factors[-1] = call("outer", factors[-1], atom.expr)
        else:
            factors.append(call("transpose", atom.expr) if turned else atom.expr)
    return joined("mul", factors)


def as_term(combination: Combination, sort: Sort) -> Expr:
    """A vector or a matrix from its normal form."""
    words = (
        (_as_term(w) if w else Expr("identity", sort=sort), canonical(c))
        for w, c in sorted(combination.items())
    )
    return joined("add", [word if c == ONE else c.expr * word for word, c in words], Expr("zero", sort=sort))


@lru_cache(maxsize=1 << 14)
def _with_normal_parts(empty_context: type, term: Expr) -> Expr:
    context = empty_context()
    context.keeps_cases = True

    def normal(part: Expr) -> Expr:
        if part.op == "lambda":
            x = fresh("#", part.variables, part.args[0].sort)
            return Expr("lambda", part.args[0], bind(x, normal(value_at(part, x))).args[1])
        if part.op == "not" and part.args[0].op in COMPARISONS:
            return normal(opposite) if (opposite := lift_piecewise(part)).op in COMPARISONS else part
        if part.op in INEQUALITIES:
            margin, strict = oriented(part)
            return at_least_zero(normal(margin), strict)
        if part.op in COMPARISONS:
            return call(part.op, normal(gap(part)), 0)
        if part.sort == NUMBER and not is_infinite(part):
            return canonical(context.form(part)).expr
        if part.sort.shape:
            return as_term(Linear(context).combination(part), part.sort)
        return with_parts(part)

    def with_parts(part: Expr) -> Expr:
        """A normal form may have a value where the term has none, so what asks about that keeps its term."""
        if part.op == "finite" and part.args[0].op in (*BINDERS, "apply"):
            return call("finite", with_parts(part.args[0]))
        return part if part.op in ("finite", "defined") else part.with_args([*map(normal, part.args)])

    with Budget().charged():  # no search is charged for it, since this cache is shared
        try:
            return with_parts(term)
        except FormTooLarge:
            return term
