"""The closed form of a sum or an integral."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from .....theory.terms.binders import bind, is_infinite
from .....theory.terms.logic import ANY, INEQUALITIES, NEGATIVE, NOUGHT, POSITIVE, oriented
from .....theory.terms.tree import INFINITY, Expr, call, joined, num
from ....kernel.goals import Step
from ....kernel.normal_form.context import Context
from ....kernel.normal_form.polynomials import GIVES_UP, ZERO, Atom, Poly
from ...attempt import SearchState
from ...solving import collect, roots
from ..derivation import Candidate, applying
from ..shapes import as_poly, has_structure, outermost
from .classical import classical_value
from .estimates import after, by_linearity, by_rule, chained, estimate_of, existence, seems_at_most
from .integrand import Integrand, is_explicit, remembered
from .primitives import antiderivative, antidifference


@remembered
def value_of(f: Integrand) -> Candidate | None:
    """An equation that gives it a value, and whose steps show that it has one."""
    f.state.spend(0.5)
    for method in (_of_simpler, _in_pieces, _by_primitive, classical_value, _by_symmetry):
        with suppress(*GIVES_UP):
            if value := method(f):
                return value
    return None


def _of_simpler(f: Integrand) -> Candidate | None:
    value = (body := simplified(f)) and value_of(f.with_body(body))
    return value and by_linearity(f, [(num(1), value)])


@remembered
def simplified(f: Integrand) -> Expr | None:
    """An equal body, with the closed forms of its own sums, or with the branch that a kink always takes."""
    if (body := with_closed_forms(f.state, f.inside, f.body)) != f.body:
        return body
    for kink in _kinks(f):
        test, branches = _branches(kink)
        if not ((signs := f.seen(test)) & NEGATIVE and signs & POSITIVE):
            return f.body.replace({kink: branches[bool(signs & NEGATIVE)]})
    return None


def with_closed_forms(state: SearchState, context: Context, term: Expr) -> Expr:
    values = {node: value_of(Integrand(state, context, node)) for node in outermost(term, is_explicit)}
    return term.replace({node: estimate_of(value) for node, value in values.items() if value})


def _kinks(f: Integrand) -> list[Expr]:
    kinks = (node for node in f.moving_nodes() if node.op in ("abs", "max", "min", "piecewise"))
    return [node for node in kinks if node.op != "piecewise" or node.args[0].op in INEQUALITIES]


def _in_pieces(f: Integrand) -> Candidate | None:
    """Cut where an abs, a max, a min or an indicator changes its branch."""
    for kink in _kinks(f)[:1]:
        test = _branches(kink)[0]
        changes = f.seen(test) | NOUGHT == ANY
        for root, _ in roots(f.inside, f.inside.form(test), f.x.name) if changes else ():
            for cut in _cuts(f, kink, root.expr):
                if value := _in_two(f, cut):
                    return value
    return None


def doubtful_cut(f: Integrand) -> Expr | None:
    """That a kink lies beyond an end, if that seems to be so for some values of the parameters only."""
    for kink in _kinks(f)[:1]:
        for root, _ in roots(f.inside, f.inside.form(_branches(kink)[0]), f.x.name):
            for op, end in (("le", f.lo), ("ge", f.hi)):
                if (
                    not is_infinite(end)
                    and not has_structure(gap := root.expr - end)
                    and f.seen(gap) | NOUGHT == ANY
                ):
                    return call(op, root.expr, end) if not f.context.unmet(gap) else None
    return None


def _branches(kink: Expr) -> tuple[Expr, tuple[Expr, Expr]]:
    """A term, and the kink's value where that is positive and where it is negative."""
    first, *others = kink.args
    if kink.op == "abs":
        return first, (first, -first)
    if kink.op != "piecewise":
        rest = others[0] if len(others) == 1 else Expr(kink.op, *others)
        return first - rest if kink.op == "max" else rest - first, (first, rest)
    return oriented(first)[0], (others[0], others[1])


