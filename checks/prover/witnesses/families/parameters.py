"""A family of models, and the coordinates on its parameters."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .....theory.terms.domains import Domain
from .....theory.terms.tree import Expr, var

REALS = Domain()


@dataclass
class Family:
    """A model in terms of parameters. An entry, or the end of a parameter's domain, may mention entries."""

    point: dict[str, Expr] = field(default_factory=dict)
    parameters: dict[str, Domain] = field(default_factory=dict)
    """Those that are free, each after those on which its domain depends."""
    solved: dict[str, Expr] = field(default_factory=dict)
    """The other parameters, which the hypotheses fix."""
    limits: list[Expr] = field(default_factory=list)
    """What the parameters must meet besides."""
    recurrences: list[str] = field(default_factory=list)
    """The sequences that a hypothesis continues from a first term."""
    met: list[Expr] = field(default_factory=list)
    """The hypotheses that hold because an entry is defined by them."""
    longest: int = 4
    """How far an integer goes beyond its least value."""

    def parameter(self, domain: Domain | None = None) -> Expr:
        name = f"θ{len(self.parameters) + len(self.solved)}"
        self.parameters[name] = domain or REALS
        return var(name)

    def solve(self, name: str, value: Expr) -> None:
        self.limits += self.parameters.pop(name).conditions(name)
        self.solved[name] = value


def placed(u: Any, grains: Any, domain: Domain, lo: Any, hi: Any, longest: int) -> Any:
    """Real coordinates as points of a domain, whose ends have these values. A closed end is reached.

    Where there is a grain, the point is a multiple of it if that is in the domain.
    """
    share = 1 / (1 + np.exp(-1.5 * u))
    if domain.integer:
        return _whole(share, domain, lo, hi, longest)
    if lo is not None and hi is not None:
        below, above = 0.06 * (not domain.lo_open), 0.06 * (not domain.hi_open)
        value = lo + (hi - lo) * ((1 + below + above) * share - below).clip(0, 1)
    elif lo is not None:
        value = lo + np.maximum(np.exp(u) - 0.2 * (not domain.lo_open), 0)
    elif hi is not None:
        value = hi - np.maximum(np.exp(u) - 0.2 * (not domain.hi_open), 0)
    else:
        value = np.sinh(u)
    near, fits = np.round(value / grains) * grains, grains > 0
    if lo is not None:
        fits = fits & (near > lo if domain.lo_open else near >= lo)
    if hi is not None:
        fits = fits & (near < hi if domain.hi_open else near <= hi)
    return np.where(fits, near, value)


def _whole(share: Any, domain: Domain, lo: Any, hi: Any, longest: int) -> Any:
    if lo is not None:
        lo = np.floor(lo) + 1 if domain.lo_open else np.ceil(lo)
    if hi is not None:
        hi = np.ceil(hi) - 1 if domain.hi_open else np.floor(hi)
    if lo is not None and hi is not None:
        return lo + np.floor(share * (np.minimum(hi - lo, 10 * longest) + 0.999))
    offset = np.floor(share ** (1 + (longest > 12)) * (longest + 0.99))
    return lo + offset if lo is not None else hi - offset if hi is not None else offset - 1
