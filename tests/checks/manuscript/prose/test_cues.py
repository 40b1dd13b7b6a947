"""Turns in an argument, reasons, and annotations."""

import pytest
from lemmata.checks.manuscript.document import Annotation, Notice
from lemmata.checks.manuscript.prose.annotations import instruction
from lemmata.checks.manuscript.prose.shapes import latex

CUES = {
    r"Case 1: $x>0$. Then $a<1$. Case 2. $x<0$. In both cases $a<2$.": ["case", "", "case", "", "cases end"],
    r"Suppose $x\ge0$. Suppose $x\le0$.": ["case", "case"],
    r"Suppose $x\ge0$. Suppose $y\le0$.": ["", ""],
    r"Suppose $x\ge0$. Suppose also that $x\le1$.": ["", ""],
    r"Suppose $x\ge0$. If $x\le0$, then $a<1$.": ["case", "case"],
    r"Suppose $x\ge0$. Otherwise, $a<1$.": ["case", "case"],
    r"Suppose $x>2$. Now drop this assumption.": ["case", "cases end"],
    r"Suppose $x>1$. Then $x>x$, a contradiction.": ["contradiction", "absurd"],
    r"We use induction on $n$. Base case: $n=1$. Assume $a_n<1$.": ["induction", "base", "step"],
    r"W.l.o.g.\ $a>b$. Conversely, let $a<b$.": ["without loss", "part"],
}


@pytest.mark.parametrize("text", CUES)
def test_cues(read, text):
    assert [" ".join(each.cues) for each in read(text, "proof")] == CUES[text]


def test_constants_that_change(read):
    (sentence,) = read(r"The constants $C, c>0$ depend on $d$ and may change from line to line.")
    assert [latex(symbol) for symbol in sentence.symbols] == ["C", "c"]


def test_a_range_of_assumptions(read):
    (sentence,) = read(r"Under Assumptions \ref{a}--\ref{c}, $x>0$.", "lemma")
    assert "under" in sentence.cues
    assert [(first.label, last.label) for first, last in sentence.ranges] == [("a", "c")]


def test_reasons_are_kept_for_their_links_from_a_later_sentence_too(read):
    text = r"By (2), \[a<b<c,\] where (a) follows from \eqref{e}. The last inequality uses Lemma 3."
    (sentence,) = read(text, "proof")
    assert [
        ([each.label for each in reason.references], reason.names, reason.mark, reason.ordinal, reason.among)
        for reason in sentence.assertions[-1].reasons
    ] == [
        ([], ("(2)",), "", None, ""),
        (["e"], (), "a", None, ""),
        ([], ("lemma 3",), "", -1, "inequality"),
    ]


def asked(text):
    return instruction(Annotation(text, "main.tex", 7, None))


@pytest.mark.parametrize(
    ("text", "action", "count", "label"),
    [
        ("skip", "skip", 0, ""),
        ("at eq:main: Complete.", "complete", 0, "eq:main"),
        (r"assume \eta > 0", "assume", 1, ""),
        ("assume $a_k > 0$ for all $k$, and $f$ is convex", "assume", 2, ""),
        ("declare $x$ and $y$: vector", "declare", 2, ""),
        (r"declare $f$: $\mu$-strongly convex function", "declare", 1, ""),
        ("declare n: integers [1, oo)", "declare", 1, ""),
    ],
)
def test_annotations(text, action, count, label):
    found = asked(text)
    assert (found.action, len(found.assertions), found.label) == (action, count, label)
    assert all(each.content.token.line == 7 for each in found.assertions)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("ignore", 'write "assume'),
        ("assume $x > 0", "dollar sign"),
        ("assume $f$ is nice", "in the words of a kind"),
        ("assume $x > 0$ or $y > 0$", "in the words of a kind"),
        ("declare $x + y$: vector", 'write "declare'),
        ("declare $x$: nice vector", "'nice' is not read"),
    ],
)
def test_an_annotation_that_is_not_understood_says_why(text, cause):
    notice = asked(text)
    assert isinstance(notice, Notice)
    assert (notice.file, notice.line) == ("main.tex", 7)
    assert cause in notice.message
