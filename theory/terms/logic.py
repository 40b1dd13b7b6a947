"""Negation, and the other ways to say what a formula says. Each keeps the set on which it is defined."""

from functools import lru_cache

from .binders import bind, parameter_of, value_at
from .tree import COMPARISONS, Expr, call

NEGATIVE, NOUGHT, POSITIVE = 1, 2, 4  # a set of signs is a sum of these
ANY = NEGATIVE | NOUGHT | POSITIVE
# The signs of left - right that make each comparison true.
SIGNS = {"lt": NEGATIVE, "le": NEGATIVE | NOUGHT, "eq": NOUGHT}
SIGNS |= {"ge": ANY ^ SIGNS["lt"], "gt": ANY ^ SIGNS["le"], "ne": ANY ^ SIGNS["eq"]}
COMPARISON = {signs: op for op, signs in SIGNS.items()}
INEQUALITIES = frozenset({"lt", "le", "gt", "ge"})
MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le", "eq": "eq", "ne": "ne"}
STRICT = {"lt": "lt", "le": "lt", "gt": "gt", "ge": "gt"}


def negation(formula: Expr) -> Expr:
    """The opposite formula."""
    if formula.op in COMPARISONS:
        return Expr(COMPARISON[ANY ^ SIGNS[formula.op]], *formula.args)
    if formula.op in ("and", "or"):
        return Expr("or" if formula.op == "and" else "and", *map(negation, formula.args))
    if formula.op in ("forall", "exists"):
        where, test = formula.args
        x = parameter_of(test)
        return Expr(
            "exists" if formula.op == "forall" else "forall", where, bind(x, negation(value_at(test, x)))
        )
    return formula.args[0] if formula.op == "not" else Expr("not", formula)


def gap(comparison: Expr) -> Expr:
    """Left minus right. For vectors or matrices, the norm of that."""
    left, right = comparison.args
    if left.sort.shape:
        return Expr("norm", left - right)
    return left if right.op == "num" and not right.number else left - right


def oriented(inequality: Expr) -> tuple[Expr, bool]:
    """The margin that an inequality says is not negative, and whether it says positive."""
    if inequality.op not in INEQUALITIES:
        raise ArithmeticError("not an inequality")
    sides = inequality.args if inequality.op in ("gt", "ge") else inequality.args[::-1]
    return gap(Expr("ge", *sides)), inequality.op in ("gt", "lt")


def at_least_zero(margin: Expr, strict: bool) -> Expr:
    return call("gt" if strict else "ge", margin, 0)


def consequences(fact: Expr) -> list[Expr]:
    """What a bound above abs or max, or below min, says of each argument."""
    if fact.op not in INEQUALITIES:
        return []
    small, large = fact.args if fact.op in ("lt", "le") else fact.args[::-1]
    op = "lt" if fact.op in ("lt", "gt") else "le"
    smalls = (small.args[0], -small.args[0]) if small.op == "abs" else small.args if small.op == "max" else ()
    larges = large.args if large.op == "min" else ()
    return [*(Expr(op, each, large) for each in smalls), *(Expr(op, small, each) for each in larges)]


@lru_cache(maxsize=1 << 12)
def lift_piecewise(formula: Expr) -> Expr:
    """The same formula with its negations pushed in, and with a comparison's first piecewise as two cases."""
    if formula.op == "not":
        opposite = negation(formula.args[0])
        return formula if opposite == formula else lift_piecewise(opposite)
    if formula.op not in COMPARISONS:
        alone = formula.op in ("and", "or") and len(formula.args) == 1
        return lift_piecewise(formula.args[0]) if alone else formula
    pending, seen = list(formula.args), set()
    while pending:
        if (node := pending.pop()).op == "piecewise":
            test, then, otherwise = node.args
            return Expr(
                "or",
                Expr("and", test, formula.replace({node: then})),
                Expr("and", negation(test), formula.replace({node: otherwise})),
            )
        pending += [arg for arg in node.args if arg not in seen and arg.op != "lambda" and not arg.is_formula]
        seen.update(node.args)
    return formula


def conjuncts(formula: Expr) -> list[Expr]:
    """Formulas, none of them an "and", that together say the same."""
    formula = lift_piecewise(formula)
    return [part for arg in formula.args for part in conjuncts(arg)] if formula.op == "and" else [formula]
