"""Making Dagster show what the store holds. A step does it for its own results, and a sensor for the whole home."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing

import dagster as dg

from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.defs import checks
from legal_assets.defs.dead_runs import unfinished_runs
from legal_assets.defs.events import DATA_VERSION, Entry, Event, materializations, unjudged
from legal_assets.defs.graph import SPECS
from legal_assets.defs.internals import Colours, latest_events, set_colours, shown_colours
from legal_assets.defs.metadata import Describer, documents_result, leaderboard_result, raw_files_result
from legal_assets.defs.partitions import (
    MODEL_DIMENSION,
    TASK_DIMENSION,
    dagster_key,
    model_key,
    store_key,
    task_split_key,
)
from legal_assets.defs.resources import ResultsDatabase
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

PARTITIONED = [name for name, spec in SPECS.items() if spec.partitions_def]
_LOCK = "partitions"
_STATE_TAG = "legal-assets/state"


def register_partitions(instance: dg.DagsterInstance, store: Store, models: Iterable[str] = ()) -> None:
    """Make Dagster's keys match what the home holds."""
    task_keys = [task_split_key(each) for each in available_task_splits(store)]
    model_keys = [model_key(name) for name in dict.fromkeys([*CHOICE_BASELINES, *known_models(store.home), *models])]
    with store.home.lock(_LOCK):
        known = set(instance.get_dynamic_partitions(TASK_DIMENSION))
        if known == set(task_keys) and set(instance.get_dynamic_partitions(MODEL_DIMENSION)) >= set(model_keys):
            return
        # With other keys Dagster works out its colours anew, and would show stale results as green again.
        before = {asset: shown_colours(instance, SPECS[asset]) for asset in PARTITIONED if known}
        instance.add_dynamic_partitions(MODEL_DIMENSION, model_keys)
        instance.add_dynamic_partitions(TASK_DIMENSION, task_keys)
        for gone in known - set(task_keys):
            instance.delete_dynamic_partition(TASK_DIMENSION, gone)
        for asset, colours in before.items():
            set_colours(instance, SPECS[asset], colours)


def show_results(
    instance: dg.DagsterInstance, store: Store, models: ModelPool, keys: Collection[Key], failed: Collection[Key]
) -> dict[Key, State]:
    """Colour the results that a run has finished with. The store must be published."""
    with store.home.lock(_LOCK):
        # The catalog has the verdict on each stored result, so only those that failed need a plan.
        work = plan_results(store, models, [Target(key) for key in keys if key in failed]).work
        states = result_states(store, keys, work, failed)
        for asset in RESULT_STAGES:
            _colour(instance, store, asset, states, whole=False)
    return states


def reconcile(instance: dg.DagsterInstance, store: Store) -> bool:
    """Bring every colour, check and data version in line with the store and the files. False if a run interfered."""
    _prepare_a_new_home(store)
    stamp = ledger_stamp(store.home)
    found = assess(store)
    now = found.now
    results, items = standing_states(instance, found), item_states(store, now)
    register_partitions(instance, store, (key.model for key in results))
    with store.home.lock(_LOCK):
        if ledger_stamp(store.home) != stamp:
            return False
        for event in _unreported_events(instance, store, now, items, results):
            instance.report_runless_asset_event(event)
        _colour(instance, store, "items", items, whole=True)
        for asset in RESULT_STAGES:
            _colour(instance, store, asset, results, whole=True)
        _colour_datasets(instance, now)
    return True


def standing_states(instance: dg.DagsterInstance, found: Assessment) -> dict[Key, State]:
    """Of every result that is stored, wanted or shown as failed."""
    failed = {store_key(key) for asset in RESULT_STAGES for key in shown_colours(instance, SPECS[asset]).failed}
    now = found.now
    work, stored = list(found.work), [outputs.key for outputs in now.all("outputs")]
    tried = failed - {*stored, *(each.key for each in work)}
    with closing(ModelPool(now.home)) as models:
        work += plan_results(now, models, [Target(key) for key in tried]).work
    return result_states(now, stored, work, failed)


def observations(causes: Mapping[Key, str]) -> Iterator[dg.AssetObservation]:
    """They put the reason for a colour on the partition's page."""
    for key, cause in causes.items():
        for asset in (RESULT_STAGES[0], RESULT_STAGES[-1]):
            yield dg.AssetObservation(
                asset, cause, {"state": cause}, dagster_key(key), {_STATE_TAG: fingerprint(cause)}
            )


