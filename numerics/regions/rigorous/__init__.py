"""Learning from regions in ball arithmetic: exact inputs, and results that contain the true value."""

from ..kernels.radial import Gaussian, Sobolev
from ..model.exact_regions import Region, box, point
from ..model.weights import GaussianMixture
from .average import AverageMinimiser, minimise_average_risk
from .curves import Curve, average_curve, expansion, minimise_risk
from .hilbert_schmidt import averaged_kernel_norm, least_epsilon
from .means import beta, gram, green, kernel_mean, mass, weight_at
from .problem import Problem

__all__ = [
    "AverageMinimiser",
    "Curve",
    "Gaussian",
    "GaussianMixture",
    "Problem",
    "Region",
    "Sobolev",
    "average_curve",
    "averaged_kernel_norm",
    "beta",
    "box",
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
