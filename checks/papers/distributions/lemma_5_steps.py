"""The steps in the proof of Lemma 5 that hold as printed, and those of the repaired proof.

The repaired proof cuts the parameter set into cells of one side, and takes a member from each that has one.
"""

from fractions import Fraction
from typing import Any

import numpy as np
import sympy

from ....numerics.inputs import exactly
from ....numerics.measures import Measure
from ....theory.constant import Form
from ....theory.distributions.counts import free_parameters, n_q, width
from ....theory.distributions.covering import (
    NETWORK_COUNTS,
    PRINTED_POWER_OF_N,
    T1,
    T2,
    Count,
    R_hat,
    covering_bound,
)
from ....theory.distributions.hypotheses import (
    LAYER_BOUNDS,
    LAYER_SENSITIVITIES,
    R,
    limits,
    member_bound,
    sensitivity,
)
from ....theory.distributions.inputs import N, d
from ....theory.distributions.learning_inputs import ORDER, epsilon
from ....theory.notation import Expr
from ... import Claim, Relation, at_most
from . import paper
from .learning_spaces import ON_THE_DISC, Member, members
from .steps import CLASSES, REPAIRS, ascending, identical, layer_by_layer, put, step, together

ROW, BIAS, WEIGHT = limits(R.symbol, N)
W: Any = width.printed
LIPSCHITZ_POWER = 7
"""The power of N in (4.21)."""


def moved_layers(count: int) -> Expr:
    """A layer moves through its input, through its matrix and through its bias."""
    inputs = zip([0, *LAYER_SENSITIVITIES], [1, *LAYER_BOUNDS], [d, n_q.symbol * W, W], strict=False)
    moves = [ROW * move + columns * size + 1 for move, size, columns in inputs]
    return together(*map(ascending, moves[:count], LAYER_SENSITIVITIES))


def counted(count: Count, power: int, first: Any, second: Any) -> Expr:
    """The two exponents of a net whose side shrinks with this power of N are within these bounds."""
    return together(ascending(count.total, first), ascending(power * count.total + count.power_of_N, second))


layers = step(
    "lemma-5/layer-bounds",
    lambda: layer_by_layer(LAYER_BOUNDS),
    text=r"For $R \ge 1$ the hidden layers are at most $2RN^2$, $3R^2N^4$ and $4R^3N^6$.",
    ref="Section 4.4",
)
perturbations = step(
    "lemma-5/perturbations",
    lambda: together(
        moved_layers(3),
        ascending(W * WEIGHT * LAYER_SENSITIVITIES[2] + W * LAYER_BOUNDS[2], sensitivity.printed),
    ),
    text="The bound on how far each layer moves with the parameters follows from the one before.",
    ref="(4.21)",
)


@paper.claim(
    "lemma-5/sensitivity",
    text=r"When no parameter moves by more than $\epsilon$, a member moves by at most "
    r"$5(10n_q + d + 22)R^3N^7\epsilon$. The parameters here all shrink toward 0 by up to that much.",
    ref="(4.21)",
    over={"f": members(2, Fraction(1)), "mu": ON_THE_DISC, "epsilon": "(0, 1]"},
    examples=[
        {"f": {"N": 1, "R": 1}, "mu": [[1, 0]], "epsilon": "1/100"},
        {"f": {"N": 2, "R": 2, "seed": 0}, "mu": [["3/5", "4/5"], [0, -1]], "epsilon": "1/8"},
    ],
    search=15,
    uses=[layers, perturbations],
)
def moves(f: Member, mu: Measure, epsilon: Fraction) -> Relation:
    side = Fraction(epsilon).limit_denominator(10**6)
    F, b, c = f.network.layers(exact=True)
    entries = np.concatenate([block.ravel() for block in (*F, *b, c)])
    free = exactly(entries[np.unique(f.space.ties, return_index=True)[1]])
    moved = f.space.network([value - max(-side, min(side, value)) for value in free])
    change = abs(f.network.enclose(mu) - moved.enclose(mu))
    return at_most(change, f.bound(sensitivity.printed) * side)


