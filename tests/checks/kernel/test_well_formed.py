"""Terms that ``Expr`` builds and the kernel refuses, wherever they are in a certificate."""

from fractions import Fraction

import pytest
from lemmata.checks.kernel.checker import Certificate, check
from lemmata.checks.kernel.goals import Step
from lemmata.checks.kernel.problem import Problem
from lemmata.checks.kernel.well_formed import check_terms
from lemmata.theory.terms.binders import bind
from lemmata.theory.terms.sorts import NUMBER, Sort, SortError, function, matrix, vector
from lemmata.theory.terms.tree import TRUE, Expr, call, num, var

x, u = var("x"), var("u", vector())
PARAMETER = Expr("parameter")


def bound(index, sort=NUMBER):
    return Expr("bound", number=Fraction(index), sort=sort)


ILL_FORMED = {
    "a lambda with no parameter": Expr("lambda", x, x),
    "a reference of another sort": Expr("lambda", PARAMETER, bound(0, u.sort)),
    "the same, among others": Expr("lambda", PARAMETER, bound(0) * bound(0, u.sort)),
    "the same, from an inner binder": Expr("lambda", PARAMETER, Expr("lambda", PARAMETER, bound(1, u.sort))),
    "a negative index": bound(-1),
    "a parameter as a value": PARAMETER + 1,
    "a variable with an argument": Expr("var", x, name="y"),
    "a unit vector with no index": Expr("basis", sort=u.sort),
    "a unit vector that is a matrix": Expr("basis", num(1), sort=matrix()),
    "a zero with no shape": Expr("zero"),
    "an identity that is not square": Expr("identity", sort=matrix("m", "n")),
    "an unknown sort": var("y", Sort("tensor")),
    "a vector with two dimensions": var("y", function(NUMBER, Sort("vector", ("m", "n")))),
    "a sequence on vectors": var("y", Sort("sequence", parts=(u.sort, NUMBER))),
}


@pytest.mark.parametrize("name", ILL_FORMED)
def test_an_ill_formed_term_is_refused(name):
    step = Step("evident", (Expr("lambda", PARAMETER, ILL_FORMED[name]),))
    with pytest.raises(SortError, match="ill formed"):
        check(Certificate(Problem(TRUE), "proved", (step,)))


def test_so_is_one_in_the_claim():
    with pytest.raises(SortError, match="ill formed"):
        check(Certificate(Problem(call("ge", Expr("zero"), 0)), "proved", (Step("evident"),)))


def test_binders_of_several_sorts_may_nest():
    check_terms([bind(x, bind(u, x * u)), bind(u, bind(x, x * u)), Expr("identity", sort=matrix())])
