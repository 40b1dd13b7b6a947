"""The steps in the proof of Theorem 5 that fail as printed, each with the step that repairs it."""

from typing import Any

from .....theory.distributions import rates
from .....theory.distributions.covering import T1, T2
from .... import Claim
from .. import paper
from ..closed_forms import free
from . import steps

TIED = steps.STEPS["repaired"]
UNIT = {"M": 1, "C1": 1, "beta": 1}


def _for_small_N(name: str, repair: Claim, text: str, **witness: Any) -> None:
    """The same step without the hypothesis N >= 3, which the paper does not make."""
    over = dict.fromkeys("Nm", "integers [1, oo)")
    paper.add(repair.variant(name=f"theorem-5/{name}", over=over, form="printed", text=text)).erratum(
        "missing hypothesis",
        repair=repair,
        witness=UNIT | witness,
        why=r"The step needs $\log N \ge 1$, and nothing makes $N \ge 3$.",
        effect=r"The repair asks for an $m$ that gives $N \ge 3$.",
    )


_for_small_N(
    "threshold", steps.threshold, r"The threshold of Theorem 4 is at most $9\epsilon$.", N=2, epsilon="7/20"
)
_for_small_N(
    "second-exponent",
    steps.second_exponent,
    r"The exponent of the second term is linear in $\epsilon$, with the factor 3/8.",
    N=2,
    m=3,
    epsilon="7/20",
)
_for_small_N(
    "least-epsilon",
    TIED["epsilon-in-m"],
    r"$\epsilon \ge 2C_1^2 A_4^{-2\beta} m^{-2\beta/(2\beta+1)}$, on which $A_5$ and $A_6$ rest.",
    A4=1,
    N=2,
    m=8,
    epsilon="7/20",
)

for _name, _weight, _radius in zip(("first", "second"), (rates.A1, rates.A2), steps.RADII, strict=True):
    paper.claim(
        f"theorem-5/{_name}-logarithm",
        steps.absorbs("printed", _radius, _weight.name),
        over=steps.FREE | steps.FROM_THREE,
        text=rf"The printed ${_weight.latex}$ absorbs its covering bound, at least for $N \ge 3$.",
        ref=steps.REF,
    ).erratum(
        "false",
        repair=TIED[f"{_name}-weight"],
        witness=UNIT | {"C1": 10**8, "R": 80, "R_hat": 3563520000, "T1": 12, "T2": 253, "N": 3},
        why=r"A logarithm is at most its own multiple by $\log N$ only if it is not negative.",
        effect=rf"${_weight.latex}$ takes $\log^+$.",
    )

paper.claim(
    "theorem-5/log-step",
    f"log(N) <= {rates.log_factor('printed')}*log(m)",
    over=free("A4") | steps.FROM_THREE,
    given=steps.small_network("printed"),
    text=r"$\log N$ is at most $(\log A_4 + 1/(2\beta+1)) \log m$.",
    ref=steps.REF,
).erratum(
    "false",
    repair=TIED["log-of-N"],
    witness={"A4": "1/10", "beta": 1, "N": 3, "m": 30000},
    why=r"The step multiplies $\log A_4$ by $\log m$, which lowers it when $A_4 < 1$.",
    effect="This is what makes $A_7$ negative.",
)
paper.claim(
    "theorem-5/last-step",
    f"{rates.tail_integral('printed')} <= ({rates.tail_integral('printed')})*log(m)",
    over=steps.FREE,
    text=r"The integral of the tail is at most its own multiple by $\log m$.",
    ref=steps.REF,
).erratum(
    "missing hypothesis",
    repair=TIED["expectation"],
    witness=UNIT | {"m": 2},
    why=r"The step needs $m \ge 3$.",
    effect=r"The repair asks for $m \ge 3$.",
)

positive_constants = paper.claim(
    "theorem-5/positive-C1/repaired",
    f"0 < C1 and 1 <= R_hat and 1 <= T1 and 1 <= {T1.term('dense')} and 1 <= T2 and 1 <= {T2.term('dense')}",
    over={**free("n_q", "R", "B_Q", "B_G"), "f_seminorm": "(0, oo)"},
    form="repaired",
    text=r"Unless $f$ is constant, $C_1$ is positive. So are the repaired $\widehat R$, $T_1$ and $T_2$.",
    ref=steps.REF,
)

diameter = paper.claim(
    "theorem-5/diameter",
    "distance^beta <= 2*B_G^beta",
    over={**free("B_G"), "distance": "[0, 2*B_G]"},
    text=r"A distance within $[-B_G, B_G]$, to the power $\beta$, is at most $2B_G^\beta$.",
    ref=steps.REF,
)
bounded_network = paper.claim(
    "theorem-5/bounded-target/repaired",
    f"abs(f_T + change) <= {steps.LARGEST_H['h_sup']}",
    over={**free("B_Q", "B_G"), "f_T": "[-M, M]", "change": "reals"},
    given="abs(change) <= 2*B_G^beta*f_seminorm",
    uses=[diameter],
    text=r"If $|f| \le M$ at one point of $[-B_G, B_G]$, then $|f| \le C_1 + M$ on all of it. As $h^*$ takes "
    r"only convex combinations of these values, $\|h^*\|_\infty \le C_1 + M$ needs no further hypothesis.",
    ref=steps.REF,
)
paper.claim(
    "theorem-5/bounded-target",
    "abs(f_S) <= M",
    over={**free("B_G"), "T": "[-B_G, B_G]", "S": "[-B_G, B_G]", "f_T": "[-M, M]", "f_S": "reals"},
    given="abs(f_S - f_T) <= f_seminorm*abs(S - T)^beta",
    text="Where $f$ is a regression function's value at $T$, and so at most $M$, it is at most $M$ at any "
    r"other $S$ too: the proof bounds $f \circ L_G^Q$ by $M$ on all of $P(\Omega)$.",
    ref=steps.REF,
).erratum(
    "missing hypothesis",
    repair=bounded_network,
    witness={"B_G": 12, "f_seminorm": 1, "beta": 1, "M": "1/2", "T": 0, "f_T": 0, "S": 1, "f_S": 1},
    why=r"The labels bound the regression function only on the distributions that are drawn. The step is "
    r"right if the theorem is read as assuming $|f \circ L_G^Q| \le M$ on all of $P(\Omega)$.",
    effect=r"None: the bound on $\|h^*\|_\infty$ holds all the same.",
)
