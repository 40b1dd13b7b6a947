"""Hypothesis's engine, run so that a seed fixes it and the process is left as it was.

``@given`` would reseed the global generators, raise the recursion limit, refuse to run inside another
``@given``, and mix in literals from whichever modules are loaded. No setting turns those off, so this module
drives the engine itself. It alone uses Hypothesis's internals, for which pyproject.toml pins the version.
"""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any, TypeVar

from hypothesis import HealthCheck, Phase, Verbosity, settings
from hypothesis.control import BuildContext
from hypothesis.errors import Flaky, StopTest, UnsatisfiedAssumption
from hypothesis.internal.conjecture import junkdrawer
from hypothesis.internal.conjecture.data import ConjectureData
from hypothesis.internal.conjecture.datatree import DataTree
from hypothesis.internal.conjecture.engine import ConjectureRunner
from hypothesis.internal.conjecture.providers import HypothesisProvider
from hypothesis.internal.escalation import InterestingOrigin
from hypothesis.internal.floats import float_to_int
from hypothesis.strategies import SearchStrategy

T = TypeVar("T")
_FAILURE = InterestingOrigin.from_exception(AssertionError())


@dataclass(frozen=True)
class Trial:
    """What came of one example. The engine steers toward a high score, and shrinks one that fails."""

    valid: bool = True
    fails: bool = False
    score: float | None = None


class _Provider(HypothesisProvider):
    def _maybe_draw_constant(self, *_args: Any, **_kwargs: Any) -> None:  # pyright: ignore
        return None


class _Tree(DataTree):
    def _draw(self, choice_type: str, constraints: Any, *, random: Random) -> Any:
        provider = ConjectureData(random=random, provider=_Provider).provider
        value = getattr(provider, f"draw_{choice_type}")(**constraints)
        return float_to_int(value) if choice_type == "float" else value  # the tree keeps floats as bits


class _Runner(ConjectureRunner):
    def new_conjecture_data(self, *args: Any, **kwargs: Any) -> ConjectureData:
        data = super().new_conjecture_data(*args, **kwargs)
        data.provider = _Provider(data)
        return data

    def _ConjectureRunner__stoppable_test_function(self, data: ConjectureData) -> None:
        """As the original, less its change of the recursion limit, which an interrupt would leave behind."""
        with suppress(StopTest):
            self._test_function(data)


def explore(strategy: SearchStrategy[T], trial: Callable[[T], Trial], examples: int, seed: int) -> None:
    """Try up to this many valid examples, and shrink the first that fails. The simplest is tried last."""

    def run(data: ConjectureData) -> Trial:
        try:
            with BuildContext(data, wrapped_test=trial):
                example = data.draw(strategy)
        except UnsatisfiedAssumption:
            return Trial(valid=False)
        return trial(example)

    def conclude(data: ConjectureData) -> None:
        outcome = run(data)
        if outcome.score is not None:
            data.target_observations[""] = outcome.score
        if not outcome.valid:
            data.mark_invalid()
        if outcome.fails:
            data.mark_interesting(_FAILURE)

    chosen = settings(
        settings.get_profile("default"),
        max_examples=examples,
        database=None,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),  # pyright: ignore[reportArgumentType]
        phases=[Phase.generate, Phase.target, Phase.shrink],
        verbosity=Verbosity.quiet,
    )
    runner = _Runner(conclude, settings=chosen, random=Random(seed))
    runner.tree = _Tree()
    timed_gc, earlier = junkdrawer._gc_initialized, sys.exception()
    try:
        runner.run()
        for simplest in runner.interesting_test_cases.values():
            run(ConjectureData.for_choices(simplest.choices))
    except Exception as error:
        _raise_any_interrupt(error, earlier)
        if not isinstance(error, Flaky):
            raise
    finally:
        if not timed_gc:  # the engine times each collection by a callback, which would swallow a later Ctrl-C
            gc.callbacks[:] = [f for f in gc.callbacks if getattr(f, "__module__", "") != junkdrawer.__name__]
            junkdrawer._gc_initialized = False


def _raise_any_interrupt(error: BaseException | None, earlier: BaseException | None) -> None:
    """An interrupt can leave the engine in a state on which its own clean-up then fails."""
    while error is not None and error is not earlier:
        if isinstance(error, KeyboardInterrupt):
            raise error from None
        error = error.__context__
