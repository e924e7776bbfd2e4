"""Dagster resources, all tied to one home."""

from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import dagster as dg
import duckdb
from dagster_duckdb import DuckDBResource
from pydantic import Field

from legal_assets.cluster.queues import send_requests
from legal_assets.core.home import Home
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.models.devices import Gpus
from legal_assets.store.reading import connect
from legal_assets.store.store import Store


class StoreResource(dg.ConfigurableResource[Store]):
    """Partition files and their ledger."""

    home: str = Field(description="The folder with all state.")

    def create_resource(self, context: dg.InitResourceContext) -> Store:
        return Store(Home(Path(self.home)))


class GpuResource(dg.ConfigurableResource[Gpus]):
    """This machine's CUDA or MPS devices. A local model locks those it needs while it is loaded."""

    def create_resource(self, context: dg.InitResourceContext) -> Gpus:
        return Gpus()


class ModelsResource(dg.ConfigurableResource[ModelPool]):
    """Model back ends, each loaded once."""

    home: str = Field(description="The folder with all state.")
    gpus: dg.ResourceDependency[Gpus]

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Generator[ModelPool, None, None]:
        with closing(ModelPool(Home(Path(self.home)), self.gpus, send_requests)) as pool:
            yield pool


class ResultsDatabase(DuckDBResource):
    """`results.duckdb`, read-only: the stock resource opens for writing, which would lock analysts out."""

    @contextmanager
    def get_connection(self) -> Iterator[duckdb.DuckDBPyConnection]:
        with connect(Path(self.database)) as connection:
            yield connection


def build_resources(home: Home) -> dict[str, Any]:
    gpus = GpuResource()
    return {
        "store": StoreResource(home=str(home.root)),
        "gpus": gpus,
        # Steps store their results themselves. What one returns is only for the command that launched it.
        "io_manager": dg.mem_io_manager,
        # The command line hands over the evaluation that it has begun to plan.
        "evaluation": dg.ResourceDefinition.none_resource("Only the command line and the Python API set this."),
        "models": ModelsResource(home=str(home.root), gpus=gpus),
        "duckdb": ResultsDatabase(database=str(home.database)),
    }
