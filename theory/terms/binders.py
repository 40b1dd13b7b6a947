"""The one binder, and the operations that range over a set or a measure.

A ``lambda`` refers to its parameter by a de Bruijn index, so terms that differ only in the name of an index
are equal, and substitution cannot capture. Nothing else handles indices: :func:`bind` turns a variable into a
parameter, and :func:`value_at` puts a term in its place.

* A set is a function to truth. ``range(lo, hi)`` is the integers from lo to hi, and either end may be
  infinite.
* ``integral(measure, f)`` is a sum for ``counting(set)``, an oriented integral for ``lebesgue(a, b)``, and an
  expectation for ``probability``, or for ``conditional(sigma_algebra, outcome)``. An empty sum is 0. A series
  or an improper integral is a limit. Every function is taken to be measurable, every measure sigma-finite,
  and a set that is summed over countable.
* ``product``, ``sup``, ``inf``, ``maximum``, ``minimum``, ``forall`` and ``exists`` take a set and a
  function. An empty product is 1. A maximum is a supremum that is attained, and neither exists over an empty
  set.
* ``generated(X, ...)`` is the sigma-algebra of some random variables, and ``join(set, f)`` that of a family.
* ``dominated(a, b)`` says that a <= C b for one constant C. ``eventually_dominated`` says it where the
  variables that have no upper end are large. Each speaks of the whole domain, so it can only be a whole
  claim.
"""

import itertools
from collections.abc import Callable, Container
from fractions import Fraction

from .domains import Domain
from .functions import is_whole
from .sorts import NUMBER, OUTCOME, Sort, SortError
from .tree import COMPARISONS, INFINITY, TRUE, Expr, Operand, call, joined, lift, var

EXTREMA = ("sup", "inf", "maximum", "minimum")
BINDERS = frozenset({"integral", "product", "forall", "exists", "join", *EXTREMA})
"""The operations on a set or a measure, and a function on it."""
PROBABILITY = Expr("probability")
OMEGA = var("ω", OUTCOME)
"""The outcome of which random variables are functions, before an expectation binds it."""


def _rebuilt(
    node: Expr,
    skip: Callable[[Expr, int], bool],
    leaf: Callable[[int], Expr],
    depth: int,
    done: dict[tuple[Expr, int], Expr],
) -> Expr:
    """Replace the leaves that ``skip`` does not pass over. Both are told the number of binders above."""
    if skip(node, depth):
        return node
    if (new := done.get((node, depth))) is None:
        args = [_rebuilt(arg, skip, leaf, depth + (node.op == "lambda"), done) for arg in node.args]
        done[node, depth] = new = node.with_args(args) if args else leaf(depth)
    return new


def bind(variable: Expr, body: Expr) -> Expr:
    """The function that takes a variable to a term."""
    if variable.op != "var" or body.loose:
        raise SortError("only a variable can be bound, in a term that stands on its own")
    name, sort = variable.name, variable.sort
    body = _rebuilt(
        body,
        lambda node, _: name not in node.variables or (not node.args and node != variable),
        lambda depth: Expr("bound", number=Fraction(depth), sort=sort),
        0,
        {},
    )
    return Expr("lambda", Expr("parameter", name=name, sort=sort), body)


def value_at(function: Expr, *arguments: Operand) -> Expr:
    """A function's value: the body of a lambda with the argument put in, or else an application."""
    for argument in map(lift, arguments):
        if function.op != "lambda":
            function = Expr("apply", function, argument)
        elif function.loose or argument.loose or argument.sort != function.args[0].sort:
            raise SortError("the argument does not fit the function")
        else:
            function = _opened(function, argument)
    return function


def _opened(function: Expr, argument: Expr) -> Expr:
    """The body at an argument. A search opens one function at one variable many times, so those are kept."""
    kept = function.memo if argument.op == "var" else {}
    if argument not in kept:
        body = function.args[1]
        kept[argument] = _rebuilt(body, lambda node, depth: node.loose <= depth, lambda _: argument, 0, {})
    return kept[argument]


