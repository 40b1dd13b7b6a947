"""Collects each claim of a test module's ``Paper`` as a test.

pytest loads this in every run, so it imports nothing of lemmata until a module has done so itself.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from ..claims.claim import Claim, Paper
    from ..claims.workers import Outcome


def pytest_addoption(parser: pytest.Parser) -> None:
    """Add the seed and the required status."""
    group = parser.getgroup("lemmata")
    group.addoption("--lemmata-seed", type=int, default=0, help="seed of the searches for counterexamples")
    group.addoption(
        "--lemmata-require",
        choices=["proved", "certified", "tested", "conditional", "argued"],
        help="fail a claim that is no erratum and has a weaker verdict",
    )


def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> pytest.Collector | None:
    """Collect a paper under the first name that its module has for it."""
    papers = sys.modules.get("lemmata.checks.claims.claim")
    if papers is None or not issubclass(type(obj), papers.Paper) or not isinstance(collector, pytest.Module):
        return None
    if next(key for key, value in vars(collector.obj).items() if value is obj) != name:
        return None
    return PaperCollector.from_parent(collector, name=name, paper=obj)


class PaperCollector(pytest.Collector):
    """A paper's claims, which share what has been decided so far."""

    def __init__(self, *, paper: Paper, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.paper = paper
        self.decided: dict[Claim, Outcome] = {}

    def collect(self) -> Iterator[pytest.Item]:
        for claim in self.paper:
            yield ClaimItem.from_parent(self, name=claim.name, claim=claim, decided=self.decided)


class ClaimItem(pytest.Item):
    """Passes exactly when ``lemmata check`` finds no trouble with the claim."""

    def __init__(self, *, claim: Claim, decided: dict[Claim, Outcome], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.claim, self.decided = claim, decided

    def runtest(self) -> None:
        from ..claims.engine import check_claims
        from ..manuscript.paper import StepClaim
        from ..verdict import Status
        from .describe import claim_facts

        seed, require = self.config.option.lemmata_seed, self.config.option.lemmata_require
        if isinstance(self.claim, StepClaim) and self.claim not in self.decided:
            # A manuscript's steps rest on each other, so all that will be run are judged together.
            siblings = (item for item in self.session.items if item.parent is self.parent)
            claims = (item.claim for item in siblings if isinstance(item, ClaimItem))
            check_claims([claim for claim in claims if isinstance(claim, StepClaim)], self.decided, seed=seed)
        verdicts = check_claims([self.claim], self.decided, seed=seed)
        if (trouble := verdicts.trouble(self.claim, require and Status(require))) is not None:
            facts = [
                f"  {label}: {line}" for label, lines in claim_facts(self.claim, verdicts) for line in lines
            ]
            pytest.fail("\n".join([f"{self.claim.id}: {trouble.message}", *facts]), pytrace=False)

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, self.claim.id
