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
    written = tuple(map(context.form, comparison.args))
    by_exp = collect(form, lambda atom: atom.op == "exp")
    grouped = [Poly([(key, 1)]) * c for key, c in by_exp.items()]
    options = [written, written[::-1]] if form in (written[0] - written[1], written[1] - written[0]) else []
    options += [(grouped[0], -grouped[1]), (grouped[1], -grouped[0])] if len(grouped) == 2 else []
    options += filter(None, [two_sides(context, form)])
    for larger, smaller in dict.fromkeys(pair for pair in options if pair[0] - pair[1] == form):
        parts = [part for side in (larger, smaller) for part in factored(side)[1]]
        undone = [
            (f, k)
            for f, k in parts
            if f.expr.variables and (k.denominator > 1 or abs(k) > 6 or (f.atom and f.atom.op == "exp"))
        ]
        buried = any(
            len(f.terms) > 1 and any(a.op == "exp" and a.expr.variables for a in f.atoms) for f, _ in parts
        )
        if undone and not buried and context.signs(larger) & context.signs(smaller) & POSITIVE:
            yield larger, smaller


def logarithms(attempt: Attempt) -> Plans:
    """Compare products of powers by their logarithms, and sums of logarithms by their products."""
    if not attempt.is_inequality:
        return
    context, core, op = attempt.context, attempt.core, "gt" if attempt.strict else "ge"
    logs = collect(core, lambda atom: atom.op == "log" and bool(atom.expr.variables))
    rest = logs.pop((), ZERO)
    if (
        logs
        and not rest.expr.variables
        and all(
            len(m) == 1 and m[0][1] == 1 and c.constant is not None and abs(c.constant) <= 12
            for m, c in logs.items()
        )
    ):
        gains = Poly(term for term in core.ordered if term[1] > 0)
        larger, smaller = context.exp(gains).expr, context.exp(gains - core).expr
        yield having(call(op, larger, smaller), then=by("lemma", larger, smaller, text="log increases"))
        return
    pairs = [
        pair
        for form in dict.fromkeys((attempt.margin, core))
        for pair in product_sides(context, attempt.claim, form)
    ]
    for larger, smaller in pairs[:1]:
        if not all(direction(context, side) > 0 for side in (smaller, larger)):
            unsigned = smaller if direction(context, smaller) <= 0 else larger
            yield attempt.settling(unsigned, strictly=True)
        else:
            then = by("lemma", larger.expr, smaller.expr, text="log increases")
            yield having(call(op, call("log", larger.expr), call("log", smaller.expr)), then=then)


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
