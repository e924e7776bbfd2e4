"""Keeps results current with nobody watching: what is stale, and how it is brought up to date."""
