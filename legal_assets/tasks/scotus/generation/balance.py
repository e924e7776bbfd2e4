"""Choose each question's wrong options so that, over a case, nothing but meaning tells the right one.

Matching alone is not enough: wrong options that are picked for their likeness to the right one make it the most
central. So the right option's rank among the four is counted for each measure, and the choices are revised until
every rank is about equally common. Questions that still tilt the case are dropped.
"""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from legal_assets.scoring.counts import Array
from legal_assets.scoring.shortcuts import CUES
from legal_assets.scoring.words import words
from legal_assets.tasks.scotus.generation.drafts import WRONG_OPTIONS, Option, QuestionDraft

_PLACES = WRONG_OPTIONS + 1
_LENGTH_MEASURES = 2
_SWEEPS = 4
_SHORTLIST = 12
# The mismatch added to an option that is never right in the case, and so is of a kind that can be learnt as wrong.
_NEVER_RIGHT = 1.0
_MISMATCH_WEIGHT = 1.0
_REUSE_WEIGHT = 0.8
_REPEAT_WEIGHT = 50.0
# By how many questions the right option may be first or last on a measure more often than by chance.
_LEAST_SLACK = 1.25
_SLACK_PER_QUESTION = 0.04
# The right option shares more words with its context in every case, so that slack would add up instead of cancelling.
_OVERLAP_WEIGHT = 2.0


@dataclass
class _Choices:
    """Every way to choose one question's wrong options."""

    draft: QuestionDraft
    # Indices of the draft's candidates: one row for each way.
    ways: NDArray[np.intp]
    # For each way, measure and rank: the right option's share of that rank, less the even share.
    tilt: Array
    mismatch: Array
    chosen: int = 0

    @property
    def wrong(self) -> tuple[Option, ...]:
        return tuple(self.draft.candidates[index] for index in self.ways[self.chosen])

    @property
    def options(self) -> frozenset[str]:
        return frozenset(option.text for option in (self.draft.right, *self.wrong))


def can_be_asked(draft: QuestionDraft) -> bool:
    return next(_ways(draft.candidates[:_SHORTLIST]), None) is not None


def balance(drafts: Sequence[QuestionDraft]) -> list[tuple[QuestionDraft, tuple[Option, ...]]]:
    """The drafts that are kept, each with its wrong options. All must pass `can_be_asked`."""
    rights = {draft.right.text for draft in drafts}
    kept = [_choices(_shortlisted(draft, rights)) for draft in drafts]
    while kept:
        for _ in range(_SWEEPS if len(kept) == len(drafts) else 1):
            _revise(kept)
        kept = list({each.options: each for each in kept}.values())
        tilts = np.array([each.tilt[each.chosen] for each in kept])[:, :, [0, -1]]
        total, slack = tilts.sum(axis=0), max(_LEAST_SLACK, _SLACK_PER_QUESTION * len(kept))
        if np.abs(total).max() <= slack:
            break
        del kept[int(((total - tilts) ** 4).sum(axis=(1, 2)).argmin())]
    return [(each.draft, each.wrong) for each in kept]


def _revise(questions: Sequence[_Choices]) -> None:
    """Give each question in turn its best way, given all the others."""
    total = np.sum([each.tilt[each.chosen] for each in questions], axis=0)
    # An option that is wrong three times for each time it is right cannot be learnt by its words.
    surplus = Counter(option.text for each in questions for option in each.wrong)
    surplus.subtract(each.draft.right.text for each in questions for _ in range(WRONG_OPTIONS))
    for each in questions:
        total -= each.tilt[each.chosen]
        surplus.subtract(option.text for option in each.wrong)
        reuse = np.array([surplus[option.text] for option in each.draft.candidates])[each.ways].sum(axis=1)
        costs = ((total + each.tilt) ** 2).sum(axis=(1, 2)) + _MISMATCH_WEIGHT * each.mismatch + _REUSE_WEIGHT * reuse
        costs += _REPEAT_WEIGHT * _repeats(each, questions)
        # Rounding keeps the order of a float sum from deciding a tie differently on another machine.
        each.chosen = int(costs.round(6).argmin())
        total += each.tilt[each.chosen]
        surplus.update(option.text for option in each.wrong)


def _repeats(question: _Choices, questions: Sequence[_Choices]) -> Array:
    """For each way, whether another question has the same four options."""
    texts, right = [option.text for option in question.draft.candidates], question.draft.right.text
    repeats = np.zeros(len(question.ways))
    for other in questions:
        if other is not question and right in (options := other.options):
            repeats += np.array([text in options for text in texts])[question.ways].all(axis=1)
    return repeats


def _shortlisted(draft: QuestionDraft, rights: Set[str]) -> QuestionDraft:
    best = sorted(draft.candidates, key=lambda option: option.mismatch + _NEVER_RIGHT * (option.text not in rights))
    usable = next(_ways(best[:_SHORTLIST]), None) is not None
    return replace(draft, candidates=tuple(best if usable else draft.candidates)[:_SHORTLIST])


def _ways(candidates: Sequence[Option]) -> Iterator[tuple[int, ...]]:
    indices = range(len(candidates))
    clashes = {(a, b) for a, b in combinations(indices, 2) if candidates[a].clashes_with(candidates[b])}
    return (way for way in combinations(indices, WRONG_OPTIONS) if clashes.isdisjoint(combinations(way, 2)))


def _choices(draft: QuestionDraft) -> _Choices:
    ways, options = np.array(list(_ways(draft.candidates)), dtype=np.intp), [draft.right, *draft.candidates]
    sets = np.hstack([np.zeros((len(ways), 1), dtype=np.intp), ways + 1])
    vocabularies = [set(words(option.text)) for option in options]
    measures = np.array([_measures(option, own, draft) for option, own in zip(options, vocabularies, strict=True)])
    likeness = np.array([[len(a & b) / (len(a | b) or 1) for b in vocabularies] for a in vocabularies])
    central = likeness[sets[:, :, None], sets[:, None, :]].sum(axis=2)
    # Options that are matched to the right one would never leave it the odd one out.
    form = measures[sets, : _LENGTH_MEASURES + len(CUES)]
    oddness = np.abs(form - form.mean(axis=1, keepdims=True))
    values = np.dstack([central, oddness, measures[sets]]).round(9)
    below = (values < values[:, :1]).sum(axis=1)[..., None]
    equal = (values == values[:, :1]).sum(axis=1)[..., None]
    ranks = np.arange(_PLACES)
    tilt = ((ranks >= below) & (ranks < below + equal)) / equal - 1 / _PLACES
    tilt[:, -len(draft.shown.words_by_mode) :] *= _OVERLAP_WEIGHT
    mismatch = np.array([option.mismatch for option in draft.candidates])[ways].sum(axis=1)
    return _Choices(draft, ways, tilt, mismatch, int(mismatch.round(6).argmin()))


def _measures(option: Option, own_words: set[str], draft: QuestionDraft) -> list[float]:
    return [
        len(option.text),
        len(option.text.split()),
        *(count(option.text) for count in CUES.values()),
        option.frequency,
        *(len(own_words & shown) / (len(own_words) or 1) for shown in draft.shown.words_by_mode),
    ]
