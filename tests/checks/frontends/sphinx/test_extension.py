"""A user's own Sphinx project, in reStructuredText."""

import io
import zipfile
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from lemmata.theory import Constant
from lemmata.theory.distributions import rates
from sphinx.application import Sphinx
from sphinx.errors import ConfigError
from sphinx.util.docutils import docutils_namespace

TEXT = r"<script>alert(1)</script> *a* :ref:`b` -- $\href{javascript:1}{c}$"
CLAIMS = f"""
from pathlib import Path
from lemmata.checks import Paper, at_most

paper = Paper("mine", over={{"x": "(0, oo)"}})
paper.constant("A", "x^2 + 1", ref="(1)")
paper.constant("B", "3*A")
step = paper.claim("theorem-1/<b>", "A <= 2", text={TEXT!r})
fixed = step.erratum("false", repair="A >= 1", witness={{"x": 7}}, why="$x$ is free")
paper.claim("theorem-1", uses=[fixed, "lemma-1"], faults=[step], argued="induction")

@paper.claim("lemma-1")
def counted():
    with Path(__file__).with_name("runs").open("a") as file:
        file.write("x")
    return at_most(1, 2)
"""
INDEX = """
Notes
=====

.. toctree::

   results

Value :lemmata:value:`mine/B at x = 1/2`, status :lemmata:status:`mine/lemma-1`,
:lemmata:claim:`mine/lemma-1`.

.. lemmata:constant:: mine/B
   :at: x = 2

.. lemmata:table:: mine
   :steps:

.. lemmata:graph:: mine

.. lemmata:errata:: mine
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "claims.py").write_text(CLAIMS)
    (tmp_path / "conf.py").write_text(
        'extensions = ["lemmata.checks.frontends.sphinx"]\nlemmata_papers = ["claims.py"]\n'
    )
    (tmp_path / "index.rst").write_text(INDEX)
    (tmp_path / "results.rst").write_text("Results\n=======\n\n.. lemmata:results:: mine\n")
    return tmp_path


def build(project, builder="html", /, **settings):
    """The exit status, and the warnings."""
    warnings = io.StringIO()
    with docutils_namespace():
        folders = (project, project, project / "out", project / "trees")
        app = Sphinx(*folders, builder, settings, status=None, warning=warnings)
        app.build()
    return app.statuscode, warnings.getvalue()


def page(project, name="index"):
    return BeautifulSoup((project / "out" / f"{name}.html").read_text("utf-8"), "html.parser")


def facts(card):
    return {term.text: "".join(term.find_next_sibling("dd").text.split()) for term in card.select("dt")}


def test_pages_are_derived_from_one_run(project):
    assert build(project) == (0, "")
    assert (project / "runs").read_text() == "x"
    index, results = page(project), page(project, "results")
    assert "Value 3.75, status certified" in index.text
    constant = facts(index.select_one(".lemmata-constant"))
    assert (constant["value"], constant["built from"]) == ("15", "A")
    assert facts(index.select_one(".lemmata-card.lemmata-refuted"))["witness"] == "x=7"
    statuses = [row.select_one(".lemmata-status").text for row in index.select(".lemmata-table tbody tr")]
    assert statuses == ["argued", "refuted", "proved", "certified"]

    boxes = {box.g["class"][0]: box["href"] for box in index.select(".lemmata-graph a")}
    assert boxes.keys() == {"lemmata-argued", "lemmata-certified"}
    for href in [*boxes.values(), *(box["href"] for box in results.select(".lemmata-graph a"))]:
        assert results.find(id=href.partition("#")[2])
    assert len(results.select(".lemmata-graph .dashed")) == 1

    for each in (index, results):
        assert TEXT in each.text
        assert not each.select(".body script, .body b, [href^=javascript], [src^=http], link[href^=http]")


def test_a_changed_file_is_noticed_and_a_bad_verdict_fails_each_build(project):
    build(project)
    (project / "claims.py").write_text(CLAIMS.replace("at_most(1, 2)", "at_most(3, 2)").replace("3*A", "4*A"))
    for _ in range(2):
        status, warnings = build(project)
        assert status == 1 and "mine/lemma-1: is refuted" in warnings
        assert "Value 5, status refuted" in page(project).text


def test_a_required_status(project):
    assert build(project, "dummy", lemmata_require="proved")[0] == 1


def test_changing_a_formula_in_the_theory_changes_the_page(project, monkeypatch):
    (project / "results.rst").unlink()
    (project / "index.rst").write_text(".. lemmata:constant:: rates.A3\n   :at: M = 1, C1 = 1, R = 1\n")
    settings = {"lemmata_papers": [], "lemmata_setup": "from lemmata.theory.distributions import rates"}
    assert build(project, **settings) == (0, "")
    before = facts(page(project))
    assert (next(iter(before)), before["value"]) == ("formula", "460800")

    A3, printed = rates.A3, rates.A3.source("printed")
    halved = printed.replace("115200", "57600")
    monkeypatch.setattr(
        rates, "A3", Constant("A3", A3.latex, "", "", printed, halved, built_from=A3.built_from)
    )
    build(project, **settings)
    after = facts(page(project))
    assert after["printed"] == before["formula"]
    assert after["repaired"] == before["formula"].replace("115200", "57600")
    assert after["value"] == "460800(printed);230400(repaired)"


def test_mistakes_in_a_page_are_named_at_their_place(project):
    mistakes = {
        ".. lemmata:claim:: mine/lemma-2": "did you mean mine/lemma-1",
        ".. lemmata:table:: yours": "no paper 'yours'",
        ".. lemmata:results:: mine lemma-9": "no result 'lemma-9'",
        ".. lemmata:constant:: mine/C": "no constant 'C'",
        ".. lemmata:figure:: 3": "no Matplotlib figure",
        ":lemmata:value:`mine/A at y = 1`": "needs x",
        ":lemmata:value:`nothing`": "NameError",
    }
    (project / "results.rst").write_text("\n\n".join(["Results\n=======", *mistakes]))
    lines = build(project, "dummy")[1].splitlines()
    for number, cause in enumerate(mistakes.values()):
        assert any(f"results.rst:{4 + 2 * number}:" in line and cause in line for line in lines), cause


def test_a_missing_file_is_an_error_of_the_configuration(project):
    with pytest.raises(ConfigError, match="there is no file"):
        build(project, lemmata_papers=["other.py"])


@pytest.mark.parametrize(("builder", "file"), [("text", "results.txt"), ("latex", "notes.tex")])
def test_other_formats(project, builder, file):
    assert build(project, builder, project="notes") == (0, "")
    assert "induction" in (project / "out" / file).read_text("utf-8")


LONG = "\n.. lemmata:claim:: long/sum\n\n.. lemmata:figure:: Figure((1, 1))\n"


@pytest.fixture
def fuller(project):
    """With a formula long enough to break, and a figure."""
    claims = (
        "\nlong = Paper('long', over={'x': '[0, 1]'})\nlong.claim('sum', '0 < 1 + x + x^2 + x^3 + x^4 + x^5')"
    )
    (project / "claims.py").write_text(CLAIMS + claims)
    (project / "index.rst").write_text(INDEX + LONG)
    with (project / "conf.py").open("a") as file:
        file.write("version = copyright = '1'\nlemmata_setup = 'from matplotlib.figure import Figure'\n")
    return project


def test_an_epub_is_xml_with_its_namespaces_and_holds_its_font(fuller):
    assert build(fuller, "epub") == (0, "")
    with zipfile.ZipFile(next((fuller / "out").glob("*.epub"))) as book:
        pages = [ElementTree.fromstring(book.read(name)) for name in ("index.xhtml", "results.xhtml")]
        assert "_static/stix-two-math.woff2" in book.namelist()
    tags = {element.tag for each in pages for element in each.iter()}
    assert {"{http://www.w3.org/2000/svg}rect", "{http://www.w3.org/1998/Math/MathML}mi"} <= tags


@pytest.mark.parametrize(("builder", "other"), [("singlehtml", "index"), ("dirhtml", "results/index")])
def test_links_to_claims_lead_somewhere(fuller, builder, other):
    assert build(fuller, builder) == (0, "")
    index, results = page(fuller), page(fuller, other)
    links = [link["href"] for link in index.select(".lemmata-graph a, .lemmata-table a, p > a.internal")]
    assert len(links) > 5
    for link in links:
        name, _, anchor = link.partition("#")
        assert (results if name else index).find(id=anchor), link


def test_a_manuscript_beside_the_pages(project):
    (project / "draft").mkdir()
    (project / "draft" / "main.tex").write_text(
        r"Let $x > 0$. Then \begin{equation} x \le 2x = 3x. \end{equation}"
    )
    (project / "index.rst").write_text(
        "Notes\n=====\n\n.. toctree::\n\n   results\n\n.. lemmata:table:: main\n"
    )
    (project / "results.rst").write_text("Results\n=======\n\n.. lemmata:results:: main\n")
    status, warnings = build(project, lemmata_papers=["draft"])
    page = BeautifulSoup((project / "out" / "results.html").read_text("utf-8"), "html.parser")
    assert status == 1 and "eq-1.2: is suspect" in warnings and warnings.count("\n") == 1
    assert [badge.text for badge in page.select(".lemmata-status")] == ["proved", "suspect"]
