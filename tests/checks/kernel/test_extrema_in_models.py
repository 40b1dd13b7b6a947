"""A certificate says where an extremum lies. It may not refute a true claim by lying about that."""

import pytest
from lemmata.checks.kernel.checker import Certificate, check
from lemmata.checks.kernel.goals import Rejected, Step
from lemmata.checks.kernel.problem import Problem
from lemmata.theory.terms.binders import over
from lemmata.theory.terms.tree import call, num, var

x = var("x")


def refutation(claim, point, goals):
    steps = Step("extremum", (num(0), point)), *[Step("evident")] * goals
    return Certificate(Problem(claim), "refuted", point={}, support=steps)


def is_accepted(claim, point):
    for goals in range(4):
        try:
            check(refutation(claim, point, goals))
        except Rejected:
            continue
        return True
    return False


def test_an_honest_point_refutes():
    assert is_accepted(call("gt", over("sup", x, None, -(x**2)), 0), num(0))


@pytest.mark.parametrize(
    "point",
    [*(var(f"z{count}") for count in (1, 2, 3)), call("sqrt", -1 - var("y") ** 2), num(1)],
    ids=repr,
)
def test_the_point_is_a_fixed_number_that_bounds_the_rest(point):
    assert not is_accepted(call("ge", over("sup", x, None, -call("exp", x)), 0), point)
    assert not is_accepted(call("ge", over("sup", x, None, -(x**2)), 0), point)
