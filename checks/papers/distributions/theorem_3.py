"""Theorem 3: the hypothesis space is compact."""

from typing import Any

from ....theory.distributions.hypotheses import LAYER_BOUNDS_FOR_ANY_R as BOUNDS
from ... import Claim
from . import layers, paper
from .closed_forms import BIAS, ROW, WEIGHT
from .corollary_2 import coordinates
from .layers import FIRST, INNER_LIMITS, LIMITS, SECOND, THIRD, WIDTH, each, first, member, second, third
from .lemma_2 import total_weight
from .splines import NEURONS

paper.claim(
    "theorem-3",
    text=r"The hypothesis space (2.21) is a compact subset of the continuous functionals on $P(\Omega)$.",
    ref="Theorem 3",
    argued="Lemma 3 on the compact space of measures",
    uses=[
        "lemma-3",
        "theorem-3/equicontinuity",
        "theorem-3/equiboundedness",
        "theorem-3/closedness",
    ],
)


OVER = layers.PARAMETERS | {
    **dict.fromkeys("xy", "vector in R^d"),
    "Y": "random vector in R^d",
    **dict.fromkeys("UVW", "random variable"),
    "size": "[0, oo)",
    "i": NEURONS,
}
OUTPUT_NORM = f"(2*N + 3)*({WEIGHT})"
OUTPUT = {"w": "j -> c(j)", "K": WIDTH, "row": OUTPUT_NORM}
small_output = total_weight.at(w="j -> c(j)", e=WEIGHT)
DISTANCE = "E[norm(X - Y)]"
INNER_MOVE = f"({ROW})*(({ROW})*norm({{}}))".format
MEAN_MOVE = f"R^2*N^4*{DISTANCE}"


def _step(name: str, statement: str, **fields: Any) -> Claim:
    return paper.claim(f"theorem-3/{name}", statement, over=OVER, **{"ref": "Section 4.3", **fields})


inner_size = _step(
    "inner-size",
    f"abs({second('x', 'i')}) <= {BOUNDS[1]}",
    given=["norm(x) <= 1", *INNER_LIMITS],
    by=[
        coordinates.at(),
        FIRST.use(layers.layer_size, {"a": "x_k"}, size=1, bias=BIAS, bound=BOUNDS[0]),
        SECOND.use(layers.layer_size, {"a": first("x")}, size=BOUNDS[0], bias=BIAS, bound=BOUNDS[1], j="i"),
    ],
    text="On the unit ball, the second layer is at most $(2R^2 + R)N^4$.",
)
mean_size = _step(
    "mean-size", "abs(E[U]) <= size", given="abs(U) <= size", text="An integral keeps a uniform bound."
)
integrated_size = _step(
    "integrated-size",
    f"abs(E[{second('X', 'i')}]) <= {BOUNDS[1]}",
    given=["norm(X) <= 1", *INNER_LIMITS],
    by=[inner_size.at(x="X"), mean_size.at(U=second("X", "i"), size=BOUNDS[1])],
    text="So the integrated layer has that bound too.",
)
_step(
    "equiboundedness",
    f"abs({member('X')}) <= member_bound",
    given=["norm(X) <= 1", *LIMITS],
    by=[
        integrated_size.at(),
        THIRD.use(layers.layer_size, {"a": f"E[{second('X')}]"}, size=BOUNDS[1], bias=BIAS, bound=BOUNDS[2]),
        small_output,
        layers.row_size.at(a=f"j -> {third('X')}", size=BOUNDS[2], bound="member_bound", **OUTPUT),
    ],
    text="Every member is at most $(2N+3)(2R^4 + R^3 + R^2)N^7$ in size.",
    ref="(4.20)",
)

coordinate_move = _step(
    "coordinate-move",
    each("k", "d", "abs(x_k - y_k) <= norm(x - y)"),
    text="No coordinate moves further than the point.",
)
inner_move = _step(
    "inner-move",
    f"abs({second('x', 'i')} - {second('y', 'i')}) <= {INNER_MOVE('x - y')}",
    given=[FIRST.limits[0], SECOND.limits[0]],
    by=[
        coordinate_move.at(),
        FIRST.use(layers.layer_move, {"a": "x_k", "z": "y_k"}, size="norm(x - y)"),
        SECOND.use(layers.layer_move, {"a": first("x"), "z": first("y")}, size=f"({ROW})*norm(x - y)", j="i"),
    ],
    text="The second layer has the Lipschitz constant $R^2N^4$.",
)
mean_move = _step(
    "mean-move",
    "abs(E[U] - E[V]) <= R^2*N^4*E[W]",
    given=f"abs(U - V) <= ({ROW})*(({ROW})*W)",
    text="An integral moves by at most the mean of the moves.",
)
integrated_move = _step(
    "integrated-move",
    f"abs(E[{second('X', 'i')}] - E[{second('Y', 'i')}]) <= {MEAN_MOVE}",
    given=inner_move.given,
    by=[inner_move.at(x="X", y="Y"), mean_move.at(U=second("X", "i"), V=second("Y", "i"), W="norm(X - Y)")],
    text="So the integrated layer moves by at most $R^2N^4$ times the cost of any transport plan.",
)
_step(
    "equicontinuity",
    f"abs({member('X')} - {member('Y')}) <= member_lipschitz*{DISTANCE}",
    given=[*(layer.limits[0] for layer in (FIRST, SECOND, THIRD)), LIMITS[-1]],
    by=[
        integrated_move.at(),
        THIRD.use(layers.layer_move, {"a": f"E[{second('X')}]", "z": f"E[{second('Y')}]"}, size=MEAN_MOVE),
        small_output,
        layers.row_move.at(
            a=f"j -> {third('X')}",
            z=f"j -> {third('Y')}",
            size=f"({ROW})*({MEAN_MOVE})",
            bound=f"member_lipschitz*{DISTANCE}",
            **OUTPUT,
        ),
    ],
    text=r"Every member has the Lipschitz constant $(2N+3)R^4N^7$ in $W_1$, which is the least such cost "
    "over all joint laws of $X$ and $Y$, and so in each $W_p$.",
    ref="(4.19)",
)
paper.claim(
    "theorem-3/closedness",
    text="The hypothesis space holds the limit of each convergent sequence of its members. The printed proof "
    "leaves this step out: Lemma 3 gives only some continuous limit.",
    ref="Section 4.3",
    argued="the parameters range over a compact set, and a member depends continuously on them by the "
    "argument of (4.21)",
    uses=["lemma-5/sensitivity"],
)
