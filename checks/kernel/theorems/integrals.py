"""Integrals on the line: of continuous functions, of derivatives, and of tail probabilities."""

from ....theory.terms.binders import (
    PROBABILITY,
    bind,
    contains,
    fresh,
    indicator,
    is_infinite,
    over,
    value_at,
)
from ....theory.terms.tree import INFINITY, Expr, call, joined
from ..derivatives import is_continuous
from ..goals import require
from .forms import has_value, opened, pairing, subject, throughout, with_body


def _with_ends(integral: Expr, t: Expr, *formulas: Expr) -> Expr:
    """Some formulas for all t from one end to the other, both included."""
    ends = integral.args[0].args
    require(integral.args[0].op == "lebesgue" and not any(map(is_infinite, ends)), "it takes finite ends")
    between = call("and", call("ge", t, call("min", *ends)), call("le", t, call("max", *ends)))
    return over("forall", t, bind(t, between), joined("and", formulas))


def continuous_bound(statement: Expr, bound: Expr, *adjectives: Expr) -> list[Expr]:
    """An integral exists if its body is no larger than a function that is continuous up to both ends."""
    t, body = opened(integral := subject(statement), "integral", bound, *adjectives)
    require(
        all(each.op in ("continuous", "differentiable", "lipschitz", "smooth") for each in adjectives),
        "it may jump",
    )
    sets = {each.args[0]: each.args[1] for each in adjectives}
    sets |= {call("gradient", each.args[0]): each.args[1] for each in adjectives if each.op == "smooth"}
    require(is_continuous(size := value_at(bound, t), t.name, sets), "the bound may be discontinuous")
    values = [
        node
        for node in size.nodes()
        if node.op == "apply" and node.args[0] in sets and t.name in node.variables
    ]
    inside = _with_ends(integral, t, has_value(size), *(contains(sets[x.args[0]], x.args[1]) for x in values))
    return [*adjectives, inside, throughout(integral, t, call("le", abs(body), abs(size))), statement]


def fundamental_theorem(integral: Expr, statement: Expr, x: Expr, d: Expr) -> list[Expr]:
    """If the derivative of f(x + t d) has an integral, that is the change in f."""
    t, body = opened(integral, "integral", statement, x, d)
    require(statement.op in ("differentiable", "smooth"), "it takes a differentiable function")
    require((f := statement.args[0]).op != "lambda", "a formula may lack values outside the set")
    inside = _with_ends(integral, t, contains(statement.args[1], x + t * d))
    slope = pairing(value_at(call("gradient", f), x + t * d), d)
    start, end = (value_at(f, x + each * d) for each in integral.args[0].args)
    return [
        statement,
        inside,
        throughout(integral, t, call("eq", body, slope)),
        call("eq", integral, end - start),
    ]


def layer_cake(mean: Expr, level: Expr) -> list[Expr]:
    """The mean of max(X, level) is the level, and the integral from there on of P(X > t)."""
    outcome, body = opened(mean, "integral", level)
    require(mean.args[0] == PROBABILITY, "it takes an expectation")
    t = fresh("t", mean.variables | level.variables | {outcome.name})
    tail = with_body(mean, outcome, indicator(call("gt", body, t)))
    tails = over("integral", t, call("lebesgue", level, INFINITY), tail)
    return [call("eq", with_body(mean, outcome, call("max", body, level)), level + tails)]
