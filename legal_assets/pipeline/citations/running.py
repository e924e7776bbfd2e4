"""`citations run`: the usual assets, on exactly the data that was named."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from legal_assets.core.errors import LegalAssetsError, Problem
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Response, Status
from legal_assets.models.base import Backend, ModelSpec
from legal_assets.models.extractors.base import Extractor
from legal_assets.pipeline import locations
from legal_assets.pipeline.citations.mishaps import Mishaps
from legal_assets.pipeline.main_job import Plan, register_models
from legal_assets.pipeline.session import Session
from legal_assets.pipeline.stages.items import require
from legal_assets.pipeline.stages.outputs import is_sealed
from legal_assets.pipeline.stages.sources import available_task_splits, shows_sample
from legal_assets.scoring.counts import PROTOCOLS, Protocol
from legal_assets.store.partitions import Key, Partition
from legal_assets.store.store import Store
from legal_assets.tasks.base import SAMPLE_SPLIT
from legal_assets.tasks.citations.choosing import Choice
from legal_assets.tasks.citations.summary import Tally, timing
from legal_assets.tasks.citations.task import ERRORS_TABLE


@dataclass(frozen=True)
class Result:
    figures: dict[str, Any]
    problems: list[Problem]
    # Rows of `citation_errors`, read as they are asked for.
    errors: Iterator[dict[str, Any]]


@contextmanager
def run_citations(home: Home, choice: Choice, spec: ModelSpec, options: RunOptions) -> Iterator[Result]:
    with _session(home, choice) as session:
        clock = [time.perf_counter()]
        register_models(session, Plan(models=[spec]))
        backend = session.models.backend(spec.name, options)
        # Another call may want the same split to be another folder.
        with session.home.lock("citations"):
            clock.append(time.perf_counter())
            items, problems = _prepare(session, choice)
            clock.append(time.perf_counter())
            key = Key(*choice.task_split, spec.name)
            earlier = session.store.get("metrics", key)
            session.evaluate(spec.name, [items], options)
            stored = require(session.store, "metrics", key)
        loading = backend.load_seconds if isinstance(backend, Extractor) else 0.0
        stages = {
            "load": clock[2] - clock[1],
            "init": clock[1] - clock[0] + loading,
            "extract": time.perf_counter() - clock[2] - loading,
        }
        session.finish()
        figures, item_ids, mishaps = _figures(session, backend, stored, earlier, options.limit, stages)
        figures |= {"split": choice.split, "engine": spec.name, "data_dir": str(choice.folder)}
        errors = (row for row in session.store.rows(stored, ERRORS_TABLE) if row["item_id"] in item_ids)
        yield Result(figures, problems + mishaps, errors)


@contextmanager
def _session(home: Home, choice: Choice) -> Iterator[Session]:
    with Session(home) as session:
        if choice.split == SAMPLE_SPLIT:
            session.observe()
        if choice.split != SAMPLE_SPLIT or shows_sample(session.store):
            yield session
            return
    # The sample never shares a home's tables with real data.
    with tempfile.TemporaryDirectory() as folder, Session(Home(Path(folder).resolve())) as session:
        session.observe()
        yield session


def _prepare(session: Session, choice: Choice) -> tuple[Partition, list[Problem]]:
    home, wanted = session.home, choice.task_split
    before, problems = home.recall("dedications"), []
    if choice.split != SAMPLE_SPLIT:
        if not choice.in_home:
            locations.dedicate(home, wanted, choice.files)
        problems = [each for each in session.observe() if Path(each.path) in choice.files]
    if wanted in available_task_splits(session.store):
        ready, item_problems = session.prepare([wanted])
        problems += item_problems
        # Only a reading that came to its end leaves verdicts. After any other, the items are an earlier call's.
        if ready and ready[0].meta["checks"]:
            return ready[0], problems
    # Data that cannot be used must not displace what the home had.
    with home.editing("dedications") as dedications:
        dedications.clear()
        dedications.update(before)
    session.observe()
    if wanted in available_task_splits(session.store):
        session.prepare([wanted])
    raise LegalAssetsError("\n".join(map(str, [each for each in problems if not each.warning] or problems)))


def _figures(
    session: Session,
    backend: Backend,
    stored: Partition,
    earlier: Partition | None,
    limit: int | None,
    stages: dict[str, float],
) -> tuple[dict[str, Any], set[str], list[Problem]]:
    """The home keeps a larger result than was asked for, so only the first documents of it are read."""
    store, mishaps = session.store, Mishaps(backend)
    item_ids, seconds = set(), []
    columns = ["item_id", "status", "error", "truncated", "seconds"]
    for row in islice(store.rows(stored, "outputs", columns), limit):
        item_ids.add(item_id := row.pop("item_id"))
        response = Response("", Status(row.pop("status")), **row)
        mishaps.add(item_id, response)
        seconds += [] if response.status is Status.FAILED else [response.seconds]
    tallies = _tallies(store, stored, item_ids)
    official, corrected = tallies["official"], tallies["corrected"]
    computed = stored.meta["tally"]["computed"] if stored.meta["outputs_run_id"] in session.run_ids else 0
    uses = [each for each in store.all("sealed_uses") if each.key.task_split == stored.key.task_split]
    figures = {
        **official.figures(),
        "timing": timing(stages, seconds, len(item_ids) - len(seconds), int(official.sums["characters"])),
        "f1_intervals": official.intervals(),
        "corrected": corrected.figures() | {"f1_intervals": corrected.intervals()},
        "invented": int(official.sums["invented"]),
        "limited": len(item_ids) < stored.meta["askable"],
        "computed": computed,
        "cached": len(seconds) - computed,
        "sealed_uses": len(uses) if is_sealed(stored) else None,
        "change": _change(store, stored, earlier, official, item_ids),
    }
    return figures, item_ids, mishaps.problems()


def _tallies(store: Store, result: Partition, item_ids: set[str]) -> dict[Protocol, Tally]:
    tallies = {protocol: Tally(protocol) for protocol in PROTOCOLS}
    for row in store.rows(result, "scores", ["item_id", "protocol", "cluster_id", "counts"]):
        if row["item_id"] in item_ids:
            tallies[row["protocol"]].add(row["cluster_id"], dict(row["counts"]))
    return tallies


def _change(
    store: Store, stored: Partition, earlier: Partition | None, now: Tally, item_ids: set[str]
) -> dict[str, Any] | None:
    """Against the result that this run replaced, if the extractor has changed and the documents have not."""
    if earlier is None or earlier.meta["identity"] == stored.meta["identity"]:
        return None
    if any(earlier.meta[name] != stored.meta[name] for name in ("dataset_version", "scorer_version")):
        return None
    before = _tallies(store, earlier, item_ids)["official"]
    return now.change_from(before) if len(before) == len(now) else None
