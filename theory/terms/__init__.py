"""The language of terms: what claims are made of, whatever notation they came in."""
