"""How much of a manuscript is read and settled, and how many planted slips are flagged. No peer does this.

``python -m benchmarks.manuscripts ROOT ...`` measures any manuscripts.
"""

import random
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import click
from lemmata.checks.manuscript.document import Display, Document
from lemmata.checks.manuscript.facts.steps import steps_of
from lemmata.checks.manuscript.judging.run import judge
from lemmata.checks.manuscript.sources.reading import document_of, read_document
from lemmata.checks.manuscript.steps import Step
from lemmata.checks.manuscript.writing import latex_of
from lemmata.checks.verdict import Status, Verdict
from lemmata.theory.notation.faults import NotationError

from .harness import Row, seconds
from .slips import Slip, listed_slips, planted, random_slip

MANUSCRIPTS = Path(__file__).parent.parent / "tests" / "reference" / "manuscripts"
SETTLED = (Status.PROVED, Status.CONDITIONAL)
FLAGGED = (Status.SUSPECT, Status.REFUTED)


@dataclass(frozen=True)
class Census:
    """The verdicts on a manuscript's displayed links, and the CPU time of reading and judging them."""

    document: Document
    verdicts: dict[Step, Verdict]
    seconds: float


def census_of(root: Path, sample: int | None = None, seed: int = 0, timeout: float | None = None) -> Census:
    """With ``sample``, so many of the links are drawn, and the time is that for each link that was judged."""
    start = time.process_time()
    document = read_document(root)
    steps = steps_of(document)
    reading = time.process_time() - start
    wanted = [step for step in steps if isinstance(step.link.formula, Display)]
    if sample is None or sample >= len(wanted):
        verdicts = judge(steps, timeout=timeout)
        return Census(document, {step: verdicts[step] for step in wanted}, time.process_time() - start)
    drawn = [wanted[index] for index in sorted(random.Random(seed).sample(range(len(wanted)), sample))]
    verdicts = judge(steps, drawn, timeout=timeout)
    seconds = reading / len(wanted) + (time.process_time() - start - reading) / len(verdicts)
    return Census(document, {step: verdicts[step] for step in drawn}, seconds * sample)


def _share(part: int, whole: int) -> str:
    return f"{part / max(whole, 1):.0%}"


def _shares(censuses: Sequence[Census]) -> str:
    counts = Counter(verdict.status for census in censuses for verdict in census.verdicts.values())
    links = counts.total()
    settled, flagged = (sum(counts[status] for status in group) for group in (SETTLED, FLAGGED))
    return (
        f"{_share(links - counts[Status.UNREAD], links)} read, "
        f"{_share(settled, links - counts[Status.DEFINITION])} settled "
        f"({counts[Status.PROVED]} proved, {counts[Status.CONDITIONAL]} conditional, "
        f"{counts[Status.DEFINITION]} definitions apart), {flagged / max(links, 1):.1%} suspect ({flagged})"
    )


def _summary(censuses: Sequence[Census]) -> str:
    links, seconds = sum(len(each.verdicts) for each in censuses), sum(each.seconds for each in censuses)
    return f"{links} links, {_shares(censuses)}, {seconds / max(links, 1):.2f} s a link"


def _written(step: Step) -> str:
    return " ".join(latex_of(part).strip() for part in (step.link.left, step.link.sign, step.link.right))


def _described(step: Step, verdict: Verdict) -> str:
    token = step.link.token
    details = {"read as": verdict.statement, "needs": verdict.needs, "fix": verdict.fix}
    details |= {"assumes": verdict.assumes, "uses": verdict.hypotheses, "why": verdict.evidence}
    texts = {key: "; ".join(value) if isinstance(value, tuple) else value for key, value in details.items()}
    lines = [f"    {key}: {str(text)[:500]}" for key, text in texts.items() if text]
    return "\n".join([f"{token.file.name}:{token.line}: {verdict.status}: {_written(step)}", *lines])


Trial = tuple[Slip, str, dict[Step, Verdict]]
"""A slip, whether it was flagged, settled or missed, and the verdicts on the steps that it touches."""


def _trial(document: Document, slip: Slip, step: Step | None, timeout: float | None) -> Trial:
    """A slip is judged at the step where it was planted, or else at the links that it changes on its line."""
    steps = steps_of(planted(document, slip))
    in_file = [each for each in steps if each.link.token.file.name == slip.file.name]
    if step:
        touched = [each for each in in_file if each.link.token.offset == step.link.token.offset]
    else:
        before = {_written(each) for each in steps_of(document) if each.link.token.line == slip.line}
        on_line = [each for each in in_file if each.link.token.line == slip.line]
        touched = [each for each in on_line if _written(each) not in before] or on_line
    verdicts = judge(steps, touched, timeout=timeout)
    statuses = {verdicts[each].status for each in touched}
    is_settled = bool(statuses) and statuses <= set(SETTLED)
    outcome = "flagged" if statuses & set(FLAGGED) else "settled" if is_settled else "missed"
    return slip, outcome, {each: verdicts[each] for each in touched}


