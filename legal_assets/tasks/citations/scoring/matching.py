"""One-to-one pairs of gold and predicted spans that overlap."""

from collections.abc import Sequence
from heapq import heappop, heappush
from operator import attrgetter

from legal_assets.tasks.citations.spans.records import Citation

Pairs = list[tuple[Citation, Citation]]
_START = attrgetter("start")


def overlap(one: Citation, other: Citation) -> bool:
    return one.start < other.end and other.start < one.end


def greedy_pairs(gold: Sequence[Citation], predicted: Sequence[Citation]) -> Pairs:
    """The official matching: in order of start, each prediction takes the first free gold span that it overlaps."""
    pairs, waiting = [], sorted(gold, key=_START)[::-1]
    for prediction in sorted(predicted, key=_START):
        # Gold that ends before this prediction also ends before every later one.
        while waiting and waiting[-1].end <= prediction.start:
            waiting.pop()
        if waiting and waiting[-1].start < prediction.end:
            pairs.append((waiting.pop(), prediction))
    return pairs


def maximum_pairs(gold: Sequence[Citation], predicted: Sequence[Citation]) -> Pairs:
    """As many pairs as can be had. For intervals, pairing those that end first achieves that without any search."""
    spans, first_prediction = [*gold, *predicted], len(gold)
    unopened = sorted([(span.start, span.end, index) for index, span in enumerate(spans)], reverse=True)
    opened: tuple[list[tuple[int, int]], ...] = ([], [])
    done, pairs = [False] * len(spans), []
    for end, index in sorted([(span.end, index) for index, span in enumerate(spans)]):
        if done[index]:
            continue
        done[index] = True
        while unopened and unopened[-1][0] < end:
            _, its_end, other = unopened.pop()
            heappush(opened[other >= first_prediction], (its_end, other))
        partners, passed = opened[index < first_prediction], []
        while partners:
            partner = heappop(partners)
            if done[other := partner[1]]:
                continue
            if spans[index].start < partner[0]:
                done[other] = True
                pairs.append((spans[index], spans[other]) if index < other else (spans[other], spans[index]))
                break
            passed.append(partner)  # Only an empty span gets here, and the partner may still suit another.
        for partner in passed:
            heappush(partners, partner)
    return pairs
