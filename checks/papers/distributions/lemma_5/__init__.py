"""Lemma 5: the covering number of the hypothesis space. It is false as printed, and has two repairs."""

from fractions import Fraction

from .....theory.distributions.covering import R_HAT_IN_PROOF, T1_INTENDED, covering_bound
from .... import Claim
from .. import paper
from ..closed_forms import TIED
from . import steps, tables

paper.claim(
    "lemma-5",
    text=r"The logarithm of the covering number of (2.21) is at most $T_1 N \log(\widehat R/\epsilon) + "
    r"T_2 N \log N$, for some $T_1$ and $T_2$ that depend on $d$ and $q$.",
    ref="Lemma 5",
    reports="lemma-5/dimension",
    uses=[steps.moves, "lemma-5/exponents"],
)


def _repair(form: str, text: str) -> Claim:
    return paper.claim(
        f"lemma-5/{form}",
        text=text,
        ref="Lemma 5",
        argued="cells of one side, with a member of the class from each that has one, cover it by (4.21)",
        uses=[steps.moves, *steps.NET, steps.COUNTS[form], *steps.LOGARITHMS[form], steps.one_ball],
    )


repaired = _repair(
    "repaired",
    f"{TIED} "
    r"For this class, $R \ge 1$ and every $\epsilon > 0$, the logarithm of the covering number is at "
    r"most $T_1 N \log^+(\widehat R/\epsilon) + T_2 N \log N$, with $\widehat R = 15R^4(10n_q + d + 22)$, "
    "$T_1 = (d + 5)n_q + 25$ and $T_2 = 9(d + 5)n_q + 190$.",
)
_repair(
    "dense",
    r"For the class as (2.21) displays it, the repaired bound holds with $N^2$ for the factor $N$, "
    "$T_1 = 5n_q d + 30n_q + 40$ and $T_2 = 9T_1$.",
)


SIGN_TABLES = f"{tables.POINTS}*log(2)"
no_constants = paper.claim(
    "lemma-5/no-constants-suffice",
    f"{covering_bound.term(epsilon=Fraction(1, 2))} < {SIGN_TABLES}",
    over={"R_hat": "[1, oo)", **dict.fromkeys(["T1", "T2"], "[0, oo)")},
    given="T1*log(2*R_hat) + 2*T2 <= sqrt(N)",
    text=r"Whatever $T_1$, $T_2$ and $\widehat R$ are, the bound at $\epsilon = 1/2$ falls below "
    r"$(2N+1)^2 \log 2$ once $N$ is large.",
    ref="Lemma 5",
)
paper.claim(
    "lemma-5/dimension",
    f"{SIGN_TABLES} <= {covering_bound.term(epsilon=Fraction(1, 2), T1=T1_INTENDED)}",
    over={"d": "integers [2, 2]", "q": "integers [1, 1]", "R": f"[{tables.RADIUS}, oo)"},
    uses=[tables.fits, no_constants],
    rests_on="the members that fit different tables of signs are 2 apart, so no ball of radius 1/2 holds two",
    text=r"For $d = 2$ the class that (2.21) displays fits all $2^{(2N+1)^2}$ tables of signs, and the bound "
    "allows as many balls of radius 1/2. $T_1$ is taken to end in 25, as the count and the printed $T_2$ "
    "require: the transcription has 5.",
    ref="Lemma 5, (4.22)",
).erratum(
    "false",
    severity="conclusion",
    repair=repaired,
    witness={"d": 2, "q": 1, "R": 80, "N": 10**4},
    why="(2.21) bounds norms only, so its matrices are dense, with about $N^2$ entries. (4.22) counts the "
    "$O(N)$ distinct values of Theorem 2's network. The sentence before (2.21) suggests that such tied "
    "weights may have been meant; the definition is then incomplete.",
    effect="Theorem 4 and the rate of Theorem 5 are false for (2.21) as displayed. All three results hold, "
    "with repaired constants, if the weights are tied as in Theorem 2's network.",
)

paper.claim(
    "lemma-5/scale",
    steps.scale_suffices(R_HAT_IN_PROOF),
    over=steps.SIZES,
    text=r"The $\widehat R$ of the proof covers the last step of (4.22).",
    ref="(4.22)",
).erratum(
    "misprint",
    severity="constant",
    repair=steps.scale,
    witness={"d": 1, "n_q": 1, "N": 1, "R": 1, "epsilon": 1},
    why=r"$\widehat R$ has the factor 3 in the statement and 15 in the proof, both with $10n_q + d + 18$. "
    "(4.21) needs 15 and $10n_q + d + 22$.",
    effect=r"$\widehat R$ grows, and with it the constants of Theorems 4 and 5.",
)

positive_part = paper.claim(
    "lemma-5/large-radius/repaired",
    "0 <= covering_bound",
    over=steps.SIZES,
    form="repaired",
    text=r"With $\log^+$ the bound is never negative.",
    ref="Lemma 5",
)
paper.claim(
    "lemma-5/large-radius",
    "0 <= covering_bound",
    over=steps.SIZES,
    text=r"For every $\epsilon > 0$ the bound allows at least one ball. Lemma 9 has the same bound.",
    ref="Lemmas 5 and 9",
).erratum(
    "missing hypothesis",
    severity="nothing",
    repair=positive_part,
    witness={"d": 1, "q": 1, "n_q": 1, "N": 1, "R": 1, "epsilon": 174},
    why=r"Beyond $\epsilon = \widehat R$ the first logarithm is negative, and the ceilings of (4.22) "
    "need a small radius too.",
    effect=r"None: only small radii matter. The repairs write $\log^+$.",
)

paper.claim(
    "lemma-5/net",
    "abs(a*v - a_net*v_net) <= epsilon",
    over=steps.SIZES | dict.fromkeys(["a", "v", "a_net", "v_net"], "[-R*N^2, R*N^2]"),
    given=[
        "abs(a - a_net) <= epsilon and abs(v - v_net) <= epsilon",
        "abs(a*v) <= R*N^2 and abs(a_net*v_net) <= R*N^2",
    ],
    text=r"An $\epsilon$-net of the counted parameters puts each entry of $F^{(2)}$ within $\epsilon$, as "
    "(4.21) needs.",
    ref="(4.22)",
).erratum(
    "false",
    severity="constant",
    repair=steps.cells,
    witness={"R": 1, "N": 1, "epsilon": "1/10", "a": 1, "v": 1, "a_net": "9/10", "v_net": "9/10"},
    why="An entry is a product of counted parameters, which moves by more than either factor. Nor need a "
    "point of the net obey the limit on a row's norm.",
    effect="The repaired $T_1$ counts the whole common row of $F^{(2)}$.",
)
