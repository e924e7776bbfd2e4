"""What is stale and why, from wanted and stored fingerprints. Nothing here depends on having seen an event."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from itertools import groupby

from legal_assets.core.errors import LegalAssetsError
from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.models.base import Backend
from legal_assets.pipeline.automation.settings import FILE_NAME, automation_settings
from legal_assets.pipeline.automation.wanted import wanted_results
from legal_assets.pipeline.model_pool import ModelPool
from legal_assets.pipeline.stages.answering import count_uncached
from legal_assets.pipeline.stages.checks import blocking_failure
from legal_assets.pipeline.stages.items import items_fingerprint, task_of
from legal_assets.pipeline.stages.metrics import metrics_are_current
from legal_assets.pipeline.stages.outputs import can_take, is_sealed, outputs_fingerprint, prepare
from legal_assets.pipeline.stages.sources import stored_sources
from legal_assets.store.partitions import Key, Partition
from legal_assets.store.store import Store
from legal_assets.tasks.base import IMPORTED_SPLIT

_FAILURES = "automation_failures"


class Work(StrEnum):
    EVALUATE = "evaluate"
    RESCORE = "rescore"
    # Left to the nightly run, so that a broken server is not asked all day.
    RETRY = "retry"


@dataclass(frozen=True)
class Stale:
    key: Key
    options: RunOptions
    work: Work
    reason: str
    # The same for as long as neither the wanted nor the stored state changes.
    stamp: str = ""
    # Why automation leaves it to the user, if it does.
    held: str | None = None


def survey(store: Store, *, only: str | None = None) -> list[Stale]:
    """Every stale result, or those of one model."""
    settings, failures = automation_settings(store.home), store.home.recall(_FAILURES)
    sources = stored_sources(store)
    found: list[Stale] = []
    wanted = sorted(wanted_results(store).items(), key=lambda each: (each[0].model, each[0]))
    unread = {
        task_split
        for task_split in {key.task_split for key, _ in wanted}
        if (items := store.get("items", Key(*task_split))) is None
        or items.fingerprint != items_fingerprint(sources, task_split)
    }
    for model, results in groupby(wanted, key=lambda each: each[0].model):
        if only in (None, model):
            found += _of_one_model(store, [each for each in results if each[0].task_split not in unread])
    for position, stale in enumerate(found):
        failure = failures.get(fingerprint(stale.key), {})
        if settings.ignores(stale.key.model):
            found[position] = replace(stale, held=f"{FILE_NAME} ignores this model")
        elif failure.get("stamp") == stale.stamp and not stale.held:
            reason = f"{stale.reason}, and the last try failed: {failure['cause']}"
            found[position] = replace(stale, work=Work.RETRY, reason=reason)
    return found


def note_failure(home: Home, stale: Stale, cause: str) -> None:
    with home.editing(_FAILURES) as failures:
        failures[fingerprint(stale.key)] = {"stamp": stale.stamp, "cause": cause}


def forget_failures(home: Home) -> None:
    with home.editing(_FAILURES) as failures:
        failures.clear()


def _of_one_model(store: Store, results: list[tuple[Key, RunOptions]]) -> Iterator[Stale]:
    # Finding that a model is out of reach can take a timeout, which is spent once.
    unusable: str | None = None
    with closing(ModelPool(store.home)) as pool:
        for key, options in results:
            backend = None
            if key.split != IMPORTED_SPLIT and not unusable:
                try:
                    (opened := pool.backend(key.model, options)).identity()
                    backend = opened
                except LegalAssetsError as error:
                    unusable = str(error)
            if stale := _examine(store, key, options, backend, unusable):
                yield stale


def _examine(
    store: Store, key: Key, options: RunOptions, backend: Backend | None, unusable: str | None
) -> Stale | None:
    items, outputs = store.get("items", Key(*key.task_split)), store.get("outputs", key)
    if items is None or (outputs is None and backend and not can_take(backend, items)):
        return None
    wanted = outputs_fingerprint(backend, items, options) if backend else None
    if outputs is None:
        work, reason = Work.EVALUATE, "there is no result yet"
    elif (changes := _changes(outputs, items, backend)) or wanted not in (None, outputs.fingerprint):
        work, reason = Work.EVALUATE, f"the {' and the '.join(changes or ['way of asking'])} changed"
    elif not metrics_are_current(store, key):
        result = store.get("metrics", key)
        scored = result is not None and result.files.get("outputs") == outputs.files.get("outputs")
        work, reason = Work.RESCORE, "the scorer changed" if scored else "its run ended before it was scored"
    elif failed := outputs.meta["tally"]["failed"]:
        work, reason = Work.RETRY, f"{failed} of its requests failed: {outputs.meta['first_error']}"
    else:
        return None
    stored = [partition and partition.version for partition in (outputs, store.get("metrics", key))]
    stale = Stale(key, options, work, reason, fingerprint(key, wanted, backend and backend.spec, stored))
    if is_sealed(items):
        return replace(stale, held=f"the split is sealed; run it with --split {key.split}")
    if work is Work.RESCORE:
        return stale
    return replace(stale, held=_obstacle(store, items, options, backend) if backend else unusable)


def _changes(outputs: Partition, items: Partition, backend: Backend | None) -> list[str]:
    if items.key.split == IMPORTED_SPLIT:  # These outputs were made elsewhere, and bring their own truths.
        return []
    changed = {"dataset": outputs.meta["dataset_version"] != items.version}
    if backend:
        changed["prompt"] = outputs.meta["prompt_version"] != task_of(items).prompt_version
        changed["model"] = fingerprint(outputs.meta["identity"]) != fingerprint(asdict(backend.identity()))
    return [name for name, differs in changed.items() if differs]


def _obstacle(store: Store, items: Partition, options: RunOptions, backend: Backend) -> str | None:
    if not can_take(backend, items):
        return "the task now has no item that this model can answer"
    if failure := blocking_failure(store, items):
        return failure
    if backend.may_run_unattended:
        return None
    try:
        # A corrected answer or a deleted row needs no request, so it costs nothing to follow.
        count = count_uncached(backend, prepare(store, items, options).requests)
    except LegalAssetsError as error:
        return str(error)
    requests = "1 paid request" if count == 1 else f"{count} paid requests"
    return f"it takes {requests}, and the model has no entry with auto_spend: true" if count else None
