"""The models of one claim: counterexamples, models in which it is undefined, and examples."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction

from ...kernel.budget import Budget, Exhausted
from ...kernel.checker import REFUTED, UNDEFINED, Certificate
from ...kernel.normal_form.polynomials import GIVES_UP
from ...kernel.problem import Point, Problem
from ..attempt import SearchState
from ..reduction.search import Reduction
from .confirmation import confirmed, exact_model
from .hunt import Hunt, simplified
from .parameters import Family


class Refutation:
    """It has a budget of its own, so that a proof does not depend on how long a hunt took."""

    def __init__(self, problem: Problem, seed: int) -> None:
        self.problem, self._hunt, self._state = problem, Hunt(problem, seed), SearchState(seed)
        self._prover, self._tried = Reduction(self._state), []

    @property
    def meets_hypotheses(self) -> bool:
        """Whether some model has seemed to."""
        return self._hunt.has_met

    def declared(self, point: Point) -> Iterator[Certificate]:
        for status in (REFUTED, UNDEFINED):
            yield from self._confirmed(lambda: point, status, 3000)

    def counterexamples(self, level: int, work: float) -> Iterator[Certificate]:
        """From families of shapes up to a level, for about so much work."""
        end = self._state.work + work
        while (room := end - self._state.work) > 0:
            budget, found = Budget(max(room, work / 3) if level else room + 20), []
            with suppress(Exhausted), budget.charged():
                found = list(self._hunt.counterexamples(level))
            self._state.work += budget.work
            for family, values in found:
                yield from self._exact(family, values, REFUTED, 400 * (1 + level))

    def noticed(self, status: str, most: int, work: float) -> Iterator[Certificate]:
        """From the first few models that the hunt has met, and that seemed to have this status."""
        suspects = self._hunt.suspects[status]
        suspects.sort(key=lambda suspect: len(suspect[1]))
        for models, found in [suspects.pop(0) for _ in suspects[:most]]:
            if (values := simplified(models, found, status)) is not None:
                yield from self._exact(models.family, values, status, work)

    def _exact(
        self, family: Family, values: dict[str, Fraction], status: str, work: float
    ) -> Iterator[Certificate]:
        return self._confirmed(lambda: exact_model(self.problem, family, values), status, work)

    def _confirmed(self, model: Callable[[], Point], status: str, work: float) -> Iterator[Certificate]:
        certificate, self._state.limit = None, self._state.work + work
        with suppress(Exhausted, *GIVES_UP), self._state.charged():
            if (status, point := model()) not in self._tried:
                self._tried.append((status, point))
                certificate = confirmed(self.problem, point, status, self._prover)
        yield from [certificate] if certificate else []
