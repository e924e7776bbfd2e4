"""Benchmarks as pure functions: read files, build requests, score replies."""
