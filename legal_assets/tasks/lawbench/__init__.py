"""LawBench: 20 Chinese legal tasks, each with a zero-shot and a one-shot prompt."""
