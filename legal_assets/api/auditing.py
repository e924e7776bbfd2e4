"""`audit`: the shortcuts and the flawed items of multiple-choice sets."""

from collections.abc import Iterable
from dataclasses import dataclass

from legal_assets.analysis.audit import Audit, audit_items
from legal_assets.api.arguments import HomeArgument, Location, Names, texts
from legal_assets.api.session import Session
from legal_assets.core.errors import ConfigError, Problem, any_failure
from legal_assets.core.home import Home
from legal_assets.engine.selection import Scope
from legal_assets.store import locations
from legal_assets.tasks.choice import ChoiceTask
from legal_assets.tasks.stored import task_of


@dataclass(frozen=True)
class Audits:
    sets: list[Audit]
    problems: list[Problem]


def audit(
    data: Location | Iterable[Location] = (), *, tasks: Names = (), split: str | None = None, home: HomeArgument = None
) -> Audits:
    """Find the shortcuts and the flawed items of multiple-choice sets. No model is asked.

    Example:
        all(each.passed for each in audit("questions/").sets)
    """
    scope = Scope([locations.normalized(each) for each in texts("data", data)], texts("tasks", tasks), split)
    with Session(Home.locate(home)) as session:
        prepared = session.prepare(scope)
        pairs = ((items, task_of(items)) for items in prepared.datasets)
        sets = [audit_items(session.store, items, task) for items, task in pairs if isinstance(task, ChoiceTask)]
    if not sets and not any_failure(prepared.problems):
        raise ConfigError("There is no multiple-choice set to audit. Give one with --data, or generate one.")
    return Audits(sets, prepared.problems)
