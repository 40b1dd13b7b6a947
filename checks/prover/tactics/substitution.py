"""Eliminating variables by equations, naming subterms, and changes of variable."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from ....theory.terms.functions import FUNCTIONS
from ....theory.terms.logic import NOUGHT, gap
from ....theory.terms.rationals import bits
from ....theory.terms.tree import COMPARISONS, PI, Expr, call, var
from ...kernel.goals import Goal
from ...kernel.normal_form.context import Context
from ...kernel.normal_form.laws import RISING
from ...kernel.normal_form.polynomials import Poly, factored
from ...kernel.normal_form.ranges import Range
from ..attempt import Attempt, Plan, Plans, by, having
from ..solving import atoms_in, direction, roots
from ..witnesses.points import descend, rounded


def summary(context: Context, name: Expr, term: Expr) -> list[Expr]:
    """The little that is worth keeping about a term when a name takes its place."""
    lo, hi, lo_open, hi_open = context.range(form := context.form(term))
    facts = []
    for end, is_open, sense, turn in ((lo, lo_open, "g", -1), (hi, hi_open, "l", 1)):
        if not isinstance(end, float):
            short = end if bits(end) < 40 else rounded(end + turn * abs(Fraction(end)) / 100, 2)
            facts.append(call(sense + "et"[is_open], name, short))
    if (sign := direction(context, form)) and Range(lo, hi, lo_open, hi_open).signs & NOUGHT:
        facts.append(call("gt" if sign > 0 else "lt", name, 0))
    match term.op:
        case "floor":
            facts += [call("le", name, term.args[0]), call("gt", name, term.args[0] - 1)]
        case "ceil":
            facts += [call("ge", name, term.args[0]), call("lt", name, term.args[0] + 1)]
        case "max" | "min":
            facts += [call("ge" if term.op == "max" else "le", name, arg) for arg in term.args]
    return facts


def _survives(attempt: Attempt, facts: list[Expr], claim: Expr, integers: frozenset[str]) -> bool:
    """Whether a goal with weaker facts still looks true, even after a short hunt for a counterexample."""
    weaker = Attempt(Goal(Context(integers).assume(*facts), claim), attempt.state)
    if weaker.looks_false:
        return False
    attempt.state.spend(4 + sum(min(tree.size, 200) for tree in (claim, *facts)) / 6)
    chart = weaker.survey[0]
    lowest = descend(chart, claim, attempt.state.rng, 10)
    return False not in lowest.where(chart.feasible(lowest)).truths(claim, ties=False)


def equations(attempt: Attempt) -> Plans:
    """Forget the last definition if the claim survives that; else put a value in a variable's place."""
    context = attempt.context
    for fact in reversed(attempt.facts):
        if fact.op == "eq" and fact.args[0].op == "var" and fact.args[0].name not in fact.args[1].variables:
            name, term = fact.args
            if term.variables and term.args and term.op != "piecewise":
                kept = [other for other in attempt.facts if other != fact]
                known = [each for each in summary(context, name, term) if each not in kept]
                if _survives(attempt, [*kept, *known], attempt.claim, context.integers):
                    plan = by("keep", *kept, *known)
                    for each in reversed(known):
                        plan = by("have", each, then=(by("rewrite", name, term), plan))
                    yield plan
            yield by("rewrite", name, term)
            return
    for form in attempt.forms.values():
        if context.signs(form) == NOUGHT:
            solutions = [
                (name, root) for name in sorted(form.expr.variables) for root, _ in roots(context, form, name)
            ]
            solutions.sort(
                key=lambda pair: (
                    pair[0] in context.integers,
                    len(context.unmet(pair[1].expr)),
                    pair[1].expr.size,
                )
            )
            for name, root in solutions[:2]:
                if not attempt.cloud.sign(var(name) - root.expr) & ~NOUGHT:
                    yield by("rewrite", var(name), root.expr)
                    return
    for name in sorted(attempt.claim.variables):
        if (value := context.form(var(name))).constant is not None:
            yield by("rewrite", var(name), value.expr)
            return


def naming(attempt: Attempt, term: Expr, name: Expr, then: Plan | None = None) -> Plan | None:
    """Put a new variable in a term's place, and keep only its summary."""
    rewrite = by("rewrite", term, name, then=(None, then))
    return having(*summary(attempt.context, term, term), then=by("let", name, term, then=(rewrite,)))


def abstractions(attempt: Attempt) -> Plans:
    """Name a floor, or a repeated subterm that is the only way in which several variables enter."""
    return _named(attempt, eagerly=False)


def other_abstractions(attempt: Attempt) -> Plans:
    """Name any subterm that is the only way in which some variable enters."""
    return _named(attempt, eagerly=True)


