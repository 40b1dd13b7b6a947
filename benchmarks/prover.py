"""Proving, refuting and replaying, beside z3 alone where the claim is polynomial."""

import json
import math
import statistics
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import z3
from lemmata.checks import prove, replay
from lemmata.checks.kernel.normal_form import context, polynomials, ranges
from lemmata.theory.terms import definedness, logic, rationals, tree

from .harness import Row, peak_megabytes, seconds

REFERENCE = Path(__file__).parent.parent / "tests" / "reference"


def afresh(claim: str, over: dict[str, str], given: list[str], **options: Any) -> Any:
    """Prove with the process-wide caches empty, as for a claim that is met once."""
    for owner in (
        context,
        logic,
        definedness,
        rationals,
        tree,
        polynomials,
        polynomials.Atom,
        polynomials.Poly,
        ranges,
    ):
        for name in vars(owner):
            getattr(getattr(owner, name), "cache_clear", lambda: None)()
    return prove(claim, over, given, **options)


def suites() -> Iterator[Row]:
    for name in ("inequalities", "learning_steps", "true_claims", "false_claims"):
        cases, times, right = json.loads((REFERENCE / f"{name}.json").read_text()), [], 0
        for case in cases:
            job = partial(
                afresh, case["claim"], case["over"], case["given"], definitions=case.get("definitions")
            )
            right += job().status == case["expect"]
            times.append(seconds(job, budget=0))
        score = f"{right} of {len(cases)} right; the slowest takes {max(times):.2f} s"
        yield Row(
            "prove", f"the median of {name.replace('_', ' ')}", statistics.median(times), accuracy=score
        )


def by_z3(count: int) -> bool:
    xs, solver = z3.Reals(" ".join(f"x{i}" for i in range(count))), z3.SolverFor("QF_NRA")
    solver.set(timeout=5000)
    solver.add(
        *(z3.And(x >= -1, x <= 1) for x in xs),
        sum(x**4 - x * y for x, y in pairwise(xs)) < -count,
    )
    return solver.check() == z3.unsat


def sizes() -> Iterator[Row]:
    for count in (3, 10):
        claim = " + ".join(f"x{i}^4 - x{i}*x{i + 1}" for i in range(count - 1)) + f" >= -{count}"
        job = partial(afresh, claim, {f"x{i}": "[-1, 1]" for i in range(count)}, [])
        peer = seconds(partial(by_z3, count)) if by_z3(count) else math.inf
        yield Row("prove", f"a quartic in {count} variables", seconds(job), "z3", peer, accuracy=job().status)
    for degree in (6, 60):
        job = partial(afresh, f"sum(x^k/k!, k, 0, {degree}) <= exp(x)", {"x": "[0, oo)"}, [])
        size, verdict = f"exp above its Taylor polynomial of degree {degree}", job()
        yield Row("prove", size, seconds(job), megabytes=peak_megabytes(job), accuracy=verdict.status)
        yield Row("replay", size, seconds(partial(replay, verdict.certificate)))
    job = partial(afresh, "x^y + y^x > 1", {"x": "(0, oo)", "y": "(0, oo)"}, [])
    yield Row("prove", "a claim that uses the whole budget", seconds(job, budget=0), accuracy="undecided")


def rows() -> Iterator[Row]:
    yield from suites()
    yield from sizes()
