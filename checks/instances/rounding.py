"""Whether rounding took part in the exact run of a body, which then decides nothing.

A computed float can look short: ``math.exp(-800)`` is 0.0, and ``1 + 1e-20*x`` is 1.0. So a float is taken
for a short decimal only if it is the very object that the body's code names. And ``Fraction``, ``int`` or an
``if`` can make a float exact without lemmata seeing it, so the code is searched for the usual sources too.
"""

from __future__ import annotations

import dis
import math
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import pairwise
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from ...theory.floats import is_float, is_short

ADVICE = "write Fraction(1, 3) or text for a constant, and use sqrt, exp, log, norm or enclose from lemmata"

_FLOAT_LIBRARIES = {"math", "cmath", "numpy", "scipy", "mpmath"}
_NOT_SEARCHED = {*sys.stdlib_module_names, *_FLOAT_LIBRARIES, "lemmata", "sympy", "hypothesis"}
_EXACT = "ceil comb factorial floor gcd isfinite isinf isnan isqrt lcm perm prod sumprod trunc"
_ROUNDING = {*vars(math), "norm", "arcsin", "arccos", "arctan"} - {*_EXACT.split()}
_CONSTANTS = {math.pi: "math.pi", math.e: "math.e", math.tau: "math.tau"}
_POWER = object()
_UNKNOWN = object()


@dataclass(frozen=True)
class BodyFloats:
    """What the code of a body, and of the user's functions that it names, says about floats."""

    literals: tuple[Any, ...]
    """The floats and the texts that it names."""
    rounds: str | None
    """How it rounds, if it plainly does."""

    @staticmethod
    def of(body: Callable[..., Any]) -> BodyFloats:
        literals, rounds = [], None
        pending: list[Any] = [body]
        seen: dict[int, Any] = {}
        while pending:
            if id(value := pending.pop()) in seen:
                continue
            seen[id(value)] = value
            if is_float(value) or isinstance(value, str):
                literals.append(value)
            elif isinstance(value, FunctionType) and (value is body or _library(value) not in _NOT_SEARCHED):
                named = list(_named(value.__code__, _names(value)))
                rounds = rounds or _rounding(named)
                pending += [*named, *(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
            else:
                pending += _parts(value)
        return BodyFloats(tuple(literals), rounds)

    def fault(self, value: Any) -> str | None:
        """Why a number that became exact in a run may not be the one that was meant."""
        if not is_float(value):
            return f"{value} was cut to a decimal"
        if not is_short(value):
            return f"the rounded float {value} was used as an exact number"
        if any(each is value or (isinstance(each, str) and each == str(value)) for each in self.literals):
            return None
        return f"the computed float {value} was used as an exact number"


def _library(value: Any) -> str:
    return str(getattr(value, "__module__", None) or type(value).__module__).partition(".")[0]


def _names(function: FunctionType) -> dict[str, Any]:
    names = {"isinstance": isinstance, **function.__globals__}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # it is not assigned yet
            names[name] = cell.cell_contents
    return names


def _parts(value: Any) -> list[Any]:
    if isinstance(value, list | tuple | set | frozenset):
        return list(value)
    if isinstance(value, dict):
        return list(value.values())
    if isinstance(value, partial):
        return [value.func, *value.args, *value.keywords.values()]
    if isinstance(value, MethodType):
        return [value.__func__]
    return [getattr(value, "__dict__", {}).get("__wrapped__")] if callable(value) else []


def _named(code: CodeType, names: Mapping[str, Any]) -> Iterator[Any]:
    """The constants, globals and members of modules that the code loads, in order."""
    last: Any = _UNKNOWN
    for step in dis.get_instructions(code):
        if step.opname == "LOAD_CONST":
            last = step.argval
        elif step.opname in ("LOAD_GLOBAL", "LOAD_DEREF"):
            last = names.get(step.argval, _UNKNOWN)
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(last, ModuleType):
            last = vars(last).get(step.argval, _UNKNOWN)
        elif step.opname in ("PUSH_NULL", "EXTENDED_ARG"):
            continue
        else:
            last = _POWER if step.argrepr in ("**", "**=") else _UNKNOWN
        yield from _named(last, names) if isinstance(last, CodeType) else [last]


def _rounding(named: list[Any]) -> str | None:
    """A source of floats in one function. If it tests types, it is taken to keep them to the float run."""
    if any(value is isinstance for value in named):
        return None
    for before, value in pairwise([_UNKNOWN, *(each for each in named if not isinstance(each, ModuleType))]):
        if name := _inexact_name(value):
            return f"the body uses {name}"
        if value is _POWER and isinstance(before, float):
            return f"the body has the float power ** {before}"
        if before is Fraction and isinstance(value, float) and not _is_binary(value):
            return f"the body has Fraction({value}), which is the float's binary value"
    return None


def _inexact_name(value: Any) -> str | None:
    """The name of a float library's function that rounds, or of its constant."""
    if isinstance(value, float):
        return _CONSTANTS.get(value)
    if callable(value) and _library(value) in _FLOAT_LIBRARIES:
        name = getattr(value, "__name__", "")
        return f"{_library(value)}.{name}" if name in _ROUNDING else None
    return None


def _is_binary(value: float) -> bool:
    """Whether a short decimal is its own binary value, as 0.5 is."""
    return math.isfinite(value) and is_short(value) and Fraction(value) == Fraction(str(value))
