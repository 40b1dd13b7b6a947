"""Formulas in one concrete model, as the oracle in conftest.py judges them.

The model is offered as a witness against each formula and against its negation. The goals that the kernel
leaves are judged on a grid. If they all hold, the status that it would grant must be the oracle's.
"""

import itertools
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from lemmata.checks.kernel.goals import Goal, Rejected
from lemmata.checks.kernel.models import matrices
from lemmata.checks.kernel.models.conditions import admitted, examine
from lemmata.checks.kernel.models.slopes import slope
from lemmata.checks.kernel.models.values import NUMBERING
from lemmata.checks.kernel.normal_form.context import Context
from lemmata.checks.prover.statements import read_problem
from lemmata.checks.prover.witnesses.text.reading import read_model
from lemmata.theory.terms import sorts
from lemmata.theory.terms.binders import OMEGA, as_set, bind, everything, indicator, over, value_at
from lemmata.theory.terms.domains import Domain
from lemmata.theory.terms.functions import is_whole
from lemmata.theory.terms.logic import negation
from lemmata.theory.terms.sorts import NUMBER
from lemmata.theory.terms.tree import INFINITY, Expr, call, num, var

GRID = [-20.0, -3.0, -2.0, -1.0, -0.5, -0.25, 0.0, 0.25, 0.5, 0.75, 0.9375, 1.0, 1.5, 2.0]
GRID += [3.0, 4.0, 5.0, 6.0, 7.0, 20.0]
COARSE = [-2.0, 0.0, 0.5, 3.0]
UNKNOWN_FUNCTIONS = [lambda _, c=c: c for c in (-9.0, 0.0, 1.0, 9.0)] + [float]
SIGNS = {"U": [1, 1, -1, -1], "V": [1, -1, 1, -1]}
MODEL = {
    "c": ("reals", 2),
    "f": ("function", "x -> x^2 - x"),
    "a": ("sequence", [0, 3, -1, 2, 1]),
    "b": ("sequence", "k -> piecewise(k >= 1, 1/2^k, 0)"),
    "d": ("sequence", [0, 5, 7, 0]),
    "r": ("sequence in [0, 4]", "k -> piecewise(k <= 1, 4, r_{k - 1}/2 + 1)"),
    "s": ("sequence", "k -> piecewise(k <= 0, 1, r_k - s_{k - 1})"),
    "S": ("set", [1, 2, "log(4)/log(2)", -2]),
    "u": ("vector", [3, -4]),
    "v": ("vector", [1, 2]),
    "A": ("matrix", [[1, 2], [0, -3]]),
    "D": ("matrix", [[4, 0], [0, 1]]),
    "L": ("matrix", [[1, 0], [5, 2]]),
    "M": ("matrix", [[2, 1], [1, 3]]),
    "h": ("function on vectors", "y -> y_1^2*y_2 + y_2"),
    **{name: ("random variable", values) for name, values in SIGNS.items()},
    "X": ("random variable", [0, 0, 1, 3]),
    "W": ("random variable", [0, 1, 1, 2]),
    "Z": ("sequence of random variables", [[0] * 4, SIGNS["U"]]),
    "Y": ("sequence of random variables", [[0] * 4, *SIGNS.values(), [0] * 4]),
}
OVER = {name: kind for name, (kind, _) in MODEL.items()}
x, k = var("x"), var("k")


def read(text):
    return read_problem(text, OVER).claim


def instance(claim):
    """The claim with the unknowns that it needs, their model, and the oracle's values for them."""
    names = claim.variables | ({"r"} if "s" in claim.variables else set())
    kept = {name: MODEL[name] for name in MODEL if name in names}
    problem = replace(read_problem("0 = 0", {name: kind for name, (kind, _) in kept.items()}), claim=claim)
    values = {name: value for name, (_, value) in kept.items()}
    return problem, read_model(problem, values | {"probabilities": ["1/4"] * 4})


