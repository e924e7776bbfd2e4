"""The one loop that brings results up to date. It says what it does by the records that it yields."""

from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from threading import Timer

from legal_assets.core.errors import ConfigError, LegalAssetsError
from legal_assets.core.hashing import fingerprint
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.goals import plan_results
from legal_assets.engine.graph import RESULT_STAGES, STAGES
from legal_assets.engine.planner import Action, Work
from legal_assets.engine.stages.outputs import sealed_use
from legal_assets.engine.targets import Target
from legal_assets.engine.unattended import note_failure, standing_work
from legal_assets.engine.verdicts import refresh_verdicts
from legal_assets.store.partitions import Key
from legal_assets.store.store import Store
from legal_assets.tasks.stored import is_sealed, require

# Building a catalog takes longer than a quick model does, but a result should not wait for a slow one.
_SECONDS_BEFORE_PUBLISHING = 5


class IncompleteResult(LegalAssetsError):
    """All work was done and stored, but some requests failed or gave no usable reply."""


@dataclass(frozen=True)
class Prepared:
    work: Sequence[Work]


@dataclass(frozen=True)
class Starting:
    """The planned work on one model's results."""

    work: Sequence[Work]


@dataclass(frozen=True)
class Finished:
    """One model's results, and what went wrong with some of them."""

    keys: Sequence[Key]
    errors: dict[Key, Exception]


Progress = Prepared | Starting | Finished


def evaluate(
    store: Store, models: ModelPool, targets: Sequence[Target], run_id: str, *, may_ask: bool = True, retry: bool = True
) -> Generator[Progress, None, None]:
    """One model after another. Whatever one model does, the others go on.

    Without `may_ask`, stored outputs are only scored. Without `retry`, automation leaves failed requests alone.
    """
    by_model: dict[str, list[Target]] = defaultdict(list)
    for target in targets:
        by_model[target.key.model].append(target)
    for position, (model, its_targets) in enumerate(by_model.items()):
        waiting = f"Waiting for another run that is asking {model}."
        # Planned under the lock, so that a run that waited finds the other's result and does not replace it.
        with _publishing_if_slow(store, position > 0), store.home.lock(f"results-{fingerprint(model)}", waiting):
            keys, work = _planned(store, models, its_targets, may_ask, retry)
            errors: dict[Key, Exception] = {}
            if not may_ask:
                errors |= {each.key: _needs_more(each) for each in work if _needs_a_model(each)}
                work = [_as_rescoring(each) for each in work if not _needs_a_model(each) or _can_be_scored(store, each)]
            yield Starting(work)
            try:
                errors |= _execute(store, models, work, run_id)
            finally:
                models.close()  # Two large models may not fit at once.
        for key in (key for key in keys if key not in errors):
            if may_ask and is_sealed(items := require(store, "items", Key(*key.task_split))):
                store.commit(sealed_use(model, items), run_id)
            if cause := _failure(store, key):
                errors[key] = IncompleteResult(f"{key.name}: {cause}")
        yield Finished(keys, errors)


def publish(store: Store, models: ModelPool | None = None) -> None:
    """The end of any step: the catalog gets what was stored, with the planner's verdict on it."""
    refresh_verdicts(store, models or ModelPool(store.home))
    store.publish()


@contextmanager
def _publishing_if_slow(store: Store, has_results: bool) -> Iterator[None]:
    def publish_earlier_results() -> None:
        with suppress(LegalAssetsError, OSError):  # The end of the run publishes again, and names the cause.
            Store(store.home).publish()

    timer = Timer(_SECONDS_BEFORE_PUBLISHING, publish_earlier_results if has_results else lambda: None)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()


def _needs_a_model(work: Work) -> bool:
    return work.action is not Action.RESCORE and not work.result.imported


def _needs_more(work: Work) -> IncompleteResult:
    return IncompleteResult(f"{work.key.name} needs more than scoring: {work.reason}. Materialize its outputs.")


def _can_be_scored(store: Store, work: Work) -> bool:
    outputs, grades = (store.get(stage, work.key) for stage in ("outputs", "grades"))
    if outputs is None or outputs.damaged_files:
        return False
    return grades is None or (
        not grades.damaged_files and grades.grading is not None and grades.grading.outputs == outputs.version
    )


def _as_rescoring(work: Work) -> Work:
    return replace(work, action=Action.RESCORE) if _needs_a_model(work) else work


def _planned(
    store: Store, models: ModelPool, targets: Sequence[Target], may_ask: bool, retry: bool
) -> tuple[list[Key], list[Work]]:
    """The results to report, and the work on them."""
    if not models.unattended:
        planned = plan_results(store, models, targets, afresh=may_ask)
        return planned.keys, planned.work
    work = [each for each in standing_work(store, models, targets) if not each.held]
    work = [each for each in work if retry or each.action is not Action.RETRY]
    return [each.key for each in work], work


def _execute(store: Store, models: ModelPool, work: Sequence[Work], run_id: str) -> dict[Key, Exception]:
    groups: dict[str, list[Work]] = defaultdict(list)
    for each in work:
        groups[each.result.options.model_dump_json()].append(each)
    failures: dict[Key, Exception] = {}
    waiting = list(groups.values())
    while waiting:
        group = waiting.pop(0)
        try:
            _make(store, models, group, run_id)
        except OSError:
            raise
        except Exception as error:  # A plug-in or a user's code can raise anything.
            if models.unattended and isinstance(error, ConfigError) and len(group) > 1:
                waiting += [[each] for each in group]  # It may be the fault of one task.
                continue
            for each in group:
                failures[each.key] = error
                if models.unattended:
                    note_failure(store.home, each, str(error) or type(error).__name__)
    return failures


def _make(store: Store, models: ModelPool, work: Sequence[Work], run_id: str) -> None:
    """The model gets all tasks at once. Then each result is finished before the next, so that few stay half made."""
    first, *later = (make for name in RESULT_STAGES if (make := STAGES[name].make))
    first(store, models, work, run_id)
    for each in work:
        for make in later:
            make(store, models, [each], run_id)


def _failure(store: Store, key: Key) -> str | None:
    outputs, result = store.get("outputs", key), store.get("metrics", key)
    if outputs and outputs.asking.failure:
        return outputs.asking.failure
    health = result.health if result else None
    return health.message if health and health.fails else None
