"""The constant or the path of a certificate, in words."""

from fractions import Fraction

from ....theory.terms.domains import Domain
from ...kernel.goals import Step
from ...kernel.growth import ORDERS, large_variables, links
from ...kernel.problem import Problem
from ..statements import show


def with_the_constants(problem: Problem, step: Step) -> tuple[str, int | Fraction | str | None]:
    """A line of evidence, and the constant if there is only one."""
    orders = [link for link in links(problem.claim) if link.op in ORDERS]
    constants, threshold = step.terms[: len(orders)], step.terms[len(orders) :]
    large = dict.fromkeys(name for link in orders for name in large_variables(problem, link))
    line = "with " + ", and then ".join(f"C = {show(problem, each)}" for each in constants)
    if threshold and large:
        line += f", where {', '.join(large)} >= {show(problem, threshold[0])}"
    if len(orders) > 1 or (first := step.terms[0]).op != "num":
        return line, None if len(orders) > 1 else show(problem, step.terms[0])
    return line, int(first.number) if first.number.denominator == 1 else first.number


def on_the_path(problem: Problem, step: Step) -> tuple[list[str], dict[str, str]]:
    """The evidence, and each variable as text in the parameter of the path."""
    link, t, start, growth, *values = step.terms
    left, right = (show(problem, side) for side in link.args)
    domain = Domain(start, integer=bool(problem.integers))
    path = {
        name: f"{value}{'' if isinstance(where, Domain) else ' at every index'}"
        for (name, where), value in zip(problem.over.items(), values, strict=True)
    }
    return [
        f"no constant will do: on this path, for every {t} in {domain},",
        f"  {left} is at least {growth} times {right}, and one of the two is positive",
    ], path
