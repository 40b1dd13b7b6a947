"""Lemma 2: the spline of a Hoelder function, as a sum of 2N + 3 ReLUs."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from ....numerics import Enclosure, Function, interpolant, sup_norm
from ....numerics.distributions.splines import Spline
from ....theory.constant import Constant
from ....theory.distributions import L_N, mesh, sharp_spline_bound, spline_bound
from ....theory.distributions.sharper import mean_distance
from ....theory.distributions.splines import relu_sum
from ....theory.notation import call, var
from ... import Lipschitz, Relation, agree, at_most, equal
from . import paper
from .approximation_spaces import ON_ANY_INTERVAL

OVER = {"g": ON_ANY_INTERVAL, "N": "integers [1, 40]"}
EXAMPLES = [
    {"g": ("exp(-u)", 1, 1), "N": 4},
    {"g": ("sin(3*u)", 3, 1), "N": 7},
    {"g": ("abs(u - 1/3)", 1, 1), "N": 1},
    {"g": ("sqrt(abs(u - 1/5))", 2, "1/2"), "N": 3},
    {"g": ("1 - 2*abs(u)^(1/3)", "1/4", "1/3"), "N": 5},
]


@paper.claim(
    "lemma-2",
    text=r"The spline of an $\alpha$-Hoelder $g$ is within $2B^\alpha |g|_\alpha / N^\alpha$ of it on "
    "$[-B, B]$.",
    ref="Lemma 2",
    uses=["lemma-2/interpolant"],
    over=OVER,
    examples=EXAMPLES,
    search=40,
)
def lemma_2(g: Any, N: int) -> Relation:
    return at_most(sup_norm(g - interpolant(g, N)), bound_for(spline_bound, g, N))


def bound_for(bound: Constant, g: Any, N: int) -> Enclosure:
    """A bound of Lemma 2's kind, for a function or its float twin."""
    return bound.enclose({"B": g.ends[1], "alpha": g.beta, "g_seminorm": g.seminorm, "N": N})


def spline_at(g: Function, N: int, u: Fraction) -> Enclosure:
    """Equation (4.1), term by term."""
    return relu_sum(g, N, g.ends[1], u, Enclosure.max)


_HAT = relu_sum(lambda t: int(t == 0), 1, Fraction(1), var("u"), partial(call, "max"))
hat = paper.claim(
    "lemma-2/hat",
    f"{_HAT} == max(1 - abs(u), 0)",
    over={"u": "reals"},
    text=r"The second difference of three neighbouring ReLUs is a hat function. So $L_t$ is a sum of hats.",
    ref="(4.1), (4.2)",
)


@paper.claim(
    "lemma-2/interpolant",
    text="The sum of ReLUs is the broken line through the values of $g$ at the knots of $[-B, B]$, which "
    "ramps to 0 over one more cell on each side.",
    ref="(4.1), (4.2)",
    uses=[hat],
    over={"g": replace(Lipschitz("[-2, 2]"), rough=lambda g: g), "N": "integers [1, 6]", "u": "[-5, 5]"},
    examples=[{"g": "u^3 - u + 1", "N": 3, "u": u} for u in ("-3", "-5/2", "-2", "1/7", "2/3", "9/4", "4")],
    search=15,
)
def interpolates(g: Function, N: int, u: Any) -> Relation:
    u = Fraction(u)
    return agree(spline_at(g, N, u), Spline(g.curve, g.ends[1], N).enclose(u), digits=20)


paper.claim(
    "lemma-2/coefficients",
    f"abs({L_N([var(name) for name in 'abc'])[2]}) <= 4*B",
    over={"B": "[0, oo)", **dict.fromkeys("abc", "[-B, B]")},
    text=r"No entry of $\mathcal L_N(\zeta)$ exceeds $4\|\zeta\|_\infty$ in size.",
    ref="(4.2)",
)


@paper.claim(
    "lemma-2/sharp",
    text=r"The error is even at most $|g|_\alpha (B / 2N)^\alpha$.",
    ref=sharp_spline_bound.ref,
    over=OVER,
    examples=[*EXAMPLES, {"g": ("abs(abs(u) - 1/2)", 1, 1), "N": 1}],
    search=40,
)
def sharp(g: Any, N: int) -> Relation:
    return at_most(sup_norm(g - interpolant(g, N)), bound_for(sharp_spline_bound, g, N))


@paper.claim(
    "lemma-2/sharp-attained",
    text=r"No smaller constant will do: the distance to the knots, to the power $\alpha$, has seminorm 1 and "
    "attains that bound in the middle of a cell.",
    ref=sharp_spline_bound.ref,
    over={"N": "integers [1, oo)", "alpha": "(0, 1]"},
    examples=[{"N": 3, "alpha": 1}, {"N": 2, "alpha": "1/2"}, {"N": 4, "alpha": "1/3"}],
    search=0,
)
def attained(N: int, alpha: Fraction) -> Relation:
    distances = ", ".join(f"abs(u - ({t}))" for t in mesh(N))
    g, middle = Function(f"min({distances})^({alpha})", beta=alpha), Fraction(1, 2 * N)
    return equal(g(middle) - spline_at(g, N, middle), bound_for(sharp_spline_bound, g, N))


paper.claim(
    "lemma-2/slack",
    "spline_bound == 2^(1 + alpha)*sharp_spline_bound",
    over={"B": "(0, oo)", "alpha": "(0, 1]", "g_seminorm": "[0, oo)"},
    text=r"The printed bound is $2^{1+\alpha}$ times the sharp one.",
    ref=sharp_spline_bound.ref,
)
paper.claim(
    "lemma-2/mean-distance",
    f"(1 - t)*abs(T) + t*abs(h - T) <= {mean_distance('h', 'e')}",
    over={"h": "(0, oo)", "e": "[0, oo)", "t": "[0, 1]", "T": "reals"},
    given=["abs(t*h - T) <= e"],
    text=r"If $S = th$ lies in a cell $[0, h]$ and $|S - T| \le e$, the mean distance from $T$ to the two "
    r"knots is at most $\Phi(h, e)$: that is $(h^2 + e^2)/2h$ up to $e = h$, and then $e$. By Jensen's "
    r"inequality, $|L_t f(S) - f(T)| \le |f|_\beta \Phi(h, e)^\beta$.",
    ref=sharp_spline_bound.ref,
)
