"""Suprema over Omega and over its measures: a polynomial's size, and a network's error."""
