"""What a report says and in which order, whatever its format."""

from __future__ import annotations

from collections.abc import Container, Iterator
from dataclasses import dataclass
from importlib.metadata import version

from ...claims.claim import Claim
from ...claims.results import Verdicts
from ...verdict import Status
from .. import describe, typeset
from ..typeset import Facts, Line, Mention, prose


@dataclass(frozen=True)
class Heading:
    """Level 1 is the title."""

    level: int
    line: Line


@dataclass(frozen=True)
class Paragraph:
    """Running text."""

    line: Line


@dataclass(frozen=True)
class Listing:
    """Lines under their labels, which are the library's own words."""

    facts: Facts


@dataclass(frozen=True)
class Numbered:
    """A numbered list, whose items have several lines."""

    items: list[list[Line]]


Block = Heading | Paragraph | Listing | Numbered


def outline(verdicts: Verdicts, seed: int, require: Status | None) -> Iterator[Block]:
    """The faults, then what is not settled, then what holds, and last what the verdicts mean."""
    troubles = {trouble.claim: trouble.message for trouble in verdicts.troubles(require)}
    claims = list(dict.fromkeys([*verdicts.claims, *troubles]))
    unsettled = [claim for claim in claims if _unsettled(claim, verdicts)]
    standing = [claim for claim in claims if claim not in unsettled and verdicts[claim].holds]
    faults = [claim for claim in claims if claim not in unsettled and claim not in standing]
    unexpected = [claim for claim in standing if claim in troubles]

    yield from _front(verdicts, seed)
    yield Heading(2, ["Faults"])
    if faults:
        # A referee reads of the numbered results first, and of their steps after.
        faults.sort(key=lambda claim: "/" in claim.name)
        yield Listing([(verdicts.label(claim), [_one_line(claim, verdicts)]) for claim in faults])
    else:
        yield Paragraph(["No claim was refuted, undefined or vacuous."])
    for title, part in [
        ("", faults),
        ("Not settled", unsettled),
        ("Not as declared or required", unexpected),
    ]:
        if title and part:
            yield Heading(2, [title])
        for claim in part:
            yield Heading(3, [Mention(claim, verdicts.label(claim))])
            yield Listing(_in_full(claim, verdicts, troubles.get(claim)))
    if sound := [claim for claim in standing if claim not in troubles]:
        yield Heading(2, ["Claims that hold"])
        yield Listing([(verdicts.label(claim), _in_brief(claim, verdicts)) for claim in sound])
    yield from legend({verdicts.label(claim) for claim in verdicts.outcomes})


def legend(used: Container[str]) -> Iterator[Block]:
    """What these statuses mean."""
    yield Heading(2, ["What the verdicts mean"])
    yield Listing([(label, [[meaning]]) for label, meaning in describe.MEANINGS.items() if label in used])


def _unsettled(claim: Claim, verdicts: Verdicts) -> bool:
    """An erratum that is a gap in a proof is a known fault, though its statement is undecided."""
    if verdicts.label(claim) != "undecided":
        return verdicts.label(claim) == "error"
    return claim.declared_erratum is None or verdicts[claim].reason != "gap"


def _front(verdicts: Verdicts, seed: int) -> Iterator[Block]:
    papers = list(dict.fromkeys(claim.paper for claim in verdicts.claims if claim.paper is not None))
    names = typeset.joined((prose(paper.title or paper.key) for paper in papers), "; ")
    yield Heading(1, ["Report on ", *(names[0] if names else ["the claims"])])
    for paper in papers:
        facts = {"paper": paper.title if len(papers) > 1 else "", "authors": paper.authors}
        if lines := [(k, [prose(v)]) for k, v in (facts | {"version": paper.version}).items() if v]:
            yield Listing(lines)
    yield Paragraph([f"{describe.summary(verdicts)}. {provenance(seed)}"])


def provenance(seed: int) -> str:
    """What another reader needs to repeat the run."""
    return f"Checked by lemmata {version('lemmata')}, seed {seed}."


def _one_line(claim: Claim, verdicts: Verdicts) -> Line:
    erratum = claim.declared_erratum
    if erratum is None or erratum.repair is None:
        return [Mention(claim), ": ", f"{erratum.kind}; " if erratum else "", "no repair is declared"]
    return [Mention(claim), f": {erratum.kind}; its repair is {verdicts.label(erratum.repair)}"]


def _in_full(claim: Claim, verdicts: Verdicts, trouble: str | None) -> Facts:
    facts = typeset.erratum_facts(claim, verdicts)
    if trouble is not None and verdicts.label(claim) != "error":
        facts.insert(0, ("note", [prose(f"This claim {trouble}.")]))
    return facts


def _in_brief(claim: Claim, verdicts: Verdicts) -> list[Line]:
    facts = dict(typeset.claim_facts(claim, verdicts))
    # The verdict is on the statement as it was read, so the words never stand without it.
    proved = verdicts[claim].status is Status.PROVED
    caveats = ["for", *([] if proved else ["evidence"]), "rests on", "unsupported by"]
    return [
        [Mention(claim), *([", ", *facts["in the paper"][0]] if "in the paper" in facts else [])],
        *(line for label in ("claim", "statement") for line in facts.get(label, [])),
        *(
            [f"{label.capitalize()}: ", *line]
            for label in caveats
            for line in typeset.joined(facts.get(label, []), "; ")
        ),
    ]
