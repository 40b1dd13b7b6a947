"""The argument that Theorems 1 and 2 and their corollaries share.

The functional is f(E[g(Y)]) for a feature Y of the input. The network sees a feature Z within delta of it.
"""

from typing import Any

from ... import Claim
from . import paper
from .lemma_2 import coefficients, lemma_2
from .splines import bounded, each_neuron, hoelder, integrated, on, over_neurons

ANY = {
    **dict.fromkeys("YZ", "random variable"),
    **dict.fromkeys("wtz", "function"),
    **dict.fromkeys(["delta", "e", "slack"], "[0, oo)"),
    **dict.fromkeys(["S", "T", "bound"], "reals"),
    "C": "(0, oo)",
}
FEATURES = [hoelder("g", "B", "g_lipschitz"), "abs(Y) <= B", "abs(Z) <= B", "abs(Z - Y) <= delta"]
RELUS = over_neurons("w(i)*max({} - t(i), 0)").format
MEANS = over_neurons("w(i)*E[max(Z - t(i), 0)]")
OUTER = hoelder("f", "C", "f_seminorm", "beta")


def error(B: str, B_G: str, Y: str, Z: str) -> str:
    """The distance from the network for the feature Z to the functional of Y."""
    return f"abs(L_f({B_G}, {integrated('g', B, Z)}) - f(E[g({Y})]))"


def _step(name: str, statement: str, **fields: Any) -> Claim:
    return paper.claim(f"theorem-1/{name}", statement, over=ANY, **{"ref": "Section 4.1", **fields})


linear = _step(
    "linearity",
    f"{MEANS} == E[{RELUS('Z')}]",
    text="A combination of integrated ReLUs is the integral of that combination.",
)
means = _step(
    "means",
    "abs(E[z(Z)] - E[g(Y)]) <= slack + g_lipschitz*delta",
    given=[*FEATURES, on("B", "abs(z(u) - g(u)) <= slack")],
    text="A uniform bound on an error holds for its integral against any probability measure.",
)
any_weights = _step(
    "layers",
    f"abs({MEANS} - E[g(Y)]) <= slack + g_lipschitz*delta",
    given=[*FEATURES, on("B", f"abs({RELUS('u')} - g(u)) <= slack")],
    by=[linear.at(), means.at(z=f"u -> {RELUS('u')}")],
    text="So it holds for the network that integrates each ReLU on its own.",
)
_SPLINE_ERROR = "2*B^1*g_lipschitz/N^1"
inner = _step(
    "inner-error",
    f"abs({integrated('g', 'B', 'Z')} - E[g(Y)]) <= e",
    given=[*FEATURES, "g_lipschitz*(2*B/N + delta) <= e"],
    by=[
        lemma_2.at(alpha=1, g_seminorm="g_lipschitz"),
        any_weights.at(w="i -> w_g(B, i)", t="i -> B*knot(i)", slack=_SPLINE_ERROR),
    ],
    text=r"The inner integral $\widetilde S$ is within $|g|_1 (2B/N + \delta)$ of $L_G$.",
)
inner_range = _step(
    "inner-range",
    "abs(E[g(Y)]) <= B_g",
    given=[bounded("g", "B", "B_g"), "abs(Y) <= B"],
    text="$L_G$ is at most $B_g$ in size.",
)
outer = _step(
    "outer-error",
    "abs(z(S) - f(T)) <= slack + f_seminorm*e^beta",
    given=[OUTER, on("C", "abs(z(u) - f(u)) <= slack"), "abs(S - T) <= e", "abs(T) <= B_g", "B_g + e <= C"],
    text=r"If $\widetilde S$ is within $e$ of $L_G$, and both lie in the interval of $f$, the output errs by "
    r"the error of the spline of $f$ and $|f|_\beta e^\beta$.",
    ref="(4.5), (4.6)",
)
_OUTER_ERROR = "2*C^beta*f_seminorm/N^beta"
network = _step(
    "network",
    f"{error('B', 'C', 'Y', 'Z')} <= bound",
    given=[
        *FEATURES,
        bounded("g", "B", "B_g"),
        OUTER,
        "g_lipschitz*(2*B/N + delta) <= e",
        "B_g + e <= C",
        f"{_OUTER_ERROR} + f_seminorm*e^beta <= bound",
    ],
    by=[
        inner.at(),
        inner_range.at(),
        lemma_2.at(g="u -> f(u)", B="C", alpha="beta", g_seminorm="f_seminorm"),
        outer.at(z="u -> L_f(C, u)", S=integrated("g", "B", "Z"), T="E[g(Y)]", slack=_OUTER_ERROR),
    ],
    text="The two errors add up, for any feature and any network for it.",
    ref="(4.6), (4.14)",
)


def hypotheses(B: str, B_G: str) -> list[str]:
    """What both theorems ask of g on [-B, B] and of f on [-B_G, B_G]. A bound may stand for each norm."""
    inner = [f"0 < {B}", hoelder("g", B, "g_lipschitz"), bounded("g", B, "B_g")]
    return [*inner, f"0 < {B_G}", hoelder("f", B_G, "f_seminorm", "beta"), bounded("f", B_G, "f_sup")]


def small_output_vector(B_G: str) -> str:
    """The bound on c, whose entries are the weights of the spline of f."""
    return each_neuron(f"abs(w_f({B_G}, i)) <= 4*f_sup*N/{B_G}")


def output_vector(B_G: str) -> Any:
    """The lemma for that bound."""
    return coefficients.at(g="u -> f(u)", B=B_G, B_g="f_sup")
