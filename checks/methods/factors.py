"""Signs of products: factor by factor, by logarithms, and by taking away a multiple of a fact."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from ...theory.notation.tree import Expr, call
from ..certificates.context import Context
from ..certificates.formulas import INEQUALITIES, at_least_zero, gap, oriented
from ..certificates.polynomials import ZERO, Poly, canonical, factored, total
from ..certificates.ranges import NEGATIVE, NOUGHT, POSITIVE
from .attempt import Attempt, Plan, Plans, by, having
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
    """Ways to read form > 0 as larger > smaller, where the logarithms of the sides fall apart."""
    left, right = map(context.form, comparison.args)
    grouped = [Poly([(key, 1)]) * c for key, c in collect(form, lambda atom: atom.op == "exp").items()]
    options = [(grouped[0], -grouped[1]), (grouped[1], -grouped[0])] if len(grouped) == 2 else []
    options += [(left, right), (right, left), *filter(None, [two_sides(context, form)])]
    for larger, smaller in dict.fromkeys(pair for pair in options if pair[0] - pair[1] == form):
        if context.signs(larger) & context.signs(smaller) & POSITIVE and _mess(larger, smaller) < 2:
            yield larger, smaller


def has_hard_power(*sides: Poly) -> bool:
    """Whether a logarithm would undo a root, a high power or an exponential."""
    parts = [(f, k) for side in sides for f, k in factored(side)[1] if f.expr.variables]
    return any(k.denominator > 1 or abs(k) > 6 or (f.atom and f.atom.op == "exp") for f, k in parts)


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


def _in_logarithms(context: Context, inequality: Expr, *forms: Poly) -> tuple[Expr, Poly, Poly] | None:
    """An inequality between positive products, as one between their logarithms; and its sides."""
    pairs = (pair for form in forms for pair in product_sides(context, inequality, form))
    for larger, smaller in sorted(
        pairs, key=lambda pair: sum(len(f.terms) - 1 for x in pair for f, _ in factored(x)[1])
    ):
        if direction(context, larger) > 0 < direction(context, smaller):
            difference = context.log(larger) - context.log(smaller)
            return at_least_zero(difference.expr, oriented(inequality)[1]), larger, smaller
    return None


def all_logarithms(attempt: Attempt) -> Plans:
    """Take logarithms of the claim and of the hypotheses together, which makes power products linear."""
    context = attempt.context
    links = [fact for fact in attempt.forms if fact.op in INEQUALITIES and len(fact.variables) > 1]
    if not attempt.is_inequality or not links:
        return
    found = {fact: _in_logarithms(context, fact, context.form(oriented(fact)[0])) for fact in links}
    facts = {
        fact: logs
        for fact, logs in found.items()
        if logs
        and any(a.args or len(logs[1].atoms + logs[2].atoms) > 2 for a in attempt.forms[fact].atoms)
        or (logs and has_hard_power(*logs[1:]))
    }
    linear = all(atom.op != "exp" for atom in attempt.core.atoms) and any(
        atom.op == "log" for atom in attempt.core.atoms
    )
    own = _in_logarithms(context, attempt.claim, attempt.core, attempt.margin)
    own = None if own and linear and not has_hard_power(*own[1:]) and len(attempt.core.terms) > 2 else own
    if (
        not (own or linear)
        or not any(has_hard_power(*logs[1:]) for logs in (*facts.values(), own) if logs)
        or not facts
    ):
        return
    facts |= {fact: logs for fact, logs in found.items() if logs and len(attempt.forms[fact].terms) == 2}
    kept = [*(fact for fact in attempt.facts if fact not in facts), *(logs[0] for logs in facts.values())]
    signs = [
        call("gt", atom.args[0].expr, 0)
        for atom in atoms_in(
            *(context.form(gap(f)) for f in kept if f.op in INEQUALITIES),
            context.form(gap(own[0])) if own else ZERO,
        )
        if atom.op == "log" and atom.expr.variables
    ]
    bare = Context(context.integers).assume(*(fact for fact in attempt.facts if fact not in facts))
    signs = [sign for sign in signs if not bare.truth(sign)]
    plan = having(*signs, then=by("keep", *signs, *kept))
    for logs, larger, smaller in facts.values():
        plan = by("have", logs, then=(_by_order(larger, smaller), plan))
    yield by("have", own[0], then=(plan, _by_order(*own[1:]))) if own else plan


def _by_order(larger: Poly, smaller: Poly) -> Plan:
    return by("lemma", larger.expr, smaller.expr, text="log increases")


def _by_logarithms(attempt: Attempt, *, plainly: bool) -> Plans:
    context, forms = (
        attempt.context,
        dict.fromkeys((attempt.core, attempt.margin)) if attempt.is_inequality else (),
    )
    pairs = [p for form in forms for p in product_sides(context, attempt.claim, form) if has_hard_power(*p)]
    for larger, smaller in sorted(pairs, key=lambda pair: _mess(*pair))[:1]:
        unsigned = [side for side in (smaller, larger) if direction(context, side) <= 0]
        if plainly != (not _mess(larger, smaller) and not any(context.signs(s) & NEGATIVE for s in unsigned)):
            return
        if unsigned:
            yield attempt.settling(unsigned[0], strictly=True)
        else:
            logs = call("gt" if attempt.strict else "ge", call("log", larger.expr), call("log", smaller.expr))
            yield having(logs, then=_by_order(larger, smaller))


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
                found.append((needs[-1].size, attempt.showing(*needs, then=lemma)))
    yield from (plan for _, plan in sorted(found, key=lambda entry: entry[0])[:2])


def cancellations(attempt: Attempt) -> Plans:
    """Combinations that only make the margin shorter, or keep it linear in logarithms."""
    linear = all(atom.op in ("var", "log", "base", "pi") for atom in attempt.atoms)
    logs = [atom for atom in attempt.core.atoms if atom.op == "log" and atom.expr.variables]
    alone = all(not atom.args[0].atom or atom.args[0].atom not in attempt.core.atoms for atom in logs)
    return itertools.islice(combinations(attempt), 2 if linear and logs and alone else 0)


def combinations(attempt: Attempt) -> Plans:
    """Take from the margin the multiple of a fact that cancels an awkward term."""
    if not attempt.is_inequality:
        return
    context, core, cloud, found = attempt.context, attempt.core, attempt.cloud, []
    for fact in (fact for fact in attempt.forms if fact.op in INEQUALITIES):
        known = context.form(oriented(fact)[0])
        shared = [atom for atom in known.atoms if atom in core.atoms and atom.expr.variables]
        for atom in shared if len(known.terms.keys() - {()}) > 1 else ():
            ours, theirs = (collect(poly, atom.__eq__) for poly in (core, known))
            for key in (key for key in ours if key and key in theirs):
                multiple = ours[key] * context.power(theirs[key], -1)
                rest = canonical(core - multiple * known)
                attempt.shop.spend(0.5 + len(rest.terms) / 10)
                signs = cloud.sign(multiple.expr) & ~NOUGHT, cloud.sign(rest.expr) & NEGATIVE
                if signs == (POSITIVE, 0) and len(atoms_in(rest)) < len(atoms_in(core, known)):
                    found.append((rest, multiple, known, oriented(fact)[1]))
    for rest, multiple, known, strict in sorted(found, key=lambda entry: entry[0].expr.size)[:3]:
        strict &= attempt.strict
        needs = (multiple, strict), (rest, attempt.strict and not strict), (multiple * known, strict)
        yield attempt.showing(*(at_least_zero(poly.expr, strictly) for poly, strictly in needs))
