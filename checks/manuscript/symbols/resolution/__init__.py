"""A syntax tree to one in which nothing is left to choose: what is applied, what is bound, what is opaque.

nodes.py has the new kinds of node, and resolver.py the state. The other modules have the rules.
"""

from . import factors, integrals, operators, phrases, statements  # noqa: F401
