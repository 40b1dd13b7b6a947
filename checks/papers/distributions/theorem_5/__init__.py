"""Theorem 5: the learning rate. It is false for (2.21) as displayed, and holds for tied weights."""

from fractions import Fraction

from .....numerics.distributions.learning.constants import Choice, Constants, learning_constants
from .....numerics.distributions.networks.constructions import composite_functional
from .....numerics.distributions.worst_case.polynomial_maxima import LOOSE, largest
from .....numerics.enclosure import enclose, maximum, minimum
from .....theory.distributions import rates
from .... import Claim, Relation, all_of, assuming, at_most, less_than
from .. import paper
from ..closed_forms import TIED
from ..learning_spaces import INSTANCES, MEAN
from ..lemma_4 import lemma_4
from ..lemma_5.tables import POINTS
from ..theorem_4 import counterexample
from . import steps

paper.claim(
    "theorem-5",
    text=r"Under (4.29), with $N$ and $n$ chosen from $m$, the expected excess risk is at most "
    r"$A_7 m^{-2\beta/(2\beta+1)} \log m$, for some $A_7$ that is free of $m$ and $\rho$.",
    ref="Theorem 5",
    reports="theorem-5/rate",
    uses=["theorem-4"],
)


PROBLEM = INSTANCES | {"beta": "(0, 1]", "M": "(0, oo)"}
SIZES = dict.fromkeys("mn", "integers [1, oo)")
UNIT = {"beta": 1, "M": 1}


def _repair(form: str, text: str) -> Claim:
    return paper.claim(
        f"theorem-5/{form}",
        text=text,
        ref="Theorem 5",
        argued="the repaired Theorem 4 at Theorem 2's network, whose tail bound is integrated",
        uses=[
            "theorem-2",
            lemma_4,
            f"theorem-4/{form}",
            *steps.SHARED,
            *steps.STEPS[form].values(),
        ],
    )


repaired = _repair(
    "repaired",
    f"{TIED} "
    r"Take this class with Lemma 4's $R$ or more, $C_1 > 0$, the repaired $\widehat R$, $T_1$ and "
    r"$T_2$, and $\log^+$ in $A_1$, $A_2$ and $A_7$. If also $m \ge \max(3, (3/A_4)^{2\beta+1})$, the "
    r"expected excess risk is at most $A_7 m^{-2\beta/(2\beta+1)} \log m$.",
)
_repair(
    "dense",
    r"For the class as (2.21) displays it, take the dense $T_1$ and $T_2$, and $s = 2\beta + 2$ for "
    r"$2\beta + 1$. If $\log 4m \le A_6 m^{2/s}$ and $n \ge A_5 m^{(4\beta+18)/s}$, the bound is "
    r"$A_7 m^{-\beta/(\beta+1)} \log m$.",
)


no_constant = paper.claim(
    "theorem-5/no-constant-suffices",
    f"{rates.risk_bound.term(beta=1)} < {counterexample.RISK_FLOOR}",
    over=dict.fromkeys(["A4", "A7"], "(0, oo)"),
    given=[f"{rates.resolution.term(beta=1)} <= 2*N + 1", "21*A7 < A4^2*m^(1/6)"],
    text=r"For $\beta = 1$ that floor is of order $m^{-1/3}$. Whatever $A_4$ and $A_7$ are, it is above the "
    "theorem's bound once $m$ is large.",
    ref="Theorem 5",
)


@paper.claim(
    "theorem-5/rate",
    text=r"For (2.21) as displayed, the bound is above the risk $0.29 (2N+1)^2/m$ of learning the mean of "
    r"$x_1$ from noisy labels on a grid of point masses. $A_7$ is taken with $\log^+ A_4$, so that its sign "
    "is not the cause. The size of the bags plays no part.",
    ref="Theorem 5",
    over={"m": SIZES["m"]},
    uses=[counterexample.risk_floor, no_constant],
    rests_on=counterexample.REDUCTION,
    search=0,
)
def rate(m: int) -> Relation:
    constants = counterexample.constants().printed
    choice = constants.at(m)
    assert choice is not None, "the constants of this instance are real"
    sizes = {"N": choice.N, "m": m}
    A7 = constants.value(rates.A7.term("repaired"))
    bound = rates.risk_bound.enclose({"A7": A7, "beta": 1, "m": m}, "printed")
    hypotheses = at_most(0, constants.value(rates.restriction, m)), at_most(enclose(POINTS, sizes), m)
    return assuming(
        all_of(*hypotheses, counterexample.holds_the_tables(constants)),
        at_most(enclose(counterexample.RISK_FLOOR, sizes), bound, values={"N": choice.N, "A7": A7}),
    )


