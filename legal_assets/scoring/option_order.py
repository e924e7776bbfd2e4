"""Whether a model picks an option or a position, from its answers to every rotation of the options."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from legal_assets.core.records import Item
from legal_assets.scoring.counts import Array, Totals, ratio
from legal_assets.scoring.letters import option_letters


def rotated(item: Item, steps: int) -> Item:
    """The item with each option moved up by `steps` places, the first going to the end."""
    answer = original_letter(item, -steps, item.answer) or item.answer
    return replace(item, options=item.options[steps:] + item.options[:steps], answer=answer)


def original_letter(item: Item, steps: int, letter: str | None) -> str | None:
    letters = option_letters(len(item.options))
    return letters[(letters.index(letter) + steps) % len(letters)] if letter else None


def order_counts(item: Item, picks: Sequence[str | None]) -> dict[str, float]:
    """The counts of one item, given the letter picked in each rotation from 0 on."""
    chosen = [original_letter(item, steps, letter) for steps, letter in enumerate(picks)]
    readable = Counter(filter(None, picks))
    counts = {
        "rotated": 1.0,
        "consistent": float(len(set(chosen)) == 1 and chosen[0] is not None),
        "correct_over_rotations": chosen.count(item.answer) / len(picks),
        "readable_picks": float(readable.total()),
    }
    # Every letter is right exactly once, so an unbiased model would pick each equally often.
    even_share = readable.total() / len(picks)
    return counts | {f"excess:{letter}": readable[letter] - even_share for letter in option_letters(len(picks))}


def order_metrics(totals: Totals) -> dict[str, Array]:
    if "rotated" not in totals:
        return {}
    misplaced = np.sum([np.maximum(total, 0) for name, total in totals.items() if name.startswith("excess:")], axis=0)
    return {
        "consistency": ratio(totals["consistent"], totals["rotated"]),
        "accuracy_over_rotations": ratio(totals["correct_over_rotations"], totals["rotated"]),
        "letter_bias": ratio(misplaced, totals["readable_picks"]),
    }
