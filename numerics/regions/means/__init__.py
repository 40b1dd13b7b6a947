"""Means of a kernel over measures, in floats: what the Gram matrices are made from."""
