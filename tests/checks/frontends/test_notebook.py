from lemmata.checks import Paper, check, prove
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin


def spans(markdown, kind):
    blocks = MarkdownIt("commonmark").use(dollarmath_plugin).parse(markdown)
    return [span.content for block in blocks for span in block.children or [] if span.type == kind]


def test_a_verdict_is_typeset():
    shown = prove("x^2 >= x/2", {"x": "[0, 1]"}, given=["x == 1/4"])._repr_markdown_()
    assert shown.startswith("- **refuted:**")
    assert {r"x^{2} \ge \frac{x}{2}", r"x \in [ 0 , 1 ]", "x = 1 / 4"} <= set(spans(shown, "math_inline"))


def test_faults_come_first_and_text_stays_text():
    paper = Paper("p", over={"x": "[0, 1]"})
    paper.claim("words", argued="by symmetry", text="<script>")
    paper.claim("false", "x <= x^2")
    paper.claim("unreadable", "x +* 2")
    shown = check(paper)._repr_markdown_()
    assert spans(shown, "code_inline") == ["p/false", "p/unreadable", "p/words"]
    assert spans(shown, "math_inline") == [r"x \le x^{2}"] and not spans(shown, "html_inline")
