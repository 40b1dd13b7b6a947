from fractions import Fraction

import pytest
import sympy
from lemmata.checks import InputError, Paper, check
from lemmata.theory import Constant


@pytest.fixture
def paper():
    paper = Paper("mine", over={"x": "(0, 1]"})
    paper.constant("A", "4*x", repaired="x/2")
    paper.constant("B", "2A")
    return paper


def test_a_claim_takes_the_constants_as_printed_and_its_repair_as_repaired(paper):
    claim = paper.claim("eq-1", "B <= 1")
    claim.erratum("misprint", repair="B <= 1")
    verdicts = check(paper)
    assert [verdicts[name].status for name in ("eq-1", "eq-1/repaired")] == ["refuted", "proved"]


def test_a_repair_may_be_the_fields_that_change(paper):
    claim = paper.claim("eq-1", "B <= 1/2", text="B is small.")
    repair = claim.erratum("missing hypothesis", repair={"given": ["x <= 1/2"]})
    assert (repair.statement, repair.text, check(repair).status) == ("B <= 1/2", "", "proved")
    assert check(repair.variant(form="printed")).status == "refuted"


def test_a_constant_gives_sympy_and_enclosures_in_each_form(paper):
    A, B = paper.constants.values()
    x = sympy.Symbol("x")
    assert (B.built_from, B.printed, B.expand("printed"), B.expand()) == ((A,), 2 * A.symbol, 8 * x, x)
    assert [B.enclose({"x": "1/3"}, form).lo for form in B.forms] == [Fraction(8, 3), Fraction(1, 3)]


def test_a_constant_may_have_parameters(paper):
    h = paper.constant("h(p)", "p*(1 - p)", repaired="p*(1 - p)/2")
    paper.constant(r"\eta_t", "x/t")
    C = paper.constant("C", r"h(x) + \eta_2")
    assert h.enclose({"p": "1/2"}, "printed").lo == Fraction(1, 4)
    assert C.enclose({"x": "1/2"}).lo == Fraction(3, 8)
    assert check(paper.claim("eq-1", "h(x) <= 1/8", form="repaired")).status == "proved"


def test_a_ready_constant_brings_its_parts(paper):
    S = Constant.define("S", "S", "(1)", "a sum", "x + 1")
    paper.constant(Constant.define("T", "T", "(2)", "its double", "2*S", built_from=[S]))
    assert check(paper.claim("eq-1", "T == 2x + 2")).status == "proved"


def test_bad_declarations_are_refused(paper):
    for name in ("A", "x"):
        with pytest.raises(InputError, match="twice"):
            paper.constant(name, "1")
    with pytest.raises(InputError, match="with its formula"):
        paper.constant("C")
    with pytest.raises(InputError, match="form must be"):
        check(paper.claim("eq-1", "B <= 1", form="fixed"))
