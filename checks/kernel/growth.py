"""Orders of growth. A certificate for one names a constant or a path, and is then one for a plain claim."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...theory.terms.domains import Domain
from ...theory.terms.functions import is_whole
from ...theory.terms.logic import INEQUALITIES
from ...theory.terms.rationals import rational_value
from ...theory.terms.sorts import NUMBER, sequence
from ...theory.terms.tree import TRUE, Expr, call, joined, var
from .goals import Step, require
from .problem import Problem

ORDERS = ("dominated", "eventually_dominated")


def links(claim: Expr) -> list[Expr]:
    return [link for part in claim.args for link in links(part)] if claim.op == "and" else [claim]


def has_order(problem: Problem) -> bool:
    return any(link.op in ORDERS for link in links(problem.claim))


def large_variables(problem: Problem, link: Expr) -> list[str]:
    """Those that O(.) takes to be large: no domain ends them, no number bounds them, and none is fixed."""
    ends = (each.args[:: 1 if each.op[0] == "l" else -1] for each in problem.given if each.op in INEQUALITIES)
    kept = {small.name for small, large in ends if small.op == "var" and not large.variables}
    for sides in (each.args for each in problem.given if each.op == "eq"):
        kept.update(
            [x.name for x, y in (sides, sides[::-1]) if x.op == "var" and x.name not in y.variables][:1]
        )
    return [
        name
        for name, where in problem.over.items()
        if link.op == "eventually_dominated" and isinstance(where, Domain) and where.hi is None
        if name not in kept and name not in problem.constant_depends_on
    ]


def large_on_a_path(problem: Problem, link: Expr) -> list[str]:
    """If equations leave none to be large, as n = 1/eps does, those that they fix may be the ones meant."""
    others = tuple(each for each in problem.given if each.op != "eq" or len(each.variables) < 2)
    return large_variables(problem, link) or large_variables(replace(problem, given=others), link)


def signed(link: Expr) -> list[Expr]:
    """An order of growth, and what it says of each sign if it bounds an absolute value."""
    left, right = link.args
    sides = (left.args[0], -left.args[0]) if left.op == "abs" else ()
    return [*(Expr(link.op, side, right) for side in sides), link]


def plain_claim(problem: Problem, status: str, steps: Sequence[Step]) -> tuple[Problem, str, Sequence[Step]]:
    """Another problem, and the status that the remaining steps must show of it."""
    if steps and steps[0].rule == "constants":
        require(status == "proved", "a constant can only prove")
        return with_constants(problem, steps[0].terms), status, steps[1:]
    if steps and steps[0].rule == "path":
        require(status == "refuted", "a path can only refute")
        return on_path(problem, *steps[0].terms), "proved", steps[1:]
    require(status != "proved", "a proof must name its constant")
    return whatever_the_constant(problem), status, steps


def with_constants(problem: Problem, constants: Sequence[Expr]) -> Problem:
    """A claim that implies this one: a positive constant for each order, and perhaps one threshold last."""
    parts = links(problem.claim)
    count = sum(link.op in ORDERS for link in parts)
    require(len(constants) - count in (0, 1), "each order of growth takes one constant")
    for each in constants:
        require(each.sort == NUMBER and not each.loose, "a constant is a number")
        require(each.variables <= set(problem.constant_depends_on), "a constant depends on a variable")
    factors, threshold = iter(constants), constants[count:]
    larges = [[call("ge", var(x), n) for n in threshold for x in large_variables(problem, k)] for k in parts]
    shared = larges[0] if all(each == larges[0] for each in larges) else []

    def stated(link: Expr, large: list[Expr]) -> Iterator[Expr]:
        if link.op in ORDERS:
            if (rational_value(factor := next(factors)) or 0) <= 0:
                yield call("gt", factor, 0)
            sides = signed(link)[:2]
            link = joined("and", [call("le", each.args[0], factor * each.args[1]) for each in sides])
        yield joined("or", [*(call("lt", *each.args) for each in large if not shared), link])

    claim = joined("and", [each for pair in zip(parts, larges, strict=True) for each in stated(*pair)], TRUE)
    return replace(problem, claim=claim, given=(*shared, *problem.given), constant_depends_on=())


def whatever_the_constant(problem: Problem) -> Problem:
    """A claim that this one implies: a positive number is at most no multiple of one that is not."""

    def signs(left: Expr, right: Expr) -> Expr:
        return call("and", call("eq", left, left), call("or", call("gt", right, 0), call("le", left, 0)))

    parts = [
        signs(*link.args) if link.op in ORDERS else link
        for link in links(problem.claim)
        if not large_on_a_path(problem, link)
    ]
    return replace(problem, claim=joined("and", parts, TRUE), constant_depends_on=())


def on_path(problem: Problem, *terms: Expr) -> Problem:
    """A claim that refutes this one: for all t from a start, a point at which left / right >= growth.

    The terms are a link, t, the start, the growth, and a value in t for each variable. A sequence takes
    its value at every index.
    """
    require(len(terms) == 4 + len(problem.over), "a path gives a value to each variable")
    link, t, start, growth, *values = terms
    path = dict(zip(problem.over, values, strict=True))
    stated = (each for written in links(problem.claim) if written.op in ORDERS for each in signed(written))
    require(link in stated, "it names no order of growth in the claim")
    require(t.name not in problem.over, "the name of the parameter is not new")
    require(t == var(t.name) and start.op == "num", "a path has a parameter, which starts at a number")
    require(tends_to_infinity(growth, t), "the growth may be bounded")
    for name, value in path.items():
        moving = set() if name in problem.constant_depends_on else {t.name}
        require(value.sort == NUMBER and not value.loose, f"the value of {name} is not a number")
        require(value.variables <= moving, f"the value of {name} depends on what it may not")
    sequences = [var(x, where.sort) for x, where in problem.over.items() if not isinstance(where, Domain)]
    require(all(x.sort == sequence(NUMBER) for x in sequences), "a path is of numbers and sequences")
    numbers = {name: value for name, value in path.items() if isinstance(problem.over[name], Domain)}

    def moved(term: Expr) -> Expr:
        return _constantly(problem.at(problem.unfolded(term), numbers), {x: path[x.name] for x in sequences})

    left, right = map(moved, link.args)
    large = (path[name] for name in large_on_a_path(problem, link))
    parts = [
        *(call("eq", value, value) for value in values if value.args),
        *(is_whole(path[name]) for name in sorted(problem.integers)),
        *map(moved, problem.hypotheses),
        *(call("ge", value, growth) for value in large if not tends_to_infinity(value, t)),
        call("or", call("gt", right, 0), call("gt", left, 0)),
        call("ge", left, growth * right),
    ]
    require(all(part.variables <= {t.name} for part in parts), "a path gives no value to a whole sequence")
    return Problem(Expr("and", *parts), {t.name: Domain(start, integer=bool(problem.integers))})


def _constantly(term: Expr, values: dict[Expr, Expr]) -> Expr:
    """The term with a value for each term of some sequences."""
    new: dict[Expr, Expr] = {}
    for node in term.nodes(under_binders=True):
        is_term = node.op == "apply" and node.args[0] in values
        new[node] = values[node.args[0]] if is_term else node.with_args([new[arg] for arg in node.args])
    return new[term]


def tends_to_infinity(term: Expr, t: Expr) -> bool:
    """Whether a term is built from t by logarithms, exponentials, positive powers and positive multiples."""
    if term.op in ("log", "sqrt", "exp", "floor", "ceil"):
        return tends_to_infinity(term.args[0], t)
    if term.op in ("mul", "div", "pow") and len(term.args) == 2:
        (a, b), (first, second) = term.args, (rational_value(arg) or 0 for arg in term.args)
        least = {"mul": 0, "pow": 1}.get(term.op)
        return (second > 0 and tends_to_infinity(a, t)) or (
            least is not None and first > least and tends_to_infinity(b, t)
        )
    return term == t
