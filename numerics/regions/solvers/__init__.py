"""The finite convex problem of Theorem 3, and so the minimiser of the average risk."""