def _named(attempt: Attempt, *, eagerly: bool) -> Plans:
    context, name = attempt.context, attempt.fresh
    whole = Expr(
        "and", attempt.claim, *(fact for fact in attempt.facts if len(fact.variables) > 1 or fact.size > 4)
    )
    nodes = list(whole.nodes())
    if attempt.claim.op not in COMPARISONS or any(node.op == "piecewise" for node in nodes):
        return
    uses, own = Counter(arg for node in nodes for arg in node.args), set(attempt.claim.nodes())
    terms = [node for node in nodes if node.args and node.variables and not node.is_formula]
    plain = [
        t for t in terms if t.op in ("floor", "ceil") or (t in own and t.size > (4 if uses[t] > 1 else 14))
    ]
    terms = [t for t in terms if t in own and t.size > 2 and t not in plain] if eagerly else plain
    tried = 0
    for term in sorted(terms, key=lambda node: -node.size)[:40]:
        gone = term.variables - whole.replace({term: name}).variables
        hard = gone and term.op in ("exp", "log", "pow", "abs", "max", "min")
        if len(gone & attempt.core.expr.variables) > 1 or term.op in ("floor", "ceil") or (eagerly and hard):
            facts = [fact.replace({term: name}) for fact in (*attempt.facts, *summary(context, term, term))]
            integers = context.integers | ({name.name} if context.is_whole(context.form(term)) else set())
            if _survives(attempt, facts, attempt.claim.replace({term: name}), integers):
                yield naming(attempt, term, name)
                return
            if (tried := tried + 1) >= 4:
                return


def periods(attempt: Attempt) -> Plans:
    """Bring a variable that enters only through sines and cosines into one period."""
    context, t = attempt.context, attempt.fresh
    for name in sorted(attempt.claim.variables - context.integers) if attempt.is_inequality else ():
        x = var(name)
        lo, hi, _, _ = context.range(context.form(x))
        if not (isinstance(lo, float) or isinstance(hi, float)) or not any(
            a.op in ("sin", "cos") for a in attempt.atoms
        ):
            continue
        for period in (2 * PI, 4 * PI, 12 * PI):
            rest = x - period * call("floor", x / period)
            claim = attempt.claim.replace({x: rest})
            if context.form(gap(claim)) == context.form(gap(attempt.claim)):
                inside = call("ge", rest, 0), call("le", rest, period)
                kept = [fact for fact in attempt.facts if name not in fact.variables]
                named = by("keep", *kept, *inside, then=(by("let", t, rest, then=(by("rewrite", rest, t),)),))
                yield by("have", claim, then=(having(*inside, then=named),))
                return


def inverses(attempt: Attempt) -> Plans:
    """Where only a function's inverse is elementary, as with Lambert's W, make its value the variable."""
    context, t = attempt.context, attempt.fresh
    for node in attempt.claim.nodes():
        record = RISING.get(node.op)
        if record and record.inverse and record.inverse.op not in FUNCTIONS:
            argument, back = node.args[0], record.inverse.substitute({"x": t})
            kept = [fact for fact in attempt.facts if node not in set(fact.nodes())]
            known = [*summary(context, t, node), call("eq", back, argument)]
            known += [bound.replace({node: t}) for bound in attempt.facts if bound not in kept]
            named = naming(attempt, node, t, then=by("keep", *kept, *known))
            yield by("lemma", argument, text=f"{node.op} has an inverse", then=(named,))
            return


def _changes(attempt: Attempt) -> Iterator[tuple[Expr, Expr, Expr]]:
    """A variable, the new variable in terms of the old ones, and the old in terms of the new."""
    context, t = attempt.context, attempt.fresh
    names = [var(name) for name in sorted(attempt.core.expr.variables)]
    for x, y in itertools.permutations(names[:4], 2):
        if direction(context, context.form(y)):
            yield from [(x, x / y, t * y), (x, x * y, t / y)]
        yield from [(x, x - y, t + y), (x, x + y, t - y)]
    inner = [atom for atom in atoms_in(attempt.core) if atom.args and atom.expr.variables]
    terms = [atom.expr for atom in inner if atom.op in ("exp", "log")]
    terms += [atom.args[0].expr for atom in inner if atom.args[0].atom is None]
    for term in list(dict.fromkeys(terms))[:8]:
        for x in sorted(term.variables):
            solved = roots(context.assume(*summary(context, t, term)), context.form(term - t), x)
            yield from ((var(x), term, root.expr) for root, sense in solved if sense)


def _weight(*polys: Poly) -> tuple[int, int]:
    """How many variables the forms have, and how deeply their atoms nest."""
    atoms = [atom for atom in atoms_in(*polys) if atom.expr.variables]
    return sum(atom.op == "var" for atom in atoms), sum(atom.depth for atom in atoms)


def changes(attempt: Attempt) -> Plans:
    """A change of variable that removes a variable or a transcendental atom from the hard factor."""
    if attempt.claim.op not in COMPARISONS or any(atom.op == "gamma" for atom in attempt.atoms):
        return
    context, t, found = attempt.context, attempt.fresh, []

    before = _weight(attempt.core)
    for x, forward, back in _changes(attempt):
        attempt.state.spend(0.7 + attempt.core.expr.size / 30)
        known = summary(context, t, forward)
        inside = context.assume(*known)
        factors = factored(inside.form(attempt.core.expr.replace({x: back})))[1]
        if (after := _weight(*(f for f, _ in factors if not direction(inside, f)))) < before:
            found.append((after, len(found), x, forward, back, known))
    for _, _, x, forward, back, known in sorted(found)[:3]:
        same = by("rewrite", t, forward)
        yield by("let", t, forward, then=(having(*known, then=by("rewrite", x, back, then=(same, None))),))
