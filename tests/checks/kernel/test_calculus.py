"""The rules and theorems of calculus. Each forged step would give a false or an undefined fact.

The search proves the goals that a step leaves, so a step is accepted unless one of them is false.
"""

import itertools
from fractions import Fraction

import pytest
from lemmata.checks.kernel.checker import obligations
from lemmata.checks.kernel.goals import Goal, Step
from lemmata.checks.kernel.points import is_true, undefined_part
from lemmata.checks.kernel.rules import premises
from lemmata.checks.kernel.theorems import THEOREMS
from lemmata.checks.prover.attempt import SearchState
from lemmata.checks.prover.reduction.decide import proof_of
from lemmata.checks.prover.reduction.search import Reduction
from lemmata.checks.prover.statements import read_problem
from lemmata.numerics import enclose
from lemmata.theory.terms.binders import bind
from lemmata.theory.terms.tree import FALSE, Expr, call, num, var

OVER = {"x": "reals", "a": "reals", "p": "(0, oo)"}
OVER |= {"f": "function", "g": "differentiable function on [0, 1]", "h": "continuous function"}


def term(text):
    """``finite: T`` is the statement that T exists, and ``x: T`` a function."""
    head, _, rest = text.rpartition(":")
    tree = read_problem(f"{rest} >= 0", OVER).claim.args[0]
    return {"": tree, "finite": call("finite", tree), "x": bind(var("x"), tree)}[head.strip()]


CONTEXT = obligations(read_problem("p > 0", {name: OVER[name] for name in "apfgh"}))[-1].context
ADJECTIVES = {
    fact.args[0].name: fact for fact in CONTEXT.facts if fact.op in ("continuous", "differentiable")
}


def is_accepted(words, *texts):
    rule, _, text = words.partition(" ")
    terms = tuple(each if isinstance(each, Expr) else term(each) for each in texts)
    state = SearchState(0)
    state.limit = 150
    try:
        side, main = premises(Goal(CONTEXT, FALSE), Step(rule, terms, text))
    except ArithmeticError:
        return False
    return proof_of(Reduction(state), [*side, *main[:-1]], 0) is not None


def of(body, lo, hi, op="integral"):
    return f"finite: {op}({body}, t, {lo}, {hi})"


def series(body, lo=1, hi="oo"):
    return of(body, lo, hi, "sum")


