"""The scores that rules reach on a set of choice questions without understanding them."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from legal_assets.core.hashing import fingerprint
from legal_assets.core.records import Item
from legal_assets.scoring.counts import ratio
from legal_assets.scoring.intervals import estimate
from legal_assets.scoring.letters import option_letters
from legal_assets.scoring.shortcuts import CUES, central_option, longest_option, overlapping_option, shortest_option
from legal_assets.scoring.words import words
from legal_assets.tasks.audit.classifier import cross_validated_picks

# The key of an item's context that lists the options with a line break in the file. No prompt shows the break.
BROKEN_OPTIONS = "options_with_line_breaks"

_TOLERATED_POINTS = 5.0
_TOLERATED_ERRORS = 3.0
_MOST_ITEMS = 5000


@dataclass(frozen=True, slots=True)
class Shortcut:
    """One model-free way to answer. Figures are in percent."""

    name: str
    score: float
    ci_low: float | None
    ci_high: float | None
    chance: float
    tolerance: float
    n: int

    @property
    def passed(self) -> bool:
        # A score far below chance is a shortcut too: it rules an option out. `random` shows only the noise.
        return self.name == "random" or abs(self.score - self.chance) <= self.tolerance


def find_shortcuts(items: Sequence[Item], shown: Mapping[str, Callable[[Item], str]]) -> list[Shortcut]:
    """Score every shortcut on the items that are asked. `shown` names each overlap baseline and the text it reads."""
    asked = [item for item in items if not item.excluded]
    if len(asked) > _MOST_ITEMS:
        asked = sorted(asked, key=lambda item: fingerprint(item.item_id))[:_MOST_ITEMS]
    if not asked:
        return []
    chances = [1 / len(item.options) for item in asked]
    standard_error = 100 * math.sqrt(sum(chance * (1 - chance) for chance in chances)) / len(asked)
    chance, tolerance = 100 * sum(chances) / len(asked), max(_TOLERATED_POINTS, _TOLERATED_ERRORS * standard_error)
    credits = dict(_credits(asked, shown))
    counts = ((item.cluster_id, {name: each[row] for name, each in credits.items()}) for row, item in enumerate(asked))
    found = estimate(counts, lambda totals: {name: ratio(totals[name], totals["n"]) for name in credits})
    return [
        Shortcut(name, 100 * each.value, _percent(each.low), _percent(each.high), chance, tolerance, len(asked))
        for name, each in found.items()
    ]


def _percent(share: float | None) -> float | None:
    return None if share is None else 100 * share


def _credits(items: Sequence[Item], shown: Mapping[str, Callable[[Item], str]]) -> Iterator[tuple[str, list[float]]]:
    right = [option_letters(len(item.options)).index(item.answer) for item in items]
    places = Counter(right)
    picks = {
        "random": [int(fingerprint(item.item_id, item.question), 16) % len(item.options) for item in items],
        "majority": [min(places, key=lambda place: (-places[place], place))] * len(items),
        "longest": [longest_option(item.options) for item in items],
        "shortest": [shortest_option(item.options) for item in items],
        "central": [central_option(item.options) for item in items],
        **{
            name: [overlapping_option(item.options, vocabulary(text(item))) for item in items]
            for name, text in shown.items()
        },
        "classifier": cross_validated_picks(items, right),
    }
    for name, picked in picks.items():
        if picked is not None:
            yield name, [float(pick == place) for pick, place in zip(picked, right, strict=True)]
    amounts = {name: [list(map(count, item.options)) for item in items] for name, count in CUES.items()}
    if any(item.context.get(BROKEN_OPTIONS) for item in items):
        amounts["line_breaks"] = [list(_breaks(item)) for item in items]
    for name, by_item in amounts.items():
        # Most options tie on a cue, so the credit is what a fair draw among those with most would earn.
        yield name, [(each[i] == max(each)) / each.count(max(each)) for each, i in zip(by_item, right, strict=True)]


def _breaks(item: Item) -> Iterator[int]:
    for letter, option in zip(option_letters(len(item.options)), item.options, strict=True):
        yield letter in item.context.get(BROKEN_OPTIONS, ()) or "--" in option


@lru_cache(maxsize=4096)
def _line_vocabulary(line: str) -> frozenset[str]:
    return frozenset(words(line))


def vocabulary(text: str) -> frozenset[str]:
    """Lines are cached because the prompts of one case repeat them."""
    return frozenset().union(*map(_line_vocabulary, text.split("\n")))
