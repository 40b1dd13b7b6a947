"""The least C in "there is a constant C such that", or a proof that there is none."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ....numerics.deadline import checkpoint, deadline
from ....numerics.enclosure import Enclosure, Extremum, ToleranceError, Unbounded, Undefined, enclose, maximum
from ....numerics.enclosure.algebra.rationals import simplest_between
from ....numerics.enclosure.number import binary_size
from ....theory.errors import InputError
from ....theory.notation import (
    Domain,
    Expr,
    Source,
    call,
    check_assumptions,
    num,
    read_domains,
    read_expression,
    read_formula,
    read_number,
)
from ....theory.printable import make_printable
from ...kernel.problem import Problem
from ...verdict import Status, Verdict
from ..decide import prove
from ..statements import read_problem
from .escape import escape
from .rationals import beyond, middle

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
    verdict: Verdict | None = None
    """The proof of the inequality with C = ``hi``, if there is such a constant."""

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
    side. A strict one may hold only above the infimum of C. If ``tol`` is not met, ``ToleranceError`` carries
    the best enclosure.

    >>> best_constant("1 - cos(x)", "x^2", over={"x": "reals"}).hi
    Fraction(1, 2)
    >>> best_constant("log(n) <= C*log(log(n))", over={"n": "integers [3, oo)"}).unbounded
    True
    """
    if (width := read_number(tol, approximate=True)) <= 0:
        raise InputError(f"tol must be positive, not {tol}")
    with deadline(timeout):
        names = list(domains := read_domains(over, exact=True))
        for source in (left, right):
            check_assumptions(source, {"C": Domain(num(0), lo_open=True)} | domains)
        if right is None:
            claim = _without_constant(left, names)
        else:
            claim = call("le", read_expression(left, names), read_expression(right, names))
        return _Ratio(read_problem(claim, over, given), seed).least_constant(width)


def _without_constant(inequality: Source, names: list[str]) -> Expr:
    """The inequality with its larger side on the right, and 1 for C."""
    formula = read_formula(inequality, [*names, "C"])
    if formula.op not in ("le", "lt", "ge", "gt"):
        raise InputError("give one inequality, such as 'log(1 + x) <= C*sqrt(x)', or its two sides")
    left, right = formula.args if formula.op[0] == "l" else formula.args[::-1]
    if "C" in formula.variables:
        if "C" in names:
            raise InputError("C is the constant that is sought: do not declare it, or rename the variable")
        if "C" in left.variables or not _is_multiple_of_c(right):
            raise InputError("C must stand once, as a factor of the larger side")
    return call("lt" if formula.op in ("lt", "gt") else "le", left, right.substitute({"C": 1}))


def _is_multiple_of_c(tree: Expr) -> bool:
    holding = [arg for arg in tree.args if "C" in arg.variables]
    factors = {"mul": tree.args, "div": tree.args[:1]}.get(tree.op, ())
    return tree.name == "C" or (len(holding) == 1 and holding[0] in factors and _is_multiple_of_c(holding[0]))


