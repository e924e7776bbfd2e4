"""The oral-argument benchmark's own result files."""

from pathlib import Path

from legal_assets.core.atomic import replacing
from legal_assets.core.errors import ConfigError
from legal_assets.store.partitions import Partition, Selection
from legal_assets.store.store import Store
from legal_assets.tasks.scotus.kinds import KINDS
from legal_assets.tasks.scotus.result_files import Verdict, result_files
from legal_assets.tasks.stored import stored_items


def export(store: Store, selection: Selection, output: Path | None) -> Path:
    results = [each for each in store.all("metrics") if each.key.task in KINDS and selection.includes(each.key)]
    if not results:
        raise ConfigError("There are no oral-argument results to export.")
    root = (output or Path()) / "result_mode"
    splits = {result.key.split for result in results}
    for result in results:
        # The published layout has no place for a split, so with several the others get folders of their own.
        folder = root if len(splits) == 1 or result.key.split == "published" else root / result.key.split
        files = result_files(
            KINDS[result.key.task],
            result.key.model,
            result.created_at,
            _verdicts(store, result),
            _caveat(store, result),
        )
        for name, text in files.items():
            with replacing(folder / name) as scratch:
                scratch.write_text(text, encoding="utf-8")
    return root


def _verdicts(store: Store, result: Partition) -> list[Verdict]:
    items = {item.item_id: item for item in stored_items(store, result)}
    replies = {
        (row["item_id"], row["mode"]): row["output"]
        for row in store.rows(result, "outputs", ["item_id", "mode", "output"])
    }
    return [
        Verdict(items[row["item_id"]], row["mode"], row["predicted"], replies[row["item_id"], row["mode"]])
        for row in store.rows(result, "scores", ["item_id", "mode", "protocol", "predicted"])
        if row["protocol"] == "official"
    ]


def _caveat(store: Store, result: Partition) -> str | None:
    items = store.get("items", result.key._replace(model=""))
    reasons = {
        "a limited run": result.asking.limited,
        "failed requests are left out": result.asking.tally["failed"],
        "an older version of the questions": items is None or items.version != result.asking.dataset_version,
    }
    return "; ".join(reason for reason, applies in reasons.items() if applies) or None
