"""`status`: what a run would find now. No result is changed."""

from dataclasses import dataclass

from legal_assets.api.arguments import HomeArgument
from legal_assets.core.errors import Problem
from legal_assets.core.home import Home
from legal_assets.engine.generation_orders import due_regenerations
from legal_assets.engine.planner import Work
from legal_assets.engine.preparation import file_problems
from legal_assets.engine.targets import wanted_task_splits
from legal_assets.engine.verdicts import assess, changed_files
from legal_assets.store.partitions import Key
from legal_assets.store.problems import stored_problems
from legal_assets.store.reading import existing_store
from legal_assets.tasks.stored import missing_plug_in

_NO_REVISION = "{} has no revision, so a change in it cannot be seen. Each run and each gate asks it again."


@dataclass(frozen=True)
class Status:
    # By path: "new", "changed" or "gone".
    files: dict[str, str]
    stale: list[Work]
    # Those among them whose source or plug-in is gone.
    orphaned: list[Key]
    current: int
    problems: list[Problem]
    # Among the current results, those of a system in which a change cannot be seen, with a sentence that says so.
    unchecked: dict[Key, str]


def status(*, remote: bool = False, home: HomeArgument = None) -> Status:
    """Say which results are stale, why, and what automation will do about each. No model is asked.

    Args:
        remote: Also look for new revisions of Hub datasets.

    Example:
        [(work.key.model, work.reason) for work in status().stale]
    """
    stored = existing_store(Home.locate(home))
    found = assess(stored, remote=remote)
    store = found.now
    problems = file_problems(store)
    for task_split in wanted_task_splits(store):
        problems += stored_problems(store, store.get("items", Key(*task_split)))
    for due in due_regenerations(store):
        plan = f"automation leaves them: {due.held}" if due.held else "automation will generate them"
        where = f"{', '.join(due.config['tasks'])}/generated"
        problems.append(Problem(where, f"its questions are older than the transcripts, and {plan}", warning=True))
    results = {result.key: result for result in stored.all("metrics")}
    orphaned = [key for key in results if store.get("metrics", key) is None or missing_plug_in(store, key)]
    current = sorted(results.keys() - {each.key for each in found.work})
    unchecked = {key: _NO_REVISION.format(key.model) for key in current if not results[key].asking.versioned}
    files, problems = changed_files(stored, store), list(dict.fromkeys(problems))
    return Status(files, found.work, orphaned, len(current), problems, unchecked)
