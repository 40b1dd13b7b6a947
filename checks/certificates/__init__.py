"""The trusted part of the prover: the rules of proof, and the checker that alone grants a verdict."""
