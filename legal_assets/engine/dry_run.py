"""A dry run: what a call would ask and cost, with no change to the home."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field

from legal_assets.core.errors import ConfigError, Problem, any_failure
from legal_assets.core.home import Home
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.call_checks import check_models, model_problems, replacements, stored_apart
from legal_assets.engine.calls import Call
from legal_assets.engine.forecast import Forecast, first_prompt, forecast, forecast_judges
from legal_assets.engine.goals import plan_results
from legal_assets.engine.preparation import prepared_data, rehearse
from legal_assets.engine.targets import Target, baselines_first, targets_of
from legal_assets.scoring.judging.marking import Criterion
from legal_assets.store.partitions import Partition
from legal_assets.store.rehearsal import Rehearsal
from legal_assets.store.store import Store
from legal_assets.tasks.stored import streamed_items, task_of


@dataclass
class DryRun:
    forecasts: dict[str, Forecast] = field(default_factory=dict)
    judges: dict[str, Forecast] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    sample: bool = False
    # One finished prompt for each task, by TASK/SPLIT, with +VARIANT after that where there is one.
    prompts: dict[str, str] = field(default_factory=dict)
    # By TASK/SPLIT, how each column of a review table is read.
    columns: dict[str, dict[str, str]] = field(default_factory=dict)
    # By TASK/SPLIT and item id, each rubric as it was read.
    rubrics: dict[str, dict[str, tuple[Criterion, ...]]] = field(default_factory=dict)

    @property
    def exit_status(self) -> int:
        return int(any_failure(self.problems))


def forecast_call(home: Home, *calls: Call, max_cost: float | None = None) -> DryRun:
    """The forecast for each model of the calls, or for the baselines if they name none."""
    store, found = Rehearsal(home), DryRun()
    counted: set[tuple[str, str]] = set()
    graded: list[Target] = []
    with closing(ModelPool(store.home)) as models:
        check_models(store.home, models, calls, max_cost)
        for call in calls:
            data = prepared_data(rehearse(store, call.scope, remote=True), call.scope)
            targets = [
                target for target in targets_of(store, call.order, data.datasets) if not (call.models and target.beside)
            ]
            graded += targets_of(store, call.order, data.datasets)
            found.sample |= data.sample
            found.problems += [*data.problems, *model_problems(store, models, call, data)]
            planned = plan_results(store, models, targets, afresh=True)
            found.problems += [*replacements(planned.work), *stored_apart(planned.keys)]
            for model in dict.fromkeys([*call.order.models, *(target.key.model for target in targets)]):
                its_targets = [target for target in targets if target.key.model == model]
                found.forecasts[model] = forecast(store, models, its_targets, counted)
            # A named model's prompts come last, and so take the place of a baseline's.
            variant = next((f"+{spec.variant}" for spec in call.models if spec.variant), "")
            by_task = {f"{target.key.task_split}{variant}": target for target in baselines_first(targets)}
            found.prompts |= {name: first_prompt(store, models, target) for name, target in by_task.items()}
            for items in data.datasets:
                if columns := task_of(items).columns:
                    found.columns[str(items.key.task_split)] = dict(columns)
                if rubrics := dict(_rubrics(store, items, found.problems)):
                    found.rubrics[str(items.key.task_split)] = rubrics
        found.judges = forecast_judges(store, models, graded)
    found.problems = list(dict.fromkeys(found.problems))
    return found


def _rubrics(store: Store, items: Partition, problems: list[Problem]) -> Iterator[tuple[str, tuple[Criterion, ...]]]:
    task = task_of(items)
    for item in streamed_items(store, items) if task.takes_judge else ():
        try:
            if criteria := task.marking(item).criteria:
                yield item.item_id, criteria
        except ConfigError as error:
            # A free-text task needs its rubrics only for a judge, who would refuse this one.
            problems.append(Problem(str(items.key.task_split), str(error), warning=True))
