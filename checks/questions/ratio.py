"""The least C in "there is a constant C such that", or a proof that there is none."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ...numerics.deadline import checkpoint, deadline
from ...numerics.enclosure import Enclosure, ToleranceError, Unbounded, Undefined, enclose, maximum
from ...theory.errors import InputError
from ...theory.notation import (
    Domain,
    Expr,
    Source,
    call,
    check_assumptions,
    num,
    read_expression,
    read_formula,
    read_number,
    read_over,
)
from ...theory.printable import make_printable
from ..kernel.problem import Problem
from ..prover.decide import prove
from ..prover.statements import read_problem
from ..verdict import Status, Verdict
from .escape import escape
from .rationals import beyond, middle, simplest_between

ATTEMPTS = 120
DOUBTS = 4  # undecided values of the constant, after which the search ends
LARGE = 10**4  # past this, look for a path on which the ratio has no bound


@dataclass(frozen=True)
class BestConstant:
    """The supremum of left / right lies in [lo, hi]. Both are infinite if no constant will do."""

    lo: Fraction | float
    hi: Fraction | float
    at: Mapping[str, Any]
    """A point at which the ratio reaches ``lo``, or, if it is unbounded, a path along which it grows."""
    evidence: tuple[str, ...]

    def __post_init__(self) -> None:
        make_printable(self, "lo", "hi", "at")

    @property
    def unbounded(self) -> bool:
        """Whether it is proved that there is no such constant."""
        return self.lo == math.inf


def best_constant(
    left: Source,
    right: Source | None = None,
    over: Mapping[Any, Any] | None = None,
    given: Iterable[Source] | Source = (),
    *,
    tol: Any = "1e-6",
    seed: int = 0,
    timeout: float | None = None,
) -> BestConstant:
    """The least C for which ``left <= C * right``, to within ``tol``. ``right`` must not be negative.

    The first argument may be the whole inequality, with or without an undeclared factor ``C`` on its larger
    side. If ``tol`` is not met, ``ToleranceError`` carries the best enclosure.

    >>> best_constant("1 - cos(x)", "x^2", over={"x": "reals"}).hi
    Fraction(1, 2)
    >>> best_constant("log(n) <= C*log(log(n))", over={"n": "integers [3, oo)"}).unbounded
    True
    """
    if (width := read_number(tol)) <= 0:
        raise InputError(f"tol must be positive, not {tol}")
    with deadline(timeout):
        names = list(domains := read_over(over))
        for source in (left, right):
            check_assumptions(source, {"C": Domain(num(0), lo_open=True)} | domains)
        sides = _sides(left, names) if right is None else [read_expression(s, names) for s in (left, right)]
        return _Ratio(read_problem(call("le", *sides), over, given), seed).least_constant(width)


def _sides(inequality: Source, names: list[str]) -> list[Expr]:
    formula = read_formula(inequality, [*names, "C"])
    if formula.op not in ("le", "lt", "ge", "gt"):
        raise InputError("give one inequality, such as 'log(1 + x) <= C*sqrt(x)', or its two sides")
    left, right = formula.args if formula.op[0] == "l" else formula.args[::-1]
    if "C" in names or "C" not in formula.variables:
        return [left, right]
    if "C" in left.variables or not _is_multiple_of_c(right):
        raise InputError("C must stand once, as a factor of the larger side")
    return [left, right.substitute({"C": 1})]


def _is_multiple_of_c(tree: Expr) -> bool:
    holding = [arg for arg in tree.args if "C" in arg.variables]
    factors = {"mul": tree.args, "div": tree.args[:1]}.get(tree.op, ())
    return tree.name == "C" or (len(holding) == 1 and holding[0] in factors and _is_multiple_of_c(holding[0]))


@dataclass(frozen=True)
class _Ratio:
    problem: Problem
    seed: int

    def ask(self, claim: Expr, *given: Expr) -> Verdict:
        verdict = prove(claim, self.problem.over, (*self.problem.given, *given), seed=self.seed)
        checkpoint()
        if verdict.status is Status.UNDEFINED:
            raise Undefined(f"an expression has no real value at {_where(verdict)}", verdict.witness)
        return verdict

    def least_constant(self, tol: Fraction) -> BestConstant:
        left, right = self.problem.claim.args
        sign = self.ask(call("ge", right, 0))
        if sign.status is Status.REFUTED:
            raise InputError(f"the right side is negative at {_where(sign)}, so no constant is the least")
        if sign.status is Status.VACUOUS:
            raise InputError("no point meets the hypotheses")
        if sign.status is Status.UNDECIDED:
            raise ToleranceError("the right side could not be shown to be nonnegative")
        zero = self.ask(call("or", call("gt", right, 0), call("le", left, 0)))
        if zero.status is Status.REFUTED:
            return _unbounded(zero.witness or {}, "the right side is 0 there, and the left is positive")
        if zero.status is Status.PROVED and not self.problem.given and self.ask(call("gt", right, 0)).holds:
            with suppress(ToleranceError, Unbounded):
                found = maximum(left / right, self.problem.over, tol=tol)
                return BestConstant(
                    found.lo, found.hi, found.at, ("the maximum of the ratio, by subdivision",)
                )
        start = self.ask(call("le", right, 0))
        if start.status is Status.PROVED:
            raise InputError("the right side is 0 everywhere, so no constant is the least")
        if start.witness is None:
            raise ToleranceError("no point was found at which the right side is positive")
        return self._bisect(start.witness, tol)

    def _bisect(self, at: Mapping[str, Any], tol: Fraction) -> BestConstant:
        """Each witness raises the lower end, and each proof lowers the upper."""
        left, right = self.problem.claim.args
        lo = floor = enclose(left / right, at).lo
        hi: Fraction | None = None
        tried: set[Fraction] = set()
        doubts, sought = 0, False
        while (hi is None or hi - floor > tol) and len(tried) < ATTEMPTS and doubts < DOUBTS:
            if hi is None and not sought and (floor > LARGE or doubts or len(tried) > 2):
                sought = True
                if found := escape(self.problem, at, self.seed):
                    return _unbounded(*found)
            if hi is None and floor.numerator.bit_length() - floor.denominator.bit_length() > 2000:
                break
            constant = _next(floor, hi, tol, tried)
            tried.add(constant)
            verdict = self.ask(call("le", left, constant * right))
            if verdict.status is Status.PROVED:
                hi = constant
            elif verdict.witness is not None:
                lo, at = constant, verdict.witness
                with suppress(ArithmeticError, InputError):  # too large for a fraction, say
                    lo = max(lo, enclose(left / right, at).lo)
                floor = max(floor, lo)
            else:
                floor, doubts = constant, doubts + 1
        if hi is None:
            raise ToleranceError(
                f"the constant is at least {Enclosure.of(lo).decimals(6)[0]}, and may not exist"
            )
        if hi - lo > tol:
            raise ToleranceError(
                f"the constant is only known to lie in {Enclosure(lo, hi)}", Enclosure(lo, hi)
            )
        return BestConstant(lo, hi, at, (f"the inequality is proved with C = {hi}",))


def _next(lo: Fraction, hi: Fraction | None, tol: Fraction, tried: set[Fraction]) -> Fraction:
    """Best constants are mostly plain fractions, so try those, and just below them, before halving."""
    if hi is None:
        return Fraction(math.ceil(lo)) if not tried else beyond(lo)
    plainest = simplest_between(lo, hi)
    if plainest.denominator**2 * (hi - lo) < 1 and hi - lo < 2:
        guess = plainest if plainest < hi else simplest_between(hi - tol, hi - tol / 2)
        if lo <= guess not in tried:
            return guess
    return middle(lo, hi)


def _unbounded(at: Mapping[str, Any], why: str) -> BestConstant:
    return BestConstant(math.inf, math.inf, at, (why,))


def _where(verdict: Verdict) -> str:
    return ", ".join(f"{name} = {value}" for name, value in (verdict.witness or {}).items())
