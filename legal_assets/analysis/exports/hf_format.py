"""Items as a Hugging Face dataset: a Parquet file for each task and split, and a card that ties them together."""

import re
from collections.abc import Sequence
from itertools import groupby, islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import yaml

from legal_assets.core.atomic import replacing
from legal_assets.core.bundled import RESOURCES
from legal_assets.core.errors import ConfigError, LegalAssetsError
from legal_assets.core.file_names import safe_file_name
from legal_assets.store.partitions import Partition, Selection
from legal_assets.store.schema import tables
from legal_assets.store.store import Store
from legal_assets.tasks.stored import is_sealed, stored_documents

_CARD = "README.md"
_CARD_MARK = "Written by legal-assets"
_COLUMNS = {
    "item_id": "Unique within its task and split.",
    "cluster_id": "The case or document. Intervals should be clustered by it.",
    "question": "The question, prompt or document text.",
    "options": "A choice's options, in the order A, B, C and so on.",
    "answer": "The right letter, label or reference text.",
    "flags": "What the leak checks and the audit found.",
    "excluded": "True where the item must not be asked, as when its context gives the answer away.",
    "metadata": "JSON: what to group by, and for model-labelled items the model.",
    "context": "JSON: what else the task needs to ask and score the item.",
    "documents": "The name and text of each document that is attached to the question.",
}
_DOCUMENTS = pa.field("documents", pa.list_(pa.struct({"name": pa.string(), "text": pa.string()})))
_ROWS_AT_ONCE = 250


def export(store: Store, selection: Selection, output: Path | None, *, history: bool = False) -> Path:
    if history:
        raise ConfigError("A Hugging Face dataset holds the current items, so leave --history out.")
    chosen = [
        items
        for items in store.all("items")
        if selection.includes(items.key) and "items" in items.files and (selection.split or not is_sealed(items))
    ]
    if not chosen:
        raise ConfigError("There are no items to export. A sealed split is exported only when --split names it.")
    return write_dataset(store, chosen, output or Path("hf_dataset"))


def write_dataset(store: Store, partitions: Sequence[Partition], folder: Path) -> Path:
    card = folder / _CARD
    if folder.is_file() or (card.exists() and _CARD_MARK.encode() not in card.read_bytes()):
        raise ConfigError(f"{folder} is a file or has a {_CARD} of its own. Choose another folder with --output.")
    # An earlier export may have held a sealed split, or a task that was forgotten since.
    for file in _listed_files(card) if card.exists() else ():
        if (folder / file).resolve().is_relative_to((folder / "data").resolve()):
            (folder / file).unlink(missing_ok=True)
    for items in partitions:
        with replacing(folder / _data_file(items)) as scratch:
            _write_items(store, items, scratch)
    with replacing(card) as scratch:
        scratch.write_text(_card(store, partitions), encoding="utf-8")
    return folder


def _write_items(store: Store, items: Partition, path: Path) -> None:
    documents = {name: {"name": each.name, "text": each.text} for name, each in stored_documents(store, items).items()}
    stored = [name for name in _COLUMNS if name != _DOCUMENTS.name]
    schema = pa.schema([*map(tables()["items"].arrow.field, stored), _DOCUMENTS])
    rows = (
        row | {_DOCUMENTS.name: [documents[name] for name in row["document_ids"] or ()]}
        for row in store.rows(items, "items", [*stored, "document_ids"])
    )
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            writer.write_batch(pa.RecordBatch.from_pylist(batch, schema))


def _split_name(items: Partition) -> str:
    # The datasets library takes only word characters in a split's name.
    return re.sub(r"\W", "_", items.key.split)


def _data_file(items: Partition) -> str:
    # The card lists files as glob patterns, so their names must hold no brackets.
    return f"data/{re.sub(r'[][]', '_', safe_file_name(items.key.task))}/{_split_name(items)}.parquet"


def _card(store: Store, partitions: Sequence[Partition]) -> str:
    configs = [
        {
            "config_name": safe_file_name(task),
            "default": not position,
            "data_files": [{"split": _split_name(items), "path": _data_file(items)} for items in splits],
        }
        for position, (task, splits) in enumerate(groupby(partitions, key=lambda items: items.key.task))
    ]
    terms = yaml.safe_load((RESOURCES / "dataset_terms.yaml").read_text(encoding="utf-8"))
    origins = dict.fromkeys(
        terms["splits"].get(items.key.split)
        or terms["splits"].get(f"{items.dataset.benchmark}/{items.key.split}")
        or terms["benchmarks"].get(items.dataset.benchmark, terms["other"])
        for items in partitions
    )
    header = yaml.safe_dump(
        {"tags": ["legal"], "license": "other", "configs": configs}, allow_unicode=True, sort_keys=False
    )
    lines = [
        f"---\n{header}---\n\n# Legal evaluation items\n",
        f"{_CARD_MARK}. Each task is a configuration: `datasets.load_dataset(path, task)`.\n",
        "| Task | Split | Items | Excluded | Version | Failed checks |\n|---|---|--:|--:|---|---|",
        *(_summary_row(store, items) for items in partitions),
        "\n## Columns\n\n| Column | Holds |\n|---|---|",
        *(f"| `{name}` | {meaning} |" for name, meaning in _COLUMNS.items()),
        "\n## Origin and terms\n",
        *(f"- {origin}" for origin in origins),
    ]
    return "\n".join(lines) + "\n"


def _summary_row(store: Store, items: Partition) -> str:
    checks = store.get("checks", items.key)
    failed = [row["name"] for row in store.rows(checks, "checks") if not row["passed"]] if checks else ["(not checked)"]
    size = items.rows["items"]
    cells = (*items.key.task_split, size, size - items.dataset.askable, items.version[:12], ", ".join(failed) or "none")
    return f"| {' | '.join(map(str, cells))} |"


def _listed_files(card: Path) -> list[str]:
    header = yaml.safe_load(card.read_text(encoding="utf-8").split("---\n")[1])
    return [entry["path"] for config in header["configs"] for entry in config["data_files"]]


def push(folder: Path, repository: str, *, public: bool) -> str:
    """Make the dataset hold what the card lists, and nothing else that lies in the folder. Returns its address."""
    from huggingface_hub import HfApi

    files = [_CARD, *_listed_files(folder / _CARD)]
    try:
        hub = HfApi()
        address = hub.create_repo(repository, repo_type="dataset", private=not public, exist_ok=True)
        if allowed := public or hub.repo_info(address.repo_id, repo_type="dataset").private:
            hub.upload_folder(
                repo_id=address.repo_id,
                repo_type="dataset",
                folder_path=folder,
                allow_patterns=files,
                delete_patterns=["data/*/*.parquet"],
            )
    except Exception as error:  # The client raises HTTP, validation and OS errors with no common base.
        raise LegalAssetsError(f"The dataset is in {folder}, but pushing it to {repository} failed: {error}") from error
    if not allowed:
        raise ConfigError(f"{repository} exists and is public, so nothing was pushed. Add --public to publish there.")
    return str(address)
