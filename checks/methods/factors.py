"""Signs of products: factor by factor, by logarithms, and by taking away a multiple of a fact."""

from __future__ import annotations

from collections.abc import Iterator

from ...theory.notation.tree import Expr, call
from ..certificates.context import Context
from ..certificates.formulas import INEQUALITIES, oriented
from ..certificates.polynomials import ONE, ZERO, Poly, factored, total
from ..certificates.ranges import NEGATIVE, NOUGHT, POSITIVE
from .attempt import Attempt, Plans, by, having
from .solving import atoms_in, collect, direction


def separately(attempt: Attempt) -> Plans:
    """Settle the simplest of several factors."""
    if attempt.claim.op not in INEQUALITIES | {"ne"} or len(attempt.open_factors) < 2:
        return
    factor = attempt.open_factors[0]
    yield attempt.settling(factor, strictly=attempt.claim.op in ("lt", "gt", "ne"))
    if not attempt.strict:
        yield by("cases", call("gt", factor.expr, 0))


def two_sides(context: Context, poly: Poly) -> tuple[Poly, Poly] | None:
    """Its positive terms and its negative ones, if the sign of each term is known."""
    terms = [Poly([term]) for term in poly.ordered]
    gains = [term for term in terms if not context.signs(term) & NEGATIVE]
    losses = [term for term in terms if term not in gains and not context.signs(term) & POSITIVE]
    return (total(gains), -total(losses)) if gains and losses and len(gains + losses) == len(terms) else None


def product_sides(context: Context, comparison: Expr, form: Poly) -> Iterator[tuple[Poly, Poly]]:
    """Ways to read form > 0 as larger > smaller, where the logarithm undoes some power on a side."""
    left, right = map(context.form, comparison.args)
    grouped = [Poly([(key, 1)]) * c for key, c in collect(form, lambda atom: atom.op == "exp").items()]
    options = [(grouped[0], -grouped[1]), (grouped[1], -grouped[0])] if len(grouped) == 2 else []
    options += [(left, right), (right, left), *filter(None, [two_sides(context, form)])]
    for larger, smaller in dict.fromkeys(pair for pair in options if pair[0] - pair[1] == form):
        parts = [(f, k) for side in (larger, smaller) for f, k in factored(side)[1] if f.expr.variables]
        undone = any(k.denominator > 1 or abs(k) > 6 or (f.atom and f.atom.op == "exp") for f, k in parts)
        if (
            undone
            and context.signs(larger) & context.signs(smaller) & POSITIVE
            and _mess(larger, smaller) < 2
        ):
            yield larger, smaller


def _mess(*sides: Poly) -> int:
    """0 if the logarithms would be of polynomials only; 1 if also of single atoms, or of roots; else 2."""
    worst = 0
    for factor, _ in (part for side in sides for part in factored(side)[1]):
        powers = [(atom, e) for monomial in factor.terms for atom, e in monomial if atom.expr.variables]
        if factor.atom is not None:
            worst = max(worst, factor.atom.op not in ("var", "exp", "gamma") and bool(powers))
        elif any(atom.op not in ("var", "base") for atom, _ in powers):
            return 2
        elif any(e.denominator > 1 for _, e in powers):
            worst = 1
    return worst


def exponentials(attempt: Attempt) -> Plans:
    """Compare sums of logarithms by their products."""
    context, core = attempt.context, attempt.core
    logs = collect(core, lambda atom: atom.op == "log" and bool(atom.expr.variables))
    rest = logs.pop((), ZERO)
    simple = all(Poly([(m, 1)]).atom and 0 < abs(c.constant or 0) <= 12 for m, c in logs.items())
    if attempt.is_inequality and logs and simple and not rest.expr.variables:
        gains = Poly(term for term in core.ordered if term[1] > 0)
        larger, smaller = context.exp(gains).expr, context.exp(gains - core).expr
        order = by("lemma", larger, smaller, text="log increases")
        yield having(call("gt" if attempt.strict else "ge", larger, smaller), then=order)


