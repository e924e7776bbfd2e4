"""The task and split that a file's path stands for."""

import re
import unicodedata
from pathlib import Path

from legal_assets.core.hub import HUB_PREFIX
from legal_assets.core.records import TaskSplit
from legal_assets.core.regexes import lazy_regex
from legal_assets.tasks.split_names import SPLIT_OF_WORD

DEFAULT_SPLIT = "test"

_SHARD = lazy_regex(r"(?:^|-)\d{5}-of-\d{5}(?:-[0-9a-f]+)?$|^\d{4,5}$")
_LONGEST_NAME = 100


def task_name(text: str) -> str:
    """Safe in a path, a glob and a shell: letters and digits of any script, `_` and `-`."""
    return re.sub(r"[^\w-]+", "_", unicodedata.normalize("NFC", text))[:_LONGEST_NAME].strip("_-") or "task"


def split_name(text: str) -> str:
    return SPLIT_OF_WORD.get(text.lower()) or task_name(text)


def is_shard(path: Path) -> bool:
    return bool(_SHARD.search(path.stem))


def named_split(path: Path) -> str | None:
    """The split of `test.csv`, `test-00000-of-00002.parquet` or `dev/exam.csv` beside `test/exam.csv`."""
    if split := SPLIT_OF_WORD.get(_SHARD.sub("", path.stem).lower()):
        return split
    # Many people work in a folder called `dev`, so the name alone is not enough.
    split = SPLIT_OF_WORD.get(path.parent.name.lower())
    fellows = (path.parent.parent / name / path.name for name, other in SPLIT_OF_WORD.items() if other != split)
    return split if split and (is_shard(path) or any(map(Path.is_file, fellows))) else None


def subset_of(path: Path) -> str:
    """What the file is called apart from its split and shard; nothing if only a Hub dataset's name says so."""
    for name in (_SHARD.sub("", path.stem), *(folder.name for folder in path.parents)):
        if _hub_dataset(path) and name == _snapshot(path).name:
            return ""
        if name and name.lower() not in SPLIT_OF_WORD and (name == path.stem or name not in ("data", "default")):
            return name
    return ""


def task_split_of(path: Path) -> TaskSplit:
    name = "_".join(filter(None, (_hub_dataset(path), subset_of(path))))
    return TaskSplit(task_name(name), named_split(path) or DEFAULT_SPLIT)


def whole_dataset(path: Path) -> str | None:
    """The Hub address or the folder of a table that is only a part of one, and so takes no task file beside it."""
    if _hub_dataset(path):
        return HUB_PREFIX + _snapshot(path).parent.parent.name.removeprefix("datasets--").replace("--", "/")
    return str(path.parent) if is_shard(path) else None


def _snapshot(path: Path) -> Path:
    return next((folder for folder in path.parents if folder.parent.name == "snapshots"), path)


def _hub_dataset(path: Path) -> str:
    """The Hub's client keeps a dataset under `datasets--OWNER--NAME/snapshots/COMMIT`."""
    repository = _snapshot(path).parent.parent.name
    return repository.rpartition("--")[2] if repository.startswith("datasets--") else ""
