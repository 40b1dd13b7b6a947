"""A syntax tree to one in which nothing is left to choose: what is applied, what is bound, what is opaque.

resolver.py has the state and the new kinds of node. Each other module adds the rules for some kinds of node.
"""

from . import factors, operators, phrases  # noqa: F401
