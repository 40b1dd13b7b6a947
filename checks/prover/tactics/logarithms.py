"""Taking logarithms of both sides, and undoing them."""

from __future__ import annotations

from collections.abc import Iterator

from ....theory.terms.logic import INEQUALITIES, NEGATIVE, POSITIVE, at_least_zero, oriented
from ....theory.terms.tree import Expr, call
from ...kernel.normal_form.context import Context
from ...kernel.normal_form.polynomials import ZERO, Poly, factored, total
from ..attempt import Attempt, Plan, Plans, by, having
from ..solving import collect, direction


def two_sides(context: Context, poly: Poly) -> tuple[Poly, Poly] | None:
    """Its positive terms and its negative ones, if the sign of each term is known."""
    terms = [Poly([term]) for term in poly.ordered]
    gains = [term for term in terms if not context.signs(term) & NEGATIVE]
    losses = [term for term in terms if term not in gains and not context.signs(term) & POSITIVE]
    return (total(gains), -total(losses)) if gains and losses and len(gains + losses) == len(terms) else None


def product_sides(
    context: Context, comparison: Expr, form: Poly, complexity: int = 1
) -> Iterator[tuple[Poly, Poly]]:
    """Ways to read form > 0 as larger > smaller, where the logarithms of the sides fall apart."""
    left, right = map(context.form, comparison.args)
    grouped = [Poly([(key, 1)]) * c for key, c in collect(form, lambda atom: atom.op == "exp").items()]
    options = [(grouped[0], -grouped[1]), (grouped[1], -grouped[0])] if len(grouped) == 2 else []
    options += [(left, right), (right, left), *filter(None, [two_sides(context, form)])]
    for larger, smaller in dict.fromkeys(pair for pair in options if pair[0] - pair[1] == form):
        if (
            context.signs(larger) & context.signs(smaller) & POSITIVE
            and min(_log_complexity(larger), _log_complexity(smaller)) < 2
            and _log_complexity(larger, smaller) <= complexity
        ):
            yield larger, smaller


def has_hard_power(*sides: Poly) -> bool:
    """Whether a logarithm would undo a root, a high power or an exponential."""
    parts = [(f, k) for side in sides for f, k in factored(side)[1] if f.expr.variables]
    return any(k.denominator > 1 or abs(k) > 6 or (f.atom and f.atom.op == "exp") for f, k in parts)


def _log_complexity(*sides: Poly) -> int:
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


def exponentiate(attempt: Attempt) -> Plans:
    """Compare sums of logarithms by their products."""
    context, core = attempt.context, attempt.core
    logs = collect(core, lambda atom: atom.op == "log" and bool(atom.expr.variables))
    rest = logs.pop((), ZERO)
    simple = all(Poly([(m, 1)]).atom and 0 < abs(c.constant or 0) <= 12 for m, c in logs.items())
    if attempt.is_inequality and logs and simple and not rest.expr.variables:
        gains = Poly(term for term in core.ordered if term[1] > 0)
        larger, smaller = context.exp(gains).expr, context.exp(gains - core).expr
        order = by("lemma", larger, smaller, text="log increases")
        logged = any(
            a.op == "log"
            for fact, form in attempt.forms.items()
            if len(fact.variables) > 1
            for a in form.atoms
        )
        if logged or larger.size + smaller.size > 12 * core.expr.size:
            return
        yield having(call("gt" if attempt.strict else "ge", larger, smaller), then=order)


def take_logs(attempt: Attempt) -> Plans:
    """Compare products of powers by their logarithms, where that plainly simplifies them."""
    return _by_logarithms(attempt, clear=True)


def take_logs_speculatively(attempt: Attempt) -> Plans:
    """The same where the gain is less clear, or a side's sign must be settled first."""
    return _by_logarithms(attempt, clear=False)


def _in_logarithms(context: Context, inequality: Expr, *forms: Poly) -> tuple[Expr, Poly, Poly] | None:
    """An inequality between positive products, as one between their logarithms; and its sides."""
    pairs = (pair for form in forms for pair in product_sides(context, inequality, form, 2))
    for larger, smaller in sorted(
        pairs, key=lambda pair: sum(len(f.terms) - 1 for x in pair for f, _ in factored(x)[1])
    ):
        if direction(context, larger) > 0 < direction(context, smaller):
            difference = context.log(larger) - context.log(smaller)
            return at_least_zero(difference.expr, oriented(inequality)[1]), larger, smaller
    return None