def reduced(term: Expr) -> Expr:
    """The term with each application of a lambda carried out."""
    if not any(node.op == "apply" and node.args[0].op == "lambda" for node in term.nodes(under_binders=True)):
        return term
    if term.op == "lambda":
        x = parameter_of(term)
        return bind(x, reduced(value_at(term, x)))
    args = [reduced(arg) for arg in term.args]
    return reduced(value_at(*args)) if term.op == "apply" and args[0].op == "lambda" else term.with_args(args)


def fresh(stem: str, taken: Container[str], sort: Sort = NUMBER) -> Expr:
    """A variable whose name is not taken."""
    names = (stem + "'" * count for count in itertools.count())
    return var(next(name for name in names if name not in taken), sort)


def parameter_of(function: Expr, taken: frozenset[str] = frozenset()) -> Expr:
    """A new variable at which to open a function, named as its parameter was if that is free."""
    stem = function.args[0].name if function.op == "lambda" else ""
    return fresh(stem or "x", taken | function.variables, function.sort.parts[0])


def contains(where: Expr, x: Expr) -> Expr:
    """The formula that says that x is in a set."""
    if x.op in ("lambda", "gradient", "lebesgue", "counting"):
        raise SortError("a formula may not be a function with all its values, or a sigma-finite measure")
    if where.op != "range":
        return value_at(where, x)
    lo, hi = (None if is_infinite(end) else end for end in where.args)
    return Expr("and", is_whole(x), *Domain(lo, hi).conditions(x))


def is_infinite(end: Expr) -> bool:
    return (end.args[0] if end.op == "neg" else end).op == "oo"


def is_finite_range(where: Expr) -> bool:
    return where.op == "range" and not any(map(is_infinite, where.args))


def has_a_point(where: Expr) -> Expr | None:
    """That an interval of the reals is not empty. None for any other set, and where that is plain."""
    if where.op != "lambda" or where.args[0].sort != NUMBER:
        return None
    test = value_at(where, x := parameter_of(where))
    if test.op != "and" or [end.op[0] for end in test.args] != ["g", "l"]:
        return None
    if any(
        end.op not in COMPARISONS or end.args[0] != x or x.name in end.args[1].variables for end in test.args
    ):
        return None
    lo, hi = (end.args[1] for end in test.args)
    if lo.op == hi.op == "num" and lo.number < hi.number:
        return None
    return call("le" if [end.op for end in test.args] == ["ge", "le"] else "lt", lo, hi)


def region(binder: Expr) -> Expr:
    """The set on which the body of a binder must have values."""
    where = binder.args[0]
    if where.op == "lebesgue":
        x = fresh("x", where.variables)
        between = [
            Domain(None if a == -INFINITY else a, None if b == INFINITY else b, True, True)
            for a, b in (where.args, where.args[::-1])
            if a != INFINITY and b != -INFINITY
        ]
        return bind(x, joined("or", [Expr("and", *each.conditions(x)) for each in between]))
    if where.op == "counting":
        return where.args[0]
    return everything(where.sort.parts[0]) if binder.op == "integral" else where


def everything(sort: Sort) -> Expr:
    """The set of all values of a sort."""
    return bind(var("x", sort), TRUE)


def as_set(domain: Domain) -> Expr:
    """The numbers of a domain."""
    closed = (domain.lo is None or not domain.lo_open) and (domain.hi is None or not domain.hi_open)
    if domain.integer and closed:
        return call("range", domain.lo or -INFINITY, domain.hi or INFINITY)
    x = fresh("x", Expr("and", *domain.conditions("")).variables)
    return bind(x, joined("and", [is_whole(x)] * domain.integer + [*domain.conditions(x)]))


def over(op: str, variable: Expr, where: Expr | None, body: Expr) -> Expr:
    """An integral, a product, an extremum or a quantifier. With no set, the variable takes every value."""
    return Expr(op, where or everything(variable.sort), bind(variable, body))


def summation(index: Expr, lo: Operand, hi: Operand, body: Expr) -> Expr:
    return over("integral", index, call("counting", call("range", lo, hi)), body)


def expectation(body: Expr) -> Expr:
    """The mean of a term in :data:`OMEGA`."""
    return over("integral", OMEGA, PROBABILITY, body)


def indicator(formula: Expr) -> Expr:
    return call("piecewise", formula, 1, 0)
