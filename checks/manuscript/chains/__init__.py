"""From a formula to its chains of relations, their conditions and their reasons."""
