"""The two Green's functions in balls. Everything here runs inside the caller's ``precision`` block."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import arb, arb_poly

from ....theory.notation import Expr
from ....theory.printable import printable
from ....theory.regions.green import GAUSSIAN_NORMALISATION, SOBOLEV_PEAK, smoothness, sobolev_polynomial
from ....theory.scalars import read_count, read_positive_rational
from ...deadline import checkpoint
from ...enclosure import Enclosure, enclose
from ...enclosure.number import ball

FAR = 1e6  # decay lengths beyond which a value is too small to write out as a fraction

Profile = Callable[[int, Any], Any]
"""A radial function on the line and its repeated integrals to infinity: (how many, distance) -> ball."""


@dataclass(frozen=True, init=False, repr=False)
class ExactGaussian:
    """exp(-r^2 / (2 sigma^2)), or with ``normalised`` the Green's function that it is a multiple of."""

    sigma: Fraction
    normalised: bool

    def __init__(self, sigma: Any = 1, normalised: bool = False) -> None:
        vars(self).update(sigma=read_positive_rational(sigma, "sigma"), normalised=normalised)

    def __repr__(self) -> str:
        return f"{'normalised ' * self.normalised}Gaussian(sigma = {printable(self.sigma)})"

    def peak(self, d: int, bits: int) -> arb:
        """g(0)."""
        return ball(_constant(GAUSSIAN_NORMALISATION, d, 0, self.sigma, bits) if self.normalised else 1)

    def profile(self) -> Profile:
        return bell(ball(1 / (2 * self.sigma**2)).sqrt())

    def shape(self, r: arb, d: int) -> arb:
        """g(r) / g(0)."""
        return self.profile()(0, r)


@dataclass(frozen=True, init=False, repr=False)
class ExactSobolev:
    """The Green's function of (sigma^2 - Laplacian)^k, for a whole k."""

    k: int
    sigma: Fraction

    def __init__(self, k: Any, sigma: Any = 1) -> None:
        vars(self).update(k=read_count(k, "k"), sigma=read_positive_rational(sigma, "sigma"))

    def __repr__(self) -> str:
        return f"Sobolev(k = {self.k}, sigma = {self.sigma})"

    def peak(self, d: int, bits: int) -> arb:
        """g(0)."""
        smoothness(d, self.k)
        return ball(_constant(SOBOLEV_PEAK, d, self.k, self.sigma, bits))

    def polynomials(self) -> list[arb_poly]:
        """On the line, the p with profile(n, r) = p[n](r) exp(-sigma r)."""
        return [arb_poly(list(map(ball, each))) for each in _tails(self.k, self.sigma)]

    def profile(self) -> Profile:
        """Of g / g(0) on the line."""
        polynomials, sigma = self.polynomials(), ball(self.sigma)
        return lambda n, r: polynomials[n](r) * (-sigma * r).exp()

    def shape(self, r: arb, d: int) -> arb:
        """g(r) / g(0), for an r that is exactly zero or certainly positive."""
        nu, z = ball(smoothness(d, self.k)), ball(self.sigma) * r
        return arb(1) if r.is_zero() else 2 * (z / 2) ** nu * z.bessel_k(nu) / nu.gamma()

    def mix(self, mean: Callable[[Profile], arb], d: int, gap: float, mass: arb, bits: int) -> arb:
        """The mean of g / g(0) under a positive measure of pairs, from the ``mean`` of each Gaussian.

        The pairs are at least ``gap`` apart. This is the trapezoid rule in log t on the Gamma mixture. At
        the height v in the strip, the integrand's absolute value integrates to at most M = mass c^-nu
        shape(c gap), where c = cos v; so the rule with step h errs by at most 2 M / (exp(2 pi v / h) - 1).
        """
        order = smoothness(d, self.k)
        z = float(self.sigma) * gap
        if z > FAR:
            return (mass * self.shape(arb(gap), d)).union(0)

        def step_at(v: float) -> float:
            lost = -order * math.log(math.cos(v)) + (1 - math.cos(v)) * z
            return 2 * math.pi * v / ((bits + 4) * math.log(2) + lost)

        height = max((1.55 * 0.9**n for n in range(400)), key=step_at)
        h, nu, c, half = arb(step_at(height)), ball(order), arb(height).cos(), ball(self.sigma) / 2
        error = 2 * mass * self.shape(c * gap, d) / c**nu / (2 * arb.pi() * height / h).expm1()
        scale, small = h / nu.gamma(), arb(2) ** -(bits + 4)
        start = arb(math.log((order + math.hypot(order, z)) / 2))  # near the largest term
        total = largest = arb(0)
        for direction in (1, -1):
            for n in range(0 if direction == 1 else -1, direction * 10**9, direction):
                checkpoint()
                u = start + n * h
                t = u.exp()
                value, power = mean(bell(half / t.sqrt())), scale * (nu * u).exp()
                term = power * (-t).exp() * value
                total, largest = total + term, largest.max(term.abs_upper())
                if direction == -1:  # the means fall with t
                    rest = power * value / (nu * h).expm1()
                elif (decay := t * h.expm1() - nu * h) > 0:  # the density's ratios fall from here on
                    rest = power * (-t).exp() * mass / decay.expm1()
                else:
                    continue
                if not rest.abs_upper() > small * largest:
                    error += rest
                    break
        return total + plus_minus(error)


ExactKernel = ExactGaussian | ExactSobolev


def bell(rate: arb) -> Profile:
    """The profile of exp(-(rate r)^2)."""
    half_mass = arb.const_sqrt_pi() / (2 * rate)

    def profile(n: int, r: Any) -> Any:
        z = rate * r
        if n == 0:
            return (-z * z).exp()
        tail = half_mass * z.erfc()
        return tail if n == 1 else (-z * z).exp() / (2 * rate * rate) - r * tail

    return profile


def plus_minus(bound: arb) -> arb:
    """The ball around zero that reaches this far."""
    return arb(0, bound.abs_upper())


@lru_cache(256)
def _constant(formula: Expr, d: int, k: int, sigma: Fraction, bits: int) -> Enclosure:
    return enclose(formula, at={"d": d, "k": k, "sigma": sigma}, bits=bits)


@lru_cache(256)
def _tails(k: int, sigma: Fraction) -> list[list[Fraction]]:
    tails = [[c * sigma**n for n, c in enumerate(sobolev_polynomial(1, k))]]
    for _ in range(2):  # q exp(-sigma r) is the tail of p exp(-sigma r) if sigma q - q' = p
        q = [Fraction(0)] * (k + 1)
        for n in reversed(range(k)):
            q[n] = (tails[-1][n] + (n + 1) * q[n + 1]) / sigma
        tails.append(q[:k])
    return tails
