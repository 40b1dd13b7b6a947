"""Finding papers and claims by name: the shipped papers, loaded when asked for, and users' files."""

from __future__ import annotations

import importlib
import pkgutil
import runpy
import sys
import traceback
from collections.abc import Iterable, Mapping
from pathlib import Path

from ...theory.errors import InputError
from .claim import Claim, Paper
from .sibling_modules import add_folder, forget

SHIPPED = ("distributions", "regions")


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
    """The claims that these papers, claim ids and files name; with none, all of the shipped ones.

    An id of a paper in one of the files narrows that file to the claim.
    """
    targets = list(targets) or list(SHIPPED)
    files = [target for target in targets if target.lower().endswith(".py")]
    names = [target for target in targets if target not in files]
    loaded: dict[str, Paper] = {}
    for file in dict.fromkeys(Path(file).resolve() for file in files):
        for paper in load_file(file):
            if loaded.setdefault(paper.key, paper) is not paper:
                raise InputError(f"two papers have the key {paper.key!r}")
    narrowed = {name.partition("/")[0] for name in names}
    claims = [claim for key, paper in loaded.items() if key not in narrowed for claim in paper]
    for name in names:
        key, _, rest = name.partition("/")
        paper = loaded[key] if key in loaded else shipped_paper(key)
        claims += [paper[rest]] if rest else paper
    return list(dict.fromkeys(claims))
