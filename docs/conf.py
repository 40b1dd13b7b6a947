"""The manual's Sphinx configuration: ``sphinx-build -W docs OUT``."""

import importlib.metadata
import re
import sys
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

sys.path.append(str(Path(__file__).parent / "_sphinx"))

project = "lemmata"
release = importlib.metadata.version(project)
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx_click", "lemmata.checks.frontends.sphinx"]
exclude_patterns = ["measured", "_build"]

myst_enable_extensions = ["dollarmath", "deflist"]
myst_heading_anchors = 3
smartquotes = False  # it would turn --option into a dash
autodoc_member_order = "bysource"
autodoc_typehints = "none"
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = project
html_show_copyright = False
html_copy_source = False
html_static_path = ["_static"]
html_css_files = ["manual.css"]

lemmata_papers = ["distributions", "regions", "../examples/my_paper.py"]
lemmata_setup = "from companion import *"
lemmata_all_mathml = True
lemmata_symbols = {
    "B_hat_Q": r"\widehat B_Q",
    "R_hat": r"\widehat R",
    "gamma_l1": r"\|\gamma\|_1",
    "g_lipschitz": r"|g|_1",
    "g_seminorm": r"|g|_\alpha",
    "f_seminorm": r"|f|_\beta",
    "f_sup": r"\|f\|_\infty",
    "h_sup": r"\|h\|_\infty",
    "h_risk": r"R(\mathcal H)",
}


def _bars_are_mathematics(_app: Sphinx, *arguments: Any) -> None:
    """In the docstrings |x| is an absolute value, which reStructuredText would take for a substitution."""
    lines, in_example = arguments[-1], False
    for number, line in enumerate(lines):
        in_example = bool(line.strip()) and (in_example or line.lstrip().startswith(">>>"))
        if not in_example:
            lines[number] = re.sub(r"(``.*?``)|\|", lambda match: match[1] or r"\|", line)


def _drop_field_numbers(_app: Sphinx, *arguments: Any) -> None:
    """A named tuple's fields come with docstrings that say nothing."""
    arguments[-1][:] = [line for line in arguments[-1] if not line.startswith("Alias for field number")]


def _skip_generated(_app: Sphinx, _kind: str, name: str, *_rest: Any) -> bool | None:
    """scikit-learn adds methods to each estimator, whose docstrings link into its own manual."""
    return True if re.fullmatch(r"set_\w+_request", name) else None


def setup(app: Sphinx) -> None:
    """Fit the docstrings to the API pages."""
    app.connect("autodoc-process-docstring", _bars_are_mathematics)
    app.connect("autodoc-process-docstring", _drop_field_numbers)
    app.connect("autodoc-skip-member", _skip_generated)
