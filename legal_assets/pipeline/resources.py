"""Dagster resources, all tied to one home."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import dagster as dg
import duckdb
from dagster_duckdb import DuckDBResource

from legal_assets.core.home import Home
from legal_assets.models.devices import Gpus
from legal_assets.pipeline.io_manager import StoreIOManager
from legal_assets.pipeline.model_pool import ModelPool
from legal_assets.store.reading import connect
from legal_assets.store.store import Store


class ResultsDatabase(DuckDBResource):
    """`results.duckdb`, read-only: the stock resource opens for writing, which would lock analysts out."""

    @contextmanager
    def get_connection(self) -> Iterator[duckdb.DuckDBPyConnection]:
        with connect(Path(self.database)) as connection:
            yield connection


def build_resources(
    home: Home, shared_models: ModelPool | None = None, shared_store: Store | None = None
) -> dict[str, object]:
    def store() -> Store:
        return shared_store or Store(home)

    def models(context: dg.InitResourceContext) -> Iterator[ModelPool]:
        if shared_models:
            yield shared_models
        else:
            with closing(ModelPool(home, context.resources.gpus)) as pool:
                yield pool

    return {
        "store": dg.ResourceDefinition(lambda _: store(), description="Partition files and their ledger."),
        "io_manager": dg.IOManagerDefinition(lambda _: StoreIOManager(store()), description="Writes to the store."),
        "gpus": dg.ResourceDefinition(
            lambda _: shared_models.gpus if shared_models else Gpus(),
            description="This machine's CUDA or MPS devices. A local model leases those it needs while it is loaded.",
        ),
        "models": dg.ResourceDefinition(
            models, description="Model back ends, each loaded once.", required_resource_keys={"gpus"}
        ),
        "duckdb": ResultsDatabase(database=str(home.database)),
    }
