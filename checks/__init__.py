"""Claims and their verdicts."""

import lazy_loader

from ..numerics import forks as _forks  # noqa: F401  # before anything is imported lazily

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
