"""`import_outputs`: score outputs that were made elsewhere."""

from pathlib import Path

from legal_assets.api.arguments import HomeArgument, Location
from legal_assets.api.records import Run
from legal_assets.api.session import Session
from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.engine.preparation import file_problems
from legal_assets.engine.running import unscored_targets
from legal_assets.engine.selection import Scope
from legal_assets.store.partitions import Key
from legal_assets.tasks.registry import benchmarks


def import_outputs(path: Location, model: str, *, home: HomeArgument = None) -> Run:
    """Score a folder or file of one model's outputs, in a benchmark's own format.

    They go to the split that the files belong to, or to `imported` where the format has none. Each file replaces the
    model's earlier one for that task and split. A bad file replaces nothing.

    Example:
        import_outputs("eval_results/my-model", "my-model").metrics
    """
    where, given = Home.locate(home), Path(path).expanduser()
    if not model.strip():
        raise ConfigError("Give the model a name with --model.")
    if not given.exists():
        raise ConfigError(f"There is no file or folder {given}.")
    importers = [importer for benchmark in benchmarks().values() if (importer := benchmark.importer())]
    # The first one says what is wrong with files that none takes.
    importer = next((each for each in importers if each.takes(given)), importers[0])
    with Session(where) as session:
        copied = importer.copy(where, given, model)
        session.prepare(Scope([str(where.imported)]), remember=False)
        problems = [each for each in file_problems(session.store) if Path(each.path).is_relative_to(where.imported)]
        session.rescore(unscored_targets(session.store, session.models))
    keys = [Key(*each, model) for each in copied.task_splits]
    return Run(where, copied.task_splits, copied.problems + problems, keys=keys)
