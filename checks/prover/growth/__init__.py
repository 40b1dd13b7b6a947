r"""Deciding O(.) and ``\lesssim``: estimates suggest a constant or a path, and the other searches do the rest."""
