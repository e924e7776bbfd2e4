"""Altered copies of contracts, whose right answer is known by construction."""
