"""Transcript files to turns, roles and conversations."""
