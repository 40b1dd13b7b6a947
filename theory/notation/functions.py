"""The functions that can be typed, each in terms of the tree's own operations."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

from ..terms.functions import FUNCTIONS
from ..terms.tree import PI, TRUE, Expr, call, num
from .faults import NotationError

E = call("exp", 1)
UNDEFINED = call("div", 0, 0)  # the value of a piecewise expression where no case applies


def negative(x: Expr) -> Expr:
    """``-x``, where a signed numeral is one number."""
    return num(-x.number) if x.op == "num" and x.number > 0 else Expr("neg", x)


def quotient(x: Expr, y: Expr) -> Expr:
    """``x/y``, where a ratio of whole numerals is one number."""
    if x.op == y.op == "num" and x.number.denominator == y.number.denominator == 1 and y.number:
        return Expr("num", number=Fraction(x.number.numerator, y.number.numerator))
    return Expr("div", x, y)


def power(x: Expr, y: Expr) -> Expr:
    """``x^y``, where a power of e is ``exp``."""
    return Expr("exp", y) if x.op == "exp" and x == E else Expr("pow", x, y)


def root(x: Expr, degree: Expr) -> Expr:
    """The real root: an odd numeral degree takes a negative argument too."""
    if degree == num(2):
        return Expr("sqrt", x)
    exponent = quotient(num(1), degree)
    odd = degree.op == "num" and degree.number % 2 == 1
    if not odd or (x.op == "num" and x.number >= 0):
        return x**exponent
    return call("piecewise", call("ge", x, 0), x**exponent, -((-x) ** exponent))


def logarithm(x: Expr, base: Expr = E) -> Expr:
    """The logarithm to a base."""
    return Expr("log", x) if base == E else Expr("log", x) / Expr("log", base)


def cases(branches: Sequence[tuple[Expr, Expr]]) -> Expr:
    """The value of the first (value, condition) whose condition holds."""
    result = UNDEFINED
    for value, condition in reversed(branches):
        result = value if condition == TRUE else Expr("piecewise", condition, value, result)
    return result


def implication(premise: Expr, conclusion: Expr) -> Expr:
    """The premise guards the conclusion."""
    return Expr("or", Expr("not", premise), conclusion)


def equivalence(first: Expr, second: Expr) -> Expr:
    """Each implies the other."""
    return Expr("and", implication(first, second), implication(second, first))


def _sign(x: Expr) -> Expr:
    return cases([(num(1), call("gt", x, 0)), (num(-1), call("lt", x, 0)), (num(0), TRUE)])


_ONE_ARGUMENT: dict[str, Callable[[Expr], Expr]] = {
    "ln": partial(Expr, "log"),
    "cot": lambda x: call("cos", x) / call("sin", x),
    "sec": lambda x: 1 / call("cos", x),
    "csc": lambda x: 1 / call("sin", x),
    "coth": lambda x: call("cosh", x) / call("sinh", x),
    "sech": lambda x: 1 / call("cosh", x),
    "csch": lambda x: 1 / call("sinh", x),
    "asec": lambda x: call("acos", 1 / x),
    "acsc": lambda x: call("asin", 1 / x),
    "erfc": lambda x: 1 - call("erf", x),
    "expm1": lambda x: call("exp", x) - 1,
    "log1p": lambda x: call("log", 1 + x),
    "log2": lambda x: logarithm(x, num(2)),
    "log10": lambda x: logarithm(x, num(10)),
    "loggamma": lambda x: call("log", call("gamma", x)),
    "cbrt": lambda x: root(x, num(3)),
    "relu": lambda x: call("max", x, 0),
    "sigmoid": lambda x: 1 / (1 + call("exp", -x)),
    "sign": _sign,
}
_BUILDERS: dict[tuple[str, int], Callable[..., Expr]] = {
    **{(name, record.arity): partial(Expr, name) for name, record in FUNCTIONS.items()},
    **{(name, 1): build for name, build in _ONE_ARGUMENT.items()},
    ("log", 2): logarithm,
    ("ln", 2): logarithm,
    ("root", 2): root,
    ("pow", 2): power,
    ("mod", 2): lambda x, y: x - y * call("floor", x / y),
    ("piecewise", 3): partial(Expr, "piecewise"),
}
RELATION_CALLS = {"Eq": "eq", "Ne": "ne", "Lt": "lt", "Le": "le", "Gt": "gt", "Ge": "ge"}
FUNCTION_NAMES: dict[str, str] = {
    **{name: name for name, _ in _BUILDERS},
    **{name: name for name in ("max", "min", "sum", "prod")},
    **{spelling: name for name, record in FUNCTIONS.items() for spelling in record.spellings},
    "arcsec": "asec",
    "arccsc": "acsc",
    "cosec": "csc",
    "lgamma": "loggamma",
    "product": "prod",
    "sgn": "sign",
}
CONSTANTS = {"e": E, "pi": PI, "Pi": PI, "PI": PI}


def apply(name: str, args: Sequence[Expr]) -> Expr:
    """A function, by its name among the values of ``FUNCTION_NAMES``, of its arguments."""
    if name in ("max", "min"):
        if len(args) < 2:
            raise NotationError(f"{name} takes two or more arguments, as in {name}(a, b)")
        return Expr(name, *args)
    if build := _BUILDERS.get((name, len(args))):
        return build(*args)
    counts = " or ".join(str(count) for known, count in _BUILDERS if known == name)
    raise NotationError(f"{name} takes {counts} argument{'s' * (counts != '1')}, not {len(args)}")
