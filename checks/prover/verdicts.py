"""The verdict that a checked certificate supports, with its evidence in words."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ...numerics.enclosure.values import enclose
from ...theory import notation
from ...theory.errors import InputError
from ...theory.terms.binders import BINDERS
from ...theory.terms.definedness import requirement, requirements
from ...theory.terms.logic import conjuncts
from ...theory.terms.tree import COMPARISONS, FALSE, Expr
from ..certificates.enclosures import by_enclosure
from ..certificates.format_2 import to_data
from ..kernel.checker import NOWHERE, PROVED, Certificate, Trace, check, walk
from ..kernel.conventions import requirement_as_written
from ..kernel.goals import Goal, Rejected
from ..kernel.growth import has_order, whatever_the_constant
from ..kernel.oracle import Answer, trusting
from ..kernel.points import is_true, undefined_part
from ..kernel.problem import Point, Problem
from ..verdict import Status, Verdict
from .growth.wording import on_the_path, with_the_constants
from .outline import outline, short
from .statements import as_text, conditions, exact_number, show

_MOST_NAMED = 6
NO_EXAMPLE = "no point that meets the hypotheses was found"


def grant(certificate: Certificate) -> Verdict:
    """Check a certificate and give its verdict, or raise ArithmeticError."""
    answers: list[Answer] = []

    def oracle(node: Expr, bits: int) -> Answer:
        answers.append(by_enclosure(node, bits))
        return answers[-1]

    with trusting(oracle):
        trace = check(certificate)
        if trace and _hides_vacuity(certificate, trace):
            raise Rejected("its proof shows that the hypotheses contradict each other")
        verdict = _worded(certificate, trace)
    if all(isinstance(answer, str) for answer in answers):
        return verdict
    return replace(
        verdict, evidence=(*verdict.evidence, "relies on the sums and integrals of numerics/enclosure")
    )


def _hides_vacuity(certificate: Certificate, trace: Trace) -> bool:
    """Whether a proof with no example would serve as well for a contradiction.

    The claim is then true, but ``vacuous`` says more.
    """
    if certificate.status == Status.VACUOUS or certificate.point is not None:
        return False
    last = max(index for index, (depth, _, _) in enumerate(trace) if not depth)
    try:
        list(walk([Goal(trace[last][1].context, FALSE)], [step for _, _, step in trace[last:]]))
    except ArithmeticError:
        return False
    return True


def _worded(certificate: Certificate, trace: Trace) -> Verdict:
    problem, status, point = certificate.problem, Status(certificate.status), certificate.point
    is_nowhere = NOWHERE in certificate.steps[:1]  # then the model is only an example of the hypotheses
    example = replace(certificate, status=PROVED) if is_nowhere else certificate
    model = None if point is None or certificate.support is None else _in_a_model(example)
    exact = model[0] if model else point and {name: exact_number(value) for name, value in point.items()}
    said = status, show(problem, problem.claim), conditions(problem)
    terms = to_data(certificate)
    data = (
        {key: terms[key] for key in ("format", "version", "status")}
        | as_text(problem, None if model else point)
        | terms
    )
    if certificate.steps and certificate.steps[0].rule == "path":
        evidence, path = on_the_path(problem, certificate.steps[0])
        return Verdict(*said, (*evidence, *outline(trace)), witness=path, certificate=data)
    if certificate.steps and certificate.steps[0].rule == "constants":
        evidence, constant = with_the_constants(problem, certificate.steps[0])
        return Verdict(*said, (evidence, *outline(trace)), example=exact, certificate=data, constant=constant)
    problem = whatever_the_constant(problem) if has_order(problem) else problem
    if status in (Status.PROVED, Status.VACUOUS) or point is None:
        lines = ["the hypotheses contradict each other"] if status is Status.VACUOUS else []
        lines += [*outline(trace), *_taken_to_exist(problem)]
        lines += [NO_EXAMPLE] * (status is Status.PROVED and point is None)
        return Verdict(*said, tuple(lines), example=exact, certificate=data)
    if is_nowhere:
        lines = "the claim has no value wherever the hypotheses hold:", *outline(trace)
        return Verdict(*said, lines, witness=exact, certificate=data)
    evidence, values = model[1:] if model else _at_witness(problem, status, point)
    elsewhere = ["wherever its terms have values, the claim holds:", *outline(trace)] if trace else []
    return Verdict(*said, (evidence, *elsewhere), witness=exact, values=values, certificate=data)


def _taken_to_exist(problem: Problem) -> list[str]:
    """A line that names the series, integrals and extrema of unknowns that the author wrote."""

    def assumed(node: Expr) -> Expr | None:
        needed = requirement(node)
        return needed if node.op in BINDERS and needed != requirement_as_written(problem, node) else None

    written = (
        *problem.given,
        problem.claim,
        *(problem.definitions[name] for name in problem.needs(problem.claim)),
    )
    nodes = (node for term in written for _, node, _ in requirements(problem.unfolded(term), rule=assumed))
    names = [*dict.fromkeys(map(short, nodes))]
    more = f", and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)
    return [f"taken to exist and be finite: {', '.join(names[:_MOST_NAMED])}{more}"] if names else []


def _in_a_model(certificate: Certificate) -> tuple[dict[str, Any], str, dict[str, str]]:
    """The values of the unknowns, what fails there, and the values of its sides."""
    from .witnesses.text.evidence import in_words  # the scalar claims do without its import

    return in_words(certificate)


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
