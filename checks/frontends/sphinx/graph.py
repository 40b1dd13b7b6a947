"""Dependency graphs as inline SVG: a paper's numbered results, or the steps of one of them."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import pairwise
from typing import NamedTuple

from docutils import nodes
from sphinx.application import Sphinx

from ...claims.claim import Claim
from ...claims.results import Verdicts
from ..typeset import group_of, title_of, visible
from . import layout
from .elements import raw
from .layout import Edge

LETTER, LINE, PADDING, CHANNEL = 6.7, 13, 6, 34  # pixels
WRAP = 18  # letters
SMALL, CROWDED = 12, 24  # boxes
LEAST_SCALE = 0.8  # a graph that would have to shrink further scrolls instead


class Vertex(NamedTuple):
    """A box of the graph. A group with no claim of its own name has no label."""

    text: str
    label: str
    target: str


class graph(nodes.General, nodes.Element):
    """A graph that waits until the pages of its claims are known."""


def _arrows(claim: Claim) -> list[Claim]:
    return [*claim.used, *([claim.reading] if claim.reading else [])]


def overview(claims: Sequence[Claim], verdicts: Verdicts) -> graph:
    """The numbered results, each with an arrow from those that it uses: dashed, if only for a step."""
    vertices: dict[str, Vertex] = {}
    for claim in claims:  # a numbered result comes before its steps
        label = verdicts.label(claim) if claim.name == group_of(claim) else ""
        vertices.setdefault(group_of(claim), Vertex(title_of(group_of(claim)), label, claim.id))
    results = {claim for claim in claims if claim.name in vertices}
    results |= {claim.repair for claim in results if claim.repair}
    solid, dashed = [], []
    for claim in claims:
        for used in _arrows(claim):
            if used.paper is claim.paper and group_of(used) in vertices:
                (solid if used in results else dashed).append((group_of(used), group_of(claim)))
    edges, dashed = _legible(solid, dashed)
    return graph(vertices=vertices, edges=edges, dashed=dashed)


def _legible(solid: list[Edge], dashed: list[Edge]) -> tuple[list[Edge], list[Edge]]:
    """The edges to draw, and the dashed ones among them. Only solid edges can stand in for a solid one."""
    dashed = [edge for edge in layout.transitive_reduction(solid + dashed) if edge not in solid]
    return layout.transitive_reduction(solid) + dashed, dashed


def steps(claims: Sequence[Claim], verdicts: Verdicts) -> Iterator[graph]:
    """The claims of one result that use or are used, and the faults that they repair or survive."""
    edges = [(used, claim) for claim in claims for used in _arrows(claim)]
    linked = {claim for edge in edges for claim in edge}
    faults = [
        (claim, claim.repair) for claim in claims if claim.fault and claim.repair and claim.repair in linked
    ]
    faults += [(fault, claim) for claim in claims for fault in claim.survived]

    def vertex(claim: Claim) -> Vertex:
        own = claim.name.partition("/")[2] if claim in claims else claim.name
        text = visible(own) if "/" in claim.name else title_of(claim.name)
        return Vertex(text, verdicts.label(claim) if claim in verdicts else "", claim.id)

    vertices = {claim.id: vertex(claim) for edge in (*edges, *faults) for claim in edge}
    solid, dashed = ([(a.id, b.id) for a, b in each] for each in (edges, faults))
    kept, dashed = _legible(solid, dashed)
    if len(vertices) <= CROWDED:
        yield graph(vertices=vertices, edges=kept, dashed=dashed)
        return
    # Proofs that share steps would tangle, so each is drawn apart, and a large one is folded.
    tails, before = {tail for tail, _ in kept}, layout.successors((head, tail) for tail, head in kept)
    for last in (name for name in vertices if name not in tails):
        members = {last, *layout.descendants(before, [last])}
        yield graph(
            vertices={name: vertex for name, vertex in vertices.items() if name in members},
            edges=[edge for edge in kept if edge[1] in members],
            dashed=dashed,
            title=f"Graph of the {len(members) - 1} claims behind {visible(last)}" * (len(members) > SMALL),
        )


def draw(
    vertices: Mapping[str, Vertex], edges: list[Edge], dashed: list[Edge], urls: Mapping[str, str]
) -> str:
    """One SVG for each connected part, and for each box that stands alone."""
    lines = {name: _wrapped(vertex.text) for name, vertex in vertices.items()}
    heights = {name: LINE * (len(lines[name]) + 1) + PADDING for name in vertices}
    parts = [layout.arrange(heights, part) for part in layout.components(vertices, edges)]
    placed = {name for part in parts for name in part.places}
    parts += [layout.Layout({n: (0, h / 2)}, {}, h) for n, h in heights.items() if n not in placed]

    def svg(part: layout.Layout) -> Iterator[str]:
        letters = [0] * (1 + max(k for k, _ in part.places.values()))
        for name, (k, _) in part.places.items():
            letters[k] = max(letters[k], len(vertices[name].label), *map(len, lines[name]))
        widths = [LETTER * count + 2 * PADDING for count in letters]
        lefts = [sum(widths[:k]) + CHANNEL * k for k in range(len(widths))]
        width, height = lefts[-1] + widths[-1] + 2, part.height + 2
        yield (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-1 -1 {width:.0f} {height:.0f}" '
            f'width="{width:.0f}" style="min-width: {LEAST_SCALE * width:.0f}px">'
        )
        for edge, route in part.routes.items():
            yield _arrow([(lefts[k], lefts[k] + widths[k], y) for k, y in route], edge in dashed)
        for name, (k, y) in part.places.items():
            vertex = vertices[name]
            box = _box(vertex, lines[name], lefts[k], y - heights[name] / 2, widths[k], heights[name])
            yield f'<a href="{escape(urls[vertex.target])}">{box}</a>' if vertex.target in urls else box
        yield "</svg>"

    drawn = "".join(piece for part in parts for piece in svg(part))
    return f'<div class="lemmata-graph" role="group" aria-label="Dependency graph">{drawn}</div>'


def _wrapped(text: str) -> list[str]:
    return [line for part in text.replace("/", "/\n").split("\n") for line in textwrap.wrap(part, WRAP)]


def _arrow(stops: list[tuple[float, float, float]], dashed: bool) -> str:
    """A curve through the stops, each of them a column's two sides and a height."""
    path = ""
    for (_, x0, y0), (x1, _, y1) in pairwise(stops):
        middle = (x0 + x1 - 5) / 2
        path += f"{'L' if path else 'M'}{x0:.0f} {y0:.1f}C{middle:.0f} {y0:.1f} {middle:.0f} {y1:.1f} "
        path += f"{x1 - 5:.0f} {y1:.1f}"
    x, _, y = stops[-1]
    head = f'<path class="head" d="M{x:.0f} {y:.1f}l-6 -3.5v7z"/>'
    return f'<path class="edge{" dashed" * dashed}" d="{path}"/>{head}'


