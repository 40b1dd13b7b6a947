"""A manuscript's page: the findings, a row for each result, the text with its marks, and the evidence."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import starmap

from ...claims.results import Verdicts
from ...manuscript.names import citation_of, name_of
from ...manuscript.paper import Manuscript, StepClaim
from ...manuscript.summary import COLUMNS, Tally, findings_in, steps_in, tallies
from ..describe import MEANINGS
from ..reports import html
from ..reports.outline import provenance
from ..typeset import prose
from .marked import GRAVEST_FIRST, MarkedText
from .wording import CAVEAT, NO_FINDINGS, report_facts

_ONE_CLICK_AWAY = ("with", "evidence", "facts", "not modelled", "read as", "id")


def page(paper: Manuscript, verdicts: Verdicts, seed: int) -> str:
    """The manuscript's article. The filter and the evidence work by its style sheet alone."""
    claims = steps_in(paper, verdicts)
    text = MarkedText(paper, {claim: verdicts.label(claim) for claim in claims})
    labels = Counter(map(verdicts.label, claims))
    counts = {label: labels[label] for label in GRAVEST_FIRST if label in labels}
    return "\n".join(
        [
            f'<header><p class="source">Report on {html.text(paper.document.name)}</p>',
            f"<h1>{html.line(prose(paper.title or paper.document.name))}</h1>",
            f'<div class="shares">{"".join(starmap(_share, counts.items()))}</div></header>',
            _filter(html.text(paper.key), counts),
            *_findings(paper, verdicts, text),
            *_notices(paper),
            *_results(tallies(paper, verdicts), text),
            f'<section class="manuscript"><h2>The manuscript</h2>\n{text.render()}</section>',
            *_legend(counts),
            f"<footer>{provenance(seed)}</footer>",
            *(_evidence(sharing, verdicts, text) for sharing in text.signs.values()),
        ]
    )


def _share(label: str, count: int) -> str:
    return f'<span class="{label}" style="flex-grow: {count}" title="{count} {label}"></span>'


def _filter(key: str, counts: Mapping[str, int]) -> str:
    choices = "".join(
        f'<label class="{label}"><input type="radio" name="{key}" value="{label}"'
        f"{' checked' * (label == 'all')}>{label} <b>{count}</b></label>"
        for label, count in {"all": sum(counts.values()), **counts}.items()
    )
    return f'<nav class="filter" role="radiogroup" aria-label="Filter the steps by status">{choices}</nav>'


def _findings(paper: Manuscript, verdicts: Verdicts, text: MarkedText) -> Iterator[str]:
    yield '<section class="overview"><h2>Findings</h2>'
    claims = findings_in(paper, verdicts)
    for claim in claims:
        facts = [fact for fact in report_facts(claim, verdicts) if fact[0] not in _ONE_CLICK_AWAY]
        heading = _heading(claim, verdicts, text)
        yield f'<div class="finding {verdicts.label(claim)}">{heading}{html.listing(facts)}</div>'
    yield "</section>" if claims else f"<p>{NO_FINDINGS}</p></section>"


def _notices(paper: Manuscript) -> Iterator[str]:
    if notices := paper.document.notices:
        yield f'<details class="overview"><summary>Faults of the source ({len(notices)})</summary><ul>'
        for file, line, message in notices:
            yield f"<li><code>{html.text(file)}:{line}</code> {html.text(message)}</li>"
        yield "</ul></details>"


def _results(rows: list[Tally], text: MarkedText) -> Iterator[str]:
    heads = "".join(f"<th>{title}</th>" for title in ("", "steps", *COLUMNS, "the end of its proof"))
    yield f'<section class="overview"><h2>Results</h2><table><tr>{heads}</tr>'
    for tally in rows:
        counts = {"steps": tally.steps.total()} | {
            title: tally.count(each) for title, each in COLUMNS.items()
        }
        name = f'<a href="#{text.anchor(tally.part)}">{html.text(name_of(tally.part))}</a>'
        name += "".join(f" <code>{html.text(label)}</code>" for label in tally.part.labels[:1])
        cells = "".join(f'<td data-of="{title}" data-count="{n}">{n}</td>' for title, n in counts.items())
        yield f"<tr><th>{name}</th>{cells}<td>{tally.ending}</td></tr>"
    yield f'</table><p class="caveat">{CAVEAT}</p></section>'


def _legend(counts: Mapping[str, int]) -> Iterator[str]:
    yield "<section><h2>What the marks mean</h2><dl>"
    yield from (f"<dt>{html.badge(label)}</dt><dd>{html.text(MEANINGS[label])}</dd>" for label in counts)
    yield "</dl></section>"


def _heading(claim: StepClaim, verdicts: Verdicts, text: MarkedText) -> str:
    place = f"{html.text(claim.token.file.name)}:{claim.token.line}"
    return (
        f"<h3>{html.badge(verdicts.label(claim))} {html.text(citation_of(claim.step))} "
        f'<a href="#{text.sign_of(claim)}"><code>{place}</code></a></h3>'
    )


def _evidence(claims: list[StepClaim], verdicts: Verdicts, text: MarkedText) -> str:
    """What a click on a relation sign opens."""
    name = f"{text.sign_of(claims[0])}-evidence"
    close = f'<button class="close" popovertarget="{name}" aria-label="Close">×</button>'
    cards = (
        _heading(claim, verdicts, text) + html.listing(report_facts(claim, verdicts)) for claim in claims
    )
    return f'<aside id="{name}" popover>{close}{"".join(cards)}</aside>'
