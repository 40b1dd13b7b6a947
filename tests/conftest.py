"""Random expressions, and mpmath as an independent oracle for them."""

import operator
from fractions import Fraction
from functools import partial, reduce
from types import SimpleNamespace

import mpmath
import pytest
from lemmata.theory.terms.functions import FUNCTIONS
from lemmata.theory.terms.tree import PI, Expr, call, num, var

UNARY = sorted(name for name, record in FUNCTIONS.items() if record.arity == 1)
mp = mpmath.mp.clone()
mp.prec = 400
SMOOTH = ("sin", "cos", "atan", "tanh", "erf", "asinh")
EXPONENTS = [2, 2, 3, 4, -1, -2, 0, Fraction(1, 2), Fraction(1, 3), Fraction(3, 2), Fraction(-1, 2)]


class NoValue(Exception):
    pass


class TooDelicate(Exception):
    """The oracle itself cannot be trusted here."""


def rational(rng, size=3):
    bottom = rng.choice([1, 1, 2, 3, 4, 10])
    return Fraction(rng.randint(-size * bottom, size * bottom), bottom)


def expression(rng, names, depth, total=False):
    """With ``total``, it is defined everywhere and of a moderate size."""

    def part():
        return expression(rng, names, depth - rng.choice([1, 1, 2]), total)

    roll = rng.random()
    if depth <= 0:
        return var(rng.choice(names)) if roll < 0.75 else num(rational(rng)) if roll < 0.97 else PI
    if roll < 0.45:
        return call(rng.choice(["add", "sub", "mul"]), part(), part())
    if roll < 0.53:
        return part() / (1 + part() ** 2 if total else part())
    if roll < 0.6:
        return call(rng.choice(["max", "min"]), part(), part())
    if roll < 0.64:
        return call("piecewise", call(rng.choice(["lt", "le", "gt", "ge"]), part(), part()), part(), part())
    if total:
        inner = part()
        shapes = [
            inner**2,
            abs(inner),
            call("sqrt", abs(inner)),
            call("exp", -(inner**2)),
            call("log", 1 + inner**2),
        ]
        return rng.choice(shapes + [call(op, inner) for op in SMOOTH])
    if roll < 0.72:
        return part() ** rng.choice(EXPONENTS)
    if roll < 0.76:
        return call(rng.choice(["pow", "pow", "binomial"]), part(), part())
    return call(rng.choice(UNARY), part())


def random_side(rng, infinite=0.0, openness=0.0):
    lo = rational(rng)
    hi = lo + rng.choice([Fraction(1, 1000), Fraction(1, 3), 1, 1, 2, 5])
    ends = [None if rng.random() < infinite else end for end in (lo, hi)]
    return (*ends, *[end is None or rng.random() < openness for end in ends])


def random_point(rng, side):
    lo, hi, lo_open, hi_open = side
    reach = 10 ** rng.randint(0, 6)
    lo = lo if lo is not None else (hi or 0) - reach
    hi = hi if hi is not None else lo + 2 * reach
    shares = [Fraction(rng.randint(1, 999), 1000)] * 3 + [
        Fraction(1, 2),
        Fraction(1, 10**9),
        1 - Fraction(1, 10**9),
    ]
    return lo + (hi - lo) * Fraction(rng.choice(shares + [0] * (not lo_open) + [1] * (not hi_open)))


def real(value):
    return mp.mpf(value.numerator) / value.denominator if isinstance(value, Fraction | int) else mp.mpf(value)


def _clear_of(value, edge):
    if not isinstance(value, Fraction) and abs(value - edge) < mp.mpf(2) ** -150:
        raise TooDelicate


def _power(base, exponent):
    _clear_of(base, 0)
    if base <= 0:
        _clear_of(exponent, mp.nint(real(exponent)))
    if (base == 0 and exponent < 0) or (base < 0 and exponent != int(exponent)):
        raise NoValue
    if abs(exponent) > 1000:
        raise TooDelicate
    if isinstance(base, Fraction) and isinstance(exponent, Fraction) and exponent.denominator == 1:
        return base**exponent
    return real(base) ** real(exponent)


