"""What a call tells its user: about its models, what it replaces, and its results."""

from collections.abc import Iterator, Sequence
from functools import partial

from legal_assets.core.errors import ConfigError, Problem
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Form, TaskSplit
from legal_assets.engine.asking.effects import option_problems
from legal_assets.engine.asking.model_pool import ModelPool, with_overrides
from legal_assets.engine.asking.paying import refuse_unpriced
from legal_assets.engine.calls import Call
from legal_assets.engine.planner import Plan, Work
from legal_assets.engine.preparation import PreparedData
from legal_assets.engine.stages.grading import judge_backend
from legal_assets.engine.stages.health import OVERLAP_ONLY
from legal_assets.engine.stages.outputs import can_take
from legal_assets.engine.targets import is_baseline
from legal_assets.models.base import Backend, ModelSpec
from legal_assets.models.registry import open_backend, remember_model
from legal_assets.store.partitions import TRIAL, Key, Partition
from legal_assets.store.store import Store
from legal_assets.tasks.stored import imported_copy, require, task_of


def check_models(home: Home, models: ModelPool, calls: Sequence[Call], max_cost: float | None) -> None:
    models.budget.cap_usd = max_cost
    for call in calls:
        register_models(home, call.models, call.options)
        check_judges(home, models, call.judges)
        for model in call.order.models:
            refuse_unpriced(models.backend(model, call.options))


def check_judges(home: Home, models: ModelPool, judges: Sequence[ModelSpec]) -> None:
    for spec in judges:
        backend = open_backend(spec, home)
        if Form.TEXT not in backend.forms or not backend.reads_prompts:
            raise ConfigError(f"{spec.name} cannot judge, because it does not reply to a prompt with text.")
        register_models(home, [spec], RunOptions())
        refuse_unpriced(judge_backend(models, spec.name))


def register_models(home: Home, specs: Sequence[ModelSpec], options: RunOptions) -> None:
    """Check each model before any work is done, and remember it only if it is sound."""
    for spec in specs:
        open_backend(with_overrides(spec, options), home).identity()
        remember_model(spec, home)


def model_problems(store: Store, models: ModelPool, call: Call, data: PreparedData) -> Iterator[Problem]:
    """Tasks that a model cannot answer are a warning, or an error if none is left."""
    yield from _judge_problems(models, call, data)
    asked: list[tuple[Backend, Partition]] = []
    for model in call.order.models:
        _refuse_if_imported(store, model, data)
        backend = models.backend(model, RunOptions() if is_baseline(model) else call.options)
        yield from backend_problems(store, backend, data)
        asked += [(backend, items) for items in data.datasets if can_take(backend, items)]
        if refused := [items for items in data.datasets if not can_take(backend, items)]:
            cause = f"cannot answer {', '.join(dict.fromkeys(items.key.task for items in refused))}"
            if len(refused) == len(data.datasets):
                raise ConfigError(f"The model {model} {cause}.")
            yield Problem(model, cause, warning=True)
    yield from option_problems(store, asked, call.options)


def backend_problems(store: Store, backend: Backend, data: PreparedData) -> Iterator[Problem]:
    """What the back end itself knows before it is asked, such as the ids that a file of predictions lacks."""
    yield from (Problem(backend.spec.name, caveat, warning=True) for caveat in backend.caveats())
    yield from backend.review(partial(_item_ids, store, data))


def _refuse_if_imported(store: Store, model: str, data: PreparedData) -> None:
    """The imported outputs would otherwise be shown as this run's."""
    for items in data.datasets:
        if imported_copy(store, items.dataset.benchmark, Key(*items.key.task_split, model)):
            cause = f"{model} holds imported outputs on {items.key.task_split}"
            raise ConfigError(f"{cause}. To run it too, add --variant NAME.")


def _item_ids(store: Store, data: PreparedData) -> dict[TaskSplit, dict[str, bool]]:
    return {
        items.key.task_split: {
            row["item_id"]: not row["excluded"] for row in store.rows(items, "items", ["item_id", "excluded"])
        }
        for items in data.datasets
    }


def _judge_problems(models: ModelPool, call: Call, data: PreparedData) -> Iterator[Problem]:
    others = dict.fromkeys(items.key.task for items in data.datasets if not task_of(items).uses_judge)
    if call.judges and others:
        cause = f"--judge grades open questions only, so it leaves out {', '.join(others)}"
        if not any(task_of(items).uses_judge for items in data.datasets):
            raise ConfigError(f"{cause}. For a table of your own, write `kind: open` in its task file.")
        yield Problem(call.judges[0].name, cause, warning=True)
    for spec in call.judges:
        yield from (Problem(spec.name, each, warning=True) for each in judge_backend(models, spec.name).caveats())
        if any((each.backend, each.target) == (spec.backend, spec.target) for each in call.models):
            cause = "judges its own answers, and models favour their own. Choose another judge, or have them reviewed"
            yield Problem(spec.name, cause, warning=True)


def replacements(planned: Sequence[Work]) -> Iterator[Problem]:
    """What the call does to results that are stored under the same name."""
    replaced = [work for work in planned if work.replaces]
    for model in dict.fromkeys(work.key.model for work in replaced):
        its = [work for work in replaced if work.key.model == model]
        before = its[0].replaces.model_dump(mode="json", exclude_defaults=True) if its[0].replaces else {}
        options = ", ".join(f"{name}={value}" for name, value in before.items()) or "the defaults"
        tasks = ", ".join(str(work.key.task_split) for work in its)
        cause = (
            f"this run replaces its result on {tasks}, which was made with other options ({options}). "
            "The old result stays in the history. To keep both, add --variant NAME"
        )
        yield Problem(model, cause, warning=True)


def stored_apart(keys: Sequence[Key]) -> Iterator[Problem]:
    trials = [key for key in keys if key.part == TRIAL]
    for model in dict.fromkeys(key.model for key in trials):
        tasks = ", ".join(str(key.task_split) for key in trials if key.model == model)
        cause = (
            f"its stored result on {tasks} was run with no limit or a higher one, and stays in place. "
            "To store the limited run beside it, add --variant NAME"
        )
        yield Problem(model, cause, warning=True)


def overtaken(after: Plan) -> Iterator[Problem]:
    """Results that a call has made, and that another run with other options replaced before the call ended."""
    for work in after.work:
        if work.replaces:
            cause = (
                "another run with other options replaced this result meanwhile, so the scores shown are that run's. "
                "This run's are in the history. To keep both, add --variant NAME"
            )
            yield Problem(work.key.name, cause)


def result_problems(store: Store, key: Key) -> Iterator[Problem]:
    asking, where = require(store, "outputs", key).asking, key.name
    task = task_of(result := require(store, "metrics", key))
    # Where a judge is needed, the result's health says so.
    if task.takes_judge and not task.needs_judge and result.grading is None:
        yield Problem(str(key.task_split), OVERLAP_ONLY, warning=True)
    if (health := result.health) and health.message:
        incomplete = "" if health.sound else " The result is not complete."
        yield Problem(where, health.message + incomplete, warning=not health.fails)
    if unrotated := asking.unrotated:
        cause = 'an option points to others, as "Both A and B" and "All of the above" do'
        yield Problem(where, f"{len(unrotated)} items were not rotated, such as {unrotated[0]}: {cause}.", warning=True)
    if doubt := asking.doubt:
        yield Problem(where, doubt)
    if asking.shortfall:
        then = "" if asking.is_from_a_file else ", and the next run asks them again"
        yield Problem(where, f"{asking.shortfall}{then}: {asking.first_error}")
