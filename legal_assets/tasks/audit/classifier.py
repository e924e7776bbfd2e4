"""A classifier that sees only the options, cross-validated by cluster.

It is a conditional logit: each option gets a linear score, and a softmax over a question's options picks one.
It runs with every new set of items, and importing scikit-learn would take longer than the whole fit.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from legal_assets.core.records import Item
from legal_assets.scoring.shortcuts import CUES, central_option
from legal_assets.scoring.words import words

_FOLDS = 5
_STEPS = 40
_STEP_SIZE = 0.15
_PENALTY = 4.0
_WORDS_READ = 60


def _features(options: Sequence[str]) -> list[set[str]]:
    split = [words(option) for option in options]
    measures = {"length": list(map(len, options)), "words": list(map(len, split))}
    measures |= {name: list(map(count, options)) for name, count in CUES.items()}
    central = central_option(options)
    return [
        {
            f"place {place}",
            f"central {place == central}",
            f"starts {' '.join(split[place][:1])}",
            f"ends {option[-1:]}",
            *split[place][:_WORDS_READ],
            *(
                f"{name} {sum(v < values[place] for v in values)} {sum(v > values[place] for v in values)}"
                for name, values in measures.items()
            ),
        }
        for place, option in enumerate(options)
    ]


def cross_validated_picks(items: Sequence[Item], right: Sequence[int]) -> list[int] | None:
    """The option picked for each item by a model that saw none of its cluster. None with a single cluster."""
    clusters = {name: index for index, name in enumerate(sorted({item.cluster_id for item in items}))}
    if len(clusters) < 2:
        return None
    width = max(len(item.options) for item in items)
    names: dict[str, int] = {}
    pairs = [
        (row * width + place, names.setdefault(name, len(names)))
        for row, item in enumerate(items)
        for place, features in enumerate(_features(item.options))
        for name in sorted(features)
    ]
    cells, columns = np.array(pairs).T.copy()
    absent = np.array([[0.0 if place < len(item.options) else -np.inf for place in range(width)] for item in items])
    truth = np.eye(width)[list(right)]

    def scores(weights: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray(np.bincount(cells, weights[columns], absent.size).reshape(absent.shape) + absent)

    folds = np.array([clusters[item.cluster_id] % _FOLDS for item in items])
    picks = np.zeros(len(items), dtype=int)
    for fold in np.unique(folds):
        weights, squares = np.zeros(len(names)), np.ones(len(names))
        for _ in range(_STEPS):
            current = scores(weights)
            odds = np.exp(current - current.max(axis=1, keepdims=True))
            errors = (odds / odds.sum(axis=1, keepdims=True) - truth) * (folds != fold)[:, None]
            gradient = np.bincount(columns, errors.ravel()[cells], len(names)) + _PENALTY * weights
            # AdaGrad, because a rank occurs in every question and most words in one.
            squares += gradient**2
            weights -= _STEP_SIZE * gradient / np.sqrt(squares)
        picks[folds == fold] = scores(weights).argmax(axis=1)[folds == fold]
    return [int(pick) for pick in picks]
