"""Checking a saved certificate again, with no search."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from ...numerics.deadline import OutOfTime, deadline
from ...theory.errors import InputError
from ..kernel.budget import Budget, Exhausted
from ..kernel.checker import Certificate
from ..kernel.goals import Rejected
from ..kernel.normal_form.polynomials import GIVES_UP
from ..prover.statements import as_text, conditions, read_point, read_problem, show
from ..prover.verdicts import grant
from ..verdict import Status, Verdict
from .files import load
from .format_1 import completed, read_format_1
from .format_2 import FORMAT, VERSION, from_data, typed
from .refinement import with_finer_cover

MAX_WORK = 12_000  # more than a whole search may spend
_RETIRED = ("congruent", "dual_norm")  # theorems that proofs now derive from others


class InvalidCertificate(InputError):
    """A certificate is well formed, but does not show what it says."""


def replay(
    certificate: Mapping[str, Any] | str | os.PathLike[str], *, timeout: float | None = None
) -> Verdict:
    """The verdict that a certificate shows, given as data or as the path of a file.

    Its statement and hypotheses are printed from the terms that were checked. Anything else raises an
    InputError.

    >>> from lemmata.checks import prove
    >>> verdict = replay(prove("x <= exp(x) - 1", {"x": "reals"}).certificate)
    >>> print(verdict.status, verdict.statement)
    proved x <= exp(x) - 1
    """
    with deadline(timeout):
        data = load(certificate) if isinstance(certificate, str | os.PathLike) else certificate
        if not isinstance(data, Mapping) or data.get("format") != FORMAT:
            raise InputError("this is not a lemmata certificate")
        if (version := typed(data.get("version"), int, "the version")) not in (1, VERSION):
            raise InputError(f"this release reads certificates of versions 1 and {VERSION}")
        read = read_format_1(data) if version == 1 else from_data(data)
        if version == VERSION and not _agrees(data, read):
            raise InvalidCertificate("the certificate does not show the claim in its text: its terms differ")
        try:
            return _migrated(read, version) if version == 1 or _is_outdated(read) else _granted(read)
        except OutOfTime:
            said = show(read.problem, read.problem.claim), conditions(read.problem)
            return Verdict(Status.UNDECIDED, *said, ("the timeout passed",), "timeout")


def _granted(certificate: Certificate, *, old: bool = False) -> Verdict:
    problem = certificate.problem
    try:
        with Budget((MAX_WORK + 2 * problem.claim.size) * (1 + old)).charged():
            certificate = completed(certificate) if old else certificate
            while True:
                try:
                    return grant(certificate)
                except Rejected as error:
                    certificate = with_finer_cover(certificate, error)
    except Exhausted:
        raise InvalidCertificate("the certificate takes more work than any proof that is written") from None
    except GIVES_UP as error:
        said = f"{show(problem, problem.claim)} is {certificate.status}"
        reason = str(error) or "a term is too large"
        raise InvalidCertificate(f"the certificate does not show that {said}: {reason}") from None


def _is_outdated(certificate: Certificate) -> bool:
    return any(step.text in _RETIRED for step in (*certificate.steps, *(certificate.support or ())))


def _migrated(old: Certificate, version: int) -> Verdict:
    """Where an old proof no longer fits the kernel's goals, a new one must reach the same status."""
    from ..prover.decide import decide  # no other replay searches

    try:
        return _granted(old, old=version == 1)
    except InvalidCertificate:
        if (old.steps or old.support) and (found := decide(old.problem)).status == old.status:
            return found
        raise


def _agrees(data: Mapping[str, Any], read: Certificate) -> bool:
    """Whether the text is how the terms print or, since the printer may change, reads as the same terms."""
    text = as_text(read.problem, read.point if read.support is None else None)
    if all(data.get(key) == value for key, value in text.items()):
        return True
    try:
        claim, point = data["claim"], data["point"]
        problem = read_problem(
            *(claim[key] for key in ("statement", "over", "given", "definitions")),
            constant_depends_on=claim.get("constant_depends_on", ()),
        )
        return as_text(problem, None if point is None else read_point(problem, point)) == text
    except (InputError, AttributeError, KeyError, TypeError):
        return False
