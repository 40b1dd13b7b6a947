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
