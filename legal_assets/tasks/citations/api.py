"""The citation benchmark's own functions: `citations_run`, `citations_diagnose` and `citations_validate`."""

import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from legal_assets.api.arguments import HomeArgument, Location, path_or_none
from legal_assets.api.session import Session
from legal_assets.core.errors import ConfigError, LegalAssetsError, Problem
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions, parse_options
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.call_checks import register_models
from legal_assets.engine.preparation import file_problems, item_problems
from legal_assets.engine.selection import Scope
from legal_assets.engine.stages.outputs import solve_in_batches
from legal_assets.engine.targets import Target
from legal_assets.models.own.function import OwnFunction
from legal_assets.store import locations
from legal_assets.store.partitions import Key
from legal_assets.store.store import Store
from legal_assets.tasks.base import SAMPLE_SPLIT
from legal_assets.tasks.citations import documents
from legal_assets.tasks.citations.choosing import Choice
from legal_assets.tasks.citations.diagnosis import Diagnosis
from legal_assets.tasks.citations.extractors.base import Extractor
from legal_assets.tasks.citations.figures import result_figures
from legal_assets.tasks.citations.findings import Finding, Severity
from legal_assets.tasks.citations.inputs import choose_data, choose_engine
from legal_assets.tasks.citations.items import read_items
from legal_assets.tasks.citations.mishaps import Mishaps
from legal_assets.tasks.citations.page import Page
from legal_assets.tasks.citations.task import ERRORS_TABLE, SEALED_SPLIT, CitationTask, Comparison
from legal_assets.tasks.stored import require, shows_sample


@dataclass(frozen=True)
class CitationResult:
    # What `--json` prints.
    figures: dict[str, Any]
    problems: list[Problem]
    # What the user should know about how the data was chosen.
    remark: str | None
    # Rows of `citation_errors`, if they were asked for.
    errors: list[dict[str, Any]] = field(default_factory=list)
    # The page that marks the errors in the text, if it was asked for.
    html: str | None = None


@dataclass(frozen=True)
class Validation:
    data_dir: Path
    split: str
    documents: int
    errors: list[Finding]
    warnings: list[Finding]
    remark: str | None


def citations_run(
    data: Location | None = None,
    *,
    split: str | None = None,
    engine: str | None = None,
    predictions: Location | None = None,
    limit: int | None = None,
    fail_under: float | None = None,
    cache: bool = True,
    max_tokens: int | None = None,
    errors: bool = False,
    home: HomeArgument = None,
) -> CitationResult:
    """Score a citation extractor and store the result. Each use of the test split, the default, is recorded.

    Args:
        fail_under: An exact F1 below this, such as 0.65 or 65, is listed as a problem.
        errors: Also return each missed or wrongly reported citation.

    Example:
        citations_run("benchmark/", split="validation").figures["span_exact"]["f1"]
    """
    where = Home.locate(home)
    choice = choose_data(where, path_or_none(data), split, "test")
    options = parse_options({"limit": limit, "use_cache": cache, "max_tokens": max_tokens})
    spec = choose_engine(where, engine, path_or_none(predictions))
    with _session(where, choice) as session:
        store, clock = session.store, [time.perf_counter()]
        register_models(session.home, [spec], options)
        backend = session.models.backend(spec.name, options)
        if isinstance(backend, OwnFunction):
            backend.load()
        # Another call may want the same split to be another folder.
        with session.home.lock("citations"):
            clock.append(time.perf_counter())
            problems = _prepare(session, choice)
            clock.append(time.perf_counter())
            targets = [Target(Key(*choice.task_split, spec.name), options)]
            earlier = store.get("metrics", *session.result_keys(targets)) or store.get("metrics", targets[0].key)
            session.evaluate(targets)
            stored = require(store, "metrics", *session.result_keys(targets))
        loading = backend.load_seconds if isinstance(backend, Extractor) else 0.0
        stages = {
            "load": clock[2] - clock[1],
            "init": clock[1] - clock[0] + loading,
            "extract": time.perf_counter() - clock[2] - loading,
        }
        computed = int(session.models.tallies.get(stored.key, {}).get("computed", 0))
        figures, item_ids, mishaps = result_figures(store, backend, stored, earlier, limit, stages, computed)
        rows = [row for row in store.rows(stored, ERRORS_TABLE) if row["item_id"] in item_ids] if errors else []
    figures |= {"split": choice.split, "engine": spec.name, "data_dir": str(choice.folder)}
    problems += mishaps
    if fail_under is not None:
        needed, reached = fail_under / 100 if fail_under > 1 else fail_under, figures["span_exact"]["f1"]
        if reached < needed - 1e-12:
            problems.append(Problem(spec.name, f"exact F1 is {reached:.5f}, below --fail-under {needed:g}"))
    return CitationResult(figures, problems, choice.remark, rows)


