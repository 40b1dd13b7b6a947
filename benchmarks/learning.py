"""The learning theory's numerics, each beside the plain NumPy, SymPy or mpmath that does the same job."""

import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from lemmata.numerics.distributions import (
    FiniteMetaDistribution,
    HypothesisSpace,
    class_rank,
    error_decomposition,
    learning_constants,
    truncate,
    two_stage_sample,
)
from lemmata.theory.distributions import A7

from .harness import Row, optional, peak_megabytes, seconds

MEAN = {"Q": "x1", "g": "u", "f": "u"}
CUBIC = {"Q": "x1^3 - x1*x2 + x2/2", "g": "sin(3*u)", "f": "exp(-u^2)"}


def _constants() -> Iterator[Row]:
    inputs = dict.fromkeys(["d", "q", "beta", "M", "B_hat_Q", "gamma_l1", "g_lipschitz", "f_seminorm"], 1)
    yield Row(
        "learning_constants",
        "the mean, 14 constants in 3 forms",
        seconds(lambda: learning_constants(**MEAN)),
        "SymPy evalf of A7 alone, with the norms given",
        seconds(lambda: A7(**inputs, B_g=3, f_sup=12).evalf(25)),
        accuracy="25 digits, enclosed",
    )
    for size, instance in {"the mean": MEAN, "a cubic in the plane": CUBIC}.items():
        options = [word for name, value in instance.items() for word in (f"--{name}", value)]
        start = time.perf_counter()
        subprocess.run(
            [Path(sys.executable).with_name("lemmata"), "constants", *options],
            check=True,
            capture_output=True,
        )
        yield Row("lemmata constants", f"{size}, wall clock with start-up", time.perf_counter() - start)


def _hypotheses() -> Iterator[Row]:
    utilities = optional("ot.utils")
    for N in (16, 52):
        space = HypothesisSpace(d=3, q=2, N=N, R="1/1000")
        size, member = f"{space.size} parameters", space.sample()
        outside = np.random.default_rng(0).normal(size=space.size)
        matrices = space.network(outside).F

        def by_simplex(matrices: tuple = matrices, limit: float = N**2 / 1000) -> list:
            return [np.sign(F) * utilities.proj_simplex(np.abs(F).T, limit).T for F in matrices]

        yield Row(
            "HypothesisSpace.sample", size, seconds(space.sample), megabytes=peak_megabytes(space.sample)
        )
        yield Row(
            "HypothesisSpace membership", size, seconds(lambda s=space, f=member: f in s), accuracy="exact"
        )
        yield Row(
            "HypothesisSpace.project_parameters",
            size,
            seconds(lambda s=space, x=outside: s.project_parameters(x)),
            "POT proj_simplex, matrices only",
            utilities and seconds(by_simplex),
        )


def _ranks() -> Iterator[Row]:
    for N in (2, 8):
        space = HypothesisSpace(d=1, q=1, N=N, R=1)
        yield Row(
            "class_rank, jacobian_rank",
            f"{space.size} parameters",
            seconds(lambda s=space: class_rank(s)),
            accuracy="exact",
        )


def _samples() -> Iterator[Row]:
    rng = np.random.default_rng(0)
    atoms, labels = rng.integers(-9, 10, (20, 8, 2)) / 16, rng.integers(-4, 5, 20) / 4
    rho = FiniteMetaDistribution(zip(atoms, labels, strict=True))
    space = HypothesisSpace(d=2, q=1, N=1, R=2)
    for m in (100, 1000):

        def by_choice(m: int = m) -> list:
            return [rng.choice(atoms[k], 500, p=np.full(8, 1 / 8)) for k in rng.choice(20, m)]

        sample = two_stage_sample(rho, m // 10, 500)
        values = rng.normal(size=1000 * m)
        size = f"{m} bags of 500"
        yield Row(
            "two_stage_sample",
            size,
            seconds(lambda m=m: two_stage_sample(rho, m, 500)),
            "Generator.choice",
            seconds(by_choice),
        )
        yield Row(
            "error_decomposition",
            f"{m // 10} bags of 500",
            seconds(lambda s=sample: error_decomposition(rho, s, space.sample(1), space.sample(2), 1)),
            accuracy="exact",
        )
        yield Row(
            "truncate",
            f"{values.size} values",
            seconds(lambda v=values: truncate(v, 1)),
            "numpy.clip",
            seconds(lambda v=values: v.clip(-1, 1)),
        )


def rows() -> Iterator[Row]:
    """Every job of the learning theory, on a small input and a larger one."""
    for job in (_constants, _hypotheses, _ranks, _samples):
        yield from job()
