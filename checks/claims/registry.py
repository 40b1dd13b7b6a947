"""Finding papers and claims by name: the shipped papers, loaded when asked for, and users' files."""

from __future__ import annotations

import difflib
import importlib
import os
import pkgutil
import runpy
import sys
import traceback
from collections.abc import Container, Iterable, Mapping
from pathlib import Path

from ...theory.errors import InputError
from ..manuscript.paper import Manuscript, read_manuscript
from .claim import Claim, Paper
from .sibling_modules import add_folder, forget

SHIPPED = ("distributions", "regions")
_MANUSCRIPTS = (".tex", ".ltx", ".zip", ".tar", ".tgz", ".gz")


def shipped_paper(key: str) -> Paper:
    """One of the papers that ship with lemmata, with all of its claims."""
    if key not in SHIPPED:
        raise InputError(f"{key!r} is no paper, claim or file: the papers are {' and '.join(SHIPPED)}")
    package = importlib.import_module(f"..papers.{key}", __package__)
    for _, name, _ in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        try:
            importlib.import_module(name)
        except BaseException:
            if name not in sys.modules:  # half of its claims may be declared: start afresh next time
                forget(package.__name__)
            raise
    return package.paper


def papers_in(namespace: Mapping[str, object]) -> list[Paper]:
    """The papers among a module's names, each once."""
    return list(dict.fromkeys(value for value in namespace.values() if isinstance(value, Paper)))


def load_file(path: str | Path) -> list[Paper]:
    """Run a Python file, as ``python FILE`` would but under another name, and collect its papers."""
    path = Path(path)
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    add_folder(str(path.resolve().parent))
    try:
        namespace = runpy.run_path(str(path), run_name="__claims__")
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
        ]
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(f"{path}{f', line {lines[-1]}' if lines else ''}: {cause}") from error
    papers = [paper for paper in papers_in(namespace) if len(paper)]
    if not papers:
        raise InputError(f"{path} has no claims: it must assign a Paper to a name, and declare claims on it")
    return papers


def select(targets: Iterable[str]) -> list[Claim]:
    """The claims that these papers, claim ids, files and manuscripts name; with none, all the shipped ones.

    An id of a paper in one of the files or manuscripts narrows that paper to the claim.
    """
    targets = list(targets) or list(SHIPPED)
    files = [target for target in targets if target.lower().endswith(".py")]
    names = [target for target in targets if target not in files]
    loaded: dict[str, Paper] = {}
    for file in dict.fromkeys(Path(file).resolve() for file in files):
        for paper in load_file(file):
            if loaded.setdefault(paper.key, paper) is not paper:
                raise InputError(f"two papers have the key {paper.key!r}")
    sources = [name for name in names if is_manuscript(name, loaded)]
    for source in {Path(source).resolve(): source for source in sources}.values():
        paper = _read_under_a_free_key(source, loaded)
        loaded[paper.key] = paper
    chosen = [claim for name in names if name not in sources for claim in _named(name, loaded)]
    narrowed = {claim.paper for claim in chosen}
    whole = [claim for paper in loaded.values() if paper not in narrowed for claim in paper]
    return list(dict.fromkeys([*whole, *chosen]))


def is_manuscript(target: str, keys: Container[str] = ()) -> bool:
    """Whether a target is a path to a manuscript. A paper's key or a claim's id wins over a folder's name."""
    key = target.partition("/")[0]
    if target.lower().endswith(_MANUSCRIPTS):
        return True
    return key not in SHIPPED and key not in keys and os.path.lexists(target)


def _read_under_a_free_key(source: str, keys: Container[str]) -> Manuscript:
    paper = read_manuscript(source)
    if not paper.steps:
        notices = [f"{paper.place(file, line)}: {message}" for file, line, message in paper.document.notices]
        raise InputError("; ".join([f"{source} has no equation or inequality to check", *notices[:5]]))
    stem, number = paper.key, 1
    while paper.key in keys:  # most root files are called main.tex
        paper.key = f"{stem}-{(number := number + 1)}"
    return paper


def _named(name: str, loaded: Mapping[str, Paper]) -> list[Claim]:
    manuscripts = [paper for paper in loaded.values() if isinstance(paper, Manuscript)]
    if steps := [claim for paper in manuscripts for claim in paper.matching(name)]:
        return steps
    key, _, rest = name.partition("/")
    if manuscripts and key not in loaded and key not in SHIPPED:
        known = {
            each for paper in manuscripts for claim in paper.steps.values() for each in paper.names(claim)
        }
        near = "".join(f"; did you mean {each}?" for each in difflib.get_close_matches(name, known, n=1))
        raise InputError(f"{name!r} is no file, and names no step of the manuscript{near}")
    paper = loaded[key] if key in loaded else shipped_paper(key)
    return [paper[rest]] if rest else list(paper)
