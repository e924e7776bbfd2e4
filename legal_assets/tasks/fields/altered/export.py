"""The altered copies as files, for a system that only a vendor can run."""

from pathlib import Path

from legal_assets.core.cells import write_csv
from legal_assets.core.errors import ConfigError
from legal_assets.core.file_names import safe_file_name
from legal_assets.documents.review_tables import without_suffix
from legal_assets.store.partitions import Selection
from legal_assets.store.store import Store
from legal_assets.tasks.fields.altered.scorer import ALTERED
from legal_assets.tasks.stored import stored_items


def export_copies(store: Store, selection: Selection, output: Path | None) -> Path:
    """A folder for each task and field, and an empty sheet in which each cell is to be read from that field's copy."""
    chosen = [each for each in store.all("items") if selection.includes(each.key)]
    if not (altered := [each for each in chosen if each.dataset.task_settings.get(ALTERED)]):
        raise ConfigError("There are no altered contracts. Make them with 'legal-assets generate'.")
    folder = output or Path("altered-contracts")
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise ConfigError(f"{folder} is not an empty folder. Copies of another seed must not mix with these.")
    for partition in altered:
        items, own = stored_items(store, partition), folder / safe_file_name(partition.key.task)
        for item in items:
            text = "\n\n".join(document.text for document in item.documents)
            name = safe_file_name(without_suffix(item.metadata["document"]))
            path = own / safe_file_name(item.metadata["field"]) / f"{name}.txt"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        contracts, fields = (dict.fromkeys(item.metadata[name] for item in items) for name in ("document", "field"))
        with (own / "answers.csv").open("w", encoding="utf-8", newline="") as file:
            write_csv(file, [["Contract", *fields], *([name, *[""] * len(fields)] for name in contracts)])
    return folder