def ledger_stamp(home: Home) -> list[tuple[str, int]]:
    return [(folder.name, folder.stat().st_mtime_ns) for folder in sorted(home.root.glob("ledger/*"))]


def _prepare_a_new_home(store: Store) -> None:
    """With the sample's items in place, the first click needs nothing upstream."""
    if store.get("source_files") is None:
        preparation.update_sources(store, remote=True)
    if shows_sample(store) and not store.all("items"):
        preparation.prepare(store, Scope(), remote=False)


def _colour(instance: dg.DagsterInstance, store: Store, asset: str, states: Mapping[Key, State], whole: bool) -> None:
    """With `whole`, a partition that has no state is missing. Without, it stays as it is."""
    shown, named = shown_colours(instance, SPECS[asset]), set(map(dagster_key, states))
    current = [key for key, state in states.items() if state.kind is Kind.CURRENT]
    green = {dagster_key(key) for key in current if store.get(asset, key) or unjudged(store, asset, [key])}
    failed = {dagster_key(key) for key, state in states.items() if state.kind is Kind.FAILED}
    if whole:
        wanted = Colours(green, failed, shown.running)
    else:
        wanted = Colours(shown.green - named | green, shown.failed - named | failed, shown.running - named)
    if wanted != shown:
        set_colours(instance, SPECS[asset], wanted)


def _colour_datasets(instance: dg.DagsterInstance, now: Store) -> None:
    """The store has no record of a written dataset, but Dagster has the version of the items that went into it."""
    spec = SPECS["hf_datasets"]
    written, shown = latest_events(instance, spec, [DATA_VERSION]), shown_colours(instance, spec)
    current = {dagster_key(items.key): items.version for items in now.all("items")}
    green = {key for key, (_, tags) in written.items() if key and tags.get(DATA_VERSION, "") == current.get(key)}
    if green != shown.green:
        set_colours(instance, spec, shown._replace(green=green))


def _unreported_events(
    instance: dg.DagsterInstance, store: Store, now: Store, items: Mapping[Key, State], results: Mapping[Key, State]
) -> Iterator[Event]:
    """What Dagster has not been told yet, upstream first."""
    describe, at_work = Describer(store), Presence(store.home, RUNS).alive()

    def entries(asset: str, keys: list[Key]) -> list[Entry]:
        found = filter(None, (store.get(asset, key) for key in keys))
        return [Entry.of(each, describe) for each in found if each.run_id not in at_work] + unjudged(store, asset, keys)

    def current(states: Mapping[Key, State]) -> list[Key]:
        return [key for key, state in states.items() if state.kind in (Kind.CURRENT, Kind.INCOMPLETE)]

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
        by_asset["leaderboard"] = [Entry.whole(*leaderboard_result(ResultsDatabase(database=str(store.home.database))))]
    for asset, its_entries in by_asset.items():
        yield from materializations(instance, asset, its_entries, only_new=True)
    yield from observations(_unreported_states(instance, results))
    unfinished = {run.run_id for run in unfinished_runs(instance)}
    for found in (*checks.evaluations(now, *checks.CHECKED_ASSETS), *checks.standing_evaluations(results)):
        record = instance.get_latest_asset_check_evaluation_record(found.asset_check_key)
        last = record and record.evaluation
        # A run's check takes its place in the history when the run is launched, so a later report would hide it.
        if record and record.run_id in unfinished:
            continue
        if not (isinstance(last, dg.AssetCheckEvaluation) and last.description == found.description):
            yield found


def _unreported_states(instance: dg.DagsterInstance, results: Mapping[Key, State]) -> dict[Key, str]:
    spec = SPECS[RESULT_STAGES[0]]
    told, failed = latest_events(instance, spec, [_STATE_TAG], observed=True), shown_colours(instance, spec).failed
    made, unreported = latest_events(instance, spec, [DATA_VERSION]), {}
    for key, state in results.items():
        when, tags = told.get(name := dagster_key(key), (0, {}))
        is_latest = when > made.get(name, (0, {}))[0]
        # The run that failed has told the cause, which the store may not hold.
        if is_latest and (
            tags.get(_STATE_TAG) == fingerprint(str(state)) or (name in failed and state.kind is Kind.FAILED)
        ):
            continue
        if is_latest or state.kind not in (Kind.CURRENT, Kind.ABSENT):
            unreported[key] = str(state)
    return unreported
