"""A seeded Hypothesis search for a counterexample to a claim in function form.

The body runs on floats, steered toward the least margin. A float violation is only a candidate: it is run
again on the exact values, and shrunk only if exact or ball arithmetic confirms it.
"""

from __future__ import annotations

import math
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import hypothesis
from hypothesis import strategies as st
from hypothesis.errors import Flaky, Unsatisfiable
from hypothesis.internal.conjecture.providers import HypothesisProvider

from ...numerics.deadline import checkpoint
from ..instances import Instances, Values
from ..relations import Comparison, Relation
from ..scope import Scope
from ..spaces.numbers import numbers

SHRINKS = 150  # runs of the body that may go into simplifying a witness

_SEARCHING = ContextVar("searching", default=False)
_draw_constant = HypothesisProvider._maybe_draw_constant


def _draw_no_constant_in_a_search(*args: Any, **kwargs: Any) -> Any:
    """Hypothesis mixes in literals from whichever modules are loaded, so a seed would not fix a search."""
    return None if _SEARCHING.get() else _draw_constant(*args, **kwargs)


HypothesisProvider._maybe_draw_constant = _draw_no_constant_in_a_search


@dataclass
class Findings:
    """What a search saw."""

    drawn: int = 0
    tested: int = 0
    """Distinct examples that met the hypotheses and could have failed."""
    comparisons: list[Comparison] = field(default_factory=list)
    witness: tuple[Values, Relation] | None = None
    doubtful: Values | None = None
    """An example that looks false, and that exact arithmetic neither confirmed nor cleared."""


class _Violation(Exception):
    """Tells Hypothesis to shrink."""


class _Stop(BaseException):
    """Leaves Hypothesis at once, carrying any error of the body."""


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

    def attempt(values: Values) -> bool:
        """Record one example, and say whether it is a witness."""
        nonlocal nearest
        findings.drawn += 1
        relation = None
        with suppress(ArithmeticError, ValueError):  # floats overflow where exact values do not
            relation = instances.rough(values)
        if relation is None or not relation.looks_true():
            relation, truth = confirmed(values)
            if truth is False:
                return True
            if truth is None and not relation.looks_true():
                findings.doubtful = findings.doubtful or values
        if comparisons := list(relation.tests()):
            findings.tested += 1
            findings.comparisons += comparisons
            margins = [each.relative_margin for each in comparisons if each.op != "eq"]
            margin = min((each for each in margins if not math.isnan(each)), default=0.0)
            hypothesis.target(-margin)
            nearest = min(nearest, (margin, values), key=lambda pair: pair[0])
        return False

    seen: dict[str, bool] = {}

    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=examples,
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),  # pyright: ignore[reportArgumentType]
        phases=[hypothesis.Phase.generate, hypothesis.Phase.target, hypothesis.Phase.shrink],
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(_assignments(instances.scope))
    def probe(values: Values) -> None:
        nonlocal shrinks
        shrinks += findings.witness is not None
        if shrinks > SHRINKS:
            raise _Stop
        key = repr(values)
        try:
            checkpoint()
            met = instances.unmet(values) is None
            if met and seen.get(key, True):  # a witness is run again, so that the last one is the simplest
                seen[key] = attempt(values)
        except Exception as error:
            raise _Stop from error
        hypothesis.assume(met)
        if seen[key]:
            raise _Violation

    token = _SEARCHING.set(True)
    try:
        with suppress(_Violation, Unsatisfiable, Flaky):
            probe()
    except _Stop as stop:
        if stop.__cause__ is not None and findings.witness is None:
            raise stop.__cause__ from None
    finally:
        _SEARCHING.reset(token)
    if findings.witness is None and nearest[1] is not None and nearest[0] < 1e-6:
        confirmed(nearest[1])  # it may be false by less than floats can see
    return findings


def _assignments(scope: Scope) -> st.SearchStrategy[Values]:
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
