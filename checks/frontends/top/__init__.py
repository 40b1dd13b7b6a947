"""Verdicts on the claims of a paper: see ``lemmata.checks``, ``lemmata.numerics`` and ``lemmata.theory``."""

# This folder installs as ``lemmata`` itself. One of that name at the top of a clone would hide the install.


def __getattr__(name: str) -> str:
    if name != "__version__":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib.metadata import version  # which is slow to import

    return version("lemmata")
