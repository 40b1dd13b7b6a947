"""The spectral theorem, as a translation of a formula into eigenvalues and coordinates.

One symmetric matrix is diagonal in an orthonormal basis T(0). A definite A and a symmetric B are diagonal
together: A = P P' and B = P D P'. Then T(1) is P, and T(-1) is the inverse of P'. Either way T(s)' T(-s) = I.
A matrix has the type (a, b) if it is T(a) D T(b)' with D diagonal, and a vector the type s if it is T(s) c.
"""

from __future__ import annotations

from functools import reduce

from ....theory.terms.binders import fresh, over, summation, value_at
from ....theory.terms.rationals import rational_value
from ....theory.terms.sorts import NUMBER, sequence, vector
from ....theory.terms.tree import Expr, call, joined, num
from ..goals import Rejected, require
from .forms import has_value

_Types = frozenset[tuple[int, int]]


class _Basis:
    def __init__(self, formula: Expr, matrices: tuple[Expr, ...]) -> None:
        self.taken = set(
            formula.variables.union(*(each.variables for each in matrices), matrices[0].sort.shape)
        )
        self.i, self.first = fresh("i", self.taken), matrices[0]
        self.size = Expr("dimension", name=self.first.sort.shape[0])
        self.sides = (0,) if len(matrices) == 1 else (-1, 1)
        self.sequences: dict[object, Expr] = {}
        self.diagonals = {self.first: num(1)} | {matrices[-1]: self.unknown("lambda", "eigenvalues")}

    def unknown(self, stem: str, key: object) -> Expr:
        """The term at i of the sequence that stands for something."""
        if key not in self.sequences:
            self.sequences[key] = fresh(stem, self.taken | {self.i.name}, sequence(NUMBER))
            self.taken.add(self.sequences[key].name)
        return value_at(self.sequences[key], self.i)

    def matrix(self, m: Expr) -> tuple[Expr, _Types]:
        """The diagonal, and the types that it goes with. Rejected if it is not known to be diagonal."""
        mixed = frozenset((s, -s) for s in self.sides)
        if m in self.diagonals:
            return self.diagonals[m], frozenset([(self.sides[-1],) * 2])  # pyright: ignore[reportReturnType]
        if m.sort == NUMBER:
            return self.term(m), mixed
        require(m.sort == self.first.sort, "it is of another size")
        if m.op in ("identity", "zero"):
            return num(int(m.op == "identity")), mixed
        require(m.op in ("add", "sub", "neg", "mul", "div", "pow", "transpose"), "it need not be diagonal")
        values, types = zip(*map(self.matrix, m.args), strict=True)
        k = rational_value(m.args[-1]) if m.op == "pow" else None
        if m.op == "transpose":
            return values[0], frozenset((b, a) for a, b in types[0])
        if m.op == "pow":
            require(
                k is None or k.denominator == 1 or self.sides == (0,), "a root needs an orthonormal basis"
            )
            found = frozenset((-b, -a) for a, b in types[0]) if k == -1 else types[0] & mixed
        else:
            found = reduce(_composed if m.op in ("mul", "div") else frozenset.intersection, types)
        return Expr(m.op, *values), found

    def vector(self, v: Expr, side: int) -> Expr:
        """The coordinate at i."""
        if v.op in ("add", "sub", "neg"):
            return Expr(v.op, *(self.vector(arg, side) for arg in v.args))
        if v.op == "div":
            return self.vector(v.args[0], side) / self.term(v.args[1])
        if v.op == "mul":
            first, *rest = sorted(v.args, key=lambda arg: arg.sort.name == "vector")
            if first.sort == NUMBER or self._involves(first):
                diagonal, types = self.matrix(first)
                require(rights := [b for a, b in types if a == side], "the types do not fit")
                return diagonal * self.vector(joined("mul", rest), -rights[0])
        require(not self._involves(v), "it is no function of the matrices")
        return num(0) if v.op == "zero" else self.unknown(v.name or "c", (v, side))

    def _involves(self, term: Expr) -> bool:
        return any(node in self.diagonals for node in term.nodes())

    def term(self, node: Expr) -> Expr:
        """An equal number or formula, with as much as can be in coordinates."""
        if node.args and node.args[0].sort in (self.first.sort, vector(self.size.name)):
            for side in self.sides:
                try:
                    return self._translated(node, side)
                except Rejected:
                    continue
        is_plain = node.op not in ("defined", "finite") and all(
            arg.sort.name in ("number", "truth") for arg in node.args
        )
        return node.with_args([*map(self.term, node.args)]) if is_plain else node

    def _translated(self, node: Expr, side: int) -> Expr:
        op, i, indices = node.op, self.i, call("range", 1, self.size)
        if node.args[0].sort.name == "vector":
            require(op in ("inner", "eq") or (op == "norm" and not side), "it has no such form")
            u, v = self.vector(node.args[0], side), self.vector(node.args[-1], side if op == "eq" else -side)
            if op == "eq":
                return over("forall", i, indices, call("eq", u, v))
            return (
                summation(i, 1, self.size, u * v)
                if op == "inner"
                else call("sqrt", summation(i, 1, self.size, u**2))
            )
        m, types = self.matrix(node.args[0] - node.args[1] if op == "eq" else node.args[0])
        if op == "eq" and types:
            return over("forall", i, indices, call("eq", m, 0))
        if op in ("semidefinite", "definite") and (side, side) in types:
            return over("forall", i, indices, call("gt" if op == "definite" else "ge", m, 0))
        if op == "trace" and (side, -side) in types:
            return summation(i, 1, self.size, m)
        if op == "det" and types and not (side and node.args[0] == self.first):
            product, power = over("product", i, indices, m), sum(min(types)) // 2
            return call("det", self.first) ** power * product if power else product
        require(op in ("eigmin", "eigmax", "norm") and (0, 0) in types, "it has no such form")
        return over("minimum" if op == "eigmin" else "maximum", i, indices, abs(m) if op == "norm" else m)


def _composed(left: _Types, right: _Types) -> _Types:
    return frozenset((a, b) for a, p in left for q, b in right if p == -q)


def spectral_theorem(formula: Expr, *matrices: Expr) -> list[Expr]:
    """What holds of a symmetric matrix, or of a definite and a symmetric one, holds of some diagonals."""
    require(len(set(matrices)) == len(matrices) in (1, 2), "it takes one matrix, or two")
    require(matrices[0].sort == matrices[-1].sort, "the matrices differ in size")
    symmetric = call("eq", call("transpose", matrices[-1]), matrices[-1])
    basis = _Basis(formula, matrices)
    conclusion = basis.term(formula)
    if unknowns := [each for each in basis.sequences.values() if each.name in conclusion.variables]:
        conclusion = call("and", has_value(conclusion), conclusion)  # other sequences may give it none
    for unknown in reversed(unknowns):
        conclusion = over("exists", unknown, None, conclusion)
    return [*(call("definite", each) for each in matrices[:-1]), symmetric, formula, conclusion]
