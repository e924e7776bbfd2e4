"""The events by which Dagster learns what the store holds.

Steps report each partition themselves. Left to Dagster, a run would mark its whole range as materialized, with one data
version.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

import dagster as dg

from legal_assets.core.hashing import fingerprint
from legal_assets.defs.graph import SPECS
from legal_assets.defs.partitions import TASK_SPLITS, dagster_key
from legal_assets.defs.resources import ResultsDatabase
from legal_assets.store.partitions import Key, Partition
from legal_assets.store.reading import as_frame
from legal_assets.store.store import Store
from legal_assets.tasks.base import BLOCKING_CHECKS
from legal_assets.tasks.registry import all_checks, question_maker
from legal_assets.tasks.stored import stored_sources, verdicts

Event = dg.AssetMaterialization | dg.AssetObservation | dg.AssetCheckEvaluation
# On a run whose caller launches another one next, or publishes itself.
HOLD_BACK_TAG = "legal-assets/publish-later"

_PREVIEW_ROWS = 5
_PREVIEW_CHARACTERS = 80
_OFFENDERS_SHOWN = 50
_MAIN_TABLE = {"dialogues": "turns"}


def materialization(
    instance: dg.DagsterInstance, asset: str, key: Key, version: str, metadata: Mapping[str, Any]
) -> dg.AssetMaterialization:
    """With the tags from which Dagster tells whether the partition is in step with its inputs."""
    spec = SPECS[asset]
    tags = {"dagster/data_version": version, "dagster/data_version_is_user_provided": "true"}
    tags["dagster/code_version"] = str(spec.code_version)
    for parent in (SPECS[dep.asset_key.path[0]] for dep in spec.deps):
        its_key = key._replace(model="") if parent.partitions_def is TASK_SPLITS else key
        partitions = [dagster_key(its_key)] if parent.partitions_def and key.task else None
        found = instance.fetch_materializations(dg.AssetRecordsFilter(parent.key, partitions), limit=1).records
        its_tags = (found[0].asset_materialization.tags or {}) if found and found[0].asset_materialization else {}
        tags[f"dagster/input_data_version/{parent.key.path[0]}"] = its_tags.get("dagster/data_version", "NULL")
        tags[f"dagster/input_event_pointer/{parent.key.path[0]}"] = str(found[0].storage_id) if found else "NULL"
    return dg.AssetMaterialization(asset, None, metadata, dagster_key(key) if key.task else None, tags)


def stored(context: dg.OpExecutionContext, store: Store, partition: Partition) -> dg.AssetMaterialization:
    metadata = describe(store, partition, context.run.run_id)
    return materialization(context.instance, partition.asset, partition.key, partition.version, metadata)


def describe(store: Store, partition: Partition, run_id: str) -> dict[str, Any]:
    table = _MAIN_TABLE.get(partition.asset, partition.asset)
    return {
        "dagster/row_count": partition.rows.get(table, 0),
        "version": partition.version,
        "recomputed": partition.run_id == run_id,
        "problems": partition.rows.get("problems", 0),
        **(partition.meta["tally"] if partition.asset == "outputs" else {}),
        "preview": preview(islice(store.rows(partition, table), _PREVIEW_ROWS)),
    }


def raw_files_result(store: Store) -> tuple[str, dict[str, Any]]:
    """The data version and metadata of `raw_pdfs`."""
    sources = (source for source in stored_sources(store) if source.kind in question_maker().kinds)
    files = [{"path": source.path.name, "sha256": source.sha256} for source in sources]
    return fingerprint(files), {"dagster/row_count": len(files), "preview": preview(files[:20])}


def check_results(store: Store, datasets: Iterable[Partition]) -> Iterator[dg.AssetCheckEvaluation]:
    by_task = {str(items.key.task_split): verdicts(store, items) for items in datasets}
    for name in all_checks():
        found = {where: check for where, checks in by_task.items() for check in checks if check.name == name}
        offenders = {where: list(each.offenders[:_OFFENDERS_SHOWN]) for where, each in found.items() if each.offenders}
        yield dg.AssetCheckEvaluation(
            asset_key=SPECS["items"].key,
            check_name=name,
            passed=not offenders,
            severity=dg.AssetCheckSeverity.ERROR if name in BLOCKING_CHECKS else dg.AssetCheckSeverity.WARN,
            description="; ".join(f"{where}: {each.summary}" for where, each in found.items())
            or "Does not apply here.",
            metadata={"offenders": offenders},
        )


def leaderboard_result(database: ResultsDatabase) -> tuple[str, dict[str, Any]]:
    """Its data version and metadata."""
    with database.get_connection() as connection:
        board = as_frame(connection.execute("FROM leaderboard"))
    totals = board.filter(level="total").head(40).to_dicts()
    return fingerprint(board.rows()), {"dagster/row_count": board.height, "preview": preview(totals)}


def publish(context: dg.OpExecutionContext, store: Store) -> bool:
    """Every step that stores something ends with this. False if the run's caller will do it."""
    if HOLD_BACK_TAG in context.run.tags:
        return False
    store.publish()
    return True


def preview(rows: Iterable[Mapping[str, Any]]) -> dg.MetadataValue[Any]:
    """Rows as a table, in which a model's reply stays text."""
    records = [dg.TableRecord({name: _cell(value) for name, value in row.items()}) for row in rows]
    return dg.MetadataValue.table(records) if records else dg.MetadataValue.text("no rows")


def _cell(value: object) -> str:
    text = "" if value is None else f"{value:.4g}" if isinstance(value, float) else " ".join(str(value).split())
    return text if len(text) <= _PREVIEW_CHARACTERS else text[:_PREVIEW_CHARACTERS] + "…"
