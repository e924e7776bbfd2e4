"""Answer extraction, metrics from per-item counts, and intervals."""
