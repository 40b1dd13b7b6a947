"""Exact rewriting of expression graphs: factors, identities, changes of variable and pieces."""
