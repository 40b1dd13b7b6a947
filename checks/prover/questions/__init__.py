"""A referee's other questions, each answered by a series of proofs and refutations."""
