"""The home's copies of imported outputs: JSON Lines, with a header and then the rows."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from legal_assets.core.atomic import replacing
from legal_assets.core.errors import InputError
from legal_assets.core.file_names import safe_file_name
from legal_assets.core.hashing import file_sha256, fingerprint
from legal_assets.core.home import Home
from legal_assets.core.records import Item
from legal_assets.files.json_files import read_records
from legal_assets.tasks.laiw.datasets import label_flags
from legal_assets.tasks.laiw.write_outs import Row

# The key of the header by which a copy is recognised.
HEADER_KEY = "imported_laiw_task"


@dataclass(frozen=True, slots=True)
class Import:
    task: str
    model: str
    # The `path` and `sha256` of the user's own file.
    origin: dict[str, str]
    rows: Sequence[Row]

    def items(self, source: Path) -> list[Item]:
        """Files with the same truth in the same place share that item. Prompts differ by model, so it has none."""
        items = []
        for row in self.rows:
            name = f"{self.task}:{row.doc_id}:{fingerprint(row.truth)[:12]}"
            flags = label_flags(self.task, row.truth)
            items.append(Item(name, name, "", row.truth, flags=flags, source=str(source)))
        return items


def copy_path(home: Home, model: str, task: str) -> Path:
    # The hash keeps apart names that differ only in case, or in characters that a file name cannot hold.
    return home.imported / f"model-{safe_file_name(model)}-{fingerprint(model)[:8]}" / f"{task}.jsonl"


def keep_copy(home: Home, model: str, task: str, origin: Path, rows: Sequence[Row]) -> None:
    header = {HEADER_KEY: task, "model": model, "origin": {"path": str(origin), "sha256": file_sha256(origin)}}
    with replacing(copy_path(home, model, task)) as scratch, scratch.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in [header, *map(asdict, rows)])


def read_copy(path: Path) -> Import:
    try:
        header, *rows = (record for _, record in read_records(path))
        return Import(header[HEADER_KEY], header["model"], header["origin"], [Row(**row) for row in rows])
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(path, "is damaged; import its outputs again, or delete it") from error
