"""The kernel's oracle. A verdict that it helped to reach trusts ``numerics/enclosure``, and says so."""

from functools import lru_cache

from ...numerics.enclosure.errors import ToleranceError, Unbounded
from ...theory.errors import InputError
from ...theory.terms.tree import Expr
from ..kernel.oracle import Answer

_CELLS = 500  # the budget of one enclosure


@lru_cache(maxsize=1 << 8)
def by_enclosure(node: Expr, bits: int) -> Answer:
    """What is found of a sum or an integral that has no variables."""
    from ...numerics.enclosure.sums.terms import evaluate_binders  # most proofs do without its imports

    try:
        value = evaluate_binders(node, {}, bits, _CELLS)
    except Unbounded:
        return None
    except (InputError, ToleranceError) as error:
        return str(error)
    return value.lo, value.hi
