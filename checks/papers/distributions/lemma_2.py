"""Lemma 2: the spline of a Hoelder function, as a sum of 2N + 3 ReLUs."""

from ....theory.distributions.sharper import mean_distance, sharp_spline_bound
from . import paper
from .splines import NEURONS, bounded, each_neuron, hoelder, over_neurons

HOELDER = hoelder("g", "B", "g_seminorm", "alpha")
ANY = dict.fromkeys("wz", "function")
SECOND_DIFFERENCE = "(z(i - 1) - 2*z(i) + z(i + 1))"
PLACE = "(N*u/B + N + 2)"
"""The real index at which u stands among the knots."""
CELL = {"j": "integers [2, 2*N + 1]", "u": "reals"}
IN_CELL = f"j <= {PLACE} <= j + 1"


def chord(left: str, right: str) -> str:
    """The line through these values at the knots j and j + 1."""
    return f"{left}*(j + 1 - {PLACE}) + {right}*({PLACE} - j)"


by_parts = paper.claim(
    "lemma-2/by-parts",
    f"sum({SECOND_DIFFERENCE}*(s - i), i, 1, j) == z(j)*(j + 1 - s) + z(j + 1)*(s - j) + z(0)*(s - 1) - "
    "z(1)*s",
    over=ANY | {"j": "integers [1, oo)", "s": "reals"},
    text="Summed by parts twice, second differences leave only the values at the ends.",
    ref="(4.2)",
)
rescaled = paper.claim(
    "lemma-2/rescaled",
    f"{over_neurons('N/B*w(i)*max(u - B*knot(i), 0)')} == {over_neurons(f'w(i)*max({PLACE} - i, 0)')}",
    over=ANY | CELL,
    text="In units of the mesh width, the knots are the integers.",
    ref="(4.1)",
)
active = paper.claim(
    "lemma-2/active-neurons",
    f"{over_neurons('w(i)*max(s - i, 0)')} == sum(w(i)*(s - i), i, 1, j)",
    over=ANY | {"j": NEURONS, "s": "[j, j + 1]"},
    text="Between the knots $j$ and $j + 1$, just the first $j$ ReLUs are active.",
    ref="(4.1)",
)
_WEIGHTS = f"i -> {SECOND_DIFFERENCE}"
broken_line = paper.claim(
    "lemma-2/broken-line",
    f"{over_neurons(f'N/B*{SECOND_DIFFERENCE}*max(u - B*knot(i), 0)')} == {chord('z(j)', 'z(j + 1)')}",
    over=ANY | CELL,
    given=[IN_CELL, "z(0) == 0", "z(1) == 0"],
    by=[rescaled.at(w=_WEIGHTS), active.at(w=_WEIGHTS, s=PLACE), by_parts.at(s=PLACE)],
    text="So ReLUs that are weighted by second differences add up to the broken line through the values.",
    ref="(4.1)",
)
interpolant = paper.claim(
    "lemma-2/interpolant",
    f"L_g(B, u) == {chord('g(B*knot(j))', 'g(B*knot(j + 1))')}",
    over=CELL,
    given=IN_CELL,
    by=[broken_line.at(z="i -> zeta_g(B, i)")],
    text="On $[-B, B]$ the spline is the broken line through the values of $g$ at the knots.",
    ref="(4.1), (4.2)",
)

at_knots = paper.claim(
    "lemma-2/knots",
    "L_g(B, B*knot(j)) == g(B*knot(j))",
    over={"j": "integers [2, 2*N + 2]"},
    by=[interpolant.at(u="B*knot(j)"), interpolant.at(u="B*knot(j)", j="j - 1")],
    text="At the knots of $[-B, B]$ it equals $g$.",
    ref="(4.1)",
)

