r"""Deciding O(.) and ``\lesssim``: estimates suggest a constant or a path, and other searches prove it."""
