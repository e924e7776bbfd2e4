"""One result's answers, ready to be paired item by item with another's."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from statistics import fmean
from statistics import mode as commonest
from typing import Any

import numpy as np

from legal_assets.core.errors import ConfigError
from legal_assets.core.hashing import fingerprint
from legal_assets.core.records import TaskSplit
from legal_assets.scoring.counts import Protocol
from legal_assets.scoring.intervals import NO_SPREAD
from legal_assets.scoring.paired import Contrast, Scoring, contrast_of, weighted_mean
from legal_assets.store.partitions import Key, Partition
from legal_assets.store.store import Store
from legal_assets.tasks.base import IMPORTED_SPLIT
from legal_assets.tasks.stored import PINNED_ITEMS, scorecard_of, streamed_items

# An item's id and its mode. Where one mode is compared it is None, so that this mode pairs with any other.
Asked = tuple[str, int | None]
SAME_JUDGE = "Run both with the same --judge."


@dataclass(frozen=True)
class Flip:
    """An item that the two sides score differently. Of several samples, it shows one with the commonest answer."""

    item_id: str
    mode: int | None
    answer: str
    predicted_a: str | None
    predicted_b: str | None
    score_a: float
    score_b: float
    reply_a: str
    reply_b: str


class Answers:
    """The counts of each item and mode. An item's samples are averaged, so they weigh as much as one answer."""

    def __init__(self, store: Store, result: Partition, protocol: Protocol, mode: int | None) -> None:
        import pyarrow.compute as pc  # Slow to import, and a run of one model pairs nothing.

        self._store, self.result, self._protocol, self._mode = store, result, protocol, mode
        self.metrics = partial(scorecard_of(result).metrics, protocol=protocol)
        table = store.table(result, "scores", ["item_id", "mode", "protocol", "cluster_id", "counts"])
        table = table.filter(pc.field("protocol") == protocol)
        table = table if mode is None else table.filter(pc.field("mode") == mode)
        modes = table["mode"].to_pylist() if mode is None else [None] * len(table)
        self.position: dict[Asked, int] = {}
        asked = zip(table["item_id"].to_pylist(), modes, strict=True)
        rows = np.array([self.position.setdefault(each, len(self.position)) for each in asked], dtype=np.int64)
        _, first, samples = np.unique(rows, return_index=True, return_counts=True)
        self._clusters = np.array(table["cluster_id"].to_pylist(), dtype=np.str_)[first]

        counts = table["counts"].combine_chunks()
        names = counts.keys.dictionary_encode()
        cells = np.repeat(rows, np.diff(counts.offsets.to_numpy())), names.indices.to_numpy()
        self._names = np.array(names.dictionary.to_pylist(), dtype=np.str_)
        self._counts = np.zeros((len(self.position), len(self._names)))
        np.add.at(self._counts, cells, counts.items.to_numpy())
        self._counts /= samples[:, None]
        # A metric may ask whether a count occurs at all, as a mean over the labels does.
        self._occurs = np.zeros(self._counts.shape, dtype=np.bool_)
        self._occurs[cells] = True

    def by_mode(self, asked: Sequence[Asked]) -> dict[int | None, Scoring]:
        return self._all_by_mode if len(asked) == len(self.position) else self._by_mode(asked)

    @cached_property
    def _all_by_mode(self) -> dict[int | None, Scoring]:
        return self._by_mode(list(self.position))

    def _by_mode(self, asked: Sequence[Asked]) -> dict[int | None, Scoring]:
        rows, found = defaultdict(list), {}
        for each in asked:
            rows[each[1]].append(self.position[each])
        for mode, its in rows.items():
            occurs = self._occurs[its].any(axis=0)
            names, counts = self._names[occurs].tolist(), self._counts[its][:, occurs]
            found[mode] = Scoring.of(self._clusters[its], names, counts, self.metrics)
        return found

    @cached_property
    def contents(self) -> dict[str, str]:
        return _contents(self._store, self.result)

    @cached_property
    def prompts(self) -> dict[str, tuple[str, str]]:
        """By item id, the prompt and what is left of it without the start and the end that all of them share."""
        rows = self._store.rows(self.result, "outputs", ["item_id", "prompt"])
        prompts = {row["item_id"]: "".join((row["prompt"] or "").split()) for row in rows}
        start = len(os.path.commonprefix(list(prompts.values())))  # noqa: RUF071 (these are not paths)
        end = len(os.path.commonprefix([prompt[start:][::-1] for prompt in prompts.values()]))  # noqa: RUF071
        return {item_id: (prompt, prompt[start : len(prompt) - end] or prompt) for item_id, prompt in prompts.items()}

    def right_answers(self) -> dict[str, str]:
        items = self._store.rows(self.result, PINNED_ITEMS, ["item_id", "answer"])
        return {item["item_id"]: item["answer"] for item in items}

    def verdicts(self) -> dict[Asked, tuple[str | None, float, str]]:
        """What was read from the reply, its score, and the reply."""
        keys = ["item_id", "mode", "sample"]
        outputs = self._store.rows(self.result, "outputs", [*keys, "output"])
        replies = {tuple(row[key] for key in keys): row["output"] for row in outputs}
        samples: dict[Asked, list[dict[str, Any]]] = defaultdict(list)
        for row in self._store.rows(self.result, "scores", [*keys, "protocol", "predicted", "score"]):
            if row["protocol"] == self._protocol and self._mode in (None, row["mode"]):
                samples[row["item_id"], row["mode"] if self._mode is None else None].append(row)
        found = {}
        for asked, rows in samples.items():
            predicted = commonest(row["predicted"] for row in rows)
            shown = next(row for row in rows if row["predicted"] == predicted)
            found[asked] = predicted, fmean(row["score"] for row in rows), replies[tuple(shown[key] for key in keys)]
        return found


