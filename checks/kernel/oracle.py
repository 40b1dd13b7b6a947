"""What the kernel cannot compute, and takes on trust only from a caller who vouches for it."""

from collections.abc import Callable
from contextvars import ContextVar
from fractions import Fraction

from ...numerics.interrupts import Steps, restoring
from ...theory.terms.tree import Expr

Answer = tuple[Fraction, Fraction] | str | None
"""Bounds on a constant sum or integral; or the reason why there are none; or None if it diverges."""
Oracle = Callable[[Expr, int], Answer]

_TRUSTED: ContextVar[Oracle | None] = ContextVar("oracle", default=None)


@restoring
def trusting(oracle: Oracle) -> Steps:
    """Within the block, the kernel believes this oracle."""
    outer = _TRUSTED.get()
    try:
        _TRUSTED.set(oracle)
        yield
    finally:
        _TRUSTED.set(outer)


def consult(node: Expr, bits: int) -> Answer:
    return oracle(node, bits) if (oracle := _TRUSTED.get()) else "no oracle is trusted"
