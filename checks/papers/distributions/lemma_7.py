"""Lemma 7: Bernstein's inequality, which the paper quotes."""

from fractions import Fraction

from ....numerics.distributions.learning.tail_probabilities import FiniteClass
from ....theory.distributions.concentration import bernstein_exponent
from ... import Relation, all_of, assuming, at_most, exp, less_than
from . import paper
from .learning_spaces import finite_classes

paper.claim(
    "lemma-7",
    text=r"A mean of $m$ independent copies of $\xi$, with $|\xi - E\xi| \le M_\xi$, exceeds "
    r"$E\xi + \epsilon$ with probability at most $\exp(-m\epsilon^2/(2(\sigma^2 + M_\xi\epsilon/3)))$.",
    ref="Lemma 7",
    argued="Bernstein's inequality",
    uses=["lemma-7/exact-tails"],
)


@paper.claim(
    "lemma-7/exact-tails",
    text="The bound is above the exact probability for variables that take two or three values.",
    ref="Lemma 7",
    over={"xi": finite_classes(most=1), "m": "integers [1, 200]", "epsilon": "(0, 1/2]"},
    examples=[
        {"xi": [["1/2", "1/2"], [-1, 1]], "m": 1, "epsilon": "1/2"},
        {"xi": [["9/10", "1/10"], [0, 1]], "m": 200, "epsilon": "1/10"},
        {"xi": [["1/4", "1/2", "1/4"], [-1, 0, 1]], "m": 40, "epsilon": "1/3"},
    ],
    search=25,
)
def exact_tails(xi: FiniteClass, m: int, epsilon: Fraction) -> Relation:
    if not xi.deviation:
        return assuming(less_than(0, xi.deviation), all_of())
    epsilon, mean = Fraction(epsilon), xi.moments(1)[0]
    exponent = bernstein_exponent(m, epsilon, xi.moments(2)[0] - mean**2, xi.deviation)
    chance = xi.probability(m, lambda observed: observed[0] - mean > epsilon)
    return at_most(chance, exp(exponent), trivial=1)
