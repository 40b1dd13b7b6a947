"""Runs every example of the README, the manual and the docstrings as a test."""

import doctest
import importlib
import re
import shlex
import shutil
import tempfile
from contextlib import ExitStack, chdir
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest
from click.testing import CliRunner
from sybil import Document, Example, Region, Sybil
from sybil.document import PythonDocStringDocument
from sybil.evaluators.doctest import DocTestEvaluator
from sybil.parsers.abstract.doctest import DocTestStringParser
from sybil.parsers.markdown import CodeBlockParser, PythonCodeBlockParser
from sybil.parsers.rest import DocTestParser
from sybil.sybil import SybilCollection

pytest_plugins = ["pytester"]

ROOT = Path(__file__).parent
LAYERS = ("theory", "numerics", "checks")
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


class InstalledModule(PythonDocStringDocument):
    """A source file's docstrings, which see the module under the name that it is installed as."""

    def import_path(self, path: Path) -> ModuleType:
        name = ".".join(["lemmata", *path.relative_to(ROOT).with_suffix("").parts])
        return importlib.import_module(name.removesuffix(".__init__"))


def pytest_collect_directory(path: Path, parent: pytest.Collector) -> pytest.Dir | None:
    """Collect a source folder as a plain one: pytest would import a package under its bare name."""
    in_source = any(path.is_relative_to(ROOT / layer) for layer in LAYERS)
    return pytest.Dir.from_parent(parent, path=path) if in_source else None


def run_console(example: Example) -> str | None:
    """Run each ``$ lemmata`` line, and compare all that it prints. ``...`` stands for anything."""
    from lemmata.checks.frontends.cli import main

    session = re.split(r"^\$ (.*)\n", example.parsed.replace("\\\n", ""), flags=re.MULTILINE)
    for command, expected in zip(session[1::2], session[2::2], strict=True):
        program, *arguments = shlex.split(command, comments=True)
        if program != "lemmata":
            return f"a console block runs only lemmata: put {command!r} in an sh block"
        printed = CliRunner().invoke(main, arguments, prog_name=program, catch_exceptions=False).output
        if not doctest.OutputChecker().check_output(expected, printed, FLAGS):
            return f"$ {command}\nExpected:\n{expected}\nGot:\n{printed}"
    return None


def pycon_examples(document: Document) -> list[Region]:
    """The doctests of a page's ``pycon`` blocks, each at its own line."""
    regions = []
    for block in re.finditer(r"^ *```pycon\n(.*?)^ *```", document.text, re.MULTILINE | re.DOTALL):
        for region in DocTestStringParser(DocTestEvaluator(FLAGS))(block[1], document.path):
            region.start += block.start(1)
            region.end += block.start(1)
            regions.append(region)
    return regions


def enter_scratch_folder(namespace: dict[str, Any]) -> None:
    """Examples run in a temporary folder, which has a copy of examples/."""
    stack = namespace["__scratch__"] = ExitStack()
    folder = stack.enter_context(tempfile.TemporaryDirectory())
    shutil.copytree(ROOT / "examples", Path(folder, "examples"))
    stack.enter_context(chdir(folder))


def leave_scratch_folder(namespace: dict[str, Any]) -> None:
    """Go back, and remove the folder."""
    namespace["__scratch__"].close()


SCRATCH: dict[str, Any] = {"setup": enter_scratch_folder, "teardown": leave_scratch_folder}
pages = Sybil(
    [
        PythonCodeBlockParser(doctest_optionflags=FLAGS),
        pycon_examples,
        CodeBlockParser("console", run_console),
    ],
    patterns=["README.md", "docs/*.md", "docs/*/*.md"],
    **SCRATCH,
)
sources = [
    Sybil(
        [DocTestParser(FLAGS)], path=layer, pattern="*.py", document_types={".py": InstalledModule}, **SCRATCH
    )
    for layer in LAYERS
]
pytest_collect_file = SybilCollection([pages, *sources]).pytest()
