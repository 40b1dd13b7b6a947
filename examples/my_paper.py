"""A short paper with one false step and its repair: run ``lemmata check examples/my_paper.py``."""

from lemmata.checks import Lipschitz, Paper, Relation, at_most
from lemmata.numerics import Function, interpolant, sup_norm

paper = Paper("mine", over={"C": "(0, oo)", "M": "(0, oo)", "m": "integers [3, oo)"})
paper.constant("A", "(3*C^2 / (4096*M^2))^(1/3)", ref="(12)")

step = paper.claim("eq-13", "log(A) + log(m)/3 <= (log(A) + 1/3)*log(m)")
fixed = step.erratum("false", repair="log(A) + log(m)/3 <= (max(log(A), 0) + 1/3)*log(m)")
paper.claim("theorem-2", text="The risk is $O(\\log m / m)$.", uses=[fixed], argued="union bound, section 4")


@paper.claim(
    "lemma-2",
    over={"g": Lipschitz("[-1, 1]"), "N": "integers [1, oo)"},
    examples=[{"g": "abs(u)", "N": 3}],
)
def lemma_2(g: Function, N: int) -> Relation:
    """Interpolation on $2N$ equal cells errs by at most $|g|/(2N)$."""
    return at_most(sup_norm(g - interpolant(g, N)), g.seminorm / (2 * N))
