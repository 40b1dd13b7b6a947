"""The analytic continuation of a node, for Arb's integrator."""

from functools import partial

from flint import acb

from ..arithmetic.graph import Node
from ..arithmetic.program import Program, Rule, ball_leaf, ball_rule, whole_power

_MEROMORPHIC = frozenset({"exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "erf", "gamma"})


def _complex_rule(node: Node) -> Rule:
    """Arb's integrator is wrong unless a function is nan wherever it is not analytic, as on a branch cut."""
    if not node.mask or node.op in ("add", "sub", "neg", "mul", "div"):
        return ball_rule(node)
    if node.op in _MEROMORPHIC:
        return getattr(acb, node.op)
    if node.op in ("sqrt", "log"):
        return partial(getattr(acb, node.op), analytic=True)
    if node.op != "pow":
        raise NotImplementedError(node.op)
    if (exponent := node.args[1].number) and exponent.denominator == 1 and abs(exponent) < 2**63:
        return whole_power(exponent.numerator)
    return lambda base, exponent: (acb(base).log(analytic=True) * exponent).exp()


def on_complex_balls(node: Node) -> Program[acb] | None:
    """A program whose result is finite only where the node is analytic. None if it has no such rules."""
    try:
        return Program([node], ball_leaf, _complex_rule)  # pyright: ignore[reportReturnType]
    except NotImplementedError:
        return None
