"""The rules on what may import what, and the extent of the kernel."""

import ast
import graphlib
import importlib.util
import pickle
import re
import subprocess
import sys
from functools import cache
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
KERNEL = [path for path in FILES if path.is_relative_to("checks/kernel")]
# All that the kernel may reach. Nothing here reads notation, searches or words a verdict.
TRUSTED = ("checks/kernel/", "theory/terms/", "numerics/enclosure/arithmetic/")
PLUMBING = {"__init__.py", "caching.py", "deadline.py", "errors.py", "forks.py", "interrupts.py"}


def statements(node):
    yield node
    for child in ast.iter_child_nodes(node):
        yield from () if isinstance(child, ast.expr) else statements(child)


def imports(path):
    """Each imported name in full, as a list of its parts. Those that only annotate count too."""
    package = ".".join(["lemmata", *path.parent.parts])
    for node in statements(ast.parse((ROOT / path).read_bytes())):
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


@cache
def source_of(*name):
    """The file that holds a module or a name. A lazy export is traced through its stub."""
    for length in (len(name), len(name) - 1):
        for path in (Path(*name[1:length], "__init__.py"), Path("/".join(name[1:length]) + ".py")):
            if path in FILES and length < len(name) and (stub := path.with_suffix(".pyi")) in FILES:
                return next((source_of(*each) for each in imports(stub) if each[-1] == name[-1]), path)
            if path in FILES:
                return path
    return None


def files_imported(path):
    found = {source_of(*name) for name in imports(path) if name[0] == "lemmata"}
    return found - {None, path}


@cache
def trusted_files():
    """The kernel, and all that it imports: within functions too, and the packages on the way."""
    found, pending = set(), [*KERNEL]
    while pending:
        if (path := pending.pop()) not in found:
            found.add(path)
            pending += [*files_imported(path), *(folder / "__init__.py" for folder in path.parents[:-1])]
    return found


def test_there_is_no_circle_of_imports():
    graph = {path: files_imported(path) for path in FILES if path.suffix == ".py"}
    assert sum(map(len, graph.values())) > len(graph)
    graphlib.TopologicalSorter(graph).prepare()


def test_the_kernel_imports_no_reader_search_or_wording():
    outside = {path for path in trusted_files() if not path.as_posix().startswith(TRUSTED)}
    assert {path.name for path in outside} == PLUMBING


def trusted_rows():
    """The paths in each row of the manual's tables, and the number of lines that it states."""
    section = (ROOT / "docs/certificates.md").read_text("utf-8").split("## What is trusted")[1]
    rows = re.findall(r"^\|(.*?)\|.*\| ([\d,]+) \|$", section, re.MULTILINE)
    return [(re.findall(r"`([\w/.]+)`", where), int(lines.replace(",", ""))) for where, lines in rows]


def test_the_manual_lists_exactly_what_is_trusted():
    named = [name for names, _ in trusted_rows() for name in names]
    listed = {path for path in FILES for name in named if path.is_relative_to(name)}
    assert all((ROOT / name).exists() for name in named)
    assert {path for path in listed ^ trusted_files() if path.name != "__init__.py"} == set()


def test_the_manual_has_the_sizes_and_the_scalar_kernel_is_small():
    rows, scalar = trusted_rows(), 5  # the last of those rows also counts the packages on the way
    counts = [0] * len(rows)
    for path in trusted_files():
        holders = (index for index, (names, _) in enumerate(rows) if any(map(path.is_relative_to, names)))
        counts[max(holders, default=scalar - 1)] += len((ROOT / path).read_bytes().splitlines())
    assert counts == pytest.approx([lines for _, lines in rows], abs=25)
    assert sum(counts[:scalar]) <= 5000


def test_a_check_loads_nothing_else(tmp_path):
    """Not even the printer, which ``repr`` of a term looks up by name."""
    from lemmata.checks import prove
    from lemmata.checks.certificates.format_2 import from_data

    claims = ["sin(x) >= x - x^3/6", "x^4 + 1 >= x^3 + x", "x < x^2"]
    certificates = [from_data(prove(claim, {"x": "[0, oo)"}).certificate) for claim in claims]
    (tmp_path / "certificates").write_bytes(pickle.dumps(certificates))
    program = (
        "import pickle, sys; from lemmata.checks.kernel.checker import check;"
        "[*map(check, pickle.load(open('certificates', 'rb')))]; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True, cwd=tmp_path).split()
    assert {source_of(*name.split(".")) for name in loaded if name.startswith("lemmata.")} <= trusted_files()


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
