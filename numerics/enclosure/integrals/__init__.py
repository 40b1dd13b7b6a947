"""Integrals in one variable."""
