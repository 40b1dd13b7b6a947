"""Seeded random tests. LEMMATA_FUZZ multiplies the number of cases."""

import os
import random
from fractions import Fraction

import mpmath
import pytest
import sympy
from lemmata.theory import InputError
from lemmata.theory.notation import (
    Expr,
    num,
    read_declaration,
    read_domain,
    read_expression,
    read_formula,
    read_over,
    to_latex,
    to_sympy,
    to_text,
    var,
)
from lemmata.theory.notation.elaboration.built_in import REFUSED
from lemmata.theory.notation.syntax.vocabulary import SYMBOLS
from lemmata.theory.terms.functions import FUNCTIONS
from lemmata.theory.terms.tree import COMPARISONS, PI

UNARY = sorted(name for name, record in FUNCTIONS.items() if record.arity == 1)
SCALE = int(os.environ.get("LEMMATA_FUZZ", "1"))
NAMES = [
    "x",
    "n",
    "e",
    "pi",
    "gamma",
    "eps",
    "x_1",
    "x2",
    "R_hat_n",
    "x'",
    "y_star",
    "B_G",
    "rate",
    "a_i_j",
    "exp",
]
NUMBERS = ["0", "1", "2", "-1", "3", "10", "1/2", "-2/3", "0.16", "1e-9", "25e11", "333.75", "1/3"]
OPERATIONS = {
    "add": lambda *args: sum(args),
    "mul": lambda *args: mpmath.fprod(args),
    "sub": lambda x, y: x - y,
    "neg": lambda x: -x,
    "div": lambda x, y: x / y,
    "pow": lambda x, y: x**y,
    "abs": abs,
    "max": max,
    "min": min,
    "not": lambda x: not x,
    "and": lambda *args: all(args),
    "or": lambda *args: any(args),
    "pi": lambda: +mpmath.pi,
    **{op: lambda x, y, op=op: getattr(x, f"__{op}__")(y) for op in COMPARISONS},
}


