"""Computing with the theory: rigorous enclosures, networks, kernels and solvers."""

import lazy_loader

from . import forks as _forks  # noqa: F401  # before anything is imported lazily

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
