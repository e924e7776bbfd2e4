"""Outputs to the judges' grades of each answer. The graded model is not asked."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from legal_assets.core import versions
from legal_assets.core.hashing import fingerprint
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Item, Request, Response, Status
from legal_assets.engine.asking.answering import Answer, cache_keys, cached_responses
from legal_assets.engine.asking.driver import Ask, tally_of
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.asking.solving import Graded, grade
from legal_assets.engine.stages.outputs import labels_of, stored_responses
from legal_assets.models.base import Backend
from legal_assets.scoring.judging.marking import Marking
from legal_assets.scoring.reasoning import without_reasoning
from legal_assets.store.facts import Grading
from legal_assets.store.partitions import Draft, Partition
from legal_assets.store.schema import build_table
from legal_assets.store.store import Store
from legal_assets.tasks.base import Task
from legal_assets.tasks.judge import Judge
from legal_assets.tasks.scorecard import GradesByScorer, Scorecard
from legal_assets.tasks.scorers import Grade, Scorer
from legal_assets.tasks.stored import scorecard_of, stored_items, task_of

# An item's id and the number of its sample.
AnswerName = tuple[str, int | None]


@dataclass(frozen=True)
class OpenAnswer:
    item: Item
    mode: int | None
    sample: int | None
    response: Response
    task: Task

    @property
    def name(self) -> AnswerName:
        return self.item.item_id, self.sample

    @property
    def text(self) -> str:
        return without_reasoning(self.response.output).strip()

    @property
    def marking(self) -> Marking:
        return self.task.marking(self.item)


def judge_backend(models: ModelPool, judge: str) -> Backend:
    """The run's options are for the graded model. A judge's settings come from models.yaml."""
    return models.backend(judge, RunOptions())


def judges_version(judges: Iterable[Backend], task: Task) -> str:
    """Results are comparable where this is the same."""
    scorers = ((each.name, each.version) for each in task.scorers if each.asks_judge)
    return fingerprint(sorted(fingerprint(each.identity()) for each in judges), versions.GRADING.value, *scorers)


def grades_fingerprint(outputs: Partition, judges: Sequence[str], version: str) -> str:
    return fingerprint(outputs.version, sorted(judges), version)


def open_answers(store: Store, result: Partition) -> list[OpenAnswer]:
    """Those of an outputs partition, or of one downstream of it."""
    task, items = task_of(result), {item.item_id: item for item in stored_items(store, result)}
    return [
        OpenAnswer(items[name], mode, sample, response, task)
        for name, mode, sample, response in stored_responses(store, result)
        if response.status is not Status.FAILED
    ]


def grades_by_answer(store: Store, result: Partition) -> Mapping[tuple[str, int | None, int | None], GradesByScorer]:
    """By item id, mode and sample."""
    found: dict[tuple[str, int | None, int | None], dict[str, list[Grade]]] = defaultdict(lambda: defaultdict(list))
    columns = ["item_id", "mode", "sample", "scorer", "grader", "grade", "reason", "criterion", "weight"]
    for row in store.rows(result, "grades", columns):
        its = Grade(row["grade"], row["reason"], row["criterion"], row["weight"], judge=row["grader"])
        found[row["item_id"], row["mode"], row["sample"]][row["scorer"] or Judge.name].append(its)
    return found


def stored_grades(store: Store, result: Partition) -> dict[AnswerName, float | None]:
    """Each answer's grade against its reference or rubric. Empty for a result without a judge."""
    if result.grading is None:
        return {}
    card, grades = scorecard_of(result), grades_by_answer(store, result)
    return {
        each.name: card.overall(each.item, grades[each.item.item_id, each.mode, each.sample])
        for each in open_answers(store, result)
    }


