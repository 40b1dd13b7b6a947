"""What the samples say about a claim: how much room it has, and where a failed search got stuck."""

from __future__ import annotations

import math
from functools import partial

from ...numerics.enclosure.arithmetic.balls import precision
from ...theory.terms.logic import INEQUALITIES, conjuncts
from ...theory.terms.tree import TRUE, Expr, var
from ..kernel.goals import Goal
from ..verdict import Slack
from .attempt import Attempt
from .outline import short
from .sampling import BITS, Cloud
from .witnesses.points import descend

_short = partial(short, width=160)


def slack(root: Attempt, at_a_point: Expr | None = None) -> Slack | None:
    """The least margin and the largest ratio of the inequalities, on the samples and at an exact point."""
    margins, ratios = [], []
    for claim, cloud in ((root.claim, root.cloud), (at_a_point or TRUE, Cloud({}, [[]]))):
        for link in (link for link in conjuncts(claim) if link.op in INEQUALITIES):
            columns = map(cloud.values, link.args if link.op[0] == "l" else link.args[::-1])
            with precision(BITS):
                for left, right in zip(*columns, strict=True):
                    if (margin := right - left).is_finite():
                        margins.append(0.0 if margin.contains(0) else float(margin))
                        ratios += [float(left / right)] if not left < 0 and right > 0 else []
    return Slack(min(margins), max(filter(math.isfinite, ratios), default=None)) if margins else None


def trouble(root: Attempt, goal: Goal | None, stuck: Attempt | None) -> tuple[str, ...]:
    """A few lines on an undecided claim."""
    lines = [
        "no counterexample was found, and no proof by algebra, cases, monotonicity, substitution or boxes"
    ]
    attempt = root if goal is None else Attempt(goal, root.state)
    if attempt.goal is not root.goal:
        lines.append(f"it could not be shown to be defined: that needs {_short(attempt.claim)}")
    chart = attempt.survey[0]
    lowest = descend(chart, attempt.claim, root.state.rng, 20)
    lowest = lowest.where(chart.feasible(lowest))
    if not len(lowest):
        lines.append("no point that meets the hypotheses was found")
    elif len(attempt.claim.args) == 2 and not attempt.claim.args[0].is_formula:
        with precision(BITS):
            place = ", ".join(
                f"{name} = {lowest.values(var(name))[0].str(6, radius=False)}" for name in chart.names
            )
            left, right = (lowest.values(side)[0] for side in attempt.claim.args)
            distance = (
                "less than 1e-40 of their size"
                if left.overlaps(right)
                else abs(left - right).mid().str(3, radius=False)
            )
        lines.append(f"the sides come nearest{' at ' * bool(place)}{place}, where they differ by {distance}")
    if stuck is not None and stuck.goal is not attempt.goal:
        where = " and ".join(map(_short, stuck.facts[-4:]))
        lines.append(f"one attempt got as far as {_short(stuck.claim)}{' where ' * bool(where)}{where}")
    return tuple(lines)
