import itertools
from types import SimpleNamespace

import pytest
from lemmata.checks import prove, replay
from lemmata.numerics import deadline


@pytest.fixture
def counted_time(monkeypatch):
    """A second passes at each checkpoint, so that a timeout counts work, whatever the machine's load."""
    monkeypatch.setattr(deadline, "time", SimpleNamespace(monotonic=itertools.count().__next__))


KINDS = {
    **{"N": "integers [1, oo)", "N2": "integers [2, oo)", "N3": "integers [3, oo)", "R": "reals"},
    **{"P": "(0, oo)", "P0": "[0, oo)", "P1": "[1, oo)", "U": "(0, 1)"},
    **{"v": "vector", "sv": "sequence of vectors", "sq": "square matrix", "sym": "symmetric matrix"},
    **{"pd": "positive definite matrix", "psd": "positive semidefinite matrix"},
    **{"rv": "random variable", "rvec": "random vector", "ev": "event"},
}


@pytest.fixture(scope="session")
def decided():
    """The verdict on a row of a table: a claim, declarations such as ``x y: v; n: N``, and hypotheses."""

    def verdict_on(claim, declared, *given, **options):
        pairs = (each.split(": ") for each in declared.split("; "))
        over = {name: KINDS.get(kind, kind) for names, kind in pairs for name in names.split()}
        return prove(claim, over, given, **options)

    return verdict_on


@pytest.fixture(scope="session")
def replayed(decided):
    """The status to which the certificate of such a row replays."""
    return lambda *row: replay(decided(*row).certificate).status
