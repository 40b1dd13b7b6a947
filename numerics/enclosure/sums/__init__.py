"""Long sums and infinite series."""
