"""The outcomes of one run, and whether each is what its paper declared."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from pkgutil import resolve_name

from ...theory.caching import cached_property
from ...theory.errors import InputError
from ..manuscript.paper import StepClaim
from ..verdict import Status, Verdict
from .claim import Claim
from .workers import Failure, Outcome


class ClaimError(RuntimeError):
    """A claim raised, or its worker died, so it has no verdict."""


class Exit(IntEnum):
    """The exit statuses of the command line."""

    OK = 0
    FAILED = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    CRASHED = 4


_GRAVEST_FIRST = (Exit.BAD_INPUT, Exit.CRASHED, Exit.FAILED, Exit.UNDECIDED)


@dataclass(frozen=True)
class Trouble:
    """A reason for which a run does not pass."""

    claim: Claim
    exit: Exit
    message: str


def _failing(claim: Claim) -> tuple[Status, ...]:
    """A manuscript leaves much unsaid, so a step without a value or with absurd facts accuses no one."""
    unsaid = () if isinstance(claim, StepClaim) else (Status.UNDEFINED, Status.VACUOUS)
    return Status.REFUTED, Status.SUSPECT, *unsaid


@dataclass(frozen=True, eq=False, repr=False)
class Verdicts(Mapping[str, Verdict]):
    """The verdicts by claim id, with or without the paper's key. Looking up a claim that raised raises."""

    claims: tuple[Claim, ...]
    """The claims that were asked for."""
    outcomes: Mapping[Claim, Outcome]
    """Their outcomes, and those of what they use and of their repairs."""

    def __getitem__(self, key: str | Claim) -> Verdict:
        outcome = self.outcomes[claim := self._find(key)]
        if isinstance(outcome, Failure):
            raise (InputError if outcome.bad_input else ClaimError)(f"{claim.id}: {outcome.message}")
        return outcome

    def __contains__(self, key: object) -> bool:
        return key in (self._named if isinstance(key, str) else self.outcomes)

    def __iter__(self) -> Iterator[str]:
        return (claim.id for claim in self.claims)

    def __len__(self) -> int:
        return len(self.claims)

    def __repr__(self) -> str:
        return f"<Verdicts: {', '.join(f'{count} {label}' for label, count in self.counts().items())}>"

    def _repr_markdown_(self) -> str:
        return resolve_name("lemmata.checks.frontends.notebook:verdicts_markdown")(self)

    @cached_property
    def _named(self) -> dict[str, list[Claim]]:
        named: dict[str, list[Claim]] = {}
        for claim in self.outcomes:
            for key in {claim.id, claim.name}:
                named.setdefault(key, []).append(claim)
        return named

    def _find(self, key: str | Claim) -> Claim:
        if isinstance(key, Claim):
            return key
        found = self._named.get(key, [])
        found = [claim for claim in found if claim.id == key] or found
        if len(found) != 1:
            raise KeyError(key)
        return found[0]

    def label(self, claim: Claim) -> str:
        """The claim's status, or "error" where it has no verdict."""
        outcome = self.outcomes[claim]
        return "error" if isinstance(outcome, Failure) else outcome.status.value

    def counts(self) -> dict[str, int]:
        """How many of the claims have each status, strongest first."""
        labels = [self.label(claim) for claim in self.claims]
        return {str(label): labels.count(label) for label in [*Status, "error"] if label in labels}

    def trouble(self, claim: Claim, require: Status | None = None) -> Trouble | None:
        """What is wrong with this claim's outcome, given what its paper declares."""
        outcome = self.outcomes[claim]
        if isinstance(outcome, Failure):
            return Trouble(claim, Exit.BAD_INPUT if outcome.bad_input else Exit.CRASHED, outcome.message)
        status = outcome.status
        if claim.declared_erratum is not None:
            # What a manuscript's step assumes may be the very hypothesis that it lacks.
            if outcome.holds and not (isinstance(claim, StepClaim) and status is Status.CONDITIONAL):
                return Trouble(claim, Exit.FAILED, f"is declared an erratum, but is {status}")
        elif status is Status.DEFINITION:
            return None
        elif status in _failing(claim):
            return Trouble(claim, Exit.FAILED, f"is {status}, and is not a declared erratum")
        elif require is not None and not status.at_least(require):
            return Trouble(claim, Exit.FAILED, f"is {status}, which is weaker than {require}")
        if status is Status.UNDECIDED and not isinstance(claim, StepClaim) and not self._explained(claim):
            return Trouble(claim, Exit.UNDECIDED, f"is undecided ({outcome.reason})")
        return None

    def troubles(self, require: Status | None = None) -> list[Trouble]:
        """Every trouble of the run. ``require`` applies to the claims that were asked for."""
        asked = dict.fromkeys(self.claims, require)
        every = (self.trouble(claim, asked.get(claim)) for claim in asked | dict(self.outcomes))
        troubles = [trouble for trouble in every if trouble is not None]
        if asked and all(self.label(claim) == Status.UNREAD for claim in asked):
            troubles.append(Trouble(self.claims[0], Exit.BAD_INPUT, "is unread, and no other link was read"))
        return troubles

    def exit_status(self, require: Status | None = None) -> Exit:
        """The gravest of the troubles, as the command line reports it."""
        exits = {trouble.exit for trouble in self.troubles(require)}
        return next((each for each in _GRAVEST_FIRST if each in exits), Exit.OK)

    def _holds(self, claim: Claim) -> bool:
        outcome = self.outcomes.get(claim)
        return isinstance(outcome, Verdict) and outcome.holds

    def _explained(self, claim: Claim) -> bool:
        """Whether the claim's failing to hold comes down to errata, and no repair of them fails."""
        outcome = self.outcomes[claim]
        if isinstance(outcome, Failure):
            return False
        if outcome.status is not Status.UNDECIDED:
            return claim.declared_erratum is not None and (claim.repair is None or self._holds(claim.repair))
        if claim.reading is not None:
            return self._explained(claim.reading)
        gaps = [used for used in claim.used if not self._holds(used)]
        return outcome.reason == "gap" and bool(claim.argued and gaps) and all(map(self._explained, gaps))