def truth(judge, term):
    _, point = instance(term if term.is_formula else call("eq", term, term))
    names = {NUMBERING.name: lambda outcome: outcome + 1.0}
    names |= {name: judge(value, names) for name, value in point.items()}
    return judge(term, names)


def holds(judge, goal):
    formula = Expr("or", *map(negation, goal.context.facts), goal.claim)
    unknowns = [node for node in formula.nodes(under_binders=True) if node.op == "var"]
    numbers = GRID if len(unknowns) < 3 else COARSE
    points = itertools.product(*(numbers if z.sort == NUMBER else UNKNOWN_FUNCTIONS for z in unknowns))
    truths = (judge(formula, dict(zip((z.name for z in unknowns), at, strict=True))) for at in points)
    return False not in truths  # a goal says nothing where it has no value


def granted(judge, claim, choice=()):
    """False for refuted, None for undefined, and True if the model shows neither."""
    try:
        goals, undefined = examine(*instance(claim), lambda *_: choice, refuting=True)
    except Rejected:
        return True
    return not all(holds(judge, goal) for goal in goals) or (False if undefined is None else None)


def agrees(judge, formula, choices=((),), *, decides=True):
    for claim in (formula, negation(formula)):
        expected, found = truth(judge, claim), {granted(judge, claim, choice) for choice in choices}
        assert found <= {True, expected}, claim
        assert expected in found or not decides, claim


def near(judge, text):
    """That a term has the oracle's value, or any if that has none."""
    term = read(f"{text} >= 0").args[0]
    return call("le", abs(term - Fraction(round(1000 * (truth(judge, term) or 0)), 1000)), Fraction(1, 500))


