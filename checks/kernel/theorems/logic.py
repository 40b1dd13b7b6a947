"""Quantifiers, equality, and linear combinations of facts."""

from ....theory.terms.binders import BINDERS, contains, region, value_at
from ....theory.terms.logic import INEQUALITIES, at_least_zero, gap, oriented
from ....theory.terms.sorts import NUMBER
from ....theory.terms.tree import Expr, call, joined, num
from ..goals import require
from .forms import opened, pairing, throughout


def instance(statement: Expr, point: Expr) -> list[Expr]:
    """What holds throughout a set holds at a point of it."""
    require(statement.op == "forall", "it takes a statement about all points")
    return [statement, contains(statement.args[0], point), value_at(statement.args[1], point)]


def example(statement: Expr, point: Expr) -> list[Expr]:
    """What holds at a point of a set holds somewhere in it."""
    require(statement.op == "exists", "it takes a statement about some point")
    return [contains(statement.args[0], point), value_at(statement.args[1], point), statement]


def term_exists(binder: Expr, point: Expr) -> list[Expr]:
    """Where a binder has a value, so has its body at each point of its region."""
    require(binder.op in BINDERS, "it takes a binder")
    return [contains(region(binder), point), call("finite", value_at(binder.args[1], point))]


def congruence(term: Expr, old: Expr, new: Expr) -> list[Expr]:
    """Equals may stand for each other."""
    return [call("eq", old, new), call("eq", term, term.replace({old: new}))]


def equal_bodies(first: Expr, second: Expr) -> list[Expr]:
    """Two integrals, products or extrema over one set are equal if their bodies are, throughout."""
    x, body = opened(first, "integral product sup inf maximum minimum", second)
    require((first.op, first.args[0]) == (second.op, second.args[0]), "the binders differ")
    return [throughout(first, x, call("eq", body, value_at(second.args[1], x))), call("eq", first, second)]


def combination(claim: Expr, *terms: Expr) -> list[Expr]:
    """A claim follows from comparisons, each after its multiplier, if it holds once they are taken from it.

    An inequality takes a multiplier that is not negative. If the first is strict, as the claim is, then its
    multiplier is positive, and what is left need not be.
    """
    margin, strict = oriented(claim) if claim.op != "eq" else (gap(claim), False)
    premises, parts = [], []
    for multiplier, formula in zip(terms[::2], terms[1::2], strict=True):
        if formula.op == "eq":
            premises.append(formula)
            parts.append(pairing(multiplier, formula.args[0] - formula.args[1]))
            continue
        require(claim.op in INEQUALITIES and multiplier.sort == NUMBER, "an equation needs equations")
        known, is_strict = oriented(formula)
        premises += [formula, at_least_zero(multiplier, carries := strict and is_strict and not parts)]
        parts.append(multiplier * known)
        strict = strict and not carries
    rest = margin - joined("add", parts, num(0))
    return [*premises, call("eq", rest, 0) if claim.op == "eq" else at_least_zero(rest, strict), claim]
