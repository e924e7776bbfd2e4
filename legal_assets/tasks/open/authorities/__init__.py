"""The authorities that an answer cites, checked against the user's list.

A match does not show that the authority supports the claim, and no match does not show that it is invented.
"""