# fmt: off
NUMBERS = [
    "c - c", "0/c", "c^0 + 1^c + c^1", "sqrt(c)^4", "sqrt(c)^3", "sqrt(c)^exp(c)", "(c + 7)^(1/2)",
    "0/exp(c)",
    "exp(c)/exp(1)", "-exp(c)*0", "floor(c/3) + max(c, 1, 3)", "1/(c - 2)", "sqrt(-c)", "exp(c)^c",
    "piecewise(c > 1, 5, 1/(c - 2))", "piecewise(c > 2, 1/(c - 2), 7)",
    "sum(a_k, k, -1, 7)", "sum(a_k, k, 3, 2)", "sum(a_k, k, 1, c/4)", "product(a_k, k, 2, 6)",
    "sum(d_k, k, -oo, oo)", "sum(d_k, k, 3, oo)", "sum(d_k, k, -oo, 2)", "sum(d_k, k, 12, oo)",
    "sum(b_k, k, -2, oo)",
    "product(1 + d_k, k, 1, oo)", "sum(sum(a_j, j, k, 4), k, 1, 5)", "sum(1/a_k, k, 1, 3)",
    "sum(f(x), x in S)", "card(S)", "norm(sum(k*u, k, 1, 3))", "norm(sum(k*u, k, 1, 0))",
    "integral(f(t), t, 0, 3)", "integral(f(t), t, 2, -1)", "integral(0*f(t), t, 0, 1)",
    "integral(piecewise(t > 1, 1, f(t)), t, 0, 2)", "integral(piecewise(t > 1, 1, f(t)), t, 2, 0)",
    "integral(piecewise(t > 1, 0, f(t)), t, 0, oo)", "integral(piecewise(t < 1, 0, f(t)), t, 2, -oo)",
    "integral(piecewise(t < 1, 0, f(t)), t, -oo, 2)", "integral(piecewise(t < 1, f(t), 0), t, 0, oo)",
    "max(a_k, k in integers [1, 5])", "min(a_k, k in integers [2, 4])", "sup(a_k, k in integers [3, 2])",
    "inf(f(x), x in S)", "sup(f(x), x in [c, 1])",
    "r_0 + r_1 + r_4", "s_3", "f'(c)",
    "inner(u, A*v)", "norm(u)", "norm(A)", "trace(A*L - L/c)", "det(A)", "det(outer(u, v) + A)", "u_2",
    "eigmin(M)", "eigmax(M)", "eigmin(D)", "eigmax(D)", "eigmax(A)", "inner(u, transpose(A)*v)",
    "inner(u, A^(-2)*v)", "inner(u, L^3*v)", "inner(u, A^0*v)", "inner(u, M^(1/2)*v)", "inner(u, M^(-3/2)*v)",
    "inner(u, D^(1/2)*v)", "trace(A^(1/2))", "trace(outer(u, u)^(-1))", "norm(0*u + v - u)", "trace(I + A)",
    "E[X^2]", "E[E[X | U]^2]", "E[E[X | U, V]*V]", "P(X > 0)", "E[E[X | Y_1, Y_2]^2]", "E[1/X]",
    "norm(E[X*u])",
]
NOT_COMPUTED = [
    "integral(piecewise(t < 1, sqrt(f(t)), 0), t, 0, oo)",
    "sum(a_k, k, 1, oo)", "product(a_k + 1, k, 2, oo)", "integral(1/f(t), t, 0, 2)",
    "integral(f(t), t, 0, oo)",
    "integral(sqrt(f(t)), t, 2, 0)", "trace(M^(1/3))", "trace(M^sqrt(c))", "trace((exp(c)*M)^(1/2))",
    "sum(k + c, k in integers [1, oo))",
]
FORMULAS = [
    "c = 2 or 1/(c - 2) > 0", "c != 2 and 1/(c - 2) > 0", "c = 2 and 1/(c - 2) > 0", "sqrt(c)^2 >= c",
    "exp(c) > 7",
    "u = v", "u != v", "u_1*v = v*u_1", "A*v = L*v + 0*u", r"M \succeq D", r"M + I \succeq D - I",
    r"A \succeq -9*I", r"M \succ outer(v, v)/4", r"D \succ I", r"D \succeq I", r"-D \succeq 0*I",
    r"M \succeq 3*I/2", "for all k in integers [1, oo): a_k >= -1", "for all k in integers [4, oo): a_k > 1",
    "for all k in integers: a_k <= 3", "for all k in integers [6, oo): a_k = 1",
    "for all k in integers [6, oo): a_k = 0",
    "for all k in integers (-oo, 1]: a_k = 0", "for all k in integers (-oo, 4]: a_k + k > -5",
    "for all k in integers (-oo, -4]: a_k + k < -3", "for all k in integers [9, oo): a_k + k > 9",
    "for all k in integers (1, 3): a_k = 3", "for all k in integers (1, oo): a_k != 0",
    "for all k in integers (-oo, 2): a_k = 0",
    "there exists k in integers [1, oo): a_k + k = 7", "there exists x in [0, 1]: f(x) < 0",
    "there exists x in [1, 2]: f(x) < 0", "for all x in [0, 1]: f(x) <= 0", "for all x in S: x < 2",
    "for all x in reals: x = 1 or x = 0 or f(x) != 0",
    "for all x in reals: piecewise(x > 0, f(x), -f(x)) >= -1",
    "for all x in [1, 3]: x = 1 or 1/f(x) > 0", "for all x in [1, 3]: x > 1 and 1/f(x) > 0",
    "for all x in [0, 1]: piecewise(x > 0, x/x, 1) = c/2",
    "for all x in [0, 1]: piecewise(x > 0, 1, x/(x - 1) + 1) = c/2",
    "for all k in integers [1, 3]: for all x in [0, k]: f(x) <= a_k + 7",
    "for all n in integers [0, oo): sum(c, k, 3, n) = c*max(n - 2, 0)",
    "for all n in integers [0, 9000]: product(c, k, 3, n) > 0",
    "for all y in vectors: inner(y, M*y) >= 0", "for all y in vectors: inner(y, u) <= 9",
    "for all k in integers [2, oo): r_k = r_{k - 1}/2 + 1", "for all k in integers [1, oo): r_k <= 4",
    "independent(U, V)", "independent(U, X)", "independent(U*V, U)", "independent(U, W)", "D*v != v",
    "sum(d_k, k, 1, oo) < oo", "there exists k in integers [6, oo): a_k + k = 1",
    "for all n in integers [9, oo): sum(1 + d_k, k, 1, n) = n + 12",
    "for all n in integers [9, oo): sum(1 + d_k, k, -n, 3) = n + 16",
    "for all n in integers [1, oo): sum(c*k, k, 1, n) = n*(n + 1)",
    "for all n in integers [9, oo): product(d_k, k, 4, n) = 0",
]
UNDECIDED = [
    "for all x in [-1, 2]: integral(sqrt(f(t)), t, 0, x) < -1",
    "for all x in reals: x^2 + 1 > x or 1/(c - 2) > 0",
    "for all x in [-1, 1]: integral(piecewise(t > 0, 1, c), t, 0, x) = min(x, 2*x)",
    "there exists x in [0, 1]: trace((x*M)^(1/2)) = 0",
    "for all x in [0, 2]: 1/f(x) != 0", "for all k in integers [1, oo): 1/(a_k + k - 7) != 0",
    "for all k in integers [1, oo): r_k = 4", "for all k in integers [1, oo): r_k < 4",
    "for all k in integers [1, oo): s_k >= 1", "for all k in integers [0, oo): r_k = r_{k - 1}/2 + 1",
    "for all x in [0, 1]: piecewise(x > 0, 1, 1/x) = c/2",
]
EXTREMA = [
    "sup(f(x), x in [0, 2])", "inf(f(x), x in [0, 2])", "max(f(x), x in [-1, 1])", "min(f(x), x in reals)",
    "max(a_k, k in integers [1, oo))", "inf(-a_k, k in integers [4, oo))",
]
OPEN_EXTREMA = ["max(f(x), x in (0, 2))", "sup(f(x), x in reals)"]
OPEN_EXTREMA += ["sup(f(x), x in (1, 2))", "inf(f(x), x in (1, 2))"]
# fmt: on
CHOICES = [
    (num(Fraction(slack)), *map(num, map(Fraction, points)))
    for slack, *points in map(str.split, ["0 2", "0 1/2", "0 -1", "0 1", "0 9", "0 0 2", "2 1", "3/2 3/2"])
]


