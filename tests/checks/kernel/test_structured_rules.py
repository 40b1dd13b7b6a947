"""Forged proofs with binders, functions and vectors. Each claim is false, or undefined somewhere."""

from fractions import Fraction

import pytest
from lemmata.checks.kernel.checker import Certificate, check, obligations, walk
from lemmata.checks.kernel.goals import Goal, Rejected, Step
from lemmata.checks.kernel.normal_form.context import Context
from lemmata.checks.kernel.problem import Problem
from lemmata.checks.kernel.rules import premises
from lemmata.theory.terms.binders import bind, everything, indicator, over, summation, value_at
from lemmata.theory.terms.domains import Domain
from lemmata.theory.terms.kinds import Kind
from lemmata.theory.terms.sorts import NUMBER, TRUTH, function, matrix, measure_on, sequence, vector
from lemmata.theory.terms.tree import FALSE, INFINITY, Expr, call, num, var

x, y, t, k = map(var, "xytk")
f, g = (var(name, function(NUMBER, NUMBER)) for name in "fg")
a, u, v, A = var("a", sequence(NUMBER)), var("u", vector()), var("v", vector()), var("A", matrix())
mu, tally = var("mu", measure_on(NUMBER)), var("tally", function(TRUTH, NUMBER))
ZERO, ONE, HALF = num(0), num(1), num(Fraction(1, 2))
NOT_EVIDENT, NOT_NEW = "the goal is not evident", "the name is not new"


def named(op):
    return lambda *args: call(op, *args)


lt, le, eq, ne, ge, gt, both = map(named, ("lt", "le", "eq", "ne", "ge", "gt", "and"))
defined, finite, inner, trace = map(named, ("defined", "finite", "inner", "trace"))


def forall(variable, body, where=None):
    return over("forall", variable, where and bind(variable, where), body)


def exists(variable, body, where=None):
    return over("exists", variable, where and bind(variable, where), body)


def step(words, *terms):
    rule, _, text = words.partition(" ")
    return Step(rule, terms, text)


def problem(given, claim, **declared):
    leaves = (node for each in (*given, claim) for node in each.nodes(under_binders=True) if node.op == "var")
    kinds = {node.name: Domain() if node.sort == NUMBER else Kind(node.sort) for node in leaves}
    return Problem(claim, kinds | declared, tuple(given))


SOME_LARGE, ALL_LARGE, SERIES = exists(t, gt(t, 1)), forall(t, gt(t, 1)), summation(k, 1, INFINITY, 1 / k)
EQUAL_SUMS = forall(f, eq(*[Expr("integral", call("counting", call("range", 0, 0)), f)] * 2))
MASS = over("integral", t, mu, ONE)
NO_NEGATIVE_MASS = forall(mu, call("or", call("not", finite(MASS)), ge(MASS, 0)))
BY_A_SEQUENCE = Expr("forall", everything(NUMBER), var("s", sequence(TRUTH)))
SLOPE, ORIGIN = call("gradient", f), bind(t, eq(t, 0))
GUARDED = value_at(tally, both(gt(x, 0), gt(indicator(gt(1 / x, 1)), 0)))

