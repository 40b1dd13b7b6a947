"""What a term can stand for, and which sorts each operation takes and gives."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce
from typing import NamedTuple


class SortError(ArithmeticError):
    """An operation was given arguments that it does not take."""


class Sort(NamedTuple):
    """A function of several arguments takes them one at a time. A sequence is a function on the integers."""

    name: str
    shape: tuple[str, ...] = ()
    """The names of the dimensions of a vector or a matrix."""
    parts: tuple[Sort, ...] = ()
    """The argument and result of a function or a sequence; what a measure is on."""

    @property
    def is_function(self) -> bool:
        return self.name in ("function", "sequence")

    def __str__(self) -> str:
        return " to ".join(map(str, self.parts)) if self.is_function else self.name


NUMBER, TRUTH = Sort("number"), Sort("truth")
OUTCOME = Sort("outcome")
"""A random variable is a function of an outcome, and an event is a set of outcomes."""
SIGMA_ALGEBRA = Sort("sigma-algebra")
DIMENSION = "dim"
"""The dimension of the vectors that name none."""


def vector(dimension: str = DIMENSION) -> Sort:
    return Sort("vector", (dimension,))


def matrix(rows: str = DIMENSION, columns: str = DIMENSION) -> Sort:
    return Sort("matrix", (rows, columns))


def function(argument: Sort, result: Sort) -> Sort:
    return Sort("function", parts=(argument, result))


def sequence(result: Sort) -> Sort:
    return Sort("sequence", parts=(NUMBER, result))


def set_of(element: Sort) -> Sort:
    """A set is the test of whether something is in it."""
    return function(element, TRUTH)


def measure_on(element: Sort) -> Sort:
    return Sort("measure", parts=(element,))


def dimensions(sort: Sort) -> list[str]:
    """The names of the dimensions of all the vectors and matrices in a sort."""
    return [*sort.shape, *(label for part in sort.parts for label in dimensions(part))]


def is_random(sort: Sort) -> bool:
    return sort in (OUTCOME, SIGMA_ALGEBRA) or any(map(is_random, sort.parts))


def _linear(*sorts: Sort) -> Sort | None:
    """The one sort of things that can be added."""
    return sorts[0] if len(set(sorts)) == 1 and (sorts[0] == NUMBER or sorts[0].shape) else None


def _times(left: Sort | None, right: Sort) -> Sort | None:
    if left is None or NUMBER in (left, right):
        return left and _linear(right if left == NUMBER else left)
    fits = left.name == "matrix" and right.shape[:1] == left.shape[1:]
    return Sort(right.name, left.shape[:1] + right.shape[1:]) if fits else None


def _is_square(sort: Sort) -> bool:
    return sort.name == "matrix" and sort.shape[0] == sort.shape[1]


def _over(region: str, result: Sort | None) -> Callable[[Sort, Sort], Sort | None]:
    """The rule of a set or a measure, and a function on it. With no result, the values are added up."""

    def rule(where: Sort, body: Sort) -> Sort | None:
        argument, value = body.parts
        expected = measure_on(argument) if region == "measure" else set_of(argument)
        return _linear(value) if where == expected and not result else _if(where == expected, result, value)

    return rule


def _if(condition: object, result: Sort | None, *same: Sort) -> Sort | None:
    return result if condition and all(sort == result for sort in same) else None


ADJECTIVES = {"bounded": 0, "increasing": 0, "decreasing": 0, "lipschitz": 1}
"""Each takes a function, the set on which it holds, and this many constants."""
_OF_SEQUENCES = frozenset(ADJECTIVES)
ADJECTIVES |= {"continuous": 0, "differentiable": 0, "smooth": 1, "convex": 1, "concave": 0}


def _adjective(op: str, f: Sort, where: Sort, *constants: Sort) -> Sort | None:
    fits = f.name == "function" or (f.name == "sequence" and op in _OF_SEQUENCES)
    return _if(fits and where == set_of(f.parts[0]) and constants == (NUMBER,) * ADJECTIVES[op], TRUTH)


# The sort of each operation's value, or None if it does not take such arguments. tree.py has their meanings.
# An operation that is not here takes numbers and gives a number.
SIGNATURES: dict[str, Callable[..., Sort | None]] = {
    "add": lambda x, y, *more: _linear(x, y, *more),
    "sub": lambda x, y: _linear(x, y),
    "neg": lambda x: _linear(x),
    "mul": lambda x, y, *more: reduce(_times, (y, *more), x),
    "div": lambda x, y: _if(y == NUMBER, _linear(x)),
    "pow": lambda x, y: _if(y == NUMBER and (x == NUMBER or _is_square(x)), x),
    "piecewise": lambda test, x, y: _if(test == TRUTH, _linear(x, y)),
    **dict.fromkeys(("lt", "le", "gt", "ge"), lambda x, y: _if(x == y == NUMBER, TRUTH)),
    **dict.fromkeys(("eq", "ne"), lambda x, y: _if(_linear(x, y), TRUTH)),
    **dict.fromkeys(("and", "or"), lambda *parts: _if(True, TRUTH, *parts)),
    "not": lambda x: _if(True, TRUTH, x),
    # Functions.
    "lambda": function,
    "apply": lambda f, x: _if(f.is_function and f.parts[0] == x, f.parts[1]),
    "gradient": lambda f: _if(
        f.name == "function" and f.parts[1] == NUMBER and _linear(f.parts[0]),
        function(f.parts[0], f.parts[0]),
    ),
    **{op: partial(_adjective, op) for op in ADJECTIVES},
    # Sets and measures, and what ranges over them.
    "range": lambda lo, hi: _if(lo == hi == NUMBER, set_of(NUMBER)),
    "counting": lambda where: _if(where == set_of(where.parts[0]), measure_on(where.parts[0])),
    "lebesgue": lambda a, b: _if(a == b == NUMBER, measure_on(NUMBER)),
    "integral": _over("measure", None),
    **dict.fromkeys(("product", "sup", "inf", "maximum", "minimum"), _over("set", NUMBER)),
    **dict.fromkeys(("forall", "exists"), _over("set", TRUTH)),
    **dict.fromkeys(("finite", "defined"), lambda x: _if(not x.is_function, TRUTH)),
    **dict.fromkeys(("dominated", "eventually_dominated"), lambda x, y: _if(x == y == NUMBER, TRUTH)),
    # Probability.
    "probability": lambda: measure_on(OUTCOME),
    "conditional": lambda known, at: _if((known, at) == (SIGMA_ALGEBRA, OUTCOME), measure_on(OUTCOME)),
    "generated": lambda *variables: _if(all(x.parts[0] == OUTCOME for x in variables), SIGMA_ALGEBRA),
    "join": _over("set", SIGMA_ALGEBRA),
    **dict.fromkeys(("coarser", "independent"), lambda f, g: _if(f == g == SIGMA_ALGEBRA, TRUTH)),
    "mutually_independent": lambda x: _if(x.name == "sequence" and x.parts[1].parts[0] == OUTCOME, TRUTH),
    "same_law": lambda x, y: _if(x == y and x.parts[0] == OUTCOME, TRUTH),
    # Vectors and matrices.
    "inner": lambda u, v: _if(u == v and u.name == "vector", NUMBER),
    "norm": lambda x: _if(x.shape, NUMBER),
    "outer": lambda u, v: _if(u.name == v.name == "vector", Sort("matrix", u.shape + v.shape)),
    "transpose": lambda a: _if(a.name == "matrix", Sort("matrix", a.shape[::-1])),
    **dict.fromkeys(("trace", "det", "eigmin", "eigmax"), lambda a: _if(_is_square(a), NUMBER)),
    **dict.fromkeys(("semidefinite", "definite"), lambda a: _if(_is_square(a), TRUTH)),
}


def sort_of(op: str, sorts: tuple[Sort, ...]) -> Sort:
    """The sort of an operation's value."""
    try:
        result = SIGNATURES[op](*sorts) if op in SIGNATURES else _if(True, NUMBER, *sorts)
    except (TypeError, ValueError, IndexError):  # the wrong number of arguments, or no function
        result = None
    if result is None:
        raise SortError(f"{op} does not take {' and '.join(map(str, sorts)) or 'nothing'}")
    return result
