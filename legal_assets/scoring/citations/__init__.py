"""Citations as spans of a text, and how two sets of them compare."""
