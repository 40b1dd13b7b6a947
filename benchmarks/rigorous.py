"""Box kernels and minimisers in ball arithmetic. The peer is mpmath: as many digits, and no bound."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import count

import mpmath
from lemmata.numerics.regions import rigorous as rg

from .harness import Row, seconds

_FRESH = count(1)


def _sigma() -> Fraction:
    """A new value at each call, so that no result comes from a cache."""
    return 1 + Fraction(next(_FRESH), 2**20)


def _in_mpmath(job: Callable[[], object]) -> float:
    with mpmath.workprec(64):
        return seconds(job)


def _gaussian_peer(d: int) -> object:
    def twice(u: float) -> object:
        z = mpmath.mpf(u) / mpmath.sqrt(2)
        return z * mpmath.sqrt(mpmath.pi) * mpmath.erf(z) + mpmath.exp(-z * z)

    return math.prod(twice(0.5) + twice(-2 - n / 8) - twice(-0.5) - twice(-1 - n / 8) for n in range(d))


def _sobolev_peer(d: int) -> object:
    """The same mixture of Gaussians, by mpmath's quadrature."""

    def integrand(t: mpmath.mpf) -> object:
        def twice(u: float) -> object:
            z = u / (2 * mpmath.sqrt(t))
            return 2 * t * (z * mpmath.sqrt(mpmath.pi) * mpmath.erf(z) + mpmath.exp(-z * z))

        axes = (twice(0.5) + twice(-2 - n / 8) - twice(-0.5) - twice(-1 - n / 8) for n in range(d))
        return t ** (d // 2 - d / 2) * mpmath.exp(-t) * math.prod(axes)

    return mpmath.quad(integrand, [0, 1, 60])


def _pair(d: int, weight: object = 1) -> tuple[rg.Region, rg.Region]:
    return rg.box([0] * d, [1] * d, weight), rg.box([0.5] * d, [2 + n / 8 for n in range(d)], weight)


def _line(n: int, loss: str = "quadratic") -> rg.Problem:
    regions = [rg.box(j, j + Fraction(3, 2) * (j % 3 > 0)) for j in range(n)]
    return rg.Problem(regions, [(-1) ** j for j in range(n)], rg.Sobolev(2, _sigma()), "0.1", loss)


def rows() -> Iterator[Row]:
    for d in (2, 20):
        a, b = _pair(d)
        for name, kernel, peer in (
            ("Gaussian", lambda: rg.Gaussian(_sigma()), _gaussian_peer),
            ("Sobolev", lambda d=d: rg.Sobolev(d // 2 + 1, _sigma()), _sobolev_peer),
        ):
            mine = seconds(lambda kernel=kernel, a=a, b=b: rg.kernel_mean(kernel(), a, b))
            theirs = _in_mpmath(lambda peer=peer, d=d: peer(d))
            yield Row(
                f"rigorous {name} kernel_mean",
                f"d = {d}",
                mine,
                "mpmath",
                theirs,
                accuracy="64 bits, enclosed",
            )
    for k in (2, 20):
        mine = seconds(lambda k=k: rg.green(rg.Sobolev(k), _sigma(), 2))
        theirs = _in_mpmath(lambda k=k: mpmath.besselk(k - 1, float(_sigma())))
        yield Row("rigorous green", f"k = {k}", mine, "mpmath", theirs, accuracy="64 bits, enclosed")
    for d in (1, 2):
        a, b = _pair(d, rg.GaussianMixture([[0] * d]))
        mine = seconds(lambda a=a, b=b: rg.kernel_mean(rg.Sobolev(2, _sigma()), a, b))
        yield Row("rigorous weighted Sobolev kernel_mean", f"d = {d}", mine, accuracy="64 bits, enclosed")
    for n in (4, 40):
        for job, run in {
            "gram": lambda n: rg.gram(rg.Sobolev(2, _sigma()), _line(n).regions),
            "minimise_average_risk, hinge": lambda n: rg.minimise_average_risk(_line(n, "hinge")),
            "minimise_average_risk, logistic": lambda n: rg.minimise_average_risk(_line(n, "logistic")),
            "minimise_risk, quadratic, with R": lambda n: rg.minimise_risk(_line(n)).risk,
            "minimise_risk, logistic, 4 cells": lambda n: rg.minimise_risk(_line(n, "logistic"), 4),
            "average_curve with its sup norm": lambda n: rg.average_curve(_line(n)).sup_norm,
            "least_epsilon": lambda n: rg.least_epsilon(
                rg.Sobolev(1, _sigma()), [rg.box(j, j + 2) for j in range(n)]
            ),
        }.items():
            yield Row(
                f"rigorous {job}", f"{n} regions", seconds(lambda run=run, n=n: run(n)), accuracy="enclosed"
            )
