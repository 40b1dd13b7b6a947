import pytest
from lemmata.checks.manuscript.chains.groups import spelled
from lemmata.checks.manuscript.chains.links import chains_of, links_of
from lemmata.checks.manuscript.document import Display, Inline, Reference, Row, Word
from lemmata.theory.notation.tex.tokens import tokenise


def display(*rows):
    rows = tuple(Row(tuple(tokenise(row))) for row in rows)
    return Display("align", rows, rows[0].tokens[0])


def shown(link):
    return f"{spelled(link.left)} | {link.relation} | {spelled(link.right)}"


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([r"a \leq b = c."], [r"a | \le | b", "b | = | c"]),
        (["& a", r"&\quad = b", r"&\qquad + c,"], ["a | = | b+ c"]),
        ([r"\lefteqn{a+b}", "& = & c +", "& & {}+ d"], ["a+b | = | c + d"]),
        (["a &= b =", "&= c"], ["a | = | b", "b | = | c"]),
        (
            [r"a &= \left(b \right.", r"&\quad \left. + c\right) < d"],
            [r"a | = | \left(b + c\right)", r"\left(b + c\right) | < | d"],
        ),
        ([r"a &= b", r"&\quad (c + d)"], ["a | = | b(c + d)"]),
        (["a &= b", "-c &= d"], ["a | = | b", "-c | = | d"]),
        (["a &= b", "c &= d"], ["a | = | b", "c | = | d"]),
        (["a &= b & c &= d", "&= e & &= f"], ["a | = | b", "b | = | e", "c | = | d", "d | = | f"]),
        ([r"a := 1, \qquad b \coloneqq 2"], ["a | := | 1", "b | := | 2"]),
        (
            [r"a = 1, b = 2 \text{ and } c \stackrel{\text{def}}{=} 3"],
            ["a | = | 1", "b | = | 2", "c | := | 3"],
        ),
        ([r"P(X \ge t) \le \sum_{i=1}^n 1\{x_i < 0\}"], [r"P(X \ge t) | \le | \sum_{i=1}^n 1\{x_i < 0\}"]),
        (
            [r"f = \begin{cases} 1 & x > 0 \\ 0 & x \le 0 \end{cases}"],
            [r"f | = | \begin{cases} 1 & x > 0 \\ 0 & x \le 0 \end{cases}"],
        ),
        ([r"x \in [0, 1) \quad\text{and}\quad y > 0.5"], ["y | > | 0.5"]),
        ([r"2<a, b> \le c"], [r"2\langle a, b\rangle | \le | c"]),
        ([r"a = \underbrace{b + c}_{\le 0} + d"], ["a | = | b + c + d"]),
        ([r"\boxed{a \mathop{\le}^{(i)} b}"], [r"a | \le | b"]),
        ([r"\text{Var}(X) = \text{bias}^2 + v"], [r"\text{Var}(X) | = | \text{bias}^2 + v"]),
        ([r"a = b \qquad \text{since $c = d$}"], ["a | = | b"]),
        ([r"a = b && (\text{as } c = d, \quad e = f)"], ["a | = | b"]),
        ([r"a \not= b"], [r"a | \ne | b"]),
        ([r"\min_x f(x)"], []),
    ],
)
def test_links(rows, expected):
    assert [shown(link) for link in links_of(display(*rows))] == expected


@pytest.mark.parametrize(
    ("text", "conditions"),
    [
        (r"a_k \le b \quad \forall k \ge 1.", r"\forall k \ge 1"),
        (r"a_k \le b, \quad k = 1, \dots, n", r"k = 1, \dots, n"),
        (r"a_k \le b \qquad (k \ge 1)", r"k \ge 1"),
        (r"a_k \le b \text{ for all $k$}", r"\text{ for all $k$}"),
        (r"a_k \le b \quad \text{if } k > 2 \text{ and } b > 0", r"\text{if } k > 2\quad b > 0"),
        (r"\forall k \ge 1, \quad a_k \le b", r"\forall k \ge 1"),
        (r"\forall k \in S: a_k \le b", r"\forall k \in S"),
        (r"\forall k, a_k \le b", r"\forall k"),
        (r"\text{for all } k > 0 \quad a_k \le b", r"\text{for all } k > 0"),
    ],
)
def test_conditions_are_no_links(text, conditions):
    [link] = links_of(display(text))
    assert (shown(link), spelled(link.conditions)) == (r"a_k | \le | b", conditions)


def test_a_trailing_quantifier_covers_its_row():
    links = links_of(display(r"c = 1", r"a_k > 0, \quad b_k = 1 \quad \forall k"))
    assert [spelled(link.conditions) for link in links] == ["", r"\forall k", r"\forall k"]


def test_reasons_go_to_their_own_link():
    first, second, third = links_of(
        display(r"a &\overset{(a)}{\le} b", r"&= c && \text{by \eqref{eq:x} and $y > 0$}", "&= d")
    )
    assert [spelled(piece.tokens) for piece in first.reason] == ["(a)"]
    assert [type(piece) for piece in second.reason] == [Word, Reference, Word, Inline]
    assert (second.reason[1].label, third.reason) == ("eq:x", ())


def test_joints():
    chains = chains_of(display(r"a = b \implies c = d", r"\Rightarrow e = f \text{ where } g = 1, h = 2"))
    assert [chain.joint for chain in chains] == ["", "implies", "hence", "where", "where"]


def test_a_display_may_go_on_from_the_last():
    [chain] = chains_of(display(r"\le c"), tuple(tokenise("b")))
    assert shown(chain.links[0]) == r"b | \le | c"


def test_captions_are_kept():
    [chain] = chains_of(display(r"a = \underbrace{b + c}_{T_1}"))
    assert [tuple(map(spelled, caption)) for caption in chain.captions] == [("b + c", "T_1")]
