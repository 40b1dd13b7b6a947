"""From where on a claim that is stated "for m large enough" holds."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from ....numerics.deadline import checkpoint, deadline
from ....numerics.enclosure import enclose
from ....theory.errors import InputError
from ....theory.notation import Domain, Expr, Source, call, canonical_name, num
from ....theory.printable import make_printable
from ...kernel.problem import Problem
from ...verdict import Status, Verdict
from ..decide import prove
from ..statements import conditions, read_point, read_problem
from .rationals import beyond, middle, relative_middle

LARGEST = 10**1000
FINEST = Fraction(1, 10**100)  # at 0 no relative step is the last, so the search ends this near
DOUBTS = 5  # undecided questions, after which the search ends
SHARPNESS = Fraction(1, 10**9)  # relative, for a real variable


@dataclass(frozen=True)
class Threshold:
    """From where on a claim holds."""

    variable: str
    value: Fraction | int | None
    """The claim is proved wherever in its domain the variable is at least this. None if none was found."""
    least: bool
    """Whether no smaller value will do. For a real variable: none smaller by over a billionth of it."""
    last_failure: dict[str, Any] | None
    """The witness with the largest value of the variable that was found."""
    verdict: Verdict
    """The proof from ``value`` on. Without one: refuted if it fails from some point on, or else undecided."""

    def __post_init__(self) -> None:
        make_printable(self, "value", "last_failure")


def threshold(
    claim: Source,
    variable: str | None = None,
    over: Mapping[Any, Any] | None = None,
    given: Iterable[Source] | Source = (),
    *,
    seed: int = 0,
    timeout: float | None = None,
) -> Threshold:
    """A proved value from which the claim holds, whatever the other variables: the least, where it can.

    ``variable`` may be left out if only one has no upper end.

    >>> found = threshold("10*log(m) <= sqrt(m)", over={"m": "integers [1, oo)"})
    >>> found.value, found.least
    (8100, True)
    """
    with deadline(timeout):
        problem = read_problem(claim, over, given)
        return _Search(problem, _variable(problem, variable), seed).run()


def _variable(problem: Problem, name: str | None) -> str:
    endless = [each for each, domain in problem.over.items() if domain.hi is None]
    if name is None and len(endless) != 1:
        raise InputError("name the variable that is to be large: its domain must have no upper end")
    name = endless[0] if name is None else canonical_name(str(name))
    if name not in endless:
        raise InputError(f"{name} must be a declared variable whose domain has no upper end")
    if (lo := problem.over[name].lo) is not None and lo.variables:
        raise InputError(f"the domain of {name} must start at a number: state the rest as a hypothesis")
    return name


class _Search:
    """The largest value known to fail, and the least from which the claim is proved, closing in."""

    def __init__(self, problem: Problem, name: str, seed: int) -> None:
        self.problem, self.name, self.seed = problem, name, seed
        self.domain = problem.over[name]
        self.failure: dict[str, Any] | None = None
        self.fails_at: Fraction | None = None
        self.doubts = 0

    def run(self) -> Threshold:
        verdict = self._ask(self.domain)
        if verdict.status is Status.VACUOUS:
            raise InputError("no point meets the hypotheses")
        if verdict.status is Status.PROVED:
            return self._result(*self._first_value(), verdict)

        start = None if self.domain.lo is None else enclose(self.domain.lo).hi
        floor = max((each for each in (start, self.fails_at) if each is not None), default=Fraction(0))
        while (verdict := self._from(proved := beyond(floor))).status not in (Status.PROVED, Status.VACUOUS):
            floor = max(proved, self.fails_at or proved)
            if floor > LARGEST or self.doubts >= DOUBTS:
                return self._never(verdict)
        if verdict.status is Status.VACUOUS:
            raise InputError(f"no point with a large {self.name} meets the hypotheses")

        while self.doubts < DOUBTS and self._has_room(floor, proved):
            value = self._first_good_point(floor, proved)
            floor = max(floor, self.fails_at if self.fails_at is not None else floor)
            if value == proved:
                break
            attempt = self._from(value)
            if attempt.status is Status.PROVED:
                proved, verdict = value, attempt
            elif attempt.witness is not None and self.fails_at is not None:
                floor = max(value, self.fails_at)
            else:
                floor = self._between(value, proved)
        return self._result(proved, self._is_least(proved), verdict)

    def _is_least(self, value: Fraction) -> bool:
        """Whether the claim fails just below a value. Just below 0, that takes a whole interval."""
        if self.fails_at is None:
            return False
        return self._adjacent(self.fails_at, value) or (value == 0 and self._keeps_failing(until=num(0)))

    def _first_value(self) -> tuple[Fraction, bool]:
        """Where the domain starts, and whether that is known."""
        if (lo := self.domain.lo) is None:
            return Fraction(0), False
        if not self.domain.integer:
            first = enclose(lo)
            return first.hi, self._adjacent(first.lo, first.hi)
        first = enclose(call("floor", lo) + 1 if self.domain.lo_open else call("ceil", lo))
        return Fraction(math.ceil(first.hi)), first.exact

    def _first_good_point(self, lo: Fraction, hi: Fraction) -> Fraction:
        """Bisect on single values, which costs far less than on ranges."""
        while self.doubts < DOUBTS and self._has_room(lo, hi):
            value = self._between(lo, hi)
            single = replace(self.domain, lo=num(value), hi=num(value), lo_open=False, hi_open=False)
            good = self._ask(single).status in (Status.PROVED, Status.VACUOUS)
            lo, hi = (lo, value) if good else (value, hi)
        return hi

    def _never(self, last: Verdict) -> Threshold:
        """No threshold was found, and there is none if the claim keeps failing."""
        if self._keeps_failing(until=None):
            why = f"it is proved to fail at every larger {self.name} too"
            verdict = Verdict(Status.REFUTED, evidence=(why,), witness=self.failure)
        else:
            why = f"it is not proved from any value of {self.name} that was tried"
            doubts = last.evidence if last.status is Status.UNDECIDED else ()
            verdict = Verdict(Status.UNDECIDED, evidence=(why, *doubts), reason="budget")
        verdict = replace(verdict, statement=last.statement, hypotheses=conditions(self.problem))
        return Threshold(self.name, None, False, self.failure, verdict)

    def _keeps_failing(self, until: Expr | None) -> bool:
        """Whether it is proved to fail from the last failure on, with the other variables as they were."""
        if self.failure is None or self.fails_at is None:
            return False
        others = read_point(self.problem, self.failure)
        del others[self.name]
        denial = call("and", *self.problem.hypotheses, call("not", self.problem.claim)).substitute(others)
        onward = Domain(num(self.fails_at), until, hi_open=True, integer=self.domain.integer)
        verdict = prove(denial, {self.name: onward}, seed=self.seed)
        checkpoint()
        return verdict.status is Status.PROVED

    def _from(self, value: Fraction) -> Verdict:
        return self._ask(replace(self.domain, lo=num(value), lo_open=False))

    def _ask(self, domain: Domain) -> Verdict:
        over = {**self.problem.over, self.name: domain}
        likely = self.failure and {**self.failure, self.name: domain.lo}  # the last witness, moved here
        verdict = prove(self.problem.claim, over, self.problem.given, witness=likely, seed=self.seed)
        checkpoint()
        self.doubts += verdict.status is Status.UNDECIDED
        if verdict.witness is not None:
            value = enclose(verdict.witness[self.name]).lo
            if self.fails_at is None or value > self.fails_at:
                self.failure, self.fails_at = verdict.witness, value
        return verdict

    def _between(self, lo: Fraction, hi: Fraction) -> Fraction:
        if self.domain.integer:
            return Fraction(min(math.ceil(middle(lo, hi)), hi - 1))
        return relative_middle(lo, hi)

    def _adjacent(self, lo: Fraction, hi: Fraction) -> bool:
        return hi - lo <= (1 if self.domain.integer else SHARPNESS * abs(hi))

    def _has_room(self, lo: Fraction, hi: Fraction) -> bool:
        return not self._adjacent(lo, hi) and (lo * hi != 0 or hi - lo > FINEST)

    def _result(self, value: Fraction, least: bool, verdict: Verdict) -> Threshold:
        return Threshold(
            self.name, int(value) if self.domain.integer else value, least, self.failure, verdict
        )
