"""Integer variables and factorials: small values one by one, induction, and Stirling's bounds."""

from __future__ import annotations

from ...theory.notation.tree import Expr, call, var
from ..certificates.lemmas import binomial_bounds, stirling_approximation, stirling_bounds
from ..certificates.ranges import POSITIVE
from .attempt import Attempt, Plans, by, having
from .solving import atoms_in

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


def early_induction(attempt: Attempt) -> Plans:
    """Induction, where several factorials would make Stirling's bounds unwieldy."""
    gammas = [atom for atom in atoms_in(attempt.core) if atom.op == "gamma" and atom.expr.variables]
    return induction(attempt) if len(gammas) > 1 else iter(())


def factorials(attempt: Attempt) -> Plans:
    """Write a factorial as Stirling's approximation times the exponential of a small remainder."""
    context, rest = attempt.context, attempt.fresh
    for atom in atoms_in(attempt.core) if attempt.is_inequality else ():
        if atom.op != "gamma" or not atom.expr.variables:
            continue
        u = atom.args[0] - 1
        if context.signs(u) != POSITIVE:
            yield by("cases", call("gt", u.expr, 0)) if context.signs(u) & POSITIVE else None
            return
        approximation, bounds = stirling_approximation(u.expr), stirling_bounds(rest, u.expr)
        bounds = bounds[:2] if sum(a.op == "gamma" for a in attempt.atoms) > 1 else bounds
        remainder = call("log", atom.expr) - approximation
        kept = [fact for fact in attempt.facts if atom.expr not in set(fact.nodes())]
        plan = having(*bounds, then=by("keep", *kept, *bounds))
        plan = by(
            "rewrite",
            atom.expr,
            call("exp", approximation + rest),
            then=(by("rewrite", rest, remainder), plan),
        )
        plan = by(
            "lemma",
            atom.args[0].expr,
            text="Stirling's bounds",
            then=(by("let", rest, remainder, then=(plan,)),),
        )
        yield by("have", attempt.asserting(attempt.core), then=(plan,))
        return
