"""Tokens, syntax trees, and the hooks through which a document is read."""

import pytest
from lemmata.theory.notation import NotationError, Scope, call, read_formula, read_over, var
from lemmata.theory.notation.elaboration import Reader
from lemmata.theory.notation.syntax.atoms import parse
from lemmata.theory.notation.tex.tokens import tokenise

DOCUMENT = "a &\\le b % since c\r\n  \\\\ &= \\foo{c}"


def test_tokens_spell_the_text_and_know_their_places():
    tokens = tokenise(DOCUMENT, "main.tex", comments=True)
    assert "".join(token.text for token in tokens) == DOCUMENT
    assert "% since c" in [token.text for token in tokens]
    signs = [sign.tokens[0] for sign in parse(tokens).parts[1::2]]
    assert [(t.text, t.file.name, t.line, t.column) for t in signs] == [
        (r"\le", "main.tex", 1, 4),
        ("=", "main.tex", 2, 7),
    ]


def test_an_error_in_a_macro_points_at_its_use():
    written = tokenise(r"1 + \bad < 2", "main.tex")
    body = [
        token._replace(file=written[4].file, offset=written[4].offset)
        for token in tokenise(r"\frac{1}{\oops}")
    ]
    with pytest.raises(NotationError) as caught:
        Reader(Scope({})).read(parse([*written[:4], *body, *written[5:]]))
    assert (caught.value.file, caught.value.text[caught.value.start : caught.value.end]) == (
        "main.tex",
        r"\bad",
    )


def test_in_a_document_each_letter_stands_alone():
    scope = Scope(dict.fromkeys(("i", "n", "x_i", "y")))
    assert Reader(scope).read(parse(tokenise("in + x_iy < 2e-1"))) == read_formula(
        "i*n + x_i*y < 2*e - 1", scope
    )


class Opaque(Reader):
    """Takes each factor that it cannot read for a number of its own."""

    def refused(self, node, error):
        if node.kind in ("chain", "link"):
            raise error
        return var(node.spelling)

    def undeclared(self, name, node, sort):
        return var(name, sort)


@pytest.mark.parametrize(
    "lump",
    [
        r"\lim_{k\to\infty} a_k",
        r"\arg\min_{w \in K} \|w\|",
        r"\foo{a}{b} c",
        r"a \otimes b",
        r"\mathrm{KL}(p \| q)",
        r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}",
        r"\text{some words}",
        r"z^{(k)}",
        r"\partial_t u",
        r"\frac{d}{dt}",
    ],
)
def test_the_algebra_around_an_opaque_term_is_read(lump):
    reader = Opaque(Scope(read_over({"x": "vector"})))
    term = reader.read(parse(tokenise(rf"\|x\|^2 + {lump} \le y")))
    (norm, opaque), y = term.args[0].args, term.args[1]
    assert (norm, y) == (call("norm", var("x", norm.args[0].args[0].sort)) ** 2, var("y"))
    assert any(len(name) > 4 and name in lump for name in opaque.variables)


@pytest.mark.parametrize("text", ["a + * b < c", "|a + |b| < c", r"\{x : x +\} < c", r"x^ < c", "(a] < c"])
def test_a_malformed_side_costs_only_itself(text):
    left, _, right = parse(tokenise(text)).parts
    assert "unread" in [node.kind for node in left.walk()]
    assert (right.kind, right.text) == ("word", "c")