SHARE = {"s": "[0, 1]", "h": "(0, oo)", "a": "reals"}
mean_power = paper.claim(
    "lemma-2/mean-power",
    "(1 - s)*(s*h)^alpha + s*((1 - s)*h)^alpha <= (h/2)^alpha",
    over=SHARE,
    text=r"The mean distance from a point to the ends of its cell, to the power $\alpha$, is largest midway.",
    ref="Lemma 2",
)
one_end = paper.claim(
    "lemma-2/hoelder",
    "abs(g(a) - g(b)) <= g_seminorm*e^alpha",
    over={"a": "[-B, B]", "b": "[-B, B]", "e": "[0, oo)"},
    given=[HOELDER, "abs(a - b) == e"],
    text="The Hoelder condition, at two given points.",
    ref="Lemma 2",
)
mixture = paper.claim(
    "lemma-2/mixture",
    "abs((1 - s)*a + s*b - c) <= g_seminorm*e",
    over={"s": "[0, 1]", **dict.fromkeys("abcexy", "reals")},
    given=["abs(a - c) <= g_seminorm*x", "abs(b - c) <= g_seminorm*y", "(1 - s)*x + s*y <= e"],
    text="A mean of two values errs by at most the mean of their errors.",
    ref="Lemma 2",
)
one_chord = paper.claim(
    "lemma-2/chord",
    "abs((1 - s)*g(a) + s*g(a + h) - g(a + s*h)) <= g_seminorm*(h/2)^alpha",
    over=SHARE,
    given=[HOELDER, "-B <= a", "a + h <= B"],
    by=[
        mean_power.at(),
        one_end.at(b="a + s*h", e="s*h"),
        one_end.at(a="a + h", b="a + s*h", e="(1 - s)*h"),
        mixture.at(
            a="g(a)", b="g(a + h)", c="g(a + s*h)", x="(s*h)^alpha", y="((1 - s)*h)^alpha", e="(h/2)^alpha"
        ),
    ],
    text=r"A chord of width $h$ is within $|g|_\alpha (h/2)^\alpha$ of $g$.",
    ref="Lemma 2",
)
one_cell = paper.claim(
    "lemma-2/cell",
    "abs(L_g(B, u) - g(u)) <= sharp_spline_bound",
    over=CELL,
    given=[HOELDER, IN_CELL],
    by=[interpolant.at(), one_chord.at(s=f"{PLACE} - j", a="B*knot(j)", h="B/N")],
    text="So is the spline on each cell, with $h = B/N$.",
    ref="Lemma 2",
)
sharp = paper.claim(
    "lemma-2/sharp",
    "abs(L_g(B, u) - g(u)) <= sharp_spline_bound",
    over={"u": "[-B, B]"},
    given=HOELDER,
    by=[one_cell.at(j=f"min(floor({PLACE}), 2*N + 1)")],
    text=r"The error on $[-B, B]$ is at most $|g|_\alpha (B / 2N)^\alpha$, which is $2^{1+\alpha}$ times "
    r"less than the printed bound. The distance to the knots, to the power $\alpha$, attains it.",
    ref=sharp_spline_bound.ref,
)
lemma_2 = paper.claim(
    "lemma-2",
    "abs(L_g(B, u) - g(u)) <= spline_bound",
    over={"u": "[-B, B]"},
    given=HOELDER,
    by=[sharp.at()],
    text=r"The spline of an $\alpha$-Hoelder $g$ is within $2B^\alpha |g|_\alpha / N^\alpha$ of it on "
    "$[-B, B]$.",
    ref="Lemma 2",
)

values = paper.claim(
    "lemma-2/values",
    "abs(zeta_g(B, j)) <= B_g",
    over={"j": "integers [0, 2*N + 4]"},
    given=bounded("g", "B", "B_g"),
    text="The spline reads $g$ on $[-B, B]$ only.",
    ref="(4.1)",
)
differences = paper.claim(
    "lemma-2/differences",
    f"abs(N/B*{SECOND_DIFFERENCE}) <= 4*B_g*N/B",
    over=ANY | {"i": NEURONS},
    given="for all k in integers [0, 2*N + 4]: abs(z(k)) <= B_g",
    text=r"No entry of $\mathcal L_N(\zeta)$ exceeds $4\|\zeta\|_\infty$ in size.",
    ref="(4.2)",
)
coefficients = paper.claim(
    "lemma-2/coefficients",
    each_neuron("abs(w_g(B, i)) <= 4*B_g*N/B"),
    given=bounded("g", "B", "B_g"),
    by=[values.at(), differences.at(z="k -> zeta_g(B, k)")],
    text=r"So no weight of the spline exceeds $4\|g\|_\infty N / B$.",
    ref="(4.1)",
)
total_weight = paper.claim(
    "lemma-2/total-weight",
    f"{over_neurons('abs(w(i))')} <= (2*N + 3)*e",
    over=ANY | {"e": "reals"},
    given=each_neuron("abs(w(i)) <= e"),
    text="A row of $2N + 3$ weights has a norm of at most $2N + 3$ times the largest.",
    ref="(2.21)",
)
row_norm = paper.claim(
    "lemma-2/row-norm",
    f"{over_neurons('abs(w_g(B, i))')} <= (2*N + 3)*(4*B_g*N/B)",
    given=bounded("g", "B", "B_g"),
    by=[coefficients.at(), total_weight.at(w="i -> w_g(B, i)", e="4*B_g*N/B")],
    text=r"So the weights of the spline make a row of norm at most $4\|g\|_\infty N(2N + 3) / B$.",
    ref="(2.21)",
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
