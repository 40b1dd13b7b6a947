"""The names that the companion pages use: the theory's modules, an instance of each paper, and figures."""

# ruff: noqa: F401

from types import ModuleType

from lemmata.checks import shipped_paper
from lemmata.numerics.distributions import (
    composite_functional,
    laplace_network,
    learning_constants,
    plot_risk_bounds,
    plot_worst_case,
)
from lemmata.numerics.regions import Boxes, Sobolev, plot_boundaries, plot_minimisers, solve_risk
from lemmata.theory import Constant, distributions, regions
from lemmata.theory.constant import constants_in
from lemmata.theory.distributions import (
    approximation,
    concentration,
    counts,
    covering,
    hypotheses,
    inputs,
    learning_inputs,
    oracle,
    rates,
    sharper,
)
from lemmata.theory.notation import to_sympy
from lemmata.theory.regions import bounds
from matplotlib.figure import Figure

distributions_paper, regions_paper = shipped_paper("distributions"), shipped_paper("regions")
MEAN = {"Q": "x1", "g": "u", "f": "u", "beta": 1}
mean = learning_constants(**MEAN, M=1)
mean_inputs = {**composite_functional(**MEAN).constants, "M": 1}
line_inputs = {"d": 1, "k": 2, "sigma": 1, "lambda": 10, "R0": 1}


def defined_in(*modules: ModuleType, after: tuple[ModuleType, ...] = ()) -> list[Constant]:
    """The constants of some modules, without those of the modules that a page has shown already."""
    return [constant for constant in constants_in(*modules) if constant not in constants_in(*after)]


def constant_names(package: ModuleType) -> str:
    """The names under which a package exports its constants."""
    return ", ".join(name for name in package.__all__ if isinstance(getattr(package, name), Constant))


def laplace_figure() -> Figure:
    """Corollary 1's bound, two sharper ones, and the true worst case."""
    own = {"sharper bound for this transform": sharper.sharper_laplace_bound}
    return plot_worst_case(laplace_network(xi=[1], N=1), bounds=own)


def minimisers_figure() -> Figure:
    """Both minimisers for two intervals and a point."""
    labelled = Boxes([[-2], [0], [1]], [[-1], [0], [2.5]], normalise=True)
    return plot_minimisers(
        solve_risk(labelled, [1, -1, 1], Sobolev(k=2, sigma=1.5), lam=0.02, loss="quadratic")
    )
