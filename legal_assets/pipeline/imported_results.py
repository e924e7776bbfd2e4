"""Keeps imported results in step with the home's copies and with today's scorer."""

from collections import defaultdict

from legal_assets.files.candidate import Candidate
from legal_assets.pipeline.partitions import range_tags, register_partitions
from legal_assets.pipeline.session import Session
from legal_assets.pipeline.stages.imports import imported_outputs_are_current
from legal_assets.pipeline.stages.metrics import metrics_are_current
from legal_assets.pipeline.stages.sources import stored_sources
from legal_assets.store.partitions import Key
from legal_assets.tasks.base import IMPORTED_SPLIT
from legal_assets.tasks.laiw.imports import copy_path


def score_imports(session: Session) -> None:
    """Bring every imported result up to date, and retire those whose copy was deleted. Sources must be observed."""
    store = session.store
    results = (each for each in store.all() if each.key.split == IMPORTED_SPLIT and each.key.model)
    store.retire([each for each in results if not copy_path(session.home, each.key.model, each.key.task).exists()])
    copies = [
        Key(*fed, Candidate(source.path).first_record.get("model", ""))
        for source in stored_sources(store)
        for fed in source.feeds
        if fed.split == IMPORTED_SPLIT and source.readable
    ]
    session.prepare(sorted({key.task_split for key in copies}))
    stale = defaultdict(list)
    for key in copies:
        is_in_place = copy_path(session.home, key.model, key.task).is_file()
        if is_in_place and not (imported_outputs_are_current(store, key) and metrics_are_current(store, key)):
            stale[key.model].append(key.task_split)
    if stale:
        register_partitions(session.instance, store, stale)
    for model, task_splits in stale.items():
        for tags in range_tags(session.instance, task_splits, model):
            session.materialize("evaluate", tags)