def listed_trials(document: Document, root: Path, timeout: float | None = None) -> Iterator[Trial]:
    """Those of ``NAME.slips.json`` beside the manuscript's folder ``NAME``."""
    folder = (root if root.is_dir() else root.parent).resolve()
    for slip in listed_slips(document, folder.with_name(f"{folder.name}.slips.json")):
        yield _trial(document, slip, None, timeout)


def random_trials(census: Census, count: int, seed: int, timeout: float | None = None) -> Iterator[Trial]:
    """One slip in each of so many steps that were settled."""
    generator = random.Random(seed)
    settled = [step for step, verdict in census.verdicts.items() if verdict.status in SETTLED]
    generator.shuffle(settled)
    slips = [(step, slip) for step in settled if (slip := random_slip(step.link, generator))]
    for step, slip in slips[:count]:
        yield _trial(census.document, slip, step, timeout)


def _score(trials: Sequence[Trial]) -> str:
    counts = Counter(outcome for _, outcome, _ in trials)
    return f"{counts['flagged']} of {len(trials)} slips flagged, {counts['settled']} settled"


def rows() -> Iterator[Row]:
    for root in sorted(path for path in MANUSCRIPTS.iterdir() if path.is_dir()):
        census = census_of(root)
        score = f"{_shares([census])}; {_score(list(listed_trials(census.document, root)))}"
        links = len(census.verdicts)
        yield Row("check, a link", f"{root.name}, {links} links", census.seconds / links, accuracy=score)
    for source in map(_thesis, (20, 200)):
        yield Row("read the source", f"{len(source) // 1000} kB", seconds(partial(document_of, source)))
    for document in map(document_of, map(_thesis, (5, 25))):
        size = f"{len(steps_of(document))} steps"
        yield Row("read the steps and their facts", size, seconds(partial(_settings, document)))


def _thesis(copies: int) -> str:
    """A reference manuscript many times over, each with labels of its own."""
    preamble, body = re.split(r"\\(?:begin|end)\{document\}", (MANUSCRIPTS / "tails/main.tex").read_text())[
        :2
    ]
    return preamble + "".join(re.sub(r"(?<=label\{)|(?<=ref\{)", f"{copy}:", body) for copy in range(copies))


def _settings(document: Document) -> None:
    for step in steps_of(document):
        with suppress(NotationError):
            step.setting()


@click.command()
@click.argument("roots", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--list", "shown", multiple=True, help="Show the steps of a status, or the slips of an outcome."
)
@click.option("--sample", type=click.IntRange(1), help="Judge only so many links of each manuscript.")
@click.option("--plant", default=0, help="Plant a slip in so many settled steps of each manuscript.")
@click.option("--slips", is_flag=True, help="Plant those of NAME.slips.json, beside the folder NAME.")
@click.option("--seed", default=0, help="Of the sample and of the planting.")
@click.option("--timeout", type=float, help="The seconds allowed to a step.")
def main(
    roots: tuple[Path, ...],
    shown: tuple[str, ...],
    sample: int | None,
    plant: int,
    slips: bool,
    seed: int,
    timeout: float | None,
) -> None:
    """Count the displayed links of manuscripts by status. A slip is flagged, missed or still settled."""
    censuses, trials = [], []
    for root in roots:
        censuses.append(census := census_of(root, sample, seed, timeout))
        for step, verdict in census.verdicts.items():
            if verdict.status in shown:
                click.echo(_described(step, verdict))
        own = [*random_trials(census, plant, seed, timeout)]
        own += listed_trials(census.document, root, timeout) if slips else ()
        for slip, outcome, verdicts in own:
            if outcome in shown:
                change = f"{slip.kind}: {slip.old!r} to {slip.new!r}"
                click.echo(f"{outcome} slip at {slip.file.name}:{slip.line}, {change}")
                click.echo("\n".join(_described(*each) for each in verdicts.items()))
        trials += own
        click.echo(f"{root}: {_summary([census])}" + f"; {_score(own)}" * bool(own))
    if len(roots) > 1:
        click.echo(f"all: {_summary(censuses)}" + f"; {_score(trials)}" * bool(trials))


if __name__ == "__main__":
    main()
