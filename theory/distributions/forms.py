"""The three forms of the learning theory, and the two changes from which most of its repairs follow."""

from collections.abc import Callable, Iterable
from typing import Any

from ..constant import Constant

ORDER = {"printed": 1, "repaired": 1, "dense": 2}
"""The power of N in the number of parameters of each form."""


def log_in(form: str, value: str) -> str:
    """The logarithm as printed, and its positive part in the repairs."""
    return f"log({value})" if form == "printed" else f"max(log({value}), 0)"


def define_by_form(
    name: str, latex: str, ref: str, meaning: str, formula: Callable[[str], Any], parts: Iterable[Constant]
) -> Constant:
    """A constant whose three forms one function gives."""
    forms = {form: formula(form) for form in ORDER}
    return Constant.define(name, latex, ref, meaning, **forms, built_from=parts)
