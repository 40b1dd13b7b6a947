"""What the learning theory's claims in function form range over. Every value is exact."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from ....numerics.distributions.learning.hypotheses import HypothesisSpace
from ....numerics.distributions.learning.tail_probabilities import FiniteClass
from ....numerics.distributions.networks.dense import Network
from ....numerics.enclosure import Enclosure, enclose
from ....theory.caching import cached_property
from ....theory.constant import Constant
from ....theory.distributions.hypotheses import limits
from ....theory.errors import InputError
from ....theory.notation import Source, read_number
from ... import Measures, Space


@dataclass(frozen=True)
class Member:
    """A member of (2.21), drawn with a seed. With none, it is the largest at the first unit vector."""

    space: HypothesisSpace
    seed: int | None = None

    @cached_property
    def network(self) -> Network:
        """Its matrices."""
        if self.seed is not None:
            # Any decimals near the draw make a member, so nothing hangs on their rounding.
            exact = np.frompyfunc(partial(read_number, approximate=True), 1, 1)
            F, b, c = self.space.sample(self.seed).layers()
            return Network(map(exact, F), map(exact, b), exact(c), level=2)
        row, bias, weight = limits(self.space.R, self.space.N)
        sizes = (self.space.d, *self.space.widths)
        F = [np.array([[row] + [0] * (sizes[j] - 1)] * sizes[j + 1]) for j in range(3)]
        return Network(F, [[-bias] * size for size in sizes[1:]], [weight] * sizes[-1], level=2)

    def bound(self, formula: Constant | Source) -> Enclosure:
        """The value of a printed constant or a formula in the d, q, n_q, N and R of its space."""
        space = self.space
        at = {
            "d": space.d,
            "q": space.q,
            "n_q": space.widths[0] // space.widths[1],
            "N": space.N,
            "R": space.R,
        }
        return formula.enclose(at, "printed") if isinstance(formula, Constant) else enclose(formula, at)

    def __str__(self) -> str:
        space, which = self.space, "the largest member" if self.seed is None else f"member {self.seed}"
        kind = "tied" if space.tied else "dense"
        return f"{which} of the {kind} class with d = {space.d}, q = {space.q}, N = {space.N}, R = {space.R}"


def members(d: int, least_radius: Fraction = Fraction(1, 4)) -> Space:
    """Members in this dimension, written as their space's other fields and a seed."""

    def strategy() -> Any:
        from hypothesis import strategies as st

        radii = st.fractions(least_radius, 3, max_denominator=4)
        spaces = st.builds(HypothesisSpace, st.just(d), st.just(1), st.integers(1, 2), radii, st.booleans())
        return st.builds(Member, spaces, st.none() | st.integers(0, 999))

    def read(written: dict[str, Any]) -> Member:
        fields = {"q": 1, **written}
        member = Member(seed=fields.pop("seed", None), space=HypothesisSpace(d, **fields))
        if least_radius > member.space.R or member.network not in member.space:
            raise InputError(f"{member} is not in a hypothesis space with R >= {least_radius}")
        return member

    return Space(f"the hypothesis spaces (2.21) with d = {d} and R >= {least_radius}", strategy, read)


def _laws(size: int) -> Any:
    from hypothesis import strategies as st

    shares = st.lists(st.integers(1, 9), min_size=size, max_size=size)
    return shares.map(lambda drawn: tuple(Fraction(share, sum(drawn)) for share in drawn))


def _eighths(size: int, least: int = -8) -> Any:
    from hypothesis import strategies as st

    return st.tuples(*[st.integers(least, 8).map(lambda k: Fraction(k, 8))] * size)


# Floats would only slow these claims down: a measure's twin is the measure itself.
ON_THE_LINE, ON_THE_DISC = (
    Space(space.description, space.strategy, space.read)
    for space in (Measures("[-1, 1]", atoms=3), Measures("ball", d=2, atoms=3))
)


def finite_classes(most: int, least_value: int = -8) -> Space:
    """Up to so many functions on a finite space, written as the weights and then each function's values."""

    def strategy() -> Any:
        from hypothesis import strategies as st

        functions = st.lists(_eighths(2, least_value), min_size=1, max_size=most).map(tuple)
        return st.builds(FiniteClass, _laws(2), functions)

    def read(rows: Any) -> FiniteClass:
        weights, *functions = (tuple(map(read_number, row)) for row in rows)
        return FiniteClass(weights, tuple(functions))

    return Space("the finite classes of functions on a finite probability space", strategy, read)


def _formulas(description: str, *templates: str) -> Space:
    """Formulas as text, drawn with small coefficients. Building the functional checks that they qualify."""

    def strategy() -> Any:
        from hypothesis import strategies as st

        sizes = st.integers(1, 12).map(lambda k: f"({Fraction(k, 4)})")
        return st.builds(str.format, st.sampled_from(templates), sizes, sizes)

    return Space(description, strategy, str)


INSTANCES = {
    "Q": _formulas("the polynomials on the unit ball", "{}*x1 - {}", "{}*x1^2 - {}*x1", "{}*x1^3 + {}"),
    "g": _formulas("the Lipschitz functions", "{}*u + {}", "{}*abs(u - {})", "{}*sin({}*u)"),
    "f": _formulas("the Hoelder functions", "{}*u - {}", "{}*u^2 + {}", "{}*abs(u + {})"),
}
"""The ingredients of the functional (2.14)."""
MEAN = {"Q": "x1", "g": "u", "f": "u"}
