"""The way from each format of the home to the next. A migration may be killed, so it must be safe to repeat."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from legal_assets.core.atomic import replacing, write_json
from legal_assets.core.home import Home
from legal_assets.scoring.reasoning import ends_in_reasoning, without_reasoning
from legal_assets.store.partitions import Key, Partition
from legal_assets.store.verdicts import Verdict, record_verdicts

_OLD_EVENT_LOG, _EVENT_LOG = b"legal_assets.pipeline.event_log", b"legal_assets.defs.internals"
# With this in dagster.yaml, the UI cannot serve the report.
_NO_LOGS = b"""\
# Capturing a step's output takes helper processes for every run, and would mix progress bars into the logs.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
"""
_MOST_UNFINISHED = 0.05
# Values of `finish_reason` that format 1 took for the normal end of a reply.
_MISREAD_ENDINGS = frozenset({"network_error", "timeout", "sensitive", "refusal", "model_context_window_exceeded"})


def _from_format_1(home: Home) -> None:
    if (settings := home.root / "dagster" / "dagster.yaml").exists():
        mended = settings.read_bytes().replace(_OLD_EVENT_LOG, _EVENT_LOG).replace(_NO_LOGS, b"")
        with replacing(settings) as scratch:
            scratch.write_bytes(mended)
    outdated = _mark_unfinished_reasoning(home) | _mark_misread_endings(home)
    results = [partition for _, partition in _records(home, "metrics") if not partition.key.part]
    latest = {each.key.task: each.scorer_version for each in sorted(results, key=_scored_at)}
    older = {each.key: "the scorer changed" for each in results if each.scorer_version != latest[each.key.task]}
    reasons = older | outdated
    record_verdicts(home, {each.key: Verdict(each.version, None, reasons.get(each.key)) for each in results})


def _scored_at(result: Partition) -> str:
    return max(result.created_at, result.facts.scoring.confirmed_scorer.get("at", ""))


def _mark_unfinished_reasoning(home: Home) -> dict[Key, str]:
    """Outputs with no count of cut-off replies had those that ran out of tokens while thinking scored as wrong."""
    reasons = {}
    for path, outputs in _records(home, "outputs"):
        asking = outputs.asking
        if "cut_off" in asking.tally or asking.identity["backend"] in ("baseline", "imported"):
            continue
        count, total = _unfinished_replies(home, outputs), asking.tally["requests"]
        if count > _MOST_UNFINISHED * total:
            reasons[outputs.key] = f"{count} of its {total} replies had no room to finish thinking"
            _mark_outdated(path, outputs, reasons[outputs.key])
    return reasons


def _mark_misread_endings(home: Home) -> dict[Key, str]:
    reasons = {}
    for path, outputs in _records(home, "outputs"):
        replies = _replies(home, outputs) if outputs.asking.identity["backend"] == "openai" else []
        if count := sum(ending in _MISREAD_ENDINGS for _, ending in replies):
            reasons[outputs.key] = f"{count} replies that the server broke off were scored as whole answers"
            _mark_outdated(path, outputs, reasons[outputs.key])
    return reasons


def _unfinished_replies(home: Home, outputs: Partition) -> int:
    return sum(
        ends_in_reasoning(output) or (ending == "length" and not without_reasoning(output).strip())
        for output, ending in _replies(home, outputs)
    )


def _replies(home: Home, outputs: Partition) -> list[tuple[str, str | None]]:
    """Each one's text and `finish_reason`."""
    try:
        with pq.ParquetFile(home.root / outputs.files["outputs"]) as file:
            rows = file.read(["output", "detail"]).to_pylist()
    except (KeyError, OSError, pa.ArrowException):  # Damaged outputs are made again in any case.
        return []
    return [(row["output"], json.loads(row["detail"] or "{}").get("finish_reason")) for row in rows]


def _mark_outdated(path: Path, outputs: Partition, reason: str) -> None:
    facts = replace(outputs.facts, asking=replace(outputs.asking, outdated=reason))
    write_json(path, replace(outputs, facts=facts).as_record())


def _records(home: Home, asset: str) -> list[tuple[Path, Partition]]:
    paths = sorted((home.root / "ledger" / asset).glob("*.json"))
    return [(path, Partition.from_record(json.loads(path.read_bytes()))) for path in paths]


# By the format that each one starts from.
MIGRATIONS: dict[int, Callable[[Home], None]] = {1: _from_format_1}
