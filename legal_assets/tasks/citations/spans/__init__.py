"""Marked spans of a text, as extractors give them."""
