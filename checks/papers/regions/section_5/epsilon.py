"""How the epsilon of (29) depends on the diameters."""

from fractions import Fraction

from .....numerics.enclosure import Enclosure
from .....numerics.regions.rigorous import Sobolev, box, least_epsilon
from .....theory.regions.bounds import C2
from .... import Relation, all_of, at_most
from .. import paper
from ..quantities import embedding

SIDES = {"h": "[1/100, 16]", "c": "[1/100, 1)"}


def _epsilon(d: int, h: Fraction) -> Enclosure:
    """For the cube of side h, with the least k and sigma = 1."""
    return least_epsilon(Sobolev(d // 2 + 1), [box([0] * d, [h] * d)], bits=48)


@paper.claim(
    "section-5/epsilon/repaired",
    text=r"For a cube of side $h$, with $\sigma = 1$ and the least $k$, the least $\varepsilon$ is at most "
    r"$d \tilde C_2^2 h^{2-d} / 12$, where $\tilde C_2$ belongs to the order $2k$, and at least $1 - dh$ "
    "times that. So it tends to 0 with $h$ only on the line.",
    ref="before (29)",
    over={"d": "integers [1, 3]", "h": SIDES["h"]},
    examples=[{"d": d, "h": "1/10"} for d in (1, 2, 3)],
    search=6,
)
def rate(d: int, h: Fraction) -> Relation:
    leading = d * embedding(C2, Sobolev(2 * (d // 2 + 1)), d) ** 2 * h ** (2 - d) / 12
    return all_of(at_most((1 - d * h) * leading, _epsilon(d, h)), at_most(_epsilon(d, h), leading))


paper.claim(
    "section-5/epsilon",
    body=lambda h, c: at_most(_epsilon(1, c * h), _epsilon(1, h)),
    text=r"The least $\varepsilon$ does not rise as the diameters fall: here from $[0, h]$ to $[0, ch]$, "
    r"with $k = \sigma = 1$.",
    ref="before and after (29)",
    over=SIDES,
    search=6,
).erratum(
    "false",
    repair=rate,
    witness={"h": 8, "c": "1/2"},
    why=r"The kernels carry the factor $1/\operatorname{vol}$, which grows as a region shrinks. "
    r"For a small cube of side $h$ the least $\varepsilon$ is of order $h^{2-d}$.",
    effect="(29) itself stands, but beyond one dimension it does not show that the error vanishes with the "
    "diameters. That limit is true in the regulariser's norm, by the sharper form of Proposition 6.",
    severity="conclusion",
)
