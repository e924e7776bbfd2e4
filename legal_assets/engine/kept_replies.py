"""Which cached replies stay when files are erased. A cache key is a hash, so it does not tell what was asked."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from legal_assets.core.errors import LegalAssetsError
from legal_assets.core.hashing import fingerprint
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Item, Request, Response
from legal_assets.engine.asking.answering import Answer, cache_keys, cached_responses, response_cache
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.asking.requests import attempts_on
from legal_assets.engine.asking.solving import grade, solve
from legal_assets.engine.stages.grading import OpenAnswer, judge_backend, open_answers
from legal_assets.engine.stages.outputs import can_take
from legal_assets.engine.stages.reviewing import shown
from legal_assets.models.base import Backend
from legal_assets.store import history
from legal_assets.store.partitions import Partition
from legal_assets.store.store import Store
from legal_assets.tasks.scorecard import Scorecard
from legal_assets.tasks.stored import stored_sources, task_of

# A server's own words about a reply, which hold nothing of the prompt.
_ABOUT_THE_SERVER = ("served_by", "finish_reason")


class KeptReplies:
    """A reply stays if it was asked for a file that has nothing to do with the erased ones, or if remaining items ask
    for it again and it cites none of them. One that names no file, as in a home of release 0.1, also stays if a
    remaining result holds its text.
    """

    def __init__(
        self,
        store: Store,
        after: Store,
        erased: Sequence[Partition],
        tasks: Collection[str],
        is_erased: Callable[[str], bool],
    ) -> None:
        """`erased` are partitions of `store` on these `tasks`, and `after` has read the data that remains."""
        self._store, self._tasks = store, tasks
        gone = {(each.asset, each.key, each.version) for each in erased}
        stored = [*store.all(trials=True), *(history.load(record)[0] for record in history.records(store.home))]
        remaining = [each for each in stored if (each.asset, each.key, each.version) not in gone]
        files = {*_input_paths(remaining), *(str(source.path) for source in stored_sources(after))}
        self._unconcerned = {path for path in files - _input_paths(erased) if not is_erased(path)}
        self._erased_names = {_bare_name(path) for path in _input_paths(erased) if is_erased(path)}
        self._texts: set[str] = set()
        # The versions of the answers that remain on those tasks, by which reviews name them.
        self.answers: set[str] = set()
        for partition in {(each.files.get("outputs"), each.files.get("grades")): each for each in remaining}.values():
            self._note_texts(partition)
        self._asked: dict[Path, set[str]] = defaultdict(set)
        with closing(ModelPool(store.home)) as models:
            for items in after.all("items"):
                for model in store.home.recall("models"):
                    with suppress(LegalAssetsError):  # The model may be gone, and nothing can then ask it again.
                        self._ask_the_cache(after, models, items, model, remaining)

    def keeps(self, folder: Path, key: str, record: Mapping[str, Any]) -> bool:
        if key in self._asked[folder]:
            return True
        if origin := record.get("origin"):
            return origin in self._unconcerned
        return (
            not record.get("error")
            and _text_of(record["output"], record.get("detail"), record.get("sources")) in self._texts
        )

    def _note_texts(self, partition: Partition) -> None:
        for row in self._store.rows(partition, "outputs", ["output", "detail", "sources"]):
            detail, sources = (json.loads(row[name] or "null") for name in ("detail", "sources"))
            self._texts.add(_text_of(row["output"], detail, sources))
        self._texts.update(_text_of(row["reply"]) for row in self._store.rows(partition, "grades", ["reply"]))
        if "outputs" in partition.files and str(partition.key.task_split) in self._tasks:
            self._note_answers(open_answers(self._store, partition))

    def _note_answers(self, answers: Iterable[OpenAnswer]) -> None:
        self.answers.update(shown(each)["answer_version"] for each in answers if each.task.takes_judge)

    def _ask_the_cache(
        self, after: Store, models: ModelPool, items: Partition, model: str, remaining: Sequence[Partition]
    ) -> None:
        key = items.key._replace(model=model)
        outputs, grades = (self._store.get(asset, key) for asset in ("outputs", "grades"))
        options = (outputs.options if outputs else RunOptions()).model_copy(update={"limit": None})
        backend = models.backend(model, options)
        # With no result, early stopping or an interrupted run may still have paid for replies.
        if not (outputs or backend.paid) or not can_take(backend, items):
            return
        solved = solve(backend, attempts_on(after, backend, items, options)[0], partial(self._cached, backend))
        answers: list[tuple[Item, Response]] = [(each.item, each.response) for each in solved]
        if str(key.task_split) in self._tasks:
            task = task_of(items)
            self._note_answers(OpenAnswer(item, None, None, response, task) for item, response in answers)
        if grades and outputs in remaining:
            answers += [(each.item, each.response) for each in open_answers(self._store, grades)]
        graded = (each for each in self._store.all("grades") if each.key.task_split == key.task_split)
        for judge in {judge for each in graded for judge in each.judges}:
            ask = partial(self._cached, judge_backend(models, judge))
            list(grade(judge, Scorecard(task_of(items), judged=True).graders, answers, ask))

    def _cached(self, backend: Backend, requests: Sequence[Request]) -> list[Answer]:
        keys = cache_keys(backend, requests)
        found = cached_responses(backend, dict(zip(keys, requests, strict=True)))
        # A system that searches for itself can quote a document that no request holds.
        citing = {key for key, response in found.items() if self._cites_erased(response)}
        found = {key: response for key, response in found.items() if key not in citing}
        # A reply that was given without a schema serves too.
        unbound = cache_keys(backend, [replace(each, schema=None) for each in requests if each.schema])
        self._asked[response_cache(backend).folder].update({*keys, *unbound} - citing)
        return [Answer(found.get(key) or Response.failure("not cached"), computed=False) for key in keys]

    def _cites_erased(self, response: Response) -> bool:
        names = (each if isinstance(each, str) else each["document"] for each in response.sources or ())
        return any(_bare_name(name) in self._erased_names for name in names)


def _bare_name(path: str) -> str:
    """A source may name its document with or without folders and suffix."""
    return Path(path).stem.casefold()


def _input_paths(partitions: Sequence[Partition]) -> set[str]:
    return {file["path"] for each in partitions for file in each.dataset.input_files}


def _text_of(output: str | None, detail: Mapping[str, Any] | None = None, sources: object = None) -> str:
    """A hash of all the words in a reply."""
    words = {name: value for name, value in (detail or {}).items() if name not in _ABOUT_THE_SERVER}
    return fingerprint(
        output, {name: value for name, value in words.items() if not isinstance(value, int | float)}, sources
    )