@pytest.mark.parametrize("text", [*NUMBERS, *NOT_COMPUTED])
def test_a_number_has_its_value(judge, text):
    agrees(judge, near(judge, text), decides=text in NUMBERS)


@pytest.mark.parametrize("text", [*FORMULAS, *UNDECIDED])
def test_a_formula_has_its_truth(judge, text):
    agrees(judge, read(text), decides=text in FORMULAS)


@pytest.mark.parametrize("text", [*EXTREMA, *OPEN_EXTREMA])
def test_no_choice_of_points_gives_an_extremum_another_value(judge, text):
    agrees(judge, near(judge, text), CHOICES, decides=text in EXTREMA)


def test_a_gradient_has_each_coordinate(judge):
    assert granted(judge, read("inner(grad(h)(v), u) != 3*4 - 4*2")) is False


def test_there_is_no_third_coordinate(judge):
    assert granted(judge, read("u_3 + u_1 = 3")) is None


def function(text):
    return read_model(read_problem("f(0) = 0", {"f": "function"}), {"f": f"x -> {text}"})["f"]


SMOOTH = ["x^2", "-x^2", "x^3", "2*x", "-x", "1/(1 + x^2)", "sin(x)", "0*x", "x^2 - 3*x"]
SMOOTH += ["-sqrt(x^2 + 1)", "-1/x"]
KINKED = [
    "abs(x)",
    "-abs(x - 1)",
    "max(x, 0)^2",
    "-max(x, 0)^2",
    "min(x, 1)",
    "max(x, 2*x)",
    "abs(x)^2",
    "x*abs(x)",
    "sqrt(x^2)",
    "min(x, 1/2)",
    "x^2 - abs(x - 5/2)",
]
SETS = [everything(NUMBER), as_set(Domain(num(0), num(1))), as_set(Domain(num(1), lo_open=True))]
SETS += [bind(x, call("ne", x, 0)), bind(x, call("gt", abs(x), 0)), bind(x, call("lt", x, x**2))]
ADJECTIVES = [
    ("increasing",),
    ("decreasing",),
    ("differentiable",),
    ("concave",),
    ("convex", 0),
    ("convex", 3),
]
ADJECTIVES += [(op, constant) for op in ("lipschitz", "smooth") for constant in (-2, Fraction(1, 2), 2)]


