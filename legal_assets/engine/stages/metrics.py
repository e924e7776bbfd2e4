"""Per-item counts to metrics with intervals, and the record of how the result was made."""

import json
import sys
from collections import defaultdict
from dataclasses import asdict, replace
from datetime import UTC, datetime
from functools import partial
from typing import Any, NamedTuple

from legal_assets.core import versions
from legal_assets.core.hashing import fingerprint
from legal_assets.core.records import Form
from legal_assets.engine.stages.health import health_of
from legal_assets.engine.stages.outputs import labels_of
from legal_assets.engine.stages.reviewing import REVIEWS, summarise
from legal_assets.scoring.clusters import Counts
from legal_assets.scoring.counts import HEADLINE, PROTOCOLS, Array, Protocol, Totals
from legal_assets.scoring.intervals import estimate
from legal_assets.scoring.option_order import order_metrics
from legal_assets.scoring.samples import mean_counts, voted_counts
from legal_assets.store.facts import Health
from legal_assets.store.partitions import Draft, Partition
from legal_assets.store.schema import build_table
from legal_assets.store.store import Store
from legal_assets.tasks.scorecard import Scorecard
from legal_assets.tasks.stored import scorecard_of, task_of

# The score of each item's commonest answer, in a run with samples.
MAJORITY = "score_majority"
# The judge's score, corrected by a reviewed sample.
REVIEWED = "score_reviewed"
_RESULT_TOTALS = ("requests", "failed", "truncated", "prompt_tokens", "output_tokens", "cost_usd")


class _Samples(NamedTuple):
    """The replies to one item."""

    cluster: str
    counts: list[Counts]
    answers: list[str | None]


def metrics_fingerprint(scores: Partition, reviews: Partition | None = None) -> str:
    reviewed = [reviews.version, versions.REVIEWING.value] if reviews else []
    return fingerprint(scores.version, versions.METRICS.value, *reviewed)


def build_metrics(store: Store, scores: Partition) -> Draft:
    key, task, card = scores.key, task_of(scores), scorecard_of(scores)
    metrics, resamples = [], []
    for (mode, protocol), items in _by_item(store, scores).items():
        labels: dict[str, Any] = {**labels_of(key), "mode": mode, "protocol": protocol}
        counts = [(each.cluster, mean_counts(each.counts)) for each in items]
        sizes = {"n": len(counts), "clusters": len({cluster for cluster, _ in counts})}
        sampled = any(len(each.counts) > 1 for each in items)
        estimates = estimate(counts, partial(_all_metrics, card, protocol), sampled=sampled)
        if task.form in (Form.CHOICE, Form.LABEL) and sampled:
            voted = [(each.cluster, voted_counts(each.answers, each.counts)) for each in items]
            estimates[MAJORITY] = estimate(voted, partial(card.metrics, protocol=protocol))[HEADLINE]
        for name, found in estimates.items():
            metrics.append(
                labels | sizes | {"metric": name, "value": found.value, "ci_low": found.low, "ci_high": found.high}
            )
            if name == HEADLINE and found.deviations is not None:
                resamples.append(labels | {"deviations": found.deviations})
    wanted, review = metrics_fingerprint(scores, store.get(REVIEWS, key)), summarise(store, scores)
    if review and review.score_reviewed is not None:
        figures = {
            "value": review.score_reviewed,
            "ci_low": review.ci_low,
            "ci_high": review.ci_high,
            "n": review.answers,
        }
        metrics += [{**labels_of(key), "protocol": protocol, "metric": REVIEWED, **figures} for protocol in PROTOCOLS]
    health = health_of(store, scores, task)
    tables = {
        "metrics": build_table("metrics", metrics),
        "resamples": build_table("resamples", resamples),
        "review_summaries": build_table("review_summaries", [labels_of(key) | asdict(review)] if review else []),
        "results": build_table("results", [_result_row(scores, health)]),
        "lineage": build_table("lineage", [_lineage_row(scores)]),
    }
    return Draft("metrics", key, wanted, tables, replace(scores.facts, health=health), pinned=scores.files)


def _by_item(store: Store, scores: Partition) -> dict[tuple[int | None, Protocol], list[_Samples]]:
    groups: dict[tuple[int | None, Protocol], dict[str, _Samples]] = defaultdict(dict)
    columns = ["item_id", "mode", "protocol", "cluster_id", "counts", "sample", "predicted"]
    for row in store.rows(scores, "scores", columns):
        item = groups[row["mode"], row["protocol"]].setdefault(row["item_id"], _Samples(row["cluster_id"], [], []))
        # Interned, because a task may have dozens of counts for each of many thousand items.
        item.counts.append({sys.intern(name): count for name, count in row["counts"]})
        item.answers.append(None if row["sample"] is None else row["predicted"])
    return {name: list(items.values()) for name, items in groups.items()}


def _all_metrics(card: Scorecard, protocol: Protocol, totals: Totals) -> dict[str, Array]:
    return {**card.metrics(totals, protocol), **order_metrics(totals)}


def _result_row(scores: Partition, health: Health) -> dict[str, Any]:
    return {
        "benchmark": scores.dataset.leaderboard,
        **labels_of(scores.key),
        "dataset_version": scores.asking.dataset_version,
        "base_model": scores.asking.base_model,
        "variant": scores.asking.variant,
        "limited": scores.asking.limited,
        **{name: scores.asking.tally[name] for name in _RESULT_TOTALS},
        **({"cost_usd": None} if scores.asking.tally.get("unpriced") else {}),
        **{name: health.counts[name] for name in ("replies", "cut_off", "refused")},
        # Not `unreadable`, which a query that joins `scores` would find twice.
        "unreadable_count": health.counts["unreadable"],
        "health": health.message,
        "sound": health.sound,
    }


def _lineage_row(scores: Partition) -> dict[str, Any]:
    asking, scoring = scores.asking, scores.facts.scoring
    declared = fingerprint(asking.prompt_version, scoring.scorer_version, versions.METRICS.value)
    return {
        **labels_of(scores.key),
        "input_files": scores.dataset.input_files,
        "dataset_version": asking.dataset_version,
        "prompt_version": asking.prompt_version,
        "scorer_version": scoring.scorer_version,
        "model_revision": asking.identity["revision"],
        "settings": json.dumps(
            {
                "model": asking.identity["settings"],
                "run": {**asking.options, **_from_entry(scores), **_judges(scores)},
            }
        ),
        "code_version": f"{versions.release()}+{declared[:12]}",
        "dagster_run_id": scoring.outputs_run_id,
        "created_at": datetime.now(UTC),
    }


def _judges(scores: Partition) -> dict[str, Any]:
    return {"judges": scores.judges} if scores.judges else {}


def _from_entry(scores: Partition) -> dict[str, Any]:
    defaults = scores.asking.entry_options
    return scores.options.over(defaults).model_dump(mode="json", include=set(defaults))
