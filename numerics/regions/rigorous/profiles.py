"""The two Green's functions in balls. Call them inside ``precision``, on a kernel that is ``exact()``."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from flint import arb, arb_poly

from ....theory.regions.green import smoothness, sobolev_polynomial
from ...deadline import checkpoint
from ...enclosure.arithmetic.balls import current_bits
from ...enclosure.number import ball
from ...enclosure.taylor_models import plus_minus
from ..kernels.radial import Gaussian, Sobolev

FAR = 1e6  # decay lengths beyond which a value is too small to write out as a fraction

Profile = Callable[[int, Any], Any]
"""A radial function on the line and its repeated integrals to infinity: (how many, distance) -> ball."""


@lru_cache(256)
def peak(kernel: Gaussian | Sobolev, d: int, bits: int) -> arb:
    """g(0), inside a block of these bits."""
    return ball(kernel.enclose_peak(d, kernel.exact_sigma, bits))


def shape(kernel: Gaussian | Sobolev, r: arb, d: int) -> arb:
    """g(r) / g(0), for an r that is exactly zero or certainly positive."""
    if isinstance(kernel, Gaussian):
        return line_profile(kernel, current_bits())(0, r)
    nu, z = ball(smoothness(d, kernel.k)), ball(kernel.exact_sigma) * r
    return arb(1) if r.is_zero() else 2 * (z / 2) ** nu * z.bessel_k(nu) / nu.gamma()


@lru_cache(256)
def line_profile(kernel: Gaussian | Sobolev, bits: int) -> Profile:
    """Of g / g(0) on the line, inside a block of these bits."""
    if isinstance(kernel, Gaussian):
        return bell(ball(1 / (2 * kernel.exact_sigma**2)).sqrt())
    sigma = ball(kernel.exact_sigma)
    tails = [
        tail(arb_poly([0, sigma])) * sigma**-n for n, tail in enumerate(sobolev_tails(kernel.k, 2, bits))
    ]
    return lambda n, r: tails[n](r) * (-sigma * r).exp()


@lru_cache(256)
def sobolev_tails(k: int, count: int, bits: int) -> list[arb_poly]:
    """On the line, the p for which g / g(0), integrated n times out to infinity in z, is p[n](z) exp(-z).

    ``bits`` is the precision of the caller's block.
    """
    tails = [arb_poly(list(map(ball, sobolev_polynomial(1, k))))]
    for _ in range(count):  # q exp(-z) is the tail of p exp(-z) if q - q' = p
        terms = tails[-1].coeffs()
        for i in reversed(range(k - 1)):
            terms[i] += (i + 1) * terms[i + 1]
        tails.append(arb_poly(terms))
    return tails


def sobolev_mean(
    kernel: Sobolev, mean: Callable[[Profile], arb], d: int, gap: float, mass: arb, bits: int
) -> arb:
    """The mean of g / g(0) under a positive measure of pairs, from the ``mean`` of each Gaussian.

    The pairs are at least ``gap`` apart. This is the trapezoid rule in log t on the Gamma mixture. At
    the height v in the strip, the integrand's absolute value integrates to at most M = mass c^-nu
    shape(c gap), where c = cos v; so the rule with step h errs by at most 2 M / (exp(2 pi v / h) - 1).
    """
    order = smoothness(d, kernel.k)
    z = kernel.sigma * gap
    if z > FAR:
        return (mass * shape(kernel, arb(gap), d)).union(0)

    def step_at(v: float) -> float:
        lost = -order * math.log(math.cos(v)) + (1 - math.cos(v)) * z
        return 2 * math.pi * v / ((bits + 4) * math.log(2) + lost)

    height = max((1.55 * 0.9**n for n in range(400)), key=step_at)
    h, nu, c, half = arb(step_at(height)), ball(order), arb(height).cos(), ball(kernel.exact_sigma) / 2
    error = 2 * mass * shape(kernel, c * gap, d) / c**nu / (2 * arb.pi() * height / h).expm1()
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
