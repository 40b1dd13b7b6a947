"""The way from any goal to a scalar one."""

from collections.abc import Sequence
from functools import cache

from ...theory.terms.binders import fresh
from ...theory.terms.logic import gap
from ...theory.terms.sorts import NUMBER
from ...theory.terms.tree import COMPARISONS, CONNECTIVES, Expr, call, num
from .goals import Goal
from .normal_form.context import Context
from .normal_form.laws import is_scalar
from .normal_form.polynomials import Atom, Poly
from .normal_form.structure import Linear


def generalized(goal: Goal, facts: Sequence[Expr]) -> tuple[Goal, dict[Expr, Expr]]:
    """A scalar goal from some facts and the claim, and the variable for each term that is not scalar."""
    context, names, taken = goal.context, {}, set(goal.variables)

    def named(term: Expr) -> Expr:
        if term not in names:
            names[term] = fresh(f"v{len(names) + 1}", taken)
        return names[term]

    @cache
    def scalar(node: Expr, normal: bool = False) -> Expr:
        if node.op in COMPARISONS and node.args[0].sort != NUMBER:
            return call(node.op, scalar(gap(node) ** 2), 0)
        if (
            is_scalar(node)
            or node.op in COMPARISONS | CONNECTIVES
            or (node.op == "piecewise" and node.sort == NUMBER)
        ):
            squared = not normal and node.op == "pow" and node.args[0].op == "norm" and node.args[1] == num(2)
            return (
                scalar(context.form(node).expr, True)
                if squared
                else node.with_args([scalar(arg, normal) for arg in node.args])
            )
        if node.is_formula:
            return call("gt", named(Linear(context).atom(node)), 0)
        return named(node) if normal else scalar(context.form(node).expr, True)

    claim, kept = scalar(goal.claim), [*map(scalar, facts)]
    ranges = {
        x: context.range(Poly.power(Atom.leaf(term))) for term, x in names.items() if not term.is_formula
    }
    signs = [
        call("gt" if each.lo_open else "ge", x, each.lo)
        for x, each in ranges.items()
        if not isinstance(each.lo, float)
    ]
    integers = context.integers | {x.name for term, x in names.items() if term.op == "dimension"}
    return Goal(Context(integers).assume(*signs, *kept), claim), names
