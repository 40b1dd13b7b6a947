"""Closed forms, bounds and convergence of the sums and integrals whose bodies are formulas.

Each function here gives candidates, whose steps the kernel is yet to check. Samples only suggest which.
"""
