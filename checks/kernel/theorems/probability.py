"""Conditioning and independence.

A conditional expectation is an integral against a regular conditional distribution. Outside one null set,
such a distribution is concentrated where all that is known has its present value, gives what is independent
its own law, and is the average of the finer ones. "Every outcome" leaves that set out. But an integrable
variable may lack a conditional expectation on a null set of its own, so no theorem concludes that one exists.
"""

from ....theory.terms.binders import (
    PROBABILITY,
    bind,
    fresh,
    indicator,
    is_finite_range,
    over,
    value_at,
)
from ....theory.terms.sorts import NUMBER, SIGMA_ALGEBRA
from ....theory.terms.tree import Expr, call, joined, num
from ..goals import require
from .averages import average, linearity
from .forms import has_value, opened, pairing, square, subject, throughout, with_body


def _expectation(mean: Expr, measures: str, *others: Expr) -> tuple[Expr, Expr]:
    x, body = opened(mean, "integral", *others)
    require(mean.args[0].op in measures.split(), f"it takes an integral against: {measures}")
    return x, body


def _of(x: Expr, term: Expr) -> Expr:
    """The sigma-algebra that a term in the outcome x generates."""
    return call("generated", bind(x, term))


def _tower(relation: str, known: Expr, constant: Expr, terms: tuple[Expr, ...]) -> list[Expr]:
    conclusion = (average if relation == "ge" else linearity)(constant, *terms)[-1]
    x, _ = _expectation(terms[1], "probability conditional", known, constant, *terms)
    require(known.sort == SIGMA_ALGEBRA, "it takes a sigma-algebra")
    means = [Expr("integral", call("conditional", known, x), each.args[1]) for each in terms[1::2]]
    combined = joined("add", [constant, *map(pairing, terms[::2], means)])
    either = call("or", *(call("not", has_value(each)) for each in means), call(relation, combined, 0))
    finer = [call("coarser", part, known) for part in terms[1].args[0].args[:1]]
    return [*finer, throughout(terms[1], x, either), conclusion]


def tower(known: Expr, constant: Expr, *terms: Expr) -> list[Expr]:
    """c0 + c1 E[f1] + ... >= 0, if the same holds given more, wherever the conditional expectations exist."""
    return _tower("ge", known, constant, terms)


def tower_equality(known: Expr, constant: Expr, *terms: Expr) -> list[Expr]:
    """The same for = 0."""
    return _tower("eq", known, constant, terms)


def total_expectation(mean: Expr, known: Expr) -> list[Expr]:
    """A conditional expectation that exists at every outcome has the mean of its variable."""
    x, _ = _expectation(mean, "probability", known)
    given = Expr("integral", call("conditional", known, x), mean.args[1])
    return [throughout(mean, x, has_value(given)), call("eq", with_body(mean, x, given), mean)]


def take_out(mean: Expr, *variables: Expr) -> list[Expr]:
    """Within a conditional expectation, known random variables may keep their present values."""
    x, body = _expectation(mean, "conditional", *variables)
    known, present = mean.args[0].args
    fixed = body.replace({value_at(each, x): value_at(each, present) for each in variables})
    return [
        has_value(are_known := call("coarser", call("generated", *variables), known)),
        are_known,
        throughout(mean, x, has_value(fixed)),
        call("eq", mean, with_body(mean, x, fixed)),
    ]


def drop_condition(mean: Expr) -> list[Expr]:
    """Conditioning makes no difference to what is independent of it."""
    x, body = _expectation(mean, "conditional")
    plain = over("integral", x, PROBABILITY, body)
    return [call("independent", _of(x, body), mean.args[0].args[0]), call("eq", mean, plain)]


def independent_factors(first: Expr, second: Expr) -> list[Expr]:
    """The expectation of a product of two independent factors exists, and is the product of theirs."""
    x, u = _expectation(first, "probability", second)
    _expectation(second, "probability")
    v = value_at(second.args[1], x)

    def times(a: Expr, b: Expr) -> Expr:
        return a * b if a.sort == NUMBER else pairing(a, b)

    product = call("eq", with_body(first, x, times(u, v)), times(first, second))
    return [call("independent", _of(x, u), _of(x, v)), product]


def same_law(statement: Expr, mean: Expr) -> list[Expr]:
    """In an expectation of a function of one random variable, another of the same law may take its place."""
    require(statement.op == "same_law", "it takes the statement that two variables have the same law")
    x, body = _expectation(mean, "probability", statement)
    old, new = (value_at(each, x) for each in statement.args)
    if x.name in (shape := _function_of(body, old, statement)).variables:
        old, new, shape = new, old, _function_of(body, new, statement)
    require(x.name not in shape.variables, "the body depends on more than that variable")
    other = with_body(mean, x, value_at(shape, new))
    return [statement, throughout(mean, x, has_value(value_at(shape, new))), call("eq", mean, other)]