@pytest.mark.parametrize("text", [*SMOOTH, *KINKED, "piecewise(x > 0, 1, 0)"])
def test_a_function_has_no_adjective_that_it_lacks(judge, text):
    f, shown = function(text), 0
    for where, (op, *constant) in itertools.product(SETS, ADJECTIVES):
        formula = call(op, f, where, *constant)
        if granted(judge, negation(formula)) is False:
            shown += 1
            assert judge(formula, {}), formula
    assert shown


@pytest.mark.parametrize(
    ("kind", "honest", "forged"),
    [
        ("increasing sequence", "k -> k", ["k -> -k", "k -> piecewise(k = 2, 1, 0)", "k -> (-1)^k"]),
        ("decreasing sequence", "k -> -k", ["k -> k"]),
        ("bounded sequence", "k -> (-1)^k", ["k -> -2^abs(k)", "k -> piecewise(k < 0, 2^(-k), 0)"]),
        ("convex function on vectors", "y -> y_1^2 + y_2", ["y -> y_1*y_2 + y_1^2/2", "y -> -abs(y_2)"]),
        ("2-strongly convex function on vectors", "y -> norm(y)^2", ["y -> 9*y_1^2"]),
        ("2-smooth function on vectors", "y -> y_1*y_2", ["y -> 2*y_2^2", "y -> 2*max(y_2, 0)^2"]),
        ("2-Lipschitz function on vectors", "y -> y_1 + y_2", ["y -> 2*y_1 - y_2", "y -> 3*abs(y_2)"]),
        ("continuous function on vectors", "y -> abs(y_1)", ["y -> floor(y_2)"]),
        ("function on [1, 3]", "x -> 1/x", ["x -> 1/(x - 2)"]),
        ("bounded function", "x, y -> sin(y)", ["x, y -> 10^7*y*(y - floor(y))"]),
        ("sequence", "k -> 1/(2*k - 1)", ["k -> 1/(k + 2)"]),
    ],
)
def test_a_value_is_of_its_kind(judge, kind, honest, forged):
    claim = "g(0, 0) = 1" if "," in honest else "0 = 1"
    problem = read_problem(claim, {"u": "vector", "g": kind})

    def is_admitted(formula):
        point = read_model(problem, {"u": [1, 0], "g": formula})
        try:
            goals, _ = examine(problem, point, lambda *_: (), refuting=True)
        except Rejected:
            return False
        return all(holds(judge, goal) for goal in goals)

    assert [*filter(is_admitted, [honest, *forged])] == [honest]


SLOPES = [
    *SMOOTH[:3],
    *KINKED,
    "x*x*(x + 1)",
    "x/(x^2 + 1)",
    "(x^2 + 1)^x",
    "x^x",
    "abs(x)^3",
    "abs(x)^1",
    "max(x, 0)^1",
]
SLOPES += [
    "max(x, 1)^2",
    "max(x, 0)^3",
    "abs(x)^(3/2)",
    "(x^2)^(1/2)",
    "sqrt(x^2)",
    "asin(1 - x^2)",
    "x^0",
    "x^(-2)",
]
SLOPES += ["(x^2)^(x + 1/2)", "piecewise(x > 0, x, 0)", "floor(x)", "max(x, 0, -x)", "min(x, 0)^2", "exp(-x)"]


