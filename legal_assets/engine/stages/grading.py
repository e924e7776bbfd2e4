"""Outputs to a judge's verdict on each answer. The graded model is not asked."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from statistics import fmean
from typing import Any

from legal_assets.core import versions
from legal_assets.core.hashing import fingerprint
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Form, Item, Method, Request, Response, Status
from legal_assets.engine.asking.answering import Answer
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.stages.outputs import labels_of, stored_responses, tally_of
from legal_assets.models.base import Backend
from legal_assets.scoring.judging.marking import Criterion, Marking
from legal_assets.scoring.judging.prompts import ATTEMPTS, judge_prompt
from legal_assets.scoring.judging.verdicts import Verdict, read_verdict
from legal_assets.scoring.reasoning import without_reasoning
from legal_assets.store.partitions import Draft, Key, Partition
from legal_assets.store.schema import build_table
from legal_assets.store.store import Store
from legal_assets.tasks.stored import GRADING, require, stored_items, task_of

_BUDGET = 512
# For a judge that ran out of tokens while reasoning. More tokens do not help one that is only verbose.
_BUDGET_FOR_THINKING = 4096
# Each prompt may hold a long document, so only so many are built at a time.
_PARTS_AT_ONCE = 2000
_EMPTY = Verdict(0.0, "The answer is empty, so no judge was asked.")


@dataclass(frozen=True)
class OpenAnswer:
    item: Item
    sample: int | None
    # Without the model's reasoning.
    text: str
    marking: Marking

    @property
    def name(self) -> tuple[str, int | None]:
        return self.item.item_id, self.sample


@dataclass
class Part:
    """One answer against its reference or one criterion, and what one judge made of it."""

    answer: OpenAnswer
    criterion: Criterion | None
    verdict: Verdict = _EMPTY
    replies: list[Answer] = field(default_factory=list)

    @property
    def earns_nothing(self) -> bool:
        """An empty answer has no merit, but it can have a fault such as an omission."""
        return not self.answer.text and (self.criterion is None or self.criterion.weight > 0)

    def request(self) -> Request:
        prompt = judge_prompt(self.answer.marking, self.answer.text, self.criterion, len(self.replies))
        cut = (each.response.output for each in self.replies if each.response.cut_off)
        budget = _BUDGET if all(without_reasoning(text).strip() for text in cut) else _BUDGET_FOR_THINKING
        return Request(self.answer.item.item_id, prompt, Form.TEXT, Method.GENERATE, max_tokens=budget)

    def hear(self, reply: Answer) -> bool:
        """Take in the judge's reply, and say whether asking in other words could still give a verdict."""
        self.replies.append(reply)
        self.verdict = read_verdict(reply.response, self.criterion.scale if self.criterion else None, self.answer.text)
        # The back end has already tried a failed request again.
        return (
            self.verdict.grade is None and reply.response.status is not Status.FAILED and not reply.response.truncated
        )


def judge_backend(models: ModelPool, judge: str) -> Backend:
    """The run's options are for the graded model. A judge's settings come from models.yaml."""
    return models.backend(judge, RunOptions())


def judges_version(judges: Iterable[Backend]) -> str:
    """Results are comparable where this is the same."""
    return fingerprint(sorted(fingerprint(each.identity()) for each in judges), versions.GRADING.value)


def grades_fingerprint(outputs: Partition, judges: Sequence[str], version: str) -> str:
    return fingerprint(outputs.version, sorted(judges), version)


def open_answers(store: Store, result: Partition) -> list[OpenAnswer]:
    """Those of an outputs partition, or of one downstream of it."""
    task, items = task_of(result), {item.item_id: item for item in stored_items(store, result)}
    return [
        OpenAnswer(items[name], sample, without_reasoning(response.output).strip(), task.marking(items[name]))
        for name, _, sample, response in stored_responses(store, result)
        if response.status is not Status.FAILED
    ]


def parts_of(answers: Iterable[OpenAnswer]) -> list[Part]:
    return [Part(answer, criterion) for answer in answers for criterion in answer.marking.parts]


def ask_judge(
    models: ModelPool, judge: Backend, parts: Sequence[Part], *, use_cache: bool = True, again: bool = False
) -> None:
    """Give each part its verdict. With `again`, one that the cache leaves without a verdict is asked once more."""
    for start in range(0, len(parts), _PARTS_AT_ONCE):
        waiting = parts[start : start + _PARTS_AT_ONCE]
        for attempt in range(1, ATTEMPTS + 1):
            requests = [part.request() for part in waiting]
            replies = models.answer(judge, requests, use_cache=use_cache) if requests else []
            waiting = [part for part, reply in zip(waiting, replies, strict=True) if part.hear(reply)]
            if again and attempt == ATTEMPTS:
                stuck = [part for part in waiting if not part.replies[-1].computed]
                for part in stuck:
                    part.replies.pop()
                replies = models.answer(judge, [part.request() for part in stuck], use_cache=False) if stuck else []
                for part, reply in zip(stuck, replies, strict=True):
                    part.hear(reply)