def _function_of(body: Expr, part: Expr, statement: Expr) -> Expr:
    y = fresh("y", body.variables | statement.variables | part.variables, part.sort)
    return bind(y, body.replace({part: y}))


def orthogonal_sum(statement: Expr, scale: Expr, terms: Expr, where: Expr) -> list[Expr]:
    """E|c (D_m + ... + D_n)|^2 is c^2 times the sum of the E|D_k|^2, if E<D_j, D_k> = 0 for j < k.

    The statement is that the left side exists, and ``terms`` takes an index and an outcome to D.
    """
    x, body = _expectation(whole := subject(statement), "probability", scale, terms, where)
    require(body.op == "pow" and body.args[1] == num(2), "it takes the expectation of a square")
    require(is_finite_range(where), "it takes finitely many terms")
    base = body.args[0].args[0] if body.args[0].op in ("norm", "abs") else body.args[0]
    j, k = _indices(whole, scale, terms, where, x)
    early, late = value_at(terms, j, x), value_at(terms, k, x)
    require(late.sort.name in ("number", "vector"), "it takes numbers or vectors")
    moment = with_body(whole, x, square(late))
    uncorrelated = call("eq", with_body(whole, x, pairing(early, late)), 0)
    return [
        over("forall", k, where, has_value(moment)),
        throughout(whole, x, call("eq", base, scale * over("integral", k, call("counting", where), late))),
        over("forall", k, where, over("forall", j, call("range", where.args[0], k - 1), uncorrelated)),
        call("eq", whole, scale**2 * over("integral", k, call("counting", where), moment)),
    ]


def _indices(*terms: Expr) -> tuple[Expr, Expr]:
    taken = frozenset().union(*(term.variables for term in terms))
    return fresh("j", taken), fresh("k", taken)


def _factors(whole: Expr, factors: Expr, where: Expr, *others: Expr) -> tuple[Expr, Expr, Expr, Expr, Expr]:
    """An outcome, an index, its factor, what the earlier ones generate, and that the body is the product."""
    x, body = _expectation(whole, "probability", factors, where, *others)
    require(is_finite_range(where), "it takes finitely many factors")
    j, k = _indices(whole, factors, where, x, *others)
    factor = value_at(factors, k, x)
    earlier = over("join", j, call("range", where.args[0], k - 1), _of(x, value_at(factors, j, x)))
    stated = call("eq", body, over("product", k, where, factor))
    if factor.op == "exp":
        stated = call("eq", body, call("exp", over("integral", k, call("counting", where), factor.args[0])))
    elif factor.op == "piecewise" and factor == indicator(factor.args[0]):
        stated = call("eq", body, indicator(over("forall", k, where, factor.args[0])))
    return x, k, factor, earlier, throughout(whole, x, stated)


def independent_product(statement: Expr, factors: Expr, where: Expr) -> list[Expr]:
    """The expectation of a product is the product of expectations, if each factor is independent of the past.

    The statement is that the left side exists, and ``factors`` takes an index and an outcome to a number.
    """
    x, k, factor, earlier, is_product = _factors(whole := subject(statement), factors, where)
    mean = with_body(whole, x, factor)
    return [
        over("forall", k, where, has_value(mean)),
        is_product,
        over("forall", k, where, call("independent", _of(x, factor), earlier)),
        call("eq", whole, over("product", k, where, mean)),
    ]


def supermartingale(statement: Expr, factors: Expr, where: Expr, pasts: Expr, bounds: Expr) -> list[Expr]:
    """E[f_m ... f_n] <= b_m ... b_n, if each f_k >= 0 has a mean of at most b_k given the earlier ones.

    ``pasts`` takes k to the sigma-algebra that is given, and ``bounds`` to b_k.
    """
    x, k, factor, earlier, is_product = _factors(whole := subject(statement), factors, where, pasts, bounds)
    past, bound = value_at(pasts, k), value_at(bounds, k)
    mean = Expr("integral", call("conditional", past, x), bind(x, factor))
    each = call("and", call("ge", factor, 0), call("le", mean, bound))
    return [
        over("forall", k, where, throughout(whole, x, has_value(mean - bound))),
        is_product,
        over("forall", k, where, call("and", call("coarser", earlier, past), throughout(whole, x, each))),
        call("le", whole, over("product", k, where, bound)),
    ]