def _cuts(f: Integrand, kink: Expr, root: Expr) -> Iterator[Expr]:
    """A root, or the first index after it, if it seems to lie between the limits."""
    cuts = [root] if not f.is_sum else [call("floor", root) + 1, call("ceil", root)]
    for cut in cuts[:: -1 if kink.op == "piecewise" and kink.args[0].op in ("lt", "ge") else 1]:
        ends = (f.lo, cut), (cut, f.hi + 1 if f.is_sum and f.hi != INFINITY else f.hi)
        lengths = [b - a for a, b in ends if not is_infinite(a) and not is_infinite(b)]
        if all(f.context.form(each) != ZERO and _may_be_length(f, each) for each in lengths):
            yield f.context.form(cut).expr


def _may_be_length(f: Integrand, term: Expr) -> bool:
    """Samples say nothing of an unknown, whose sign a hypothesis may give."""
    return bool(f.seen(term) & POSITIVE) if has_structure(term) else not f.seen(term) & NEGATIVE


def _in_two(f: Integrand, cut: Expr) -> Candidate | None:
    split = applying("adjoining", existence(f.node), cut)
    left, right = (value_of(f.of(part)) for part in estimate_of(split).args)
    if left is None or right is None:
        return None
    return chained("eq", f.node, estimate_of(left) + estimate_of(right), (1, left), (1, right), (1, split))


def _by_symmetry(f: Integrand) -> Candidate | None:
    """An integral from -oo, by way of its mirror image."""
    if f.is_sum or f.lo != -INFINITY:
        return None
    if f.hi == INFINITY:
        return _in_two(f, num(0))
    mirrored = f.with_body(f.at(-f.x)).between(f.context.form(-f.hi).expr, INFINITY)
    if (value := value_of(mirrored)) is None:
        return None
    back = applying("substitution", mirrored.node, num(-1), num(0))
    return chained("eq", f.node, estimate_of(value), (1, value), (-1, back))


def _by_primitive(f: Integrand) -> Candidate | None:
    if f.form == ZERO:
        return by_linearity(f, [])
    if (found := (antidifference if f.is_sum else antiderivative)(f)) is None:
        return None
    return by_antidifference(f, f.written(found)) if f.is_sum else by_antiderivative(f, _as_powers(f, found))


def _as_powers(f: Integrand, poly: Poly) -> Expr:
    """With x^(p + 1) for x exp(p log x), since that may have a value at 0."""
    x = Atom.leaf(f.x)
    logarithm, terms = Atom.of("log", Poly.power(x)), []

    def is_power(atom: Atom) -> bool:
        return atom.op == "exp" and collect(atom.args[0], f.moves).keys() == {((logarithm, 1),)}

    if not any(map(is_power, poly.atoms)):
        return poly.expr
    for row, c in collect(poly, lambda atom: atom == x or is_power(atom)).items():
        exponent = f.algebra.log(as_poly(row)) * Poly.power(logarithm, -1)
        terms.append(c.expr * f.x**exponent.expr if row else c.expr)
    return joined("add", terms)


def by_antidifference(f: Integrand, primitive: Expr) -> Candidate:
    if not f.is_bounded:
        return by_rule(f, Step("telescoping_series", (existence(f.node), bind(f.x, primitive))))
    return by_linearity(f, [(num(1), applying("telescoping", bind(f.x, primitive), f.lo, f.hi))])


def by_antiderivative(f: Integrand, primitive: Expr) -> Candidate:
    """An end at which the primitive may have no value is reached as a limit, if there is one."""
    terms = existence(f.node), bind(f.x, primitive)
    ends = zip((f.lo, f.hi), ("[(", "])"), strict=True)
    brackets = "".join(
        pair[is_infinite(end) or bool(f.context.unmet(f.at(end, primitive)))] for end, pair in ends
    )
    try:
        value = by_rule(f, Step("antiderivative", terms, brackets))
    except ArithmeticError:
        value = by_rule(f, Step("antiderivative", terms, "[]"))
        if any(f.context.truth(needed) is False for *_, needed in f.context.unmet(estimate_of(value))):
            raise
    in_order = f.is_bounded and not f.context.truth(call("le", f.lo, f.hi)) and seems_at_most(f, f.lo, f.hi)
    return after([Step("have", (call("le", f.lo, f.hi),))] * in_order, value)
