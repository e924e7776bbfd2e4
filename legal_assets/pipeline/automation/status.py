"""What a run would find now, learned without changing the home."""

from dataclasses import dataclass

from legal_assets.core.errors import Problem
from legal_assets.core.home import Home
from legal_assets.pipeline.automation.regeneration import due_regenerations
from legal_assets.pipeline.automation.staleness import Stale, survey
from legal_assets.pipeline.automation.wanted import wanted_task_splits
from legal_assets.pipeline.stages.items import build_items
from legal_assets.pipeline.stages.problems import stored_problems
from legal_assets.pipeline.stages.sources import available_task_splits, observe_sources, stored_sources
from legal_assets.store.partitions import Key
from legal_assets.store.rehearsal import Rehearsal


@dataclass(frozen=True)
class Status:
    # By path: "new", "changed" or "gone".
    files: dict[str, str]
    stale: list[Stale]
    # Results whose source is gone, which the next run moves to the history.
    orphaned: list[Key]
    current: int
    problems: list[Problem]


def find_status(home: Home, *, remote: bool = False) -> Status:
    store = Rehearsal(home)
    before = {str(source.path): (source.sha256, source.readable) for source in stored_sources(store)}
    for draft in observe_sources(store, refresh_remote=remote):
        store.commit(draft)
    after = {str(source.path): (source.sha256, source.readable) for source in stored_sources(store)}
    files = {
        path: "new" if path not in before else "gone" if path not in after else "changed"
        for path in before | after
        if before.get(path) != after.get(path)
    }
    problems = stored_problems(store, store.get("source_files"))
    for task_split in wanted_task_splits(store):
        for draft in build_items(store, task_split):
            store.commit(draft)
        problems += stored_problems(store, store.get("items", Key(*task_split)))
    for due in due_regenerations(store):
        plan = f"automation leaves them: {due.held}" if due.held else "automation will generate them"
        where = f"{', '.join(due.config['tasks'])}/generated"
        problems.append(Problem(where, f"its questions are older than the transcripts, and {plan}", warning=True))
    stale, available = survey(store), set(available_task_splits(store))
    results = [result.key for result in store.all("metrics")]
    orphaned = [key for key in results if key.task_split not in available]
    current = set(results) - set(orphaned) - {each.key for each in stale}
    return Status(files, stale, orphaned, len(current), list(dict.fromkeys(problems)))