def grade_of(marking: Marking, by_judge: Iterable[Sequence[float | None]]) -> float | None:
    """The mean of the judges' totals. One missing verdict leaves the whole answer ungraded."""
    totals = []
    for verdicts in by_judge:
        if None in verdicts:
            return None
        totals.append(marking.total([each for each in verdicts if each is not None]))
    return fmean(totals) if totals else None


def stored_grades(store: Store, result: Partition) -> dict[tuple[str, int | None], float | None]:
    """Each answer's grade, by item id and sample. Empty for a result without a judge."""
    if GRADING not in result.meta:
        return {}
    verdicts: dict[tuple[str, int | None], dict[str, list[float | None]]] = defaultdict(lambda: defaultdict(list))
    for row in store.rows(result, "grades", ["item_id", "sample", "grader", "grade"]):
        verdicts[row["item_id"], row["sample"]][row["grader"]].append(row["grade"])
    return {each.name: grade_of(each.marking, verdicts[each.name].values()) for each in open_answers(store, result)}


def current_grades(store: Store, outputs: Partition) -> Partition | None:
    """The stored grades, if they are of these outputs."""
    grades = store.get("grades", outputs.key)
    return (
        grades if grades and not grades.damaged_files and grades.meta[GRADING]["outputs"] == outputs.version else None
    )


def store_grades(
    store: Store, models: ModelPool, key: Key, judges: Sequence[str], run_id: str = "", *, use_cache: bool = True
) -> None:
    outputs, stored = require(store, "outputs", key), store.get("grades", key)
    if not judges:
        store.retire([stored] if stored else [])
        return
    backends = {judge: judge_backend(models, judge) for judge in judges}
    version = judges_version(backends.values())
    wanted = grades_fingerprint(outputs, judges, version)
    again = stored is not None and stored.fingerprint == wanted and not stored.damaged_files
    if stored and again and not stored.meta[GRADING]["ungraded"]:
        return
    answers, by_judge = open_answers(store, outputs), {}
    for judge, backend in backends.items():
        if backend.uses_gpu:
            models.close()  # Two large models may not fit at once.
        by_judge[judge] = parts_of(answers)
        asked = [part for part in by_judge[judge] if not part.earns_nothing]
        ask_judge(models, backend, asked, use_cache=use_cache, again=again)
    grading = store.commit(_draft(outputs, wanted, version, backends, by_judge, run_id), run_id).meta[GRADING]
    for judge, tally in grading["tallies"].items():
        models.judge_tallies.setdefault(judge, Counter()).update(tally)


def _draft(
    outputs: Partition,
    wanted: str,
    version: str,
    backends: dict[str, Backend],
    by_judge: dict[str, list[Part]],
    run_id: str,
) -> Draft:
    labels, everything = labels_of(outputs.key), [part for parts in by_judge.values() for part in parts]
    lacking = [part for part in everything if part.verdict.grade is None]
    tallies = {judge: _tally(parts) for judge, parts in by_judge.items()}
    grading = {
        "judges": list(backends),
        "version": version,
        "outputs": outputs.version,
        "answers": len({part.answer.name for part in everything}),
        "ungraded": len({part.answer.name for part in lacking}),
        "first_cause": lacking[0].verdict.reason if lacking else None,
        "tallies": tallies,
    }
    lineage = (
        {
            **labels,
            "grader": judge,
            "grader_revision": backend.identity().revision,
            "judges_version": version,
            **{name: tallies[judge][name] for name in ("requests", "failed", "prompt_tokens", "output_tokens")},
            "cost_usd": None if tallies[judge]["unpriced"] else tallies[judge]["cost_usd"],
            "ungraded": len({part.answer.name for part in by_judge[judge] if part.verdict.grade is None}),
            "dagster_run_id": run_id,
            "graded_at": datetime.now(UTC),
        }
        for judge, backend in backends.items()
    )
    tables = {
        "grades": build_table("grades", (labels | row for row in _rows(by_judge))),
        "gradings": build_table("gradings", lineage),
    }
    return Draft("grades", outputs.key, wanted, tables, {**outputs.meta, GRADING: grading}, pinned=outputs.files)


def _tally(parts: Iterable[Part]) -> dict[str, float]:
    total: Counter[str] = Counter()
    for reply in (reply for part in parts for reply in part.replies):
        total.update(tally_of(reply))
    return {name: total[name] for name in tally_of(Answer(Response(""), computed=False))}


def _rows(by_judge: dict[str, list[Part]]) -> Iterator[dict[str, Any]]:
    for judge, parts in by_judge.items():
        for part in parts:
            yield {
                "item_id": part.answer.item.item_id,
                "grader": judge,
                "criterion": part.criterion and part.criterion.text,
                "grade": part.verdict.grade,
                "reason": part.verdict.reason,
                "weight": part.criterion and part.criterion.weight,
                "sample": part.answer.sample,
                "attempts": len(part.replies),
                "reply": part.replies[-1].response.output if part.replies else None,
            }
