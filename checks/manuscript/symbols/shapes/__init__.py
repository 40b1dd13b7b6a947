"""Which symbols are numbers, vectors and matrices.

Each use votes: a denominator is a number, and what a norm holds is not. survey.py casts the votes, ballot.py
counts them, and looks.py breaks the ties.
"""
