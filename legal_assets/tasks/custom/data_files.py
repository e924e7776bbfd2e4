"""The tables that a task file's `data` stands for, where that is a folder or a Hub dataset."""

import re
from collections.abc import Sequence
from pathlib import Path

from legal_assets.core.errors import namesake_error
from legal_assets.files.tables import TABLE_SUFFIXES
from legal_assets.tasks.base import Source
from legal_assets.tasks.custom.definition import Definition
from legal_assets.tasks.custom.names import named_split, subset_of
from legal_assets.tasks.split_names import SPLIT_OF_WORD

# What `datasets` writes beside the rows.
_NOT_ROWS = ("dataset_info.json", "dataset_infos.json", "dataset_dict.json", "state.json")
# The words that `datasets` looks for, anywhere in the name of a file or a folder.
_SPLIT_OF_WORD = SPLIT_OF_WORD | {"training": "train"} | dict.fromkeys(("testing", "eval", "evaluation"), "test")


def data_files(definition: Definition, split: str, sources: Sequence[Source]) -> list[Path]:
    files: list[Path] = []
    for place in definition.data.get(split, ()):
        if Path(place).is_file():
            files.append(Path(place))
            continue
        held = [each.path for each in sources if each.location == place or each.path.is_relative_to(place)]
        tables = [path for path in held if path.suffix.lower() in TABLE_SUFFIXES and path.name not in _NOT_ROWS]
        files += _of_split(definition, place, split, [path for path in tables if path != definition.examples])
    return list(dict.fromkeys(files))


def _of_split(definition: Definition, place: str, split: str, tables: list[Path]) -> list[Path]:
    """The files of one subset and split, in a folder or a Hub dataset."""
    split_of = {path: named_split(path) or _split_among_words(definition, place, path) for path in tables}
    subset, splits = definition.settings.subset, sorted(set(filter(None, split_of.values())))
    is_plainly_named = any(map(named_split, tables))
    if len(splits) == 1 and not is_plainly_named and not all(split_of.values()):
        named = next(path.name for path in tables if split_of[path])
        cause = f"in {place}, {named} is named after a split, and other tables are not; list the files under `data:`"
        raise definition.error(cause, "data")
    if splits and split not in splits:
        raise definition.error(f"{place} has no split {split!r}; set `split:` to one of {', '.join(splits)}", "data")
    tables = [path for path in tables if not splits or split_of[path] == split]
    subsets = sorted(set(map(subset_of, tables)))
    if not tables:
        raise definition.error(f"{place} gave no table", "data")
    if subset not in subsets and (subset or (len(subsets) > 1 and any(map(named_split, tables)))):
        raise definition.error(f"set `subset:` to one of {', '.join(subsets)}", "subset" if subset else "data")
    return [path for path in tables if subset in (None, subset_of(path))]


def _split_among_words(definition: Definition, place: str, path: Path) -> str | None:
    """The split of `train_data.csv` or `test-set/exam.csv`. A folder's name counts before the file's."""
    inner = path.relative_to(place) if path.is_relative_to(place) else Path(path.name)
    for name in (inner.parent.as_posix(), inner.stem):
        splits = {_SPLIT_OF_WORD.get(word) for word in re.split(r"[-._ /0-9]+", name.lower())} - {None}
        if len(splits) > 1:
            raise definition.error(f"{inner} is named after several splits; list the files under `data:`", "data")
        if splits:
            return splits.pop()
    return None


def refuse_namesakes(task: str, claimants: Sequence[Path]) -> None:
    """Several files that give one task name, oldest first. Taking either would score questions that were not meant."""
    if len(claimants) > 1:
        raise namesake_error(task, claimants[0], claimants[-1])