@dataclass(frozen=True)
class _Ratio:
    """The search for the constant. Each end of its answer is a verdict of the checker."""

    problem: Problem
    seed: int

    def ask(self, claim: Expr, witness: Mapping[str, Any] | None = None) -> Verdict:
        verdict = prove(claim, self.problem.over, self.problem.given, witness=witness, seed=self.seed)
        checkpoint()
        if verdict.status is Status.UNDEFINED:
            raise Undefined(f"an expression has no real value at {_where(verdict)}", verdict.witness)
        return verdict

    def least_constant(self, tol: Fraction) -> BestConstant:
        left, right = self.problem.claim.args
        positive = self.ask(call("gt", right, 0))
        if positive.example is not None:
            return self._from_estimate(positive.example, tol)
        sign = self.ask(call("ge", right, 0))
        if sign.status is Status.REFUTED:
            raise InputError(f"the right side is negative at {_where(sign)}, so no constant is the least")
        if sign.status is Status.VACUOUS:
            raise InputError("no point meets the hypotheses")
        if sign.status is Status.UNDECIDED:
            raise ToleranceError("the right side could not be shown to be nonnegative")
        zero = self.ask(call("or", call("gt", right, 0), call(self.problem.claim.op, left, 0)))
        if zero.status is Status.REFUTED:
            size = "not negative" if self.problem.claim.op == "lt" else "positive"
            return self._unbounded(zero.witness or {}, f"the right side is 0 there, and the left is {size}")
        start = self.ask(call("le", right, 0))
        if start.status is Status.PROVED:
            raise InputError("the right side is 0 everywhere, so no constant is the least")
        if start.witness is None:
            raise ToleranceError("no point was found at which the right side is positive")
        return self._bisect(start.witness, tol, None)

    def _from_estimate(self, at: Mapping[str, Any], tol: Fraction) -> BestConstant:
        """Begin with the maximum of the ratio by subdivision, which spares most of the bisection."""
        left, right = self.problem.claim.args
        try:
            estimate = None if self.problem.given else maximum(left / right, self.problem.over, tol=tol / 16)
        except (ToleranceError, InputError) as error:
            if isinstance(error, Unbounded) and (found := escape(self.problem, at, self.seed)):
                return self._unbounded(*found)
            estimate = None
        return self._bisect(at, tol, estimate)

    def _bisect(self, at: Mapping[str, Any], tol: Fraction, estimate: Extremum | None) -> BestConstant:
        """Each witness raises the lower end, and each proof lowers the upper."""
        left, right = self.problem.claim.args
        lo = floor = enclose(left / right, at).lo
        hi: Fraction | None = None
        proof: Verdict | None = None
        guesses, peak = ([], None) if estimate is None else _guesses(estimate, tol)
        tried: set[Fraction] = set()
        doubts, sought = 0, False
        while (hi is None or hi - floor > tol) and len(tried) < ATTEMPTS and doubts < DOUBTS:
            if estimate is not None and not guesses:
                break
            if hi is estimate is None and not sought and (floor > LARGE or doubts or len(tried) > 2):
                sought = True
                if found := escape(self.problem, at, self.seed):
                    return self._unbounded(*found)
            if not guesses and hi is None and binary_size(floor) > 2000:
                break
            constant = guesses.pop(0) if guesses else _next(floor, hi, tol, tried)
            tried.add(constant)
            verdict = self.ask(call(self.problem.claim.op, left, constant * right), peak)
            if verdict.status is Status.PROVED:
                hi, proof = constant, verdict
            elif verdict.witness is not None:
                reached = constant
                with suppress(ArithmeticError, InputError):  # too large for a fraction, say
                    reached = max(reached, enclose(left / right, verdict.witness).lo)
                if reached > lo:
                    lo, at, floor = reached, verdict.witness, max(floor, reached)
            else:
                floor, doubts = max(floor, constant), doubts + 1
        if hi is not None and hi - lo <= tol:
            return BestConstant(lo, hi, at, (f"the inequality is proved with C = {hi}",), proof)
        if estimate is not None:
            raise ToleranceError(f"the ratio's supremum is in {estimate}, but no proof was found", estimate)
        if hi is None:
            raise ToleranceError(
                f"the constant is at least {Enclosure.of(lo).decimals(6)[0]}, and may not exist"
            )
        raise ToleranceError(f"the constant is only known to lie in {Enclosure(lo, hi)}", Enclosure(lo, hi))

    def _unbounded(self, at: Mapping[str, Any], why: str) -> BestConstant:
        left = self.problem.claim.args[0]
        self.ask(call("eq", left, left))  # raises where it has no value, which is the graver fault
        return BestConstant(math.inf, math.inf, at, (why,))


def _guesses(estimate: Extremum, tol: Fraction) -> tuple[list[Fraction], Mapping[str, Any] | None]:
    """Constants just below, at and just above the supremum, and a point that should refute the first."""
    plainest = simplest_between(estimate.lo, estimate.hi)
    plain = estimate.exact or plainest.denominator**2 * estimate.width < Fraction(1, 10**4)
    below = simplest_between(estimate.lo - tol / 4, estimate.lo - tol / 8)
    above = [simplest_between(estimate.hi + step, estimate.hi + 2 * step) for step in (tol / 4096, tol / 4)]
    finite = not any(isinstance(x, float) for x in estimate.at.values())
    return [below, *([plainest] if plain else []), *above], estimate.at if finite else None


def _next(lo: Fraction, hi: Fraction | None, tol: Fraction, tried: set[Fraction]) -> Fraction:
    """Best constants are mostly plain fractions, so try those, and just beside them, before halving."""
    if hi is None:
        return Fraction(math.ceil(lo)) if not tried else beyond(lo)
    plainest = simplest_between(lo, hi)
    if plainest.denominator**2 * (hi - lo) < 1 and hi - lo < 2:
        guess = plainest if plainest < hi else simplest_between(hi - tol, hi - tol / 2)
        if guess == lo and guess in tried:  # a strict inequality fails at its infimum
            guess = simplest_between(lo + tol / 4, lo + tol / 2)
        if lo <= guess not in tried:
            return guess
    return middle(lo, hi)


def _where(verdict: Verdict) -> str:
    return ", ".join(f"{name} = {value}" for name, value in (verdict.witness or {}).items())
