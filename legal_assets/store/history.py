"""Results that were replaced or retired. Their records keep their files, so they stay queryable."""

import json
from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

from legal_assets.core.atomic import write_json
from legal_assets.core.home import Home
from legal_assets.store import causes
from legal_assets.store.partitions import PINNED_DOCUMENTS, Partition

RESULT_ASSET = "metrics"
# The tables that have a history, each with the name under which a result holds its file.
FILE_NAMES = {
    "metrics": "metrics",
    "scores": "scores",
    "outputs": "outputs",
    "items": "asked_items",
    "documents": PINNED_DOCUMENTS,
    "lineage": "lineage",
}

Archived = tuple[Partition, str]


def archive(home: Home, result: Partition) -> None:
    record = {"result": result.as_record(), "replaced_at": datetime.now(UTC).isoformat()}
    write_json(_folder(home) / f"{result.version}.json", record)


def records(home: Home) -> list[Path]:
    return sorted(_folder(home).glob("*.json"))


def remove(home: Home, versions: Collection[str]) -> None:
    for record in records(home):
        if record.stem in versions:
            record.unlink()


@cache
def load(record: Path) -> Archived:
    """A result, and when it was replaced."""
    stored = json.loads(record.read_text(encoding="utf-8"))
    return Partition.from_record(stored["result"]), stored["replaced_at"]


def timeline(
    home: Home, current: Sequence[Partition], archived: Sequence[Archived]
) -> Iterator[tuple[Partition, dict[str, Any]]]:
    """Every result, oldest first, with its row of the table `result_history`."""
    # A kill can leave a result both archived and current.
    by_version: dict[str, tuple[Partition, str | None]] = {each[0].version: each for each in archived}
    by_version |= {result.version: (result, None) for result in current}
    latest: dict[object, Partition] = {}
    for result, replaced_at in sorted(by_version.values(), key=lambda each: each[0].created_at):
        asking, tally = result.asking, result.asking.tally
        previous = latest.get(result.key)
        row = {
            "result_id": result.version,
            "previous_result_id": previous and previous.version,
            "model": result.key.model,
            "task": result.key.task,
            "split": result.key.split,
            "dataset_version": asking.dataset_version,
            "scorer_version": result.facts.scoring.scorer_version,
            "limited": asking.limited,
            "prompt_version": causes.prompt_version(result),
            "model_revision": asking.identity.get("revision"),
            "settings": json.dumps({"model": asking.identity.get("settings"), "run": asking.options}),
            "requests": tally.get("requests"),
            "failed": tally.get("failed"),
            "created_at": datetime.fromisoformat(result.created_at),
            "replaced_at": replaced_at and datetime.fromisoformat(replaced_at),
            "is_current": replaced_at is None,
            **(causes.explain(home, previous, result) if previous else {}),
        }
        latest[result.key] = result
        yield result, row


def _folder(home: Home) -> Path:
    return home.root / "history" / RESULT_ASSET
