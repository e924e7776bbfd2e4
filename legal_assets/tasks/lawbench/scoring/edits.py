"""The edits that turn one sentence into another, by characters.

This approximates ChERRANT, which prices a substitution by tables of meaning and sound, and pools all cheapest
alignments. Here a substitution has one price, and one alignment is followed.
"""

from dataclasses import dataclass
from enum import Enum, auto
from itertools import accumulate
from typing import NamedTuple

_SUBSTITUTION = 1.5


class Edit(NamedTuple):
    start: int
    end: int
    new: str


class _Step(Enum):
    MATCH = auto()
    REORDER = auto()
    CHANGE = auto()


@dataclass(slots=True)
class _Stretch:
    step: _Step
    start: int
    end: int
    new: str


# A kind of step, and how many characters it takes from the source and from the target.
_Move = tuple[_Step, int, int]
_MATCH, _SUBSTITUTE = (_Step.MATCH, 1, 1), (_Step.CHANGE, 1, 1)
_INSERT, _DELETE = (_Step.CHANGE, 0, 1), (_Step.CHANGE, 1, 0)


def _moves(source: str, target: str) -> list[list[_Move]]:
    """For each pair of prefixes, the last move of their cheapest alignment."""
    # A bag counts a prefix's characters in one integer. Two blocks hold the same characters if the difference of the
    # two sides' bags is the same at both their ends.
    width = max(len(source), len(target)).bit_length() + 1
    weights = {character: 1 << width * place for place, character in enumerate({*source, *target})}
    source_bags, target_bags = ([0, *accumulate(weights[each] for each in text)] for text in (source, target))
    costs = [[float(i + j) for j in range(len(target) + 1)] for i in range(len(source) + 1)]
    moves = [[_INSERT] * (len(target) + 1)] + [[_DELETE] * (len(target) + 1) for _ in source]
    # For each diagonal, where each difference was last seen since the diagonal's last free step.
    starts: dict[int, dict[int, int]] = {}
    for i, old in enumerate(source, 1):
        for j, new in enumerate(target, 1):
            seen, diagonal = starts.setdefault(i - j, {}), costs[i - 1][j - 1]
            seen[source_bags[i - 1] - target_bags[j - 1]] = i - 1
            if old == new:
                cost, move = diagonal, _MATCH
            else:
                # On a tie the later of these wins.
                cost, move = costs[i - 1][j] + 1, _DELETE
                if (other := costs[i][j - 1] + 1) <= cost:
                    cost, move = other, _INSERT
                if (other := diagonal + _SUBSTITUTION) <= cost:
                    cost, move = other, _SUBSTITUTE
                block = i - seen.get(source_bags[i] - target_bags[j], i)
                if block and (other := costs[i - block][j - block] + block - 1) <= cost:
                    cost, move = other, (_Step.REORDER, block, block)
            costs[i][j], moves[i][j] = cost, move
            if cost == diagonal:
                seen.clear()
    return moves


def _stretches(source: str, target: str) -> list[_Stretch]:
    """The alignment, with adjacent matches joined and adjacent changes joined."""
    moves, i, j = _moves(source, target), len(source), len(target)
    backwards: list[_Stretch] = []
    while i or j:
        step, taken, given = moves[i][j]
        new = target[j - given : j]
        if backwards and backwards[-1].step is step and step is not _Step.REORDER:
            backwards[-1].start, backwards[-1].new = i - taken, new + backwards[-1].new
        else:
            backwards.append(_Stretch(step, i - taken, i, new))
        i, j = i - taken, j - given
    return backwards[::-1]


def _is_exchange(source: str, three: list[_Stretch]) -> bool:
    if [each.step for each in three] != [_Step.CHANGE, _Step.MATCH, _Step.CHANGE]:
        return False
    first, _, last = three
    return source[first.start : first.end] == last.new and source[last.start : last.end] == first.new


def edits(source: str, target: str) -> set[Edit]:
    if source == target:
        return set()
    stretches, found, place = _stretches(source, target), set(), 0
    while place < len(stretches):
        three = stretches[place : place + 3]
        joined = three if _is_exchange(source, three) else three[:1]
        if joined[0].step is not _Step.MATCH:
            found.add(Edit(joined[0].start, joined[-1].end, "".join(each.new for each in joined)))
        place += len(joined)
    return found
