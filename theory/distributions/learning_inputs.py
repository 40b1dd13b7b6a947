"""The further variables of the learning theory, as SymPy symbols."""

from sympy import Symbol

M = Symbol("M")
"""The labels lie in $[-M, M]$."""
m = Symbol("m")
"""The number of distributions in the sample."""
n = Symbol("n")
"""The number of points drawn from each."""
epsilon = Symbol("epsilon")
"""A covering radius, or a deviation."""
h_sup = Symbol("h_sup")
"""The largest $|h|$ of the member $h$ with which Theorem 4 compares."""
h_risk = Symbol("h_risk")
"""Its excess risk."""
