"""What is required of a term where the author wrote it, and not where a proof brings it in."""

from ...theory.terms.binders import BINDERS, EXTREMA, as_set, contains, has_a_point
from ...theory.terms.definedness import requirement
from ...theory.terms.kinds import Kind
from ...theory.terms.sorts import NUMBER
from ...theory.terms.tree import Expr, call
from .problem import Problem


def requirement_as_written(problem: Problem, node: Expr) -> Expr | None:
    """A series, an integral or an extremum of an unknown is taken to exist.

    But an extremum over an empty interval has no value, nor has a function outside the interval on which it
    is declared.
    """
    needed = requirement(node)
    if node.op in BINDERS and needed == call("finite", node) and is_of_unknowns(problem, node):
        return has_a_point(node.args[0]) if node.op in EXTREMA else None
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
    names = (each for each in node.nodes(under_binders=True) if each.op == "var" and each.sort.parts)
    return any(isinstance(problem.over.get(each.name), Kind) for each in names)
