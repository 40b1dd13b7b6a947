"""The verdict on a claim about all functions, measures or regions, from its body."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace

from ...theory.printable import printable
from ..instances.body import Instances, Values
from ..instances.relations import Comparison, Relation, decimal
from ..verdict import Slack, Status, Verdict
from .claim import Claim
from .scope import Scope


def decide_body(claim: Claim, scope: Scope, seed: int) -> Verdict:
    """Try the declared witness, then the listed examples, then a search."""
    assert claim.body is not None
    instances = Instances(claim.body, scope)
    verdict = Verdict(Status.UNDECIDED, claim.text, scope.hypotheses)
    quantified = bool(scope.domains or scope.spaces)
    evidence: list[str] = []
    unconfirmed: Values | None = None

    if claim.fault and claim.fault.witness is not None:
        values = instances.read(claim.fault.witness)
        if (relation := instances.exact(values)).truth() is False:
            return _refuted(verdict, instances, values, relation, "the declared witness")
        evidence.append("the declared witness is not confirmed")
        unconfirmed = None if relation.looks_true() else values

    comparisons: list[Comparison] = []
    listed = [instances.read(example) for example in claim.examples or ([] if quantified else [{}])]
    certified, unsettled = 0, []
    for values in listed:
        relation = instances.exact(values)
        truth = relation.truth()
        if truth is False:
            return _refuted(verdict, instances, values, relation, "a listed instance")
        comparisons += relation.tests()
        certified += truth is True and relation.certifies()
        if truth is None:
            unsettled.append(next(relation.doubts()))
            unconfirmed = unconfirmed if relation.looks_true() else values
    if certified:
        evidence.append(f"holds in exact or ball arithmetic on {_count(certified, 'instance')}")
    if unsettled:
        evidence.append(f"{_count(len(unsettled), 'listed instance')} not settled, since {unsettled[0]}")
    if idle := len(listed) - certified - len(unsettled):
        evidence.append(f"{_count(idle, 'listed instance')} missed the hypotheses or could not have failed")

    tested = 0
    if quantified and claim.search > 0:
        from ..instances.random_search import search  # Hypothesis is slow to import

        found = search(instances, claim.search, seed)
        if found.witness is not None:
            return _refuted(verdict, instances, *found.witness, f"found by the search with seed {seed}")
        tested, unconfirmed = found.tested, unconfirmed or found.unconfirmed
        comparisons += found.comparisons
        evidence.append(
            f"no counterexample in {_count(tested, 'random example')} that could have failed (seed {seed})"
            if tested
            else f"none of {_count(found.drawn, 'random example')} met the hypotheses and could have failed"
        )

    if unconfirmed is not None:
        at = ", ".join(f"{name} = {printable(value)}" for name, value in unconfirmed.items())
        why = next(instances.exact(unconfirmed).doubts(), "a second run differs")
        evidence.insert(0, f"looks false at {at or 'its one instance'}, but not for certain, since {why}")
        status = Status.UNDECIDED
    elif certified and not unsettled:
        status = Status.CERTIFIED
    else:
        status = Status.TESTED if tested else Status.UNDECIDED
    return replace(
        verdict,
        status=status,
        reason="budget" if status is Status.UNDECIDED else None,
        evidence=tuple(evidence) or ("it has no examples, and its search is off",),
        slack=_slack(comparisons),
    )


def _refuted(verdict: Verdict, instances: Instances, values: Values, relation: Relation, how: str) -> Verdict:
    culprit = relation.culprit()
    shown = {"left": culprit.left, "right": culprit.right, **instances.constants(values), **culprit.values}
    return replace(
        verdict,
        status=Status.REFUTED,
        evidence=(f"would need {culprit}", f"{how}, confirmed in exact or ball arithmetic"),
        witness=values or dict(culprit.values) or {"left": culprit.left, "right": culprit.right},
        values={name: decimal(value) for name, value in shown.items()},
        slack=_slack([culprit]),
    )


def _slack(comparisons: Iterable[Comparison]) -> Slack | None:
    sides = [_without_rounding(each) for each in comparisons if each.op != "eq"]
    sides = [(left, right) for left, right in sides if math.isfinite(right - left)]
    ratios = [left / right for left, right in sides if left >= 0 and right > 0]
    return Slack(min(right - left for left, right in sides), max(ratios, default=None)) if sides else None


def _without_rounding(comparison: Comparison) -> tuple[float, float]:
    """The two sides, equal where they are a tie but for the rounding of floats."""
    left, right = comparison.floats
    return (right if left > right and comparison.looks_true() else left), right


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
