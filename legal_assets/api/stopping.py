"""`compare_early` and `gate_early`: a verdict from as few items as it takes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace

from legal_assets.api.arguments import HomeArgument, Location, Names, texts
from legal_assets.api.comparing import checked_protocol
from legal_assets.api.gating import check_conditions
from legal_assets.api.session import Session
from legal_assets.core.arguments import check_cap, several
from legal_assets.core.errors import ConfigError, Problem, any_failure
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.engine.call_checks import backend_problems, check_judges, register_models
from legal_assets.engine.calls import Model, resolve_judges
from legal_assets.engine.selection import Scope
from legal_assets.engine.stopping import Outcome, Question
from legal_assets.engine.verdicts import SOURCE_GONE
from legal_assets.models.registry import resolve_model
from legal_assets.scoring.counts import Protocol
from legal_assets.store import locations
from legal_assets.store.partitions import Partition, Selection
from legal_assets.store.store import Store


@dataclass(frozen=True)
class EarlyVerdict:
    question: Question
    outcomes: list[Outcome]
    problems: list[Problem]
    spent_usd: float

    @property
    def passed(self) -> bool:
        """For a gate, whether every condition held. For a comparison, whether it could be made."""
        held = (each.passed if self.question.is_gate else each.verdict != "failed" for each in self.outcomes)
        return all(held) and not any_failure(self.problems)

    @property
    def exit_status(self) -> int:
        return int(not self.passed)

    def __bool__(self) -> bool:
        return self.passed


def compare_early(
    a: str,
    b: str,
    *,
    data: Location | Iterable[Location] = (),
    tasks: Names = (),
    split: str | None = None,
    protocol: Protocol = "official",
    judge: Model | Iterable[Model] = (),
    seed: int = 0,
    max_cost: float | None = None,
    home: HomeArgument = None,
) -> EarlyVerdict:
    """Ask two models the same items in random order, and stop on each task once one of them is safely better.

    Equal models end with a winner on some task at most 5% of the time. No score is stored or replaced, and a later
    `evaluate` finds the responses in the cache.

    Args:
        data: As for `evaluate`. Empty means all that the home has.
        judge: The model that grades open answers, or `none`. Unset, that of the stored results.
        seed: The seed of the items' order.
        max_cost: Spend at most this many US dollars.

    Returns:
        For each task, whether `a` is "higher", "lower" or "undecided", and after how many items.

    Example:
        compare_early("openai:new", "openai:old", data="leases.csv").outcomes[0].verdict
    """
    if a == b:
        raise ConfigError("Name two different models.")
    return _settle(Question(a, b, protocol=protocol, seed=seed), judge, data, tasks, split, max_cost, home)


def gate_early(
    model: str,
    *,
    min: float | None = None,
    against: str | None = None,
    data: Location | Iterable[Location] = (),
    tasks: Names = (),
    split: str | None = None,
    protocol: Protocol = "official",
    judge: Model | Iterable[Model] = (),
    seed: int = 0,
    max_cost: float | None = None,
    home: HomeArgument = None,
) -> EarlyVerdict:
    """The conditions of `gate` on each task, settled by asking as in `compare_early`. It ends at the first failure.

    Example:
        assert gate_early("openai:new", min=70, data="leases.csv").passed
    """
    check_conditions(model, min, against)
    if min is None and against is None:
        raise ConfigError("--stop-early needs a condition: --min, --against or both.")
    question = Question(model, against, None if min is None else float(min), True, protocol, seed)
    return _settle(question, judge, data, tasks, split, max_cost, home)


def _settle(
    question: Question,
    judge: Model | Iterable[Model],
    data: Location | Iterable[Location],
    tasks: Names,
    split: str | None,
    max_cost: float | None,
    home: HomeArgument,
) -> EarlyVerdict:
    checked_protocol(question.protocol)
    if not isinstance(question.seed, int):
        raise ConfigError(f"--seed takes a whole number, not {question.seed!r}.")
    check_cap(max_cost)
    where = Home.locate(home)
    specs = [resolve_model(name, where) for name in question.models]
    named: list[Model] = several(judge)
    judges = resolve_judges(where, named)
    against, panel = question.against and specs[-1].name, [each.name for each in judges] if named else None
    question = replace(question, model=specs[0].name, against=against, judges=panel)
    with Session(where) as session:
        register_models(where, specs, RunOptions())
        check_judges(where, session.models, judges)
        given = [locations.normalized(each) for each in texts("data", data)]
        scope, store = Scope(given, texts("tasks", tasks), split), session.store
        earlier = _results_in(store, scope, question.models)
        if reviewed := next((each for each in earlier if each.rows.get("review_summaries") and panel != []), None):
            cause = f"{reviewed.key.name} has reviews, and --stop-early knows only the judge's score"
            raise ConfigError(f"{cause}. Leave --stop-early out, or choose other tasks with --task.")
        prepared = session.prepare(scope)
        if not prepared.datasets:
            raise ConfigError("\n".join(["There are no items to ask.", *map(str, prepared.problems)]))
        problems = list(prepared.problems)
        for model in question.models:
            problems += backend_problems(store, session.models.backend(model, RunOptions()), prepared)
        if question.is_gate:
            problems += _gate_problems(store, question, prepared.datasets, earlier)
        names = [str(items.key.task_split) for items in prepared.datasets]
        config = asdict(question) | {"task_splits": names, "max_cost": max_cost}
        config = {name: value for name, value in config.items() if value is not None}
        done = session.launcher.launch("stop_early", {"ask_in_random_order": config})
        outcomes = done.output_for_node("ask_in_random_order")
        if prepared.sample:
            problems.append(
                Problem("data", "none was given, so these are the invented sample's items", not question.is_gate)
            )
        return EarlyVerdict(question, outcomes, problems, session.models.budget.spent_usd)


def _results_in(store: Store, scope: Scope, models: Sequence[str]) -> list[Partition]:
    selection = Selection(models, scope.tasks, scope.split)
    return [
        result
        for result in store.all("metrics")
        if selection.includes(result.key)
        and (not scope.data or any(locations.covers(scope.data, file["path"]) for file in result.dataset.input_files))
    ]


def _gate_problems(
    store: Store, question: Question, datasets: Sequence[Partition], earlier: Sequence[Partition]
) -> Iterator[Problem]:
    """What fails any gate, whatever the replies. `earlier` holds the results from before the files were read."""
    for result in earlier:
        if store.get("metrics", result.key) is None:
            yield Problem(f"{result.key.model} on {result.key.task_split}", SOURCE_GONE)
    for items in datasets:
        if not all(row["complete"] for row in store.rows(items, "datasets", ["complete"])):
            yield Problem(str(items.key.task_split), "is a partial or doubtful dataset, so no gate passes on it")