# fmt: off
SOUND = [
    ("antiderivative []", of("2*t", 0, "a"), "x: x^2"),
    ("antiderivative ()", of("1/t^2", "p", "oo"), "x: -1/x"),
    ("antiderivative (]", of("log(t)", 0, 1), "x: x*log(x) - x"),
    ("telescoping_series", series("1/(t*(t + 1))"), "x: -1/x"),
    ("convergence", series("sin(t)/t^2"), "x: 1/x^2", "0", "2"),
    ("convergence", of("exp(-t)/sqrt(t)", 0, "oo"), "x: exp(-x)/sqrt(x)", "1/2", "2"),
    ("change_of_variable", of("2*t*exp(-t^2)", 0, "oo"), "x: x^2", "integral(exp(-t), t, 0, oo)"),
    ("change_of_variable falls", of("1/t^2", 1, "oo"), "x: 1/x", "integral(1, t, 0, 1)"),
    ("theorem continuous_bound", of("h(t)*sin(1/t)", 0, 1), "x: h(x)", ADJECTIVES["h"]),
    ("theorem fundamental_theorem", "integral(0, t, 0, 1)", ADJECTIVES["g"], "1/2", "0"),
]
FORGED = {
    "the derivative is the body": ("antiderivative []", of("t", 0, 1), "x: x^2"),
    "the primitive has no pole": ("antiderivative []", of("-1/(1 + t^2)", -1, 1), "x: atan(1/x)"),
    "nor one on the way back": ("antiderivative []", of("-1/(1 + t^2)", 1, "-1 - a^2"), "x: atan(1/x)"),
    "it does not jump": ("antiderivative []", of("0", 0, 2), "x: floor(x)"),
    "nor at an end": ("antiderivative []", of("0", 0, 1), "x: 0^x"),
    "a closed end has a value": ("antiderivative []", of("1/t", 0, 1), "x: log(x)"),
    "an open end has a limit": ("antiderivative ()", of("cos(t)", 0, "oo"), "x: sin(x)"),
    "the limit is finite": ("antiderivative ()", of("t^(-p)", 1, "oo"), "x: x^(1 - p)/(1 - p)"),
    "open ends are in order": ("antiderivative ()", of("1", 1, "a"), "x: abs(x - 1)"),
    "it does not run from infinity": ("antiderivative ()", of("exp(-t)", "oo", 0), "x: -exp(-x)"),
    "the body has values": ("antiderivative []", of("t/t", -1, 1), "x: x"),
    "an antiderivative is of an integral": ("antiderivative []", series("1", 0, "floor(p)"), "x: x"),
    "the differences are the terms": ("telescoping_series", series("1/t^2"), "x: -1/x"),
    "the sums have a limit": ("telescoping_series", series("1"), "x: x"),
    "the first sum has a value": ("telescoping_series", series("0", 0), "x: x/x"),
    "a later one has too": ("telescoping_series", series("0", 0), "x: (x - 3)/(x - 3)"),
    "it telescopes without end": ("telescoping_series", series("1/(t*(t + 1))", 1, "floor(p)"), "x: -1/x"),
    "what telescopes is a series": ("telescoping_series", of("1/(t*(t + 1))", 1, "oo"), "x: -1/x"),
    "the comparison holds": ("convergence", series("1/t"), "x: 1/x^2", "0", "2"),
    "it holds in size": ("convergence", series("-1/t"), "x: 1/x^2", "0", "2"),
    "a far power is above 1": ("convergence", series("1/t"), "x: 1/x", "0", "1"),
    "a near power is below 1": ("convergence", of("1/t", 0, 1), "x: 1/x", "1", "0"),
    "the power bounds it": ("convergence", series("1/t"), "x: 1/x", "0", "2"),
    "at the upper end too": ("convergence", of("1/(1 - t)", 0, 1), "x: 1/(1 - x)", "0", "0"),
    "and at minus infinity": ("convergence", series("exp(-t)", "-oo"), "x: exp(-x)", "2", "2"),
    "what it is compared with has no pole": (
        "convergence", of("piecewise(t != 0, 1/t^2, 0)", -1, 1), "x: 1/x^2", "0", "0"),
    "the ends of a comparison are in order": ("convergence", of("1/t", 1, 0), "x: 0", "0", "0"),
    "the bodies agree": ("change_of_variable", of("1", 0, 1), "x: x^2", "integral(2, t, 0, 1)"),
    "the lower ends agree": ("change_of_variable", of("1", 0, 1), "x: x", "integral(1, t, -1, 1)"),
    "the upper ends agree": ("change_of_variable", of("1", 0, 1), "x: x", "integral(1, t, 0, 2)"),
    "an infinite end is reached": (
        "change_of_variable", of("exp(-t)", 0, 1), "x: x", "integral(exp(-t), t, 0, oo)"),
    "the variable is monotone": ("change_of_variable", of("2*t", -1, 2), "x: x^2", "integral(1, t, 1, 4)"),
    "the other integral exists": ("change_of_variable", of("1/t", 0, 1), "x: x", "integral(1/t, t, 0, 1)"),
    "the other is no sum": ("change_of_variable", of("1", 0, 1), "x: x", "sum(1, t, 0, floor(p/p))"),
    "the bound is one": ("theorem continuous_bound", of("1/t", 0, 1), "x: 5"),
    "the bound has values at the ends": ("theorem continuous_bound", of("1/t", 0, 1), "x: 1/x"),
    "the bound is continuous": ("theorem continuous_bound", of("f(t)", 0, 1), "x: f(x)"),
    "its function is": (
        "theorem continuous_bound", of("f(t)", 0, 1), "x: f(x)",
        ADJECTIVES["h"].replace({ADJECTIVES["h"].args[0]: var("f", ADJECTIVES["h"].args[0].sort)})),
    "on the whole interval": ("theorem continuous_bound", of("g(t)", 0, 2), "x: g(x)", ADJECTIVES["g"]),
    "the interval is bounded": ("theorem continuous_bound", of("1", 0, "oo"), "x: 1"),
    "the body is the derivative": (
        "theorem fundamental_theorem", "integral(1, t, 0, 1)", ADJECTIVES["g"], "1/2", "0"),
    "the segment is in the set": (
        "theorem fundamental_theorem", "integral(0, t, 0, 1)", ADJECTIVES["g"], "2", "0"),
    "the function is differentiable": (
        "theorem fundamental_theorem", "integral(0, t, 0, 1)", ADJECTIVES["h"], "1/2", "0"),
    "and between open ends too": ("antiderivative ()", of("t", 0, 1), "x: x^2"),
    "nor from infinity with limits": ("antiderivative ()", of("1/(1 + t^2)", "oo", 0), "x: atan(x)"),
    "nor to minus infinity": ("antiderivative ()", of("1/(1 + t^2)", 0, "-oo"), "x: atan(x)"),
    "the differences are no larger": ("telescoping_series", series("0"), "x: -1/x"),
    "a short sum is no series": ("telescoping_series", series("1/(t*(t + 1))", 1, "3 + floor(p)"), "x: -1/x"),
    "a comparison only shows existence": (
        "convergence", call("gt", term("sum(1/t^2, t, 1, oo)"), 5), "x: 1/x^2", "0", "2"),
    "a power has a value": ("convergence", series("1/t"), "x: 1/x", "0", "0/(a - a)"),
    "the new variable has no pole": (
        "change_of_variable", of("1/(1 + t^2)", -1, 1), "x: -1/x", "integral(1/(1 + t^2), t, 1, -1)"),
    "the old ends are in order": ("change_of_variable", of("t", 1, 0), "x: x", "integral(5, t, 1, 0)"),
    "the new body is no larger": ("change_of_variable", of("0", 0, 1), "x: x", "integral(1, t, 0, 1)"),
    "the variable does not fall even slowly": (
        "change_of_variable", of("2*t", "-1/4", 2), "x: x^2", "integral(1, t, 1/16, 4)"),
    "minus infinity is reached": (
        "change_of_variable", of("exp(t)", "-sqrt(3)", 0), "x: x", "integral(exp(t), t, -oo, 0)"),
    "the bound has a value at the upper end": (
        "theorem continuous_bound", of("1/(1 - t)", 0, 1), "x: 1/(1 - x)"),
    "the bound is one in size": ("theorem continuous_bound", of("-1/t", 0, 1), "x: 5"),
    "a derivative may be unbounded": (
        "theorem continuous_bound", of("g'(t)", 0, 1), "x: g'(x)", ADJECTIVES["g"]),
    "layers are of a probability": ("theorem layer_cake", "integral(1, t, 0, 2)", "1"),
}
# fmt: on


