"""Section 6: the Gaussian as the Green's function of an operator of infinite order."""

from fractions import Fraction
from math import factorial

from ....numerics.enclosure import Enclosure, enclose, integral
from ....theory.notation import call, var
from ....theory.regions.green import GAUSSIAN, GAUSSIAN_NORMALISATION, r
from ....theory.regions.operator_terms import gaussian_series
from ... import Relation, agree
from . import paper

OVER = {"d": "integers [1, 8]", "sigma": "[1/4, 2]", "xi": "[0, 1]"}
TERMS = 24
SERIES_REST = Enclosure(Fraction(0), Fraction(2 * 2**TERMS, factorial(TERMS)))
"""Of the series of exp(x) for x = (sigma xi)^2 / 2 <= 2, whose terms by then more than halve."""
SYMBOL = gaussian_series(-(var("xi") ** 2), TERMS)
"""What the series multiplies exp(i xi x) by."""
REACH = 10
GAUSSIAN_REST = Enclosure(Fraction(-1, 10**22), Fraction(1, 10**22))
"""The integral beyond REACH standard deviations is at most sigma exp(-REACH^2 / 2) / REACH."""


def _transform_of_Lg(d: int, sigma: Fraction, xi: Fraction) -> Enclosure:
    """At the frequency (xi, 0, ..., 0). The Gaussian is a product over the axes, so its transform is too."""
    sigma, xi = Fraction(sigma), Fraction(xi)
    bell, span = GAUSSIAN.substitute({"sigma": sigma}), {"r": f"[0, {REACH * sigma}]"}
    along, across = (
        2 * (integral(bell * call("cos", each * r), span, tol=1e-15) + GAUSSIAN_REST) for each in (xi, 0)
    )
    return (enclose(SYMBOL, {"sigma": sigma, "xi": xi}) + SERIES_REST) * along * across ** (d - 1)


@paper.claim(
    "section-6/gaussian/repaired",
    text=r"The Green's function of that operator is $(2\pi\sigma^2)^{-d/2} e^{-r^2/(2\sigma^2)}$: the "
    "Fourier transform of $Lg$ is 1, to 12 digits.",
    ref="Section 6",
    over=OVER,
    examples=[{"d": 1, "sigma": 1, "xi": 0}, {"d": 3, "sigma": "3/2", "xi": "2/3"}],
    search=6,
)
def normalised(d: int, sigma: Fraction, xi: Fraction) -> Relation:
    return agree(
        enclose(GAUSSIAN_NORMALISATION, {"d": d, "sigma": Fraction(sigma)}) * _transform_of_Lg(d, sigma, xi),
        1,
    )


paper.claim(
    "section-6/gaussian",
    body=lambda d, sigma, xi: agree(_transform_of_Lg(d, sigma, xi), 1),
    text=r"$e^{-r^2/(2\sigma^2)}$ is the Green's function of $\sum_n (-\sigma^2 \nabla^2 / 2)^n / n!$, so "
    "that the Fourier transform of $Lg$ is 1.",
    ref="Section 6",
    over=OVER,
    search=6,
).erratum(
    "false",
    repair=normalised,
    witness={"d": 1, "sigma": 1, "xi": 0},
    why=r"The normalising factor is missing: $Lg = (2\pi\sigma^2)^{d/2} \delta$.",
    effect=r"It only rescales $\lambda$.",
    severity="constant",
)