printed_exponents = step(
    "lemma-5/exponents",
    lambda: together(
        identical(NETWORK_COUNTS["printed"].total, free_parameters.printed),
        identical(NETWORK_COUNTS["printed"].power_of_N, PRINTED_POWER_OF_N),
        ascending(LIPSCHITZ_POWER * free_parameters.printed + PRINTED_POWER_OF_N, T2.printed * N),
    ),
    text="Both exponents in the middle of (4.22) add up, and the printed $T_2$ bounds the power of $N$.",
    ref="(4.22)",
)

cells = step(
    "lemma-5/net/repaired",
    "abs(a - b) <= side",
    {"side": "(0, oo)", "k": "integers (-oo, oo)", **dict.fromkeys("ab", "[k*side, (k + 1)*side]")},
    text="Take the entries themselves as the parameters, and a member of the class from each cell that has "
    "one. Then each entry is within one side of that member's.",
    ref="(4.22)",
)
ceiling = step(
    "lemma-5/ceiling/repaired",
    "ceil(2*x) <= 3*x",
    {"x": "[1, oo)"},
    text="An interval needs at most $3x$ cells, once its half-length $x$ is at least one side.",
    ref="(4.22)",
)


def scale_suffices(scale: Any) -> Expr:
    """At the side that (4.21) turns into the radius epsilon, 3R / side is at most scale * N^7 / epsilon."""
    return ascending(3 * R.symbol * sensitivity.printed / epsilon, scale * N**LIPSCHITZ_POWER / epsilon)


scale = step(
    "lemma-5/scale/repaired",
    lambda: scale_suffices(R_hat.repaired),
    text=r"(4.21) gives $\widehat R = 15R^4(10n_q + d + 22)$.",
    ref="(4.22)",
)
one_ball = step(
    "lemma-5/one-ball",
    lambda: ascending(2 * put(member_bound.printed, N=1), put(R.symbol * sensitivity.printed, N=1)),
    text="For $N = 1$, a radius whose cells would be wider than $R$ covers the whole class with one ball.",
    ref="(4.22)",
)


def _logarithms(form: Form) -> tuple[Claim, Claim]:
    P, E, k = sympy.symbols("P E k")
    size, bound = N ** ORDER[form], covering_bound.form(form)
    over = {"P": "[0, oo)", "E": "[0, oo)", "k": "[2, oo)"}
    fields = {
        "given": lambda: [ascending(P, T1.symbol * size), ascending(k * P + E, T2.symbol * size)],
        "ref": "(4.22)",
    }
    fine = step(
        f"lemma-5/fine-cells{REPAIRS[form]}",
        lambda: ascending(P * sympy.log(R_hat.symbol * N**k / epsilon) + E * sympy.log(N), bound),
        over,
        text=rf"For {CLASSES[form]}: $(\widehat R N^k/\epsilon)^P N^E$ cells are within the repaired bound.",
        **fields,
    )
    coarse = step(
        f"lemma-5/coarse-cells{REPAIRS[form]}",
        lambda: ascending(P * sympy.log(3) + E * sympy.log(N), bound),
        over | {"N": "integers [2, oo)"},
        text=rf"For {CLASSES[form]} and $N \ge 2$: so are the $3^P N^E$ cells of side $R$, for any larger "
        "radius.",
        **fields,
    )
    return fine, coarse


def _counts(form: Form) -> Claim:
    size = N ** ORDER[form]
    return step(
        f"lemma-5/parameters{REPAIRS[form]}",
        lambda: counted(NETWORK_COUNTS[form], LIPSCHITZ_POWER, T1.form(form) * size, T2.form(form) * size),
        text=f"For {CLASSES[form]}: the repaired $T_1$ and $T_2$ bound the two exponents of the net.",
        ref="(4.22)",
    )


LOGARITHMS = {form: _logarithms(form) for form in REPAIRS}
COUNTS = {form: _counts(form) for form in REPAIRS}
NET = (cells, ceiling, scale)
"""What every repaired covering bound uses."""
