"""A resolved tree to a term. The strict reader does the arithmetic, and these modules add rules to it."""

from . import binders, means, norms, relations, runs, values  # noqa: F401