def _box(vertex: Vertex, lines: list[str], x: float, y: float, width: float, height: float) -> str:
    rows = [("name", line) for line in lines] + [("status", vertex.label or "steps")]
    texts = "".join(
        f'<text class="{kind}" x="{x + width / 2:.0f}" y="{y + LINE * row:.0f}">{escape(line)}</text>'
        for row, (kind, line) in enumerate(rows, start=1)
    )
    frame = f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{height:.0f}" rx="4"/>'
    title = f"<title>{escape(visible(vertex.target))}</title>"
    return f'<g class="lemmata-{vertex.label or "group"}">{title}{frame}{texts}</g>'


def draw_all(app: Sphinx, doctree: nodes.document, here: str) -> None:
    """Draw a page's graphs for HTML. The other formats have the same facts under "uses"."""
    builder, shown = app.builder, app.env.domaindata["lemmata"]["claims"]
    for node in list(doctree.findall(graph)):
        if builder.format != "html" or not node["vertices"]:
            node.replace_self([])
            continue
        targets = {vertex.target for vertex in node["vertices"].values()} & shown.keys()
        urls = {target: shown[target].uri(builder, here) for target in targets}
        html = draw(node["vertices"], node["edges"], node["dashed"], urls)
        if title := node.get("title"):
            html = f'<details class="lemmata-steps"><summary>{escape(title)}</summary>{html}</details>'
        node.replace_self(raw(html))
