"""Score outputs that were made elsewhere."""

from pathlib import Path

from legal_assets.core.errors import ConfigError, InputError, Problem
from legal_assets.core.home import Home
from legal_assets.core.records import TaskSplit
from legal_assets.pipeline.imported_results import score_imports
from legal_assets.pipeline.main_job import Outcome
from legal_assets.pipeline.session import Session
from legal_assets.tasks.base import IMPORTED_SPLIT
from legal_assets.tasks.laiw.catalog import DEFINITIONS
from legal_assets.tasks.laiw.imports import keep_copy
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
