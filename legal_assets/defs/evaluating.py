"""The one evaluation loop. The assets, the sensor's job and the schedule's job all run it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

import dagster as dg

from legal_assets.core.errors import LegalAssetsError
from legal_assets.core.hashing import fingerprint
from legal_assets.defs import events
from legal_assets.defs.partitions import register_partitions
from legal_assets.defs.resources import ResultsDatabase
from legal_assets.planning.execution import RESULT_ASSETS, execute
from legal_assets.planning.goals import plan_results
from legal_assets.planning.planner import Action, Work
from legal_assets.planning.unattended import standing_work
from legal_assets.planning.wishes import Wish
from legal_assets.stages.model_pool import ModelPool
from legal_assets.stages.outputs import sealed_use
from legal_assets.store.partitions import TRIAL, Key
from legal_assets.store.store import Store
from legal_assets.tasks.stored import is_sealed, require


class IncompleteResults(LegalAssetsError):
    """All work was done and stored, but some requests failed."""


def evaluate(
    context: dg.OpExecutionContext,
    store: Store,
    models: ModelPool,
    database: ResultsDatabase,
    wishes: Sequence[Wish],
    assets: Collection[str] = RESULT_ASSETS,
    *,
    retry: bool = True,
) -> Iterator[events.Event]:
    """One model after another. Whatever one model does, the others go on, and the step fails at its end."""
    by_model: dict[str, list[Wish]] = defaultdict(list)
    for wish in wishes:
        by_model[wish.key.model].append(wish)
    register_partitions(context.instance, store, by_model)
    errors: list[Exception] = []
    for position, (model, its_wishes) in enumerate(by_model.items()):
        # Planned under the lock, so that a run that waited finds the other's result and does not replace it.
        with store.home.lock(f"results-{fingerprint(model)}", f"Waiting for another run that is asking {model}."):
            keys, work = _planned(store, models, its_wishes, retry)
            if position and any(_takes_long(models, each) for each in work):
                events.publish(context, store)
            try:
                failures = execute(store, models, work, assets, context.run.run_id)
            finally:
                models.close()  # Two large models may not fit at once.
        errors += dict.fromkeys(failures.values())
        for key in (key for key in keys if key not in failures):
            items, outputs = require(store, "items", Key(*key.task_split)), store.get("outputs", key)
            if "outputs" in assets and is_sealed(items):
                store.commit(sealed_use(model, items), context.run.run_id)
            if outputs and outputs.meta["tally"]["failed"]:
                errors.append(IncompleteResults(f"{model} on {key.task_split}: {outputs.meta['first_error']}"))
            elif key.part != TRIAL:
                stored = (store.get(asset, key) for asset in RESULT_ASSETS if asset in assets)
                yield from (events.stored(context, store, partition) for partition in stored if partition)
    if events.publish(context, store) and "metrics" in assets:
        yield events.materialization(context.instance, "leaderboard", Key(), *events.leaderboard_result(database))
    if errors:
        for error in errors:
            context.log.error(str(error))
        raise min(errors, key=lambda error: isinstance(error, IncompleteResults))


def _planned(store: Store, models: ModelPool, wishes: Sequence[Wish], retry: bool) -> tuple[list[Key], list[Work]]:
    """The results to report, and the work on them."""
    if not models.unattended:
        planned = plan_results(store, models, wishes)
        return planned.keys, planned.work
    work = [each for each in standing_work(store, models, wishes) if not each.held]
    work = [each for each in work if retry or each.action is not Action.RETRY]
    return [each.key for each in work], work


def _takes_long(models: ModelPool, work: Work) -> bool:
    """A catalog takes longer to build than a baseline to run, but a result should not wait for a language model."""
    is_asked = work.asks and not work.result.imported and not work.result.unusable
    return is_asked and models.backend(work.key.model, work.result.options).counts_tokens
