"""Finding prediction files, and the home's copies of them: JSON Lines, with a header and then the rows."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from legal_assets.core.atomic import replacing
from legal_assets.core.errors import ConfigError, InputError, Problem
from legal_assets.core.file_names import safe_file_name
from legal_assets.core.hashing import file_sha256, fingerprint
from legal_assets.core.home import Home
from legal_assets.core.records import TaskSplit
from legal_assets.files.candidate import Candidate
from legal_assets.files.json_files import read_records
from legal_assets.store.locations import files_under
from legal_assets.store.partitions import Key
from legal_assets.store.store import Store
from legal_assets.tasks.hooks import Copied, ImportedOutputs, Importer
from legal_assets.tasks.lawbench import versions
from legal_assets.tasks.lawbench.catalog import DEFINITIONS, PUBLISHED_ROWS
from legal_assets.tasks.lawbench.identify import named_task, split_of_folder
from legal_assets.tasks.lawbench.predictions import Prediction, Predictions, holds_predictions, read_predictions

# The key of the header by which a copy is recognised.
HEADER_KEY = "imported_lawbench_task"


def copy_path(home: Home, key: Key) -> Path:
    # The hash keeps apart names that differ only in case, or in characters that a file name cannot hold.
    folder = f"model-{safe_file_name(key.model)}-{fingerprint(key.model)[:8]}"
    return home.imported / folder / f"{key.task}.{key.split}.jsonl"


def _keep_copy(home: Home, key: Key, origin: Path, found: Predictions) -> None:
    source = {"path": str(origin.absolute()), "sha256": file_sha256(origin)}
    header = {HEADER_KEY: key.task, "split": key.split, "model": key.model, "origin": source}
    with replacing(copy_path(home, key)) as scratch, scratch.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in [header, *map(asdict, found.rows)])


def read_copy(path: Path) -> tuple[dict[str, Any], Predictions]:
    """The origin and the predictions."""
    try:
        header, *rows = (record for _, record in read_records(path))
        found = Predictions(DEFINITIONS[header[HEADER_KEY]], header["split"], [Prediction(**row) for row in rows])
        return header["origin"], found
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(path, "is damaged; import its predictions again, or delete it") from error


def _is_meant_as_predictions(path: Path) -> bool:
    """True for a damaged file with a task's name too, so that its reader can name the cause."""
    if path.suffix.lower() != ".json":
        return False
    try:
        record = Candidate(path).first_record
    except InputError:
        return named_task(path) is not None
    is_keyed_by_row = all(key.isdecimal() for key in record)
    return holds_predictions(record) or (is_keyed_by_row and named_task(path) is not None)


def _model_folder(file: Path) -> str:
    return next((folder.name for folder in file.parents if not split_of_folder(folder.name)), "")


def _files_of(model: str, path: Path, home: Home) -> list[Path]:
    """Of a folder with several models, the files in the folders that have this model's name."""
    files = [file.absolute() for file in files_under(path, home) if file.suffix.lower() == ".json"]
    if own := list(filter(_is_meant_as_predictions, (file for file in files if _model_folder(file) == model))):
        return own
    files = list(filter(_is_meant_as_predictions, files))
    if len(folders := sorted(set(map(_model_folder, files)))) > 1:
        raise ConfigError(
            f"{path} holds the predictions of several models: {', '.join(folders)}."
            " Give one model's folder, or one of these names with --model."
        )
    return files


class PredictionImporter(Importer):
    def takes(self, path: Path) -> bool:
        return any(map(_is_meant_as_predictions, path.rglob("*.[jJ][sS][oO][nN]") if path.is_dir() else [path]))

    def copy(self, home: Home, path: Path, model: str) -> Copied:
        copied, found = Copied(), dict[Key, tuple[Path, Predictions]]()
        for file in _files_of(model, path, home):
            try:
                predictions = read_predictions(file)
            except InputError as error:
                copied.problems.append(error.problem)
                continue
            key = Key(predictions.definition.name, predictions.split, model)
            if key in found:
                raise ConfigError(f"{found[key][0]} and {file} both hold {key.task_split}. Import one of them.")
            if Store(home).get("outputs", key) and not copy_path(home, key).is_file():
                raise ConfigError(f"{model} was run on {key.task_split} in this home. Give another name with --model.")
            found[key] = file, predictions
        for key, (file, predictions) in found.items():
            _keep_copy(home, key, file, predictions)
            copied.task_splits.append(TaskSplit(key.task, key.split))
        sizes = {key.task_split: len(predictions.rows) for key, (_, predictions) in found.items()}
        if other := [f"{name} {size}" for name, size in sizes.items() if size != PUBLISHED_ROWS]:
            cause = f"not the published {PUBLISHED_ROWS} rows, so scored but incomplete: {', '.join(other)}"
            copied.problems.append(Problem(str(path), cause, warning=True))
        return copied

    def model_of(self, copy: Path) -> str:
        return str(Candidate(copy).first_record.get("model", ""))

    def fingerprint(self, home: Home, key: Key) -> str | None:
        path = copy_path(home, key)
        return fingerprint(file_sha256(path), versions.READER.value) if path.is_file() else None

    def read(self, home: Home, key: Key) -> ImportedOutputs:
        origin, found = read_copy(path := copy_path(home, key))
        items = found.items(path)
        replies = [(item.item_id, row.prompt, row.reply) for item, row in zip(items, found.rows, strict=True)]
        return ImportedOutputs(replies, origin, len(replies) != PUBLISHED_ROWS, items)
