"""The shortcuts, flagged items and check verdicts of a multiple-choice set."""

from collections import Counter
from dataclasses import dataclass

from legal_assets.store.partitions import Partition
from legal_assets.store.store import Store
from legal_assets.tasks.audit.shortcuts import Shortcut
from legal_assets.tasks.base import Check
from legal_assets.tasks.choice import ChoiceTask
from legal_assets.tasks.stored import stored_items, verdicts


@dataclass(frozen=True)
class FlagCount:
    flag: str
    items: int
    clusters: int
    example: str


@dataclass(frozen=True)
class Audit:
    task: str
    split: str
    items: int
    excluded: int
    shortcuts: list[Shortcut]
    flags: list[FlagCount]
    checks: list[Check]

    @property
    def passed(self) -> bool:
        return not any(check.offenders for check in self.checks)


def audit_items(store: Store, partition: Partition, task: ChoiceTask) -> Audit:
    items = stored_items(store, partition)
    flags = []
    for flag, count in Counter(flag for item in items for flag in item.flags).most_common():
        flagged = [item for item in items if flag in item.flags]
        flags.append(FlagCount(flag, count, len({item.cluster_id for item in flagged}), flagged[0].item_id))
    excluded = sum(item.excluded for item in items)
    return Audit(
        *partition.key.task_split, len(items), excluded, task.shortcuts(items), flags, verdicts(store, partition)
    )
