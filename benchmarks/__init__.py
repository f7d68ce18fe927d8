"""Benchmarks: each runs its peers beside argkg and checks that the results agree."""
