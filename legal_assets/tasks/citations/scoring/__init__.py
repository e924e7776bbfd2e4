"""Predicted citations against gold ones."""
