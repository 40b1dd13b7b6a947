"""The search on goals with functions, vectors, sums and expectations, which it reduces to scalar ones.

The sources list facts that may help, and prove none of them. A linear program picks the few that the claim
follows from, and only those are derived. Where that fails, a tactic turns the goal into others.
"""
