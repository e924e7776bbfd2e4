"""A baseline file: each item's score and no text, to commit and to compare with in any home."""

import json
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from statistics import fmean
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from legal_assets.core.atomic import replacing
from legal_assets.core.errors import ConfigError, InputError
from legal_assets.core.hashing import fingerprint
from legal_assets.core.records import TaskSplit
from legal_assets.files.json_files import read_json
from legal_assets.scoring.counts import HEADLINE, Protocol
from legal_assets.store.partitions import Partition
from legal_assets.store.store import Store
from legal_assets.tasks.stored import streamed_items

_MARK = "legal-assets baseline"
# Another machine may compute the last digits differently.
DECIMALS = 4


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class ItemScore(_Record):
    score: float
    # An id survives an edit of its question, so this says whether it is the same item.
    hash: str


class TaskScores(_Record):
    task: str
    split: str
    judges: list[str]
    score: float
    items: dict[str, ItemScore]

    @classmethod
    def of(cls, store: Store, result: Partition, protocol: Protocol) -> "TaskScores":
        """An item's score is the mean over its modes and samples."""
        scores = defaultdict(list)
        for row in store.rows(result, "scores", ["item_id", "protocol", "score"]):
            if row["protocol"] == protocol and row["score"] is not None:
                scores[row["item_id"]].append(row["score"])
        items = {
            item.item_id: ItemScore(
                score=round(fmean(scores[item.item_id]), DECIMALS),
                hash=fingerprint(item.question, item.options, item.answer, item.context, item.documents)[:8],
            )
            for item in streamed_items(store, result)
            if item.item_id in scores
        }
        rows = store.rows(result, "metrics", ["protocol", "metric", "value"])
        headline = [row["value"] for row in rows if (row["protocol"], row["metric"]) == (protocol, HEADLINE)]
        return cls(
            task=result.key.task,
            split=result.key.split,
            judges=sorted(result.judges),
            score=round(fmean([value or 0.0 for value in headline] or [0.0]), DECIMALS),
            items=dict(sorted(items.items())),
        )


class _File(_Record):
    format: Literal["legal-assets baseline 1"]
    protocol: Protocol
    checksum: str
    tasks: list[TaskScores]


def _checksum(protocol: Protocol, tasks: list[TaskScores]) -> str:
    return fingerprint(protocol, [each.model_dump() for each in tasks])[:16]


def read_baseline(path: Path, protocol: Protocol) -> dict[TaskSplit, TaskScores]:
    again = "Restore it, or write it with `gate MODEL --save FILE`."
    try:
        file = _File.model_validate(read_json(path))
    except InputError as error:
        raise ConfigError(f"The baseline cannot be read. {error}. {again}") from None
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "its content"
        raise ConfigError(f"{path} is no baseline, or is damaged ({where}: {first['msg']}). {again}") from None
    if file.checksum != _checksum(file.protocol, file.tasks):
        raise ConfigError(f"The baseline {path} was edited or damaged after it was saved. {again}")
    if file.protocol != protocol:
        raise ConfigError(f"The baseline {path} holds {file.protocol} scores. Give --protocol {file.protocol}.")
    return {TaskSplit(each.task, each.split): each for each in file.tasks}


def refuse_to_overwrite(path: Path) -> None:
    if path.is_dir():
        raise ConfigError(f"--save takes a file, but {path} is a folder.")
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            if _MARK.encode() not in file.read(1000).replace(b"\0", b""):
                raise ConfigError(f"{path} exists and is no baseline, so --save will not write over it.")


def write_baseline(path: Path, protocol: Protocol, scores: Mapping[TaskSplit, TaskScores]) -> None:
    """The same scores give the same bytes, with a line for each item, so a commit shows what changed."""
    tasks = [scores[where] for where in sorted(scores)]
    head = {"format": f"{_MARK} 1", "protocol": protocol, "checksum": _checksum(protocol, tasks)}
    blocks = []
    for each in tasks:
        lines = (f"    {json.dumps(name)}: {json.dumps(item.model_dump())}" for name, item in each.items.items())
        opening = json.dumps(each.model_dump(exclude={"items"}))[:-1]
        blocks.append(f'  {opening}, "items": {{\n' + ",\n".join(lines) + "\n  }}")
    with replacing(path) as scratch:
        scratch.write_bytes((f'{json.dumps(head)[:-1]}, "tasks": [\n' + ",\n".join(blocks) + "\n]}\n").encode())
