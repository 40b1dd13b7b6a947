import subprocess
import sys
from xml.etree import ElementTree

MODULE = """
from lemmata.checks import Paper
paper = alias = Paper("p", over={"n": "integers [1, oo)"})
paper.claim("true", "n <= n^2")
paper.claim("false", "n^2 != 49")
paper.claim("known", "n < n^2").erratum("false", repair="n < n^2 + 1")
"""


def test_each_claim_is_a_test_and_a_failure_shows_its_witness(tmp_path):
    (tmp_path / "test_paper.py").write_text(MODULE)
    subprocess.run([sys.executable, "-m", "pytest", "--junitxml=out.xml"], cwd=tmp_path, capture_output=True)
    cases = list(ElementTree.parse(tmp_path / "out.xml").iter("testcase"))
    failures = {case.get("name"): case.findtext("failure") for case in cases}
    assert len(cases) == 4
    assert "witness: n = 7" in failures.pop("false")
    assert failures == {"true": None, "known": None, "known/repaired": None}


def test_a_skip_mark_skips_the_claims_and_no_other_module(tmp_path):
    mark = "import pytest\npytestmark = pytest.mark.skipif(True, reason='not today')"
    (tmp_path / "test_paper.py").write_text(MODULE + mark)
    (tmp_path / "test_rest.py").write_text("def test_rest(): pass")
    command = [sys.executable, "-m", "pytest", "-rs", "--junitxml=out.xml"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0
    cases = ElementTree.parse(tmp_path / "out.xml").iter("testcase")
    assert [case.find("skipped") is not None for case in cases] == [True] * 4 + [False]
