"""Several replies to one item: their mean, and their majority vote."""

from collections import Counter
from collections.abc import Sequence

from legal_assets.scoring.clusters import Counts


def mean_counts(samples: Sequence[Counts]) -> Counts:
    """The samples count as one item, so that more of them never make an interval look narrower than it is."""
    if len(samples) == 1:
        return samples[0]
    names = dict.fromkeys(name for counts in samples for name in counts)
    return {name: sum(counts.get(name, 0.0) for counts in samples) / len(samples) for name in names}


def voted_counts(answers: Sequence[str | None], samples: Sequence[Counts]) -> Counts:
    """Those of the commonest answer; of equals, the one drawn first. A reply with no answer has no vote."""
    votes = Counter(answer for answer in answers if answer is not None)
    return samples[answers.index(votes.most_common(1)[0][0]) if votes else 0]
