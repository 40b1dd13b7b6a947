"""The networks that the library builds obey the theorems, and its own sharper bounds."""

import numpy as np

from ....numerics import Enclosure
from ....numerics.distributions import ExplicitNetwork
from ....theory.constant import Constant
from ....theory.distributions import approximation, sharper
from ... import Relation, all_of, at_most, equal
from . import paper
from .approximation_spaces import COMPOSITE, LAPLACE, RADIAL, RIDGE, Family, worst_error
from .closed_forms import free


def _built(result: str, family: Family, printed: Constant, smaller: Constant, text: str) -> None:
    @paper.claim(
        f"{result}/built",
        text="The networks that the library builds have the stated count of parameters, the stated bound on "
        rf"$c$, and an error over all measures within the printed bound. It is even at most {text}.",
        ref=printed.ref,
        over={"net": family.space()},
        examples=[{"net": each} for each in family.examples],
        search=4,
    )
    def built(net: ExplicitNetwork) -> Relation:
        error = worst_error(net)
        return all_of(
            at_most(error, net.value(smaller)),
            at_most(error, net.value(printed)),
            at_most(Enclosure.max(*np.abs(net.outer.weights(exact=True))), net.c_bound),
            equal(sum(array.size for array in net.parameters().values()), net.free_parameters),
        )


_SHARPER = r"$|f|_\beta \Phi(B_G/N, e)^\beta$, with $e = {}$".format
_COMPOSITE = sharper.sharper_composite_error_bound, _SHARPER(r"|g|_1 \Phi(B_Q/N, E^*_Q)")
_built(
    "theorem-1",
    RIDGE,
    approximation.ridge_error_bound,
    sharper.sharper_ridge_error_bound,
    _SHARPER(r"B_\xi |g|_1 / 2N"),
)
_built(
    "corollary-1",
    LAPLACE,
    approximation.laplace_error_bound,
    sharper.sharper_laplace_bound,
    r"$B_\xi^2 e^{B_\xi} / 8N^2$, as the spline of the identity is exact",
)
_built("theorem-2", COMPOSITE, approximation.composite_error_bound, *_COMPOSITE)
_built("corollary-2", RADIAL, approximation.radial_error_bound, *_COMPOSITE)

paper.claim(
    "theorem-1/sharper-simplified",
    f"{sharper.mean_distance('B_G_ridge/N', 'sharper_ridge_inner_bound')} <= 17*B_G_ridge/(32*N)",
    over=free("B_G_ridge"),
    given=f"B_G_ridge == {approximation.B_G_ridge.term()}",
    text=r"In the sharper bound $\Phi \le 17 B_G / 32N$, so it is at most $|f|_\beta (17 B_G / 32N)^\beta$.",
    ref="sharpens (2.5)",
)
_INNER = f"g_lipschitz*{sharper.mean_distance('B_Q/N', 'B_Q/(4*N)')}"
paper.claim(
    "theorem-2/sharper-simplified",
    f"{sharper.mean_distance('B_G/N', _INNER)} <= 0.516*B_G/N",
    over=free("B_Q", "B_G"),
    given=f"B_G == {approximation.B_G.term()}",
    text=r"As $E^*_Q \le B_Q / 4N$, the sharper bound is at most $|f|_\beta (0.516 B_G / N)^\beta$.",
    ref="sharpens (2.16)",
)
