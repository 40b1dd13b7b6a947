"""Where each claim is shown."""

from __future__ import annotations

from typing import NamedTuple

from docutils import nodes
from sphinx.builders import Builder
from sphinx.util.docutils import SphinxDirective
from sphinx.util.nodes import make_id

from ...claims.claim import Claim


class Place(NamedTuple):
    """A page, and an anchor in it."""

    page: str
    anchor: str

    def uri(self, builder: Builder, here: str) -> str:
        """The link from a page. Where all pages are one file, the page's own anchor gives way."""
        return f"{builder.get_relative_uri(here, self.page).partition('#')[0]}#{self.anchor}"


def note_claim(directive: SphinxDirective, claim: Claim, node: nodes.Element) -> None:
    """Make this node the target of links to the claim, unless the claim is shown earlier."""
    env, document = directive.env, directive.state.document
    anchor = make_id(env, document, "", claim.id.replace("/", "-"))
    node["ids"].append(anchor)
    document.ids[anchor] = node
    env.domaindata["lemmata"]["claims"].setdefault(claim.id, Place(env.docname, anchor))
