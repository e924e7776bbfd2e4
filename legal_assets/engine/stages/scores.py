"""Outputs to per-item counts, under both protocols. No model is involved."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import lru_cache, partial
from itertools import islice
from typing import Any, NamedTuple

import pyarrow as pa

from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.core.processes import Processes, usable_cores
from legal_assets.core.records import Item, Response, Status
from legal_assets.engine.stages.grading import grades_by_answer
from legal_assets.engine.stages.outputs import ROTATED_OUTPUTS, labels_of, stored_responses
from legal_assets.scoring.clusters import item_scores
from legal_assets.scoring.counts import PROTOCOLS, Protocol
from legal_assets.scoring.option_order import can_rotate, order_counts, original_letter, rotated
from legal_assets.store.facts import Scoring
from legal_assets.store.partitions import Draft, Partition
from legal_assets.store.schema import build_table, tables
from legal_assets.store.spool import Spool
from legal_assets.store.store import Store
from legal_assets.tasks.base import Task
from legal_assets.tasks.scorecard import GradesByScorer, Scorecard
from legal_assets.tasks.stored import scorecard_of, stored_items, streamed_items, task_of

_REPLIES_AT_ONCE = 100
_DOCUMENTS_FOR_PROCESSES = 2000

Row = dict[str, Any]


class _Reply(NamedTuple):
    item: Item
    mode: int | None
    sample: int | None
    response: Response
    grades: GradesByScorer
    # For each rotation of the options from 0 on, the reply and the letter in it. Empty unless all were answered.
    rotations: list[tuple[Response, str | None]]


def scores_fingerprint(outputs: Partition, scorer_version: str) -> str:
    return fingerprint(outputs.version, scorer_version)


def build_scores(store: Store, outputs: Partition, grades: Partition | None = None) -> Draft:
    run_id = outputs.run_id
    # Grades hold the files and the facts of their outputs.
    outputs = grades or outputs
    task, version = task_of(outputs), scorecard_of(outputs).version
    spools: dict[str, Spool] = {}
    for scored in _scored_batches(store, outputs, task):
        for name, rows in scored.items():
            if name not in spools:
                spools[name] = Spool(store.home, name)
            spools[name].extend(rows)
    facts = replace(outputs.facts, scoring=Scoring(version, run_id))
    return Draft("scores", outputs.key, scores_fingerprint(outputs, version), spools, facts, pinned=outputs.files)


def _scored_batches(store: Store, outputs: Partition, task: Task) -> Iterator[dict[str, pa.Table]]:
    replies = _replies(store, outputs, task)
    batches = iter(lambda: list(islice(replies, _REPLIES_AT_ONCE)), [])
    # A task that is asked in batches has whole documents for items, and only those repay starting the processes.
    if task.batch_size and outputs.rows.get("outputs", 0) >= _DOCUMENTS_FOR_PROCESSES and usable_cores() > 1:
        with closing(Processes("the scorer", usable_cores(), partial(_scorer, store.home, outputs))) as processes:
            yield from processes.map(batches)
    else:
        yield from map(_scorer(store.home, outputs), batches)


def _scorer(home: Home, outputs: Partition) -> Callable[[Sequence[_Reply]], dict[str, pa.Table]]:
    card, labels = scorecard_of(outputs), labels_of(outputs.key)
    card.use_home(home)

    def score(replies: Sequence[_Reply]) -> dict[str, pa.Table]:
        by_table: dict[str, list[Row]] = defaultdict(list)
        for name, row in _rows(card, replies):
            by_table[name].append(labels | row)
        return {name: build_table(name, rows) for name, rows in by_table.items()}

    return score


def _replies(store: Store, outputs: Partition, task: Task) -> Iterator[_Reply]:
    item_named, grades = _item_finder(store, outputs, task), grades_by_answer(store, outputs)
    rotated_outputs: dict[tuple[str, int | None], list[Response]] = defaultdict(list)
    for row in store.rows(outputs, ROTATED_OUTPUTS):
        rotated_outputs[row["item_id"], row["mode"]].append(Response(row["output"], cut_off=bool(row.get("cut_off"))))
    for item_id, mode, sample, response in stored_responses(store, outputs):
        if response.status is Status.FAILED and not task.scores_failures:
            continue
        item, turns = item_named(item_id), [response, *rotated_outputs.get((item_id, mode), ())]
        every_rotation = enumerate(turns) if len(turns) == len(item.options) > 1 and can_rotate(item.options) else ()
        rotations = [(each, _letter(task, rotated(item, steps), each)) for steps, each in every_rotation]
        yield _Reply(item, mode, sample, response, dict(grades.get((item_id, mode, sample), {})), rotations)


def _item_finder(store: Store, outputs: Partition, task: Task) -> Callable[[str], Item]:
    if not task.batch_size:
        return {item.item_id: item for item in stored_items(store, outputs)}.__getitem__
    # Outputs that were asked in batches are in the order of their items, so one item at a time is enough.
    remaining = streamed_items(store, outputs)
    return lru_cache(maxsize=1)(lambda item_id: next(item for item in remaining if item.item_id == item_id))


def _letter(task: Task, item: Item, response: Response) -> str | None:
    score = task.score(item, response, "official")
    return score.predicted if score else None


def _rows(card: Scorecard, replies: Sequence[_Reply]) -> Iterator[tuple[str, Row]]:
    verdicts: dict[Protocol, list[Row]] = {protocol: [] for protocol in PROTOCOLS}
    for reply in replies:
        item = reply.item
        for protocol in PROTOCOLS:
            verdicts[protocol] += _verdict(card, reply, protocol)
        for table, row in card.details(item, reply.response, reply.grades):
            sampled = {"sample": reply.sample} if "sample" in tables()[table].column_types else {}
            yield table, {"item_id": item.item_id, **sampled, **row}
        for steps, (response, letter) in enumerate(reply.rotations):
            chosen = original_letter(item, steps, letter)
            asked = {"item_id": item.item_id, "mode": reply.mode, "rotation": steps, "cut_off": response.cut_off}
            yield (
                "rotations",
                asked
                | {"output": response.output, "letter": letter, "chosen": chosen, "correct": chosen == item.answer},
            )
    for protocol, rows in verdicts.items():
        scores = item_scores([dict(row["counts"]) for row in rows], partial(card.metrics, protocol=protocol))
        yield from (("scores", {"score": score} | row) for row, score in zip(rows, scores, strict=True))


def _verdict(card: Scorecard, reply: _Reply, protocol: Protocol) -> Iterator[Row]:
    if score := card.score(reply.item, reply.response, protocol, reply.grades):
        order = order_counts(reply.item, [letter for _, letter in reply.rotations]) if reply.rotations else {}
        yield {
            "item_id": reply.item.item_id,
            "mode": reply.mode,
            "sample": reply.sample,
            "protocol": protocol,
            "cluster_id": reply.item.cluster_id,
            "predicted": score.predicted,
            "correct": score.counts.get("correct"),
            "unreadable": score.counts.get("unreadable"),
            "counts": [*score.counts.items(), *order.items()],
            **({} if score.value is None else {"score": score.value}),
        }