rate.erratum(
    "false",
    severity="conclusion",
    repair=repaired,
    witness={"m": 10**36},
    why="The fault is Lemma 5's: (2.21) has about $N^2$ free weights, not $O(N)$. It fits any labels on "
    "$(2N+1)^2$ point masses, so the excess risk can be of order $N^2/m$. That is $m^{-1/3}$ for "
    r"$\beta = 1$, and does not tend to 0 for $\beta \le 1/2$.",
    effect="No $A_7$ helps. The printed rate holds, with repaired constants, if the weights are tied as in "
    r"Theorem 2's network. For (2.21) as displayed, a smaller $N$ gives $m^{-\beta/(\beta+1)} \log m$.",
)


def admitted(constants: Constants, m: int, n: int) -> tuple[Relation, Choice]:
    """The printed hypotheses on m and n, and what the theorem then says."""
    choice = constants.at(m)
    assert choice is not None, "the constants of a listed instance are real"
    restriction = at_most(0, constants.value(rates.restriction, m))
    return all_of(restriction, less_than(constants.value(rates.bag_size, m), n)), choice


def labels_fit(Q: str, g: str, f: str, M: Fraction) -> Relation:
    """The functional is at most M on every measure, so it is a regression function on any reading."""
    functional = composite_functional(Q, g, f)
    below, above = (largest(side, functional.omega, LOOSE).hi for side in (-functional.Q, functional.Q))
    values = -below, above
    for function in (functional.g, functional.f):
        over = {"u": f"[{values[0]}, {values[1]}]"}
        values = minimum(function.curve.expr, over).lo, maximum(function.curve.expr, over).hi
    return at_most(max(map(abs, values)), M)


@paper.claim(
    "theorem-5/explicit-bound",
    text="With the explicit $A_7$ of the proof, the bound is above the expected excess risk, and so is not "
    "negative.",
    ref="Theorem 5",
    over=PROBLEM | SIZES,
    search=0,
)
def explicit_bound(Q: str, g: str, f: str, beta: Fraction, M: Fraction, m: int, n: int) -> Relation:
    constants = learning_constants(Q, g, f, beta, M).printed
    hypotheses, choice = admitted(constants, m, n)
    values = {"N": choice.N, **{name: constants[name] for name in ("A4", "A5", "A6", "A7")}}
    return assuming(
        all_of(hypotheses, at_most(3, choice.N), labels_fit(Q, g, f, M)),
        at_most(0, choice.bound, values=values),
    )


explicit_bound.erratum(
    "false",
    severity="constant",
    repair=repaired,
    witness=MEAN | UNIT | {"m": 22154, "n": 2 * 10**30},
    why=r"The proof multiplies logarithms by $\log m$ or $\log N$ to bound them, which fails where they are "
    r"negative. For $A_4 < 1$ the term $\log A_4$ can so make $A_7$ negative. It does for the mean of a "
    "distribution on $[-1, 1]$, at an $m$ that meets (4.29) and gives $N = 3$.",
    effect=r"$A_1$, $A_2$ and $A_7$ take $\log^+$.",
)


@paper.claim(
    "theorem-5/empty-network",
    text=r"Every $m$ that meets (4.29) gives a network, that is, $N \ge 1$.",
    ref="Theorem 5",
    over=PROBLEM | SIZES,
    search=0,
)
def empty_network(Q: str, g: str, f: str, beta: Fraction, M: Fraction, m: int, n: int) -> Relation:
    hypotheses, choice = admitted(learning_constants(Q, g, f, beta, M).printed, m, n)
    return assuming(all_of(hypotheses, labels_fit(Q, g, f, M)), at_most(1, choice.N))


empty_network.erratum(
    "missing hypothesis",
    severity="constant",
    repair=steps.STEPS["repaired"]["three-cells"],
    witness=MEAN | UNIT | {"m": 820, "n": 10**21},
    why=r"(4.29) does not keep $m$ from being small, and several steps of the proof need $N \ge 3$ and $m "
    r"\ge 3$.",
    effect=r"The repair asks for $m \ge \max(3, (3/A_4)^{2\beta+1})$.",
)
