"""The verdicts of a task's checks on its stored items. They are kept, so every model's run can honour them for free."""

from legal_assets.core import versions
from legal_assets.core.hashing import fingerprint
from legal_assets.pipeline.stages.items import stored_items, task_of
from legal_assets.store.partitions import Draft, Partition
from legal_assets.store.schema import build_table
from legal_assets.store.store import Store
from legal_assets.tasks.base import BLOCKING_CHECKS, Check


def verdicts(store: Store, items: Partition) -> list[Check]:
    task = task_of(items)
    stored, wanted = store.get("checks", items.key), fingerprint(items.files, task.prompt_version, versions.AUDIT.value)
    if stored is None or stored.fingerprint != wanted:
        from_reading = [Check(**each) for each in items.meta.get("checks", ())]
        rows = (
            {
                **items.key.task_split._asdict(),
                "name": check.name,
                "passed": not check.offenders,
                "summary": check.summary,
                "offenders": check.offenders,
            }
            for check in from_reading or task.checks(stored_items(store, items))
        )
        stored = store.commit(Draft("checks", items.key, wanted, {"checks": build_table("checks", rows)}))
    return [Check(row["name"], tuple(row["offenders"]), row["summary"]) for row in store.rows(stored, "checks")]


def blocking_failure(store: Store, items: Partition) -> str | None:
    """Why no model may be asked these items, if so."""
    for check in verdicts(store, items):
        if check.offenders and check.name in BLOCKING_CHECKS:
            return f"blocked by the check {check.name}: {check.summary} (first: {check.offenders[0]})"
    return None
