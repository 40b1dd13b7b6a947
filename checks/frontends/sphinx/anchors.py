"""Where each claim is shown."""

from __future__ import annotations

from typing import NamedTuple

from docutils import nodes
from sphinx.util.docutils import SphinxDirective
from sphinx.util.nodes import make_id

from ...claim import Claim


class Place(NamedTuple):
    """A page, and an anchor in it."""

    page: str
    anchor: str


def note_claim(directive: SphinxDirective, claim: Claim, node: nodes.Element) -> None:
    """Make this node the target of links to the claim, unless the claim is shown earlier."""
    env, document = directive.env, directive.state.document
    anchor = make_id(env, document, "", claim.id.replace("/", "-"))
    node["ids"].append(anchor)
    document.ids[anchor] = node
    env.domaindata["lemmata"]["claims"].setdefault(claim.id, Place(env.docname, anchor))
