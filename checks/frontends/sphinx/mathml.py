"""Mathematics as MathML, which a browser shows with no script and no network."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from docutils import nodes
from math_core import LatexError, LatexToMathML
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging

from .. import tex
from .elements import raw

logger = logging.getLogger(__name__)

_RELATIONS = {"=", "<", ">", r"\le", r"\ge", r"\ne", r"\leq", r"\geq"}
_OPERATORS = {"+", "-", r"\cdot"}
_BEFORE_A_SIGN = _RELATIONS | _OPERATORS | {"(", "[", ",", r"\lvert", r"\biggl(", r"\biggl["}
_UNBROKEN = 12  # atoms
_CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True, xml_namespace=True)


def pieces(atoms: Sequence[str]) -> Iterator[str]:
    """A long formula, cut before its relations and operators, since MathML breaks no lines itself."""
    cuts = [
        place
        for place, (before, atom) in enumerate(pairwise(atoms), start=1)
        if atom in _RELATIONS or (atom in _OPERATORS and before not in _BEFORE_A_SIGN)
    ]
    short = len(atoms) <= _UNBROKEN and sum(map(len, atoms)) <= 4 * _UNBROKEN
    ends = [0, *([] if short else cuts), len(atoms)]
    for start, end in pairwise(ends):
        yield "{} " * bool(start) + " ".join(atoms[start:end])


def to_html(latex: str, display: bool) -> str:
    """A formula as a run of MathML elements, between which a line may break."""
    atoms = tex.atoms(latex)
    if atoms is None:
        return _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    style = r"\displaystyle " * display
    return "<wbr/>".join(
        _CONVERTER.convert_with_local_state(style + piece, displaystyle=False) for piece in pieces(atoms)
    )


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
