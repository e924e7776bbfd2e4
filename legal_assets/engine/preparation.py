"""From the user's files to checked items. Dagster's steps do this on the store, and `rehearse` does it in memory."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from legal_assets.core.errors import ConfigError, Problem
from legal_assets.core.home import Home
from legal_assets.core.records import TaskSplit
from legal_assets.engine.goals import sources_work, stage_work
from legal_assets.engine.graph import STAGES, TASK_STAGES
from legal_assets.engine.planner import Work
from legal_assets.engine.selection import Scope, default_locations, given_filter, select_task_splits
from legal_assets.engine.stages.sources import observe_sources, retire_orphans
from legal_assets.engine.targets import wanted_task_splits
from legal_assets.store import locations
from legal_assets.store.partitions import Key, Partition
from legal_assets.store.problems import stored_problems
from legal_assets.store.rehearsal import Rehearsal
from legal_assets.store.store import Store
from legal_assets.tasks.audit.checks import NO_SHORTCUTS
from legal_assets.tasks.base import GENERATED_SPLIT, IMPORTED, SAMPLE_SPLIT
from legal_assets.tasks.registry import question_maker
from legal_assets.tasks.stored import (
    blocking_failure,
    is_sealed,
    require,
    shows_sample,
    stored_sources,
    verdicts,
)


def update_sources(store: Store, run_id: str = "", *, remote: bool) -> list[Work]:
    observed = observe_sources(store, refresh_remote=remote)
    with store.home.lock("sources"):
        if work := sources_work(store, observed):
            store.commit(observed.draft(), run_id)
        retire_orphans(store)
    return work


def update(store: Store, stage: str, run_id: str = "", keys: Sequence[Key] = (Key(),)) -> list[Work]:
    """Bring these partitions of a stage up to date. Returns the work that it took."""
    work, build = stage_work(store, stage, keys), STAGES[stage].build
    assert build
    for each in work:
        store.commit(build(store, each.key), run_id)
    return work


def drop_orphaned_questions(store: Store, run_id: str = "") -> list[Work]:
    is_real = not isinstance(store, Rehearsal)  # It deletes files.
    return update_sources(store, run_id, remote=False) if is_real and question_maker().drop_orphans(store) else []


def update_items(store: Store, task_splits: Sequence[TaskSplit], run_id: str = "") -> list[Work]:
    keys = [Key(*each) for each in task_splits]
    return [work for stage in TASK_STAGES for work in update(store, stage, run_id, keys)]


def prepare(store: Store, scope: Scope | None, run_id: str = "", *, remote: bool) -> list[Work]:
    """All of the above, for one call's scope or else for what the home keeps current. Returns the work it did."""
    done = update_sources(store, run_id, remote=remote)
    if missing := _missing_locations(store, scope):
        locations.remember(store.home, missing)
        done += update_sources(store, run_id, remote=remote)
        # An address that the user never typed is not kept if it gave nothing.
        locations.forget(store.home, sorted(set(missing) - {each.location for each in stored_sources(store)}))
    done += update(store, "dialogues", run_id) + drop_orphaned_questions(store, run_id)
    return done + update_items(store, _task_splits(store, scope), run_id)


def rehearse(home: Home | Rehearsal, scope: Scope | None = None, *, remote: bool) -> Rehearsal:
    """The store as it would be after `prepare`. This is how `status` and a dry run ask "what if"."""
    store = home if isinstance(home, Rehearsal) else Rehearsal(home)
    locations.remember(store.home, scope.data if scope else ())
    prepare(store, scope, remote=remote)
    return store


def pending(store: Store, scope: Scope | None, *, remote: bool) -> Iterator[Work]:
    """The work that `prepare` would find, as far as it can be known before any of it is done."""
    yield from sources_work(store, observe_sources(store, refresh_remote=remote))
    yield from stage_work(store, "dialogues")
    yield from unread(store, _task_splits(store, scope))


def unread(store: Store, task_splits: Iterable[TaskSplit]) -> list[Work]:
    keys = [Key(*each) for each in task_splits]
    return [work for stage in TASK_STAGES for work in stage_work(store, stage, keys)]


def is_prepared(store: Store, scope: Scope) -> bool:
    return not any(pending(store, scope, remote=True)) and not _missing_locations(store, scope)


def _missing_locations(store: Store, scope: Scope | None) -> list[str]:
    """Where to fetch the tasks that a call names and has no data for."""
    if scope is None or scope.data or scope.split == SAMPLE_SPLIT:
        return []
    return default_locations(scope.tasks, stored_sources(store), sample=shows_sample(store))


def _task_splits(store: Store, scope: Scope | None) -> list[TaskSplit]:
    if scope is None:
        return wanted_task_splits(store)
    # Tasks that have results are read too, so that the catalog can say whether those are still current.
    scored = {result.key.task_split for result in store.all("metrics")}
    sources = stored_sources(store)
    others = sorted({fed for each in sources for fed in each.feeds if each.kind == IMPORTED or fed in scored})
    with suppress(ConfigError):  # `prepared_data` names an unknown task or split.
        selected = select_task_splits(sources, scope.data, scope.tasks, scope.split)
        return list(dict.fromkeys(selected + others))
    return others


@dataclass(frozen=True)
class PreparedData:
    # The items that may be asked.
    datasets: list[Partition]
    problems: list[Problem]
    sample: bool


def file_problems(store: Store) -> list[Problem]:
    return [each for asset in ("source_files", "dialogues") for each in stored_problems(store, store.get(asset))]


def prepared_data(store: Store, scope: Scope) -> PreparedData:
    """What `prepare` gave for the scope."""
    sources, sample = stored_sources(store), shows_sample(store)
    # A bad file elsewhere in the home is not this call's failure.
    is_given = given_filter(scope.data, sources)
    problems = [each for each in file_problems(store) if is_given(each.path)]
    if sample and scope.split is None:
        # The home still has no data at all, which is what the sample is for.
        missing = _missing_locations(store, scope)
        problems = [replace(each, warning=True) if each.path in missing else each for each in problems]
    try:
        task_splits = select_task_splits(sources, scope.data, scope.tasks, scope.split)
    except ConfigError as error:
        causes = "".join(f"\n{problem}" for problem in problems if not problem.warning)
        raise ConfigError(f"{error}{causes}") from error
    datasets = []
    for items in (require(store, "items", Key(*each)) for each in task_splits):
        problems += item_problems(store, items)
        if is_sealed(items) and scope.split != items.key.split:
            cause = f"is sealed, so it runs only with --split {items.key.split}"
            problems.append(Problem(str(items.key.task_split), cause, warning=True))
        elif items.dataset.askable and not blocking_failure(store, items):
            datasets.append(items)
    return PreparedData(datasets, list(dict.fromkeys(problems)), sample)


def item_problems(store: Store, items: Partition) -> list[Problem]:
    where, problems = str(items.key.task_split), stored_problems(store, items)
    if failure := blocking_failure(store, items):
        problems.append(Problem(where, failure))
    if items.key.split == GENERATED_SPLIT:
        failed = (check for check in verdicts(store, items) if check.name == NO_SHORTCUTS and check.offenders)
        problems += [Problem(where, f"fails the audit: {check.summary}", warning=True) for check in failed]
    return problems
