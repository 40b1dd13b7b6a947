"""The networks and measures on which the approximation results are checked."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from ....numerics import Enclosure, Function, Measure
from ....numerics.distributions import (
    ExplicitNetwork,
    composite_network,
    decompose,
    laplace_network,
    radial_network,
    ridge_network,
)
from ....numerics.distributions.worst_case.float_search import sampled_worst_error
from ....numerics.distributions.worst_case.largest_error import LEAST_TOLERANCE
from ....numerics.domains import read_omega
from ....theory.notation import var
from ... import Hoelder, Lipschitz, Measures, Polynomials, Space

SEARCH = 12
TOLERANCE = Fraction(1, 10**4)
"""The width of a worst error, as a share of the sharper bound: enough for the digits of a slack."""

LINE, DISC = "[-1, 1]", "ball"
BOX = "[-1/2, 3/5] x [0, 4/5]"
FIVE = "{(1/5, -7/10), (-3/5, 1/10), (3/10, 9/10), (-4/5, -1/2), (7/10, 3/5)}"
ON_LINE = Measure(["-7/10", "1/5", "9/10"], ["1/2", "1/3", "1/6"])
ON_DISC = Measure([["1/5", "-7/10"], ["-3/5", "1/10"], ["3/10", "9/10"]], ["1/2", "1/3", "1/6"])
ON_BOX = Measure([["3/5", "4/5"], ["-1/8", "3/8"]], ["1/4", "3/4"])
LIPSCHITZ, HOELDER = Lipschitz(), Hoelder()


@lru_cache(512)
def _built(build: Callable[..., ExplicitNetwork], **arguments: Any) -> ExplicitNetwork:
    return build(**arguments)


@dataclass(frozen=True)
class Trial:
    """A network, and a measure to run it on."""

    net: ExplicitNetwork
    mu: Measure

    def __repr__(self) -> str:
        return f"{self.net} on {self.mu}"


@dataclass(frozen=True)
class Sampled:
    """A network's twin in a search, whose worst error is only sampled."""

    net: ExplicitNetwork

    def __getattr__(self, name: str) -> Any:
        return getattr(self.net, name)


def worst_error(net: ExplicitNetwork | Sampled) -> Any:
    """The supremum of the error over all measures: an enclosure, or a float for a twin."""
    return sampled_worst_error(net.net) if isinstance(net, Sampled) else _enclosed_worst_error(net)


@lru_cache(64)
def _enclosed_worst_error(net: ExplicitNetwork) -> Any:
    return net.worst_case(max(TOLERANCE * net.sharper_error_bound.lo, LEAST_TOLERANCE)).error


@dataclass(frozen=True)
class Family:
    """The networks of one result. An example is the arguments of its constructor, with a measure ``mu``."""

    description: str
    build: Callable[..., ExplicitNetwork]
    draw_arguments: Callable[[Any], dict[str, Any]]

    def read(self, example: Any) -> ExplicitNetwork:
        if isinstance(example, ExplicitNetwork):
            return example
        return _built(self.build, **{name: value for name, value in example.items() if name != "mu"})

    def strategy(self) -> Any:
        from hypothesis import strategies as st

        return st.composite(lambda draw: self.read(self.draw_arguments(draw)))()

    def on_networks(self, *examples: Mapping[str, Any]) -> dict[str, Any]:
        """The fields of a claim about every ``net``."""
        space = Space(self.description, self.strategy, self.read, Sampled)
        return {"over": {"net": space}, "examples": [{"net": each} for each in examples], "search": SEARCH}

    def on_trials(self, *examples: Mapping[str, Any]) -> dict[str, Any]:
        """The fields of a claim about every ``trial``: a network and a measure."""

        def trials(net: ExplicitNetwork) -> Any:
            return Measures(net.target.omega, atoms=3).strategy().map(lambda mu: Trial(net, mu))

        def read(example: Any) -> Trial:
            if isinstance(example, Trial):
                return example
            net = self.read(example)
            return Trial(net, net.target.read(example["mu"]))

        space = Space(
            f"{self.description}, each on any measure", lambda: self.strategy().flatmap(trials), read
        )
        return {
            "over": {"trial": space},
            "examples": [{"trial": each} for each in examples],
            "search": SEARCH,
        }


def _place(draw: Any) -> tuple[int, str]:
    from hypothesis import strategies as st

    return draw(st.sampled_from([(1, LINE), (2, DISC), (2, BOX), (2, FIVE), (1, "[1/4, 1]")]))


def _stretched(name: str, function: Function, reach: float) -> dict[str, Any]:
    """A function of [-1, 1], moved to just inside [-reach, reach].

    One with corners keeps its known seminorm on any wider interval, so that need not be computed again.
    """
    scale = Fraction(f"{0.94 * reach:.2g}")
    known = function.seminorm / Enclosure.of(scale) ** function.beta if function.corners else None
    return {name: function.curve.expr.substitute({"u": var("u") / scale}), f"{name}_seminorm": known}


def _functions(draw: Any, reach: float) -> dict[str, Any]:
    """N, and a g and an f whose features lie where their arguments do. g's interval must span the reach."""
    from hypothesis import strategies as st

    g = draw(LIPSCHITZ.strategy().filter(lambda g: g.seminorm.lo > 0))
    f = draw(HOELDER.strategy())
    N = draw(st.integers(1, 6))
    return {**_stretched("g", g, reach), **_stretched("f", f, g.rough.sup), "beta": f.beta, "N": N}


def _laplace(draw: Any) -> dict[str, Any]:
    from hypothesis import strategies as st

    d, omega = _place(draw)
    first = draw(st.sampled_from(["1", "-1", "1/2", "3/5", "2"]))
    rest = [draw(st.sampled_from(["0", "4/5", "-1", "1/3"])) for _ in range(d - 1)]
    return {"xi": (first, *rest), "omega": omega, "N": draw(st.integers(1, 6))}


def _ridge(draw: Any) -> dict[str, Any]:
    arguments = _laplace(draw)
    xi = tuple(map(Fraction, arguments["xi"]))
    omega = read_omega(arguments["omega"], len(xi))
    return arguments | _functions(draw, max(float(omega.support(v)) for v in (xi, tuple(-x for x in xi))))


def _composite(draw: Any) -> dict[str, Any]:
    d, omega = _place(draw)
    Q = draw(Polynomials(d, 4 if d == 1 else 2).strategy().filter(lambda Q: Q.degree > 0))
    reach = decompose(Q).l1
    return {"Q": Q, "omega": omega, "d": d} | _functions(draw, float(reach))


def _radial(draw: Any) -> dict[str, Any]:
    d, omega = _place(draw)
    return {"d": d, "omega": omega} | _functions(draw, 1)


RIDGE = Family("the networks of Theorem 1", ridge_network, _ridge)
COMPOSITE = Family("the networks of Theorem 2", composite_network, _composite)
LAPLACE = Family("the networks of Corollary 1", laplace_network, _laplace)
RADIAL = Family("the networks of Corollary 2", radial_network, _radial)
