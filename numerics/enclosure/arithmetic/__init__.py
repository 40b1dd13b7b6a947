"""Balls, intervals, and expressions compiled for them: all the arithmetic that the kernel trusts."""
