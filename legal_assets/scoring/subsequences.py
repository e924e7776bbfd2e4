"""Longest common subsequences, with a whole row of the usual table held in one integer (Hyyrö's bit-vector method)."""

from collections.abc import Iterator, Sequence


class Subsequences:
    """Compares one sequence with many others."""

    def __init__(self, tokens: Sequence[str]) -> None:
        self._length = len(tokens)
        self._positions: dict[str, int] = {}
        for position, token in enumerate(tokens):
            self._positions[token] = self._positions.get(token, 0) | 1 << position

    def _rows(self, other: Sequence[str]) -> Iterator[tuple[str, int, int]]:
        """Each token of `other`, its positions here, and its row: bit i is 0 where the length grows at i."""
        row = full = (1 << self._length) - 1
        for token in other:
            if positions := self._positions.get(token, 0):
                matched = row & positions
                row = ((row + matched) | (row - matched)) & full
            yield token, positions, row

    def longest_length(self, other: Sequence[str]) -> int:
        unmatched = self._length
        for _, _, row in self._rows(other):
            unmatched = row.bit_count()
        return self._length - unmatched

    def longest_tokens(self, other: Sequence[str]) -> set[str]:
        """The tokens of the subsequence found by walking back from both ends, stepping back here on a tie."""
        tokens = set()
        remaining = (1 << self._length) - 1
        for token, positions, row in reversed(list(self._rows(other))):
            # The walk slides along the row until it meets the token, or a place where a step would cost length.
            stop = ((positions | ~row) & remaining).bit_length()
            if not stop:
                break
            if positions >> (stop - 1) & 1:
                tokens.add(token)
                stop -= 1
            remaining = (1 << stop) - 1
        return tokens


def longest_common_length(one: Sequence[str], other: Sequence[str]) -> int:
    """The shorter is held in the integer, so that the time grows only in step with the length of the longer."""
    shorter, longer = sorted((one, other), key=len)
    return Subsequences(shorter).longest_length(longer)
