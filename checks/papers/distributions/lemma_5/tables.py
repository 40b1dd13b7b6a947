"""The class (2.21), as displayed, fits any table of values on a grid of (2N + 1)^2 point masses in the plane.

The first layer holds Lemma 2's ReLUs for [-1/2, 1/2] on each axis. Neuron r of the second layer adds the
spline of half of row r, in the second coordinate, to a spline in the first that is 1/2 at knot r and -1/2 at
the others. The third layer sums these neurons and supplies a 1, and c is (2, -1).
"""

from .. import paper
from ..lemma_2 import at_knots, row_norm
from ..splines import define_spline, over_neurons

POINTS = "(2*N + 1)^2"
RADIUS = 40
"""The least R for which the construction is shown to obey (2.21)."""
GRID = "integers [2, 2*N + 2]"
OVER = {**dict.fromkeys("jkr", GRID), **dict.fromkeys("wz", "function")}
ROW, SELECTOR = "table(r, {})/2", "(1/2 - min(abs(N*{}/B + N + 2 - r), 1))"
IN_RANGE = f"for all r in {GRID}: for all u in [-1/2, 1/2]: abs(table(r, u)) <= 1"

define_spline("row", ROW, "r, B")
define_spline("selector", SELECTOR, "r, B")
_ROW = {"g": f"u -> {ROW.format('u')}", "B": "1/2"}
_SELECTOR = {"g": f"u -> {SELECTOR.format('u').replace('B', '(1/2)')}", "B": "1/2"}
NEURON = "L_row(r, 1/2, 1/2*knot(k)) + L_selector(r, 1/2, 1/2*knot(j))"

neuron = paper.claim(
    "lemma-5/table-neuron",
    f"{NEURON} == table(r, 1/2*knot(k))/2 + 1/2 - min(abs(j - r), 1)",
    over=OVER,
    by=[at_knots.at(**_ROW, j="k"), at_knots.at(**_SELECTOR)],
    text="At the point $(j, k)$ of the grid, neuron $r$ receives half of the entry $(r, k)$, plus 1/2 if "
    "$r = j$ and less 1/2 if not.",
    ref="(2.21)",
)
split = paper.claim(
    "lemma-5/table-split",
    "sum(z(r), r, 2, 2*N + 2) == sum(z(r), r, 2, j - 1) + z(j) + sum(z(r), r, j + 1, 2*N + 2)",
    over=OVER,
    text="The sum over the neurons may be split at neuron $j$.",
    ref="(2.21)",
)
one_term = paper.claim(
    "lemma-5/table-term",
    "sum(z(r), r, 2, 2*N + 2) == z(j)",
    over=OVER,
    given=[f"for all r in integers {others}: z(r) == 0" for others in ("[2, j - 1]", "[j + 1, 2*N + 2]")],
    by=[split.at()],
    text="A sum whose other terms vanish is its one term.",
    ref="(2.21)",
)
selection = paper.claim(
    "lemma-5/table-selection",
    "2*sum(max(z(r), 0), r, 2, 2*N + 2) - 1 == w(j)",
    over=OVER,
    given=[
        f"for all r in {GRID}: z(r) == w(r)/2 + 1/2 - min(abs(j - r), 1)",
        f"for all r in {GRID}: abs(w(r)) <= 1",
    ],
    by=[one_term.at(z="r -> max(z(r), 0)")],
    text="So only neuron $j$ is active, and the output is its entry.",
    ref="(2.21)",
)
norms = paper.claim(
    "lemma-5/table-norms",
    f"{over_neurons('abs(w_row(r, 1/2, i))')} + {over_neurons('abs(w_selector(r, 1/2, i))')} <= {RADIUS}*N^2",
    over=OVER,
    given=IN_RANGE,
    by=[row_norm.at(**_ROW, B_g="1/2"), row_norm.at(**_SELECTOR, B_g="1/2")],
    text=f"Each row of the second matrix has a norm of at most ${RADIUS}N^2$. Those of the other two have 1 "
    "and $2N + 1$, no bias exceeds 1, and no output weight exceeds 2.",
    ref="(2.21)",
)
fits = paper.claim(
    "lemma-5/tables",
    f"2*sum(max({NEURON}, 0), r, 2, 2*N + 2) - 1 == table(j, 1/2*knot(k))",
    over=OVER,
    given=IN_RANGE,
    by=[neuron.at(), selection.at(z=f"r -> {NEURON}", w="r -> table(r, 1/2*knot(k))")],
    uses=[norms],
    text=rf"For $d = 2$ and $R \ge {RADIUS}$, a member of (2.21) takes any given values in $[-1, 1]$ at the "
    "$(2N+1)^2$ point masses of a grid on $[-1/2, 1/2]^2$.",
    ref="(2.21)",
)
