"""The chains of a formula, and their links."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

from ....theory.notation.tex.tokens import Token
from ..document import Display, Inline, Row, Tokens
from ..steps import Link
from .cells import cells_of, tokens_of
from .drafts import Draft, drafts_of
from .groups import partners, trimmed, unbroken, undecorated
from .items import Item, items_of

NO_COMPARISONS = frozenset({r"\in", r"\notin", r"\sim", r"\to", r"\mapsto", r"\gets"})
"""These part two sides, and may state a fact, but are not steps of a calculation."""
Caption = tuple[Tokens, Tokens]
"""A term under or over a brace, and what the brace says of it."""


@dataclass(frozen=True, eq=False)
class Chain:
    """One statement of a formula."""

    tokens: Tokens
    """All its sides and signs, without layout, reasons and conditions."""
    links: tuple[Link, ...]
    conditions: Tokens = ()
    joint: str = ""
    """How it follows the chain before it: and, or, where, hence, implies, iff, constraint, or nothing."""
    captions: tuple[Caption, ...] = ()


def links_of(formula: Display | Inline) -> list[Link]:
    """Each comparison at the top level of a formula."""
    links = (link for chain in chains_of(formula) for link in chain.links)
    return [link for link in links if link.relation not in NO_COMPARISONS]


def chains_of(formula: Display | Inline, previous: Tokens = ()) -> list[Chain]:
    """The statements of a formula. One that begins with a sign goes on from the side ``previous``."""
    tokens: list[Token] = []
    rows: list[Row | None] = []
    captions: dict[Row | None, list[Caption]] = {}
    lines = [(None, formula.tokens)] if isinstance(formula, Inline) else [(r, r.tokens) for r in formula.rows]
    for row, written in lines:
        start = len(tokens)
        tokens += [formula.token._replace(text="\\\\")] * bool(tokens)
        tokens += _unwrapped(undecorated(written, captions.setdefault(row, [])))
        rows += [row] * (len(tokens) - start)
    chains: list[Chain] = []
    for draft in drafts_of(cells_of(items_of(tuple(tokens), rows))):
        own_rows = dict.fromkeys(item.row for item in draft.items)
        braced = tuple(caption for row in own_rows for caption in captions.pop(row, ()))
        links = _links(draft, formula, () if chains else previous)
        whole = joined(links) if links else _side(draft.items)
        chains.append(Chain(whole, links, draft.conditions, draft.joint, braced))
    return chains


def joined(links: tuple[Link, ...]) -> Tokens:
    """Consecutive links as one formula, with plain signs."""
    tokens = list(links[0].left)
    for link in links:
        sign = [link.relation] if link.relation[0] == "\\" else link.relation
        tokens += [*(link.token._replace(text=text) for text in (" ", *sign, " ")), *link.right]
    return tuple(tokens)


def _unwrapped(tokens: Tokens) -> Tokens:
    tokens = trimmed(tokens)
    is_group = tokens and tokens[0].text == "{" and partners(tokens).get(0) == len(tokens) - 1
    return tokens[1:-1] if is_group and not any(token.text == r"\over" for token in tokens) else tokens


def _links(draft: Draft, formula: Display | Inline, previous: Tokens) -> tuple[Link, ...]:
    parts = [draft.items[start + 1 : end] for start, end in pairwise([-1, *draft.signs, len(draft.items)])]
    links: list[Link] = []
    left = _side(parts[0]) or previous
    for count, place in enumerate(draft.signs, 1):
        sign, right = draft.items[place], _side(parts[count])
        if not right:  # the sign is repeated on the next row
            continue
        rows = list(dict.fromkeys(item.row for item in (sign, *parts[count]) if item.row))
        row = next((row for row in rows if row.labels or row.number), sign.row)
        reason = (*sign.note, *draft.reasons.get(count, ()), *(piece for row in rows for piece in row.aside))
        links.append(Link(left, sign.tokens, sign.relation, right, formula, row, draft.conditions, reason))
        left = right
    return tuple(links)


def _side(items: list[Item]) -> Tokens:
    """An operator that ends a row and begins the next counts once."""
    filled = [item for item in items if item.kind != "space"]
    repeated = {
        id(item)
        for last, item in pairwise(filled)
        if item.kind == "operator" and last.row is not item.row and last.tokens[0].text == item.tokens[0].text
    }
    return unbroken(tokens_of(item for item in items if id(item) not in repeated))
