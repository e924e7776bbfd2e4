"""A run's figures, in the layout of the benchmark's own JSON."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from statistics import fmean, median
from typing import Any

import numpy as np

from legal_assets.scoring.clusters import SIZE
from legal_assets.scoring.counts import Protocol, Totals
from legal_assets.scoring.intervals import estimate
from legal_assets.scoring.paired import contrast, difference
from legal_assets.tasks.citations.scoring.counts import VERDICTS
from legal_assets.tasks.citations.scoring.fields import OUTCOMES
from legal_assets.tasks.citations.scoring.metrics import FIELD_PAIRS, citation_metrics
from legal_assets.tasks.citations.spans.records import TYPES

_HEADLINES = {"span_exact": "exact", "span_overlap": "overlap"}
_BY_TYPE = {kind: f"{kind}_exact" for kind in TYPES} | {f"{kind}_overlap": f"{kind}_overlap" for kind in TYPES}
_KEPT = (SIZE, *(f"{match}_{verdict}" for match in _HEADLINES.values() for verdict in VERDICTS))


class Tally:
    """The documents' counts under one protocol: their sums, and for each document the few that intervals need."""

    def __init__(self, protocol: Protocol) -> None:
        self.sums: Counter[str] = Counter()
        self._documents: list[tuple[str, dict[str, float]]] = []
        self._metrics = partial(citation_metrics, protocol=protocol)

    def __len__(self) -> int:
        return len(self._documents)

    def add(self, cluster: str, counts: Mapping[str, float]) -> None:
        self.sums.update(counts)
        self._documents.append((cluster, {name: counts[name] for name in _KEPT if name in counts}))

    def figures(self) -> dict[str, Any]:
        sums = Counter({name: int(count) for name, count in self.sums.items()})
        totals = Totals({name: np.array([float(count)]) for name, count in {**sums, "n": len(self)}.items()})
        values = {name: float(found[0]) for name, found in self._metrics(totals).items()}

        def ratios(match: str) -> dict[str, float]:
            return {"p": values[f"{match}_precision"], "r": values[f"{match}_recall"], "f1": values[f"{match}_f1"]}

        def tallies(name: str, parts: Sequence[str] = VERDICTS) -> dict[str, int]:
            return {part: sums[f"{name}_{part}"] for part in parts}

        fields = {field: tallies(field, OUTCOMES) for field in sorted(FIELD_PAIRS) if f"{field}_accuracy" in values}
        return {
            "total_docs": len(self),
            "total_gold": sums["total_gold"],
            "total_pred": sums["total_pred"],
            **{name: ratios(match) for name, match in _HEADLINES.items()},
            "span_by_type": {name: ratios(match) for name, match in _BY_TYPE.items()},
            "field_accuracy": {
                field: {
                    "accuracy": values[f"{field}_accuracy"],
                    "correct": each["correct"],
                    "total": sum(each.values()),
                }
                for field, each in fields.items()
            },
            "relation_exact": ratios("relation") | tallies("relation", (*VERDICTS, "gold", "pred")),
            "_counts": {
                **{name: tallies(match) for name, match in _HEADLINES.items()},
                "span_by_type": {name: tallies(match) for name, match in _BY_TYPE.items()},
                "field_accuracy": fields,
            },
        }

    def intervals(self) -> dict[str, list[float] | None]:
        """The 95% interval of each overall F1."""
        found = estimate(self._documents, self._metrics)
        ends = {name: (found[f"{match}_f1"].low, found[f"{match}_f1"].high) for name, match in _HEADLINES.items()}
        return {name: None if low is None or high is None else [low, high] for name, (low, high) in ends.items()}

    def change_from(self, earlier: "Tally") -> dict[str, Any]:
        """The paired difference in exact F1, over the same documents."""
        pairs = [
            (cluster, now, before)
            for (cluster, now), (_, before) in zip(self._documents, earlier._documents, strict=True)
        ]
        found = difference(contrast(pairs, self._metrics))
        return {
            "exact_f1_before": earlier.figures()["span_exact"]["f1"],
            "difference": found.value / 100,
            "interval": None if found.low is None or found.high is None else [found.low / 100, found.high / 100],
            "documents_changed": sum(now != before for _, now, before in pairs),
        }


def timing(stages: Mapping[str, float], seconds: Sequence[float], errored: int, characters: int) -> dict[str, Any]:
    """`seconds` has the extractor's own time for each document that it finished, as measured when it was asked."""
    figures: dict[str, Any] = {f"{stage}_seconds": round(spent, 3) for stage, spent in stages.items()}
    figures["total_seconds"] = round(sum(figures.values()), 3)
    figures |= {"docs_processed": len(seconds), "docs_errored": errored}
    if seconds:
        ordered, spent = sorted(seconds), sum(seconds) or stages["extract"]
        percentiles = {f"p{q}": ordered[min(q * len(ordered) // 100, len(ordered) - 1)] for q in (95, 99)}
        each = {"mean": fmean(ordered), "median": median(ordered), **percentiles, "max": ordered[-1]}
        figures["per_doc_ms"] = {name: round(1000 * value, 1) for name, value in each.items()}
        figures["throughput"] = {
            "docs_per_second": round(len(seconds) / spent, 1),
            "chars_per_second": round(characters / spent),
            "total_chars": characters,
        }
    return figures
