"""A stranger's formulas as terms, with no declarations."""
