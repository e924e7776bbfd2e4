"""The main job: data and models in, results in DuckDB."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from legal_assets.core.errors import ConfigError, Problem, any_failure
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.core.records import TaskSplit
from legal_assets.models.base import Backend, ModelSpec
from legal_assets.models.registry import open_backend, remember_model
from legal_assets.pipeline import locations
from legal_assets.pipeline.automation.orders import Order, place_order
from legal_assets.pipeline.imported_results import score_imports
from legal_assets.pipeline.model_pool import with_overrides
from legal_assets.pipeline.selection import default_locations, given_filter, select_task_splits
from legal_assets.pipeline.session import Session
from legal_assets.pipeline.stages.items import require, task_of
from legal_assets.pipeline.stages.outputs import can_take, is_sealed
from legal_assets.pipeline.stages.sources import shows_sample, stored_sources
from legal_assets.store.partitions import Key, Partition
from legal_assets.tasks.base import SAMPLE_SPLIT


@dataclass(frozen=True)
class Plan:
    data: Sequence[str | Path] = ()
    models: Sequence[ModelSpec] = ()
    tasks: Sequence[str] = ()
    split: str | None = None
    options: RunOptions = field(default_factory=RunOptions)
    baselines: bool = True

    def __post_init__(self) -> None:
        if not self.models and not self.baselines:
            raise ConfigError("There is nothing to run: name a model with --model, or leave the baselines on.")


@dataclass
class Outcome:
    task_splits: list[TaskSplit] = field(default_factory=list)
    # By model: requests, computed, cached, failed, prompt_tokens, computed_tokens and more.
    tallies: dict[str, Counter[str]] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    sample: bool = False

    @property
    def exit_status(self) -> int:
        return int(any_failure(self.problems))


def run_main_job(home: Home, plan: Plan) -> Outcome:
    with Session(home) as session:
        register_models(session, plan)
        datasets, outcome = prepare_data(session, plan)
        named = list(dict.fromkeys(spec.name for spec in plan.models))
        # Baselines go first: they take seconds, and are then there to look at while a model runs.
        for baseline, its_datasets in _baselines(datasets, named).items() if plan.baselines else ():
            _evaluate(session, baseline, its_datasets, _for_baselines(plan.options), outcome)
        for model in named:
            options = _for_baselines(plan.options) if model.startswith("baseline:") else plan.options
            backend = session.models.backend(model, options)
            outcome.problems += [Problem(model, caveat, warning=True) for caveat in backend.caveats()]
            _evaluate(session, model, takeable(backend, datasets, outcome.problems), options, outcome)
        score_imports(session)
        session.finish()
    # Only a call that finished becomes a standing order, which the sensor then keeps current.
    standing = plan.options.model_copy(update={"use_cache": True})
    data = [str(each) for each in plan.data]
    place_order(
        home,
        Order(
            models=named,
            data=data,
            tasks=list(plan.tasks),
            split=plan.split,
            options=standing,
            baselines=plan.baselines,
        ),
    )
    return outcome


def register_models(session: Session, plan: Plan) -> None:
    """Check each model before any work is done, and remember it only if it is sound."""
    for spec in plan.models:
        open_backend(with_overrides(spec, plan.options), session.home).identity()
        remember_model(spec, session.home)


def prepare_data(session: Session, plan: Plan) -> tuple[list[Partition], Outcome]:
    """Read the plan's data up to checked items, and return those that may be asked."""
    store = session.store
    given = [locations.normalized(each) for each in plan.data]
    locations.remember(session.home, given)
    problems = session.observe()
    if not given and plan.split != SAMPLE_SPLIT:
        problems = _fetch_missing_tasks(session, plan, problems)
    sources = stored_sources(store)
    # A bad file elsewhere in the home is not this call's failure.
    is_given = given_filter(given, sources)
    problems = [each for each in problems if is_given(each.path)]
    try:
        task_splits = select_task_splits(sources, given, plan.tasks, plan.split)
    except ConfigError as error:
        causes = "".join(f"\n{problem}" for problem in problems if not problem.warning)
        raise ConfigError(f"{error}{causes}") from error
    ready, item_problems = session.prepare(task_splits)
    problems += item_problems
    datasets = []
    for items in ready:
        if is_sealed(items) and plan.split != items.key.split:
            cause = f"is sealed, so it runs only with --split {items.key.split}"
            problems.append(Problem(str(items.key.task_split), cause, warning=True))
        elif items.meta["askable"]:
            datasets.append(items)
    outcome = Outcome(
        [items.key.task_split for items in datasets], {}, list(dict.fromkeys(problems)), shows_sample(store)
    )
    return datasets, outcome


def _fetch_missing_tasks(session: Session, plan: Plan, problems: list[Problem]) -> list[Problem]:
    """Read the named tasks that have no data from their usual place. Returns the problems known after that."""
    store = session.store
    fetched = default_locations(plan.tasks, stored_sources(store), sample=shows_sample(store))
    if not fetched:
        return problems
    locations.remember(session.home, fetched)
    problems = session.observe()
    # An address that the user never typed is not kept if it gave nothing.
    locations.forget(session.home, sorted(set(fetched) - {each.location for each in stored_sources(store)}))
    if plan.split is None and shows_sample(store):
        # The home still has no data at all, which is what the sample is for.
        return [replace(each, warning=True) if each.path in fetched else each for each in problems]
    return problems


def _for_baselines(options: RunOptions) -> RunOptions:
    return options.model_copy(update={"model_settings": {}})


def _baselines(datasets: Sequence[Partition], named: Sequence[str]) -> dict[str, list[Partition]]:
    by_baseline: dict[str, list[Partition]] = {}
    for items in datasets:
        # A baseline that merely runs beside a model must not use up a sealed split.
        for baseline in () if named and is_sealed(items) else task_of(items).baselines:
            if baseline not in named:
                by_baseline.setdefault(baseline, []).append(items)
    return by_baseline


def takeable(backend: Backend, datasets: Sequence[Partition], problems: list[Problem]) -> list[Partition]:
    """Those that the model can answer. The others are a warning, or an error if none is left."""
    model, refused = backend.spec.name, [items for items in datasets if not can_take(backend, items)]
    if refused:
        cause = f"cannot answer {', '.join(dict.fromkeys(items.key.task for items in refused))}"
        if len(refused) == len(datasets):
            raise ConfigError(f"The model {model} {cause}.")
        problems.append(Problem(model, cause, warning=True))
    return [items for items in datasets if items not in refused]


def _evaluate(
    session: Session, model: str, datasets: Sequence[Partition], options: RunOptions, outcome: Outcome
) -> None:
    session.evaluate(model, datasets, options)
    total = outcome.tallies[model] = Counter()
    for items in datasets:
        outputs = require(session.store, "outputs", Key(*items.key.task_split, model))
        tally = dict(outputs.meta["tally"])
        if outputs.run_id not in session.run_ids:
            tally |= {
                "computed": 0,
                "computed_tokens": 0,
                "spent_usd": 0,
                "cached": tally["requests"] - tally["failed"],
            }
        total.update(tally)
        if doubt := outputs.meta.get("doubt"):
            outcome.problems.append(Problem(f"{model} on {items.key.task_split}", doubt))
        if tally["failed"]:
            cause = f"{tally['failed']} of {tally['requests']} requests failed, and the next run asks them again"
            outcome.problems.append(
                Problem(f"{model} on {items.key.task_split}", f"{cause}: {outputs.meta['first_error']}")
            )
