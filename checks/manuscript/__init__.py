"""From a LaTeX manuscript to its steps, the facts at each, and a verdict on each."""
