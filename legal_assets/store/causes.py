"""Why a result differs from the one that it replaced, told from what the two results hold."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from legal_assets.core.atomic import write_json
from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.core.records import Document
from legal_assets.documents import with_documents
from legal_assets.store.partitions import PINNED_DOCUMENTS, Partition
from legal_assets.store.prompts import pinned_texts, with_texts

# Where none of the five causes applies: failed requests were asked again, or the cache was not used.
RERUN = "rerun"

# A task's settings are hashed into the dataset's version, but these say how it is asked or scored.
_TASK_SETTINGS = {
    "prompt": ("instruction", "template", "examples"),
    "options": ("max_tokens",),
    "scorer": ("metric",),
}
_WORDING_OPTIONS = ("system", "prompt")
_LONGEST_VALUE = 40
# The columns that name a row, and those that are compared.
_COMPARED = {
    "items": (
        "asked_items",
        ["item_id"],
        ["cluster_id", "question", "options", "answer", "excluded", "metadata", "context", "document_ids"],
    ),
    "prompts": ("outputs", ["item_id", "mode"], ["prompt"]),
    "replies": ("outputs", ["item_id", "mode", "sample"], ["output", "status"]),
    "verdicts": ("scores", ["item_id", "mode", "sample", "protocol"], ["score"]),
}


def prompt_version(result: Partition) -> str | None:
    """The task's declared version, together with any wording that the user wrote."""
    declared = result.asking.prompt_version
    wording = {name: value for name, value in _settings(result)["prompt"].items() if value and name != "version"}
    return fingerprint(declared, wording) if wording else declared


def explain(home: Home, before: Partition, after: Partition) -> dict[str, Any]:
    """The columns of `result_history` that say what changed."""
    counts, was, now = _counts(home, before, after), _settings(before), _settings(after)
    was["scorer"]["version"] = before.scorer_version
    found = {
        "items": [
            f"{counts[name]} {name[6:]}"
            for name in ("items_added", "items_removed", "items_changed")
            if counts.get(name)
        ],
        **{cause: list(_differences(was[cause], now[cause])) for cause in was},
    }
    if not any(found.values()):
        if counts.get("prompts_changed"):
            found["prompt"] = ["the task's wording"]
        elif before.asking.dataset_version != after.asking.dataset_version:
            found["items"] = ["the dataset's version"]
        elif before.files.get("outputs") == after.files.get("outputs"):
            found["scorer"] = ["the metrics"]
        else:
            found[RERUN] = ["the same requests were made again"]
    causes = {cause: details for cause, details in found.items() if details}
    detail = "; ".join(f"{cause}: {', '.join(details)}" for cause, details in causes.items())
    return {"cause": ", ".join(causes), "cause_detail": detail, **counts}


def _settings(result: Partition) -> dict[str, dict[str, Any]]:
    """By cause, the named values behind a result."""
    asking, identity = result.asking, dict(result.asking.identity)
    options = result.options.over(asking.entry_options)
    shaping = options.model_dump(mode="json", exclude={"use_cache", "model_settings", "judges"})
    shaping["limit"] = options.limit if asking.limited else None
    found = {
        "prompt": {"version": asking.prompt_version, **{name: shaping.pop(name) for name in _WORDING_OPTIONS}},
        "model": {**(identity.pop("settings", None) or {}), **identity},
        "options": shaping,
        "scorer": {"version": result.facts.scoring.scorer_version},
    }
    if grading := result.grading:
        found["scorer"] |= {"judges": ", ".join(grading.judges), "judges' version": grading.version}
    for cause, names in _TASK_SETTINGS.items():
        found[cause] |= {f"the task's {name}": result.dataset.task_settings.get(name) or None for name in names}
    return found


def _differences(was: Mapping[str, Any], now: Mapping[str, Any]) -> Iterator[str]:
    for name in {**was, **now}:
        if was.get(name) != now.get(name):
            old, new = (json.dumps(side.get(name), ensure_ascii=False) for side in (was, now))
            yield f"{name} from {old} to {new}" if max(len(old), len(new)) <= _LONGEST_VALUE else name


def _counts(home: Home, before: Partition, after: Partition) -> dict[str, int]:
    """Neither result ever changes, so their files are read once and the counts are kept."""
    kept = home.root / "history" / "counts" / f"{fingerprint(before.version, after.version, _COMPARED)}.json"
    try:
        return dict(json.loads(kept.read_bytes()))
    except (FileNotFoundError, ValueError):
        pass
    try:
        counts = _count(home, before, after)
    except (OSError, pa.ArrowInvalid):  # A damaged file must not keep the other results from being published.
        return {}
    with suppress(OSError):  # The home may be read-only.
        write_json(kept, counts)
    return counts


def _count(home: Home, before: Partition, after: Partition) -> dict[str, int]:
    counts = {}
    # Ids can be compared only with ids. A result without pinned documents holds their text in its rows.
    by_ids = PINNED_DOCUMENTS in before.files and PINNED_DOCUMENTS in after.files
    sides = [(each, {} if by_ids else pinned_texts(home.root, each)) for each in (before, after)]
    for subject, (name, keys, columns) in _COMPARED.items():
        same_file = before.files.get(name) == after.files.get(name)
        was, now = (
            {} if same_file or name not in each.files else _hashes(home.root / each.files[name], keys, columns, texts)
            for each, texts in sides
        )
        counts[f"{subject}_changed"] = len({key[0] for key in was.keys() & now.keys() if was[key] != now[key]})
        if subject == "items":
            counts |= {"items_added": len(now.keys() - was.keys()), "items_removed": len(was.keys() - now.keys())}
    return counts


def _hashes(
    path: Path, keys: Sequence[str], columns: Sequence[str], texts: Mapping[str, str]
) -> dict[tuple[Any, ...], str]:
    found = {}
    with pq.ParquetFile(path) as file:
        present = [name for name in (*keys, *columns) if name in file.schema_arrow.names]
        for batch in file.iter_batches(batch_size=250, columns=present, use_threads=False):
            for row in batch.to_pylist():
                if "context" in row:
                    # A column moves from one to the other when a prompt starts to show it. The item is the same.
                    row["context"] = json.loads(row.pop("metadata")) | json.loads(row["context"])
                    if (ids := row.pop("document_ids", None)) and texts:
                        _inline_documents(row["context"], [texts[each] for each in ids])
                    elif ids:
                        row["document_ids"] = ids
                if "prompt" in row and texts:
                    row["prompt"] = with_texts(row["prompt"], texts)
                # A reply of a run without sampling pairs with the first sample of a run with it.
                key = tuple(row.pop(name, None) or 0 for name in keys)
                found[key] = fingerprint(row)
    return found


def _inline_documents(context: dict[str, Any], texts: Sequence[str]) -> None:
    """As the items of a result without pinned documents hold them."""
    if besides := context.get("context", ""):
        context["besides_attachments"] = besides
    context["context"] = with_documents(map(Document, context.get("attachments", ()), texts), besides)
