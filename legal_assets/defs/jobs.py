"""The jobs. None of them starts another run."""

from collections.abc import Iterator, Sequence
from typing import Any

import dagster as dg
from pydantic import Field

from legal_assets.core.errors import LegalAssetsError, Problem
from legal_assets.defs import events
from legal_assets.defs.evaluating import fail_on, reported
from legal_assets.defs.preparing import prepared
from legal_assets.defs.reporting import new_report, outdated_report
from legal_assets.defs.stopping import ask_outside_a_result, stop_early
from legal_assets.defs.user_jobs import add_model, run
from legal_assets.engine import preparation
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.evaluation import evaluate, publish
from legal_assets.engine.generation_orders import due_regenerations, note_regenerated
from legal_assets.engine.selection import Scope
from legal_assets.engine.stages.generation import build_questions
from legal_assets.engine.targets import Target, standing_targets
from legal_assets.engine.unattended import forget_failures
from legal_assets.store.garbage import collect
from legal_assets.store.problems import stored_problems
from legal_assets.store.store import Store

_ASSET_JOBS = {
    "observe": (["source_files", "raw_pdfs", "dialogues"], "Read the source files."),
    "generate": (["generated_questions"], "Make questions from the transcripts."),
    "prepare_items": (["items"], "Build and check a task's items."),
    "write_hf_datasets": (["hf_datasets"], "Write a task as a dataset."),
    "evaluate": (["outputs", "grades", "scores", "metrics"], "Run, grade and score a model."),
    "rescore": (["scores", "metrics"], "Score stored outputs. No model is asked."),
    "rank": (["leaderboard"], "Show the current leaderboard."),
    "write_report": (["report"], "Write the HTML report."),
}


class ScopeConfig(dg.Config):
    data: list[str] = Field([], description="Only the tasks that these remembered locations feed.")
    tasks: list[str] = Field([], description="Task names or globs. Empty means all.")
    split: str | None = Field(None, description="Only this split.")


class ModelsConfig(dg.Config):
    models: list[str]


def _follow_files(
    context: dg.OpExecutionContext, store: Store, models: ModelPool, remote: bool
) -> Iterator[events.Event]:
    run_id, failures = context.run.run_id, list[Problem]()
    done = preparation.update_sources(store, run_id, remote=remote) + preparation.update(store, "dialogues", run_id)
    # Before `prepare` drops orphans, so that a task whose only case was replaced keeps its results.
    for due in [each for each in due_regenerations(store) if not each.held]:
        try:
            made = store.commit(build_questions(store, models, **due.config), run_id)
        except LegalAssetsError as error:
            failures.append(Problem(", ".join(due.config["tasks"]), str(error)))
            continue
        yield from events.stored(context, store, made.asset)
        failures += (its_failures := [each for each in stored_problems(store, made) if not each.warning])
        if not its_failures:
            note_regenerated(store, due)
    models.close()
    yield from prepared(context, store, done + preparation.prepare(store, None, run_id, remote=False))
    publish(store, models)
    if failures:
        raise dg.Failure("\n".join(map(str, failures)), allow_retries=False)


def _keep_current(
    context: dg.OpExecutionContext, store: Store, models: ModelPool, targets: Sequence[Target], retry: bool = True
) -> Iterator[events.Event]:
    steps = evaluate(store, models, targets, context.run.run_id, retry=retry)
    errors = yield from reported(context, store, models, steps)
    if outdated_report(context.instance, store):
        yield from new_report(context.instance, store)
    fail_on(context, errors.values())


@dg.op(out={})
def write_report_again(context: dg.OpExecutionContext, store: dg.ResourceParam[Store]) -> Iterator[events.Event]:
    yield from new_report(context.instance, store)


@dg.op(out={})
def prepare_data(
    context: dg.OpExecutionContext, config: ScopeConfig, store: dg.ResourceParam[Store]
) -> Iterator[events.Event]:
    done = preparation.prepare(store, Scope(**config.model_dump()), context.run.run_id, remote=True)
    yield from prepared(context, store, done)
    publish(store)


@dg.op(out={})
def read_changed_files(
    context: dg.OpExecutionContext, store: dg.ResourceParam[Store], models: dg.ResourceParam[ModelPool]
) -> Iterator[events.Event]:
    models.unattended = True
    yield from _follow_files(context, store, models, remote=False)


@dg.op(out={})
def evaluate_stale_results(
    context: dg.OpExecutionContext,
    config: ModelsConfig,
    store: dg.ResourceParam[Store],
    models: dg.ResourceParam[ModelPool],
) -> Iterator[events.Event]:
    models.unattended = True
    targets = [target for target in standing_targets(store) if target.key.model in config.models]
    yield from _keep_current(context, store, models, targets, retry=False)


@dg.op(out={})
def check_and_retry_everything(
    context: dg.OpExecutionContext,
    store: dg.ResourceParam[Store],
    models: dg.ResourceParam[ModelPool],
) -> Iterator[events.Event]:
    models.unattended = True
    context.log.info(f"Removed {collect(store).files} unreferenced files.")
    forget_failures(store.home)
    try:
        yield from _follow_files(context, store, models, remote=True)
    except dg.Failure:  # Questions that could not be generated must not keep the other results stale.
        yield from _keep_current(context, store, models, standing_targets(store))
        raise
    yield from _keep_current(context, store, models, standing_targets(store))


@dg.job(description="Read the source files, and build and check the items of the named tasks.")
def prepare() -> None:
    prepare_data()


@dg.job(description="Read the files that changed and generate their questions, up to checked items.")
def refresh_sources() -> None:
    read_changed_files()


@dg.job(description="Evaluate or rescore the stale results of some models.")
def refresh_results() -> None:
    evaluate_stale_results()


@dg.job(description="Write the report again, because results have changed.")
def refresh_report() -> None:
    write_report_again()


@dg.job(description="Check remote sources and models, retry what failed, and remove unreferenced files.")
def refresh_everything() -> None:
    check_and_retry_everything()


JOBS: list[Any] = [
    *(dg.define_asset_job(name, assets, description=text) for name, (assets, text) in _ASSET_JOBS.items()),
    run,
    add_model,
    prepare,
    refresh_sources,
    refresh_results,
    refresh_report,
    refresh_everything,
    stop_early,
    ask_outside_a_result,
]
