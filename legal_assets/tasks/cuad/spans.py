"""CUAD's scores: which predicted texts match the marked spans, and the curve of precision over recall."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np

from legal_assets.core.records import Item
from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.counts import Array, Protocol, Totals, ratio, share
from legal_assets.tasks.cuad.nbest import ANSWERED_ABOVE

# The rounding errors of `arange` are part of the official thresholds.
_THRESHOLDS = np.array([*np.arange(0.99, 0, -0.01), 0.001, 0])
_DELETED = str.maketrans("/", " ", ".,;:")
_NEGATION = lazy_regex(r"(?i)\b(?:not|no|never|neither|nor|cannot)\b|n['’]t\b")


def marked_spans(item: Item) -> Sequence[str]:
    spans: Sequence[str] = item.context.get("spans") or item.context.get("passages", ())
    return spans


def span_counts(item: Item, predictions: Sequence[tuple[str, float]], protocol: Protocol) -> Counter[str]:
    """Each span and each false prediction is counted once, at the first threshold at which it shows."""
    matches = partial(_official_match if protocol == "official" else _corrected_match, item)
    # Of equal texts the last counts. The corrected protocol takes the likeliest.
    by_text = dict(predictions if protocol == "official" else sorted(predictions, key=lambda pair: pair[1]))
    by_text.pop("", None)
    spans = marked_spans(item)
    hits = {text: [matches(span, text) for span in spans] for text in by_text}
    found = [max((by_text[text] for text in hits if hits[text][at]), default=0.0) for at in range(len(spans))]
    false = [by_text[text] for text in hits if not any(hits[text])]
    counts = Counter({"spans": len(spans)})
    for name, probabilities in (("spans_found", found), ("spans_false", false)):
        counts[name] = sum(each > ANSWERED_ABOVE for each in probabilities)
        counts.update(f"{name}@{np.sum(each <= _THRESHOLDS)}" for each in probabilities if each > 0)
    return counts


def _share_of_words(span: str, text: str, separator: str | None) -> float:
    ours, theirs = (set(each.translate(_DELETED).lower().split(separator)) for each in (span, text))
    return len(ours & theirs) / max(1, len(ours | theirs))


def _official_match(item: Item, span: str, text: str) -> bool:
    return _share_of_words(span, text, " ") >= 0.5 or ("Parties" in item.item_id and span in text)


def _corrected_match(item: Item, span: str, text: str) -> bool:
    """Any blank parts words, only the category Parties may match by a part, and a lost or added "not" is no match."""
    span, text = " ".join(span.split()), " ".join(text.split())
    if item.metadata["field"].casefold() == "parties" and span in text:
        return True
    if _share_of_words(span, text, None) < 0.5:
        return False
    ours, theirs = (len(_NEGATION.findall(each)) for each in (span, text))
    if ours == theirs or (ours and not theirs):
        return ours == theirs
    # The contract's own words, cut elsewhere than the span, may take in or leave out another sentence's "not".
    return any(text in " ".join(document.text.split()) for document in item.documents)


def point_metrics(totals: Totals) -> dict[str, Array]:
    found, false, spans = totals["spans_found"], totals["spans_false"], totals["spans"]
    return {
        **share("span_precision", found, found + false),
        **share("span_recall", found, spans),
        **share("span_f1", found, (found + false + spans) / 2),
    }


def curve_metrics(totals: Totals, protocol: Protocol) -> dict[str, Array]:
    found, false = (
        np.cumsum([totals[f"{name}@{at}"] for at in range(len(_THRESHOLDS))], axis=0)
        for name in ("spans_found", "spans_false")
    )
    start = np.zeros_like(found[:1])
    recall = np.concatenate([start, ratio(found, np.broadcast_to(totals["spans"], found.shape))])
    # Each precision is raised to the highest at or after it.
    precision = np.maximum.accumulate(np.concatenate([start + 1, ratio(found, found + false)])[::-1], axis=0)[::-1]
    # The official search leaves out the last point.
    searched = slice(-1 if protocol == "official" else None)
    reached = {
        f"prec_at_{percent}_recall": np.where(recall >= percent / 100, precision, 0)[searched].max(axis=0)
        for percent in (80, 90)
    }
    return {"aupr": np.asarray(np.trapezoid(precision, recall, axis=0)), **reached}
