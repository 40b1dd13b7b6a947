"""The networks on which the library's constructions are checked against the approximation results."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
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
from ... import Hoelder, Lipschitz, Polynomials, Space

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
    examples: Sequence[Mapping[str, Any]]
    extremal: Mapping[str, Any] = field(default_factory=dict)
    """A network and a measure that attain the sharper bounds."""

    def read(self, example: Any) -> ExplicitNetwork:
        if isinstance(example, ExplicitNetwork):
            return example
        return _built(self.build, **{name: value for name, value in example.items() if name != "mu"})

    def strategy(self) -> Any:
        from hypothesis import strategies as st

        return st.composite(lambda draw: self.read(self.draw_arguments(draw)))()

    def space(self) -> Space:
        return Space(self.description, self.strategy, self.read, Sampled)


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


RIDGE = Family(
    "the networks of Theorem 1",
    ridge_network,
    _ridge,
    examples=[
        {"xi": (1,), "g": "u^3 - u", "f": "abs(u + 1/5)", "N": 2, "mu": ON_LINE},
        {
            "xi": (1, 1),
            "g": "exp(-u)",
            "f": "sqrt(abs(u - 1))",
            "beta": "1/2",
            "N": 3,
            "omega": DISC,
            "mu": ON_DISC,
        },
        {"xi": (1,), "g": "sin(3*u)", "f": "u^2", "N": 4, "mu": ON_LINE},
        {"xi": (2, -1), "g": "abs(u - 1/3)", "f": "cos(u)", "N": 8, "omega": BOX, "mu": ON_BOX},
    ],
    extremal={"xi": (1,), "g": "2 + abs(abs(u) - 1/2)", "f": "abs(u - 2)", "N": 1, "mu": ["1/2"]},
)
COMPOSITE = Family(
    "the networks of Theorem 2",
    composite_network,
    _composite,
    examples=[
        {"Q": "4*x^3 - 3*x + 1/2", "g": "abs(u)", "f": "u^2", "N": 2, "mu": ON_LINE},
        {
            "Q": "x1*x2 + x1/2 + 1/4",
            "g": "sin(u)",
            "f": "sqrt(abs(u - 1/4))",
            "beta": "1/2",
            "N": 3,
            "omega": FIVE,
            "mu": ON_DISC,
        },
        {"Q": "x1^2 + x2^2", "g": "u", "f": "u^2", "N": 4, "mu": ON_DISC},
        {"Q": "x1^2 - x1*x2", "g": "cos(u)", "f": "abs(u - 9/10)", "N": 4, "omega": BOX, "mu": ON_BOX},
    ],
    # Each offset puts a spline's argument where the two errors that meet there add up to Phi.
    extremal={
        "Q": "x^2 + 17/4",
        "g": "5457/148 + abs(u - 9/2)",
        "f": "abs(u - 5457/148)",
        "N": 1,
        "mu": ["1/2"],
    },
)
LAPLACE = Family(
    "the networks of Corollary 1",
    laplace_network,
    _laplace,
    examples=[
        {"xi": ("3/5", "4/5"), "N": 4},
        {"xi": (1, 1, 1), "N": 2},
        {"xi": (-2, 1), "N": 16, "omega": BOX},
    ],
)
RADIAL = Family(
    "the networks of Corollary 2",
    radial_network,
    _radial,
    examples=[
        {"d": 1, "g": "exp(-u)", "f": "abs(u - 1/2)^(1/3)", "beta": "1/3", "N": 3, "mu": ON_LINE},
        {"d": 2, "g": "u", "f": "u^2", "N": 4, "mu": ON_DISC},
        {"d": 2, "g": "abs(u - 1/2)", "f": "sin(u)", "N": 6, "omega": BOX, "mu": ON_BOX},
    ],
)
