"""The operators, constants and bounds of Shi, Yu and Zhou's paper on distribution regression."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
