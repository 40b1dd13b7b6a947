"""Theorem 5: the learning rate. Its explicit bound can be negative; the rate survives for tied weights."""

from fractions import Fraction
from typing import Any

from .....numerics.distributions.learning.constants import Choice, Constants, learning_constants
from .....numerics.distributions.networks.constructions import composite_functional
from .....numerics.distributions.worst_case.polynomial_maxima import LOOSE, largest
from .....numerics.enclosure import maximum, minimum
from .....numerics.measures import Measure
from .....theory.distributions import rates
from .....theory.distributions.hypotheses import member_bound
from .... import Claim, Relation, all_of, assuming, at_most, equal, less_than
from .. import paper
from ..learning_spaces import INSTANCES, MEAN, ON_THE_LINE
from ..lemma_4 import lemma_4
from . import errata, steps

paper.claim(
    "theorem-5",
    text=r"Under (4.29), with $N$ and $n$ chosen from $m$, the expected excess risk is at most "
    r"$A_7 m^{-2\beta/(2\beta+1)} \log m$, with the constants of the proof.",
    ref="Theorem 5",
    reports="theorem-5/explicit-bound",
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
            errata.bounded_network,
            errata.positive_constants,
            *steps.SHARED,
            *steps.STEPS[form].values(),
        ],
    )


repaired = _repair(
    "repaired",
    r"Take the tied class with Lemma 4's $R$ or more, $C_1 > 0$, the repaired $\widehat R$, $T_1$ and "
    r"$T_2$, and $\log^+$ in $A_1$, $A_2$ and $A_7$. If also $m \ge \max(3, (3/A_4)^{2\beta+1})$, the "
    r"expected excess risk is at most $A_7 m^{-2\beta/(2\beta+1)} \log m$.",
)
_repair(
    "dense",
    r"For the class as (2.21) displays it, take the dense $T_1$ and $T_2$, and $s = 2\beta + 2$ for "
    r"$2\beta + 1$. If $\log 4m \le A_6 m^{2/s}$ and $n \ge A_5 m^{(4\beta+18)/s}$, the bound is "
    r"$A_7 m^{-\beta/(\beta+1)} \log m$.",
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
    repair=repaired,
    witness=MEAN | UNIT | {"m": 22154, "n": 2 * 10**30},
    why=r"For $A_4 < 1$ the term $\log A_4$ can make $A_7$ negative. It does for the mean of a distribution "
    "on $[-1, 1]$, at an $m$ that meets (4.29) and gives $N = 3$.",
    effect=r"$A_7$ takes $\log^+ A_4$. The rate stands for the tied class.",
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
    repair=steps.STEPS["repaired"]["three-cells"],
    witness=MEAN | UNIT | {"m": 820, "n": 10**21},
    why=r"(4.29) does not keep $m$ from being small, and the proof needs $N \ge 3$ and $m \ge 3$.",
    effect=r"The repair asks for $m \ge \max(3, (3/A_4)^{2\beta+1})$.",
)


@paper.claim(
    "theorem-5/one-distribution",
    text=r"The bound holds at $m = 1$ when every distribution is the point mass at 0, $f_\rho$ vanishes "
    r"there, and the labels are $\pm M$. The excess risk is then $M^2$.",
    ref="Theorem 5",
    over=PROBLEM | {"n": SIZES["n"]},
    rests_on="the class holds the constants M and -M, so a minimiser reproduces the one label",
    search=0,
)
def one_distribution(Q: str, g: str, f: str, beta: Fraction, M: Fraction, n: int) -> Relation:
    constants = learning_constants(Q, g, f, beta, M).printed
    hypotheses, choice = admitted(constants, 1, n)
    radius: Any = constants["R"]
    functional = composite_functional(Q, g, f)
    vanishes = equal(functional.enclose([[0] * functional.Q.dimension]), 0)
    noisy = all_of(labels_fit(Q, g, f, M), vanishes, at_most(M, radius), at_most(1, choice.N))
    return assuming(all_of(hypotheses, noisy), at_most(M**2, choice.bound, values={"N": choice.N}))


one_distribution.erratum(
    "missing hypothesis",
    repair=repaired,
    witness=UNIT | {"Q": "x1^2", "g": "u", "f": "u^2", "n": 10**30},
    why=r"(4.29) can admit $m = 1$, where the factor $\log m$ makes the bound 0 whatever $A_7$ is.",
    effect=r"The repair asks for $m \ge 3$.",
)


@paper.claim(
    "theorem-5/real-constants",
    text="$A_1$ is positive, so that $A_4$ is a real number.",
    ref="Section 4.6",
    over=PROBLEM,
    search=0,
)
def real_constants(Q: str, g: str, f: str, beta: Fraction, M: Fraction) -> Relation:
    weight = learning_constants(Q, g, f, beta, M).printed["A1"]
    return assuming(labels_fit(Q, g, f, M), less_than(0, weight))


real_constants.erratum(
    "false",
    repair=steps.STEPS["repaired"]["weights"],
    witness=MEAN | UNIT | {"f": "sin(10^10*u)"},
    why=r"$R$ does not grow with $|f|_{C^{0,\beta}}$, and $C_1$ does, so $\log(8M\widehat R/C_1^2)$ has no "
    "lower bound. Only extreme instances make $A_1$ negative.",
    effect=r"$A_1$ and $A_2$ take $\log^+$.",
)


@paper.claim(
    "theorem-5/positive-C1",
    text="$C_1$, by which $A_1$ and $A_2$ divide, is positive.",
    ref="Section 4.6",
    over=PROBLEM,
    search=0,
)
def positive_C1(Q: str, g: str, f: str, beta: Fraction, M: Fraction) -> Relation:
    return assuming(labels_fit(Q, g, f, M), less_than(0, learning_constants(Q, g, f, beta, M).printed["C1"]))


positive_C1.erratum(
    "missing hypothesis",
    repair=errata.positive_constants,
    witness=MEAN | UNIT | {"f": "1"},
    why="A constant $f$ has $C_1 = 0$. The constants also depend on $M$, on $\\beta$ and on the directions "
    "chosen in Lemma 1, which the statement does not list.",
    effect="The repair assumes $C_1 > 0$.",
)


@paper.claim(
    "theorem-5/any-radius",
    text=r"Whatever $R \ge 1$ is, some member of the hypothesis space equals Theorem 2's network, which then "
    "obeys (4.20).",
    ref="Section 4.6",
    over=INSTANCES | {"N": "integers [1, oo)", "R": "[1, oo)", "mu": ON_THE_LINE},
    search=0,
)
def any_radius(Q: str, g: str, f: str, N: int, R: Fraction, mu: Measure) -> Relation:
    output = composite_functional(Q, g, f).network(N).enclose(mu)
    return at_most(abs(output), member_bound.enclose({"N": N, "R": R}))


any_radius.erratum(
    "missing hypothesis",
    repair=lemma_4,
    witness=MEAN | {"f": "10^5*u", "N": 3, "R": 1, "mu": [1]},
    why="The statement does not name its $R$. Section 2.3 lets it depend on $d$, $Q$, $f$ and $g$, so the "
    "value of Lemma 4 is surely meant. The proof does need a large one.",
    effect="None, with that value.",
)
