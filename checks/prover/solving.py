"""Solving for one variable. Nothing here is trusted: what it suggests is proved before it is used."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction

from ...theory.terms.functions import FUNCTIONS
from ...theory.terms.logic import MIRRORED, NEGATIVE, POSITIVE, consequences, gap
from ...theory.terms.tree import COMPARISONS, Expr, var
from ..kernel.normal_form.context import Context
from ..kernel.normal_form.laws import PI, RISING
from ..kernel.normal_form.polynomials import HALF, ONE, ZERO, Atom, Monomial, Poly, factored


def atoms_in(*polys: Poly) -> list[Atom]:
    """All the atoms, those inside others too, innermost first."""
    found: set[Atom] = set()
    pending = [atom for poly in polys for atom in poly.atoms]
    while pending:
        if (atom := pending.pop()) not in found:
            found.add(atom)
            pending += [inner for arg in atom.args for inner in arg.atoms]
    return sorted(found)


def collect(poly: Poly, wanted: Callable[[Atom], bool]) -> dict[Monomial, Poly]:
    """The coefficient of each product of wanted atoms."""
    groups: dict[Monomial, list] = {}
    chosen = set(filter(wanted, poly.atoms))
    for monomial, c in poly.ordered:
        key = tuple([pair for pair in monomial if pair[0] in chosen])
        groups.setdefault(key, []).append((tuple([pair for pair in monomial if pair[0] not in chosen]), c))
    return {key: Poly(terms) for key, terms in groups.items()}


def direction(context: Context, poly: Poly) -> int:
    """1 if it is evidently positive, -1 if negative, and otherwise 0."""
    return {POSITIVE: 1, NEGATIVE: -1}.get(context.signs(poly), 0)


def roots(context: Context, poly: Poly, name: str, depth: int = 0) -> Iterator[tuple[Poly, int]]:
    """Values r of x where the form vanishes, each with s such that its sign is that of s (x - r).

    s is 0 where that is not known.
    """
    with suppress(ArithmeticError):
        coefficient, factors = factored(poly)
        for factor, exponent in factors if depth < 5 else ():
            if exponent > 0 and name in factor.expr.variables:
                sense = (1 if coefficient > 0 else -1) * (exponent % 2 != 0)
                for other, k in factors:
                    sense *= 1 if other is factor else direction(context, other) ** (1 if k % 2 else 2)
                for root, own in _roots_of_factor(context, factor, name, depth):
                    yield root, own * sense


def _roots_of_factor(context: Context, factor: Poly, name: str, depth: int) -> Iterator[tuple[Poly, int]]:
    groups = collect(factor, lambda atom: name in atom.expr.variables)
    logs = [key for key in groups if key and key[0][0].op == "log"]
    if len(logs) > 1 and (same_sign := context.same_sign_form(factor)) is not None:
        yield from roots(context, same_sign, name, depth + 1)
        return
    parts = [(Poly([(key, 1)]), groups[key]) for key in sorted(groups, reverse=True)]
    if len(parts) == 3 and parts[0][0] == parts[1][0] * parts[1][0] and parts[2][0] == ONE:
        (_, a), (part, b), (_, c) = parts
        if context.signs(discriminant := b * b - a * c * 4) & POSITIVE:
            for side in (1, -1):
                value = (context.power(discriminant, HALF) * side - b) * context.power(a * 2, -1)
                yield from ((root, 0) for root, _ in _inverted(context, part, value, name, depth))
    elif len(parts) <= 2:
        (part, a), (divisor, b) = parts[0], parts[1] if len(parts) == 2 else (ONE, ZERO)
        sense = direction(context, a) * direction(context, divisor)
        part, value = part * context.power(divisor, -1), -b * context.power(a, -1)
        yield from ((root, own * sense) for root, own in _inverted(context, part, value, name, depth))


def _inverted(context: Context, part: Poly, value: Poly, name: str, depth: int) -> Iterator[tuple[Poly, int]]:
    """The roots of part - value, where part is a product of atoms."""
    if part.atom is not None and part.atom.op == "var":
        yield value, 1
    elif part.atom is not None and part.atom.op == "cos" and value == ZERO:
        for side in (HALF, -HALF):
            yield from (
                (root, 0) for root, _ in roots(context, part.atom.args[0] - PI * side, name, depth + 1)
            )
    elif part.atom is not None and part.atom.op in (*RISING, "sin"):
        op, argument = part.atom.op, part.atom.args[0]
        inverse = FUNCTIONS[op].inverse
        if inverse or value == ZERO:
            inner = argument - (context.evaluate(inverse, value) if inverse else ZERO)
            yield from (
                (root, sense * (op != "sin")) for root, sense in roots(context, inner, name, depth + 1)
            )
    elif len(part.terms) == 1 and context.signs(value) & POSITIVE:
        (atom, exponent), *others = part.ordered[0][0]
        if not others and atom.op != "exp" and exponent != 1:
            base = Poly.power(atom)
            sense = (1 if exponent > 0 else -1) * (not context.signs(base) & NEGATIVE)
            inner = base - context.power(value, 1 / Fraction(exponent))
            yield from ((root, own * sense) for root, own in roots(context, inner, name, depth + 1))
        elif (others or atom.op == "exp") and direction(context, part) > 0:
            yield from roots(context, context.log(part) - context.log(value), name, depth + 1)


def _between_roots(context: Context, form: Poly, op: str, name: str) -> list[tuple[Poly, int]]:
    """Both ends, if the comparison keeps a variable of unknown sign between a quadratic's roots."""
    x = Atom.leaf(var(name))
    parts = collect(form, lambda atom: name in atom.expr.variables)
    a, b, c = (parts.pop(key, ZERO) for key in (((x, 2),), ((x, 1),), ()))
    sense = direction(context, a)
    if (
        parts
        or sense != {"l": 1, "g": -1}.get(op[0])
        or (b == ZERO and not context.signs(Poly.power(x)) & NEGATIVE)
    ):
        return []
    root = context.power(b * b - a * c * 4, HALF)
    return [((root * side - b) * context.power(a * 2, -1), side) for side in (1, -1)]


def bounds_from(context: Context, fact: Expr, name: str) -> list[Expr]:
    """What a fact seems to say of one variable, as comparisons with that variable alone on the left."""
    if fact.op not in COMPARISONS or fact.op == "ne":
        return []
    x = var(name)
    for op, (left, right) in ((fact.op, fact.args), (MIRRORED[fact.op], fact.args[::-1])):
        if left == x and name not in right.variables:
            return [Expr(op, x, right)]
    if parts := [part for part in consequences(fact) if name in part.variables]:
        return [bound for part in parts for bound in bounds_from(context, part, name)]
    try:
        form = context.form(gap(fact))
        found = list(roots(context, form, name)) + _between_roots(context, form, fact.op, name)
    except ArithmeticError:
        return []
    return [
        Expr(fact.op if sense > 0 else MIRRORED[fact.op], x, root.expr)
        for root, sense in found
        if sense or fact.op == "eq"
    ]
