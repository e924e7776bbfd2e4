"""`status`: what a run would find now, learned without changing the home."""

from dataclasses import dataclass

from legal_assets.api.arguments import HomeArgument
from legal_assets.core.errors import Problem
from legal_assets.core.home import Home
from legal_assets.engine.generation_orders import due_regenerations
from legal_assets.engine.planner import Work
from legal_assets.engine.preparation import file_problems, rehearse
from legal_assets.engine.staleness import changed_files, stale_work, unreadable_results
from legal_assets.engine.wishes import wanted_task_splits
from legal_assets.store.partitions import Key
from legal_assets.store.problems import stored_problems
from legal_assets.store.reading import existing_store
from legal_assets.tasks.stored import missing_plug_in


@dataclass(frozen=True)
class Status:
    # By path: "new", "changed" or "gone".
    files: dict[str, str]
    stale: list[Work]
    # Results whose plug-in is gone, or whose source is. The next run moves the latter to the history.
    orphaned: list[Key]
    current: int
    problems: list[Problem]
    # For each orphaned result whose plug-in is no longer installed, which that is. These stay in the tables.
    missing_plug_ins: dict[Key, str]
    # Among the current results, those whose data could not be checked, and why.
    unchecked: dict[Key, str]


def status(*, remote: bool = False, home: HomeArgument = None) -> Status:
    """Say which results are stale, why, and what automation will do about each. No model is asked.

    Args:
        remote: Also look for new revisions of Hub datasets.

    Example:
        [(work.key.model, work.reason) for work in status().stale]
    """
    stored = existing_store(Home.locate(home))
    store = rehearse(stored.home, remote=remote)
    problems = file_problems(store)
    for task_split in wanted_task_splits(store):
        problems += stored_problems(store, store.get("items", Key(*task_split)))
    for due in due_regenerations(store):
        plan = f"automation leaves them: {due.held}" if due.held else "automation will generate them"
        where = f"{', '.join(due.config['tasks'])}/generated"
        problems.append(Problem(where, f"its questions are older than the transcripts, and {plan}", warning=True))
    stale = stale_work(store)
    results = [result.key for result in stored.all("metrics")]
    orphaned = [key for key in results if store.get("metrics", key) is None]
    plug_ins = {key: missing for key in results if (missing := missing_plug_in(store, key))}
    orphaned += plug_ins
    stale = [work for work in stale if work.key not in plug_ins]
    current = set(results) - set(orphaned) - {each.key for each in stale}
    files = changed_files(stored, store)
    unchecked = {
        key: f"The result of {key.model} on {key.task_split} may be out of date: {why}."
        for key, why in unreadable_results(store).items()
        if key in current
    }
    return Status(files, stale, orphaned, len(current), list(dict.fromkeys(problems)), plug_ins, unchecked)
