"""Facts as polynomial constraints on their atoms, for z3. Every real point gives a model of them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ...numerics.deadline import seconds_left
from ...numerics.interrupts import uninterrupted
from ...theory.terms.logic import COMPARISON, NEGATIVE, NOUGHT, POSITIVE, SIGNS, gap, lift_piecewise
from ...theory.terms.rationals import Rational, bits
from ...theory.terms.tree import COMPARISONS, Expr
from .budget import tally
from .normal_form.context import Context
from .normal_form.polynomials import Atom, Monomial, Poly, factored

# "linear" takes each product as a variable of its own. "real" forgets that variables are integers.
THEORIES = ("linear", "real", "integer")
MAX_EFFORT = 6_000_000
_RELATIONS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "=", "ne": "distinct"}
_HIGHEST_POWER, _DEEPEST_ROOT = 32, 8
_PATIENCE = 2  # seconds; z3 does not count all of its work on algebraic numbers


@dataclass(frozen=True)
class Answer:
    impossible: bool
    model: Any
    """What the caller read from z3's model, if there is one."""
    effort: int


class Abstraction:
    """Constraints in SMT-LIB. The formulas must be defined throughout the context, guarded parts included."""

    def __init__(self, context: Context, formulas: Iterable[Expr], theory: str) -> None:
        self.context, self.theory = context, theory
        self.symbols: dict[Monomial, str] = {}
        self.lines: dict[str, None] = {}  # in order, and each once
        for formula in formulas:
            self._assert(self._formula(formula))

    def _assert(self, text: str) -> None:
        self.lines[f"(assert {text})"] = None

    def _formula(self, formula: Expr) -> str:
        tally(0.02)
        formula = lift_piecewise(formula)
        if formula.op in COMPARISONS:
            return self._compare(self.context.form(gap(formula)), formula.op)
        if formula.op not in ("and", "or"):
            raise ArithmeticError(f"{formula.op} is not for z3")
        return _all(formula.op, map(self._formula, formula.args))

    def _compare(self, poly: Poly, op: str) -> str:
        if self.theory == "linear":
            return f"({_RELATIONS[op]} {self._sum(poly)} 0.0)"
        coefficient, factors = factored(poly)
        flip, parts = coefficient < 0, ["1.0" if coefficient else "0.0"]
        for factor, exponent in factors:  # only its sign matters
            signs, odd = self.context.signs(factor), exponent % 2 != 0
            if signs in (NEGATIVE, POSITIVE):
                flip ^= signs == NEGATIVE and odd
                self._assert(f"({'<' if signs == NEGATIVE else '>'} {self._sum(factor)} 0.0)")
            else:
                parts += [self._sum(factor)] * (1 if odd else 2)
        if flip and op not in ("eq", "ne"):
            op = COMPARISON[SIGNS[op] ^ (NEGATIVE | POSITIVE)]
        return f"({_RELATIONS[op]} (* 1.0 {' '.join(parts)}) 0.0)"

    def _sum(self, poly: Poly) -> str:
        return f"(+ 0.0 {' '.join(f'(* {_number(c)} {self._product(m)})' for m, c in poly.ordered)} 0.0)"

    def _product(self, monomial: Monomial) -> str:
        if self.theory == "linear":
            return self._symbol(monomial) if monomial else "1.0"
        parts = ["1.0"]
        for atom, exponent in monomial:
            if 0 < exponent.numerator <= _HIGHEST_POWER and _has_root(atom, exponent):
                root = 1 if exponent.denominator == 1 else Fraction(1, exponent.denominator)
                parts += [self._symbol(((atom, root),))] * exponent.numerator
            else:
                parts.append(self._symbol(((atom, exponent),)))
        return " ".join(parts)

    def _symbol(self, monomial: Monomial) -> str:
        if monomial in self.symbols:
            return self.symbols[monomial]
        name, poly = f"v{len(self.symbols)}", Poly([(monomial, 1)])
        whole = self.theory != "real" and self.context.is_whole(poly)
        self.lines[f"(declare-const {name} {'Int' if whole else 'Real'})"] = None
        self.symbols[monomial] = name = f"(to_real {name})" if whole else name
        lo, hi, lo_open, hi_open = self.context.range(poly)
        if not isinstance(lo, float):
            self._assert(f"({'>' if lo_open else '>='} {name} {_number(_shortened(lo))})")
        if not isinstance(hi, float):
            self._assert(f"({'<' if hi_open else '<='} {name} {_number(-_shortened(-hi))})")
        if not self.context.signs(poly) & NOUGHT:
            self._assert(f"(distinct {name} 0.0)")
        (atom, exponent), *others = monomial
        if not others and exponent == 1:
            self._define(atom, poly)
        elif self.theory != "linear" and exponent.numerator == 1 and _has_root(atom, exponent):
            self._assert(f"(= (* {' '.join([name] * exponent.denominator)}) {self._symbol(((atom, 1),))})")
        return name

    def _define(self, atom: Atom, value: Poly) -> None:
        match atom.op:
            case "base":
                self._assert(f"(= {self._symbol(((atom, 1),))} {self._sum(atom.args[0])})")
            case "abs" | "max":
                options = atom.args if atom.op == "max" else (atom.args[0], -atom.args[0])
                self._assert(_all("and", (self._compare(value - option, "ge") for option in options)))
                self._assert(_all("or", (self._compare(value - option, "eq") for option in options)))
            case "floor":
                self._assert(self._compare(value - atom.args[0], "le"))
                self._assert(self._compare(value + 1 - atom.args[0], "gt"))
            case "sin" | "cos" if self.theory != "linear":
                sin, cos = (self._symbol(((Atom.of(op, *atom.args), 1),)) for op in ("sin", "cos"))
                self._assert(f"(= (+ (* {sin} {sin}) (* {cos} {cos})) 1.0)")

    def solve(self, effort: int, read: Callable[[Any], Any] = lambda _: None) -> Answer:
        """Ask z3, in a context of its own, within a limit on its own count of work.

        All of z3 runs where no signal is handled, since its destructors would swallow a Ctrl-C.
        """
        running: list[Any] = []
        answer = uninterrupted(
            lambda: self._ask(effort, read, running), stop=lambda: [own.interrupt() for own in running[:]]
        )
        tally(2 + len(self.lines) / 10 + answer.effort / 4000)
        return answer

    def _ask(self, effort: int, read: Callable[[Any], Any], running: list[Any]) -> Answer:
        """``running`` holds the context for as long as there is a search to interrupt."""
        import z3

        own = z3.Context()
        solver: Any = (
            z3.Tactic("qfnra-nlsat", own).solver() if self.theory == "real" else z3.SimpleSolver(own)
        )
        seconds = max(0, min(_PATIENCE + effort / 1e6, seconds_left()))
        solver.set(rlimit=effort, timeout=int(1000 * seconds) + 1, ctrl_c=False)
        solver.from_string("\n".join(self.lines))
        running.append(own)
        result = solver.check()
        running.clear()
        statistics = solver.statistics()
        spent = statistics.get_key_value("rlimit count") if "rlimit count" in statistics.keys() else 0  # noqa: SIM118
        return Answer(result == z3.unsat, read(solver.model()) if result == z3.sat else None, spent)


def _has_root(atom: Atom, exponent: Rational) -> bool:
    """Whether a power is worth tying to its atom. For the likes of sqrt(pi), the range says enough."""
    return exponent.denominator <= (_DEEPEST_ROOT if atom.expr.variables or atom.op == "base" else 1)


def _all(op: str, parts: Iterable[str]) -> str:
    return f"({op} {'true' if op == 'and' else 'false'} {' '.join(parts)})"


def _number(value: Rational) -> str:
    if bits(value) > 10_000:
        raise ArithmeticError("a coefficient is too long")
    top, bottom = abs(value.numerator), value.denominator
    text = f"{top}.0" if bottom == 1 else f"(/ {top}.0 {bottom}.0)"
    return text if value >= 0 else f"(- {text})"


def _shortened(lo: Rational) -> Rational:
    """A lower bound with few digits, since long ones slow z3."""
    if bits(lo) <= 64:
        return lo
    unit = Fraction(2) ** (lo.numerator.bit_length() - lo.denominator.bit_length() - 36)
    return math.floor(lo / unit) * unit
