"""Per-item counts to metrics with intervals, and the record of how the result was made."""

import json
import sys
from collections import defaultdict
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version
from typing import Any

from legal_assets.core import versions
from legal_assets.core.hashing import fingerprint
from legal_assets.scoring.counts import HEADLINE, Array, Protocol, Totals
from legal_assets.scoring.intervals import estimate
from legal_assets.scoring.option_order import order_metrics
from legal_assets.stages.outputs import labels_of
from legal_assets.store.partitions import Draft, Partition
from legal_assets.store.schema import build_table
from legal_assets.store.store import Store
from legal_assets.tasks.base import Task
from legal_assets.tasks.stored import task_of

_RESULT_TOTALS = ("requests", "failed", "truncated", "prompt_tokens", "output_tokens", "cost_usd")


def metrics_fingerprint(scores: Partition) -> str:
    return fingerprint(scores.version, versions.METRICS.value)


def build_metrics(store: Store, scores: Partition) -> Draft:
    key, task = scores.key, task_of(scores)
    groups: dict[tuple[int | None, Protocol], list[tuple[str, dict[str, float]]]] = defaultdict(list)
    for row in store.rows(scores, "scores", ["mode", "protocol", "cluster_id", "counts"]):
        # Interned, because a task may have dozens of counts for each of many thousand items.
        named = {sys.intern(name): count for name, count in row["counts"]}
        groups[row["mode"], row["protocol"]].append((row["cluster_id"], named))
    metrics, resamples = [], []
    for (mode, protocol), counts in groups.items():
        labels: dict[str, Any] = {**labels_of(key), "mode": mode, "protocol": protocol}
        sizes = {"n": len(counts), "clusters": len({cluster for cluster, _ in counts})}
        for name, found in estimate(counts, partial(_all_metrics, task, protocol)).items():
            metrics.append(
                labels | sizes | {"metric": name, "value": found.value, "ci_low": found.low, "ci_high": found.high}
            )
            if name == HEADLINE and found.deviations is not None:
                resamples.append(labels | {"deviations": found.deviations})
    tables = {
        "metrics": build_table("metrics", metrics),
        "resamples": build_table("resamples", resamples),
        "results": build_table("results", [_result_row(scores)]),
        "lineage": build_table("lineage", [_lineage_row(scores)]),
    }
    return Draft("metrics", key, metrics_fingerprint(scores), tables, scores.meta, pinned=scores.files)


def _all_metrics(task: Task, protocol: Protocol, totals: Totals) -> dict[str, Array]:
    return {**task.metrics(totals, protocol), **order_metrics(totals)}


def _result_row(scores: Partition) -> dict[str, Any]:
    return {
        "benchmark": scores.meta["leaderboard"],
        **labels_of(scores.key),
        "dataset_version": scores.meta["dataset_version"],
        **{name: scores.meta.get(name) for name in ("base_model", "variant")},
        "limited": scores.meta["limited"],
        **{name: scores.meta["tally"][name] for name in _RESULT_TOTALS},
    }


def _lineage_row(scores: Partition) -> dict[str, Any]:
    meta = scores.meta
    declared = fingerprint(meta["prompt_version"], meta["scorer_version"], versions.METRICS.value)
    return {
        **labels_of(scores.key),
        **{name: meta[name] for name in ("input_files", "dataset_version", "prompt_version", "scorer_version")},
        "model_revision": meta["identity"]["revision"],
        "settings": json.dumps({"model": meta["identity"]["settings"], "run": meta["options"]}),
        "code_version": f"{version('legal-assets')}+{declared[:12]}",
        "dagster_run_id": meta["outputs_run_id"],
        "created_at": datetime.now(UTC),
    }
