"""The second pass of the reader: a syntax tree and a scope to a sorted term.

reader.py has the state and the two hooks. Each other module adds the rules for some kinds of node.
"""

from . import binders, formulas, growth, linear, probability, products, sets, terms  # noqa: F401
from .reader import Reader as Reader
