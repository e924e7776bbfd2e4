"""Accuracy, F1 and Matthews correlation of a label task, from counts that can be summed and resampled."""

import numpy as np

from legal_assets.scoring.counts import Array, Totals, ratio

_TRUE, _PREDICTED, _HIT = "true:", "predicted:", "hit:"


def label_counts(predicted: str | None, truth: str) -> dict[str, float]:
    """One item's counts. `predicted` is None where the reply gave no label."""
    counts = {"correct": float(predicted == truth), "unreadable": float(predicted is None), _TRUE + truth: 1.0}
    if predicted is not None:
        counts[_PREDICTED + predicted] = 1.0
    if predicted == truth:
        counts[_HIT + truth] = 1.0
    return counts


def label_metrics(totals: Totals) -> dict[str, Array]:
    """`accuracy`, `missing`, `f1` (weighted), `macro_f1` and `mcc`, over the labels that occur as a truth."""
    labels = [name.removeprefix(_TRUE) for name in totals if name.startswith(_TRUE)]
    true, predicted, hits = (np.array([totals[kind + label] for label in labels]) for kind in (_TRUE, _PREDICTED, _HIT))
    items = true.sum(axis=0)
    f1 = ratio(2 * hits, true + predicted)
    return {
        "accuracy": ratio(hits.sum(axis=0), items),
        "missing": ratio(totals["unreadable"], totals["n"]),
        "f1": ratio((f1 * true).sum(axis=0), items),
        "macro_f1": ratio(f1.sum(axis=0), (true > 0).sum(axis=0)),
        "mcc": _matthews(true, predicted, hits.sum(axis=0)),
    }


def _matthews(true: Array, predicted: Array, correct: Array) -> Array:
    items = true.sum(axis=0)
    # Every other prediction, a missing one too, falls into one further class.
    other = items - predicted.sum(axis=0)
    covariance = correct * items - (true * predicted).sum(axis=0)
    spread = (items**2 - (predicted**2).sum(axis=0) - other**2) * (items**2 - (true**2).sum(axis=0))
    # Resampled counts are not whole, so a spread of zero can come out as rounding error.
    denominator = np.sqrt(np.where(spread > 1e-13 * items**4, spread, 0.0))
    return np.clip(ratio(covariance, denominator), -1.0, 1.0)
