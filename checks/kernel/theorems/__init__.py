"""The theorems that a proof may apply to sums, integrals, extrema, functions, vectors and random variables.

A theorem is a function of some terms, and gives formulas: its premises, and last its conclusion. It promises
that wherever those terms are defined and the earlier formulas are true, the next one is defined; and that if
all the premises are true, so is the conclusion. A lambda counts as defined, so nothing is assumed of its
values.
"""

import inspect
from collections.abc import Callable

from ....theory.terms.tree import Expr
from . import (
    averages,
    classical,
    extrema,
    functions,
    integrals,
    linear_algebra,
    logic,
    matrices,
    probability,
    ranges,
    sigma_algebras,
    spectra,
)

THEOREMS: dict[str, Callable[..., list[Expr]]] = {
    name: theorem
    for module in (
        logic,
        averages,
        ranges,
        integrals,
        classical,
        extrema,
        functions,
        sigma_algebras,
        probability,
        linear_algebra,
        matrices,
        spectra,
    )
    for name, theorem in vars(module).items()
    if inspect.isfunction(theorem) and theorem.__module__ == module.__name__ and not name.startswith("_")
}
