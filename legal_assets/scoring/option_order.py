"""Whether a model picks an option or a position, from its answers to every rotation of the options."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from legal_assets.core.records import Item
from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.counts import Array, Totals, ratio
from legal_assets.scoring.letters import option_letters

_BY_PLACE = lazy_regex(
    r"\b(?:all|none|both|neither|any|either|each|one|two)(?: of)?(?: the)?(?: \w+)?"
    r" (?:above|below|foregoing|preceding)\b(?! (?:the\b|an?\b|\W?\d))"
    r"|\bthe (?:first|last|former|latter|previous)(?: two| three)? (?:options?|answers?|choices?)\b"
    r"|^(?:以上|上述|前述|前[两三])|\b(?:oben ?genannten?|vorgenannten|vorstehenden|obigen)\b"
    r"|\bci-dess(?:us|ous)\b|\b(?:réponses|propositions) précédentes\b",
    re.IGNORECASE,
)
_AND = r"(?:[,、&+/ ]|\b(?:and|or|nor|but not|und|oder|noch|als auch|et|ou|ni)\b|[和与或及])+"
_LETTER = r"\(?(?<![A-Za-z])[A-Ha-h](?![A-Za-z'’])\)?"
_FILLER = (
    r"(?i:both|either|neither|only|all|of|options?|answers?|choices?|are|is|correct|true|right|wrong|false|incorrect"
    r"|sowohl|weder|nur|sind|richtig|les|réponses|sont|correctes|à la fois|选项|正确|错误|[均都对项仅是 .。,])*"
)
# Letters alone, as in "Both A and B". In "A and B are jointly liable" they are parties.
_BY_LETTER = lazy_regex(
    rf"^{_FILLER}{_LETTER}(?:{_AND}{_LETTER})+{_FILLER}$|^[A-H]{{2,}}[均都]"
    r"|(?:\b(?i:option|choice|answer|same as)s? |选项)\(?[A-H](?![A-Za-z])"
)


def can_rotate(options: Sequence[str]) -> bool:
    """False where an option points to others by letter or place, and so would change its meaning."""
    return not any(_BY_PLACE.search(option.strip()) or _BY_LETTER.search(option.strip()) for option in options)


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
