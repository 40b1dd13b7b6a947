"""What the steps in closed form share: their variables, and a way to write chains."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any

from ....theory.constant import Form
from ....theory.distributions.hypotheses import R, limits
from ....theory.distributions.inputs import N
from ....theory.notation import Expr, read_expression, read_formula
from ... import Claim
from . import paper

REPAIRS: dict[Form, str] = {"repaired": "", "dense": "-dense"}
"""The two repaired theories, and what ends the ids of their steps."""
CLASSES: dict[Form, str] = {"repaired": "the tied class", "dense": "the dense class"}

# A constant that stays a symbol in a step is free there, so the step holds for every value that it may take.
VARIABLES = {
    **dict.fromkeys(["d", "q", "n_q", "N", "m", "n"], "integers [1, oo)"),
    "beta": "(0, 1]",
    "R": "[1, oo)",
    **dict.fromkeys(["M", "C1", "R_hat", "T1", "T2", "A1", "A2", "A3", "A4", "epsilon"], "(0, oo)"),
    **dict.fromkeys(["B_xi", "B_Q", "B_G", "B_G_ridge"], "(0, oo)"),
    **dict.fromkeys(["B_g", "g_lipschitz", "f_seminorm", "f_sup", "B_hat_Q", "gamma_l1"], "[0, oo)"),
    **dict.fromkeys(["h_sup", "h_risk"], "[0, oo)"),
}


def step(name: str, statement: Any, over: Mapping[str, str] | None = None, **fields: Any) -> Claim:
    """A claim in closed form, over the usual variables and its own."""
    return paper.claim(name, statement, over={**VARIABLES, **(over or {})}, **fields)


def _chain(op: str) -> Callable[..., Expr]:
    """Sides are text or SymPy, whose own relations would settle some steps before the prover saw them."""

    def chain(*sides: Any) -> Expr:
        trees = [read_expression(side, None) for side in sides]
        return together(*(Expr(op, *pair) for pair in pairwise(trees)))

    return chain


ascending, increasing, identical = map(_chain, ("le", "lt", "eq"))


def together(*formulas: Any) -> Expr:
    """All of the formulas, as one flat conjunction."""
    trees = [read_formula(formula, None) for formula in formulas]
    links = [link for tree in trees for link in (tree.args if tree.op == "and" else [tree])]
    return links[0] if len(links) == 1 else Expr("and", *links)


def put(formula: Any, **values: Any) -> Expr:
    """A formula of the theory, with these expressions in the place of its symbols."""
    trees = {name: read_expression(value, None) for name, value in values.items()}
    return (formula if isinstance(formula, Expr) else read_expression(formula, None)).substitute(trees)


def layer_by_layer(bounds: Sequence[Any]) -> Expr:
    """Each of these bounds on the hidden layers follows from the one before, for inputs up to 1."""
    row, bias, _ = limits(R.symbol, N)
    return together(*(ascending(row * before + bias, bound) for before, bound in pairwise([1, *bounds])))
