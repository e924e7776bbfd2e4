"""The stored state against a rehearsal of the files as they are now. `status` and the UI both show this."""

from contextlib import closing

from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.planner import Action, Work
from legal_assets.engine.stages.rescoring import store_metrics, store_scores
from legal_assets.engine.unattended import standing_work
from legal_assets.store.partitions import Key
from legal_assets.store.problems import stored_problems
from legal_assets.store.rehearsal import Rehearsal
from legal_assets.store.store import Store
from legal_assets.tasks.stored import require, stored_sources


def changed_files(stored: Store, store: Rehearsal) -> dict[str, str]:
    """By path: "new", "changed" or "gone"."""
    before, after = (
        {str(source.path): (source.sha256, source.readable) for source in stored_sources(each)}
        for each in (stored, store)
    )
    return {
        path: "new" if path not in before else "gone" if path not in after else "changed"
        for path in before | after
        if before.get(path) != after.get(path)
    }


def unreadable_results(store: Store) -> dict[Key, str]:
    """A file that went bad keeps its earlier items, so the planner has no work, but nobody knows what it holds now."""
    unreadable = {str(source.path) for source in stored_sources(store) if not source.readable}
    # A table whose header is sound fails only when its items are read. It then keeps its earlier, complete set.
    for items in store.all("items"):
        failed = {problem.path for problem in stored_problems(store, items) if not problem.warning}
        if failed and all(row["complete"] for row in store.rows(items, "datasets", ["complete"])):
            unreadable |= failed
    return {
        result.key: f"its file {file['path']} can no longer be read"
        for result in (store.all("metrics") if unreadable else ())
        for file in result.meta["input_files"]
        if file["path"] in unreadable
    }


def stale_work(store: Rehearsal) -> list[Work]:
    with closing(ModelPool(store.home)) as models:
        return [work for work in standing_work(store, models) if not _scores_the_same(store, work)]


def _scores_the_same(store: Rehearsal, work: Work) -> bool:
    """An upgrade can raise a scorer's version and still leave this result as it is."""
    if work.action is not Action.RESCORE or (before := store.get("metrics", work.key)) is None:
        return False
    store_scores(store, work.key)
    store_metrics(store, work.key)
    return require(store, "metrics", work.key).version == before.version
