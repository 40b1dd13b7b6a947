"""Lemma 6: a uniform one-sided Bernstein inequality, which the paper quotes."""

from collections.abc import Sequence
from fractions import Fraction

from ....numerics.distributions.learning.tail_probabilities import FiniteClass
from ....theory.distributions.concentration import ratio_exponent
from ... import Relation, all_of, assuming, at_most, exp, less_than
from . import paper
from .learning_spaces import finite_classes

paper.claim(
    "lemma-6",
    text=r"In a class with $|G - EG| \le B$ and $EG^2 \le c\,EG$, the chance that some sample mean falls "
    r"short of $EG$ by $4\alpha\sqrt{\epsilon(EG + \epsilon)}$ is at most the covering number at "
    r"$\alpha\epsilon$ times $\exp(-\alpha^2 m\epsilon/(2c + 2B/3))$.",
    ref="Lemma 6",
    argued="Bernstein's inequality at the centres of a cover",
    uses=["lemma-6/exact-tails"],
)


@paper.claim(
    "lemma-6/exact-tails",
    text="The bound is above the exact probability for small classes on two or three points, with the least "
    "$B$ and $c$ that each class allows. An example counts only if the bound is below 1.",
    ref="Lemma 6",
    over={
        "G": finite_classes(most=3, least_value=0),
        "m": "integers [1, 200]",
        "epsilon": "(0, 1/2]",
        "alpha": "(0, 1]",
    },
    examples=[
        {"G": [["1/2", "1/2"], [0, 1]], "m": 40, "epsilon": "1/8", "alpha": "1/8"},
        {"G": [["1/2", "1/2"], [0, 1], [1, 0]], "m": 200, "epsilon": "1/6", "alpha": "1/4"},
        {
            "G": [["1/2", "1/3", "1/6"], [0, 1, "1/2"], [0, 1, "51/100"]],
            "m": 30,
            "epsilon": "1/9",
            "alpha": "1/5",
        },
    ],
    search=25,
)
def exact_tails(G: FiniteClass, m: int, epsilon: Fraction, alpha: Fraction) -> Relation:
    epsilon, alpha, means = Fraction(epsilon), Fraction(alpha), G.moments(1)
    if min(means) <= 0:
        return assuming(less_than(0, min(means)), all_of())
    c = max(square / mean for square, mean in zip(G.moments(2), means, strict=True))
    squared_gaps = [16 * alpha**2 * epsilon * (mean + epsilon) for mean in means]

    def falls_short(observed: Sequence[Fraction]) -> bool:
        cases = zip(means, observed, squared_gaps, strict=True)
        return any(seen < mean and (mean - seen) ** 2 > gap for mean, seen, gap in cases)

    exponent = ratio_exponent(m, epsilon, alpha, c, G.deviation)
    bound = G.covering_number(alpha * epsilon) * exp(exponent)
    return at_most(G.probability(m, falls_short), bound, trivial=1)
