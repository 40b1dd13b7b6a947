"""The operators, losses and bounds of Gnecco, Gori, Melacci and Sanguineti's paper on regions."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
