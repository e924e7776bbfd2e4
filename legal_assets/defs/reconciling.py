"""Making Dagster show what the whole home holds. A sensor does it, and a step only for its own results."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing

import dagster as dg

from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.defs import checks
from legal_assets.defs.colours import correct_colours, keys_in, shown_colours
from legal_assets.defs.dead_runs import unfinished_runs
from legal_assets.defs.events import DATA_VERSION, Entry, Event, materializations, unjudged
from legal_assets.defs.graph import SPECS
from legal_assets.defs.internals import latest_events, observe_in_run
from legal_assets.defs.metadata import Describer, Metadata, documents_result, raw_files_result
from legal_assets.defs.partitions import (
    MODEL_DIMENSION,
    PARTITIONS_LOCK,
    TASK_DIMENSION,
    dagster_key,
    model_key,
    store_key,
    task_split_key,
)
from legal_assets.defs.reporting import leaderboard_of
from legal_assets.defs.states import Kind, State, item_states, result_states
from legal_assets.engine import preparation
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.goals import plan_results
from legal_assets.engine.graph import RESULT_STAGES
from legal_assets.engine.selection import Scope
from legal_assets.engine.targets import Target
from legal_assets.engine.verdicts import Assessment, assess
from legal_assets.models.registry import known_models
from legal_assets.store.garbage import RUNS
from legal_assets.store.partitions import Key
from legal_assets.store.presence import Presence
from legal_assets.store.store import Store
from legal_assets.tasks.choice import CHOICE_BASELINES
from legal_assets.tasks.stored import available_task_splits, shows_sample

_STATE_TAG = "legal-assets/state"


def register_partitions(instance: dg.DagsterInstance, store: Store, models: Iterable[str] = ()) -> None:
    """Make Dagster's keys match what the home holds."""
    task_keys = [task_split_key(each) for each in available_task_splits(store)]
    model_keys = [model_key(name) for name in dict.fromkeys([*CHOICE_BASELINES, *known_models(store.home), *models])]
    with store.home.lock(PARTITIONS_LOCK):
        known = set(instance.get_dynamic_partitions(TASK_DIMENSION))
        if known == set(task_keys) and set(instance.get_dynamic_partitions(MODEL_DIMENSION)) >= set(model_keys):
            return
        instance.add_dynamic_partitions(MODEL_DIMENSION, model_keys)
        instance.add_dynamic_partitions(TASK_DIMENSION, task_keys)
        for gone in known - set(task_keys):
            instance.delete_dynamic_partition(TASK_DIMENSION, gone)


def reconcile(instance: dg.DagsterInstance, store: Store) -> bool:
    """Bring every colour, check and data version in line with the store and the files. False if a run interfered."""
    _prepare_a_new_home(store)
    stamp = ledger_stamp(store.home)
    found = assess(store)
    now = found.now
    results, items = standing_states(instance, found), item_states(store, now)
    register_partitions(instance, store, (key.model for key in results))
    with store.home.lock(PARTITIONS_LOCK):
        if ledger_stamp(store.home) != stamp:
            return False
        for event in _unreported_events(instance, store, now, items, results):
            instance.report_runless_asset_event(event)
        _tell_states(instance, store, results)
        for asset, states in {"items": items, **dict.fromkeys(RESULT_STAGES, results)}.items():
            correct_colours(instance, asset, keys_in(states, Kind.CURRENT), keys_in(states, Kind.FAILED))
        _colour_datasets(instance, now)
    return True


def standing_states(instance: dg.DagsterInstance, found: Assessment) -> dict[Key, State]:
    """Of every result that is stored, wanted or shown as failed."""
    failed = {store_key(key) for asset in RESULT_STAGES for key in shown_colours(instance, asset).failed}
    now = found.now
    work, stored = list(found.work), [outputs.key for outputs in now.all("outputs")]
    tried = failed - {*stored, *(each.key for each in work)}
    with closing(ModelPool(now.home)) as models:
        work += plan_results(now, models, [Target(key) for key in tried]).work
    return result_states(now, stored, work, failed)


def observations(causes: Mapping[Key, str]) -> Iterator[dg.AssetObservation]:
    """They put the reason for a colour among the partition's events."""
    for key, cause in causes.items():
        yield from _observations(key, {"state": cause}, fingerprint(cause))


def _observations(key: Key, metadata: Metadata, stamp: str) -> Iterator[dg.AssetObservation]:
    for asset in (RESULT_STAGES[0], RESULT_STAGES[-1]):
        yield dg.AssetObservation(asset, metadata["state"], metadata, dagster_key(key), {_STATE_TAG: stamp})


def ledger_stamp(home: Home) -> list[tuple[str, int]]:
    return [(folder.name, folder.stat().st_mtime_ns) for folder in sorted(home.root.glob("ledger/*"))]


