import re
import shutil
import subprocess
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from lemmata.checks import check, read_manuscript, write_report
from lemmata.checks.frontends import describe
from lemmata.checks.frontends.manuscripts import spelling
from lemmata.theory.notation.faults import NotationError
from markdown_it import MarkdownIt

ODD = r"""\documentclass{article}
\newtheorem{lemma}{Lemma}
\title{<script>alert(1)</script> "a" \& $\write18{b}$}
\begin{document}
\begin{lemma}[<img src=x onerror=alert(1)>]\label{"><b>![a](b.png)}
Let $x > 0$ and <i>so</i>. Then
\begin{equation}\label{e_1&^}\tag{<u>} \frac{x}{2} + \frac{x}{2} = 2x \end{equation}
and \[ \special{canary} + \openout{x} \le \text{</math><script>a</script>} \]
and \[ \left\{ \begin{aligned} x &\le 2x \\ x &\ge 0 \end{aligned} \right. \]
\end{lemma}
\begin{proof} We have \[ 1 = 2 \quad \text{(\csname input\endcsname\ canary <em>)} \] \end{proof}
\end{document}
"""


def written(path, name):
    verdicts = check(read_manuscript(path))
    write_report(verdicts, name)
    return verdicts, Path(name).read_text("utf-8")


@pytest.fixture
def odd(folder):
    Path("odd.tex").write_text(ODD)
    return "odd.tex"


def test_each_sign_is_marked_and_opens_its_evidence(folder):
    verdicts, text = written(folder, "r.html")
    page = BeautifulSoup(text, "html.parser")
    signs = page.select(".manuscript button.sign")
    evidence = [page.find(id=sign["popovertarget"]) for sign in signs]
    assert [sign["class"][1] for sign in signs] == [verdict.status for verdict in verdicts.values()]
    assert [card.select("dd code")[-1].text for card in evidence] == list(verdicts)
    assert {choice["value"] for choice in page.select(".filter input")} == {"all", *verdicts.counts()}
    assert all(page.find(id=link["href"][1:]) for link in page.select("a"))
    assert [card.select_one("a").text for card in page.select(".finding")] == ["parts/square.tex:8"]
    assert page.select(".display math msup") and r"\sq" not in page.select_one(".manuscript").text
    assert [number.text for number in page.select(".number")] == ["(1)", "(2)"]
    assert written(folder, "r.html")[1] == text


def test_text_stays_text_on_the_page(odd):
    verdicts, text = written(odd, "r.html")
    page = BeautifulSoup(text, "html.parser")
    assert not page.select("script, img, link, i, u, [src], [onerror], a:not([href^='#'])")
    assert not re.search(r"url\((?!\"data:)|@import", text)
    assert "<script>alert(1)</script>" in page.h1.text
    assert any(r"\openout" in code.text for code in page.select(".display code"))
    assert len(page.select(".sign")) == len(verdicts)


def test_markdown_lists_the_findings(folder, odd):
    findings = written(folder, "r.md")[1].partition("## Findings\n\n")[2].partition("\n## ")[0]
    assert re.findall(r"^(\d+)\. `(.*?)`", findings, re.MULTILINE) == [("1", "parts/square.tex:8")]
    assert r"\left( x - 1 \right)^{2} + 3 x$" in findings and "Suggested fix" in findings
    blocks = MarkdownIt("commonmark").parse(written(odd, "odd.md")[1])
    kinds = {token.type for block in blocks for token in (block, *(block.children or []))}
    assert not kinds & {"html_inline", "html_block", "image", "link_open"}


def test_no_command_of_the_author_reaches_latex(odd):
    commands = set(re.findall(r"\\([A-Za-z]+)", written(odd, "r.tex")[1].partition(r"\begin{document}")[2]))
    assert not commands & {"write", "special", "openout", "csname", "input"}
    assert "frac" in commands


@pytest.mark.skipif(shutil.which("pdflatex") is None, reason="needs pdflatex")
def test_latex_compiles_without_the_macros(folder, odd):
    write_report(check([*read_manuscript(folder), *read_manuscript(odd)]), "r.tex")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "r.tex"]
    done = subprocess.run(command, capture_output=True, timeout=120, check=False)
    assert done.returncode == 0, done.stdout[-2000:]


SPELLINGS = {"x_sub": "x_{#1}", "f_of": "f(#1)", "eta": r"\eta", "X_random": "X", "opaque_1": r"\|#1\|_*"}


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("eta = 1/2", r"$\eta = 1/2$"),
        ("x_sub_k = (0) for k <= 1; (1) for k >= 2", r"$x_{k} = (0)$ for $k \le 1$ and $(1)$ for $k \ge 2$"),
        ("x_sub_k = grad(f_of)(x_sub_{k - 1})", r"$x_{k} = \nabla f(x_{k - 1})$"),
        ("f_of(y) = y_1^10 + abs(y_1)^(3/2)", r"$f(y) = y_1^{10} + \lvert y_1\rvert ^{3/2}$"),
        ("f_of(y) = 2^exp(y)", "$f(y)$ = 2^exp(y)"),
        ("opaque_1(y) = 0", r"$\|y\|_* = 0$"),
        ("X_random = -1 or 1 with probability 1/2 each", "$X = -1$ or $1$ with probability $1/2$ each"),
        ("the outcomes have probabilities (1/2, 1/2)", "the outcomes have probabilities (1/2, 1/2)"),
    ],
)
def test_a_witness_is_in_the_symbols_of_the_manuscript(line, shown):
    assert spelling.typeset(line, SPELLINGS) == shown


def test_a_reason_for_not_reading_fits_one_line():
    error = NotationError("this is not read", 4, 8)
    error.text = r"x + \odd{y}"
    assert describe.pointed_at(str(error)) == ("this is not read", r"\odd")
    assert describe.pointed_at("no place") == ("no place", "")
