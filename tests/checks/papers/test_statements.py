import pytest
from lemmata.checks import Paper, shipped_paper
from lemmata.checks.claims.scope import scope_of
from lemmata.theory.notation.reading import is_sympy


def tautologies(claim):
    """The comparisons whose sides are the same term, once the constants are written out."""
    scope = scope_of(claim)
    statement = scope.written_out(scope.statement)
    return [node for node in statement.nodes() if node.op in ("eq", "le", "ge") and len(set(node.args)) == 1]


def test_a_tautology_is_seen_behind_a_constant():
    paper = Paper("mine", over={"x": "(0, oo)"})
    paper.constant("A", "2*x")
    assert tautologies(paper.claim("a", "0 < x and A == 2*x"))
    assert not tautologies(paper.claim("b", "A == x + x"))


@pytest.mark.parametrize("key", ["distributions", "regions"])
def test_no_claim_reaches_the_prover_as_x_equals_x(key):
    claims = [claim for claim in shipped_paper(key) if claim.statement is not None]
    assert len(claims) > 20
    assert [claim.id for claim in claims if tautologies(claim)] == []


@pytest.mark.parametrize("key", ["distributions", "regions"])
def test_sympy_simplifies_no_statement_and_no_constant(key):
    paper = shipped_paper(key)
    sources = [claim.statement for claim in paper]
    sources += [constant.given(form) for constant in paper.constants.values() for form in constant.forms]
    assert paper.constants
    assert [source for source in sources if is_sympy(source) or callable(source)] == []
