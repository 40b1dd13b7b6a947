import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from lemmata.checks.frontends import tex
from lemmata.checks.frontends.typeset import Code, Math, prose


@pytest.mark.parametrize(
    ("source", "written"),
    [
        (r"\frac12 + x^23", r"\frac{1}{2} + x^{2} 3"),
        ("α ≤ ℝ", r"\alpha \le \mathbb{R}"),
        ("x^2^3", "{x^{2}}^{3}"),
        (r"{\hat x^2}^3", r"{{}\hat{x}^{2}}^{3}"),
        ("x_1'_2", "{x_{1}'}_{2}"),
        ("x'_1^2", "{x'_{1}}^{2}"),
        (r"\sqrt[3]x", r"\sqrt[{3}]{x}"),
        (r"\left(x\right)^2 \text{ if }", r"\left( x \right)^{2} \text{ if }"),
        (r"\begin{cases}1&x\\[2]&y\end{cases}", r"\begin{cases} {1} & {x} \\ {[ 2 ]} & {y} \end{cases}"),
    ],
)
def test_mathematics_is_written_afresh(source, written):
    assert " ".join(tex.atoms(source)) == written


@pytest.mark.parametrize(
    "source",
    [
        *(r"\input{a}", r"\write18{a}", r"\csname input\endcsname", r"\def\a{}", r"\href{a}{b}", "^^5cinput"),
        *(
            r"\text{\input{a}}",
            r"\text{<b>}",
            r"\end{document}",
            r"\begin{input}x\end{input}",
            r"\) \(",
            "a%b",
        ),
        *(
            "a#b",
            "a&b",
            r"a\\b",
            "{",
            "}",
            "x^",
            r"\frac{1}",
            r"\left(x",
            r"x\right)",
            r"\big x",
            "漢",
            "\\",
            "",
        ),
        r"\begin{cases}a&b&c\end{cases}",
        "{" * 999 + "}" * 999,
        r"\left(" * 999,
        "x" + "^2" * 999,
        "x" * (tex.LONGEST + 1),
    ],
)
def test_anything_else_is_refused(source):
    assert tex.atoms(source) is None


PARTS = [*"x1^_'{}[]()&< ", r"\frac", r"\sqrt", r"\left", r"\right", r"\hat", r"\alpha", r"\text", r"\input"]


@seed(0)
@settings(database=None, max_examples=300)
@given(st.lists(st.sampled_from(PARTS), max_size=7).map("".join))
def test_what_is_written_is_itself_accepted(source):
    if (atoms := tex.atoms(source)) is not None:
        assert r"\input" not in "".join(atoms)
        assert tex.atoms(" ".join(atoms)) is not None


def test_a_long_bracket_can_break():
    terms = " + ".join([r"\frac{a}{b}"] * 20)
    atoms = tex.atoms(rf"\left({terms}\right)^2")
    assert (atoms[0], atoms[-1], atoms.count("+")) == (r"\biggl(", r"\biggr)^{2}", 19)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("from $5 to $6", ["from $5 to $6"]),
        ("$5, $6 or $x$", ["$5, $6 or ", Math(("x",))]),
        (r"\$ $ x $, $$y$$, \(z\)", ["$", " ", Math(("x",)), ", ", Math(("y",)), ", ", Math(("z",))]),
        (r"$\mine$", [Code(r"$\mine$")]),
        ("a\n\n b\x1b\u202e", [r"a b\x1b\u202e"]),
    ],
)
def test_prose(text, line):
    assert prose(text) == line
