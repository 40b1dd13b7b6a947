import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from lemmata.checks import Claim, InputError, check, prove, save_certificate, write_report
from lemmata.checks.frontends import outputs
from lemmata.checks.frontends.cli import main
from matplotlib.figure import Figure

RELEASED = Path(__file__).parents[2] / "reference" / "released"  # written by version 0.1.0
LEMMATA = [sys.executable, "-c", "from lemmata.checks.frontends.cli import main; main()"]
CLAIMS = """
from lemmata.checks import Paper
open("loaded", "w").close()
paper = Paper("p")
paper.claim("true", "1 < 2")
"""
COMMANDS = {
    "out.md": ["check", "p.py", "--report"],
    "out.tex": ["check", "p.py", "--report"],
    "out.json": ["prove", "1 < 2", "--certificate"],
    **{f"out.{ending}": ["experiment", "--plot"] for ending in ("png", "pdf", "svg")},
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("p.py").write_text(CLAIMS)


@pytest.fixture
def quick_experiment(monkeypatch):
    import numpy as np
    from lemmata.numerics.distributions import experiment

    class Found(experiment.Experiment):
        def plot(self):
            return Figure((1, 1))

    terms = experiment.Decomposition(*np.ones((len(experiment.Decomposition._fields), 2, 1, 2)))
    found = Found((8, 16), (3,), (2, 3), 1, terms)
    monkeypatch.setattr(experiment, "learning_rate_experiment", lambda **_: found)


def run(*arguments):
    return CliRunner().invoke(main, arguments)


@pytest.mark.parametrize("name", COMMANDS)
def test_only_force_replaces_a_file_of_the_user(name, quick_experiment):
    Path(name).write_text("my manuscript")
    refused = run(*COMMANDS[name], name)
    assert (refused.exit_code, refused.stdout, Path(name).read_text()) == (2, "", "my manuscript")
    assert "--force" in refused.stderr and not Path("loaded").exists()
    assert run(*COMMANDS[name], name, "--force").exit_code == 0
    assert b"manuscript" not in Path(name).read_bytes()
    assert run(*COMMANDS[name], name).exit_code == 0


def test_the_same_holds_in_python():
    verdicts = check([Claim("c", "1 < 2")])
    for save, what in [(write_report, verdicts), (save_certificate, prove("1 < 2"))]:
        Path("paper.tex").write_text("my manuscript\n")
        with pytest.raises(InputError, match="force=True"):
            save(what, "paper.tex")
        assert Path("paper.tex").read_text() == "my manuscript\n"
        save(what, "paper.tex", force=True)
        save(what, "paper.tex")


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("name", ["report.md", "report.tex", "certificate.json"])
def test_a_file_of_the_first_release_is_replaced_but_not_one_that_quotes_it(name, ending):
    kind, old = name.partition(".")[0], (RELEASED / name).read_text()
    for text in ["My notes\n\n" + old, *([old + "\nMy notes\n"] if kind == "report" else [])]:
        Path(name).write_text(text, newline=ending)
        with pytest.raises(InputError, match="force"):
            outputs.write(kind, name, "new")
    Path(name).write_text(old, newline=ending)
    outputs.write(kind, name, "new")
    assert Path(name).read_text().startswith("new")


@pytest.mark.parametrize("name", ["old.png", "old.pdf", "old.svg"])
def test_a_plot_of_the_first_release_is_replaced_but_no_other_figure(name):
    from lemmata.numerics.distributions.experiment import CAVEAT

    Figure((13, 5)).savefig(name, dpi=150)
    with pytest.raises(InputError, match="force"):
        outputs.require_writable({"plot": name})
    (figure := Figure((13, 4.6))).supxlabel(CAVEAT)
    figure.savefig(name, dpi=150)
    outputs.require_writable({"plot": name})


@pytest.mark.parametrize("name", ["out.md", "out.tex"])
def test_a_report_that_was_edited_is_kept(name):
    run(*COMMANDS[name], name)
    report = Path(name).read_text()
    Path(name).write_text(report, newline="\r\n")
    assert run(*COMMANDS[name], name).exit_code == 0
    Path(name).write_text(edited := report.replace("No claim", "Happily, no claim"))
    assert (run(*COMMANDS[name], name).exit_code, Path(name).read_text()) == (2, edited)


def test_a_link_is_judged_by_its_target_and_is_kept_with_the_permissions():
    Path("R.MD").symlink_to("p.py")
    with pytest.raises(InputError, match="force"):
        outputs.write("report", "R.MD", "new")
    Path("p.py").chmod(0o600)
    outputs.write("report", "R.MD", "new", force=True)
    assert Path("R.MD").is_symlink() and Path("p.py").stat().st_mode & 0o777 == 0o600
    assert Path("p.py").read_text().startswith("new")


@pytest.mark.parametrize(
    "name",
    [
        "r.pdf",
        "r",
        "",
        "no/r.md",
        "folder.md",
        "p.py/r.md",
        "loop.md",
        "locked.md",
        "\0.md",
        "r" * 300 + ".md",
    ],
)
def test_a_bad_place_is_refused_before_the_checking_even_with_force(name):
    Path("folder.md").mkdir()
    Path("loop.md").symlink_to("loop.md")
    Path("locked.md").touch(0o444)
    before = set(Path().iterdir())
    assert run("check", "p.py", "--report", name, "--force").exit_code == 2
    assert set(Path().iterdir()) == before


def test_two_outputs_cannot_share_a_place():
    Path("link.json").symlink_to("r.md")
    with pytest.raises(InputError, match="both"):
        outputs.require_writable({"report": "r.md", "certificate": "link.json"}, force=True)


def test_a_full_disk_leaves_the_old_file_whole_and_prints_no_verdict():
    run("prove", "2 < 3", "--certificate", "c.json")
    old = Path("c.json").read_bytes()
    done = subprocess.run(
        [*LEMMATA, "prove", "1 < 2", "--certificate", "c.json"],
        capture_output=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20)),
    )
    assert (done.returncode, done.stdout, Path("c.json").read_bytes()) == (2, b"", old)
    assert sorted(path.name for path in Path().iterdir()) == ["c.json", "p.py"]


def test_a_certificate_can_go_down_a_pipe():
    printed = subprocess.check_output([*LEMMATA, "prove", "1 < 2", "--certificate", "/dev/stdout"])
    assert printed.startswith(b'{\n "format": "lemmata-certificate"')


@pytest.mark.parametrize(
    "arguments", [["check", "p.py", "--report", "r.md"], ["prove", "1 <"], ["--help"], ["nothing"]]
)
def test_a_closed_pipe_loses_no_file_and_does_not_read_as_refuted(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    status = subprocess.call([*LEMMATA, *arguments], stdout=writer, stderr=writer)
    os.close(writer)
    assert (status, Path("r.md").exists()) == (141, "r.md" in arguments)