SLOPES += ["2^(3*x)", "abs(2*x)^2", "max(2*x, 0)^2", "(x^0)^2"]


@pytest.mark.parametrize("text", SLOPES)
def test_a_slope_is_the_derivative_wherever_its_conditions_hold(judge, text):
    f = function(text)
    try:
        rate, conditions = slope(value_at(f, x), {"x": num(1)})
    except Rejected:
        assert text in ("piecewise(x > 0, x, 0)", "floor(x)", "max(x, 0, -x)")
        return
    places = [{"x": at} for at in (-2.0, -0.5, 0.0, 0.5, 1.0, 2.0)]
    places = [
        at for at in places if judge(value_at(f, x), at) is not None and judge(Expr("and", *conditions), at)
    ]
    assert places
    for at in places:
        expected = judge(value_at(call("gradient", f), x), at)
        assert judge(rate, at) == pytest.approx(expected, rel=1e-3, abs=1e-3), at


def test_matrices_of_three_rows(judge):
    def exact(array):
        return tuple(tuple(map(num, row)) for row in array.tolist())

    def rounded(rows):
        return np.array([[judge(entry, {}) for entry in row] for row in rows])

    full = np.array([[2, 1, 0], [1, 3, -1], [0, -1, 5]])
    assert matrices.det(exact(full)) == num(23)
    assert rounded(matrices.matrix_power(exact(full), num(-2))) @ full @ full == pytest.approx(np.eye(3))
    assert sorted(minor.number for minor in matrices.principal_minors(exact(full))) == [
        2,
        3,
        5,
        5,
        10,
        14,
        23,
    ]
    assert judge(matrices.norm(exact(full[:2])), {}) == pytest.approx(np.linalg.norm(full[:2], 2))
    for beyond in (
        lambda a: matrices.eigenvalue("max", a),
        lambda a: matrices.matrix_power(a, num(Fraction(1, 2))),
    ):
        with pytest.raises(Rejected):
            beyond(exact(full))


def sigma(*terms):
    return call("generated", *terms)


U, V, X = (var(name, sorts.function(sorts.OUTCOME, NUMBER)) for name in "UVX")
Y = var("Y", sorts.sequence(U.sort))


@pytest.mark.parametrize(
    "formula",
    [
        *(
            call("same_law", U, other)
            for other in (
                V,
                X,
                bind(OMEGA, call("max", value_at(U, OMEGA), 0)),
                bind(OMEGA, abs(value_at(U, OMEGA))),
            )
        ),
        *(call("coarser", sigma(first), sigma(*second)) for first, *second in ((U, X), (X, U), (X, U, V))),
        *(
            call("coarser", sigma(X), over("join", k, call("range", 1, hi), sigma(value_at(Y, k))))
            for hi in (1, 2, INFINITY)
        ),
        call("mutually_independent", Y),
    ],
    ids=repr,
)
def test_what_is_known_and_what_is_independent(judge, formula):
    agrees(judge, formula)


z, Z, LATE = var("z"), var("Z", Y.sort), call("range", 9, INFINITY)
E1 = Expr("basis", num(1), sort=sorts.vector())


y = var("y", E1.sort)
FIRST_IS_1, SQUARE_IS_2 = call("eq", call("inner", y, E1), 1), call("eq", call("inner", y, y), 2)
GAPPED = bind(x, call("and", is_whole(x), call("ge", x, 1), call("ne", x, 2)))


def such_that(*tests):
    return bind(x, call("and", *tests))


def one_of(*values):
    return call("or", *(call("eq", x, value) for value in values))


def for_each_z(formula):
    return over("forall", z, as_set(Domain(num(0), num(3))), formula)


def count(where):
    return over("integral", x, call("counting", where), num(1))


