"""Each job beside its fastest peer: run ``python -m benchmarks``."""
