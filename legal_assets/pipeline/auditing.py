"""The job of `legal-assets audit`."""

from collections import Counter
from dataclasses import dataclass

from legal_assets.core.errors import ConfigError, Problem
from legal_assets.core.home import Home
from legal_assets.pipeline.main_job import Plan, prepare_data
from legal_assets.pipeline.session import Session
from legal_assets.pipeline.stages.checks import verdicts
from legal_assets.pipeline.stages.items import stored_items, task_of
from legal_assets.store.partitions import Partition
from legal_assets.store.store import Store
from legal_assets.tasks.audit.shortcuts import Shortcut
from legal_assets.tasks.base import Check
from legal_assets.tasks.choice import ChoiceTask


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


def run_audit(home: Home, plan: Plan) -> tuple[list[Audit], list[Problem]]:
    with Session(home) as session:
        datasets, outcome = prepare_data(session, plan)
        tasks = ((items, task_of(items)) for items in datasets)
        audits = [_audit(session.store, items, task) for items, task in tasks if isinstance(task, ChoiceTask)]
    if not audits and not outcome.exit_status:
        raise ConfigError("There is no multiple-choice set to audit. Give one with --data, or generate one.")
    return audits, outcome.problems


def _audit(store: Store, partition: Partition, task: ChoiceTask) -> Audit:
    items = stored_items(store, partition)
    flags = []
    for flag, count in Counter(flag for item in items for flag in item.flags).most_common():
        flagged = [item for item in items if flag in item.flags]
        flags.append(FlagCount(flag, count, len({item.cluster_id for item in flagged}), flagged[0].item_id))
    excluded = sum(item.excluded for item in items)
    return Audit(
        *partition.key.task_split, len(items), excluded, task.shortcuts(items), flags, verdicts(store, partition)
    )
