"""The rules on what may import what."""

import ast
import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = ("theory", "numerics", "checks")
PAPERS = {"distributions", "regions"}
PAPER_COMMANDS = {"checks/frontends/commands/constants.py", "checks/frontends/commands/experiment.py"}
FILES = sorted(
    path.relative_to(ROOT)
    for layer in LAYERS
    for path in (ROOT / layer).rglob("*.py*")
    if path.suffix in (".py", ".pyi")
)


def imports(path):
    """Each imported name in full, as a list of its parts."""
    package = ".".join(["lemmata", *path.parent.parts])
    for node in ast.walk(ast.parse((ROOT / path).read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from ([*module.split("."), alias.name] for alias in node.names)


def violations(path):
    for name in imports(path):
        if name[0] != "lemmata":
            continue
        if LAYERS.index(name[1]) > LAYERS.index(path.parts[0]):
            yield "an import against the layers", name
        owner = [part for part in name[2:] if part != "papers"][:1]
        if PAPERS & set(owner) - set(path.parts) and path.as_posix() not in PAPER_COMMANDS:
            yield "a paper imported from outside it", name
        if "papers" in path.parts and name[1] == "checks" and name[2] != "papers" and len(name) > 3:
            yield "a paper that reaches past the public names of the engine", name


def test_imports():
    assert FILES
    assert [(str(path), *found) for path in FILES for found in violations(path)] == []


@pytest.mark.parametrize(
    ("program", "unwanted"),
    [
        ("import lemmata.checks.frontends.cli", {"sympy", "numpy", "flint", "z3", "rich"}),
        ("import lemmata.checks.frontends.pytest_plugin", {"sympy", "numpy", "flint", "z3", "hypothesis"}),
        (
            "from lemmata.checks import prove; prove('log(x) < x', {'x': '(0, oo)'})",
            {"sympy", "scipy", "numba"},
        ),
    ],
)
def test_heavy_libraries_are_imported_late(program, unwanted):
    loaded = subprocess.check_output(
        [sys.executable, "-c", f"{program}\nimport sys; print(*sys.modules)"], text=True
    )
    assert not unwanted & set(loaded.split())
