"""The tables that a task file's `data` stands for, where that is a folder or a Hub dataset."""

from collections.abc import Sequence
from pathlib import Path

from legal_assets.files.tables import TABLE_SUFFIXES
from legal_assets.tasks.base import Source
from legal_assets.tasks.custom.definition import Definition
from legal_assets.tasks.custom.names import named_split, subset_of

# What `datasets` writes beside the rows.
_NOT_ROWS = ("dataset_info.json", "dataset_infos.json", "dataset_dict.json", "state.json")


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
    subset, splits = definition.settings.subset, sorted(set(filter(None, map(named_split, tables))))
    if splits and split not in splits:
        raise definition.error(f"{place} has no split {split!r}; set `split:` to one of {', '.join(splits)}", "data")
    tables = [path for path in tables if not splits or named_split(path) == split]
    subsets = sorted(set(map(subset_of, tables)))
    if not tables:
        raise definition.error(f"{place} gave no table", "data")
    if subset not in subsets and (subset or (splits and len(subsets) > 1)):
        raise definition.error(f"set `subset:` to one of {', '.join(subsets)}", "subset" if subset else "data")
    return [path for path in tables if subset in (None, subset_of(path))]
