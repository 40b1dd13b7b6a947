import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from lemmata.checks.frontends import mathml, tex, tex_commands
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
        (
            r"\bm{x} \coloneqq {\rm d} \hspace{1em}\textcolor{red}{y}",
            r"\boldsymbol{x} \mathrel{: =} {\mathrm{d}} {y}",
        ),
        (r"\text{if $x$ is \emph{odd}}", r"{\text{if } {x} \text{ is } \text{odd}}"),
        (r"\operatorname*{arg\,max}_x {a \over b}", r"\operatorname*{arg\,max}_{x} {\frac{a}{b}}"),
        (r"\left<a \middle| b\right>", r"\left\langle a \middle| b \right\rangle"),
        (r"\substack{a\\[2pt] b}", r"\begin{subarray}{c} {a} \\ {b} \end{subarray}"),
        (r"\begin{array}{l@{,}l}a&b\end{array}", r"\begin{matrix} {a} & {b} \end{matrix}"),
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
        r"\rm " * 999,
        r"\text{" * 999,
        r"\text{$\input{a}$}",
        r"\not\input",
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


def test_a_page_can_set_each_command():
    with_arguments = [name + "{a}" * count for name, count in tex_commands.ARGUMENTS.items()]
    for source in [*tex_commands.SYMBOLS, *with_arguments]:
        assert mathml.atoms_to_html(tex.atoms(f"a {source} b"), display=True).startswith("<math")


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
        (r"$\text{if $x$}$.", [Math((r"{\text{if } {x}}",)), "."]),
        (r"$\mine$", [Code(r"$\mine$")]),
        ("a\n\n b\x1b\u202e", [r"a b\x1b\u202e"]),
    ],
)
def test_prose(text, line):
    assert prose(text) == line
