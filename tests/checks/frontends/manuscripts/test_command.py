import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

SLIP = "main/lem:square/eq:slip.2"


def claims_of(result):
    return {claim["id"]: claim for claim in json.loads(result.stdout)["claims"]}


def test_findings_come_first_and_an_editor_can_open_each_place(folder, run):
    result = run("check", "draft/main.tex")
    messages = re.findall(r"^(\S+):(\d+): (\w+): ", result.stdout, re.MULTILINE)
    assert result.exit_code == 1
    assert messages[0] == ("draft/parts/square.tex", "8", "suspect")
    assert ("draft/main.tex", "7", "notice") in messages
    assert {status for _, _, status in messages[1:]} == {"notice"}
    assert "(1), eq:slip, in the proof of Lemma 1: fix: " in result.stdout.splitlines()[0]


def test_json_lists_every_step_with_its_place(folder, run):
    result = run("check", folder, "--json")
    claims = claims_of(result)
    in_proof = {claim["line"]: claim["status"] for claim in claims.values() if "parts/" in claim["file"]}
    expected = {7: "proved", 8: "suspect", 9: "proved", 11: "definition", 12: "undecided", 14: "unread"}
    assert in_proof.items() >= expected.items()
    assert claims[SLIP]["file"] == "parts/square.tex" and "in the place of" in claims[SLIP]["fix"]
    assert all(claim.keys() >= {"assumes", "needs", "fix"} for claim in claims.values())
    assert ("main.tex", 7) in [(each["file"], each["line"]) for each in json.loads(result.stdout)["notices"]]
    listed = re.findall(r"^\S+:\d+: \w+: .*\[(\S+)\]$", run("check", folder, "--all").stdout, re.MULTILINE)
    assert sorted([*listed, SLIP]) == sorted(claims)


def test_the_summary_counts_what_was_not_checked(folder, run):
    rows = re.findall(r"^(Lemma \d).*?((?: +\d+){5}) +(.*)$", run("check", folder).stdout, re.MULTILINE)
    (first, counts, _), second = rows
    steps, proved, conditional, suspect, unchecked = map(int, counts.split())
    assert (first, steps, suspect, proved + conditional + unchecked) == ("Lemma 1", 6, 1, 5)
    assert unchecked >= 2 and second[0] == "Lemma 2"


@pytest.mark.parametrize(
    ("options", "status"),
    [
        (["eq-2"], 0),
        (["parts/square.tex:12"], 0),
        (["parts/square.tex:12", "--require", "conditional"], 1),
        (["parts/square.tex:11", "--require", "proved"], 0),
        (["eq-2", "parts/square.tex:14"], 0),
        (["parts/square.tex:14"], 2),
        (["eq:nowhere"], 2),
    ],
)
def test_exit_statuses(folder, run, options, status):
    assert run("check", folder, *options).exit_code == status


@pytest.mark.parametrize("text", ["Only words.", r"\[ x \le \frac{x}{ \]"])
def test_a_run_that_reads_no_link_is_bad_input(folder, run, text):
    Path("empty.tex").write_text(text)
    assert run("check", "empty.tex").exit_code == 2


@pytest.mark.parametrize(
    "name", [SLIP, "lem:square/eq:slip.2", "parts/square.tex:8", "draft/parts/square.tex:8"]
)
def test_a_step_has_several_names(folder, run, name):
    assert list(claims_of(run("check", "draft", name, "--json"))) == [SLIP]


def test_show_quotes_the_facts(folder, run):
    shown = run("show", folder, "eq:slip").stdout
    assert re.findall(r"^(\w+) +main/", shown, re.MULTILINE) == ["proved", "suspect"]
    assert "fails at" in shown and "parts/square.tex:2" in shown


def test_an_archive_and_two_roots_of_one_name(folder, run):
    archive = shutil.make_archive("source", "gztar", folder)
    claims = claims_of(run("check", folder, archive, "eq:slip", "--json"))
    assert [name for name, claim in claims.items() if claim["status"] == "suspect"] == [
        SLIP,
        SLIP.replace("main", "main-2"),
    ]


def test_a_folder_does_not_hide_a_paper_of_its_name(folder, run):
    Path("mine").mkdir()
    Path("claims.py").write_text("from lemmata.checks import Paper\np = Paper('mine')\np.claim('a', '1 < 2')")
    assert list(claims_of(run("check", "claims.py", "mine", "--json"))) == ["mine/a"]


def test_control_characters_stay_text(folder, run):
    label = "a\x1b[2J\u202eb\u2028c:1: proved: d"
    Path("odd.tex").write_text(f"\\begin{{equation}}\\label{{{label}}} 1 = 2 \\end{{equation}}", "utf-8")
    for command in (["check", "odd.tex", "--all"], ["show", "odd.tex", "odd.tex:1"]):
        printed = run(*command).stdout
        assert "refuted" in printed and printed.replace("\n", "").isprintable()


@pytest.mark.parametrize("report", ["draft/main.tex", "draft/parts/../parts/square.tex", "link.html"])
def test_no_report_replaces_the_manuscript(folder, run, report):
    Path("link.html").symlink_to(folder / "main.tex")
    before = {path: path.read_bytes() for path in folder.rglob("*.tex")}
    result = run("check", folder, "--report", report, "--force")
    assert result.exit_code == 2 and "a file of the manuscript" in result.stderr
    assert {path: path.read_bytes() for path in folder.rglob("*.tex")} == before


def test_a_referee_records_an_erratum_and_pytest_collects_the_steps(folder, run):
    module = "from lemmata.checks import read_manuscript\npaper = read_manuscript('draft')\n"
    Path("test_draft.py").write_text(module)
    subprocess.run([sys.executable, "-m", "pytest", "--junitxml=out.xml"], capture_output=True)
    cases = list(ElementTree.parse("out.xml").iter("testcase"))
    assert [case.get("name") for case in cases if case.find("failure") is not None] == [
        "lem:square/eq:slip.2"
    ]

    Path("review.py").write_text(f"{module}paper[{SLIP!r}].erratum('misprint', severity='constant')")
    result = run("check", "review.py", "--json")
    slip = claims_of(result)[SLIP]
    assert (result.exit_code, len(claims_of(result))) == (0, len(cases))
    assert (slip["status"], slip["erratum"], slip["severity"], slip["repair"]) == (
        "suspect",
        "misprint",
        "constant",
        None,
    )
