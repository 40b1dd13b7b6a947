import re
import shutil
import subprocess

import pytest
from bs4 import BeautifulSoup
from lemmata.checks import Paper, Status, check, write_report
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

WORDS = (
    r"50% & #1 a_b {x} ~ ^ \input{canary} \end{document} <script>alert(1)</script> ![a](b.png) **b** `c` | "
    r"&amp; https://example.org ~~s~~ -- Erdős α ≤ β ℝ 漢字 😀 ]"
)
FORMULAS = r"$\input{canary}$ $^^5cinput{canary}$ $\frac{1}$ $x^2^3 ≤ ε_1'$ $a<b>c$ $\left(x$"


@pytest.fixture(scope="module")
def verdicts():
    paper = Paper("a_b#%", over={"x": "[0, 1]"}, title=WORDS, authors="1. Ö\n\n# Ç\x00", version="- v")
    paper.claim("true", "x <= 1", text=FORMULAS)
    step = paper.claim("eq_<1>`$%/\\bye", "2*x <= 1", text=WORDS, ref="===")
    step.erratum("misprint", repair="x/2 <= 1", witness={"x": "3/4"}, why=FORMULAS, effect="x" * 300_000)
    paper.claim("gap", text=WORDS, argued=WORDS, uses=[step])
    paper.claim("unreadable", "x +* 2")
    return check(paper)


def written(verdicts, path, **options):
    write_report(verdicts, path, **options)
    return path.read_text(encoding="utf-8")


def test_faults_come_first_and_each_claim_is_there(verdicts, tmp_path):
    report = written(verdicts, tmp_path / "r.md", seed=7)
    _, *parts = re.split(r"^## (.*)$", report, flags=re.MULTILINE)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    assert list(sections) == ["Faults", "Not settled", "Claims that hold", "What the verdicts mean"]
    assert all(fact in sections["Faults"] for fact in ("$x = 3 / 4$", "misprint", r"$\frac{x}{2} \le 1$"))
    assert "/gap" in sections["Not settled"] and "/unreadable" in sections["Not settled"]
    assert r"$x \le 1$" in sections["Claims that hold"] and "seed 7" in report


def test_a_verdict_that_falls_short_is_not_listed_as_sound(tmp_path):
    paper = Paper("p")
    paper.claim("weak", argued="by symmetry")
    paper.claim("sound", "1 < 2").erratum("false", repair="1 < 3")
    report = written(check(paper), tmp_path / "r.md", require=Status.PROVED)
    doubts = report.partition("## Not as declared or required")[2].partition("## Claims that hold")[0]
    assert re.findall(r"### `(.*)`", doubts) == ["p/weak", "p/sound"]


def test_text_stays_text_in_markdown(verdicts, tmp_path):
    report = written(verdicts, tmp_path / "r.md")
    plain = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    for parser in (plain, MarkdownIt("commonmark").use(dollarmath_plugin)):
        blocks = parser.parse(report)
        spans = [span for block in blocks for span in block.children or []]
        kinds = {token.type.removesuffix("_open").removesuffix("_close") for token in blocks + spans}
        structure = {"heading", "paragraph", "inline", "bullet_list", "list_item", "strong", "hardbreak"}
        assert kinds <= structure | {"text", "code_inline", "math_inline"}
        assert [block.tag for block in blocks if block.type == "heading_open"].count("h1") == 1
        assert f"Report on {WORDS}" in [span.content for span in spans]
    assert {span.content for span in spans if "input" in span.content and span.type == "math_inline"} == set()


def test_no_command_of_a_user_reaches_latex(verdicts, tmp_path):
    report = written(verdicts, tmp_path / "r.tex")
    assert not {r"\input", r"\bye"} & set(re.findall(r"\\[a-z]+", report))
    assert "^^" not in report and report.count(r"\end{document}") == 1


@pytest.mark.skipif(shutil.which("pdflatex") is None, reason="needs pdflatex")
def test_latex_compiles(verdicts, tmp_path):
    write_report(verdicts, tmp_path / "r.tex")
    (tmp_path / "canary.tex").write_text(r"\errmessage{the canary was read}")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "r.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120, check=False)
    assert done.returncode == 0, done.stdout[-2000:]


def test_text_stays_text_on_a_page(verdicts, tmp_path):
    page = BeautifulSoup(written(verdicts, tmp_path / "r.html"), "html.parser")
    assert page.h1.text == f"Report on {WORDS}"
    assert [each.text for each in page.select("h2")][:2] == ["Faults", "Not settled"]
    assert page.select("math") and not page.select("script, img, a, b")
