"""Which of the planned work a sensor or a schedule may do, and which it leaves to the user."""

from collections.abc import Sequence
from dataclasses import replace

from legal_assets.core.errors import LegalAssetsError
from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.goals import plan_results
from legal_assets.engine.lookahead import count_uncached, judge_requests, model_requests
from legal_assets.engine.planner import Action, ResultGoal, Work
from legal_assets.engine.preparation import unread
from legal_assets.engine.settings import FILE_NAME, automation_settings
from legal_assets.engine.stages.grading import judge_backend
from legal_assets.engine.targets import Target, standing_targets
from legal_assets.store.store import Store
from legal_assets.tasks.base import SAMPLE_SPLIT
from legal_assets.tasks.stored import blocking_failure, is_sealed

_FAILURES = "automation_failures"


def standing_work(store: Store, models: ModelPool, targets: Sequence[Target] | None = None) -> list[Work]:
    """The work on these targets, or on all that the home keeps current. Tasks whose files are unread have to wait."""
    settings, failures = automation_settings(store.home), store.home.recall(_FAILURES)
    targets = standing_targets(store) if targets is None else targets
    waiting = {work.key.task_split for work in unread(store, {target.key.task_split for target in targets})}
    found = []
    for work in plan_results(
        store, models, [target for target in targets if target.key.task_split not in waiting]
    ).work:
        held = f"{FILE_NAME} ignores this model" if settings.ignores(work.key.model) else _obstacle(store, models, work)
        held = held or _judge_obstacle(store, models, work)
        # A mended address or key is a new state, although the answers would be the same.
        spec = None if held or work.result.imported else _spec(models, work.result)
        work = replace(work, held=held, stamp=fingerprint(work.stamp, spec))
        if not held and (failure := failures.get(fingerprint(work.key), {})).get("stamp") == work.stamp:
            work = replace(
                work, action=Action.RETRY, reason=f"{work.reason}, and the last try failed: {failure['cause']}"
            )
        found.append(work)
    return found


def note_failure(home: Home, work: Work, cause: str) -> None:
    with home.editing(_FAILURES) as failures:
        failures[fingerprint(work.key)] = {"stamp": work.stamp, "cause": cause}


def forget_failures(home: Home) -> None:
    with home.editing(_FAILURES) as failures:
        failures.clear()


def _spec(models: ModelPool, goal: ResultGoal) -> object:
    return None if goal.unusable else models.backend(goal.key.model, goal.options).spec


def _obstacle(store: Store, models: ModelPool, work: Work) -> str | None:
    goal = work.result
    if is_sealed(goal.items):
        return f"the split is sealed; run it with --split {work.key.split}"
    if not work.asks or goal.imported:
        return None
    if obstacle := goal.unusable or blocking_failure(store, goal.items):
        return obstacle
    backend = models.backend(work.key.model, goal.options)
    if backend.uses_gpu and work.key.split == SAMPLE_SPLIT and store.get("outputs", work.key) is None:
        return "automation does not start a local model on the sample"
    if backend.may_run_unattended:
        return None
    try:
        # A corrected answer or a deleted row needs no request, so it costs nothing to follow.
        count = count_uncached(backend, model_requests(store, backend, goal))
    except LegalAssetsError as error:
        return str(error)
    return _unpaid(count, "the model")


def _judge_obstacle(store: Store, models: ModelPool, work: Work) -> str | None:
    try:
        for judge in work.result.judges:
            (backend := judge_backend(models, judge)).identity()
            if backend.may_run_unattended:
                continue
            if work.only_grades and work.action is Action.RETRY:
                return f"it takes paid requests, and its judge {judge} has no entry with auto_spend: true"
            if count := count_uncached(backend, judge_requests(store, models, work, backend).requests):
                return _unpaid(count, f"its judge {judge}")
    except LegalAssetsError as error:
        return str(error)
    return None


def _unpaid(count: int, who: str) -> str | None:
    requests = "1 paid request" if count == 1 else f"{count} paid requests"
    return f"it takes {requests}, and {who} has no entry with auto_spend: true" if count else None
