"""From items to outputs, scores and metrics."""

from collections.abc import Iterator

import dagster as dg

from legal_assets.core.options import RunOptions, parse_options
from legal_assets.defs import checks, events
from legal_assets.defs.evaluating import fail_on, reported
from legal_assets.defs.forms import OutputsConfig
from legal_assets.defs.graph import SPECS
from legal_assets.defs.partitions import selected_keys, store_key
from legal_assets.defs.preparing import prepared, read_again
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.call_checks import register_models
from legal_assets.engine.calls import build_call
from legal_assets.engine.evaluation import evaluate
from legal_assets.engine.graph import RESULT_STAGES
from legal_assets.engine.targets import Target, is_baseline
from legal_assets.store.partitions import Key
from legal_assets.store.store import Store

# It limits how many evaluation steps run at once. Each local model also takes an OS lock on the devices that it uses.
GPU_POOL = "gpu"


@dg.multi_asset(
    specs=[SPECS[name] for name in RESULT_STAGES],
    check_specs=checks.check_specs(*RESULT_STAGES),
    can_subset=True,
    backfill_policy=dg.BackfillPolicy.single_run(),
    pool=GPU_POOL,
)
def outputs(
    context: dg.AssetExecutionContext,
    config: OutputsConfig,
    store: dg.ResourceParam[Store],
    models: dg.ResourceParam[ModelPool],
) -> Iterator[events.Event]:
    step = context.op_execution_context
    if not context.selected_asset_keys:  # A run of the checks alone.
        yield from checks.evaluations(store, *RESULT_STAGES)
        return
    if config.max_cost is not None:
        models.budget.cap_usd = config.max_cost
    if not (keys := list(map(store_key, config.partitions))):
        if not (keys := selected_keys(step)):
            raise dg.Failure("Choose a partition, or launch the job `run`, which needs none.", allow_retries=False)
        yield from prepared(step, store, read_again(store, keys, context.run.run_id))
    options = parse_options(given) if (given := config.given_options()) else None
    targets = [Target(key, options) for key in _as_variants(store, keys, config.variant)]
    # Whichever of its assets is selected, the whole result is brought up to date.
    steps = evaluate(store, models, targets, context.run.run_id, may_ask=context.job_name != "rescore")
    errors = yield from reported(step, store, models, steps, required=[target.key for target in targets])
    fail_on(step, errors.values())


def _as_variants(store: Store, keys: list[Key], variant: str | None) -> list[Key]:
    named = [model for model in dict.fromkeys(key.model for key in keys) if variant and not is_baseline(model)]
    specs = build_call(store.home, models=named, variant=variant).models if named else []
    register_models(store.home, specs, RunOptions())
    renamed = {model: spec.name for model, spec in zip(named, specs, strict=True)}
    return [key._replace(model=renamed.get(key.model, key.model)) for key in keys]
