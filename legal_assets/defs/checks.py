"""Asset checks. Each is about the whole home, so a run on one task never hides another task's fault."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

import dagster as dg

from legal_assets.core.errors import Problem, any_failure
from legal_assets.defs.metadata import table_of
from legal_assets.defs.states import Kind, State
from legal_assets.store.partitions import Key
from legal_assets.store.problems import stored_problems
from legal_assets.store.store import Store
from legal_assets.tasks.base import BLOCKING_CHECKS
from legal_assets.tasks.registry import all_checks
from legal_assets.tasks.stored import verdicts

_OFFENDERS_SHOWN = 50
_PROBLEMS_IN_WORDS = 10
_PROBLEMS_LISTED = 500


class _Check(NamedTuple):
    name: str
    description: str
    find: Callable[[Store, str], Iterable[Problem]]


def _stored_problems(store: Store, asset: str) -> Iterator[Problem]:
    return (problem for partition in store.all(asset) for problem in stored_problems(store, partition))


def _failed_requests(store: Store, asset: str) -> Iterator[Problem]:
    for outputs in store.all(asset):
        if outputs.asking.failure:
            yield Problem(outputs.key.name, outputs.asking.failure)


def _health(store: Store, asset: str) -> Iterator[Problem]:
    for result in store.all(asset):
        if (health := result.health) and health.message:
            yield Problem(result.key.name, health.message, warning=health.sound)


_CHECKS = {
    "source_files": _Check("files_are_readable", "Every file that was given can be read.", _stored_problems),
    "dialogues": _Check("transcripts_are_readable", "Every transcript can be parsed.", _stored_problems),
    "generated_questions": _Check("nothing_is_skipped", "Every task and case gave questions.", _stored_problems),
    "items": _Check("rows_are_usable", "Every row of a task's files gives an item.", _stored_problems),
    "outputs": _Check("requests_succeeded", "No stored result has a failed request.", _failed_requests),
    "metrics": _Check("results_are_healthy", "Few replies are cut off, refused or unreadable.", _health),
}
CHECKED_ASSETS = tuple(_CHECKS)
STANDING_SPECS = [
    dg.AssetCheckSpec("results_are_current", asset="leaderboard", description="Lists stale and waiting results."),
    dg.AssetCheckSpec("results_are_complete", asset="leaderboard", description="Lists limited and failed results."),
]


def check_specs(*assets: str) -> list[dg.AssetCheckSpec]:
    own = [(asset, _CHECKS[asset].name, _CHECKS[asset].description) for asset in assets if asset in _CHECKS]
    audits = [("items", *each) for each in all_checks().items() if "items" in assets]
    return [
        dg.AssetCheckSpec(name, asset=asset, description=text, blocking=name in BLOCKING_CHECKS)
        for asset, name, text in own + audits
    ]


def evaluations(store: Store, *assets: str) -> Iterator[dg.AssetCheckEvaluation]:
    for asset in (asset for asset in assets if asset in _CHECKS):
        yield _evaluation(asset, _CHECKS[asset].name, _CHECKS[asset].find(store, asset))
    if "items" in assets:
        yield from _audits(store)


def standing_evaluations(states: Mapping[Key, State]) -> Iterator[dg.AssetCheckEvaluation]:
    found = sorted((key, state) for key, state in states.items() if state.why)
    stale = [(key, state) for key, state in found if state.is_stale or state.kind is Kind.ABSENT]
    incomplete = [(key, state) for key, state in found if state.kind in (Kind.INCOMPLETE, Kind.FAILED)]
    for spec, its in zip(STANDING_SPECS, (stale, incomplete), strict=True):
        problems = (Problem(key.name, str(state), state.kind is not Kind.FAILED) for key, state in its)
        yield _evaluation("leaderboard", spec.name, problems)


def _evaluation(asset: str, name: str, found: Iterable[Problem]) -> dg.AssetCheckEvaluation:
    problems = sorted(dict.fromkeys(found), key=lambda problem: problem.warning)
    words = [str(problem) for problem in problems[:_PROBLEMS_IN_WORDS]]
    if len(problems) > len(words):
        words.append(f"and {len(problems) - len(words)} more")
    listed = ({"where": each.path, "cause": each.cause} for each in problems[:_PROBLEMS_LISTED])
    return dg.AssetCheckEvaluation(
        asset_key=dg.AssetKey(asset),
        check_name=name,
        passed=not problems,
        severity=dg.AssetCheckSeverity.ERROR if any_failure(problems) else dg.AssetCheckSeverity.WARN,
        description="; ".join(words) or "Nothing was found.",
        metadata={"count": len(problems), **({"problems": table_of(listed)} if problems else {})},
    )


def _audits(store: Store) -> Iterator[dg.AssetCheckEvaluation]:
    by_task = {str(each.key.task_split): verdicts(store, each) for each in store.all("checks")}
    for name in all_checks():
        found = {where: check for where, checks in by_task.items() for check in checks if check.name == name}
        offenders = {where: list(each.offenders[:_OFFENDERS_SHOWN]) for where, each in found.items() if each.offenders}
        yield dg.AssetCheckEvaluation(
            asset_key=dg.AssetKey("items"),
            check_name=name,
            passed=not offenders,
            severity=dg.AssetCheckSeverity.ERROR if name in BLOCKING_CHECKS else dg.AssetCheckSeverity.WARN,
            description="; ".join(f"{where}: {found[where].summary}" for where in offenders or found)
            or "Does not apply here.",
            metadata={"offenders": offenders},
        )
