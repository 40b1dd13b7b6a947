"""Algebra on the margin: its factors, squares and discriminants, and multiples of the facts."""

from __future__ import annotations

import itertools

from ....theory.terms.logic import INEQUALITIES, NEGATIVE, NOUGHT, POSITIVE, at_least_zero, oriented
from ....theory.terms.tree import call
from ...kernel.normal_form.polynomials import HALF, Poly, canonical
from ..attempt import Attempt, Plans, by, having
from ..solving import atoms_in, collect


def separately(attempt: Attempt) -> Plans:
    """Settle the simplest of several factors."""
    if attempt.claim.op not in INEQUALITIES | {"ne"} or len(attempt.open_factors) < 2:
        return
    factor = attempt.open_factors[0]
    yield attempt.settling(factor, strictly=attempt.claim.op in ("lt", "gt", "ne"))
    if not attempt.strict:
        yield by("cases", call("gt", factor.expr, 0))


def squares(attempt: Attempt) -> Plans:
    """Put a square root alone on one side, and square both."""
    for atom in reversed(attempt.core.atoms) if attempt.is_inequality else ():
        parts, key = collect(attempt.core, atom.__eq__), ((atom, HALF),)
        if atom.op != "base" or not atom.expr.variables or parts.keys() != {(), key}:
            continue
        root, rest = Poly([(key, 1)]) * parts[key], parts[()]
        larger, smaller = (root, -rest) if attempt.cloud.sign(root.expr) & POSITIVE else (rest, -root)
        squared = attempt.asserting(larger * larger - smaller * smaller)
        lemma = by("lemma", larger.expr, smaller.expr, text="squaring")
        plan = attempt.showing(call("ge", larger.expr, 0), squared, then=lemma)
        whole = False not in attempt.cloud.truths(squared)
        yield plan if whole else by("cases", call("gt", smaller.expr, 0), then=(plan, None))
        return


def outer_squares(attempt: Attempt) -> Plans:
    """The same, where a transcendental function is under the root."""
    inner = atoms_in(*(atom.args[0] for atom in attempt.core.atoms if atom.op == "base"))
    return (
        squares(attempt) if any(a.op not in ("var", "base") and a.expr.variables for a in inner) else iter(())
    )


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


def discards(attempt: Attempt) -> Plans:
    """Do without a term that only helps, or without whichever of two is the smaller."""
    context, core, cloud = attempt.context, attempt.core, attempt.cloud
    if not attempt.is_inequality or not 2 < len(core.terms) <= 12:
        return
    terms = [term for pair in core.ordered if not context.signs(term := Poly([pair])) & NEGATIVE]
    spare = [term for term in terms if len(atoms_in(core - term)) < len(atoms_in(core))]
    holds = {term: cloud.truths(attempt.asserting(core - term), ties=False) for term in spare}
    yield from (having(attempt.asserting(core - term)) for term in spare if all(holds[term]))
    for a, b in itertools.combinations(spare, 2):
        larger = cloud.truths(call("ge", a.expr, b.expr))
        if all(
            without_b if first else without_a
            for first, without_a, without_b in zip(larger, holds[a], holds[b], strict=True)
            if first is not None and None not in (without_a, without_b)
        ):
            halves = tuple(having(attempt.asserting(core - term)) for term in (b, a))
            yield by("cases", call("ge", a.expr, b.expr), then=halves)


def cancellations(attempt: Attempt) -> Plans:
    """Combinations that keep the margin linear in logarithms, or that cancel a factorial."""
    linear = all(atom.op in ("var", "log", "base", "pi") for atom in attempt.atoms)
    logs = [atom for atom in attempt.core.atoms if atom.op == "log" and atom.expr.variables]
    alone = all(not atom.args[0].atom or atom.args[0].atom not in attempt.core.atoms for atom in logs)
    inductive = any(atom.op == "gamma" for atom in atoms_in(*attempt.forms.values()))
    return itertools.islice(combinations(attempt), 2 if (linear and logs and alone) or inductive else 0)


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
                attempt.state.spend(0.5 + len(rest.terms) / 10)
                signs = cloud.sign(multiple.expr) & ~NOUGHT, cloud.sign(rest.expr) & NEGATIVE
                if signs == (POSITIVE, 0) and len(atoms_in(rest)) < len(atoms_in(core, known)):
                    found.append((rest, multiple, known, oriented(fact)[1]))
    for rest, multiple, known, strict in sorted(found, key=lambda entry: entry[0].expr.size)[:3]:
        strict &= attempt.strict
        needs = (multiple, strict), (rest, attempt.strict and not strict), (multiple * known, strict)
        yield attempt.showing(*(at_least_zero(poly.expr, strictly) for poly, strictly in needs))
