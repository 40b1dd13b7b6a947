"""Turning the mathematics of the pages into MathML."""

from __future__ import annotations

from typing import Any

from docutils import nodes
from math_core import LatexError
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging

from ..mathml import to_html
from .elements import raw

logger = logging.getLogger(__name__)


class Typesetting(SphinxPostTransform):
    """Converts the extension's own formulas, and with ``lemmata_all_mathml`` the pages' unnumbered ones."""

    default_priority = 400
    formats = ("html",)

    def run(self, **_options: Any) -> None:
        for node in list(self.document.findall(lambda node: isinstance(node, nodes.math | nodes.math_block))):
            assert isinstance(node, nodes.Element)
            ours, block = "atoms" in node, isinstance(node, nodes.math_block)
            if not ours and (node.get("number") or not self.config.lemmata_all_mathml):
                continue
            latex = " ".join(node["atoms"]) if ours else node.astext()
            try:
                html, tag = to_html(latex, block or node.get("display", False)), "div" if block else "span"
                node.replace_self(raw(f'<{tag} class="lemmata-math">{html}</{tag}>'))
            except LatexError as error:
                if not ours:  # a claim's text is shown as typed, as in a report
                    logger.warning("cannot typeset %s: %s", latex, error, location=node)
                node.replace_self((nodes.literal_block if block else nodes.literal)("", latex))
