"""What the `citations` commands do with a home."""
