"""The networks of Definition 1, and those that the proofs of Theorems 1 and 2 construct."""
