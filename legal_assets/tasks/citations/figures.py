"""The figures of a stored result, as the benchmark's own harness reports them."""

from itertools import islice
from typing import Any

from legal_assets.core.errors import Problem
from legal_assets.core.records import Response, Status
from legal_assets.models.base import Backend
from legal_assets.scoring.counts import PROTOCOLS, Protocol
from legal_assets.store.partitions import Partition
from legal_assets.store.store import Store
from legal_assets.tasks.citations.mishaps import Mishaps
from legal_assets.tasks.citations.summary import Tally, timing
from legal_assets.tasks.stored import is_sealed


def result_figures(
    store: Store,
    backend: Backend,
    stored: Partition,
    earlier: Partition | None,
    limit: int | None,
    stages: dict[str, float],
    computed: int,
) -> tuple[dict[str, Any], set[str], list[Problem]]:
    """The home keeps a larger result than was asked for, so only the first documents of it are read."""
    mishaps = Mishaps(backend)
    item_ids, seconds = set(), []
    columns = ["item_id", "status", "error", "truncated", "seconds"]
    for row in islice(store.rows(stored, "outputs", columns), limit):
        item_ids.add(item_id := row.pop("item_id"))
        response = Response("", Status(row.pop("status")), **row)
        mishaps.add(item_id, response)
        seconds += [] if response.status is Status.FAILED else [response.seconds]
    tallies = _tallies(store, stored, item_ids)
    official, corrected = tallies["official"], tallies["corrected"]
    uses = [each for each in store.all("sealed_uses") if each.key.task_split == stored.key.task_split]
    figures = {
        **official.figures(),
        "timing": timing(stages, seconds, len(item_ids) - len(seconds), int(official.sums["characters"])),
        "f1_intervals": official.intervals(),
        "corrected": corrected.figures() | {"f1_intervals": corrected.intervals()},
        "invented": int(official.sums["invented"]),
        "limited": len(item_ids) < stored.dataset.askable,
        "computed": computed,
        "cached": len(seconds) - computed,
        "sealed_uses": len(uses) if is_sealed(stored) else None,
        "change": _change(store, backend, stored, earlier, official, item_ids),
    }
    return figures, item_ids, mishaps.problems()


def _tallies(store: Store, result: Partition, item_ids: set[str]) -> dict[Protocol, Tally]:
    tallies = {protocol: Tally(protocol) for protocol in PROTOCOLS}
    for row in store.rows(result, "scores", ["item_id", "protocol", "cluster_id", "counts"]):
        if row["item_id"] in item_ids:
            tallies[row["protocol"]].add(row["cluster_id"], dict(row["counts"]))
    return tallies


def _change(
    store: Store, backend: Backend, stored: Partition, earlier: Partition | None, now: Tally, item_ids: set[str]
) -> dict[str, Any] | None:
    """Against the result that this run replaced, if the extractor may have changed and the documents have not."""
    if earlier is None or (backend.is_versioned and earlier.asking.identity == stored.asking.identity):
        return None
    if (earlier.asking.dataset_version, earlier.scorer_version) != (
        stored.asking.dataset_version,
        stored.scorer_version,
    ):
        return None
    before = _tallies(store, earlier, item_ids)["official"]
    return now.change_from(before) if len(before) == len(now) else None
