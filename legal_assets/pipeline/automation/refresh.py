"""Brings stale things up to date, through the same Dagster jobs as the command line."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING

from legal_assets.core.errors import ConfigError, LegalAssetsError, Problem
from legal_assets.core.hashing import fingerprint
from legal_assets.pipeline.automation.regeneration import Regeneration, due_regenerations, note_regenerated
from legal_assets.pipeline.automation.staleness import Stale, Work, note_failure, survey
from legal_assets.pipeline.automation.wanted import wanted_task_splits
from legal_assets.pipeline.partitions import range_tags, register_partitions
from legal_assets.pipeline.stages.answering import cache_only
from legal_assets.pipeline.stages.dialogues import dialogues_fingerprint
from legal_assets.pipeline.stages.generation import drop_orphaned_questions
from legal_assets.pipeline.stages.items import items_fingerprint
from legal_assets.pipeline.stages.problems import stored_problems
from legal_assets.pipeline.stages.sources import observe_sources, stored_sources
from legal_assets.store.partitions import Key
from legal_assets.store.store import Store

if TYPE_CHECKING:
    from legal_assets.pipeline.session import Session


def unread_changes(store: Store) -> str | None:
    """A stamp of what has changed in the local files and is not yet in the dialogues and items, if anything has."""
    wanted = {("source_files", Key()): each.fingerprint for each in observe_sources(store, refresh_remote=False)}
    wanted["dialogues", Key()] = dialogues_fingerprint(store)
    sources = stored_sources(store)
    wanted |= {("items", Key(*each)): items_fingerprint(sources, each) for each in wanted_task_splits(store)}
    # With the time in it, an edit that is undone and made again is a new change.
    changes: list[object] = [
        (state, stored and stored.created_at)
        for (asset, key), state in wanted.items()
        if (stored := store.get(asset, key)) is None or stored.fingerprint != state
    ]
    changes += [each for each in due_regenerations(store) if not each.held]
    return fingerprint(changes) if changes else None


def read_sources(session: "Session", *, remote: bool) -> list[Problem]:
    """Up to checked items. What is wrong with a file goes to the table `problems`; this returns what failed to run."""
    session.materialize("observe", ops={"source_files": {"refresh_remote": remote}})
    failures = [problem for each in list(due_regenerations(session.store)) for problem in _regenerate(session, each)]
    session.models.close()
    # After the new questions are there, so that a task whose only case was replaced keeps its results.
    if drop_orphaned_questions(session.store):
        session.materialize("observe", ops={"source_files": {"refresh_remote": False}})
    session.prepare(wanted_task_splits(session.store))
    return failures


def _regenerate(session: "Session", due: Regeneration) -> list[Problem]:
    if due.held:
        return []
    try:
        session.materialize("generate", ops={"generated_questions": due.config})
    except LegalAssetsError as error:
        return [Problem(", ".join(due.config["tasks"]), str(error))]
    problems = stored_problems(session.store, session.store.get("generated_questions"))
    if not (failures := [problem for problem in problems if not problem.warning]):
        note_regenerated(session.store, due)
    return failures


def refresh_model(session: "Session", model: str, kinds: Collection[Work]) -> list[Problem]:
    """What is stale is decided again now, since the files may have changed while this waited. The model loads once."""
    groups: dict[tuple[Work, str], list[Stale]] = defaultdict(list)
    for stale in survey(session.store, only=model):
        if stale.work in kinds and not stale.held:
            groups[stale.work, stale.options.model_dump_json()].append(stale)
    register_partitions(session.instance, session.store, [model])
    try:
        return [problem for group in groups.values() for problem in _attempt(session, group)]
    finally:
        session.models.close()


def _attempt(session: "Session", group: Sequence[Stale]) -> list[Problem]:
    try:
        _materialize(session, group)
    except Exception as error:  # Whatever one model or task does, the others go on.
        if isinstance(error, ConfigError) and len(group) > 1:
            return [problem for stale in group for problem in _attempt(session, [stale])]
        cause = str(error) or type(error).__name__
        for stale in group:
            note_failure(session.home, stale, cause)
        return [Problem(f"{stale.key.model} on {stale.key.task_split}", cause) for stale in group]
    return []


def _materialize(session: "Session", group: Sequence[Stale]) -> None:
    model, options = group[0].key.model, group[0].options
    config = {"outputs": {"options": options.model_dump(mode="json", exclude_defaults=True)}}
    for tags in range_tags(session.instance, [stale.key.task_split for stale in group], model):
        if group[0].work is Work.RESCORE:
            session.materialize("rescore", tags)
            continue
        # The items can change once more before they are read, so the survey's word that all is cached is not enough.
        with nullcontext() if session.models.backend(model, options).may_run_unattended else cache_only():
            session.materialize("evaluate", tags, config, publish=True)
