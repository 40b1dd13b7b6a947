"""A seeded Hypothesis search for a counterexample to a claim in function form.

The body runs on floats, steered toward the least margin. A float violation is only a candidate: it is run
again on the exact values, and shrunk only if exact or ball arithmetic confirms it.
"""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass, field

from hypothesis import strategies as st

from ...numerics.deadline import checkpoint
from ...theory.printable import printable
from .body import Instances, Values
from .exploration import Trial, explore
from .relations import Comparison, Relation
from .spaces.numbers import numbers
from .variables import Variables

SHRINKS = 150  # runs of the body that may go into simplifying a witness


@dataclass
class Findings:
    """What a search saw."""

    drawn: int = 0
    tested: int = 0
    """Distinct examples that met the hypotheses and could have failed."""
    comparisons: list[Comparison] = field(default_factory=list)
    witness: tuple[Values, Relation] | None = None
    unconfirmed: Values | None = None
    """An example that looks false, and that exact arithmetic neither confirmed nor cleared."""


class _ShrunkEnough(Exception):
    """Ends the search with the simplest witness so far."""


def search(instances: Instances, examples: int, seed: int) -> Findings:
    """Draw up to this many examples, and return what they showed."""
    findings = Findings()
    nearest: tuple[float, Values | None] = (math.inf, None)
    shrinks = 0

    def confirmed(values: Values) -> tuple[Relation, bool | None]:
        relation = instances.exact(values)
        truth = relation.truth()
        if truth is False:
            findings.witness = values, relation
        return relation, truth

    def attempt(values: Values) -> Trial:
        """Record one example."""
        nonlocal nearest
        findings.drawn += 1
        relation = None
        with suppress(ArithmeticError, ValueError):  # floats overflow where exact values do not
            relation = instances.rough(values)
        if relation is None or not relation.looks_true():
            relation, truth = confirmed(values)
            if truth is False:
                return Trial(fails=True)
            if truth is None and not relation.looks_true():
                findings.unconfirmed = findings.unconfirmed or values
        if comparisons := list(relation.tests()):
            findings.tested += 1
            findings.comparisons += comparisons
            margins = [each.relative_margin for each in comparisons if each.op != "eq"]
            margin = min((each for each in margins if not math.isnan(each)), default=0.0)
            nearest = min(nearest, (margin, values), key=lambda pair: pair[0])
            return Trial(score=-margin)
        return Trial()

    holding: set[str] = set()

    def probe(values: Values) -> Trial:
        nonlocal shrinks
        shrinks += findings.witness is not None
        if shrinks > SHRINKS:
            raise _ShrunkEnough
        checkpoint()
        if instances.unmet(values) is not None:
            return Trial(valid=False)
        if (key := repr(printable(values))) in holding:
            return Trial()
        if not (trial := attempt(values)).fails:
            holding.add(key)
        return trial

    try:
        explore(_assignments(instances.scope), probe, examples, seed)
    except Exception:
        if findings.witness is None:  # an error met while shrinking takes nothing from a witness
            raise
    if findings.witness is None and nearest[1] is not None and nearest[0] < 1e-6:
        confirmed(nearest[1])  # it may be false by less than floats can see
    return findings


def _assignments(scope: Variables) -> st.SearchStrategy[Values]:
    """A value for each variable. Only a domain whose ends depend on others needs a new strategy each time."""
    members = {name: space.strategy() for name, space in scope.spaces.items()}
    fixed = {
        name: numbers(domain, {})
        for name, domain in scope.domains.items()
        if not any(end.variables for end in (domain.lo, domain.hi) if end is not None)
    }

    @st.composite
    def assignments(draw: st.DrawFn) -> Values:
        values: Values = {}
        for name, domain in scope.domains.items():
            values[name] = draw(fixed[name] if name in fixed else numbers(domain, values))
        return {name: draw(strategy) for name, strategy in members.items()} | values

    return assignments()
