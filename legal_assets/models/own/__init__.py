"""A user's own system: a Python function, a table of predictions or a JSON endpoint."""