def logarithms(attempt: Attempt) -> Plans:
    """Compare products of powers by their logarithms, where that plainly simplifies them."""
    return _by_logarithms(attempt, plainly=True)


def other_logarithms(attempt: Attempt) -> Plans:
    """The same where the gain is less clear, or a side's sign must be settled first."""
    return _by_logarithms(attempt, plainly=False)


def _by_logarithms(attempt: Attempt, *, plainly: bool) -> Plans:
    context, forms = (
        attempt.context,
        dict.fromkeys((attempt.core, attempt.margin)) if attempt.is_inequality else (),
    )
    pairs = [pair for form in forms for pair in product_sides(context, attempt.claim, form)]
    for larger, smaller in sorted(pairs, key=lambda pair: _mess(*pair))[:1]:
        unsigned = [side for side in (smaller, larger) if direction(context, side) <= 0]
        if plainly != (not _mess(larger, smaller) and not any(context.signs(s) & NEGATIVE for s in unsigned)):
            return
        if unsigned:
            yield attempt.settling(unsigned[0], strictly=True)
        else:
            logs = call("gt" if attempt.strict else "ge", call("log", larger.expr), call("log", smaller.expr))
            yield having(logs, then=by("lemma", larger.expr, smaller.expr, text="log increases"))


def discriminants(attempt: Attempt) -> Plans:
    """A quadratic in some atom that is nowhere negative."""
    found = []
    for atom in attempt.core.atoms if attempt.claim.op in ("le", "ge") else ():
        parts = collect(attempt.core, atom.__eq__)
        if atom.expr.variables and parts.keys() == {(), ((atom, 1),), ((atom, 2),)}:
            a, b, c = parts[((atom, 2),)], parts[((atom, 1),)], parts[()]
            needs = [call("ge", term.expr, 0) for term in (a, c, a * c * 4 - b * b)]
            if False not in attempt.cloud.truths(call("and", *needs)):
                lemma = by("lemma", a.expr, b.expr, c.expr, atom.expr, text="the discriminant")
                found.append((needs[-1].size, having(*needs, then=lemma)))
    yield from (plan for _, plan in sorted(found, key=lambda entry: entry[0])[:2])


def combinations(attempt: Attempt) -> Plans:
    """Take from the margin the multiple of a fact that cancels an awkward term."""
    if not attempt.is_inequality:
        return
    context, core, found = attempt.context, attempt.core, []
    for fact in (fact for fact in attempt.forms if fact.op in INEQUALITIES):
        known = context.form(oriented(fact)[0])
        for atom in (
            atom
            for atom in known.atoms
            if atom in core.atoms and atom.expr.variables and len(known.terms) > 1
        ):
            if atom.op == "var" and len(atoms_in(known)) == 1:
                continue
            ours, theirs = (collect(poly, atom.__eq__) for poly in (core, known))
            for key in (key for key in ours if key and key in theirs):
                multiple = ours[key] * context.power(theirs[key], -1)
                rest = core - multiple * known
                signs = attempt.cloud.sign(multiple.expr) & ~NOUGHT, attempt.cloud.sign(rest.expr) & NEGATIVE
                if signs == (POSITIVE, 0) and len(atoms_in(rest)) < len(atoms_in(core, known)):
                    found.append((rest, multiple, fact, known))
    for rest, multiple, fact, known in sorted(found, key=lambda entry: entry[0].expr.size)[:3]:
        strict = attempt.strict and not oriented(fact)[1]
        signs = [call("gt" if attempt.strict else "ge", multiple.expr, 0)] if multiple != ONE else []
        yield having(
            *signs,
            call("gt" if strict else "ge", rest.expr, 0),
            call("ge" if not oriented(fact)[1] or not attempt.strict else "gt", (multiple * known).expr, 0),
        )
