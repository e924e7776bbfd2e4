"""Which requests wait for which, so that a server computes a long shared prefix once.

A server's cache holds a prefix only when a request with it has been answered, so requests sent together all miss it.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

from legal_assets.core.records import Request
from legal_assets.models.conversation import plain_text

# About 250 tokens. Computing fewer again is quicker than waiting for a reply.
_LONG_PREFIX_BYTES = 1000
# What a request may compute again: a share of the text that is new with it, or a sentence.
_TOLERATED_SHARE, _TOLERATED_BYTES = 0.25, 200
# An instruction, a document and an answer to grade. Prompts that each extend the last must not go out one by one.
_MOST_WAITS = 3


class Prefixes:
    def __init__(self, requests: Sequence[Request]) -> None:
        texts = [plain_text(request).encode(errors="replace") for request in requests]
        # Sorted prompts walk their prefix tree, so the server is asked for a prefix again while it still holds it.
        self.order = sorted(range(len(texts)), key=texts.__getitem__)
        self._texts = [texts[index] for index in self.order]
        # At each place in that order, the bytes that the prompt shares with the one before, and those that are new.
        self._shared = [_common_length(before, text) for before, text in pairwise([b"", *self._texts])]
        self._new = [len(text) - shared for text, shared in zip(self._texts, self._shared, strict=True)]

    def _tolerated(self, place: int) -> int:
        if self._shared[place] < _LONG_PREFIX_BYTES:
            return self._shared[place]
        return max(_TOLERATED_BYTES, int(self._new[place] * _TOLERATED_SHARE))

    def long_prefixes(self) -> Iterator[str]:
        """For each request that waits, the text that the server's cache can serve."""
        return (
            self._texts[place][:shared].decode(errors="ignore")
            for place, shared in enumerate(self._shared)
            if shared > self._tolerated(place)
        )

    def leaders(self) -> dict[int, int]:
        """For one cache that all requests share: each waits for the first one that has nearly all of its prefix."""
        leader: dict[int, int] = {}
        waits = [0] * len(self.order)
        for place, text in enumerate(self._texts):
            if (needed := self._shared[place] - self._tolerated(place)) > 0:
                first = bisect_left(self._texts, text[:needed])
                leader[place] = first if waits[first] < _MOST_WAITS else leader[first]
                waits[place] = waits[leader[place]] + 1
        return {self.order[place]: self.order[first] for place, first in leader.items()}

    def chains(self) -> dict[int, int]:
        """For a cache in each slot: each waits for the one before, until enough is new to justify another slot."""
        before: dict[int, int] = {}
        new_in_chain = 0
        for place, shared in enumerate(self._shared):
            if shared <= max(self._tolerated(place), new_in_chain * _TOLERATED_SHARE):
                new_in_chain = 0
            else:
                before[self.order[place]] = self.order[place - 1]
            new_in_chain += self._new[place]
        return before


def _common_length(one: bytes, other: bytes) -> int:
    """By bisection, which for long documents is far quicker than comparing byte by byte in Python."""
    view = memoryview(other)
    return bisect_left(range(min(len(one), len(other))), True, key=lambda last: not one.startswith(view[: last + 1]))
