"""A task's checks on its stored items. The verdicts are kept, so that no model's run computes them again."""

from legal_assets.core import versions
from legal_assets.core.hashing import fingerprint
from legal_assets.store.partitions import Draft, Partition
from legal_assets.store.schema import build_table
from legal_assets.store.store import Store
from legal_assets.tasks.base import Check
from legal_assets.tasks.stored import stored_items, task_of


def checks_fingerprint(items: Partition) -> str:
    return fingerprint(items.files, task_of(items).prompt_version, versions.AUDIT.value)


def build_checks(store: Store, items: Partition) -> Draft:
    from_reading = [Check(**each) for each in items.dataset.checks]
    rows = (
        {
            **items.key.task_split._asdict(),
            "name": check.name,
            "passed": not check.offenders,
            "summary": check.summary,
            "offenders": check.offenders,
        }
        for check in from_reading or task_of(items).checks(stored_items(store, items))
    )
    return Draft("checks", items.key, checks_fingerprint(items), {"checks": build_table("checks", rows)})
