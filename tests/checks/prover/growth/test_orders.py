"""Orders of growth: a constant that proves them, or a path on which none will do."""

import pytest
from click.testing import CliRunner
from lemmata.checks import Paper, Status, check, replay
from lemmata.checks.frontends.commands.proving import prove_command
from lemmata.theory.errors import InputError

# fmt: off
TRUE = [
    (r"\sum_{t=1}^T \frac{1}{\sqrt{t}} = O(\sqrt{T})", "T: N"),
    (r"\sum_{t=1}^T \frac{1}{t} = O(\log T)", "T: N"),
    (r"\sqrt{\frac{d\log n}{n}} + \frac{d \log n}{n} \lesssim \sqrt{\frac{d\log n}{n}}",
     "n: N2; d: N",
     r"d\log n \le n"),
    (r"\log(1+x) = x + O(x^2)", "x: U"),
    (r"\frac{D^2}{\eta} + \eta G^2 T \lesssim DG\sqrt{T}", "D G eta: P; T: N", r"\eta = \frac{D}{G\sqrt{T}}"),
    (r"(a+b)^3 \lesssim a^3+b^3", "a b: P0"),
    (r"\log^3 n = O(\sqrt{n})", "n: N"),
    (r"\log\log n = O(\sqrt{\log n})", "n: N2"),
    (r"\|x+y\|^2 \lesssim \|x\|^2+\|y\|^2", "x y: v"),
    (r"h^4 + \frac{1}{nh} \lesssim n^{-4/5}", "n: N; h: P", r"h = n^{-1/5}"),
    (r"\sqrt{a+b} \asymp \sqrt{a}+\sqrt{b}", "a b: P0"),
    (r"n + \log n = \Omega(n)", "n: N"),
]
FALSE = [
    (r"\sum_{t=1}^T \frac{\log t}{t} = O(\log T)", "T: N"),
    (r"\left(1+\frac{2\log n}{n}\right)^n = O(n)", "n: N"),
    (r"n = O(a)", "n: N; a: [2, oo)", r"n \leq a\log n"),
    (r"\sum_{t=1}^T \frac{1}{t} = O(1)", "T: N"),
    (r"\sum_{t=1}^T \frac{1}{t} \lesssim \log T", "T: N"),
    (r"\sqrt{\frac{d\log n}{n}} + \frac{d \log n}{n} \lesssim \sqrt{\frac{d\log n}{n}}", "n: N2; d: N"),
    (r"\log(n!) = O(n)", "n: N"),
    (r"e^x = 1 + x + O(x^3)", "x: U"),
    (r"\frac{D^2}{\eta} + \eta G^2 T \lesssim DG\sqrt{T}", "D G eta: P; T: N", r"\eta = \frac{1}{\sqrt{T}}"),
    (r"(a+b)^p \lesssim a^p+b^p", "a b: P0; p: P1"),
    (r"\log(n/\delta) \lesssim \log n \cdot \log(1/\delta)", "n: N2; delta: U"),
    (r"\sqrt{T\log\log T} = O(\sqrt{T})", "T: N3"),
    (r"\sum_{t=1}^T a_t \lesssim \sqrt{T}", "T: N; a: sequence in [0, 1]"),
    (r"\sqrt{d\log(n)} = O(\sqrt{d}+\log n)", "d n: N2"),
    (r"\log\binom{n}{k} \lesssim k", "n: N; k: integers [1, n]"),
]
# fmt: on


@pytest.mark.parametrize("case", TRUE + FALSE)
def test_a_step_is_decided(replayed, case):
    assert replayed(*case) == ("proved" if case in TRUE else "refuted")


def test_the_verdict_gives_a_constant_that_will_do(decided):
    constant = decided("(a + b)^3 <~ a^3 + b^3", "a b: P0").constant
    assert 4 <= constant <= 50


def test_only_big_o_overlooks_small_values(decided):
    assert decided("1 = O(log(n))", "n: N").status is Status.PROVED
    assert decided("1 <~ log(n)", "n: N").witness == {"n": "1"}


def test_a_variable_that_a_hypothesis_bounds_is_not_large(decided):
    assert decided("x = O(x^2)", "x: P", "x <= 100").status is Status.REFUTED


def test_a_variable_that_an_equation_fixes_is_not_large(decided):
    assert decided("1/eta = O(T^(1/3))", "T: N; eta: P", "eta = T^(-1/2)").status is Status.REFUTED
    assert decided("1/eta = O(T^(2/3))", "T: N; eta: P", "eta = T^(-1/2)").status is Status.PROVED


def test_a_side_with_no_value_is_undefined(decided):
    assert decided("log(x) <~ 1", "x: (-1, 1)").status is Status.UNDEFINED


def test_the_constant_may_depend_on_a_variable(decided):
    case = "log(n) <~ n^eps", "n: P1; eps: U"
    assert decided(*case).status is Status.REFUTED
    verdict = decided(*case, constant_depends_on=["eps"])
    assert "eps" in verdict.constant
    assert replay(verdict.certificate).hypotheses == verdict.hypotheses
    with pytest.raises(InputError, match="not a declared variable"):
        decided(*case, constant_depends_on=["d"])


def test_papers_and_the_command_line_pass_it_on():
    paper = Paper("rates", over={"d": "[1, oo)", "n": "[1, oo)"})
    paper.claim("hidden", "d/n <~ 1/n", constant_depends_on="d")
    paper.claim("absolute", "d/n <~ 1/n")
    assert [check(paper)[name].status for name in ("hidden", "absolute")] == [Status.PROVED, Status.REFUTED]
    words = ["d/n <~ 1/n", "--for", "d in [1, oo)", "--for", "n in [1, oo)"]
    options = ([], ["--constant-depends-on", "d"])
    assert [CliRunner().invoke(prove_command, words + each).exit_code for each in options] == [1, 0]
