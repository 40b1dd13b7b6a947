"""The one table of named functions. The reader, the arithmetic and the kernel all work from these records.

``binomial(n, k)`` is the falling-factorial polynomial for an integer ``k >= 0``, is 0 for an integer ``k <
0``, and is the quotient of gammas otherwise.
"""

from dataclasses import KW_ONLY, dataclass
from fractions import Fraction

from .domains import Domain
from .tree import PI, Expr, call, num, var

X, Y = var("x"), var("y")
"""The arguments, in the formulas of a record."""
REALS = Domain()


@dataclass(frozen=True)
class Function:
    """What is known of a function. All of it is trusted."""

    name: str
    domain: Domain | Expr
    """Exactly where it has a value: an interval, or a formula."""
    derivative: Expr | None
    """It holds in the interior of the domain. None if it has no closed form, or if there is a kink."""
    _: KW_ONLY
    trend: int = 0
    """1 if it is continuous and strictly increasing on its domain, and -1 if decreasing."""
    image: Domain = REALS
    """The values of a function with a trend, whose ends are therefore its limits."""
    rational_point: tuple[int, int] | None = None
    """An argument and its value."""
    odd: bool = False
    inverse: Expr | None = None
    """Its inverse on the image."""
    formula: Expr | None = None
    """The same function in terms of others, on its domain."""
    arity: int = 1
    spellings: tuple[str, ...] = ()
    """Its other names in the notation. ``name`` is also Arb's, and NumPy's and SymPy's unless they differ."""
    numpy: str = ""
    sympy: str = ""


def is_whole(x: Expr) -> Expr:
    """The formula that says that a number is an integer."""
    return call("eq", call("floor", x), x)


def _off_poles(x: Expr) -> Expr:
    return call("or", call("gt", x, 0), call("ne", call("floor", x), x))


def _arc(name: str) -> dict:
    return {"spellings": ("arc" + name, "ar" + name)[: 1 + name.endswith("h")], "numpy": "arc" + name}


_EXP, _SIN, _COS, _COSH, _W = (call(name, X) for name in ("exp", "sin", "cos", "cosh", "lambertw"))
_HALF, _ORIGIN = Fraction(1, 2), (0, 0)
_POSITIVE, _NOT_NEGATIVE = Domain(num(0), lo_open=True), Domain(num(0))
_CLOSED, _OPEN = Domain(num(-1), num(1)), Domain(num(-1), num(1), True, True)

# fmt: off
FUNCTIONS: dict[str, Function] = {record.name: record for record in (
    Function("sqrt", _NOT_NEGATIVE, _HALF / call("sqrt", X), trend=1, image=_NOT_NEGATIVE),
    Function("exp", REALS, _EXP, trend=1, image=_POSITIVE, rational_point=(0, 1)),
    Function("log", _POSITIVE, 1 / X, trend=1, rational_point=(1, 0), inverse=_EXP),

    Function("sin", REALS, _COS, rational_point=_ORIGIN, odd=True),
    Function("cos", REALS, -_SIN, rational_point=(0, 1)),
    Function("tan", call("ne", _COS, 0), 1 + call("tan", X) ** 2, rational_point=_ORIGIN, odd=True,
             formula=_SIN / _COS),
    Function("asin", _CLOSED, (1 - X**2) ** -_HALF, trend=1, image=Domain(-PI / 2, PI / 2),
             rational_point=_ORIGIN, odd=True, inverse=_SIN, **_arc("sin")),
    Function("acos", _CLOSED, -(1 - X**2) ** -_HALF, trend=-1, image=Domain(num(0), PI),
             rational_point=(1, 0), formula=PI / 2 - call("asin", X), **_arc("cos")),
    Function("atan", REALS, 1 / (1 + X**2), trend=1, image=Domain(-PI / 2, PI / 2, True, True),
             rational_point=_ORIGIN, odd=True, inverse=call("tan", X), **_arc("tan")),

    Function("sinh", REALS, _COSH, trend=1, rational_point=_ORIGIN, odd=True,
             formula=(_EXP - call("exp", -X)) / 2),
    Function("cosh", REALS, call("sinh", X), rational_point=(0, 1), formula=(_EXP + call("exp", -X)) / 2),
    Function("tanh", REALS, _COSH**-2, trend=1, image=_OPEN, rational_point=_ORIGIN, odd=True,
             formula=1 - 2 / (call("exp", 2 * X) + 1)),
    Function("asinh", REALS, (1 + X**2) ** -_HALF, trend=1, rational_point=_ORIGIN, odd=True,
             formula=call("log", X + call("sqrt", X * X + 1)), **_arc("sinh")),
    Function("acosh", Domain(num(1)), (X**2 - 1) ** -_HALF, trend=1, image=_NOT_NEGATIVE,
             rational_point=(1, 0), formula=call("log", X + call("sqrt", X * X - 1)), **_arc("cosh")),
    Function("atanh", _OPEN, 1 / (1 - X**2), trend=1, rational_point=_ORIGIN, odd=True,
             formula=(call("log", 1 + X) - call("log", 1 - X)) / 2, **_arc("tanh")),

    Function("erf", REALS, 2 / call("sqrt", PI) * call("exp", -(X**2)), trend=1, image=_OPEN,
             rational_point=_ORIGIN, odd=True),
    Function("lambertw", Domain(-call("exp", -1)), call("exp", -_W) / (1 + _W), trend=1,
             image=Domain(num(-1)), rational_point=_ORIGIN, inverse=X * _EXP,
             spellings=("productlog",), sympy="LambertW"),
    Function("gamma", _off_poles(X), None),
    Function("factorial", _off_poles(X + 1), None, formula=call("gamma", X + 1)),
    Function("binomial", call("or", is_whole(Y), call("and", _off_poles(X + 1), _off_poles(X - Y + 1))), None,
             arity=2, spellings=("binom", "choose", "comb")),

    Function("abs", REALS, None, sympy="Abs"),
    Function("floor", REALS, None),
    Function("ceil", REALS, None, formula=-call("floor", -X), spellings=("ceiling",), sympy="ceiling"),
)}
# fmt: on
