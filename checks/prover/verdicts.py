"""The verdict that a checked certificate supports, with its evidence in words."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from ...numerics.enclosure.values import enclose
from ...theory import notation
from ...theory.errors import InputError
from ...theory.terms.logic import conjuncts
from ...theory.terms.tree import COMPARISONS, Expr
from ..kernel.checker import Certificate, Trace, check
from ..kernel.format import to_data
from ..kernel.goals import Goal, Step
from ..kernel.points import is_true, undefined_part
from ..kernel.problem import Point, Problem
from ..verdict import Status, Verdict
from .statements import as_text, conditions, show

_MOST_LINES, _WIDTH = 10, 70


def grant(certificate: Certificate) -> Verdict:
    """Check a certificate and give its verdict, or raise ArithmeticError."""
    trace = check(certificate)
    problem, status, point = certificate.problem, Status(certificate.status), certificate.point
    exact = None if point is None else {name: _exact(value) for name, value in point.items()}
    said = status, show(problem, problem.claim), conditions(problem)
    terms = to_data(certificate)
    data = {key: terms[key] for key in ("format", "version", "status")} | as_text(problem, point) | terms
    if status in (Status.PROVED, Status.VACUOUS) or point is None:
        lines = ["the hypotheses contradict each other"] if status is Status.VACUOUS else []
        lines += _outline(trace)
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
        evidence = f"{_short(next(filter(None, parts)))} has no real value"
    else:
        false = next(link for link in conjuncts(problem.claim) if not is_true(problem.at(link, point)))
        shown = (
            dict(zip(("left", "right"), false.args, strict=True)) if false.op in COMPARISONS else {}
        ) | shown
        evidence = f"{_short(false)} is false at the witness, in exact or ball arithmetic"
    values = {}
    for label, term in shown.items():
        try:
            values[label] = enclose(problem.at(term, point)).decimal(15)
        except (InputError, ArithmeticError):  # it has no value, or none that can be written out
            continue
    return evidence, values


def _short(tree: Expr) -> str:
    text = str(tree) if tree.size < 300 else "a long formula"
    return text if len(text) <= _WIDTH else text[:_WIDTH].rpartition(" ")[0] + " ..."


def _described(goal: Goal, step: Step) -> str | None:
    claim, terms = _short(goal.claim), [_short(term) for term in step.terms[:3]]
    match step.rule:
        case "cases" | "either":
            return f"cases on {terms[0]}"
        case "contrapose":
            return f"deny {claim}, and disprove {terms[0]}"
        case "let":
            return f"let {terms[0]} = {terms[1]}"
        case "rewrite" if step.terms[0].op == "var":
            return f"put {terms[0]} = {terms[1]}"
        case "lemma":
            return f"use: {step.text}"
        case "induction":
            return f"induction on {terms[0]}"
        case "monotone":
            sense = "g" if step.text.startswith("rises") else "l"
            ends = [_short(bound.args[1]) for bound in step.terms[1:] if bound.op[0] == sense]
            end = ends[0] if ends else "-oo" if sense == "g" else "oo"
            return f"{claim}: its margin {step.text} with {terms[0]}, so it is least at {terms[0]} = {end}"
        case "concave":
            return f"{claim}: its margin is concave in {terms[0]}, so it is least at an end"
        case "cover":
            count = step.text.count(".")
            return f"{claim}: by ball arithmetic" + (f" on {count} boxes" if count > 1 else "")
        case "compute":
            return f"{claim}: in exact or ball arithmetic"
        case "z3":
            return f"{claim}: by z3, in {step.text} arithmetic"
    return None


def _outline(trace: Trace) -> list[str]:
    """The main steps, indented as they nest, and how much rests on z3."""
    lines, above = [], []
    moves = [(d, goal, step) for d, goal, step in trace if isinstance(goal, Goal) and step.rule != "evident"]
    for depth, goal, step in moves:
        above = [each for each in above if each < depth]
        if len(lines) <= _MOST_LINES and (line := _described(goal, step)) is not None:
            lines.append("  " * min(len(above), 5) + line)
            above.append(depth)
    if len(lines) > _MOST_LINES:
        lines[-1] = f"... {len(moves)} steps in all"
    calls = sum(step.rule == "z3" for _, _, step in trace)
    relies = [f"relies on z3 in {calls} step{'s' * (calls > 1)}"] if calls else []
    return (lines or ["by exact algebra and the signs of the terms"]) + relies
