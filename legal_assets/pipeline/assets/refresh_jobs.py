"""The jobs that the sensor and the schedule launch.

A Dagster run covers one unbroken range of partitions with one configuration. A model's stale partitions are seldom
that, so each job here starts as many `evaluate` runs as it takes in its own process, where the model stays loaded.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import dagster as dg

from legal_assets.core.errors import Problem
from legal_assets.pipeline.assets.evaluation import metrics, scores
from legal_assets.pipeline.automation.busy import busy_models
from legal_assets.pipeline.automation.refresh import read_sources, refresh_model
from legal_assets.pipeline.automation.staleness import Work, forget_failures, survey
from legal_assets.store.garbage import collect
from legal_assets.store.store import Store

if TYPE_CHECKING:
    from legal_assets.pipeline.session import Session


class ModelsConfig(dg.Config):
    models: list[str]


def _session(store: Store) -> "Session":
    # A session loads this package's definitions, so it cannot be imported while they load.
    from legal_assets.pipeline.session import Session

    return Session(store.home)


def _refresh(session: "Session", models: Sequence[str], kinds: Sequence[Work]) -> list[Problem]:
    # What somebody else is evaluating just now is theirs: their options must not be replaced by the stored ones.
    return [
        problem
        for model in models
        if model not in busy_models(session.instance)
        for problem in refresh_model(session, model, kinds)
    ]


def _fail_on(problems: Sequence[Problem]) -> None:
    if problems:
        raise dg.Failure("\n".join(map(str, problems)), allow_retries=False)


@dg.op
def read_changed_files(store: dg.ResourceParam[Store]) -> None:
    with _session(store) as session:
        problems = read_sources(session, remote=False)
        session.finish()
    _fail_on(problems)


@dg.op
def evaluate_stale_results(config: ModelsConfig, store: dg.ResourceParam[Store]) -> None:
    with _session(store) as session:
        problems = _refresh(session, config.models, (Work.EVALUATE, Work.RESCORE))
        session.finish()
    _fail_on(problems)


@dg.op
def check_and_retry_everything(context: dg.OpExecutionContext, store: dg.ResourceParam[Store]) -> None:
    with _session(store) as session:
        problems = read_sources(session, remote=True)
        forget_failures(store.home)
        models = dict.fromkeys(stale.key.model for stale in survey(store) if not stale.held)
        problems += _refresh(session, list(models), list(Work))
        session.finish()
    context.log.info(f"Removed {collect(store).files} unreferenced files.")
    _fail_on(problems)


@dg.job(description="Read the files that changed and generate their questions, up to checked items.")
def refresh_sources() -> None:
    read_changed_files()


@dg.job(description="Evaluate or rescore the stale results of some models.")
def refresh_results() -> None:
    evaluate_stale_results()


@dg.job(description="Check remote sources and models, retry what failed, and remove unreferenced files.")
def refresh_everything() -> None:
    check_and_retry_everything()


rescore = dg.define_asset_job("rescore", [scores, metrics], description="Score stored outputs. No model is asked.")
