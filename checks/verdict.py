"""What was found out about a claim, and on what evidence."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from ..theory.printable import make_printable

if TYPE_CHECKING:
    from .kernel.problem import Problem


class Status(StrEnum):
    """The kinds of verdict. The first five hold, strongest first. The last three are of manuscripts."""

    PROVED = "proved"
    CERTIFIED = "certified"
    TESTED = "tested"
    CONDITIONAL = "conditional"
    ARGUED = "argued"
    REFUTED = "refuted"
    UNDEFINED = "undefined"
    VACUOUS = "vacuous"
    UNDECIDED = "undecided"
    SUSPECT = "suspect"
    DEFINITION = "definition"
    UNREAD = "unread"

    @property
    def holds(self) -> bool:
        """Whether a claim with this status stands."""
        return self in HOLDING

    def at_least(self, required: Status) -> bool:
        """Whether this status holds, on evidence no weaker than the required one."""
        return self in HOLDING[: HOLDING.index(required) + 1]


HOLDING = (Status.PROVED, Status.CERTIFIED, Status.TESTED, Status.CONDITIONAL, Status.ARGUED)


@dataclass(frozen=True)
class Slack:
    """How near left came to right, with the inequality turned to left <= right. A guide, never evidence."""

    margin: float
    """The least right - left that was found."""
    ratio: float | None = None
    """The largest left / right that was found where left >= 0 and right > 0."""


@dataclass(frozen=True)
class Verdict:
    """The outcome of checking one claim."""

    status: Status
    statement: str = ""
    """The claim as it was read."""
    hypotheses: tuple[str, ...] = ()
    """Its variables' domains and its side conditions, as they were read."""
    evidence: tuple[str, ...] = ()
    """The outline of the proof or refutation; if undecided, what was tried and where the trouble lies."""
    reason: str | None = None
    """Why it is undecided: "budget", "timeout" or "gap"."""
    witness: dict[str, Any] | None = None
    """Exact values at which the claim is false or undefined."""
    values: Mapping[str, str] = field(default_factory=dict)
    """The two sides and the named constants at the witness, as decimal text."""
    example: dict[str, Any] | None = None
    """Exact values that meet the hypotheses of a proved claim, if any were found."""
    slack: Slack | None = None
    links: tuple[Verdict, ...] = ()
    """A verdict for each link of a chain."""
    rests_on: tuple[str, ...] = ()
    """Named arguments, reductions and assumptions that no machine checked."""
    certificate: Mapping[str, Any] | None = field(default=None, repr=False)
    """What ``replay`` needs to check this verdict again, as JSON data."""
    id: str | None = None
    repair: str | None = None
    """The id of the claim that repairs this one, if it is a declared erratum."""
    unsupported: tuple[str, ...] = ()
    """The ids of the claims that it uses, directly or not, that do not hold."""
    assumes: tuple[str, ...] = ()
    """The ids of the lemmas, not proved, from which a conditional claim was derived, and any terms of theirs
    that it takes to exist. For a manuscript's step: statements, plain conditions and guesses."""
    needs: str | None = None
    """Of an undecided step, what is left to prove once the parts that its sides share are cancelled."""
    fix: str | None = None
    """Of a suspect step, the small change that makes it provable."""
    constant: Any = None
    """The constant with which a claim's one O(.) is proved: a number, or text if it depends on variables."""
    problem: Problem | None = field(default=None, repr=False, compare=False)
    """The terms that ``prove`` read, from which a notebook typesets the claim."""

    def __post_init__(self) -> None:
        make_printable(self, "witness", "example")

    @property
    def holds(self) -> bool:
        """Whether the claim is proved, certified, tested, conditional or argued."""
        return self.status.holds

    def _repr_markdown_(self) -> str:
        """The frontend is looked up only now, since it stands above all that gives a verdict."""
        return resolve_name("lemmata.checks.frontends.notebook:verdict_markdown")(self)

    def __bool__(self) -> bool:
        if self.status in (Status.PROVED, Status.REFUTED):
            return self.status is Status.PROVED
        raise TypeError(f"a verdict of '{self.status}' is neither true nor false: use .holds or .status")
