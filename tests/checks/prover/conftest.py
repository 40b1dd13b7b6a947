import itertools
from types import SimpleNamespace

import pytest
from lemmata.numerics import deadline


@pytest.fixture
def counted_time(monkeypatch):
    """A second passes at each checkpoint, so that a timeout counts work, whatever the machine's load."""
    monkeypatch.setattr(deadline, "time", SimpleNamespace(monotonic=itertools.count().__next__))
