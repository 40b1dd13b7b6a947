import pickle

import pytest
from lemmata.theory.terms import sorts
from lemmata.theory.terms.binders import OMEGA, bind, contains, expectation, over, summation, value_at
from lemmata.theory.terms.definedness import UnknownOperation, requirements
from lemmata.theory.terms.domains import Domain
from lemmata.theory.terms.kinds import Kind
from lemmata.theory.terms.logic import lift_piecewise
from lemmata.theory.terms.sorts import NUMBER, OUTCOME, SortError
from lemmata.theory.terms.tree import TRUE, Expr, call, num, var

a, i, j, n = map(var, "aijn")
u, v, A = var("u", sorts.vector()), var("v", sorts.vector()), var("A", sorts.matrix())


def test_an_index_is_not_free_and_its_name_does_not_matter():
    total = summation(i, 1, n, i * a)
    assert total.variables == {"a", "n"}
    assert total == summation(j, 1, n, j * a)
    assert hash(total) == hash(summation(j, 1, n, j * a))
    assert pickle.loads(pickle.dumps(total)) == total


def test_substitution_cannot_capture():
    assert summation(i, 1, n, i * a).substitute({"a": i}) == summation(j, 1, n, j * i)
    assert summation(i, 1, n, i * a).substitute({"i": 5}) == summation(i, 1, n, i * a)


def test_nested_binders_keep_their_parameters_apart():
    f = bind(i, summation(j, 1, i, i - j))
    assert value_at(f, j) == summation(a, 1, j, j - a)
    assert value_at(bind(i, bind(j, i - j)), j, i) == j - i


def test_nothing_is_lifted_out_of_a_binder():
    claim = call("ge", summation(i, 1, n, call("piecewise", call("gt", i, a), 1 / a, 0)), 0)
    assert lift_piecewise(claim) == claim
    assert 1 / a not in set(claim.nodes())
    loose = next(node for node in claim.nodes(under_binders=True) if node.op == "bound")
    with pytest.raises(SortError):
        claim.replace({a: loose})


def test_sorts_follow_from_the_arguments():
    random = var("X", sorts.function(OUTCOME, sorts.vector()))
    assert (a * A * u - v / 2).sort == expectation(value_at(random, OMEGA)).sort == sorts.vector()
    assert call("inner", u, A * v).sort == NUMBER
    assert over("forall", u, None, call("eq", u, v)).is_formula


@pytest.mark.parametrize(
    "build",
    [
        lambda: u + a,
        lambda: u * v,
        lambda: u * A,
        lambda: a / u,
        lambda: call("le", u, v),
        lambda: call("exp", u),
        lambda: call("inner", u, var("w", sorts.vector("m"))),
        lambda: call("and", a),
        lambda: TRUE + 1,
        lambda: value_at(a, 1),
        lambda: value_at(bind(i, i), u),
        lambda: (a + 1).replace({a: u}),
        lambda: over("sup", i, call("counting", call("range", 1, n)), i),
    ],
)
def test_an_ill_sorted_term_cannot_be_built(build):
    with pytest.raises(SortError):
        build()


@pytest.mark.parametrize("term", [call("zeta", a), Expr("euler"), call("log", a, a), call("max", a)])
def test_an_unknown_operation_is_never_taken_to_be_defined(term):
    with pytest.raises(UnknownOperation):
        list(requirements(1 + term))


def test_a_kind_comes_to_hypotheses():
    terms = var("a", sorts.sequence(NUMBER))
    (bounds,) = Kind(terms.sort, values=Domain(num(0), n)).conditions("a")
    at_j = value_at(terms, j)
    assert value_at(bounds.args[1], j) == call("and", call("ge", at_j, 0), call("le", at_j, n))
    assert contains(bounds.args[0], j) == call("and", call("eq", call("floor", j), j))