def citations_diagnose(
    data: Location | None = None,
    *,
    split: str | None = None,
    engine: str | None = None,
    predictions: Location | None = None,
    limit: int | None = None,
    cache: bool = True,
    max_tokens: int | None = None,
    html: bool = False,
    home: HomeArgument = None,
) -> CitationResult:
    """Find what an extractor misses and what it wrongly finds. No result is stored, and the test split is refused.

    Example:
        citations_diagnose("benchmark/").figures["misses_by_cause"]
    """
    where = Home.locate(home)
    _refuse_sealed(split)
    choice = choose_data(where, path_or_none(data), split, "validation")
    _refuse_sealed(choice.split)
    options = parse_options({"limit": limit or None, "use_cache": cache, "max_tokens": max_tokens})
    spec = choose_engine(where, engine, path_or_none(predictions))
    with Session(where) as session:
        register_models(where, [spec], options)
        named = {"data": None if data is None else str(data), "split": split, "engine": spec.name}
        return session.launcher.call(_diagnose, **named, options=options.model_dump(mode="json"), html=html)


def _diagnose(
    store: Store,
    models: ModelPool,
    data: str | None,
    split: str | None,
    engine: str,
    options: dict[str, Any],
    html: bool,
) -> CitationResult:
    choice = choose_data(store.home, path_or_none(data), split, "validation")
    diagnosis, page = Diagnosis(), Page()
    readers = [diagnosis.add, *([page.add] if html else [])]
    problems = compare_documents(models, choice, engine, parse_options(options), readers)
    findings = {"data_dir": str(choice.folder), "split": choice.split, "engine": engine} | diagnosis.findings()
    return CitationResult(findings, problems, choice.remark, html=page.render(findings) if html else None)


def citations_validate(
    data: Location | None = None, *, split: str | None = None, home: HomeArgument = None
) -> Validation:
    """Check a citation dataset. This does not count as a use of the test split.

    Example:
        citations_validate("benchmark/", split="validation").errors
    """
    choice = choose_data(Home.locate(home), path_or_none(data), split, "test")
    count, findings = documents.validate(choice.datasets)
    warnings = [each for each in findings if each.severity is Severity.WARNING]
    errors = [each for each in findings if each.severity is not Severity.WARNING]
    return Validation(choice.folder, choice.split, count, errors, warnings, choice.remark)


def compare_documents(
    models: ModelPool, choice: Choice, engine: str, options: RunOptions, readers: Sequence[Callable[[Comparison], None]]
) -> list[Problem]:
    """Hand each document's comparison to the readers. It shares the home's response cache, and stores no result."""
    found = read_items(choice.datasets)
    remaining = iter(found.streamed)
    selected = islice((item for item in remaining if not item.excluded), options.limit)
    models.resumes = False
    with closing(models.backend(engine, options)) as backend, models.for_one_run():
        mishaps = Mishaps(backend)
        for item, _, response, _ in solve_in_batches(models, backend, CitationTask(), selected, options.limit, options):
            mishaps.add(item.item_id, response)
            comparison = Comparison(item, response)
            for read in readers:
                read(comparison)
        for _ in remaining:  # The data's problems are known only at its end.
            pass
        return found.problems + mishaps.problems()


def _refuse_sealed(split: str | None) -> None:
    if split == SEALED_SPLIT:
        raise ConfigError(
            f"The split {SEALED_SPLIT} is sealed, so that nobody tunes on its errors. Diagnose validation or train."
        )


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
        yield session


def _prepare(session: Session, choice: Choice) -> list[Problem]:
    home, store, wanted = session.home, session.store, choice.task_split
    before, scope = home.recall("dedications"), Scope(tasks=[wanted.task], split=wanted.split)
    if choice.split != SAMPLE_SPLIT and not choice.in_home:
        locations.dedicate(home, wanted, choice.files)
    ready = []
    with suppress(ConfigError):  # No file could be read as this split.
        ready = session.prepare(scope).datasets
    problems = [each for each in file_problems(store) if Path(each.path) in choice.files]
    if items := store.get("items", Key(*wanted)):
        problems += item_problems(store, items)
    # Only a reading that came to its end leaves verdicts. After any other, the items are an earlier call's.
    if ready and ready[0].dataset.checks:
        return problems
    # Data that cannot be used must not displace what the home had.
    with home.editing("dedications") as dedications:
        dedications.clear()
        dedications.update(before)
    with suppress(ConfigError):
        session.prepare(scope)
    raise LegalAssetsError("\n".join(map(str, [each for each in problems if not each.warning] or problems)))
