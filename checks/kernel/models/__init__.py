"""Formulas in a model: a point that gives each unknown an exact value, of whatever sort.

A value is a closed term, and ``values.py`` has the spelling of each sort. Unfolding a formula in a model
leaves numbers alone. What is constant is then computed, and the rest, such as a hypothesis at every large
index, becomes a goal for the ordinary rules. Nothing is sampled.
"""