# The hypotheses, the claim, the proof, and the one requirement that refuses it.
# fmt: off
FORGERIES = {
    "fix: the body": ([], forall(t, gt(t, 1), gt(t, 0)), [step("fix", y)]),
    "fix: the name is not in a fact": ([gt(x, 1)], ALL_LARGE, [step("fix", x)], NOT_NEW),
    "fix: the name is not in the claim": ([], forall(t, ge(t, x)), [step("fix", x)], NOT_NEW),
    "fix: the name is a variable": ([], ALL_LARGE, [step("fix", num(2))], NOT_NEW),
    "fix: the claim is about all points": (
        [], exists(t, gt(t, 1), both(gt(t, 1), lt(t, 0))), [step("fix", y)], "the claim is not about all"),
    "fix: a range has both its ends": (
        [], over("forall", k, call("range", 1, 3), both(gt(k, 1), lt(k, 3))), [step("fix", y)]),

    "choose: the claim": ([SOME_LARGE], gt(x, 1), [step("choose", SOME_LARGE, y)]),
    "choose: the name is not in the claim": ([SOME_LARGE], gt(x, 1), [step("choose", SOME_LARGE, x)],
        NOT_NEW),
    "choose: the name is not in a fact": (
        [SOME_LARGE, lt(y, 0)], gt(x, 1), [step("choose", SOME_LARGE, y)], NOT_NEW),
    "choose: the name is a variable": ([SOME_LARGE], gt(x, 1), [step("choose", SOME_LARGE, ZERO)], NOT_NEW),
    "choose: it is a fact": ([], gt(x, 1), [step("choose", exists(t, lt(t, t)), y)], "it names what is not"),
    "choose: the fact is about some point": (
        [none := forall(t, lt(t, 0), both(gt(t, 1), lt(t, 0)))], gt(x, 1), [step("choose", none, y)],
        "it takes a fact about some point"),

    "note: the claim": ([gt(x, 0)], gt(1 / x, 1), [step("note")]),
    "parts: the term": ([], defined(1 / x), [step("parts")]),
    "parts: a series": ([], defined(SERIES), [step("parts")]),
    "parts: the claim is that a term is defined": ([], gt(x, 0), [step("parts")], "the claim is not that"),

    "theorem: a premise": ([], gt(x, 1), [step("theorem instance", ALL_LARGE, x)]),
    "theorem: the claim": ([], gt(inner(u, u), 0), [step("theorem gram", u)]),
    "theorem: its terms are defined": ([], ne(x, 0), [step("theorem gram", u / x)]),

    "generalize: the claim": ([], ge(value_at(f, x), 0), [step("generalize")]),
    "generalize: they are facts": (
        [], wanted := ge(value_at(f, x), 0), [step("generalize", wanted)], "it names what is not a fact"),
    "generalize: two terms get two names": ([], eq(value_at(f, x), value_at(f, y)), [step("generalize")]),
    "generalize: the names are new": (
        [known := gt(var("v1"), 0)], gt(value_at(f, x), 0), [step("generalize", known)]),
    "generalize: a square may vanish": ([], gt(inner(u, u), 0), [step("generalize")]),
    "generalize: a value need not be whole": (
        [gt(value_at(f, x), 0)], ge(value_at(f, x), 1), [step("generalize")]),
    "generalize: two formulas get two names": (
        [SOME_LARGE], ALL_LARGE, [step("generalize", SOME_LARGE)]),
    "generalize: equal vectors are not apart": (
        [same := eq(u, v)], gt(inner(u - v, u - v), 0), [step("generalize", same)]),
    "generalize: vectors may differ": ([], eq(u, v), [step("generalize")]),

    "defined: the terms of a sum": ([], eq(*[summation(k, 0, 3, 1 / k)] * 2), []),
    "defined: the ends of a sum": ([], eq(*[summation(k, 0, x, k)] * 2), []),
    "defined: an index is not a variable of its name": ([gt(k, 0)], eq(*[summation(k, 0, 3, 1 / k)] * 2), []),
    "defined: a series": ([], eq(SERIES, SERIES), []),
    "defined: a series of unknowns that a proof brings in": (
        [], finite(some := summation(k, 1, INFINITY, value_at(a, k))), [step("have", eq(some, some))]),
    "defined: a series of a known vector": ([], eq(*[summation(k, 1, INFINITY, u)] * 2), []),
    "defined: an empty maximum of unknowns": (
        [], eq(*[over("maximum", k, call("range", 1, 0), value_at(a, k))] * 2), []),
    "defined: an empty maximum": ([], eq(*[over("maximum", k, call("range", 1, 0), k)] * 2), []),
    "defined: the set of a binder": ([], defined(forall(t, eq(t, t), gt(1 / t, 0))), [step("parts")]),
    "defined: a reversed integral": ([], defined(finite(over("integral", t, call("lebesgue", 1, -1), 1 / t))),
                                     [step("parts")]),
    "defined: the index of a sequence": ([], eq(*[value_at(a, x)] * 2), []),
    "defined: a derivative": ([], eq(*[value_at(SLOPE, x)] * 2), []),
    "defined: a coordinate": ([], eq(*[inner(u, Expr("basis", num(2), sort=u.sort))] * 2), []),
    "defined: an inverse": ([], eq(A**-1, A**-1), []),
    "defined: a root of a matrix": ([], eq(A**HALF, A**HALF), []),
    "defined: a sequence under a binder": (
        [], gt(x, 0), [step("theorem term_exists", BY_A_SEQUENCE, HALF)]),
    "defined: a derivative under a binder": (
        [], finite(value_at(SLOPE, 0)),
        [step("theorem term_exists", Expr("sup", call("range", 0, 0), SLOPE), ZERO)]),
    "defined: a derivative with an adjective": ([], defined(call("increasing", SLOPE, ORIGIN)),
        [step("parts")]),

    "evident: being defined is not kept by the normal form": ([defined(ONE)], defined(x / x), []),
    "evident: nor is that of a sum": (
        [defined(summation(k, 0, 3, ONE))], defined(summation(k, 0, 3, k / k)), []),
    "evident: a norm may vanish": ([ge(call("norm", u), x)], gt(inner(u, u), 0), []),
    "evident: nor is being finite": ([finite(ONE)], finite(x / x), []),
    "evident: nor are they under a binder": ([forall(t, defined(ONE))], forall(t, defined(t / t)), []),
    "evident: a fact does not reach under a binder": (
        [gt(k, 0)], eq(summation(k, -1, 1, abs(k)), summation(k, -1, 1, k)), []),
    "evident: a guard in the argument of a function": ([eq(GUARDED, 1)], ne(x, 0), []),
    "evident: matrices do not commute": ([], eq(A * call("transpose", A), call("transpose", A) * A), []),
    "evident: a matrix need not be symmetric": ([], eq(inner(u, A * v), inner(A * u, v)), []),
    "evident: an inverse is on its own side": (
        [ne(call("det", A), 0)], eq(A**-1 * call("transpose", A), Expr("identity", sort=A.sort)), []),
    "evident: unit vectors may coincide": (
        [defined(coordinate := inner(*(Expr("basis", i, sort=u.sort) for i in (x, y))))], eq(coordinate, 0),
        []),
    "evident: the dimension may be 1": ([], gt(Expr("dimension", name="dim"), 1), []),
    "rewrite: the exponent of a matrix means the same however it is written": (
        [call("semidefinite", A), gt(trace(A**HALF), 0)], gt(x, 0), [step("rewrite", HALF, HALF + 0 * y)]),
}
# fmt: on


