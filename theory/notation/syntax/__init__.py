"""The first pass of the reader: tokens to a tree that knows layout, and nothing of what names mean."""
