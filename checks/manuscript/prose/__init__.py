"""What the English of a manuscript does with its formulas, read by plain rules and tables."""
