"""The task and split that a dataset file's path names."""

import re
from pathlib import Path

from legal_assets.core.regexes import lazy_regex
from legal_assets.tasks.laiw.catalog import DEFINITIONS, TEST_SPLIT
from legal_assets.tasks.split_names import SPLIT_OF_WORD

# Longest first, so that legal_lc_tag is not taken for legal_lc.
_SHORT_NAMES = sorted((task.removeprefix("legal_") for task in DEFINITIONS), key=len, reverse=True)
_TASK = lazy_regex(rf"(?:^|_)(?:legal|laiw)_?({'|'.join(_SHORT_NAMES)})(?:_|$)")
# Enough for the Hub's cache: datasets--OWNER--legal-ar/snapshots/COMMIT/data/FILE.
_FOLDERS_UP = 4


def _words(name: str) -> list[str]:
    return re.findall("[a-z0-9]+", name.lower())


def task_in_name(name: str) -> str | None:
    found = _TASK.search("_".join(_words(name)))
    return f"legal_{found[1]}" if found else None


def task_of_path(path: Path, *, short_names: bool) -> str | None:
    """From the file's name, else the nearest folder's. With `short_names`, `ar.jsonl` and `ar/test.jsonl` count."""
    names = [path.stem, *(folder.name for folder in path.parents[:_FOLDERS_UP])]
    if short_names:
        names = [name if task_in_name(name) else f"legal_{name}" for name in names[:2]] + names[2:]
    return next(filter(None, map(task_in_name, names)), None)


def split_in_name(name: str) -> str | None:
    return next((SPLIT_OF_WORD[word] for word in _words(name) if word in SPLIT_OF_WORD), None)


def split_of_path(path: Path) -> str:
    return split_in_name(path.stem) or SPLIT_OF_WORD.get(path.parent.name.lower(), TEST_SPLIT)


def without_shard(path: Path) -> Path:
    """The same for test-00000-of-00002.parquet and test-00001-of-00002.parquet."""
    return path.with_name(re.sub(r"-\d+(?=-of-\d+)", "", path.name))