@pytest.mark.parametrize("step", SOUND, ids=[step[0] for step in SOUND])
def test_a_sound_step_is_accepted(step):
    assert is_accepted(*step)


@pytest.mark.parametrize(
    "step", [step for step in SOUND if "conv" not in step[0] and "theorem" not in step[0]]
)
def test_the_value_that_it_gives_is_right(step):
    rule, _, text = step[0].partition(" ")
    goal = premises(Goal(CONTEXT, FALSE), Step(rule, tuple(map(term, step[1:])), text))[1][-1]
    left, right = (enclose(side, {"a": -2, "p": 3}, bits=20) for side in goal.context.facts[-1].args)
    assert left.overlaps(right)


@pytest.mark.parametrize("name", FORGED)
def test_a_forged_step_is_not(name):
    assert not is_accepted(*FORGED[name])


def test_the_layers_of_a_mean_add_up_to_it():
    mean = read_problem("E[X] >= 0", {"X": "random variable"}).claim.args[0]
    (equation,) = THEOREMS["layer_cake"](mean, var("t"))  # the level has the name of the integral's variable
    over = {"X": "random variable", "t": "reals"}
    wanted = read_problem("E[max(X, t)] == t + integral(P(X > s), s, t, oo)", over).claim
    assert equation == wanted


GRID = [num(Fraction(x)) for x in ("-2", "-1", "-1/2", "0", "1/2", "1", "2")]


@pytest.mark.parametrize("name", [n for n, each in THEOREMS.items() if each.__module__.endswith("classical")])
def test_a_classical_value_is_right_wherever_its_premises_hold(name):
    choices = [*itertools.product(GRID, repeat=THEOREMS[name].__code__.co_argcount)]
    instances = [THEOREMS[name](*terms) for terms in choices]
    admitted = [formulas[-1] for formulas in instances if all(map(is_true, formulas[:-1]))]
    assert admitted and not any(undefined_part(equation.args[1]) for equation in admitted)
    for equation in admitted[:: 1 + len(admitted) // 15]:
        left, right = (enclose(side, bits=20) for side in equation.args)
        assert left.overlaps(right), equation
        assert left.width < Fraction(1, 1000) * (1 + abs(right).hi)
