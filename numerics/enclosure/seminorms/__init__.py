"""Sup norms, Lipschitz and Hoelder seminorms, and errors of interpolation."""
