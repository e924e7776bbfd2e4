"""Observe the remembered locations by content, and recognise their files."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from legal_assets.core.bundled import SAMPLE
from legal_assets.core.errors import InputError, NearMissError, Problem
from legal_assets.core.hashing import fingerprint
from legal_assets.core.records import TaskSplit
from legal_assets.engine.stages.references import referred_sources
from legal_assets.files.candidate import Candidate
from legal_assets.files.text import source_sha256
from legal_assets.store import locations
from legal_assets.store.facts import Facts, Survey
from legal_assets.store.partitions import Draft, Key, Partition
from legal_assets.store.problems import problem_table
from legal_assets.store.schema import build_table
from legal_assets.store.store import Store
from legal_assets.tasks.base import IMPORTED, REFERRED, SAMPLE_SPLIT, Source
from legal_assets.tasks.registry import benchmarks, importer_of, question_maker
from legal_assets.tasks.stored import (
    askable_task_splits,
    available_task_splits,
    imported_copy,
    missing_plug_in,
    shows_sample,
    stored_sources,
)

_DATA_SUFFIXES = {".json", ".jsonl", ".csv", ".tsv", ".xlsx", ".xls", ".parquet", ".conll"}
_NOT_RECOGNISED = "is not a transcript, question file or dataset that legal-assets reads"


@dataclass
class _Survey:
    store: Store
    earlier: Mapping[Path, Source]
    # False when the readers have changed, so that unchanged files must be recognised again.
    trust_earlier: bool
    sources: dict[Path, Source] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    references: dict[Path, tuple[str, ...]] = field(default_factory=dict)
    near_misses: dict[Path, Problem] = field(default_factory=dict)
    same_files: dict[tuple[object, ...], list[Path]] = field(default_factory=dict)
    # The files of each location, and whether it may hold nothing to read.
    listings: dict[str, tuple[list[Path], bool]] = field(default_factory=dict)

    def add_remote(self, location: str, refresh: bool) -> None:
        known = [source for source in self.earlier.values() if source.location == location]
        if not refresh and known and all(source.path.exists() for source in known):
            self.sources |= {source.path: source for source in known}
            for source in known:
                if benchmarks()[source.benchmark].reads_neighbours:
                    # Only to learn again what it refers to.
                    self._look_at(source.path)
            return
        try:
            folder, revision = locations.download(location)
        except InputError as error:
            self.problems.append(replace(error.problem, warning=bool(known)))
            self.sources |= {source.path: source for source in known}
        else:
            self.add(location, folder, revision)

    def add(self, location: str, root: Path, revision: str | None = None, *, may_be_empty: bool = False) -> None:
        if not root.exists():
            if not may_be_empty:
                self.problems.append(Problem(location, "is gone; 'legal-assets forget' drops it", warning=True))
            return
        everything = list(locations.files_under(root, self.store.home))
        paths = locations.without_forgotten(self.store.home, root, everything)
        if count := len(everything) - len(paths):
            cause = f"{count} of its files were forgotten, and are left out. Give one with --data to read it again"
            self.problems.append(Problem(location, cause, warning=True))
            may_be_empty = True
        self.listings[location] = paths, may_be_empty
        for path in paths:
            if source := self._look_at(path):
                # Taken out first, so that a file named again moves to the end.
                self.sources.pop(path, None)
                if source.feeds:
                    # One file that is reached through a link as well is not two files with the same task name.
                    # Its folder must be the same too, as its attachments lie there.
                    same = self.same_files.setdefault((path.resolve(), path.parent.resolve(), source.feeds), [])
                    self.sources.pop(same[-1] if same else path, None)
                    same.append(path)
                self.sources[path] = replace(source, location=location, revision=revision)

    def follow_references(self, refresh: bool) -> None:
        referred, problems = referred_sources(self.store.home, self.sources, self.references, self.earlier, refresh)
        # What such a file would be on its own no longer matters, nor what is wrong with it as that.
        overruled = {str(path) for path, source in referred.items() if source.readable or path not in self.earlier}
        self.problems = [each for each in self.problems if each.path not in overruled] + problems
        self.sources |= referred

    def report_unrecognised(self) -> None:
        noticed = {*map(str, self.sources), *(problem.path for problem in self.problems)}
        noticed.update(str(path) for same in self.same_files.values() for path in same)
        for location, (paths, may_be_empty) in self.listings.items():
            passed_over = [path for path in paths if str(path) not in noticed]
            if len(passed_over) == len(paths) and not may_be_empty:
                cause = _NOT_RECOGNISED if Path(location).is_file() else "holds no file that legal-assets reads"
                reasons = [self.near_misses[path] for path in paths if path in self.near_misses][:5]
                if not any(reason.path == location for reason in reasons):
                    self.problems.append(Problem(location, "; ".join([cause, *map(str, reasons)])))
                else:
                    self.problems += reasons
            elif skipped := [path for path in passed_over if path.suffix.lower() in _DATA_SUFFIXES]:
                names = ", ".join(path.name for path in skipped[:5])
                names += f" and {len(skipped) - 5} more" if len(skipped) > 5 else ""
                cause = ". ".join([f"not recognised, so skipped: {names}", *self._commonest_reasons(skipped)])
                self.problems.append(Problem(location, cause, warning=True))

    def _commonest_reasons(self, skipped: Sequence[Path]) -> list[str]:
        """Each with the name of one file that it applies to."""
        causes = {path: self.near_misses[path].cause for path in skipped if path in self.near_misses}
        example = {cause: path.name for path, cause in reversed(causes.items())}
        return [f"{example[cause]} {cause}" for cause, _ in Counter(causes.values()).most_common(2)]

    def dedicate(self, wanted: TaskSplit, files: Sequence[str], displaced: Sequence[str]) -> None:
        for path, source in self.sources.items():
            if source.location in displaced:
                self.sources[path] = replace(source, feeds=tuple(fed for fed in source.feeds if fed != wanted))
        for path in map(Path, files):
            if path not in self.sources:
                if not path.exists():
                    self.problems.append(Problem(str(path), "is gone; 'legal-assets forget' drops it", warning=True))
                elif found := self._look_at(path):
                    self.sources[path] = replace(found, feeds=(), location=str(path.parent))
            if known := self.sources.get(path):
                self.sources[path] = replace(known, feeds=tuple(dict.fromkeys([*known.feeds, wanted])))

    def _look_at(self, path: Path) -> Source | None:
        earlier = self.earlier.get(path)
        try:
            if earlier and self._can_trust(earlier) and earlier.sha256 == source_sha256(path):
                return earlier
            source = self._recognise(path)
            if source is None and earlier and earlier.kind != REFERRED:
                raise InputError(path, self.near_misses[path].cause if path in self.near_misses else _NOT_RECOGNISED)
        except InputError as error:
            self.problems.append(error.problem)
            # A file that goes bad keeps its place, so that what was read from it is not lost.
            return replace(earlier, readable=False) if earlier else None
        return source

    def _can_trust(self, earlier: Source) -> bool:
        return self.trust_earlier and earlier.readable and not benchmarks()[earlier.benchmark].reads_neighbours

    def _recognise(self, path: Path) -> Source | None:
        candidate = Candidate(path)
        for benchmark in benchmarks().values():
            try:
                found = benchmark.recognise(candidate)
            except NearMissError as miss:
                self.near_misses.setdefault(path, miss.problem)
                continue
            if found:
                self.references[path] = found.refers_to
                return Source(path, source_sha256(path), benchmark.name, found.kind, found.feeds)
        return None


def _is_usable(source: Source) -> bool:
    maker = question_maker()
    return source.kind not in maker.kinds or maker.can_read(source.path)


def _as_sample(source: Source) -> Source:
    return replace(source, feeds=tuple(dict.fromkeys(TaskSplit(fed.task, SAMPLE_SPLIT) for fed in source.feeds)))


@dataclass(frozen=True)
class Observation:
    """What the files hold now. Most often only its fingerprint is needed."""

    readers: str
    sources: list[Source]
    problems: list[Problem]
    sample: bool

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.readers, self.sources, self.problems)

    def draft(self) -> Draft:
        rows = (
            asdict(source) | {"path": str(source.path), "feeds": [fed._asdict() for fed in source.feeds]}
            for source in self.sources
        )
        tables = {"source_files": build_table("source_files", rows), "problems": problem_table(self.problems)}
        return Draft("source_files", Key(), self.fingerprint, tables, Facts(Survey(self.readers, self.sample)))


def observe_sources(store: Store, *, refresh_remote: bool = True) -> Observation:
    home, stored = store.home, store.get("source_files")
    readers = fingerprint([benchmark.reader_version for benchmark in benchmarks().values()])
    remembered, dedications = locations.remembered(home), home.recall("dedications")
    if dedications:
        # They change what a stored source feeds, which therefore holds only while they do.
        readers = fingerprint(readers, dedications, remembered)
    earlier = {source.path: source for source in stored_sources(store) if source.location != str(SAMPLE)}
    survey = _Survey(store, earlier, trust_earlier=stored is not None and stored.facts.survey.readers == readers)
    for location in remembered:
        if locations.is_remote(location):
            survey.add_remote(location, refresh_remote)
        elif not Path(location).is_relative_to(SAMPLE):
            survey.add(location, Path(location))
    for name, dedication in dedications.items():
        survey.dedicate(TaskSplit(*name.split("/")), **dedication)
    survey.add(str(home.imported), home.imported, may_be_empty=True)
    survey.follow_references(refresh_remote)

    # The first real file that can be used replaces the sample, so the two never share the tables.
    wants_sample = shows_sample(store) or all(Path(location).is_relative_to(SAMPLE) for location in remembered)
    sample = wants_sample and not any(map(_is_usable, survey.sources.values()))
    if sample:
        survey.add(str(SAMPLE), SAMPLE)
        survey.sources = {path: _as_sample(source) for path, source in survey.sources.items()}
    survey.add(str(home.generated(sample=sample)), home.generated(sample=sample), may_be_empty=True)
    survey.report_unrecognised()
    return Observation(readers, question_maker().link(list(survey.sources.values())), survey.problems, sample)


def imported_results(store: Store) -> list[Key]:
    """The name of each result whose outputs the home holds a copy of."""
    return [
        Key(*fed, importer_of(source.benchmark).model_of(source.path))
        for source in stored_sources(store)
        for fed in source.feeds
        if source.kind == IMPORTED and source.readable
    ]


def retire_orphans(store: Store) -> None:
    """Take out of the current tables whatever no source feeds any more."""
    available, askable = set(available_task_splits(store)), askable_task_splits(stored_sources(store))

    def is_orphan(partition: Partition) -> bool:
        key = partition.key
        if key.task_split not in available:
            # Installing the plug-in again must find its results in place.
            return not missing_plug_in(store, key._replace(model=""))
        if not key.model:
            return False
        if partition.is_imported:
            return imported_copy(store, partition.dataset.benchmark, key) is None
        return key.task_split not in askable

    # The count of a sealed split's uses, and people's reviews, must outlive the files.
    partitions = (
        each for each in store.all(trials=True) if each.key.task and each.asset not in ("sealed_uses", "reviews")
    )
    store.retire(list(filter(is_orphan, partitions)))
