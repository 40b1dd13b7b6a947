"""Congruence: where the sides of a comparison are built alike, compare the parts in which they differ."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from .....theory.terms.binders import BINDERS, EXTREMA, is_finite_range, parameter_of, value_at
from .....theory.terms.functions import FUNCTIONS
from .....theory.terms.logic import INEQUALITIES, lift_piecewise
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import ARITHMETIC, Expr, call, joined, num
from ....kernel.goals import Goal, Step
from ....kernel.normal_form.context import Context
from ....kernel.theorems.forms import mass, throughout
from ..derivation import Attempt, Derivation, Proof, by_step, conclusion_of, theorem
from ..logic import sizes
from ..remainder import Signed, factors_of, product_of, summands_of, total_of, unshared
from ..scalars import as_it_stands
from ..shapes import has_roots, has_structure, head_of, is_same
from ..sources.elementary import below_tangent


def congruence(context: Context, claim: Expr) -> Iterator[Attempt]:
    """For one term on each side, once the shared summands are cancelled."""
    if claim.op == "eq" and claim.args[0].sort.shape:
        yield from _inside(context, "eq", *claim.args)
    elif sides := _sides(context, claim):
        relation, terms = sides[0], _margin(*sides[1:])
        if [sign for sign, _ in terms] == [-1, 1]:
            yield from _of_terms(context, relation, terms[0][1], terms[1][1])
        elif len(terms) > 1 and None not in (parts := [_multiple(*each) for each in terms]):
            yield from _averages(relation, parts, num(0))


def against_a_constant(context: Context, claim: Expr) -> Iterator[Attempt]:
    """Share out evenly what is not under an integral."""
    if sides := _sides(context, claim):
        terms = {each: _multiple(*each) for each in _margin(*sides[1:])}
        parts, rest = [*filter(None, terms.values())], [each for each in terms if terms[each] is None]
        if not parts or not rest or any(node.op == "integral" for node in total_of(rest).nodes()):
            return
        if (whole := mass(parts[0][1])[1]).op != "integral" and context.truth(call("gt", whole, 0)):
            yield from _averages(
                sides[0], parts, total_of(rest) / whole if whole != num(1) else total_of(rest)
            )


def triangle(derivation: Derivation) -> Proof | None:
    """To bound the size of an integral by another, bound that of its body."""
    claim = derivation.goal.claim
    if claim.op not in ("le", "ge"):
        return None
    small, large = claim.args[:: 1 if claim.op == "le" else -1]
    if small.op != "abs" or (inside := small.args[0]).op != "integral" or not (found := _multiple(1, large)):
        return None
    if inside.args[0] != (bound := found[1]).args[0]:
        return None
    x = parameter_of(inside.args[1], derivation.goal.variables)
    each = call("le", abs(value_at(inside.args[1], x)), found[0] * value_at(bound.args[1], x))
    trial = Derivation(derivation.prover, derivation.goal, derivation.depth)

    def attempt() -> Proof | None:
        trial.have(throughout(inside, x, each))
        for sign in (1, -1):
            trial.theorem("average", num(0), *found, num(sign), inside)
        return sizes(trial)

    return derivation.prover.within(derivation.prover.state.share(0.6), attempt)


def extrema(context: Context, claim: Expr) -> Iterator[Attempt]:
    """To bound a supremum from above, bound each of its values. Likewise for an infimum."""
    if (sides := _sides(context, claim)) and sides[0] == "le":
        terms = _margin(*sides[1:])
        for index, (sign, term) in enumerate(terms):
            found = _multiple(1, term, ("sup", "maximum") if sign < 0 else ("inf", "minimum"))
            if found and context.truth(call("gt", found[0], 0)):
                rest = total_of([(-sign * s, x) for s, x in (*terms[:index], *terms[index + 1 :])])
                step = theorem("least_bound", found[1], rest if found[0] == num(1) else rest / found[0])
                yield partial(_through, step, found[0])
                return


def termwise(context: Context, claim: Expr) -> Iterator[Attempt]:
    """For several terms on each side. Those that are alike are compared, and so is what they leave."""
    if not (sides := _sides(context, claim)) or sides[0] == "lt":
        return
    relation, small, large = sides
    formulas = []
    for sign, term in list(small) if min(len(small), len(large)) > 1 else ():
        like = (each for each in large if each[0] == sign and _shape(each[1]) == _shape(term) != [])
        if (other := next(like, None)) is not None:
            small.remove((sign, term))
            large.remove(other)
            formulas.append(call(relation, *(term, other[1])[::sign]))
    if formulas:
        formulas += [call(relation, total_of(small), total_of(large))] if small or large else []
        yield partial(_combining, [(num(1), each) for each in formulas])


def _sides(context: Context, claim: Expr) -> tuple[str, Signed, Signed] | None:
    """The relation, and the summands that the smaller and the larger side do not share."""
    if claim.op not in (*INEQUALITIES, "eq") or claim.args[0].sort != NUMBER:
        return None
    small, large = (summands_of(side) for side in claim.args[:: -1 if claim.op[0] == "g" else 1])
    return claim.op.replace("g", "l"), *(unshared(context, small, large) or (small, large))


def _margin(small: Signed, large: Signed) -> Signed:
    """The summands of their difference, the negative ones first."""
    return sorted([*((-sign, term) for sign, term in small), *large], key=lambda each: each[0])


def _shape(term: Expr) -> list[object]:
    """The operations of its factors that are not scalar."""
    factors = (each for _, each in factors_of(term) if has_structure(each))
    return [(each.op, each.args[0] if each.op in BINDERS else None) for each in factors]


def _of_terms(context: Context, relation: str, small: Expr, large: Expr) -> Iterator[Attempt]:
    """Cancel the shared factors. Then look inside what is left, or compare it factor by factor."""
    left, right = factors_of(small), factors_of(large)
    left, right = unshared(context, left, right) or (left, right)
    shared = [*(Counter(factors_of(small)) - Counter(left)).elements()]
    plain = [[each for each in side if not has_structure(each[1])] for side in (left, right)]
    if is_same(context, product_of(plain[0]), product_of(plain[1])):
        shared += plain[0]
        left, right = ([each for each in side if has_structure(each[1])] for side in (left, right))
    if (weight := product_of(shared)) != num(1):
        if relation != "eq" and context.truth(call("le", weight, 0)):
            weight, left, right = -weight, right, left
        if has_structure(weight) or any(_is_compound(term) for _, term in (*left, *right)):
            yield partial(_combining, [(weight, call(relation, product_of(left), product_of(right)))])
    elif len(left) == len(right) == 1 and left[0][0] == right[0][0] == 1:
        yield from _inside(context, relation, left[0][1], right[0][1])
    elif len(left) == len(right) == 1 and left[0][0] == right[0][0]:
        yield partial(
            _concluding, [call(relation, right[0][1], left[0][1]), *_positive(relation, right[0][1])]
        )
    elif None not in (parts := [_multiple(-1, product_of(left)), _multiple(1, product_of(right))]):
        yield from _averages(relation, parts, num(0))
    elif len(left) == len(right) and [power for power, _ in left] == [power for power, _ in right]:
        pairs = [
            (
                product_of([*right[:i], *left[i + 1 :]]),
                call(relation, product_of([left[i]]), product_of([right[i]])),
            )
            for i in range(len(left))
        ]
        is_signed = relation == "eq" or all(_may_weigh(context, weight) for weight, _ in pairs)
        yield from [partial(_combining, pairs)] if len(pairs) > 1 and relation != "lt" and is_signed else []


def _is_compound(term: Expr) -> bool:
    """Whether there may be more to compare inside it."""
    return _is_growth(term) or (has_structure(term) and term.op not in ("var", "apply", "inner"))


def _is_growth(term: Expr) -> bool:
    return term.op == "pow" and bool(term.args[1].variables)


def _may_weigh(context: Context, term: Expr) -> bool:
    """Whether it is not negative, or its sign takes a look under a binder."""
    return bool(context.truth(call("ge", term, 0))) or any(node.op in BINDERS for node in term.nodes())


def _positive(relation: str, term: Expr) -> list[Expr]:
    return [] if relation == "eq" else [call("gt", term, 0)]


def _multiple(sign: int, term: Expr, ops: Sequence[str] = ("integral",)) -> tuple[Expr, Expr] | None:
    """A summand as a coefficient and one binder."""
    factors = factors_of(term)
    binders = [each for each in factors if each[1].op in ops]
    rest = product_of([each for each in factors if each not in binders])
    if len(binders) != 1 or binders[0][0] < 0 or any(node.op in ops for node in rest.nodes()):
        return None
    return (rest if sign > 0 else -rest), binders[0][1]


def _averages(relation: str, parts: Sequence[Any], constant: Expr) -> Iterator[Attempt]:
    if len({integral.args[0] for _, integral in parts}) == 1:
        yield partial(_averaging, relation, parts, constant)


def _inside(context: Context, relation: str, small: Expr, large: Expr) -> Iterator[Attempt]:
    """The bodies of one binder, or the arguments of one function."""
    if relation == "le" and _is_growth(small) and large.op == "exp":
        yield partial(_by_logarithms, *small.args, large.args[0])
    if small.op != large.op or [each.sort for each in small.args] != [each.sort for each in large.args]:
        return
    if small.op in BINDERS:
        if is_same(context, small.args[0], large.args[0]):
            yield from _under_binders(relation, small, large.with_args([small.args[0], large.args[1]]))
        return
    if small.op == "apply" and head_of(small) != head_of(large):
        return
    pairs = _differing(context, small, large)
    if relation == "eq":
        if pairs and (small.op not in ARITHMETIC or small.op == "pow" or small.sort.shape):
            yield partial(_substituting, pairs)
    elif small.op == "pow":
        yield from _of_powers(context, relation, small, large)
    elif small.op in ("max", "min") or (small.op in FUNCTIONS and FUNCTIONS[small.op].trend):
        trend = FUNCTIONS[small.op].trend if len(small.args) == 1 else 1
        yield partial(_concluding, [call(relation, *pair[::trend]) for pair in pairs])


def _differing(context: Context, small: Expr, large: Expr) -> list[tuple[Expr, Expr]]:
    """The arguments that differ, which for a function of several variables are those of each application."""
    pairs = []
    for a, b in zip(small.args, large.args, strict=True):
        if not is_same(context, a, b):
            if a.sort != NUMBER and not a.sort.shape and a.op != "apply":
                return []
            pairs += _differing(context, a, b) if a.sort.is_function else [(a, b)]
    return pairs


def _of_powers(context: Context, relation: str, small: Expr, large: Expr) -> Iterator[Attempt]:
    (a, p), (b, q) = small.args, large.args
    if is_same(context, p, q):
        a, b = (b, a) if context.truth(call("lt", p, 0)) else (a, b)
        if p != num(2) or not has_roots(context.form(a - b)):  # norms are better off as squares
            yield partial(_concluding, [call("ge", a, 0), call(relation, a, b)])
    elif is_same(context, a, b):
        yield partial(_concluding, [call(relation, *((q, p) if context.truth(call("le", a, 1)) else (p, q)))])


def _under_binders(relation: str, small: Expr, large: Expr) -> Iterator[Attempt]:
    if relation == "eq":
        yield partial(by_step, theorem("equal_bodies", small, large))
    elif small.op == "integral":
        yield partial(_averaging, relation, [(-num(1), small), (num(1), large)], num(0))
    elif small.op == "product" and is_finite_range(small.args[0]):
        yield partial(by_step, theorem("smaller_factors", small, large))
    elif small.op in EXTREMA:
        yield partial(_between_extrema, small, large)


def _combining(parts: Sequence[tuple[Expr, Expr]], derivation: Derivation) -> Proof:
    """Prove some comparisons, of which the claim is a combination with these weights."""
    claim = derivation.goal.claim
    terms = [term for part in parts for term in part]
    for _, formula in parts:
        derivation.have(formula)
    if claim.op == "eq" and not derivation.context.truth(claim):
        total = joined("add", [weight * (each.args[0] - each.args[1]) for weight, each in parts])
        if not is_same(derivation.context, total, claim.args[0] - claim.args[1]):
            terms[::2] = [-weight for weight in terms[::2]]
    return (
        derivation if derivation.goal.is_evident else derivation.theorem("combination", claim, *terms)
    ).finish(0)


def _concluding(formulas: Sequence[Expr], derivation: Derivation) -> Proof:
    """Prove some comparisons, from which the scalar prover gets the claim."""
    for formula in formulas:
        derivation.have(formula)
    return (
        None if derivation.goal.is_evident else as_it_stands(derivation, 60, formulas)
    ) or derivation.finish(0)


def _by_logarithms(base: Expr, power: Expr, exponent: Expr, derivation: Derivation) -> Proof:
    """A power against an exponential, by the tangent of the logarithm at 1. The base may be 0."""

    def positive(goal: Goal) -> Proof:
        inner = Derivation(derivation.prover, goal, 0).derive(tangent := below_tangent(base))
        logarithms = call("le", power * call("log", base), exponent)
        return inner.theorem("combination", logarithms, power, tangent.formula).finish(0)

    derivation.apply(Step("cases", (call("gt", base, 0),)), by=positive)
    return (
        derivation.finish(0)
        if derivation.goal.is_evident
        else derivation.apply(Step("rewrite", (base, num(0)))).finish(0)
    )


def _substituting(pairs: Sequence[tuple[Expr, Expr]], derivation: Derivation) -> Proof:
    for old, new in pairs:
        old, new = (new, old) if old in new.nodes(under_binders=True) or old.op == "num" else (old, new)
        derivation.apply(Step("rewrite", (old, new)))
    return derivation.finish(0)


def _through(step: Step, weight: Expr, derivation: Derivation) -> Proof:
    return _combining([(weight, conclusion_of(step))], derivation.apply(step))


def _averaging(
    relation: str, parts: Sequence[tuple[Expr, Expr]], constant: Expr, derivation: Derivation
) -> Proof:
    """The claim's margin is these multiples of integrals, and the integral of a constant."""

    def at_a_point(goal: Goal) -> Proof:
        inner = Derivation(derivation.prover, goal, derivation.depth)
        x, sides = inner.fix(), {-1: [], 1: summands_of(constant)}
        for c, integral in parts:
            sign, c = (-1, c.args[0]) if c.op == "neg" else (1, c)
            body = value_at(integral.args[1], x)
            sides[sign].append((1, body if c == num(1) else c * body))
        each = call(relation, total_of(sides[-1]), total_of(sides[1]))
        return inner.finish() if lift_piecewise(each) != each else inner.have(each).finish(0)

    name = {"eq": "linearity", "le": "average", "lt": "strict_average"}[relation]
    step = theorem(name, constant, *(term for part in parts for term in part))
    return derivation.apply(step, by=at_a_point).finish(0)


def _between_extrema(small: Expr, large: Expr, derivation: Derivation) -> Proof:
    """Each value of a supremum is at most that of the other at the same point. Likewise for infima."""
    bounded, bound = (small, large) if small.op in ("sup", "maximum") else (large, small)

    def at_a_point(goal: Goal) -> Proof:
        inner = Derivation(derivation.prover, goal, derivation.depth)
        x = inner.fix()
        step = theorem("upper_bound", bound, x)
        each = call("le", value_at(small.args[1], x), value_at(large.args[1], x))
        return _combining([(num(1), each), (num(1), conclusion_of(step))], inner.apply(step))

    return derivation.apply(theorem("least_bound", bounded, bound), by=at_a_point).finish(0)
