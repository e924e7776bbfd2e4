"""Problems are stored with the partition that met them, so a run that computes nothing still reports them."""

from collections.abc import Iterable
from dataclasses import asdict

import pyarrow as pa

from legal_assets.core.errors import Problem
from legal_assets.store.partitions import Partition
from legal_assets.store.schema import build_table
from legal_assets.store.store import Store


def problem_table(problems: Iterable[Problem]) -> pa.Table:
    return build_table("problems", map(asdict, dict.fromkeys(problems)))


def stored_problems(store: Store, partition: Partition | None) -> list[Problem]:
    return [Problem(**row) for row in store.rows(partition, "problems")] if partition else []
