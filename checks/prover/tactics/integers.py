"""Integer variables and factorials: small values one by one, induction, and Stirling's bounds."""

from __future__ import annotations

import itertools

from ....theory.terms.logic import POSITIVE
from ....theory.terms.tree import Expr, call, var
from ...kernel.lemmas import binomial_bounds, stirling_approximation, stirling_bounds
from ...kernel.normal_form.polynomials import Atom
from ..attempt import Attempt, Plans, by, having
from ..solving import atoms_in

_FEW = 40


def _ranges(attempt: Attempt) -> list[tuple[Expr, float, float]]:
    """The integer variables with their ends, the narrowest first."""
    names = sorted(attempt.context.integers.intersection(attempt.survey[0].names))
    ends = [(var(name), *attempt.context.range(attempt.context.form(var(name)))[:2]) for name in names]
    return sorted(((n, lo, hi) for n, lo, hi in ends if lo < hi), key=lambda entry: entry[2] - entry[1])  # pyright: ignore


def few_values(attempt: Attempt) -> Plans:
    """Halve a range of a handful of integers, if they are inside a function."""
    inside = [atom.expr.variables for atom in atoms_in(attempt.core) if atom.args]
    for n, lo, hi in _ranges(attempt)[:1]:
        if hi - lo < 8 and any(n.name in names for names in inside):
            yield by("cases", call("le", n, int(lo + hi) // 2))


def small_values(attempt: Attempt) -> Plans:
    """Halve a short range, or take the first few values of a long one apart from the rest."""
    for n, lo, hi in _ranges(attempt)[:2]:
        if hi - lo <= _FEW:
            yield by("cases", call("le", n, int(lo + hi) // 2))
            return
        if isinstance(lo, float):
            yield by("cases", call("le", n, 0 if hi > 0 else int(hi) - 1))
        elif abs(lo) < _FEW:
            yield by("cases", call("le", n, int(lo + max(abs(lo) - 1, 0))))


def induction(attempt: Attempt) -> Plans:
    """Assume the claim at n - 1, where n is in a factorial or an exponent."""
    inside = [atom.expr.variables for atom in atoms_in(attempt.core) if atom.op in ("gamma", "exp", "pow")]
    if any(
        fact.size >= attempt.claim.size and fact.variables >= attempt.claim.variables
        for fact in attempt.facts
    ):
        return  # that is most likely the hypothesis of an induction already
    for n, lo, _ in sorted(
        _ranges(attempt), key=lambda entry: -sum(entry[0].name in names for names in inside)
    ):
        if not isinstance(lo, float) and any(n.name in names for names in inside):
            yield by("induction", n)


def binomials(attempt: Attempt) -> Plans:
    """Keep one classical bound on a binomial coefficient, and forget the rest about it."""
    context, name = attempt.context, attempt.fresh
    for node in (node for node in attempt.claim.nodes() if node.op == "binomial" and node.args[1].variables):
        n, k = node.args
        if not all(context.is_whole(context.form(arg)) for arg in node.args):
            continue
        for needed in (call("ge", k, 1), call("le", k, n)):
            if not context.truth(needed):
                yield by("cases", needed)
                return
        kept = [fact for fact in attempt.facts if node not in set(fact.nodes())]
        for bound in binomial_bounds(n, k):
            if False not in attempt.cloud.truths(attempt.claim.replace({node: bound.args[1]})):
                known = bound, call("gt", node, 0)
                named = by("let", name, node, then=(by("rewrite", node, name),))
                yield by(
                    "lemma",
                    n,
                    k,
                    text="bounds on binomials",
                    then=(having(*known, then=by("keep", *kept, *known, then=(named,))),),
                )


def factorials(attempt: Attempt) -> Plans:
    """Stirling's bounds and induction; induction first if the factorials involve several variables."""
    gammas = [atom for atom in atoms_in(attempt.core) if atom.op == "gamma" and atom.expr.variables]
    if gammas and attempt.is_inequality:
        ways = [_by_stirling(attempt, gammas[0]), induction(attempt)]
        several = len(frozenset().union(*(atom.expr.variables for atom in gammas))) > 1
        yield from itertools.chain(*(ways[::-1] if several else ways))


def _by_stirling(attempt: Attempt, gamma: Atom) -> Plans:
    """Write a factorial as Stirling's approximation times the exponential of a small remainder."""
    rest, u = attempt.fresh, gamma.args[0] - 1
    if (signs := attempt.context.signs(u)) != POSITIVE:
        yield by("cases", call("gt", u.expr, 0)) if signs & POSITIVE else None
        return
    approximation, bounds = stirling_approximation(u.expr), stirling_bounds(rest, u.expr)
    remainder = call("log", gamma.expr) - approximation
    kept = [fact for fact in attempt.facts if gamma.expr not in set(fact.nodes())]
    for known in (bounds[:2], bounds):
        then = by("rewrite", rest, remainder), having(*known, then=by("keep", *kept, *known))
        written = by("rewrite", gamma.expr, call("exp", approximation + rest), then=then)
        named = by("let", rest, remainder, then=(written,))
        quoted = by("lemma", gamma.args[0].expr, text="Stirling's bounds", then=(named,))
        yield by("have", attempt.asserting(attempt.core), then=(quoted,))