# fmt: off
OVER_SETS = {
    "a set is more than its points": over(
        "forall", x, such_that(call("or", one_of(1), call("gt", x, 2))), call("lt", x, 2)),
    "an equation need not give a point": call("eq", count(such_that(one_of(x**2))), 2),
    "two points may be one": for_each_z(call("eq", count(such_that(one_of(1, z))), 2)),
    "whole numbers from a fraction on": over(
        "forall", x, such_that(is_whole(x), call("gt", 2 * x, 3)), call("gt", x, 2)),
    "and up to one": over("forall", x, such_that(is_whole(x), call("lt", 2 * x, 3)), call("lt", x, 1)),
    "not all of a range": for_each_z(
        call("eq", count(such_that(is_whole(x), call("ge", x, 1), call("le", x, z))), call("floor", z))),
    "a factor may be left out": for_each_z(
        call("gt", over("product", x, such_that(one_of(1, 2), call("lt", x, z)), x), 0)),
    "so may the best point": for_each_z(
        call("eq", over("sup", x, such_that(one_of(-1, 2), call("lt", x, z)), x), 2)),
    "the far terms of a family count": call(
        "coarser", sigma(U), over("join", k, LATE, sigma(value_at(Z, k)))),
    "unless there are none": call(
        "coarser", sigma(U), over("join", k, bind(k, call("lt", call("exp", k), k)), sigma(U))),
    "each coordinate is bounded": call(
        "bounded", bind(x, 10**7 * x * E1 + 0 * var("u", E1.sort)), everything(NUMBER)),
    "a Lipschitz constant is not negative": call(
        "lipschitz", bind(x, x * var("u", E1.sort)), everything(NUMBER), -9),
    "a set need not be a range": call(
        "eq", over("integral", x, call("counting", GAPPED), indicator(call("le", x, 3))), 2),
    "an infinite set has no count": call("ge", count(GAPPED), 0),
    "each coordinate is summed over": call(
        "eq", over("integral", y, call("counting", bind(y, call("and", FIRST_IS_1, SQUARE_IS_2))), num(1)),
        call("inner", var("v", E1.sort), E1) + 1),
    "the zero vector": call("eq", var("u", E1.sort) + Expr("zero", sort=E1.sort), var("u", E1.sort)),
}
# fmt: on


@pytest.mark.parametrize("name", OVER_SETS)
def test_what_the_notation_does_not_write(judge, name):
    agrees(judge, OVER_SETS[name], decides=False)


def test_a_function_of_matrices_is_not_measured_by_its_entries(judge):
    """The trace is sqrt(2)-Lipschitz in the entries, and only 2-Lipschitz in the operator norm."""
    m = var("m", sorts.matrix())
    formula = call(
        "lipschitz",
        bind(m, call("trace", m) + call("trace", var("D", m.sort))),
        everything(m.sort),
        Fraction(3, 2),
    )
    assert granted(judge, negation(formula)) is True


@pytest.mark.parametrize(
    ("kind", "formula"),
    [
        ("sequence in [0, 9]", "piecewise(k <= 1, 0, g_{k - 1} + 1)"),
        ("sequence in [1, c]", "piecewise(k <= 1, 1, g_{k - 1})"),
        ("sequence of vectors in [0, 9]", "piecewise(k <= 1, u, g_{k - 1} + u)"),
    ],
)
def test_a_recursion_is_not_taken_to_stay_in_its_range(judge, kind, formula):
    problem = read_problem("0 = 1", {"c": "reals", "u": "vector", "g": kind})
    point = read_model(problem, {"c": 0, "u": [1, 0], "g": f"k -> {formula}"})
    with suppress(Rejected):
        scope = admitted(problem, point, lambda *_: ()).scope
        goals = [
            Goal(Context().assume(*guards, *scope.facts * bool(guards)), need) for guards, need in scope.needs
        ]
        assert not all(holds(judge, goal) for goal in goals)
