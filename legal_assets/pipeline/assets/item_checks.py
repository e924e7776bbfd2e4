"""Asset checks on items. Each task decides which of them apply to it."""

import dagster as dg

from legal_assets.pipeline.assets.ingestion import items
from legal_assets.pipeline.partitions import store_key
from legal_assets.pipeline.stages.checks import verdicts
from legal_assets.store.store import Store
from legal_assets.tasks.base import BLOCKING_CHECKS, CHECKS

_OFFENDERS_SHOWN = 50


def _item_check(name: str) -> dg.AssetChecksDefinition:
    @dg.asset_check(asset=items, name=name, description=CHECKS[name], blocking=name in BLOCKING_CHECKS)
    def check(context: dg.AssetCheckExecutionContext, store: dg.ResourceParam[Store]) -> dg.AssetCheckResult:
        run = context.op_execution_context
        in_run = set(map(store_key, run.partition_keys)) if run.has_partitions else None
        found = {
            str(partition.key.task_split): verdict
            for partition in store.all("items")
            if in_run is None or partition.key in in_run
            for verdict in verdicts(store, partition)
            if verdict.name == name
        }
        store.publish()
        offenders = {where: list(each.offenders[:_OFFENDERS_SHOWN]) for where, each in found.items() if each.offenders}
        return dg.AssetCheckResult(
            passed=not offenders,
            severity=dg.AssetCheckSeverity.ERROR if name in BLOCKING_CHECKS else dg.AssetCheckSeverity.WARN,
            description="; ".join(f"{where}: {each.summary}" for where, each in found.items())
            or "Does not apply here.",
            metadata={"offenders": offenders},
        )

    return check


item_checks = [_item_check(name) for name in CHECKS]
