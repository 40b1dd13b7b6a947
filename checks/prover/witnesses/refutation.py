"""The models of one claim: counterexamples, models in which it is undefined, and examples."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction

import numpy as np

from ...kernel.budget import Budget, Exhausted
from ...kernel.checker import PROVED, REFUTED, UNDEFINED, Certificate
from ...kernel.problem import Point, Problem
from ..attempt import SearchState
from ..reduction.search import Reduction
from .confirmation import confirmed, exact_model
from .floats.evaluation import MISFITS
from .hunt import Found, Hunt
from .samples import Samples

_SHORT = 20


class Refutation:
    """It has a budget of its own, so that a proof does not depend on how long a hunt took."""

    def __init__(self, problem: Problem, seed: int) -> None:
        self.problem, self.hunt, self._state = problem, Hunt(problem, seed), SearchState(seed)
        self._prover, self._asked = Reduction(self._state), 0
        self._tried: list[tuple[str, Point]] = []

    @property
    def work(self) -> float:
        return self._state.work

    @property
    def meets_hypotheses(self) -> bool:
        """Whether some model has seemed to."""
        return bool(self.hunt.examples or self.hunt.undefined)

    def samples(self) -> Samples:
        """Of the families so far, those with the most freedom."""
        return Samples(
            self.problem,
            sorted(self.hunt.examples, key=lambda each: -len(each.values) * min(each.size, 24))[:3],
        )

    def declared(self, point: Point) -> Iterator[Certificate]:
        for status in (REFUTED, UNDEFINED):
            yield from self._confirmed(lambda: point, status, 3000)

    def counterexamples(self, level: int, work: float) -> Iterator[Certificate]:
        """From families of shapes up to a level, for about so much work.

        A long counterexample waits until the work is done, in case there is a shorter one.
        """
        end, long = self._state.work + work, []
        while self._state.work < end:
            found = self.suggestion(level, max(work / 4, 40))
            for certificate in self.exact(found, 700) if found else ():
                if self._length(certificate) <= _SHORT or self.hunt.features.is_explicit:
                    yield certificate
                else:
                    end = end if long else self._state.work + 600
                    long.append(certificate)
        yield from sorted(long, key=self._length)

    def suggestion(self, level: int, work: float) -> Found | None:
        """A model of one more family in which the claim seems to fail."""
        budget, found = Budget(work), None
        with suppress(Exhausted, *MISFITS), budget.charged(), np.errstate(all="ignore"):
            found = self.hunt.counterexample(level)
        self._state.work += budget.work
        return found

    def exact(self, found: Found, work: float) -> Iterator[Certificate]:
        """The counterexample near a suggestion, if there is one."""
        return self._rounded(found, REFUTED, work)

    def _length(self, certificate: Certificate) -> Fraction:
        point = certificate.point or {}
        return max((abs(point[name].number) for name in self.problem.integers), default=Fraction(0))

    def undefined(self) -> Iterator[Certificate]:
        """From a few of the models that the hunt has met since it was last asked."""
        suspects, self._asked = self.hunt.undefined[self._asked :], len(self.hunt.undefined)
        for found in sorted(suspects, key=lambda each: len(each.values))[:3]:
            yield from self._rounded(found, UNDEFINED, 200)

    def examples(self) -> Iterator[Certificate]:
        """Without the proof of the claim."""
        for found in sorted(self.hunt.examples, key=lambda each: len(each.values))[:2]:
            yield from self._rounded(found, PROVED, 80)

    def of_hypotheses(self) -> Iterator[Certificate]:
        """Examples, and as examples too the models in which only the claim seems to have no value."""
        yield from self.examples()
        for found in sorted(self.hunt.undefined, key=lambda each: len(each.values))[:3]:
            yield from self._rounded(found, PROVED, 200, seems=UNDEFINED)

    def _rounded(self, found: Found, status: str, work: float, seems: str = "") -> Iterator[Certificate]:
        def model() -> Point | None:
            with np.errstate(all="ignore"):
                values = found.batch.simplified(found.first, seems or status)
            return (
                None if values is None else exact_model(self.problem, found.batch.family, values, self._state)
            )

        return self._confirmed(model, status, work)

    def _confirmed(
        self, model: Callable[[], Point | None], status: str, work: float
    ) -> Iterator[Certificate]:
        certificate, self._state.limit = None, self._state.work + work
        with suppress(Exhausted, *MISFITS), self._state.charged():
            if (point := model()) is not None and (status, point) not in self._tried:
                self._tried.append((status, point))
                certificate = confirmed(self.problem, point, status, self._prover)
        yield from [certificate] if certificate else []
