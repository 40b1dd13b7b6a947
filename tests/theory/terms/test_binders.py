from lemmata.theory.terms.binders import bind, summation, value_at
from lemmata.theory.terms.tree import var


def test_equal_functions_open_with_their_own_inner_parameters():
    x, i, j = var("x"), var("i"), var("j")
    first, second = (bind(x, summation(k, 1, x, k)) for k in (i, j))
    assert first == second
    assert [value_at(f, x).args[1].args[0].name for f in (first, second, first)] == ["i", "j", "i"]