def _prepare_a_new_home(store: Store) -> None:
    """With the sample's items in place, the first click needs nothing upstream."""
    if store.get("source_files") is None:
        preparation.update_sources(store, remote=True)
    if shows_sample(store) and not store.all("items"):
        preparation.prepare(store, Scope(), remote=False)


def _colour_datasets(instance: dg.DagsterInstance, now: Store) -> None:
    """The store has no record of a written dataset, but Dagster has the version of the items that went into it."""
    written = latest_events(instance, SPECS["hf_datasets"], [DATA_VERSION])
    current = {dagster_key(items.key): items.version for items in now.all("items")}
    green = {key for key, (_, tags) in written.items() if key and tags.get(DATA_VERSION, "") == current.get(key)}
    correct_colours(instance, "hf_datasets", green, shown_colours(instance, "hf_datasets").failed)


def _unreported_events(
    instance: dg.DagsterInstance, store: Store, now: Store, items: Mapping[Key, State], results: Mapping[Key, State]
) -> Iterator[Event]:
    """What Dagster has not been told yet, upstream first."""
    describe, at_work = Describer(store), Presence(store.home, RUNS).alive()

    def entries(asset: str, keys: list[Key]) -> list[Entry]:
        found = filter(None, (store.get(asset, key) for key in keys))
        return [Entry.of(each, describe) for each in found if each.run_id not in at_work] + unjudged(store, asset, keys)

    def current(states: Mapping[Key, State]) -> list[Key]:
        return [key for key, state in states.items() if state.kind is Kind.CURRENT]

    parsed, to_parse = store.get("dialogues"), now.get("dialogues")
    is_parsed = parsed and to_parse and parsed.fingerprint == to_parse.fingerprint
    # Without a materialization, the UI warns that everything downstream may fail.
    no_questions = Entry.whole("none", {"dagster/row_count": 0, "state": "No questions have been generated."})
    by_asset = {
        # The files as they are now, so that Dagster marks what was made from their earlier state as unsynced.
        "source_files": [Entry.of(each, Describer(now)) for each in now.all("source_files")],
        "raw_pdfs": [Entry.whole(*raw_files_result(now))],
        "dialogues": entries("dialogues", [Key()] if is_parsed else []),
        "generated_questions": [] if store.get("generated_questions") else [no_questions],
        "items": entries("items", current(items)),
        "documents": [Entry.whole(*documents_result(store))],
        **{asset: entries(asset, current(results)) for asset in RESULT_STAGES},
    }
    if not latest_events(instance, SPECS["generated_questions"], [DATA_VERSION]):
        by_asset["generated_questions"] += entries("generated_questions", [Key()])
    if store.all("metrics"):
        by_asset["leaderboard"] = [Entry.whole(*leaderboard_of(store))]
    for asset, its_entries in by_asset.items():
        yield from materializations(instance, asset, its_entries, only_new=True)
    unfinished = {run.run_id for run in unfinished_runs(instance)}
    for found in (*checks.evaluations(now, *checks.CHECKED_ASSETS), *checks.standing_evaluations(results)):
        record = instance.get_latest_asset_check_evaluation_record(found.asset_check_key)
        last = record and record.evaluation
        # A run's check takes its place in the history when the run is launched, so a later report would hide it.
        if record and record.run_id in unfinished:
            continue
        # The UI shows a check as not evaluated while it is older than its asset's materialization.
        made = instance.get_latest_materialization_event(found.asset_key)
        is_older = record and record.event and made and made.timestamp > record.event.timestamp
        if is_older or not (isinstance(last, dg.AssetCheckEvaluation) and last.description == found.description):
            yield found


def _tell_states(instance: dg.DagsterInstance, store: Store, results: Mapping[Key, State]) -> None:
    spec, shown = SPECS[RESULT_STAGES[0]], shown_colours(instance, RESULT_STAGES[0])
    told = latest_events(instance, spec, [_STATE_TAG], observed=True)
    made, describe = latest_events(instance, spec, [DATA_VERSION]), Describer(store)
    for key, state in results.items():
        when, tags = told.get(name := dagster_key(key), (0, {}))
        is_latest = when > made.get(name, (0, {}))[0]
        # An incomplete result has no materialization that would show its score.
        scored = store.get("metrics", key) if state.kind is Kind.INCOMPLETE else None
        stamp = fingerprint(str(state), scored.version) if scored else fingerprint(str(state))
        # The run that failed has told the cause, which the store may not hold.
        is_told = tags.get(_STATE_TAG) == stamp or (name in shown.failed and state.kind is Kind.FAILED)
        if name in shown.running or (is_latest and is_told):
            continue
        if is_latest or state.kind not in (Kind.CURRENT, Kind.ABSENT):
            metadata, outputs = {"state": str(state), **(describe(scored) if scored else {})}, store.get("outputs", key)
            for observation in _observations(key, metadata, stamp):
                observe_in_run(instance, observation, outputs.run_id if outputs else None)
