"""Integer variables and factorials: small values one by one, induction, and Stirling's bounds."""

from __future__ import annotations

from ...theory.notation.tree import Expr, call, var
from ..certificates.lemmas import stirling_remainder
from ..certificates.ranges import POSITIVE
from .attempt import Attempt, Plans, by
from .solving import atoms_in

_FEW = 40


def _ranges(attempt: Attempt) -> list[tuple[Expr, float, float]]:
    """The integer variables with their ends, the narrowest first."""
    names = sorted(attempt.context.integers.intersection(attempt.survey[0].names))
    ends = [(var(name), *attempt.context.range(attempt.context.form(var(name)))[:2]) for name in names]
    return sorted(((n, lo, hi) for n, lo, hi in ends if lo < hi), key=lambda entry: entry[2] - entry[1])  # pyright: ignore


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
    for n, lo, _ in _ranges(attempt):
        assumed = any(
            fact.op in ("lt", "le", "gt", "ge")
            and n - 1 in set(fact.nodes())
            and fact.size >= attempt.claim.size
            for fact in attempt.facts
        )
        if not isinstance(lo, float) and not assumed and any(n.name in names for names in inside):
            yield by("induction", n)


def factorials(attempt: Attempt) -> Plans:
    """Write a factorial as Stirling's approximation times the exponential of a small remainder."""
    if not attempt.is_inequality:
        return
    context, rest = attempt.context, attempt.fresh
    for atom in (atom for atom in atoms_in(attempt.core) if atom.op == "gamma" and atom.expr.variables):
        u = atom.args[0] - 1
        if context.signs(u) != POSITIVE:
            yield from [by("cases", call("gt", u.expr, 0))] if context.signs(u) & POSITIVE else []
            return
        remainder, (factorial, approximation) = stirling_remainder(u.expr), stirling_remainder(u.expr).args
        bounds = [
            call("gt", rest, 0),
            call("lt", rest, 1 / (12 * u.expr)),
            call("gt", rest, 1 / (12 * u.expr) - 1 / (360 * u.expr**3)),
        ]
        same = by("rewrite", rest, remainder)
        forget = by("keep", *attempt.facts, *bounds)
        written = by("rewrite", atom.expr, call("exp", approximation + rest), then=(same, None))
        named = by(
            "let",
            rest,
            remainder,
            then=(
                by(
                    "lemma",
                    u.expr,
                    text="Stirling's bounds",
                    then=(by("rewrite", remainder, rest, then=(None, written)),),
                ),
            ),
        )
        yield by("have", attempt.asserting(attempt.core), then=(named,))
        return
