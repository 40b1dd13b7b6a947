"""The directives that show claims, errata, tables of verdicts and graphs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.util.docutils import SphinxDirective
from sphinx.util.nodes import make_id
from sphinx.util.typing import OptionSpec

from ....theory.errors import InputError
from ...claims.claim import Claim
from ...verdict import HOLDING
from .. import describe, typeset
from ..typeset import Facts, Mention, group_of, prose, title_of, visible
from . import graph
from .anchors import note_claim
from .elements import badge, card, inline, link, listing, paragraph, table
from .run import Run, deriving

_OF_AN_ERRATUM = {
    "claim": "as printed",
    "in the paper": "where",
    "reading": "reading",
    "statement": "statement",
    "for": "for",
    "erratum": "kind",
    "why": "why it fails",
    "witness": "witness",
    "fails at": "witness",
    "there": "there",
    "rests on": "rests on",
    "error": "error",
    "repair": "repair",
    "changes": "changes",
    "downstream": "downstream",
}
"""The facts that a list of errata gives, in its order and under its labels."""


class Derived(SphinxDirective):
    """A directive whose content comes from the run."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        with deriving(self) as run:
            return list(self.derive(run))
        return []

    def derive(self, run: Run) -> Iterable[nodes.Node]:
        """The nodes to show."""
        raise NotImplementedError

    def section(self, title: str, children: Iterable[nodes.Node]) -> nodes.section:
        """A titled part of the page, which its table of contents lists."""
        section = nodes.section(ids=[make_id(self.env, self.state.document, "", title.lower())])
        self.state.document.ids[section["ids"][0]] = section
        section.extend([nodes.title("", title), *children])
        return section

    def claim_card(self, claim: Claim, run: Run, folded: bool = False) -> nodes.Element:
        """A claim in full, to which links then lead."""
        facts, label = typeset.claim_facts(claim, run.verdicts, run.symbols), run.verdicts.label(claim)
        heading = [badge(label), nodes.Text(" "), nodes.literal("", visible(claim.name))]
        if folded and claim.text:
            heading.append(
                nodes.inline("", "", nodes.Text(" "), *inline(prose(claim.text)), classes=["gist"])
            )
            facts = [fact for fact in facts if fact[0] != "claim"]
        body = nodes.container("", listing(facts))
        if "no-index" not in self.options:
            note_claim(self, claim, body)
        return card(heading, body, label, folded)


class ByResult(Derived):
    """Takes a paper's key, and perhaps some of its numbered results."""

    optional_arguments = 1
    final_argument_whitespace = True

    def groups(self, run: Run) -> dict[str, list[Claim]]:
        """The claims of each chosen result."""
        key, *rest = self.arguments
        groups: dict[str, list[Claim]] = {}
        for claim in run.claims(key):
            groups.setdefault(group_of(claim), []).append(claim)
        chosen = "".join(rest).replace(",", " ").split() or list(groups)
        if unknown := [name for name in chosen if name not in groups]:
            raise InputError(f"{key} has no result {unknown[0]!r}; it has {', '.join(groups)}")
        return {name: groups[name] for name in chosen}


class ClaimDirective(Derived):
    """One claim, with its verdict."""

    option_spec: ClassVar[OptionSpec | None] = {"no-index": directives.flag}

    def derive(self, run: Run) -> Iterator[nodes.Node]:
        yield self.claim_card(run.claim(self.arguments[0]), run)


class ResultsDirective(ByResult):
    """A section for each result: the result itself, the graph of its steps, and the steps folded."""

    def derive(self, run: Run) -> Iterator[nodes.Node]:
        for name, claims in self.groups(run).items():
            cards: list[nodes.Node] = [
                self.claim_card(claim, run, folded=claim.name != name) for claim in claims
            ]
            place = int(claims[0].name == name)
            cards[place:place] = graph.steps(claims, run.verdicts)
            yield self.section(title_of(name), cards)


class ErrataDirective(ByResult):
    """A section for each result that has errata."""

    def derive(self, run: Run) -> Iterator[nodes.Node]:
        for name, claims in self.groups(run).items():
            if faulty := [claim for claim in claims if claim.fault]:
                head = [claim for claim in claims[:1] if claim.name == name and not claim.fault]
                reading = head[0].reading if head else None
                faulty.sort(key=lambda claim: claim is not reading)
                standing = [paragraph(*inline(self.standing(claim, run))) for claim in head]
                yield self.section(title_of(name), [*standing, *(self.erratum(c, run) for c in faulty)])

    def standing(self, result: Claim, run: Run) -> typeset.Line:
        """What the errata below mean for the result itself."""
        line: typeset.Line = ["The result itself: ", Mention(result, run.verdicts.label(result))]
        if result.reading is None:
            return [*line, "."]
        return [*line, ", on the reading ", Mention(result.reading), ". ", *prose(result.text)]

    def erratum(self, claim: Claim, run: Run) -> nodes.Element:
        """What is printed, why it fails, and what to read in its place."""
        found = dict(typeset.erratum_facts(claim, run.verdicts, run.symbols))
        facts: Facts = [(label, found[key]) for key, label in _OF_AN_ERRATUM.items() if key in found]
        label = run.verdicts.label(claim)
        return card([badge(label), nodes.Text(" "), link(claim)], listing(facts), label)


class TableDirective(ByResult):
    """The verdict on each numbered result and on its repair, or with ``:steps:`` on every claim."""

    option_spec: ClassVar[OptionSpec | None] = {"steps": directives.flag, "faults": directives.flag}

    def derive(self, run: Run) -> Iterator[nodes.Node]:
        verdicts, rows = run.verdicts, []
        for name, claims in self.groups(run).items():
            for claim in claims if "steps" in self.options else claims[:1]:
                headless = claim.name != name and "steps" not in self.options
                label = "" if headless else verdicts.label(claim)
                if "faults" in self.options and label in ("", *HOLDING):
                    continue
                title = link(claim, title_of(name) if headless or claim.name == name else "")
                mended = None if headless else claim.repair
                repair = [Mention(mended, verdicts.label(mended))] if mended else []
                last = prose(claim.text) if "steps" in self.options else [_tally(claims, name)]
                rows.append([[title], [badge(label)] if label else [], inline([*repair]), inline([*last])])
        if rows:
            yield table(
                ["Result", "Verdict", "Repair", "Claim" if "steps" in self.options else "Steps"], rows
            )


def _tally(claims: Sequence[Claim], name: str) -> str:
    steps = [claim for claim in claims if claim.name != name]
    errata = sum(claim.fault is not None for claim in steps)
    return f"{len(steps) or ''}" + (f", with {errata} errat{'um' if errata == 1 else 'a'}" if errata else "")


class GraphDirective(ByResult):
    """The graph of a paper's numbered results, or of the steps of the results that are named."""

    def derive(self, run: Run) -> Iterator[nodes.Node]:
        claims = [claim for group in self.groups(run).values() for claim in group]
        if self.arguments[1:]:
            yield from graph.steps(claims, run.verdicts)
        else:
            yield graph.overview(claims, run.verdicts)


class StatusesDirective(Derived):
    """What each status means."""

    required_arguments = 0

    def derive(self, run: Run) -> Iterator[nodes.Node]:
        yield table(["Status", "Meaning"], ([[badge(k)], inline([v])] for k, v in describe.MEANINGS.items()))
