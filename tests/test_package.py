import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())


def test_the_installed_layout_has_a_version_and_runs_as_a_module(tmp_path):
    folders = PROJECT["tool"]["setuptools"]["package-dir"]
    shutil.copytree(ROOT / folders["lemmata"], tmp_path / "lemmata")
    for package in folders.keys() - {"lemmata"}:
        tmp_path.joinpath(*package.split(".")).symlink_to(ROOT / folders[package])

    def python(*arguments):
        return subprocess.run([sys.executable, *arguments], cwd=tmp_path, capture_output=True, text=True)

    assert python("-c", "import lemmata; print(lemmata.__version__)").stdout.strip() == version("lemmata")
    assert python("-m", "lemmata", "prove", "1 < 2").stdout.split()[0] == "proved"


def test_the_citation_and_the_changelog_have_the_version():
    assert f"\nversion: {PROJECT['project']['version']}\n" in (ROOT / "CITATION.cff").read_text()
    assert f"\n## {PROJECT['project']['version']}\n" in (ROOT / "CHANGELOG.md").read_text()
