"""The verdicts on a manuscript's steps, each of which is only as good as the steps that it uses."""

from __future__ import annotations

from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial

from ....theory.notation.faults import NotationError
from ...prover.garbage import collecting_seldom
from ...verdict import Status, Verdict
from ..steps import Fact, Link, Role, Setting, Step
from .cases import Case, case_of
from .findings import Finding, examine
from .wording import Wording, cited

_FAULTY = (Status.SUSPECT, Status.REFUTED, Status.UNDEFINED, Status.VACUOUS)
_WORTH_WORKERS = 40  # steps. Fewer are judged before workers could start
_DIED = Finding(Verdict(Status.UNDECIDED, evidence=("its worker died",), reason="gap"))
Progress = Callable[[Step, Verdict], object]


def judge(
    steps: Sequence[Step],
    wanted: Collection[Step] | None = None,
    *,
    seed: int = 0,
    timeout: float | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
) -> dict[Step, Verdict]:
    """A verdict on each wanted step, and on those that they use. ``timeout`` is for each step.

    ``progress`` hears of each step once, with a verdict that the other steps may still change.
    """
    run = _Run({step.link: step for step in steps}, seed, timeout, jobs, progress)
    pending = list(steps if wanted is None else wanted)
    with collecting_seldom():
        while pending:
            run.examine(pending)
            pending = run.unexamined() or run.misled()
    return run.verdicts()


def _finished(
    tasks: Iterator[Callable[[], Finding]], jobs: int
) -> Generator[tuple[int, Finding | None], None, None]:
    if jobs == 1:
        return ((index, task()) for index, task in enumerate(tasks))

    from ....numerics.parallel import run_all  # joblib is slow to import

    return run_all(tasks, jobs)


@dataclass
class _Run:
    steps: dict[Link, Step]
    seed: int
    timeout: float | None
    jobs: int
    progress: Progress | None
    settings: dict[Step, Setting] = field(default_factory=dict)
    findings: dict[Step, Finding] = field(default_factory=dict)
    faulty: set[Link] = field(default_factory=set)

    def examine(self, steps: list[Step]) -> None:
        order: list[Step] = []

        def tasks() -> Iterator[Callable[[], Finding]]:
            for step in steps:
                if isinstance(case := self._case(step), Verdict):
                    self._note(step, Finding(case))
                else:
                    order.append(step)
                    yield partial(examine, case, self.seed, self.timeout)

        jobs = self.jobs if len(steps) >= _WORTH_WORKERS else 1
        with closing(_finished(tasks(), jobs)) as findings:
            for index, finding in findings:
                self._note(order[index], finding or _DIED)

    def _case(self, step: Step) -> Case | Verdict:
        if step.purpose == "definition":
            return Verdict(Status.DEFINITION)
        try:
            setting = self.settings[step] = self.settings.get(step) or step.setting()
            chain = {*self._earlier_links(step)}
            banned = (
                place
                for place, fact in enumerate(setting.facts)
                if self._is_faulty(fact) or (fact.role is Role.STEP and not chain.isdisjoint(fact.links))
            )
            return case_of(setting, frozenset(banned), is_continued=step.before is not None)
        except NotationError as error:
            return Verdict(Status.UNREAD, evidence=(str(error),))
        except Exception as error:  # no failure of one step stops the others
            return Verdict(Status.UNREAD, evidence=(f"reading stopped on {type(error).__name__}: {error}",))

    def _earlier_links(self, step: Step) -> Iterator[Link]:
        """Those of its own chain. Each link stands by itself, and a slip in one would mislead the next."""
        link = step.before
        while link is not None:
            yield link
            link = self.steps[link].before if link in self.steps else None

    def _note(self, step: Step, finding: Finding) -> None:
        if self.progress is not None and step not in self.findings:
            self.progress(step, finding.verdict)
        self.findings[step] = finding

    def _used(self, step: Step) -> list[Fact]:
        return [self.settings[step].facts[place] for place in self.findings[step].used]

    def _is_faulty(self, fact: Fact) -> bool:
        return not self.faulty.isdisjoint(fact.links)

    def unexamined(self) -> list[Step]:
        """The steps that are used, and have no finding yet."""
        links = (link for step in self.findings for fact in self._used(step) for link in fact.links)
        used = dict.fromkeys(self.steps[link] for link in links if link in self.steps)
        return [step for step in used if step not in self.findings]

    def misled(self) -> list[Step]:
        """The steps whose findings rest on one that is at fault."""
        self.faulty |= {step.link for step, found in self.findings.items() if found.verdict.status in _FAULTY}
        return [step for step in self.findings if any(map(self._is_faulty, self._used(step)))]

    def verdicts(self) -> dict[Step, Verdict]:
        """A step is proved once all that it uses is, so that a circle proves nothing."""
        sound = {
            step.link for step, found in self.findings.items() if found.verdict.status is Status.DEFINITION
        }
        waiting = [step for step, found in self.findings.items() if found.verdict.status is Status.PROVED]
        while ready := [step for step in waiting if not any(self._assumes(step, sound))]:
            sound |= {step.link for step in ready}
            waiting = [step for step in waiting if step.link not in sound]
        return {step: self._worded(step, sound) for step in self.findings}

    def _assumes(self, step: Step, sound: set[Link]) -> Iterator[str]:
        yield from self.findings[step].verdict.assumes
        for fact in self._used(step):
            is_checked = fact.role is Role.STEP and fact.links and sound.issuperset(fact.links)
            if not is_checked and fact.role in (Role.STEP, Role.STATEMENT):
                yield cited(fact)
            yield from fact.guesses

    def _worded(self, step: Step, sound: set[Link]) -> Verdict:
        finding = self.findings[step]
        if (setting := self.settings.get(step)) is None:
            return finding.verdict
        unmodelled = (f"not modelled: {cited(setting.facts[place])}" for place in finding.unmodelled)
        verdict = replace(
            finding.verdict,
            statement=Wording(setting.spellings).formula(setting.claim),
            hypotheses=tuple(dict.fromkeys(map(cited, self._used(step)))),
            evidence=(*finding.verdict.evidence, *unmodelled),
        )
        if verdict.status is Status.PROVED and step.link not in sound:
            assumes = tuple(dict.fromkeys(self._assumes(step, sound)))
            return replace(verdict, status=Status.CONDITIONAL, assumes=assumes)
        return verdict