def random_expression(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(
            [var(rng.choice(NAMES)), num(Fraction(rng.choice(NUMBERS))), var("x"), PI][: 3 + depth % 2]
        )
    op = rng.choice(["add", "mul", "mul", "sub", "neg", "div", "div", "pow", "log", "exp", "unary", "other"])
    if op == "unary":
        op = rng.choice(UNARY)
    if op == "other":
        op = rng.choice(["max", "min", "binomial", "piecewise", "abs", "factorial"])
    count = 1 if op in UNARY or op == "neg" else rng.choice([2, 3]) if op in ("add", "mul", "max") else 2
    condition = [random_formula(rng, depth - 1)] if op == "piecewise" else []
    return Expr(op, *condition, *(random_expression(rng, depth - 1) for _ in range(count)))


def random_formula(rng, depth):
    if depth and (op := rng.choice(["and", "or", "not", "", "", ""])):
        return Expr(op, *(random_formula(rng, depth - 1) for _ in range(1 if op == "not" else 2)))
    return Expr(rng.choice(sorted(COMPARISONS)), random_expression(rng, depth), random_expression(rng, depth))


def fingerprint(expr):
    """The exact value when every function and relation is replaced by a random function of its arguments.

    Two trees agree just when they differ by the laws of arithmetic, whether or not they are defined.
    """
    args = [fingerprint(arg) for arg in expr.args]
    if expr.op == "num":
        return expr.number
    if expr.op == "pow" and args[0] == 10 and args[1].denominator == 1 and abs(args[1]) < 99:
        return args[0] ** args[1]
    if expr.op == "pow" and args[0] == fingerprint(Expr("exp", num(1))):
        return fingerprint(Expr("exp", expr.args[1]))
    if expr.op in ("add", "sub", "neg") or (expr.op == "div" and args[1]):
        return OPERATIONS[expr.op](*args)
    if expr.op in ("mul", "and"):
        return args[0] * fingerprint(Expr(expr.op, *expr.args[1:])) if args else Fraction(1)
    if expr.op == "div":
        return args[0] * 1234567
    return Fraction(random.Random(f"{expr.op}{expr.name}{args}").randrange(10**20))


@pytest.mark.parametrize("printer", [to_text, to_latex])
def test_what_is_printed_reads_back(printer):
    rng = random.Random(1)
    for _ in range(300 * SCALE):
        formula = random_formula(rng, 3)
        text = printer(formula, NAMES[: rng.choice([0, len(NAMES)])])
        assert fingerprint(read_formula(text, formula.variables)) == fingerprint(formula), text


def value(expr, largest=1000):
    if expr.op == "var":
        return mpmath.mpf(2 + NAMES.index(expr.name)) / 19
    if expr.op == "num" and abs(expr.number) > largest:
        raise ValueError
    if expr.op == "num":
        return mpmath.mpf(expr.number.numerator) / expr.number.denominator
    if expr.op == "piecewise":
        return value(expr.args[1 if value(expr.args[0], largest) else 2], largest)
    args = [value(arg, largest) for arg in expr.args]
    result = (OPERATIONS.get(expr.op) or getattr(mpmath, expr.op))(*args)
    if isinstance(result, mpmath.mpc) or not abs(result) < largest:
        raise ValueError
    return result


def test_sympy_round_trip_keeps_the_value():
    rng, compared = random.Random(2), 0
    for _ in range(150 * SCALE):
        expr = random_expression(rng, 2)
        with mpmath.workdps(40):
            try:
                before = value(expr)
            except (ValueError, ZeroDivisionError):
                continue
            converted = to_sympy(expr, sympy.symbols(NAMES, positive=True))
            if converted.has(sympy.re, sympy.im, sympy.arg, sympy.I, sympy.zoo):  # from a case not taken
                continue
            after = value(read_expression(converted, NAMES), largest=float("inf"))
            assert mpmath.almosteq(before, after, 1e-25, 1e-25), expr
            compared += 1
    assert compared > 75 * SCALE


FRAGMENTS = [
    *SYMBOLS,
    *list(REFUSED)[::9],
    *(list("xxxnne12 (){}[]|,^_-+<") * 6),
    *r"\left \right \big \begin{cases} \end{cases} \begin{align} \end{align} \text{ \hat \label \log".split(),  # noqa: SIM905
    *r"\sum_{i=1}^3 \prod sum( max( Piecewise( Eq( \sin \operatorname{ \overset".split(),  # noqa: SIM905
    *r"\rm i x_i 1e9 .5 ² ₁ ½ '".split(),  # noqa: SIM905
    *("\n", "\x00", "\ud800", "é", "\\", "%", "integers", "R", "...", "\\cap", "positive", "0,5"),
]


def test_any_text_is_read_or_refused():
    rng, read = random.Random(3), 0
    readers = [
        lambda text: read_formula(text, NAMES),
        lambda text: read_expression(text, NAMES),
        read_expression,
        read_domain,
        lambda text: read_over(read_declaration(text)),
    ]
    for _ in range(2500 * SCALE):
        seed = rng.choice(["", "", "x in [0, 1]", "{1, ..., 9}", "0 < x, y < 1", None, None, None])
        text = rng.choice([to_text, to_latex])(random_formula(rng, 1)) if seed is None else seed
        for _ in range(rng.randint(1, 2 if text else 7)):
            place = rng.randint(0, len(text))
            text = text[:place] + rng.choice(FRAGMENTS) + text[place + rng.choice([0, 0, 1, 3]) :]
        for reader in readers:
            try:
                result = reader(text)
            except InputError as error:
                assert str(error)
                continue
            read += 1
            if isinstance(result, Expr):
                assert all(node.op not in ("oo", "list", "sum", "prod") for node in result.nodes()), text
    assert read > 100 * SCALE
