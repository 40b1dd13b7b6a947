"""Proposition 5: how far the two risks differ at their minimisers, on each reading of its constants."""

from .....numerics.regions.rigorous import Problem
from .....theory.notation import var
from .....theory.regions import bounds
from .... import Relation, all_of, assuming, at_most
from .. import paper
from ..cases import QUADRATIC_CASES, ROUGH_CASES, SMOOTH_CASES, STRETCHED, each, interval
from ..quantities import Bounds, minimisers, with_loss_constants
from ..spaces import SMOOTH, line_problems

paper.claim(
    "proposition-5",
    text=r"If $k \ge (d+1)/2$ and each $w \hat 1$ has mass 1, there are $C_1, C_2$ with "
    r"$|R - R_m| \le K(\lambda)$ at both minimisers. The statement does not say what the constants may "
    "depend on; this is the reading of its proof.",
    ref="Proposition 5",
    reports="proposition-5/embedding-constants",
)


EMBEDDED = line_problems(SMOOTH, least_k=2)
"""Where the sharp C2 is finite."""
BY_SCALING = (
    "the loss (f - e y)^2 / 2 multiplies both minimisers by e and the differences of risks by e^2, while K "
    "is O(e^3); so as e tends to 0, constants that do not depend on the loss force the left side to be 0 "
    "at e = 1"
)


def equation_17(given: Bounds) -> Relation:
    return all_of(*(at_most(abs(f.gap), given.K, values=given.shown) for f in minimisers(given.problem)))


paper.claim(
    "proposition-5/embedding-constants",
    body=lambda problem: equation_17(Bounds(problem, "printed")),
    text="(17) holds with the constants that its proof uses: those of the Sobolev embeddings in (18) and "
    "(19), taken sharp.",
    ref="(17)",
    over={"problem": EMBEDDED},
    uses=["proposition-5/equation-22"],
).erratum(
    "false",
    repair=paper.claim(
        "proposition-5/repaired",
        body=lambda problem: equation_17(Bounds(problem, "repaired")),
        text=r"For $k > d/2 + 1$, (17) holds with the embedding constants once $2R(0)/\lambda$ is replaced "
        r"by its square root, in $L_\kappa$ too. The regions need not be connected.",
        ref="(17)",
        over={"problem": EMBEDDED},
        examples=each([*SMOOTH_CASES, STRETCHED]),
        uses=["proposition-5/equation-22/repaired"],
    ),
    witness={"problem": STRETCHED},
    why=r"The proof drops a square root in its bound on $\|Pf^\circ\|$. Stretching the line leaves both "
    "risks as they are and sends the printed bound to 0, so no fixed multiple of the sharp constants helps.",
    effect=r"The bound decays like $\lambda^{-1/2}$, not $\lambda^{-1}$. The printed rate survives with "
    "constants that depend on the loss. Remark 4 and Proposition 6 inherit the fault.",
)


@paper.claim(
    "proposition-5/loss-constants",
    text="For $k > d/2 + 1$, (17) holds as printed with constants that depend on the operator and the "
    r"loss, but not on the data or $\lambda$: $\max(C_1, a C_1^2)$ and $a C_1 C_2$, where $a$ is the larger "
    "$|V'(y, 0)| / (2 V(y, 0))$.",
    ref="(17)",
    over={"problem": EMBEDDED},
    examples=each([*SMOOTH_CASES, STRETCHED]),
)
def loss_constants(problem: Problem) -> Relation:
    return equation_17(with_loss_constants(problem))


paper.claim(
    "proposition-5/quadratic-constants",
    body=lambda problem: equation_17(with_loss_constants(problem)),
    text="For the quadratic loss that reading holds down to the printed threshold $k = (d+1)/2$, where the "
    r"constants are $\max(g(0), \sqrt{g(0)})$ and $\sigma g(0)$. For other losses at that threshold it is "
    "not settled here.",
    ref="(17)",
    over={"problem": line_problems()},
    examples=each([ROUGH_CASES[0], interval(4)]),
)


_e, _n = var("e"), var("n")
_RHO = bounds.VALUE_BOUND.written_out("printed", keep=["C1"])
_TERM = bounds.K_TERM.written_out("printed", keep=["C1", "C2"]).substitute({"slope": _e + _RHO})
scaling = paper.claim(
    "proposition-5/scaling",
    f"{_TERM.substitute({'R0': _n * _e**2 / 2})} <= e^3*diam*C2*n*(1 + C1*n/lambda)/lambda",
    over={"e": "(0, 1]", **dict.fromkeys(("n", "C1", "C2"), "(0, oo)")},
    text=r"For $n$ regions and the loss $(f - e y)^2 / 2$, each printed term of $K(\lambda)$ is $O(e^3)$, "
    "whatever $C_1$ and $C_2$ are.",
    ref="(17)",
)

paper.claim(
    "proposition-5/operator-constants",
    body=lambda problem: at_most(minimisers(problem)[0].gap, 0),
    text="(17) holds as printed with some constants that depend on the operator alone.",
    ref="(17)",
    over={"problem": line_problems()},
    uses=[scaling],
    rests_on=[BY_SCALING],
).erratum(
    "false",
    repair=loss_constants,
    witness={"problem": interval(1, k=2)},
    why="Shrinking the targets makes the left side fall like $e^2$ and the right side like $e^3$.",
    effect="The constants of the printed form must depend on the loss.",
)

paper.claim(
    "proposition-5/instance-constants",
    text="(17) holds as printed if the constants may depend on the whole problem. On this reading it gives "
    "no rate.",
    ref="(17)",
    argued="the left side is finite, and is 0 if R(0) = 0 or if the loss is constant for each region that is "
    "not a point; otherwise large enough constants make the right side as large as one likes",
)


@paper.claim(
    "proposition-5/small-lambda",
    text=r"For $k > d/2 + 1$ and $\lambda \le 4 R(0)$, (17) does hold as printed with the embedding "
    "constants.",
    ref="(17)",
    over={"problem": EMBEDDED},
    examples=each(QUADRATIC_CASES),
    uses=["proposition-5/sharper-norm"],
)
def small_lambda(problem: Problem) -> Relation:
    printed = Bounds(problem, "printed")
    return assuming(at_most(problem.lam, 4 * printed.R0), equation_17(printed))
