"""The home's copies of imported outputs: JSON Lines, with a header and then the rows."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from legal_assets.core.atomic import replacing
from legal_assets.core.errors import InputError, Problem
from legal_assets.core.file_names import safe_file_name
from legal_assets.core.hashing import file_sha256, fingerprint
from legal_assets.core.home import Home
from legal_assets.core.records import Item, TaskSplit
from legal_assets.files.candidate import Candidate
from legal_assets.files.json_files import read_records
from legal_assets.store.partitions import Key
from legal_assets.tasks.base import IMPORTED_SPLIT
from legal_assets.tasks.hooks import Copied, ImportedOutputs, Importer
from legal_assets.tasks.laiw import versions
from legal_assets.tasks.laiw.catalog import DEFINITIONS
from legal_assets.tasks.laiw.datasets import label_flags
from legal_assets.tasks.laiw.file_names import task_in_name
from legal_assets.tasks.laiw.write_outs import FILE_PATTERN, Row, find_write_outs, read_write_out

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


class WriteOutImporter(Importer):
    def takes(self, path: Path) -> bool:
        return any(path.rglob(FILE_PATTERN)) if path.is_dir() else task_in_name(path.stem) is not None

    def copy(self, home: Home, path: Path, model: str) -> Copied:
        files, problems = find_write_outs(path, model)
        copied, other_sizes = Copied(problems=problems), []
        for task, file in files.items():
            try:
                rows = read_write_out(file)
            except InputError as error:
                copied.problems.append(error.problem)
                continue
            keep_copy(home, model, task, file.absolute(), rows)
            copied.task_splits.append(TaskSplit(task, IMPORTED_SPLIT))
            if (published := DEFINITIONS[task].rows) not in (None, len(rows)):
                other_sizes.append(f"{task} {len(rows)} of {published}")
        if other_sizes:
            cause = f"not the published number of rows, so scored but incomplete: {', '.join(other_sizes)}"
            copied.problems.append(Problem(str(path), cause, warning=True))
        return copied

    def model_of(self, copy: Path) -> str:
        return str(Candidate(copy).first_record.get("model", ""))

    def fingerprint(self, home: Home, key: Key) -> str | None:
        path = copy_path(home, key.model, key.task)
        is_copied = key.split == IMPORTED_SPLIT and path.is_file()
        return fingerprint(file_sha256(path), versions.IMPORTS.value) if is_copied else None

    def read(self, home: Home, key: Key) -> ImportedOutputs:
        imported = read_copy(path := copy_path(home, key.model, key.task))
        pairs = zip(imported.items(path), imported.rows, strict=True)
        replies = [(item.item_id, row.prompt, row.output) for item, row in pairs]
        # A write-out file does not say whether its run had a limit, but its size does.
        return ImportedOutputs(replies, imported.origin, DEFINITIONS[key.task].rows not in (None, len(replies)))
