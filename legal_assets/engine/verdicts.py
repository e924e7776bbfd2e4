"""The planner's verdict on every result of a home. `status`, the catalog, the gate and the UI all show it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from legal_assets.core.errors import LegalAssetsError
from legal_assets.core.hashing import fingerprint
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.goals import plan_results, stage_work
from legal_assets.engine.planner import Action, Goal, Work
from legal_assets.engine.preparation import rehearse, update
from legal_assets.engine.result_work import make_metrics, make_scores
from legal_assets.engine.targets import Target
from legal_assets.engine.unattended import standing_work
from legal_assets.models.model_file import FILE_NAME
from legal_assets.store import locations
from legal_assets.store.partitions import Key, Partition
from legal_assets.store.problems import stored_problems
from legal_assets.store.rehearsal import Rehearsal
from legal_assets.store.store import Store
from legal_assets.store.verdicts import Verdict, record_verdicts, recorded_verdicts, watch_files
from legal_assets.tasks.stored import missing_plug_in, require, stored_sources

SOURCE_GONE = "its source is gone"


@dataclass(frozen=True)
class Assessment:
    # The store as it would be if the files were read now.
    now: Rehearsal
    # On every result that is stale, has failed requests, or is wanted and missing.
    work: list[Work]


def assess(store: Store, *, remote: bool = False) -> Assessment:
    """Look at the files and the models as they are now, and have the catalog show the verdicts. No model is asked."""
    results, watched = store.all("metrics"), list(_files_to_watch(store))
    with suppress(OSError):  # The home may be read-only.
        watch_files(store.home, watched, add=False)
    now = rehearse(store.home, remote=remote)
    with closing(ModelPool(now.home)) as models:
        work = {each.key: each for each in standing_work(now, models) if not _scores_the_same(now, models, each)}
    work |= _beyond_repair(now, results, work)
    with suppress(OSError, LegalAssetsError):  # Whoever reads the catalog next names the cause.
        watch_files(store.home, models.files(), add=True)
        record_verdicts(store.home, _verdicts(store, results, work))
        store.publish()
    return Assessment(now, list(work.values()))


def refresh_verdicts(store: Store, models: ModelPool) -> None:
    """After a step. Opening a model can take long, so a model or judge that it did not use keeps its last verdict."""
    results, trial = store.all("metrics"), Rehearsal(store.home)
    unread = {each.key.task_split: each for each in _unread_items(store, trial, _task_keys(store, results))}
    # The rehearsal has read nothing in most steps, and the store has the ledger in memory already.
    now = trial if trial.has_changes else store
    planned = plan_results(now, models, [Target(each.key) for each in results], only_open_models=True)
    work = {each.key: each for each in planned.work if not _scores_the_same(trial, models, each)}
    work |= {each.key: unread[each.key.task_split] for each in results if each.key.task_split in unread}
    verdicts = _verdicts(store, results, work | _beyond_repair(now, results, work))
    unseen = [each for each in results if not all(map(models.has_opened, (each.key.model, *each.judges)))]
    for key, earlier in recorded_verdicts(store.home, unseen).items():
        if earlier.is_about_models and not verdicts[key].reason:
            verdicts[key] = earlier
    record_verdicts(store.home, verdicts)
    watch_files(store.home, [*_files_to_watch(store), *models.files()], add=True)


def _unread_items(store: Store, trial: Rehearsal, keys: Sequence[Key]) -> list[Work]:
    """Where an upgrade has changed only the reader, the trial reads the files again, since most give the same items."""
    hashes, unread = {source.sha256 for source in stored_sources(store)}, []
    for work in stage_work(store, "items", keys):
        items = store.get("items", work.key)
        if items and not items.damaged_files and all(file["sha256"] in hashes for file in items.dataset.input_files):
            update(trial, "items", keys=[work.key])
        else:
            unread.append(work)
    return unread


def _task_keys(store: Store, results: Collection[Partition]) -> list[Key]:
    fed = {each for source in stored_sources(store) for each in source.feeds}
    return [Key(*each) for each in {result.key.task_split for result in results} & fed]


def _verdicts(store: Store, results: Collection[Partition], work: Mapping[Key, Work]) -> dict[Key, Verdict]:
    found = {}
    for result in results:
        items, its = store.get("items", Key(*result.key.task_split)), work.get(result.key)
        verdict = Verdict(result.version, items.version if items else None)
        is_stale = its is not None and its.is_stale
        found[result.key] = (
            replace(verdict, reason=its.reason, is_about_models=its.is_about_models) if its and is_stale else verdict
        )
    return found


def _files_to_watch(store: Store) -> Iterator[Path]:
    root = store.home.root
    for source in stored_sources(store):
        if not source.path.is_relative_to(root):
            # A folder changes when a file is added to it or deleted.
            yield from (source.path, source.path.parent)
    yield from (Path(each) for each in locations.remembered(store.home) if not locations.is_remote(each))
    for spec in store.home.recall("models").values():
        if spec.get("defined_in"):
            yield root / spec["defined_in"]
    yield root / FILE_NAME


def _beyond_repair(store: Store, results: Collection[Partition], work: Mapping[Key, Work]) -> dict[Key, Work]:
    """Results that are stale although no run can mend them."""
    unreadable, found = _unreadable_files(store), {}
    for key, files in ((result.key, result.dataset.input_files) for result in results):
        path = next((file["path"] for file in files if file["path"] in unreadable), None)
        if missing := missing_plug_in(store, key):
            reason, held = f"it is orphaned: the plug-in with {missing} is gone", "install that plug-in again"
        elif store.get("metrics", key) is None:
            reason, held = SOURCE_GONE, None
        elif path and not (key in work and work[key].is_stale):
            # A reason is shown in reports, which may have to leave out the names of files.
            reason, held = "one of its files can no longer be read", f"mend {path}"
        else:
            continue
        found[key] = Work(Goal("metrics", key, None), Action.RETIRE, reason, fingerprint(key, reason), held=held)
    return found


def _unreadable_files(store: Store) -> set[str]:
    """A file that went bad keeps its earlier items, so no fingerprint changes, but nobody knows what it holds now."""
    unreadable = {str(source.path) for source in stored_sources(store) if not source.readable}
    # A table whose header is sound fails only when its items are read. It then keeps its earlier, complete set.
    for items in store.all("items"):
        failed = {problem.path for problem in stored_problems(store, items) if not problem.warning}
        if failed and all(row["complete"] for row in store.rows(items, "datasets", ["complete"])):
            unreadable |= failed
    return unreadable


def _scores_the_same(store: Rehearsal, models: ModelPool, work: Work) -> bool:
    """An upgrade can raise a scorer's version and still leave this result as it is."""
    if work.action is not Action.RESCORE or (before := store.get("metrics", work.key)) is None:
        return False
    try:
        make_scores(store, models, [work], "")
        make_metrics(store, models, [work], "")
    except Exception:  # A plug-in's scorer can raise anything. The run that scores this result names the cause.
        return False
    return require(store, "metrics", work.key).version == before.version


def changed_files(stored: Store, now: Store) -> dict[str, str]:
    """By path: "new", "changed" or "gone"."""
    before, after = (
        {str(source.path): (source.sha256, source.readable) for source in stored_sources(each)}
        for each in (stored, now)
    )
    return {
        path: "new" if path not in before else "gone" if path not in after else "changed"
        for path in before | after
        if before.get(path) != after.get(path)
    }
