"""The verdict on a claim with an order of growth."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from ....numerics.deadline import OutOfTime, checkpoint
from ....theory.terms.tree import TRUE, Expr, num
from ...certificates.format_2 import from_data
from ...kernel.checker import PROVED, REFUTED, Certificate
from ...kernel.goals import Step
from ...kernel.growth import ORDERS, links, on_path, signed, whatever_the_constant, with_constants
from ...kernel.normal_form.polynomials import GIVES_UP
from ...kernel.problem import Point, Problem
from ...verdict import Status, Verdict
from ..statements import conditions, show
from ..verdicts import grant
from .constants import guesses
from .estimates import Estimates
from .paths import Ratio, paths, rates, tidied

_ESTIMATES = 400_000  # nodes, in the search for a path and again in that for a constant
_PATHS, _RATES = 3, 3
# Of the usual budget, for each guess. The first constant is only tried because it is small.
_CONSTANT_SHARES, _PATH_SHARES = (0.06, 0.6, 0.25), (0.9, 0.2, 0.1)


def decide_growth(problem: Problem, decide: Callable[..., Verdict], seed: int, share: float) -> Verdict:
    """``decide`` gives the verdicts on the plain claims that this one comes to."""
    search = _Search(problem, decide, seed, share)
    try:
        for certificate in search.certificates():
            with suppress(*GIVES_UP):  # the kernel has the last word
                return grant(certificate)
        reason, evidence = "budget", tuple(search.doubts[:1] or ["neither a constant nor a path was found"])
    except OutOfTime:
        reason, evidence = "timeout", ("the timeout passed",)
    return Verdict(Status.UNDECIDED, show(problem, problem.claim), conditions(problem), evidence, reason)


class _Search:
    def __init__(self, problem: Problem, decide: Callable[..., Verdict], seed: int, share: float) -> None:
        self.problem, self.decide, self.seed, self.share = problem, decide, seed, share
        self.orders = [link for link in links(problem.claim) if link.op in ORDERS]
        self.doubts: list[str] = []

    def certificates(self) -> Iterator[Certificate]:
        for link in self.orders:
            yield from self._by_a_path(link)
        necessary = whatever_the_constant(self.problem)
        if necessary.claim != TRUE and (found := self._plain(necessary, 0.07)) and found.status != PROVED:
            yield replace(found, problem=self.problem)
        yield from self._by_constants()

    def _plain(self, problem: Problem, share: float) -> Certificate | None:
        verdict = self.decide(problem, None, self.seed, self.share * share)
        checkpoint()
        return None if verdict.certificate is None else from_data(verdict.certificate)

    def _by_a_path(self, link: Expr) -> Iterator[Certificate]:
        ratio = Ratio.of(self.problem, link, Estimates(_ESTIMATES))
        escapes: list[Point] = []
        for path in paths(ratio):
            if len(escapes) < _PATHS and not _is_retraced(ratio, path, escapes) and ratio.is_unbounded(path):
                escapes.append(path)
        ratio.estimates.work = _ESTIMATES
        ratios = (Ratio.of(self.problem, each, ratio.estimates) for each in signed(link) if escapes)
        ratio = next((each for each in ratios if each.is_unbounded(escapes[0])), ratio)
        attempts = [
            (place + 1.5 * rank, path, *rate)
            for rank, path in enumerate(escapes)
            for place, rate in enumerate(itertools.islice(rates(ratio, path), _RATES))
        ]
        attempts.sort(key=lambda each: each[0])
        for (_, path, growth, start), share in zip(attempts, _PATH_SHARES, strict=False):
            values = [tidied(value, ratio.t, bool(self.problem.integers)) for value in path.values()]
            step = Step("path", (ratio.link, ratio.t, num(start), growth, *values))
            if (found := self._plain(on_path(self.problem, *step.terms), share)) and found.status == PROVED:
                yield Certificate(self.problem, REFUTED, (step, *found.steps))
            where = ", ".join(f"{name} = {value}" for name, value in zip(path, values, strict=True))
            self.doubts.append(
                f"no constant seems to do as {ratio.t} grows, with {where}, but that is not proved"
            )

    def _by_constants(self) -> Iterator[Certificate]:
        if self.doubts:
            return
        ratios = [Ratio.of(self.problem, link, Estimates(_ESTIMATES)) for link in self.orders]
        for share, *guess in zip(
            _CONSTANT_SHARES, *(guesses(ratio, self.seed) for ratio in ratios), strict=False
        ):
            thresholds = [n for _, n in guess if n is not None]
            step = Step(
                "constants", (*(c for c, _ in guess), *([num(max(thresholds))] if thresholds else []))
            )
            plain = with_constants(self.problem, step.terms)
            if (found := self._plain(plain, share)) is None:
                self.doubts.append(f"it would do to prove {show(plain, plain.claim)}")
            elif found.status == PROVED:
                yield replace(found, problem=self.problem, steps=(step, *found.steps))


def _is_retraced(ratio: Ratio, path: Point, earlier: list[Point]) -> bool:
    """Whether it is an earlier path at another speed, which gains nothing unless that takes floors."""
    t = ratio.t
    return any(
        path == {name: value.substitute({t.name: speed}) for name, value in other.items()}
        for other in earlier
        if not any(
            node.op in ("floor", "ceil") and node.variables for x in other.values() for node in x.nodes()
        )
        for speed in (2 * t, t**2, t**4, 2**t)
    )
