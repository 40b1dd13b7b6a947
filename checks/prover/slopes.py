"""How a margin varies along each variable: its slopes, the variable's bounds, and its zeros."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

from ...theory.terms.logic import NEGATIVE, NOUGHT, POSITIVE
from ...theory.terms.rationals import bits
from ...theory.terms.tree import Expr, call, num, var
from ..kernel.derivatives import derivative
from ..kernel.normal_form.context import Context
from ..kernel.normal_form.laws import RISING
from ..kernel.normal_form.polynomials import ONE, Atom, Poly, factored, product
from .attempt import Attempt
from .sampling import NO_VALUE, TIE
from .solving import atoms_in, bounds_from, collect, direction, roots

BOTH = NEGATIVE | POSITIVE
TREND = {"g": "rises", "l": "falls"}  # away from a lower bound, and from an upper one
LAST = 1000  # the cost of a view whose divisor changes its sign


@dataclass(frozen=True)
class View:
    """The margin over some divisor, and its slope in one variable."""

    name: str
    margin: Poly
    divisor: Poly
    slope: Poly
    seen: int
    """The signs of the slope on the samples."""
    cost: float


def _is_transcendental(atom: Atom, name: str) -> bool:
    return any(
        a.op not in ("var", "base") and name in a.expr.variables for a in atoms_in(Poly([(((atom, 1),), 1)]))
    )


def _difficulty(context: Context, slope: Poly, name: str) -> float:
    """A guess at how hard its sign is to prove."""
    hard = [f for f, k in factored(slope)[1] if k % 2 and context.signs(f) & BOTH == BOTH]
    groups = sum(len(collect(f, lambda atom: _is_transcendental(atom, name))) - 1 for f in hard)
    atoms = [atom for atom in atoms_in(*hard) if atom.expr.variables]
    return (
        3 * groups + sum(3 if atom.op != "var" else 1 for atom in atoms) + sum(len(f.terms) for f in hard) / 6
    )


def views(attempt: Attempt) -> list[View]:
    """For each variable: the margin, and its quotients in which differentiation removes a term."""
    if (known := attempt.notes.get(views)) is not None:
        return known
    context, core, found = attempt.context, attempt.core, []
    for name in sorted(core.expr.variables):
        options = [(attempt.margin, ONE), (core, ONE)]
        groups = collect(core, lambda atom, name=name: _is_transcendental(atom, name))
        if len(groups) == 1 and len(core.terms) > 1:
            groups = collect(core, lambda atom, name=name: name in atom.expr.variables)
        for key, coefficient in list(groups.items())[:5]:
            moving = [f**k for f, k in factored(coefficient)[1] if name in f.expr.variables]
            outer = Poly([(tuple((a, e) for a, e in key if a.op not in RISING), 1)])
            options.append((core, product([outer, *moving])))
        for margin, divisor in dict.fromkeys(options):
            with suppress(ArithmeticError):
                signed = divisor * (-1 if attempt.cloud.sign(divisor.expr) & BOTH == NEGATIVE else 1)
                margin = margin * context.power(signed, -1)
                slope = derivative(context, margin, name)
                attempt.state.spend(0.4 + len(slope.terms) / 8)
                cost = (
                    _difficulty(context, slope, name)
                    + 4 * (direction(context, signed) <= 0)
                    + LAST * bool(attempt.cloud.sign(signed.expr) & NEGATIVE)
                    + len(found) / 100
                )
                found.append(View(name, margin, signed, slope, attempt.cloud.sign(slope.expr), cost))
    attempt.notes[views] = found = sorted(found, key=lambda view: view.cost)
    return found


def bounds_of(attempt: Attempt, name: str, sense: str) -> list[Expr]:
    """The variable's lower ("g") or upper ("l") bounds, without those that others plainly imply."""
    context, x = attempt.context, var(name)
    found = [b for fact in attempt.facts if name in fact.variables for b in bounds_from(context, fact, name)]
    lo, hi, lo_open, hi_open = context.range(context.form(x))
    end, is_open = (lo, lo_open) if sense == "g" else (hi, hi_open)
    if not isinstance(end, float) and bits(end) < 40:
        found.append(call(sense + "et"[is_open], x, end))
    kept: list[Expr] = []

    def implies(a: Expr, b: Expr) -> bool:
        return bool(
            context.truth(
                Expr(sense + ("t" if (a.op[1], b.op[1]) == ("e", "t") else "e"), a.args[1], b.args[1])
            )
        )

    plain = [b for b in found if b in attempt.facts or not context.unmet(b)]
    for bound in (bound for bound in plain if bound.op[0] == sense):
        if not any(implies(other, bound) for other in kept):
            kept = [*(other for other in kept if not implies(bound, other)), bound]
    return kept


def vanishes(attempt: Attempt, name: str, place: Expr) -> bool:
    """Whether the core is 0 on all the samples when the variable is moved to a place."""
    signs = set(attempt.cloud.signs(attempt.core.expr.substitute({name: place})))
    return bool(signs & {NOUGHT, TIE}) and not signs & {NEGATIVE, POSITIVE}


def is_inside(attempt: Attempt, name: str, place: Expr) -> bool:
    signs = attempt.cloud.signs(var(name) - place)
    return (
        NEGATIVE in signs and POSITIVE in signs and not (NO_VALUE in signs and attempt.context.unmet(place))
    )


def zeros(attempt: Attempt, name: str) -> list[Expr]:
    """Simple places, perhaps curves, at which the margin seems to vanish."""
    if (known := attempt.notes.get((zeros, name))) is not None:
        return known
    context, others = attempt.context, [var(other) for other in sorted(attempt.core.expr.variables - {name})]
    places = [num(0), num(1), *others, *(place for y in others[:3] for place in (-y, 1 - y, 1 / y))]
    inner = [atom for atom in atoms_in(attempt.core) if atom.args and name in atom.expr.variables][:5]
    pieces = [atom.args[0] - (1 if atom.op in ("log", "base") else 0) for atom in inner]
    logs = [Poly.power(atom) for atom in atoms_in(attempt.core) if atom.op == "log"][:4]
    pieces += [a - b for a in logs for b in logs if a != b and name in a.expr.variables]
    places += [root.expr for piece in pieces for root, _ in roots(context, piece, name)]
    attempt.state.spend(len(places) * (0.1 + attempt.core.expr.size / 80))
    attempt.notes[zeros, name] = found = [p for p in dict.fromkeys(places) if vanishes(attempt, name, p)]
    return found