def take_logs_of_facts(attempt: Attempt) -> Plans:
    """Take logarithms of the claim and of the hypotheses together, which makes power products linear."""
    context, core = attempt.context, attempt.core
    links = [fact for fact in attempt.forms if fact.op in INEQUALITIES and len(fact.variables) > 1]
    if not attempt.is_inequality or not links:
        return
    found = {fact: _in_logarithms(context, fact, context.form(oriented(fact)[0])) for fact in links}
    facts = {
        fact: logs
        for fact, logs in found.items()
        if logs and (has_hard_power(*logs[1:]) or len(attempt.forms[fact].terms) == 2)
    }
    ops = {atom.op for atom in core.atoms if atom.expr.variables}
    own = _in_logarithms(context, attempt.claim, core, attempt.margin)
    if own and not has_hard_power(*own[1:]) and min(len(side.terms) for side in own[1:]) > 1:
        own = None
    if not any(
        len(attempt.forms[fact].terms) == 2 or not _log_complexity(*logs[1:]) or _is_power(*logs[1:])
        for fact, logs in facts.items()
    ):
        return
    if not (own or ("log" in ops and "exp" not in ops)):
        return
    hard = [fact for fact, logs in facts.items() if has_hard_power(*logs[1:])]
    if not hard and not (
        own and has_hard_power(*own[1:]) and not _log_complexity(*own[1:]) and "gamma" not in ops
    ):
        return
    others = [fact for fact in attempt.facts if fact not in hard]
    taken = [logs[0] for logs in facts.values()]
    needs = [
        needed
        for tree in (*taken, *(own or ())[:1])
        for _, _, needed in Context(context.integers).assume(*others).unmet(tree)
    ]
    signs = [needed for needed in dict.fromkeys(needs) if needed.op in INEQUALITIES]
    plan = having(*signs, then=by("keep", *others, *signs, *taken))
    for logs, larger, smaller in facts.values():
        plan = by("have", logs, then=(_by_order(larger, smaller), plan))
    yield by("have", own[0], then=(plan, _by_order(*own[1:]))) if own else plan


def _is_power(*sides: Poly) -> bool:
    """Whether one side is a single product with an exponential in it."""
    return any(
        len(side.terms) == 1 and any(a.op == "exp" and a.expr.variables for a in side.atoms) for side in sides
    )


def of_gaussians(attempt: Attempt) -> Plans:
    """Free the exponent of a side such as exp(x^2 / 8), as in a bound on a moment generating function."""
    context = attempt.context
    for larger, smaller in (
        product_sides(context, attempt.claim, attempt.margin, 2) if attempt.is_inequality else ()
    ):
        exponents = [
            a.args[0] for side in (larger, smaller) if _is_power(side) for a in side.atoms if a.op == "exp"
        ]
        curved = any(e > 1 for exponent in exponents for monomial in exponent.terms for _, e in monomial)
        if curved and all(atom.op != "erf" for atom in attempt.atoms):
            logs = call("gt" if attempt.strict else "ge", call("log", larger.expr), call("log", smaller.expr))
            signs = [call("gt", side.expr, 0) for side in (larger, smaller)]
            yield attempt.showing(*signs, then=having(logs, then=_by_order(larger, smaller)))
            return


def _by_order(larger: Poly, smaller: Poly) -> Plan:
    return by("lemma", larger.expr, smaller.expr, text="log increases")


def _by_logarithms(attempt: Attempt, *, clear: bool) -> Plans:
    context = attempt.context
    forms = dict.fromkeys((attempt.core, attempt.margin)) if attempt.is_inequality else ()
    pairs = [p for form in forms for p in product_sides(context, attempt.claim, form) if has_hard_power(*p)]
    for larger, smaller in sorted(pairs, key=lambda pair: _log_complexity(*pair))[:1]:
        unsigned = [side for side in (smaller, larger) if direction(context, side) <= 0]
        if clear != (
            not _log_complexity(larger, smaller) and not any(context.signs(s) & NEGATIVE for s in unsigned)
        ):
            return
        if unsigned:
            yield attempt.settling(unsigned[0], strictly=True)
        else:
            logs = call("gt" if attempt.strict else "ge", call("log", larger.expr), call("log", smaller.expr))
            yield having(logs, then=_by_order(larger, smaller))
