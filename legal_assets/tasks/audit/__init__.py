"""The audit of multiple-choice sets: faults of single items, and shortcuts that beat chance on the whole set."""
