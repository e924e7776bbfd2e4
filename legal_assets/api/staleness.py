"""`status`: what a run would find now, learned without changing the home."""

from contextlib import closing
from dataclasses import dataclass

from legal_assets.api.arguments import HomeArgument
from legal_assets.core.errors import Problem
from legal_assets.core.home import Home
from legal_assets.planning.generation_orders import due_regenerations
from legal_assets.planning.planner import Action, Work
from legal_assets.planning.preparation import file_problems, rehearse
from legal_assets.planning.unattended import standing_work
from legal_assets.planning.wishes import wanted_task_splits
from legal_assets.stages.model_pool import ModelPool
from legal_assets.stages.rescoring import store_metrics, store_scores
from legal_assets.store.partitions import Key
from legal_assets.store.problems import stored_problems
from legal_assets.store.reading import existing_store
from legal_assets.store.rehearsal import Rehearsal
from legal_assets.tasks.stored import require, stored_sources


@dataclass(frozen=True)
class Status:
    # By path: "new", "changed" or "gone".
    files: dict[str, str]
    stale: list[Work]
    # Results whose source is gone, which the next run moves to the history.
    orphaned: list[Key]
    current: int
    problems: list[Problem]


def status(*, remote: bool = False, home: HomeArgument = None) -> Status:
    """Say which results are stale, why, and what automation will do about each. No model is asked.

    Args:
        remote: Also look for new revisions of Hub datasets.

    Example:
        [(work.key.model, work.reason) for work in status().stale]
    """
    stored = existing_store(Home.locate(home))
    store = rehearse(stored.home, remote=remote)
    before, after = (
        {str(source.path): (source.sha256, source.readable) for source in stored_sources(each)}
        for each in (stored, store)
    )
    files = {
        path: "new" if path not in before else "gone" if path not in after else "changed"
        for path in before | after
        if before.get(path) != after.get(path)
    }
    problems = file_problems(store)
    for task_split in wanted_task_splits(store):
        problems += stored_problems(store, store.get("items", Key(*task_split)))
    for due in due_regenerations(store):
        plan = f"automation leaves them: {due.held}" if due.held else "automation will generate them"
        where = f"{', '.join(due.config['tasks'])}/generated"
        problems.append(Problem(where, f"its questions are older than the transcripts, and {plan}", warning=True))
    with closing(ModelPool(store.home)) as models:
        stale = [work for work in standing_work(store, models) if not _scores_the_same(store, work)]
    results = [result.key for result in stored.all("metrics")]
    orphaned = [key for key in results if store.get("metrics", key) is None]
    current = set(results) - set(orphaned) - {each.key for each in stale}
    return Status(files, stale, orphaned, len(current), list(dict.fromkeys(problems)))


def _scores_the_same(store: Rehearsal, work: Work) -> bool:
    """An upgrade can raise a scorer's version and still leave this result as it is."""
    if work.action is not Action.RESCORE or (before := store.get("metrics", work.key)) is None:
        return False
    store_scores(store, work.key)
    store_metrics(store, work.key)
    return require(store, "metrics", work.key).version == before.version
