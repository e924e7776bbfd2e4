"""The scorers, one module for each kind of answer."""
