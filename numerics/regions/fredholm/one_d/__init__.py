"""One dimension: piecewise polynomial densities found in floats, and judged in ball arithmetic."""
