"""A Sphinx extension that derives claims, verdicts and constants while the pages are built."""

from __future__ import annotations

from importlib.metadata import version
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.typing import ExtensionMetadata

from . import elements, graph, mathml, run
from .domain import LemmataDomain


def _add_static_files(_app: Sphinx, config: Config) -> None:
    config.html_static_path = [str(Path(__file__).with_name("static")), *config.html_static_path]


def _add_media_types(app: Sphinx) -> None:
    """An e-book leaves out a file of a type that it does not know, such as the font and its licence."""
    builder: Any = app.builder
    if hasattr(builder, "media_types"):
        builder.media_types = {".woff2": "font/woff2", ".txt": "text/plain", **builder.media_types}


def setup(app: Sphinx) -> ExtensionMetadata:
    """Add the settings, the ``lemmata`` directives and roles, and their style."""
    app.add_config_value("lemmata_papers", [], "env", types=(list, tuple, str))
    app.add_config_value("lemmata_seed", 0, "env")
    app.add_config_value("lemmata_jobs", None, "", types=(int, type(None)))
    app.add_config_value("lemmata_require", None, "env", types=(str, type(None)))
    app.add_config_value("lemmata_setup", "", "env")
    app.add_config_value("lemmata_symbols", {}, "env")
    app.add_config_value("lemmata_all_mathml", False, "html")
    app.add_domain(LemmataDomain)
    app.add_post_transform(elements.Folding)
    app.add_post_transform(mathml.Typesetting)
    app.add_css_file("lemmata.css")
    app.connect("config-inited", _add_static_files)
    app.connect("builder-inited", _add_media_types)
    app.connect("env-before-read-docs", run.start)
    app.connect("doctree-resolved", graph.draw_all)
    return {"version": version("lemmata"), "parallel_read_safe": True, "parallel_write_safe": True}
