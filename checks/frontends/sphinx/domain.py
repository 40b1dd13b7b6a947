"""The ``lemmata`` domain: its directives and roles, and the links to claims."""

from __future__ import annotations

from collections.abc import Iterator, Set
from typing import Any, ClassVar

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.builders import Builder
from sphinx.domains import Domain, ObjType
from sphinx.environment import BuildEnvironment
from sphinx.roles import XRefRole
from sphinx.util.nodes import make_refnode

from . import claims, constants, values
from .anchors import Place


class LemmataDomain(Domain):
    """Claims as objects that pages can link to, and that the search finds."""

    name = label = "lemmata"
    object_types: ClassVar[dict[str, Any]] = {"claim": ObjType("claim", "claim")}
    directives: ClassVar[dict[str, Any]] = {
        "claim": claims.ClaimDirective,
        "results": claims.ResultsDirective,
        "errata": claims.ErrataDirective,
        "table": claims.TableDirective,
        "graph": claims.GraphDirective,
        "statuses": claims.StatusesDirective,
        "constant": constants.ConstantDirective,
        "notation": constants.NotationDirective,
        "figure": values.FigureDirective,
    }
    roles: ClassVar[dict[str, Any]] = {
        "claim": XRefRole(warn_dangling=True),
        "status": values.StatusRole(),
        "value": values.ValueRole(),
    }
    initial_data: ClassVar[dict[str, Any]] = {"claims": {}}

    @property
    def places(self) -> dict[str, Place]:
        """By the claim's id."""
        return self.data["claims"]

    def clear_doc(self, docname: str) -> None:
        self.data["claims"] = {key: place for key, place in self.places.items() if place.page != docname}

    def merge_domaindata(self, docnames: Set[str], otherdata: dict[str, Any]) -> None:
        for key, place in otherdata["claims"].items():
            if place.page in docnames:
                self.places[key] = min(place, self.places.get(key, place))

    def resolve_xref(
        self,
        env: BuildEnvironment,
        fromdocname: str,
        builder: Builder,
        typ: str,
        target: str,
        node: pending_xref,
        contnode: nodes.Element,
    ) -> nodes.reference | None:
        if (place := self.places.get(target)) is None:
            return None
        reference = make_refnode(builder, fromdocname, place.page, place.anchor, contnode)
        if "refuri" in reference:
            reference["refuri"] = place.uri(builder, fromdocname)
        return reference

    def resolve_any_xref(self, *_arguments: Any, **_keywords: Any) -> list[tuple[str, nodes.reference]]:
        return []

    def get_objects(self) -> Iterator[tuple[str, str, str, str, str, int]]:
        return ((key, key, "claim", page, anchor, 1) for key, (page, anchor) in self.places.items())
