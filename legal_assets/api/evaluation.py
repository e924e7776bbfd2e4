"""`evaluate`: data and models in, results in DuckDB."""

from collections.abc import Iterable
from typing import Any, Literal, overload

from legal_assets.api.arguments import HomeArgument, Location, Names
from legal_assets.api.records import Run
from legal_assets.api.session import Session
from legal_assets.core.home import Home
from legal_assets.engine.calls import Call, Model, build_calls
from legal_assets.engine.dry_run import DryRun, forecast_call
from legal_assets.engine.running import Evaluation


@overload
def evaluate(
    data: Location | Iterable[Location] = (),
    models: Model | Iterable[Model] = (),
    *,
    dry_run: Literal[True],
    **more: Any,
) -> DryRun: ...
@overload
def evaluate(
    data: Location | Iterable[Location] = (),
    models: Model | Iterable[Model] = (),
    *,
    dry_run: Literal[False] = False,
    **more: Any,
) -> Run: ...
def evaluate(
    data: Location | Iterable[Location] = (),
    models: Model | Iterable[Model] = (),
    *,
    tasks: Names = (),
    split: str | None = None,
    variant: str | None = None,
    judge: Model | Iterable[Model] | None = None,
    baselines: bool | None = None,
    study: Location | None = None,
    max_cost: float | None = None,
    dry_run: bool = False,
    resume: bool = True,
    home: HomeArgument = None,
    **options: Any,
) -> Run | DryRun:
    """Evaluate models on data, and store the results in the home. Only what is not stored yet is computed.

    Args:
        data: Files, folders or `hf://datasets/OWNER/NAME`. The home remembers them. Empty means all that it has.
        models: Names such as `hf:ID`, `openai:NAME` or `baseline:longest`, or functions from a prompt to a reply.
        tasks: Task names or globs. Empty means all.
        split: Only this split.
        variant: Store the results under the name `MODEL+VARIANT`, beside the model's others.
        judge: The model that grades open answers, or several for a panel. A graded result keeps its own until
            another is named, or `none`.
        baselines: False leaves out the model-free baselines that otherwise run beside the models.
        study: A study file. Other arguments that are given take the place of its own.
        max_cost: A cap in US dollars. What was paid for is kept, and the next call goes on from there.
        dry_run: Only count requests, tokens and cost. No model is asked and the home is not changed.
        resume: False asks a system with no revision everything again, also after an interrupted run.
        home: The folder with all state. Default: `$LEGAL_ASSETS_HOME`, else `.legal-assets`.
        **options: Fields of `legal_assets.core.options.RunOptions`, such as `limit`, `fewshot`, `system` or `samples`.
            `prompt` is a file, or a text with placeholders. `dtype` is the number format of local models.

    Returns:
        A `Run` with counts, problems and Polars frames, or a `DryRun`.

    Example:
        run = evaluate(["leases.csv"], ["openai:m"], variant="five", fewshot=5)
    """
    where = Home.locate(home)
    arguments = {"data": data, "models": models, "tasks": tasks, "split": split, "variant": variant, **options}
    arguments |= {} if judge is None else {"judge": judge}
    arguments |= {} if baselines is None else {"baselines": baselines}
    calls, cap = build_calls(where, arguments, study, max_cost)
    return (
        forecast_call(where, *calls, max_cost=cap) if dry_run else run_call(where, *calls, max_cost=cap, resume=resume)
    )


def run_call(home: Home, *calls: Call, max_cost: float | None = None, resume: bool = True) -> Run:
    with Session(home) as session:
        session.models.resumes = resume
        evaluation = Evaluation(session.store, session.models, calls, max_cost)
        if evaluation.has_work():
            session.launcher.run(evaluation)
        found = evaluation.finish()
    return Run(home, **vars(found), judges=session.models.judge_tallies)