def build_grades(
    store: Store,
    models: ModelPool,
    outputs: Partition,
    judges: Sequence[str],
    run_id: str,
    *,
    use_cache: bool,
    retry: bool,
) -> Draft:
    """With `retry`, a cached reply that gave no grade is asked for again."""
    task, answers = task_of(outputs), open_answers(store, outputs)
    scorers, pairs = Scorecard(task, judged=True).graders, [(each.item, each.response) for each in answers]
    backends, by_judge = {judge: judge_backend(models, judge) for judge in judges}, {}
    for judge, backend in backends.items():
        if backend.uses_gpu:
            models.close()  # Two large models may not fit at once.
        unreadable = _unreadable_in_cache(backend, scorers, pairs) if retry else set()
        ask = _asking_again(models, backend, unreadable) if unreadable else models.asker(backend, use_cache=use_cache)
        by_judge[judge] = list(grade(judge, scorers, pairs, ask))
    return _draft(outputs, judges_version(backends.values(), task), backends, answers, by_judge, run_id)


def _unreadable_in_cache(judge: Backend, scorers: Sequence[Scorer], pairs: Sequence[tuple[Item, Response]]) -> set[str]:
    """The cache key of the last reply for each grade that the cached replies leave without a value."""
    key_of: dict[int, str] = {}

    def from_cache(requests: Sequence[Request]) -> list[Answer]:
        keys = cache_keys(judge, requests)
        found = cached_responses(judge, dict(zip(keys, requests, strict=True)))
        key_of.update({id(response): key for key, response in found.items()})
        return [Answer(found.get(key) or Response.failure("not cached"), computed=False) for key in keys]

    # The list keeps every reply alive, so that no id is used twice.
    graded = list(grade("", scorers, pairs, from_cache))
    last = (each.replies[-1] for its in graded for each in its.grades if each.value is None and each.replies)
    return {key_of[id(reply)] for reply in last if id(reply) in key_of and not reply.truncated}


def _asking_again(models: ModelPool, judge: Backend, unreadable: set[str]) -> Ask:
    return lambda requests: models.answer(judge, requests, not_from_cache=unreadable)


def _draft(
    outputs: Partition,
    version: str,
    backends: Mapping[str, Backend],
    answers: Sequence[OpenAnswer],
    by_judge: Mapping[str, Sequence[Graded]],
    run_id: str,
) -> Draft:
    labels, everything = labels_of(outputs.key), [each for its in by_judge.values() for each in its]
    tallies = {judge: tally_of(one for each in its for one in each.answers) for judge, its in by_judge.items()}
    lacking = (grade for each in everything for grade in each.grades if grade.value is None)
    grading = Grading(
        judges=list(backends),
        version=version,
        outputs=outputs.version,
        answers=len(answers),
        ungraded=_ungraded(everything),
        first_cause=next((each.reason for each in lacking), None),
        tallies=tallies,
        sent_to={name: backend.destination() for name, backend in backends.items()},
    )
    lineage = (
        {
            **labels,
            "grader": judge,
            "grader_revision": backend.identity().revision,
            "judges_version": version,
            **_usage(tallies[judge]),
            "ungraded": _ungraded(by_judge[judge]),
            "dagster_run_id": run_id,
            "graded_at": datetime.now(UTC),
        }
        for judge, backend in backends.items()
    )
    tables = {
        "grades": build_table("grades", (labels | row for row in _rows(answers, everything))),
        "gradings": build_table("gradings", lineage),
    }
    wanted = grades_fingerprint(outputs, list(backends), version)
    return Draft("grades", outputs.key, wanted, tables, replace(outputs.facts, grading=grading), pinned=outputs.files)


def _ungraded(graded: Iterable[Graded]) -> int:
    return len({each.index for each in graded for grade in each.grades if grade.value is None})


def _usage(tally: Counter[str]) -> dict[str, float | None]:
    counts = {name: tally[name] for name in ("requests", "failed", "prompt_tokens", "output_tokens")}
    return {**counts, "cost_usd": None if tally["unpriced"] else tally["cost_usd"]}


def _rows(answers: Sequence[OpenAnswer], graded: Iterable[Graded]) -> Iterator[dict[str, Any]]:
    for each in graded:
        answer = answers[each.index]
        for its in each.grades:
            yield {
                "item_id": answer.item.item_id,
                "mode": answer.mode,
                "sample": answer.sample,
                "scorer": each.scorer,
                "grader": its.judge,
                "criterion": its.criterion,
                "grade": its.value,
                "reason": its.reason,
                "weight": its.weight,
                "attempts": len(its.replies),
                "reply": its.replies[-1].output if its.replies else None,
            }
