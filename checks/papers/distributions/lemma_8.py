"""Lemma 8: Hoeffding's inequality, uniformly over a class."""

from collections.abc import Sequence
from fractions import Fraction

from ....numerics.distributions.learning.tail_probabilities import FiniteClass
from ....theory.distributions.concentration import hoeffding_exponent, uniform_exponent
from ....theory.notation import var
from ... import Relation, all_of, assuming, at_most, exp, less_than
from . import paper
from .learning_spaces import finite_classes

paper.claim(
    "lemma-8",
    text=r"In a class with $|f - Ef| \le M$, the chance that some mean of $n$ points is off by more than "
    r"$\epsilon$ is at most twice the covering number at $\epsilon/4$ times $\exp(-n\epsilon^2/(8M^2))$.",
    ref="Lemma 8",
    argued="Hoeffding's inequality at the centres of a cover",
    uses=["lemma-8/exponent", "lemma-8/exact-tails"],
)


M, epsilon, n = map(var, ("M", "epsilon", "n"))
paper.claim(
    "lemma-8/exponent",
    f"{hoeffding_exponent(n, epsilon - 2 * epsilon / 4, 2 * M)} == {uniform_exponent(n, epsilon, M)}",
    text=r"A cover at $\epsilon/4$ leaves the deviation $\epsilon/2$ at its centres, where Hoeffding's "
    "inequality has the lemma's exponent.",
    ref="Lemma 8",
)


@paper.claim(
    "lemma-8/exact-tails",
    text="The bound is above the exact probability for small classes on two or three points. An example "
    "counts only if the bound is below 1.",
    ref="Lemma 8",
    over={"H": finite_classes(most=3), "n": "integers [1, 200]", "epsilon": "(0, 1]"},
    examples=[
        {"H": [["1/2", "1/2"], [-1, 1]], "n": 30, "epsilon": "1/2"},
        {"H": [["1/2", "1/2"], [-1, 1], [1, -1]], "n": 200, "epsilon": "1/4"},
        {"H": [["1/4", "1/2", "1/4"], [-1, 0, 1], [-1, "1/8", 1], [1, -1, 1]], "n": 40, "epsilon": "3/4"},
    ],
    search=25,
)
def exact_tails(H: FiniteClass, n: int, epsilon: Fraction) -> Relation:
    if not H.deviation:
        return assuming(less_than(0, H.deviation), all_of())
    epsilon, means = Fraction(epsilon), H.moments(1)

    def strays(observed: Sequence[Fraction]) -> bool:
        return any(abs(mean - seen) > epsilon for mean, seen in zip(means, observed, strict=True))

    bound = 2 * H.covering_number(epsilon / 4) * exp(uniform_exponent(n, epsilon, H.deviation))
    return at_most(H.probability(n, strays), bound, trivial=1)
