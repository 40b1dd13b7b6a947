import pytest
from lemmata.checks import InputError, check, read_manuscript, replay
from lemmata.checks.manuscript.summary import tallies

TEXT = r"""\newtheorem{lemma}{Lemma}
\begin{lemma}\label{lem:a b/c}
Let $x > 0$. Then $(x + 1)^2 \ge 2x$.
\end{lemma}
\begin{proof}
We have
\begin{align}
  (x + 1)^2 &= x^2 + 2x + 1 \nonumber\\
  &\ge 2x . \label{eq:first}
\end{align}
\end{proof}
\begin{lemma}
Let $y > 0$. Then $\Phi(y) \le y$.
\end{lemma}
\begin{proof}
We have \begin{equation} y \le 2y, \end{equation} and \[ y + y = 3y \le 4y . \]
\end{proof}
\begin{lemma}
Every square is a rectangle.
\end{lemma}
"""
IDS = [
    *("lem:a-b-c/statement", "lem:a-b-c/eq:first.1", "lem:a-b-c/eq:first.2"),
    *("lemma-2/statement", "lemma-2/eq-2", "lemma-2/display-1.1", "lemma-2/display-1.2"),
]


@pytest.fixture
def read(tmp_path):
    def paper(text=TEXT):
        (tmp_path / "my notes.tex").write_text(text)
        return read_manuscript(tmp_path / "my notes.tex")

    return paper


def test_ids_are_readable_and_survive_an_edit(read):
    assert [claim.id for claim in read()] == [f"my-notes/{name}" for name in IDS]
    assert [claim.name for claim in read(TEXT.replace("We have", "We\n\nhave"))] == IDS
    assert read()[IDS[1]].ref == "my notes.tex:8, on the way to (1), eq:first, in the proof of Lemma 1"


def test_ids_differ_where_labels_are_repeated(read):
    assert len(read(TEXT + TEXT.partition("\n")[2])) == 2 * len(IDS)


def test_a_step_is_judged_alike_alone_and_its_certificate_replays(read):
    paper, seen = read(), []
    verdicts = check(paper, progress=lambda done, total: seen.append((done, total)))
    assert seen == [(done, len(IDS)) for done in range(1, len(IDS) + 1)]
    assert check(paper[IDS[0]]).status == verdicts[IDS[0]].status == "proved"
    assert replay(verdicts[IDS[1]].certificate).status == "proved"


def test_each_result_is_counted_and_its_ending_told(read):
    paper = read()
    assert [(dict(each.steps), each.ending) for each in tallies(paper, check(paper))] == [
        ({"proved": 3}, "gives the statement"),
        ({"undecided": 1, "proved": 2, "suspect": 1}, "was not shown to give the statement"),
        ({}, "was not found"),
    ]


@pytest.mark.parametrize("jobs", [1, 2])
def test_errata_on_steps(read, jobs):
    paper = read()
    paper[IDS[5]].erratum("misprint", repair={"statement": "y + y == 2*y", "over": {"y": "reals"}})
    paper[IDS[3]].erratum("missing hypothesis", why=r"Nothing is said of $\Phi$.")
    paper[IDS[4]].erratum("false")
    verdicts = check(paper, jobs=jobs)
    assert verdicts[f"{IDS[5]}/repaired"].status == "proved"
    assert [trouble.claim.name for trouble in verdicts.troubles()] == [IDS[4]]
    with pytest.raises(InputError, match="takes no witness"):
        paper[IDS[0]].erratum("false", witness={"x": 1})