def _contents(store: Store, partition: Partition) -> dict[str, str]:
    """By item id, a hash of each item: as a result asked it, or as a partition of `items` has it now."""
    return {item.item_id: fingerprint(replace(item, source="")) for item in streamed_items(store, partition)}


def changed_items(store: Store) -> Iterator[tuple[str, str, str, str]]:
    """The model, task, split and id of each item that was edited after that model answered it."""
    stored = store.all("metrics")
    for items in store.all("items"):
        results = (each for each in stored if each.key.task_split == items.key.task_split)
        older = [each for each in results if each.asking.dataset_version != items.version and not each.damaged_files]
        now = _contents(store, items) if older and not items.damaged_files else {}
        for result in older:
            for item_id, content in _contents(store, result).items():
                if now.get(item_id, content) != content:
                    yield result.key.model, *result.key.task_split, item_id


def question_groups(store: Store, results: Sequence[Partition]) -> dict[tuple[str, str, str, str], str]:
    """For each imported answer, by model, task, split and id: the first model that answered the same question there."""
    found: dict[tuple[str, str, str, str], str] = {}
    earlier: dict[TaskSplit, list[Answers]] = defaultdict(list)
    for result in (each for each in results if each.key.split == IMPORTED_SPLIT):
        answers, where = Answers(store, result, "official", None), result.key.task_split
        waiting = set(answers.position)
        for other in (*earlier[where], answers):
            if not waiting:
                break
            shared = [asked for asked in answers.position if asked in other.position]
            same = waiting & set(shared if other is answers else _same_questions(answers, other, shared))
            found |= {(result.key.model, *where, item_id): other.result.key.model for item_id, _ in same}
            waiting -= same
        earlier[where].append(answers)
    return found


