"""Lemma 2: the spline of a Hoelder function, as a sum of 2N + 3 ReLUs."""

from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Any

import sympy

from ....numerics import Enclosure, Function, interpolant, sup_norm
from ....numerics.distributions.networks.explicit import evaluate
from ....numerics.distributions.splines import Spline
from ....theory.constant import Constant
from ....theory.distributions import L_N, L_t, Phi, mesh, sharp_spline_bound, spline_bound
from ....theory.distributions.inputs import alpha
from ... import Hoelder, Lipschitz, Relation, Space, agree, at_most, equal
from . import paper
from .steps import ascending, identical, step


@cache
def _strategy() -> Any:
    from hypothesis import strategies as st

    return st.one_of([Hoelder((-B, B)).strategy() for B in (1, 3, Fraction(1, 4))])


def _read(example: Any) -> Function:
    if isinstance(example, Function):
        return example
    source, B, exponent = example
    return Hoelder((-Fraction(B), B), exponent).read(source)


OVER = {
    "g": Space("the Hoelder functions on any [-B, B]", _strategy, _read, lambda g: g.rough),
    "N": "integers [1, 40]",
}
EXAMPLES = [
    {"g": ("exp(-u)", 1, 1), "N": 4},
    {"g": ("sin(3*u)", 3, 1), "N": 7},
    {"g": ("abs(u - 1/3)", 1, 1), "N": 1},
    {"g": ("sqrt(abs(u - 1/5))", 2, "1/2"), "N": 3},
    {"g": ("1 - 2*abs(u)^(1/3)", "1/4", "1/3"), "N": 5},
]
SCALES = {"B": "(0, oo)", "alpha": "(0, 1]", "g_seminorm": "[0, oo)"}


def bound_for(bound: Constant, g: Any, N: int) -> Enclosure:
    """A bound of Lemma 2's kind, for a function or its float twin."""
    return evaluate(bound, {"B": g.ends[1], "alpha": g.beta, "g_seminorm": g.seminorm, "N": N})


def relu_sum(g: Function, N: int, u: Fraction) -> Enclosure:
    """Equation (4.1), term by term."""
    B = g.ends[1]
    knots = [B * t for t in mesh(N)]
    weights = L_N([g(knot) for knot in knots[1:-1]])
    return N / B * sum(w * Enclosure.max(u - knot, 0) for w, knot in zip(weights, knots, strict=True))


hat = step(
    "lemma-2/hat",
    lambda: identical(L_t(lambda t: int(t == 0), 1), "max(1 - abs(u), 0)"),
    {"u": "reals"},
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
    return agree(relu_sum(g, N, u), Spline(g.curve, g.ends[1], N).enclose(u), digits=20)


step(
    "lemma-2/coefficients",
    lambda: ascending(abs(L_N(sympy.symbols("a b c"))[2]), "4*B"),
    {"B": "[0, oo)", **dict.fromkeys("abc", "[-B, B]")},
    text=r"No entry of $\mathcal L_N(\zeta)$ exceeds $4\|\zeta\|_\infty$ in size.",
    ref="(4.2)",
)


@paper.claim(
    "lemma-2",
    text=r"The spline of an $\alpha$-Hoelder $g$ is within $2B^\alpha |g|_\alpha / N^\alpha$ of it on "
    "$[-B, B]$.",
    ref="Lemma 2",
    uses=[interpolates],
    over=OVER,
    examples=EXAMPLES,
    search=40,
)
def lemma_2(g: Any, N: int) -> Relation:
    return at_most(sup_norm(g - interpolant(g, N)), bound_for(spline_bound, g, N))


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
    return equal(g(middle) - relu_sum(g, N, middle), bound_for(sharp_spline_bound, g, N))


step(
    "lemma-2/slack",
    lambda: identical(spline_bound.printed, 2 ** (1 + alpha) * sharp_spline_bound.printed),
    SCALES,
    text=r"The printed bound is $2^{1+\alpha}$ times the sharp one.",
    ref=sharp_spline_bound.ref,
)
step(
    "lemma-2/mean-distance",
    lambda: ascending("(1 - t)*abs(T) + t*abs(h - T)", Phi(*sympy.symbols("h e"))),
    {"h": "(0, oo)", "e": "[0, oo)", "t": "[0, 1]", "T": "reals"},
    given=["abs(t*h - T) <= e"],
    text=r"If $S = th$ lies in a cell $[0, h]$ and $|S - T| \le e$, the mean distance from $T$ to the two "
    r"knots is at most $\Phi(h, e)$: that is $(h^2 + e^2)/2h$ up to $e = h$, and then $e$. By Jensen's "
    r"inequality, $|L_t f(S) - f(T)| \le |f|_\beta \Phi(h, e)^\beta$.",
    ref=sharp_spline_bound.ref,
)
