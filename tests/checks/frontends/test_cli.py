import json
import os
import shlex
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from click.testing import CliRunner
from lemmata.checks.frontends.cli import main

EXAMPLE = Path(__file__).parents[3] / "examples" / "my_paper.py"
HEAD = 'from lemmata.checks import *\npaper = Paper("p", over={"x": "(0, oo)"})\n'


def run(*args, **options):
    return CliRunner().invoke(main, list(map(str, args)), **options)


def claims_of(result):
    return {claim["id"]: claim for claim in json.loads(result.stdout)["claims"]}


@pytest.fixture
def write(tmp_path):
    def written(text, name="claims.py"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return written


def test_the_worked_example():
    result = run("check", EXAMPLE, "--json")
    claims = claims_of(result)
    assert result.exit_code == 0
    assert {name: claim["status"] for name, claim in claims.items()} == {
        "mine/eq-13": "refuted",
        "mine/eq-13/repaired": "proved",
        "mine/theorem-2": "argued",
        "mine/lemma-2": "certified",
    }
    assert claims["mine/eq-13"]["repair"] == "mine/eq-13/repaired"
    C, M = (Fraction(claims["mine/eq-13"]["witness"][name]) for name in "CM")
    assert 3 * C**2 < 4096 * M**2


def test_show_narrows_a_file_to_one_claim_and_its_repair():
    result = run("show", EXAMPLE, "mine/eq-13")
    titles = [line.split() for line in result.stdout.splitlines() if line and not line.startswith(" ")]
    assert titles == [["refuted", "mine/eq-13"], ["proved", "mine/eq-13/repaired"]]


@pytest.mark.parametrize(
    ("lines", "options", "status"),
    [
        ('paper.claim("a", "x > 0")', (), 0),
        ('paper.claim("a", "x > 1")', (), 1),
        ('paper.claim("a", argued="clear")', ("--require", "proved"), 1),
        ("", (), 2),
        ("paper.claim(", (), 2),
        ('paper.claim("a", "x > y"); paper.claim("b", body=lambda: 1/0)', (), 2),
        ('paper.claim("a", text="unargued")', (), 3),
        ('paper.claim("a", "x > 1"); paper.claim("b", body=lambda: 1/0)', (), 4),
    ],
)
def test_exit_statuses(write, lines, options, status):
    assert run("check", write(HEAD + lines), *options).exit_code == status


@pytest.mark.parametrize("target", ["nothing", "missing.py", "regions/theorem-99"])
def test_an_unknown_target_is_bad_input(target):
    assert run("check", target).exit_code == 2


def test_a_file_as_people_save_it_gives_the_same_result(write):
    text = HEAD + 'print("hello")\npaper.claim("ε", "x ≤ x²")\n'
    saved = write("\ufeff" + text.replace("\n", "\r\n"), "my claims.PY")
    assert claims_of(run("check", saved, "--json")) == claims_of(run("check", write(text), "--json"))


def test_a_users_text_stays_text_in_a_narrow_ascii_pipe(write):
    file = write(HEAD + 'paper.claim("[red]ε-and-a-long-name", argued="\\x1b[2J [/bold] :smile:")')
    program = "from lemmata.checks.frontends.cli import main; main()"
    environment = os.environ | {"PYTHONIOENCODING": "latin-1", "COLUMNS": "12", "NO_COLOR": "1"}
    output = subprocess.check_output([sys.executable, "-c", program, "check", file], env=environment)
    assert rb"p/[red]\u03b5-and-a-long-name" in output
    assert rb"\x1b[2J [/bold] :smile:" in output
    assert b"\x1b" not in output


@pytest.mark.parametrize(
    ("claim", "status", "exit_code"),
    [("-x^2 <= 0", "proved", 0), ("x^2 > 0", "refuted", 1), (r"$\frac{x}{x} = 1$.", "undefined", 1)],
)
def test_prove_and_replay(tmp_path, claim, status, exit_code):
    file = tmp_path / "a proof.json"
    proving = run("prove", claim, "--for", "x in [-1, 1]", "--json", "--certificate", file)
    for result in (proving, run("replay", file, "--json")):
        assert (json.loads(result.stdout)["status"], result.exit_code) == (status, exit_code)


def test_prove_offers_declarations_that_can_be_pasted():
    command = ["prove", r"\sum_{t=1}^T h(\|x_t\|) \ge T", "--define", "h(p) = 1 + p^2"]
    offered = run(*command).stderr.partition("by use, add ")[2].splitlines()[0]
    assert "T: integers [1, oo)" in offered
    assert run(*command, *shlex.split(offered)).exit_code == 0
    assert run("prove", "1 > 0", "--define", "h").exit_code == 2


def test_prove_reads_standard_input_and_refuses_bad_input():
    assert run("prove", "-", "--for", "x > 0", "--given", "x > 2", input="x > 1\n").exit_code == 0
    assert run("prove", "1/2x < 1", "--for", "x > 0").exit_code == 2
    assert run("prove", "x > 0", "--for", "x > 0", "--for", "x < 1").exit_code == 2


@pytest.mark.parametrize(
    ("arguments", "truth", "tol"),
    [
        (("max", "x*(1 - x^2)^2", "--for", "x in [0, 1]"), 16 / 25 / 5**0.5, 1e-12),
        (("min", "-x^3/3", "--for", "x in [0, 1]", "--tol", "1e-40"), Fraction(-1, 3), 1e-40),
        (("integral", "1/sqrt(x)", "--for", "x in (0, 1]"), 2, 1e-12),
        (("best-constant", "x <= C*(1 + x^2)", "--for", "x > 0"), 0.5, 1e-6),
    ],
)
def test_printed_ends_enclose_the_value(arguments, truth, tol):
    found = json.loads(run(*arguments, "--json").stdout)
    lo, hi = Fraction(found["lo"]), Fraction(found["hi"])
    rounding = 1e-16 if isinstance(truth, float) else 0
    assert lo - rounding <= truth <= hi + rounding
    assert hi - lo <= tol


def test_threshold():
    found = json.loads(run("threshold", "m^3 < 2^m", "--for", "m in integers [1, oo)", "--json").stdout)
    assert (found["value"], found["least"]) == ("10", True)
