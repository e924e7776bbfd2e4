"""Score outputs that were made elsewhere."""

from collections import defaultdict
from pathlib import Path

from legal_assets.core.errors import ConfigError, InputError, Problem
from legal_assets.core.home import Home
from legal_assets.core.records import TaskSplit
from legal_assets.files.candidate import Candidate
from legal_assets.pipeline.main_job import Outcome
from legal_assets.pipeline.partitions import range_tags, register_partitions
from legal_assets.pipeline.session import Session
from legal_assets.pipeline.stages.imports import imported_outputs_are_current
from legal_assets.pipeline.stages.metrics import metrics_are_current
from legal_assets.pipeline.stages.sources import stored_sources
from legal_assets.store.partitions import Key
from legal_assets.tasks.laiw.catalog import DEFINITIONS, IMPORTED_SPLIT
from legal_assets.tasks.laiw.imports import copy_path, keep_copy
from legal_assets.tasks.laiw.write_outs import find_write_outs, read_write_out


def import_outputs(home: Home, path: Path, model: str) -> Outcome:
    """Each file replaces the model's earlier one for that task. A bad file replaces nothing."""
    if not model.strip():
        raise ConfigError("Give the model a name with --model.")
    files, problems = find_write_outs(path, model)
    outcome = Outcome(problems=problems)
    other_sizes = []
    with Session(home) as session:
        for task, file in files.items():
            try:
                rows = read_write_out(file)
            except InputError as error:
                outcome.problems.append(error.problem)
                continue
            keep_copy(home, model, task, file.absolute(), rows)
            outcome.task_splits.append(TaskSplit(task, IMPORTED_SPLIT))
            if (published := DEFINITIONS[task].rows) not in (None, len(rows)):
                other_sizes.append(f"{task} {len(rows)} of {published}")
        if other_sizes:
            cause = f"not the published number of rows, so scored but incomplete: {', '.join(other_sizes)}"
            outcome.problems.append(Problem(str(path), cause, warning=True))
        outcome.problems += [each for each in session.observe() if Path(each.path).is_relative_to(home.imported)]
        score_imports(session)
        session.finish()
    return outcome


def score_imports(session: Session) -> None:
    """Bring every imported result up to date, and retire those whose copy was deleted. Sources must be observed."""
    store = session.store
    results = (each for each in store.all() if each.key.split == IMPORTED_SPLIT and each.key.model)
    store.retire([each for each in results if not copy_path(session.home, each.key.model, each.key.task).exists()])
    copies = [
        Key(*fed, Candidate(source.path).first_record.get("model", ""))
        for source in stored_sources(store)
        for fed in source.feeds
        if fed.split == IMPORTED_SPLIT and source.readable
    ]
    session.prepare(sorted({key.task_split for key in copies}))
    stale = defaultdict(list)
    for key in copies:
        is_in_place = copy_path(session.home, key.model, key.task).is_file()
        if is_in_place and not (imported_outputs_are_current(store, key) and metrics_are_current(store, key)):
            stale[key.model].append(key.task_split)
    if stale:
        register_partitions(session.instance, store, stale)
    for model, task_splits in stale.items():
        for tags in range_tags(session.instance, task_splits, model):
            session.materialize("evaluate", tags)
