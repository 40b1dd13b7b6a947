"""Derivatives of formulas, which may have kinks."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from ....theory.terms.domains import Domain
from ....theory.terms.functions import FUNCTIONS, X
from ....theory.terms.tree import Expr, call, num
from ..goals import Rejected
from .arithmetic import ONE, ZERO, add, cases, div, mul, neg, power, scalar, sub


def slope(term: Expr, direction: Mapping[str, Expr]) -> tuple[Expr, list[Expr]]:
    """The derivative of a term as its variables move at these rates, and when it is sure to exist.

    Where the term is defined and the conditions hold, it is differentiable in all those variables together.
    """
    conditions: list[Expr] = []

    @cache
    def rate(node: Expr) -> Expr:
        op, args = node.op, node.args
        if node.variables.isdisjoint(direction):
            return ZERO
        if op == "var":
            return direction[node.name]
        if op == "pow" and args[1].variables.isdisjoint(direction):
            return of_power(*args)
        if op == "piecewise" and args[0].variables.isdisjoint(direction):
            return cases(args[0], rate(args[1]), rate(args[2]))
        if op not in (*FUNCTIONS, "add", "sub", "neg", "mul", "div", "pow", "max", "min") or len(args) > 99:
            raise Rejected(f"{op} has no derivative here")
        rates = [*map(rate, args)]
        match op:
            case "add" | "sub" | "neg":
                return scalar(op, *rates)
            case "mul":
                return add(mul([*args[:i], each, *args[i + 1 :]]) for i, each in enumerate(rates))
            case "div":
                return sub(div(rates[0], args[1]), div(mul([args[0], rates[1]]), power(args[1], num(2))))
            case "pow":
                conditions.append(call("gt", args[0], 0))
                return mul([node, add([mul([rates[1], call("log", args[0])]), args[1] * rates[0] / args[0]])])
            case "abs":
                conditions.append(call("ne", args[0], 0))
                return cases(call("gt", args[0], 0), rates[0], neg(rates[0]))
            case "max" | "min" if len(args) == 2:
                conditions.append(call("ne", *args))
                return cases(call("gt" if op == "max" else "lt", *args), *rates)
        if op not in FUNCTIONS or (outer := FUNCTIONS[op].derivative) is None:
            raise Rejected(f"{op} has no derivative here")
        if isinstance(domain := FUNCTIONS[op].domain, Domain):
            conditions.extend(replace(domain, lo_open=True, hi_open=True).conditions(args[0]))
        return mul([outer.replace({X: args[0]}), rates[0]])

    def of_power(base: Expr, k: Expr) -> Expr:
        is_whole, lower = k.op == "num" and k.number.denominator == 1, sub(k, ONE)
        if k.op == "num" and k.number >= 2 and base.op == "abs":  # such a power smooths the kink
            return mul([k, power(base, sub(lower, ONE)), base.args[0], rate(base.args[0])])
        if k.op == "num" and k.number >= 2 and base.op == "max" and base.args[1:] == (ZERO,):
            return mul([k, power(base, lower), rate(base.args[0])])
        inner = rate(base)
        conditions.extend([] if is_whole else [call("gt", base, 0)])
        return mul([k, power(base, lower), inner]) if k != ZERO else ZERO

    return rate(term), conditions
