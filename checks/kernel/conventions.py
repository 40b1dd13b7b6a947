"""What is required of a term where the author wrote it, and not where a proof brings it in."""

from ...theory.terms.binders import BINDERS, as_set, contains
from ...theory.terms.definedness import requirement
from ...theory.terms.kinds import Kind
from ...theory.terms.sorts import NUMBER
from ...theory.terms.tree import Expr, call
from .problem import Problem


def requirement_as_written(problem: Problem, node: Expr) -> Expr | None:
    """A series, an integral or an extremum of an unknown is taken to exist.

    A function has no value outside the interval on which it is declared.
    """
    needed = requirement(node)
    if node.op in BINDERS and needed == call("finite", node) and is_of_unknowns(problem, node):
        return None
    if node.op != "apply" or node.args[0].sort.name != "function" or node.args[1].sort != NUMBER:
        return needed
    head = node
    while head.op in ("apply", "gradient"):
        head = head.args[0]
    if head.op == "var" and isinstance(kind := problem.over.get(head.name), Kind) and kind.on:
        return call("and", contains(as_set(kind.on), node.args[1]), *filter(None, [needed]))
    return needed


def is_of_unknowns(problem: Problem, node: Expr) -> bool:
    """Whether a term mentions an unknown function, sequence, set, measure or random variable."""
    kinds = (problem.over.get(name) for name in node.variables)
    return any(isinstance(kind, Kind) and kind.sort.parts for kind in kinds)
