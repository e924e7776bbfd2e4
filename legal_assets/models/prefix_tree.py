"""Walking token sequences so that each shared prefix is visited once."""

from collections.abc import Sequence
from typing import NamedTuple


class Visit(NamedTuple):
    index_in_input: int
    # How many leading tokens the sequence shares with the one visited before it.
    shared: int


def common_length(one: Sequence[int], other: Sequence[int]) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))


def depth_first(sequences: Sequence[list[int]]) -> list[Visit]:
    """Sorted order is a depth-first walk of the prefix tree, so only one path has to be kept at a time."""
    visits = []
    previous: list[int] = []
    for index in sorted(range(len(sequences)), key=sequences.__getitem__):
        visits.append(Visit(index, common_length(previous, sequences[index])))
        previous = sequences[index]
    return visits


def tree_size(sequences: Sequence[list[int]]) -> int:
    return sum(len(sequences[index]) - shared for index, shared in depth_first(sequences))
