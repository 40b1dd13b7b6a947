"""The steps in the proof of Lemma 5 that hold as printed, and those of the repaired proof.

The repaired proof cuts the parameter set into cells of one side, and takes a member from each that has one.
"""

from fractions import Fraction

import numpy as np

from .....numerics.inputs import exactly
from .....numerics.measures import Measure
from .....theory.distributions.counts import W
from .....theory.distributions.covering import NETWORK_COUNTS, PRINTED_POWER_OF_N, Count, size
from .....theory.distributions.hypotheses import LAYER_BOUNDS, LAYER_SENSITIVITIES, member_bound, sensitivity
from .... import Claim, Relation, at_most
from .. import paper
from ..closed_forms import CLASSES, REPAIRS, ROW, WEIGHT, free, layer_by_layer
from ..learning_spaces import ON_THE_DISC, Member, members

SIZES = free("n_q", "R")
LIPSCHITZ_POWER = 7
"""The power of N in (4.21)."""


def moved_layers(count: int) -> str:
    """A layer moves through its input, through its matrix and through its bias."""
    before = zip([0, *LAYER_SENSITIVITIES], [1, *LAYER_BOUNDS], ["d", f"n_q*{W}", W], strict=False)
    moves = [f"{ROW}*({move}) + {columns}*({bound}) + 1" for move, bound, columns in before]
    return " and ".join(map("{} <= {}".format, moves[:count], LAYER_SENSITIVITIES))


def counted(count: Count, power: int, first: str, second: str) -> str:
    """The two exponents of a net whose side shrinks with this power of N are within these bounds."""
    return f"{count.total} <= {first} and {power * count.total + count.power_of_N} <= {second}"


layers = paper.claim(
    "lemma-5/layer-bounds",
    layer_by_layer(LAYER_BOUNDS),
    over=SIZES,
    text=r"For $R \ge 1$ the hidden layers are at most $2RN^2$, $3R^2N^4$ and $4R^3N^6$.",
    ref="Section 4.4",
)
perturbations = paper.claim(
    "lemma-5/perturbations",
    f"{moved_layers(3)} and {W}*{WEIGHT}*{LAYER_SENSITIVITIES[2]} + {W}*{LAYER_BOUNDS[2]} <= sensitivity",
    over=SIZES,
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
    return at_most(change, f.bound(sensitivity) * side)


paper.claim(
    "lemma-5/exponents",
    f"{NETWORK_COUNTS['printed'].total} == free_parameters"
    f" and {NETWORK_COUNTS['printed'].power_of_N} == {PRINTED_POWER_OF_N}"
    f" and {LIPSCHITZ_POWER}*free_parameters + {PRINTED_POWER_OF_N} <= T2*N",
    over=SIZES,
    text="Both exponents in the middle of (4.22) add up, and the printed $T_2$ bounds the power of $N$.",
    ref="(4.22)",
)

cells = paper.claim(
    "lemma-5/net/repaired",
    "abs(a - b) <= side",
    over={"side": "(0, oo)", "k": "integers (-oo, oo)", **dict.fromkeys("ab", "[k*side, (k + 1)*side]")},
    text="Take the entries themselves as the parameters, and a member of the class from each cell that has "
    "one. Then each entry is within one side of that member's.",
    ref="(4.22)",
)
ceiling = paper.claim(
    "lemma-5/ceiling/repaired",
    "ceil(2*x) <= 3*x",
    over={"x": "[1, oo)"},
    text="An interval needs at most $3x$ cells, once its half-length $x$ is at least one side.",
    ref="(4.22)",
)


def scale_suffices(scale: object) -> str:
    """At the side that (4.21) turns into the radius epsilon, 3R / side is at most scale * N^7 / epsilon."""
    return f"3*R*sensitivity/epsilon <= ({scale})*N^{LIPSCHITZ_POWER}/epsilon"


scale = paper.claim(
    "lemma-5/scale/repaired",
    scale_suffices("R_hat"),
    over=SIZES,
    form="repaired",
    text=r"(4.21) gives $\widehat R = 15R^4(10n_q + d + 22)$.",
    ref="(4.22)",
)
one_ball = paper.claim(
    "lemma-5/one-ball",
    f"2*({member_bound.term(N=1)}) <= R*({sensitivity.term(N=1)})",
    over=SIZES,
    text="For $N = 1$, a radius whose cells would be wider than $R$ covers the whole class with one ball.",
    ref="(4.22)",
)


def _logarithms(form: str) -> tuple[Claim, Claim]:
    over = {**free("R_hat", "T1", "T2"), "P": "[0, oo)", "E": "[0, oo)", "k": "[2, oo)"}
    fields = {
        "given": [f"P <= T1*{size(form)}", f"k*P + E <= T2*{size(form)}"],
        "form": form,
        "ref": "(4.22)",
    }
    fine = paper.claim(
        f"lemma-5/fine-cells{REPAIRS[form]}",
        "P*log(R_hat*N^k/epsilon) + E*log(N) <= covering_bound",
        over=over,
        text=rf"For {CLASSES[form]}: $(\widehat R N^k/\epsilon)^P N^E$ cells are within the repaired bound.",
        **fields,
    )
    coarse = paper.claim(
        f"lemma-5/coarse-cells{REPAIRS[form]}",
        "P*log(3) + E*log(N) <= covering_bound",
        over=over | {"N": "integers [2, oo)"},
        text=rf"For {CLASSES[form]} and $N \ge 2$: so are the $3^P N^E$ cells of side $R$, for any larger "
        "radius.",
        **fields,
    )
    return fine, coarse


def _counts(form: str) -> Claim:
    return paper.claim(
        f"lemma-5/parameters{REPAIRS[form]}",
        counted(NETWORK_COUNTS[form], LIPSCHITZ_POWER, f"T1*{size(form)}", f"T2*{size(form)}"),
        over=SIZES,
        form=form,
        text=f"For {CLASSES[form]}: the repaired $T_1$ and $T_2$ bound the two exponents of the net.",
        ref="(4.22)",
    )


LOGARITHMS = {form: _logarithms(form) for form in REPAIRS}
COUNTS = {form: _counts(form) for form in REPAIRS}
NET = (cells, ceiling, scale)
"""What every repaired covering bound uses."""
