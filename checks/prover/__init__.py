"""The search for proofs and counterexamples. None of it is trusted: it only makes proposals to the kernel."""