def _binomial(n, k):
    _clear_of(k, mp.nint(real(k)))
    if k != int(k):
        top, left, right = (_unary("gamma", x) for x in (n + 1, k + 1, _arithmetic(operator.sub, n, k) + 1))
        return real(top) / real(left) / real(right)
    if k > 1000:
        raise TooDelicate
    return mp.fprod((real(n) - i) / (i + 1) for i in range(int(k))) if k >= 0 else Fraction(0)


def _unary(op, x):
    if op == "factorial":
        return _unary("gamma", x + 1)
    if op in ("floor", "ceil", "gamma", "asin", "acos", "acosh", "atanh"):
        _clear_of(x, mp.nint(real(x)))
    if op in ("log", "sqrt"):
        _clear_of(x, 0)
    if op == "tan":
        _clear_of(mp.cos(real(x)), 0)
    if op in ("exp", "sinh", "cosh", "gamma") and abs(x) > 10**4:
        raise TooDelicate
    if op in ("floor", "ceil"):
        return Fraction(int(getattr(mp, op)(real(x))))
    if op == "gamma" and x <= 0 and x == int(x):
        raise NoValue
    result = abs(x) if op == "abs" else getattr(mp, op)(real(x))
    if isinstance(result, mp.mpc) or not (isinstance(result, Fraction) or mp.isfinite(result)):
        raise NoValue
    exact = isinstance(x, Fraction) and x in (0, 1) and result in (0, 1)
    return Fraction(int(result)) if exact else result


def _arithmetic(function, x, y):
    return (
        function(x, y) if isinstance(x, Fraction) and isinstance(y, Fraction) else function(real(x), real(y))
    )


def _value(expr: Expr, at):
    op = expr.op
    if op in ("and", "or", "not"):
        truths = (_value(arg, at) for arg in expr.args)
        return all(truths) if op == "and" else any(truths) if op == "or" else not next(truths)
    if op == "defined":
        try:
            return _value(expr.args[0], at) is not None
        except NoValue:
            return False
    if not expr.args:
        return expr.number if op == "num" else +mp.pi if op == "pi" else at[expr.name]
    if op == "piecewise":
        return _value(expr.args[1 if _value(expr.args[0], at) else 2], at)
    args = [_value(arg, at) for arg in expr.args]
    if any(abs(arg) > 10**40 for arg in args):
        raise TooDelicate
    if len(args) == 1:
        return -args[0] if op == "neg" else _unary(op, args[0])
    if op in ("pow", "binomial"):
        return _power(*args) if op == "pow" else _binomial(*args)
    if op == "div":
        _clear_of(args[1], 0)
        if args[1] == 0:
            raise NoValue
    if expr.is_formula and expr.args[0] != expr.args[1]:
        _clear_of(_arithmetic(operator.sub, *args), 0)
    function = {"max": max, "min": min, "div": operator.truediv}.get(op) or getattr(operator, op)
    return reduce(partial(_arithmetic, function), args)


def value(expr, at):
    """The value; None where there is none; or NotImplemented where the oracle cannot tell."""
    try:
        return real(_value(expr, at))
    except NoValue:
        return None
    except TooDelicate:
        return NotImplemented


def end(ball):
    """An exact end of an interval, for mpmath."""
    if ball.is_finite():
        return mp.ldexp(*map(int, ball.man_exp()))
    assert not ball.is_nan()
    return mp.inf if ball > 0 else -mp.inf


def within(lo, truth, hi):
    slack = mp.mpf(2) ** -180 * (1 + abs(truth))
    return real(lo) - slack <= truth <= real(hi) + slack


@pytest.fixture(scope="session")
def oracle():
    return SimpleNamespace(
        mp=mp,
        expression=expression,
        rational=rational,
        value=value,
        real=real,
        end=end,
        within=within,
        exact=_value,
        side=random_side,
        point=random_point,
    )
