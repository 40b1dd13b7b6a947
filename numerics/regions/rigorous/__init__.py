"""Learning from regions in ball arithmetic: exact inputs, and results that contain the true value."""

from ..model.exact_regions import Bump, Region, box, exact_regions, point
from .average import AverageMinimiser, minimise_average_risk
from .curves import Curve, average_curve, expansion, minimise_risk
from .hilbert_schmidt import averaged_kernel_norm, least_epsilon
from .means import beta, gram, green, kernel_mean, mass, weight_at
from .problem import Problem
from .profiles import ExactGaussian, ExactKernel, ExactSobolev

__all__ = [
    "AverageMinimiser",
    "Bump",
    "Curve",
    "ExactGaussian",
    "ExactKernel",
    "ExactSobolev",
    "Problem",
    "Region",
    "average_curve",
    "averaged_kernel_norm",
    "beta",
    "box",
    "exact_regions",
    "expansion",
    "gram",
    "green",
    "kernel_mean",
    "least_epsilon",
    "mass",
    "minimise_average_risk",
    "minimise_risk",
    "point",
    "weight_at",
]
