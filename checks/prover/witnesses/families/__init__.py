"""Families of models: a shape for each unknown, with parameters for the numbers in it."""
