"""The data that a `citations` command is pointed at."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from legal_assets.core.bundled import SAMPLE
from legal_assets.core.errors import ConfigError
from legal_assets.core.records import TaskSplit
from legal_assets.tasks.base import SAMPLE_SPLIT, Source
from legal_assets.tasks.citations.layout import SPLITS, Dataset, find_splits, group_files
from legal_assets.tasks.citations.task import TASK

BUNDLED = SAMPLE / "citations"
DATA_VARIABLE = "BENCH_DATA_DIR"


@dataclass(frozen=True)
class Choice:
    folder: Path
    split: str
    datasets: list[Dataset]
    # What the user should know about how the data was chosen.
    remark: str | None = None
    # True where the home reads these files as this split already.
    in_home: bool = False

    @property
    def task_split(self) -> TaskSplit:
        return TaskSplit(TASK, self.split)

    @property
    def files(self) -> list[Path]:
        return [path for dataset in self.datasets for path in dataset.files]


def given_folder(option: Path | None) -> Path | None:
    folder = option or os.environ.get(DATA_VARIABLE)
    # Links are kept, as for `--data`, because a name can tell the split.
    return Path(os.path.abspath(Path(folder).expanduser())) if folder else None  # noqa: PTH100


def choose_in_folder(folder: Path, asked: str | None, default: str) -> Choice:
    """The split that is asked for. If none is, the one that the folder itself is, or else the default."""
    wanted, found = _split_named(asked or default), find_splits(folder)
    if not found:
        forms = "documents.jsonl with annotations.jsonl, a Hugging Face Arrow folder or CoNLL files"
        raise ConfigError(f"{folder} holds no citation data with annotations. Expected {forms}.")
    if folder.resolve().is_relative_to(BUNDLED):
        return Choice(folder, SAMPLE_SPLIT, group_files(found[None]), "These documents are the invented sample.")
    if wanted in found:
        return Choice(folder, wanted, group_files(found[wanted]))
    if None in found and wanted in SPLITS:
        remark = f"{folder} names no split, so all of its documents are taken as the split {wanted}."
        return Choice(folder, wanted, group_files(found[None]), remark)
    (split, files), *others = found.items()
    if split and not asked and not others and folder in (files[0][0], files[0][0].parent):
        return Choice(folder, split, group_files(files))
    available = ", ".join(sorted(filter(None, found))) or ", ".join(SPLITS)
    raise ConfigError(f"{folder} has no split {wanted!r}. Available: {available}.")


def choose_remembered(sources: Sequence[Source], asked: str | None, default: str) -> Choice:
    """The home's data for the split, or the sample if the home has no citation data at all."""
    wanted = _split_named(asked or default)
    available = {fed.split for source in sources for fed in source.feeds if fed.task == TASK} - {SAMPLE_SPLIT}
    if not available or wanted == SAMPLE_SPLIT:
        sample = choose_in_folder(BUNDLED, None, default)
        remark = f"{sample.remark} Give yours with -d or {DATA_VARIABLE}."
        return Choice(sample.folder, sample.split, sample.datasets, remark)
    if wanted not in available:
        raise ConfigError(f"The home has no split {wanted!r}, only {', '.join(sorted(available))}. Give data with -d.")
    feeding = [source for source in sources if TaskSplit(TASK, wanted) in source.feeds]
    folder = Path(os.path.commonpath([source.path.parent for source in feeding]))
    return Choice(folder, wanted, group_files((source.path, source.kind) for source in feeding), in_home=True)


def _split_named(name: str) -> str:
    if name not in (*SPLITS, "dev", SAMPLE_SPLIT):
        raise ConfigError(f"Unknown split {name!r}. Choose from: {', '.join(SPLITS)}.")
    return "validation" if name == "dev" else name
