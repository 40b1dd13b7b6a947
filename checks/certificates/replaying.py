"""Checking a saved certificate again, with no search."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from ...numerics.deadline import OutOfTime, deadline
from ...theory.errors import InputError
from ..verdict import Status, Verdict
from .files import from_data, load
from .polynomials import GIVES_UP
from .verdicts import grant
from .work import Budget, Exhausted

MAX_WORK = 12_000  # more than a whole search may spend


class InvalidCertificate(InputError):
    """A certificate is well formed, but does not show what it says."""


def replay(
    certificate: Mapping[str, Any] | str | os.PathLike[str], *, timeout: float | None = None
) -> Verdict:
    """The verdict that a certificate shows, given as data or as the path of a file.

    Its statement and hypotheses are those that were checked. Anything else raises an InputError.

    >>> from lemmata.checks import prove
    >>> verdict = replay(prove("x <= exp(x) - 1", {"x": "reals"}).certificate)
    >>> print(verdict.status, verdict.statement)
    proved x <= exp(x) - 1
    """
    with deadline(timeout):
        read = from_data(load(certificate) if isinstance(certificate, str | os.PathLike) else certificate)
        statement = read.problem.show(read.problem.claim)
        try:
            with Budget(MAX_WORK + 2 * read.problem.claim.size).charged():
                return grant(read)
        except Exhausted:
            raise InvalidCertificate(
                "the certificate takes more work than any proof that is written"
            ) from None
        except GIVES_UP as error:
            reason = str(error) or "a term is too large"
            raise InvalidCertificate(
                f"the certificate does not show that {statement} is {read.status}: {reason}"
            ) from None
        except OutOfTime:
            return Verdict(
                Status.UNDECIDED, statement, read.problem.conditions, ("the timeout passed",), "timeout"
            )