def row_clusters(store: Store, tasks: Sequence[TaskSplit]) -> dict[TaskSplit, dict[str, str]]:
    """New names for the clusters that are named after their rows, as row 7 of one task is not row 7 of another.

    Two such clusters keep one name if their rows share a question, a passage or a document as well as the id.
    """
    found: dict[TaskSplit, dict[str, str]] = {}
    named: dict[str, str] = {}
    for where in tasks:
        stored = store.get("items", Key(*where))
        items = list(streamed_items(store, stored)) if stored else []
        rows = [item for item in items if item.item_id == item.cluster_id]
        names = found[where] = {}
        for item in rows if len(rows) == len({item.cluster_id for item in items}) else ():
            texts = [item.question, item.context.get("context"), *(each.text for each in item.documents)]
            ties = [fingerprint(item.item_id, text) for text in texts if text]
            names[item.item_id] = next((named[tie] for tie in ties if tie in named), f"{where}/{item.item_id}")
            named |= dict.fromkeys(ties, names[item.item_id])
    return found


def judged_differently(a: Partition, b: Partition) -> str | None:
    """Why the two results cannot be compared, if they were not graded alike. It ends with `SAME_JUDGE`."""
    if (a.grading and a.grading.version) == (b.grading and b.grading.version):
        return None
    first, second = (", ".join(each.judges) or "no judge" for each in (a, b))
    return (
        f"On {a.key.task_split}, {a.key.model} was graded by {first} and {b.key.model} by {second}, "
        f"so their scores cannot be compared. {SAME_JUDGE}"
    )


def _same_questions(a: Answers, b: Answers, shared: list[Asked]) -> list[Asked]:
    """An imported item is named by its place and its truth, which another question can have too."""
    same_truths = len(shared) == min(len(a.position), len(b.position))
    if any(len(set(side.prompts.values())) < 2 for side in (a, b)):
        # The prompts are missing or cut short, so only the same truth in every place shows that the order is the same.
        return shared if same_truths else []
    # Each model may have its own template around the question, and may have had its longest prompts cut.
    pairs = ((asked, *a.prompts[asked[0]], *b.prompts[asked[0]]) for asked in shared)
    same = [asked for asked, whole_a, own_a, whole_b, own_b in pairs if own_a in whole_b and own_b in whole_a]
    return shared if same_truths and 2 * len(same) > len(shared) else same


@dataclass(frozen=True)
class Pairing:
    a: Answers
    b: Answers
    shared: list[Asked]
    # Items that differ between the two sides' dataset versions. None if the version is the same.
    edited: int | None
    # Imported outputs in the same place and with the same truth, but not known to answer the same question.
    mismatched: int = 0

    @classmethod
    def of(cls, a: Answers, b: Answers) -> "Pairing":
        if cause := judged_differently(a.result, b.result):
            raise ConfigError(cause)
        shared = [asked for asked in a.position if asked in b.position]
        if a.result.key.split == IMPORTED_SPLIT:
            same = _same_questions(a, b, shared)
            return cls(a, b, same, None, len(shared) - len(same))
        if a.result.asking.dataset_version == b.result.asking.dataset_version:
            return cls(a, b, shared, None)
        # An id survives an edit of its question, so the content decides what is the same item.
        edited = {item_id for item_id, _ in shared if a.contents[item_id] != b.contents[item_id]}
        return cls(a, b, [asked for asked in shared if asked[0] not in edited], len(edited))

    def contrast(self) -> Contrast:
        """The mean of the modes."""
        a, b = self.a.by_mode(self.shared), self.b.by_mode(self.shared)
        return weighted_mean([(1.0, contrast_of(a[mode], b[mode], self.a.metrics)) for mode in a])

    def flips(self) -> list[Flip]:
        """The largest differences first."""
        a, b, answers = self.a.verdicts(), self.b.verdicts(), self.a.right_answers()
        flips = []
        for asked in self.shared:
            (predicted_a, score_a, reply_a), (predicted_b, score_b, reply_b) = a[asked], b[asked]
            if abs(score_a - score_b) > NO_SPREAD:
                item_id, mode = asked
                flips.append(
                    Flip(item_id, mode, answers[item_id], predicted_a, predicted_b, score_a, score_b, reply_a, reply_b)
                )
        return sorted(flips, key=lambda flip: -abs(flip.score_a - flip.score_b))
