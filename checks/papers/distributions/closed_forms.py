"""What the steps in closed form share."""

from collections.abc import Sequence
from itertools import pairwise

from ....theory.distributions.hypotheses import limits
from ....theory.notation import var

REPAIRS = {"repaired": "", "dense": "-dense"}
"""The two repaired theories, and what ends the ids of their steps."""
CLASSES = {"repaired": "the tied class", "dense": "the dense class"}
TIED = (
    "In the tied class the weights repeat as in Theorem 2's network: the first layer has $n_q$ directions "
    "with common biases, and each other matrix has equal rows."
)
ROW, BIAS, WEIGHT = limits(var("R"), var("N"))


def free(*constants: str) -> dict[str, str]:
    """Constants as variables, so that a step holds for every value that they may take."""
    return {name: {"n_q": "integers [1, oo)", "R": "[1, oo)"}.get(name, "(0, oo)") for name in constants}


def layer_by_layer(bounds: Sequence[str]) -> str:
    """Each of these bounds on the hidden layers follows from the one before, for inputs up to 1."""
    return " and ".join(f"{ROW}*({before}) + {BIAS} <= {bound}" for before, bound in pairwise([1, *bounds]))
