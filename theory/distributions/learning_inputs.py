"""The symbols of the learning theory, and the two changes from which most of its repairs follow."""

from collections.abc import Callable, Iterable
from typing import Any

import sympy

from ..constant import FORMS, Constant, Form

M: Any = sympy.Symbol("M")
"""The labels lie in $[-M, M]$."""
m: Any = sympy.Symbol("m")
"""The number of distributions in the sample."""
n: Any = sympy.Symbol("n")
"""The number of points drawn from each."""
epsilon: Any = sympy.Symbol("epsilon")
"""A covering radius, or a deviation."""
h_sup: Any = sympy.Symbol("h_sup")
"""The largest $|h|$ of the member $h$ with which Theorem 4 compares."""
h_risk: Any = sympy.Symbol("h_risk")
"""Its excess risk."""

ORDER: dict[Form, int] = {"printed": 1, "repaired": 1, "dense": 2}
"""The power of N in the number of parameters."""


def log_in(form: Form, value: Any) -> Any:
    """The logarithm as printed, and its positive part in the repairs."""
    return sympy.log(value) if form == "printed" else sympy.Max(sympy.log(value), 0, evaluate=False)


def define_by_form(
    name: str, latex: str, ref: str, meaning: str, formula: Callable[[Form], Any], parts: Iterable[Constant]
) -> Constant:
    """A constant whose three forms one function gives."""
    printed, repaired, dense = map(formula, FORMS)
    return Constant.define(
        name, latex, ref, meaning, printed, repaired=repaired, dense=dense, built_from=parts
    )
