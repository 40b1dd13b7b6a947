"""The one run of the checks from which all pages of a build are made."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import ConfigError
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective, SphinxRole

from ....theory.errors import InputError
from ...claims.claim import Claim, Paper
from ...claims.registry import SHIPPED
from ...claims.results import Verdicts
from ...claims.sibling_modules import importing_siblings
from ...verdict import HOLDING, Status
from .. import describe
from ..commands.claims import check_targets
from ..typeset import Symbols

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    """The verdicts, and the names that a page's Python expressions may use."""

    verdicts: Verdicts
    names: dict[str, Any]
    symbols: Symbols

    def paper(self, key: str) -> Paper:
        """The checked paper of that key."""
        papers = {claim.paper.key: claim.paper for claim in self.verdicts.claims if claim.paper is not None}
        if key not in papers:
            raise InputError(f"lemmata_papers has no paper {key!r}; it has {', '.join(papers) or 'none'}")
        return papers[key]

    def claim(self, claim_id: str) -> Claim:
        """The checked claim of that id."""
        key, _, name = claim_id.partition("/")
        if (claim := self.paper(key)[name]) not in self.verdicts.outcomes:
            raise InputError(f"{claim_id} is not among the claims that lemmata_papers selects")
        return claim

    def claims(self, key: str) -> list[Claim]:
        """A paper's checked claims, in its order."""
        return [claim for claim in self.paper(key) if claim in self.verdicts.outcomes]

    def evaluate(self, expression: str) -> Any:
        """A page's Python expression, which is the project's own code just as conf.py is."""
        try:
            return eval(f"({expression})", self.names)
        except Exception as error:
            raise InputError(f"{expression}: {type(error).__name__}: {error}") from error


_RUNS: WeakKeyDictionary[BuildEnvironment, Run] = (
    WeakKeyDictionary()
)  # not on the environment, which is saved


@importing_siblings()
def start(app: Sphinx, env: BuildEnvironment, _docnames: list[str]) -> None:
    """Check the papers before any page is read, and fail the build on what would fail ``lemmata check``."""
    config, papers = app.config, app.config.lemmata_papers
    if config.lemmata_require not in (None, *HOLDING):
        raise ConfigError(f"lemmata_require is one of {', '.join(HOLDING)}, not {config.lemmata_require!r}")
    targets = [_located(app, str(target)) for target in ([papers] if isinstance(papers, str) else papers)]
    verdicts = Verdicts((), {})
    try:
        if targets:
            verdicts = check_targets(targets, config.lemmata_seed, None, config.lemmata_jobs)
    except InputError as error:
        raise ConfigError(f"lemmata_papers: {error}") from None
    logger.info("lemmata: %s", describe.summary(verdicts))
    for trouble in verdicts.troubles(config.lemmata_require and Status(config.lemmata_require)):
        logger.error("%s: %s", trouble.claim.id, trouble.message)
        app.statuscode = 1
    names: dict[str, Any] = {"verdicts": verdicts}
    exec(config.lemmata_setup, names)
    _RUNS[env] = Run(verdicts, names, config.lemmata_symbols)


def _located(app: Sphinx, target: str) -> str:
    """A file, an archive or a folder is named from conf.py. A folder of pages may share a paper's key."""
    path = Path(app.confdir, target)
    is_source = path.is_file() or (target not in SHIPPED and any(path.rglob("*.tex")))
    return str(path) if is_source or target.lower().endswith((".py", ".tex")) else target


@contextmanager
def deriving(place: SphinxDirective | SphinxRole) -> Iterator[Run]:
    """The run, for a directive or role. Bad input inside is reported at its place in the page."""
    # A verdict may hang on any code that a claim imports, so no page keeps one from an earlier build.
    place.env.note_reread()
    try:
        yield _RUNS[place.env]
    except (InputError, ArithmeticError) as error:
        logger.error("%s", error, location=place.get_location())