@pytest.mark.parametrize("premise", FORGERIES)
def test_a_forgery_is_refused(kernel, premise):
    given, claim, steps, refusal = (*FORGERIES[premise], NOT_EVIDENT)[:4]
    with kernel.waiving(refusal, 1):
        certificate = kernel.completed(problem(given, claim), steps)
    with kernel.waiving(refusal, 1):
        list(walk(obligations(certificate.problem), certificate.steps))
    with pytest.raises(Rejected, match=refusal):
        check(certificate)


def test_a_function_has_no_value_outside_its_interval(kernel):
    on_unit = Kind(f.sort, on=Domain(ZERO, ONE))
    for term in (
        value_at(f, 2),
        value_at(SLOPE, HALF),
        over("integral", t, call("lebesgue", 0, 2), value_at(f, t)),
    ):
        with pytest.raises(Rejected, match=NOT_EVIDENT):
            check(kernel.completed(problem([], eq(term, term), f=on_unit), []))
    check(kernel.completed(problem([], eq(value_at(f, 1), value_at(f, 1)), f=on_unit), []))


@pytest.mark.parametrize(
    ("statement", "point"),
    [
        (EQUAL_SUMS, bind(t, 1 / t)),
        (EQUAL_SUMS, call("gradient", g)),
        (NO_NEGATIVE_MASS, call("lebesgue", 1, 0)),
    ],
    ids=["a formula with a pole", "a derivative", "a reversed interval"],
)
def test_a_fact_about_all_functions_or_measures_is_not_about_what_may_be_neither(statement, point):
    with pytest.raises(ArithmeticError, match="may not be"):
        premises(Goal(Context().assume(statement), FALSE), step("theorem instance", statement, point))


@pytest.mark.parametrize(
    ("forged", "refusal"),
    [
        (step("theorem Fermat", x), "there is no such theorem"),
        (step("theorem _size", x), "there is no such theorem"),
        (step("theorem opened", x), "there is no such theorem"),
        (step("theorem gram"), "wrong sort or number"),
        (step("theorem gram", u, v), "wrong sort or number"),
        (step("theorem combination", gt(x, 0), ONE), "wrong sort or number"),
        (step("theorem congruence", x, x, INFINITY), "not a known operation"),
        (step("induction", Expr("dimension", name="k")), "not an integer"),
        (
            step("theorem gradient_exists", call("differentiable", bind(t, 1 / t), ORIGIN), x),
            "may lack values",
        ),
        (step("fix"), "not about all points"),
        (step("choose", SOME_LARGE), "and a name"),
    ],
)
def test_a_malformed_step_is_refused(forged, refusal):
    with pytest.raises(ArithmeticError, match=refusal):
        check(Certificate(problem([], forall(t, gt(t, x)), k=Domain(integer=True)), "proved", (forged,)))


def test_an_index_is_not_a_variable_of_a_claim_that_is_known_to_be_defined():
    (side,) = Goal(Context(), gt(1 / k, 0)).defining(summation(k, 0, 3, 1 / k))
    assert side.unmet


def test_vectors_are_equal_where_their_squared_distance_is_nought():
    _, (goal,) = premises(Goal(Context(), eq(u, 2 * u)), step("generalize"))
    assert [goal.given(eq(var("v1"), square)).is_evident for square in (0, 1)] == [True, False]


def test_a_fact_is_true_however_its_parts_are_written():
    def facts(twice):
        return forall(t, gt(twice(t), x)), finite(summation(k, 1, INFINITY, value_at(a, twice(k))))

    context = Context().assume(*facts(lambda z: z + z))
    assert [*map(context.truth, facts(lambda z: 2 * z))] == [True, True]
