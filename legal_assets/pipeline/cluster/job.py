"""The Dagster job in which workers answer one model's requests: one step for each worker."""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

import dagster as dg
from dagster._core.execution.api import execute_run

from legal_assets.core.errors import ConfigError, LegalAssetsError
from legal_assets.core.home import Home
from legal_assets.core.records import Request, Response
from legal_assets.models.base import Backend
from legal_assets.models.registry import open_backend
from legal_assets.pipeline.cluster.handover import Handover
from legal_assets.pipeline.cluster.settings import FILE_NAME, ClusterSettings, Queue, cluster_settings
from legal_assets.pipeline.dead_runs import living_run
from legal_assets.pipeline.instance import QUIET_RUN, open_instance


def answer_on_workers(
    settings: ClusterSettings, backend: Backend, requests: Mapping[str, Request]
) -> dict[str, Response]:
    """The responses by cache key. The workers put them in the cache as they arrive."""
    home, queue = backend.home, Queue.GPU if backend.uses_gpu else Queue.CPU
    settings.reachable_broker()
    workers = min(len(queue.workers(home).alive()), len(requests))
    if not workers:
        raise ConfigError(
            f"No worker serves the queue {queue}, which {backend.spec.name} needs. Start one with "
            f"'legal-assets worker --queue {queue}', or remove {home.root / FILE_NAME}."
        )
    with (
        Handover.opened(backend, requests, workers) as handover,
        open_instance(home) as instance,
        living_run(home) as run_id,
    ):
        arguments = {
            "home_root": str(home.root),
            "handover_name": handover.name,
            "queue": queue.value,
            "workers": workers,
        }
        job = dg.build_reconstructable_job(__name__, build_job.__name__, None, arguments, str(home.root))
        run = instance.create_run_for_job(
            job.get_definition(),
            run_id=run_id,
            run_config=QUIET_RUN,
            tags={"legal-assets/model": backend.spec.name},
            job_code_origin=job.get_python_origin(),
        )
        result = execute_run(job, run, instance, raise_on_error=False)
        if not result.success and handover.needs_workers:
            handover.report(LegalAssetsError(f"The workers did not finish. See the Dagster run {run_id}."))
        return handover.responses(requests)


def build_job(home_root: str, handover_name: str, queue: str, workers: int) -> dg.JobDefinition:
    """Each worker builds the job again from these arguments."""
    home = Home(Path(home_root))
    handover = Handover(home, handover_name)

    @dg.op(tags={"dagster-celery/queue": queue})
    def answer_batches(context: dg.OpExecutionContext) -> None:
        if not handover.needs_workers:
            return
        try:
            with closing(open_backend(handover.spec, home)) as backend:
                context.log.info(f"Answered {handover.work_on(backend)} requests.")
        except Exception as error:
            handover.report(error)
            raise

    def executor(_: dg.InitExecutorContext) -> dg.Executor:
        from legal_assets.pipeline.cluster.executor import WatchfulExecutor

        if (settings := cluster_settings(home)) is None:
            raise ConfigError(f"{home.root / FILE_NAME} was removed during the run.")
        return WatchfulExecutor(settings, handover, Queue(queue))

    @dg.job(name="ask_workers", executor_def=dg.ExecutorDefinition("celery", executor_creation_fn=executor))
    def job() -> None:
        for number in range(1, workers + 1):
            answer_batches.alias(f"answer_on_{queue}_{number}")()

    return job
