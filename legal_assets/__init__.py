"""Evaluate language models on legal work."""
