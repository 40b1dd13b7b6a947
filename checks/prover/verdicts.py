"""The verdict that a checked certificate supports, with its evidence in words."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from ...numerics.enclosure.values import enclose
from ...theory import notation
from ...theory.errors import InputError
from ...theory.terms.logic import conjuncts
from ...theory.terms.tree import COMPARISONS, Expr
from ..certificates.format_2 import to_data
from ..kernel.checker import Certificate, check
from ..kernel.growth import has_order, whatever_the_constant
from ..kernel.points import is_true, undefined_part
from ..kernel.problem import Point, Problem
from ..verdict import Status, Verdict
from .growth.wording import on_the_path, with_the_constants
from .outline import outline, short
from .statements import as_text, conditions, show


def grant(certificate: Certificate) -> Verdict:
    """Check a certificate and give its verdict, or raise ArithmeticError."""
    trace = check(certificate)
    problem, status, point = certificate.problem, Status(certificate.status), certificate.point
    exact = None if point is None else {name: _exact(value) for name, value in point.items()}
    said = status, show(problem, problem.claim), conditions(problem)
    terms = to_data(certificate)
    data = {key: terms[key] for key in ("format", "version", "status")} | as_text(problem, point) | terms
    if certificate.steps and certificate.steps[0].rule == "path":
        evidence, path = on_the_path(problem, certificate.steps[0])
        return Verdict(*said, (*evidence, *outline(trace)), witness=path, certificate=data)
    if certificate.steps and certificate.steps[0].rule == "constants":
        evidence, constant = with_the_constants(problem, certificate.steps[0])
        return Verdict(*said, (evidence, *outline(trace)), example=exact, certificate=data, constant=constant)
    problem = whatever_the_constant(problem) if has_order(problem) else problem
    if status in (Status.PROVED, Status.VACUOUS) or point is None:
        lines = ["the hypotheses contradict each other"] if status is Status.VACUOUS else []
        lines += outline(trace)
        lines += ["no point that meets the hypotheses was found"] * (
            status is Status.PROVED and point is None
        )
        return Verdict(*said, tuple(lines), example=exact, certificate=data)
    evidence, values = _at_witness(problem, status, point)
    return Verdict(*said, (evidence,), witness=exact, values=values, certificate=data)


def _exact(value: Expr) -> Any:
    """An int or a Fraction, or else a SymPy number."""
    number: Any = value.number if value.op == "num" else notation.to_sympy(value)
    if getattr(number, "is_Rational", False):
        number = Fraction(int(number.p), int(number.q))
    return int(number) if isinstance(number, Fraction) and number.denominator == 1 else number


def _at_witness(problem: Problem, status: Status, point: Point) -> tuple[str, dict[str, str]]:
    shown = {name: notation.var(name) for name in problem.needs(Expr("and", *problem.given, problem.claim))}
    if status is Status.UNDEFINED:
        parts = (
            undefined_part(problem.at(formula, point)) for formula in (*problem.hypotheses, problem.claim)
        )
        evidence = f"{short(next(filter(None, parts)))} has no real value"
    else:
        false = next(link for link in conjuncts(problem.claim) if not is_true(problem.at(link, point)))
        shown = (
            dict(zip(("left", "right"), false.args, strict=True)) if false.op in COMPARISONS else {}
        ) | shown
        evidence = f"{short(false)} is false at the witness, in exact or ball arithmetic"
    values = {}
    for label, term in shown.items():
        try:
            values[label] = enclose(problem.at(term, point)).decimal(15)
        except (InputError, ArithmeticError):  # it has no value, or none that can be written out
            continue
    return evidence, values
